"""What counts as a definition in each language, including in code that a grammar cannot read as it stands."""

import pytest

from ctxe.languages import language_of
from ctxe.languages.parts import parse, schema_definitions
from ctxe.syntax.finding import definitions


def found(path, text):
    return definitions(parse(language_of(path, text), text))


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "A = B = 1\nclass C:\n  x: int\n  def f(self):\n    y = 1",
            "constant A, constant B, class C, field C.x, method C.f",
        ),
        ("a.py", "def ok(): ...\ndef broken(:\nclass After: ...", "function ok"),
        ("a.js", "const f = () => { const x = 1 }\nconst m = require('m')", "function f"),
        ("a.js", "exports.x = function () {}\nA.prototype.y = function () {}", "function x, method A.y"),
        ("a.js", "res.set = res.header = function header() {}", "method res.set, method res.header"),
        (
            "a.ts",
            "namespace N { export enum E { A } }\nexport default () => 1",
            "module N, enum N.E, constant N.E.A, function default",
        ),
        ("a.svelte", "<p>function no() {}</p>\n<script>function yes() {}</script>", "function yes"),
        (
            "a.go",
            "package a\ntype S[T any] struct { a, b int }\nfunc (s *S[T]) F() {}",
            "struct S, field S.a, field S.b, method S.F",
        ),
        ("a.rs", "cfg_rt! {\n  /// Doc.\n  impl<'a> T for &'a S { fn f() {} }\n}", "method S.f"),
        (
            "a.c",
            "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n}\nstatic char *__init g(void) {}",
            "function f, function g",
        ),
        ("a.c", "typedef struct { int (*run)(void); } job;", "struct job, field job.run"),
        (
            "a.hpp",
            "namespace n {\nLIB_BEGIN\nclass LIB_API A { LIB_INLINE int f() {} };\n}",
            "module n, class n.A, method n.A.f",
        ),
        ("a.cpp", "template <class T> bool A<T>::operator==(A b) {}", "method A.operator=="),
        (
            "a.cs",
            "namespace A.B { record R(int X) { int P { get; } } }",
            "module A.B, class A.B.R, field A.B.R.X, field A.B.R.P",
        ),
        ("a.rb", "module M\n  def self.f; end\nend", "module M, method M.f"),
        ("a.php", "<?php trait T { private $x; function f() {} }", "trait T, field T.x, method T.f"),
        ("run", "#!/usr/bin/env bash\nf() { x=1; }", "function f"),
    ],
)
def test_definitions_have_their_kinds_and_qualified_names(path, text, expected):
    listed = ", ".join(f"{each.kind} {each.qualified}" for each in found(path, text))
    assert listed.startswith(expected) if "broken" in text else listed == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "sql",
            "-- create table old (a int);\nCREATE TABLE IF NOT EXISTS shop.`bill` (\n  id int,\n  due numeric(8, 2),\n"
            "  PRIMARY KEY (id)\n);\ncreate or replace function owed() returns int as $$ select 1; $$;\n"
            "CREATE TRIGGER kept AFTER INSERT ON bill BEGIN\n  SELECT 1;\nEND;\n"
            "CREATE UNIQUE INDEX by_due ON bill (due);",
            "struct bill 2-6, field bill.id 3-3, field bill.due 4-4, function owed 7-7, function kept 8-10, "
            "variable by_due 11-11",
        ),
        (
            "protobuf",
            'service Bills {\n  rpc Pay(Bill) returns (Bill) {\n    option (http) = {get: "/a/{id}"};\n  }\n}\n'
            "message Bill {\n  repeated string tags = 1;\n  enum State { OPEN = 0; }\n}",
            "interface Bills 1-5, method Bills.Pay 2-4, struct Bill 6-9, field Bill.tags 7-7, enum Bill.State 8-8, "
            "constant Bill.State.OPEN 8-8",
        ),
        (
            "graphql",
            "scalar Day\ntype Query {\n  bill(id: ID!): Bill\n}\nquery Open { first: bill(id: 1) { id } }",
            "type Day 1-1, struct Query 2-4, field Query.bill 3-3, function Open 5-5",
        ),
        (
            "terraform",
            'resource "bucket" "logs" {\n  name = "}"\n}\nvariable "zone" {}\nlocals {\n  tier = 1\n}',
            "struct bucket.logs 1-3, variable zone 4-4, variable tier 6-6",
        ),
    ],
)
def test_schemas_have_definitions(language, text, expected):
    listed = [
        f"{each.kind} {each.qualified} {each.line}-{each.end_line}" for each in schema_definitions(language, text)
    ]
    assert ", ".join(listed) == expected


def test_a_definition_spans_its_doc_and_decorators():
    text = "x();\n\n/** Adds up.\n * Twice. */\n@Timed()\nexport class Sum<T>\n  extends Base {\n  private n = 1;\n}\n"
    whole, field = found("a.ts", text)
    assert (whole.start_line, whole.line, whole.end_line) == (3, 6, 9)
    assert (whole.signature, whole.doc) == ("export class Sum<T> extends Base", "Adds up.\nTwice.")
    assert (whole.visibility, field.visibility, field.parent) == ("public", "private", 0)


def test_a_script_block_keeps_its_line_numbers():
    assert [
        each.line for each in found("a.vue", "<template>\né\n</template>\n<script>\nfunction f() {}\n</script>")
    ] == [5]


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("a.h", "int f(void);", "c"),
        ("a.h", "namespace a {\n}", "cpp"),
        ("bin/tool", "#!/usr/bin/python3.11\n", "python"),
        ("Rakefile", "", "ruby"),
        ("LICENSE", "", "text"),
    ],
)
def test_the_language_comes_from_the_name_or_else_the_text(path, text, language):
    assert language_of(path, text) == language

"""What counts as a definition in each language, including in code that a grammar cannot read as it stands."""

import pytest
from graph_fixtures import syntax_cases

from ctxe.languages import language_of
from ctxe.languages.parts import parse, schema_definitions
from ctxe.syntax.finding import definitions


def found(path, text):
    return definitions(parse(language_of(path, text), text))


@pytest.mark.parametrize(("path", "text", "expected"), syntax_cases("definitions"))
def test_definitions_have_their_kinds_and_qualified_names(path, text, expected):
    listed = ", ".join(f"{each.kind} {each.qualified}" for each in found(path, text))
    assert listed.startswith(expected) if "broken" in text else listed == expected


@pytest.mark.parametrize(("language", "text", "expected"), syntax_cases("schemas"))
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


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.c", "locale_t a(void) {}\nstatic_t b(void) {}\nstatic int c(void) {}", "public public private"),
        ("a.lua", "function a() end\nlocal function b() end", "public private"),
        ("a.vue", "<script>\nexport function a() {}\nfunction b() {}\n</script>", "public internal"),
        ("a.svelte", "<script>\nexport function a() {}\nfunction b() {}\n</script>", "public internal"),
        ("a.astro", "---\nexport function a() {}\nfunction b() {}\n---\n", "public internal"),
    ],
)
def test_visibility_follows_the_language(path, text, expected):
    assert " ".join(each.visibility for each in found(path, text)) == expected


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

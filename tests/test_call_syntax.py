"""The conditions around a call, and whether its arguments fit."""

import pytest

from ctxe.languages.parts import parse
from ctxe.syntax.arity import arguments, misfit, parameters
from ctxe.syntax.finding import definitions
from ctxe.syntax.guards import guards


def last_place(source, name):
    before = source[: source.rindex(name)]
    return before.count("\n") + 1, len(before.rpartition("\n")[2].encode())


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", "for x in xs:\n try:\n  if x.ok: hit()\n except E: pass", ["for x in xs", "try", "if x.ok"]),
        ("python", "if a: pass\nelif b: pass\nelif c: hit()", ["if not (a)", "if not (b)", "if c"]),
        ("python", "if a: pass\nelif hit(): pass", ["if not (a)"]),
        ("python", "if hit(): pass", []),
        ("python", "for x in hit(): pass", []),
        ("python", "for x in xs: pass\nelse: hit()", []),
        ("python", "try: pass\nexcept KeyError as e: hit()", ["except KeyError as e"]),
        ("python", "x = a if b else hit()", ["if not (b)"]),
        ("python", "x = [hit(y) for y in ys if y]", ["for y in ys if y"]),
        ("python", "x = cached or hit()", ["if not (cached)"]),
        ("python", "match x:\n case 1: hit()", ["case 1"]),
        ("typescript", "if (a) {} else if (b) { hit() }", ["if not (a)", "if b"]),
        ("typescript", "switch (k) { case 'a': x(); hit() }", ["case 'a'"]),
        ("typescript", "\nxs.map((x) => x ? hit() : 0)", ["in a closure", "if x"]),
        ("typescript", "try {} catch (e) { hit() }", ["catch (e)"]),
        ("go", "func f() { if err := g(); err != nil { } else { hit() } }", ["if not (err != nil)"]),
        ("go", "func f() { if err := hit(); err != nil { } }", []),
        ("go", "func f() { for _, h := range hs { switch { case h.on: defer hit() } } }",
         ["for _, h := range hs", "case h.on", "defer"]),
        ("java", "class A { void f() { while (on) { if (a) x(); else hit(); } } }", ["while (on)", "if not (a)"]),
        ("rust", "fn f() { match x { Some(y) => hit(y), None => {} } }", ["Some(y)"]),
        ("rust", "fn f() { if let Some(x) = y { hit() } }", ["if let Some(x) = y"]),
        ("csharp", "class A { void F() { foreach (var x in xs) { hit(); } } }", ["foreach (var x in xs)"]),
        ("ruby", "hit() unless done", ["unless done"]),
        ("c", "void f() { if (a) { } else { hit(); } }", ["if not (a)"]),
    ],
)  # fmt: skip
def test_a_call_knows_what_it_sits_under(language, source, expected):
    assert guards(parse(language, source), *last_place(source, "hit")) == expected


@pytest.mark.parametrize(
    ("language", "source", "problem"),
    [
        ("python", "def hit(a, b=1): pass\nhit(1)", None),
        ("python", "def hit(a, b=1): pass\nhit(1, 2, 3)", "passes 3 arguments, but it now takes 2"),
        ("python", "def hit(a: int, *, b: int): pass\nhit(1)", "passes 1 argument, and lacks `b`"),
        ("python", "def hit(a): pass\nhit(b=1)", "passes `b`, which it no longer takes"),
        ("python", "def hit(a, b): pass\nhit(1, a=1)", "passes `a` both by position and by name"),
        ("python", "def hit(a, *r: int, **k: int): pass\nhit(1, 2, z=3)", None),
        ("python", "def hit(a, b): pass\nhit(*pair)", None),
        ("python", "def hit(a, b): pass\nhit([*pair])", "passes 1 argument, and lacks `b`"),
        ("python", "class A:\n def hit(self, a): pass\nA().hit(1)", None),
        ("python", "class A:\n @staticmethod\n def hit(a): pass\nA.hit()", "passes 0 arguments, and lacks `a`"),
        ("typescript", "function hit(this: X, a: A, b?: B, c = 1) {}\nhit(1 /* one */)", None),
        ("typescript", "const hit = (a: A, b: B) => 1\nx.hit<T>(1)", "passes 1 argument, and lacks `b`"),
        ("typescript", "function hit(...all: A[]) {}\nhit(1, 2)", None),
        ("javascript", "function hit(a, b) {}\nhit(1)", None),
        ("javascript", "function hit(a) {}\nhit(1, 2)", "passes 2 arguments, but it now takes 1"),
        ("go", "func (s *S) hit(a, b int) {}\nfunc f() { s.hit(1) }", "passes 1 argument, and lacks `b`"),
        ("go", "func hit(a, b int) {}\nfunc f() { hit(pair()) }", None),
        ("go", "func hit(a int, r ...int) {}\nfunc f() { hit(1, 2, 3) }", None),
        ("java", "class A { void hit(int a) {} void f() { this.hit(1, 2); } }",
 "passes 2 arguments, but it now takes 1"),
        ("java", "class A { void hit(int... a) {} void f() { hit(1, 2); } }", None),
        ("rust", "impl A { fn hit(&self, a: u8) {} fn f(&self) { self.hit(); } }", "passes 0 arguments, and lacks `a`"),
        ("csharp", "class A { void hit(int a, int b = 2) {} void F() { hit(a: 1); } }", None),
        ("csharp", "class A { void hit(params int[] a) {} void F() { hit(1, 2); } }", None),
        ("csharp", "static class A { static void hit(this B b, int a) {} void F() { b.hit(1); } }", None),
        ("php", "<?php function hit($a, $b = 1) {}\nhit();", "passes 0 arguments, and lacks `a`"),
    ],
)  # fmt: skip
def test_arguments_are_checked_against_parameters(language, source, problem):
    parsed = parse(language, source)
    definition = next(found for found in definitions(parsed) if found.name == "hit")
    assert misfit(parameters(parsed, definition), arguments(parsed, *last_place(source, "hit"))) == problem

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe.indexing.text import decode, split_lines
from ctxe.languages import GRAMMARS
from ctxe.languages.parts import parse, syntax_of
from ctxe.syntax.chunk_cuts import MAX_LINES
from ctxe.syntax.chunking import pieces
from ctxe.syntax.finding import definitions


def cut(language, text):
    parsed = parse(language, text)
    return pieces(syntax_of(language), split_lines(text), parsed, definitions(parsed) if parsed else [])


def spans(language, text):
    return [(piece.start_line, piece.end_line, piece.symbol) for piece in cut(language, textwrap.dedent(text[1:]))]


def test_definitions_come_whole_with_their_decorators_and_comments():
    source = '''
        import os
        RATE = 2

        # Why it is cached.
        @cache
        def rate():
            def inner(): ...
            return RATE

        class Cart:
            """A cart."""
            size = 0

            def add(self): ...
        '''
    assert spans("python", source) == [(1, 2, ""), (4, 8, "rate"), (10, 12, "Cart"), (14, 14, "Cart.add")]


def test_a_closing_brace_is_no_chunk_of_its_own():
    source = """
        class Cart {
          add() {
          }
        }
        """
    assert spans("typescript", source) == [(1, 1, "Cart"), (2, 4, "Cart.add")]


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("markdown", "\nintro\n# One\n```\n# not\n```\n\nTwo\n---\ntext\n", [(1, 1, ""), (2, 5, "One"), (7, 9, "Two")]),
        ("rst", "\n===\nOne\n===\n\ntext\n\nTwo\n~~~\nmore\n", [(1, 5, "One"), (7, 9, "Two")]),
    ],
)
def test_docs_split_at_headings(language, source, expected):
    assert spans(language, source) == expected


def test_a_long_function_splits_between_statements():
    source = "def long():\n" + "".join(f"    step_{n}(\n        {n},\n    )\n" for n in range(100))
    parts = cut("python", source)
    assert [piece.part for piece in parts] == list(range(len(parts))) and len(parts) > 4
    assert all(split_lines(source)[piece.start_line - 1].startswith("    step_") for piece in parts[1:])


@pytest.mark.parametrize("language", ["python", "text"])
def test_an_insertion_regroups_only_the_lines_near_it(language):
    def contents(lines):
        return {tuple(lines[piece.start_line - 1 : piece.end_line]) for piece in cut(language, "\n".join(lines))}

    lines = [f"setting_{n} = {n}" for n in range(1500)]
    for at in range(0, 1500, 130):
        assert len(contents(lines) - contents([*lines[:at], "extra = 1", *lines[at:]])) <= 3


FRAGMENTS = [
    *("def f(a):\n", "class C:\n", "    ", "\n", "\n\n", "}\n", "{", "end\n", "fn g() {", "function h() {", "# t\n"),
    *("/* c */", "x = 1\n" * 70, '"""', "===\n", "\r\n", "\x0c", "\u2028", "class A { void m() {} }", "é", "```\n"),
]
SOURCES = st.lists(st.sampled_from(FRAGMENTS).map(str.encode) | st.binary(max_size=12), max_size=30).map(b"".join)


@settings(max_examples=400)
@given(st.sampled_from([*sorted(GRAMMARS), "markdown", "rst", "text"]), SOURCES)
def test_every_line_that_is_not_blank_is_in_exactly_one_chunk(language, data):
    lines = split_lines(text := decode(data) or "")
    covered = [line for piece in cut(language, text) for line in range(piece.start_line, piece.end_line + 1)]
    assert covered == sorted(set(covered))
    assert {n for n, line in enumerate(lines, 1) if line.strip()} <= set(covered) <= set(range(1, len(lines) + 1))
    assert all(piece.end_line - piece.start_line < MAX_LINES for piece in cut(language, text))

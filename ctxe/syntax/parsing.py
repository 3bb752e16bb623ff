"""Text to syntax tree. Parsing never fails: broken code yields a tree with error nodes."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import msgspec

from ctxe.syntax.definitions import Arguments, Definition, Parameters
from ctxe.syntax.headers import Header, stated_visibility

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query, Tree

Captures = dict[str, list["Node"]]

BLANKS = bytes(byte if byte == 10 else 32 for byte in range(256))  # for bytes.translate: only line breaks stay

# Error recovery can take quadratic time. Below this size even that is quick, and the parser runs unwatched.
_WATCHED_BYTES = 30_000
_READ_BYTES = 4096
_BASE_SECONDS = 3.0
_SECONDS_PER_BYTE = 5e-6  # about twenty times what ordinary code takes

_MAX_DEPTH = 120  # matching takes time quadratic in depth, and nothing worth a name lies deeper


class Syntax(msgspec.Struct, frozen=True):
    """How a language is read, with the commonest answers."""

    grammar: str = ""  # its name in tree-sitter-language-pack
    home: str = ""  # a file in the folder of its queries
    symbols: tuple[str, ...] = ("symbols.scm",)  # the queries that find its definitions
    mask: Callable[[bytes], bytes] = bytes  # rewrites what the grammar cannot read, and moves no byte and no line
    visibility: Callable[[Header], str] = stated_visibility
    docstring: Callable[[bytes, "Node"], str] = lambda source, definition: ""
    accepts: Callable[[bytes, Captures], bool] = lambda source, captures: True  # a match that has @wrapped
    owners_have_modules: bool = False  # of the type that a method is written outside of, only the last name counts
    modules_are_types: bool = False  # their functions are methods
    overloads: bool = False  # methods of one name are different methods
    # What a function takes, from its node and its parameters' node. None if that does not settle what a call must pass.
    takes: Callable[["Parsed", Definition, "Node", "Node"], Parameters | None] | None = None
    # For an unusual grammar, each from a name's node: the same, what a call passes, and whether a use writes.
    declares: Callable[["Parsed", "Node"], Parameters | None] | None = None
    passes: Callable[["Parsed", "Node"], Arguments | None] | None = None
    writes: Callable[["Parsed", "Node"], bool] | None = None
    # Where a class or a module needs no import: whether this one, in this file, is the only one of its name.
    is_global: Callable[[str, Definition], bool] | None = None
    spreads_results: bool = False  # f(g()) passes all of g's results
    branches: str | None = None  # its decisions' node types, beside the usual ones. None if complexity is not counted.
    scoping: Literal["", "function", "block"] = ""  # of its variables, where a function's effects are worked out
    # Without a grammar.
    definitions: Callable[[str], list[Definition]] = lambda text: []
    headings: Callable[[Sequence[str]], list[tuple[int, str]]] = lambda lines: []  # each one's line and title


class Parsed(msgspec.Struct, frozen=True):
    language: str
    syntax: Syntax
    source: bytes  # read text from here, not from the nodes: the tree is of a masked copy with the same offsets
    tree: "Tree"

    def text(self, node: "Node") -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def at(self, line: int, column: int) -> "Node | None":
        """The innermost node at a line and a column in bytes."""
        return self.tree.root_node.descendant_for_point_range((line - 1, column), (line - 1, column + 1))


def blank(masked: bytearray, start: int, end: int) -> None:
    masked[start:end] = masked[start:end].translate(BLANKS)


@cache
def grammar(name: str) -> "Language":
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, name))


def parse(language: str, syntax: Syntax, text: str) -> Parsed | None:
    """None when the text is so unlike the language that the parser had to be stopped."""
    from tree_sitter import Parser

    source = text.encode("utf-8", "replace")
    masked, parser = syntax.mask(source), Parser(grammar(syntax.grammar))
    if len(source) < _WATCHED_BYTES:
        return Parsed(language, syntax, source, parser.parse(masked))
    deadline = time.thread_time() + _BASE_SECONDS + _SECONDS_PER_BYTE * len(source)
    stopped = False

    def read(offset: int, _: object) -> bytes:
        nonlocal stopped
        stopped = stopped or time.thread_time() > deadline
        return b"" if stopped else masked[offset : offset + _READ_BYTES]

    tree = parser.parse(read)
    return None if stopped else Parsed(language, syntax, source, tree)


@cache
def _query(name: str, home: str, files: tuple[str, ...]) -> "Query":
    from tree_sitter import Query

    return Query(grammar(name), "\n".join(Path(home).with_name(each).read_text("utf-8") for each in files))


def run_query(parsed: Parsed, *files: str) -> list[tuple[int, Captures]]:
    """The pattern number and captures of each match of these queries in the language's folder."""
    from tree_sitter import QueryCursor

    cursor = QueryCursor(_query(parsed.syntax.grammar, parsed.syntax.home, files), match_limit=512)
    cursor.set_max_start_depth(_MAX_DEPTH)
    return cursor.matches(parsed.tree.root_node)


def syntax_errors(parsed: Parsed, limit: int = 20) -> list[tuple[int, str]]:
    """The line and a description of each place that the grammar could not read."""
    found: list[tuple[int, str]] = []
    waiting = [parsed.tree.root_node]
    while waiting and len(found) < limit:
        node = waiting.pop()
        if node.is_missing:
            found.append((node.start_point[0] + 1, f"missing {node.type}"))
        elif node.is_error:
            text = parsed.source[node.start_byte : node.end_byte].partition(b"\n")[0][:60]
            found.append((node.start_point[0] + 1, f"cannot parse `{text.decode(errors='replace').strip()}`"))
        else:
            waiting.extend(child for child in reversed(node.children) if child.has_error)
    return found

"""What a handler may be: a name, a function written in place, a call around either, or a string that spells one."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, Definition
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.reader import Draft, Reader
from ctxe.syntax.wiring.nodes import CALLS, FUNCTIONS, NAMES, Call, Tree
from ctxe.syntax.wiring.selectors import symbol_around
from ctxe.syntax.wiring.texts import STRINGS, Texts

_ON_THE_HANDLER = frozenset({"as_view", "bind"})
_MAX_WRAPPERS = 4


class Habits(NamedTuple):
    """What a language's frameworks do that their rules cannot say."""

    # For `spelling = "controller"`: the handler that a call's argument spells, given the scopes around the call.
    controller: Callable[[Texts, Call, Node, list[Call]], Expr | None] = lambda texts, call, argument, scopes: None
    functions: frozenset[str] = FUNCTIONS  # the nodes that are a function written in place
    callables_are_data: bool = False  # a string or a list may name a function
    shared_routers: tuple[str, ...] = ()  # if only some nodes can name a router that other files know, those
    file_router: str = ""  # the variable that holds the routes of a file which is mounted as a whole


def is_written_in_place(tree: Tree, node: Node, depth: int = 0) -> bool:
    call = tree.call(node) if node.type in CALLS and depth < _MAX_WRAPPERS else None
    if call is not None and call.arguments:
        return is_written_in_place(tree, call.arguments[-1], depth + 1)
    return node.type in FUNCTIONS


def meanings(habits: Habits, texts: Texts, node: Node, title: str, byte: int, depth: int = 0) -> list[Expr]:
    """Likeliest first. A function written in place becomes a symbol with this title, used at this byte."""
    r, tree = texts.r, texts.tree
    if node.type in habits.functions:
        return [f.Symbol(_symbol_for(r, node, title, byte))]
    if depth > _MAX_WRAPPERS or (node.type in STRINGS and not habits.callables_are_data):
        return []
    call = tree.call(node) if node.type in CALLS else None
    if call is None:
        if (named := texts.named_by(node)) is not NOTHING:
            return [named]
        value = tree.value_of(node) if node.type in NAMES else None
        return meanings(habits, texts, value, title, byte, depth + 1) if value else []
    inner = [call.receiver] if call.name in _ON_THE_HANDLER and call.receiver else call.arguments[::-1]
    found = [meaning for each in inner for meaning in meanings(habits, texts, each, title, byte, depth + 1)]
    return [*found, texts.callee_at(call.byte)]


def _symbol_for(r: Reader, node: Node, title: str, byte: int) -> int:
    parent = symbol_around(r, node.start_byte)
    above = r.symbols[parent].definition if parent is not None else None
    if parent is not None and above is not None and above.end_byte == node.end_byte and above.kind in CALLABLE_KINDS:
        return parent
    if above is not None and above.kind == "component":
        parent = above = None
    container = f.FILE if parent is None else parent
    row, column = node.start_point
    signature = r.source[node.start_byte : node.start_byte + 120].partition(b"\n")[0].decode("utf-8", "replace")
    lines = (row + 1, row + 1, node.end_point[0] + 1)
    head = (title, f"{above.qualified}.{title}" if above else title, "function", container, *lines)
    place = (column, node.start_byte, node.start_byte, node.end_byte)
    r.symbols.append(Draft(Definition(*head, signature.rstrip(" {"), "", "private", *place), container, f.HIDDEN))
    r.refer_at(f.Symbol(len(r.symbols) - 1), f.AS_VALUE, byte, title)
    return len(r.symbols) - 1

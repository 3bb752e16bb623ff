"""The selectors with which a rule picks the parts of what it found.

| Selector | Picks |
| --- | --- |
| `0`, `1`, `-1` | an argument by its position |
| `path=` | a keyword argument, or that member of an argument that is an object |
| `'GET'` | that text itself |
| `name`, `receiver` | the name that is called or defined, and what it is called on |
| `definition`, `class` | the symbol that is annotated or defined, and the type around it |
| `own type` | an instance of the type, or else the module, that a call is written in |
| `parameter` | the type of that symbol's first parameter |
| `options` | a second argument that cannot be seen into, and so may say anything |
| `arrow`, `arrow value` | the two sides of Ruby's `"path" => "pages#show"` |
| `each` | the key of each member of the object that is mounted |
| `<defined>` | the name of the annotated symbol |
| `field` | the key under which the result stands in an object |
| `then name` | the first argument of a later call in the chain |
| `beside Path` | the first argument of another annotation of the same symbol |
| `<path>` | a group of the rule's pattern for text, or for the file's path |
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.definitions import NAMESPACE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import Expr
from ctxe.syntax.reader import Reader
from ctxe.syntax.wiring.nodes import NAMES, Call, Tree

Part = Node | str | Expr


@dataclass
class Site:
    """A place that a rule applies to."""

    byte: int
    name: str
    call: Call | None = None
    symbol: int | None = None
    groups: dict[str, Part] = field(default_factory=dict)
    beside: Sequence[Call] = ()


def select(r: Reader, tree: Tree | None, site: Site, selectors: Sequence[str]) -> Part | None:
    for selector in selectors:
        if selector.startswith("'"):
            return selector[1:-1]
        part = _of_site(r, site, selector)
        if part is None and site.call is not None and tree is not None:
            part = _of_call(tree, site, site.call, selector)
        if part is not None:
            return part
    return None


def _of_site(r: Reader, site: Site, selector: str) -> Part | None:
    if selector.startswith("<"):
        return site.groups.get(selector[1:-1])
    if selector == "name":
        return site.name
    if selector == "own type" and (inner := symbol_around(r, site.byte)) is not None:
        around = type_around(r, inner, NAMESPACE_KINDS)
        return None if around is None else f.Type(f.Symbol(around))
    if site.symbol is None:
        return None
    if selector == "definition":
        return f.Symbol(site.symbol)
    if selector == "parameter":
        return f.parameter_of(f.Symbol(site.symbol), 0)
    if selector == "class" and (around := type_around(r, site.symbol)) is not None:
        return f.Symbol(around)
    return None


def _of_call(tree: Tree, site: Site, call: Call, selector: str) -> Part | None:
    word, _, other = selector.partition(" ")
    if word.lstrip("-").isdecimal():
        return call.arguments[int(word)] if -len(call.arguments) <= int(word) < len(call.arguments) else None
    if word.endswith("="):
        return keyword(tree, call, word[:-1])
    if word == "receiver":
        return call.receiver
    if word == "options":
        is_hidden = len(call.arguments) > 1 and (call.arguments[1].type != "object" or b"..." in tree.raw(call.listing))
        return "" if is_hidden else None
    if word == "arrow":
        path = next(iter(call.keywords), None)
        if path is None or call.arguments:
            return None
        return call.keywords[path] if other else path
    if word == "field":
        return tree.field_name(tree.last_call(call).node)
    others = site.beside if word == "beside" else tree.later_calls(call) if word == "then" else []
    return _first_argument(others, other)


def _first_argument(calls: Sequence[Call], name: str) -> Node | None:
    return next((next(iter(it.arguments), it.keywords.get("value")) for it in calls if it.name == name), None)


def keyword(tree: Tree, call: Call, name: str) -> Node | None:
    if name in call.keywords:
        return call.keywords[name]
    for argument in call.arguments:
        held = tree.value_of(argument) if argument.type in NAMES else argument
        if held is not None and (value := tree.fields(held).get(name)):
            return value
    return None


def type_around(r: Reader, symbol: int, kinds: frozenset[str] = TYPE_KINDS) -> int | None:
    while symbol >= 0 and r.kind_of(symbol) not in kinds:
        symbol = r.symbols[symbol].container
    return symbol if symbol >= 0 else None


def symbol_around(r: Reader, byte: int) -> int | None:
    """The innermost one."""
    spans = ((draft.definition, index) for index, draft in enumerate(r.symbols))
    around = [(it.end_byte - it.start_byte, index) for it, index in spans if it.start_byte <= byte < it.end_byte]
    return min(around)[1] if around else None

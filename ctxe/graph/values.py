"""The kinds of value, and how they are made, merged and substituted."""

from collections.abc import Hashable, Iterable
from typing import TypeGuard

from msgspec.structs import replace

from ctxe.graph.interfaces import Defined as Defined
from ctxe.graph.interfaces import External as External
from ctxe.graph.interfaces import Function as Function
from ctxe.graph.interfaces import Hit, Substitutions, Sym, Value, Values
from ctxe.graph.interfaces import Instance as Instance
from ctxe.graph.interfaces import Method as Method
from ctxe.graph.interfaces import Module as Module
from ctxe.graph.interfaces import Object as Object
from ctxe.graph.interfaces import Super as Super
from ctxe.graph.interfaces import Variable as Variable

MAX_ALTERNATIVES = 64
_MAX_DEPTH = 5
_MAX_SUBSTITUTIONS = 16


def external(name: str, *arguments: Values) -> Values:
    return (External(name, arguments),)


def outside(name: str) -> Values:
    """Something named outside the workspace."""
    return (External(name[-80:]),)


def holding(values: Values) -> list[Hit]:
    return [Hit(None, (), values)]


def symbols(hits: Iterable[Hit]) -> list[Sym]:
    return [hit.sym for hit in hits if hit.sym]


def with_symbols(hits: Iterable[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.sym]


def types(values: Values) -> list[Sym]:
    """The workspace's types that these are, or are instances of."""
    return [each.sym for each in values if type(each) is Instance or type(each) is Defined]


def functions(values: Values) -> list[Function]:
    return [each for each in values if type(each) is Function]


def is_opaque(value: Value) -> TypeGuard[External]:
    """Whether it is only a name from outside, and not known to be an instance."""
    return type(value) is External and value.arguments is None


def name_of(value: Value) -> str:
    return value.name if type(value) is External or type(value) is Variable or type(value) is Method else ""


def arguments_of(value: Value) -> tuple[Values, ...]:
    return value.arguments or () if type(value) is Instance or type(value) is External else ()


def head(value: Value) -> Hashable:
    """What it is, apart from its type arguments."""
    if type(value) is Instance or type(value) is Defined:
        return type(value), value.sym
    if type(value) is Function or type(value) is Object:
        return id(value.shape)
    return type(value), value.where if type(value) is Module else (type(value) is Variable and value.later) or name_of(
        value
    )


def merge(groups: Iterable[Values]) -> Values:
    found = [group for group in groups if group]
    if len(found) < 2:
        return found[0] if found else ()
    # Arguments are told apart by identity, because comparing them could take exponential time.
    distinct: dict[Hashable, Value] = {}
    for group in found:
        for value in group:
            distinct.setdefault((value.name, id(value.arguments)) if type(value) is External else head(value), value)
    return tuple(distinct.values())[:MAX_ALTERNATIVES]


def substitute(values: Values, substitutions: Substitutions) -> Values:
    for mapping in substitutions:
        if mapping and values:
            values = _substitute(values, mapping, 0)
    return values


def _substitute(values: Values, mapping: dict[str, Values], depth: int) -> Values:
    if depth > _MAX_DEPTH:
        return values
    groups: list[Values] = []
    for value in values:
        if type(value) is Variable and (given := mapping.get(value.name or value.root)):
            groups.append(value.later(given) if value.later else given)
        elif (type(value) is Instance or type(value) is External) and value.arguments:
            arguments = tuple([_substitute(each, mapping, depth + 1) for each in value.arguments])
            groups.append((replace(value, arguments=arguments),))
        elif (type(value) is Function or type(value) is Object) and len(value.substitutions) < _MAX_SUBSTITUTIONS:
            groups.append((replace(value, substitutions=(*value.substitutions, mapping)),))
        else:
            groups.append((value,))
    return groups[0] if len(groups) == 1 else merge(groups)


def concrete(values: Values) -> Values:
    """With each type variable replaced by its bound."""
    if Variable not in map(type, values):
        return values
    return merge(concrete(value.bound) if type(value) is Variable else (value,) for value in values)

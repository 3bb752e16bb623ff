"""What an expression may be at run time, as far as the source tells. No values at all means that nothing is known."""

from collections.abc import Iterable
from typing import Any, Final

Value = tuple[int, Any, Any]
Values = tuple[Value, ...]
Substitutions = tuple[dict[str, Values], ...]  # for type variables, applied in order

# Tag                 then two parts
DEFINED: Final = 0  # the symbol of a type or namespace itself; -
INSTANCE: Final = 1  # the type's symbol; type arguments
FUNCTION: Final = 2  # (file, FUNCTION expression); substitutions
OBJECT: Final = 3  # (file, OBJECT expression); substitutions
MODULE: Final = 4  # a file, or a package's name or folder; the language's rules
EXTERNAL: Final = 5  # a dotted name from outside the workspace; type arguments, or None if not known to be an instance
VARIABLE: Final = 6  # a type variable's name, or that and a function of its value; its bound
SUPER: Final = 7  # an instance, whose own type is to be skipped; -
METHOD: Final = 8  # the name of a method; the built-in container that it is called on

MAX_ALTERNATIVES = 64
_MAX_DEPTH = 5
_MAX_SUBSTITUTIONS = 16


def external(name: str, *arguments: Values) -> Values:
    return ((EXTERNAL, name, arguments),)


def outside(name: str) -> Values:
    """Something named outside the workspace."""
    return ((EXTERNAL, name[-80:], None),)


def merge(groups: Iterable[Values]) -> Values:
    found = [group for group in groups if group]
    if len(found) < 2:
        return found[0] if found else ()
    # Arguments are told apart by identity, because comparing them could take exponential time.
    distinct: dict[Any, Value] = {}
    for group in found:
        for value in group:
            distinct.setdefault(
                (value[0], value[1], id(value[2]))
                if value[0] == EXTERNAL
                else value[:2]
                if value[0] != SUPER
                else SUPER,
                value,
            )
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
        tag, head, rest = value
        if tag == VARIABLE:
            if isinstance(head, str):
                groups.append(mapping.get(head) or (value,))
            else:
                groups.append(head[1](mapping[head[0]]) if mapping.get(head[0]) else (value,))
        elif tag in (INSTANCE, EXTERNAL) and rest:
            groups.append(((tag, head, tuple(_substitute(each, mapping, depth + 1) for each in rest)),))
        elif tag in (FUNCTION, OBJECT) and len(rest) < _MAX_SUBSTITUTIONS:
            groups.append(((tag, head, (*rest, mapping)),))
        else:
            groups.append((value,))
    return groups[0] if len(groups) == 1 else merge(groups)


def concrete(values: Values) -> Values:
    """With each type variable replaced by its bound."""
    if all(value[0] != VARIABLE for value in values):
        return values
    return merge(concrete(value[2]) if value[0] == VARIABLE else (value,) for value in values)

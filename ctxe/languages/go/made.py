"""What a value of an interface is known to hold, so that a call of it is not put down to every implementation.

`FirstKnown((declared, held))` has the declared type to all but binding.py, which follows what it holds.
"""

import re
from collections import Counter

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

_ASSIGNED = re.compile(r"\b((?:\w++, *+)*+\w++) *+:?=(?!=)|&(\w+)|\bvar (\w+) ")
_NAMED_TYPES = ("type_identifier", "qualified_type", "generic_type")


class Function:
    """The declaration being read."""

    def __init__(self) -> None:
        self.changing: set[str] = set()  # its variables that may be given a second value
        self.returned: list[Expr] = []  # the first result of each `return`, of the innermost function


def begin(r: Reader, declaration: Node) -> None:
    found = _ASSIGNED.findall(r.text(declaration))
    counts = Counter(name.strip() for groups in found for name in "".join(groups).split(","))
    r.state(Function).changing = {name for name, count in counts.items() if count > 1}


def variable(r: Reader, name: str, declared: Expr, held: Expr) -> Expr:
    """The value of a variable, which says what it holds only if that cannot change."""
    is_fixed = r.scope.table is None and name not in r.state(Function).changing
    if declared is not NOTHING:
        return f.FirstKnown((declared, held)) if is_fixed and held is not NOTHING else declared
    return f.Value(held) if not is_fixed and isinstance(held, f.Call | f.Item | f.FirstKnown) else held


def note_return(r: Reader, node: Node) -> None:
    nodes = [each for listed in parts(node) for each in parts(listed)]
    values = r.visit_all(nodes)
    if not nodes or nodes[0].type != "nil":
        r.state(Function).returned.append(values[0] if values else NOTHING)


def with_returned(function: f.Function[Expr], result: Node | None, returned: list[Expr]) -> Expr:
    """A function's type, with what its first result holds. A result with a name may be changed after the `return`."""
    first = parts(result)[0] if result and result.type == "parameter_list" and parts(result) else None
    written = result if first is None else None if first.child_by_field_name("name") else parts(first)[0]
    if written is None or written.type not in _NAMED_TYPES or not _may_be_followed(written, returned):
        return function
    if not f.is_builtin(several := function.result, "tuple"):
        return replace(function, result=f.FirstKnown((several, f.union(returned))))
    held = f.FirstKnown((several.arguments[0], f.union(returned)))
    return replace(function, result=f.builtin("tuple", held, *several.arguments[1:]))


def _may_be_followed(written: Node, returned: list[Expr]) -> bool:
    is_predeclared = written.text in (b"error", b"string", b"bool", b"int", b"any")
    made = (f.Type, f.Call, f.Item, f.FirstKnown)
    return not is_predeclared and 0 < len(returned) <= 8 and all(isinstance(each, made) for each in returned)

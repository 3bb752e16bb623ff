"""The arguments of Scala's calls."""

from tree_sitter import Node

from ctxe.languages.scala import library
from ctxe.languages.scala.names import TERM, name_in
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import child, parts
from ctxe.syntax.reader import Reader


class _Holes:
    """The `_` in the expression being read, each of which is a parameter of the function that it then is."""

    def __init__(self) -> None:
        self.expected: Expr = NOTHING
        self.count = 0


def hole(r: Reader, node: Node) -> Expr:
    holes = r.state(_Holes)
    holes.count += 1
    return f.parameter_of(holes.expected, holes.count - 1)


def argument(r: Reader, node: Node, expected: Expr) -> Expr:
    """Read an expression that may be a function written with `_`. A lone one belongs to the expression around it."""
    if node.type == "wildcard" or (node.type == "ascription_expression" and child(node, "wildcard")):
        return r.visit(node)
    holes = r.state(_Holes)
    outer = holes.expected, holes.count
    holes.expected, holes.count = expected, 0
    value, count = r.expect(node, expected), holes.count
    holes.expected, holes.count = outer
    return f.Function(value, (NOTHING,) * count, fewest=count, most=count) if count else value


def call(
    r: Reader, callee: Expr, given: Node | None, generics: Expr = NOTHING, fields_of: Expr = NOTHING
) -> f.Call[Expr]:
    """A named argument may be a field of `fields_of`."""
    nodes = [] if given is None else parts(given) if given.type in ("arguments", "tuple_expression") else [given]
    count = -1 if any(r.text(each).endswith("*") for each in nodes) else len(nodes)
    values: list[Expr] = []
    for at, each in enumerate(nodes):
        name = each.child_by_field_name("left") if each.type == "assignment_expression" else None
        if name is None or name.type != "identifier" or each == given:
            values.append(argument(r, each, f.Argument(at, count, callee, generics, NOTHING, tuple(values[:4]))))
            continue
        holder = f.Member(library.FIELDS, fields_of)
        field = r.refer(f.Member(name_in(r, name) + TERM, holder), name, f.AS_KEY, name_in(r, name))
        argument(r, parts(each)[-1], field)
        values.append(NOTHING)  # it may be for any parameter
    return f.Call(count, callee, generics, tuple(values[:8]))

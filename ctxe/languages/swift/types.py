"""Swift's types and bare names. An optional is read as the type that it wraps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import child, parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader

METATYPE = "Type"


@dataclass
class Around:
    layers: f.Object[Expr] = field(default_factory=lambda: f.Object((), ()))  # what `self` is in each enclosing type


@contextmanager
def inside(r: Reader, receiver: Expr) -> Iterator[None]:
    """In the block, a bare name may be a member of this value."""
    around = r.state(Around)
    outer = around.layers
    around.layers = f.Object(("", *outer.names), (receiver, *outer.values))
    yield
    around.layers = outer


def bare(r: Reader, name: str) -> Expr:
    return f.Name(name, r.state(Around).layers)


def metatype(instance: Expr) -> Expr:
    """What has the static members of a value's type."""
    return instance if instance is NOTHING or f.is_builtin(instance, METATYPE) else f.builtin(METATYPE, instance)


def own_type(r: Reader) -> Expr:
    """`Self`."""
    this = r.scope.this
    return this.arguments[0] if f.is_builtin(this, METATYPE) else this


def name_in(r: Reader, node: Node | None) -> str:
    return r.text(node).strip("`")


def is_type(node: Node) -> bool:
    return node.type.endswith("_type") or node.type == "metatype"


def written_in(r: Reader, node: Node | None) -> Expr:
    """The last type among a node's children."""
    return r.type(next(filter(is_type, reversed(parts(node))), None))


def type_named(r: Reader, node: Node) -> Expr:
    name = name_in(r, node)
    if name == "Self":
        return own_type(r)
    bound = r.look_up(name)
    if bound and bound.how != NAMED:
        return bound.value
    return f.Type(r.refer(bound.value if bound else bare(r, name), node, f.AS_TYPE, name))


def _user_type(r: Reader, node: Node) -> Expr:
    value = NOTHING
    for at, each in enumerate(parts(node)):
        if each.type == "type_arguments":
            value = forms.applied(r, value, each)
            if isinstance(value, f.Type) and f.name_of(value.of) == "Optional" and value.arguments:
                value = value.arguments[0]
        elif not at:
            value = type_named(r, each)
        elif r.text(each) in (METATYPE, "Protocol"):
            value = metatype(value)
        else:
            holder = value.of if isinstance(value, f.Type) else metatype(value)
            value = f.Type(r.member(holder, each, f.AS_TYPE, name_in(r, each)))
    return value


def tuple_of(labels: list[str], values: list[Expr]) -> Expr:
    if len(values) < 2:
        return values[0] if values else NOTHING
    if not any(labels):
        return f.builtin("tuple", *values[:8])
    named = [(name, f.Value(value)) for at, value in enumerate(values) for name in (str(at), labels[at]) if name]
    return f.object_of(named)


def _tuple_type(r: Reader, node: Node) -> Expr:
    items = parts(node)
    return tuple_of([r.text(child(each, "simple_identifier")) for each in items], r.visit_all(items))


def _function_type(r: Reader, node: Node) -> Expr:
    listed = node.child_by_field_name("params")
    types = r.visit_all(parts(listed) if listed is None or listed.type == "tuple_type" else [listed])
    return f.Function(written_in(r, node), tuple(types), fewest=len(types), most=len(types))


def constraints(r: Reader, node: Node) -> Iterator[tuple[str, bool, Node]]:
    """Of a `where` clause: each variable's name, whether it equals a type or only conforms to it, and that type."""
    for each in parts(child(node, "type_constraints")):
        for constraint in parts(each):
            if is_type(last := parts(constraint)[-1]):
                name = r.text(constraint.child_by_field_name("constrained_type"))
                yield name, constraint.type == "equality_constraint", last


def generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    """Declare its type parameters, and what its `where` clause says of those around it."""
    listed = [each for each in parts(child(node, "type_parameters")) if each.type == "type_parameter"]
    bounds = {r.text(child(each, "type_identifier")): [*filter(is_type, parts(each))] for each in listed}
    others = []
    for name, is_equal, written in constraints(r, node):
        if name in bounds:
            bounds[name].append(written)
        else:
            others.append((name, is_equal, written))
    names = (child(each, "type_identifier") for each in listed)
    variables = forms.type_variables(r, [(name, bounds[r.text(name)], None) for name in names])
    for name, is_equal, written in others:
        value = r.type(written)
        r.scope.names[name] = Bound(value if is_equal else f.TypeVariable(name, value, NOTHING), TYPED)
    return variables


HANDLERS: dict[str, Handler] = {
    "user_type": _user_type,
    "type_identifier": type_named,
    "tuple_type": _tuple_type,
    "function_type": _function_type,
    "array_type": forms.collection("list"),
    "dictionary_type": forms.collection("map"),
    "protocol_composition_type": forms.any_type,
    "metatype": lambda r, node: metatype(written_in(r, node)),
    "optional_type opaque_type existential_type type_annotation tuple_type_item": written_in,
}

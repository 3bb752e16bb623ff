"""TypeScript's types, as far as they tell which members a value has."""

from tree_sitter import Node

from ctxe.languages.typescript import stores
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader


def literal(r: Reader, node: Node | None) -> str | None:
    """The text of a short string or of a boolean; or for `Kind.name`, which may be an enumeration's, the name."""
    if node is None or node.end_byte - node.start_byte > 60:
        return None
    if node.type == "member_expression":
        *holders, name = r.text(node).split(".")
        return name if holders and holders[-1][:1].isupper() else None
    return r.text(node)[1:-1] if node.type == "string" else node.type if node.type in ("true", "false") else None


def key_of(r: Reader, node: Node | None) -> str:
    if node is not None and node.type == "computed_property_name":
        r.visit(node)
    return r.text(node)[:200].strip("\"'")


def generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    declared = parts(node.child_by_field_name("type_parameters"))
    fields = [(each.child_by_field_name, each.children_by_field_name("constraint")) for each in declared]
    return forms.type_variables(r, [(part("name"), bounds, part("value")) for part, bounds in fields])


def declare_type(r: Reader, node: Node | None) -> int | None:
    """In a function, a type and a variable of one name do not hide each other."""
    name, names = r.text(node), r.scope.names
    variable, index = names.get(name), r.declare(node)
    if r.scope.table is None and name in names:
        names["type " + name] = names[name]
        if variable and variable.how != NAMED:
            names[name] = variable
    return index


def _name(r: Reader, node: Node) -> Expr:
    name = r.text(node)
    holder = r.find(name)
    if holder is not None and "type " + name in holder.names:
        return f.Type(r.refer(holder.names["type " + name].value, node, f.AS_TYPE))
    return NOTHING if name in ("bigint", "undefined") else forms.type_name(r, node)


def _generic(r: Reader, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    return stores.library_type(r, name, forms.applied(r, r.visit(name), node.child_by_field_name("type_arguments")))


def _literal(r: Reader, node: Node) -> Expr:
    text = literal(r, node.named_child(0) if node.named_child_count else None)
    return NOTHING if text is None else f.Literal(text)


def _type_of(r: Reader, node: Node) -> Expr:
    value, text = f.Value(forms.last(r, node)), literal(r, node.named_child(0))
    return value if text is None else f.union([f.Literal(text), value])


def _lookup(r: Reader, node: Node) -> Expr:
    nodes = parts(node)
    holder, key = r.type(nodes[0]), r.type(nodes[-1])
    if not isinstance(key, f.Literal):
        return f.Item(f.ANY_ITEM, holder)
    r.refer_at(f.Member(key.text, holder), f.AS_KEY, nodes[-1].start_byte + 1, key.text)
    return f.Lookup(key.text, holder)


def _conditional(r: Reader, node: Node) -> Expr:
    outer = r.enter()
    r.field(node, "left")
    r.field(node, "right")
    value = r.field(node, "consequence")
    r.scope = outer
    return f.union([value, r.field(node, "alternative")])


def _infer(r: Reader, node: Node) -> None:
    name, *bounds = parts(node)
    r.scope.names[r.text(name)] = Bound(f.union([r.type(each) for each in bounds]), TYPED)


def index_signature(r: Reader, node: Node) -> tuple[Expr, Expr]:
    """The type of the values, and for `[K in keyof T]` the type whose members are kept."""
    outer, kept = r.enter(), NOTHING
    if clause := forms.child(node, "mapped_type_clause"):
        r.scope.names[r.text(clause.child_by_field_name("name"))] = Bound(NOTHING, TYPED)
        keys = clause.child_by_field_name("type")
        if keys is not None and keys.type == "index_type_query":
            kept = forms.last_type(r, keys)
        else:
            r.type(keys)
        r.field(clause, "alias")
    r.field(node, "index_type")
    value = r.field(node, "type")
    r.scope = outer
    return value, kept


def _predicate(r: Reader, node: Node) -> Expr:
    r.field(node, "type")
    return f.builtin("boolean")


def _scalar(r: Reader, node: Node) -> Expr:
    """`any` is not NOTHING: it says that what a variable is given tells nothing about it."""
    return f.builtin(r.text(node)) if r.text(node) in ("string", "number", "boolean") else f.Value(NOTHING)


HANDLERS: dict[str, Handler] = {
    "type_identifier": _name,
    "nested_type_identifier": forms.as_type(forms.member("module", "name")),
    "nested_identifier": forms.member("object", "property"),
    "generic_type": _generic,
    "this_type": forms.this,
    "predefined_type": _scalar,
    "literal_type": _literal,
    "union_type intersection_type": forms.any_type,
    "array_type": forms.collection("list"),
    "tuple_type": forms.collection("tuple"),
    "required_parameter optional_parameter": forms.field("type"),  # a tuple's named member
    "type_query": _type_of,
    "lookup_type": _lookup,
    "conditional_type": _conditional,
    "infer_type": _infer,
    "type_predicate": _predicate,
    "asserts": lambda r, node: r.visit(forms.child(node, "type_predicate")),
    "type_annotation opting_type_annotation omitting_type_annotation adding_type_annotation parenthesized_type "
    "readonly_type optional_type constraint default_type": forms.last_type,
}

"""Rust's expressions, patterns and types. A field and a method may share a name, so a field goes by ".name"."""

from tree_sitter import Node

from ctxe.languages.rust import items
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Dialect, Reader


def _field_of(r: Reader, target: Expr, name: Node | None, kind: int = f.AS_VALUE) -> Expr:
    if name is None:
        return NOTHING
    value = f.Member("." + r.text(name), target)
    if name.type == "integer_literal":
        return f.union([value, f.Item(int(r.text(name)), target)]) if r.text(name).isdecimal() else NOTHING
    return r.refer(value, name, kind)


def _macro(r: Reader, name: Node | None) -> Expr:
    name = name and (name.child_by_field_name("name") or name)
    return r.refer(f.Name(r.text(name) + "!", NOTHING), name, f.AS_CALL) if name else NOTHING


def _call(r: Reader, node: Node) -> Expr:
    since, written, generics = len(r.references), node.child_by_field_name("function"), NOTHING
    arguments = parts(node.child_by_field_name("arguments"))
    if written is not None and r.source.startswith(b"!", written.end_byte):
        _macro(r, written)
        r.field(node, "arguments")
        return NOTHING
    if written is not None and written.type == "generic_function":
        generics = forms.type_arguments(r, written.child_by_field_name("type_arguments"))
        written = written.child_by_field_name("function")
    read = forms.member("value", "field") if written and written.type == "field_expression" else Reader.visit
    callee = read(r, written or node.children[0])
    return forms.call(r, callee, since, arguments, generics=generics)


def _struct(r: Reader, node: Node) -> Expr:
    value = r.read_as(node.child_by_field_name("name"), f.AS_NEW)
    for each in parts(node.child_by_field_name("body")):
        if each.type.endswith("field_initializer") and not each.type.startswith("base"):
            _field_of(r, value, each.child_by_field_name("field") or each.named_child(0), f.AS_KEY)
        r.visit(each.child_by_field_name("value") or each)
    return value


def _pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    kind, written = node.type, node.child_by_field_name("type")
    inner = [each for each in parts(node) if each != written and each.type != "mutable_specifier"]
    if kind in ("identifier", "shorthand_field_identifier") and not r.text(node)[:1].isupper():
        r.declare(node, value, how)
    elif kind == "tuple_struct_pattern":
        variant = r.visit(written)
        for position, each in enumerate(inner):
            unwraps = r.text(written) in ("Some", "Ok")
            r.pattern(each, f.Await(value) if unwraps else f.parameter_of(variant, position))
    elif kind == "struct_pattern":
        holder = r.type(written)
        for each in inner:
            name = each.child_by_field_name("name")
            r.pattern(each.child_by_field_name("pattern") or name, _field_of(r, holder, name, f.AS_KEY))
    elif kind in ("tuple_pattern", "slice_pattern"):
        for position, each in enumerate(inner):
            r.pattern(each, f.Item(position, value))
    elif kind.endswith("_pattern"):
        guard = node.child_by_field_name("condition")
        for each in inner:
            if each != guard:
                r.pattern(each, value, how)
        r.visit(guard)
    else:
        r.visit(node)


def _let(r: Reader, node: Node) -> None:
    r.field(node, "alternative")
    forms.variable(r, node.child_by_field_name("pattern"), r.field(node, "type"), node.child_by_field_name("value"))


def _match(r: Reader, node: Node) -> Expr:
    subject, values = r.field(node, "value"), []
    for arm in parts(node.child_by_field_name("body")):
        outer = r.enter()
        r.pattern(arm.child_by_field_name("pattern"), subject)
        values.append(r.field(arm, "value"))
        r.scope = outer
    return f.union(values[:4])


def _if(r: Reader, node: Node) -> Expr:
    outer = r.enter()
    r.field(node, "condition")
    value = r.field(node, "consequence")
    r.scope = outer
    return f.union([value, r.field(node, "alternative")])


def _type_name(r: Reader, node: Node) -> Expr:
    text = r.text(node)
    return r.scope.this if text == "Self" else NOTHING if text == "_" else forms.type_name(r, node)


def _generic(r: Reader, node: Node) -> Expr:
    base = forms.inner_type(r, node)
    given = [r.type(each) for each in parts(node.child_by_field_name("type_arguments")) if each.type != "lifetime"]
    return forms.given(base, given)


def _function_type(r: Reader, node: Node) -> Expr:
    types = [r.type(each) for each in parts(node.child_by_field_name("parameters"))]
    return f.Function(r.field(node, "return_type"), tuple(types))


DIALECT = Dialect(
    expressions={
        "identifier": lambda r, node: r.scope.this if r.text(node) == "Self" else r.use(node),
        "self": forms.this,
        "scoped_identifier": items.path,
        "field_expression": lambda r, node: _field_of(r, r.field(node, "value"), node.child_by_field_name("field")),
        "call_expression": _call,
        "macro_invocation": lambda r, node: f.Value(_macro(r, node.child_by_field_name("macro"))),
        "struct_expression": _struct,
        "index_expression": forms.indexed,
        "array_expression": forms.sequence,
        "tuple_expression": forms.fixed_sequence,
        "await_expression try_expression": forms.awaited,
        "parenthesized_expression reference_expression unary_expression unsafe_block else_clause": forms.last,
        "type_cast_expression": forms.cast("value", "type"),
        "string_literal raw_string_literal": forms.scalar("string"),
        "let_declaration let_condition": _let,
        "for_expression": forms.loop("pattern", "value"),
        "match_expression": _match,
        "if_expression": _if,
        "block while_expression": forms.block,
        "return_expression": forms.returned,
        "line_comment block_comment lifetime label inner_attribute_item visibility_modifier": forms.skip,
        "type_identifier": _type_name,
        "scoped_type_identifier": forms.as_type(items.path),
        "generic_type generic_type_with_turbofish": _generic,
        "reference_type pointer_type type_binding": forms.field("type"),
        "dynamic_type abstract_type bracketed_type qualified_type": forms.last_type,
        "bounded_type trait_bounds": forms.any_type,
        "array_type": forms.collection("list", "element"),
        "tuple_type": forms.collection("tuple"),
        "function_type": _function_type,
        "primitive_type": forms.written_scalar,
        **items.HANDLERS,
    },
    pattern=_pattern,
    contextual=frozenset({"closure_expression"}),
)

"""The expressions and statements of C and C++."""

from tree_sitter import Node

from ctxe.languages.c import definitions
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Dialect, Reader

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_POINTER_MAKERS = ("make_unique", "make_shared", "dynamic_pointer_cast", "static_pointer_cast")


def _file(r: Reader, node: Node) -> None:
    definitions.lay_out(r)
    r.visit_all(node.named_children)


def _path(r: Reader, node: Node) -> Expr:
    return definitions.path(r, node, f.AS_VALUE)


def _field(r: Reader, node: Node) -> Expr:
    target, name = r.field(node, "argument"), node.child_by_field_name("field")
    if name is None or name.type == "qualified_identifier":
        return r.visit(name)
    return definitions.path(r, name, f.AS_VALUE, target)


def _call(r: Reader, node: Node) -> Expr:
    written, since = node.child_by_field_name("function"), len(r.references)
    callee, arguments = r.visit(written), parts(node.child_by_field_name("arguments"))
    end, given = r.state(definitions.Templates).applied
    types = given if written is not None and end == written.end_byte else []
    name = f.name_of(callee)
    value = forms.call(r, callee, since, arguments, generics=f.builtin("tuple", *types) if types else NOTHING)
    if types and name in _CASTS:
        return types[0]
    if types and name in _POINTER_MAKERS:
        return f.builtin("pointer", types[0])
    return value.arguments[0] if name in ("move", "forward") and len(arguments) == 1 else value


def _creation(r: Reader, node: Node) -> Expr:
    since, created = len(r.references), forms.inner_type(r, node)
    given = node.child_by_field_name("arguments") or node.child_by_field_name("value")
    if r.language == "c" or forms.child(given, "initializer_pair"):
        r.expect(given, created)
    else:
        forms.call(r, created, since, parts(given), kind=f.AS_NEW)
    return created


def _initializers(r: Reader, node: Node) -> None:
    """`{ .name = value }`, or the items of an array."""
    expected = r.expected.pop(node.id, NOTHING)
    item = expected.arguments[0] if f.is_builtin(expected, "list") else NOTHING
    for each in node.named_children:
        if each.type != "initializer_pair":
            r.expect(each, item)
            continue
        wanted = expected
        for designator in each.children_by_field_name("designator"):
            if designator.type == "field_designator":
                wanted = r.member(wanted, forms.child(designator, "field_identifier"), f.AS_KEY)
            else:
                wanted = item
                r.visit(designator)
        r.expect(each.child_by_field_name("value"), wanted)


def _member_initializer(r: Reader, node: Node) -> None:
    """`name_(value)` or `Base(value)`, after a constructor's parameters."""
    name, *rest = parts(node)
    if name.type == "field_identifier":
        r.refer(f.Name(r.text(name), r.scope.container), name, f.AS_VALUE)
    else:
        definitions.path(r, name, f.AS_TYPE)
    r.visit_all(rest)


def _subscript(r: Reader, node: Node) -> Expr:
    value = r.field(node, "argument")
    r.visit(node.child_by_field_name("index") or node.child_by_field_name("indices"))
    return f.FirstKnown((f.Item(f.ANY_ITEM, value), value))  # a pointer is what it points at


DIALECT = Dialect(
    expressions={
        "translation_unit": _file,
        "identifier": forms.name,
        "qualified_identifier template_function": _path,
        "this": forms.this,
        "field_expression": _field,
        "call_expression": _call,
        "new_expression compound_literal_expression": _creation,
        "initializer_list": _initializers,
        "field_initializer": _member_initializer,
        "subscript_expression": _subscript,
        "cast_expression": forms.cast("value", "type"),
        "conditional_expression": forms.conditional,
        "parenthesized_expression pointer_expression": forms.last,
        "compound_statement for_statement catch_clause": forms.statements,
        "return_statement": forms.returned,
        "string_literal raw_string_literal concatenated_string": forms.scalar("string"),
        "number_literal": lambda r, node: f.builtin("double" if "." in r.text(node) else "int"),
        "true false": forms.scalar("bool"),
        "comment preproc_def preproc_function_def preproc_call attribute_specifier attribute_declaration "
        "goto_statement placeholder_type_specifier": forms.skip,
        **definitions.HANDLERS,
    },
    types={"qualified_identifier": definitions.named_type},
    contextual=frozenset({"initializer_list"}),
)

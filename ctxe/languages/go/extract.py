"""Go."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from ctxe.languages.go import made
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Dialect, Reader

_UNNAMED: list[Node | None] = [None]
_VERSIONED = re.compile(r"[/.]v\d+$")


@dataclass
class _Constants:
    type: Expr = NOTHING  # of the last one


def _package(r: Reader, node: Node) -> None:
    r.package = r.text(forms.child(node, "package_identifier"))


def _import(r: Reader, node: Node) -> None:
    path = r.text(node.child_by_field_name("path"))[1:-1]
    usual = _VERSIONED.sub("", path).rpartition("/")[2].removeprefix("go-").removesuffix("-go").replace("-", "")
    name, module = r.text(node.child_by_field_name("name")) or usual, f.Import(path)
    r.imported(module, node, path)
    if name == ".":
        r.take_all(module)
    else:
        r.bind(name, module, NAMED)


def _parameters(node: Node | None) -> list[Parameter]:
    return [
        Parameter(name, each.child_by_field_name("type"), prefix="*" if each.type.startswith("variadic") else "")
        for each in parts(node)
        for name in each.children_by_field_name("name") or _UNNAMED
    ]


def _results(r: Reader, node: Node) -> Expr:
    values = []
    for each in _parameters(node):
        values.append(r.type(each.type))
        r.pattern(each.pattern, values[-1], TYPED)
    return values[0] if len(values) == 1 else f.builtin("tuple", *values)


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    declared = _parameters(node.child_by_field_name("type_parameters"))
    return forms.type_variables(r, [(each.pattern, [each.type] if each.type else [], None) for each in declared])


def _function(r: Reader, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    receivers = _parameters(node.child_by_field_name("receiver"))
    index = r.symbol(name) if receivers else r.declare(name)
    if r.scope.table is not None:
        made.begin(r, node)
    r.enter()
    for receiver in receivers:
        generic = receiver.type and (forms.child(receiver.type, "generic_type") or receiver.type)
        listed = parts(generic.child_by_field_name("type_arguments")) if generic else []
        forms.type_variables(r, [(each, [], None) for each in listed])
        owner = r.type(receiver.type)
        r.pattern(receiver.pattern, owner, TYPED)
        if index is not None:
            r.symbols[index].owner = owner
    parameters, result = _parameters(node.child_by_field_name("parameters")), node.child_by_field_name("result")
    state, returned = r.state(made.Function), list[Expr]()
    outer, state.returned = state.returned, returned
    value = forms.function(r, node, index, parameters, result, node.child_by_field_name("body"), generics=_generics)
    state.returned = outer
    if index is not None:
        r.symbols[index].value = made.with_returned(value, result, returned)
    return value


def _fields(r: Reader, node: Node, index: int | None) -> list[tuple[str, Expr]]:
    """A struct's fields. An embedded type has no name, and is there again under its own."""
    found: list[tuple[str, Expr]] = []
    for field in parts(forms.child(node, "field_declaration_list")):
        written, names = field.child_by_field_name("type"), field.children_by_field_name("name")
        value = r.type(written) if names else r.read_as(written, f.AS_BASE)
        if not names:
            found += [("", value), (r.text(written).partition("[")[0].rpartition(".")[2], f.Value(value))]
        for name in names:
            if index is not None and (own := r.symbol(name)) is not None:
                r.symbols[own].value = value
                found.append((r.text(name), f.Symbol(own)))
            else:
                found.append((r.text(name), f.Value(value)))
    return found


def _methods(r: Reader, node: Node, index: int | None) -> list[tuple[str, Expr]]:
    found: list[tuple[str, Expr]] = []
    for each in parts(node):
        if (name := each.child_by_field_name("name")) is None:
            found.append(("", r.read_as(each, f.AS_BASE)))
            continue
        own, parameters = r.symbol(name), _parameters(each.child_by_field_name("parameters"))
        value = forms.function(r, each, own, parameters, each.child_by_field_name("result"), None)
        found.append((r.text(name), value if own is None else f.Symbol(own)))
    return found


_MEMBERS = {"struct_type": _fields, "interface_type": _methods}


def _unnamed_type(r: Reader, node: Node) -> Expr:
    found = _MEMBERS[node.type](r, node, None)
    embedded = [value for name, value in found if not name]
    return f.object_of([(name, value) for name, value in found if name], embedded) if found else NOTHING


def _type(r: Reader, node: Node) -> None:
    index = r.declare(node.child_by_field_name("name"))
    r.enter()
    generics, written = _generics(r, node), node.child_by_field_name("type")
    if index is not None and written is not None:
        draft = r.symbols[index]
        draft.generics = generics
        if written.type in _MEMBERS and node.type == "type_spec":
            for name, value in _MEMBERS[written.type](r, written, index):
                if name:
                    r.put(index, name, value)
                else:
                    draft.bases += (value,)
        else:
            draft.value = r.type(written)
            draft.flags |= f.ALIAS if node.type == "type_alias" else 0


def _composite(r: Reader, node: Node) -> Expr:
    value = r.read_as(node.child_by_field_name("type"), f.AS_NEW)
    r.expect(node.child_by_field_name("body"), value)
    return value


def _literal(r: Reader, node: Node) -> Expr:
    expected = r.expected.pop(node.id, NOTHING)
    item = f.Item(f.ANY_ITEM, expected)
    for each in parts(node):
        key = each.child_by_field_name("key") if each.type == "keyed_element" else None
        if key is None:
            r.expect(each, item)
            continue
        if forms.child(key, "identifier") and not isinstance(expected, f.Builtin):
            r.member(expected, key, f.AS_KEY)
        else:
            r.expect(key, f.Item(f.EACH_KEY, expected))
        r.expect(each.child_by_field_name("value"), item)
    return expected


def _call(r: Reader, node: Node) -> Expr:
    since = len(r.references)
    callee, arguments = r.field(node, "function"), parts(node.child_by_field_name("arguments"))
    # One call as the only argument may supply several.
    kinds = [each.type for each in arguments]
    spread = "variadic_argument" in kinds or kinds == ["call_expression"]
    generics = forms.type_arguments(r, node.child_by_field_name("type_arguments"))
    value = forms.call(r, callee, since, arguments, generics=generics, spread=spread)
    if isinstance(callee, f.Local) and callee.name in ("new", "make", "append") and arguments:
        return value.arguments[0] if callee.name == "append" else f.Type(value.arguments[0])
    return value


def _spread_over(r: Reader, count: int, source: Node | None) -> list[Expr]:
    """The values that a right-hand side gives to so many names."""
    nodes = parts(source) if source is not None and source.type == "expression_list" else [source] if source else []
    values = r.visit_all(nodes)
    if count > 1 and len(nodes) == 1 and nodes[0].type == "call_expression":
        return [f.Item(position, values[0]) for position in range(count)]
    return values + [NOTHING] * count


def _declaration(r: Reader, node: Node) -> None:
    names = [each for each in node.children_by_field_name("name") if each.is_named]
    written = forms.inner_type(r, node)
    values = _spread_over(r, len(names), node.child_by_field_name("value"))
    if node.type == "const_spec":  # one with neither type nor value repeats the one before
        if node.child_by_field_name("value") is None:
            written = r.state(_Constants).type
        r.state(_Constants).type = written
    for name, value in zip(names, values, strict=False):
        is_untyped = node.child_by_field_name("type") is not None and written is NOTHING
        r.declare(name, written if is_untyped else made.variable(r, r.text(name), written, value))


def _short(r: Reader, node: Node) -> None:
    names, right = parts(node.child_by_field_name("left")), node.child_by_field_name("right")
    values = _spread_over(r, 1 if node.type == "range_clause" else len(names), right)
    if node.type == "range_clause":
        values = [f.Item(f.EACH_KEY, values[0]), f.Item(f.EACH_VALUE, values[0])]
    for name, value in zip(names, values, strict=False):
        if not forms.child(node, ":="):
            r.visit(name)
        elif r.text(name) not in r.scope.names:
            r.bind(r.text(name), made.variable(r, r.text(name), NOTHING, value))


def _type_switch(r: Reader, node: Node) -> None:
    r.enter()
    r.field(node, "initializer")
    name, subject = r.text(node.child_by_field_name("alias")), r.field(node, "value")
    for case in (each for each in parts(node) if each.type.endswith("_case")):
        written = [each for each in case.children_by_field_name("type") if each.is_named]
        types, around = [r.type(each) for each in written], r.enter()
        r.bind(name, types[0] if len(types) == 1 else subject, INFERRED)
        r.visit_all(parts(case)[len(written) :])
        r.scope = around


def _unary(r: Reader, node: Node) -> Expr:
    value = r.field(node, "operand")
    return f.Item(f.EACH, value) if forms.child(node, "<-") else value


def _generic(r: Reader, node: Node) -> Expr:
    return forms.applied(r, r.field(node, "type"), node.child_by_field_name("type_arguments"))


DIALECT = Dialect(
    expressions={
        "package_clause": _package,
        "import_spec": _import,
        "identifier package_identifier": forms.name,
        "selector_expression": forms.member("operand", "field"),
        "index_expression": forms.subscript("operand", "index"),
        "call_expression": _call,
        "composite_literal": _composite,
        "literal_value": _literal,
        "literal_element parenthesized_expression": forms.last,
        "unary_expression": _unary,
        "slice_expression binary_expression": forms.first,
        "type_assertion_expression type_conversion_expression": forms.cast("operand", "type"),
        "interpreted_string_literal raw_string_literal": forms.scalar("string"),
        "comment": forms.skip,
        "function_declaration method_declaration func_literal function_type": _function,
        "parameter_list": _results,
        "type_spec type_alias": _type,
        "var_spec const_spec": _declaration,
        "short_var_declaration range_clause receive_statement": _short,
        "return_statement": made.note_return,
        "type_switch_statement": _type_switch,
        "block if_statement for_statement expression_switch_statement expression_case default_case "
        "communication_case": forms.block,
        "type_identifier": forms.type_name,
        "qualified_type": forms.as_type(forms.member("package", "name")),
        "generic_type": _generic,
        "pointer_type parenthesized_type type_elem type_constraint": forms.last_type,
        "slice_type implicit_length_array_type": forms.collection("list", "element"),
        "array_type": forms.collection("list", "element", "length"),
        "map_type": forms.collection("map", "key", "value"),
        "channel_type": forms.collection("channel", "value"),
        "struct_type interface_type": _unnamed_type,
    },
    contextual=frozenset({"literal_value", "literal_element"}),
)

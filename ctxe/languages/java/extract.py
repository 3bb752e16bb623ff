"""Java. A method and a field may share a name, so a method goes by its name with "()" after it."""

from tree_sitter import Node

from ctxe.languages.java.lombok import add_lombok_members
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import NAMED, TYPED, Dialect, Reader


def _package(r: Reader, node: Node) -> None:
    r.package = r.text(forms.child(node, "scoped_identifier", "identifier"))


def _import(r: Reader, node: Node) -> None:
    path = forms.child(node, "scoped_identifier", "identifier")
    if path is None:
        return
    value: Expr = f.Import(r.text(path))
    if forms.child(node, "asterisk"):
        r.take_all(value)
    elif name := path.child_by_field_name("name"):
        holder = f.Import(r.text(path.child_by_field_name("scope")))
        labels = [r.text(name), r.text(name) + "()"] if forms.child(node, "static") else [r.text(name)]
        for label in labels:
            r.bind(label, f.Member(label, holder), NAMED)
        r.refer(f.union([f.Member(label, holder) for label in labels]), name, f.AS_IMPORT)
    r.imported(value, node, r.text(path))


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    declared = parts(node.child_by_field_name("type_parameters"))
    return forms.type_variables(
        r, [(forms.child(each, "type_identifier"), parts(forms.child(each, "type_bound")), None) for each in declared]
    )


def _class(r: Reader, node: Node) -> None:
    r.visit(forms.child(node, "modifiers"))
    index = r.declare(node.child_by_field_name("name"))
    r.enter()
    generics = _generics(r, node)
    forms.inherit(r, index, parts(node.child_by_field_name("superclass")))
    listed = forms.child(forms.child(node, "super_interfaces", "extends_interfaces"), "type_list")
    forms.inherit(r, index, parts(listed))
    forms.members(
        r, index, generics, parts(node.child_by_field_name("parameters")) + parts(node.child_by_field_name("body"))
    )
    forms.enumeration(r, index, one=("valueOf()",), every=("values()",))
    if index is not None and b"lombok" in r.source:
        add_lombok_members(r, node, index)


def _component(r: Reader, node: Node) -> None:
    """A record's component is a field and its accessor."""
    value = r.field(node, "type")
    if (index := r.declare(node.child_by_field_name("name"), value, TYPED)) is not None:
        r.symbols[index].value = f.union([value, f.Function(value, fewest=0, most=0)])
        r.bind(r.name_of(index) + "()", f.Symbol(index), NAMED)


def _parameter(r: Reader, node: Node) -> Parameter:
    r.visit(forms.child(node, "modifiers"))
    if node.type == "identifier":
        return Parameter(node)
    if declarator := forms.child(node, "variable_declarator"):
        written = next((each for each in parts(node) if each.type != "modifiers"), None)
        return Parameter(declarator.child_by_field_name("name"), written, prefix="*")
    return Parameter(node.child_by_field_name("name"), node.child_by_field_name("type"))


def _method(r: Reader, node: Node) -> Expr:
    r.visit(forms.child(node, "modifiers"))
    r.visit(forms.child(node, "throws"))
    name, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
    index = r.define(name, f.CONSTRUCTOR if "constructor" in node.type else r.text(name) + "()")
    parameters = [
        _parameter(r, each) for each in ([listed] if listed and listed.type == "identifier" else parts(listed))
    ]
    result, body = node.child_by_field_name("type"), node.child_by_field_name("body")
    return forms.function(r, node, index, parameters, result, body, generics=_generics)


def _variables(r: Reader, node: Node) -> None:
    r.visit(forms.child(node, "modifiers"))
    written = forms.written_type(r, node)
    for each in node.children_by_field_name("declarator") or [node]:
        held = f.builtin("list", written) if each.child_by_field_name("dimensions") else written
        forms.variable(r, each.child_by_field_name("name"), held, each.child_by_field_name("value"))


def _typed_name(r: Reader, node: Node) -> Expr:
    """`catch (Type name)`, `case Type name` and `value instanceof Type name`."""
    nodes = parts(node)
    named = len(nodes) > 1 and nodes[-1].type == "identifier"
    values = r.visit_all(nodes[:-1] if named else nodes)
    if named:
        r.pattern(nodes[-1], values[-1], TYPED)
    return f.builtin("boolean")


def _field(r: Reader, node: Node) -> Expr:
    target, name = r.field(node, "object"), node.child_by_field_name("field")
    return f.Type(target) if r.text(name) == "this" else r.member(target, name)


def _invocation(r: Reader, node: Node) -> Expr:
    name, holder = node.child_by_field_name("name"), node.child_by_field_name("object")
    if name is None:
        return NOTHING
    label = r.text(name) + "()"
    callee = f.Member(label, r.visit(holder)) if holder else f.Name(label, r.scope.container)
    r.refer(callee, name, f.AS_CALL)
    return forms.call(r, callee, len(r.references) - 1, parts(node.child_by_field_name("arguments")))


def _delegation(r: Reader, node: Node) -> Expr:
    """`this(...)` or `super(...)`."""
    keyword = node.child_by_field_name("constructor") or node
    return forms.call_named(r, f.CONSTRUCTOR, r.visit(keyword), keyword, node.child_by_field_name("arguments"))


def _subclass(r: Reader, node: Node, base: Expr, name: Node | None) -> None:
    if (body := forms.child(node, "class_body")) and name:
        index = forms.anonymous_class(r, "new " + r.text(name).partition("<")[0], name, node)
        r.symbols[index].bases = (base,)
        forms.members(r, index, (), parts(body))


def _creation(r: Reader, node: Node) -> Expr:
    since, written = len(r.references), node.child_by_field_name("type")
    created = r.type(written)
    forms.call(r, created, since, parts(node.child_by_field_name("arguments")), kind=f.AS_NEW)
    _subclass(r, node, created, written)
    return created


def _constant(r: Reader, node: Node) -> None:
    name, enumeration = node.child_by_field_name("name"), f.Type(r.scope.container)
    r.declare(name, enumeration, TYPED)
    r.field(node, "arguments")
    _subclass(r, node, enumeration, name)


def _method_reference(r: Reader, node: Node) -> Expr:
    nodes, since = parts(node), len(r.references)
    target = r.visit(nodes[0])
    if forms.child(node, "new"):
        r.mark(target, f.AS_NEW, since)
        return f.Function(f.Type(target))
    return r.refer(f.Member(r.text(nodes[-1]) + "()", target), nodes[-1], f.AS_VALUE)


def _scoped_type(r: Reader, node: Node) -> Expr:
    nodes = parts(node)
    return f.Type(r.member(r.visit(nodes[0]), nodes[-1], f.AS_TYPE))


def _binary(r: Reader, node: Node) -> Expr:
    values = [r.field(node, "left"), r.field(node, "right")]
    text = f.builtin("string")
    return text if text in values and forms.child(node, "+") else NOTHING


DIALECT = Dialect(
    expressions={
        "package_declaration": _package,
        "import_declaration": _import,
        "class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration": _class,
        "method_declaration constructor_declaration compact_constructor_declaration lambda_expression "
        "annotation_type_element_declaration": _method,
        "formal_parameter": _component,
        "enum_constant": _constant,
        "field_declaration constant_declaration local_variable_declaration resource": _variables,
        "enhanced_for_statement": forms.loop("name", "value"),
        "catch_formal_parameter type_pattern instanceof_expression": _typed_name,
        "block constructor_body for_statement catch_clause try_with_resources_statement switch_block": forms.block,
        "return_statement": forms.returned,
        "identifier": forms.name,
        "this": forms.this,
        "super": forms.parent_type,
        "field_access": _field,
        "scoped_identifier": forms.member("scope", "name"),
        "array_access": forms.subscript("array", "index"),
        "method_invocation": _invocation,
        "explicit_constructor_invocation": _delegation,
        "object_creation_expression": _creation,
        "method_reference": _method_reference,
        "annotation marker_annotation": forms.annotation,
        "element_value_pair": forms.field("value"),
        "cast_expression": forms.cast("value", "type"),
        "ternary_expression": forms.conditional,
        "binary_expression": _binary,
        "parenthesized_expression": forms.last,
        "class_literal": lambda r, node: f.builtin("Class", forms.last_type(r, node)),
        "string_literal": forms.scalar("string"),
        "character_literal": forms.scalar("char"),
        "decimal_integer_literal": lambda r, node: f.builtin("long" if r.text(node)[-1] in "lL" else "int"),
        "decimal_floating_point_literal": lambda r, node: f.builtin("float" if r.text(node)[-1] in "fF" else "double"),
        "true false": forms.scalar("boolean"),
        "line_comment block_comment break_statement continue_statement": forms.skip,
        "type_identifier": forms.type_name,
        "scoped_type_identifier": _scoped_type,
        "generic_type": lambda r, node: forms.applied(
            r, r.visit(node.named_child(0)), forms.child(node, "type_arguments")
        ),
        "array_type array_creation_expression": lambda r, node: f.builtin("list", forms.first(r, node)),
        "wildcard annotated_type": forms.last_type,
        "catch_type": forms.any_type,
        "integral_type floating_point_type boolean_type": forms.written_scalar,
    },
    contextual=frozenset({"lambda_expression", "parenthesized_expression"}),
)

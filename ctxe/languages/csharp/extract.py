"""C#."""

from dataclasses import dataclass

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import NAMED, TYPED, Dialect, Reader

_KEYWORDS = {"this": forms.this, "base": forms.parent_type}


@dataclass
class _Access:
    target: Expr = NOTHING  # what stands before the last `?.`


def _using(r: Reader, node: Node) -> None:
    alias, path = node.child_by_field_name("name"), parts(node)[-1:]
    value = f.Import(r.text(path[0]).partition("<")[0].removeprefix("global::") if path else "")
    r.imported(value, node, value.module)
    if alias is not None and alias != path[0]:
        r.bind(r.text(alias), value, NAMED)
    elif forms.child(node, "global"):
        r.take_all(value, f.EXPORTS)
    else:
        r.take_all(value)


def _namespace(r: Reader, node: Node) -> None:
    name, around = node.child_by_field_name("name"), r.namespace
    r.namespace = full = f"{around}.{r.text(name)}".lstrip(".")
    if node.type == "file_scoped_namespace_declaration":
        r.package = around = full
    elif (index := r.symbol(name)) is not None:
        r.symbols[index].value = f.Import(full)
        r.enter(index)
    r.visit_all(parts(node)[1:])
    r.namespace = around


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    bounds = {
        r.text(clause.named_child(0)): [each for limit in parts(clause)[1:] for each in parts(limit)]
        for clause in node.children
        if clause.type == "type_parameter_constraints_clause"
    }
    names = [each.child_by_field_name("name") for each in parts(forms.child(node, "type_parameter_list"))]
    return forms.type_variables(r, [(name, bounds.get(r.text(name), []), None) for name in names])


def _attributes(r: Reader, node: Node) -> None:
    for attribute in (each for group in node.children if group.type == "attribute_list" for each in parts(group)):
        if name := attribute.child_by_field_name("name"):
            since, last = len(r.references), name.child_by_field_name("name") or name
            text, holder = r.text(last), r.visit(name.child_by_field_name("qualifier"))
            spellings = [
                f.Local(each, r.scope) if holder is NOTHING else f.Member(each, holder)
                for each in (text + "Attribute", text)
            ]
            forms.decorator(r, attribute, r.refer(f.union(spellings), last, f.AS_DECORATOR), since)
            r.visit(forms.child(attribute, "attribute_argument_list"))


def _class(r: Reader, node: Node) -> None:
    _attributes(r, node)
    index = r.declare(node.child_by_field_name("name"))
    r.enter()
    generics = _generics(r, node)
    forms.inherit(r, index, [each for each in parts(forms.child(node, "base_list")) if each.type != "argument_list"])
    forms.members(
        r, index, generics, parts(forms.child(node, "parameter_list")) + parts(node.child_by_field_name("body"))
    )


def _parameters(r: Reader, listed: Node | None) -> list[Parameter]:
    if listed is None or listed.type == "implicit_parameter":
        return [Parameter(listed)] if listed else []
    found = [
        Parameter(
            each.child_by_field_name("name"),
            each.child_by_field_name("type"),
            parts(each)[-1] if forms.child(each, "=") else None,
            receiver=r.text(forms.child(each, "modifier")) == "this",
        )
        for each in parts(listed)
        if each.type == "parameter"
    ]
    if rest := listed.child_by_field_name("name"):
        found.append(Parameter(rest, listed.child_by_field_name("type"), prefix="*"))
    return found


def _method(r: Reader, node: Node) -> Expr:
    _attributes(r, node)
    name = node.child_by_field_name("name") or node.child_by_field_name("operator") or forms.child(node, "this")
    label = {"constructor_declaration": f.CONSTRUCTOR, "indexer_declaration": f.INDEXED}.get(node.type, r.text(name))
    index = r.define(name, label)
    parameters = _parameters(r, node.child_by_field_name("parameters"))
    result = node.child_by_field_name("returns") or node.child_by_field_name("type")
    body = (
        node.child_by_field_name("body") or node.child_by_field_name("accessors") or node.child_by_field_name("value")
    )
    value = forms.function(r, node, index, parameters, result, body, generics=_generics)
    r.enter()
    since = len(r.references)
    initializer = forms.child(node, "constructor_initializer")
    if initializer or (parameters and parameters[0].receiver):
        _generics(r, node)
        types = [r.type(each.type) for each in parameters]
        del r.references[since:]  # they have been read once already
        for each, written in zip(parameters, types, strict=True):
            r.bind(r.text(each.pattern), written, TYPED)
        if initializer and (keyword := forms.child(initializer, *_KEYWORDS)):
            target = _KEYWORDS[keyword.type](r, keyword)
            forms.call_named(r, f.CONSTRUCTOR, target, keyword, forms.child(initializer, "argument_list"))
        elif index is not None and types:
            r.symbols[index].owner = types[0]
            r.symbols[index].flags |= f.EXTENSION
    if index is not None and label == f.INDEXED:
        r.symbols[index].flags |= f.GETTER
    return value


def _property(r: Reader, node: Node) -> Expr:
    _attributes(r, node)
    written = forms.inner_type(r, node)
    r.declare(node.child_by_field_name("name"), written, TYPED)
    outer = r.enter()
    r.bind("value", written, TYPED)
    r.field(node, "accessors")
    r.scope = outer
    return r.expect(node.child_by_field_name("value"), written)


def _variables(r: Reader, node: Node) -> None:
    written = forms.inner_type(r, node)
    for each in (each for each in parts(node) if each.type == "variable_declarator"):
        forms.variable(r, each.named_child(0), written, parts(each)[-1] if forms.child(each, "=") else None)


def _field(r: Reader, node: Node) -> Expr:
    _attributes(r, node)
    return r.visit(forms.child(node, "variable_declaration"))


def _typed_name(r: Reader, node: Node) -> Expr:
    """`catch (Type name)`, `is Type name` and `out Type name`."""
    written = forms.inner_type(r, node)
    if r.scope.table is None:
        r.pattern(node.child_by_field_name("name"), written, TYPED)
    return written


def _is(r: Reader, node: Node) -> Expr:
    r.expect(node.child_by_field_name("pattern"), r.field(node, "expression"))
    return f.builtin("boolean")


def _property_pattern(r: Reader, node: Node) -> Expr:
    """`Type { Name: pattern } variable`, each part of which may be left out."""
    tested, written = r.expected.pop(node.id, NOTHING), forms.inner_type(r, node)
    value = f.known(written, tested)
    for each in parts(forms.child(node, "property_pattern_clause")):
        name, *rest = parts(each)
        held = r.member(value, name) if rest and name.type == "identifier" else NOTHING
        r.expect(parts(each)[-1], held)
    r.visit(forms.child(node, "positional_pattern_clause"))
    r.pattern(node.child_by_field_name("name"), value, TYPED)
    return value


def _pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    if node.type != "tuple_pattern":
        r.declare(node, value, how)
    for position, each in enumerate(parts(node) if node.type == "tuple_pattern" else ()):
        r.pattern(each, f.Item(position, value))


def _plain(node: Node | None) -> Node | None:
    return node.named_child(0) if node is not None and node.type == "generic_name" else node


def _receiver(r: Reader, node: Node | None) -> Expr:
    return _KEYWORDS[node.type](r, node) if node is not None and node.type in _KEYWORDS else r.visit(node)


def _member(r: Reader, node: Node) -> Expr:
    holder = node.child_by_field_name("expression") or node.child_by_field_name("qualifier")
    target = _receiver(r, holder) if holder else r.state(_Access).target
    return r.member(target, _plain(node.child_by_field_name("name")))


def _conditional_access(r: Reader, node: Node) -> Expr:
    r.state(_Access).target = _receiver(r, node.child_by_field_name("condition"))
    return r.visit(parts(node)[-1])


def _argument(r: Reader, node: Node) -> Expr:
    return (
        r.expect(parts(node)[-1], r.expected.pop(node.id, NOTHING)) if parts(node) else _receiver(r, node.children[-1])
    )


def _invocation(r: Reader, node: Node) -> Expr:
    since, written = len(r.references), node.child_by_field_name("function")
    callee = r.visit(_plain(written))
    last = written and (written.child_by_field_name("name") or written)
    generics = forms.type_arguments(r, forms.child(last, "type_argument_list"))
    return forms.call(r, callee, since, parts(node.child_by_field_name("arguments")), generics=generics)


def _creation(r: Reader, node: Node) -> Expr:
    since, written = len(r.references), node.child_by_field_name("type")
    created = r.type(written) if written else r.expected.pop(node.id, NOTHING)
    if written is None and isinstance(created, f.Type):
        r.refer_at(created.of, f.AS_NEW, node.start_byte, "new")
    forms.call(r, created, since, parts(forms.child(node, "argument_list")), kind=f.AS_NEW)
    for each in parts(forms.child(node, "initializer_expression")):
        if each.type == "assignment_expression":
            r.expect(each.child_by_field_name("right"), r.member(created, each.child_by_field_name("left"), f.AS_KEY))
        else:
            r.visit(each)
    return created


def _assignment(r: Reader, node: Node) -> Expr:
    return r.expect(node.child_by_field_name("right"), r.field(node, "left"))


def _type_name(r: Reader, node: Node) -> Expr:
    """A variable does not hide a type of its name."""
    name = _plain(node) or node
    if isinstance(variable := r.variable(r.text(name)), f.TypeVariable) and variable.name == r.text(name):
        return variable
    value = r.refer(f.Local(r.text(name), f.Scope(None, None, r.scope.container, NOTHING)), name, f.AS_TYPE)
    return forms.applied(r, f.Type(value), forms.child(node, "type_argument_list"))


def _qualified_type(r: Reader, node: Node) -> Expr:
    arguments = forms.child(node.child_by_field_name("name"), "type_argument_list")
    return forms.applied(r, forms.as_type(_member)(r, node), arguments)


DIALECT = Dialect(
    expressions={
        "using_directive": _using,
        "namespace_declaration file_scoped_namespace_declaration": _namespace,
        "class_declaration struct_declaration interface_declaration record_declaration enum_declaration": _class,
        "method_declaration constructor_declaration local_function_statement operator_declaration indexer_declaration "
        "delegate_declaration lambda_expression anonymous_method_expression": _method,
        "property_declaration event_declaration enum_member_declaration parameter": _property,
        "field_declaration event_field_declaration": _field,
        "variable_declaration": _variables,
        "catch_declaration declaration_pattern declaration_expression": _typed_name,
        "is_pattern_expression": _is,
        "recursive_pattern": _property_pattern,
        "negated_pattern": forms.last,
        "foreach_statement": forms.loop("left", "right"),
        "block for_statement using_statement catch_clause switch_section switch_expression_arm": forms.block,
        "return_statement": forms.returned,
        "identifier": forms.name,
        "generic_name": _type_name,
        "member_access_expression member_binding_expression qualified_name": _member,
        "conditional_access_expression": _conditional_access,
        "element_access_expression": forms.subscript("expression", "subscript"),
        "invocation_expression": _invocation,
        "argument attribute_argument": _argument,
        "object_creation_expression implicit_object_creation_expression": _creation,
        "assignment_expression": _assignment,
        "cast_expression": forms.cast("value", "type"),
        "as_expression": forms.cast("left", "right"),
        "typeof_expression default_expression": forms.last_type,
        "conditional_expression": forms.conditional,
        "await_expression": forms.awaited,
        "parenthesized_expression arrow_expression_clause postfix_unary_expression": forms.last,
        "string_literal verbatim_string_literal": forms.scalar("string"),
        "interpolated_string_expression": forms.text_with_parts,
        "integer_literal": forms.scalar("int"),
        "real_literal": forms.scalar("double"),
        "boolean_literal": forms.scalar("boolean"),
        "predefined_type": forms.written_scalar,
        "comment": forms.skip,
    },
    types={
        "identifier generic_name": _type_name,
        "qualified_name": _qualified_type,
        "nullable_type ref_type primary_constructor_base_type": forms.inner_type,
        "array_type": forms.collection("list", "type"),
    },
    pattern=_pattern,
    contextual=frozenset(
        {"argument", "lambda_expression", "implicit_object_creation_expression", "arrow_expression_clause"}
        | {"recursive_pattern", "negated_pattern"}
    ),
)

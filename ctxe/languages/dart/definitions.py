"""Dart's libraries, declarations and types. In the tree, a type's parts are siblings with no node around them."""

from collections.abc import Sequence

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader

TYPE_PARTS = ("type_identifier", "type_arguments", "function_type", "record_type", "void_type", "nullable_type")
_CONSTRUCTORS = (
    "constructor_signature",
    "constant_constructor_signature",
    "factory_constructor_signature",
    "redirecting_factory_constructor_signature",
)
SIGNATURES = ("function_signature", "getter_signature", "setter_signature", "operator_signature", *_CONSTRUCTORS)
VARIABLE_LISTS = ("initialized_identifier_list", "static_final_declaration_list")


def types_in(r: Reader, nodes: Sequence[Node], kind: int = f.AS_TYPE) -> list[Expr]:
    """The types among these siblings."""
    found: list[Expr] = []
    for each in nodes:
        if each.type == "type_arguments" and found:
            found[-1] = (*found[-1][:3], *types_in(r, parts(each))) if found[-1][0] == f.TYPE else found[-1]
        elif each.type == "type_identifier" and found and r.source[each.start_byte - 1] == ord("."):
            found[-1] = (f.TYPE, None, r.member(found[-1][2], each, kind))
        elif each.type == "type_identifier":
            found.append((f.TYPE, None, r.use(each, kind)))
        elif each.type == "function_type":
            taken = [type_in(r, parts(it)) for it in parts(child(each, "parameter_type_list"))]
            found.append((f.FUNCTION, (0, -1, len(taken)), type_in(r, parts(each)), *taken))
        elif each.type in ("void_type", "record_type"):
            found.append(NOTHING)
    return found


def type_in(r: Reader, nodes: Sequence[Node]) -> Expr:
    return next(iter(types_in(r, nodes)), NOTHING)


def _address(r: Reader, node: Node) -> Expr:
    uri = child(child(node, "configurable_uri") or node, "uri")
    value = (f.IMPORT, r.text(uri).strip("'\""))
    r.imported(value, node, value[1])
    return value


def _shown(r: Reader, node: Node, module: Expr) -> dict[str, Expr]:
    shown = [each for each in parts(node) if each.type == "combinator" and r.text(each).startswith("show")]
    return {r.text(name): r.member(module, name, f.AS_IMPORT) for each in shown for name in parts(each)}


def _import(r: Reader, node: Node) -> Expr:
    module = _address(r, node)
    shown = _shown(r, node, module)
    if prefix := child(node, "identifier"):
        r.bind(r.text(prefix), module, NAMED)
    elif shown:
        for name, value in shown.items():
            r.bind(name, value, NAMED)
    else:
        r.take_all(module)
    return NOTHING


def _export(r: Reader, node: Node) -> Expr:
    module = _address(r, node)
    shown = _shown(r, node, module)
    for name, value in shown.items():
        r.put(f.EXPORTS, name, value)
    if not shown:
        r.wildcards.setdefault(f.EXPORTS, []).append(module)
    if node.type == "part_directive":
        r.take_all(module)
    return NOTHING


def _part_of(r: Reader, node: Node) -> Expr:
    library = _address(r, node) if child(node, "uri") else (f.REQUIRE, r.text(child(node, "dotted_identifier_list")))
    r.put(f.FILE, f.LIBRARY, library)
    return NOTHING


def _library(r: Reader, node: Node) -> Expr:
    r.package = r.text(child(node, "dotted_identifier_list"))
    return NOTHING


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    variables = []
    for each in parts(child(node, "type_parameters")):
        name = r.text(child(each, "type_identifier"))
        variables.append((f.TYPE_VARIABLE, name, type_in(r, parts(child(each, "type_bound"))), NOTHING))
        r.scope.names[name] = (variables[-1], TYPED)
    return tuple(variables)


def declarations(r: Reader, nodes: Sequence[Node]) -> None:
    """The members of a file or a class, or the parts of one declaration."""
    written: list[Node] = []
    for position, each in enumerate(nodes):
        following = nodes[position + 1] if position + 1 < len(nodes) else None
        if each.type in TYPE_PARTS:
            written.append(each)
            continue
        if each.type in VARIABLE_LISTS:
            held = type_in(r, written)
            for variable in parts(each):
                r.expect(variable, held)
        elif each.type in ("method_signature", "declaration") and (signature := child(each, *SIGNATURES)):
            _function(r, signature, parts(each), following if each.type == "method_signature" else None)
        elif each.type in SIGNATURES:
            _function(r, each, (), following)
        elif each.type == "declaration":
            declarations(r, parts(each))
        elif each.type != "function_body":
            r.visit(each)
        written = []


def _class(r: Reader, node: Node) -> Expr:
    index, outer = r.declare(node.child_by_field_name("name") or child(node, "identifier")), r.enter()
    for each in parts(node):
        if each.type == "annotation":
            r.visit(each)
    generics, superclass = _generics(r, node), child(node, "superclass")
    listed = (child(superclass, "mixins"), superclass, child(node, "interfaces"))
    bases = [base for each in listed for base in types_in(r, parts(each), f.AS_BASE)]
    this, target = forms.instance_of(index, generics), type_in(r, parts(node))  # what follows `on`
    if index is not None:
        r.symbols[index].bases, r.symbols[index].generics, r.symbols[index].value = tuple(bases), generics, target
    is_extension = node.type == "extension_declaration"
    r.enter(index, target if is_extension else this)
    declarations(r, parts(child(node, "class_body", "enum_body", "extension_body")))
    r.scope = outer
    for draft in r.symbols if is_extension else ():
        if node.start_byte < draft.definition.start_byte < node.end_byte and draft.container in (index, f.FILE):
            draft.owner, draft.flags = target, draft.flags | f.EXTENSION
    forms.enumeration(r, index, one=(), every=("values",))
    return NOTHING


def _constant(r: Reader, node: Node) -> Expr:
    r.declare(node.child_by_field_name("name"), (f.TYPE, None, r.scope.container), TYPED)
    r.visit(child(node, "argument_part"))
    return NOTHING


def _alias(r: Reader, node: Node) -> Expr:
    name = next((each for each in parts(node) if r.symbol(each) is not None), None)
    index, outer = r.declare(name), r.enter()
    generics = _generics(r, node)
    value = type_in(r, [each for each in parts(node) if each != name])
    r.scope = outer
    if index is not None:
        draft = r.symbols[index]
        draft.generics, draft.value, draft.flags = generics, value, draft.flags | f.ALIAS
    return NOTHING


def parameters(r: Reader, listing: Node | None) -> list[Parameter]:
    found = []
    for each in parts(listing):
        is_optional = each.type == "optional_formal_parameters"
        for node in parts(each) if is_optional else [each]:
            if node.type != "formal_parameter":
                r.visit(node)  # a default
            elif field := child(node, "constructor_param", "super_formal_parameter"):
                name = child(field, "identifier")
                found.append(Parameter(name, optional=is_optional, value=r.member(r.scope.this, name, f.AS_KEY)))
            else:
                name = node.child_by_field_name("name") or child(node, "identifier")
                found.append(Parameter(name, optional=is_optional, value=type_in(r, parts(node))))
    return found


def _function(r: Reader, signature: Node, beside: Sequence[Node], following: Node | None) -> Expr:
    names = [each for each in parts(signature) if each.type == "identifier"]
    index = next((found for each in names if (found := r.symbol(each)) is not None), None)
    constructs = signature.type in _CONSTRUCTORS
    if index is not None:
        is_unnamed = constructs and r.symbols[index].definition.name_byte == names[0].start_byte
        r.bind(f.CONSTRUCTOR if is_unnamed else r.symbols[index].definition.name, (f.SYMBOL, index), NAMED)
    if constructs and names:
        r.use(names[0], f.AS_TYPE)
    outer = r.enter()
    generics, written = _generics(r, signature), type_in(r, parts(signature))
    listed = parameters(r, child(signature, "formal_parameter_list"))
    body = following if following is not None and following.type == "function_body" else None
    value = forms.function(r, signature, index, listed, None, body, generics=lambda r, node: generics)
    for each in listed:
        r.pattern(each.pattern, each.value)
    for node in beside:
        if node.type in ("initializers", "redirection"):
            r.visit(node)
    r.scope = outer
    result = (f.TYPE, None, r.scope.container) if constructs else written
    if index is not None:
        draft = r.symbols[index]
        draft.value = value if result is NOTHING else (*value[:2], result, *value[3:])
        draft.flags |= f.GETTER if signature.type == "getter_signature" else 0
        if signature.type == "setter_signature":
            draft.value = NOTHING
    return NOTHING


def _local_function(r: Reader, node: Node) -> Expr:
    declarations(r, parts(node))
    return NOTHING


def _annotation(r: Reader, node: Node) -> Expr:
    since = len(r.references)
    forms.decorator(r, node, r.field(node, "name"), since)
    r.visit(child(node, "arguments"))
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "library_name": _library,
    "import_specification": _import,
    "library_export part_directive": _export,
    "part_of_directive": _part_of,
    "class_definition mixin_declaration enum_declaration extension_declaration extension_type_declaration": _class,
    "enum_constant": _constant,
    "type_alias": _alias,
    "lambda_expression": _local_function,
    "annotation": _annotation,
}

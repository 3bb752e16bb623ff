"""Dart's libraries, declarations and types. In the tree, a type's parts are siblings with no node around them."""

from collections.abc import Sequence

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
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
            found[-1] = forms.given(found[-1], types_in(r, parts(each))) if isinstance(found[-1], f.Type) else found[-1]
        elif each.type == "type_identifier" and found and r.source[each.start_byte - 1] == ord("."):
            found[-1] = f.Type(r.member(f.named_by(found[-1]), each, kind))
        elif each.type == "type_identifier":
            found.append(f.Type(r.use(each, kind)))
        elif each.type == "function_type":
            taken = [type_in(r, parts(it)) for it in parts(child(each, "parameter_type_list"))]
            found.append(f.Function(type_in(r, parts(each)), tuple(taken)))
        elif each.type in ("void_type", "record_type"):
            found.append(NOTHING)
    return found


def type_in(r: Reader, nodes: Sequence[Node]) -> Expr:
    return next(iter(types_in(r, nodes)), NOTHING)


def _address(r: Reader, node: Node) -> Expr:
    uri = child(child(node, "configurable_uri") or node, "uri")
    value = f.Import(r.text(uri).strip("'\""))
    r.imported(value, node, value.module)
    return value


def _shown(r: Reader, node: Node, module: Expr) -> dict[str, Expr]:
    shown = [each for each in parts(node) if each.type == "combinator" and r.text(each).startswith("show")]
    return {r.text(name): r.member(module, name, f.AS_IMPORT) for each in shown for name in parts(each)}


def _import(r: Reader, node: Node) -> None:
    module = _address(r, node)
    shown = _shown(r, node, module)
    if prefix := child(node, "identifier"):
        r.bind(r.text(prefix), module, NAMED)
    elif shown:
        for name, value in shown.items():
            r.bind(name, value, NAMED)
    else:
        r.take_all(module)


def _export(r: Reader, node: Node) -> None:
    module = _address(r, node)
    shown = _shown(r, node, module)
    for name, value in shown.items():
        r.put(f.EXPORTS, name, value)
    if not shown:
        r.take_all(module, f.EXPORTS)
    if node.type == "part_directive":
        r.take_all(module)


def _part_of(r: Reader, node: Node) -> None:
    library = _address(r, node) if child(node, "uri") else f.Require(r.text(child(node, "dotted_identifier_list")))
    r.put(f.FILE, f.LIBRARY, library)


def _library(r: Reader, node: Node) -> None:
    r.package = r.text(child(node, "dotted_identifier_list"))


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    variables = []
    for each in parts(child(node, "type_parameters")):
        name = r.text(child(each, "type_identifier"))
        variables.append(f.TypeVariable(name, type_in(r, parts(child(each, "type_bound"))), NOTHING))
        r.scope.names[name] = Bound(variables[-1], TYPED)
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


def _class(r: Reader, node: Node) -> None:
    index = r.declare(node.child_by_field_name("name") or child(node, "identifier"))
    r.enter()
    r.visit_all(each for each in parts(node) if each.type == "annotation")
    generics, superclass = _generics(r, node), child(node, "superclass")
    listed = (child(superclass, "mixins"), superclass, child(node, "interfaces"))
    bases = [base for each in listed for base in types_in(r, parts(each), f.AS_BASE)]
    this, target = forms.instance_of(index, generics), type_in(r, parts(node))  # what follows `on`
    if index is not None:
        r.symbols[index].bases, r.symbols[index].generics, r.symbols[index].value = tuple(bases), generics, target
    is_extension = node.type == "extension_declaration"
    r.enter(index, target if is_extension else this)
    declarations(r, parts(child(node, "class_body", "enum_body", "extension_body")))
    for draft in r.symbols if is_extension else ():
        if node.start_byte < draft.definition.start_byte < node.end_byte and draft.container in (index, f.FILE):
            draft.owner, draft.flags = target, draft.flags | f.EXTENSION
    forms.enumeration(r, index, one=(), every=("values",))


def _constant(r: Reader, node: Node) -> None:
    r.declare(node.child_by_field_name("name"), f.Type(r.scope.container), TYPED)
    r.visit(child(node, "argument_part"))


def _alias(r: Reader, node: Node) -> None:
    name = next((each for each in parts(node) if r.symbol(each) is not None), None)
    index = r.declare(name)
    r.enter()
    forms.alias(r, index, _generics(r, node), type_in(r, [each for each in parts(node) if each != name]))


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


def _function(r: Reader, signature: Node, beside: Sequence[Node], following: Node | None) -> None:
    names = [each for each in parts(signature) if each.type == "identifier"]
    index = next((found for each in names if (found := r.symbol(each)) is not None), None)
    constructs = signature.type in _CONSTRUCTORS
    if index is not None:
        is_unnamed = constructs and r.symbols[index].definition.name_byte == names[0].start_byte
        r.bind(f.CONSTRUCTOR if is_unnamed else r.name_of(index), f.Symbol(index), NAMED)
    if constructs and names:
        r.use(names[0], f.AS_TYPE)
    outer = r.enter()
    generics, written = _generics(r, signature), type_in(r, parts(signature))
    listed = parameters(r, child(signature, "formal_parameter_list"))
    body = following if following is not None and following.type == "function_body" else None
    result = f.Type(r.scope.container) if constructs else written
    forms.function(r, signature, index, listed, None, body, generics=lambda r, node: generics, returns=result)
    for each in listed:
        r.pattern(each.pattern, each.value)
    r.visit_all(each for each in beside if each.type in ("initializers", "redirection"))
    r.scope = outer
    if index is not None and signature.type == "getter_signature":
        r.symbols[index].flags |= f.GETTER
    elif index is not None and signature.type == "setter_signature":
        r.symbols[index].value = NOTHING


HANDLERS: dict[str, Handler] = {
    "library_name": _library,
    "import_specification": _import,
    "library_export part_directive": _export,
    "part_of_directive": _part_of,
    "class_definition mixin_declaration enum_declaration extension_declaration extension_type_declaration": _class,
    "enum_constant": _constant,
    "type_alias": _alias,
    "lambda_expression": lambda r, node: declarations(r, parts(node)),
    "annotation": forms.annotation,
}

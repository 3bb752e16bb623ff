"""Kotlin's declarations and types. As in Java, a function goes by its name with "()" after it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Handler, Reader

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
_BODIES = ("class_body", "enum_class_body")
_INITIALIZERS = ("property_declaration", "anonymous_initializer")


@dataclass
class Around:
    receivers: tuple[Expr, ...] = ()  # innermost first
    subject: str = ""  # of `when`
    constructor: int = 0  # the id of the secondary one whose body is about to be read
    extended: tuple[int, Expr] = (0, NOTHING)  # the id of the last property, and what it extends


@contextmanager
def receiving(r: Reader, receiver: Expr) -> Iterator[None]:
    """Inside the block, a bare name may be a member of this value."""
    outer = r.state(Around).receivers
    r.state(Around).receivers = outer if receiver is NOTHING else (receiver, *outer[:3])
    yield
    r.state(Around).receivers = outer


def _package(r: Reader, node: Node) -> None:
    r.package = r.text(child(node, "identifier")).replace("`", "").strip()


def _import(r: Reader, node: Node) -> None:
    path = parts(child(node, "identifier"))
    if not path:
        return
    words = [r.text(each).strip("`") for each in path]
    for count, word in enumerate(words[:-1], 1):
        if word[:1].isupper() and word != "Companion":
            r.refer(f.Import(".".join(words[:count])), path[count - 1], f.AS_IMPORT)
    value: Expr = f.Import(".".join(words))
    if child(node, "wildcard_import"):
        r.take_all(value)
    else:
        holder, alias = f.Import(".".join(words[:-1])), r.text(child(child(node, "import_alias"), "type_identifier"))
        meanings = [f.Member(words[-1] + ending, holder) for ending in ("", "()")]
        for ending, meaning in zip(("", "()"), meanings, strict=True):
            r.bind((alias or words[-1]) + ending, meaning, NAMED)
        value = r.refer(f.union(meanings), path[-1], f.AS_IMPORT)
    r.imported(value, node, ".".join(words))


def _user_type(r: Reader, node: Node) -> Expr:
    value = NOTHING
    for each in parts(node):
        if each.type == "type_arguments":
            value = forms.applied(r, value, each)
        elif value is NOTHING:
            value = f.Type(r.use(each, f.AS_TYPE))
        else:
            value = f.Type(r.member(f.named_by(value), each, f.AS_TYPE))
    return value


def _function_type(r: Reader, node: Node) -> Expr:
    listed = parts(child(node, "function_type_parameters"))
    types = [r.type(child(each, *TYPES) if each.type == "parameter" else each) for each in listed]
    value = f.Function(r.type(parts(node)[-1]), tuple(types), fewest=len(types), most=len(types))
    if receiver := node.child_by_field_name("receiver"):
        return f.union([value, f.builtin("receiver", r.type(receiver))])
    return value


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    bounds = {r.text(parts(each)[0]): parts(each)[1:] for each in parts(child(node, "type_constraints"))}
    declared = [(child(each, "type_identifier"), child(each, *TYPES)) for each in parts(child(node, "type_parameters"))]
    return forms.type_variables(
        r, [(name, [bound] if bound else bounds.get(r.text(name), []), None) for name, bound in declared]
    )


def _annotation(r: Reader, node: Node) -> None:
    for each in parts(node):
        since = len(r.references)
        written = child(each, "user_type") if each.type == "constructor_invocation" else each
        if written is not None and written.type == "user_type":
            annotation = r.type(written)
            forms.decorator(r, node, annotation, since)
            named_arguments(r, annotation, parts(child(each, "value_arguments")))
            r.visit(child(each, "value_arguments"))


def named_arguments(r: Reader, holder: Expr, arguments: list[Node]) -> None:
    """The name of a constructor's argument is often that of a property."""
    for each in arguments:
        if child(each, "="):
            r.member(holder, parts(each)[0], f.AS_KEY)


def supertypes(r: Reader, node: Node, index: int | None) -> None:
    for specifier in node.children:
        if specifier.type != "delegation_specifier" or not parts(specifier):
            continue
        inner = parts(specifier)[0]
        written, *rest = [inner] if inner.type in TYPES else parts(inner)
        forms.inherit(r, index, [written])
        r.visit_all(rest)


def _class(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    index = r.declare(child(node, "type_identifier"))
    r.enter()
    generics, body = _generics(r, node), parts(child(node, *_BODIES))
    around, r.state(Around).receivers = r.state(Around).receivers, ()
    if index is not None:
        r.symbols[index].generics = generics
    this = forms.instance_of(index, generics)
    before_members = r.enter(index, this)
    arguments = _primary_constructor(r, node, index, any(each.type == "secondary_constructor" for each in body))
    if "data" in r.text(child(node, "modifiers")).split():
        r.bind("copy()", f.Function(this))
    members = r.scope
    for each in body:
        if each.type in _INITIALIZERS:
            members.names.update(arguments)
        r.visit(each)
        members.names.clear()
    r.scope = before_members
    r.scope.names.update(arguments)
    supertypes(r, node, index)
    forms.enumeration(r, index, one=("valueOf()",), every=("values()", "entries"))
    r.state(Around).receivers = around


def _primary_constructor(r: Reader, node: Node, index: int | None, rivals: bool) -> dict[str, Bound]:
    """Declare its properties, and return its other parameters. It is a symbol only where it has `rivals`."""
    listing = child(node, "primary_constructor")
    plain: dict[str, Bound] = {}
    types, fewest, most = [], 0, 0
    for each in parts(listing):
        r.visit(each if each.type == "modifiers" else child(each, "modifiers"))
        if each.type != "class_parameter":
            continue
        name, written = child(each, "simple_identifier"), r.type(child(each, *TYPES))
        types.append(written)
        if child(each, "="):
            r.expect(parts(each)[-1], written)
        is_variadic = "vararg" in r.text(child(each, "modifiers"))
        fewest += not is_variadic and not child(each, "=")
        most = -1 if is_variadic or most < 0 else most + 1
        if child(each, "binding_pattern_kind"):
            _declare_property(r, name, f.builtin("list", written) if is_variadic else written)
        else:
            plain[r.text(name)] = Bound(written, TYPED)
    if listing is not None and index is not None:
        value = f.Function(NOTHING, tuple(types), fewest=fewest, most=most)
        if rivals:
            constructor = r.add_symbol("constructor", "method", listing, listing, index)
            r.symbols[constructor].value = value
            r.put(index, f.CONSTRUCTOR, f.Symbol(constructor))
        else:
            r.put(index, f.CONSTRUCTOR, f.Value(value))
    return plain


def _companion(r: Reader, node: Node) -> None:
    """Its members are reached through the class, and so are listed as the class's own."""
    r.bind(r.text(child(node, "type_identifier")) or "Companion", r.scope.container)
    supertypes(r, node, None)
    r.visit_all(parts(child(node, "class_body")))


def subclass(r: Reader, node: Node, name: Node, title: str) -> int:
    index = forms.anonymous_class(r, title, name, node)
    supertypes(r, node, index)
    forms.members(r, index, (), parts(child(node, "class_body")))
    return index


def _entry(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    name, enumeration = child(node, "simple_identifier"), f.Type(r.scope.container)
    r.declare(name, enumeration, TYPED)
    r.visit(child(node, "value_arguments"))
    if name is not None and child(node, "class_body"):
        r.symbols[subclass(r, node, name, f"object {r.text(name)}")].bases = (enumeration,)


def _parameters(r: Reader, listing: Node | None) -> list[Parameter]:
    found: list[Parameter] = []
    prefix = ""
    for each in parts(listing):
        if each.type == "parameter_modifiers":
            r.visit(each)
            prefix = "*" if "vararg" in r.text(each).split() else ""
        elif each.type == "parameter":
            found.append(Parameter(child(each, "simple_identifier"), child(each, *TYPES), prefix=prefix))
            prefix = ""
        elif found:
            found[-1] = found[-1]._replace(default=each)
    return found


def _mark(r: Reader, node: Node, index: int, receiver: Expr) -> None:
    draft = r.symbols[index]
    if receiver is not NOTHING:
        draft.owner = receiver
        draft.flags |= f.EXTENSION
    if "private" in r.text(child(node, "modifiers")).split() and draft.container == f.FILE:
        draft.flags |= f.HIDDEN


def _function(r: Reader, node: Node) -> Expr:
    r.visit(child(node, "modifiers"))
    constructs = node.type == "secondary_constructor"
    name = child(node, "constructor" if constructs else "simple_identifier")
    index = r.symbol(name)
    if index is not None:
        r.bind(f.CONSTRUCTOR if constructs else r.name_of(index) + "()", f.Symbol(index), NAMED)
        r.symbols[index].flags |= f.HIDDEN if r.scope.table is None else 0
    r.enter()
    generics, receiver = _generics(r, node), r.type(node.child_by_field_name("receiver"))
    if index is not None:
        _mark(r, node, index, receiver)
    parameters = _parameters(r, child(node, "function_value_parameters"))
    body = child(node, "function_body", "statements")
    if constructs:  # its call of another constructor sees the parameters too
        r.state(Around).constructor, body = node.id, node
    with receiving(r, receiver):
        this, result = None if receiver is NOTHING else receiver, child(node, *TYPES)
        return forms.function(
            r, node, index, parameters, result, body, generics=lambda r, node: generics, receiver=this
        )


def _constructor(r: Reader, node: Node) -> Expr:
    waiting, r.state(Around).constructor = r.state(Around).constructor, 0
    if waiting != node.id:
        return _function(r, node)
    if delegation := child(node, "constructor_delegation_call"):
        keyword = delegation.children[0]
        target = forms.this(r, keyword) if keyword.type == "this" else forms.parent_type(r, keyword)
        forms.call_named(r, f.CONSTRUCTOR, target, keyword, child(delegation, "value_arguments"))
        named_arguments(r, target, parts(child(delegation, "value_arguments")))
    r.visit(child(node, "statements"))
    return NOTHING


def _declare_property(r: Reader, name: Node | None, value: Expr) -> int | None:
    index = r.declare(name, value, TYPED)
    if index is not None and r.scope.table is not None and r.scope.table >= 0:
        text = r.name_of(index)
        for prefix in ("get", "set"):  # as Java sees it
            r.put(r.scope.table, f"{prefix}{text[:1].upper()}{text[1:]}()", f.Symbol(index))
    return index


def _property(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    declaration = child(node, "variable_declaration", "multi_variable_declaration")
    if declaration is None:
        return
    outer = r.enter()
    _generics(r, node)
    receiver, written = r.type(node.child_by_field_name("receiver")), r.type(child(declaration, *TYPES))
    rest = [each for each in parts(node) if each.start_byte >= declaration.end_byte]
    r.state(Around).extended = (node.id, receiver)
    values = [r.expect(each, written) for each in rest]
    r.scope = outer
    value = written if written is not NOTHING or not values else values[0]
    if declaration.type != "variable_declaration":
        r.pattern(declaration, value)
    elif (index := _declare_property(r, child(declaration, "simple_identifier"), value)) is not None:
        _mark(r, node, index, receiver)


def _accessor(r: Reader, node: Node) -> Expr:
    """On a line of its own, it follows its property in the tree."""
    declaration = node.parent if node.parent and node.parent.type == "property_declaration" else node.prev_named_sibling
    extended, receiver = r.state(Around).extended
    if declaration is None or declaration.id != extended:
        receiver = NOTHING
    r.enter(this=None if receiver is NOTHING else receiver)
    for name in ("field", r.text(child(child(node, "parameter_with_optional_type"), "simple_identifier"))):
        r.bind(name, NOTHING)
    with receiving(r, receiver):
        return r.visit(child(node, "function_body"))


def pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    if node.type == "multi_variable_declaration":
        for position, each in enumerate(parts(node)):
            r.pattern(each, f.Item(position, value))
    elif node.type == "variable_declaration":
        written = r.type(child(node, *TYPES))
        r.declare(child(node, "simple_identifier"), f.known(written, value), INFERRED)
    else:
        r.declare(node, value, how)


def _alias(r: Reader, node: Node) -> None:
    index = r.declare(child(node, "type_identifier"))
    r.enter()
    forms.alias(r, index, _generics(r, node), r.type(child(node, *TYPES)))


HANDLERS: dict[str, Handler] = {
    "package_header": _package,
    "import_header": _import,
    "annotation": _annotation,
    "class_declaration object_declaration": _class,
    "companion_object": _companion,
    "enum_entry": _entry,
    "function_declaration anonymous_function": _function,
    "secondary_constructor": _constructor,
    "property_declaration": _property,
    "getter setter": _accessor,
    "type_alias": _alias,
    "user_type": _user_type,
    "function_type": _function_type,
    "nullable_type parenthesized_type not_nullable_type type_projection receiver_type": forms.last_type,
}

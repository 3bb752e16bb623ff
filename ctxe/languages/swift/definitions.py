"""Swift's declarations. A function, a static value and a property may share a name, so a table marks the first two."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import pairwise

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.swift import labels, library, patterns, types
from ctxe.languages.swift.types import inside, metatype, name_in, written_in
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import NAMED, TYPED, Frame, Handler, Reader

FUNCTION, STATIC = "func ", "static "
_UNNAMED = ("init", "deinit", "subscript")


class _File:
    def __init__(self) -> None:
        self.stored: dict[int | None, list[tuple[str, Expr]]] = {}  # by table: what a memberwise initialiser takes
        self.extensions: dict[int | None, int] = {}  # by table: the flags that it gives its members


def _import(r: Reader, node: Node) -> None:
    module = r.text(child(node, "identifier")).partition(".")[0]
    r.imported(value := f.Import(module), node, module)
    r.put(f.FILE, f"import {module}", value)
    if "@_exported" in r.text(child(node, "modifiers")):
        r.put(f.EXPORTS, module, value)


def _attribute(r: Reader, node: Node) -> None:
    since, (name, *arguments) = len(r.references), parts(node) or [node]
    if name.type == "user_type":
        forms.decorator(r, node, r.type(name), since)
    if r.text(name) not in ("available", "objc", "_spi", "inline"):
        r.visit_all(each for each in arguments if each.next_sibling is None or each.next_sibling.type != ":")


def _flags(r: Reader, node: Node) -> int:
    words = {r.text(each) for each in parts(child(node, "modifiers")) if each.type != "attribute"}
    has_class = node.type != "class_declaration" and child(node, "class")
    is_static = has_class or words & {"static", "class"} or node.type in ("init_declaration", "enum_entry")
    return (f.STATIC if is_static else 0) | (f.HIDDEN if words & {"private", "fileprivate"} else 0)


def _declare(r: Reader, node: Node, name: Node | None, prefix: str = "") -> int | None:
    """Make a name a member of the type or extension that is being read, or else of its scope."""
    index, table = r.symbol(name), r.scope.table
    if index is None:
        return None
    draft = r.symbols[index]
    draft.flags |= _flags(r, node) | (f.HIDDEN if table is None else 0)
    if table is None:
        r.scope.names[draft.definition.name] = Bound(f.Symbol(index), NAMED)
    elif table in (extensions := r.state(_File).extensions):
        draft.owner, draft.flags = r.symbols[table].owner, draft.flags | extensions[table]
        draft.definition = replace(draft.definition, owner=r.symbols[table].definition.owner)
    else:
        r.put(table, (prefix or STATIC * bool(draft.flags & f.STATIC)) + draft.definition.name, f.Symbol(index))
    return index


def hoist(r: Reader, statements: Sequence[Node]) -> None:
    """A local function or type may be used above its declaration."""
    for each in statements:
        if each.type in ("function_declaration", "class_declaration"):
            _declare(r, each, _name_of(each))


def _name_of(node: Node) -> Node | None:
    keyword = child(node, "func", "typealias", "associatedtype")
    return keyword.next_sibling if keyword else child(node, *_UNNAMED, "type_identifier")


def _bases(node: Node) -> list[Node]:
    return [base for each in parts(node) if each.type == "inheritance_specifier" for base in parts(each)[:1]]


def _type(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    if child(node, "extension"):
        _extension(r, node)
        return
    index = _declare(r, node, _name_of(node))
    r.enter()
    generics = types.generics(r, node)
    forms.inherit(r, index, _bases(node))
    this = forms.instance_of(index, generics)
    with inside(r, this):
        forms.members(r, index, generics, forms.statements_in(node.child_by_field_name("body")))
    if index is None:
        return
    for each in generics:  # for its extensions
        r.put(index, f.name_of(each), f.Value(each))
    table = r.tables.setdefault(index, {})
    if r.kind_of(index) == "struct" and FUNCTION + "init" not in table:
        stored = [(library.MEMBERWISE + "=", NOTHING), *r.state(_File).stored.get(index, [])]  # the first is its mark
        r.put(
            index, FUNCTION + "init", f.Value(_maker(r, index, [each for each, _ in stored], [it for _, it in stored]))
        )
    if r.kind_of(index) == "enum":
        table.setdefault("allCases", [f.Value(f.builtin("list", this))])


def _maker(r: Reader, holder: int | None, names: Sequence[str], taken: Sequence[Expr]) -> f.Function[Expr]:
    """The type of an initialiser or of a case. A subclass inherits the one, and a call infers the type's arguments."""
    generics = r.symbols[holder].generics if holder is not None and holder >= 0 else ()
    made: Expr = f.TypeVariable(f.SELF, NOTHING, NOTHING)
    if generics and holder is not None:
        made = f.Type(f.Symbol(holder), generics)
    return f.Function(made, tuple(taken), generics, names=tuple(names))


def _extension(r: Reader, node: Node) -> None:
    written = node.child_by_field_name("name")
    if written is None:
        return
    r.enter()
    types.generics(r, node)
    name = {"array_type": "Array", "dictionary_type": "Dictionary"}.get(written.type)
    name = name or ".".join(name_in(r, each) for each in parts(written) if each.type == "type_identifier")
    owner = r.type(written)
    if written.type == "user_type" and not child(written, "type_arguments"):
        owner = _with_variables(r, name, owner)
    index = r.add_symbol(f.IMPLEMENTATION, "impl", written, node, f.FILE)
    draft = r.symbols[index]
    draft.owner, draft.definition = owner, replace(draft.definition, owner=name)
    forms.inherit(r, index, _bases(node))
    r.state(_File).extensions[index] = f.EXTENSION | _flags(r, node)
    constrained = r.scope.names.pop("Self", Bound(NOTHING, TYPED)).value
    also = constrained.bound if isinstance(constrained, f.TypeVariable) else constrained
    r.enter(index, this := f.TypeVariable(f.SELF, f.union([owner, also]), NOTHING))
    with inside(r, this):
        r.visit_all(forms.statements_in(node.child_by_field_name("body")))


def _with_variables(r: Reader, name: str, owner: Expr) -> Expr:
    """A generic type of the standard library, with its variables in scope."""
    free = (Bound(f.TypeVariable(each, NOTHING, NOTHING), TYPED) for each in library.variables_of(name))
    arguments = [r.scope.names.setdefault(f.name_of(each.value), each).value for each in free]
    return arguments[0] if name == "Optional" else forms.given(owner, arguments)


def parameters_of(r: Reader, node: Node) -> Iterator[tuple[str, Parameter]]:
    """Each with its label."""
    is_operator = node.type != "init_declaration" and not name_in(r, _name_of(node)).isidentifier()
    children = [each for each in node.children if not each.is_extra]
    for at, each in enumerate(children):
        if each.type != "parameter" or not (names := [it for it in parts(each) if it.type == "simple_identifier"]):
            continue
        has_label = len(names) > 1 or node.type != "subscript_declaration"
        label = name_in(r, names[0]) if has_label and not is_operator else labels.NONE
        written = next(filter(types.is_type, reversed(parts(each))), None)
        default = children[at + 2] if at + 2 < len(children) and children[at + 1].type == "=" else None
        has_default, prefix = at + 1 < len(children) and children[at + 1].type == "=", "*" if child(each, "...") else ""
        marks = labels.TRAILING * ("->" in r.text(written)) + ("=" if has_default else prefix)
        yield label + marks, Parameter(names[-1], written, default, prefix)


def _function(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    table, index = r.scope.table, _declare(r, node, _name_of(node), FUNCTION)
    listed, arrow = list(parameters_of(r, node)), child(node, "->")
    result = next(
        (each for each in parts(node) if arrow and each.start_byte > arrow.start_byte and types.is_type(each)), None
    )
    is_static = _flags(r, node) & f.STATIC and node.type != "init_declaration"
    this = metatype(r.scope.this) if is_static else None
    body = child(node, "function_body", "computed_property")
    with nullcontext() if this is None else inside(r, this):
        parameters = [each for _, each in listed]
        value = forms.function(r, node, index, parameters, result, body, generics=types.generics, receiver=this)
    if index is None:
        return
    draft = r.symbols[index]
    if node.type == "init_declaration":
        maker = _maker(r, table, (), ())
        value = replace(value, result=maker.result, variables=(*value.variables, *maker.variables))
    elif result is None:
        value = replace(value, result=NOTHING)
    draft.value = replace(value, names=tuple(label for label, _ in listed))
    draft.flags |= f.STUB if node.parent is not None and node.parent.type == "protocol_body" else 0


def _property(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    children = parts(node)
    starts = [at for at, each in enumerate(children) if each.type == "pattern"]
    this = metatype(r.scope.this) if _flags(r, node) & f.STATIC else None
    for start, end in pairwise([*starts, len(children)]):
        pattern, *rest = children[start:end]
        outer = r.enter(this=this)
        with nullcontext() if this is None else inside(r, this):
            value = f.known(_binding(r, rest), _injected(r, node))
        r.scope = outer
        name = pattern.child_by_field_name("bound_identifier")
        if (index := _declare(r, node, name)) is None:
            patterns.read(r, pattern.children, value, binds=True)
            continue
        draft = r.symbols[index]
        draft.value = value
        draft.flags |= f.STUB if node.type == "protocol_property_declaration" else 0
        if this is None and (label := _stored_label(r, node, r.name_of(index), rest)):
            r.state(_File).stored.setdefault(r.scope.table, []).append((label, value))


def _injected(r: Reader, node: Node) -> Expr:
    """The type that a wrapper gives a property, as `@Environment(Theme.self)` and `@Environment(\\.theme)` do."""
    for attribute in parts(child(node, "modifiers")):
        name, argument = [*parts(attribute), None, None][:2]
        written = r.text(argument)
        if written.endswith(".self"):
            return f.Type(r.read_again(argument))
        if written.startswith("\\.") and written[2:].isidentifier():
            return f.Member(written[2:], f.builtin(f"{r.text(name)}Values"))
    return NOTHING


def _binding(r: Reader, nodes: Sequence[Node]) -> Expr:
    """The type of what follows a property's name: an annotation, a value and accessors."""
    value = NOTHING
    for each in nodes:
        if each.type in ("computed_property", "willset_didset_block"):
            for name in ("newValue", "oldValue"):
                r.bind(name, value)
            outer, r.frame = r.frame, Frame(value)
            r.expect(each, value)
            r.frame = outer
        else:
            value = f.known(value, r.expect(each, value))
    return value


def _stored_label(r: Reader, node: Node, name: str, rest: Sequence[Node]) -> str:
    """Its label in a memberwise initialiser. Empty if that does not take it."""
    kinds, is_constant = {each.type for each in rest}, r.text(child(node, "value_binding_pattern")) == "let"
    has_value = bool(kinds - {"type_annotation", "willset_didset_block"})
    if "computed_property" in kinds or (is_constant and has_value):
        return ""
    written = r.text(rest[0]) if rest else ""
    is_wrapped = child(child(node, "modifiers"), "attribute") is not None
    has_default = has_value or is_wrapped or (not is_constant and written.endswith(("?", "!")))
    return (
        name + labels.TRAILING * ("->" in written or "Builder" in r.text(child(node, "modifiers"))) + "=" * has_default
    )


def _accessor(r: Reader, node: Node) -> None:
    r.enter()
    if (name := child(node, "simple_identifier")) is not None:
        r.bind(r.text(name), r.frame.expected)
    r.expect(child(node, "statements"), r.expected.pop(node.id, NOTHING))


def _cases(r: Reader, node: Node) -> None:
    r.visit(child(node, "modifiers"))
    index = None
    for at, each in enumerate(node.children):
        if node.field_name_for_child(at) == "name" and (index := _declare(r, node, each)) is not None:
            r.symbols[index].value = r.scope.this
        elif each.type == "enum_type_parameters" and index is not None:
            names, taken = _payload(r, each)
            r.symbols[index].value = _maker(r, r.scope.table, names, taken)


def _payload(r: Reader, listing: Node) -> tuple[list[str], list[Expr]]:
    names, taken, label = list[str](), list[Expr](), labels.NONE
    for each in listing.children:
        if types.is_type(each):
            names.append(label)
            taken.append(r.type(each))
            label = labels.NONE
        elif each.type == "=" and names:
            names[-1] += "="
        elif each.type == "simple_identifier" and each.next_sibling and each.next_sibling.type == ":":
            label = name_in(r, each)
        elif each.is_named and taken:
            r.expect(each, taken[-1])
    return names, taken


def _alias(r: Reader, node: Node) -> None:
    index = _declare(r, node, name := _name_of(node))
    r.enter()
    if node.type == "typealias_declaration":
        forms.alias(r, index, types.generics(r, node), written_in(r, node))
    else:
        bounds = [r.type(each) for each in parts(node) if types.is_type(each)]
        forms.alias(r, index, (), f.TypeVariable(r.text(name), bounds[0] if child(node, ":") else NOTHING, NOTHING))


HANDLERS: dict[str, Handler] = {
    "import_declaration": _import,
    "attribute": _attribute,
    "class_declaration protocol_declaration": _type,
    "function_declaration protocol_function_declaration init_declaration deinit_declaration "
    "subscript_declaration": _function,
    "property_declaration protocol_property_declaration": _property,
    "computed_getter computed_setter willset_clause didset_clause": _accessor,
    "enum_entry": _cases,
    "typealias_declaration associatedtype_declaration": _alias,
}

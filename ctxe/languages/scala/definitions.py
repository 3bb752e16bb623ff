"""Scala's packages, templates, methods and values."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.scala import calls, library, names, patterns
from ctxe.languages.scala.names import TERM, name_in
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Handler, Reader

BODIES = ("template_body", "enum_body", "with_template_body")
_OBJECTS = ("object_definition", "given_definition")
_TEMPLATES = ("class_definition", "trait_definition", "enum_definition", "object_definition")


class _Extending:
    def __init__(self) -> None:
        self.receivers: dict[int, Expr] = {}  # by the id of a method: the type that it extends


def _package(r: Reader, node: Node) -> None:
    name = ".".join(name_in(r, each) for each in parts(node.child_by_field_name("name")))
    outer, body = r.namespace, child(node, "template_body")
    if body is not None:
        r.enter()
        r.scope.table = f.FILE
    r.namespace = f"{outer}.{name}".lstrip(".")
    names.add_layer(r, names.PACKAGE, f.Import(r.namespace))
    if body is None:
        r.package = r.namespace
    else:
        r.visit_all(parts(body))
        r.namespace = outer


def _declare(r: Reader, name: Node | None, ending: str) -> int | None:
    if (index := r.symbol(name)) is None:
        return None
    draft, label, table = r.symbols[index], name_in(r, name) + ending, r.scope.table
    if table is None:
        draft.flags |= f.HIDDEN
        before = r.scope.names.get(label)
        is_overload = before and before.how == NAMED and before.value != f.Symbol(index)
        r.scope.names[label] = Bound(
            f.union([before.value, f.Symbol(index)]) if before and is_overload else f.Symbol(index), NAMED
        )
        return index
    r.put(table, label, f.Symbol(index))
    if table == f.FILE:
        draft.keys += (f"java {r.namespace} {label}",)
    return index


def hoist(r: Reader, statements: Sequence[Node]) -> None:
    """A local method or type may be used above its definition."""
    for each in statements:
        if each.type == "function_definition" or each.type in _TEMPLATES:
            is_term = each.type in ("function_definition", "object_definition")
            index = _declare(r, name := each.child_by_field_name("name"), TERM * is_term)
            if index is not None and each.type == "class_definition":
                r.scope.names.setdefault(name_in(r, name) + TERM, Bound(f.Symbol(index), NAMED))


def _annotations(r: Reader, node: Node) -> None:
    for each in parts(node):
        if each.type == "annotation":
            since = len(r.references)
            forms.decorator(r, each, r.field(each, "name"), since)
            r.visit_all(each.children_by_field_name("arguments"))


def _has(r: Reader, node: Node, modifier: str) -> bool:
    return modifier in r.text(child(node, "modifiers")).split()


def _template(r: Reader, node: Node) -> None:
    _annotations(r, node)
    name, is_object = node.child_by_field_name("name"), node.type in _OBJECTS
    index = r.symbol(name) if r.scope.table is None else _declare(r, name, TERM * is_object)
    around = r.scope.container
    r.enter()
    generics = names.generics(r, node)
    this = forms.instance_of(index, generics)
    _class_parameters(r, node, index, generics)
    inherit(r, index, parts(child(node, "extends_clause")) or node.children_by_field_name("return_type")[:1])
    r.visit(child(node, "derives_clause"))
    if index is not None:
        draft = r.symbols[index]
        draft.generics = generics
        if node.type == "full_enum_case" and not draft.bases:
            draft.bases = (f.Type(around),)
        if is_object:
            draft.flags |= f.STATIC
        if node.type == "enum_definition":
            r.put(index, "values()", f.Value(f.builtin("list", this)))
            r.put(index, "valueOf()", f.Value(f.Function(this)))
    if _has(r, node, "implicit") and (first := parts(child(node, "class_parameters"))[:1]):
        extended = r.read_again(first[0].child_by_field_name("type"))
        r.state(_Extending).receivers.update((each.id, extended) for each in parts(child(node, *BODIES)))
    read_body(r, index, this, child(node, *BODIES))


def _package_object(r: Reader, node: Node) -> None:
    name, outer = node.child_by_field_name("name"), r.namespace
    if (index := r.symbol(name)) is None:
        return
    r.namespace = f"{outer}.{name_in(r, name)}".lstrip(".")
    r.symbols[index].keys += (f"java {r.namespace} {names.PACKAGE}",)
    r.enter()
    inherit(r, index, parts(child(node, "extends_clause")))
    names.add_layer(r, names.PACKAGE, f.Import(r.namespace))
    r.enter(index)
    r.visit_all(parts(child(node, *BODIES)))
    r.namespace = outer


def inherit(r: Reader, index: int | None, nodes: Sequence[Node]) -> None:
    """The last that is mixed in is the first to be searched."""
    bases: list[Expr] = []
    for each in (it for node in nodes for it in (parts(node) if node.type == "compound_type" else [node])):
        if each.type == "arguments":
            construct(r, bases[-1] if bases else NOTHING, each.prev_named_sibling or each, each)
        elif each.type not in BODIES:
            bases.append(r.read_as(each, f.AS_BASE))
    if index is not None:
        r.symbols[index].bases = tuple(reversed(bases))


def construct(r: Reader, made: Expr, at: Node, arguments: Node | None) -> None:
    """A call of one of a class's constructors."""
    value = calls.call(r, f.Member(library.MAKER, made), arguments, fields_of=made)
    r.refer(value, at, f.AS_IMPLIED, f.name_of(f.named_by(made)) or "this")


def read_body(r: Reader, index: int | None, this: Expr, body: Node | None) -> None:
    r.enter(index, this)
    if own := child(body, "self_type"):
        alias, *written = parts(own)
        names.declare_local(r, alias, this, TYPED)
        if written and index is not None:
            r.put(index, names.LENT, f.Value(r.type(written[0])))
    names.add_layer(r, names.MEMBERS, this)
    for each in parts(body):  # a member hides a variable from around its class
        label = name_in(r, each.child_by_field_name("name") or each.child_by_field_name("pattern")) + TERM
        if r.find(label):
            r.scope.names[label] = Bound(names.bare(r, label), NAMED)
    r.visit_all(each for each in forms.statements_in(body) if each != own)
    if index is not None:
        pair_companions(r, index)


def pair_companions(r: Reader, table: int) -> None:
    """A class and its companion are one thing to those who use them."""
    listed = r.tables.get(table, {})
    for label, values in list(listed.items()):
        objects = [it for it in values if isinstance(it, f.Symbol) and r.symbols[it.position].flags & f.STATIC]
        if not objects or not label.endswith(TERM):
            continue
        name, draft = label.removesuffix(TERM), r.symbols[objects[0].position]
        if classes := [
            it for it in listed.get(name, ()) if isinstance(it, f.Symbol) and r.kind_of(it.position) != "type"
        ]:
            r.put(objects[0].position, library.COMPANION, classes[0])
            listed[f"{library.COMPANION} {name}"] = [classes[0], objects[0]]
        elif name not in listed:  # to Java it is a class with static methods
            draft.keys += tuple(key.removesuffix(TERM) for key in draft.keys)


def _class_parameters(r: Reader, node: Node, index: int | None, generics: tuple[Expr, ...]) -> None:
    """All are in sight of the class as variables are, and some are members too."""
    lists: list[f.Function[Expr]] = []
    is_case = child(node, "case") is not None or node.type == "full_enum_case"
    for listing in (each for each in node.children if each.type in ("class_parameters", "parameters")):
        listed = names.parameters(r, listing)
        types, _ = forms.declare_parameters(r, listed, None)
        for each, written in zip(listed, types, strict=True):
            if index is None or each.pattern is None or (field := r.symbol(each.pattern)) is None:
                continue
            r.symbols[field].value = f.builtin("list", written) if each.prefix else written
            names.declare_local(r, each.pattern, f.Symbol(field), NAMED)
            if child(each.pattern.parent, "val", "var") or (is_case and not lists):
                r.put(index, name_in(r, each.pattern) + TERM, f.Symbol(field))
            else:
                r.symbols[field].flags |= f.HIDDEN
        lists += [] if _is_implicit(listing) else [_taking(listed, types, generics)]
    if index is None or node.type in _OBJECTS:
        return
    maker = _curried(lists or [f.Function(NOTHING, most=0)], f.Type(f.Symbol(index), generics))
    r.put(index, library.MAKER, f.Value(maker))
    if is_case:
        r.put(index, library.CASE, f.Value(maker))
        r.put(index, "copy()", f.Value(f.Function(forms.instance_of(index, generics))))


def _taking(listed: Sequence[Parameter], types: Sequence[Expr], generics: tuple[Expr, ...]) -> f.Function[Expr]:
    most = -1 if any(each.prefix for each in listed) else len(listed)
    return f.Function(NOTHING, tuple(types), generics, sum(not (each.default or each.prefix) for each in listed), most)


def _is_implicit(listing: Node) -> bool:
    return child(listing, "implicit", "using") is not None


def _curried(lists: Sequence[f.Function[Expr]], result: Expr) -> Expr:
    for each in reversed(lists):
        result = replace(each, result=result)
    return result


def _function(r: Reader, node: Node) -> None:
    _annotations(r, node)
    name, table = node.child_by_field_name("name"), r.scope.table
    index = r.symbol(name) if table is None or r.text(name) == "this" else _declare(r, name, TERM)
    if r.text(name) == "this" and index is not None and table is not None:
        r.put(table, library.MAKER, f.Symbol(index))
    r.enter()
    generics = names.generics(r, node)
    listings = [each for each in node.children if each.type == "parameters"]
    lists, shown = [], ""
    for listing in listings:
        listed = names.parameters(r, listing)
        types, spelled = forms.declare_parameters(r, listed, None)
        if not _is_implicit(listing):
            lists.append(_taking(listed, types, generics))
            shown = shown or "(" + ",".join(spelled)
    written, body = node.child_by_field_name("return_type"), node.child_by_field_name("body")
    result = forms.function(r, node, index, (), written, body).result
    if index is not None:
        draft = r.symbols[index]
        result = r.scope.this if r.text(name) == "this" else result
        draft.value = _curried(lists or [f.Function(NOTHING, (), generics, most=0)], result)
        draft.flags |= 0 if lists or generics else f.GETTER
        draft.parameters = shown or "("
        if _has(r, node, "implicit") and len(lists) == 1 and len(lists[0].parameters) == 1:
            draft.keys += (f"scala conversion {f.name_of(f.named_by(lists[0].parameters[0]))}",)
        _extend(r, node, index)


def _extend(r: Reader, node: Node, index: int) -> None:
    if (extended := r.state(_Extending).receivers.get(node.id)) is not None:
        draft = r.symbols[index]
        draft.owner, draft.flags = extended, draft.flags | f.EXTENSION
        draft.keys += (f"scala extension {draft.definition.name}",)


def _extension(r: Reader, node: Node) -> None:
    table = r.scope.table
    r.enter()
    r.scope.table = table
    names.generics(r, node)
    extended = NOTHING
    for listing in (each for each in node.children if each.type == "parameters"):
        types, _ = forms.declare_parameters(r, names.parameters(r, listing), None)
        extended = types[0] if types and extended is NOTHING and not _is_implicit(listing) else extended
    methods = [each for each in node.children_by_field_name("body") if each.is_named]
    r.state(_Extending).receivers.update((each.id, extended) for each in methods)
    r.visit_all(methods)


def _value(r: Reader, node: Node) -> None:
    _annotations(r, node)
    written = r.type(node.child_by_field_name("type") or node.child_by_field_name("return_type"))
    given = node.child_by_field_name("value") or node.child_by_field_name("body")
    value, pattern = f.known(written, r.expect(given, written)), node.child_by_field_name("pattern")
    if pattern is not None and pattern.type not in ("identifier", "identifiers"):
        patterns.match(r, pattern, value)
        return
    for name in parts(pattern) or ([pattern] if pattern else node.children_by_field_name("name")):
        if (index := _declare(r, name, TERM)) is not None:
            r.symbols[index].value = value
            r.symbols[index].flags |= 0 if given else f.STUB
            _extend(r, node, index)
        elif name.is_named:
            names.declare_local(r, name, value, INFERRED)


def _given(r: Reader, node: Node) -> None:
    if child(node, *BODIES):
        _template(r, node)
        return
    table = r.scope.table
    if child(node, "type_parameters", "parameters"):
        r.enter()
        r.scope.table = table
        names.generics(r, node)
        for listing in (each for each in node.children if each.type == "parameters"):
            forms.declare_parameters(r, names.parameters(r, listing), None)
    _value(r, node)


def _enum_case(r: Reader, node: Node) -> None:
    if (index := _declare(r, node.child_by_field_name("name"), TERM)) is not None:
        r.symbols[index].value = r.scope.this
    inherit(r, None, parts(child(node, "extends_clause")))


def _alias(r: Reader, node: Node) -> None:
    index = _declare(r, node.child_by_field_name("name"), "")
    r.enter()
    generics = names.generics(r, node)
    bounds = [r.type(each) for each in parts(node) if each.type in ("lower_bound", "upper_bound")]
    value = f.known(forms.inner_type(r, node), bounds[-1] if bounds else NOTHING)
    if not child(node, "opaque_modifier"):
        forms.alias(r, index, generics, value)


HANDLERS: dict[str, Handler] = {
    " ".join((*_TEMPLATES, "full_enum_case")): _template,
    "package_clause": _package,
    "package_object": _package_object,
    "function_definition function_declaration": _function,
    "extension_definition": _extension,
    "val_definition var_definition val_declaration var_declaration": _value,
    "given_definition": _given,
    "simple_enum_case": _enum_case,
    "type_definition": _alias,
}

"""Rust's items and paths."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader

_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')


@dataclass
class _Place:
    modules: list[int] = field(default_factory=list)  # the inline ones that the reader is inside
    files: dict[tuple[int | str, ...], Expr] = field(default_factory=dict)  # each `mod name;`, by modules and name
    blocks: dict[f.Scope, tuple[Expr, Expr]] = field(default_factory=dict)  # each impl's type and trait


def _module(r: Reader, levels_up: int) -> Expr:
    inside = r.state(_Place).modules
    if levels_up < len(inside):
        return f.Symbol(inside[-1 - levels_up])
    return f.Import("self" if levels_up == len(inside) else "super")


def _head(r: Reader, node: Node | None) -> Expr:
    """What stands before `::`."""
    if node is None:
        return NOTHING
    if node.type in ("self", "super"):
        return _module(r, int(node.type == "super"))
    if node.type == "crate":
        return f.Import("crate")
    if declared := r.state(_Place).files.get(
        (*r.state(_Place).modules, r.text(node))
    ):  # `use spawn::spawn` must not look itself up
        return declared
    since = len(r.references)
    value = r.visit(node)
    r.mark(value, f.AS_TYPE, since)
    return f.Type(value, is_path=True)


def path(r: Reader, node: Node) -> Expr:
    head, name = node.child_by_field_name("path"), node.child_by_field_name("name")
    return r.member(_head(r, head) if head else f.Import("::"), name)


def _use_tree(r: Reader, node: Node | None, prefix: Expr, prefix_name: str, statement: Node, depth: int = 0) -> None:
    def under(inner: Node | None, last: bool) -> Expr:
        if inner is None or (inner.type == "self" and prefix is not NOTHING):
            return prefix
        if inner.type == "scoped_identifier" and (head := inner.child_by_field_name("path")):
            holder, inner = under(head, False), inner.child_by_field_name("name")
        elif prefix is not NOTHING:
            holder = prefix
        else:
            return f.Member(r.text(inner), f.Import("::")) if last and inner.type == "identifier" else _head(r, inner)
        value = r.member(holder, inner, f.AS_IMPORT if last else f.AS_TYPE)
        return value if last else f.Type(value)

    if node is None or depth > 20 or r.text(node).count("::", 0, 600) > 100:
        return
    if node.type in ("use_list", "scoped_use_list"):
        head = node.child_by_field_name("path")
        inner = under(head, False)
        for each in parts(node.child_by_field_name("list") or node):
            _use_tree(r, each, inner, r.text(head).rpartition("::")[2] or prefix_name, statement, depth + 1)
        return
    if node.type == "use_wildcard":
        value = under(node.named_child(0) if node.named_child_count else None, False)
        r.take_all(value)
    else:
        target = node.child_by_field_name("path") if node.type == "use_as_clause" else node
        value, name = under(target, True), r.text(node.child_by_field_name("alias") or node).rpartition("::")[2]
        r.bind(prefix_name if name == "self" else name, value, NAMED)
    r.imported(value, node, r.text(statement.child_by_field_name("argument")).partition("{")[0].strip(":* \n"))


def _use(r: Reader, node: Node) -> None:
    _use_tree(r, node.child_by_field_name("argument"), NOTHING, "", node)


def _contents(r: Reader, node: Node) -> None:
    """A file or an inline module. Its `mod name;` lines count wherever they stand."""
    waiting, written = parts(node)[::-1], ""
    while waiting:
        each = waiting.pop()
        if each.type == "foreign_mod_item":
            waiting += parts(each.child_by_field_name("body"))[::-1]
        elif each.type == "attribute_item":
            written = found[1] if (found := _PATH_ATTRIBUTE.match(r.text(each))) else written
            continue
        elif each.type == "mod_item" and each.child_by_field_name("body") is None:
            name = r.text(each.child_by_field_name("name"))
            folders = [r.name_of(index) for index in r.state(_Place).modules]
            value = f.Import(f"path {written}" if written else "mod " + "/".join([*folders, name]))
            r.state(_Place).files[(*r.state(_Place).modules, name)] = value
            r.bind(name, value, NAMED)
            r.imported(value, each, name)
        written = ""
    r.visit_all(parts(node))


def _mod(r: Reader, node: Node) -> None:
    body = node.child_by_field_name("body")
    if body is not None and (index := r.declare(node.child_by_field_name("name"))) is not None:
        r.enter(index)
        r.tables.setdefault(index, {})
        r.state(_Place).modules.append(index)
        _contents(r, body)
        r.state(_Place).modules.pop()


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    bounds: dict[str, list[Node]] = {}
    for each in parts(forms.child(node, "where_clause")):
        bounds.setdefault(r.text(each.child_by_field_name("left")), []).extend(each.children_by_field_name("bounds"))
    declared = [each for each in parts(node.child_by_field_name("type_parameters")) if each.type == "type_parameter"]
    named = [(name, each) for each in declared for name in each.children_by_field_name("name")]
    limits = {name: each.children_by_field_name("bounds") + bounds.get(r.text(name), []) for name, each in named}
    return forms.type_variables(r, [(name, limits[name], it.child_by_field_name("default_type")) for name, it in named])


def _declare(r: Reader, node: Node) -> int | None:
    """An item of an impl block belongs to its type, and to no scope."""
    name = node.child_by_field_name("name")
    index, block = r.symbol(name), r.state(_Place).blocks.get(r.scope)
    if index is None or block is None:
        return r.declare(name)
    draft = r.symbols[index]
    draft.owner, trait = block
    if trait is not NOTHING:
        draft.bases, draft.flags = (trait,), f.FOR_TRAIT
    return index


def _function(r: Reader, node: Node) -> Expr:
    index = _declare(r, node)
    parameters = [
        Parameter(each.child_by_field_name("pattern"), each.child_by_field_name("type"))
        if each.type == "parameter"
        else Parameter(each)
        for each in parts(node.child_by_field_name("parameters"))
        if each.type not in ("self_parameter", "attribute_item")
        and r.text(each.child_by_field_name("pattern")) != "self"
    ]
    result, body = node.child_by_field_name("return_type"), node.child_by_field_name("body")
    value = forms.function(r, node, index, parameters, result, body, generics=_generics)
    if index is not None and "async" in r.text(forms.child(node, "function_modifiers")):
        r.symbols[index].value = replace(value, result=f.builtin("future", value.result))
    if index is not None and len(parameters) == len(parts(node.child_by_field_name("parameters"))):
        r.symbols[index].flags |= f.STATIC
    return value


def _fields(r: Reader, index: int, body: Node | None, built: Expr) -> None:
    if body is not None and body.type == "ordered_field_declaration_list":
        types = [r.type(each) for each in body.children_by_field_name("type")]
        if r.kind_of(index) == "constant":
            r.symbols[index].value = f.Function(built, tuple(types), fewest=len(types), most=len(types))
            return
        for position, value in enumerate(types):
            r.put(index, f".{position}", f.Value(value))
        return
    for each in parts(body):
        name = each.child_by_field_name("name")
        if (own := r.symbol(name)) is None:
            r.visit(each)
        elif each.type == "enum_variant":
            r.symbols[own].value = built
            r.put(index, r.text(name), f.Symbol(own))
            _fields(r, own, each.child_by_field_name("body"), built)
        else:
            r.symbols[own].value = r.field(each, "type")
            r.put(index, "." + r.text(name), f.Symbol(own))


def _type(r: Reader, node: Node) -> None:
    index = _declare(r, node)
    r.enter()
    generics, body = _generics(r, node), node.child_by_field_name("body")
    if index is not None:
        draft = r.symbols[index]
        draft.generics = generics
        if node.type == "trait_item":
            forms.inherit(r, index, parts(node.child_by_field_name("bounds")))
            forms.members(r, index, generics, parts(body))
        elif node.type in ("type_item", "associated_type"):
            draft.value = r.type(node.child_by_field_name("type") or node.child_by_field_name("bounds"))
            draft.flags |= f.ALIAS
        else:
            r.scope.this = forms.instance_of(index, generics)
            _fields(r, index, body, f.Type(f.Symbol(index), generics))


def _impl(r: Reader, node: Node) -> None:
    r.enter()
    _generics(r, node)
    written, trait = node.child_by_field_name("type"), r.read_as(node.child_by_field_name("trait"), f.AS_BASE)
    owner = r.type(written)
    r.scope.this = f.TypeVariable(f.SELF, owner, NOTHING)
    r.state(_Place).blocks[r.scope] = (owner, trait)
    if trait is not NOTHING and written is not None and (name := f.name_of(f.named_by(owner))):
        draft = r.symbols[r.add_symbol(f.IMPLEMENTATION, "impl", written, written, f.FILE)]
        draft.definition = replace(draft.definition, owner=name)
        draft.owner, draft.bases, draft.flags = owner, (trait,), f.FOR_TRAIT
    r.field(node, "body")


def _constant(r: Reader, node: Node) -> None:
    index, written = _declare(r, node), r.field(node, "type")
    if index is not None:
        r.symbols[index].value = written
    else:
        r.bind(r.text(node.child_by_field_name("name")), written, TYPED)
    r.field(node, "value")


def _macro(r: Reader, node: Node) -> None:
    if (index := r.symbol(node.child_by_field_name("name"))) is not None:
        r.put(f.FILE, r.name_of(index) + "!", f.Symbol(index))


def _attribute(r: Reader, node: Node) -> None:
    r.decorators.append((node.start_byte, " ".join(r.text(node)[2:-1][:160].split())))


HANDLERS: dict[str, Handler] = {
    "source_file": _contents,
    "mod_item": _mod,
    "use_declaration": _use,
    "function_item function_signature_item closure_expression": _function,
    "struct_item union_item enum_item trait_item type_item associated_type": _type,
    "impl_item": _impl,
    "const_item static_item": _constant,
    "macro_definition": _macro,
    "attribute_item": _attribute,
    "extern_crate_declaration": forms.skip,
}

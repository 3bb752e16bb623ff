"""What is in sight of a name in Scala: enclosing types, imports and packages. Also its types.

As on the JVM, a value or a method goes by its name with "()" after it, and a type by its bare name.
"""

from dataclasses import dataclass

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader

TERM = "()"
WITH_ARGUMENTS = "!"  # after that, where it is called with some
# The kinds of layer. Any other is the name that an import renames, whose layer is what that is imported from.
MEMBERS, WILDCARD, PACKAGE = "<members>", "<wildcard>", "<package>"
DECLARED = "<declared>"  # the members, less those that are lent
LENT = "<lent>"  # in a type's table: the values whose members it has too, by a self type or an export
_LAYERS = "<layers>"  # in a scope's names, so that they end with it
_NO_LAYERS: f.Object[Expr] = f.Object((), ())


@dataclass(frozen=True)
class _Imported:
    depth: int  # how many layers were around the import
    name: str
    source: Expr


class _Imports:
    def __init__(self) -> None:
        self.named: dict[tuple[f.Scope, str], _Imported] = {}  # by the name that it is given here


def name_in(r: Reader, node: Node | None) -> str:
    return r.text(node).strip("`")


def _layers(r: Reader) -> f.Object[Expr]:
    bound = r.look_up(_LAYERS)
    return bound.value if bound and isinstance(bound.value, f.Object) else _NO_LAYERS


def add_layer(r: Reader, kind: str, value: Expr) -> None:
    """For the rest of the current scope."""
    outer = _layers(r)
    r.scope.names[_LAYERS] = Bound(f.Object((kind, *outer.names), (value, *outer.values)), TYPED)


def bare(r: Reader, label: str) -> Expr:
    """A name that is no local one."""
    layers, named = _layers(r), r.state(_Imports).named
    scope: f.Scope | None = r.scope
    while scope is not None and (scope, label.removesuffix(TERM)) not in named:
        scope = scope.parent
    if scope is None:
        return f.Name(label, layers)
    it = named[scope, label.removesuffix(TERM)]
    pairs = list(zip(layers.names, layers.values, strict=True))
    inner = [pair for pair in pairs[: len(pairs) - it.depth] if pair[0] in (MEMBERS, DECLARED)]
    return f.Name(label, f.object_of([*inner, (it.name, it.source), *pairs[len(pairs) - it.depth :]]))


def use(r: Reader, node: Node, ending: str, kind: int) -> Expr:
    name = name_in(r, node)
    if name == "_root_":
        return f.Import("")
    bound = r.look_up(name + ending)
    if bound and bound.how != NAMED:
        return bound.value
    return r.refer(bound.value if bound else bare(r, name + ending), node, kind, name)


def member(r: Reader, holder: Expr, node: Node, ending: str, kind: int) -> Expr:
    return r.refer(f.Member(name_in(r, node) + ending, holder), node, kind, name_in(r, node))


def path(r: Reader, nodes: list[Node], kind: int = f.AS_VALUE) -> Expr:
    """`a.b.c`, all of them packages or values."""
    value = NOTHING
    for at, each in enumerate(nodes):
        if each.type == "stable_identifier":
            value = path(r, parts(each), kind)
        elif r.text(each) == "this":
            value = value if at else r.scope.this
        else:
            value = member(r, value, each, TERM, kind) if at else use(r, each, TERM, kind)
    return value


def _import(r: Reader, node: Node) -> None:
    """Also an export. One may list several paths."""
    steps: list[Node] = []
    for each in (*node.children[1:], None):
        if each is None or each.type == ",":
            if len(steps) > 1:
                _import_from(r, node, steps)
            steps = []
        elif each.is_named and not each.is_extra:
            steps.append(each)


def _source(r: Reader, steps: list[Node], is_export: bool) -> Expr:
    """What an import is from. Only its objects are references: packages are no symbols."""
    since, layers = len(r.references), _layers(r)
    if is_export:  # what it exports must not be asked for where that comes from
        kinds = tuple(DECLARED if kind == MEMBERS else kind for kind in layers.names)
        r.scope.names[_LAYERS] = Bound(f.Object(kinds, layers.values), TYPED)
    source = path(r, steps, f.AS_IMPORT)
    r.scope.names[_LAYERS] = Bound(layers, TYPED)
    r.references[since:] = [each for each in r.references[since:] if each.name[:1].isupper() or len(steps) == 1]
    return source


def _import_from(r: Reader, node: Node, steps: list[Node]) -> None:
    *above, last = steps
    is_export = node.type == "export_declaration" and r.holder != f.FILE
    source, written = _source(r, above, is_export), ".".join(name_in(r, each) for each in above)
    for each in parts(last) if last.type == "namespace_selectors" else [last]:
        name, alias = each.child_by_field_name("name") or each, each.child_by_field_name("alias") or each
        if each.type == "namespace_wildcard" and r.text(each) != "given":
            r.imported(source, node, written)
            add_layer(r, WILDCARD, source)
            if is_export:
                r.put(r.holder, LENT, f.Value(source))
        elif name.type in ("identifier", "operator_identifier"):
            meanings = {ending: f.Member(name_in(r, name) + ending, source) for ending in ("", TERM)}
            value = r.refer(f.union(meanings.values()), name, f.AS_IMPORT, name_in(r, name))
            r.imported(value, node, f"{written}.{name_in(r, name)}")
            imported = _Imported(len(_layers(r).names), name_in(r, name), source)
            r.state(_Imports).named[r.scope, name_in(r, alias)] = imported
            for ending in meanings if is_export else ():
                r.put(r.holder, name_in(r, alias) + ending, meanings[ending])


def _stable_type(r: Reader, node: Node) -> Expr:
    *above, last = parts(node)
    return f.Type(member(r, path(r, above), last, "", f.AS_TYPE))


def _projection(r: Reader, node: Node) -> Expr:
    return f.Type(member(r, r.type(parts(node)[0]), parts(node)[-1], "", f.AS_TYPE))


def _type_name(r: Reader, node: Node) -> Expr:
    value = use(r, node, "", f.AS_TYPE)
    return value if isinstance(value, f.TypeVariable) else f.Type(value)


def _generic(r: Reader, node: Node) -> Expr:
    base, arguments = forms.inner_type(r, node), [r.type(each) for each in parts(child(node, "type_arguments"))]
    return f.builtin(base.name, *arguments) if isinstance(base, f.TypeVariable) else forms.given(base, arguments)


def _function_type(r: Reader, node: Node) -> Expr:
    r.enter()
    generics(r, node)
    listed = parts(node.child_by_field_name("parameter_types"))
    if len(listed) == 1 and listed[0].type == "tuple_type" and not r.text(node).startswith("(("):
        listed = parts(listed[0])
    result = r.type(node.child_by_field_name("return_type"))
    if child(node, "?=>"):
        r.visit_all(listed)
        return result
    return f.Function(result, tuple(map(r.type, listed)), fewest=len(listed), most=len(listed))


def tuple_of(values: list[Expr]) -> Expr:
    return values[0] if len(values) == 1 else f.builtin("tuple", *values[:8])


def generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    """Declare the type parameters of a definition."""
    declared: list[tuple[Node | None, list[Node], None]] = []
    others: list[Node] = []
    listed = (each for listing in node.children if listing.type == "type_parameters" for each in parts(listing))
    for each in (it for one in listed for it in (parts(one) if one.type.endswith("type_parameter") else [one])):
        if each.type == "identifier":
            declared.append((each, [], None))
        elif each.type == "upper_bound" and declared:
            declared[-1][1].append(each)
        elif each.type != "type_parameters":
            others.append(each)
    variables = forms.type_variables(r, declared)
    r.visit_all(others)
    return variables


def parameters(r: Reader, listing: Node | None) -> list[Parameter]:
    found = []
    for each in parts(listing):
        r.visit_all(it for it in parts(each) if it.type == "annotation")
        if each.type not in ("parameter", "class_parameter", "binding"):  # as in `(using Context)`
            found.append(Parameter(None, each))
            continue
        written = each.child_by_field_name("type")
        prefix = "*" if written is not None and written.type == "repeated_parameter_type" else ""
        found.append(
            Parameter(each.child_by_field_name("name"), written, each.child_by_field_name("default_value"), prefix)
        )
    return found


def declare_local(r: Reader, node: Node, value: Expr, how: int) -> None:
    r.scope.names[name_in(r, node) + TERM] = Bound(value, how)


def _infix_type(r: Reader, node: Node) -> Expr:
    left, operator, right = (node.child_by_field_name(each) for each in ("left", "operator", "right"))
    sides = [r.type(left), r.type(right)]
    if operator is None or r.text(operator) in ("|", "&"):
        return f.union(side for side in sides if f.name_of(f.named_by(side)) != "Null")
    return forms.given(_type_name(r, operator), sides)


HANDLERS: dict[str, Handler] = {
    "import_declaration export_declaration": _import,
    "type_identifier": _type_name,
    "stable_type_identifier": _stable_type,
    "stable_identifier singleton_type": lambda r, node: path(r, parts(node)),
    "projected_type": _projection,
    "generic_type": _generic,
    "function_type": _function_type,
    "tuple_type": lambda r, node: tuple_of([r.type(each) for each in parts(node)]),
    "compound_type": forms.any_type,
    "infix_type": _infix_type,
    "annotated_type": forms.first,
    "lazy_parameter_type repeated_parameter_type upper_bound": forms.inner_type,
}

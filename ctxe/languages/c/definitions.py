"""The declarations and types of C and C++."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu")


@dataclass
class Templates:
    applied: tuple[int, Sequence[Expr]] = (0, ())  # where the last template's arguments end, and their types
    declared: tuple[int, tuple[Expr, ...]] = (
        0,
        (),
    )  # the id of the node that the last `template` is for, and its variables


def lay_out(r: Reader) -> None:
    """Put each member in its type. What is in no type is found by its key, since any file may add to a namespace."""
    is_source = r.path.endswith(_SOURCES)
    for index, draft in enumerate(r.symbols):
        it, holder = draft.definition, draft.container
        above = r.symbols[holder].definition if holder >= 0 else None
        if above is not None and above.kind in TYPE_KINDS:
            constructs = it.kind == "method" and it.name == above.name
            r.put(holder, f.CONSTRUCTOR if constructs else it.name, f.Symbol(index))
            if above.kind == "enum" and above.parent >= 0 and r.kind_of(above.parent) in TYPE_KINDS:
                r.put(above.parent, it.name, f.Symbol(index))
        elif above is not None and above.kind in ("field", "variable"):  # struct { int member; } name;
            r.put(holder, it.name, f.Symbol(index))
        is_shared = it.kind in ("function", "method", "variable", "field") or it.signature.startswith("extern")
        if (above is None or above.kind in ("module", "enum")) and is_source and not it.owner:
            draft.flags |= 0 if is_shared and it.visibility != "private" else f.HIDDEN


def _include(r: Reader, node: Node) -> None:
    written = r.text(node.child_by_field_name("path")).strip('"<>')
    r.imported(f.Import(written), node, written)
    r.take_all(f.Import(written), f.EXPORTS)


def _namespace(r: Reader, node: Node) -> None:
    name, around = node.child_by_field_name("name"), r.namespace
    if (index := r.symbol(name)) is not None:
        if not child(node, "inline"):
            r.namespace = f"{around}.{r.text(name).replace('::', '.')}".lstrip(".")
        r.symbols[index].value = f.Require(r.namespace)
        r.enter(index)
    r.field(node, "body")
    r.namespace = around


def path(r: Reader, node: Node, kind: int, holder: Expr | None = None) -> Expr:
    """A name, perhaps qualified and perhaps with template arguments. The last part is referred to as `kind`."""
    if node.type in ("qualified_identifier", "nested_namespace_specifier"):
        scope, name = node.child_by_field_name("scope"), parts(node)[-1]
        for each in parts(node)[:-1] if node.type == "nested_namespace_specifier" else filter(None, [scope]):
            holder = path(r, each, f.AS_TYPE, holder)
        return path(r, name, kind, f.Require("") if holder is None else holder)
    if node.type in ("template_type", "template_function", "template_method"):
        value = path(r, parts(node)[0], kind, holder)
        arguments = [r.type(each) for each in parts(node.child_by_field_name("arguments"))]
        r.state(Templates).applied = (node.end_byte, arguments)
        return f.Type(value, tuple(arguments)) if node.type == "template_type" else value
    if node.type in ("dependent_name", "dependent_type") and parts(node):
        return path(r, parts(node)[0], kind, holder)
    if node.named_child_count:
        return r.visit(node) if node.type == "decltype" else NOTHING
    return r.use(node, kind) if holder is None else r.member(holder, node, kind)


def named_type(r: Reader, node: Node) -> Expr:
    value = path(r, node, f.AS_TYPE)
    return value if isinstance(value, f.Type) else f.Type(value)


def _using(r: Reader, node: Node) -> None:
    written = parts(node)[-1]
    if child(node, "namespace") and node.type == "using_declaration":
        # Inside a function it is taken to hold for the whole file.
        table = r.scope.table if r.scope.table is not None else f.FILE
        r.take_all(_from_outside(r, written), table)
    elif node.type == "namespace_alias_definition":
        r.bind(r.text(node.child_by_field_name("name")), path(r, written, f.AS_IMPORT), NAMED)
    elif written.type == "qualified_identifier":
        r.bind(r.text(written).rpartition("::")[2], path(r, written, f.AS_IMPORT), NAMED)


def _from_outside(r: Reader, written: Node) -> Expr:
    """A namespace's name, looked up without the `using` that it is part of."""
    inner = r.text(written).replace("::", ".").strip(".")
    nested = f"{r.namespace}.{inner}".lstrip(".")
    return f.union([f.Require(each) for each in dict.fromkeys((nested, inner))])


def _template(r: Reader, node: Node) -> None:
    listed = parts(node.child_by_field_name("parameters"))
    before, variables = dict(r.scope.names), []
    for each in listed:
        name = child(each, "type_identifier") if "type_parameter" in each.type else None
        default = r.type(each.child_by_field_name("default_type"))
        variables.append(f.TypeVariable(r.text(name) or "_", NOTHING, default))
        text = r.text(name or innermost(each.child_by_field_name("declarator")))
        r.scope.names[text] = Bound(variables[-1] if name else NOTHING, TYPED)
    for each in parts(node)[1:]:
        r.state(Templates).declared = (each.id, tuple(variables))
        r.visit(each)
    r.scope.names = before


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    templated, variables = r.state(Templates).declared
    return variables if templated == node.id else ()


def _class(r: Reader, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is None:
        return named_type(r, name) if name else NOTHING
    index = r.symbol(name)
    if name is None and node.parent is not None:  # typedef struct { … } name;
        index = r.symbol(innermost(node.parent.child_by_field_name("declarator")))
    if index is None or r.kind_of(index) not in TYPE_KINDS:
        r.visit(body)
        return NOTHING
    generics = _generics(r, node)
    if r.scope.table is None:
        r.bind(r.name_of(index), f.Symbol(index), NAMED)
    if name is not None and name.type == "qualified_identifier":
        r.symbols[index].owner = _owner(r, name)
    listed = [each for each in parts(child(node, "base_class_clause")) if each.type != "access_specifier"]
    forms.inherit(r, index, listed)
    forms.members(r, index, generics, parts(body))
    return f.Type(f.Symbol(index))


def _enumerator(r: Reader, node: Node) -> Expr:
    if (index := r.symbol(node.child_by_field_name("name"))) is not None:
        r.symbols[index].value = r.scope.this
    return r.field(node, "value")


def innermost(declarator: Node | None) -> Node | None:
    return [None, *_layers(declarator)][-1]


def _layers(declarator: Node | None) -> Iterator[Node]:
    """From the outside in, ending with the name."""
    while declarator is not None:
        yield declarator
        if not declarator.type.endswith("_declarator") or declarator.type == "structured_binding_declarator":
            return
        inner = declarator.child_by_field_name("declarator")
        is_bare = declarator.type in ("reference_declarator", "parenthesized_declarator", "attributed_declarator")
        declarator = inner or (parts(declarator)[0] if is_bare and parts(declarator) else None)


def _declared_type(r: Reader, base: Expr, declarator: Node | None) -> Expr:
    """A pointer has the members of what it points at, so only arrays and functions count."""
    for layer in _layers(declarator):
        if layer.type == "array_declarator":
            r.field(layer, "size")
            base = f.builtin("list", base)
        elif layer.type == "function_declarator":
            _parameters(r, layer)
            base = f.Function(base)
    return base


def _parameters(r: Reader, declarator: Node | None) -> list[Parameter]:
    found = []
    listing = declarator.child_by_field_name("parameters") if declarator else None
    for each in listing.children if listing else ():
        if each.type in ("...", "variadic_parameter", "variadic_parameter_declaration"):
            found.append(Parameter(innermost(each.child_by_field_name("declarator")), prefix="*"))
        elif each.type.endswith("parameter_declaration") and r.text(each) != "void":
            inner = each.child_by_field_name("declarator")
            value = _declared_type(r, r.type(each.child_by_field_name("type")), inner)
            name = innermost(inner)
            name = name if name is not None and name.type == "identifier" else None
            found.append(Parameter(name, default=each.child_by_field_name("default_value"), value=value))
    return found


def _owner(r: Reader, name: Node) -> Expr:
    """What stands before the last `::`."""
    holder: Expr | None = None
    while name.type == "qualified_identifier" and (scope := name.child_by_field_name("scope")):
        holder, name = path(r, scope, f.AS_TYPE, holder), parts(name)[-1]
    return NOTHING if holder is None else holder if isinstance(holder, f.Type) else f.Type(holder)


def _function_layer(declarator: Node | None) -> Node | None:
    """The declarator that makes this a function, and not a pointer to one."""
    layers = list(_layers(declarator))
    return layers[-2] if len(layers) > 1 and layers[-2].type == "function_declarator" else None


def function(r: Reader, node: Node, declarator: Node | None = None) -> Expr:
    declarator = declarator or node.child_by_field_name("declarator")
    layer = declarator if node.type == "lambda_expression" else _function_layer(declarator)
    name, generics = innermost(declarator), _generics(r, node)
    index, outer = r.symbol(name), r.enter()
    result = forms.inner_type(r, node)
    this = None if index is None or name is None else _place(r, node, index, name)
    listed, body = _parameters(r, layer), node.child_by_field_name("body")
    if trailing := child(layer, "trailing_return_type"):
        result = forms.last_type(r, trailing)
    value = forms.function(
        r, node, index, listed, None, body, generics=lambda r, node: generics, receiver=this, returns=result
    )
    if initializers := child(node, "field_initializer_list"):
        for each in listed:
            r.pattern(each.pattern, each.value)
        r.visit(initializers)
    r.scope = outer
    if body is None and name is not None and not name.named_child_count:
        _refer_to_definition(r, name, index, [each.value for each in listed if not each.prefix])
    return value


def _place(r: Reader, node: Node, index: int, name: Node) -> Expr | None:
    """Note which type a function belongs to, and return that type if the function is written outside it."""
    if (
        r.scope.this is not NOTHING
        and not node.child_by_field_name("type")
        and name.type in ("identifier", "destructor_name")
    ):
        r.refer(r.scope.container, child(name, "identifier") or name, f.AS_TYPE)  # a constructor names its class
    if name.type != "qualified_identifier":
        return None
    r.symbols[index].owner = this = _owner(r, name)
    r.enter(this=this)
    r.scope.container = f.Symbol(index)  # a bare name may be a member of its owner
    return this


def _refer_to_definition(r: Reader, name: Node, index: int | None, types: list[Expr]) -> None:
    """A declaration names the function that a call with its own parameters would reach."""
    callee: Expr = f.Name(r.text(name), r.scope.container)
    if index is not None and r.scope.this is not NOTHING:
        constructs = r.name_of(r.symbols[index].container) == r.text(name)
        callee = f.Member(f.CONSTRUCTOR if constructs else r.text(name), r.scope.this)
    r.refer(f.Call(len(types), callee, NOTHING, tuple(types[:8])), name, f.AS_DECLARATION)


def declaration(r: Reader, node: Node) -> Expr:
    declarators = node.children_by_field_name("declarator")
    is_local = r.scope.table is None
    if len(declarators) == 1 and not is_local and node.type != "type_definition" and _function_layer(declarators[0]):
        return function(r, node, declarators[0])
    since = len(r.references)
    base = forms.inner_type(r, node)
    for each in declarators:
        given = each.child_by_field_name("value") or node.child_by_field_name("value")
        if is_local and (layer := _function_layer(each)):  # `Lock held(mutex);` makes an object
            each, given = innermost(each) or each, layer.child_by_field_name("parameters")
        written = _declared_type(r, base, each)
        value = _initial(r, written, given or node.child_by_field_name("default_value"), since)
        _declare(r, node, innermost(each), f.known(written, value))
    return NOTHING


def _initial(r: Reader, written: Expr, given: Node | None, since: int) -> Expr:
    if given is None or given.type not in ("argument_list", "parameter_list"):
        return r.expect(given, written)
    if given.type == "argument_list":
        forms.call(r, written, since, parts(given), kind=f.AS_NEW)
    for each in parts(given) if given.type == "parameter_list" else ():
        if (name := each.child_by_field_name("type")) and name.type == "type_identifier":
            r.use(name)
    return NOTHING


def _declare(r: Reader, node: Node, name: Node | None, value: Expr) -> None:
    index = r.symbol(name)
    if name is not None and name.type == "structured_binding_declarator":
        for position, each in enumerate(parts(name)):
            r.pattern(each, f.Item(position, value))
    elif index is None and r.scope.table is None:
        r.pattern(name, value, TYPED)
    elif index is not None and value != f.Type(f.Symbol(index)):
        draft = r.symbols[index]
        draft.value = value
        if draft.definition.kind == "type":
            draft.flags |= f.ALIAS
        if r.scope.table is None:
            r.bind(draft.definition.name, f.Symbol(index), NAMED)
        if name is not None and name.type == "qualified_identifier":
            draft.owner = _owner(r, name)
        if r.text(child(node, "storage_class_specifier")) == "extern" and draft.definition.kind not in CALLABLE_KINDS:
            draft.flags |= f.STUB


def _alias(r: Reader, node: Node) -> None:
    name, generics = node.child_by_field_name("name"), _generics(r, node)
    _declare(r, node, name, forms.inner_type(r, node))
    if (index := r.symbol(name)) is not None:
        r.symbols[index].generics = generics


def range_loop(r: Reader, node: Node) -> None:
    r.enter()
    written = forms.inner_type(r, node)
    item = f.Item(f.EACH, r.field(node, "right"))
    _declare(r, node, innermost(node.child_by_field_name("declarator")), f.known(written, item))
    r.field(node, "body")


HANDLERS: dict[str, Handler] = {
    "preproc_include": _include,
    "namespace_definition": _namespace,
    "using_declaration namespace_alias_definition": _using,
    "template_declaration": _template,
    "class_specifier struct_specifier union_specifier enum_specifier": _class,
    "enumerator": _enumerator,
    "function_definition lambda_expression": function,
    "declaration field_declaration type_definition parameter_declaration": declaration,
    "alias_declaration": _alias,
    "for_range_loop": range_loop,
    "type_identifier template_type dependent_type": named_type,
    "type_descriptor": forms.inner_type,
    "primitive_type sized_type_specifier": forms.written_scalar,
}

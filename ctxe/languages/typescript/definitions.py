"""The functions, classes, interfaces and variables of TypeScript and JavaScript."""

from tree_sitter import Node

from ctxe.languages.typescript import components, lazy, modules
from ctxe.languages.typescript.types import declare_type, generics, index_signature, key_of
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Assignment, Handler, Reader

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_UNNAMED = {"call_signature": f.CALLED, "construct_signature": f.CONSTRUCTOR}


def _parameter(r: Reader, node: Node) -> Parameter:
    pattern = node.child_by_field_name("pattern")
    r.visit_all(node.children_by_field_name("decorator"))
    rest = pattern is not None and pattern.type == "rest_pattern"
    return Parameter(
        pattern.named_child(0) if pattern and rest else pattern,
        node.child_by_field_name("type"),
        node.child_by_field_name("value"),
        "*" if rest else "",
        node.type == "optional_parameter",
        receiver=pattern is not None and pattern.type == "this",
    )


def function(r: Reader, node: Node, index: int | None = None, receiver: Expr | None = None) -> Expr:
    lone = node.child_by_field_name("parameter")
    parameters = (
        [Parameter(lone)] if lone else [_parameter(r, each) for each in parts(node.child_by_field_name("parameters"))]
    )
    if not isinstance(receiver, f.TypeVariable):  # it is not in a class
        receiver = f.known(r.state(components.Component).this, receiver or NOTHING)
    outer = r.scope
    if node.type == "function_expression" and (name := node.child_by_field_name("name")):
        r.enter()
        r.bind(r.text(name), NOTHING)
    part, this = node.child_by_field_name, None if node.type == "arrow_function" else receiver
    result, is_async = part("return_type") or part("type"), forms.child(node, "async") is not None
    value = forms.function(
        r, node, index, parameters, result, part("body"), generics=generics, receiver=this, is_async=is_async
    )
    r.scope = outer
    if index is not None and forms.child(node, "get"):
        r.symbols[index].flags |= f.GETTER
    elif index is not None and forms.child(node, "set"):
        r.symbols[index].value = NOTHING
    return value


def define(
    r: Reader, index: int | None, node: Node | None, expected: Expr = NOTHING, receiver: Expr | None = None
) -> Expr:
    """Read the value that a name is given, which is the symbol's own function or class if it is one."""
    if node is not None and node.type in _FUNCTIONS:
        if expected is not NOTHING:
            r.expected[node.id] = expected
        return function(r, node, index, receiver)
    if node is not None and node.type == "class":
        return _class(r, node, index)
    value = r.expect(node, expected)
    if index is not None:
        r.symbols[index].value = value
    return value


def _anonymous(r: Reader, node: Node) -> Expr:
    index = r.symbol(node.child_by_field_name("name") or node)
    value = define(r, index, node)
    return value if index is None else f.Symbol(index)


def _declaration(r: Reader, node: Node) -> None:
    name = node.child_by_field_name("name")
    index = r.declare(name)
    function(r, node, index, f.Type(f.Symbol(index)) if index is not None and r.text(name)[:1].isupper() else None)


def _variable(r: Reader, node: Node) -> None:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    written, index = r.field(node, "type"), r.symbol(name)
    if modules.is_required(r, value) or (index is None and lazy.is_component(r, value)):
        r.pattern(name, r.visit(value), NAMED)
    elif index is not None and name is not None and name.type == "identifier":
        r.declare(name)
        define(r, index, value, written)
        if written is not NOTHING:
            r.symbols[index].value = written
        while value is not None and value.type == "assignment_expression":  # var app = module.exports = {}
            if modules.is_exports(r, value.child_by_field_name("left")):
                r.put(f.EXPORTS, f.ASSIGNED, f.Symbol(index))
            value = value.child_by_field_name("right")
    else:
        forms.variable(r, name, written, value)


def assign_member(r: Reader, node: Node, left: Node, right: Node | None) -> Expr:
    holder, name = left.child_by_field_name("object"), left.child_by_field_name("property")
    index, text = r.symbol(name), r.text(name)
    if modules.is_exports(r, left) or modules.is_exports(r, holder):
        r.state(modules.Exported).id = right.id if right else 0
        value = define(r, index, right) if index is not None else r.visit(right)
        label = f.ASSIGNED if modules.is_exports(r, left) else text
        r.put(f.EXPORTS, label, value if index is None else f.Symbol(index))
        return value
    target = r.visit(holder)
    if index is None:
        wanted = r.member(target, name)
        reference, value = r.references[-1:], r.expect(right, wanted)
        if name is not None:
            r.note_assignment(target, Assignment(name, node, value, INFERRED, reference[0]))
        return value
    if (owner := _owner(r, target)) is not None:
        r.put(owner, text, f.Symbol(index))
        wanted = NOTHING
    else:
        wanted = r.member(target, name, f.AS_KEY)
    return define(r, index, right, wanted, target)


def _owner(r: Reader, target: Expr) -> int | None:
    """A function put on an object, on a function or on a prototype is a member of it."""
    owner = target.bound if isinstance(target, f.TypeVariable) else target.of if isinstance(target, f.Type) else target
    owner = owner.of if isinstance(owner, f.Type) else owner
    owner = r.tables[f.FILE].get(owner.name, [NOTHING])[0] if isinstance(owner, f.Local) else owner
    return owner.position if isinstance(owner, f.Symbol) and r.kind_of(owner.position) != "class" else None


def _member(r: Reader, node: Node) -> tuple[str, Expr]:
    """Read a member of a class, an interface or an object type."""
    kind = node.type
    if kind in _UNNAMED:
        return _UNNAMED[kind], function(r, node, None, r.scope.this)
    if kind == "index_signature":
        value, kept = index_signature(r, node)
        return (f.INDEXED, value) if kept is NOTHING else ("", kept)
    name = node.child_by_field_name("name")
    if name is None:
        r.visit(node)
        return "", NOTHING
    index, text = r.symbol(name), key_of(r, name)
    if kind in _METHODS:
        value = function(r, node, index, r.scope.this)
    else:
        r.visit_all(node.children_by_field_name("decorator"))
        written = r.field(node, "type")
        value = define(r, index, node.child_by_field_name("value"), written)
        value = f.known(written, value)
        if index is not None:
            r.symbols[index].value = value
    constructs = text == "constructor" and kind == "method_definition"
    return f.CONSTRUCTOR if constructs else text, f.Value(value) if index is None else f.Symbol(index)


def _object_type(r: Reader, node: Node) -> Expr:
    read = [_member(r, each) for each in parts(node)]
    named = [each for each in read if each[0]]
    if not named:  # a mapped type has the members of what it maps
        return f.union([each for _, each in read])
    return f.object_of(named, (each for name, each in read if not name))


def _body(r: Reader, index: int | None, variables: tuple[Expr, ...], body: Node | None) -> None:
    this = forms.instance_of(index, variables)
    outer = r.enter(this=this)
    for node in parts(body):
        name, value = _member(r, node)
        if index is None or not name:
            continue
        r.put(index, name, value)
        for each in parts(node.child_by_field_name("parameters")) if name == f.CONSTRUCTOR else ():
            pattern = each.child_by_field_name("pattern")
            if pattern is not None and forms.child(each, "accessibility_modifier", "readonly"):
                r.add_field(pattern, each, index, r.read_again(each.child_by_field_name("type")))
    r.scope = outer
    if index is not None:
        r.symbols[index].generics = variables
        for it in r.assigned.pop(id(this), ()) if not r.path.endswith((".ts", ".tsx")) else ():
            if r.text(it.name) not in r.tables.setdefault(index, {}):  # JavaScript declares a field by assigning it
                r.add_field(it.name, it.statement, index, it.value)
                it.reference.kind = -1


def _class(r: Reader, node: Node, index: int | None = None) -> Expr:
    name = node.child_by_field_name("name")
    if node.type != "class":
        index = declare_type(r, name) if node.type == "interface_declaration" else r.declare(name)
    outer = r.enter()
    if node.type == "class" and name is not None:
        r.bind(r.text(name), NOTHING if index is None else f.Symbol(index), INFERRED if index is None else NAMED)
    variables = generics(r, node)
    r.visit_all(node.children_by_field_name("decorator"))
    extended = forms.child(node, "extends_type_clause")
    for clause in parts(forms.child(node, "class_heritage")) + ([extended] if extended else []):
        if clause.type != "extends_clause":
            forms.inherit(r, index, parts(clause))
            continue
        since = len(r.references)
        base = r.field(clause, "value")
        r.mark(base, f.AS_BASE, since)
        base = forms.applied(r, f.Type(base), clause.child_by_field_name("type_arguments"))
        if index is not None:
            r.symbols[index].bases += (base,)
    _body(r, index, variables, node.child_by_field_name("body"))
    r.scope = outer
    return NOTHING if index is None else f.Symbol(index)


def _alias(r: Reader, node: Node) -> None:
    index = declare_type(r, node.child_by_field_name("name"))
    r.enter()
    forms.alias(r, index, generics(r, node), r.field(node, "value"))


def _enum(r: Reader, node: Node) -> None:
    r.enter(r.declare(node.child_by_field_name("name")))
    for each in parts(node.child_by_field_name("body")):
        name = each.child_by_field_name("name") or each
        r.declare(name, f.Literal(r.text(name)), TYPED)
        r.field(each, "value")


def _namespace(r: Reader, node: Node) -> None:
    r.enter(r.declare(node.child_by_field_name("name")))
    r.visit_all(parts(node.child_by_field_name("body")))


def _decorator(r: Reader, node: Node) -> None:
    since = len(r.references)
    forms.decorator(r, node, forms.last(r, node), since)


HANDLERS: dict[str, Handler] = {
    "function_declaration generator_function_declaration function_signature": _declaration,
    "arrow_function function_expression generator_function class": _anonymous,
    "function_type": function,
    "constructor_type": lambda r, node: f.object_of([(f.CONSTRUCTOR, function(r, node))]),
    "object_type": _object_type,
    "class_declaration abstract_class_declaration interface_declaration": _class,
    "type_alias_declaration": _alias,
    "enum_declaration": _enum,
    "internal_module module": _namespace,
    "variable_declarator": _variable,
    "decorator": _decorator,
}

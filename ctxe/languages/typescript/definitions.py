"""The functions, classes, interfaces and variables of TypeScript and JavaScript."""

from tree_sitter import Node

from ctxe.languages.typescript import components, modules
from ctxe.languages.typescript.types import declare_type, generics, index_signature, key_of
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Handler, Reader

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_UNNAMED = {"call_signature": f.CALLED, "construct_signature": f.CONSTRUCTOR}


def _parameter(r: Reader, node: Node) -> Parameter:
    pattern = node.child_by_field_name("pattern")
    for each in node.children_by_field_name("decorator"):
        r.visit(each)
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
    if receiver is None or receiver[0] != f.TYPE_VARIABLE:  # it is not in a class
        receiver = r.state.get(components.THIS) or receiver or NOTHING
    outer = r.scope
    if node.type == "function_expression" and (name := node.child_by_field_name("name")):
        r.enter()
        r.bind(r.text(name), NOTHING)
    value = forms.function(
        r,
        node,
        index,
        parameters,
        node.child_by_field_name("return_type") or node.child_by_field_name("type"),
        node.child_by_field_name("body"),
        generics=generics,
        receiver=None if node.type == "arrow_function" else receiver,
        is_async=forms.child(node, "async") is not None,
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
    return value if index is None else (f.SYMBOL, index)


def _declaration(r: Reader, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    index = r.declare(name)
    constructs = index is not None and r.text(name)[:1].isupper()
    function(r, node, index, (f.TYPE, None, (f.SYMBOL, index)) if constructs else None)
    return NOTHING


def _variable(r: Reader, node: Node) -> Expr:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    written, index = r.field(node, "type"), r.symbol(name)
    if modules.is_required(r, value):
        r.pattern(name, r.visit(value), NAMED)
    elif index is not None and name is not None and name.type == "identifier":
        r.declare(name)
        define(r, index, value, written)
        if written is not NOTHING:
            r.symbols[index].value = written
        while value is not None and value.type == "assignment_expression":  # var app = module.exports = {}
            if modules.is_exports(r, value.child_by_field_name("left")):
                r.put(f.EXPORTS, f.ASSIGNED, (f.SYMBOL, index))
            value = value.child_by_field_name("right")
    else:
        forms.variable(r, name, written, value)
    return NOTHING


def assign_member(r: Reader, node: Node, left: Node, right: Node | None) -> Expr:
    holder, name = left.child_by_field_name("object"), left.child_by_field_name("property")
    index, text = r.symbol(name), r.text(name)
    if modules.is_exports(r, left) or modules.is_exports(r, holder):
        r.state["exported"] = right and right.id
        value = define(r, index, right) if index is not None else r.visit(right)
        r.put(
            f.EXPORTS,
            f.ASSIGNED if modules.is_exports(r, left) else text,
            value if index is None else (f.SYMBOL, index),
        )
        return value
    target = r.visit(holder)
    if index is None:
        wanted = r.member(target, name)
        reference, value = r.references[-1:], r.expect(right, wanted)
        if target is r.scope.this and name is not None and id(target) in r.state:
            r.state[id(target)].append((name, node, value, reference[0]))
        return value
    # A function put on an object, on a function or on a prototype is a member of it.
    owner = target[2] if target[0] in (f.TYPE, f.TYPE_VARIABLE) else target
    owner = owner[2] if owner[0] == f.TYPE else owner
    known = [owner] if owner[0] == f.SYMBOL else r.tables[f.FILE].get(owner[1], []) if owner[0] == f.LOCAL else []
    if known and known[0][0] == f.SYMBOL and r.symbols[known[0][1]].definition.kind != "class":
        r.put(known[0][1], text, (f.SYMBOL, index))
        wanted = NOTHING
    else:
        wanted = r.member(target, name, f.AS_KEY)
    return define(r, index, right, wanted, target)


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
        for each in node.children_by_field_name("decorator"):
            r.visit(each)
        written = r.field(node, "type")
        value = define(r, index, node.child_by_field_name("value"), written)
        value = value if written is NOTHING else written
        if index is not None:
            r.symbols[index].value = value
    constructs = text == "constructor" and kind == "method_definition"
    return f.CONSTRUCTOR if constructs else text, (f.VALUE, None, value) if index is None else (f.SYMBOL, index)


def _object_type(r: Reader, node: Node) -> Expr:
    read = [_member(r, each) for each in parts(node)]
    named = [each for each in read if each[0]]
    if not named:  # a mapped type has the members of what it maps
        return f.union([each for _, each in read])
    return (
        f.OBJECT,
        tuple(name for name, _ in named),
        *(each for _, each in named),
        *(each for name, each in read if not name),
    )


def _body(r: Reader, index: int | None, variables: tuple[Expr, ...], body: Node | None) -> None:
    this = forms.instance_of(index, variables)
    outer = r.enter(this=this)
    assigned = r.state[id(this)] = []
    r.state[id(this), "this"] = this  # keeps its id from being used again
    for node in parts(body):
        name, value = _member(r, node)
        if index is None or not name:
            continue
        r.put(index, name, value)
        for each in parts(node.child_by_field_name("parameters")) if name == f.CONSTRUCTOR else ():
            pattern = each.child_by_field_name("pattern")
            if pattern is not None and forms.child(each, "accessibility_modifier", "readonly"):
                field, since = r.add_symbol(r.text(pattern), "field", pattern, each, index), len(r.references)
                r.symbols[field].value = r.field(each, "type")
                del r.references[since:]
                r.put(index, r.text(pattern), (f.SYMBOL, field))
    r.scope = outer
    if index is not None:
        r.symbols[index].generics = variables
        for name_node, statement, value, reference in assigned if not r.path.endswith((".ts", ".tsx")) else ():
            if r.text(name_node) not in r.tables.setdefault(index, {}):  # JavaScript declares a field by assigning it
                field = r.add_symbol(r.text(name_node), "field", name_node, statement, index)
                r.symbols[field].value, reference[1] = value, -1
                r.put(index, r.text(name_node), (f.SYMBOL, field))


def _class(r: Reader, node: Node, index: int | None = None) -> Expr:
    name = node.child_by_field_name("name")
    if node.type != "class":
        index = declare_type(r, name) if node.type == "interface_declaration" else r.declare(name)
    outer = r.enter()
    if node.type == "class" and name is not None:
        r.bind(r.text(name), NOTHING if index is None else (f.SYMBOL, index), INFERRED if index is None else NAMED)
    variables = generics(r, node)
    for each in node.children_by_field_name("decorator"):
        r.visit(each)
    for clause in [
        *parts(forms.child(node, "class_heritage")),
        *filter(None, [forms.child(node, "extends_type_clause")]),
    ]:
        if clause.type != "extends_clause":
            forms.inherit(r, index, parts(clause))
            continue
        since = len(r.references)
        base = r.field(clause, "value")
        r.mark(base, f.AS_BASE, since)
        base = forms.applied(r, (f.TYPE, None, base), clause.child_by_field_name("type_arguments"))
        if index is not None:
            r.symbols[index].bases += (base,)
    _body(r, index, variables, node.child_by_field_name("body"))
    r.scope = outer
    return NOTHING if index is None else (f.SYMBOL, index)


def _alias(r: Reader, node: Node) -> Expr:
    index, outer = declare_type(r, node.child_by_field_name("name")), r.enter()
    variables, value = generics(r, node), r.field(node, "value")
    r.scope = outer
    if index is not None:
        draft = r.symbols[index]
        draft.generics, draft.value, draft.flags = variables, value, draft.flags | f.ALIAS
    return NOTHING


def _enum(r: Reader, node: Node) -> Expr:
    outer = r.enter(r.declare(node.child_by_field_name("name")))
    for each in parts(node.child_by_field_name("body")):
        name = each.child_by_field_name("name") or each
        r.declare(name, (f.LITERAL, r.text(name)), TYPED)
        r.field(each, "value")
    r.scope = outer
    return NOTHING


def _namespace(r: Reader, node: Node) -> Expr:
    outer = r.enter(r.declare(node.child_by_field_name("name")))
    for each in parts(node.child_by_field_name("body")):
        r.visit(each)
    r.scope = outer
    return NOTHING


def _decorator(r: Reader, node: Node) -> Expr:
    since = len(r.references)
    forms.decorator(r, node, forms.last(r, node), since)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "function_declaration generator_function_declaration function_signature": _declaration,
    "arrow_function function_expression generator_function class": _anonymous,
    "function_type": function,
    "constructor_type": lambda r, node: (f.OBJECT, (f.CONSTRUCTOR,), function(r, node)),
    "object_type": _object_type,
    "class_declaration abstract_class_declaration interface_declaration": _class,
    "type_alias_declaration": _alias,
    "enum_declaration": _enum,
    "internal_module module": _namespace,
    "variable_declarator": _variable,
    "decorator": _decorator,
}

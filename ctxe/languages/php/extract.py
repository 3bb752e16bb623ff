"""PHP's expressions and statements."""

import re

from tree_sitter import Node

from ctxe.languages.php import definitions, names
from ctxe.syntax import facts as f
from ctxe.syntax import forms, narrowing
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, Dialect, Reader

_CLASS_NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
_LEAVING = ("return_statement", "throw_expression", "continue_statement", "break_statement")
_CONTAINER_CALLS = frozenset({"app", "resolve", "make", "makeWith", "get", "createMock", "createStub"})
_CALLABLE_TEXT = re.compile(r"\\?(\w+(?:\\\w+)+)(?:@|::)(\w+)")


def _program(r: Reader, node: Node) -> None:
    names.open_namespace(r, "")
    r.enter()  # variables are no symbols, even at the top of a file
    r.visit_all(node.named_children)


def _namespace(r: Reader, node: Node) -> Expr:
    names.open_namespace(r, r.text(node.child_by_field_name("name")))
    return r.field(node, "body")


def _include(r: Reader, node: Node) -> None:
    """`require __DIR__ . '/file.php'`."""
    path = parts(node)[-1]
    r.visit(path)
    if path.type == "binary_expression" and r.text(path.child_by_field_name("left")) == "__DIR__":
        path = path.child_by_field_name("right") or path
    if path.type in ("string", "encapsed_string") and path.named_child_count == 1:
        written = r.text(path)[1:-1]
        r.imported(f.Require(written), path, written)


def _comment(r: Reader, node: Node) -> None:
    """`/** @var Type $name */` among statements."""
    if r.scope.table is None and b"@var" in r.source[node.start_byte : node.end_byte]:
        following = node.next_named_sibling
        for name, value in definitions.read_doc(r, node).variables.items():
            r.state(names.Known).documented = (following.end_byte if following else 0, name, value)
            if name:
                _assign(r, name, value, replace=True)


def _variable(r: Reader, node: Node) -> Expr:
    return r.scope.this if r.text(node) == "$this" else r.variable(r.text(node)) or NOTHING


def _assign(r: Reader, name: str, value: Expr, replace: bool) -> None:
    """A variable belongs to its whole function, so one that a branch assigns may have either value afterwards."""
    before = r.scope.names[name].value if name in r.scope.names else NOTHING
    r.scope.names[name] = Bound(value if replace or before is NOTHING else f.union([value, before]), INFERRED)


def _pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    if node.type == "variable_name":
        _assign(r, r.text(node), _documented(r, node) or value, replace=True)
    elif node.type == "by_ref":
        r.pattern(parts(node)[-1], value)
    elif node.type in ("list_literal", "array_creation_expression"):
        for each in parts(node):
            r.pattern(each, f.Item(f.ANY_ITEM, value))
    else:
        r.visit(node)


def _documented(r: Reader, variable: Node) -> Expr | None:
    end, name, value = r.state(names.Known).documented
    applies = variable.start_byte < end and name in ("", r.text(variable))
    return value if applies and value is not NOTHING else None


def _assignment(r: Reader, node: Node) -> Expr:
    left, value = node.child_by_field_name("left"), r.field(node, "right")
    if left is None:
        return value
    if left.type == "variable_name":
        block = node.parent and node.parent.parent
        holder = block and block.parent
        always = holder is None or holder.child_by_field_name("parameters") is not None
        documented = _documented(r, left)
        _assign(r, r.text(left), documented or value, replace=always or documented is not None)
        return value
    r.pattern(left, value)
    if left.type == "member_access_expression" and r.text(left.child_by_field_name("object")) == "$this":
        _infer_property(r, r.text(left.child_by_field_name("name")), value)
    return value


def _infer_property(r: Reader, name: str, value: Expr) -> None:
    """A property with no type has that of the first value that it is given."""
    if r.scope.container is not NOTHING:
        for declared in r.tables.get(r.holder, {}).get(name, ()):
            if isinstance(declared, f.Symbol) and r.symbols[declared.position].value is NOTHING:
                r.symbols[declared.position].value = value


def _class_name(r: Reader, node: Node | None, how: int = f.AS_TYPE) -> Expr:
    """What stands before `::` or after `new`: a class by its name, or any value."""
    if node is None or node.type not in _CLASS_NAMES:
        return r.visit(node)
    return names.own_type(r, r.text(node)) or names.named(r, node, names.CLASS, how)


def _type(r: Reader, node: Node) -> Expr:
    value = _class_name(r, parts(node)[0] if node.type == "named_type" else node)
    return f.Type(value) if isinstance(value, f.Import) else value


def _member(r: Reader, node: Node) -> Expr:
    target, name = r.field(node, "object"), node.child_by_field_name("name")
    if name is not None and name.type == "name":
        return r.member(target, name)
    r.visit(name)
    return NOTHING


def _static_member(r: Reader, node: Node) -> Expr:
    holder, *rest = parts(node)
    target = _class_name(r, holder)
    if not rest or r.text(rest[-1]) == "class":
        return target
    return r.member(target, names.last_name(rest[-1]))


def _arguments(r: Reader, callee: Expr, since: int, listed: Node | None, kind: int = f.AS_CALL) -> Expr:
    arguments = parts(listed)
    if arguments and arguments[0].type == "variadic_placeholder":  # `f(...)` is the function itself
        r.mark(callee, f.AS_VALUE, since)
        return callee
    spread = any(forms.child(each, "variadic_unpacking") for each in arguments)
    return forms.call(r, callee, since, arguments, kind=kind, spread=spread)


def _call(r: Reader, node: Node) -> Expr:
    name = node.child_by_field_name("name") or node.child_by_field_name("function")
    holder = node.child_by_field_name("object") or node.child_by_field_name("scope")
    target = _class_name(r, holder) if node.type == "scoped_call_expression" else r.visit(holder)
    since = len(r.references)
    if name is None or name.type not in _CLASS_NAMES:
        callee = r.visit(name) if holder is None else NOTHING
        r.visit_all((name or node).named_children if holder else ())
        since = len(r.references)
    elif holder is None:
        callee = names.named(r, name, names.FUNCTION, f.AS_CALL)
    else:
        callee = r.refer(f.Member(definitions.method_label(r.text(name)), target), name, f.AS_CALL)
    listed = node.child_by_field_name("arguments")
    value = _arguments(r, callee, since, listed)
    asked = value.arguments[0] if isinstance(value, f.Call) and value.arguments else NOTHING
    if isinstance(asked, f.Import) and r.text(name) in _CONTAINER_CALLS:
        return f.Type(asked)  # a container gives an instance of the class that it is asked for
    return value


def _creation(r: Reader, node: Node) -> Expr:
    written, since = parts(node)[0], len(r.references)
    if written.type == "anonymous_class":
        r.visit(forms.child(written, "arguments"))
        index = forms.anonymous_class(r, "new class", written, node)
        definitions.class_body(r, written, index)
        return f.Type(f.Symbol(index))
    created = _class_name(r, written, f.AS_NEW)
    if not isinstance(created, f.Import):
        if written.type in _CLASS_NAMES:
            r.refer(f.Member(f.CONSTRUCTOR, created), written, f.AS_NEW)
        r.visit(forms.child(node, "arguments"))
        return f.Type(created)
    _arguments(r, created, since, forms.child(node, "arguments"), f.AS_NEW)
    return f.Type(created)


def _array(r: Reader, node: Node) -> Expr:
    """`[Controller::class, 'show']` and `[$this, 'show']` name a method."""
    items = [parts(each) for each in parts(node)]
    values = [r.visit_all(item)[-1] for item in items if item]
    if len(items) == 2 and len(items[0]) == len(items[1]) == 1 and items[1][0].type in ("string", "encapsed_string"):
        holder, content = r.text(items[0][0]), items[1][0].named_children
        if len(content) == 1 and r.text(content[0]).isidentifier() and holder.endswith(("::class", "$this")):
            return r.refer(f.Member(r.text(content[0]) + "()", values[0]), content[0], f.AS_VALUE)
    return f.builtin("list", f.union(values[:3]))


def _string(r: Reader, node: Node) -> Expr:
    """`'App\\Pages@show'` names a method."""
    if node.end_byte - node.start_byte < 200 and (found := _CALLABLE_TEXT.fullmatch(r.text(node)[1:-1])):
        value = f.Member(found[2] + "()", f.Import(found[1]))
        r.refer_at(value, f.AS_STRING, node.start_byte + 1 + found.start(2), found[2])
    return f.builtin("string")


def _binary(r: Reader, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator, value = r.text(node.child_by_field_name("operator")), r.visit(left)
    if operator != "instanceof":
        other = r.visit(right)
        return f.union([value, other]) if operator == "??" else NOTHING
    around = node.parent
    if around is not None and around.type == "parenthesized_expression":
        around = around.parent
    negated = r.text(left).startswith("!") or (around is not None and around.type == "unary_op_expression")
    if right is not None:
        narrowing.tested(r, r.text(left).lstrip("! "), _type(r, right), not negated)
    return NOTHING


def _branches(r: Reader, node: Node) -> Expr:
    condition, taken = node.child_by_field_name("condition"), node.child_by_field_name("body")
    others = node.children_by_field_name("alternative")
    if taken is None:  # a ?: b
        return f.union([r.visit(each) for each in (condition, *others)])
    return narrowing.branches(r, condition, taken, others, _LEAVING)


def _foreach(r: Reader, node: Node) -> None:
    source, variable, *body = parts(node)
    item = f.Item(f.EACH, r.visit(source))
    if variable.type == "pair":
        r.pattern(parts(variable)[0], NOTHING)
        variable = parts(variable)[-1]
    r.pattern(variable, item)
    r.visit_all(body)


def _catch(r: Reader, node: Node) -> Expr:
    r.pattern(node.child_by_field_name("name"), r.field(node, "type"))
    return r.field(node, "body")


def _argument(r: Reader, node: Node) -> Expr:
    return r.expect(parts(node)[-1], r.expected.pop(node.id, NOTHING)) if parts(node) else NOTHING


DIALECT = Dialect(
    expressions={
        "program": _program,
        "namespace_definition": _namespace,
        "namespace_use_declaration": names.use,
        "include_expression include_once_expression require_expression require_once_expression": _include,
        "comment": _comment,
        "variable_name": _variable,
        "name qualified_name": lambda r, node: names.named(r, node, names.CONSTANT, f.AS_KEY),
        "assignment_expression reference_assignment_expression": _assignment,
        "member_access_expression nullsafe_member_access_expression": _member,
        "class_constant_access_expression scoped_property_access_expression": _static_member,
        "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression": _call,
        "argument": _argument,
        "object_creation_expression": _creation,
        "array_creation_expression": _array,
        "subscript_expression": forms.indexed,
        "binary_expression": _binary,
        "if_statement else_if_clause conditional_expression": _branches,
        "foreach_statement": _foreach,
        "catch_clause": _catch,
        "return_statement": forms.returned,
        "parenthesized_expression clone_expression": forms.last,
        "string": _string,
        "encapsed_string": forms.text_with_parts,
        "named_type": _type,
        "optional_type union_type intersection_type type_list disjunctive_normal_form_type": forms.any_type,
        "declare_statement goto_statement named_label_statement anonymous_function_use_clause": forms.skip,
        **definitions.HANDLERS,
    },
    pattern=_pattern,
    contextual=frozenset({"argument", "anonymous_function", "arrow_function"}),
)

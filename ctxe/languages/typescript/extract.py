"""The expressions and statements of TypeScript and JavaScript."""

from tree_sitter import Node

from ctxe.languages.typescript import components, definitions, lazy, modules, stores, types
from ctxe.languages.typescript.types import key_of, literal
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Dialect, Reader

_Narrowed = dict[str, Bound]
_BY_NAME = frozenset({"spyOn", "stub", "spy", "replaceProperty"})
_LEAVING = ("return_statement", "throw_statement", "continue_statement", "break_statement")


def _program(r: Reader, node: Node) -> None:
    if r.language in components.LANGUAGES:
        components.read_component(r, node)
    else:
        r.visit_all(node.named_children)


def _member(r: Reader, node: Node) -> Expr:
    target, name = r.field(node, "object"), node.child_by_field_name("property")
    if (isinstance(target, f.Local) and target.name == "exports") or modules.is_exports(
        r, node.child_by_field_name("object")
    ):
        target = f.Require("")
    return f.Type(target) if r.text(name) == "prototype" else r.member(target, name)


def _subscript(r: Reader, node: Node) -> Expr:
    index = node.child_by_field_name("index")
    if index is not None and index.type == "string" and index.named_child_count == 1:
        return r.member(r.field(node, "object"), index.named_child(0), f.AS_KEY)
    return _indexed(r, node)


_indexed = forms.subscript("object", "index")


def _call(r: Reader, node: Node) -> Expr:
    if known := modules.required(r, node) or lazy.then(r, node) or stores.call(r, node):
        return known
    value = _plain_call(r, node)
    if isinstance(value, f.Call) and value.arguments and lazy.is_component(r, node):
        return lazy.component(r, node, value.arguments[0])
    return value


def _plain_call(r: Reader, node: Node) -> Expr:
    new, since = node.type == "new_expression", len(r.references)
    written = node.child_by_field_name("constructor" if new else "function")
    awaited = written is not None and written.type == "await_expression"  # how `await f<T>()` is parsed
    callee = r.visit(written.named_child(0) if written and awaited else written)
    if isinstance(callee, f.Super) and written is not None:
        callee = r.refer(f.Member(f.CONSTRUCTOR, callee), written, f.AS_VALUE, "super")
    given = node.child_by_field_name("arguments")
    arguments = parts(given) if given is None or given.type == "arguments" else [given]
    value = forms.call(
        r,
        callee,
        since,
        arguments,
        generics=forms.type_arguments(r, node.child_by_field_name("type_arguments")),
        result=r.expected.pop(node.id, NOTHING),
        kind=f.AS_NEW if new else f.AS_CALL,
        spread=any(each.type == "spread_element" for each in arguments) or given in arguments,
    )
    if f.name_of(callee) in _BY_NAME and len(arguments) > 1 and arguments[1].type == "string":
        for content in arguments[1].named_children[:1]:
            r.member(value.arguments[0], content, f.AS_STRING)
    return f.Await(value) if awaited else value


def _object(r: Reader, node: Node) -> Expr:
    expected, entries = r.expected.pop(node.id, NOTHING), parts(node)
    for entry in entries[:8] if expected is not NOTHING else ():
        if entry.type == "pair" and (text := literal(r, entry.child_by_field_name("value"))) is not None:
            expected = f.Narrow(key_of(r, entry.child_by_field_name("key")), (text,), True, expected)
    members: list[tuple[str, Expr]] = []
    spreads: list[Expr] = []
    for entry in entries:
        if entry.type == "spread_element":
            spreads.append(forms.last(r, entry))
            continue
        key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
        name, wanted, index = key_of(r, key), NOTHING, r.symbol(key)
        if expected is not NOTHING:
            wanted = r.member(expected, key, f.AS_KEY, name)
        if entry.type == "method_definition":
            if wanted is not NOTHING:
                r.expected[entry.id] = wanted
            value = definitions.function(r, entry, index, expected)
        elif entry.type == "pair":
            value = definitions.define(r, index, entry.child_by_field_name("value"), wanted)
        else:
            value = r.use(entry)
        if wanted is not NOTHING and (index is not None or isinstance(value, f.Local | f.Symbol)):
            r.implementations.append(f.Implementation(value if index is None else f.Symbol(index), wanted))
        exported = r.state(modules.Exported).id == node.id
        members.append((name, f.Symbol(index) if index is not None else value if exported else f.Value(value)))
    return f.object_of(members[:200], spreads)


def _pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    kind = node.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        r.declare(node, value, how)
    elif kind == "object_pattern":
        for each in parts(node):
            inner = each.child_by_field_name("key") or each.child_by_field_name("left") or each
            if each.type == "rest_pattern":
                r.pattern(each.named_child(0), value)
                continue
            held = r.member(value, inner, f.AS_IMPORT if how == NAMED else f.AS_KEY, key_of(r, inner))
            r.pattern(each.child_by_field_name("value") or each, held, NAMED if how == NAMED else INFERRED)
    elif kind == "array_pattern":
        for position, each in enumerate(parts(node)):
            r.pattern(each, f.Item(position, value))
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        r.field(node, "right")
        r.pattern(node.child_by_field_name("left"), value, how)
    elif kind == "rest_pattern":
        r.pattern(node.named_child(0), NOTHING)
    else:
        r.visit(node)


def _assignment(r: Reader, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is not None and left.type == "member_expression":
        return definitions.assign_member(r, node, left, right)
    target = r.visit(left)
    value = r.expect(right, target)
    name = r.text(left) if left is not None and left.type == "identifier" else ""
    if (holder := r.find(name)) and holder.names[name] == Bound(NOTHING, INFERRED):
        holder.names[name] = Bound(value, INFERRED)
    return value


def _as(r: Reader, node: Node) -> Expr:
    nodes = parts(node)
    if len(nodes) < 2:  # as const
        return forms.last(r, node)
    if node.type == "type_assertion":
        nodes = [nodes[1], *parts(nodes[0])]
    written = r.type(nodes[-1])
    value = r.expect(nodes[0], written)
    return value if node.type == "satisfies_expression" else written


def _compared(r: Reader, subject: Node | None, texts: list[str], equal: bool) -> _Narrowed:
    """What comparing `variable.member` with strings says about the variable."""
    while subject is not None and subject.type == "parenthesized_expression":
        subject = subject.named_child(0)
    if subject is None or subject.type != "member_expression":
        return {}
    name, member = r.text(subject.child_by_field_name("object")), r.text(subject.child_by_field_name("property"))
    if (variable := r.variable(name)) is None:
        return {}
    return {name: Bound(f.Narrow(member, tuple(texts), equal, variable), TYPED)}


def _narrowed(r: Reader, test: Node | None, holds: bool, depth: int = 0) -> _Narrowed:
    if test is None or depth > 12:
        return {}
    operator = r.text(test.child_by_field_name("operator"))
    if test.type == "parenthesized_expression" or operator == "!":
        return _narrowed(r, test.named_child(0), holds != (operator == "!"), depth + 1)
    if test.type == "member_expression":
        return _compared(r, test, ["false" if holds else "true"], False)
    left, right = test.child_by_field_name("left"), test.child_by_field_name("right")
    if operator == ("&&" if holds else "||"):
        first, outer = _narrowed(r, left, holds, depth + 1), r.enter()
        r.scope.names.update(first)
        both = first | _narrowed(r, right, holds, depth + 1)
        r.scope = outer
        return both
    if operator in ("&&", "||"):
        one, other = _narrowed(r, left, holds, depth + 1), _narrowed(r, right, holds, depth + 1)
        return {name: Bound(f.union([one[name].value, other[name].value]), TYPED) for name in one if name in other}
    if operator in ("===", "==", "!==", "!=") and (text := literal(r, right)) is not None:
        return _compared(r, left, [text], holds == (operator[0] == "="))
    if operator == "instanceof" and holds and r.variable(r.text(left)):
        return {r.text(left): Bound(f.Type(r.read_again(right)), TYPED)}
    return {}


def _assuming(r: Reader, narrowed: _Narrowed, node: Node | None, expected: Expr = NOTHING) -> Expr:
    outer = r.enter()
    r.scope.names.update(narrowed)
    value = r.expect(node, expected)
    r.scope = outer
    return value


def _branches(r: Reader, node: Node) -> Expr:
    expected, test = r.expected.pop(node.id, NOTHING), node.child_by_field_name("condition")
    r.visit(test)
    last = body = node.child_by_field_name("consequence")
    otherwise = _narrowed(r, test, False)
    taken = _assuming(r, _narrowed(r, test, True), body, expected)
    value = f.union([taken, _assuming(r, otherwise, node.child_by_field_name("alternative"), expected)])
    if otherwise and body is not None and body.type == "statement_block":
        last = (parts(body) or [body])[-1]
    if last is not None and last.type in _LEAVING and r.scope.table is None:
        r.scope.names.update(otherwise)
    return value


def _switch(r: Reader, node: Node) -> None:
    subject = node.child_by_field_name("value")
    r.visit(subject)
    r.enter()
    texts: list[str | None] = []
    for case in parts(node.child_by_field_name("body")):
        r.field(case, "value")
        texts.append(literal(r, case.child_by_field_name("value")))
        if body := case.children_by_field_name("body"):
            around = r.enter()
            if None not in texts:
                r.scope.names.update(_compared(r, subject, [each for each in texts if each], True))
            r.visit_all(body)
            r.scope, texts = around, []


def _binary(r: Reader, node: Node) -> Expr:
    expected, operator = r.expected.pop(node.id, NOTHING), r.text(node.child_by_field_name("operator"))
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    value = r.expect(left, expected)
    if operator == "&&":
        return _assuming(r, _narrowed(r, left, True), right, expected)
    if operator in ("||", "??"):
        return f.union([value, _assuming(r, _narrowed(r, left, False), right, expected)])
    r.visit(right)
    return NOTHING


def _for(r: Reader, node: Node) -> None:
    r.enter()
    value = r.field(node, "right")
    each = f.Item(f.EACH, value) if forms.child(node, "of") else f.builtin("string")
    variable = node.child_by_field_name("left") or node.child_by_field_name("parameter")
    r.pattern(variable, NOTHING if value is NOTHING else each)
    r.field(node, "body")


def _element(r: Reader, node: Node) -> None:
    """A JSX tag calls its component with its attributes."""
    name, since = node.child_by_field_name("name"), len(r.references)
    component = r.visit(name) if name and (name.type != "identifier" or r.text(name)[:1].isupper()) else NOTHING
    r.mark(component, f.AS_CALL, since)
    for attribute in node.children_by_field_name("attribute"):
        nodes = parts(attribute)
        wanted = NOTHING
        if attribute.type == "jsx_attribute" and component is not NOTHING:
            wanted = r.member(f.parameter_of(component, 0), nodes[0], f.AS_KEY)
        for each in nodes:
            r.expect(each, wanted)


DIALECT = Dialect(
    expressions={
        "program": _program,
        "identifier shorthand_property_identifier": forms.name,
        "this": forms.this,
        "super": forms.parent_type,
        "member_expression": _member,
        "subscript_expression": _subscript,
        "call_expression new_expression": _call,
        "instantiation_expression": forms.first,
        "object": _object,
        "array": forms.sequence,
        "spread_element": lambda r, node: f.Item(f.EACH, forms.last(r, node)),
        "string": forms.scalar("string"),
        "number": forms.scalar("number"),
        "regex": forms.scalar("RegExp"),
        "template_string": forms.text_with_parts,
        "comment jsx_closing_element": forms.skip,
        "parenthesized_expression non_null_expression sequence_expression jsx_expression": forms.last,
        "await_expression": forms.awaited,
        "as_expression satisfies_expression type_assertion": _as,
        "assignment_expression": _assignment,
        "binary_expression": _binary,
        "if_statement ternary_expression": _branches,
        "switch_statement": _switch,
        "for_in_statement catch_clause": _for,
        "statement_block for_statement": forms.statements,
        "return_statement": forms.returned,
        "yield_expression": forms.yielded,
        "jsx_opening_element jsx_self_closing_element": _element,
        **types.HANDLERS,
        **definitions.HANDLERS,
        **modules.HANDLERS,
    },
    types={"member_expression": forms.as_type(_member)},
    pattern=_pattern,
    hoists=True,
    contextual=frozenset(
        {"object", "array", "arrow_function", "function_expression", "generator_function", "parenthesized_expression"}
        | {"ternary_expression", "binary_expression", "jsx_expression", "as_expression", "call_expression"}
    ),
)

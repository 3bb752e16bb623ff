"""Dart's expressions and statements. In the tree, `a.b(c)` is three siblings: a name and two selectors."""

from collections.abc import Sequence

from tree_sitter import Node

from ctxe.languages.dart import definitions
from ctxe.languages.dart.definitions import TYPE_PARTS, type_in, types_in
from ctxe.syntax import facts as f
from ctxe.syntax import forms, narrowing
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import child, parts
from ctxe.syntax.reader import TYPED, Dialect, Reader

_MEMBERS = ("unconditional_assignable_selector", "conditional_assignable_selector", "cascade_selector")
_LEAVING = ("return_statement", "throw_expression", "continue_statement", "break_statement")
# These hand out an instance of their type argument: Provider, Bloc and get_it.
_LOCATORS = frozenset({"read", "watch", "of", "get", "getIt", "locator", "sl"})


def _siblings(r: Reader, nodes: Sequence[Node], value: Expr = NOTHING) -> Expr:
    """Read nodes side by side, and return the value of the last expression among them."""
    since = len(r.references)
    for each in nodes:
        inner = next(iter(parts(each)), None) if each.type == "selector" else each
        if inner is None or inner.type == "nullable_type":  # `!`
            continue
        if inner.type in _MEMBERS:
            since, name = len(r.references), child(inner, "identifier")
            value = r.member(value, name) if name else f.Item(f.ANY_ITEM, value)
            r.visit(child(inner, "index_selector"))
        elif inner.type in ("argument_part", "arguments"):
            value = _call(r, value, since, inner)
        elif inner.type == "cascade_section":
            _siblings(r, parts(inner), value)
        elif inner.type == "type_arguments":
            types_in(r, parts(inner))
        else:
            since = len(r.references)
            value = r.visit(inner)
    return value


def _inside(r: Reader, node: Node) -> Expr:
    nodes = parts(node)
    if len(nodes) == 1 and node.id in r.expected:
        return r.expect(nodes[0], r.expected.pop(node.id))
    return _siblings(r, nodes)


def _no_value(r: Reader, node: Node) -> None:
    _siblings(r, parts(node))


def _call(r: Reader, callee: Expr, since: int, node: Node) -> Expr:
    given = types_in(r, parts(child(node, "type_arguments")))
    arguments = parts(child(node, "arguments") or node)
    name = f.name_of(callee)
    for each in arguments:
        label = child(child(each, "label"), "identifier") if each.type == "named_argument" else None
        if label is not None and name[:1].isupper():  # often a field's name
            r.member(callee, label, f.AS_KEY)
    value = forms.call(r, callee, since, arguments, generics=f.builtin("tuple", *given) if given else NOTHING)
    return given[0] if given and name in _LOCATORS else value


def _program(r: Reader, node: Node) -> None:
    definitions.declarations(r, parts(node))
    for index, draft in enumerate(r.symbols):
        if draft.container == f.FILE:
            r.put(f.EXPORTS, draft.definition.name, f.Symbol(index))


def _creation(r: Reader, node: Node) -> Expr:
    since = len(r.references)
    created = type_in(r, parts(node))
    if not isinstance(created, f.Type):
        _no_value(r, node)
        return NOTHING
    name = child(node, "identifier")
    callee = r.member(created.of, name) if name else created.of
    _call(r, callee, since, child(node, "arguments") or node)
    return created


def _declare(r: Reader, nodes: Sequence[Node], written: Expr) -> None:
    """A variable's name, and then the parts of its value."""
    value = _siblings(r, nodes[1:])
    r.declare(nodes[0] if nodes else None, f.known(written, value), TYPED)


def _variable(r: Reader, node: Node) -> None:
    _declare(r, parts(node), r.expected.pop(node.id, NOTHING))


def _variables(r: Reader, node: Node) -> None:
    written = type_in(r, parts(node))
    name = node.child_by_field_name("name")
    rest = [each for each in parts(node) if name is not None and each.start_byte >= name.start_byte]
    _declare(r, [each for each in rest if each.type != "initialized_identifier"], written)
    for each in rest:
        if each.type == "initialized_identifier":
            r.expect(each, written)


def _loop(r: Reader, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        written = type_in(r, parts(node))
        item = f.Item(f.EACH, _siblings(r, [each for each in parts(node) if each.start_byte >= name.end_byte]))
        r.pattern(name, f.known(written, item))
    else:
        _no_value(r, node)


def _block(r: Reader, node: Node) -> None:
    r.enter()
    _siblings(r, parts(node))


def _try(r: Reader, node: Node) -> None:
    caught = NOTHING
    for each in parts(node):
        if each.type == "type_identifier":
            caught = type_in(r, [each])
        elif each.type == "catch_clause":
            for position, name in enumerate(parts(child(each, "catch_parameters"))):
                r.pattern(name, NOTHING if position else caught)
            caught = NOTHING
        else:
            r.visit(each)


def _typed_name(r: Reader, node: Node) -> None:
    r.pattern(child(node, "identifier"), type_in(r, parts(node)))


def _closure(r: Reader, node: Node) -> Expr:
    listed = definitions.parameters(r, node.child_by_field_name("parameters"))
    return forms.function(r, node, None, listed, None, node.child_by_field_name("body"))


def _return(r: Reader, node: Node) -> None:
    r.frame.returned.append(_siblings(r, parts(node)))


def _test(r: Reader, node: Node) -> Expr:
    *subject, test = parts(node)
    _siblings(r, subject)
    written = type_in(r, parts(test))
    if test.type == "type_test" and len(subject) == 1:
        narrowing.tested(r, r.text(subject[0]), written, not r.text(test).startswith("is!"))
    return written if test.type == "type_cast" else NOTHING


def _if(r: Reader, node: Node) -> None:
    taken = node.child_by_field_name("consequence")
    condition = [each for each in parts(node) if taken is None or each.end_byte <= taken.start_byte]
    if len(condition) == 1:
        narrowing.branches(r, condition[0], taken, node.children_by_field_name("alternative"), _LEAVING)
    else:
        _no_value(r, node)


def _list(r: Reader, node: Node) -> Expr:
    given = types_in(r, parts(child(node, "type_arguments")))
    last = _siblings(r, [each for each in parts(node) if each.type not in TYPE_PARTS])
    return f.builtin("map", *given) if len(given) == 2 else f.builtin("list", given[0] if given else last)


def _initializer(r: Reader, node: Node) -> None:
    """`field = value`, `super.named(…)` or `this(…)`, after a constructor's parameters."""
    first, *rest = parts(node) or [node]
    if node.type == "field_initializer":
        names = [each for each in (first, *rest) if each.type != "this"]
        r.member(r.scope.this, names[0])
        _siblings(r, names[1:])
    elif first.type in ("this", "super"):
        target, name, since = r.visit(first), child(node, "identifier"), len(r.references)
        callee = r.member(target, name) if name else r.refer(f.Member(f.CONSTRUCTOR, target), first, f.AS_CALL)
        _call(r, callee, since, child(node, "arguments") or first)
    else:
        _no_value(r, node)


def _named_argument(r: Reader, node: Node) -> None:
    _siblings(r, parts(node)[1:])


DIALECT = Dialect(
    expressions={
        "program": _program,
        "identifier identifier_dollar_escaped": forms.name,
        "type_identifier": forms.type_name,
        "this": forms.this,
        "super": forms.parent_type,
        "argument parenthesized_expression unary_expression assignable_expression function_body "
        "function_expression_body conditional_expression if_null_expression": _inside,
        "named_argument": _named_argument,
        "await_expression": lambda r, node: f.Await(_inside(r, node)),
        "new_expression const_object_expression constructor_invocation": _creation,
        "initialized_variable_definition": _variables,
        "initialized_identifier static_final_declaration": _variable,
        "for_loop_parts": _loop,
        "block for_statement for_element switch_statement_case switch_expression_case": _block,
        "try_statement": _try,
        "variable_pattern": _typed_name,
        "function_expression": _closure,
        "return_statement": _return,
        "type_test_expression type_cast_expression": _test,
        "if_statement": _if,
        "list_literal set_or_map_literal": _list,
        "initializer_list_entry field_initializer redirection": _initializer,
        "comment documentation_comment label break_statement continue_statement": forms.skip,
        **definitions.HANDLERS,
    },
    otherwise=_no_value,
    contextual=frozenset({"argument", "function_expression", "initialized_identifier", "static_final_declaration"}),
)

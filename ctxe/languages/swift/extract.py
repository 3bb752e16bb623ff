"""Swift's expressions."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from ctxe.languages.swift import definitions, labels, library, operands, patterns, types
from ctxe.languages.swift.operands import Operand, is_implicit_member
from ctxe.languages.swift.types import metatype, name_in
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import NAMED, Dialect, Reader, Reference

_COMPARING = frozenset({"==", "!=", "<", ">", "<=", ">=", "~="})
_TESTS = _COMPARING | {"&&", "||", "is", "===", "!=="}
_BUILT_IN = frozenset({"?", ":", "??", "&&", "||", "is", "as", "as?", "as!"})
_CHAINS = (*operands.CHAINED, *operands.PREFIXED, *operands.JOINED)
_KEYWORDS = ("defer", "return", "yield", "_")  # which the grammar may take for names
_BOOLEAN = f.builtin("boolean")


class _Arguments(NamedTuple):
    labels: list[str]
    label_nodes: list[Node | None]
    values: list[Node | None]
    is_subscript: bool
    used: int  # suffixes: a trailing closure may be in one of its own


def _arguments(r: Reader, suffixes: Sequence[Node]) -> _Arguments | None:
    """Those of the call that these suffixes start with."""
    if not suffixes or suffixes[0].type == "navigation_suffix":
        return None
    listing = child(suffixes[0], "value_arguments")
    is_subscript, found = child(listing, "[") is not None, list[tuple[str, Node | None, Node | None]]()
    for each in parts(listing):
        names = [it for it in parts(each) if it.type == "value_argument_label"]
        value = each.child_by_field_name("value")
        found += [(name_in(r, it), it, value) for it in names] or [(labels.NONE, None, value)]
    goes_on = (
        listing and suffixes[1:] and suffixes[1].type == "call_suffix" and not child(suffixes[1], "value_arguments")
    )
    used, label = 2 if goes_on else 1, labels.TRAILING
    for each in (it for suffix in suffixes[:used] for it in parts(suffix)):
        if each.type == "simple_identifier":
            label = name_in(r, each)
        elif each.type == "lambda_literal":
            found.append((label, None, each))
    return _Arguments([it[0] for it in found], [it[1] for it in found], [it[2] for it in found], is_subscript, used)


def _from_the_first(callee: Expr, label: str, first: Expr) -> Expr | None:
    """What a later argument of XCTest's or SwiftUI's functions is, given their first."""
    is_made = isinstance(callee, f.Member) and callee.name.startswith("init(")
    name = f.name_of(callee.of if isinstance(callee, f.Member) and is_made else callee)
    if name.startswith("XCTAssert"):
        return first
    if label == labels.TRAILING and name.startswith(("ForEach(_", "List(_")):
        return f.Function(NOTHING, (f.Member(library.EACH, first),))
    if label == labels.TRAILING and name.startswith(("onChange(of", "sheet(item", "fullScreenCover(item")):
        return f.Function(NOTHING, (first, first))
    return None


def _call(r: Reader, callee: Expr, given: _Arguments, generics: Expr = NOTHING) -> f.Call[Expr]:
    values: list[Expr] = []
    for at, each in enumerate(given.values):
        wanted: Expr = f.Argument(at, -1, callee, generics, NOTHING, tuple(values[:4]))
        values.append(r.expect(each, (values and _from_the_first(callee, given.labels[at], values[0])) or wanted))
    return f.Call(len(values), callee, generics, tuple(values[:8]))


def _make(r: Reader, maker: Expr, at: Node, name: str, given: _Arguments, generics: Expr = NOTHING) -> Expr:
    """A call of a type, which calls an initialiser. One that is not written takes the properties by their names."""
    callee = f.Member(labels.call_name("init", given.labels), maker)
    call = _call(r, callee, given, generics)
    r.references.append(Reference(call, f.AS_CALL if name == "init" else f.AS_IMPLIED, at.start_byte, name, call.count))
    made = f.Member(library.MEMBERWISE, callee)
    for label in filter(None, given.label_nodes):
        r.member(made, label, f.AS_KEY, name_in(r, label))
    if name in ("Array", "Set") and given.labels == [labels.NONE]:
        return f.builtin("list", f.Member(library.EACH, call.arguments[0]))
    return call


def _unwrapped(r: Reader, node: Node) -> str:
    """`$name` is a binding of the property `name`, and has its members."""
    name = name_in(r, node)
    return name[1:] if name[:1] == "$" and name[1:].isidentifier() else name


def _named(r: Reader, holder: Expr | None, node: Node, given: _Arguments | None) -> Expr:
    """A name, bare or after a value, with the call of it if there is one."""
    name = _unwrapped(r, node)
    label = name if given is None else labels.call_name(name, given.labels)
    if holder is not None and name == "init" and given is not None:
        return _make(r, holder, node, name, given)
    named = f.Member(label, holder) if holder is not None else types.bare(r, label)
    bound = r.look_up(name) if holder is None else None
    if bound and bound.how != NAMED and _may_be_called(name, given):
        if name[:1].isupper():  # a type variable
            return metatype(bound.value) if given is None else _make(r, metatype(bound.value), node, name, given)
        return bound.value if given is None else _call(r, bound.value, given)
    if bound and bound.how == NAMED:
        named = bound.value if given is None else f.Member(labels.call_name("", given.labels), f.Value(bound.value))
        return _local(r, bound.value, named, node, given)
    return _reference(r, named, node, given)


def _may_be_called(name: str, given: _Arguments | None) -> bool:
    """A closure takes no labels, so a call with some is of a function that the variable does not hide."""
    return given is None or name[:1].isupper() or not any(given.label_nodes)


def _local(r: Reader, symbol: Expr, arranged: Expr, node: Node, given: _Arguments | None) -> Expr:
    """A function or a type that is declared inside a function."""
    name = name_in(r, node)
    r.refer(symbol, node, f.AS_VALUE if given is None else f.AS_CALL, name)
    if given is None:
        return symbol
    return _make(r, symbol, node, name, given) if name[:1].isupper() else _call(r, arranged, given)


def _reference(r: Reader, named: Expr, node: Node, given: _Arguments | None) -> Expr:
    name = _unwrapped(r, node)
    start = node.start_byte + (name != name_in(r, node))
    r.references.append(reference := Reference(named, f.AS_VALUE, start, name))
    if given is None:
        return named
    value = _make(r, named, node, name, given) if name.lstrip("_")[:1].isupper() else _call(r, named, given)
    reference.value = f.Call(len(given.values), named, NOTHING, value.arguments if isinstance(value, f.Call) else ())
    is_called = all(given.values)  # `move(to:)` only names the function
    reference.kind, reference.count = (f.AS_CALL, len(given.values)) if is_called else (f.AS_VALUE, -1)
    return value if is_called else named


def _start(r: Reader, node: Node, given: _Arguments | None, expected: Expr) -> tuple[Expr, bool]:
    """The value of an operand's base, and whether that includes the call after it."""
    if is_implicit_member(node) and (name := child(node, "simple_identifier")):
        return _named(r, f.Member(library.STATICS, expected), name, given), True
    if node.type == "key_path_expression":
        root = child(node, "type_identifier")
        return r.type(root) if root else NOTHING if expected is NOTHING else f.Member(library.ROOT, expected), False
    if node.type != "simple_identifier":
        return NOTHING if node.type in _CHAINS else r.expect(node, expected), False
    if r.text(node) in _KEYWORDS:
        return NOTHING, False
    if r.text(node) == "Self":
        own = metatype(types.own_type(r))
        return own if given is None else _make(r, own, node, "Self", given), True
    if r.text(node) == "type" and given is not None and given.labels == ["of"]:
        return metatype(r.visit(given.values[0])), True
    return _named(r, None, node, given), True


def _operand(r: Reader, operand: Operand, expected: Expr) -> Expr:
    _, base, suffixes = operand
    given = _called(r, suffixes)
    if base.type == "array_literal" and suffixes and r.text(suffixes[0]) == ".contains":  # `[.a, .b].contains(kind)`
        sought = _arguments(r, suffixes[1:])
        expected = f.builtin("list", r.read_again(sought.values[0])) if sought and sought.values else NOTHING
    value, is_called = _start(
        r, base, given, f.Function(expected) if given and base.type == "lambda_literal" else expected
    )
    at = given.used if given and is_called else 0
    while at < len(suffixes):
        if given := _arguments(r, suffixes[at:]):
            value, at = _applied(r, value, base if not at else None, suffixes[at], given), at + given.used
            continue
        name, given = suffixes[at].child_by_field_name("suffix"), _called(r, suffixes[at + 1 :])
        at += 1
        if name is not None and name.type == "integer_literal":
            value = f.Member(r.text(name), value)
        elif name is not None and r.text(name) != "self":
            value, at = _named(r, value, name, given), at + (given.used if given else 0)
    return f.Function(value, (NOTHING,), most=1) if base.type == "key_path_expression" else value


def _called(r: Reader, suffixes: Sequence[Node]) -> _Arguments | None:
    given = _arguments(r, suffixes)
    is_optional = given is not None and r.source[suffixes[0].start_byte - 1] == ord("?")  # so it is a closure
    return None if given is None or given.is_subscript or is_optional else given


def _applied(r: Reader, value: Expr, base: Node | None, suffix: Node, given: _Arguments) -> Expr:
    """A subscript, or a call of what has no name."""
    if not given.is_subscript:
        if base is not None and base.type in ("array_literal", "dictionary_literal") and isinstance(value, f.Builtin):
            _call(r, NOTHING, given)
            return f.builtin(value.name, *map(f.Type, value.arguments))
        return _call(r, value, given)
    call = _call(r, f.Member(labels.call_name("subscript", given.labels), value), given)
    r.references.append(Reference(call, f.AS_IMPLIED, suffix.start_byte, "subscript", call.count))
    is_slice = any(each and "range" in each.type for each in given.values)
    return f.FirstKnown((f.Member(library.SLICE, value), call)) if is_slice else call


def _expression(r: Reader, node: Node) -> Expr:
    expected, listed = r.expected.pop(node.id, NOTHING), operands.operands(node)
    signs = [r.text(each.operator) for each in listed]
    values: list[Expr] = []
    for at, (sign, each) in enumerate(zip(signs, listed, strict=True)):
        if sign == ">" and "<" in signs[:at] and r.source[each.base.start_byte - 1 : each.base.start_byte + 1] == b">.":
            opened = at - signs[at::-1].index("<")  # `Type<Argument>.member` is taken for two comparisons
            values.append(_operand(r, each, f.Type(values[opened - 1], tuple(map(f.Type, values[opened:])))))
            signs[opened : at + 1], values[opened - 1] = [""] * (at + 1 - opened), values[-1]
            continue
        values.append(_operand(r, each, _wanted(signs, values, expected)))
        if each.operator is not None and sign not in _BUILT_IN and r.text(each.base) != "nil":
            _operator(r, each.operator, values[-2], values[-1])
    return _result(signs, values)


def _wanted(signs: Sequence[str], before: Sequence[Expr], expected: Expr) -> Expr:
    """The type of the next operand."""
    sign = signs[len(before)]
    if sign in ("", "?") or (sign == ":" and expected is not NOTHING):
        return expected
    if sign == "??" and expected is not NOTHING:
        return f.FirstKnown((before[-1], expected))
    return NOTHING if sign in ("&&", "||") else before[-1]


def _operator(r: Reader, sign: Node, left: Expr, right: Expr) -> None:
    if left is not NOTHING and not isinstance(left, f.Builtin):
        callee = f.Member(labels.call_name(r.text(sign), [labels.NONE] * 2), metatype(left))
        r.refer(f.Call(2, callee, NOTHING, (left, right)), sign, f.AS_IMPLIED)


def _result(signs: Sequence[str], values: Sequence[Expr]) -> Expr:
    if "?" in signs:
        branches = (value for sign, value in zip(signs, values, strict=True) if sign in ("?", ":"))
        return f.FirstKnown(tuple(branches))
    if _TESTS.intersection(signs):
        return _BOOLEAN
    if casts := [value for sign, value in zip(signs, values, strict=True) if sign.startswith("as")]:
        return casts[-1]
    if "..<" in signs or "..." in signs:
        return f.builtin("Range" if "..<" in signs else "ClosedRange", values[0])
    return f.FirstKnown(tuple(values[:3])) if "??" in signs else values[0]


def _assignment(r: Reader, node: Node) -> None:
    target = r.field(node, "target")
    value, sign = r.expect(node.child_by_field_name("result"), target), node.child_by_field_name("operator")
    if sign is not None and sign.type != "=":
        _operator(r, sign, target, value)


def _constructed(r: Reader, node: Node) -> Expr:
    """`Type<Argument>(…)`."""
    since, written = len(r.references), node.child_by_field_name("constructed_type")
    made, given = r.type(written), _arguments(r, parts(node)[1:])
    reference = r.mark(made, f.AS_CALL, since)
    if given is None or written is None:
        return made
    generics = f.builtin("tuple", *made.arguments) if isinstance(made, f.Type) else NOTHING
    _make(r, metatype(made), written, reference.name if reference else "Self", given, generics)
    return made


def _lambda(r: Reader, node: Node) -> Expr:
    expected, signature = r.expected.get(node.id, NOTHING), child(node, "lambda_function_type")
    r.enter()
    for each in parts(child(node, "capture_list")):
        if (name := each.child_by_field_name("name")) is not None and r.text(name) != "self":
            r.bind(r.text(name), r.visit(each.child_by_field_name("value") or name))
    listed = parts(child(signature, "lambda_function_type_parameters"))
    body = child(node, "statements")
    names = [r.text(each) for each in listed] or [f"${at}" for at in range(2 if "$1" in r.text(body) else 1)]
    given = [f.Member(library.parameter(at, len(names)), expected) for at in range(len(names))]
    for shorthand, value in zip(names, given, strict=True) if not listed else ():
        r.bind(shorthand, value)
    parameters = [_closure_parameter(each, value) for each, value in zip(listed, given, strict=False)]
    result = next(filter(types.is_type, parts(signature)), None)
    return forms.function(r, node, None, parameters, result, body)


def _closure_parameter(node: Node, value: Expr) -> Parameter:
    names = [each for each in parts(node) if each.type == "simple_identifier"]
    return Parameter(names[-1] if names else None, next(filter(types.is_type, parts(node)), None), value=value)


def _statements(r: Reader, node: Node) -> Expr:
    """A lone expression is their value."""
    expected, listed = r.expected.pop(node.id, NOTHING), forms.statements_in(node)
    r.enter()
    definitions.hoist(r, listed)
    if len(listed) == 1:
        return r.expect(listed[0], expected)
    r.visit_all(listed)
    return NOTHING


def _jump(r: Reader, node: Node) -> None:
    if child(node, "return"):
        forms.returned(r, node)
    elif not child(node, "break", "continue"):
        r.visit_all(parts(node))


def _tuple(r: Reader, node: Node) -> Expr:
    expected, listed = r.expected.pop(node.id, NOTHING), node.children_by_field_name("value")
    listed = [each for each in listed if each.is_named]
    if len(listed) == 1:
        return r.expect(listed[0], expected)
    named = [
        each.prev_named_sibling if each.prev_sibling and each.prev_sibling.type == ":" else None for each in listed
    ]
    wanted = [NOTHING if expected is NOTHING else f.Member(str(at), expected) for at in range(len(listed))]
    return types.tuple_of([r.text(each) for each in named], list(map(r.expect, listed, wanted)))


def _array(r: Reader, node: Node) -> Expr:
    expected = r.expected.pop(node.id, NOTHING)
    item = NOTHING if expected is NOTHING else f.Member(library.LISTED, expected)
    values: list[Expr] = []
    for each in parts(node):
        values.append(r.expect(each, f.known(item, values[0] if values else NOTHING)))
    return f.builtin("list", f.FirstKnown(tuple(values[:3])))


def _dictionary(r: Reader, node: Node) -> Expr:
    entry = f.Member(library.EACH, r.expected.pop(node.id, NOTHING))
    wanted = (f.Member("0", entry), f.Member("1", entry))
    values = [r.expect(each, wanted[at % 2]) for at, each in enumerate(parts(node))]
    return f.builtin("map", *values[:2])


def _macro(r: Reader, node: Node) -> None:
    r.visit_all(parts(node)[1:])


_VALUED = (
    "lambda_literal statements function_body computed_property computed_getter tuple_expression array_literal "
    "dictionary_literal if_statement switch_statement"
)

DIALECT = Dialect(
    expressions={
        " ".join(("simple_identifier", "key_path_expression", *_CHAINS)): _expression,
        "self_expression": forms.this,
        "super_expression": forms.parent_type,
        "assignment": _assignment,
        "constructor_expression": _constructed,
        "lambda_literal": _lambda,
        "statements": _statements,
        "control_transfer_statement": _jump,
        "function_body computed_property": forms.last,
        "tuple_expression": _tuple,
        "array_literal": _array,
        "dictionary_literal": _dictionary,
        "macro_invocation": _macro,
        "line_string_literal multi_line_string_literal raw_string_literal": forms.text_with_parts,
        "integer_literal": forms.scalar("int"),
        "boolean_literal": forms.scalar("boolean"),
        "comment multiline_comment directive value_argument_label availability_condition statement_label "
        "operator_declaration precedence_group_declaration macro_declaration": forms.skip,
        **types.HANDLERS,
        **patterns.HANDLERS,
        **definitions.HANDLERS,
    },
    contextual=frozenset((*_VALUED.split(), *_CHAINS)),
)

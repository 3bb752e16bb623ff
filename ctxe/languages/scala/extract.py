"""Scala's expressions."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.scala import calls, definitions, is_compound_assignment, library, names, patterns
from ctxe.languages.scala.names import TERM, WITH_ARGUMENTS, name_in
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import Dialect, Reader

_BY_PRECEDENCE = ("|", "^", "&", "=!", "<>", ":", "+-", "*/%")  # the first character of an operator, loosest first
_TESTS = frozenset({"==", "!=", "&&", "||", "<=", ">=", "eq", "ne"})
_BOOLEAN = f.builtin("boolean")


def _file(r: Reader, node: Node) -> None:
    names.add_layer(r, names.PACKAGE, f.Import(""))
    r.visit_all(node.named_children)
    definitions.pair_companions(r, f.FILE)


def _name(r: Reader, node: Node) -> Expr:
    if (text := r.text(node)) in ("this", "super"):
        return r.scope.this if text == "this" else f.Super(r.scope.this)
    return NOTHING if text == "???" else names.use(r, node, TERM, f.AS_VALUE)


def _field(r: Reader, node: Node) -> Expr:
    holder, name = node.child_by_field_name("value"), node.child_by_field_name("field")
    if name is None or holder is None:
        return NOTHING
    if r.text(name) in ("this", "super") and holder.type == "identifier":
        outer = f.Type(f.First((names.use(r, holder, "", f.AS_TYPE), names.bare(r, name_in(r, holder) + TERM))))
        return outer if r.text(name) == "this" else f.Super(outer)
    value = r.visit(holder)
    if (text := r.text(name))[:1] == "_" and text[1:].isdigit():
        return f.FirstKnown((f.Item(int(text[1:]) - 1, value), f.Member(text + TERM, value)))
    return value if text == "nn" else names.member(r, value, name, TERM, f.AS_VALUE)


def _name_of(node: Node) -> Node | None:
    """The last name in a callee."""
    name = node.child_by_field_name("field") or node
    return name if name.type in ("identifier", "operator_identifier") else None


def _generic(r: Reader, node: Node) -> Expr:
    """`value.name[Type]`, with no arguments after it."""
    written = parts(node)[0]
    name = r.text(_name_of(written))
    if name in ("asInstanceOf", "isInstanceOf", "classOf", "implicitly", "summon", "mock", "super"):
        value = r.visit(written if name == "super" else written.child_by_field_name("value"))
        cast = forms.last_type(r, parts(node)[-1])
        results = {"isInstanceOf": _BOOLEAN, "classOf": f.builtin("Class", cast), "super": value}
        return results.get(name, cast)
    callee, generics = r.visit(written), forms.type_arguments(r, parts(node)[-1])
    if name in ("empty", "newBuilder", "ofDim") and isinstance(callee, f.Member):
        return f.Call(0, f.Member(library.APPLY, callee.of), generics)
    return f.FirstKnown((f.Call(0, callee, generics), callee))


def _call(r: Reader, node: Node) -> Expr:
    written, given, generics = parts(node)[0], parts(node)[-1], NOTHING
    if written.type == "generic_function" and r.text(_name_of(parts(written)[0])) not in ("asInstanceOf", "summon"):
        written, generics = parts(written)[0], forms.type_arguments(r, parts(written)[-1])
    if r.text(written) == "this" and _is_in_a_constructor(r, node):
        definitions.construct(r, r.scope.this, written, given)
        return NOTHING
    since, callee = len(r.references), r.visit(written)
    if child(given, "using"):
        r.visit(given)
        return callee
    return _apply(r, callee, since, _name_of(written), given, generics)


def _is_in_a_constructor(r: Reader, call: Node) -> bool:
    around = call.parent.parent if call.parent and call.parent.type.endswith("block") else call.parent
    return around is not None and r.text(around.child_by_field_name("name")) == "this"


def _apply(r: Reader, callee: Expr, since: int, name: Node | None, given: Node | None, generics: Expr) -> Expr:
    """Call what has just been read. If that is no method, its `apply` is called."""
    reference = None if name is None or isinstance(callee, f.Call) else r.mark(callee, f.AS_CALL, since)
    fields_of = callee.of if isinstance(callee, f.Member) and callee.name == "copy()" else callee
    if reference and isinstance(callee, f.Member | f.Name) and parts(given):
        callee = replace(callee, name=callee.name + WITH_ARGUMENTS)
    value = calls.call(r, f.Member(library.APPLY, callee), given, generics, fields_of)
    if reference:
        reference.value, reference.count = f.Call(value.count, callee, generics, value.arguments), value.count
    if name is not None and r.text(name) != "apply":
        r.refer(value, name, f.AS_IMPLIED, name_in(r, name))
    return value


def _precedence(operator: str) -> int:
    if is_compound_assignment(operator):
        return -2
    if not operator or operator[0].isalpha():  # one that is missing has no text
        return -1
    return next((at for at, each in enumerate(_BY_PRECEDENCE) if operator[0] in each), len(_BY_PRECEDENCE))


def _infix(r: Reader, node: Node) -> Expr:
    """The grammar groups all operators to the left, whatever their precedence."""
    steps: list[tuple[Node, Node]] = []
    while node.type == "infix_expression" and len(inner := parts(node)) == 3:
        steps.append((inner[1], inner[2]))
        node = inner[0]
    if not steps:
        return forms.last(r, node)
    return _climb(r, r.visit(node), steps, -2, 0)


def _climb(r: Reader, left: Expr, steps: list[tuple[Node, Node]], loosest: int, depth: int) -> Expr:
    """Apply the next operators, which are last in the list, while they bind at least so tightly."""
    while steps and (own := _precedence(r.text(steps[-1][0]))) >= loosest:
        operator, right = steps.pop()
        tighter = own + (not r.text(operator).endswith(":"))
        if steps and _precedence(r.text(steps[-1][0])) >= tighter and depth < 20:
            left = _operate(r, left, operator, _climb(r, r.visit(right), steps, tighter, depth + 1))
        else:
            left = _operate(r, left, operator, right)
    return left


def _operate(r: Reader, left: Expr, operator: Node, right: Node | Expr) -> Expr:
    sign = name_in(r, operator)
    label = sign + TERM + WITH_ARGUMENTS
    if isinstance(right, Node) and (sign in _TESTS or sign in ("->", "with") or sign.endswith(":")):
        right = r.visit(right)
    if isinstance(right, Node):
        value = calls.call(r, f.Member(label, left), right)
    elif sign in ("->", "with"):
        return f.builtin("tuple", left, right) if sign == "->" else left
    elif sign.endswith(":"):
        value = f.Call(1, f.Member(label, right), NOTHING, (left,))
    else:
        value = f.Call(1, f.Member(label, left), NOTHING, (right,))
    r.refer(value, operator, f.AS_CALL if sign.isidentifier() else f.AS_IMPLIED, sign)
    return _BOOLEAN if sign in _TESTS else value


def _prefix(r: Reader, node: Node) -> Expr:
    value = forms.last(r, node)
    r.refer(f.Member(f"unary_{r.text(node)[:1]}{TERM}", value), node, f.AS_IMPLIED, r.text(node)[:1])
    return value


def _postfix(r: Reader, node: Node) -> Expr:
    value, name = r.visit(parts(node)[0]), parts(node)[-1]
    return value if r.text(name) in ("_", "*") else names.member(r, value, name, TERM, f.AS_VALUE)


def _assignment(r: Reader, node: Node) -> None:
    left, right = parts(node)[0], parts(node)[-1]
    if left.type == "call_expression":  # `a(i) = b` calls `update`
        holder = r.visit(parts(left)[0])
        r.visit_all((parts(left)[-1], right))
        r.refer(f.Member("update()", holder), parts(left)[-1], f.AS_IMPLIED, "update")
    else:
        calls.argument(r, right, r.visit(left))


def _new(r: Reader, node: Node) -> Expr:
    inner, body = parts(node), child(node, *definitions.BODIES)
    if body is None and inner and inner[0].type != "compound_type":
        made = r.read_as(inner[0], f.AS_NEW)
        definitions.construct(r, made, inner[0], child(node, "arguments"))
        r.visit_all(inner[2:])
        return made
    title = f"new {r.text(inner[0]) if inner[1:] else ''}".partition("[")[0].strip()
    index = forms.anonymous_class(r, title, node, node)
    definitions.inherit(r, index, inner)
    definitions.read_body(r, index, forms.instance_of(index), body)
    return f.Type(f.Symbol(index))


def _parameters(r: Reader, nodes: Sequence[Node], expected: Expr) -> list[Parameter]:
    listed = [Parameter(each) for each in nodes if each.type in ("identifier", "wildcard")]
    listed += [each for node in nodes if node.type == "bindings" for each in names.parameters(r, node)]
    takes = [f.Member(library.parameter(at, len(listed)), expected) for at in range(len(listed))]
    return [each._replace(value=value) for each, value in zip(listed, takes, strict=True)]


def _lambda(r: Reader, node: Node, after: Sequence[Node] = ()) -> Expr:
    """Also what follows a colon, as an argument. In a block, its body goes on with the statements `after` it."""
    expected, inner = r.expected.pop(node.id, NOTHING), parts(node)
    arrow = child(node, "=>", "?=>")
    if arrow is None:
        return r.expect(inner[-1], expected) if inner else NOTHING
    r.enter()
    listed = _parameters(r, [each for each in inner if each.end_byte <= arrow.start_byte], expected)
    types, _ = forms.declare_parameters(r, listed, None)
    body = [each for each in inner if each.start_byte >= arrow.end_byte]
    result = _statements(r, [*body, *after], f.called(expected))
    return f.Function(result, tuple(types), fewest=len(types), most=len(types))


def _statements(r: Reader, nodes: Sequence[Node], expected: Expr) -> Expr:
    definitions.hoist(r, nodes)
    r.visit_all(nodes[:-1])
    return calls.argument(r, nodes[-1], expected) if nodes else NOTHING


def _block(r: Reader, node: Node) -> Expr:
    expected, inner = r.expected.pop(node.id, NOTHING), forms.statements_in(node)
    r.enter()
    if inner and inner[0].type == "lambda_expression":
        r.expected[inner[0].id] = expected
        return _lambda(r, inner[0], inner[1:])
    return _statements(r, inner, expected)


def _clauses(r: Reader, nodes: Sequence[Node], subject: Expr, expected: Expr) -> Expr:
    values = []
    for clause in nodes:
        outer, pattern = r.enter(), clause.child_by_field_name("pattern")
        patterns.match(r, pattern, subject)
        values.append(_statements(r, [each for each in parts(clause) if each != pattern], expected))
        r.scope = outer
    return f.FirstKnown(tuple(values[:6]))


def _cases(r: Reader, node: Node) -> Expr:
    """Where no value is matched, they are a function."""
    expected = r.expected.pop(node.id, NOTHING)
    subject = f.Member(library.WHOLE, expected)
    return f.Function(_clauses(r, parts(node), subject, f.called(expected)), (NOTHING,))


def _match(r: Reader, node: Node) -> Expr:
    expected, subject = r.expected.pop(node.id, NOTHING), r.field(node, "value")
    return _clauses(r, parts(node.child_by_field_name("body")), subject, expected)


def _catch(r: Reader, node: Node) -> None:
    if node.child_by_field_name("pattern"):
        _clauses(r, [node], NOTHING, NOTHING)
    else:
        r.visit_all(parts(node))


def _for(r: Reader, node: Node) -> Expr:
    r.enter()
    sources: list[Expr] = []
    for each in parts(child(node, "enumerators")):
        inner = parts(each)
        at = 1 if len(inner) > 1 and inner[0].type != "guard" else 0
        if at:
            value, is_drawn = r.visit(inner[1]), child(each, "<-")
            sources += [value] if is_drawn else []
            patterns.match(r, inner[0], f.Member(library.EACH, value) if is_drawn else value)
        r.visit_all(inner[2 * at :])
    yielded = f.Function(r.field(node, "body"), (NOTHING,))
    is_mapped = sources and child(node, "yield")
    return f.Call(1, f.Member("map()", sources[0]), NOTHING, (yielded,)) if is_mapped else NOTHING


def _if(r: Reader, node: Node) -> Expr:
    expected = r.expected.pop(node.id, NOTHING)
    r.visit_all(each for each in node.children_by_field_name("condition") if each.is_named)
    branches = (node.child_by_field_name(each) for each in ("consequence", "alternative"))
    return f.FirstKnown(tuple(r.expect(each, expected) for each in branches))


def _ascription(r: Reader, node: Node) -> Expr:
    value, written = r.visit(parts(node)[0]), r.type(parts(node)[-1])
    return value if r.text(node).endswith("*") else f.known(written, value)


def _interpolated(r: Reader, node: Node) -> Expr:
    interpolator = node.child_by_field_name("interpolator")
    r.visit_all(each for each in parts(node) if each != interpolator)
    if interpolator is None or r.text(interpolator) in ("s", "f", "raw"):
        return f.builtin("string")
    callee = f.Member(r.text(interpolator) + TERM, f.builtin("StringContext"))
    return r.refer(f.called(callee), interpolator, f.AS_CALL)


_VALUED = (
    "lambda_expression colon_argument block indented_block case_block indented_cases match_expression if_expression "
    "parenthesized_expression"
)

DIALECT = Dialect(
    expressions={
        "compilation_unit": _file,
        "identifier operator_identifier": _name,
        "wildcard": calls.hole,
        "field_expression": _field,
        "generic_function": _generic,
        "call_expression": _call,
        "infix_expression": _infix,
        "prefix_expression": _prefix,
        "postfix_expression": _postfix,
        "assignment_expression": _assignment,
        "instance_expression": _new,
        "lambda_expression colon_argument": _lambda,
        "block indented_block": _block,
        "case_block indented_cases": _cases,
        "match_expression": _match,
        "catch_clause": _catch,
        "try_expression": forms.first,
        "for_expression": _for,
        "if_expression": _if,
        "ascription_expression": _ascription,
        "parenthesized_expression": forms.last,
        "tuple_expression": lambda r, node: names.tuple_of(r.visit_all(parts(node))),
        "interpolated_string_expression": _interpolated,
        "string": forms.scalar("string"),
        "integer_literal": forms.scalar("int"),
        "boolean_literal": forms.scalar("boolean"),
        "character_literal": forms.scalar("char"),
        "comment block_comment modifiers access_modifier": forms.skip,
        **names.HANDLERS,
        **definitions.HANDLERS,
    },
    types={"wildcard": forms.skip},
    pattern=names.declare_local,
    contextual=frozenset(_VALUED.split()),
)

"""Kotlin's expressions and statements."""

from tree_sitter import Node

from ctxe.languages.kotlin import definitions
from ctxe.languages.kotlin.definitions import TYPES, Around, receiving
from ctxe.syntax import facts as f
from ctxe.syntax import forms, narrowing
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, child, parts
from ctxe.syntax.reader import NAMED, Dialect, Reader

# The standard scope functions: those whose block gets the value as `this`, and those that hand the value back.
_AS_THIS = frozenset({"apply", "run", "with"})
_HANDED_BACK = frozenset({"apply", "also", "takeIf", "takeUnless"})
_SCOPE_FUNCTIONS = _AS_THIS | _HANDED_BACK | {"let", "use"}
_LISTS = frozenset("listOf mutableListOf arrayListOf setOf mutableSetOf arrayOf sequenceOf listOfNotNull".split())


def _bare(r: Reader, node: Node, labels: tuple[str, ...], kind: int) -> Expr:
    """A name without a receiver: a local, a member of an implicit receiver, or whatever the file sees."""
    for label in labels:
        if bound := r.look_up(label):
            return r.refer(bound.value, node, kind) if bound.how == NAMED else bound.value
    meanings: list[Expr] = [f.Member(labels[0], receiver) for receiver in r.state(Around).receivers]
    meanings += [f.Name(label, r.scope.container) for label in labels]
    value = f.First(tuple(meanings)) if len(meanings) > 1 else meanings[0]
    return r.refer(value, node, kind, labels[-1])


def _name(r: Reader, node: Node) -> Expr:
    return _bare(r, node, (r.text(node).strip("`"),), f.AS_VALUE)


def _this(r: Reader, node: Node) -> Expr:
    label = r.text(child(node, "type_identifier"))
    return f.Type(f.Name(label, r.scope.container)) if label[:1].isupper() else r.scope.this


def _navigation(r: Reader, node: Node) -> Expr:
    """Also the left side of an assignment, which is a value and any number of suffixes."""
    first, *suffixes = parts(node)
    value = r.visit(first)
    for suffix in suffixes:
        if suffix.type == "navigation_suffix":
            name = child(suffix, "simple_identifier")
            if name is None:  # `value::class`
                value = f.builtin("KClass", value)
            elif r.text(name) == "java":
                value = f.builtin("Class", value.arguments[0] if f.is_builtin(value, "KClass") else NOTHING)
            elif child(suffix, "::"):
                value = r.refer(f.Member(r.text(name) + "()", value), name, f.AS_VALUE)
            else:
                value = r.member(value, name)
        else:
            r.visit(suffix)
            value = f.Item(f.ANY_ITEM, value)
    return value


def _call(r: Reader, node: Node) -> Expr:
    written, suffixes = _callee_and_suffixes(node)
    arguments = parts(child(suffixes[0], "value_arguments"))
    block = child(child(suffixes[-1], "annotated_lambda"), "lambda_literal")
    holder, name = None, written if written.type == "simple_identifier" else None
    if written.type == "navigation_expression":
        holder, name = parts(written)[0], child(parts(written)[-1], "simple_identifier")
    text = r.text(name).strip("`")
    if block is not None and text in _SCOPE_FUNCTIONS and len(arguments) == (text == "with"):
        return _scope_function(r, text, r.visit(arguments[0] if arguments else holder), block)
    if block is not None and text == "lazy" and holder is None:
        return f.called(r.visit(block))

    target = r.visit(holder)
    since = len(r.references)
    if name is None:
        callee = r.visit(written)
    elif holder is None:
        callee = _bare(r, name, (text + "()", text), f.AS_CALL)
    else:
        callee = r.refer(f.Member(text + "()", target), name, f.AS_CALL, text)
    if text == "copy" or text[:1].isupper():
        definitions.named_arguments(r, target if text == "copy" else callee, arguments)
    generics = forms.type_arguments(r, child(suffixes[0], "type_arguments"))
    spread = any(child(each, "spread_expression") for each in arguments)
    value = forms.call(r, callee, since, arguments, generics=generics, spread=spread, trailing=block)
    return _standard_result(text, holder is None, value) or value


def _callee_and_suffixes(call: Node) -> tuple[Node, list[Node]]:
    written, suffix = parts(call)[0], parts(call)[-1]
    if written.type == "call_expression" and not child(suffix, "value_arguments"):  # `f(x) { }` is one call
        return parts(written)[0], [parts(written)[-1], suffix]
    return written, [suffix]


def _standard_result(name: str, is_bare: bool, call: f.Call[Expr]) -> Expr | None:
    """Of the functions of the standard library, and of mocking ones, whose result follows from the call."""
    given = next(iter(call.generics.arguments), NOTHING) if isinstance(call.generics, f.Builtin) else None
    if is_bare and name in _LISTS:
        return f.builtin("list", given or f.union(call.arguments[:3]))
    if given and name == "filterIsInstance":
        return f.builtin("list", given)
    return given if is_bare and name in ("mockk", "spyk", "mock", "inject") else None


def _scope_function(r: Reader, name: str, subject: Expr, block: Node) -> Expr:
    if name in _AS_THIS:
        outer = r.enter(this=None if subject is NOTHING else subject)
        with receiving(r, subject):
            result = r.visit(child(block, "statements"))
        r.scope = outer
    else:
        result = f.called(r.expect(block, f.Function(NOTHING, (subject,), fewest=1, most=1)))
    return f.Value(subject) if name in _HANDED_BACK else result


def _argument(r: Reader, node: Node) -> Expr:
    expected = r.expected.pop(node.id, NOTHING)
    if not child(node, "="):
        return r.expect(parts(node)[-1], expected) if parts(node) else NOTHING
    r.visit(parts(node)[-1])
    return NOTHING  # it may be for any parameter


def _lambda(r: Reader, node: Node) -> Expr:
    expected = r.expected.get(node.id, NOTHING)
    parameters = [Parameter(each) for each in parts(child(node, "lambda_parameters"))]
    r.enter()
    if not parameters:
        implicit = NOTHING if expected is NOTHING else f.parameter_of(expected, 0)
        around = r.look_up("it")  # a block that takes nothing leaves the outer `it` in sight
        r.bind("it", f.FirstKnown((implicit, around.value)) if around else implicit)
    with receiving(r, NOTHING if expected is NOTHING else f.Item(f.RECEIVER, expected)):
        return forms.function(r, node, None, parameters, None, child(node, "statements"))


def _reference(r: Reader, node: Node) -> Expr:
    """`Type::class`, `Type::member`, `value::member` and `::function`."""
    holder, name = child(node, "type_identifier"), child(node, "simple_identifier")
    target = NOTHING
    if holder is not None:
        target = r.scope.this if r.text(holder) == "this" else _name(r, holder)
    if name is None:
        return f.builtin("KClass", f.Type(target))
    labels = (r.text(name) + "()", r.text(name))
    if holder is None:
        return _bare(r, name, labels, f.AS_VALUE)
    return r.refer(f.Member(labels[0], target), name, f.AS_VALUE)


def _infix(r: Reader, node: Node) -> Expr:
    if len(parts(node)) != 3:
        return forms.last(r, node)
    left, name, right = parts(node)
    if r.text(name) == "to":
        return f.builtin("tuple", r.visit(left), r.visit(right))
    callee = r.refer(f.Member(r.text(name) + "()", r.visit(left)), name, f.AS_CALL)
    return forms.call(r, callee, len(r.references) - 1, [right])


def _check(r: Reader, node: Node) -> Expr:
    values = r.visit_all(parts(node))
    if child(node, *TYPES):
        narrowing.tested(r, r.text(parts(node)[0]), values[-1], child(node, "!is") is None)
    return f.builtin("boolean")


def _cast(r: Reader, node: Node) -> Expr:
    value = forms.last(r, node)
    if child(node, "as"):
        narrowing.tested(r, r.text(parts(node)[0]), value)
    return value


def _if(r: Reader, node: Node) -> Expr:
    condition, taken = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
    return narrowing.branches(r, condition, taken, node.children_by_field_name("alternative"), ("jump_expression",))


def _when(r: Reader, node: Node) -> Expr:
    r.enter()
    around, subject = r.state(Around).subject, parts(child(node, "when_subject"))
    value = r.visit(subject[-1]) if subject else NOTHING
    if len(subject) > 1:
        r.pattern(subject[-2], value)
    name = r.text(subject[0]).partition(":")[0].strip() if subject else ""
    values = []
    for entry in parts(node):
        if entry.type == "when_entry":
            r.state(Around).subject = name
            values.append(narrowing.branches(r, entry, child(entry, "control_structure_body"), (), ()))
    r.state(Around).subject = around
    return f.union(values[:6])


def _conditions(r: Reader, node: Node) -> None:
    """Of an entry of `when`."""
    for each in parts(node):
        if each.type == "when_condition":
            test = child(each, "type_test")
            value = forms.last(r, test or each)
            if test is not None and child(test, "is"):
                narrowing.tested(r, r.state(Around).subject, value)


def _for(r: Reader, node: Node) -> None:
    r.enter()
    nodes = [each for each in parts(node) if each.type != "annotation"]
    if len(nodes) > 1:
        r.pattern(nodes[0], f.Item(f.EACH, r.visit(nodes[1])))
    r.visit_all(nodes[2:])


def _catch(r: Reader, node: Node) -> Expr:
    r.enter()
    r.pattern(child(node, "simple_identifier"), r.type(child(node, *TYPES)))
    return r.visit(child(node, "statements"))


def _either(r: Reader, node: Node) -> Expr:
    return f.union(r.visit_all(parts(node)))


def _jump(r: Reader, node: Node) -> None:
    value = forms.last(r, node)
    if node.children and node.children[0].type.startswith("return"):
        r.frame.returned.append(value)


def _object(r: Reader, node: Node) -> Expr:
    base = r.text(child(node, "delegation_specifier")).partition("(")[0].partition("<")[0]
    return f.Type(f.Symbol(definitions.subclass(r, node, node, f"object {base}".strip())))


def _range(r: Reader, node: Node) -> Expr:
    return f.builtin("list", _either(r, node))


DIALECT = Dialect(
    expressions={
        "simple_identifier interpolated_identifier": _name,
        "this_expression": _this,
        "super_expression": forms.parent_type,
        "navigation_expression directly_assignable_expression": _navigation,
        "indexing_expression": forms.indexed,
        "call_expression": _call,
        "value_argument": _argument,
        "lambda_literal": _lambda,
        "callable_reference": _reference,
        "infix_expression": _infix,
        "check_expression": _check,
        "as_expression": _cast,
        "if_expression": _if,
        "when_expression": _when,
        "when_entry": _conditions,
        "for_statement": _for,
        "catch_block": _catch,
        "elvis_expression try_expression": _either,
        "jump_expression": _jump,
        "object_literal": _object,
        "statements": forms.block,
        "function_body control_structure_body parenthesized_expression postfix_expression": forms.last,
        "property_delegate": forms.last,
        "string_literal": forms.text_with_parts,
        "range_expression": _range,
        "integer_literal": forms.scalar("int"),
        "long_literal": forms.scalar("long"),
        "boolean_literal": forms.scalar("boolean"),
        "line_comment multiline_comment label": forms.skip,
        **definitions.HANDLERS,
    },
    pattern=definitions.pattern,
    contextual=frozenset({"value_argument", "lambda_literal", "function_body", "parenthesized_expression"}),
)

"""The constructs that languages share, for dialects to build on."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.reader import INFERRED, TYPED, Frame, Reader

Reading = Callable[[Reader, Node], Expr]  # a handler whose node has a value

_MAX_RETURNS = 6


class Parameter(NamedTuple):
    pattern: Node | None
    type: Node | None = None
    default: Node | None = None
    prefix: str = ""  # "*" takes the remaining arguments, "**" the remaining keywords
    optional: bool = False
    value: Expr = NOTHING  # when no type is written
    receiver: bool = False


def parts(node: Node | None) -> list[Node]:
    """Named children without the comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def statements_in(node: Node | None) -> list[Node]:
    """Its parts, with what the grammar could not fit among them: that may still hold whole definitions."""
    return [each for each in node.named_children if each.is_error or not each.is_extra] if node else []


def child(node: Node | None, *types: str) -> Node | None:
    for each in node.children if node else ():
        if each.type in types:
            return each
    return None


def skip(r: Reader, node: Node) -> None: ...


def field(name: str) -> Reading:
    return lambda r, node: r.field(node, name)


def name(r: Reader, node: Node) -> Expr:
    return r.use(node)


def this(r: Reader, node: Node) -> Expr:
    return r.scope.this


def parent_type(r: Reader, node: Node) -> Expr:
    return f.Super(r.scope.this)


def scalar(type_name: str) -> Reading:
    value = f.builtin(type_name)
    return lambda r, node: value


def written_scalar(r: Reader, node: Node) -> Expr:
    return f.builtin(r.text(node))


def text_with_parts(r: Reader, node: Node) -> Expr:
    """An interpolated string."""
    r.visit_all(node.named_children)
    return f.builtin("string")


def last(r: Reader, node: Node) -> Expr:
    """A node whose value is that of its last child, such as parentheses."""
    value, expected = NOTHING, r.expected.pop(node.id, NOTHING)
    for each in parts(node):
        value = r.expect(each, expected)
    return value


def first(r: Reader, node: Node) -> Expr:
    return next(iter(r.visit_all(parts(node))), NOTHING)


def indexed(r: Reader, node: Node) -> Expr:
    return f.Item(f.ANY_ITEM, first(r, node))


def inner_type(r: Reader, node: Node) -> Expr:
    return r.type(node.child_by_field_name("type"))


def last_type(r: Reader, node: Node) -> Expr:
    values = [r.type(each) for each in parts(node)]
    return values[-1] if values else NOTHING


def any_type(r: Reader, node: Node) -> Expr:
    members, waiting = [], [node]
    while waiting:  # a long union is a deep tree
        each = waiting.pop()
        if each.type == node.type:
            waiting += reversed(parts(each))
        else:
            members.append(r.type(each))
    return f.union(members)


def type_name(r: Reader, node: Node) -> Expr:
    return f.Type(r.use(node, f.AS_TYPE))


def as_type(read: Reading) -> Reading:
    """Read a name or path, as the type that it names."""

    def handler(r: Reader, node: Node) -> Expr:
        since = len(r.references)
        value = read(r, node)
        r.mark(value, f.AS_TYPE, since)
        return f.Type(value)

    return handler


def applied(r: Reader, base: Expr, arguments: Node | None) -> Expr:
    """A generic type with its arguments."""
    return given(base, [r.type(each) for each in parts(arguments)])


def given(base: Expr, arguments: Iterable[Expr]) -> Expr:
    return replace(base, arguments=tuple(arguments)) if isinstance(base, f.Type) else base


def collection(shape: str, *fields: str) -> Reading:
    """A built-in generic type whose arguments are in these fields, or are all of its children."""

    def handler(r: Reader, node: Node) -> Expr:
        nodes = [node.child_by_field_name(each) for each in fields] or parts(node)
        return f.builtin(shape, *[r.type(each) for each in nodes])

    return handler


def sequence(r: Reader, node: Node) -> f.Builtin[Expr]:
    expected = r.expected.pop(node.id, None)
    item = f.Item(f.ANY_ITEM, expected) if expected else NOTHING
    return f.builtin("list", f.union([r.expect(each, item) for each in node.named_children][:3]))


def fixed_sequence(r: Reader, node: Node) -> Expr:
    return f.builtin("tuple", *r.visit_all(parts(node))[:8])


def member(target: str, attribute: str) -> Reading:
    return lambda r, node: r.member(r.visit(node.child_by_field_name(target)), node.child_by_field_name(attribute))


def subscript(target: str, index: str) -> Reading:
    def handler(r: Reader, node: Node) -> Expr:
        value = r.field(node, target)
        keys = node.children_by_field_name(index)
        r.visit_all(keys)
        written = r.text(keys[0]) if keys else ""
        if value is NOTHING or (keys and keys[0].type in ("slice", "range_expression")):
            return value
        return f.Item(int(written) if len(written) == 1 and written in "01234567" else f.ANY_ITEM, value)

    return handler


def awaited(r: Reader, node: Node) -> Expr:
    return f.Await(last(r, node))


def conditional(r: Reader, node: Node) -> Expr:
    expected = r.expected.pop(node.id, NOTHING)
    r.field(node, "condition")
    return f.union([r.expect(node.child_by_field_name(each), expected) for each in ("consequence", "alternative")])


def cast(value: str, to: str) -> Reading:
    def handler(r: Reader, node: Node) -> Expr:
        r.field(node, value)
        return r.type(node.child_by_field_name(to))

    return handler


def block(r: Reader, node: Node) -> Expr:
    outer = r.enter()
    value = NOTHING
    for each in node.named_children:
        value = r.visit(each)
    r.scope = outer
    return value


def statements(r: Reader, node: Node) -> None:
    """A block that has no value."""
    r.enter()
    r.visit_all(node.named_children)


def loop(variable: str, collection: str) -> Callable[[Reader, Node], None]:
    """A loop over a collection, with its parts in these fields."""

    def handler(r: Reader, node: Node) -> None:
        r.enter()
        written, item = written_type(r, node), f.Item(f.EACH, r.field(node, collection))
        r.pattern(node.child_by_field_name(variable), f.known(written, item))
        r.field(node, "body")

    return handler


def written_type(r: Reader, declaration: Node) -> Expr:
    written = declaration.child_by_field_name("type")
    return NOTHING if r.text(written) == "var" else r.type(written)


def returned(r: Reader, node: Node) -> None:
    for each in parts(node):
        r.frame.returned.append(r.expect(each, r.frame.expected))


def yielded(r: Reader, node: Node) -> None:
    value = last(r, node)
    r.frame.yielded.append(f.Item(f.EACH, value) if child(node, "from", "*") else value)


def variable(r: Reader, pattern: Node | None, written: Expr, value: Node | None) -> None:
    """A declaration with a type, a value or both."""
    inferred = r.expect(value, written)
    r.pattern(pattern, f.known(written, inferred), INFERRED if written is NOTHING else TYPED)


def call(
    r: Reader,
    callee: Expr,
    since: int,
    arguments: Sequence[Node],
    *,
    generics: Expr = NOTHING,
    result: Expr = NOTHING,
    kind: int = f.AS_CALL,
    spread: bool = False,
    trailing: Node | None = None,
) -> f.Call[Expr]:
    """Read the arguments of a callee that has just been read. `since` counts the references from before it."""
    reference = None if isinstance(callee, f.Call) else r.mark(callee, kind, since)
    count = -1 if spread else len(arguments) + (trailing is not None)
    target = f.Member(f.CONSTRUCTOR, callee) if kind == f.AS_NEW else callee
    values: list[Expr] = []
    for position, each in enumerate([*arguments, trailing] if trailing else arguments):
        if each.type in r.dialect.contextual:
            r.expected[each.id] = f.Argument(
                f.LAST if each is trailing else position, count, target, generics, result, tuple(values[:4])
            )
        values.append(r.visit(each))
    value = f.Call(count, target, generics, tuple(values[:8]))
    if reference:
        reference.value, reference.count = value, count  # the arguments choose among overloads
    return value


def call_named(r: Reader, label: str, target: Expr, name: Node, arguments: Node | None) -> Expr:
    """A call of a member, such as `this(…)` or `super(…)` of a constructor."""
    return call(r, r.refer(f.Member(label, target), name, f.AS_CALL), len(r.references) - 1, parts(arguments))


def type_arguments(r: Reader, node: Node | None) -> Expr:
    return f.builtin("tuple", *[r.type(each) for each in parts(node)]) if node else NOTHING


def type_variables(r: Reader, declared: Iterable[tuple[Node | None, Sequence[Node], Node | None]]) -> tuple[Expr, ...]:
    """Declare type parameters, each a name with its bounds and default, in the current scope."""
    listed = [(r.text(node), bounds, default) for node, bounds, default in declared if node]
    for text, _, _ in listed:
        r.scope.names[text] = Bound(f.TypeVariable(text, NOTHING, NOTHING), TYPED)
    for text, bounds, default in listed:
        bound = f.union([r.type(each) for each in bounds])
        r.scope.names[text] = Bound(f.TypeVariable(text, bound, r.type(default)), TYPED)
    return tuple(r.scope.names[text].value for text, _, _ in listed)


def instance_of(index: int | None, generics: Sequence[Expr] = ()) -> Expr:
    """The receiver inside a type's own methods."""
    return NOTHING if index is None else f.TypeVariable(f.SELF, f.Type(f.Symbol(index), tuple(generics)), NOTHING)


def inherit(r: Reader, index: int | None, nodes: Iterable[Node]) -> None:
    for node in nodes:
        base = r.read_as(node, f.AS_BASE)
        if index is not None:
            r.symbols[index].bases += (base,)


def members(r: Reader, index: int | None, generics: Sequence[Expr], nodes: Iterable[Node]) -> None:
    """Read a type's body."""
    if index is not None:
        r.symbols[index].generics = tuple(generics)
    outer = r.enter(index, instance_of(index, generics))
    r.visit_all(nodes)
    r.scope = outer


def anonymous_class(r: Reader, title: str, name: Node, whole: Node) -> int:
    """It is a symbol, so that its methods can be seen to override."""
    index = r.add_symbol(title, "class", name, whole, r.holder)
    r.symbols[index].flags = f.HIDDEN
    return index


def alias(r: Reader, index: int | None, generics: tuple[Expr, ...], value: Expr) -> None:
    if index is not None:
        draft = r.symbols[index]
        draft.generics, draft.value, draft.flags = generics, value, draft.flags | f.ALIAS


def enumeration(r: Reader, index: int | None, one: Sequence[str], every: Sequence[str]) -> None:
    """If the type is an enum, give it the members that the language does: those that return one case, or all."""
    if index is None or r.kind_of(index) != "enum":
        return
    case = f.Type(f.Symbol(index))
    r.symbols[index].bases += (f.builtin("Enum"),)
    for label in (*one, *every):
        result = case if label in one else f.builtin("list", case)
        count = 1 if label in one else 0
        value = f.Function(result, fewest=count, most=count) if label.endswith("()") else result
        r.tables.setdefault(index, {}).setdefault(label, [f.Value(value)])


def decorator(r: Reader, node: Node, value: Expr, since: int) -> None:
    if not r.mark(value, f.AS_DECORATOR, since) and isinstance(value, f.Call):
        r.mark(value.callee, f.AS_DECORATOR, since)
    r.decorators.append((node.start_byte, " ".join(r.text(node)[:160].lstrip("@").split())))


def annotation(r: Reader, node: Node) -> None:
    since = len(r.references)
    decorator(r, node, r.field(node, "name"), since)
    r.visit(child(node, "arguments", "annotation_argument_list"))


def function(
    r: Reader,
    node: Node,
    index: int | None,
    parameters: Sequence[Parameter],
    result: Node | None,
    body: Node | None,
    *,
    generics: Callable[[Reader, Node], tuple[Expr, ...]] | None = None,
    receiver: Expr | None = None,
    is_async: bool = False,
    returns: Expr = NOTHING,
) -> f.Function[Expr]:
    """Read a function, a lambda or a function type, and return its type. `returns` overrules its result."""
    expected = r.expected.pop(node.id, None)
    outer, outer_frame = r.enter(this=receiver), r.frame
    variables = generics(r, node) if generics else ()
    types, listed = declare_parameters(r, parameters, expected)
    written = r.type(result)
    r.frame = frame = Frame(f.called(expected) if result is None and expected else written)
    if is_async and frame.expected is not NOTHING:
        frame.expected = f.Await(frame.expected)
    value = r.expect(body, frame.expected)
    r.scope, r.frame = outer, outer_frame
    returns = f.known(returns, written if result else _inferred(frame, value, is_async))
    positional = [each for each in listed if not each.startswith("*")]
    fewest, most = sum(not each.endswith("=") for each in positional), len(listed) if listed == positional else -1
    shape = f.Function(returns, tuple(types), variables, fewest, most)
    if index is not None:
        draft = r.symbols[index]
        draft.value, draft.parameters = shape, "(" + ",".join(listed)
        draft.flags |= (f.STUB if body is None else 0) | (f.GENERATOR if frame.yielded else 0)
    return shape


def _inferred(frame: Frame, body: Expr, is_async: bool) -> Expr:
    if frame.yielded:
        return f.builtin("list", f.union(frame.yielded[:_MAX_RETURNS]))
    result = f.union([*frame.returned[:_MAX_RETURNS], body])
    return f.builtin("future", result) if is_async else result


def declare_parameters(
    r: Reader, parameters: Sequence[Parameter], expected: Expr | None
) -> tuple[list[Expr], list[str]]:
    types: list[Expr] = []
    listed: list[str] = []
    for each in parameters:
        value = r.type(each.type) if each.type else each.value
        if value is NOTHING and expected and not each.type:
            value = f.parameter_of(expected, len(types))
        if each.default:
            r.expect(each.default, value)
        held: Expr = f.builtin("map", NOTHING, value) if each.prefix == "**" else value
        if each.prefix == "*" and not f.is_builtin(value, "list"):
            held = f.builtin("list", value)
        r.pattern(each.pattern, held, TYPED if each.type else INFERRED)
        if not each.receiver:
            written = r.text(each.pattern).lstrip("$")
            plain = written if written.isidentifier() else "" if each.prefix else "_"
            listed.append(each.prefix + plain + ("=" if each.optional or each.default else ""))
            types.append(f.Item(f.ANY_ITEM, held) if each.prefix else value)
    return types, listed

"""Elixir's expressions, patterns and types. A function's value is its result, so that a call is only a Member."""

from tree_sitter import Node

from ctxe.languages.elixir import context, definitions, labels, phoenix
from ctxe.languages.elixir.context import atom, struct_of
from ctxe.languages.elixir.usage import arguments_of, arity, operator
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Dialect, Reader, Reference

_MAX_BRANCHES = 6
# Any other macro in a module's body may define functions.
_DEFINE_NOTHING = frozenset(
    """if unless schema embedded_schema field belongs_to has_one has_many many_to_many embeds_one embeds_many timestamps
    plug action_fallback attr slot defoverridable""".split()
)
_REPO_GIVES_ONE = frozenset({"get", "get!", "get_by", "get_by!", "one", "one!"})
_GIVE_THEIR_FIRST = frozenset({"preload", "reload", "reload!", "tap"})
_VISITORS = frozenset({"map", "each", "filter", "reject", "find", "flat_map", "any?", "all?", "sort_by", "group_by"})
_TAKE_A_FUNCTION = frozenset({"apply", "spawn", "spawn_link", "async", "start", "start_link", "function_exported?"})


def _source(r: Reader, node: Node) -> None:
    r.enter()
    context.widen(r)
    r.visit_all(node.named_children)


def _call(r: Reader, node: Node, piped: Expr | None = None) -> Expr:
    callee, arguments = node.child_by_field_name("target") or node, arguments_of(node)
    name = r.text(callee) if callee.type == "identifier" else ""
    if name == "quote":
        definitions.quote(r, node, arguments)
        return NOTHING
    if name in definitions.FORMS and arguments and piped is None:
        return definitions.FORMS[name](r, node, arguments) or NOTHING
    value, called = _callee(r, callee, node, arity(node), f.AS_CALL)
    if name and phoenix.routing(r, node, name, arguments):
        return NOTHING
    if name and name not in _DEFINE_NOTHING and not context.setting(r, context.FUNCTION):
        definitions.note_open(r)
    given, result = _arguments(r, node, called, [] if piped is None else [piped])
    _names_in_arguments(r, name, called, arguments, given)
    if name in ("case", "if", "cond", "with", "unless"):
        return result
    return _known_result(r, callee, called, given, value)


def _arguments(r: Reader, call: Node, name: str, given: list[Expr]) -> tuple[list[Expr], Expr]:
    """Their values, after those that are given, and the value of the block."""
    block = forms.child(call, "do_block")
    outer = r.enter() if block or name in ("for", "with", "if", "unless") else r.scope
    for each in arguments_of(call):
        if each.type == "anonymous_function" and given and name in _VISITORS:
            r.expected[each.id] = f.Item(f.EACH, given[0])
        given.append(r.visit(each))
    if block is not None and name == "case" and given:
        r.expected[block.id] = given[0]
    result, r.scope = r.visit(block), outer
    return given, result


def _callee(r: Reader, callee: Node, call: Node, count: int, kind: int) -> tuple[Expr, str]:
    """The value of the call, and the name that is called."""
    name = callee if callee.type == "identifier" else callee.child_by_field_name("right")
    if callee.type not in ("identifier", "dot") or name is None:
        r.visit_all(parts(callee) if callee.type == "dot" else [callee])
        return NOTHING, ""
    left, text = callee.child_by_field_name("left"), r.text(name).strip('"')
    holder = context.sight(r) if left is None else context.target(r, left)
    if left is not None and left.type == "atom":  # an Erlang module
        holder = f.Name(r.text(left), NOTHING)
    is_module = left is None or left.type == "atom" or bool(context.full_name(r, left)) or operator(left) == "@"
    if not is_module and count == 0 and kind == f.AS_CALL and not forms.child(call, "arguments"):
        like = f.Dotted(r.text(left)[-40:].rpartition(".")[2].removeprefix("current_"))
        return r.refer(f.Member(labels.FIELD + text, f.FirstKnown((holder, like))), name, f.AS_VALUE), text
    r.references.append(Reference(value := f.Member(f"{text}/{count}", holder), kind, name.start_byte, text, count))
    return value, text


def _names_in_arguments(r: Reader, name: str, called: str, arguments: list[Node], given: list[Expr]) -> None:
    if name == "plug" and arguments:
        phoenix.plug(r, arguments)
    elif name in ("setup", "setup_all") and arguments:
        for each in parts(arguments[0]) if arguments[0].type == "list" else arguments:
            context.name_function(r, each, context.sight(r), 1, f.AS_CALL)
    elif called in _TAKE_A_FUNCTION and len(given) == len(arguments):
        _module_and_function(r, arguments, given)
    elif name:
        definitions.schema_field(r, name, arguments, given)


def _module_and_function(r: Reader, nodes: list[Node], values: list[Expr]) -> None:
    """`Module, :function, [arguments]`."""
    if len(nodes) >= 3 and context.full_name(r, nodes[-3]) and nodes[-1].type == "list":
        context.name_function(r, nodes[-2], values[-3], None, f.AS_STRING)


def _known_result(r: Reader, callee: Node, called: str, given: list[Expr], value: Expr) -> Expr:
    """Ecto's repository hands back structs of the schema that it is given."""
    if given and r.text(callee.child_by_field_name("left")).endswith("Repo"):
        if called in _REPO_GIVES_ONE:
            return struct_of(given[0])
        if called == "all":
            return f.builtin("list", struct_of(given[0]))
        return given[0] if called in _GIVE_THEIR_FIRST else value
    return value


def _identifier(r: Reader, node: Node) -> Expr:
    text = r.text(node)
    if text == "__MODULE__":
        return context.module(r, node)
    return r.variable(text) or NOTHING


def _binary(r: Reader, node: Node) -> Expr:
    left, right, sign = node.child_by_field_name("left"), node.child_by_field_name("right"), operator(node)
    if sign == "|>":
        return _pipeline(r, node)
    if sign in ("=", "<-"):
        value = r.visit(right)
        is_loop = sign == "<-" and r.text(node.parent and node.parent.prev_sibling) == "for"
        r.pattern(left, f.Item(f.EACH, value) if is_loop else value)
        return value
    values = r.visit_all((left, right))
    return f.union(values) if sign == "||" else NOTHING


def _pipeline(r: Reader, node: Node) -> Expr:
    steps = []
    while operator(node) == "|>" and node.type == "binary_operator":  # a long one is a deep tree
        node, step = parts(node)[0], parts(node)[-1]
        steps.append(step)
    value = r.visit(node)
    for step in reversed(steps):
        value = _call(r, step, value) if step.type in ("call", "identifier") else r.visit(step)
    return value


def _unary(r: Reader, node: Node) -> Expr:
    operand, sign = parts(node)[-1], operator(node)
    if sign == "@":
        return definitions.attribute(r, node)
    if sign == "&" and operator(operand) == "/" and (count := r.text(parts(operand)[-1])).isdecimal():
        named = parts(operand)[0]
        if named.type == "identifier" or (named.type == "call" and not arguments_of(named)):
            _callee(r, named.child_by_field_name("target") or named, named, int(count), f.AS_CALL)
            return NOTHING
    r.visit(operand)
    return NOTHING


def _block(r: Reader, node: Node) -> Expr:
    """Statements, or else clauses, of which any may give the value."""
    subject, last, branches = r.expected.pop(node.id, NOTHING), NOTHING, []
    if node.type != "block":
        r.enter()
    for each in parts(node):
        if each.type == "stab_clause":
            branches.append(_clause(r, each, subject))
        elif each.type.endswith("_block"):
            branches.append(r.visit(each))
        else:
            last = r.visit(each)
    return NOTHING if node.type == "anonymous_function" else f.union([last, *branches[:_MAX_BRANCHES]])


def _clause(r: Reader, node: Node, subject: Expr) -> Expr:
    outer, left = r.enter(), node.child_by_field_name("left")
    holder = node.parent and node.parent.parent
    if holder is not None and r.text(holder.child_by_field_name("target")) == "cond":
        r.visit(left)
    else:
        r.pattern(left, subject)
    value = r.field(node, "right")
    r.scope = outer
    return value


def _map(r: Reader, node: Node, matched: Expr | None = None) -> Expr:
    """A map or a struct. With what it is matched against, it is a pattern."""
    named, value = parts(forms.child(node, "struct")), matched or NOTHING
    if named:
        kind = f.AS_NEW if matched is None else f.AS_TYPE
        value = struct_of(context.module(r, named[0], kind) if context.full_name(r, named[0]) else r.visit(named[0]))
    entries = parts(forms.child(node, "map_content"))
    if entries and operator(entries[0]) == "|":
        value = f.known(value, r.visit(parts(entries[0])[0])) if named else r.visit(parts(entries[0])[0])
        entries = [parts(entries[0])[-1], *entries[1:]]
    for each in (it for entry in entries for it in (parts(entry) if entry.type == "keywords" else [entry])):
        key, held = each.child_by_field_name("key"), NOTHING
        if (name := atom(r, key)) and key and value is not NOTHING:
            held = r.refer(f.Member(labels.FIELD + name, value), key, f.AS_KEY, name)
        if matched is None:
            r.visit(each)
        else:
            r.pattern(each.child_by_field_name("value") or each, held)
    return value


def _tuple(r: Reader, node: Node) -> Expr:
    values = r.visit_all(items := parts(node))
    if len(items) == 3:
        _module_and_function(r, items, values)
    return f.builtin("tuple", *values[:4]) if any(each is not NOTHING for each in values[1:4]) else NOTHING


def _pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    inner, sign = parts(node), operator(node)
    if node.type == "identifier" and not r.text(node).startswith("__"):
        context.bind(r, r.text(node), value)
    elif node.type == "map":
        _map(r, node, value)
    elif sign == "=":
        _both(r, inner, value)
    elif sign in ("when", "\\\\", "::", "in") and node.type == "binary_operator":
        r.pattern(inner[0], value)
        r.visit(inner[-1])
    elif node.type in ("tuple", "arguments", "list", "keywords", "pair", "binary_operator", "bitstring"):
        for position, each in enumerate(inner):
            r.pattern(each, _part_of(node, position, value))
    else:
        r.visit(node)


def _part_of(node: Node, position: int, value: Expr) -> Expr:
    if (
        node.type == "tuple"
        and value is not NOTHING
        and node.named_child_count > 1
        and node.named_children[0].text == b":ok"
    ):
        return f.Item(position, value)
    return value if node.type == "arguments" and position == 0 else NOTHING


def _both(r: Reader, sides: list[Node], value: Expr) -> None:
    """`%User{} = user`."""
    for each in sorted(sides, key=lambda side: side.type != "map"):
        if each.type == "map":
            value = _map(r, each, value)
        else:
            r.pattern(each, value)


def _type(r: Reader, node: Node) -> None:
    """In a type, a name or a call means a type."""
    callee, arguments = node.child_by_field_name("target") or node, arguments_of(node) if node.type == "call" else []
    name, left = callee.child_by_field_name("right") or callee, callee.child_by_field_name("left")
    if name.type != "identifier" or r.text(name).startswith(("__", "unquote")):
        r.visit(node)
        return
    holder = context.target(r, left) if left else r.scope.container
    r.refer(f.Member(f"{labels.TYPE}{r.text(name)}/{len(arguments)}", holder), name, f.AS_TYPE)
    for each in arguments:
        r.type(each)


def _types(r: Reader, node: Node) -> None:
    waiting = parts(node)[operator(node) == "::" :]
    while waiting:  # a long union is a deep tree
        each = waiting.pop()
        if operator(each) == "|":
            waiting += parts(each)
        else:
            r.type(each)


DIALECT = Dialect(
    expressions={
        "source": _source,
        "call": _call,
        "identifier": _identifier,
        "alias": context.module,
        "dot": lambda r, node: context.module(r, node) if context.full_name(r, node) else forms.first(r, node),
        "binary_operator": _binary,
        "unary_operator": _unary,
        "do_block else_block rescue_block catch_block after_block body block anonymous_function": _block,
        "map": _map,
        "tuple": _tuple,
        "sigil": phoenix.template,
    },
    types={
        "call identifier": _type,
        "binary_operator tuple list keywords pair map map_content block stab_clause arguments body": _types,
        "struct": lambda r, node: context.module(r, parts(node)[0], f.AS_TYPE) if parts(node) else NOTHING,
    },
    pattern=_pattern,
)

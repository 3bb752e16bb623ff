"""What an Elixir function takes, what a call passes, and which uses write. Each starts from the node of a name."""

from typing import TYPE_CHECKING

from ctxe.syntax.definitions import Arguments, Parameter, Parameters
from ctxe.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

DEFINERS = frozenset("def defp defmacro defmacrop defguard defguardp defdelegate defn defnp".split())


def operator(node: "Node | None") -> str:
    sign = node.child_by_field_name("operator") if node else None
    return sign.type if sign else ""


def arguments_of(call: "Node") -> list["Node"]:
    listing = next((each for each in call.children if each.type == "arguments"), None)
    return [each for each in listing.named_children if not each.is_extra] if listing else []


def arity(call: "Node") -> int:
    """With what is piped in, and its block."""
    given = arguments_of(call) if call.type == "call" else []
    has_block = call.type == "call" and call.children[-1].type == "do_block"
    return len(given) + has_block + _is_piped(call)


def _is_piped(call: "Node") -> bool:
    return operator(call.parent) == "|>" and call.parent is not None and call.parent.named_children[-1] == call


def declares(parsed: Parsed, name: "Node") -> Parameters | None:
    head = name.parent
    if name.type != "identifier" or head is None or head.has_error:
        return None
    listed = []
    for position, each in enumerate(arguments_of(head) if head.type == "call" else [], 1):
        if parsed.text(each).startswith("unquote_splicing"):
            return None
        is_optional = operator(each) == "\\\\"
        pattern = each.named_children[0] if is_optional else each
        names = pattern.named_children if operator(pattern) == "=" else [pattern]
        written = next((parsed.text(it) for it in names if it.type == "identifier"), f"argument {position}")
        listed.append(Parameter(written, not is_optional, by_name=False))
    # `use` may give a module the same name with another arity, so only a call that once fitted can break.
    return Parameters(tuple(sorted(listed, key=lambda each: not each.required)), wrappers=frozenset({"use"}))


def passes(parsed: Parsed, name: "Node") -> Arguments | None:
    if name.type != "identifier" or name.parent is None:
        return None
    callee = name.parent if name.parent.type == "dot" else name
    call = callee.parent if callee.parent and callee.parent.child_by_field_name("target") == callee else callee
    around = call.parent
    if around is not None and operator(around) == "/" and operator(around.parent) == "&":
        written = parsed.text(around.named_children[-1])
        return Arguments(int(written), (), False, "") if written.isdecimal() else None
    return None if call.has_error else Arguments(arity(call), (), False, "")


def writes(parsed: Parsed, name: "Node") -> bool:
    """A key of a struct that is being built sets its field, and one in a pattern reads it."""
    if name.type != "keyword":
        return name.type == "@" and name.next_sibling is not None and name.next_sibling.type == "call"
    node = name
    while (around := node.parent) is not None:
        if operator(around) in ("=", "<-", "->") and around.child_by_field_name("left") == node:
            return False
        if around.type == "arguments" and around.parent and around.named_children[0] == node:
            called = around.parent.child_by_field_name("target")
            if called is not None and parsed.text(called) in (*DEFINERS, "match?", "assert_receive", "assert_received"):
                return False
        node = around
    return True

"""Where Phoenix and Plug name modules and functions in ways of their own: routers, plugs and templates."""

import re

from tree_sitter import Node

from ctxe.languages.elixir import context, labels
from ctxe.languages.elixir.context import ROUTES, atom, options_in, setting
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

_VERBS = frozenset(
    {"get", "post", "put", "patch", "delete", "options", "head", "live", "resources", "forward", "match"}
)
_ACTIONS = ("index", "new", "create", "show", "edit", "update", "delete")
_CODE = re.compile(rb"<%(?![#!])[^%]*+%>|\{(?:[^{}]|\{[^{}]*+\})*+\}|<(?:\.|[A-Z][\w.]*\.)[a-z_][\w?!]*")
_CALLED = re.compile(rb"(?:(?<![\w.@:])((?:[A-Z]\w*\.)+)|(?<=<\.)|(?<![\w.@:]))([a-z_][\w?!]*+)(?=\(|\Z)")


def routing(r: Reader, node: Node, name: str, arguments: list[Node]) -> bool:
    """Whether this call was a route or a scope of routes, and has now been read."""
    is_routing = (name == "scope" or name in _VERBS) and not setting(r, context.FUNCTION) and b"outer" in r.source
    first = arguments[name == "match"] if len(arguments) > (name == "match") else None
    if not is_routing or first is None or first.type not in ("string", "keywords", *("alias",) * (name == "scope")):
        return False
    options, outer = options_in(r, arguments), r.enter()
    written = next((each for each in (*arguments, options.get("alias")) if each and each.type == "alias"), None)
    above = "" if r.text(options.get("alias")) == "false" else setting(r, ROUTES)
    full = ".".join(filter(None, (above, context.full_name(r, written))))
    if name == "scope":
        context.settle(r, ROUTES, full)
    elif written is not None:
        _name_actions(r, name, context.module(r, written, full=full), written, arguments)
    r.visit_all(each for each in arguments if each != written and name != "scope")
    r.visit(forms.child(node, "do_block"))
    r.scope = outer
    return True


def _name_actions(r: Reader, verb: str, controller: Expr, written: Node, arguments: list[Node]) -> None:
    if verb == "resources":
        only, left_out = (parts(options_in(r, arguments).get(option)) for option in ("only", "except"))
        for each in only:
            context.name_function(r, each, controller, 2, f.AS_KEY)
        for action in () if only else sorted(set(_ACTIONS) - {atom(r, each) for each in left_out}):
            r.refer_at(f.Member(f"{action}/2", controller), f.AS_KEY, arguments[0].start_byte + 1, action)
    elif verb not in ("live", "forward") and written in arguments[:-1]:
        context.name_function(r, arguments[arguments.index(written) + 1], controller, 2, f.AS_STRING)


def plug(r: Reader, arguments: list[Node]) -> None:
    """`plug :authorize` runs a function, and `plug Auth` the module's `call`."""
    first = arguments[0]
    while first.type == "binary_operator":  # a guard
        first = parts(first)[0]
    context.name_function(r, first, context.sight(r), 2, f.AS_CALL)
    if full := context.full_name(r, first):
        r.refer_at(f.Member("call/2", context.module_named(r, full)), f.AS_KEY, first.start_byte, "call")


def template(r: Reader, sigil: Node) -> Expr:
    """The components and the calls in a `~H`, which the grammar takes for text."""
    r.visit_all(each for each in parts(sigil) if each.type == "interpolation")
    if r.text(forms.child(sigil, "sigil_name")) not in ("H", "L", "E"):
        return NOTHING
    for code in _CODE.finditer(r.source, sigil.start_byte, sigil.end_byte):
        for found in _CALLED.finditer(r.source, code.start(), code.end()):
            holder, name = context.sight(r), found[2].decode()
            if found[1]:
                first, dot, rest = found[1].decode()[:-1].partition(".")
                holder = context.module_named(r, (setting(r, labels.ALIAS + first) or first) + dot + rest)
                last = (rest or first).rpartition(".")[2]
                r.refer_at(holder, f.AS_VALUE, found.end(1) - 1 - len(last), last)
            is_piped = r.source[code.start() : found.start()].rstrip().endswith(b"|>")
            count = _count(r.source[found.end() : code.end()]) + is_piped if found.end() < code.end() else 1
            r.refer_at(f.Member(f"{name}/{count}", holder), f.AS_CALL, found.start(2), name)
    return NOTHING


def _count(code: bytes) -> int:
    """Of the arguments in the parentheses that it starts with. Keywords are one argument."""
    depth, flat = 0, bytearray()
    for byte in re.sub(rb'"[^"]*"', b"x", code):
        depth += (byte in b"([{") - (byte in b")]}")
        if depth == 0:
            break
        flat.append(byte if depth == 1 else ord("x"))
    positional, *keywords = re.split(rb"\b\w+[?!]?: ", bytes(flat[1:]), maxsplit=1)
    return sum(bool(each.strip()) for each in positional.split(b",")) + len(keywords)

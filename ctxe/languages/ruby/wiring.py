"""How Rails spells a controller and its actions."""

import re

from tree_sitter import Node

from ctxe.languages.ruby import labels
from ctxe.languages.ruby.context import instance_of, symbols_in, word
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Expr
from ctxe.syntax.reader import Reader
from ctxe.syntax.wiring.handlers import Habits
from ctxe.syntax.wiring.nodes import FUNCTIONS, Call
from ctxe.syntax.wiring.texts import Texts

_ACTIONS = ("index", "new", "create", "show", "edit", "update", "destroy")


def _controller_of(r: Reader, call: Call) -> str:
    """The one that a call chooses for itself and for the routes in its block, if it does."""
    if chosen := word(r, call.keywords.get("controller")):
        return chosen
    first = word(r, next(iter(call.arguments), None)) if call.name in ("resources", "resource", "controller") else ""
    return labels.plural(first) if first and call.name == "resource" else first


def _module_of(r: Reader, call: Call) -> str:
    named = word(r, call.arguments[0]) if call.name == "namespace" and call.arguments else ""
    return word(r, call.keywords.get("module")) or named


def _controller(texts: Texts, call: Call, node: Node, scopes: list[Call]) -> Expr | None:
    """`'pages#show'`, `'pages/show'`, `resources :pages`, or `post :publish` inside that."""
    r, written, around = texts.r, word(texts.r, node), [call, *scopes]
    is_resource = call.name.startswith("resource")
    controller, _, action = written.rpartition("#")
    chosen = next(filter(None, (_controller_of(r, each) for each in around)), "")
    if is_resource:
        controller = chosen if node == call.arguments[0] or "controller" in call.keywords else written
    elif not controller and "/" in action.strip("/"):
        controller, _, action = action.strip("/").rpartition("/")
    controller, action = controller or chosen, action.strip("/").replace("-", "_")
    if not re.fullmatch(r"[\w/]+", controller) or not (is_resource or action.isidentifier()):
        return None
    modules = [] if controller.startswith("/") else [_module_of(r, each) for each in reversed(around)]
    path = "/".join(filter(None, [*modules, f"{controller}_controller"]))
    holder = f.Dotted(f"{labels.CLASS} {labels.folded(path)}")
    if is_resource:
        _name_actions(r, call, node, instance_of(holder))
        return holder
    byte = node.start_byte + max(0, r.text(node).rfind(action))
    return r.refer_at(f.Member(action, instance_of(holder)), f.AS_STRING, byte, action)


def _name_actions(r: Reader, call: Call, node: Node, controller: Expr) -> None:
    """Each where `only:` lists it, or else at the resource's name."""
    only, left_out = (symbols_in(call.keywords.get(option)) for option in ("only", "except"))
    places = {word(r, each): each for each in only} if "only" in call.keywords else dict.fromkeys(_ACTIONS, node)
    for action, place in places.items():
        if action not in [word(r, each) for each in left_out]:
            byte = place.start_byte + (place.type != "bare_symbol")
            r.refer_at(f.Member(action, controller), f.AS_KEY, byte, action)


HABITS = Habits(_controller, FUNCTIONS | {"block"})

"""How Laravel spells a controller."""

import re

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.wiring.handlers import Habits
from ctxe.syntax.wiring.nodes import Call
from ctxe.syntax.wiring.texts import Texts


def _controller(texts: Texts, call: Call, node: Node, scopes: list[Call]) -> Expr | None:
    """`'PageController@show'`, or `'show'` under `Route::controller(PageController::class)`."""
    spelled = re.fullmatch(r"['\"](?:(?:\w+\\+)*(\w+)@)?(\w+)['\"]", texts.tree.text(node))
    if spelled is None:
        return None
    holder: Expr = f.Import(f"*{spelled[1]}") if spelled[1] else NOTHING
    for scope in scopes:
        link: Call | None = scope
        while holder is NOTHING and link is not None:
            if link.name == "controller" and link.arguments:
                holder = texts.named_by(link.arguments[0])
            link = texts.tree.receiver_call(link)
    value = f.Member(spelled[2] + "()", holder)
    if texts.reference_at(byte := node.start_byte + spelled.start(2)) is NOTHING:
        texts.r.refer_at(value, f.AS_STRING, byte, spelled[2])
    return value


HABITS = Habits(_controller, callables_are_data=True, shared_routers=("member_access_expression",))

"""Which router a route is put on.

A router is known by an expression: the symbol or module that holds it, or a Text for one that only this file can name.
A parameter's router is its function's, and whoever passes a router to that function mounts the function on it.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.reader import Reader
from ctxe.syntax.wiring.handlers import Habits
from ctxe.syntax.wiring.nodes import CALLS, NAMES, Call, Tree
from ctxe.syntax.wiring.selectors import symbol_around
from ctxe.syntax.wiring.texts import Texts, literal

THIS_FILE = literal("")
_MAX_STEPS = 12


class Routers:
    def __init__(self, r: Reader, tree: Tree, texts: Texts, habits: Habits, roles: Callable[[Call], set[str]]) -> None:
        self.r, self.tree, self.texts = r, tree, texts
        self._habits, self._roles = habits, roles
        self.made: dict[Expr, Expr] = {}  # each router made here, and the function or file that may hand it out

    def of(self, node: Node | None, at: Node, steps: int = 0) -> Expr:
        """The router that `node` holds. With no node, or a name from outside, the one that `at` is written under."""
        if node is None or steps > _MAX_STEPS:
            return self.context(at)
        if node.type in CALLS and (call := self.tree.call(node)):
            return self._of_chain(call, steps)
        if (named := self.texts.named_by(node)) is not NOTHING and not self._is_local(node):
            return named
        value = self.tree.value_of(node) if node.type in NAMES else None
        return self.of(value, at, steps + 1)

    def _is_local(self, node: Node) -> bool:
        """Or else the name of a class of static functions, such as Laravel's `Route`."""
        if self._habits.shared_routers:
            return node.type not in self._habits.shared_routers
        value = self.tree.value_of(node) if node.type in NAMES else None
        name = value and self.tree.assigned_name(value)
        return name is not None and self.r.symbol(name) is None and isinstance(self.texts.named_by(node), f.Local)

    def _of_chain(self, call: Call, steps: int) -> Expr:
        while "group" not in self._roles(call) and (earlier := self.tree.receiver_call(call)):
            call = earlier
        roles = self._roles(call)
        if call.receiver is None or "group" in roles or self._makes_one(call, roles):
            return self.own(call)
        return self.of(call.receiver, call.node, steps + 1)

    def _makes_one(self, call: Call, roles: set[str]) -> bool:
        """`express.Router()` makes a router, and `router.use(…)` goes on with one."""
        if roles - {"prefix"} or call.name in ("use", "layer", "middleware", "with_state", "With"):
            return False
        held = self.tree.value_of(call.receiver) if call.receiver and call.receiver.type in NAMES else None
        return held is None or self.tree.raw(held).startswith(b"require(")

    def own(self, call: Call) -> Expr:
        """The router that this call makes."""
        last = call
        while (following := self.tree.next_call(last)) and "group" not in self._roles(following):
            last = following
        name = self.tree.assigned_name(last.node)
        if (symbol := self.r.symbol(name)) is not None:
            return f.Symbol(symbol)
        if name is not None and name.type not in NAMES and (member := self.texts.named_by(name)) is not NOTHING:
            return member
        identity = literal(str(call.byte))
        if identity not in self.made:
            self.made[identity] = self.context(call.node)
        return identity

    def scope(self, call: Call) -> Expr:
        """The router of what is written inside this call's arguments."""
        symbol = None if call.receiver else self.r.symbol(self.tree.assigned_name(call.node))
        return literal(f"inside {call.byte}") if symbol is None else f.Symbol(symbol)

    def scopes_around(self, node: Node) -> list[Call]:
        """Innermost first."""
        found = []
        outer = node.parent
        while outer is not None:
            call = self.tree.call(outer) if outer.type in CALLS else None
            if call is not None and call.byte < node.start_byte and "scope" in self._roles(call):
                found.append(call)
            outer = outer.parent
        return found

    def context(self, node: Node) -> Expr:
        if scopes := self.scopes_around(node):
            return self.scope(scopes[0])
        symbol = symbol_around(self.r, node.start_byte)
        if symbol is None or self.r.symbols[symbol].definition.name == self._habits.file_router:
            return THIS_FILE
        return f.Symbol(symbol)

    def mounted(self, node: Node, at: Node) -> list[Expr]:
        """The routers that an argument stands for. A call stands also for those that its function makes."""
        value = self.tree.value_of(node) if node.type in NAMES else node
        call = self.tree.call(value) if value is not None and value.type in CALLS else None
        if call is None:
            return [self.of(node, at)] if node.type not in NAMES or self.texts.named_by(node) is not NOTHING else []
        call = self.tree.first_call(call)
        if call.name in ("require", "import") and call.arguments:
            return [f.Require(self.tree.text(call.arguments[0])[1:-1])]
        if call.name in ("routes", "Handler") and call.receiver is not None and not call.arguments:  # Koa's, and Go's
            return [self.of(call.receiver, at), self.texts.callee_at(call.byte)]
        return [self.of(node, at), self.texts.callee_at(call.byte)]

    def takers(self, value: Node, name: Node | None) -> list[Expr]:
        """The functions that are given a router: as this node, or later under this name."""
        uses = [value]
        if name is not None:
            word = re.compile(rb"(?<![\w.])%s(?=\s*[,)])" % re.escape(self.tree.raw(name)))
            found = word.finditer(self.r.source, name.end_byte, self.tree.scope_of(name).end_byte)
            uses += [self.tree.at(*each.span()) for each in found]
        calls = [call for each in uses if (call := self.tree.call_given(each)) and not self._roles(call)]
        return [self.texts.callee_at(call.byte) for call in calls]

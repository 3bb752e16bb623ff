"""From the places that rules apply to, to the ends of wires."""

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, End, Expr
from ctxe.syntax.reader import Reader
from ctxe.syntax.wiring import handlers
from ctxe.syntax.wiring.nodes import NAMES, Call, Tree
from ctxe.syntax.wiring.routers import THIS_FILE, Routers
from ctxe.syntax.wiring.rules import Framework, Rule, compiled, rules_for_file
from ctxe.syntax.wiring.selectors import Part, Site, select, symbol_around, type_around
from ctxe.syntax.wiring.sites import applies, header, sites
from ctxe.syntax.wiring.texts import STRINGS, Texts, joined, literal

_ROUTED = ("http", "trpc")
_VERB = re.compile(r"(?i)(get|post|put|patch|delete|head|options)")
_OWN_BUS = re.compile(r"(?i)(?:bus|emitter|events|hub)$")
# Every stream, socket and element has these, so they join only on an application's own bus.
_EVERYDAY_EVENTS = frozenset(
    "abort animationend beforeunload blur cancel change click close connect connection contextmenu data dblclick "
    "disconnect DOMContentLoaded drag dragend dragenter dragleave dragover dragstart drain drop end error exit finish "
    "focus focusin focusout hashchange input keydown keypress keyup line listening load message mousedown mouseenter "
    "mouseleave mousemove mouseout mouseover mouseup open paste pointerdown pointermove pointerup popstate progress "
    "readable ready request reset resize response scroll select SIGINT SIGTERM storage submit timeout touchend "
    "touchmove touchstart transitionend unload update visibilitychange wheel".split()
)


def read_wiring(r: Reader, root: Node | None, frameworks: Sequence[Framework], habits: handlers.Habits) -> None:
    """Add the file's ends, the keys that it reads, and the text of its constants. `root` is None without a grammar."""
    rules = list(rules_for_file(frameworks, r.path, r.source))
    if root is not None or rules:
        _Wiring(r, Tree(root, r.source) if root else None, rules, habits).read()


class _Wiring:
    def __init__(self, r: Reader, tree: Tree | None, rules: list[Rule], habits: handlers.Habits) -> None:
        self.r, self._tree, self.rules, self.habits = r, tree, rules, habits
        self._received: set[tuple[int, str]] = set()
        self._sent: set[tuple[int, str, str]] = set()
        self._roles: dict[int, set[str]] = {}

    @property
    def tree(self) -> Tree:
        assert self._tree is not None  # only a rule on text applies without one, and its parts are strings
        return self._tree

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.r, self.tree)

    @cached_property
    def routers(self) -> Routers:
        return Routers(self.r, self.tree, self.texts, self.habits, self.roles)

    def roles(self, call: Call) -> set[str]:
        if call.node.id not in self._roles:
            routing = (rule for rule in self.rules if rule.on == "call" and rule.channel in _ROUTED)
            self._roles[call.node.id] = {rule.role for rule in routing if applies(self.tree, rule, call)}
        return self._roles[call.node.id]

    def read(self) -> None:
        if self._tree is not None:
            self.texts.note_constants()
        for rule, site in list(sites(self.r, self._tree, self.rules)):
            getattr(self, f"_{rule.role}")(rule, site)
        if any(end.role != "send" and end.channel in _ROUTED for end in self.r.ends) and self._tree is not None:
            self.r.ends += [
                End("offer", "", 0, NOTHING, by, handlers=(made,)) for made, by in self.routers.made.items()
            ]

    def _part(self, site: Site, selectors: Sequence[str]) -> Part | None:
        return select(self.r, self._tree, site, selectors)

    def _keys(self, rule: Rule, site: Site) -> list[Expr]:
        keys = self._bare_keys(rule, site)
        return [joined([rule.before, key, rule.after]) for key in keys] if rule.before or rule.after else keys

    def _bare_keys(self, rule: Rule, site: Site) -> list[Expr]:
        part = self._part(site, rule.key)
        if isinstance(part, Node) and part.type in ("block", "do_block"):
            return []
        if not isinstance(part, Node):
            return [] if part is None else [literal(part) if isinstance(part, str) else part]
        if rule.by == "type":
            return [self._value(site, part)]
        if rule.by == "object":
            return [self.texts.named_by(each) for each in self.tree.items(part) if self._is_a_name(each)]
        return [self.texts.of(each) for each in self.tree.items(part)]

    def _is_a_name(self, node: Node) -> bool:
        is_plain = re.fullmatch(rb"[\w$.:>\\?!-]+", self.tree.raw(node))
        return bool(is_plain) and self.texts.named_by(node) is not NOTHING

    def _value(self, site: Site, node: Node) -> Expr:
        """With its type, as the dialect read it."""
        call, callee = self.texts.reference_at(site.byte), self.texts.callee_at(site.byte)
        if (
            site.call
            and site.symbol is None
            and isinstance(call, f.Call)
            and node in site.call.arguments[: len(call.arguments)]
        ):
            return call.arguments[site.call.arguments.index(node)]
        if site.call and node == site.call.receiver and isinstance(callee, f.Member):
            return callee.of
        return self.texts.named_by(self.tree.items(node)[0] if self.tree.items(node) else node)

    def _method(self, rule: Rule, site: Site) -> str:
        part = self._part(site, rule.method)
        if isinstance(part, Node):
            is_variable = part.type in NAMES and not self.tree.text(part).isupper()
            part = self.tree.text(self.tree.value_of(part) if is_variable else part)
        return " ".join(sorted({verb.upper() for verb in _VERB.findall(part)})) if isinstance(part, str) else ""

    def _router(self, rule: Rule, site: Site) -> Expr:
        if site.symbol is not None and not (site.call and site.call.receiver and rule.router == "receiver"):
            holder = site.symbol if rule.router == "definition" else type_around(self.r, site.symbol)
            return THIS_FILE if holder is None else f.Symbol(holder)
        if site.call is None:
            return THIS_FILE
        return self.routers.of(site.call.receiver if rule.router == "receiver" else None, site.call.node)

    def _emitter(self, site: Site) -> Expr:
        receiver = site.call.receiver if site.call else None
        return self.texts.named_by(receiver) if receiver and self._is_a_name(receiver) else NOTHING

    def _handlers(self, rule: Rule, site: Site, title: str) -> list[Expr]:
        part = self._part(site, rule.handler or ["definition"])
        if not isinstance(part, Node):
            return [] if part is None or isinstance(part, str) else [part]
        if rule.spelling == "controller" and site.call is not None:
            scopes = self.routers.scopes_around(site.call.node)
            if spelled := self.habits.controller(self.texts, site.call, part, scopes):
                return [spelled]
        nodes = [part] if self.habits.callables_are_data else self.tree.items(part)[-1:]
        return [each for node in nodes for each in handlers.meanings(self.habits, self.texts, node, title, site.byte)]

    def _is_registration(self, rule: Rule, site: Site) -> bool:
        if site.call is None:
            return True
        if rule.router == "scope" and not self.routers.scopes_around(site.call.node):
            return False
        handler = self._part(site, rule.handler)
        if not isinstance(handler, Node):
            return True
        if handler == self._part(site, rule.key) and not rule.spelling:
            return False
        if not rule.statement or handlers.is_written_in_place(self.tree, handler):
            return True
        is_data = handler.type in STRINGS or handler.type == "object"
        return not is_data and (self.tree.is_statement(site.call) or self.tree.receiver_call(site.call) is not None)

    def _receive(self, rule: Rule, site: Site) -> None:
        if (site.byte, rule.channel + rule.by) in self._received or not self._is_registration(rule, site):
            return
        if rule.channel == "http" and site.symbol is not None and type_around(self.r, site.symbol) == site.symbol:
            return  # on a class, the same annotation is a prefix
        keys = [key for key in self._keys(rule, site) if not self._is_everyday(rule, site, key)]
        method = self._method(rule, site)
        found = self._handlers(rule, site, self._title(rule, site, keys[0], method)) if keys else []
        if not found:
            return
        self._received.add((site.byte, rule.channel + rule.by))
        name, detail = ("", "") if site.symbol is None else (self.r.name_of(site.symbol), header(self.r, site.symbol))
        members, alias = self._members(rule, site), self._alias_of(rule, site)
        for key in keys:
            router = self._receiving_router(rule, site, key)
            self.r.ends.append(
                End(
                    "receive",
                    rule.channel,
                    site.byte,
                    key,
                    router,
                    rule.by,
                    method,
                    tuple(found),
                    members,
                    alias,
                    detail,
                    name,
                )
            )

    def _receiving_router(self, rule: Rule, site: Site, key: Expr) -> Expr:
        if rule.channel not in _ROUTED:
            return self._emitter(site)
        is_absolute = rule.absolute and isinstance(key, f.Text) and re.match(rule.absolute, key.pieces[0])
        return NOTHING if is_absolute else self._router(rule, site)

    def _is_everyday(self, rule: Rule, site: Site, key: Expr) -> bool:
        if rule.channel != "event" or not isinstance(key, f.Text) or key.pieces[0] not in _EVERYDAY_EVENTS:
            return False
        return site.call is None or not _OWN_BUS.search(self.tree.text(site.call.receiver))

    def _alias_of(self, rule: Rule, site: Site) -> str:
        alias = self._part(site, rule.alias)
        return self.tree.text(alias).strip("\"':") if isinstance(alias, Node) else str(alias or "")

    def _title(self, rule: Rule, site: Site, key: Expr, method: str) -> str:
        """The name of a handler that has none."""
        written = self._part(site, rule.key)
        text = "{}".join(key.pieces) if isinstance(key, f.Text) and any(key.pieces) else ""
        if not text and isinstance(written, Node):
            text = self.tree.text(written).strip("\"'`")
        text = " ".join(text.split())[:80]
        if rule.channel == "http":
            return text if " " in text else f"{method or 'ANY'} {text or '/'}"
        return text if rule.channel == "trpc" else f"on {text}"

    def _members(self, rule: Rule, site: Site) -> dict[str, str]:
        """Those that a resource's `only` and `except` leave."""
        members = rule.members
        for word in ("only", "except") if members and site.call else ():
            listed = self._part(site, [f"{word}=", f"then {word}"])
            if isinstance(listed, Node):
                names = set(re.findall(r"\w+", self.tree.text(listed)))
                members = {
                    at: name for at, name in members.items() if (name.rstrip("()?") in names) == (word == "only")
                }
        return members

    def _send(self, rule: Rule, site: Site) -> None:
        if (site.byte, rule.channel + rule.by) in self._received or (site.byte, rule.channel, rule.by) in self._sent:
            return
        for key in self._keys(rule, site):
            if key is NOTHING or self._is_everyday(rule, site, key) or _says_nothing(key):
                continue
            self._sent.add((site.byte, rule.channel, rule.by))
            end = End("send", rule.channel, site.byte, key, NOTHING, rule.by, self._method(rule, site), name=site.name)
            if rule.channel == "grpc":  # the call may turn out to be of an ordinary method
                detail = str(site.groups["whole"]).rpartition(site.name)[0]
                end = replace(end, handlers=(self.texts.callee_at(site.byte),), detail=detail)
            elif rule.channel not in _ROUTED and self._tree is not None:
                end = replace(end, router=self._emitter(site))
            self.r.ends.append(end)

    def _run(self, rule: Rule, site: Site) -> None:
        """A job that is started by naming it."""
        if found := tuple(self._keys(rule, site)):
            self.r.ends.append(
                End("run", rule.channel, site.byte, NOTHING, NOTHING, rule.by, "", found, rule.members, name=site.name)
            )

    def _contract(self, rule: Rule, site: Site) -> None:
        assert site.symbol is not None
        declared, detail = (f.Symbol(site.symbol),), header(self.r, site.symbol)
        self.r.ends.append(
            End("contract", rule.channel, site.byte, literal(site.name), NOTHING, handlers=declared, detail=detail)
        )

    def _add(
        self, role: str, rule: Rule, site: Site, key: Expr, router: Expr, *handlers: Expr, alias: str = ""
    ) -> None:
        self.r.ends.append(End(role, rule.channel, site.byte, key, router, handlers=handlers, alias=alias))

    def _join(self, rule: Rule, site: Site, parent: Expr, children: list[Expr], role: str = "mount") -> None:
        for key in self._keys(rule, site) or [literal("")]:
            self._add(role, rule, site, key, parent, *children, alias=self._alias_of(rule, site))

    def _mount(self, rule: Rule, site: Site) -> None:
        part = self._part(site, rule.handler)
        if not isinstance(part, Node) or site.call is None:
            return
        parent = self.routers.scope(site.call) if "scope" in self.roles(site.call) else self._router(rule, site)
        if rule.key == ("each",):
            for name, value in self.tree.fields(part).items():
                if self._is_a_name(value):
                    self._add("mount", rule, site, literal(name), parent, *self.routers.mounted(value, value))
            return
        if part == self._part(site, rule.key):
            site = Site(site.byte, site.name)  # there is only the router, and so no prefix
        node = self.tree.items(part)[0] if self.tree.items(part) else part
        if rule.spelling == "module" and node.type in STRINGS:
            children: list[Expr] = [f.Import(self.tree.text(node).strip("\"'"))]
        elif rule.spelling == "module" and node.child_by_field_name("object") and self.tree.text(node).endswith("urls"):
            children = [self.texts.named_by(node), self.texts.named_by(node.named_children[0])]
        else:
            children = self.routers.mounted(node, node)
        self._join(rule, site, parent, children, rule.role)

    _remount = _mount

    def _alias(self, rule: Rule, site: Site) -> None:
        """The variable that gets this call's result stands for the key too."""
        symbol = self.r.symbol(self.tree.assigned_name(site.call.node)) if site.call else None
        if symbol is not None:
            for key in self._keys(rule, site):
                self._add("alias", rule, site, key, NOTHING, f.Symbol(symbol))

    def _group(self, rule: Rule, site: Site) -> None:
        assert site.call is not None
        group, result = self.routers.own(site.call), self.tree.last_call(site.call).node
        self._join(rule, site, self._router(rule, site), [group])
        self._hand_on(rule, site, group, self.routers.takers(result, self.tree.assigned_name(result)))

    def _carry(self, rule: Rule, site: Site) -> None:
        """A parameter that is a router, which its function may pass on."""
        name, function = site.groups["key"], symbol_around(self.r, site.byte)
        if isinstance(name, Node) and function is not None:
            self._hand_on(rule, site, f.Symbol(function), self.routers.takers(name, name))

    def _hand_on(self, rule: Rule, site: Site, router: Expr, takers: list[Expr]) -> None:
        if takers:
            self._add("mount", rule, site, literal(""), router, *takers)

    def _scope(self, rule: Rule, site: Site) -> None:
        assert site.call is not None
        inside, around = self.routers.scope(site.call), self._router(rule, site)
        if inside != around:
            self._join(rule, site, around, [inside])

    def _prefix(self, rule: Rule, site: Site) -> None:
        if site.symbol is not None:
            is_type = type_around(self.r, site.symbol) == site.symbol
            router = f.Symbol(site.symbol) if is_type else NOTHING
        elif site.call is not None:
            router = self.routers.of(site.call.node, site.call.node)
        else:
            router = THIS_FILE
        for key in self._keys(rule, site) if router is not NOTHING else ():
            self._add("prefix", rule, site, key, router)

    def _read(self, rule: Rule, site: Site) -> None:
        scopes = [each.decode() + "." for each in compiled(rule.scope).findall(self.r.source)] if rule.scope else []
        meanings = [f.Key(key_name(rule.channel, scope + site.name)) for scope in (*dict.fromkeys(scopes), "")]
        value = f.First(tuple(meanings)) if scopes else meanings[0]
        self.r.refer_at(value, f.AS_RESOURCE, site.byte, site.name)

    def _declare(self, rule: Rule, site: Site) -> None:
        if site.symbol is not None and self.r.symbols[site.symbol].container == f.FILE:
            self.r.symbols[site.symbol].keys += (key_name(rule.channel, site.name),)


def key_name(channel: str, key: str) -> str:
    """What a resource's key is found by. Settings are spelled in several ways."""
    key = key.replace("::", ".").replace(":", ".")
    return f"{channel} {re.sub('[-_]', '', key).lower() if channel == 'setting' else key}"


def _says_nothing(key: Expr) -> bool:
    return isinstance(key, f.Text) and not any(key.pieces) and all(each is NOTHING for each in key.between)

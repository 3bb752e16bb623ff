"""Whether a function is pure. It is only if its body, and that of all it can call, is understood and has no effect."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ctxe.analysis.dependencies import view_key
from ctxe.analysis.metrics import parsed_file
from ctxe.graph.rows import Reference, Symbol
from ctxe.graph.walks import reached
from ctxe.indexing.view import Index
from ctxe.query.uses import SURE
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.effects import Body, CallSite, Point, read_body

Purity = Literal["pure", "impure", "unknown"]
MAX_DEPTH, MAX_REASONS = 6, 3
_IO = re.compile(
    r"print|println|open|input|fetch|(console|subprocess|shutil|requests|fs|child_process|sys\.std\w+)\.\w+"
    r"|(os|logging|log)\.(remove|unlink|rename|mkdir|makedirs|listdir|stat|system|chmod|walk|debug|info|warning|error"
    r"|Open\w*|Create|Read\w+|Write\w+|Remove\w*|Mkdir\w*|Stat|Exit|Print\w*|Fatal\w*)|os\.path\.(exists|isfile|isdir)"
    r"|fmt\.(Print|Fprint|Scan)\w*|(net[./])?(http\.)?(Listen\w*|Dial)|process\.(exit|std\w+\.write)|time\.[sS]leep"
    r"|Path\.(read|write)_\w+"
)
_VARIES = re.compile(
    r"time\.(time|monotonic|Now)|(datetime\.)+(now|utcnow)|Date\.now|Math\.random|random\.[a-z]+|os\.(urandom|[gG]etenv)"
)
_PURE = re.compile(
    r"len|abs|isinstance|issubclass|callable|ord|chr|int|float|bool|round|range|divmod|cap|make|Array\.isArray"
    r"|(Value|Type|Key|Index)Error|math\.[A-Za-z]\w*(?<!fsum)(?<!prod)|Math\.(?!random)\w+|Number\.is\w+|errors\.New"
    r"|str\.(lower|upper|[lr]?strip|r?split|replace|startswith|endswith|r?partition|find|is\w+)"
    r"|strings\.(Contains|HasPrefix|HasSuffix|ToLower|ToUpper|TrimSpace|Split|Join|Index|Replace|ReplaceAll)"
)
_MUTATORS = re.compile(
    r"(list|dict|set|Array|Map|Set)\.(append|add|insert|pop|remove|clear|push|shift|set|update|sort)"
)
_PLAIN_DECORATORS = ("property", "staticmethod", "classmethod")
_PLAIN_NAMES = re.compile(r"undefined|NaN|Infinity|str|int|float|bool|bytes|list|tuple|dict|set|NotImplemented")


@dataclass(frozen=True)
class Reason:
    category: str  # io, nondeterministic, globals, mutates_argument, mutates_receiver, mutates_outer or unresolved
    detail: str
    place: str
    via: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.category}: {self.detail} at {self.place}" + f" via {' > '.join(self.via)}" * bool(self.via)


@dataclass(frozen=True)
class Verdict:
    purity: Purity
    reasons: list[Reason]


@dataclass
class _Own:
    reasons: list[Reason] = field(default_factory=list)
    callees: list[Symbol] = field(default_factory=list)


def verdicts(index: Index, symbols: Sequence[Symbol]) -> dict[int, Verdict]:
    effects = _Effects(index)

    def callees(level: list[Symbol]) -> list[Symbol]:
        effects.read([symbol for symbol in level if symbol.id not in effects.own])
        return [callee for each in level for callee in effects.own[each.id].callees]

    reached(symbols, callees, MAX_DEPTH + 1)
    return {symbol.id: effects.verdict(symbol) for symbol in symbols}


class _Effects:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.own: dict[int, _Own] = index.catalog.derived(("effects", view_key(index)), dict)

    @cached_property
    def getters(self) -> set[str]:
        return {
            symbol.name
            for symbol in self.index.graph.all_symbols(["method"])
            if re.search(r"\bget \w", symbol.signature) or any("property" in each for each in symbol.decorators)
        }

    def read(self, symbols: list[Symbol]) -> None:
        if not symbols:
            return
        graph = self.index.graph
        references = graph.references_from(symbol.id for symbol in symbols)
        known = graph.symbols({each.target for own in references.values() for each in own if each.target})
        overridden = {relation.parent for relation in graph.below(known) if relation.kind == "overrides"}
        for symbol in sorted(symbols, key=lambda each: each.path):
            parsed = parsed_file(self.index, symbol.path)
            body = read_body(parsed, symbol.line, symbol.column) if parsed else Body(doubts=[(1, "it was not parsed")])
            self.own[symbol.id] = self._judge(symbol, body, references[symbol.id], known, overridden)

    def _judge(
        self, symbol: Symbol, body: Body, sites: list[Reference], known: dict[int, Symbol], overridden: set[int]
    ) -> _Own:
        own, at = _Own(), {(site.line, site.column): site for site in sites}
        targets = {point: known.get(site.target) for point, site in at.items() if site.confidence in SURE}
        found = _in_its_text(symbol, body)
        calls = body.calls or [
            CallSite(s.origin, (s.line, s.column), "") for s in sites if s.kind == "call" and s.origin
        ]
        for call in calls:
            if (target := targets.get(call.at)) and target.kind in CALLABLE_KINDS:
                own.callees.append(target)
                if target.id in overridden:
                    found.append(("unresolved", call.at[0], f"`{call.name}` may run an override"))
            elif category := _category(call, at.get(call.at)):
                found.append((category, call.at[0], f"calls `{call.name}`"))
        found += _in_its_reads(body, targets, self.getters if body.members else set())
        own.reasons = [Reason(kind, detail, f"{symbol.path}:{line}") for kind, line, detail in dict.fromkeys(found)]
        return own

    def verdict(self, symbol: Symbol) -> Verdict:
        effects: list[Reason] = []
        doubts: list[Reason] = []
        waiting: list[tuple[Symbol, tuple[str, ...]]] = [(symbol, ())]
        seen = {symbol.id}
        for current, via in waiting:
            if len(via) > MAX_DEPTH:
                doubts.append(Reason("unresolved", "the calls go deeper", f"{current.path}:{current.line}", via))
                break
            own = self.own[current.id]
            for each in own.reasons:
                # What a callee changes may be an object that its caller made.
                doubtful = each.category == "unresolved" or (via and each.category.startswith("mutates"))
                if len(kept := doubts if doubtful else effects) < MAX_REASONS:
                    kept.append(Reason(each.category, each.detail, each.place, via))
            if effects and (not via or len(effects) == MAX_REASONS):
                break
            for callee in own.callees:
                if callee.id not in seen:
                    seen.add(callee.id)
                    waiting.append((callee, (*via, callee.qualified)))
        return Verdict("impure" if effects else "unknown" if doubts else "pure", effects or doubts)


def _in_its_text(symbol: Symbol, body: Body) -> list[tuple[str, int, str]]:
    found = [*body.effects, *(("unresolved", *doubt) for doubt in body.doubts)]
    if symbol.parent and symbol.kind == "function":  # what it writes may be a local of the function around it
        found = [("mutates_outer" if kind == "globals" else kind, line, what) for kind, line, what in found]
    wrappers = [each for each in symbol.decorators if each not in _PLAIN_DECORATORS]
    found += [("unresolved", symbol.line, f"@{each[:40]} may add to it") for each in wrappers]
    if symbol.id != symbol.primary and not body.effects:
        found.append(("unresolved", symbol.line, "it is one of several definitions"))
    return found


def _in_its_reads(body: Body, targets: dict[Point, Symbol | None], getters: set[str]) -> Iterator[tuple[str, int, str]]:
    for name, point in body.outside:
        if not (_is_fixed(target) if (target := targets.get(point)) else _PLAIN_NAMES.fullmatch(name)):
            yield "unresolved", point[0], f"reads `{name}`, which is defined outside it"
    yield from (("unresolved", line, f"`.{name}` may be a getter") for name, line in body.members if name in getters)


def _is_fixed(symbol: Symbol) -> bool:
    """A type, or a constant that is a number or a string. A constant list can still change."""
    literal = re.search(r"""=\s*(-?\d[\w.]*|"[^"]*"|'[^']*');?$""", symbol.signature)
    return symbol.kind in TYPE_KINDS or (symbol.kind == "constant" and bool(literal))


def _category(call: CallSite, site: Reference | None) -> str:
    """Of a call that leads to no function of the workspace. Empty if it has no effect."""
    if not site or site.confidence not in ("external", "undeclared"):
        return "unresolved"
    names = [re.sub(r"^(builtins?\.|node:|globalThis\.)", "", site.origin or call.name)]
    names += [call.name] * (call.receiver == "shared" and site.origin.endswith(call.name))
    for category, pattern in (("io", _IO), ("nondeterministic", _VARIES), ("", _PURE)):
        if any(map(pattern.fullmatch, names)):
            return category
    if not (mutator := _MUTATORS.fullmatch(names[0])):
        return "unresolved"
    harmless = "unresolved" if mutator[2] in ("update", "sort") else ""  # these run an iterator or a callback
    by_owner = {"fresh": harmless, "shared": "globals", "argument": "mutates_argument", "receiver": "mutates_receiver"}
    return by_owner.get(call.receiver, "unresolved")

"""A target's design: its coupling and cohesion, and the patterns that its structure shows."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

from ctxe.analysis.dependencies import ratio
from ctxe.analysis.metrics import complexities, maintainability
from ctxe.analysis.neighbours import members_of
from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.query.spans import Span
from ctxe.query.uses import SURE, is_test, relatives, uses_of
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS

COMPLEX, MANY_DEPENDENCIES = 10, 20


@dataclass(frozen=True)
class Quality:
    afferent: int
    efferent: int
    coupling_score: float
    instability: float | None
    stability_index: float | None
    cohesion_score: float | None
    abstractness: float | None
    max_complexity: int | None
    maintainability_index: int | None
    flags: list[str]


@dataclass(frozen=True)
class Pattern:
    name: str
    symbol: str
    confidence: str  # "structure" if bound references show it, "names" if only its members' names do
    evidence: str


def quality(index: Index, target: Span, include_tests: bool) -> Quality:
    graph, members = index.graph, {symbol.id: symbol for symbol in members_of(index, target)}
    out = {
        own: {s.target for s in sites if s.confidence in SURE} for own, sites in graph.references_from(members).items()
    }
    users = _users(index, members, include_tests) - {target.path}
    used = {graph.path_of(each) for own in out.values() for each in own - members.keys()} - {target.path}
    functions = [symbol for symbol in members.values() if symbol.kind in CALLABLE_KINDS]
    touches = [out[each.id] & members.keys() | {each.id} for each in functions]
    pairs = [not one.isdisjoint(other) for one, other in combinations(touches, 2)]
    worst, maintainable = _measures(index, functions)
    flags = []
    if (worst or 0) > COMPLEX:
        flags.append(f"a function's complexity is over {COMPLEX}")
    if len(used) > MANY_DEPENDENCIES:
        flags.append(f"uses over {MANY_DEPENDENCIES} files")
    total = len(users) + len(used)
    return Quality(
        len(users),
        len(used),
        round(1 - 1 / (1 + total), 2),
        ratio(len(used), total),
        ratio(len(users), total),
        ratio(sum(pairs), len(pairs)),
        _abstractness(members.values()),
        worst,
        maintainable,
        flags,
    )


def _users(index: Index, members: Collection[int], include_tests: bool) -> set[str]:
    paths = {s.path for s in uses_of(index, members) if s.confidence in SURE and s.source not in members}
    return {path for path in paths if include_tests or not is_test(index, path)}


def _abstractness(members: Iterable[Symbol]) -> float | None:
    types = [symbol for symbol in members if symbol.kind in TYPE_KINDS - {"type"}]
    marked = re.compile(r"\b(abstract|ABC|ABCMeta|Protocol)\b").search
    return ratio(sum(it.kind in ("interface", "trait") or bool(marked(it.signature)) for it in types), len(types))


def _measures(index: Index, functions: list[Symbol]) -> tuple[int | None, int | None]:
    """The greatest complexity, and the mean index of maintainability."""
    known = complexities(index, index.graph.in_files(*{each.path for each in functions}))
    scores = [score for it in functions if (score := maintainability(index, it, known.get(it.id))) is not None]
    return max((known[it.id] for it in functions if it.id in known), default=None), round(
        mean(scores)
    ) if scores else None


_BY_NAMES = {
    "Observer": (r"(?i)(subscribe|connect|on|add_?(listener|observer))", r"(?i)(emit|notify\w*|publish|send)"),
    "Singleton": (r"(?i)_*instance", r"(?i)(get_?instance|__new__)"),
    "Builder": (r"(with|set)(_|[A-Z])\w*|With\w+", r"[bB]uild"),
}


def patterns(index: Index, target: Span) -> list[Pattern]:
    graph, found = index.graph, []
    for symbol in (each for each in members_of(index, target) if each.kind in TYPE_KINDS):
        children = graph.children(symbol)
        for name, signs in _BY_NAMES.items():
            shown = [next((each.name for each in children if re.fullmatch(sign, each.name)), "") for sign in signs]
            if all(shown):
                found.append(Pattern(name, symbol.qualified, "names", f"has {' and '.join(shown)}"))
        found += _by_overrides(index, symbol, children)
    makers = [each for each in members_of(index, target) if re.match(r"(?i)_?(create|make|new|build)", each.name)]
    made_by = graph.references_from(each.id for each in makers)
    for maker in makers:
        if made := sorted({s.name for s in made_by[maker.id] if s.kind == "new" and s.confidence in SURE}):
            found.append(Pattern("Factory", maker.qualified, "names", f"constructs {', '.join(made[:5])}"))
    return found


def _by_overrides(index: Index, symbol: Symbol, children: list[Symbol]) -> Iterator[Pattern]:
    methods = {each.id: each for each in children if each.kind == "method" and not each.name.startswith("__")}
    hooks = _overridden(index, methods)
    sites = [s for s in uses_of(index, hooks) if s.kind == "call" and s.confidence in SURE and not s.origin]
    for name, within in (("Template Method", True), ("Strategy", False)):
        callers = (s for s in sites if not is_test(index, s.path) and (s.source in methods) == within)
        if site := next((s for s in callers if within or symbol.kind in ("interface", "trait")), None):
            evidence = f"{site.path}:{site.line} calls {site.name}, which {hooks[site.target]} types override"
            yield Pattern(name, symbol.qualified, "structure", evidence)


def _overridden(index: Index, methods: Iterable[int]) -> dict[int, int]:
    """Those that several types outside tests override, each with how many do."""
    below = {own: relatives(index, {own: ids}) for own, ids in index.graph.descendants(methods).items() if len(ids) > 1}
    counts = {own: sum(not is_test(index, each.path) for each in heirs) for own, heirs in below.items()}
    return {own: count for own, count in counts.items() if count > 1}

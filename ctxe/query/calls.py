"""Walks of the call graph: trees of callers and callees, and the shortest chains between two symbols."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from ctxe.graph.rows import WIRE_KINDS, Reference, Symbol, may_answer
from ctxe.graph.walks import walk
from ctxe.indexing.view import Index
from ctxe.languages.parts import parse
from ctxe.query.access import accesses
from ctxe.query.occurrences import unbound_note
from ctxe.query.skipped import skipped_note
from ctxe.query.spans import Span
from ctxe.query.uses import CALLS, SURE, best_first, doubt, is_test, relatives, uses_by, uses_of, with_members
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.guards import guards
from ctxe.syntax.parsing import Parsed

Direction = Literal["callers", "callees"]
COMPARED_CHAINS = 20  # among these, the ones that need no error come first
MAX_OVERRIDES = 3  # in a tree, of one called method


@dataclass(frozen=True)
class Link:
    """One symbol's call of another, at its best site."""

    caller: Symbol | None  # None for code at the top of a file
    callee: Symbol
    site: Reference
    sites: int

    @property
    def place(self) -> tuple[str, int, int]:
        return self.site.path, self.site.line, self.site.column

    def ends(self, direction: Direction) -> tuple[Symbol | None, Symbol | None]:
        """The end that a walk in this direction comes from, and the end that it goes to."""
        return (self.callee, self.caller) if direction == "callers" else (self.caller, self.callee)

    @property
    def wire(self) -> str:
        """What it crosses a boundary as, such as "request GET /users/{id}". Empty for a plain call."""
        return f"{self.site.kind} {self.site.origin}".strip() if self.site.kind in WIRE_KINDS else ""

    @property
    def passed(self) -> bool:
        """The callee is handed over as a value, to be called by other code."""
        return self.site.kind not in CALLS and not _is_accessor(self.callee)

    @property
    def in_string(self) -> bool:
        """It is handed over by its name, as a task is to a queue."""
        return self.site.kind == "string"


@dataclass
class Branch:
    link: Link
    depth: int
    repeated: bool  # its symbol is expanded elsewhere in the tree
    children: list["Branch"] = field(default_factory=list)


@dataclass(frozen=True)
class Tree:
    branches: list[Branch]
    total: int  # before the limit
    guesses: int  # links by name alone, which are not followed
    overrides: int  # of the callees that have too many to list
    in_tests: int  # links that were left out for being in tests


@dataclass(frozen=True)
class Hop:
    link: Link
    under: list[str]  # the branches, loops and handlers around the call, outermost first


def links(index: Index, ids: Sequence[int], direction: Direction) -> list[Link]:
    """The calls into or out of these symbols, with the functions that are passed as values or named in strings."""
    if direction == "callers":
        references = uses_of(index, ids)
    else:
        references = [found for found in uses_by(index, ids) if found.target]
    references = [found for found in references if found.kind in (*CALLS, "value", "string")]
    if direction == "callees":
        references += _dispatched(index, [found for found in references if found.kind in ("call", "value")])
    known = index.graph.symbols({end for found in references for end in (found.source, found.target) if end})
    grouped: dict[tuple[int | str, int], list[Reference]] = defaultdict(list)
    for found in best_first(index, references):
        if (callee := known.get(found.target)) and _may_run(found, known.get(found.source), callee):
            grouped[found.source or found.path, found.target].append(found)
    return [
        Link(known.get(sites[0].source), known[target], min(sites, key=_weakness), len({site.line for site in sites}))
        for (_, target), sites in grouped.items()
    ]


def _may_run(site: Reference, user: Symbol | None, used: Symbol) -> bool:
    if site.kind == "string":  # a list of a module's exports runs none of them
        return used.kind in (*CALLABLE_KINDS, "class") and not (user and user.name == "__all__")
    return site.kind in CALLS or used.kind in CALLABLE_KINDS


def _dispatched(index: Index, calls: list[Reference]) -> list[Reference]:
    """A call of a method may reach any of its overrides, and so may a function that is taken from a typed object.

    Shipping code is not taken to reach those in tests.
    """
    below = index.graph.descendants({found.target for found in calls if found.confidence in SURE})
    methods = {symbol.id: symbol for symbol in relatives(index, below) if symbol.kind not in TYPE_KINDS}
    bases = index.graph.symbols(target for target, overrides in below.items() if overrides)
    calls = [found for found in calls if found.confidence in SURE and found.target in bases]
    return [
        replace(found, target=override, confidence="high", via_base=True)
        for found in calls
        if accesses(index, bases[found.target], [found]).get(found) != "write"
        for override in below[found.target]
        if override in methods and may_answer(found.origin, override)
        if is_test(index, found.path) or not is_test(index, methods[override].path)
    ]


def call_tree(
    index: Index, root: Symbol, direction: Direction, depth: int, limit: int, include_tests: bool = True
) -> Tree:
    """Breadth first, so the limit drops the farthest."""
    left_out: Counter[str] = Counter()

    def worth_showing(level: list[int]) -> Iterator[Link]:
        place_in_level = {symbol_id: at for at, symbol_id in enumerate(level)}
        found = [link for link in links(index, level, direction) if _id(link.ends(direction)[0]) in place_in_level]
        found.sort(key=lambda link: (is_test(index, link.site.path), place_in_level[_id(link.ends(direction)[0]) or 0]))
        overrides_at = Counter(link.place for link in found if link.site.via_base and direction == "callees")
        constructed = {link.place for link in found if link.site.kind == "new" and link.callee.kind in CALLABLE_KINDS}
        for link in found:
            if direction == "callees" and link.callee.kind in TYPE_KINDS and link.place in constructed:
                continue  # its constructor stands for it
            if not include_tests and is_test(index, (link.ends(direction)[1] or link.site).path):
                left_out["in tests"] += 1
            elif link.site.confidence == "possible":
                left_out["guesses"] += 1
            elif link.site.via_base and overrides_at[link.place] > MAX_OVERRIDES:
                left_out["overrides"] += 1
            else:
                yield link

    children: dict[int | None, list[Branch]] = {root.id: []}
    total = 0
    for step in walk([root.id], worth_showing, lambda link: _id(link.ends(direction)[1]), depth):
        near, far = step.edge.ends(direction)
        branch = Branch(step.edge, step.distance, step.repeated)
        total += 1
        if total <= limit:
            children[_id(near)].append(branch)
        if far and not step.repeated:
            children[far.id] = branch.children
    return Tree(children[root.id], total, left_out["guesses"], left_out["overrides"], left_out["in tests"])


def flattened(branches: list[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from flattened(branch.children)


def shortest_paths(
    index: Index,
    start: Symbol,
    end: Symbol,
    *,
    limit: int = 3,
    max_hops: int = 12,
    include_tests: bool = False,
    guess: bool = True,
) -> tuple[list[list[Hop]], int]:
    """Up to limit of the shortest chains, and how many there are. A type stands for itself and its members.

    Chains of bound calls win. Failing those, likely calls and functions passed as values or named in strings are
    followed too; and failing those, one possible call.
    """
    starts = [symbol.id for symbol in with_members(index, [start])]
    ends = [symbol.id for symbol in with_members(index, [end])]
    include_tests = include_tests or is_test(index, start.path) or is_test(index, end.path)

    def in_view(link: Link) -> bool:
        return include_tests or not (is_test(index, link.callee.path) or is_test(index, link.site.path))

    def bound(link: Link) -> bool:
        return link.site.confidence in SURE and not link.passed and in_view(link)

    def likely(link: Link) -> bool:
        return link.site.confidence != "possible" and in_view(link)

    leads_to_end = cache(lambda: _reaching(index, ends, bound, max_hops))

    def one_guess(link: Link) -> bool:
        if link.site.source in leads_to_end():
            return bound(link) and link.callee.id in leads_to_end()
        return likely(link) or (link.callee.id in leads_to_end() and not link.passed and in_view(link))

    for usable in (bound, likely, one_guess) if guess else (bound,):
        chains, total = _shortest_chains(index, starts, set(ends), usable, max_hops)
        if total:
            trees: dict[str, Parsed | None] = {}
            paths = [[Hop(link, conditions(index, link, trees)) for link in chain] for chain in chains if limit]
            return sorted(paths, key=_in_handlers)[:limit], total
    return [], 0


def _shortest_chains(
    index: Index, starts: list[int], ends: set[int], usable: Callable[[Link], bool], max_hops: int
) -> tuple[list[list[Link]], int]:
    """Some of the shortest chains, and how many there are."""
    last_links: list[Link] = []
    arrivals: dict[int, list[Link]] = defaultdict(list)
    chains_to = Counter(starts)

    def onward(level: list[int]) -> list[Link]:
        found = sorted(filter(usable, links(index, level, "callees")), key=lambda link: _weakness(link.site))
        last_links.extend(link for link in found if link.callee.id in ends)
        return [] if last_links else [link for link in found if link.callee.id not in chains_to]

    for step in walk(starts, onward, lambda link: link.callee.id, max_hops):
        arrivals[step.edge.callee.id].append(step.edge)
        chains_to[step.edge.callee.id] += chains_to[step.edge.site.source]
    total = sum(chains_to[link.site.source] for link in last_links)
    return list(islice(_chains(last_links, arrivals), COMPARED_CHAINS)), total


def _reaching(index: Index, ends: list[int], usable: Callable[[Link], bool], max_hops: int) -> set[int]:
    """These symbols, and all that call them, however indirectly."""

    def callers(level: list[int]) -> list[Link]:
        return [link for link in links(index, level, "callers") if usable(link)]

    steps = walk(ends, callers, lambda link: _id(link.caller), max_hops)
    return {*ends, *(step.edge.caller.id for step in steps if step.edge.caller)}


def unseen_leads(index: Index, end: Symbol, max_hops: int) -> str:
    """For a reply that found no chain: where one might enter the graph from text that is not bound or not indexed."""
    notes = [unbound_note(index, end)]
    if index.left_out:
        ends = [symbol.id for symbol in with_members(index, [end])]
        leading = _reaching(index, ends, lambda link: link.site.confidence in SURE, max_hops)
        if note := skipped_note(index, {each.name for each in index.graph.symbols(leading).values()} - {end.name}):
            notes.append(f"A chain might go through a skipped file. {note}")
    return " ".join(filter(None, notes))


def conditions(index: Index, link: Link, trees: dict[str, Parsed | None]) -> list[str]:
    """What a call sits under. trees keeps the files that have been parsed."""
    site = link.site
    if site.path not in trees:
        trees[site.path] = parse(index.files[site.path].language, "\n".join(index.lines(site.path)))
    parsed = trees[site.path]
    return guards(parsed, site.line, site.column, link.caller.line if link.caller else 0) if parsed else []


def calls_among(index: Index, spans: Mapping[int, Span]) -> list[tuple[int, int]]:
    """The pairs of these spans, by their keys, in which the first calls something that the second is part of."""
    references = index.graph.references_in({span.path for span in spans.values()})
    calls = [found for found in references if found.kind in CALLS and found.confidence in SURE]
    callees = index.graph.symbols({found.target for found in calls})

    def holder(path: str, first: int, last: int) -> int | None:
        wanted = Span(path, first, last)
        inside = [(span.start_line, key) for key, span in spans.items() if span.overlaps(wanted)]
        return min(inside)[1] if inside else None

    pairs: dict[tuple[int, int], None] = {}
    for found in sorted(calls, key=lambda found: (found.path, found.line)):
        if callee := callees.get(found.target):
            last = callee.line if callee.kind in TYPE_KINDS else callee.end_line
            caller_key, callee_key = holder(found.path, found.line, found.line), holder(callee.path, callee.line, last)
            if caller_key is not None and callee_key is not None and caller_key != callee_key:
                pairs[caller_key, callee_key] = None
    return list(pairs)


def _chains(last: list[Link], arrivals: dict[int, list[Link]]) -> Iterator[list[Link]]:
    for link in last:
        if link.site.source in arrivals:
            yield from ([*chain, link] for chain in _chains(arrivals[link.site.source], arrivals))
        else:
            yield [link]


def _is_accessor(symbol: Symbol) -> bool:
    """Naming a property runs it."""
    decorated = any(name.endswith(("property", ".setter", ".getter")) for name in symbol.decorators)
    return decorated or any(f"{word} {symbol.name}(" in symbol.signature for word in ("get", "set"))


def _in_handlers(path: list[Hop]) -> int:
    return sum(guard.startswith(("except", "catch", "rescue")) for hop in path for guard in hop.under)


def _id(symbol: Symbol | None) -> int | None:
    return symbol.id if symbol else None


def _weakness(site: Reference) -> tuple[bool, bool, int, bool]:
    return site.confidence == "possible", site.kind not in CALLS, doubt(site), site.via_base

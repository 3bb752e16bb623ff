"""The symbols around a target, filtered and then capped, with an account of what was left out."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, zip_longest
from typing import NamedTuple

from ctxe.graph.rows import Reference, Symbol
from ctxe.graph.walks import walk
from ctxe.indexing.view import Index
from ctxe.query.spans import Span
from ctxe.query.symbols import address
from ctxe.query.uses import CALLS, doubt, is_test, uses_by, uses_of, with_members
from ctxe.system.errors import CtxeError

EDGE_TYPES = {"import": "import", "inherit": "inheritance", "type": "type_reference"}
EDGE_TYPES |= dict.fromkeys(CALLS, "call") | dict.fromkeys(("value", "string", "key"), "member_use")


@dataclass(frozen=True)
class Neighbour:
    key: str  # path:Name, a path for the top of a file, or a library's dotted name
    type: str
    relationship: str
    confidence: str
    depth: int
    via: str  # the key of the node that it was reached from
    outgoing: bool
    site: Reference
    symbol: Symbol | None


@dataclass(frozen=True)
class Filters:
    tests: bool
    builtins: bool
    synthetic: bool
    edge_types: Collection[str]


@dataclass
class Surroundings:
    kept: list[Neighbour] = field(default_factory=list)
    excluded: dict[tuple[str, bool], str] = field(default_factory=dict)  # why, by key and direction


def name_of(target: Span) -> str:
    return address(target.symbol) if target.symbol else target.path


def members_of(index: Index, target: Span) -> list[Symbol]:
    return with_members(index, [target.symbol]) if target.symbol else index.graph.in_files(target.path)


def surroundings(index: Index, target: Span, depth: int, cap: int, filters: Filters, deadline: float) -> Surroundings:
    """Both directions at once. The nearest and surest are kept, and only those are walked through."""
    result, inside = Surroundings(), {symbol.id for symbol in members_of(index, target)}
    seen: set[tuple[str, bool]] = set()
    distances = count(1)

    def passing(level: list[_Node], outgoing: bool, distance: int) -> Iterator[Neighbour]:
        keys = {node.symbol_id: node.key for node in level if node.outgoing == outgoing}
        for each in _step(index, target, keys, outgoing, distance):
            is_target = each.symbol.id in inside if each.symbol else each.key == name_of(target)
            if is_target or (each.key, outgoing) in seen:
                continue
            if reason := _why_excluded(index, each, filters, depth):
                result.excluded.setdefault((each.key, outgoing), reason)
            else:
                seen.add((each.key, outgoing))
                yield each

    def neighbours(level: list[_Node]) -> Iterator[Neighbour]:
        if time.monotonic() > deadline:
            raise CtxeError("TIMEOUT", "The analysis ran out of time. Lower `max_depth`, or raise `timeout_seconds`.")
        distance = next(distances)
        # The directions take turns, so that many users cannot crowd out the few dependencies.
        for pair in zip_longest(passing(level, True, distance), passing(level, False, distance)):
            for each in filter(None, pair):
                if len(result.kept) < cap:
                    result.excluded.pop((each.key, each.outgoing), None)
                    yield each
                else:
                    result.excluded[each.key, each.outgoing] = "cap_pruned"

    seeds = [_Node(symbol_id, name_of(target), outgoing) for outgoing in (True, False) for symbol_id in inside]
    for step in walk(seeds, neighbours, _node_of, depth + 1):  # one step more, to count what the depth left out
        result.kept.append(step.edge)
    return result


class _Node(NamedTuple):
    symbol_id: int
    key: str
    outgoing: bool


def _node_of(each: Neighbour) -> _Node | None:
    return _Node(each.symbol.id, each.key, each.outgoing) if each.symbol else None


def _step(index: Index, target: Span, level: dict[int, str], outgoing: bool, distance: int) -> Iterator[Neighbour]:
    sites: Sequence[Reference]
    if not outgoing:
        sites = uses_of(index, level)
    elif distance == 1 and not target.symbol:
        sites = index.graph.references_in(target.path)
    else:
        sites = uses_by(index, level)
    sites = [site for site in sites if site.confidence in ("exact", "high", "likely", "external")]
    known = index.graph.symbols({site.target if outgoing else site.source for site in sites})
    for site in sorted(sites, key=lambda s: (doubt(s), s.kind == "import", s.kind != "inherit", s.path, s.line)):
        far = known.get(site.target if outgoing else site.source)
        key, kind = (site.origin or site.name, "external") if outgoing else (site.path, "file")
        key, kind = (address(far), far.kind) if far else (key, kind)
        via = level.get(site.source if outgoing else site.target, name_of(target))
        yield Neighbour(key, kind, EDGE_TYPES[site.kind], site.confidence, distance, via, outgoing, site, far)


def _why_excluded(index: Index, each: Neighbour, filters: Filters, depth: int) -> str:
    if each.type != "external":
        if not filters.tests and is_test(index, (each.symbol or each.site).path):
            return "tests"
    elif not filters.builtins:
        return "builtins"
    elif not filters.synthetic and each.key.lower().partition(".")[0] in _UTILITY_TYPES:
        return "synthetic"
    if filters.edge_types and each.relationship not in filters.edge_types:
        return "edge_type_mismatch"
    return "depth_pruned" if each.depth > depth else ""


_UTILITY_TYPES = ("list", "dict", "set", "str", "array", "map", "string", "console", "promise", "vec", "option")

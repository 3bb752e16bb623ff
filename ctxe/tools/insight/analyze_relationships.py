"""analyze_relationships: how a symbol or file connects to the rest."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ctxe.analysis import design, impact
from ctxe.analysis.dependencies import import_graph, loop_through, ratio
from ctxe.analysis.neighbours import Filters, Neighbour, Surroundings, members_of, name_of, surroundings
from ctxe.analysis.overview import entry_reason
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.diagrams import Arrow, diagram
from ctxe.query.spans import Span
from ctxe.query.targets import file_or_symbol
from ctxe.query.uses import is_test
from ctxe.tools.base import BaseRequest, Call, check_text
from ctxe.tools.insight.shared import (
    Report,
    TargetName,
)
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, IncludeTests, clipped

MODES = {"quick": (1, 30), "standard": (2, 100), "deep": (3, 200), "critical": (4, 200)}  # depth and cap
BUCKETS = ("tests", "builtins", "synthetic", "edge_type_mismatch", "depth_pruned", "cap_pruned")
EdgeType = Literal["import", "call", "inheritance", "member_use", "type_reference"]


class Request(BaseRequest, frozen=True, kw_only=True):
    """Analyse a symbol's or file's dependencies, dependents and import cycles. standard adds coupling, cohesion, impact
    and call chains; deep and critical add design patterns."""

    target: TargetName
    mode: Annotated[Literal["quick", "standard", "deep", "critical"], Meta(description="Depth 1 to 4.")] = "standard"
    max_depth: Annotated[int, Meta(ge=0, le=20, description="0 is the mode's.")] = 0
    max_nodes: Annotated[int, Meta(ge=0, le=2000, description="0 is the mode's: 30, 100 or 200.")] = 0
    include_tests: IncludeTests = False
    edge_types: Annotated[list[EdgeType], Meta(description="Only these.")] = []
    include_builtins: Annotated[bool, Meta(description="Show uses of builtins and libraries.")] = False
    exclude_builtins: Annotated[bool, Meta(description="Overrides include_builtins.")] = False
    exclude_synthetic_nodes: Annotated[bool, Meta(description="Hide builtins such as push and log.")] = False
    visualization_format: Annotated[
        Literal["json", "mermaid", "ascii", "dot"], Meta(description="The graph's form.")
    ] = "json"
    call_chain_max_depth: Annotated[int, Meta(ge=1, le=10, description="Calls in a chain.")] = 3
    call_chain_max_paths: Annotated[int, Meta(ge=1, le=100, description="Chains to list.")] = 15
    only_critical_chain: Annotated[bool, Meta(description="Give only the longest chain to the target.")] = False
    entry_points_detection: Annotated[bool, Meta(description="Name the mains and handlers on the chains.")] = False
    fetch_source_context: Annotated[bool, Meta(description="Add each use's line.")] = False
    include_filter_diagnostics: Annotated[bool, Meta(description="Add examples of what was excluded.")] = False
    timeout_seconds: Annotated[float, Meta(ge=1, le=60, description="For walking the graph.")] = 30

    def __post_init__(self) -> None:
        check_text("target", self.target, MAX_SYMBOL_BYTES)


class Node(msgspec.Struct, omit_defaults=True):
    symbol: str
    kind: str
    relationship: str
    outgoing: bool  # the target depends on it
    depth: int
    via: str = ""
    confidence: str = ""  # when it is not bound
    source: str = ""


class Reply(Report, kw_only=True):
    target: str
    graph: list[Node] = []  # nearest first
    visualization: str = ""
    circular_dependencies: list[str]  # a shortest loop of imports through the target's file
    quality_metrics: design.Quality | None = None
    impact_analysis: dict[str, Any] = {}
    call_chains: dict[str, Any] = {}
    patterns: list[design.Pattern] | None = None
    cap_metadata: dict[str, Any]
    filter_diagnostics: dict[str, Any]


def run(request: Request, call: Call) -> Reply:
    cap = request.max_nodes or MODES[request.mode][1]
    builtins = request.include_builtins and not request.exclude_builtins
    filters = Filters(request.include_tests, builtins, not request.exclude_synthetic_nodes, request.edge_types)
    with open_index(call.workspace, call.settings, graph=True) as index:
        target, deadline = file_or_symbol(index, request.target), time.monotonic() + request.timeout_seconds
        around = surroundings(index, target, request.max_depth or MODES[request.mode][0], cap, filters, deadline)
        cycles = _cycles(index, target.path, request.include_tests)
        reply = Reply(target=name_of(target), circular_dependencies=cycles, cap_metadata={}, filter_diagnostics={})
        if request.mode != "quick" or request.only_critical_chain:
            reply.call_chains = _chains(index, target, request, deadline)
        if request.mode != "quick" and not request.only_critical_chain:
            reply.quality_metrics = design.quality(index, target, request.include_tests)
            reply.impact_analysis = _impact(index, target, request.max_depth or MODES[request.mode][0])
            reply.patterns = design.patterns(index, target) if request.mode != "standard" else None
        shown = {(each.site.path, each.site.line) for each in around.kept} if request.fetch_source_context else set()
        texts = {path: index.lines(path) for path in {path for path, _ in shown}}
    while True:
        _show(reply, request, around, texts)
        _count(reply, request, around, cap)
        # The cap gives way to the budget here, so that the picture and the counts stay true to each other.
        if not call.max_bytes or len(around.kept) < 2 or len(msgspec.json.encode(reply)) < 0.85 * call.max_bytes:
            return reply
        cap = len(around.kept) * 9 // 10
        around.excluded |= {(each.key, each.outgoing): "cap_pruned" for each in around.kept[cap:]}
        del around.kept[cap:]


def _cycles(index: Index, path: str, include_tests: bool) -> list[str]:
    files = [each for each in index.files if include_tests or each == path or not is_test(index, each)]
    return [" -> ".join(loop)] if (loop := loop_through(import_graph(index, files), path)) else []


def _show(reply: Reply, request: Request, around: Surroundings, texts: dict[str, list[str]]) -> None:
    kept, form = around.kept, "" if request.only_critical_chain else request.visualization_format
    if form == "json":
        reply.graph = [
            Node(
                each.key,
                each.type,
                each.relationship,
                each.outgoing,
                each.depth,
                each.via if each.depth > 1 else "",
                each.confidence if each.confidence == "likely" else "",
                clipped(texts[each.site.path][each.site.line - 1].strip(), 160) if texts else "",
            )
            for each in kept
        ]
    elif form == "ascii":
        trees = (line for way in (True, False) for line in _tree(kept, reply.target, way, 1))
        reply.visualization = "\n".join([reply.target, *trees])
    elif form:
        ends = [(each.via, each.key) if each.outgoing else (each.key, each.via) for each in kept]
        arrows = (
            Arrow(_end(user), _end(used), each.relationship, each.confidence != "likely")
            for each, (user, used) in zip(kept, ends, strict=True)
        )
        reply.visualization = diagram(form, _end(reply.target), arrows)


def _count(reply: Reply, request: Request, around: Surroundings, cap: int) -> None:
    kept, counts = around.kept, Counter(around.excluded.values())
    reply.cap_metadata = {
        "cap_requested": request.max_nodes or MODES[request.mode][1],
        "cap_applied": cap,
        "cap_reached": bool(counts["cap_pruned"]),
        "dropped_node_count": counts["cap_pruned"],
    }
    reply.filter_diagnostics = {
        "filters_applied": [name for name in BUCKETS if counts[name]],
        "excluded_count": counts.total(),
        "exclusion_buckets": {name: counts[name] for name in BUCKETS},
        "returned_size": {
            "nodes_before_filter": len(kept) + counts.total(),
            "nodes_after_filter": len(kept) + counts["cap_pruned"],
            "nodes_returned": len(kept),
        },
    }
    if request.include_filter_diagnostics:
        firsts = {why: key for (key, _), why in sorted(around.excluded.items(), reverse=True)}
        examples = [{"reason_code": why, "target_id": key} for why, key in sorted(firsts.items())]
        reply.filter_diagnostics["sampled_exclusion_examples"] = examples


def _end(key: str) -> tuple[str, str]:
    path, _, name = key.rpartition(":")
    return name, path


def _tree(kept: list[Neighbour], parent: str, outgoing: bool, depth: int) -> Iterator[str]:
    for each in kept:
        if (each.via, each.outgoing, each.depth) == (parent, outgoing, depth):
            yield f"{'  ' * depth}{'->' if outgoing else '<-'} {each.key} [{each.relationship}]"
            yield from _tree(kept, each.key, outgoing, depth + 1)


def _impact(index: Index, target: Span, depth: int) -> dict[str, Any]:
    dependents = impact.reach(index, members_of(index, target), depth).dependents
    direct = sum(each.distance == 1 for each in dependents)
    code = {path for path, file in index.files.items() if file.language in GRAMMARS and not is_test(index, path)}
    return {
        "direct_impact_count": direct,
        "indirect_impact_count": len(dependents) - direct if depth > 1 else None,
        "impact_score": ratio(len({each.site.path for each in dependents}), len(code)),
    }


def _chains(index: Index, target: Span, request: Request, deadline: float) -> dict[str, Any]:
    filters = Filters(request.include_tests, False, False, ["call"])
    kept = surroundings(index, target, request.call_chain_max_depth, MODES["deep"][1], filters, deadline).kept
    ways: dict[tuple[str, bool], list[str]] = {}
    for each in kept:
        first = each.site.name if not each.outgoing and each.depth == 1 else _end(name_of(target))[0]
        name = _end(each.key)[0] + ("?" if each.confidence == "likely" else "")
        ways[each.key, each.outgoing] = [*ways.get((each.via, each.outgoing), [first]), name]
    inner = {(each.via, each.outgoing) for each in kept}
    ends = sorted((key for key in ways if key not in inner), key=lambda key: (-len(ways[key]), key))
    written = {key: " -> ".join(ways[key] if key[1] else reversed(ways[key])) for key in ends}
    chains: dict[str, Any] = {"critical_chain": next((written[key] for key in ends if not key[1]), "")}
    if not request.only_critical_chain:
        chains["paths"] = list(dict.fromkeys(written.values()))[: request.call_chain_max_paths]
        chains["average_length"] = ratio(sum(len(ways[key]) - 1 for key in ends), len(ends))
    if request.entry_points_detection:
        chains["entry_points"] = _entry_points(index, kept)
    return chains


def _entry_points(index: Index, kept: list[Neighbour]) -> list[str]:
    handlers = {entry.handler for entry in index.graph.entries()}
    callers = [(each.key, each.symbol) for each in kept if not each.outgoing and each.symbol]
    return [key for key, symbol in callers if symbol.id in handlers or entry_reason(symbol)]

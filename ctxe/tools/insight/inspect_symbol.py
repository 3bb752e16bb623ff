"""inspect_symbol: symbols in depth."""

from typing import Annotated, Any

from msgspec import Meta

from ctxe.analysis.effects import verdicts
from ctxe.analysis.metrics import complexities, maintainability
from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.calls import Direction, call_tree, flattened
from ctxe.query.occurrences import unbound_note
from ctxe.query.symbols import address, resolve
from ctxe.query.uses import is_test, relatives
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.tools.base import BaseRequest, Call, check_text
from ctxe.tools.insight.shared import Report
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, IncludeTests, Place, clipped

SHOWN = 12


class Request(BaseRequest, frozen=True, kw_only=True):
    """Show symbols in depth: signature, doc, members, bases and overrides, callers and callees, complexity and side
    effects. For the source, use read_code."""

    symbols: Annotated[list[str], Meta(min_length=1, max_length=8, description="Names, path:Name or path:line.")]
    depth: Annotated[int, Meta(ge=1, le=4, description="Of the call hierarchy.")] = 1
    include_tests: IncludeTests = False

    def __post_init__(self) -> None:
        for written in self.symbols:
            check_text("symbols", written, MAX_SYMBOL_BYTES)


class Reply(Report, kw_only=True):
    symbols: dict[str, dict[str, Any]]  # by path:Name


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        found = [resolve(index, written) for written in request.symbols]
        return Reply(symbols={address(symbol): _details(index, symbol, request) for symbol in found})


def _details(index: Index, symbol: Symbol, request: Request) -> dict[str, Any]:
    graph = index.graph
    details: dict[str, Any] = {
        "kind": f"{symbol.visibility} {symbol.kind}",
        "lines": f"{symbol.start_line}-{symbol.end_line}",
        "signature": clipped(symbol.signature, 400),
        "doc": " ".join(symbol.doc.split()),
    }
    above, below = ("bases", "subtypes") if symbol.kind in TYPE_KINDS else ("overrides", "overridden_by")
    groups = {
        "members": graph.children(symbol),
        above: relatives(index, graph.ancestors([symbol.id])),
        below: relatives(index, graph.descendants([symbol.id])),
    }
    totals = {}
    for name, group in groups.items():
        if kept := [each for each in group if request.include_tests or not is_test(index, each.path)]:
            details[name], totals[name] = [str(Place.of(each)) for each in kept[:SHOWN]], len(kept)
        if len(kept) < len(group):
            totals[f"{name}_in_tests"] = len(group) - len(kept)
    directions: tuple[Direction, ...] = ("callers", "callees")
    for way in directions:
        tree = call_tree(index, symbol, way, request.depth, SHOWN * request.depth, request.include_tests)
        details[way], totals[way] = [], tree.total
        left_out = {
            f"{way}_in_tests": tree.in_tests,
            f"possible_{way}": tree.guesses,
            f"{way}_overrides": tree.overrides,
        }
        totals |= {name: count for name, count in left_out.items() if count}
        for branch in flattened(tree.branches):
            link = branch.link
            far = link.ends(way)[1]
            place = Place.of(far) if far else f"top level ({link.site.path}:{link.site.line})"
            details[way].append(f"{'  ' * (branch.depth - 1)}{place} [{link.site.confidence}]")
    details["totals"] = totals
    if not totals["callers"]:
        index.notify(unbound_note(index, symbol))
    if symbol.kind in CALLABLE_KINDS:
        complexity = complexities(index, graph.in_files(symbol.path)).get(symbol.id)
        verdict = verdicts(index, [symbol])[symbol.id]
        details["metrics"] = {"complexity": complexity, "maintainability": maintainability(index, symbol, complexity)}
        details |= {"purity": verdict.purity, "reasons": [str(reason) for reason in verdict.reasons]}
    return details

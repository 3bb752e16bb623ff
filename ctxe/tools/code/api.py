"""The methods of a script's `api`. api.d.ts declares them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ctxe.analysis import impact
from ctxe.analysis.dependencies import cycles, file_links, import_graph
from ctxe.analysis.exposure import MAX_NAMES, beyond_the_graph
from ctxe.analysis.orphans import orphans
from ctxe.config.mistakes import explain
from ctxe.graph.rows import Reference, Symbol
from ctxe.graph.walks import routes
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.calls import Direction, call_tree, flattened
from ctxe.query.occurrences import unbound_note
from ctxe.query.ranking import search
from ctxe.query.selection import analysed
from ctxe.query.symbols import address, find_symbols, resolve, symbols_of_chunks
from ctxe.query.uses import best_first, relatives, uses_of, with_members
from ctxe.roots.workspace import is_under
from ctxe.search.scoring import MAX_RESULTS
from ctxe.system.errors import InvalidParams
from ctxe.tools.base import Call

Json = dict[str, Any]
Depth = Annotated[int, Meta(ge=1, le=10)]
Limit = Annotated[int, Meta(ge=1, le=MAX_RESULTS)]
MAX_CALLS = 2000  # in each direction of a call graph


class Params(msgspec.Struct, rename="camel", forbid_unknown_fields=True, kw_only=True):
    file_path: str = ""


class Search(Params):
    query: Annotated[str, Meta(min_length=1, max_length=2048)]
    filter_by_kind: tuple[str, ...] = ()
    limit: Limit = 20


class Target(Params):
    symbol_id: str = ""
    symbol_name: str = ""

    def symbol(self, index: Index) -> Symbol:
        if not (self.symbol_id or self.symbol_name):
            raise InvalidParams("Give `symbolId`, or `symbolName` with an optional `filePath`.")
        place = f"{index.checked_path(self.file_path)}:" if self.file_path else ""
        written = self.symbol_id or place + self.symbol_name
        # Overloads in one file share an address, and a script that passes on a search result cannot tell them apart.
        found = find_symbols(index, written)
        return found[0] if len(set(map(address, found))) == 1 else resolve(index, written)


class Calls(Target):
    direction: Literal["callers", "callees", "both"] = "both"
    depth: Depth = 2


class Impact(Target):
    depth: Depth = 3


class Walk(Params):
    depth: Depth = 1


class Orphans(Params):
    limit: Limit = 50


def search_symbols(index: Index, params: Search) -> Json:
    folder = index.checked_path(params.file_path)
    chunks = [hit.chunk for hit in search(index, [params.query], path=folder, limit=min(10 * params.limit, 200)).hits]
    found = [*find_symbols(index, params.query), *filter(None, symbols_of_chunks(index, chunks))]
    kinds = params.filter_by_kind
    wanted = {it.primary: it for it in reversed(found) if is_under(it.path, folder) and (not kinds or it.kind in kinds)}
    return {
        "symbols": _symbols(dict.fromkeys(wanted[it.primary] for it in found if it.primary in wanted))[: params.limit]
    }


def symbol_details(index: Index, params: Target) -> Json:
    symbol, graph = params.symbol(index), index.graph
    return {
        "symbol": _symbol(symbol),
        "documentation": symbol.doc,
        "members": _symbols(graph.children(symbol)),
        "supertypes": _symbols(relatives(index, graph.ancestors([symbol.id]))),
        "subtypes": _symbols(relatives(index, graph.descendants([symbol.id]))),
        "usageCount": sum(use.confidence != "possible" for use in uses_of(index, [symbol.id])),
    }


def usages(index: Index, params: Target) -> Json:
    symbol = params.symbol(index)
    uses = best_first(index, uses_of(index, [symbol.id]))
    users = index.graph.symbols({use.source for use in uses})
    index.notify(unbound_note(index, symbol))

    def usage(use: Reference) -> Json:
        around = users[use.source].qualified if use.source in users else None
        place = {"filePath": use.path, "line": use.line}
        return place | {"usageType": use.kind, "confidence": use.confidence, "enclosingSymbol": around}

    return {
        "symbol": _symbol(symbol),
        "directUsages": [usage(use) for use in uses if use.confidence != "possible"],
        "possibleUsages": [usage(use) for use in uses if use.confidence == "possible"],
    }


def call_graph(index: Index, params: Calls) -> Json:
    symbol, reply = params.symbol(index), Json(callers=[], callees=[], totals={})
    directions: tuple[Direction, ...] = ("callers", "callees") if params.direction == "both" else (params.direction,)
    for way in directions:
        tree = call_tree(index, symbol, way, params.depth, MAX_CALLS)
        reply["totals"][way] = tree.total
        for branch in flattened(tree.branches):
            reply[way].append(_edge(branch.link.ends(way)[1], branch.link.site, branch.depth))
    if "callers" in directions:
        index.notify(unbound_note(index, symbol))
    return {"root": _symbol(symbol), **reply}


def impact_analysis(index: Index, params: Impact) -> Json:
    changed = with_members(index, [symbol := params.symbol(index)])
    found = impact.reach(index, changed, params.depth)
    blind = len(changed) > MAX_NAMES or bool(beyond_the_graph(index, changed, []))
    risk, reason = impact.risk(index, changed, found, sum(map(len, impact.heirs(index, changed))), blind)
    files, direct = sorted({it.site.path for it in found.dependents}), sum(it.distance == 1 for it in found.dependents)
    return {
        "symbol": _symbol(symbol),
        "dependents": [_edge(it.symbol, it.site, it.distance) for it in found.dependents],
        "impactedFiles": files,
        "tests": found.tests,
        "summary": {
            "riskLevel": risk,
            "reason": reason,
            "directDependentCount": direct,
            "transitiveDependentCount": len(found.dependents) - direct,
            "impactedFileCount": len(files),
            "testFileCount": len(found.tests),
        },
    }


def dependencies(index: Index, params: Walk) -> Json:
    path = _file(index, params)
    packages = sorted({it.module for it in index.graph.imports([path]) if not it.target})
    direct, further = _reached(file_links(index), path, params.depth)
    return {"directDependencies": direct, "transitiveDependencies": further, "packages": packages}


def dependents(index: Index, params: Walk) -> Json:
    users = defaultdict(list)
    for user, used in file_links(index).items():
        for path in used:
            users[path].append(user)
    direct, further = _reached(users, _file(index, params), params.depth)
    return {"directDependents": direct, "transitiveDependents": further}


def circular_dependencies(index: Index, params: Params) -> Json:
    folder, found = index.checked_path(params.file_path), cycles(import_graph(index, analysed(index).files))
    return {"cycles": [asdict(cycle) for cycle in found if any(is_under(path, folder) for path in cycle.files)]}


def _file(index: Index, params: Params) -> str:
    if (path := index.checked_path(params.file_path)) not in index.files:
        raise InvalidParams("Give one file as `filePath`.")
    return path


def _reached(links: Mapping[str, Iterable[str]], start: str, depth: int) -> tuple[list[Json], list[Json]]:
    """The files one step from start, and those further away."""
    reached = sorted((len(route) - 1, path) for path, route in routes(links, start, depth).items() if path != start)
    found = [{"filePath": path, "distance": distance} for distance, path in reached]
    return [it for it in found if it["distance"] == 1], [it for it in found if it["distance"] != 1]


def orphaned_code(index: Index, params: Orphans) -> Json:
    found = orphans(index, index.checked_path(params.file_path))
    listed = [
        _symbol(it.symbol) | {"confidence": "possible" if it.doubts else "certain", "doubts": it.doubts}
        for it in found[: params.limit]
    ]
    return {"total": len(found), "orphanedSymbols": listed}


def _symbol(symbol: Symbol) -> Json:
    return {
        "id": address(symbol),
        "name": symbol.name,
        "qualifiedName": symbol.qualified,
        "kind": symbol.kind,
        "filePath": symbol.path,
        "line": symbol.line,
        "endLine": symbol.end_line,
        "signature": symbol.signature,
        "isExported": symbol.visibility == "public",
    }


def _symbols(symbols: Iterable[Symbol]) -> list[Json]:
    return [_symbol(symbol) for symbol in symbols]


def _edge(symbol: Symbol | None, site: Reference, depth: int) -> Json:
    name, place = (symbol.qualified, symbol) if symbol else ("(top level)", site)
    return {"name": name, "filePath": place.path, "line": place.line, "depth": depth, "confidence": site.confidence}


METHODS: dict[str, tuple[type[Params], Callable[[Index, Any], Json]]] = {
    "searchSymbols": (Search, search_symbols),
    "getSymbolDetails": (Target, symbol_details),
    "getDependencies": (Walk, dependencies),
    "getDependents": (Walk, dependents),
    "findCircularDependencies": (Params, circular_dependencies),
    "traceSymbolUsage": (Target, usages),
    "getCallGraph": (Calls, call_graph),
    "impactAnalysis": (Impact, impact_analysis),
    "findOrphanedCode": (Orphans, orphaned_code),
}


def answer(name: str, call: Call, given: Any) -> Json:
    shape, method = METHODS[name]
    if not isinstance(given, dict):
        raise InvalidParams("Give the arguments as one object.")
    try:
        params = msgspec.convert(given, shape)
    except msgspec.ValidationError as error:
        raise InvalidParams(explain(error, given, shape, noun="argument")) from error
    with open_index(call.workspace, call.settings, graph=True) as index:
        return method(index, params)

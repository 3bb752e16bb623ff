"""code_insight: a briefing on a codebase."""

from collections import Counter
from collections.abc import Mapping
from statistics import mean
from typing import Annotated, Any, Literal

from msgspec import Meta

from ctxe.analysis import overview
from ctxe.analysis.centrality import centrality
from ctxe.analysis.dependencies import cycles, import_graph
from ctxe.analysis.design import COMPLEX
from ctxe.analysis.history import churn
from ctxe.analysis.metrics import complexities
from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.selection import analysed
from ctxe.store.rows import File
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.tools.base import BaseRequest, Call
from ctxe.tools.insight.shared import (
    Attributes,
    Report,
)
from ctxe.tools.navigate.shared import Folder, Place

LONG, COMMITS = 100, 500
Mode = Literal["unified", "overview", "structure", "statistics", "git"]


class Request(BaseRequest, frozen=True, kw_only=True):
    """Brief on an unfamiliar codebase: modules, central symbols, entry points, vocabulary, complexity, import cycles
    and git hotspots."""

    mode: Annotated[Mode, Meta(description="unified has every section.")] = "unified"
    path: Folder = None
    attributes: Attributes = []
    limit: Annotated[int, Meta(ge=1, le=100, description="Rows in a section.")] = 10


class Reply(Report, kw_only=True):
    summary: dict[str, Any]
    excluded_from_analysis: dict[str, str]
    sections: dict[str, Any]


def run(request: Request, call: Call) -> Reply:
    limit, sections = request.limit, dict[str, Any]()
    with open_index(call.workspace, call.settings, graph=True) as index:
        chosen = analysed(index, request.attributes, index.checked_path(request.path))
        files = {path: file for path, file in chosen.files.items() if file.language in GRAMMARS}
        symbols = index.graph.in_files(*files)
        if not files:
            index.notices.append("No code here has these attributes. Give `attributes`, such as all.")
        if request.mode in ("unified", "overview", "structure"):
            modules = overview.modules(index, files)
            sections["modules"] = {"total": len(modules), "largest": modules[:limit]}
        if request.mode in ("unified", "overview"):
            rank = centrality(index)
            central = [each for each in symbols if each.kind in CALLABLE_KINDS | TYPE_KINDS and each.id in rank]
            sections["central"] = [str(Place.of(each)) for each in sorted(central, key=lambda s: -rank[s.id])[:limit]]
            entries = overview.entry_points(index, files, symbols)
            sections["entry_points"] = {"total": len(entries), "first": entries[:limit]}
            sections["vocabulary"] = [f"{word}:{count}" for word, count in overview.vocabulary(symbols)[: 2 * limit]]
        if request.mode in ("unified", "structure"):
            loops = cycles(import_graph(index, files))
            shown = [f"{len(each.files)} files, such as {' -> '.join(each.path)}" for each in loops[:limit]]
            sections["import_cycles"] = {"total": len(loops), "largest": shown}
        if request.mode in ("unified", "statistics"):
            sections["health"] = _health(index, symbols, limit)
    if request.mode in ("unified", "git"):
        sections["git_hotspots"] = _hotspots(call, files, limit)
    summary = {
        "attributes": ", ".join(request.attributes) or "shipping",
        "code_files": len(files),
        "other_files": len(chosen.files) - len(files),
        "code_lines": sum(file.lines for file in files.values()),
        "symbols": len(symbols),
        "languages": dict(Counter(file.language for file in files.values()).most_common()),
    }
    return Reply(summary=summary, excluded_from_analysis=chosen.left_out, sections=sections)


def _health(index: Index, symbols: list[Symbol], limit: int) -> dict[str, Any]:
    known = complexities(index, symbols)
    functions = [each for each in symbols if each.kind in CALLABLE_KINDS]
    worst = sorted((each for each in functions if each.id in known), key=lambda each: -known[each.id])
    return {
        "functions": len(functions),
        "complexity_unknown": len(functions) - len(known),
        "mean_complexity": round(mean(known.values()), 2) if known else None,
        f"complexity_over_{COMPLEX}": sum(value > COMPLEX for value in known.values()) if known else None,
        f"over_{LONG}_lines": sum(each.end_line - each.line >= LONG for each in functions),
        "most_complex": [f"{known[each.id]} {Place.of(each)}" for each in worst[:limit]],
    }


def _hotspots(call: Call, files: Mapping[str, File], limit: int) -> list[dict[str, Any]] | str:
    if (counts := churn(call.workspace, COMMITS)) is None:
        return "unknown, there is no git history"
    hottest = sorted(counts.keys() & files.keys(), key=lambda path: (-counts[path] * files[path].lines, path))
    return [{"path": path, "commits": counts[path], "lines": files[path].lines} for path in hottest[:limit]]

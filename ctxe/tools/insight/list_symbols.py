"""list_symbols: definitions, filtered."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.ranking import chunks_at, skipped_words
from ctxe.query.selection import filtered
from ctxe.query.symbols import resolve
from ctxe.query.uses import SURE, relatives
from ctxe.search.scoring import rank
from ctxe.system.hints import hint
from ctxe.tools.base import BaseRequest, Call
from ctxe.tools.insight.shared import (
    Enhance,
    Globs,
    Kinds,
    Limit,
    Report,
    is_kind,
)
from ctxe.tools.navigate.shared import Place, clipped, first_line

Visibility = Literal["public", "private", "protected", "internal", "package", "default"]


class Request(BaseRequest, frozen=True, kw_only=True):
    """List definitions that pass filters, with signature, doc and relationships. Shipping code comes first."""

    query: Annotated[str, Meta(max_length=2048, description="Part of a name, or words. Default: every symbol.")] = ""
    symbol_types: Kinds = []
    languages: Annotated[list[str], Meta(description="Only these languages.")] = []
    path_patterns: Globs = []
    parent_class: Annotated[str | None, Meta(description="Only members of the type with this name.")] = None
    implements: Annotated[str | None, Meta(description="Only types that implement or extend this one.")] = None
    visibility: Annotated[list[Visibility], Meta(description="package and default mean internal.")] = []
    limit: Limit = 20
    offset: Annotated[int, Meta(ge=0, description="Where in the list to start.")] = 0
    enhance_query: Enhance = True


class Listed(Place, omit_defaults=True):
    visibility: str
    signature: str
    doc: str = ""
    extends: list[str] = []
    implements: list[str] = []
    overrides: list[str] = []
    uses: list[str] = []


class Reply(Report, kw_only=True):
    total: int
    results: list[Listed]
    filters_applied: dict[str, Any]


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        files = filtered(index, request.path_patterns, request.languages)
        visible = {"internal" if each in ("package", "default") else each for each in request.visibility}
        if request.implements:
            symbols = relatives(index, index.graph.descendants([resolve(index, request.implements).id]))
        else:
            symbols = index.graph.in_files(*files)
        parent = f".{request.parent_class}"
        symbols = [
            each
            for each in symbols
            if each.id == each.primary and each.path in files and is_kind(each.kind, request.symbol_types)
            if not visible or each.visibility in visible
            if not request.parent_class or f".{each.qualified.rpartition('.')[0]}".endswith(parent)
        ]
        symbols.sort(key=lambda each: (files[each.path].attribute != "production", each.path, each.line))
        if request.query.strip():
            symbols = _matching(index, symbols, request)
        results = _listed(index, symbols[request.offset : request.offset + request.limit])
    names = ("symbol_types", "languages", "path_patterns", "parent_class", "implements", "visibility")
    applied = {name: value for name in names if (value := getattr(request, name))}
    return Reply(total=len(symbols), results=results, filters_applied=applied)


def _matching(index: Index, symbols: list[Symbol], request: Request) -> list[Symbol]:
    """Names that are the query, then names that hold it. Failing those, what a search for it finds."""
    wanted = request.query.strip().lower()
    if named := [each for each in symbols if wanted in (each.qualified if "." in wanted else each.name).lower()]:
        return sorted(named, key=lambda each: each.name.lower() != wanted)
    ranking = rank(index, request.query, enhance=request.enhance_query)
    if ranking.weak:
        index.notices.append(f"No name holds the query, and nothing matches it well. Try {hint('search_code')}.")
        index.notify(skipped_words(index, request.query))
        return []
    index.notices.append("No name holds the query, so these are ranked by search.")
    known = {(each.path, each.qualified): each for each in symbols}
    chunks = chunks_at(index, ranking.rows[:200])
    return [known[key] for key in dict.fromkeys((chunk.path, chunk.symbol) for chunk in chunks) if key in known]


def _listed(index: Index, symbols: list[Symbol]) -> list[Listed]:
    ids = [each.id for each in symbols]
    above = index.graph.above(ids)
    sites = index.graph.references_from(ids)
    used = {
        own: [s.target for s in found if s.confidence in SURE and s.kind != "inherit"] for own, found in sites.items()
    }
    known = index.graph.symbols({each.parent for each in above}.union(*used.values()))
    rows = {
        each.id: Listed(
            each.qualified,
            each.kind,
            each.path,
            each.line,
            each.visibility,
            clipped(each.signature, 200),
            first_line(each.doc),
            uses=list(dict.fromkeys(known[target].qualified for target in used[each.id] if target in known))[:5],
        )
        for each in symbols
    }
    for relation in (each for each in above if each.parent in known):
        getattr(rows[relation.child], relation.kind).append(known[relation.parent].qualified)
    return list(rows.values())

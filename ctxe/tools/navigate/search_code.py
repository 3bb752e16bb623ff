"""search_code: functions and types, found by behaviour or by name."""

import math
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ctxe.analysis.outline import heading
from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.terms import terms, words
from ctxe.indexing.view import Index
from ctxe.query.ranking import Hit, search
from ctxe.query.symbols import symbol_of
from ctxe.search.query import STOP_WORDS
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import Folder, clipped, counted, first_line

Kind = Literal[
    "function",
    "method",
    "class",
    "interface",
    "struct",
    "enum",
    "trait",
    "type",
    "field",
    "variable",
    "constant",
    "module",
]
DEPTH = 500  # chunks to look through
CENTRALITY = 0.1  # the most that being widely used adds, as a share of a score: enough to break near-ties
CONTEXT_LINES = 3


class Request(BaseRequest, frozen=True, kw_only=True):
    """Find functions, classes and types from a description ("where are tokens validated") or from identifiers. Returns
    ranked symbols with place, signature, first doc line and matching lines. For literal text use search_text."""

    query: Annotated[str, Meta(description="A behaviour, or identifiers.")]
    path: Folder = None
    kind: Annotated[Kind | None, Meta(description="Only symbols of this kind.")] = None
    limit: Annotated[int, Meta(ge=1, le=30, description="Symbols to list.")] = 8
    with_context: Annotated[bool, Meta(description="Add the code around each best matching line.")] = False
    group_results: Annotated[bool, Meta(description="Group the results by kind.")] = False
    include_ranking_factors: Annotated[bool, Meta(description="List the labelled parts of each score.")] = False
    enhance_query: Annotated[bool, Meta(description="Also match synonyms, acronyms and the glossary.")] = True

    def __post_init__(self) -> None:
        check_text("query", self.query, 2048)


class Result(msgspec.Struct, kw_only=True, omit_defaults=True):
    rank: int
    symbol: str
    kind: str
    path: str
    start_line: int
    end_line: int
    chunk_id: int
    signature: str
    doc: str = ""
    lines: list[str] = []  # each as "NUMBER: text"
    context: str = ""
    relevance_score: float  # as a share of the best result's score
    ranking_factors: dict[str, float] | None = None

    def __str__(self) -> str:
        factors = ", ".join(f"{name} {part:+.2f}" for name, part in (self.ranking_factors or {}).items())
        details = [self.signature, self.doc, *(self.context.split("\n") if self.context else self.lines), factors]
        head = f"{self.rank}. {self.symbol} — {self.kind} · {self.path}:{self.start_line}-{self.end_line}"
        return "\n   ".join([head, *filter(None, details)])


class Reply(BaseReply, kw_only=True, omit_defaults=True):
    results: list[Result]
    candidates: int
    capped: bool = False  # the search stopped before it had counted them all
    weak: bool
    grouped_results: dict[str, list[int]] | None = None  # the ranks of each kind

    trimmable = ("results",)

    def text(self) -> str:
        if not self.results:
            return f"No symbol matches. Next: other words, no kind or path, or {hint('search_text')} for literal text."
        among = f"{'over ' if self.capped else ''}{counted(self.candidates, 'candidate')}"
        lines = [f"{counted(len(self.results), 'result')} of {among}:"]
        if self.weak:
            lines.append("Nothing matches these words well, though the code may use others. These are the nearest.")
        if self.grouped_results:
            for kind, ranks in self.grouped_results.items():
                lines += [f"[{kind}]", *(str(self.results[rank - 1]) for rank in ranks)]
        else:
            lines += map(str, self.results)
        uses = f"{hint('find_references')} or {hint('call_graph')}"
        return "\n".join([*lines, f"Next: {hint('read_code')} with the names you want; {uses} for uses."])

    def refresh(self) -> None:
        if self.grouped_results:
            self.grouped_results = _grouped(self.results)


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        page = search(
            index, [request.query], path=index.checked_path(request.path), limit=DEPTH, enhance=request.enhance_query
        )
        wanted = {term for word in words(request.query) if word.lower() not in STOP_WORDS for term in terms(word)}
        found = _symbols(index, page.hits, wanted, request.kind)
        leaders = dict(list(found.items())[: 2 * request.limit])
        factors = {
            symbol: hit.factors | {"centrality": hit.score * share}
            for (symbol, hit), share in zip(leaders.items(), _centrality(index, list(leaders)), strict=True)
        }
    ranked = sorted(leaders, key=lambda symbol: -sum(factors[symbol].values()))[: request.limit]
    results = []
    for rank, symbol in enumerate(ranked, 1):
        chunk, score = found[symbol].chunk, sum(factors[symbol].values())
        numbered = dict(enumerate(chunk.content.split("\n"), chunk.start_line))
        matching = _matching(numbered, symbol, wanted)
        centre = matching[0] if matching else max(symbol.line, chunk.start_line)
        around = [number for number in numbered if abs(number - centre) <= CONTEXT_LINES and request.with_context]
        parts = {name: round(part, 3) for name, part in (factors[symbol] | {"final_score": score}).items() if part}
        results.append(
            Result(
                rank=rank,
                symbol=symbol.qualified,
                kind=symbol.kind,
                path=symbol.path,
                start_line=symbol.start_line,
                end_line=symbol.end_line,
                chunk_id=chunk.id,
                signature=heading(symbol),
                doc=first_line(symbol.doc),
                lines=[f"{number}: {clipped(numbered[number].strip(), 120)}" for number in sorted(matching)],
                context="\n".join(f"{number}: {clipped(numbered[number], 160)}" for number in around),
                relevance_score=round(score / (sum(factors[ranked[0]].values()) or 1), 3),
                ranking_factors=parts if request.include_ranking_factors else None,
            )
        )
    groups = _grouped(results) if request.group_results else None
    return Reply(results=results, candidates=len(found), capped=page.capped, weak=page.weak, grouped_results=groups)


def _symbols(index: Index, hits: list[Hit], wanted: set[str], kind: str | None) -> dict[Symbol, Hit]:
    """Each hit's own definition, and the small ones packed into it whose names match."""
    by_path: dict[str, list[Symbol]] = {}
    for symbol in index.graph.in_files(*{hit.chunk.path for hit in hits}):
        if symbol.id == symbol.primary:
            by_path.setdefault(symbol.path, []).append(symbol)
    found: dict[Symbol, Hit] = {}
    for hit in hits:
        chunk, symbols = hit.chunk, by_path.get(hit.chunk.path, [])
        own = symbol_of(chunk, symbols)
        inside = [
            each for each in symbols if chunk.start_line <= each.line <= chunk.end_line and kind in (None, each.kind)
        ]
        overlap = {each: len(wanted.intersection(terms(each.name))) for each in inside}
        least = len(wanted.intersection(terms(own.name))) if own and kind in (None, own.kind) else 0
        packed = sorted((each for each in inside if overlap[each] > least), key=lambda each: -overlap[each])
        named = [each for each in packed if wanted.issuperset(terms(each.name))]
        for symbol in [*named[:2], own] if own and kind in (None, own.kind) else packed[:2]:
            found.setdefault(symbol, hit)
    return found


def _centrality(index: Index, symbols: list[Symbol]) -> list[float]:
    users = index.graph.incoming({symbol.path for symbol in symbols})
    return [
        CENTRALITY * min(1, math.log1p(users.get((each.path, each.qualified), 0)) / math.log(30)) for each in symbols
    ]


def _matching(numbered: dict[int, str], symbol: Symbol, wanted: set[str]) -> list[int]:
    """The two lines of the body that hold most of the query, best first."""
    doc = " ".join(symbol.doc.split())
    scores = {
        number: len(wanted.intersection(term for word in words(line[:500]) for term in terms(word)))
        for number, line in numbered.items()
        if symbol.line < number <= symbol.end_line
        and line.strip().strip("\"'") not in f"{symbol.signature} {doc[:120]}"
    }
    return sorted((number for number in scores if scores[number]), key=lambda number: -scores[number])[:2]


def _grouped(results: list[Result]) -> dict[str, list[int]]:
    kinds = dict.fromkeys(result.kind for result in results)
    return {kind: [result.rank for result in results if result.kind == kind] for kind in kinds}

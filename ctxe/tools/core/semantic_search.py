"""semantic_search: one ranking, fused over up to four phrasings."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.query.fitting import Cut
from ctxe.query.ranking import Hit, search
from ctxe.system.errors import InvalidParams
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text

MAX_QUERY_BYTES = 2048
DEFAULT_BODIES = 8


class Request(BaseRequest, frozen=True, kw_only=True):
    """Find the code for one behaviour, mechanism or symptom that you cannot name yet. Returns ranked chunks, the
    first few with their source. Use ask_context instead when you need to know how code works across files, and grep
    when you want every occurrence of an exact string."""

    queries: Annotated[
        list[str],
        Meta(
            min_length=1,
            max_length=4,
            description="1-4 facets of the one thing to find: the request itself, then rephrasings as action + object "
            "+ qualifier. Keep exact names. Each is at most 2048 UTF-8 bytes.",
        ),
    ]
    path: Annotated[str | None, Meta(description="Search only this file or folder, relative to the root.")] = None
    limit: Annotated[int, Meta(ge=1, le=50, description="Results on a page.")] = 12
    offset: Annotated[int, Meta(ge=0, description="Where in the ranking to start: a reply's next_offset.")] = 0
    body_limit: Annotated[
        Annotated[int, Meta(ge=0, le=50)] | None,
        Meta(description="How many of the first results carry source. At most limit; by default 8, or limit if less."),
    ] = None
    body: Annotated[bool, Meta(description="false returns places only.")] = True
    enhance_query: Annotated[bool, Meta(description="Also match synonyms, acronyms and the glossary.")] = True
    explain: Annotated[bool, Meta(description="List the labelled parts of each score.")] = False

    def __post_init__(self) -> None:
        for number, query in enumerate(self.queries):
            check_text(f"queries[{number}]", query, MAX_QUERY_BYTES)
        if self.body_limit is not None and self.body_limit > self.limit:
            raise InvalidParams(
                f"`body_limit` ({self.body_limit}) is above `limit` ({self.limit}). Lower it, or raise `limit`."
            )


class Result(msgspec.Struct, omit_defaults=True):
    chunk_id: int
    rank: int
    path: str
    start_line: int
    end_line: int
    symbol: str
    facets: list[int]
    content: str | None
    content_status: Literal["included", "omitted_limit", "omitted_budget"]
    score: float | None = None
    score_parts: dict[str, float] | None = None


class Facet(msgspec.Struct):
    query: str
    matched: int
    disjoint: bool


class Reply(BaseReply, kw_only=True):
    results: list[Result]
    facets: list[Facet]
    next_offset: int | None
    total: int  # of the results that paging reaches
    capped: bool = False  # more chunks match than that
    match: Literal["good", "weak", "none"]
    ranking: Literal["hybrid", "lexical"]

    def text(self) -> str:
        lines = [self._headline()]
        lines += [_row(result) for result in self.results]
        if len(self.facets) > 1:
            for number, facet in enumerate(self.facets):
                stray = (
                    "; in other files than the rest, as is usual for another part of a flow" if facet.disjoint else ""
                )
                lines.append(f"Facet {number} ({facet.query[:60]}) ranks {facet.matched} of these{stray}")
        if self.next_offset is not None:
            lines.append(f"More: offset {self.next_offset}.")
        for result in self.results:
            if result.content is not None:
                lines += ["", f"[{result.chunk_id}] {_place(result)}", result.content]
        if bare := [result for result in self.results if result.content is None]:
            squeezed = (
                " (some left out to fit the reply)" if any(r.content_status == "omitted_budget" for r in bare) else ""
            )
            lines += ["", f"Read other bodies{squeezed} with `ctxe fetch ID...`, or by path and lines."]
        return "\n".join(lines)

    def _headline(self) -> str:
        if self.match == "none":
            return "Nothing here matches. Try other words, or a name from the code."
        if not self.results:
            return f"The ranking ends after {self.total} results. Use a smaller offset."
        if self.match == "weak":
            return "Nothing matches well, though the code may use other words. The nearest, as [ID] place symbol:"
        span = f"{self.results[0].rank}-{self.results[-1].rank}"
        total = f"over {self.total}" if self.capped else self.total
        return f"Results {span} of {total} ({self.ranking} ranking), as [ID] place symbol:"

    def cuts(self) -> list[Cut]:
        return [self._drop_a_body, self._shorten_a_facet, self._drop_the_last_result]

    def _drop_a_body(self) -> bool:
        if bodies := [result for result in self.results if result.content is not None]:
            # One outsized body goes first, so that it does not push out all those after it.
            largest = max(bodies, key=lambda result: len(result.content or ""))
            dropped = largest if len(largest.content or "") > 6000 else bodies[-1]
            dropped.content, dropped.content_status = None, "omitted_budget"
        return bool(bodies)

    def _shorten_a_facet(self) -> bool:
        if long_ones := [facet for facet in self.facets if len(facet.query) > 200]:
            long_ones[-1].query = f"{long_ones[-1].query[:100]}..."
        return bool(long_ones)

    def _drop_the_last_result(self) -> bool:
        if len(self.results) < 2:
            return False
        last = self.results.pop()
        self.next_offset = last.rank - 1
        for number in last.facets:
            self.facets[number].matched -= 1
        return True


def _place(result: Result) -> str:
    return f"{result.path}:{result.start_line}-{result.end_line}"


def _row(result: Result) -> str:
    row = f"{result.rank}. [{result.chunk_id}] {_place(result)} {result.symbol}".rstrip()
    if result.facets != [0]:
        row += f" (facets {','.join(map(str, result.facets))})"
    if result.score_parts:
        row += f"\n   {result.score:.3f} = " + " ".join(
            f"{name} {part:+.3f}" for name, part in result.score_parts.items()
        )
    return row


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings) as index:
        page = search(
            index,
            request.queries,
            path=index.checked_path(request.path),
            limit=request.limit,
            offset=request.offset,
            enhance=request.enhance_query,
        )
    bodies = request.body * (DEFAULT_BODIES if request.body_limit is None else request.body_limit)
    results = [
        _result(hit, request.offset + place + 1, with_body=place < bodies, explain=request.explain)
        for place, hit in enumerate(page.hits)
    ]
    end = request.offset + len(results)
    return Reply(
        results=results,
        facets=[
            Facet(query, sum(number in result.facets for result in results), page.disjoint[number])
            for number, query in enumerate(request.queries)
        ],
        next_offset=end if end < page.total else None,
        total=page.total,
        capped=page.capped,
        match="none" if not page.total else "weak" if page.weak else "good",
        ranking="lexical" if page.lexical_because else "hybrid",
    )


def _result(hit: Hit, rank: int, *, with_body: bool, explain: bool) -> Result:
    chunk = hit.chunk
    return Result(
        chunk.id,
        rank,
        chunk.path,
        chunk.start_line,
        chunk.end_line,
        chunk.symbol,
        list(hit.facets),
        chunk.content if with_body else None,
        "included" if with_body else "omitted_limit",
        round(hit.score, 4) if explain else None,
        {name: round(part, 4) for name, part in hit.factors.items()} if explain else None,
    )

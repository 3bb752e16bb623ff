"""vector_search: chunks by cosine alone."""

import re
import time
from typing import Annotated

import numpy as np
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.indexing.vectors import coverage
from ctxe.indexing.view import Index
from ctxe.query.ranking import best_chunks
from ctxe.query.selection import filtered
from ctxe.search.corpus import corpus_of
from ctxe.search.meaning import similarities
from ctxe.search.vocabulary import built_in, from_glossary
from ctxe.store.rows import Chunk
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.system.errors import InvalidParams
from ctxe.tools.base import BaseRequest, Call, check_text
from ctxe.tools.insight.shared import MAX_QUERY_BYTES, Enhance, Globs, Kinds, Limit, Report, is_kind
from ctxe.tools.navigate.shared import Place, clipped

TYPE_BOOST, NEAREST = 0.05, 3


class Request(BaseRequest, frozen=True, kw_only=True):
    """Find code by embedding similarity alone, with filters. semantic_search usually ranks better."""

    query: Annotated[str, Meta(description="What the code does.")]
    similarity_threshold: Annotated[float, Meta(ge=0, le=1, description="Least cosine. Above 0.6 is a good match.")] = (
        0.3
    )
    limit: Limit = 10
    symbol_types: Kinds = []
    enable_type_boost: Annotated[bool, Meta(description="Order functions and types a little higher.")] = True
    language: Annotated[str | None, Meta(description="Only this language.")] = None
    path_patterns: Globs = []
    modified_within_days: Annotated[int | None, Meta(description="Only files saved this recently.")] = None
    enhance_query: Enhance = True

    def __post_init__(self) -> None:
        check_text("query", self.query, MAX_QUERY_BYTES)
        if self.modified_within_days is not None and not 0 < self.modified_within_days < 100_000:
            raise InvalidParams("`modified_within_days` must be from 1 to 99,999. Correct it, or leave it out.")


class Similar(Place):
    chunk_id: int
    similarity_score: float
    content: str  # its first lines


class Reply(Report, kw_only=True):
    results: list[Similar]
    threshold_used: float
    below_threshold: bool = False  # nothing reached it, and these are the nearest


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings) as index:
        files = filtered(index, request.path_patterns, [request.language] if request.language else [])
        since = time.time() - 86400 * request.modified_within_days if request.modified_within_days else -np.inf
        cosines = similarities(index, _spelt_out(index, request.query) if request.enhance_query else request.query)
        wanted = np.isin(corpus_of(index).chunks["file"], [file.id for file in files.values() if file.mtime >= since])
        if (filled := coverage(index)).embedded < filled.wanted:
            index.notices.append(f"Only {filled.embedded:,} of {filled.wanted:,} chunks have a vector: {filled.note}.")
        found: list[tuple[Chunk, float]] = []
        for chunk, score in best_chunks(index, np.flatnonzero(wanted & ~np.isnan(cosines)), cosines):
            if len(found) >= NEAREST and (score < request.similarity_threshold or len(found) >= 5 * request.limit):
                break
            if is_kind(chunk.kind, request.symbol_types):
                found.append((chunk, score))
        passing = [each for each in found if each[1] >= request.similarity_threshold]
        if not passing:
            why = (
                "Nothing reaches the threshold, so these are the nearest." if found else "No chunk passes the filters."
            )
            index.notices.append(f"{why} Loosen the call for more.")
    boost = TYPE_BOOST * request.enable_type_boost
    passing.sort(key=lambda each: -each[1] - boost * (each[0].kind in CALLABLE_KINDS | TYPE_KINDS))
    results = [
        Similar(
            chunk.symbol,
            chunk.kind,
            chunk.path,
            chunk.start_line,
            chunk.id,
            round(score, 3),
            clipped(chunk.content, 240),
        )
        for chunk, score in (passing or found)[: request.limit]
    ]
    return Reply(results=results, threshold_used=request.similarity_threshold, below_threshold=not passing)


def _spelt_out(index: Index, query: str) -> str:
    words = set(re.findall(r"\w+", query.lower()))
    entries = [*from_glossary(index.settings.glossary), *(each for each in built_in() if each.kind == "acronym")]
    return " ".join([query, *(text for each in entries if each.term.lower() in words for text in each.related)])

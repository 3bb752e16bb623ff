"""optimize_context: the best code for a task, within a budget."""

import math
import re
from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.ranking import best_chunks
from ctxe.query.selection import filtered
from ctxe.query.uses import defined_elsewhere, is_test
from ctxe.search.corpus import corpus_of
from ctxe.search.meaning import similarities
from ctxe.search.scoring import candidates
from ctxe.store.rows import Chunk, File
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.insight.shared import (
    MAX_QUERY_BYTES,
    Enhance,
    Globs,
    Kinds,
    is_kind,
)

Strategy = Literal["hybrid", "vector", "text", "dependency", "recency", "adaptive", "semantic", "combined"]
BYTES_PER_TOKEN, CANDIDATES, SEEDS = 3.4, 200, 4
WORTHWHILE = 0.4  # of the best score: the budget is a ceiling, and is not filled with what barely matches
TEST_WEIGHT, USED_WEIGHT, HALF_LIFE_DAYS = 0.5, 0.8, 14


class Request(BaseRequest, frozen=True, kw_only=True):
    """Pack the code most relevant to a task into a token budget, ready to read."""

    query: Annotated[str, Meta(description="The task.")]
    max_tokens: Annotated[int, Meta(ge=100, le=100_000, description="If given, it replaces the reply budget.")] = 8000
    strategy: Annotated[Strategy, Meta(description="dependency adds what the best matches use.")] = "hybrid"
    path_patterns: Globs = []
    exclude_patterns: Annotated[list[str], Meta(max_length=50, description="Path globs to leave out.")] = []
    symbol_types: Kinds = []
    prefer_implementation_over_tests: Annotated[bool, Meta(description="Halve the score of tests.")] = False
    include_diagnostics: Annotated[bool, Meta(description="Explain each file's score.")] = False
    enhance_query: Enhance = True

    def __post_init__(self) -> None:
        check_text("query", self.query, MAX_QUERY_BYTES)


class Reply(BaseReply, kw_only=True):
    optimized_context: str
    strategy_used: str
    token_count: int  # estimated
    metadata: dict[str, Any]

    def text(self) -> str:
        counts = f"{self.metadata['files_included']} of {self.metadata['files_analyzed']} matching files"
        why = [f"{path}: {parts}" for path, parts in self.metadata.get("diagnostics", {}).items()]
        head = f"About {self.token_count:,} tokens from {counts}, by the {self.strategy_used} strategy."
        return "\n".join([head, self.optimized_context, *why])


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        files = filtered(index, [*request.path_patterns, *(f"!{each}" for each in request.exclude_patterns)])
        strategy = _strategy(request)
        scored = _scored(index, request, strategy, files)
    ranked = sorted(scored, key=lambda chunk: (-math.prod(scored[chunk].values()), chunk.path, chunk.start_line))
    room = request.max_tokens * BYTES_PER_TOKEN
    spare = call.max_bytes - 1000 if call.max_bytes else math.inf
    chosen: dict[str, list[Chunk]] = {}
    for chunk in ranked:
        if math.prod(scored[chunk].values()) < WORTHWHILE * math.prod(scored[ranked[0]].values()):
            break
        size = len(_block(chunk).encode()) + 2
        sent = len(msgspec.json.encode(_block(chunk))) + 2 + (len(chunk.path) + 90) * request.include_diagnostics
        if size <= room and sent <= spare:
            room, spare = room - size, spare - sent
            chosen.setdefault(chunk.path, []).append(chunk)
    text = "\n\n".join(_block(each) for own in chosen.values() for each in sorted(own, key=lambda c: c.start_line))
    metadata: dict[str, Any] = {"files_analyzed": len({chunk.path for chunk in scored}), "files_included": len(chosen)}
    if request.include_diagnostics:
        parts = {path: scored[own[0]] | {"final": math.prod(scored[own[0]].values())} for path, own in chosen.items()}
        metadata["diagnostics"] = {
            path: ";".join(f"{k}={v:.3f}" for k, v in own.items()) for path, own in parts.items()
        }
    why = (
        "No match fits the budget. Raise max_tokens." if scored else "Nothing matches. Rephrase, or loosen the filters."
    )
    return Reply(
        optimized_context=text,
        strategy_used=strategy,
        token_count=math.ceil(len(text.encode()) / BYTES_PER_TOKEN),
        metadata=metadata,
        notices=[] if chosen else [why],
    )


def _block(chunk: Chunk) -> str:
    return f"File: {chunk.path}:{chunk.start_line}-{chunk.end_line} {chunk.symbol}\n{chunk.content}"


def _strategy(request: Request) -> str:
    if request.strategy != "adaptive":
        return {"semantic": "vector", "combined": "hybrid"}.get(request.strategy, request.strategy)
    if re.search(r"(?i)\b(recent(ly)?|latest|regression)\b", request.query):
        return "recency"
    return "dependency" if re.search(r"[a-z][A-Z]|\w[_.]\w|\b(calls?|depends?|flow)\b", request.query) else "hybrid"


def _scored(index: Index, request: Request, strategy: str, files: Mapping[str, File]) -> dict[Chunk, dict[str, float]]:
    """Each candidate's score, as factors."""
    corpus, scores = corpus_of(index), _scores(index, request, strategy)
    rows = np.flatnonzero((scores > 0) & np.isin(corpus.chunks["file"], [file.id for file in files.values()]))
    best = (each for each in best_chunks(index, rows, scores) if is_kind(each[0].kind, request.symbol_types))
    scored = {chunk: {"base": score} for chunk, score in islice(best, CANDIDATES)}
    for seed in list(scored)[:SEEDS] if strategy == "dependency" else ():
        inherited = {"base": scored[seed]["base"], "used_by_a_match": USED_WEIGHT}
        for symbol in defined_elsewhere(index, seed.path, seed.start_line, seed.end_line)[:8]:
            if symbol.path in files and is_kind(symbol.kind, request.symbol_types):
                for chunk in index.chunks_of(symbol.path, symbol.line, symbol.line):
                    scored[chunk] = max(
                        scored.get(chunk, inherited), inherited, key=lambda f: math.prod(f.values())
                    ).copy()
    newest = max((file.mtime for file in files.values()), default=0.0)
    for chunk, factors in scored.items():
        if strategy == "recency":
            factors["recency"] = 1 + 0.5 ** ((newest - files[chunk.path].mtime) / 86400 / HALF_LIFE_DAYS)
        if request.prefer_implementation_over_tests and is_test(index, chunk.path):
            factors["test"] = TEST_WEIGHT
    return scored


def _scores(index: Index, request: Request, strategy: str) -> NDArray[np.floating]:
    if strategy == "vector":
        return np.nan_to_num(similarities(index, request.query))
    scores = np.zeros(len((corpus := corpus_of(index)).file_of))
    found = candidates(index, request.query, enhance=request.enhance_query)
    for name, part in found.weighted().items():
        if strategy != "text" or "meaning" not in name:
            scores[found.rows] += part
    scores *= found.usual_prior[corpus.file_of]
    if found.weak:
        index.notices.append("Nothing matches the query well; this is the nearest code.")
    if found.lexical_because and strategy != "text":
        index.notices.append(f"Ranked by words alone. {found.lexical_because}")
    return scores

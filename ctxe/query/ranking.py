"""Ranking chunks for a search: several phrasings fused into one ranking, which shows many files before much of one.

Facets are fused by score. A rank would hide how far ahead a facet's best chunk is, and fusing ranks measured worse
than the first facet alone.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ctxe.indexing.terms import parts, terms
from ctxe.indexing.terms import words as words_of
from ctxe.indexing.view import Index
from ctxe.query.skipped import described, search_skipped
from ctxe.query.translating import in_english
from ctxe.search.corpus import Corpus, Floats, Rows, corpus_of
from ctxe.search.lexical import postings
from ctxe.search.query import STOP_WORDS
from ctxe.search.scoring import WEAK_RESULTS, Ranking, rank
from ctxe.store.rows import Chunk

FACET_DEPTH = 50  # a facet ranks a chunk if it is this near its top
TOP_FILES, TOP_SHARE = 3, 0.8  # a facet's top files: its first few that score nearly as well as its best
REQUEST_WEIGHT = 2.0  # the first facet is the request itself, and the others are guesses at the code's words
BATCH = 400
STRAY_WEIGHT = 0.2  # of a facet that disagrees with the rest
WITHOUT_THE_GRAPH = "The graph is still being built, so this ranking does not yet use references or routes."


@dataclass(frozen=True)
class Hit:
    chunk: Chunk
    score: float
    facets: tuple[int, ...]
    factors: dict[str, float]  # labelled parts that add up to the score


@dataclass(frozen=True)
class Page:
    hits: list[Hit]
    total: int  # of the ranking, which ends at MAX_RESULTS
    capped: bool  # more chunks match than that
    disjoint: list[bool]  # for each facet
    weak: bool  # nothing matches well, so only the nearest few are given
    lexical_because: str  # why meaning played no part, if it did not


def search(
    index: Index, queries: Sequence[str], *, path: str = "", limit: int = 12, offset: int = 0, enhance: bool = True
) -> Page:
    corpus = corpus_of(index)
    if enhance:
        bridged = in_english(index, queries)
        queries = bridged.texts
        index.notify(bridged.notice)
    rankings = [rank(index, query, path=path, enhance=enhance) for query in queries]
    disjoint = _disjoint(corpus, rankings)
    matching = _fused(rankings, disjoint).sorted(corpus) if len(rankings) > 1 else rankings[0]
    fused = matching.spread(corpus)
    total = min(len(fused.rows), WEAK_RESULTS) if fused.weak else len(fused.rows)
    page = range(total)[offset : offset + limit]
    places = [{row: place for place, row in enumerate(ranking.rows.tolist())} for ranking in rankings]
    hits = []
    for at, chunk in zip(page, chunks_at(index, fused.rows[page]), strict=True):
        found = {facet: place[row] for facet, place in enumerate(places) if (row := fused.rows[at]) in place}
        facets = tuple(facet for facet, place in found.items() if place < FACET_DEPTH or place == min(found.values()))
        factors = {name: float(part[at]) for name, part in fused.parts.items() if part[at]}
        hits.append(Hit(chunk, sum(factors.values()), facets, factors))
    if fused.weak or not total:
        index.notify(skipped_words(index, " ".join(queries), path))
    if index.catalog.edition.graph_follows:
        index.notify(WITHOUT_THE_GRAPH)
    capped = not fused.weak and len(matching.rows) > total
    return Page(hits, total, capped, disjoint, fused.weak, fused.lexical_because)


def skipped_words(index: Index, query: str, path: str = "") -> str:
    """For a search that matched nothing well: where text that was left out has a word that the index lacks."""
    if not index.left_out:
        return ""
    words = {word: terms(word) for word in words_of(query) if len(word) > 2 and word.lower() not in STOP_WORDS}
    held = postings(index, [found[-1] for found in words.values() if found])
    lacking = [word for word, found in words.items() if found and not len(held[found[-1]].rows)]
    pattern = "|".join(r"[\W_]?".join(map(re.escape, parts(word))) for word in lacking)
    matches = search_skipped(index, pattern, path=path, ignore_case=True) if pattern else []
    return f"Text outside the index has words of the query: {described(matches)}." if matches else ""


def chunks_at(index: Index, rows: Rows | Sequence[int]) -> list[Chunk]:
    return list(index.chunks(corpus_of(index).chunks["id"][np.asarray(rows, np.intp)].tolist()).values())


def best_chunks(index: Index, rows: Rows, scores: Floats) -> Iterator[tuple[Chunk, float]]:
    """These rows' chunks with their scores, best first, read as they are needed. scores is by row."""
    corpus = corpus_of(index)
    rows = rows[np.lexsort((corpus.chunks["start_line"][rows], corpus.file_of[rows], -scores[rows]))]
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        yield from zip(chunks_at(index, batch), scores[batch].tolist(), strict=True)


def _fused(rankings: Sequence[Ranking], disjoint: Sequence[bool]) -> Ranking:
    weights = np.where(disjoint, STRAY_WEIGHT, 1.0)
    if all(disjoint):  # with no majority, a facet is a stray only if it matches nothing well
        weights = np.where([ranking.weak for ranking in rankings], STRAY_WEIGHT, 1.0)
    weights[0] *= REQUEST_WEIGHT
    rows = np.unique(np.concatenate([ranking.rows for ranking in rankings]))
    parts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(rows)))
    for ranking, weight in zip(rankings, weights / weights.sum(), strict=True):
        for name, part in ranking.parts.items():
            parts[name][np.searchsorted(rows, ranking.rows)] += weight * part
    return Ranking(rows, dict(parts), all(ranking.weak for ranking in rankings), rankings[0].lexical_because)


def _disjoint(corpus: Corpus, rankings: Sequence[Ranking]) -> list[bool]:
    tops = []
    for ranking in rankings:
        near = ranking.rows[ranking.scores >= TOP_SHARE * ranking.scores.max(initial=0)]
        # Where a facet matches nothing well, its top files are an accident.
        tops.append(set() if ranking.weak else set(list(dict.fromkeys(corpus.file_of[near].tolist()))[:TOP_FILES]))
    return [
        len(tops) > 1 and all(top.isdisjoint(other) for at, other in enumerate(tops) if at != facet)
        for facet, top in enumerate(tops)
    ]

"""Ranking definitions for a question.

Each piece of text (the question, its clauses, each facet) is matched alone. The likeliest chunks then pass belief on
through the graph and through shared names, and one more weighing of all that gives each chunk's chance of being needed.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ctxe.indexing.view import Index
from ctxe.query import bridges, questions
from ctxe.query.frames import frames_in, spans_of_frames
from ctxe.query.links import Link, links, rows_of
from ctxe.query.matching import Match, Signals, chances, match, prior_odds, weights
from ctxe.query.ranking import chunks_at
from ctxe.query.spans import Span
from ctxe.query.translating import in_english
from ctxe.search.corpus import Floats, Rows, corpus_of
from ctxe.search.scoring import order
from ctxe.search.vocabulary import phrase_of
from ctxe.store.rows import Chunk

SEEDS, CANDIDATES, BRIDGES = 30, 400, 6
MOST_ASKED_FOR, MOST_NAMESAKES = 6, 3
# Beside the question's own belief of 1: that of all its facets, and of each bridge.
FACETS, BRIDGED = 6.0, 0.3
POOLED = 0.6
TEST_ODDS = -2.0
# The reasons that others act on. WRITES goes on with an attachment's line.
IN_A_TRACE, NAMED, CHANGED, WRITES = "in the stack trace", "named in the question", "changed", "writes"
HANDLES_A_URL, SHOWS_A_TEXT = "handles a URL in the question", "shows a text with the question's words"
_TEST_MODULE = re.compile(r"(?:^|\.)(?:\w+_)?tests?\.")
_BRANCH = re.compile(r"\b(?:if|elif|unless|for|foreach|while|match|switch|when|catch|except|raise|throw)\b")


@dataclass(frozen=True)
class Lead:
    chunk: Chunk
    chance: float  # the leads' chances sum to 1
    reason: str
    is_asked_for: bool  # the question names it, or it is the best of a class of file that the question asks for
    facet: int = 0  # the one that it matches best
    is_in_a_facet: bool = False  # a facet spells out its name, and few others have that name


class Ranking:
    """The chunks that may answer a question. known gives the belief that some chunks start with."""

    def __init__(
        self,
        index: Index,
        question: str,
        facets: Sequence[str] = (),
        *,
        known: Mapping[Chunk, float] | None = None,
        path: str = "",
    ) -> None:
        self.index, self.corpus = index, corpus_of(index)
        bridged = in_english(index, [question, *facets])
        (question, *facets), self.notice = bridged.texts, bridged.notice
        self.is_report = questions.is_report(question) and not (facets and questions.asks_many_things(question))
        self.whole = match(index, question, "report" if self.is_report else "question", path)
        self.parts = [match(index, part, "question", path) for part in questions.parts_of(question)]
        self.facets = [match(index, facet, "facet", path) for facet in facets]
        self.worth = bridges.word_weights([it.found for it in (self.whole, *self.facets)])
        self.visible = self.whole.found.usual_prior[self.corpus.file_of] > 0
        self.in_trace = self._in_trace(question)
        self.asked_for = self._asked_for()
        for chunk, belief in (known or {}).items():
            self.whole.belief[rows_of(index, Span(chunk.path, chunk.start_line, chunk.end_line))] += belief

        self.belief = self.whole.belief + self._mean(self.parts) + FACETS * self._mean(self.facets) + self.in_trace / 2
        self.belief /= max(float(self.belief.sum()), 1e-9)
        seeds = self._chunks(self._best(self.belief, SEEDS), self.belief)
        self.links: dict[int, list[Link]] = defaultdict(list)
        for link in links(index, seeds):
            self.links[link.row].append(link)
        named = self._bridges(seeds)
        reach = self.belief + BRIDGED * sum(named.values())
        for row, incoming in self.links.items():
            reach[row] += sum(link.strength for link in incoming)

        self.rows = np.union1d(self._best(reach, CANDIDATES), self.asked_for).astype(np.intp)
        self.chunks = chunks_at(index, self.rows)
        self.odds = self._prior_odds()
        self.signals = self._signals(reach, named) if self.chunks else {}

    @property
    def sort(self) -> str:
        """Which set of weights suits the question."""
        if self.is_report:
            return "report"
        if self.facets:
            return "facets"
        return "named" if self.whole.found.definers else "plain"

    @property
    def weak(self) -> bool:
        """Nothing matches well."""
        searches = (self.whole, *self.parts, *self.facets)
        return not self.in_trace.any() and all(search.found.weak for search in searches)

    @property
    def names_its_code(self) -> bool:
        return bool(self.in_trace.any() or (self.whole.found.definers and not self.is_report))

    def leads(self, limit: int = CANDIDATES) -> list[Lead]:
        """Likeliest first."""
        chance = chances(self.signals, weights()["context"][self.sort], self.odds)
        if self.is_report:
            chance = _with_their_files(chance, self.corpus.file_of[self.rows])
        best = order(self.corpus, self.rows, np.log(chance + 1e-300))[:limit]
        facet = np.argmax([it.belief[self.rows] for it in self.facets or [self.whole]], axis=0)
        names = (rows for search in self.facets for rows in search.found.definers if len(rows) <= MOST_NAMESAKES)
        in_facets = {int(row) for rows in names for row in rows}
        return [
            Lead(
                self.chunks[at],
                float(chance[at]),
                self._reason(at),
                is_asked_for=self.rows[at] in self.asked_for,
                facet=int(facet[at]),
                is_in_a_facet=self.rows[at] in in_facets,
            )
            for at in best
        ]

    def _mean(self, searches: Sequence[Match]) -> Floats:
        return sum((search.belief for search in searches), np.zeros_like(self.whole.belief)) / max(len(searches), 1)

    def _asked_for(self) -> list[int]:
        """A report names far more code than it is about, so it asks for none."""
        found = self.whole.found
        classes = self.corpus.attributes[self.corpus.file_of[found.rows]]
        groups = [*found.definers, *(found.rows[classes == name] for name in sorted(found.query.wants))]
        best = []
        for rows in () if self.is_report else groups:
            if len(rows := rows[self.whole.belief[rows] > 0]):
                best.append(int(rows[order(self.corpus, rows, np.log(self.whole.belief[rows]))[0]]))
        return best[:MOST_ASKED_FOR]

    def _in_trace(self, question: str) -> Floats:
        """By chunk row: 1 for the innermost frame of a pasted stack trace, and less for each one further out."""
        found = np.zeros(len(self.corpus.file_of))
        for depth, span in enumerate(spans_of_frames(self.index, frames_in(question))):
            found[rows_of(self.index, span)] = 1 / (1 + depth / 2)
        return found

    def _best(self, scores: Floats, limit: int) -> Rows:
        rows = np.flatnonzero((scores > 0) & self.visible)
        return rows[order(self.corpus, rows, np.log(scores[rows]))[:limit]]

    def _chunks(self, rows: Rows, scores: Floats) -> dict[Chunk, float]:
        return dict(zip(chunks_at(self.index, rows), scores[rows].tolist(), strict=True))

    def _bridges(self, seeds: dict[Chunk, float]) -> Signals:
        """By chunk row: the belief that comes through names in the likeliest code and tests."""
        text = np.zeros(len(self.belief))
        for search in (self.whole, *self.facets):
            if len(search.found.rows):
                text[search.found.rows] += search.signals["text"] ** 4 / (1 + len(self.facets))
        classes = self.corpus.attributes[self.corpus.file_of]
        sources = {
            "named_in_code": seeds,
            "named_in_tests": self._chunks(self._best(text * (classes == "test"), BRIDGES), text / BRIDGES),
        }
        return {name: bridges.sharing_names(self.index, chunks, self.worth) for name, chunks in sources.items()}

    def _prior_odds(self) -> Floats:
        odds = prior_odds(self.corpus, self.whole.found, self.rows)
        odds += TEST_ODDS * np.array([is_in_a_test_module(chunk) for chunk in self.chunks], float)
        if self.is_report:  # its steps to reproduce read like a test, but the fault is in the code under test
            odds += 2 * TEST_ODDS * (self.corpus.attributes[self.corpus.file_of[self.rows]] == "test")
        return odds

    def _signals(self, reach: Floats, named: Signals) -> Signals:
        corpus, rows = self.corpus, self.rows
        files = corpus.file_of[rows]
        by_file = np.bincount(corpus.file_of, self.belief, len(corpus.files))
        passed_to_users = by_file[corpus.used] / np.sqrt(np.bincount(corpus.used, minlength=len(by_file))[corpus.used])
        users_of_likely_files = np.bincount(corpus.users, passed_to_users, len(by_file)).astype(float)
        best_lines = [max(bridges.line_scores(chunk.content.split("\n"), self.worth)) for chunk in self.chunks]
        signals = {name: _as_signal(belief[rows], 0.002) for name, belief in named.items()}
        signals |= {
            "reach": _as_signal(reach[rows], 0.0002),
            "matches_question": _as_signal(self.whole.belief[rows], 0.0001),
            "matches_a_clause": _as_signal(self._mean(self.parts)[rows], 0.0001),
            "matches_a_facet": _as_signal(self._mean(self.facets)[rows], 0.0001),
            "uses_likely_files": _as_signal(users_of_likely_files[files], 0.01),
            "in_trace": self.in_trace[rows],
            "best_line": np.array(best_lines) / (max(best_lines) or 1),
            # A test's words count against it in the first step, which keeps tests from passing on much belief.
            "is_test": (corpus.attributes[files] == "test").astype(float),
            # Questions are about decisions. Beside its branches, a chunk's length counts against it.
            "branches": np.log1p([len(_BRANCH.findall(chunk.content)) for chunk in self.chunks]) / 2,
            "length": np.log1p(corpus.chunks["length"][rows]) / 5,
        }
        for name in ("size", "file_text"):
            best = np.zeros(len(reach))
            for search in self.facets or [self.whole]:
                best[search.found.rows] = np.maximum(best[search.found.rows], search.signals.get(name, 0))
            signals[name] = best[rows]
        return signals

    def _reason(self, at: int) -> str:
        chunk, row = self.chunks[at], int(self.rows[at])
        if self.in_trace[row]:
            return IN_A_TRACE
        for lead in self.whole.found.leads:
            if lead.row == row:
                return HANDLES_A_URL if lead.is_handler else SHOWS_A_TEXT
        if any(row in defining for defining in self.whole.found.definers):
            return NAMED
        link = max(self.links.get(row, ()), key=lambda link: link.strength, default=None)
        if link and link.kind in ("called", "used", "user", "variant") and link.strength > self.belief[row] / 2:
            return link.reason
        if words := self._shared_words(chunk):
            return f"speaks of {', '.join(words)}"
        return link.reason if link else "near the question in meaning, by its file's name, or by a name that it shares"

    def _shared_words(self, chunk: Chunk) -> list[str]:
        present = set(phrase_of(f"{chunk.symbol} {chunk.content}"))
        concepts = (concept for search in (*self.facets, self.whole) for concept in search.found.query.concepts)
        shared = {it.stem: it.word for it in concepts if not it.joined and it.stem in present}
        return [shared[stem] for stem in sorted(shared, key=lambda stem: -self.worth[stem])[:3]]


def is_in_a_test_module(chunk: Chunk) -> bool:
    """Rust and some others keep their tests in the file that they test."""
    return bool(_TEST_MODULE.search(chunk.symbol))


def _with_their_files(chance: Floats, files: Rows) -> Floats:
    """A fault is in one file, so each file's best chunk also speaks for the rest of it."""
    best = np.zeros(files.max(initial=0) + 1)
    np.maximum.at(best, files, chance)
    pooled = chance ** (1 - POOLED) * np.bincount(files, chance, len(best))[files] ** POOLED
    chance = np.where(chance == best[files], pooled, chance)
    return chance / (float(chance.sum()) or 1.0)


def _as_signal(belief: Floats, noise: float) -> Floats:
    """0 for a belief well below the noise, and 1 or more for a strong one."""
    signal: Floats = np.log1p(belief / noise) / 5
    return signal

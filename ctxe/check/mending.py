"""Finding the lines that a sentence should have cited as well, so that a near miss is mended and not failed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from ctxe.check import wording
from ctxe.check.claims.ground import Ground, last_word
from ctxe.check.references import Place
from ctxe.check.sources import Excerpt, Refused, Shown
from ctxe.check.terms import Term, is_value
from ctxe.graph.rows import Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.query.spans import Span
from ctxe.query.uses import SURE, uses_of
from ctxe.syntax.definitions import CALLABLE_KINDS, VALUE_KINDS

SLIP = 4  # lines by which a writer may miscount
LONGEST_VALUE, LONGEST_CALLEE = 12, 80  # lines
SHARED_WORDS, SHARED_SHARE = 2, 0.5  # of an uncited sentence's, that the sentences it sums up must have
SUMMED_UP = 3
MOST_LINES = 300  # with a name, to look for its value on
MOST_TRIED = 300  # places for one term. A base class may have thousands of users.


@dataclass(frozen=True)
class Support:
    """Code that the answer cites, with the words of the sentence that cites it."""

    stems: frozenset[str]
    excerpts: tuple[Excerpt, ...]


class Mender:
    def __init__(self, sources: Shown, cited: Sequence[tuple[str, Sequence[Excerpt]]]) -> None:
        """cited has each sentence of the answer with its own citations."""
        self.sources, self.index = sources, sources.index
        self.elsewhere = list(dict.fromkeys([*(it for _, excerpts in cited for it in excerpts), *sources.seen()]))
        self.supports = [
            Support(frozenset(wording.stems(" ".join([words, *(it.text for it in excerpts)]))), tuple(excerpts))
            for words, excerpts in cited
            if excerpts
        ]

    def for_term(self, term: Term, names: Sequence[Term], cited: Sequence[Excerpt]) -> list[Excerpt]:
        """The nearest lines that show a term, if they have to do with the cited ones. names are its sentence's."""
        own = [it for it in cited if not it.evidence.origin and it.evidence.path in self.index.files]
        beside = "\n".join(excerpt.text for excerpt in cited)
        for span in islice(self._candidates(term, names, Ground(self.index, own)), MOST_TRIED if own else 0):
            if term.is_in(f"{self._text(span)}\n{beside}") and (found := self._cite(span)):
                return found
        # The same number in other code is a coincidence.
        origins = {excerpt.evidence.origin_label for excerpt in cited}  # and today's code is not an old version's
        others = [] if term.kind == "number" else [it for it in self.elsewhere if it.evidence.origin_label in origins]
        return [excerpt for excerpt in others if term.is_in(excerpt.text)][:1]

    def for_uncited(self, words: str, terms: Sequence[Term]) -> list[Excerpt]:
        """The code that plainly shows a sentence: of what the answer cites, or else the definition that it names."""
        said = wording.stems(words)
        telling = [term for term in terms if term.kind != "number"]
        ranked = sorted(self.elsewhere, key=lambda excerpt: -len(said & wording.stems(excerpt.text)))
        best = max(ranked, key=lambda excerpt: sum(term.is_in(excerpt.text) for term in telling), default=None)
        if best and any(term.is_in(best.text) for term in telling):
            return [best]
        for term in telling:
            for span in islice(self._homes(term), MOST_TRIED):
                if all(it.is_in(f"{span.path}\n{self._text(span)}") for it in terms) and (found := self._cite(span)):
                    return found
        return self._summed_up(said)

    def _summed_up(self, said: set[str]) -> list[Excerpt]:
        """An answer often opens with a sentence that later ones bear out. It gets their citations."""
        left, found = set(said), list[Excerpt]()
        for _ in range(min(SUMMED_UP, len(self.supports))):
            best = max(self.supports, key=lambda support: len(left & support.stems))
            if len(left & best.stems) >= (1 if found else SHARED_WORDS):
                found += best.excerpts
                left -= best.stems
        return list(dict.fromkeys(found)) if len(left) <= (1 - SHARED_SHARE) * len(said) else []

    def _homes(self, term: Term) -> Iterator[Span]:
        """The one definition of a name, and the lines that have it in the files that the answer cites."""
        if len(found := Ground(self.index, []).meanings(term.text.removesuffix("()"))) == 1:
            yield Span(found[0].path, found[0].line, found[0].end_line)
        for path in dict.fromkeys(it.evidence.path for it in self.elsewhere if it.evidence.path in self.index.files):
            yield from self._lines_with(term, Span(path, 1, self.index.files[path].lines))

    def _cite(self, span: Span) -> list[Excerpt]:
        with suppress(Refused):  # Ask's model was not shown these lines
            return self.sources.excerpts(Place(f"./{span.path}", ((span.start_line, span.end_line),)))
        return []

    def _text(self, span: Span) -> str:
        return self.index.text(span.path, span.start_line, span.end_line)

    def _lines_with(self, term: Term, span: Span, near: int = 0) -> list[Span]:
        """The lines that may show a term, the nearest first."""
        word = "" if term.kind == "number" else last_word(term.text).lower()
        lines = enumerate(self._text(span).split("\n"), span.start_line)
        numbers = sorted((at for at, text in lines if word in text.lower()), key=lambda at: abs(at - near))
        return [Span(span.path, at, at) for at in numbers]

    def _candidates(self, term: Term, names: Sequence[Term], ground: Ground) -> Iterator[Span]:
        """Places, the most closely related first."""
        used = self.index.graph.symbols(
            {it.target for it in ground.cited_references() if it.confidence in SURE}
        ).values()
        values = [it for it in used if it.kind in VALUE_KINDS and it.end_line - it.line < LONGEST_VALUE]
        yield from (Span(it.path, it.line, it.end_line) for it in values)
        holders: list[Symbol] = []
        for excerpt in ground.cited:
            path, ends = excerpt.evidence.path, (excerpt.lines[0], excerpt.lines[-1])
            around = [symbol for line in ends for symbol in ground.around(path, line)]
            holders += around
            yield from self._lines_with(term, self._surroundings(term, excerpt, around), excerpt.lines[0])
        if is_value(term):
            yield from self._values_of(names)
        else:
            yield from self._related(term, [*holders, *used], holders)
        for callee in (it for it in used if it.kind in CALLABLE_KINDS and it.end_line - it.line < LONGEST_CALLEE):
            yield from self._lines_with(term, Span.of(callee)) if term.kind != "number" else ()

    def _surroundings(self, term: Term, excerpt: Excerpt, around: Sequence[Symbol]) -> Span:
        """A few lines on each side. For all but a number, the whole function."""
        path = excerpt.evidence.path
        functions = [] if term.kind == "number" else [it for it in around if it.kind in CALLABLE_KINDS]
        first = min([max(1, excerpt.lines[0] - SLIP), *(it.start_line for it in functions)])
        return Span(path, first, max([excerpt.lines[-1] + SLIP, *(it.end_line for it in functions)]))

    def _values_of(self, names: Sequence[Term]) -> Iterator[Span]:
        """The lines that may give one of these names its value, such as a setting's default."""
        for word in dict.fromkeys(last_word(it.text) for it in names if not is_value(it)):
            hits = self.index.grep(rf"\b{word}\b[\"']?\s*[:=,]") if word.isascii() else []
            shipping = [hit for hit in hits if self.index.files[hit.path].attribute == PRODUCTION]
            yield from (Span(hit.path, hit.line, hit.line) for hit in shipping if len(shipping) <= MOST_LINES)

    def _related(self, term: Term, near: list[Symbol], holders: list[Symbol]) -> Iterator[Span]:
        """The definitions around the cited lines and those that they use, then the ones that call them."""
        named = self.index.graph.named(*set(re.findall(r"\w+", term.text)))

        def named_around(path: str, line: int) -> list[Symbol]:
            return [it for it in named if it.path == path and it.start_line <= line <= it.end_line]

        for symbol in near:
            yield from (Span(it.path, it.line, it.line) for it in (symbol, *named_around(symbol.path, symbol.line)))
        for site in uses_of(self.index, [symbol.id for symbol in holders]) if named else ():
            for caller in named_around(site.path, site.line) if site.confidence in SURE else ():
                yield Span(site.path, max(caller.line, site.line - LONGEST_CALLEE), site.line)

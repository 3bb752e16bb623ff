"""Finding the lines that a sentence should have cited as well, so that a near miss is mended and not failed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ctxe.check import wording
from ctxe.check.claims.ground import Ground, last_word
from ctxe.check.references import Place
from ctxe.check.sources import Excerpt, Refused, Shown
from ctxe.check.terms import Term, is_value
from ctxe.graph.rows import Symbol
from ctxe.query.uses import SURE, uses_of
from ctxe.syntax.definitions import CALLABLE_KINDS, VALUE_KINDS

SLIP = 4  # lines by which a writer may miscount
LONGEST_VALUE = 12  # lines of a constant's definition
PLAIN_WORDS, PLAIN_SHARE = 3, 0.5  # of an uncited sentence with no name, that one place must have


class Mender:
    def __init__(self, sources: Shown, cited: Sequence[Excerpt]) -> None:
        self.sources, self.index = sources, sources.index
        self.elsewhere = list(dict.fromkeys(cited))  # all that the answer cites

    def for_term(self, term: Term, cited: Sequence[Excerpt]) -> list[Excerpt]:
        """The nearest lines that show a term, if they have to do with the cited ones."""
        ground = Ground(self.index, [excerpt for excerpt in cited if not excerpt.evidence.origin])
        for path, first, last in self._candidates(term, ground):
            beside = "\n".join(excerpt.text for excerpt in cited)
            if term.is_in("\n".join([*self.index.lines(path)[first - 1 : last], beside])):
                with suppress(Refused):  # Ask's model was not shown them
                    return self.sources.excerpts(Place(f"./{path}", ((first, last),)))
        # The same number in other code is a coincidence.
        others = [] if term.kind == "number" else self.elsewhere
        return [excerpt for excerpt in others if term.is_in(excerpt.text)][:1]

    def for_uncited(self, words: str, terms: Sequence[Term]) -> list[Excerpt]:
        """The code that plainly shows a sentence: of what the answer cites, or else the definition that it names."""
        said = wording.stems(words)
        ranked = sorted(self.elsewhere, key=lambda excerpt: -len(said & wording.stems(excerpt.text)))
        if not terms:
            shared = len(said & wording.stems(ranked[0].text)) if ranked else 0
            return ranked[:1] if shared >= max(PLAIN_WORDS, PLAIN_SHARE * len(said)) else []
        best = max(ranked, key=lambda excerpt: sum(term.is_in(excerpt.text) for term in terms), default=None)
        if best and any(term.is_in(best.text) for term in terms if term.kind != "number" or len(terms) == 1):
            return [best]
        for term in terms:
            found = Ground(self.index, []).meanings(term.text.removesuffix("()"))
            if len(found) == 1 and all(
                it.is_in(self._text(found[0].path, found[0].line, found[0].end_line)) for it in terms
            ):
                with suppress(Refused):
                    return self.sources.excerpts(Place(found[0].path, ((found[0].line, found[0].end_line),)))
        return []

    def _text(self, path: str, first: int, last: int) -> str:
        return "\n".join([path, *self.index.lines(path)[first - 1 : last]])

    def _candidates(self, term: Term, ground: Ground) -> Iterator[tuple[str, int, int]]:
        """Places, the most closely related first."""
        cited = [excerpt for excerpt in ground.cited if excerpt.evidence.path in self.index.files]
        used = self.index.graph.symbols({it.target for it in ground.cited_references() if it.confidence in SURE})
        for symbol in used.values():
            if symbol.kind in VALUE_KINDS and symbol.end_line - symbol.line < LONGEST_VALUE:
                yield symbol.path, symbol.line, symbol.end_line
        holders: list[Symbol] = []
        for excerpt in cited:
            path, first, last = excerpt.evidence.path, excerpt.lines[0], excerpt.lines[-1]
            around = {it.id: it for line in (first, last) for it in ground.around(path, line)}.values()
            holders += around
            functions = [] if term.kind == "number" else [it for it in around if it.kind in CALLABLE_KINDS]
            low = min([max(1, first - SLIP), *(it.start_line for it in functions)])
            high = max([min(self.index.files[path].lines, last + SLIP), *(it.end_line for it in functions)])
            nearest = sorted(
                set(range(low, high + 1)) - set(excerpt.lines), key=lambda at: min(abs(at - first), abs(at - last))
            )
            lines, word = self.index.lines(path), "" if term.kind == "number" else last_word(term.text).lower()
            yield from ((path, at, at) for at in nearest if word in lines[at - 1].lower())
        if not is_value(term):
            yield from self._related(term, ground, [*holders, *used.values()], [it.id for it in holders])

    def _related(
        self, term: Term, ground: Ground, near: list[Symbol], holders: list[int]
    ) -> Iterator[tuple[str, int, int]]:
        """The definitions around the cited lines and those that they use, then the lines that call them."""
        words = set(re.findall(r"\w+", term.text))
        for symbol in near:
            yield symbol.path, symbol.line, symbol.line
            yield from (
                (it.path, it.line, it.line) for it in ground.around(symbol.path, symbol.line) if it.name in words
            )
        for site in uses_of(self.index, holders):
            for caller in ground.around(site.path, site.line) if site.confidence in SURE else ():
                if caller.name in words:
                    yield site.path, max(caller.line, site.line - 40), site.line

"""Checking a statement that something is not there, by running the search that should find nothing."""

import re
from dataclasses import dataclass, field

from ctxe.check import wording
from ctxe.check.references import Search
from ctxe.check.sources import Excerpt, Refused, Shown
from ctxe.check.terms import Term, occurs
from ctxe.query.skipped import names_in_skipped
from ctxe.records.absences import matches, place_of
from ctxe.records.record import Absence
from ctxe.roots.workspace import is_under
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import one_line

MAX_SEARCHES = 40


class NoSearch(Refused):
    """A bare [absent] for which no search can be worked out."""


@dataclass
class Absences:
    """The searches of one answer."""

    sources: Shown
    _searched: int = field(default=0, init=False)

    def establish(self, search: Search, sentence: str, denied: list[Term], cited: list[Excerpt]) -> list[Absence]:
        """The searches that bear the sentence out. None are needed when it speaks only of the code that it cites."""
        wanted = []
        if search.pattern:
            if not self._is_about(search.pattern, sentence):
                raise Refused(f"the search `{search.pattern}` is about something else")
            wanted.append(search.pattern)
        # A search can miss what the sentence denies, so those names are looked for too.
        names = [term.text.removesuffix("()") for term in denied if not is_sought(term, search.pattern)]
        if cited and names and not wording.is_about_everywhere(sentence):
            for excerpt in cited:
                if held := [name for name in names if occurs(name, excerpt.evidence.content)]:
                    raise Refused(f"the cited code has `{held[0]}`")
        else:
            wanted += [re.escape(name).replace("\\ ", " ") for name in names]
        if not wanted and not names:
            wanted = self._grepped(sentence)
        found = [self._run(pattern, search.path) for pattern in wanted]
        for term in denied:
            if is_sought(term, search.pattern):
                self._refuse_a_near_miss(found[0], term, sentence)
        return found

    def _refuse_a_near_miss(self, absence: Absence, term: Term, sentence: str) -> None:
        """`throw ValueError` finds nothing, but "nothing raises `ValueError`" is false if a line has both words."""
        verb = wording.stems(" ".join(sentence[: term.start].split()[-1:]))
        has_context = wording.stems(re.sub(r"\\\w", " ", absence.pattern)) - wording.stems(term.text)
        name = term.text.removesuffix("()")
        hits = self.sources.index.grep(name, path=absence.path, literal=True)
        skipped = [] if has_context else names_in_skipped(self.sources.index, [name]).get(name, [])
        for match in skipped:
            if is_under(match.path, absence.path):
                raise Refused(f"`{term.text}` is found at {one_line(str(match))}")
        for hit in hits:
            if term.is_in(hit.text) and (not has_context or verb & wording.stems(hit.text)):
                raise Refused(f"`{term.text}` is found at {one_line(hit.path)}:{hit.line}")

    def _is_about(self, pattern: str, sentence: str) -> bool:
        sought = wording.stems(re.sub(r"\\\w", " ", pattern))
        said = wording.stems(f"{sentence} {self.sources.record.query}")
        # Several alternatives are a writer's honest guesses at the code's words, which need not be the sentence's.
        return not sought or "|" in pattern or any(one in other or other in one for one in sought for other in said)

    def _grepped(self, sentence: str) -> list[str]:
        """The model's last fruitless grep for this sentence's words. "It does not" has none, and takes any."""
        patterns, said = [], wording.stems(sentence) - {"not"}
        for past in self.sources.record.rounds:
            for action in past.actions:
                pattern = str(action.arguments.get("pattern", ""))
                is_fruitless = action.name == "grep" and not action.failed and not action.passages
                if is_fruitless and (not said or said & wording.stems(pattern)):
                    patterns.append(pattern)
        if not patterns:
            raise NoSearch("it cites no search that finds nothing")
        return patterns[-1:]

    def _run(self, pattern: str, path: str) -> Absence:
        self._searched += 1
        if self._searched > MAX_SEARCHES:
            raise Refused(f"an answer may cite at most {MAX_SEARCHES} searches")
        try:
            attached = self.sources.attached.get(path)
            absence = Absence(pattern, path if attached else self.sources.index.checked_path(path, or_skipped=True))
            found = matches(self.sources.index, absence, attached)
        except InvalidParams as error:
            raise Refused(f"its search cannot be run: {error.message}") from None
        if found:
            more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
            raise Refused(f"`{pattern}` is found at {one_line(place_of(found[0]))}{more}")
        return absence


def is_sought(term: Term, pattern: str) -> bool:
    """Whether a search spells the term out whole."""
    plain = re.sub(r"\\[bBsSwWdD]", " ", pattern).replace("\\", "")
    return occurs(term.text.removesuffix("()").lower(), plain.lower())

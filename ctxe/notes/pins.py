"""Where a link's lines are today, and what has become of those that are nowhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Literal

from ctxe.analysis import commits
from ctxe.analysis.repositories import chain_to
from ctxe.analysis.visibility import Visibility
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.notes.format import Link, Pin
from ctxe.query.spans import Span
from ctxe.records.lines import copies, diff, digest_of, follow
from ctxe.roots.git import in_repository
from ctxe.system.errors import CtxeError

MOST_FILES = 40  # that have a link's word, to look in. Those whose paths are most like its own come first.
MOST_VERSIONS, AT_ONCE = 200, 20  # of a file, to look for the old lines in


@dataclass(frozen=True)
class Whereabouts:
    state: Literal["current", "unpinned", "moved", "changed"]
    span: Span | None  # today. Of changed lines, what has taken their place, if that is known.
    diff: str = ""


class Pins:
    def __init__(self, index: Index) -> None:
        self.index, self.lines = index, index.lines
        self.find = cache(self._find)

    def pin(self, span: Span) -> Pin | None:
        """None if there are no such lines."""
        lines = self.lines(span.path) if span.path in self.index.files else []
        if not 1 <= span.start_line <= span.end_line <= len(lines):
            return None
        digest = digest_of(lines[span.start_line - 1 : span.end_line])
        shown = "\n".join(gate.file_lines(lines, span.path, span.start_line - 1, span.end_line))
        word = max(re.findall(r"(?a)\b[A-Za-z_]\w{2,59}\b", shown.replace(gate.MASK, " ")), key=len, default="")
        here = copies(lines, len(span.lines), digest)
        return Pin(digest, len(here), len(self._elsewhere(span, digest, word)), word)

    def _find(self, link: Link) -> Whereabouts:
        span, pin = link.span, link.pin
        if not pin:
            return Whereabouts("unpinned", span)
        lines, length = self.lines(span.path) if span.path in self.index.files else [], len(span.lines)
        if pin.here == 1 and copies(lines, length, pin.digest, [span.start_line]):
            return Whereabouts("current", span)
        starts = sorted(copies(lines, length, pin.digest), key=lambda start: abs(start - span.start_line))
        here = [Span(span.path, start, start + length - 1) for start in starts]
        if here and (here[0] == span or len(here) >= pin.here):
            return Whereabouts("current" if here[0] == span else "moved", here[0])
        others = self._elsewhere(span, pin.digest, pin.word)
        if others and len(here) + len(others) >= pin.here + pin.elsewhere:
            return Whereabouts("moved", others[0])
        return Whereabouts("changed", None)

    def trace(self, link: Link) -> Whereabouts:
        """As find does. For lines that have changed, it also reads what they were from git."""
        if (found := self.find(link)).state != "changed" or not link.pin:
            return found
        span, length = link.span, len(link.span.lines)
        for old in self._versions(span.path):
            if starts := copies(old, length, link.pin.digest):
                start = min(starts, key=lambda start: abs(start - span.start_line))
                return self._followed(old, Span(span.path, start, start + length - 1), link.pin.word)
        return found

    def _followed(self, old: list[str], span: Span, word: str) -> Whereabouts:
        before = gate.file_lines(old, span.path, span.start_line - 1, span.end_line)
        for path in [span.path] if span.path in self.index.files else list(self._hits(span.path, word))[:1]:
            if place := follow(old, self.lines(path), span.start_line, span.end_line):
                after = gate.file_lines(self.lines(path), path, place[0] - 1, place[1])
                return Whereabouts("changed", Span(path, *place), diff(before, after))
        return Whereabouts("changed", None, diff(before, []))

    def _hits(self, own: str, word: str) -> dict[str, list[int]]:
        """The lines of other files that have the word."""
        hits = defaultdict(list)
        for match in self.index.grep(word, literal=True) if word else ():
            if match.path != own:
                hits[match.path].append(match.line)
        nearest = sorted(hits, key=lambda path: -SequenceMatcher(None, own, path).ratio())
        return {path: hits[path] for path in nearest[:MOST_FILES]}

    def _elsewhere(self, span: Span, digest: str, word: str) -> list[Span]:
        found, length = [], len(span.lines)
        for path, numbers in self._hits(span.path, word).items():
            around = sorted({start for line in numbers for start in range(max(1, line - length + 1), line + 1)})
            found += [Span(path, at, at + length - 1) for at in copies(self.lines(path), length, digest, around)]
        return found

    def _versions(self, path: str) -> Iterator[list[str]]:
        """The lines of each committed version of a file, newest first."""
        visibility = Visibility(self.index)
        if not visibility.shows(path):
            return
        repository = chain_to(self.index.workspace.root, path)[-1]
        if not in_repository(repository.folder) or not repository.has_commits:
            return
        try:
            log = commits.log(repository.folder, f"-{MOST_VERSIONS}", "--no-renames", "--", repository.inside(path))
            versions = [side for commit in log for entry in commit.entries for side in reversed(entry.sides)]
            versions = list({it.blob: it for it in versions}.values())
            for start in range(0, len(versions), AT_ONCE):
                shown = visibility.shown(repository, batch := versions[start : start + AT_ONCE])
                texts = visibility.texts(repository, [it for it in batch if it in shown])
                yield from (text.split("\n") for text in texts.values() if isinstance(text, str))
        except CtxeError as error:
            if error.code != "MISSING_OBJECT":
                raise
            self.index.notify(f"What {path} used to hold is not known. {error.message}")

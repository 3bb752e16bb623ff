"""Where a link's lines are today, and what has become of those that are nowhere."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Literal

from rapidfuzz.fuzz import ratio

from ctxe.analysis import commits
from ctxe.analysis.commits import Stored
from ctxe.analysis.repositories import Repository, chain_to
from ctxe.analysis.visibility import Visibility
from ctxe.indexing.text import decode
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.notes.format import Link, Pin
from ctxe.query.spans import Span
from ctxe.records.lines import copies, diff, digest_of, follow
from ctxe.roots.git import in_repository

MOST_FILES = 40  # that have a link's word, to look in. Those whose paths are most like its own come first.
MOST_VERSIONS = 100  # of a file, to look for the old lines in


@dataclass(frozen=True)
class Whereabouts:
    state: Literal["current", "unpinned", "moved", "changed"]
    span: Span | None  # today. Of changed lines, what has taken their place, if that is known.
    diff: str = ""


class Pins:
    def __init__(self, index: Index) -> None:
        self.index, self.lines = index, index.lines
        self._visibility = Visibility(index)
        self.find, self.trace = cache(self._find), cache(self._trace)
        self._versions, self._may_show = cache(self._read_versions), cache(self._is_public)

    def pin(self, span: Span) -> Pin | None:
        """None if there are no such lines."""
        lines = self.lines(span.path) if span.path in self.index.files else []
        if not 1 <= span.start_line <= span.end_line <= len(lines):
            return None
        digest = digest_of(lines[span.start_line - 1 : span.end_line])
        shown = "\n".join(gate.file_lines(lines, span.path, span.start_line - 1, span.end_line))
        word = max(re.findall(r"(?a)\b[A-Za-z_]\w{2,59}\b", shown.replace(gate.MASK, " ")), key=len, default="")
        here = _copies(lines, len(span.lines), digest, word)
        return Pin(digest, len(here), len(self._elsewhere(span, digest, word)), word)

    def _find(self, link: Link) -> Whereabouts:
        span, pin = link.span, link.pin
        if not pin:
            return Whereabouts("unpinned", span)
        lines, length = self.lines(span.path) if span.path in self.index.files else [], len(span.lines)
        if pin.here == 1 and copies(lines, length, pin.digest, [span.start_line]):
            return Whereabouts("current", span)
        starts = sorted(_copies(lines, length, pin.digest, pin.word), key=lambda start: abs(start - span.start_line))
        here = [Span(span.path, start, start + length - 1) for start in starts]
        if here and (here[0] == span or len(here) >= pin.here):
            return Whereabouts("current" if here[0] == span else "moved", here[0])
        others = self._elsewhere(span, pin.digest, pin.word)
        if others and len(here) + len(others) >= pin.here + pin.elsewhere:
            return Whereabouts("moved", others[0])
        return Whereabouts("changed", None)

    def _trace(self, link: Link) -> Whereabouts:
        """As find does. For lines that have changed, it also reads what they were from git."""
        if (found := self.find(link)).state != "changed" or not link.pin:
            return found
        span, length, pin = link.span, len(link.span.lines), link.pin
        versions = self._versions(span.path)
        # As a rule, some commit has the lines just where the link points.
        in_place = ((it, copies(lines, length, pin.digest, [span.start_line])) for it, lines in versions.items())
        moved = ((it, _copies(lines, length, pin.digest, pin.word)) for it, lines in versions.items())
        for version, starts in chain(in_place, moved):
            if starts and self._may_show(version, span.path):
                start = min(starts, key=lambda start: abs(start - span.start_line))
                return self._followed(versions[version], Span(span.path, start, start + length - 1), pin.word)
        return found

    def _is_public(self, version: Stored, path: str) -> bool:
        repository = self._repository(path)
        shown = self._visibility.shown(repository, [version])
        return isinstance(self._visibility.texts(repository, shown).get(version), str)

    def _followed(self, old: list[str], span: Span, word: str) -> Whereabouts:
        before = gate.file_lines(old, span.path, span.start_line - 1, span.end_line)
        for path in [span.path] if span.path in self.index.files else self._holders(span.path, word)[:1]:
            if place := follow(old, self.lines(path), span.start_line, span.end_line):
                after = gate.file_lines(self.lines(path), path, place[0] - 1, place[1])
                return Whereabouts("changed", Span(path, *place), diff(before, after))
        return Whereabouts("changed", None, diff(before, []))

    def _holders(self, own: str, word: str) -> list[str]:
        """The other files that have the word."""
        paths = self.index.files_with(word, self.index.files) - {own} if word else ()
        return sorted(paths, key=lambda path: (-ratio(own, path), path))[:MOST_FILES]

    def _elsewhere(self, span: Span, digest: str, word: str) -> list[Span]:
        length, paths = len(span.lines), self._holders(span.path, word)
        return [Span(it, at, at + length - 1) for it in paths for at in _copies(self.lines(it), length, digest, word)]

    def _repository(self, path: str) -> Repository:
        return chain_to(self.index.workspace.root, path)[-1]

    def _read_versions(self, path: str) -> dict[Stored, list[str]]:
        """The lines of each committed version of a file, newest first. Some may be private."""
        if not self._visibility.shows(path):
            return {}
        repository = self._repository(path)
        if not in_repository(repository.folder) or not repository.has_commits:
            return {}
        log = commits.log(repository.folder, f"-{MOST_VERSIONS}", "--no-renames", "--", repository.inside(path))
        versions = {side.blob: side for commit in log for entry in commit.entries for side in reversed(entry.sides)}
        blobs = commits.contents(repository.folder, versions, self._visibility.max_bytes, lacking := set[str]())
        if lacking:
            self.index.notify(f"This clone lacks some old versions of {path}, so a diff may be missing.")
        return {versions[blob]: (decode(data) or "").split("\n") for blob, data in blobs.items()}


def _copies(lines: list[str], length: int, digest: str, word: str) -> list[int]:
    """Only the starts from which the lines would take in the word are tried."""
    having = (number for number, line in enumerate(lines, 1) if word in line)
    return copies(lines, length, digest, sorted({at for line in having for at in range(line - length + 1, line + 1)}))

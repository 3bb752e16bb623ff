"""The code behind a reference. An Ask's model may cite what it was shown, and a caller's draft any indexed line."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from ctxe.check import wording
from ctxe.check.references import ChunkId, Elsewhere, Place, Ranges, has_source_extension
from ctxe.indexing.view import Index
from ctxe.query.logs.printout import Printout
from ctxe.query.spans import runs
from ctxe.records.attachments import opened
from ctxe.records.evidence import Collector
from ctxe.records.record import ATTACHMENT, SERVES, Evidence, Record
from ctxe.store.rows import Chunk
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import LONGEST_LINE

MOST_NAMESAKES = 200
WIDEST_RANGE = 400  # lines; nearly any name would be found in more
Outside = Mapping[str, Sequence[int] | str]  # for each place that is not in the index: its IDs, or why it has none


class Refused(Exception):
    """A reference that leads nowhere. The message says why, as the end of a sentence."""


@dataclass(frozen=True)
class Excerpt:
    """The lines of one piece of evidence that a citation names."""

    evidence: Evidence
    lines: tuple[int, ...]
    width: int | None = LONGEST_LINE  # a prompt cuts longer lines

    def __hash__(self) -> int:
        return hash((self.evidence.chunk_id, self.lines))

    @property
    def place(self) -> str:
        return str(Place(self.evidence.path, runs(self.lines)))

    @cached_property
    def code(self) -> str:
        content = self.evidence.content.split("\n")
        return "\n".join(content[number - self.evidence.start_line][: self.width] for number in self.lines)

    @property
    def text(self) -> str:
        """With its path and its name, but no line numbers."""
        item = self.evidence
        route = item.reason if item.reason.startswith(SERVES) else ""  # the graph's word, shown in the heading
        return "\n".join([f"{item.path} {item.symbol} {item.origin_label} {route}", self.code])


class Shown:
    """What an Ask's model saw."""

    unknown_id = "the model had not seen"

    def __init__(self, record: Record, index: Index) -> None:
        self.record, self.index = record, index

    @cached_property
    def attached(self) -> Mapping[str, Printout]:
        return opened(self.record, self.index.workspace)

    def excerpts(self, reference: ChunkId | Place | Elsewhere) -> list[Excerpt]:
        if isinstance(reference, Elsewhere):
            return self._elsewhere(reference.target)
        if isinstance(reference, Place) and self.record.has_attached(reference.path):
            return self._in_attachment(reference)
        if isinstance(reference, Place):
            path = self._path(reference.path, reference.ranges)
            return self._within(self._in_file(path, reference.ranges), reference.ranges)
        item = self._chunk(reference.chunk_id)
        return self._within([item], reference.ranges or ((item.start_line, item.end_line),))

    def is_file(self, path: str, spelling: str) -> bool:
        """Whether a name before a line number is a file's. One that the question or the code spells is a quotation."""
        if self.record.has_attached(path) or _ending_with(path, self._paths()):
            return True
        quoted = spelling in self.record.query or any(spelling in item.content for item in self.record.evidence)
        return has_source_extension(path) and not quoted

    def seen(self) -> list[Excerpt]:
        return [Excerpt(item, tuple(item.shown_lines())) for item in self.record.evidence if item.shown]

    def _paths(self) -> Collection[str]:
        return {item.path for item in self.record.evidence if item.shown and item.kind != ATTACHMENT}

    def _path(self, given: str, ranges: Ranges) -> str:
        if not (paths := _ending_with(given, self._paths())):
            raise Refused("the model had not seen that file")
        return _only(paths)

    def _chunk(self, chunk_id: int) -> Evidence:
        item = self.record.by_id().get(chunk_id)
        if not item or not item.shown:
            raise Refused(self.unknown_id)
        return item

    def _elsewhere(self, target: str) -> list[Excerpt]:
        """A model cites these by their IDs as a rule, but may name a commit by its hash."""
        commit = target.removeprefix("commit ")[:10]
        found = [it for it in self.seen() if (it.evidence.origin or {}).get("revision", "").startswith(commit)]
        if not found:
            raise Refused("the model had not seen it, or should have cited its ID")
        return found

    def _in_attachment(self, place: Place) -> list[Excerpt]:
        """Its pieces may overlap, since each read and each search makes its own."""
        seen = (it.evidence for it in self.seen() if it.evidence.origin == {ATTACHMENT: place.path})
        found = [Excerpt(item, lines) for item in seen if (lines := _inside(item.shown_lines(), place.ranges))]
        if not found:
            raise Refused("the model had not seen those lines")
        return found

    def _in_file(self, path: str, ranges: Ranges) -> list[Evidence]:
        """A path that several origins have means the working tree's, and never a diff, whose lines are its own."""
        items = [it for it in self.record.evidence if it.path == path and it.kind not in ("diff", "commit", ATTACHMENT)]
        if len({item.origin_label for item in items}) > 1:
            items = [item for item in items if not item.origin]
        return sorted(items, key=lambda item: item.start_line)

    def _within(self, items: list[Evidence], ranges: Ranges) -> list[Excerpt]:
        if not items or any(not items[0].start_line <= start <= end <= items[-1].end_line for start, end in ranges):
            raise Refused("the model had not seen those lines")
        found = [Excerpt(item, _inside(item.shown_lines(), ranges)) for item in items]
        if not (found := [excerpt for excerpt in found if excerpt.lines]):
            raise Refused("the model had not seen those lines")
        return found


class Indexed(Shown):
    """The files as they are. What a draft cites becomes the record's evidence."""

    unknown_id = "is not in the index"

    def __init__(self, record: Record, index: Index, found: Collector, outside: Outside) -> None:
        """found holds the evidence that outside names."""
        super().__init__(record, index)
        self.found, self.outside, self.attached = found, outside, found.attached
        self.found.read_from(index)

    def _paths(self) -> Collection[str]:
        return self.index.files

    def _path(self, given: str, ranges: Ranges) -> str:
        workspace = self.index.workspace
        try:
            path = workspace.relative(given.replace("\\", "/"))
        except InvalidParams:
            raise Refused(f"it is outside the workspace {workspace.folder}") from None
        if path in self.index.files:
            return path
        if (workspace.root / path).is_file():
            raise Refused(f"that file is not indexed; `ctxe status --why {path}` says why")
        if not (paths := _ending_with(given, self.index.files)):
            names = ", ".join(self.attached)
            raise Refused("there is no such indexed file" + (f", and the attachments are {names}" if names else ""))
        # A draft often gives a path in full once, and then only its end.
        paths = [path for path in paths if path in self.record.draft] or paths
        return _only(self._likeliest(paths, given, ranges) if 1 < len(paths) <= MOST_NAMESAKES else paths)

    def _likeliest(self, paths: list[str], given: str, ranges: Ranges) -> list[str]:
        """Of files with one name, those whose lines have most of the words that the draft has beside that name."""
        said = wording.stems(
            " ".join(line for line in self.record.draft.split("\n") if f"{given}:{ranges[0][0]}" in line)
        )
        scores = {}
        for path in (path for path in paths if ranges[-1][1] <= self.index.files[path].lines):
            lines = self.index.lines(path)
            code = " ".join([path, *(line for start, end in ranges for line in lines[max(0, start - 1) : end])])
            scores[path] = len(said & wording.stems(code))
        return [path for path, score in scores.items() if score == max(scores.values())] or paths

    def _chunk(self, chunk_id: int) -> Evidence:
        if (item := self.found.evidence.get(chunk_id)) and item.origin:
            return item
        if not (chunk := self.index.chunks([chunk_id]).get(chunk_id)):
            raise Refused(self.unknown_id)
        return self._collect(chunk)

    def _elsewhere(self, target: str) -> list[Excerpt]:
        if isinstance(read := self.outside.get(target, "it could not be read"), str):
            raise Refused(read)
        items = [self.found.evidence[chunk_id] for chunk_id in read]
        return [excerpt for item in items for excerpt in self._within([item], ((item.start_line, item.end_line),))]

    def _in_attachment(self, place: Place) -> list[Excerpt]:
        return self._elsewhere(str(place))

    def _in_file(self, path: str, ranges: Ranges) -> list[Evidence]:
        length = self.index.files[path].lines
        if any(not 1 <= start <= end <= length for start, end in ranges):
            raise Refused(f"that file has lines 1-{length}")
        if any(end - start >= WIDEST_RANGE for start, end in ranges):
            raise Refused(f"a range of over {WIDEST_RANGE} lines is too wide to check")
        chunks = {chunk.id: chunk for start, end in ranges for chunk in self.index.chunks_of(path, start, end)}
        return [self._collect(chunk) for chunk in chunks.values()]

    def _within(self, items: list[Evidence], ranges: Ranges) -> list[Excerpt]:
        found = []
        for item in items:
            if lines := _inside(range(item.start_line, item.end_line + 1), ranges):
                self.found.evidence[item.chunk_id] = replace(item, shown=runs([*item.shown_lines(), *lines]))
                found.append(Excerpt(item, lines, width=None))
        self.record.evidence = [item for item in self.found.evidence.values() if item.shown]
        if not found:
            raise Refused("there is no code on those lines")
        return found

    def _collect(self, chunk: Chunk) -> Evidence:
        self.found.whole(chunk, "cited by the draft", direct=True)
        return self.found.evidence[chunk.id]


def _inside(lines: Iterable[int], ranges: Ranges) -> tuple[int, ...]:
    return tuple(line for line in lines if any(start <= line <= end for start, end in ranges))


def _ending_with(given: str, paths: Collection[str]) -> list[str]:
    """The path itself, or else those that end with it. "..." stands for folders that were left out."""
    given = given.replace("\\", "/").removeprefix("./")
    if given in paths:
        return [given]
    head, gap, tail = given.partition(".../")
    if gap:
        return sorted(path for path in paths if re.search(rf"{re.escape(head)}(?:.*/)?{re.escape(tail)}$", path))
    return sorted(path for path in paths if path.endswith(f"/{given}"))


def _only(paths: list[str]) -> str:
    if len(paths) > 1:
        raise Refused(f"{len(paths)} files end that way, such as {paths[0]} and {paths[1]}")
    return paths[0]

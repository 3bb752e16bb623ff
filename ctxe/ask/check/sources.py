"""The code behind a reference. An Ask's model may cite what it was shown, and a caller's draft any indexed line."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from msgspec.structs import replace

from ctxe.ask.check.references import ChunkId, Place, Ranges, has_source_extension
from ctxe.ask.conversation.code_blocks import LONGEST_LINE
from ctxe.errors import InvalidParams
from ctxe.indexing.view import Index
from ctxe.query.spans import runs
from ctxe.records.evidence import Collector
from ctxe.records.record import SERVES, Evidence, Record
from ctxe.store.rows import Chunk

WIDEST_RANGE = 400  # lines; nearly any name would be found in more


class Refused(Exception):
    """A reference that leads nowhere. The message says why, as the end of a sentence."""


@dataclass(frozen=True)
class Excerpt:
    """The lines of one piece of evidence that a citation names."""

    evidence: Evidence
    lines: tuple[int, ...]
    width: int | None = LONGEST_LINE  # a prompt cuts longer lines

    @property
    def text(self) -> str:
        """With its path, its name and the history that was read of it, but no line numbers."""
        item, content = self.evidence, self.evidence.content.split("\n")
        lines = [content[number - item.start_line][: self.width] for number in self.lines]
        route = item.reason if item.reason.startswith(SERVES) else ""  # the graph's word, shown in the heading
        return "\n".join([f"{item.path} {item.symbol} {item.origin_label} {route}", *lines, item.history])


class Shown:
    """What an Ask's model saw. The index is opened only to run the search behind an absence."""

    unknown_id = "the model had not seen"

    def __init__(self, record: Record, open_index: Callable[[], AbstractContextManager[Index]]) -> None:
        self.record, self.open_index = record, open_index

    def excerpts(self, reference: ChunkId | Place) -> list[Excerpt]:
        if isinstance(reference, Place):
            path = self._path(reference.path)
            return self._within(self._in_file(path, reference.ranges), reference.ranges)
        item = self._chunk(reference.chunk_id)
        return self._within([item], reference.ranges or ((item.start_line, item.end_line),))

    def is_file(self, path: str, spelling: str) -> bool:
        """Whether a name before a line number is a file's. One that the question or the code spells is a quotation."""
        if _ending_with(path, self._paths()):
            return True
        quoted = spelling in self.record.query or any(spelling in item.content for item in self.record.evidence)
        return has_source_extension(path) and not quoted

    def seen(self) -> list[Excerpt]:
        return [Excerpt(item, tuple(item.shown_lines())) for item in self.record.evidence if item.shown]

    def _paths(self) -> Collection[str]:
        return {item.path for item in self.record.evidence if item.shown}

    def _path(self, given: str) -> str:
        if not (paths := _ending_with(given, self._paths())):
            raise Refused("the model had not seen that file")
        return _only(paths)

    def _chunk(self, chunk_id: int) -> Evidence:
        item = self.record.by_id().get(chunk_id)
        if not item or not item.shown:
            raise Refused(self.unknown_id)
        return item

    def _in_file(self, path: str, ranges: Ranges) -> list[Evidence]:
        """A path that several origins have means the working tree's, and never a diff, whose lines are its own."""
        items = [item for item in self.record.evidence if item.path == path and item.kind not in ("diff", "commit")]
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

    def __init__(self, record: Record, index: Index, keys: list[str]) -> None:
        super().__init__(record, lambda: nullcontext(index))
        self.index, self.found = index, Collector(keys=keys)
        self.found.read_from(index)

    def _paths(self) -> Collection[str]:
        return self.index.files

    def _path(self, given: str) -> str:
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
            raise Refused("there is no such indexed file")
        # A draft often gives a path in full once, and then only its end.
        return _only([path for path in paths if path in self.record.draft] or paths)

    def _chunk(self, chunk_id: int) -> Evidence:
        if not (chunk := self.index.chunks([chunk_id]).get(chunk_id)):
            raise Refused(self.unknown_id)
        return self._collect(chunk)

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

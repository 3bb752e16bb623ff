"""Turning chunks into a record's evidence."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ctxe.indexing.aside import with_copy
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.query.logs.printout import Printout
from ctxe.query.spans import Span, runs
from ctxe.records import staleness
from ctxe.records.record import Action, Evidence, Passage
from ctxe.roots.workspace import Workspace
from ctxe.store.ids import ChunkIds
from ctxe.store.index_file import IndexFile
from ctxe.store.rows import Chunk
from ctxe.system.locks import lock

MOST_HITS = 20


class ShownText:
    """The chunks of an open index, each masked as it is in its whole file."""

    def __init__(self, index: Index, keys: Sequence[str] = ()) -> None:
        self.index, self.keys = index, keys
        self._files: dict[str, list[str]] = {}

    def of(self, chunk: Chunk) -> str:
        return "\n".join(self.lines(chunk.path, chunk.start_line, chunk.end_line))

    def lines(self, path: str, first: int, last: int) -> list[str]:
        if path not in self._files:
            self._files[path] = self.index.lines(path)
        return gate.file_lines(self._files[path], path, first - 1, last, self.keys)

    def has(self, quotation: str) -> bool:
        """Whether a read of some file shows this text."""
        hits = self.index.grep(quotation, literal=True)[:MOST_HITS]
        return bool(hits) and all(quotation in self.lines(hit.path, hit.line, hit.line)[0] for hit in hits)


class Collector:
    """The evidence as one round extends it. It works on a copy, so a round that is cut short changes nothing."""

    def __init__(self, known: Iterable[Evidence] = (), round_number: int = 0, keys: Sequence[str] = ()) -> None:
        self.attached: Mapping[str, Printout] = {}  # the question's attachments, by name
        self.question = ""  # it chooses what to show of a file that is too long to read whole
        self.evidence = {item.chunk_id: item for item in known}
        self.round = round_number
        self.keys = keys
        self._text: ShownText | None = None

    def read_from(self, index: Index) -> None:
        """Call it with each index that is opened, before adding its chunks."""
        self._text = ShownText(index, self.keys)

    def whole(self, chunk: Chunk, reason: str, *, direct: bool = False, note: str = "") -> Passage:
        return self.lines(chunk, range(chunk.start_line, chunk.end_line + 1), reason, direct=direct, note=note)

    def named(self, chunk: Chunk, reason: str, note: str = "") -> Passage:
        return self.lines(chunk, (), reason, note=note)

    def window(self, chunk: Chunk, lines: Iterable[int], reason: str) -> Passage:
        return replace(self.lines(chunk, lines, reason, direct=True), is_window=True)

    def lines(
        self, chunk: Chunk, lines: Iterable[int], reason: str, *, direct: bool = False, note: str = ""
    ) -> Passage:
        if not (item := self.evidence.get(chunk.id)):
            item = self.evidence[chunk.id] = self._new(chunk, reason)
        if direct and not (item.direct and item.round):
            self.evidence[chunk.id] = replace(item, direct=True, round=self.round)
        # An edit during the Ask can move a chunk. Its evidence keeps the numbers that the model has seen.
        shift = item.start_line - chunk.start_line
        inside = (line + shift for line in lines if chunk.start_line <= line <= chunk.end_line)
        return Passage(chunk.id, runs(inside), gate.words(note, self.keys))

    def outside(
        self,
        span: Span,
        lines: Sequence[str],
        *,
        kind: str,
        symbol: str = "",
        language: str = "text",
        reason: str = "",
        file: str = "",
        digest: str = "",
    ) -> Passage:
        """Lines that are not in the index. digest is that of the text whose change would outdate them.

        Those of a revision or a package come masked as in their files. Any others are masked as pasted text.
        """
        assert span.origin
        content, is_from_a_file = "\n".join(lines), span.origin.kind in ("revision", "package")
        item = Evidence(
            chunk_id=0,
            path=span.path,
            start_line=span.start_line,
            end_line=span.end_line,
            symbol=gate.words(symbol, self.keys),
            kind=kind,
            language=language,
            content=(gate.outgoing if is_from_a_file else gate.pasted)(content, self.keys),
            digest=digest or staleness.digest(content),
            reason=reason,
            round=self.round,
            origin={span.origin.kind: span.origin.name},
            file=file,
        )
        return Passage(self.adopt(item), ((span.start_line, span.end_line),))

    def adopt(self, item: Evidence) -> int:
        """The ID of a piece of outside evidence. A new one is negative until settle() is called."""
        for known in self.evidence.values():
            if known.origin and _identity(known) == _identity(item):
                return known.chunk_id
        chunk_id = min([0, *self.evidence]) - 1
        self.evidence[chunk_id] = replace(item, chunk_id=chunk_id)
        return chunk_id

    def settle(self, actions: Sequence[Action], workspace: Workspace, next_id: int) -> list[Action]:
        """Give new outside evidence IDs from the workspace's counter. Call it with no index open.

        The counter is under the update lock, whose holder may be waiting for the readers of the index.
        """
        ids = {chunk_id: chunk_id for chunk_id in self.evidence}
        if any(chunk_id < 0 for chunk_id in ids):
            state = with_copy(workspace).state
            with lock(IndexFile(state).update_lock):
                counter = ChunkIds(state, next_id)
                ids |= {chunk_id: counter.take() for chunk_id in ids if chunk_id < 0}
                counter.save()
        self.evidence = {ids[old]: replace(item, chunk_id=ids[old]) for old, item in self.evidence.items()}
        return [renumbered(action, ids) for action in actions]

    def _new(self, chunk: Chunk, reason: str) -> Evidence:
        assert self._text
        return Evidence(
            chunk_id=chunk.id,
            path=chunk.path,
            start_line=chunk.start_line,
            end_line=chunk.end_line,
            symbol=gate.words(chunk.symbol, self.keys),
            kind=chunk.kind,
            language=self._text.index.files[chunk.path].language,
            signature=gate.signature(chunk.signature, chunk.path, self.keys),
            content=self._text.of(chunk),
            digest=staleness.digest(chunk.content),
            reason=gate.words(reason, self.keys),
            round=self.round,
        )


def renumbered(action: Action, ids: Mapping[int, int]) -> Action:
    return replace(action, passages=tuple(replace(it, chunk_id=ids[it.chunk_id]) for it in action.passages))


def _identity(item: Evidence) -> tuple[object, ...]:
    return item.origin, item.path, item.start_line, item.content

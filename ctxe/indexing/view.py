"""An open index, as a query sees it: nothing outside the workspace's scope exists."""

import os
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import xxhash

from ctxe.config import Settings
from ctxe.indexing.attributes import Attributes
from ctxe.indexing.catalog import Catalog
from ctxe.indexing.digests import read_source
from ctxe.indexing.left_out import LeftOut, left_out
from ctxe.indexing.text import decode
from ctxe.roots.workspace import Workspace, is_under
from ctxe.store import reads
from ctxe.store.connection import Connection
from ctxe.store.rows import Chunk, File, Match
from ctxe.system.errors import CtxeError, InvalidParams

if TYPE_CHECKING:
    from ctxe.graph.view import Graph

KEPT_FILES = 256  # whose lines one query remembers


class Index:
    def __init__(self, workspace: Workspace, settings: Settings, db: Connection, catalog: Catalog) -> None:
        self.workspace = workspace
        self.settings = settings
        self.db = db
        self.catalog = catalog  # of the whole root
        self.notices = workspace.notices
        self._read: dict[str, list[str]] = {}

    @cached_property
    def files(self) -> Mapping[str, File]:
        return self.files_under(self.workspace.scope)

    def files_under(self, path: str) -> Mapping[str, File]:
        """The files at or below a root-relative path."""
        if not is_under(path, scope := self.workspace.scope):
            return self.files if is_under(scope, path) else {}
        if not path:
            return self.catalog.files
        files = self.catalog.files
        return self.catalog.derived(("under", path), lambda: {p: f for p, f in files.items() if is_under(p, path)})

    @cached_property
    def left_out(self) -> list[LeftOut]:
        """The files in scope whose text the index lacks, in whole or in part, though the user did not leave it out."""
        every = self.catalog.derived("left out", lambda: left_out(self.catalog.listing, self.catalog.files))
        return [each for each in every if self.workspace.contains(each.path)]

    def checked_path(self, given: str | None, *, or_skipped: bool = False) -> str:
        """A path argument as a root-relative path. One that holds no indexed file is a mistake, not an empty result.

        or_skipped is for a caller that also searches what is left out.
        """
        path = self.workspace.relative(given)
        # An accent may be typed as one character and stored as two, or the other way round.
        for spelling in (path, unicodedata.normalize("NFD", path), unicodedata.normalize("NFC", path)):
            if spelling == self.workspace.scope or self.files_under(spelling):
                return spelling
            if or_skipped and any(is_under(each.path, spelling) for each in self.left_out):
                return spelling
        raise InvalidParams(
            f"No indexed file is at or below {given!r}. Give a path from {self.workspace.root}; "
            "`ctxe status --why PATH` tells why one is left out.",
            path=given,
        )

    @cached_property
    def attributes(self) -> Attributes:
        return Attributes(self.settings.attributes)

    @cached_property
    def graph(self) -> "Graph":
        from ctxe.graph.view import Graph

        bound = {name for name in self.attributes.names if self.attributes.activates(name, "refs")}
        everything = len(bound) == len(self.attributes.names)
        return Graph(
            self.db, self.files if everything else {p: f for p, f in self.files.items() if f.attribute in bound}
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes exactly when the indexed content in scope does."""
        listed = sorted(f"{file.path}\0{file.digest}" for file in self.files.values())
        return xxhash.xxh3_128_hexdigest("\0".join(listed).encode())

    def chunks(self, ids: Iterable[int]) -> dict[int, Chunk]:
        """Those of these chunks that exist, in the order asked for."""
        wanted = [chunk_id for chunk_id in ids if 0 < chunk_id < self.catalog.edition.next_id]
        found = {chunk.id: chunk for chunk in self._in_scope(reads.chunks(self.db, wanted))}
        return {chunk_id: found[chunk_id] for chunk_id in wanted if chunk_id in found}

    def chunks_of(self, path: str, start_line: int = 1, end_line: int | None = None) -> list[Chunk]:
        """The chunks that overlap these lines of a file, in order."""
        if not (file := self.files.get(path)):
            return []
        return self._in_scope(reads.chunks_of(self.db, file.id, start_line, end_line or file.lines))

    def chunks_named(self, name: str) -> list[Chunk]:
        """The chunks whose symbol is name, or ends with a dot and name."""
        found = self.chunks(reads.ids_named(self.db, name)).values()
        return sorted(found, key=lambda chunk: (chunk.path, chunk.start_line))

    def lines(self, path: str) -> list[str]:
        """The indexed text of a file."""
        return list(self._lines(path))

    def text(self, path: str, first: int, last: int) -> str:
        return "\n".join(self._lines(path)[first - 1 : last])

    def _lines(self, path: str) -> list[str]:
        if not (file := self.files.get(path)):
            raise CtxeError("NOT_FOUND", f"{path} is not an indexed file here. Check the path.", path=path)
        if path not in self._read:
            if len(self._read) == KEPT_FILES:
                self._read.clear()
            lines = [""] * file.lines
            for chunk in self.chunks_of(path):
                lines[chunk.start_line - 1 : chunk.end_line] = chunk.content.split("\n")
            self._read[path] = lines
        return self._read[path]

    def source(self, path: str) -> str:
        """The text of an indexed file, with any long lines that the index left out."""
        if self.files[path].has_long_lines and not path.endswith(".ipynb"):
            data = read_source(os.fsencode(self.workspace.root / path), self.settings.index.max_file_bytes)
            if isinstance(data, bytes) and (text := decode(data)) is not None:
                return text.removesuffix("\n")
        return "\n".join(self.lines(path))

    def notify(self, notice: str) -> None:
        """Add a notice to the reply, unless it is empty."""
        if notice:
            self.notices.append(notice)

    def grep(self, pattern: str, *, path: str = "", literal: bool = False, ignore_case: bool = False) -> list[Match]:
        """Every matching line, by path and line."""
        files = self.files_under(path)
        ids = None if files is self.catalog.files else [file.id for file in files.values()]
        rows = reads.grep(self.db, pattern, ids, is_literal=literal, ignore_case=ignore_case)
        matches = [Match(self.catalog.files_by_id[file].path, *rest) for file, *rest in rows]  # type: ignore[arg-type]
        return sorted(matches, key=lambda match: (match.path, match.line))

    def files_with(self, pattern: str, paths: Iterable[str]) -> set[str]:
        """Those of these files that match a pattern."""
        found = reads.contents(self.db, [self.files[path].id for path in paths], pattern)
        return {self.catalog.files_by_id[file].path for file, _ in found}

    def texts(self, paths: Iterable[str], pattern: str = "") -> list[str]:
        """The text of these files, chunk by chunk. With a pattern, only of the chunks that match it."""
        return [text for _, text in reads.contents(self.db, [self.files[path].id for path in paths], pattern)]

    def _in_scope(self, rows: Iterable[reads.ChunkRow]) -> list[Chunk]:
        chunks = (Chunk(row[0], self.catalog.files_by_id[row[1]].path, *row[2:]) for row in rows)
        return [chunk for chunk in chunks if self.workspace.contains(chunk.path)]

"""What a process keeps in memory about an index: its listing, its files and its chunks' numbers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from ctxe.indexing.scan import Folder
from ctxe.store import reads
from ctxe.store.connection import Connection
from ctxe.store.rows import Edition, File

T = TypeVar("T")
_KEPT_WORKSPACES = 8
_KEPT_VALUES = 64
_SPARSE_IDS = 8
_decode_folder = msgspec.msgpack.Decoder(Folder).decode


@dataclass(frozen=True)
class Catalog:
    """One edition of an index. It never changes, so threads share it."""

    edition: Edition
    listing: dict[bytes, Folder]
    files: dict[str, File]
    files_by_id: dict[int, File]
    path_terms: dict[int, str]
    chunks: reads.Columns  # in the order of their IDs
    _derived: dict[Hashable, Any] = field(default_factory=dict)

    def derived(self, key: Hashable, compute: Callable[[], T], version: object = None) -> T:
        """A value that is computed once for this edition, and again when version changes."""
        if (kept := self._derived.get(key)) is None or kept[0] != version:
            if len(self._derived) > _KEPT_VALUES:
                self._derived.clear()
            kept = self._derived[key] = version, compute()
        return cast(T, kept[1])

    def rows(self, ids: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Where these chunk IDs are in the columns, and which of them exist."""
        known = self.chunks["id"]
        if not len(known):
            return np.zeros(len(ids), np.intp), np.zeros(len(ids), bool)
        if known[-1] - known[0] < _SPARSE_IDS * len(known):  # a table is several times faster than a search
            rows = self.derived("rows by ID", self._rows_by_id).take(ids - known[0], mode="clip")
        else:
            rows = np.minimum(np.searchsorted(known, ids), len(known) - 1)
        return rows, known[rows] == ids

    def _rows_by_id(self) -> NDArray[np.intp]:
        known = self.chunks["id"]
        table = np.zeros(known[-1] - known[0] + 1, np.intp)
        table[known - known[0]] = np.arange(len(known))
        return table


_kept: dict[Path, Catalog] = {}


def last_catalog(state: Path) -> Catalog | None:
    """The one that this process last answered from."""
    return _kept.get(state)


def catalog(state: Path, db: Connection) -> Catalog:
    """The catalog of the index that db has open. One that is kept catches up by the files changed since."""
    edition, old = reads.edition(db), _kept.get(state)
    if old and old.edition == edition:
        return old
    if old and (old.edition.build != edition.build or old.edition.generation > edition.generation):
        old = None
    since = old.edition.generation if old else -1
    listing = dict(old.listing) if old else {}
    for path, data in reads.folders_since(db, since):
        if data:
            listing[path] = _decode_folder(data)
        else:
            listing.pop(path, None)
    changed = reads.files_since(db, since)
    by_id = {file.id: file for file, _ in changed}
    path_terms = {file.id: terms for file, terms in changed}
    chunks = reads.chunk_numbers(db, by_id if old else None)
    if old:
        gone = old.files_by_id.keys() - reads.file_ids(db)
        keep = ~np.isin(old.chunks["file"], [*gone, *by_id])
        chunks = {name: np.concatenate((old.chunks[name][keep], column)) for name, column in chunks.items()}
        by_id, path_terms = old.files_by_id | by_id, old.path_terms | path_terms
        for file_id in gone:
            del by_id[file_id], path_terms[file_id]
    order = np.argsort(chunks["id"], kind="stable")
    chunks = {name: column[order] for name, column in chunks.items()}
    if len(_kept) >= _KEPT_WORKSPACES and state not in _kept:
        _kept.clear()
    _kept[state] = new = Catalog(
        edition, listing, {file.path: file for file in by_id.values()}, by_id, path_terms, chunks
    )
    return new

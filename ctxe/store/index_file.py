"""The index file: its tables, its lock, and how a new one replaces it."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from ctxe.store import reads, writes
from ctxe.store.connection import Connection, DamagedIndex, connect, engine_module, literal, transaction
from ctxe.store.ids import ChunkIds
from ctxe.store.index_format import index_format
from ctxe.system.disk import replace_durably
from ctxe.system.locks import read_write_lock, try_lock

# The files of other installed versions are left alone, up to this many and this long after their last update.
OTHER_FORMATS, OTHER_FORMATS_KEPT_S = 2, 14 * 24 * 3600

SCHEMA = """
CREATE TABLE edition (data VARCHAR);
CREATE TABLE folders (path BLOB, generation INTEGER, data BLOB);  -- empty data marks one that has gone
CREATE TABLE files (
    id INTEGER, path VARCHAR, language VARCHAR, attribute VARCHAR, digest BIGINT, lines INTEGER, mtime DOUBLE,
    has_long_lines BOOLEAN, path_terms VARCHAR, generation INTEGER
);
CREATE TABLE chunks (
    id BIGINT, file INTEGER, key BIGINT, start_line INTEGER, end_line INTEGER, symbol VARCHAR, kind VARCHAR,
    signature VARCHAR, part INTEGER, content VARCHAR USING COMPRESSION uncompressed, length INTEGER, name_length INTEGER
);
CREATE INDEX chunks_by_id ON chunks (id);  -- a scan would read megabytes of content around each row
-- Appended in runs sorted by term. The rows of a chunk that has gone stay until the next compaction.
CREATE TABLE postings (term BIGINT, chunk BIGINT, counts UINTEGER);
"""
_SHIFT_IDS = """
DROP INDEX chunks_by_id;
UPDATE chunks SET id = id + {shift};
UPDATE postings SET chunk = chunk + {shift};
CHECKPOINT idx;
CREATE INDEX chunks_by_id ON chunks (id);
"""
_COMPACT_ORDER = {
    "postings": "WHERE chunk IN (SELECT id FROM old.chunks) ORDER BY term, chunk",
    "chunks": "ORDER BY id",
}


class IndexFile:
    def __init__(self, state: Path) -> None:
        self.path = state / f"index-{index_format()}.duckdb"
        self.draft = state / f"draft-{index_format()}.duckdb"
        # Whoever changes the index holds this from planning to commit. Readers are held up by the commit alone.
        self.update_lock = state / "update.lock"
        self._lock = state / "index.lock"

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with read_write_lock(self._lock, write=False):
            if not self.path.exists():
                raise DamagedIndex("it was missing or from another version")
            with connect(self.path, write=False) as db:
                yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction."""
        with read_write_lock(self._lock, write=True), connect(self.path, write=True) as db, transaction(db):
            yield db

    @contextmanager
    def replacing(self) -> Iterator[Connection]:
        """An empty file beside the index, which takes its place if the block ends well."""
        self.clear_draft()
        try:
            with connect(self.draft, write=True, bulk=True) as db:
                yield db
                db.execute("CHECKPOINT idx")
            self._swap_in()
        finally:
            self.clear_draft()

    def _swap_in(self) -> None:
        with read_write_lock(self._lock, write=True):
            if _log(self.path).exists():
                _delete(self.path)
            replace_durably(self.draft, self.path)

    def copy_from(self, source: "IndexFile", ids: ChunkIds | None) -> None:
        """Become a copy of another workspace's index, with chunk IDs that this workspace has never given.

        With no `ids`, the source is this workspace's own index, and its IDs and its listing of the files stay.
        """
        self.clear_draft()
        try:
            with read_write_lock(source._lock, write=False):
                if _log(source.path).exists() or not source.path.exists():
                    raise DamagedIndex("its last update was cut short")
                shutil.copyfile(source.path, self.draft)
            with connect(self.draft, write=True, bulk=True) as db:
                edition = msgspec.structs.replace(reads.edition(db), build=os.urandom(8).hex())
                if ids:
                    if shift := ids.next - 1:
                        db.execute(_SHIFT_IDS.format(shift=shift))
                    ids.next = edition.next_id + shift
                    ids.save()
                    edition = msgspec.structs.replace(edition, next_id=ids.next, listed_in="")
                writes.set_edition(db, edition)
                db.execute("CHECKPOINT idx")
            self._swap_in()
        finally:
            self.clear_draft()

    def written_at(self) -> float:
        return _written_at(self.path)

    def other_formats(self) -> list[Path]:
        """The index files of other versions of ctxe, the last one written first."""
        others = [path for path in self.path.parent.glob("index-*.duckdb") if path != self.path]
        return sorted(others, key=_written_at, reverse=True)

    def ids_in_other_formats(self) -> dict[int, int]:
        """Chunk IDs by key, from the newest of those files that can be read. With them, IDs outlive an upgrade."""
        unreadable = (DamagedIndex, engine_module().CatalogException, engine_module().BinderException)
        for path in self.other_formats():
            with suppress(*unreadable), read_write_lock(self._lock, write=False), connect(path, write=False) as db:
                return dict(db.execute("SELECT key, id FROM chunks").fetchall())
        return {}

    def drop_unused_formats(self) -> None:
        for place, path in enumerate(self.other_formats()):
            if place >= OTHER_FORMATS or time.time() - _written_at(path) > OTHER_FORMATS_KEPT_S:
                with read_write_lock(self._lock, write=True):
                    _delete(path)

    def clear_draft(self) -> None:
        for leftover in sorted(self.path.parent.glob("draft-*.duckdb*"), reverse=True):  # its log goes first
            leftover.unlink()

    def sweep(self) -> None:
        """Remove the draft of a build that was killed."""
        if self.draft.exists() and os.access(self.draft.parent, os.W_OK) and (idle := try_lock(self.update_lock)):
            with idle:
                self.clear_draft()

    def discard(self) -> None:
        with read_write_lock(self._lock, write=True):
            _delete(self.path)

    def discard_every_format(self) -> None:
        self.clear_draft()
        with read_write_lock(self._lock, write=True):
            for path in (self.path, *self.other_formats()):
                _delete(path)

    def compact(self) -> None:
        """Rewrite the file without its dead rows. The caller holds the update lock, so nobody else writes."""
        with self.replacing() as db:
            db.execute(f"ATTACH {literal(self.path)} AS old (READ_ONLY); COPY FROM DATABASE old TO idx (SCHEMA)")
            for (table,) in db.execute("SELECT table_name FROM duckdb_tables() WHERE database_name = 'old'").fetchall():
                db.execute(f"INSERT INTO idx.{table} SELECT * FROM old.{table} {_COMPACT_ORDER.get(table, '')}")
            db.execute("DETACH old")


def create_tables(db: Connection) -> None:
    db.execute(SCHEMA)


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)  # the file goes first: without its log it would be an index with a hole
    _log(path).unlink(missing_ok=True)


def _written_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return 0.0


def _log(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")

"""The graph's tables, and what binding reads from and writes to them.

A symbol's id is its file's id, shifted left, plus an id within the file.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal

import msgspec

from ctxe.store.connection import Connection, insert, one_of

SHIFT = 24

_SCHEMA = """
CREATE TABLE graph_state (version BIGINT);
INSERT INTO graph_state VALUES (0);
CREATE TABLE graph_files (file_id INTEGER, path VARCHAR, outline BLOB, body BLOB, keys BLOB);
CREATE TABLE graph_pending (file_id INTEGER, path VARCHAR, outline BLOB);  -- the outline when it was last bound
CREATE TABLE graph_consulted (file_id INTEGER, tokens BLOB);
CREATE TABLE graph_symbols (
    id BIGINT, file_id INTEGER, parent BIGINT, main BIGINT, name VARCHAR, qualified VARCHAR, kind VARCHAR,
    line INTEGER, col INTEGER, start_line INTEGER, end_line INTEGER, signature VARCHAR, doc VARCHAR,
    visibility VARCHAR, parameters VARCHAR, decorators VARCHAR, owner VARCHAR);
CREATE TABLE graph_references (
    file_id INTEGER, line INTEGER, col INTEGER, name VARCHAR, kind TINYINT, standing TINYINT,
    source BIGINT, target BIGINT, arguments INTEGER, keywords VARCHAR, origin VARCHAR);
CREATE TABLE graph_relations (file_id INTEGER, child BIGINT, parent BIGINT, kind TINYINT, standing TINYINT);
CREATE TABLE graph_links (file_id INTEGER, target INTEGER);  -- each other file that a file uses or imports
CREATE TABLE graph_imports (file_id INTEGER, line INTEGER, module VARCHAR, target INTEGER);
CREATE TABLE graph_ends (file_id INTEGER, ends BLOB);  -- of the files that have any
CREATE TABLE graph_entries (file_id INTEGER, line INTEGER, kind VARCHAR, label VARCHAR, handler BIGINT);
"""
WIRE_COLUMNS = "file_id line col name kind standing source target origin"
KEY_KIND, FIRST_WIRE_KIND = 8, 9  # in graph.rows.REFERENCE_KINDS
_SYMBOL_COLUMNS = (
    "file_id id parent main name qualified kind line col start_line end_line signature doc visibility parameters "
    "decorators owner"
)
_REFERENCE_COLUMNS = "file_id line col source arguments keywords target_file target standing kind name origin"


Blob = Literal["outline", "body", "keys"]


class References(msgspec.Struct, frozen=True):
    """Those of a batch of files."""

    rows: bytes  # of _REFERENCE_COLUMNS, each a 32-bit number
    words: list[str]  # what the numbers in their text columns stand for


class Bindings(msgspec.Struct):
    version: int = 0  # of the stored files that these were worked out from
    files: list[int] = []  # whose bindings these replace
    references: list[References] = []
    relations: list[tuple[int, int, int, int, int]] = []
    imports: list[tuple[int, int, str, int]] = []
    links: list[tuple[int, int]] = []
    consulted: list[tuple[int, bytes]] = []
    primaries: list[tuple[int, int]] = []  # a declaration, and its definition elsewhere
    ends: list[tuple[int, bytes]] = []
    # Of all files, where any file's ends have changed.
    wires: Sequence[tuple[Any, ...]] | None = None
    entries: Sequence[tuple[Any, ...]] = ()

    def add(self, more: "Bindings") -> None:
        self.references += more.references
        self.relations += more.relations
        self.imports += more.imports
        self.links += more.links
        self.consulted += more.consulted
        self.primaries += more.primaries
        self.ends += more.ends


def create_tables(db: Connection) -> None:
    db.execute(_SCHEMA)


def _insert_rows(db: Connection, table: str, columns: str, rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        insert(db, table, dict(zip(columns.split(), zip(*rows, strict=True), strict=True)))


def replace_files(
    db: Connection,
    outdated: Collection[int],
    files: Sequence[tuple[int, str, bytes, bytes, bytes]],
    symbols: Sequence[tuple[Any, ...]],
) -> None:
    """`symbols` have the ids that are local to their files."""
    known = _ids_in(db, "graph_files", outdated)
    if not known and not files:
        return
    waiting = _ids_in(db, "graph_pending", outdated)
    if known:
        fresh = one_of("file_id", known - waiting)
        db.execute(f"INSERT INTO graph_pending SELECT file_id, path, outline FROM graph_files WHERE {fresh}")
        for table in ("graph_files", "graph_symbols"):
            db.execute(f"DELETE FROM {table} WHERE {one_of('file_id', known)}")
    _insert_rows(
        db, "graph_pending", "file_id path", [row[:2] for row in files if row[0] not in known and row[0] not in waiting]
    )
    _insert_rows(db, "graph_files", "file_id path outline body keys", files)
    rows = [
        (file, file << SHIFT | own, parent and file << SHIFT | parent, file << SHIFT | main, *rest)
        for file, own, parent, main, *rest in symbols
    ]
    _insert_rows(db, "graph_symbols", _SYMBOL_COLUMNS, rows)
    _advance(db)


def _ids_in(db: Connection, table: str, files: Collection[int]) -> set[int]:
    return {row[0] for row in db.execute(f"SELECT file_id FROM {table} WHERE {one_of('file_id', files)}").fetchall()}


def _advance(db: Connection) -> None:
    # Not a counter: the index may be replaced by another between binding and storing.
    db.execute(f"UPDATE graph_state SET version = {int.from_bytes(os.urandom(7))}")


def version(db: Connection) -> int:
    return int(db.execute("SELECT version FROM graph_state").fetchall()[0][0])


def pending(db: Connection) -> bool:
    return bool(db.execute("SELECT file_id FROM graph_pending LIMIT 1").fetchall())


def last_pending_id(db: Connection) -> int:
    """Bindings may still point at a file that has gone, so its id is not free until they are renewed."""
    return int(db.execute("SELECT coalesce(max(file_id), 0) FROM graph_pending").fetchall()[0][0])


def pending_files(db: Connection) -> list[tuple[int, str, bytes | None]]:
    return db.execute("SELECT file_id, path, outline FROM graph_pending").fetchall()


def blobs(db: Connection, column: Blob, files: Collection[int] | None = None) -> dict[int, bytes]:
    wanted = "true" if files is None else one_of("file_id", files)
    if files:  # with the list alone, DuckDB unpacks the blobs of thousands of files around them
        wanted += f" AND file_id BETWEEN {min(files)} AND {max(files)}"
    return dict(db.execute(f"SELECT file_id, {column} FROM graph_files WHERE {wanted}").fetchall())


def each_blob(db: Connection, column: Blob) -> Iterator[tuple[int, bytes]]:
    """Every file's, with only a few in memory at once."""
    rows = db.execute(f"SELECT file_id, {column} FROM graph_files")
    while some := rows.fetchmany(256):
        yield from some


def consulted(db: Connection) -> dict[int, bytes]:
    return dict(db.execute("SELECT file_id, tokens FROM graph_consulted").fetchall())


def ends(db: Connection) -> dict[int, bytes]:
    return dict(db.execute("SELECT file_id, ends FROM graph_ends").fetchall())


def store_bindings(db: Connection, bindings: Bindings) -> None:
    """Does nothing if files were stored or bound since these were worked out: ask `pending` again afterwards."""
    if version(db) != bindings.version:
        return
    renewed = one_of("file_id", bindings.files)
    db.execute(f"DELETE FROM graph_references WHERE {renewed} AND kind < {FIRST_WIRE_KIND}")
    for table in ("graph_relations", "graph_imports", "graph_links", "graph_consulted"):
        db.execute(f"DELETE FROM {table} WHERE {renewed}")
    if bindings.wires is not None:
        db.execute(f"""DELETE FROM graph_ends WHERE {renewed}; DELETE FROM graph_entries;
                       DELETE FROM graph_references WHERE kind >= {FIRST_WIRE_KIND}""")
        _insert_rows(db, "graph_ends", "file_id ends", bindings.ends)
        _insert_rows(db, "graph_entries", "file_id line kind label handler", bindings.entries)
        wires = [(*wire, -1, "") for wire in bindings.wires]
        _insert_rows(db, "graph_references", f"{WIRE_COLUMNS} arguments keywords", wires)
    if bindings.primaries:
        db.execute("CREATE OR REPLACE TEMP TABLE graph_defined (id BIGINT, main BIGINT)")
        _insert_rows(db, "graph_defined", "id main", bindings.primaries)
        db.execute("""UPDATE graph_symbols SET main = defined.main FROM graph_defined defined
                      WHERE graph_symbols.id = defined.id AND graph_symbols.main <> defined.main;
                      DROP TABLE graph_defined""")
    for batch in bindings.references:
        _insert_references(db, batch)
    _insert_rows(db, "graph_relations", "file_id child parent kind standing", bindings.relations)
    _insert_rows(db, "graph_imports", "file_id line module target", bindings.imports)
    _insert_rows(db, "graph_links", "file_id target", bindings.links)
    _insert_rows(db, "graph_consulted", "file_id tokens", bindings.consulted)
    db.execute("DELETE FROM graph_pending")
    _advance(db)


def store_overtaken(db: Connection, bindings: Bindings, edited: Sequence[tuple[int, str, bytes]]) -> None:
    """Store bindings that some edits have overtaken. Those files stay pending, with the outlines that were bound."""
    stale = {file_id for file_id, _, _ in edited}
    primaries = [row for row in bindings.primaries if row[0] >> SHIFT not in stale]  # their symbols are new
    store_bindings(db, msgspec.structs.replace(bindings, version=version(db), primaries=primaries))
    _insert_rows(db, "graph_pending", "file_id path outline", edited)


def _insert_references(db: Connection, batch: References) -> None:
    import numpy as np

    if not batch.rows:
        return
    columns = _REFERENCE_COLUMNS.split()
    rows = np.frombuffer(batch.rows, np.int32).reshape(-1, len(columns))
    # DuckDB finds these by their names, as in `insert`.
    spelled = {"number": np.arange(len(batch.words)), "word": np.array(batch.words, object)}  # noqa: F841
    bound = dict(zip(columns, np.ascontiguousarray(rows.T), strict=True))  # noqa: F841
    db.execute(f"""
        INSERT INTO graph_references
        SELECT file_id, line, col, words[name + 1], kind, standing,
               CASE WHEN source = 0 THEN 0 ELSE (file_id::BIGINT << {SHIFT}) + source END,
               (target_file::BIGINT << {SHIFT}) + target, arguments, words[keywords + 1], words[origin + 1]
        FROM bound, (SELECT list(word ORDER BY number) AS words FROM spelled)""")

"""Reading the rows of the index."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from numpy.typing import NDArray

from ctxe.store.connection import Connection, DamagedIndex, engine_module, literal, one_of
from ctxe.store.rows import Edition, File
from ctxe.system.errors import InvalidParams

Columns = dict[str, NDArray[Any]]
# A chunk's row has its file's ID in the place of its path.
ChunkRow = tuple[int, int, int, int, str, str, str, int, str]
_CHUNK = "SELECT id, file, start_line, end_line, symbol, kind, signature, part, content FROM chunks"
KIND_CODES = ("", "code", "text", "section", "function", "method", "field", "variable", "constant", "module")


def _arrays(db: Connection, sql: str) -> Columns:
    return dict(db.execute(sql).fetchnumpy())


def edition(db: Connection) -> Edition:
    duckdb = engine_module()
    try:
        rows = db.execute("SELECT data FROM edition").fetchall()
        return msgspec.json.decode(rows[0][0], type=Edition)
    except (duckdb.CatalogException, duckdb.BinderException, msgspec.DecodeError, IndexError) as error:
        raise DamagedIndex("it was from another version") from error


def folders_since(db: Connection, generation: int) -> list[tuple[bytes, bytes]]:
    return db.execute(f"SELECT path, data FROM folders WHERE generation > {generation}").fetchall()


def files_since(db: Connection, generation: int) -> list[tuple[File, str]]:
    """Each file with the terms of its path."""
    sql = "SELECT id, path, language, attribute, digest, lines, mtime, has_long_lines, path_terms FROM files"
    *fields, terms = (column.tolist() for column in _arrays(db, f"{sql} WHERE generation > {generation}").values())
    return list(zip(map(File, *fields), terms, strict=True))


def file_ids(db: Connection) -> set[int]:
    return set(_arrays(db, "SELECT id FROM files")["id"].tolist())


def chunk_numbers(db: Connection, files: Iterable[int] | None = None) -> Columns:
    """What ranking needs of each chunk. kind is a position in KIND_CODES, and 0 for a type of any sort."""
    kind = f"coalesce(list_position({list(KIND_CODES[1:])}, kind), 0)::TINYINT AS kind"
    where = "true" if files is None else one_of("file", files)
    return _arrays(db, f"SELECT id, file, key, start_line, part, length, name_length, {kind} FROM chunks WHERE {where}")


def postings(db: Connection, terms: Sequence[int]) -> Columns:
    """The rows of these terms, with each term as its position in terms."""
    # One scan a term skips more row groups than one scan for a list.
    scans = [f"SELECT {i} AS term, chunk, counts FROM postings WHERE term = {term}" for i, term in enumerate(terms)]
    return _arrays(db, " UNION ALL ".join(scans or ["SELECT * FROM postings WHERE false"]))


def chunks(db: Connection, ids: Iterable[int]) -> list[ChunkRow]:
    return db.execute(f"{_CHUNK} WHERE {one_of('id', ids)}").fetchall()


def chunks_of(db: Connection, file: int, start_line: int, end_line: int) -> list[ChunkRow]:
    where = f"file = {file} AND end_line >= {int(start_line)} AND start_line <= {int(end_line)}"
    return db.execute(f"{_CHUNK} WHERE {where} ORDER BY start_line").fetchall()


def ids_named(db: Connection, name: str) -> list[int]:
    where = f"symbol = {literal(name)} OR suffix(symbol, {literal('.' + name)})"
    return [row[0] for row in db.execute(f"SELECT id FROM chunks WHERE {where}").fetchall()]


def grep(
    db: Connection, pattern: str, files: Iterable[int] | None, *, is_literal: bool, ignore_case: bool
) -> list[tuple[int, int, str, int]]:
    """The file, number, text and chunk of each matching line. DuckDB matches with RE2, in linear time."""
    duckdb = engine_module()
    expression = f"regexp_escape({literal(pattern)})" if is_literal else literal(pattern)
    expression = f"'(?m{'i' if ignore_case else ''})' || {expression}"
    sql = f"""
        SELECT file, start_line + number - 1, line, id FROM (
            SELECT file, start_line, id, unnest(lines) AS line, generate_subscripts(lines, 1) AS number FROM (
                SELECT file, start_line, id, string_split(content, chr(10)) AS lines FROM chunks
                WHERE {"true" if files is None else one_of("file", files)} AND regexp_matches(content, {expression})
            )
        ) WHERE regexp_matches(line, {expression})"""
    try:
        db.execute(f"SELECT regexp_matches('', {expression})").fetchall()
    except (duckdb.InvalidInputException, duckdb.ParserException) as error:
        reason = str(error).splitlines()[0].removeprefix("Invalid Input Error: ")
        raise InvalidParams(
            f"The pattern {pattern!r} is invalid or unsupported ({reason}). Lookarounds and backreferences are not "
            "supported. Correct it, or search for it as literal text.",
            pattern=pattern,
        ) from error
    return db.execute(sql).fetchall()


def contents(db: Connection, files: Iterable[int], pattern: str) -> list[tuple[int, str]]:
    """The file and the text of each of these files' chunks that matches the pattern, if there is one."""
    matching = f"regexp_matches(content, {literal(pattern)})" if pattern else "true"
    return db.execute(f"SELECT file, content FROM chunks WHERE {one_of('file', files)} AND {matching}").fetchall()


def ids_containing(db: Connection, ids: Sequence[int], text: str) -> list[int]:
    """Those of these chunks that have the text, in any case."""
    rows = db.execute(f"SELECT id, content FROM chunks WHERE {one_of('id', ids)}").fetchall() if ids else []
    return [chunk_id for chunk_id, content in rows if text.lower() in content.lower()]

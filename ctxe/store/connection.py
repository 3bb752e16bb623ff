"""Opening DuckDB files, and moving rows in and out quickly."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ctxe.system.errors import CtxeError, storage_error

if TYPE_CHECKING:
    import duckdb
    from numpy.typing import NDArray

Connection: TypeAlias = "duckdb.DuckDBPyConnection"

# Small row groups make a lookup skip more, and an update rewrite less.
WRITE_OPTIONS = "ROW_GROUP_SIZE 8192, BLOCK_SIZE 65536"
_ENGINE = {"threads": "1", "autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
_SYSTEM_REFUSALS = (
    "No space left",
    "not enough space",
    "File too large",
    "quota exceeded",
    "Permission denied",
    "Access is denied",
    "Read-only file system",
    "Too many open files",
    "Could not set lock",
    "Could not write",
)
# Starting an engine takes 20 ms and attaching a file 1 ms. An idle engine has no file open.
_idle: list[Connection] = []
_starting = threading.Lock()


class DamagedIndex(CtxeError):
    def __init__(self, reason: str) -> None:
        super().__init__("INDEX_DAMAGED", f"The index cannot be read, because {reason}. Run `ctxe index --force`.")
        self.reason = reason


def engine_module() -> Any:
    """DuckDB, imported on first use."""
    import duckdb

    return duckdb


def start_engine() -> None:
    """Have an engine ready. It starts without the interpreter's lock, so a thread can do this during imports."""
    with _starting:
        if not _idle:
            db = engine_module().connect(config={**_ENGINE})
            db.execute("SET enable_progress_bar = false; SET temp_directory = ''")  # it would spill into the cwd
            _idle.append(db)


def _take_engine() -> Connection:
    while True:
        start_engine()
        with suppress(IndexError):  # another thread took it
            return _idle.pop()


def literal(text: str | Path) -> str:
    """A string in SQL. Unlike a parameter, it can skip row groups, and DuckDB does not go looking for pandas."""
    quoted = "'" + str(text).replace("'", "''") + "'"
    return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in quoted else quoted


@contextmanager
def connect(path: Path, *, write: bool, bulk: bool = False) -> Iterator[Connection]:
    """A connection to one file. The caller holds that file's lock."""
    duckdb, db = engine_module(), _take_engine()
    try:
        db.execute(f"ATTACH {literal(path)} AS idx (TYPE duckdb, {WRITE_OPTIONS if write else 'READ_ONLY'}); USE idx")
        yield db
        db.execute("USE memory; DETACH idx")
    except BaseException as error:
        with suppress(duckdb.Error):  # the first failure is the one to report
            db.close()
        if isinstance(error, duckdb.Error) and (known := _explained(error, path)):
            raise known from error
        raise
    if bulk:
        db.close()  # gives back the memory of a large load
    else:
        _idle.append(db)


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    """If the block fails, `connect` closes the connection, and that rolls it back."""
    db.execute("BEGIN")
    yield
    db.execute("COMMIT")


def _explained(error: Exception, path: Path) -> CtxeError | None:
    duckdb, reason = engine_module(), str(error).splitlines()[0]
    if any(refusal in str(error) for refusal in _SYSTEM_REFUSALS):
        return storage_error(OSError(None, reason, str(path)))
    damage = (duckdb.IOException, duckdb.SerializationException, duckdb.InternalException, duckdb.FatalException)
    return DamagedIndex(f"it was damaged: {reason}") if isinstance(error, damage) or "orrupt" in reason else None


def insert(db: Connection, table: str, columns: Mapping[str, "NDArray[Any] | Sequence[Any]"]) -> None:
    """Append whole columns at once: executemany costs most of a millisecond a row."""
    import numpy as np

    if not len(next(iter(columns.values()))):
        return
    # DuckDB finds this variable by its name. Registered as a view, it would be kept until the transaction ends.
    incoming = {  # noqa: F841
        name: np.array(values, dtype=object if isinstance(values[0], str | bytes) else None)
        if isinstance(values, Sequence)
        else values
        for name, values in columns.items()
    }
    db.execute(f"INSERT INTO {table} BY NAME SELECT * FROM incoming")


def one_of(column: str, numbers: Iterable[int]) -> str:
    """A condition on whole numbers, written out so that DuckDB can skip the row groups that hold none."""
    listed = ",".join(str(int(number)) for number in numbers)
    return f"{column} IN ({listed})" if listed else "false"

"""Locks between processes and threads. The system frees them when their holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ctxe.system.errors import CtxeError

PATIENCE_S = 600.0


def try_lock(path: Path, *, shared: bool = False) -> BinaryIO | None:
    """An open file that holds the lock until it is closed, or None if another holder is in the way."""
    file = _open(path)
    try:
        if _take(file, shared):
            return file
    except OSError as error:
        file.close()
        raise CtxeError(
            "STORAGE", f"Cannot lock {path}: {error}. Point CTXE_HOME at a local disk that supports file locks."
        ) from error
    file.close()
    return None


def _take(file: BinaryIO, shared: bool) -> bool:
    if sys.platform == "win32":
        import portalocker

        with suppress(portalocker.AlreadyLocked):
            portalocker.lock(file, (portalocker.LOCK_SH if shared else portalocker.LOCK_EX) | portalocker.LOCK_NB)
            return True
    else:
        import fcntl  # portalocker would make this one call too, and its import is a tenth of a CLI search

        with suppress(BlockingIOError):
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            return True
    return False


def _open(path: Path) -> BinaryIO:
    try:
        return open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600))
    except OSError:
        if not path.is_file():
            raise
        return open(path, "rb")  # in a sandbox that makes the state read-only, a current index still answers


def lock(path: Path, *, shared: bool = False, patience_s: float = PATIENCE_S) -> BinaryIO:
    """Wait for the lock. Use the result in a `with`, or close it."""
    deadline, pause = time.monotonic() + patience_s, 0.001
    while not (file := try_lock(path, shared=shared)):
        if time.monotonic() > deadline:
            raise CtxeError(
                "BUSY",
                f"Another ctxe process has held {path} for over {patience_s:g} s. Try again, or end that process.",
            )
        time.sleep(pause)
        pause = min(pause * 1.5, 0.02)
    return file


@contextmanager
def read_write_lock(path: Path, *, write: bool) -> Iterator[None]:
    """Many readers or one writer. Everyone enters through a gate, so a waiting writer holds back new readers.

    Not reentrant: a reader that asks again can wait behind a writer that waits for it.
    """
    with lock(path.with_suffix(".gate")):
        held = lock(path, shared=not write)
    with held:
        yield

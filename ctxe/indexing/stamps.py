"""Telling that a file has changed without reading it, and reading one safely."""

import errno
import os
import re
import stat
import time
from collections.abc import Mapping

UNSETTLED = 0  # equals no stamp, so the file is looked at again
ABSENT = 1
# A second write within one tick of the file system's clock would leave the same times.
_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000
_MANY_FILES = 4
_OPEN_FLAGS = sum(getattr(os, name, 0) for name in ("O_RDONLY", "O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))


def current_stamp(path: bytes, folder: int | None = None) -> int:
    """The change time is part of it: no program can put that back, as one can the size and the modified time."""
    try:
        status = os.lstat(path, dir_fd=folder)
    except OSError:
        return ABSENT
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def changed(folder: bytes, stamps: Mapping[bytes, int]) -> list[bytes]:
    """Those of a folder's files whose stamps are no longer these."""
    if len(stamps) < _MANY_FILES or os.stat not in os.supports_dir_fd:
        return [name for name, stamp in stamps.items() if current_stamp(folder + name) != stamp]
    try:
        opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return list(stamps)
    try:  # from an open folder, the system does not walk the whole path again for each file
        return [name for name, stamp in stamps.items() if current_stamp(name, opened) != stamp]
    finally:
        os.close(opened)


def stamp_of(path: bytes) -> int:
    """A stamp to remember. Take it before reading what it vouches for."""
    try:
        status = os.lstat(path)
    except OSError:
        return ABSENT
    tick = _FINE_TICK_NS if status.st_mtime_ns % 10_000_000 or status.st_ctime_ns % 10_000_000 else _COARSE_TICK_NS
    now = time.time_ns()
    if min(abs(now - status.st_ctime_ns), abs(now - status.st_mtime_ns)) < tick:
        return UNSETTLED
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def read_regular(path: bytes, max_bytes: int, *, head_only: bool = False) -> bytes | str:
    """A regular file's bytes, or the reason to skip it. It never follows a link or waits on a pipe."""
    try:
        descriptor = os.open(path, _OPEN_FLAGS)
    except OSError as error:
        return "symlink" if error.errno == errno.ELOOP else "unreadable"
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return "special"
        if head_only:
            return os.read(descriptor, max_bytes)
        if status.st_size > max_bytes:
            return "too_large"
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    except OSError:
        return "unreadable"
    finally:
        os.close(descriptor)


def printable(name: bytes) -> str:
    """A path as replies spell it. A byte that is not UTF-8 becomes %XX."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        escaped = name.decode(errors="surrogateescape")
        return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:02X}", escaped)

"""Private folders, and files that a crash cannot tear."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

DRAFT_SUFFIX = ".draft"
_WINDOWS_PAUSES_S = (0.01, 0.02, 0.05, 0.1, 0.3, 1.0)


def private_folder(path: Path) -> Path:
    """Create path and its missing parents, each readable by its owner only."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_atomically(path: Path, data: bytes, mode: int = 0o600, *, locked: bool = False) -> None:
    """Replace path with data, durably. A reader sees the old bytes or the new ones, never a mix.

    A caller that holds a lock on path passes locked=True: the draft then has a fixed name, so the next write
    takes over one that a crash left behind.
    """
    writer = "" if locked else f".{os.urandom(4).hex()}"
    draft = path.with_name(f".{path.name}{writer}{DRAFT_SUFFIX}")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        replace_durably(draft, path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def replace_durably(source: Path, target: Path) -> None:
    for pause in _WINDOWS_PAUSES_S if sys.platform == "win32" else ():
        with suppress(PermissionError):  # Windows refuses while a reader has the target open
            os.replace(source, target)
            return
        time.sleep(pause)
    os.replace(source, target)
    if sys.platform != "win32":  # Windows cannot open a folder, and NTFS journals the rename itself
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

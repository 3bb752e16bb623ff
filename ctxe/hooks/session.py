"""What a hook remembers of an agent's session, and whether a folder is indexed.

Importing ctxe.roots.workspace would cost more than a quiet hook may.
"""

import os
import time

from ctxe.roots.home import data_home, is_read_only, temporary_home
from ctxe.roots.worktrees import answering_root

KEPT_S = 7 * 24 * 3600


def indexed_root(path: str) -> str | None:
    """The root that answers for path."""
    folder, roots = os.path.join(data_home(), "workspaces"), set()
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if os.path.isfile(marker := os.path.join(folder, name, "root")):
            with open(marker, "rb") as file:
                roots.add(os.path.normcase(os.fsdecode(file.read())))
    found = answering_root(os.path.realpath(path), lambda root: os.path.normcase(root) in roots)
    return found[0] if found else None


class Session:
    """An append-only log of what happened since the last edit, so hooks that run side by side need no lock."""

    def __init__(self, name: str, root: str) -> None:
        home = data_home()
        self._folder = os.path.join((is_read_only(home) and temporary_home(root)) or home, "sessions")
        self._path = os.path.join(self._folder, "".join(c for c in name if c.isalnum() or c == "-")[-150:])

    def add(self, entry: str) -> list[str]:
        """Log an entry, and return those before it."""
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        with open(self._path, "a+b") as file:
            file.seek(0)
            before = os.fsdecode(file.read()).split("\0")[:-1]
            file.write(os.fsencode(entry) + b"\0")
        return before

    def reset(self) -> None:
        if os.path.exists(self._path):
            os.truncate(self._path, 0)

    def forget_old_sessions(self) -> None:
        for entry in os.scandir(self._folder) if os.path.isdir(self._folder) else ():
            if entry.stat().st_mtime < time.time() - KEPT_S:
                os.unlink(entry.path)

"""The chunk ID counter. It lives outside DuckDB, so that a lost index never gives an old ID to new code."""

from pathlib import Path

from ctxe.system.disk import write_atomically
from ctxe.system.errors import CtxeError


class ChunkIds:
    """Use it under the update lock, and save() before any ID that it gave is committed."""

    def __init__(self, state: Path, at_least: int | None) -> None:
        self._path = state / "next-chunk-id"
        saved = self._path.read_bytes().strip() if self._path.exists() else b"1"
        if not saved.isdigit() and at_least is None:
            raise CtxeError(
                "STORAGE", f"{self._path} is damaged. Write a number into it that is above every chunk ID given so far."
            )
        self._saved = int(saved) if saved.isdigit() else 0
        self.next = max(self._saved, at_least or 1)

    def take(self) -> int:
        self.next += 1
        return self.next - 1

    def save(self) -> None:
        if self.next != self._saved:
            write_atomically(self._path, b"%d\n" % self.next, locked=True)
            self._saved = self.next

"""What files have parsed to, kept once for all workspaces. Losing any of it costs only time.

An entry is a file named by its key. Each of the 256 folders has an equal share of the size limit, so that a write
looks at one folder only, and drops what was used longest ago there. Each look also makes room for the next few writes.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec
import xxhash

from ctxe.roots.workspace import data_home
from ctxe.store.index_format import index_format
from ctxe.system.disk import private_folder

FOLDERS = 256
_CHECKSUM_BYTES = 8
_LOOKS = 16  # at a folder, while one process writes a whole share to it
_room: dict[str, int] = {}  # by folder: the bytes that this process may write before it looks again


def cache_folder() -> Path:
    return data_home() / "parsed"


def clear() -> None:
    """Entries do not say which repositories have used them, so forgetting one repository clears them all."""
    if (folder := cache_folder()).exists():
        doomed = folder.with_name("parsed.old")  # under this name, no indexer adds to it meanwhile
        if doomed.exists():
            shutil.rmtree(doomed)
        folder.rename(doomed)
        shutil.rmtree(doomed)


def key_of(path: str, language: str, text: str) -> str:
    """The path counts too: chunk keys, module names and routes come from it."""
    return xxhash.xxh3_128_hexdigest(f"{index_format()}\0{path}\0{language}\0{text}".encode(errors="surrogatepass"))


class ParseCache(msgspec.Struct, frozen=True):
    folder: bytes
    max_bytes: int
    refresh: bool = False  # parse again, and replace what is kept

    def get(self, key: str) -> bytes | None:
        if self.refresh or not self.max_bytes:
            return None
        entry = self._entry(key)
        try:
            with open(entry, "rb", buffering=0) as file:
                stored = file.readall()
            os.utime(entry)
        except OSError:
            return None
        checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return data if checksum == xxhash.xxh3_64_digest(data) else None  # a crash or a full disk can tear one

    def put(self, key: str, data: bytes) -> None:
        share, size = self.max_bytes // FOLDERS, len(data) + _CHECKSUM_BYTES
        if size > share:
            return
        folder = os.path.dirname(entry := self._entry(key))
        with suppress(OSError):  # if the disk is full or read-only, the write to the index reports it
            if _room.get(folder, 0) < size or not os.path.isdir(folder):
                _room[folder] = max(size, share // _LOOKS)
                _trim(private_folder(Path(folder)), share - _room[folder])
            _room[folder] -= size
            with open(entry, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(xxhash.xxh3_64_digest(data) + data)

    def _entry(self, key: str) -> str:
        return os.path.join(os.fsdecode(self.folder), key[:2], key[2:])


def _trim(folder: Path, max_bytes: int) -> None:
    with os.scandir(folder) as entries:
        newest_first = sorted(entries, key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
    for entry in newest_first:
        max_bytes -= entry.stat().st_size
        if max_bytes < 0:
            os.unlink(entry.path)

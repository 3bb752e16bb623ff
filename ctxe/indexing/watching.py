"""Knowing that a folder is unchanged without looking at it, in a process that stays and does one query at a time.

Linux queues an inotify event before the call that caused it returns. So once the queue is drained, a folder that was
watched before it was last checked, and has had no event since, is as it was. Any doubt sends it back to be checked.
Files are watched as well as folders, because a write through a hard link elsewhere tells only the file's watchers.
A write through a memory mapping tells nobody, so `current.recheck` compares the files of each reply with the disk.
"""

import os
import re
import select
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# On any other file system, such as NFS or a folder shared with a container's host, a change may raise no event.
LOCAL_FILE_SYSTEMS = frozenset(b"ext2 ext3 ext4 xfs btrfs f2fs zfs bcachefs tmpfs overlay".split())
SHARE_OF_WATCHES = 1 / 8  # of the user's limit, for one process: editors need them too
MAX_ROOTS = 8

_by_root: dict[bytes, "Watcher"] = {}
_allowance = 0  # how many watches this process may hold


def begin() -> None:
    """From now on, scans in this process set watches and rely on them."""
    global _allowance
    limit = Path("/proc/sys/fs/inotify/max_user_watches")
    _allowance = int(int(limit.read_text()) * SHARE_OF_WATCHES) if os.access(limit, os.R_OK) else 0


def is_relied_on() -> bool:
    return bool(_allowance)


def watcher_of(root: bytes) -> "Watcher | None":
    """The drained watcher of a root that ends with a slash, or None if it is not to be watched."""
    if not _allowance:
        return None
    if not (watcher := _by_root.pop(root, None)):
        for other in list(_by_root):  # the one used longest ago is first
            if len(_by_root) >= MAX_ROOTS or not os.path.isdir(other):
                _by_root.pop(other).close()
        try:
            watcher = Watcher(root)
        except OSError:  # the user has no inotify instance left
            return None
    _by_root[root] = watcher
    watcher.drain()
    return watcher


class Quiet(NamedTuple):
    """Every folder of a listing is watched and unchanged, and there has been no event since."""

    listing: object
    files: int
    inputs: list[tuple[bytes, int]]  # the stamped files that its ignore rules came from, which may not be watched


class Watcher:
    def __init__(self, root: bytes) -> None:
        from inotify_simple import INotify

        self.root = root
        self.unchanged: dict[bytes, object] = {}  # by folder: the listing that still describes it
        self.quiet: Quiet | None = None
        self._events = INotify()
        self._folders: dict[int, set[bytes]] = {}  # by watch: the folders that its events put in doubt
        self._mounts = open("/proc/self/mountinfo", "rb", buffering=0)  # noqa: SIM115 - it is polled until close()
        self._is_local = self._read_mounts()
        self._identity = (0, 0)

    def close(self) -> None:
        self._events.close()
        self._mounts.close()

    def watch(self, folder: bytes, names: Iterable[bytes]) -> bool:
        """Watch a folder and these files in it, and say whether that worked. Do it before checking them."""
        from inotify_simple import flags

        paths = [self.root + folder + name for name in (b"", *names)]
        held = sum(len(watcher._folders) for watcher in _by_root.values())
        if not self._is_local or held + len(paths) > _allowance:
            return False
        mask = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE | flags.MOVED_FROM
        mask |= flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF | flags.DONT_FOLLOW
        try:
            for path in paths:
                self._folders.setdefault(self._events.add_watch(path, mask), set()).add(folder)
        except OSError:  # the system is out of watches, or the file has gone or cannot be read
            return False
        return True

    def drain(self) -> None:
        from inotify_simple import flags

        replaced: set[bytes] = set()
        for event in self._events.read(timeout=0):
            self.quiet = None
            if event.mask & (flags.Q_OVERFLOW | flags.UNMOUNT):
                self.unchanged.clear()
            for folder in self._folders.get(event.wd, ()):
                self.unchanged.pop(folder, None)
                if event.mask & flags.ISDIR:  # the watches below it may now be on folders that are somewhere else
                    replaced.add(os.path.join(folder, os.fsencode(event.name), b""))
            if event.mask & flags.IGNORED:
                self._folders.pop(event.wd, None)
        if replaced:
            prefixes = tuple(replaced)
            self.unchanged = {path: it for path, it in self.unchanged.items() if not path.startswith(prefixes)}
        self._check_the_ground()

    def _check_the_ground(self) -> None:
        """Neither a mount nor the renaming of a folder above the root raises an event."""
        identity = (0, 0)
        if os.path.isdir(self.root):
            status = os.stat(self.root)
            identity = status.st_dev, status.st_ino
        mounts = select.poll()
        mounts.register(self._mounts, select.POLLPRI)
        if mounts.poll(0) or identity != self._identity:
            self._identity, self._is_local = identity, self._read_mounts()
            self.quiet = None
            self.unchanged.clear()

    def _read_mounts(self) -> bool:
        self._mounts.seek(0)
        return is_all_local(self.root, self._mounts.readall())


def is_all_local(root: bytes, mountinfo: bytes) -> bool:
    """Whether the file system that root is on, and each one mounted below it, reports every change."""
    kinds = {}
    for line in mountinfo.splitlines():
        place = re.sub(rb"\\([0-7]{3})", lambda escape: bytes([int(escape[1], 8)]), line.split(b" ")[4])
        kinds[os.path.join(place, b"")] = line.partition(b" - ")[2].split(b" ")[0]
    under = max((place for place in kinds if root.startswith(place)), key=len, default=None)
    used = [kind for place, kind in kinds.items() if place == under or place.startswith(root)]
    return under is not None and LOCAL_FILE_SYSTEMS.issuperset(used)

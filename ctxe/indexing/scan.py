"""Comparing the files on disk with the listing that the index was made from.

When nothing has changed, this costs one lstat for each file and folder, and reads nothing. In the daemon, a
watcher spares it even those.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ctxe.indexing.skips import skipped_by_name
from ctxe.indexing.stamps import UNSETTLED, changed, current_stamp, printable, read_regular, stamp_of
from ctxe.indexing.watching import Quiet, Watcher, watcher_of
from ctxe.roots.workspace import data_home
from ctxe.system.errors import CtxeError

if TYPE_CHECKING:
    from ctxe.indexing.ignore import Rules

_VERSION_CONTROL = (b".git", b".hg", b".svn", b".jj")
_ENVIRONMENT_MARKS = (b"pyvenv.cfg", b"conda-meta", b"CACHEDIR.TAG")


class Folder(msgspec.Struct, array_like=True, gc=False):
    stamp: int
    rules: int  # the digest of the ignore rules in force
    inputs: list[tuple[bytes, int]]  # the stamped files that this folder's own rules came from
    folders: list[bytes]
    files: dict[bytes, int]  # the stamp of each file that was read
    skipped: dict[bytes, str]  # why a file or folder is left out. A file that was read to tell is in both.


# By path from the root, ending with a slash. The root is b"".
Listing = Mapping[bytes, Folder]


@dataclass
class Changes:
    folders: dict[bytes, Folder | None] = field(default_factory=dict)  # new listings; None for one that has gone
    to_read: list[bytes] = field(default_factory=list)
    gone: list[bytes] = field(default_factory=list)


def scan(root: Path, known: Listing, max_files: int, *, thorough: bool = False) -> Changes:
    """With thorough, every file is looked at, whatever a watcher says."""
    walk = _Scan(root, known)
    watcher = None if thorough else watcher_of(walk.root)
    if watcher and (quiet := watcher.quiet):
        if quiet.listing is known and quiet.files <= max_files and not _any_changed(quiet.inputs):
            return Changes()
        watcher.quiet = None
    changes = walk.run(max_files, watcher)
    if watcher and not changes.folders and all(watcher.unchanged.get(path) is it for path, it in known.items()):
        inputs = [each for folder in known.values() for each in folder.inputs]
        watcher.quiet = Quiet(known, sum(len(folder.files) for folder in known.values()), inputs)
    return changes


def doubting(listing: Listing, paths: Iterable[bytes]) -> Listing:
    """A listing in which these files have no stamps, so that a scan has them read."""
    doubted = dict(listing)
    for path in paths:
        above, slash, name = path.rpartition(b"/")
        if (folder := doubted.get(above + slash)) and name in folder.files:
            doubted[above + slash] = msgspec.structs.replace(folder, files=folder.files | {name: UNSETTLED})
    return doubted


def without_stamps(listing: Listing) -> Listing:
    """A listing that was made of another root. A scan lists each of its folders again."""
    return {path: msgspec.structs.replace(folder, stamp=UNSETTLED, rules=-1) for path, folder in listing.items()}


class _Scan:
    def __init__(self, root: Path, known: Listing) -> None:
        self.root = os.path.join(os.fsencode(root), b"")
        self.known = known
        self.changes = Changes()
        self.rules_by_folder: dict[bytes, Rules] = {}

    def run(self, max_files: int, watcher: Watcher | None) -> Changes:
        waiting, count = [(b"", False, True)], 0
        while waiting:
            path, new_rules, parent_is_watched = waiting.pop()
            old, base = self.known.get(path), self.root + path
            is_quiet = is_watched = False
            if watcher and old and parent_is_watched:  # only a watch above tells that a folder has been moved
                is_quiet = watcher.unchanged.get(path) is old
                is_watched = is_quiet or watcher.watch(path, old.files)
            if old is None or new_rules or _must_be_listed(base, old, is_quiet):
                folder = self._list(path)
                self._note(path, old, folder)
                new_rules = old is None or folder.rules != old.rules
            else:
                folder = old
                if stale := not is_quiet and old.files and changed(base, old.files):
                    restamped = old.files | {name: stamp_of(base + name) for name in stale}
                    self._note(path, old, msgspec.structs.replace(old, files=restamped, skipped=dict(old.skipped)))
                elif watcher and is_watched:
                    watcher.unchanged[path] = old
            for name in folder.folders:
                waiting.append((path + name + b"/", new_rules, is_watched))
            if (count := count + len(folder.files)) > max_files:
                raise CtxeError(
                    "TOO_MANY_FILES",
                    f"{printable(self.root)} has more than {max_files:,} files to index. Index a folder below it, "
                    "leave some out in .ctxeignore, or raise index.max_files.",
                )
        return self.changes

    def rules(self, path: bytes) -> "Rules":
        from ctxe.indexing.ignore import root_rules, rules_below

        found = self.rules_by_folder
        if not found:
            found[b""] = root_rules(os.path.dirname(self.root))
        above = b""
        for name in () if path in found else path.split(b"/")[:-1]:
            parent, above = found[above], above + name + b"/"
            if above not in found:
                found[above] = rules_below(parent, self.root + above)
        return found[path]

    def _list(self, path: bytes) -> Folder:
        from ctxe.indexing.ignore import spelled

        base = self.root + path
        stamp, rules = stamp_of(base), self.rules(path)
        folder = Folder(stamp, rules.digest, list(rules.inputs), [], {}, {})
        try:
            with os.scandir(base) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError as error:
            if not path:
                raise CtxeError(
                    "WORKSPACE_NOT_FOUND", f"Cannot list {printable(base)}: {error.strerror}. Check the folder."
                ) from error
            folder.skipped[b""] = "unreadable"
            return folder
        if path and (reason := self._not_source(base, {entry.name for entry in entries})):
            folder.skipped[b""] = reason
            return folder
        prefix = spelled(base)
        for entry in entries:
            if (name := entry.name) in _VERSION_CONTROL:
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            if rules.ignored_by(prefix + printable(name) + "/" * is_folder):
                folder.skipped[name] = "ignored"
            elif entry.is_symlink() or (is_folder and _is_junction(entry)):
                folder.skipped[name] = "symlink"
            elif is_folder:
                folder.folders.append(name)
            elif reason := skipped_by_name(name) if entry.is_file(follow_symlinks=False) else "special":
                folder.skipped[name] = reason
            else:
                folder.files[name] = stamp_of(entry.path)
        return folder

    def _not_source(self, base: bytes, names: set[bytes]) -> str:
        if not names.isdisjoint(_ENVIRONMENT_MARKS):
            return "environment"
        if b"workspaces" in names and os.path.realpath(base) == os.path.realpath(os.fsencode(data_home())):
            return "environment"
        link = read_regular(base + b".git", 4096) if b".git" in names else None
        return "worktree" if isinstance(link, bytes) and b"/worktrees/" in link and b"/modules/" not in link else ""

    def _note(self, path: bytes, old: Folder | None, new: Folder) -> None:
        for name, stamp in new.files.items():
            if old and stamp and old.files.get(name) == stamp:
                if name in old.skipped:
                    new.skipped[name] = old.skipped[name]
            else:
                new.skipped.pop(name, None)
                self.changes.to_read.append(path + name)
                self.changes.folders[path] = new
        if new != old:
            self.changes.folders[path] = new
        if old:
            self.changes.gone += [path + name for name in old.files if name not in new.files]
            lost = [path + name + b"/" for name in set(old.folders) - set(new.folders)]
            while lost:
                below = self.known[inner := lost.pop()]
                self.changes.folders[inner] = None
                self.changes.gone += [inner + name for name in below.files]
                lost += [inner + name + b"/" for name in below.folders]


def _must_be_listed(base: bytes, old: Folder, is_quiet: bool) -> bool:
    if not is_quiet and current_stamp(base) != old.stamp:
        return True
    return bool(old.inputs) and _any_changed(old.inputs)


def _any_changed(inputs: Iterable[tuple[bytes, int]]) -> bool:
    return any(current_stamp(source) != stamp for source, stamp in inputs)


def _is_junction(entry: "os.DirEntry[bytes]") -> bool:
    """A Windows link to a folder, which is_symlink() does not report."""
    return os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == 0xA0000003


class IgnoreRules:
    """A root's rules, for paths that need not exist. Each folder's are read once."""

    def __init__(self, root: Path) -> None:
        self._scan = _Scan(root, {})

    def ignores(self, path: str) -> bool:
        """Whether a rule leaves out a path, or a folder above it. A folder's path ends with a slash."""
        steps = os.fsencode(path).split(b"/")
        return any(
            self.origin(b"/".join(steps[:depth]), is_folder=depth < len(steps))
            for depth in range(1, len(steps) + bool(steps[-1]))
        )

    def origin(self, path: bytes, *, is_folder: bool) -> str:
        """Where the rule that ignores a path stands, or "" if none does."""
        from ctxe.indexing.ignore import spelled

        folder, slash, name = path.rpartition(b"/")
        absolute = spelled(self._scan.root + folder) + printable(name) + "/" * is_folder
        return self._scan.rules(folder + slash).ignored_by(absolute)

"""Commits and the files that they changed, from git's raw listing, which no setting of diffs can alter."""

import codecs
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ctxe.roots.git import git, missing_object

# No message can hold a NUL.
_FORMAT = "--format=%x00%x01%H %ct %as %an%n%P%n%B%x00"
_HEADING = re.compile(r"\0\x01([0-9a-f]{40,64}) (\d+) (\S*) (.*)\n(\S*).*\n([^\0]*)\0")
RAW = ("--raw", "-z", "--no-abbrev", "--no-relative", "--ignore-submodules=dirty")
_RAW_ENTRY = re.compile(r":(\d+) (\d+) (\w+) (\w+) (?:[RC]\d+\0([^\0]+)|\w+)\0([^\0]+)\0")
_SIDE = re.compile(r'^(?:---|\+\+\+) (?:"(.*)"|(.*?))\t?$', re.MULTILINE)
_RANGES = re.compile(r"^@@ -(\d+),(\d+) \+(\d+),(\d+) @@", re.MULTILINE)
MOST_PATHS = 200  # on one command line
FILE, LINK, SUBMODULE = "100644", "120000", "160000"


@dataclass(frozen=True)
class Stored:
    """A file as one commit has it."""

    commit: str
    path: str  # from the top of its repository
    blob: str  # any name that git has for its contents
    mode: str = FILE


@dataclass(frozen=True)
class Entry:
    """What happened to one file. A side is None where it does not exist."""

    old: Stored | None
    new: Stored | None
    ranges: tuple[tuple[range, range], ...] = ()  # in a log of some lines: where they are on each side, from 0

    @property
    def sides(self) -> list[Stored]:
        return [side for side in (self.old, self.new) if side]


@dataclass(frozen=True)
class Logged:
    id: str
    time: int  # when it was committed
    date: str  # when it was written
    author: str
    message: str
    entries: list[Entry]


def log(folder: Path, *arguments: str) -> list[Logged]:
    """With -L among the arguments, each entry has its ranges."""
    of_lines = any(argument.startswith("-L") for argument in takewhile(lambda it: it != "--", arguments))
    shape = ("--text", "--src-prefix=a/", "--dst-prefix=b/", "--no-relative") if of_lines else RAW
    fields = _HEADING.split(git(folder, "log", _FORMAT, *shape, *arguments).decode(errors="replace"))
    commits = []
    for at in range(1, len(fields), 7):
        commit, time, date, author, parent, message, rest = fields[at : at + 7]
        entries = (_entries_of_lines if of_lines else entries_in)(rest, parent, commit)
        commits.append(Logged(commit, int(time), date, author, message.replace("\r\n", "\n").strip(), entries))
    return commits


def entries_in(raw: str, old_commit: str, new_commit: str) -> list[Entry]:
    return [
        Entry(
            Stored(old_commit, moved_from or path, old_blob, old_mode) if int(old_mode) else None,
            Stored(new_commit, path, new_blob, new_mode) if int(new_mode) else None,
        )
        for old_mode, new_mode, old_blob, new_blob, moved_from, path in _RAW_ENTRY.findall(raw)
    ]


def _entries_of_lines(patches: str, parent: str, commit: str) -> list[Entry]:
    entries = []
    for patch in re.split(r"^diff --git .*\n", patches, flags=re.MULTILINE)[1:]:
        names = [_unquoted(quoted) if quoted else plain for quoted, plain in _SIDE.findall(patch)[:2]]
        old, new = (
            None if name == "/dev/null" else Stored(at, name[2:], f"{at}:{name[2:]}")
            for at, name in zip((parent, commit), names, strict=True)
        )
        ranges = tuple((_lines(*it[:2]), _lines(*it[2:])) for it in _RANGES.findall(patch))
        entries.append(Entry(old, new, ranges))
    return entries


def _lines(first: str, count: str) -> range:
    start = max(0, int(first) - 1)
    return range(start, start + int(count))


def _unquoted(text: str) -> str:
    return codecs.decode(text.encode(), "unicode_escape").encode("latin-1").decode(errors="replace")


def listed(folder: Path, commit: str, paths: Sequence[str]) -> dict[str, Stored]:
    """Those of these files that a commit has. Their paths are from the top of the repository."""
    wanted, found = set(paths), {}
    arguments = ["--full-tree", "-z", "-r", commit, "--", *(paths if len(paths) <= MOST_PATHS else ())]
    for row in git(folder, "ls-tree", *arguments).decode(errors="replace").split("\0") if paths else ():
        facts, _, path = row.partition("\t")
        if path in wanted:
            mode, _, blob = facts.split()
            found[path] = Stored(commit, path, blob, mode)
    return found


def contents(folder: Path, blobs: Iterable[str], max_bytes: int, lacking: set[str] | None = None) -> dict[str, bytes]:
    """Each blob that is no larger than max_bytes. Those that this clone lacks go to lacking, or else are an error."""
    if not (names := [name for name in dict.fromkeys(blobs) if "\n" not in name]):
        return {}
    sizes = git(folder, "cat-file", "--batch-check=%(objectsize)", given=_lines_of(names)).splitlines()
    known = {name: int(size) for name, size in zip(names, sizes, strict=True) if size.isdigit()}
    if lacking is not None:
        lacking.update(set(names) - known.keys())
    elif len(known) < len(names):
        raise missing_object()
    small = {name: size for name, size in known.items() if size <= max_bytes}
    output, start, found = git(folder, "cat-file", "--batch", given=_lines_of(small)), 0, {}
    for name, size in small.items():
        start = output.index(b"\n", start) + 1
        found[name], start = output[start : start + size], start + size + 1
    return found


def _lines_of(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()

"""Which git worktrees belong together, and so which root answers for a folder.

It reads git's own small files and imports only os, because every hook call comes through here.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_MAX_POINTER_BYTES = 8192


def answering_root(folder: str, is_indexed: Callable[[str], bool]) -> tuple[str, str] | None:
    """The root that answers for folder, and the indexed root that allows it to. They differ for a new worktree."""
    worktree = ""
    for root in _upwards(folder):
        allowed_by = root if is_indexed(root) else next(filter(is_indexed, twins(root)), "")
        if allowed_by:
            return worktree or root, allowed_by
        if not worktree and git_folder_of_linked(root):
            worktree = root  # an index further up leaves it out, so it has to answer for itself
    return None


def twins(folder: str) -> list[str]:
    """The same folder in each other worktree of its repository. Empty unless the repository lists this worktree."""
    top = top_of(folder)
    listed = _listed(top) if top else []
    if top not in listed:
        return []
    below = os.path.relpath(folder, top)
    return [os.path.normpath(os.path.join(other, below)) for other in listed if other != top]


def top_of(folder: str) -> str:
    """The nearest folder at or above this one that has a .git, or ""."""
    return next((above for above in _upwards(folder) if os.path.lexists(os.path.join(above, ".git"))), "")


def git_folder_of_linked(top: str) -> str:
    """Where git keeps the state of the linked worktree at top. It is "" for a main worktree or a submodule."""
    own = _pointed_at(os.path.join(top, ".git"), "gitdir: ")
    return own if own and os.path.isfile(os.path.join(own, "commondir")) else ""


def _listed(top: str) -> list[str]:
    """Every worktree of the repository at top, the main one first."""
    if own := git_folder_of_linked(top):
        common = _pointed_at(os.path.join(own, "commondir"))
        # Any folder can hold files that claim a repository. Only the repository's own list is believed.
        if os.path.dirname(own) != os.path.join(common, "worktrees"):
            return []
    else:
        common = os.path.join(top, ".git")
        if os.path.islink(common):
            return []
    try:
        names = sorted(os.listdir(os.path.join(common, "worktrees")))
    except OSError:  # it has no linked worktrees
        return []
    found = [os.path.dirname(common)] if os.path.basename(common) == ".git" else []
    for name in names:
        entry = os.path.join(common, "worktrees", name)
        linked = os.path.dirname(_pointed_at(os.path.join(entry, "gitdir")))
        if linked and git_folder_of_linked(linked) == entry:
            found.append(linked)
    return found


def _pointed_at(file: str, prefix: str = "") -> str:
    """The path that one of git's one-line files names, or ""."""
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return ""
    with open(file, "rb") as opened:
        line = os.fsdecode(opened.readline(_MAX_POINTER_BYTES)).rstrip("\r\n")
    if not line or not line.startswith(prefix) or "\0" in line:
        return ""
    return os.path.realpath(os.path.join(os.path.dirname(file), line.removeprefix(prefix)))


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder

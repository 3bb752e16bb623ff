"""The git repositories of a root: its own, and the submodules and other clones inside it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ctxe.git import git, in_repository

_GITLINK = re.compile(rb"(?:^|\0)160000 [0-9a-f]+ \d\t([^\0]*)")


@dataclass(frozen=True)
class Repository:
    root: Path  # the workspace's
    prefix: str = ""  # its folder from the root, ending with a slash. Empty for the root's own repository.

    @property
    def folder(self) -> Path:
        return self.root / self.prefix

    def inside(self, path: str) -> str:
        """A path from the root, as git takes it in this folder."""
        return f"{path}/".removeprefix(self.prefix).rstrip("/") or "."

    def child(self, name: str) -> "Repository | None":
        """The repository in one of its folders, if one is checked out there."""
        folder = self.folder / name
        if not os.path.lexists(folder / ".git") or folder.resolve() != folder or (folder / ".git").is_symlink():
            return None
        if not (folder / ".git").is_dir():  # a file can name any repository on this machine
            if not in_repository(folder) or not in_repository(self.folder):
                return None
            own, outer = (_git_folder(each) for each in (folder, self.folder))
            if not own.is_relative_to(outer) or (own / "commondir").exists():
                return None
        return Repository(self.root, f"{self.prefix}{name}/")

    def with_submodules(self) -> list["Repository"]:
        names = _GITLINK.findall(git(self.folder, "ls-files", "-z", "--stage"))
        children = filter(None, (self.child(os.fsdecode(name)) for name in dict.fromkeys(names)))
        return [self, *(below for child in children for below in child.with_submodules())]

    def commit_of(self, child: "Repository", commit: str) -> str | None:
        """The commit of a submodule that one of this repository's commits records."""
        entry = git(self.folder, "ls-tree", commit, "--", self.inside(child.prefix.rstrip("/"))).split()
        return entry[2].decode() if entry[1:2] == [b"commit"] else None


def chain_to(root: Path, path: str) -> list[Repository]:
    """The repositories that hold a file or a folder, outermost first."""
    chain, steps = [Repository(root)], path.split("/")
    for depth in range(1, len(steps) + 1 if path else 0):
        if child := chain[-1].child(chain[-1].inside("/".join(steps[:depth]))):
            chain.append(child)
    return chain


def heads(root: Path) -> bytes:
    """Where every branch and tag stands. It changes whenever a question about history could get another answer."""
    if not in_repository(root):
        return b""
    asked = ("rev-parse", "--is-shallow-repository", "--all", "--revs-only", "HEAD")
    return b"".join(git(each.folder, *asked) for each in Repository(root).with_submodules())


def _git_folder(folder: Path) -> Path:
    return Path(os.fsdecode(git(folder, "rev-parse", "--absolute-git-dir").removesuffix(b"\n")))

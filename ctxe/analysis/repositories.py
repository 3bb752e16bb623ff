"""The git repositories of a root: its own, and the submodules and other clones inside it."""

import os
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from ctxe.roots.git import git, in_repository, revision
from ctxe.system.errors import InvalidParams

_GITLINK = re.compile(rb"(?:^|\0)\S 160000 [0-9a-f]+ \d\t([^\0]*)")


@dataclass(frozen=True)
class Repository:
    root: Path  # the workspace's
    prefix: str = ""  # its folder from the root, ending with a slash. Empty for the root's own repository.

    @property
    def folder(self) -> Path:
        return self.root / self.prefix

    @cached_property
    def place(self) -> str:
        """Its folder from the top of the repository. Only a root can lie below the top."""
        return "" if self.prefix else git(self.folder, "rev-parse", "--show-prefix").decode(errors="replace")[:-1]

    @cached_property
    def is_partial(self) -> bool:
        keys = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        return bool(git(self.folder, "config", "--get-regexp", keys, ok=(0, 1)))

    def from_folder(self, path: str) -> str:
        """A path from the top of the repository, as git takes it in this folder."""
        return path.removeprefix(self.place) if path.startswith(self.place) else posixpath.relpath(path, self.place)

    def from_root(self, path: str) -> str:
        """A path from the top of the repository, as the index has it."""
        return self.prefix + self.from_folder(path)

    def from_top(self, path: str) -> str:
        return self.place + path.removeprefix(self.prefix)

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

    @cached_property
    def tracked(self) -> bytes:
        """git's listing of its files, each with a letter for its state, its mode and its ID."""
        return git(self.folder, "ls-files", "-z", "-v", "--stage")

    @cached_property
    def untracked(self) -> list[str]:
        """A repository among them is listed as its folder, with a slash."""
        listing = git(self.folder, "ls-files", "-z", "--others", "--exclude-standard")
        return listing.decode(errors="replace").split("\0")[:-1]

    @cached_property
    def submodules(self) -> list["Repository"]:
        names = dict.fromkeys(map(os.fsdecode, _GITLINK.findall(self.tracked)))
        return list(filter(None, map(self.child, names)))

    @cached_property
    def clones(self) -> list["Repository"]:
        """The repositories inside it that it does not track."""
        return list(filter(None, (self.child(name[:-1]) for name in self.untracked if name.endswith("/"))))

    def with_those_inside(self) -> list["Repository"]:
        return [self, *(below for child in (*self.submodules, *self.clones) for below in child.with_those_inside())]

    @property
    def has_commits(self) -> bool:
        return bool(git(self.folder, "rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1)))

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


def bases_of(repository: Repository, commit: str | None) -> dict[Repository, str | None]:
    """What each repository is compared with: a submodule with the commit that is recorded, a clone with its HEAD."""
    bases = {repository: commit}
    for child in repository.submodules:
        bases |= bases_of(child, repository.commit_of(child, commit) if commit else None)
    for child in repository.clones:
        bases |= bases_of(child, revision(child.folder, "HEAD") if child.has_commits else None)
    return bases


def at_revision(root: Path, path: str, name: str) -> tuple[Repository, str]:
    """The repository of a file, and its commit. name is a revision of the root's repository, or else of that one."""
    chain = chain_to(root, path)
    try:
        commit = revision(root, name) if not chain[1:] or in_repository(root) else None
    except InvalidParams:
        if not chain[1:]:
            raise
        commit = None
    for outer, inner in pairwise(chain):
        if commit and not (recorded := outer.commit_of(inner, commit)) and inner in outer.submodules:
            return outer, commit  # it was no submodule then
        commit = commit and recorded
    return chain[-1], commit or revision(chain[-1].folder, name)


def heads(root: Path) -> bytes:
    """Where every branch and tag stands. It changes whenever a question about history could get another answer."""
    if not in_repository(root):
        return b""
    asked = ("rev-parse", "--is-shallow-repository", "--all", "--revs-only", "HEAD")
    return b"".join(git(each.folder, *asked) for each in Repository(root).with_those_inside())


def _git_folder(folder: Path) -> Path:
    return Path(os.fsdecode(git(folder, "rev-parse", "--absolute-git-dir").removesuffix(b"\n")))

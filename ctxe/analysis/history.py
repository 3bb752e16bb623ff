"""What git knows: the uncommitted changes, and which files tend to change together."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxe.analysis.commits import Stored
from ctxe.analysis.repositories import Repository, chain_to
from ctxe.indexing.stamps import read_regular
from ctxe.indexing.text import decode
from ctxe.roots.git import git, in_repository, revision
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError

MAX_HASHED_BYTES = 50_000_000  # a larger file counts as changed if git lists it
RECENT_COMMITS = 200
SWEEP_FILES = 40  # a commit that touches more is a reformat or an import, and says nothing about coupling
_UNWATCHED = re.compile(rb"(?:^|\0)[a-zS] 100\d+ [0-9a-f]+ \d\t([^\0]*)")


@dataclass(frozen=True)
class CoChange:
    path: str
    together: int
    commits: int  # those that touched the files asked about


def base_commit(root: Path, base: str) -> str | None:
    """The commit that base names; None for the HEAD of a repository that has no commit yet."""
    return None if base == "HEAD" and not Repository(root).has_commits else revision(root, base)


def fork_point(root: Path, base: str) -> str:
    """Where HEAD left base, so that what base has gained since is not taken for a change. Else base itself."""
    if base == "HEAD" or not in_repository(root):
        return base
    return git(root, "merge-base", revision(root, base), "HEAD", ok=(0, 1)).decode().strip() or base


def changed_paths(repository: Repository, commit: str | None) -> set[str]:
    """The paths from the root that may differ from commit, without looking into the repositories inside this one."""
    if not commit:
        listed = _paths(git(repository.folder, "ls-files", "-z", "--cached"))
    else:
        listed = _paths(git(repository.folder, "diff", "-z", "--name-only", "--no-renames", "--relative", commit, "--"))
        # git does not look at a file that is marked assume-unchanged or skip-worktree.
        unwatched = (path.decode(errors="replace") for path in _UNWATCHED.findall(repository.tracked))
        listed += [path for path in unwatched if os.path.lexists(repository.folder / path)]
    return {repository.prefix + path.rstrip("/") for path in (*listed, *repository.untracked)}


def is_as_committed(file: Path, version: Stored) -> bool:
    """Whether its bytes are the commit's. git also lists a file whose times alone have changed."""
    name = os.fsencode(file)
    data = os.readlink(name) if os.path.islink(name) else read_regular(name, MAX_HASHED_BYTES)
    algorithm = "sha1" if len(version.blob) == 40 else "sha256"
    return isinstance(data, bytes) and (
        hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest() == version.blob
    )


def text_at(root: Path, commit: str, path: str) -> str:
    try:
        return decode(git(root, "cat-file", "blob", f"{commit}:./{path}")) or ""
    except CtxeError as error:
        if error.code == "GIT_FAILED" and not git(root, "ls-tree", commit, "--", path):
            raise CtxeError("NOT_FOUND", f"{commit[:10]} has no file {path}. It may have had another name.") from error
        raise


def co_changes(workspace: Workspace, paths: Sequence[str]) -> list[CoChange] | None:
    """Other files in the recent commits that touched paths, most often first. None where there is no history."""
    if (commits := commits_touching(workspace, paths)) is None:
        return None
    counts = Counter(path for commit in commits for path in commit - set(paths))
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [CoChange(path, count, len(commits)) for path, count in ranked if count > 1]


def commits_touching(workspace: Workspace, paths: Sequence[str]) -> list[set[str]] | None:
    """The files of each recent commit that touched one of paths, sweeps aside. None where there is no history."""
    by_repository = defaultdict(list)
    for path in paths[:100]:
        repository = chain_to(workspace.root, path)[-1]
        by_repository[repository].append(repository.inside(path))
    selection = (f"-{RECENT_COMMITS}", "--full-diff", "--")
    logs = [_touched(workspace, repository, *selection, *own) for repository, own in by_repository.items()]
    return None if all(log is None for log in logs) else [commit for log in logs for commit in log or ()]


def churn(workspace: Workspace, commits: int) -> Counter[str] | None:
    """How many of the latest commits touched each file, sweeps aside. None where there is no history."""
    touched = _touched(workspace, Repository(workspace.root), f"-{commits}", "--", ".")
    return None if touched is None else Counter(path for commit in touched for path in commit)


def _touched(workspace: Workspace, repository: Repository, *selection: str) -> list[set[str]] | None:
    """The files of each commit that is no sweep."""
    if not in_repository(repository.folder) or not repository.has_commits:
        return None
    options = ("-z", "--no-merges", "--no-renames", "--name-only", "--relative", "--format=%x01")
    try:
        log = git(repository.folder, "log", *options, *selection)
    except CtxeError as error:
        if error.code != "MISSING_OBJECT":
            raise
        workspace.notices.append(f"Which files changed together is not known. {error.message}")
        return None
    commits = [{path.lstrip("\n") for path in _paths(entry)} - {""} for entry in log.split(b"\1")[1:]]
    return [{repository.prefix + path for path in commit} for commit in commits if len(commit) <= SWEEP_FILES]


def _paths(output: bytes) -> list[str]:
    return [path.decode(errors="replace") for path in output.split(b"\0") if path]

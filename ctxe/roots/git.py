"""Reading from git. Nothing here writes to a repository or runs a command that it configures."""

import os
import re
import subprocess
from pathlib import Path

from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.system.processes import find_program

_OPTIONS = (
    "--no-pager",
    "--no-optional-locks",
    *("-c", "core.fsmonitor="),  # before 2.36, git takes "false" for a program's name
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "diff.autoRefreshIndex=false"),  # writing the index runs a hook, which newer gits also find in the config
    *("-c", "diff.submodule=short"),  # another setting runs git in the submodule, with that one's helpers
    *("-c", "log.showSignature=false"),
    # A git that lacks GIT_NO_LAZY_FETCH starts `git fetch`, which stops at this invalid value before it does anything.
    *("-c", "fetch.prune=no-fetching"),
    *("-c", "core.quotepath=off"),
    # The rest change only what git prints.
    *("-c", "log.showRoot=true"),
    *("-c", "log.follow=false"),
    *("-c", "log.diffMerges=separate"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
    *("-c", "diff.renames=true"),
    *("-c", "diff.renameLimit=1000"),
    *("-c", "diff.algorithm=myers"),
    *("-c", "diff.indentHeuristic=true"),
    *("-c", f"diff.orderFile={os.devnull}"),
    *("-c", "core.ignoreStat=false"),
    *("-c", "core.trustctime=true"),
    *("-c", "core.checkStat=default"),
)
OLDEST_GIT = (2, 30)  # the first whose rev-parse takes --end-of-options
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color")
# The commands that ctxe may run, and what each needs so that it starts no program. tests/test_git.py tries them all.
COMMANDS: dict[str, tuple[str, ...]] = {
    "diff": (*_PLAIN_DIFF, "--ignore-submodules=dirty"),  # or it runs `git status` in each, with that one's filters
    "log": (*_PLAIN_DIFF, "--no-notes", "--no-decorate"),
    "version": (),
    **dict.fromkeys(("cat-file", "config", "ls-files", "ls-tree", "merge-base", "remote", "rev-list", "rev-parse"), ()),
}
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
    "GIT_NO_LAZY_FETCH": "1",  # fetching a missing object would start the transport that the repository names
    "CTXE_EMPTY": "",
}
# Inside a git hook these name the hook's repository. GIT_CONFIG hides the repository's filters from `git config` alone.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG")
_ALTERING = ("GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_MISSING_OBJECT = re.compile(
    r"unable to read|cannot read blob|bad file|bad (?:tree )?object|not a tree object|"
    r"could not fetch|promisor|no-fetching",
    re.I,
)


def git(folder: Path, *arguments: str, timeout_s: float = 30, ok: tuple[int, ...] = (0,), given: bytes = b"") -> bytes:
    """What a git command prints. Paths after `--` are literal, and ok lists the exit statuses that are no failure."""
    name, *rest = arguments
    if not (program := find_program("git")):
        raise CtxeError("NO_GIT", "git is not installed, so there is no history to read. Install git.")
    env = {key: value for key, value in os.environ.items() if key not in _INHERITED + _ALTERING} | _ENVIRONMENT
    filters = _without_filters(folder) if name == "diff" else []  # no other command reads the working tree's files
    command = [program, "-C", str(folder), *_OPTIONS, *filters, name, *COMMANDS[name], *rest]
    try:
        done = subprocess.run(command, env=env, input=given, capture_output=True, timeout=timeout_s)
    except OSError as error:
        raise CtxeError("GIT_FAILED", f"{program} did not start: {error.strerror}. Check that it runs.") from error
    except subprocess.TimeoutExpired as error:
        raise CtxeError("GIT_FAILED", f"git {name} took over {timeout_s:g} s. Try a narrower path.") from error
    if done.returncode in ok:
        return done.stdout
    problem = done.stderr.decode(errors="replace").strip()
    if "not a git repository" in problem.lower():
        raise CtxeError("NO_GIT", f"{folder} is not in a git repository, so there is no history to read.")
    if "dubious ownership" in problem:
        raise CtxeError(
            "NO_GIT",
            f"git will not read {folder}, which belongs to another user. If you trust it, add it to git's "
            "safe.directory setting.",
        )
    if _MISSING_OBJECT.search(problem):
        raise missing_object()
    if name != "version" and (too_old := outdated()):
        raise CtxeError("GIT_FAILED", f"{too_old}. Upgrade git.")
    raise CtxeError("GIT_FAILED", f"git {name} failed in {folder}: {problem[:500]}")


def missing_object() -> CtxeError:
    return CtxeError(
        "MISSING_OBJECT",
        "This clone lacks some old contents, as a partial or damaged one does. Run `git fetch --refetch --no-filter` "
        "(git 2.36 or later), or clone it again with no `--filter`.",
    )


def outdated() -> str:
    """What is wrong with the installed git's version, or ""."""
    found = re.search(r"(\d+)\.(\d+)", git(Path(os.path.abspath(os.sep)), "version").decode(errors="replace"))
    if not found or (int(found[1]), int(found[2])) >= OLDEST_GIT:
        return ""
    return f"git {found[0]} is too old: history and `ctxe check` need {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later"


def _without_filters(folder: Path) -> list[str]:
    """Options that empty every filter, since git has no one switch for that."""
    keys = git(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1)).split(b"\0")
    options = []
    for name in sorted({os.fsdecode(key).rpartition(".")[0] for key in keys if key}):
        for key in (f"{name}.clean", f"{name}.smudge", f"{name}.process", f"{name}.required"):
            # -c cannot spell a name with "=". A git too old for the other option refuses it, and so runs nothing.
            options += [f"--config-env={key}=CTXE_EMPTY"] if "=" in name else ["-c", f"{key}="]
    return options


def in_repository(folder: Path) -> bool:
    try:
        return git(folder, "rev-parse", "--is-inside-work-tree").strip() == b"true"
    except CtxeError as error:
        if error.code == "NO_GIT":
            return False
        raise


def revision(folder: Path, name: str) -> str:
    """The commit that name stands for."""
    if name.strip() and not name.startswith("-") and "\0" not in name:
        found = git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}", ok=(0, 1))
        if found:
            return found.decode().strip()
    if too_old := outdated():
        raise CtxeError("GIT_FAILED", f"{too_old}. Upgrade git.")
    advice = "Give a branch, tag or hash."
    if git(folder, "rev-parse", "--is-shallow-repository").strip() == b"true":
        advice += " This clone is shallow, so it may lie beyond its history: run `git fetch --unshallow`."
    raise InvalidParams(f"{name!r} is not a commit of this repository. {advice}", revision=name)


def merge_base(folder: Path, name: str) -> str:
    """The commit where HEAD's history and name's part."""
    if found := git(folder, "merge-base", revision(folder, name), "HEAD", ok=(0, 1)).strip():
        return found.decode()
    raise InvalidParams(
        f"{name!r} and HEAD have no commit in common here. In a shallow clone, run `git fetch --unshallow`.",
        revision=name,
    )

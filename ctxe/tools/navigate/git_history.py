"""git_history: commits, with the hunks that matter."""

from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.origins import patches
from ctxe.origins.branch import branch_from, patch_of, summary_of
from ctxe.origins.history import History, subject_of
from ctxe.query.fitting import Cut, tail
from ctxe.system.errors import InvalidParams
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, Folder, clipped, counted

MESSAGE_CHARACTERS = 1500
SHORTEST_DIFF = 8  # lines; below that, a diff is dropped whole to fit the reply


class Request(BaseRequest, frozen=True, kw_only=True):
    """Show commits with their messages and hunks. Give one of target, revision, base and text."""

    target: Annotated[str, Meta(description="A symbol, range or file: its commits, through renames.")] = ""
    revision: Annotated[str, Meta(description="This one commit.")] = ""
    base: Annotated[str, Meta(description="All changes since the merge base with this revision.")] = ""
    text: Annotated[str, Meta(description="The commits that added or removed this exact text.")] = ""
    path: Folder = None
    limit: Annotated[int, Meta(ge=1, le=100, description="Commits to show.")] = 10

    def __post_init__(self) -> None:
        given = [name for name in ("target", "revision", "base", "text") if getattr(self, name)]
        if len(given) != 1:
            raise InvalidParams("Give exactly one of `target`, `revision`, `base` and `text`.")
        check_text(given[0], getattr(self, given[0]), MAX_SYMBOL_BYTES)
        if "\0" in self.text:
            raise InvalidParams("`text` holds a NUL, which git cannot search for. Leave it out.")
        if self.target and self.path:
            raise InvalidParams("`path` does not go with `target`. Write the target as path:Name.")


class FileChange(msgspec.Struct, omit_defaults=True):
    path: str
    status: str  # or, for the change from a base, what happened to its definitions
    diff: str
    cut_lines: int = 0  # of the diff, to fit the reply

    @classmethod
    def of(cls, patch: patches.Patch, status: str = "") -> "FileChange":
        return cls(patch.path, status or patch.status, "\n".join(patch.hunks))

    def lines(self) -> list[str]:
        cut = [f"({counted(self.cut_lines, 'more line')} of this diff)"] if self.cut_lines else []
        return [f"{self.path}: {self.status}", *filter(None, [self.diff]), *cut]


class Commit(msgspec.Struct):
    commit: str
    date: str
    author: str
    message: str
    files: list[FileChange]


class Reply(BaseReply, kw_only=True):
    commits: list[Commit]  # newest first
    merge_base: str | None = None
    changes: list[FileChange] = []  # from the merge base to the working tree

    def text(self) -> str:
        lines = [f"{counted(len(self.commits), 'commit')}{f' since {self.merge_base}' if self.merge_base else ''}."]
        for commit in self.commits:
            lines += ["", f"{commit.commit} {commit.date} {commit.author}"]
            lines += [f"    {line}" for line in commit.message.split("\n") if line]
            lines += [line for file in commit.files for line in file.lines()]
        if self.merge_base:
            lines += ["", f"{counted(len(self.changes), 'file')} changed, uncommitted edits included:"]
            lines += [line for file in self.changes for line in file.lines()]
        return "\n".join([*lines, f"Next: {hint('read_code')} on path@COMMIT for an old version."])

    def cuts(self) -> list[Cut]:
        files = [tail(commit.files, 3, partial(self.count_omitted, "files")) for commit in reversed(self.commits)]
        commits, changes = partial(self.count_omitted, "commits"), partial(self.count_omitted, "changes")
        return [self._halve_a_diff, *files, tail(self.commits, 1, commits), tail(self.changes, 1, changes)]

    def _halve_a_diff(self) -> bool:
        """Every diff near the longest is cut at once, since a large change has thousands."""
        files = [*self.changes, *(file for commit in self.commits for file in commit.files)]
        longest = max((len(file.diff) for file in files), default=0)
        for file in (file for file in files if file.diff and len(file.diff) > longest * 0.7):
            lines = file.diff.split("\n")
            kept = len(lines) // 2 if len(lines) > SHORTEST_DIFF else 0
            file.diff, file.cut_lines = "\n".join(lines[:kept]), file.cut_lines + len(lines) - kept
        return bool(longest)


def run(request: Request, call: Call) -> Reply:
    reply = Reply(commits=[])
    with open_index(call.workspace, call.settings, graph=bool(request.target)) as index:
        history, folder = History(index), call.workspace.relative(request.path)
        subject = subject_of(index, request.target.strip(), strict=True) if request.target else None
        branch = branch_from(index, request.base, folder) if request.base else None
    if branch:
        log = history.since(branch.base, request.limit)
        reply.merge_base = branch.base[:10]
        reply.changes = [FileChange.of(patch_of(change), summary_of(change)) for change in branch.changes]
        if branch.unread:
            log.notices.append(
                f"Not shown: {counted(branch.unread, 'changed file')}, skipped by the index or unreadable."
            )
    elif subject:
        log = subject.log(history, request.limit)
    elif request.revision:
        log = history.of_revision(request.revision, folder)
    else:
        log = history.of_text(request.text, folder, request.limit)
    for it in log.commits:
        files = [FileChange.of(patch) for patch in it.patches]
        reply.commits.append(Commit(it.id[:10], it.date, it.author, clipped(it.message, MESSAGE_CHARACTERS), files))
    reply.notices = log.notices
    return reply

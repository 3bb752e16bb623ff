"""The commits that changed some code, with just the hunks that matter. It obeys the scope and the ignore rules."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ctxe.analysis.history import text_at
from ctxe.errors import CtxeError, InvalidParams
from ctxe.git import git, revision
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.origins.patches import FORMAT, Commit, Patch, masked, read_log
from ctxe.origins.visibility import Visibility
from ctxe.query.spans import Span, runs
from ctxe.query.targets import span_of, spans_of

BEFORE_TEXT, AFTER_TEXT = 4, 16  # lines
# Whatever the user's git is set to do.
_PLAIN = (FORMAT, "--src-prefix=a/", "--dst-prefix=b/", "--find-renames", "--unified=3", "--no-relative")


@dataclass
class Log:
    commits: list[Commit]  # newest first
    notices: list[str] = field(default_factory=list)


class History:
    """It needs no open index once it is made, so a slow git holds up no writer."""

    def __init__(self, index: Index) -> None:
        self.workspace, self.root, self.visibility = index.workspace, index.workspace.root, Visibility(index)

    def of_lines(self, span: Span, text: Sequence[str], limit: int) -> Log:
        """text is the file as it is now. Lines are followed through moves within the file, and renames."""
        try:
            committed = text_at(self.root, "HEAD", span.path).split("\n")
        except CtxeError:
            return self.of_file(span.path, limit)  # it is new, or git will say what else is wrong
        if not (lines := _lines_in(committed, text, span)):
            return Log([], ["These lines have not been committed."])
        selection = f"-L{min(lines)},{max(lines)}:{span.path}"
        log = self._log([selection], limit, without_contents=["--follow", "--", span.path])
        if list(text[span.start_line - 1 : span.end_line]) != committed[min(lines) - 1 : max(lines)]:
            log.notices.append("These lines also have uncommitted changes.")
        return log

    def of_file(self, path: str, limit: int) -> Log:
        """It may have been deleted."""
        if not self.visibility.shows(path):
            raise InvalidParams(f"{path} is not shown: it is ignored, secret or outside the scope. Give another file.")
        selection = ["--follow", "--", path]
        return self._log(["--patch", *selection], limit, without_contents=selection)

    def of_folder(self, folder: str, limit: int) -> Log:
        selection = ["--", folder or "."]
        return self._log(["--patch", *selection], limit, without_contents=selection)

    def of_revision(self, name: str, folder: str = "") -> Log:
        """A merge is compared with its first parent."""
        selection = ["--no-walk", "--sparse", revision(self.root, name), "--", folder or self.workspace.scope or "."]
        log = self._log(["--patch", "--diff-merges=first-parent", *selection], 2, without_contents=selection)
        if not log.commits:
            log.notices.append(f"{name} changes nothing that can be shown here.")
        return log

    def of_text(self, text: str, folder: str, limit: int) -> Log:
        """The commits that added or removed it."""
        log = self._log(["--patch", f"-S{text}", "--", folder or self.workspace.scope or "."], limit, wanted=text)
        if not log.commits:
            log.notices.append("No commit added or removed that text. It is matched exactly, and so is its case.")
        return log

    def since(self, base: str, limit: int) -> Log:
        """The messages of the commits after base."""
        return self._log(["--no-patch", f"{base}..HEAD", "--", self.workspace.scope or "."], limit)

    def _log(self, selection: list[str], limit: int, wanted: str = "", without_contents: Sequence[str] = ()) -> Log:
        facts = git(self.root, "rev-parse", "--is-shallow-repository", "--show-prefix").decode(errors="replace")
        is_shallow, prefix = facts.split("\n")[:2]
        notices = []
        try:
            commits = read_log(git(self.root, "log", *_PLAIN, f"--max-count={limit}", *selection))
        except CtxeError as error:
            if error.code != "MISSING_OBJECT" or not without_contents:
                raise
            plain = [argument for argument in without_contents if argument != "--follow"]  # following reads contents
            commits = read_log(git(self.root, "log", FORMAT, "--no-patch", f"--max-count={limit}", *plain))
            notices.append(f"{error.message} So these are the whole file's commits, with no hunks.")
        if len(commits) == limit:
            notices.append(f"These are the newest {limit} commits. There may be older ones.")
        if is_shallow == "true":
            notices.append(
                "This clone is shallow, so its oldest commit seems to add everything. Run `git fetch --unshallow`."
            )
        shown = []
        for commit in commits:
            patches = [self._shown(patch, prefix, wanted) for patch in commit.patches]
            if any(patches) or not commit.patches:
                kept = sorted(
                    filter(None, patches), key=lambda it: self.visibility.attributes.classify(it.path) != PRODUCTION
                )
                shown.append(replace(commit, message=gate.pasted(commit.message), patches=kept))
        return Log(shown, notices)

    def _shown(self, patch: Patch, prefix: str, wanted: str) -> Patch | None:
        paths = [path for path in (patch.old_path, patch.new_path) if path]
        if not all(path.startswith(prefix) and self.visibility.shows(path.removeprefix(prefix)) for path in paths):
            return None
        hunks = [masked(hunk, patch.path) for hunk in patch.hunks]
        if wanted:
            hunks = [_around(hunk, wanted) for hunk in hunks if _lines_with(hunk, wanted)]
        return Patch(patch.old_path.removeprefix(prefix), patch.new_path.removeprefix(prefix), hunks)


@dataclass(frozen=True)
class Subject:
    """What a target's history is of: some lines of today's text, or else a file or a folder."""

    path: str
    span: Span | None = None
    text: Sequence[str] = ()
    is_folder: bool = False

    def log(self, history: History, limit: int) -> Log:
        if self.span:
            return history.of_lines(self.span, self.text, limit)
        return history.of_folder(self.path, limit) if self.is_folder else history.of_file(self.path, limit)


def subject_of(index: Index, target: str, *, strict: bool = False) -> Subject:
    """A path may be that of a file that has gone. With strict, a name with several meanings is an error."""
    try:
        span = span_of(index, target) if strict else spans_of(index, target)[0]
    except CtxeError as error:
        if error.code not in ("NOT_FOUND", "SYMBOL_NOT_FOUND"):
            raise
        path = index.workspace.relative(target.partition(":")[0])
        if path not in index.files and index.files_under(path):
            return Subject(path, is_folder=True)
        if path not in index.files and git(index.workspace.root, "rev-list", "-1", "HEAD", "--", path):
            return Subject(path)
        advice = "For a name that has gone, give it as `text`."
        raise CtxeError(error.code, f"{error.message} {advice}", **error.details) from error
    return Subject(span.path) if span.whole_file else Subject(span.path, span, index.lines(span.path))


def _lines_in(committed: Sequence[str], text: Sequence[str], span: Span) -> list[int]:
    """The lines of the committed file that have become this span."""
    if list(text[: span.end_line]) == list(committed[: span.end_line]):
        return list(span.lines)
    found: list[int] = []
    for kind, old_start, old_end, start, end in difflib.SequenceMatcher(None, committed, text).get_opcodes():
        shared = range(max(start + 1, span.start_line), min(end, span.end_line) + 1)
        if kind == "equal":
            found += [line - start + old_start for line in shared]
        elif shared:
            found += range(old_start + 1, old_end + 1)
    return found


def _lines_with(hunk: str, text: str) -> list[int]:
    first_line = text.partition("\n")[0]
    return [at for at, line in enumerate(hunk.split("\n")) if line.startswith(("+", "-")) and first_line in line]


def _around(hunk: str, text: str) -> str:
    """A whole file that came or went is one hunk, of which little is about the text."""
    lines = hunk.split("\n")
    near = {0, *(at + step for at in _lines_with(hunk, text) for step in range(-BEFORE_TEXT, AFTER_TEXT + 1))}
    pieces = ["\n".join(lines[first : last + 1]) for first, last in runs(near & set(range(len(lines))))]
    return "\n(...)\n".join(pieces) + ("" if len(lines) - 1 in near else "\n(...)")

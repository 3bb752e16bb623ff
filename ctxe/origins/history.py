"""The commits that changed some code, with just the hunks that matter. It obeys the scope and the ignore rules."""

import heapq
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ctxe.analysis import commits
from ctxe.analysis.commits import RAW, SUBMODULE, Entry, Logged
from ctxe.analysis.repositories import Repository, bases_of, chain_to
from ctxe.analysis.visibility import Visibility
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.text import decode
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.origins.hunks import matching_lines
from ctxe.origins.patches import Commit, Patch, named, patches_of
from ctxe.query.spans import Span, runs
from ctxe.query.targets import span_of, spans_of
from ctxe.roots.git import git, revision
from ctxe.roots.workspace import is_under
from ctxe.system.errors import CtxeError, InvalidParams

BEFORE_TEXT, AFTER_TEXT = 4, 16  # lines
MOST_DIFFS = 300  # of one commit. The rest of its files are only named.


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
        repository = chain_to(self.root, span.path)[-1]
        path = repository.inside(span.path)
        try:
            data = git(repository.folder, "cat-file", "blob", f"HEAD:./{path}")
        except CtxeError:
            return self.of_file(span.path, limit)  # it is new, or git will say what else is wrong
        if path.endswith(".ipynb"):
            return self.of_file(span.path, limit)  # git numbers the lines of its JSON, and the index those of its cells
        committed = (decode(data) or "").split("\n")
        if not (lines := _lines_in(committed, text, span)):
            return Log([], ["These lines have not been committed."])
        log = self._log(repository, [f"-L{min(lines)},{max(lines)}:{path}"], limit, without_contents=["--", path])
        if list(text[span.start_line - 1 : span.end_line]) != committed[min(lines) - 1 : max(lines)]:
            log.notices.append("These lines also have uncommitted changes.")
        return log

    def of_file(self, path: str, limit: int) -> Log:
        """It may have been deleted."""
        if not self.visibility.shows(path):
            raise InvalidParams(f"{path} is not shown: it is ignored, secret or outside the scope. Give another file.")
        repository = chain_to(self.root, path)[-1]
        selection = ["--", repository.inside(path)]
        return self._log(repository, ["--follow", *selection], limit, without_contents=selection)

    def of_folder(self, folder: str, limit: int) -> Log:
        return self._merged(folder, limit, lambda it, path: self._log(it, ["--", path], limit, ["--", path]))

    def of_revision(self, name: str, folder: str = "") -> Log:
        """A merge is compared with its first parent. The commit may be a submodule's."""
        folder = folder or self.workspace.scope
        repository, commit = self._holder_of(name)
        inner = [it for it in chain_to(self.root, folder) if len(it.prefix) > len(repository.prefix)]
        path = repository.inside(inner[0].prefix.rstrip("/") if inner else folder)
        path = path if f"{folder}/".startswith(repository.prefix) else "."
        # Only a reader of the whole repository is shown a commit that changes no file of theirs.
        everything = ["--sparse"] if not (self.workspace.scope or repository.place) else []
        selection = ["--no-walk", *everything, "-m", "--first-parent", commit, "--", path]
        log = self._log(repository, selection, 2, selection, within=folder)
        if not log.commits:
            log.notices.append(f"{name} changes nothing that can be shown here.")
        return log

    def of_text(self, text: str, folder: str, limit: int) -> Log:
        """The commits that added or removed it."""

        def search(repository: Repository, path: str) -> Log:
            # --text, since a file that is marked `-diff` would be passed over
            log = self._log(repository, ["--text", f"-S{text}", "--", path], limit)
            return Log([it for commit in log.commits if (it := _about(commit, text)).patches], log.notices)

        log = self._merged(folder or self.workspace.scope, limit, search)
        if not log.commits:
            log.notices.append(
                "No commit added or removed that text. It is matched exactly, and so is its case. "
                "Ignored and secret files, and masked values, are not searched."
            )
        return log

    def since(self, base: str, limit: int) -> Log:
        """The messages of the commits after base."""
        bases = bases_of(Repository(self.root), base)

        def messages(repository: Repository, path: str) -> Log:
            if not (start := bases.get(repository)):
                return Log([])
            selection = [f"^{start}", "HEAD", "--", path]
            if not git(repository.folder, "rev-parse", "--verify", "--quiet", f"{start}^{{commit}}", ok=(0, 1)):
                return Log([])  # the comparison of its files says so
            return self._log(repository, selection, limit, selection, with_files=False)

        return self._merged(self.workspace.scope, limit, messages)

    def _holder_of(self, name: str) -> tuple[Repository, str]:
        top = Repository(self.root)
        try:
            return top, revision(self.root, name)
        except InvalidParams:
            for repository in top.with_those_inside()[1:] if re.fullmatch("[0-9a-f]{4,}", name) else ():
                with suppress(InvalidParams):
                    return repository, revision(repository.folder, name)
            raise

    def _merged(self, folder: str, limit: int, log_of: Callable[[Repository, str], Log]) -> Log:
        """One log of the repository that holds a folder, and of those inside the folder."""
        holder = chain_to(self.root, folder)[-1]
        inside = [it for it in holder.with_those_inside()[1:] if is_under(it.prefix, folder) and it.has_commits]
        logs = [log_of(holder, holder.inside(folder)), *(log_of(repository, ".") for repository in inside)]
        found = list(heapq.merge(*(log.commits for log in logs), key=lambda commit: -commit.time))
        notices = [notice for log in logs for notice in log.notices] + [_newest(limit)] * (len(found) > limit)
        return Log(found[:limit], list(dict.fromkeys(notices)))

    def _log(
        self,
        repository: Repository,
        selection: list[str],
        limit: int,
        without_contents: Sequence[str] = (),
        *,
        with_files: bool = True,
        within: str | None = None,
    ) -> Log:
        """With within, a submodule's move brings the changes of its own files, as far as they lie in that folder."""
        notices: list[str] = []
        try:
            logged = commits.log(repository.folder, "--find-renames", f"--max-count={limit}", *selection)
            shown = self._patches(repository, [it.entries for it in logged], notices, with_hunks=with_files)
            for commit, patches in zip(logged, shown, strict=True) if within is not None else ():
                patches += self._in_submodules(repository, commit.entries, within or "", notices)
        except CtxeError as error:
            if error.code != "MISSING_OBJECT" or not without_contents:
                raise
            logged = commits.log(repository.folder, "--no-renames", f"--max-count={limit}", *without_contents)
            shown = [self._names(repository, commit.entries) for commit in logged]
            notices += [f"{error.message} So these are the whole file's commits, with no hunks."] * with_files
        notices += [_newest(limit)] * (len(logged) == limit) + _if_shallow(repository)
        pairs = [(it, patches) for it, patches in zip(logged, shown, strict=True) if patches or not it.entries]
        if (hidden := len(logged) - len(pairs)) and without_contents:  # of a search, a count would confirm a guess
            notices.append(f"Left out: {hidden} of the commits, for changing only ignored, secret or skipped files.")
        return Log([_commit(it, patches if with_files else []) for it, patches in pairs], notices)

    def _names(self, repository: Repository, entries: list[Entry]) -> list[Patch]:
        """By today's rules alone, which need no old contents."""
        return [patch for entry in entries if self.visibility.shows((patch := named(repository, entry)).path)]

    def _patches(
        self, repository: Repository, changes: list[list[Entry]], notices: list[str], *, with_hunks: bool = True
    ) -> list[list[Patch]]:
        """What may be shown of each change, shipping code first."""
        sides = [side for entries in changes for entry in entries for side in reversed(entry.sides)]
        visible, found = self.visibility.shown(repository, sides), []
        for entries in changes:
            kept = [entry for entry in entries if visible.issuperset(entry.sides)]
            kept.sort(key=lambda it: self.visibility.attributes.classify(named(repository, it).path) != PRODUCTION)
            most = MOST_DIFFS if with_hunks else 0
            patches = list(patches_of(self.visibility, repository, kept[:most]).values())
            found.append(patches + [named(repository, entry) for entry in kept[most:]])
            if with_hunks and kept[most:]:
                notices.append(f"Only {most} files of a commit have their hunks. Give `path` for the others.")
        return found

    def _in_submodules(self, outer: Repository, entries: list[Entry], folder: str, notices: list[str]) -> list[Patch]:
        patches = []
        for old, new in (it.sides for it in entries if [side.mode for side in it.sides] == [SUBMODULE] * 2):
            inner = outer.child(outer.from_folder(new.path))
            try:
                raw = git(inner.folder, "diff", *RAW, "--find-renames", old.blob, new.blob, "--") if inner else b""
            except CtxeError as error:
                if error.code != "MISSING_OBJECT":
                    raise
                inner = None
            if not inner:
                notices.append(f"The submodule {outer.from_root(new.path)} lacks those commits. Fetch them there.")
                continue
            own = commits.entries_in(raw.decode(errors="replace"), old.blob, new.blob)
            patches += [*self._patches(inner, [own], notices)[0], *self._in_submodules(inner, own, folder, notices)]
        return [patch for patch in patches if is_under(patch.path, folder)]


def _if_shallow(repository: Repository) -> list[str]:
    if git(repository.folder, "rev-parse", "--is-shallow-repository").strip() != b"true":
        return []
    name = repository.prefix or "This clone"
    return [f"{name} is shallow, so its oldest commit seems to add everything. Run `git fetch --unshallow`."]


def _newest(limit: int) -> str:
    return f"These are the newest {limit} commits. There may be older ones."


def _commit(logged: Logged, patches: list[Patch]) -> Commit:
    return Commit(logged.id, logged.time, logged.date, logged.author, gate.pasted(logged.message), patches)


def _about(commit: Commit, text: str) -> Commit:
    """With just the hunks that show the text. git also finds it where it is masked."""
    patches = [
        replace(patch, hunks=[_around(hunk, text) for hunk in patch.hunks if _lines_with(hunk, text)])
        for patch in commit.patches
    ]
    return replace(commit, patches=[patch for patch in patches if patch.hunks])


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
        if path not in index.files and (index.files_under(path) or path == index.workspace.scope):
            return Subject(path, is_folder=True)
        holder = chain_to(index.workspace.root, path)[-1]
        if path not in index.files and git(holder.folder, "rev-list", "-1", "HEAD", "--", holder.inside(path)):
            return Subject(path)
        advice = "For a name that has gone, give it as `text`."
        raise CtxeError(error.code, f"{error.message} {advice}", **error.details) from error
    return Subject(span.path) if span.whole_file else Subject(span.path, span, index.lines(span.path))


def _lines_in(committed: Sequence[str], text: Sequence[str], span: Span) -> list[int]:
    """The lines of the committed file that have become this span."""
    if list(text[: span.end_line]) == list(committed[: span.end_line]):
        return list(span.lines)
    found: list[int] = []
    old_start = start = 0
    for old_end, end in [*matching_lines(committed, text), (len(committed), len(text))]:
        if max(start + 1, span.start_line) <= min(end, span.end_line):  # it has lines that replaced these
            found += range(old_start + 1, old_end + 1)
        if end + 1 in span.lines:
            found.append(old_end + 1)
        old_start, start = old_end + 1, end + 1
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

"""When the code lost what some prose names.

Reading every commit's diff takes minutes in an old repository. So a few dozen commits stand for the whole history, and
only the stretch between two of them in which a name went is read commit by commit.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ctxe.analysis import commits
from ctxe.analysis.changes import Version
from ctxe.analysis.commits import FILE, RAW, Entry, Logged, Stored
from ctxe.analysis.repositories import Repository
from ctxe.analysis.visibility import Visibility
from ctxe.drift.suspects import Trace
from ctxe.drift.words import is_code
from ctxe.indexing.view import Index
from ctxe.roots.git import git
from ctxe.system.errors import CtxeError

MOST_COMMITS = 20_000
STRETCHES, GROWTH = 20, 2  # Stretches double in length from HEAD, up to a twentieth of the history.
MOST_BYTES, LARGEST_FILE = 400_000_000, 400_000  # of old versions
MOST_VERSIONS = 300  # of one file, in one stretch
SAME_TIME_S = 14 * 86_400  # prose that came this soon after a change was written on a branch beside it


@dataclass(frozen=True)
class Loss:
    commit: Logged | None  # None for a change that is not committed yet
    path: str
    before: str = ""  # the file's text
    after: str = ""


class Past:
    """The history of the root's own repository, back to base if there is one."""

    def __init__(self, index: Index, base: str | None) -> None:
        self.index, self.repository, self.base = index, Repository(index.workspace.root), base
        self.folder, self.visibility = self.repository.folder, Visibility(index)
        self.span = f"{base}..HEAD" if base else "HEAD"
        self.lacking = set[str]()  # the old files that a partial clone does not have

    @cached_property
    def milestones(self) -> list[str]:
        """Newest first, after an empty name for the files as they are."""
        if self.base:
            return list(dict.fromkeys(["", git(self.folder, "rev-parse", "HEAD").decode().strip(), self.base]))
        line = git(self.folder, "rev-list", "--first-parent", f"-{MOST_COMMITS}", "HEAD").decode().split()
        chosen, at = [""], 0
        while at < len(line) - 1:
            chosen.append(line[at])
            at += max(1, min(at * (GROWTH - 1), len(line) // STRETCHES))
        return [*chosen, line[-1]]

    def losses(self, traces: Iterable[Trace]) -> dict[Trace, Loss]:
        found, wanted, room = {}, set(traces), MOST_BYTES
        for trace in [it for it in wanted if it.path]:
            wanted.remove(trace)
            if loss := self._uncommitted(trace) or self._in_commits(trace, [trace.path], self.span):
                found[trace] = loss
        for newer, older in pairwise(self.milestones):
            if not wanted:
                break
            if room < 0:
                self.index.notify(f"What went before commit {newer[:10]} was not looked for, as the history is long.")
                break
            entries = [it for it in self._changes(older, newer) if it.old and self._is_code(it.old)]
            blobs = commits.contents(self.folder, (it.old.blob for it in entries if it.old), LARGEST_FILE, self.lacking)
            room -= sum(map(len, blobs.values()))
            for trace, entry, text in self._holders(wanted, entries, blobs):
                wanted.remove(trace)
                paths = [self.repository.from_root(side.path) for side in entry.sides]
                loss = self._in_commits(trace, paths, f"{older}..{newer}") if newer else self._as_it_is(paths[-1], text)
                found[trace] = loss or Loss(commits.log(self.folder, "-1", newer)[0], paths[0], text)
        if wanted and self.lacking:
            self.index.notify(
                f"This clone lacks {len(self.lacking):,} old files, so names that only they had are not found."
            )
        return found

    def _changes(self, older: str, newer: str) -> list[Entry]:
        raw = self._with_renames("diff", *RAW, *filter(None, (older, newer)), "--", ".")
        return commits.entries_in(raw.decode(errors="replace"), older, newer)

    def _with_renames(self, command: str, *arguments: str) -> bytes:
        """Only the contents show that an edited file has been renamed, and a clone may lack some."""
        try:
            return git(self.folder, command, "--find-renames", *arguments)
        except CtxeError as error:
            if error.code != "MISSING_OBJECT":
                raise
            return git(self.folder, command, "--find-renames=100%", *arguments)

    def _is_code(self, version: Stored) -> bool:
        path = self.repository.from_root(version.path)
        return version.mode.startswith(FILE[:3]) and is_code(path, self.index.attributes.classify(path))

    def _holders(
        self, wanted: set[Trace], entries: list[Entry], blobs: dict[str, bytes]
    ) -> Iterator[tuple[Trace, Entry, str]]:
        import re2

        words = re2.compile(b"|".join(re2.escape((it.owner or it.word).encode()) for it in wanted))
        for entry in entries:
            if not (entry.old and words.search(data := blobs.get(entry.old.blob, b""))):
                continue
            version = Version(self.repository.from_root(entry.old.path), data.decode(errors="replace"))
            held = [it for it in wanted if it.word in version.text and it.owner in version.text and it.had(version)]
            if held and (text := self._texts([entry.old]).get(entry.old)):
                yield from ((trace, entry, text) for trace in held)

    def _texts(self, versions: Sequence[Stored]) -> dict[Stored, str]:
        texts = self.visibility.texts(self.repository, self.visibility.shown(self.repository, versions))
        return {version: text for version, text in texts.items() if isinstance(text, str)}

    def _as_it_is(self, path: str, before: str) -> Loss:
        return Loss(None, path, before, self.index.source(path) if path in self.index.files else "")

    def _uncommitted(self, trace: Trace) -> Loss | None:
        stored = list(commits.listed(self.folder, "HEAD", [self.repository.from_top(trace.path)]).values())
        text = next(iter(self._texts(stored).values()), "")
        return self._as_it_is(trace.path, text) if text and trace.had(Version(trace.path, text)) else None

    def _in_commits(self, trace: Trace, paths: list[str], span: str) -> Loss | None:
        """The newest commit before which one of these files bore the prose out, and after which it did not."""
        log = commits.log(self.folder, f"-{MOST_VERSIONS}", "--no-merges", "--no-renames", span, "--", *paths)
        changes = [(commit, entry) for commit in log for entry in commit.entries if entry.old]
        changes.sort(key=lambda it: it[1].new is None and len(it[0].entries) > 1)  # a file that moved lost nothing
        texts = self._texts([side for _, entry in changes for side in entry.sides])
        for commit, entry in changes:
            path = self.repository.from_root(entry.sides[0].path)
            before, after = (texts.get(side, "") if side else "" for side in (entry.old, entry.new))
            if trace.had(Version(path, before)) and not trace.had(Version(path, after)):
                return Loss(commit, path, before, after)
        return None

    @cached_property
    def deleted(self) -> dict[str, Logged | None]:
        """Each file and folder that something has left, with the last commit in which that happened."""
        gone = git(self.folder, "diff", *RAW, "--no-renames", "--diff-filter=D", "HEAD", "--", ".").decode(
            errors="replace"
        )
        log = commits.log(self.folder, f"-{MOST_COMMITS}", "--no-renames", "--diff-filter=D", self.span, "--", ".")
        found: dict[str, Logged | None] = {}
        for commit, entries in [(None, commits.entries_in(gone, "", "")), *((it, it.entries) for it in log)]:
            for entry in entries:
                path = self.repository.from_root(entry.sides[0].path)
                while path and path not in found:
                    found[path], path = commit, posixpath.dirname(path)
        return found

    def loss_of_a_path(self, meant: Sequence[str]) -> Loss | None:
        for path in meant:
            found = [it for it in self.deleted if it.endswith(path)] if path.startswith("/") else [path]
            if found and found[0] in self.deleted and self.visibility.shows(found[0]):
                return Loss(self.deleted[found[0]], found[0])
        return None

    def renamed(self, loss: Loss, hops: int = 5) -> str:
        """Where a file or a folder is today, if git can tell."""
        older, newer = (f"{loss.commit.id}^", loss.commit.id) if loss.commit else ("HEAD", "")
        for entry in self._changes(older, newer):
            old, new = (self.repository.from_root(side.path) for side in (entry.sides[0], entry.sides[-1]))
            rest = old.removeprefix(loss.path)
            if old != new and re.fullmatch(r"(?:/.*)?", rest) and rest != old and new.endswith(rest):
                path = new.removesuffix(rest)
                if self.index.files_under(path):
                    return path
                return self.renamed(Loss(self.deleted[path], path), hops - 1) if hops and path in self.deleted else ""
        return ""

    def was_written_before(self, text: str, page: str, loss: Loss) -> bool:
        """Prose that came later names it on purpose, or means something else."""
        if not loss.commit or self.base:
            return True
        times = self._with_renames("log", "--follow", "--format=%at", f"-S{text}", "--", page).split()
        return bool(times) and int(times[-1]) <= loss.commit.time + SAME_TIME_S

"""Checking a record's evidence against today's files, by content. Cited evidence is judged by its cited lines."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec
import xxhash

from ctxe.config import Settings
from ctxe.indexing.text import decode
from ctxe.query.spans import Span
from ctxe.records.citations import cited_ids
from ctxe.records.record import WORKING_TREE, Claim, Evidence, Passage, Record
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError

State = Literal["current", "moved", "changed", "deleted"]


@dataclass(frozen=True, kw_only=True)
class Today(Span):
    """Where a piece of evidence is now. Changed or deleted, it keeps the place that it had."""

    state: State
    # Of a chunk that has been edited: how far each cited span that is intact has moved, and what changed in the others.
    shifts: Mapping[tuple[int, int], int] | None = None
    diff: str = ""

    @property
    def stale(self) -> bool:
        return self.state in ("changed", "deleted")


def digest(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode(errors="replace"))


def check(record: Record, workspace: Workspace, settings: Settings) -> dict[int, Today]:
    """The state of each piece of evidence. It works with no index, and after the folder has gone."""
    own = [item for item in record.evidence if not item.origin]
    files = {path: _lines(workspace.root / path, workspace.root, settings) for path in {item.path for item in own}}
    today = {item.chunk_id: _find(item, files[item.path]) for item in own}
    if (lost := [item for item in own if today[item.chunk_id].stale]) and workspace.folder.is_dir():
        today |= _in_the_index(lost, Workspace(workspace.root, record.scope), settings)
    for item in own:
        if item.chunk_id in record.cited and today[item.chunk_id].stale and (lines := files[item.path]):
            today[item.chunk_id] = _by_the_line(item, record.cited_spans(item), lines, workspace.root)
    return today | {item.chunk_id: check_outside(item, workspace, settings) for item in record.evidence if item.origin}


def stale_sentences(record: Record, today: Mapping[int, Today]) -> list[str]:
    """Those that rest on lines which have changed."""

    def has_changed(passage: Passage) -> bool:
        now = today.get(passage.chunk_id)
        return bool(now and now.stale and not (passage.spans and set(passage.spans) <= set(now.shifts or ())))

    def lines_of(claim: Claim) -> Sequence[Passage]:
        return claim.lines or [Passage(chunk_id) for chunk_id in cited_ids(claim.sentence)]

    return [claim.sentence for claim in record.claims if any(map(has_changed, lines_of(claim)))]


def is_stale(record: Record, workspace: Workspace, settings: Settings) -> bool:
    """Whether what its answer cites has changed."""
    cited = msgspec.structs.replace(record, evidence=[it for it in record.evidence if it.chunk_id in record.cited])
    has_changed = any(now.stale for now in check(cited, workspace, settings).values())
    return has_changed or bool(refuted_absences(record, workspace, settings))


def check_outside(item: Evidence, workspace: Workspace, settings: Settings) -> Today:
    """A commit never changes. A package and another root go stale with their files, and so does a diff of today's."""
    if item.file:
        file = Path(item.file)
        today = _find(item, _lines(file, file.parent, settings))
        if "package" not in (item.origin or {}):
            return today
        # A caller opens a path from the root. Only the model and the exports have the short one inside the package.
        place = file.relative_to(workspace.root) if file.is_relative_to(workspace.root) else file
        return replace(today, path=place.as_posix())
    is_outdated = item.origin_label.endswith(WORKING_TREE) and file_digest(workspace.root / item.path) != item.digest
    return Today(item.path, item.start_line, item.end_line, state="changed" if is_outdated else "current")


def file_digest(file: Path) -> str:
    return xxhash.xxh3_64_hexdigest(file.read_bytes()) if file.is_file() else "deleted"


def refuted_absences(record: Record, workspace: Workspace, settings: Settings) -> list[str]:
    """What the answer took to be all there is, and no longer is: searches that found nothing, and the last commits."""
    newer = _newer_commits(record, workspace)
    if not record.absences:
        return newer
    from ctxe.records.absences import outdated

    return [*outdated(record, workspace, settings), *newer]


def read_history(record: Record) -> bool:
    """Also when it found no commit, or read an old version by a name such as main, which can move."""
    asked = any(action.name == "history" for past in record.rounds for action in past.actions)
    return asked or any("revision" in (item.origin or {}) for item in record.evidence)


def _newer_commits(record: Record, workspace: Workspace) -> list[str]:
    """A commit never changes, but a list of a file's commits is outdated by the next one."""
    known = record.by_id()
    logs = [it for past in record.rounds for it in past.actions if it.name == "history" and not it.failed]
    listed = [known.get(it.chunk_id) for log in logs if not log.arguments.get("revision") for it in log.passages]
    paths = sorted({item.path for item in listed if item and item.kind == "diff" and "root" not in (item.origin or {})})
    if not paths or not re.fullmatch("[0-9a-f]+", record.commit or ""):
        return []
    from ctxe.roots.git import git

    try:
        newest = git(workspace.root, "rev-list", "-1", f"{record.commit}..HEAD", "--", *paths[:200]).decode()
    except CtxeError as error:  # a record stays readable when its repository is not
        return [f"The history that this answer read could not be read again: {error.message}"]
    return [f"Commit {newest[:10]} has since changed a file whose history this answer read."] if newest else []


def _lines(file: Path, top: Path, settings: Settings) -> list[str] | None:
    if not os.path.isfile(file) or not file.resolve().is_relative_to(top):
        return None
    try:
        with file.open("rb") as stream:
            return (decode(stream.read(settings.index.max_file_bytes)) or "").split("\n")
    except OSError:
        return []  # there, but not known to be the same


def _find(item: Evidence, lines: list[str] | None) -> Today:
    if lines is None:
        return Today(item.path, item.start_line, item.end_line, state="deleted")
    length, first = item.end_line - item.start_line + 1, item.content.partition("\n")[0]
    masked = digest(item.content) != item.digest
    starts = [number for number, line in enumerate(lines, 1) if masked or line == first]
    for start in sorted(starts, key=lambda number: abs(number - item.start_line)):
        if digest("\n".join(lines[start - 1 : start - 1 + length])) == item.digest:
            return Today(item.path, start, start + length - 1, state="current" if start == item.start_line else "moved")
    return Today(item.path, item.start_line, item.end_line, state="changed")


def _by_the_line(item: Evidence, spans: Sequence[tuple[int, int]], lines: list[str], root: Path) -> Today:
    """The state of a chunk that has been edited. Of a file that is now private, nothing of today is read."""
    from ctxe.indexing.scan import IgnoreRules
    from ctxe.indexing.skips import holds_a_private_key
    from ctxe.models import gate
    from ctxe.records.lines import copies, diff, digest_of, follow

    changed = Today(item.path, item.start_line, item.end_line, state="changed")
    if IgnoreRules(root).ignores(item.path) or holds_a_private_key("\n".join(lines)):
        return changed
    old, shown = item.content.split("\n"), gate.file_text("\n".join(lines), item.path).split("\n")
    if not (place := follow(old, shown, 1, len(old))):
        return changed
    new, shifts, diffs = shown[place[0] - 1 : place[1]], {}, []
    for first, last in spans:
        start, end = first - item.start_line + 1, last - item.start_line + 1
        cited = old[start - 1 : end]
        before, after = (copies(text, len(cited), digest_of(cited)) for text in (old, new))
        # Lines that were there twice are intact only if both still are. A masked value may be any value.
        if start in before and len(after) >= len(before) and gate.MASK not in "".join(cited):
            shifts[first, last] = place[0] - 1 + after[before.index(start)] - first
        else:
            now = follow(old, new, start, end)
            diffs.append(diff(cited, new[now[0] - 1 : now[1]] if now else []))
    if diffs:
        return replace(changed, shifts=shifts, diff="\n...\n".join(dict.fromkeys(filter(None, diffs))))
    return Today(item.path, *place, state="moved", shifts=shifts)


def _in_the_index(lost: Sequence[Evidence], workspace: Workspace, settings: Settings) -> dict[int, Today]:
    """Evidence that went to another file, or whose indexed text is not the file's own (a notebook's cells)."""
    from ctxe.indexing.current import open_index

    found = {}
    try:
        with open_index(workspace, settings) as index:
            for item in lost:
                namesakes = index.chunks_named(item.symbol) if item.symbol else []
                for chunk in [*index.chunks([item.chunk_id]).values(), *namesakes]:
                    if digest(chunk.content) == item.digest:
                        same = (chunk.path, chunk.start_line) == (item.path, item.start_line)
                        state: State = "current" if same else "moved"
                        found[item.chunk_id] = Today(chunk.path, chunk.start_line, chunk.end_line, state=state)
                        break
    except (CtxeError, OSError):
        return {}  # a record stays readable when its index is not; the evidence is then reported as stale
    return found

"""The notes that no longer hold, as findings."""

from collections.abc import Iterator, Sequence

from ctxe.analysis.changes import Changes
from ctxe.ask.notes.standing import Fault, Standing, standing_of
from ctxe.config import Settings
from ctxe.drift.findings import Finding
from ctxe.notes.folder import read_notes
from ctxe.notes.format import Note
from ctxe.records.lines import copies
from ctxe.roots.workspace import Workspace, is_under


def drift_in_notes(
    workspace: Workspace, settings: Settings, paths: Sequence[str], changes: Changes | None = None
) -> tuple[list[Finding], int]:
    """With how many notes there are. With changes, only what they caused is found."""
    notes, unreadable = read_notes(workspace)

    def is_wanted(path: str) -> bool:
        return not paths or any(is_under(path, it) for it in paths)

    broken = [it for it in unreadable if is_wanted(it.path) and (not changes or it.path in changes.everything)]
    found = [Finding(it.path, 1, "note", it.why.rstrip(".")) for it in broken]
    notes = [note for note in notes if is_wanted(note.path)]
    for note in (note for note in notes if not changes or _may_be_touched(note, changes)):
        standing = standing_of(note, workspace, settings)
        faults = [it for it in standing.faults if not changes or _is_caused_by(changes, it, standing)]
        found += _findings(note, faults)
    return found, len(notes) + len(broken)


def _findings(note: Note, faults: list[Fault]) -> Iterator[Finding]:
    shown = set()
    for fault in faults:
        yield Finding(note.path, fault.line, "note", str(fault), diff="" if fault.diff in shown else fault.diff)
        shown.add(fault.diff)


def _may_be_touched(note: Note, changes: Changes) -> bool:
    """Any new line can make an absence false, or "only X calls it"."""
    paths = {note.path, *(link.span.path for link in note.links.values())}
    is_about_everywhere = any(word in note.text.lower() for word in ("no match for", "[absent", "only", "never"))
    return is_about_everywhere or not paths.isdisjoint(changes.everything)


def _is_caused_by(changes: Changes, fault: Fault, standing: Standing) -> bool:
    note = standing.note
    if note.path in changes.everything:
        return True
    if not fault.links:
        cited = {note.links[at].span.path for it in standing.statements if it.line == fault.line for at in it.cover}
        return any(path in cited or f"{path}:" in fault.problem for path in changes.everything)
    before = [change.before.text.split("\n") for change in changes.files if change.before]
    links = (note.links[number] for number in fault.links)
    return any(copies(lines, len(it.span.lines), it.pin.digest) for it in links if it.pin for lines in before)

"""Saving an answer as a note."""

from ctxe.ask.notes.standing import standing_of
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.notes.folder import MOST_BYTES, asks, path_for, read_notes, save
from ctxe.notes.format import Note, parse
from ctxe.notes.pins import Pins
from ctxe.notes.statements import with_sentence
from ctxe.notes.writing import check_that_it_may_be_shared, note_from, refuse, title_of
from ctxe.records import staleness
from ctxe.records.record import Record
from ctxe.records.screening import to_send
from ctxe.roots.workspace import Workspace


def add(
    record: Record, workspace: Workspace, settings: Settings, title: str | None = None, *, in_part: bool = False
) -> tuple[Note, int]:
    """The note, and how many sentences were left out of it. Only with in_part may any fail the check."""
    check_that_it_may_be_shared(record)
    record, workspace, title = to_send(record, workspace), workspace.unscoped(), title_of(record, title)
    if (record.unsupported or record.rejected) and not in_part:
        raise refuse(record, "some of its answer failed the check. Mend that, and send it as `ctxe ask --draft`.")
    today = staleness.check(record, workspace, settings)
    if any(today[chunk_id].stale for chunk_id in record.cited):
        raise refuse(record, "the lines that it cites have changed. Ask again.")
    with open_index(workspace, settings) as index:
        note = note_from(record, today, Pins(index), path_for(workspace.root, title), title)
    note, dropped = _passing(record, note, workspace, settings, in_part)
    if twin := next((it for it in read_notes(workspace)[0] if asks(it, title)), None):
        if twin.markdown() == note.markdown():
            return twin, 0
        raise refuse(record, f"{twin.path} has that question already. Delete it first, or give another --title.")
    if len(note.markdown().encode()) > MOST_BYTES:
        raise refuse(record, f"it would have over {MOST_BYTES:,} bytes. Ask a narrower question.")
    save(workspace.root, note.path, note.markdown(), b"")
    return note, len(record.unsupported) + dropped


def _passing(record: Record, note: Note, workspace: Workspace, settings: Settings, in_part: bool) -> tuple[Note, int]:
    """The note as a clone will read it, which has nothing of what else the Ask saw."""
    note = parse(note.path, note.markdown())
    standing = standing_of(note, workspace, settings)
    failing = [it for it in standing.statements if standing.fails(it)] if in_part else []
    for statement in reversed(failing):
        note = with_sentence(note, statement, "")
    if faults := (standing_of(note, workspace, settings) if failing else standing).faults:
        raise refuse(record, f'today, "{faults[0].sentence[:80]}" fails the check, as {faults[0].problem}. Ask again.')
    return note, len(failing)

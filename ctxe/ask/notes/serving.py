"""Answering a question with the note that has it as its title."""

from ctxe.ask.lifecycle import Question, check
from ctxe.ask.notes.standing import standing_of
from ctxe.config import Settings
from ctxe.notes.folder import asks, read_notes
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.terminal import one_line


def answer_from_a_note(question: Question, workspace: Workspace, settings: Settings) -> tuple[int | None, list[str]]:
    """The record that holds the note, if it is valid today. If it is not, a notice that has none of its text."""
    wants_more = question.follow_up or question.base or question.also or question.attachments
    if wants_more or question.language or question.second_reader:
        return None, []
    notices = []
    for note in (note for note in read_notes(workspace)[0] if asks(note, question.query)):
        standing = standing_of(note, workspace, settings, traced=False)
        if standing.holds:
            record_id = check(question, standing.record.draft.strip(), workspace, settings, note=note.path)
            if not Records(workspace).read(record_id).unsupported:  # a file may have been saved in between
                return record_id, []
        cause = "is stale" if standing.state == "stale" else "fails the check"
        notices.append(f"The note {one_line(note.path)} {cause}, so it is not the answer. `ctxe drift` says why.")
    return None, notices

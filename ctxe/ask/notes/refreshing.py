"""Bringing a note up to date. With no model, its links follow the code that has only moved."""

from ctxe.ask.notes.rewriting import Rewrite, rewritten
from ctxe.ask.notes.standing import Standing, standing_of
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.notes.folder import read_note, save
from ctxe.notes.format import Note
from ctxe.notes.pins import Pins
from ctxe.roots.workspace import Workspace


def refresh(
    note: Note, workspace: Workspace, settings: Settings, *, accept: bool, may_call: bool
) -> tuple[Standing, list[Rewrite]]:
    """The links are saved before the model is called, so a call that fails loses nothing."""
    standing, rewrites = standing_of(note, workspace, settings), list[Rewrite]()
    with open_index(workspace, settings) as index:
        moved = _with_links_moved(standing, index, accept=accept)
    standing = _saved(moved, standing, workspace, settings)
    if may_call and standing.stale:
        new, rewrites = rewritten(standing, workspace, settings)
        standing = _saved(new, standing, workspace, settings)
    return standing, rewrites


def _saved(note: Note, before: Standing, workspace: Workspace, settings: Settings) -> Standing:
    if (note.text, note.links) == (before.note.text, before.note.links):
        return before
    save(workspace.root, note.path, note.markdown(), note.data)
    return standing_of(read_note(workspace.root, note.path), workspace, settings)


def _with_links_moved(standing: Standing, index: Index, *, accept: bool) -> Note:
    """A link with no pin gets one. With accept, so does one whose lines have changed: a person has read them.

    No link is pinned while a sentence that rests on it fails the check.
    """
    failing = {number for it in standing.statements if standing.fails(it) for number in it.cover}
    states = ("unpinned", "changed") if accept else ("unpinned",)
    numbers = [
        number
        for number, now in standing.today.items()
        if now.state == "moved" or (now.state in states and number not in failing)
    ]
    return standing.note.with_links(standing.pinned_today(numbers, Pins(index)))

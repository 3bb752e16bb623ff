"""Writing a wiki: an Ask for each of the overview's questions, each saved as a note, and a page that links them."""

import posixpath
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from urllib.parse import quote

from ctxe.config import Settings
from ctxe.models.catalogue import facts_of
from ctxe.notes.folder import CONTENTS, asks, read_notes, read_text, save
from ctxe.notes.format import Note
from ctxe.overview.questions import Topic
from ctxe.overview.summary import Overview
from ctxe.records.record import Tokens
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace

USUAL = {"min": Tokens(12_000, 900), "medium": Tokens(30_000, 1800), "high": Tokens(60_000, 3000)}  # of one Ask
MOST_LINKED = 3
_OPENING = (
    "# Notes on this repository\n\n"
    "Each is an answer whose sentences were checked against the lines that they link to.\n"
    "`ctxe drift` says when those lines change.\n"
)


@dataclass(frozen=True)
class Estimate:
    tokens: Tokens
    cost_usd: float | None  # None for a model with no known price


def unwritten(topics: Sequence[Topic], workspace: Workspace) -> list[Topic]:
    notes = read_notes(workspace.unscoped())[0]
    return [topic for topic in topics if not any(asks(note, topic.question) for note in notes)]


def estimate(questions: int, workspace: Workspace, settings: Settings) -> Estimate:
    """From this workspace's last Asks at the same effort, if it has a few."""
    effort, recent = settings.ask.effort, islice(Records(workspace).scan(), 50)
    past = [it.tokens for it in recent if (it.mode, it.status, it.effort) == ("model", "completed", effort)]
    past = past if past[2:] else [USUAL[effort]]
    sent, received = (
        round(statistics.mean(getattr(it, side) for it in past) * questions) for side in ("input", "output")
    )
    prices = facts_of(settings.model.name or "")
    if "input_cost_per_token" not in prices:
        return Estimate(Tokens(sent, received), None)
    cost = sent * prices["input_cost_per_token"] + received * prices.get("output_cost_per_token", 0)
    return Estimate(Tokens(sent, received), cost)


def link_up(topics: Sequence[Topic], overview: Overview, workspace: Workspace) -> None:
    """Link each note from the contents, and to those that cite the same files. Text is only ever added."""
    root, notes = workspace.root, read_notes(workspace.unscoped())[0]
    own = [(topic, note) for topic in topics for note in notes if asks(note, topic.question)]
    text, data = read_text(root, CONTENTS) if (root / CONTENTS).exists() else (_OPENING, b"")
    if not data and any(overview.uses.values()):
        text += f"\n{overview.diagram()}\n"
    unlisted = [(topic, note) for topic, note in own if _address(note, CONTENTS) not in text]
    for section in dict.fromkeys(topic.section for topic, _ in unlisted):
        listed = (f"- {_link(note, CONTENTS)}\n" for topic, note in unlisted if topic.section == section)
        text = f"{text.rstrip()}\n\n## {section}\n\n{''.join(listed)}"
    for _, note in unlisted:
        others = ", ".join(_link(other, note.path) for other in _nearest(note, notes))
        line = f"See also: {others}{', ' * bool(others)}[all notes](README.md)\n\n"
        head, opening, pins = note.text.partition("<!-- ctxe note")
        if "See also: " not in head:
            save(root, note.path, replace(note, text=head + line + opening + pins).markdown(), note.data)
    if unlisted:
        save(root, CONTENTS, text, data)


def _nearest(note: Note, notes: Sequence[Note]) -> list[Note]:
    def files(it: Note) -> set[str]:
        return {link.span.path for link in it.links.values()}

    sharing = [other for other in notes if other.path != note.path and files(other) & files(note)]
    return sorted(sharing, key=lambda other: -len(files(other) & files(note)))[:MOST_LINKED]


def _address(note: Note, page: str) -> str:
    return f"({quote(posixpath.relpath(note.path, posixpath.dirname(page)))})"


def _link(note: Note, page: str) -> str:
    return f"[{note.title.replace('[', '(').replace(']', ')')}]{_address(note, page)}"

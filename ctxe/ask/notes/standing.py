"""Whether a note holds today. Nothing in it is trusted: its lines are looked for, and its sentences checked again."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ctxe.ask.draft import check_draft
from ctxe.check.checked import Checked
from ctxe.check.references import ChunkId, read_references
from ctxe.check.sentences import prose
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.notes.format import Link, Note
from ctxe.notes.pins import Pins, Whereabouts
from ctxe.notes.statements import Statement, as_draft, statements
from ctxe.records.record import Record
from ctxe.roots.workspace import Workspace

State = Literal["valid", "moved", "stale", "failing"]
QUOTED = 100  # characters of a sentence


@dataclass(frozen=True)
class Fault:
    line: int  # of the note
    sentence: str
    problem: str
    diff: str = ""
    links: tuple[int, ...] = ()  # those whose lines have changed

    def __str__(self) -> str:
        sentence = self.sentence if len(self.sentence) <= QUOTED else f"{self.sentence[:QUOTED]}…"
        return f'"{sentence}" {"is stale" if self.links else "fails the check"}, as {self.problem}'


@dataclass(frozen=True)
class Standing:
    note: Note
    today: dict[int, Whereabouts]  # of each link
    record: Record  # not saved. Its draft is the note, and its evidence what that cites today.
    checked: Checked

    @property
    def state(self) -> State:
        if faults := self.faults:
            return "stale" if any(fault.links for fault in faults) else "failing"
        return "moved" if any(now.state == "moved" for now in self.today.values()) else "valid"

    @property
    def with_links_followed(self) -> Note:
        return _followed(self.note, self.today)

    @property
    def holds(self) -> bool:
        return not self.faults

    @cached_property
    def statements(self) -> list[Statement]:
        return statements(self.note)

    @cached_property
    def stale(self) -> list[Statement]:
        return [it for it in self.statements if self.changed_links(it)]

    def pinned_today(self, numbers: Iterable[int], pins: Pins) -> dict[int, Link]:
        """These links, for their lines as they are now."""
        links = self.with_links_followed.links
        return {number: replace(links[number], pin=pin) for number in numbers if (pin := pins.pin(links[number].span))}

    def changed_links(self, statement: Statement) -> tuple[int, ...]:
        return tuple(number for number in statement.cover if self.today[number].state == "changed")

    def fails(self, statement: Statement) -> bool:
        return any(_is_about(fault, statement) for fault in self.failures)

    @cached_property
    def faults(self) -> list[Fault]:
        stale = [self._outdated(statement) for statement in self.stale]
        failed = [fault for fault in self.failures if not any(_is_about(fault, it) for it in self.stale)]
        if not (stale or failed or self.checked.grounded):
            failed = [Fault(1, self.note.title, "it cites no code that bears it out")]
        return sorted([*stale, *failed], key=lambda fault: fault.line)

    @cached_property
    def failures(self) -> list[Fault]:
        """Of the check alone."""
        found, line = [], 1
        for sentence in self.checked.sentences:
            written, words = sentence.written, " ".join(prose(sentence.text).split())
            start = line + written[: len(written) - len(written.lstrip())].count("\n")
            if any(isinstance(it, ChunkId) for it in read_references(written, lambda *_: False)[1].values()):
                found.append(Fault(start, words, "it cites a chunk by its ID, which means other code in another clone"))
            elif sentence.has_failed:
                found.append(Fault(start, words, sentence.basis))
            line += written.count("\n")
        return found

    def _outdated(self, statement: Statement) -> Fault:
        numbers = self.changed_links(statement)
        places = ", ".join(dict.fromkeys(self.note.links[it].place for it in numbers))
        diff = "\n...\n".join(dict.fromkeys(filter(None, (self.today[number].diff for number in numbers))))
        return Fault(statement.line, statement.words, f"the lines that it cites have changed: {places}", diff, numbers)


def standing_of(note: Note, workspace: Workspace, settings: Settings, *, traced: bool = True) -> Standing:
    """Only if it is traced is history read, for the diff of lines that have changed and for their new place."""
    with open_index(workspace, settings) as index:
        pins = Pins(index)
        today = {number: (pins.trace if traced else pins.find)(link) for number, link in note.links.items()}
    draft = as_draft(_followed(note, today))
    record = Record(query=note.title, mode="checked", status="completed", note=note.path, draft=draft)
    return Standing(note, today, record, check_draft(record, workspace, settings, {}))


def _followed(note: Note, today: dict[int, Whereabouts]) -> Note:
    return note.with_links({number: note.links[number].moved_to(now.span) for number, now in today.items() if now.span})


def _is_about(fault: Fault, statement: Statement) -> bool:
    """The check reads a link's label as words, and a mark as none, so the two have only most of their words alike."""
    one, other = (set(re.findall(r"\w+", text)) for text in (fault.sentence, statement.words))
    return fault.line == statement.line and len(one & other) >= 0.8 * min(len(one), len(other))

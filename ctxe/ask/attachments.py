"""What the scout makes of a question's attachments: their most telling lines, and the code that those lead to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import replace

from ctxe.ask.lookups import attached
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.query.definitions import IN_A_TRACE, WRITES
from ctxe.query.frames import frames_in, spans_of_frames
from ctxe.query.logs.printout import Printout, clipped, sought_in
from ctxe.query.logs.writers import Writer
from ctxe.query.packing import shares
from ctxe.records.evidence import Collector
from ctxe.records.record import ATTACHMENT, Action, Attachment, Record
from ctxe.store.rows import Chunk

WRITERS = "the statements that wrote those lines"
FOR_A_MODEL, FOR_A_GUIDE, FOR_AN_EARLIER_ONE = 6000, 2400, 800  # bytes of lines
TRACED_LINES = 40  # of all attachments, whose writers are looked for
SHOWN_WRITERS, MOST_FRAMES = 8, 6
WRITERS_BELIEF, TRACE_BELIEF = 4.0, 2.0  # the belief that such code starts with, beside the question's own 1
STEEPNESS = 4  # a failure with the question's words outweighs several without
GIST_LINES, GIST_WIDTH = 3, 200


@dataclass(frozen=True)
class Glance:
    """The lines of one attachment that are worth showing, best first."""

    text: Printout
    shown: list[int]
    is_whole: bool  # but for its repeats


@dataclass(frozen=True)
class Clues:
    glances: list[Glance]
    sought: list[str]
    writers: dict[Writer, str]  # each with its reason, the best first
    beliefs: dict[Chunk, float]
    reasons: dict[Chunk, str]

    def briefing(self, found: Collector, *, for_a_model: bool) -> list[Action]:
        statements = [attached.statement(found, *pair) for pair in list(self.writers.items())[:SHOWN_WRITERS]]
        actions = [_overview(found, glance, self.sought, for_a_model) for glance in self.glances]
        return [*actions, Action(WRITERS, {}, passages=tuple(statements))] if statements else actions


def clues_in(record: Record, index: Index, texts: Mapping[str, Printout], keys: Sequence[str]) -> Clues:
    """It also notes each attachment's gist in the record, for the calls that see no evidence."""
    question = " ".join([record.query, *record.facets])
    sought, glances, written = sought_in(question), list[Glance](), list[list[tuple[Writer, float, str]]]()
    for at, (listed, budget) in enumerate(zip(record.attachments, _budgets(record), strict=True)):
        text = texts[listed.name]
        worth = text.ranked(question)
        shown = text.fitting(worth, budget) or list(worth)[:1]
        glances.append(Glance(text, shown, len(shown) == len(worth)))
        gist = (clipped(text.line(number).strip(), sought, GIST_WIDTH) for number in sorted(shown[:GIST_LINES]))
        record.attachments[at] = replace(listed, gist=gate.outgoing("\n".join(gist), keys))
        writers = attached.who_wrote(index, text, shown[: max(GIST_LINES, TRACED_LINES // len(texts))])
        written.append(
            [(it, (worth[line] + 0.5) ** STEEPNESS, f"{WRITES} {text.name}:{line}") for it, line in writers.items()]
        )
    in_turn = [entry for turn in zip_longest(*written) for entry in turn if entry]
    frames = [chunk for glance in glances for chunk in _frames(index, glance)]
    beliefs = _shared([(writer.chunk, weight) for writer, weight, _ in in_turn], WRITERS_BELIEF)
    beliefs.update(_shared([(chunk, 1 / depth) for depth, chunk in enumerate(frames, 1)], TRACE_BELIEF))
    reasons = dict.fromkeys(frames, IN_A_TRACE) | {it.chunk: reason for it, _, reason in reversed(in_turn)}
    return Clues(glances, sought, {writer: reason for writer, _, reason in in_turn}, dict(beliefs), reasons)


def _shared(weights: Sequence[tuple[Chunk, float]], belief: float) -> Counter[Chunk]:
    total, beliefs = sum(weight for _, weight in weights), Counter[Chunk]()
    for chunk, weight in weights:
        beliefs.update({chunk: belief * weight / total})
    return beliefs


def _budgets(record: Record) -> list[int]:
    def demand(listed: Attachment) -> int:
        return FOR_AN_EARLIER_ONE if listed.is_earlier and has_new else listed.size + 12 * listed.lines + 12

    has_new = not all(listed.is_earlier for listed in record.attachments)
    return shares(list(map(demand, record.attachments)), FOR_A_MODEL if record.mode == "model" else FOR_A_GUIDE)


def _overview(found: Collector, glance: Glance, sought: list[str], for_a_model: bool) -> Action:
    """The piece with the best line comes first, since a small window has room for little more."""
    text, shown = glance.text, glance.shown
    passages = attached.pieces(found, text, shown, sought)
    passages.sort(key=lambda passage: not any(first <= at <= last for first, last in passage.spans for at in shown[:1]))
    words = f"{len(text.lines):,} line{'s' * (len(text.lines) > 1)}" + (
        "." if glance.is_whole else f", of which {len(shown)} are shown."
    )
    if any(text.repeats(number) > 1 for number in shown):
        words += " ×N counts the lines that are the same but for times and numbers."
    if for_a_model:
        words += f" Cite it by ID, or [absent: REGEX in {text.name}]. read {text.name}:10-40, and grep with this path."
    return Action(ATTACHMENT, {"name": text.name}, words, tuple(passages))


def _frames(index: Index, glance: Glance) -> list[Chunk]:
    """The code in the stack traces around the best lines, innermost first."""
    spans = []
    for centre in glance.shown[:GIST_LINES]:
        spans += spans_of_frames(index, frames_in("\n".join(glance.text.trace_around(centre))))
    chunks = (chunk for it in spans for chunk in index.chunks_of(it.path, it.start_line, it.end_line)[:2])
    return list(dict.fromkeys(chunks))[:MOST_FRAMES]

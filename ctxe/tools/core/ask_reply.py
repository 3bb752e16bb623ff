"""A record as ask_context, `ctxe ask` and `ctxe records get` return it."""

from typing import Any, Literal

import msgspec

from ctxe.config import Settings
from ctxe.query.fitting import Cut
from ctxe.records import staleness
from ctxe.records.citations import code_spans
from ctxe.records.record import (
    UNDER_WAY,
    Evidence,
    Failure,
    Goal,
    Kind,
    Mode,
    Record,
    Status,
    Tally,
    Tokens,
    Unsupported,
)
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.terminal import one_line
from ctxe.tools.base import BaseReply

RELATED_IN_TEXT = 5
LONGEST_STALE = 120  # characters of a sentence, which is enough to find it in the answer
GUIDE_BESIDE_LISTS = 7000  # characters


class Place(msgspec.Struct, omit_defaults=True):
    chunk_id: int
    path: str
    start_line: int
    end_line: int
    symbol: str
    state: staleness.State = "current"
    content: str | None = None  # the text that the record keeps
    origin: dict[str, str] | None = None  # a revision, a package, a root or an attachment
    diff: str = ""  # of the cited lines that have changed

    @property
    def stale(self) -> bool:
        return self.state in ("changed", "deleted")

    def line(self) -> str:
        state = "".join(f" ({kind} {name})" for kind, name in (self.origin or {}).items())
        state += "" if self.state == "current" else f" ({self.state} since)"
        return f"[{self.chunk_id}] {self.path}:{self.start_line}-{self.end_line} {self.symbol}".rstrip() + state

    def body(self) -> list[str]:
        return [f"| {line}" for line in text.split("\n")] if (text := self.diff or self.content) else []


class Places(msgspec.Struct):
    direct: list[Place]
    related: list[Place]


class Validity(msgspec.Struct, omit_defaults=True):
    status: Literal["valid", "partial", "stale", "none"]
    cited: list[int]
    valid: list[int]
    stale: list[int]
    rejected: list[int]
    unsupported: list[Unsupported]
    verdicts: Tally | None
    stale_sentences: list[str] = []


class Diagnostics(msgspec.Struct, omit_defaults=True):
    evidence_validity: Validity
    rounds: int
    model: str | None
    tokens: Tokens
    cost_usd: float | None
    elapsed_s: float
    limit: str | None = None
    repaired: bool = False
    goals: list[Goal] = []


class Reply(BaseReply, kw_only=True, omit_defaults=True):
    record_id: int
    status: Status
    mode: Mode
    answer: str
    error: Failure | None = None
    next_step: str = ""
    query: str
    evidence: Places
    diagnostics: Diagnostics
    kind: Kind = "ask"
    note: str = ""  # the repository's note that is the answer
    manifest: dict[str, Any] | None = None

    @property
    def under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def is_brief(self) -> bool:
        """Whether its text leaves out the lists of evidence."""
        return self.mode == "evidence_only" and self.kind == "ask" and self.status == "completed"

    def headline(self) -> str:
        """The answer, or why there is none."""
        if self.status == "completed":
            return self.answer or f"Record {self.record_id} is a saved {self.kind}: {self.query}"
        state = f"is still {self.status}" if self.under_way else "failed" if self.error else f"was {self.status}"
        cause = f" {self.error.message}" if self.error else ""
        if self.status == "interrupted":
            cause = " Its process was killed, or could not write to the disk."
        return f"Record {self.record_id} {state}, so there is no answer yet.{cause} {self.next_step}"

    def summary(self) -> str:
        facts, validity = self.diagnostics, self.diagnostics.evidence_validity
        verdicts = f" Sentences: {validity.verdicts}." if validity.verdicts else ""
        if self.note:
            return (
                f"Record {self.record_id}: the repository's note {one_line(self.note)}, checked again by ctxe. "
                f"Citations {validity.status}.{verdicts} `refresh` asks anew."
            )
        if self.mode == "checked":
            return (
                f"Record {self.record_id}: the caller's draft, checked by ctxe. Citations {validity.status}.{verdicts}"
            )
        if self.mode == "evidence_only" or self.kind != "ask":
            return f"Record {self.record_id}: {self.status}, {self.mode if self.kind == 'ask' else self.kind}."
        return (
            f"Record {self.record_id}: {self.status}, citations {validity.status}, {facts.model}, "
            f"{spending(facts.rounds, facts.tokens, facts.cost_usd)}, {facts.elapsed_s:.0f} s.{verdicts}"
        )

    def mending(self) -> list[str]:
        """What the writer of a draft has to put right."""
        if self.mode != "checked" or not self.next_step:
            return []
        faults = self.diagnostics.evidence_validity.unsupported
        listed = (f'- "{" ".join(it.sentence.split())[:70]}…": {it.problem}. {it.advice}'.rstrip() for it in faults)
        return [self.next_step, *listed]

    def outdated(self) -> list[str]:
        stale = [f"- {one_line(it, LONGEST_STALE)}" for it in self.diagnostics.evidence_validity.stale_sentences]
        return ["\nThe code of these sentences has changed:", *stale] if stale else []

    def beside_the_answer(self) -> list[Place]:
        """The direct evidence. A reading guide and a draft's writer have it already, unless it has changed."""
        return [at for at in self.evidence.direct if not self.is_brief or at.content or at.state != "current"]

    def text(self) -> str:
        if self.is_brief and self.mode == "checked":
            return "\n".join([self.summary(), *self.mending()])
        lines = [self.headline(), *self.mending(), *self.outdated()]
        related = self.evidence.related
        if not any(place.content for place in related):
            related = related[: 0 if self.is_brief else RELATED_IN_TEXT]
        for title, places in (("Evidence", self.beside_the_answer()), ("Related", related)):
            lines += [f"\n{title}:"] if places else []
            for place in places:
                lines += [place.line(), *place.body()]
        if (more := len(self.evidence.related) - len(related)) and not self.is_brief:
            lines.append(f"and {more} more: `ctxe records get {self.record_id} --json`")
        return "\n".join([*lines, "", self.summary()])

    def leave_out(self, name: Literal["direct", "related"], count: int) -> bool:
        places = getattr(self.evidence, name)
        if not 0 < count <= len(places):
            return False
        del places[-count:]
        self.count_omitted(f"{name}_evidence", count)
        return True

    def cuts(self) -> list[Cut]:
        """The answer and the evidence that it cites go last."""
        return [
            self._drop_a_body,
            self.shorten_the_query,
            self._drop_a_block_of_the_guide,
            lambda: self.leave_out("related", 1),
            self._drop_diagnostics,
            self._drop_direct_evidence,
            self._shorten_the_answer,
        ]

    def _drop_a_body(self) -> bool:
        if with_text := [place for place in (*self.evidence.direct, *self.evidence.related) if place.content]:
            with_text[-1].content, with_text[-1].diff = None, ""
            self.count_omitted("bodies", 1)
        return bool(with_text)

    def _drop_a_block_of_the_guide(self) -> bool:
        """A program reads the lists of evidence, so most of a guide's code goes before them. The headings stay."""
        blocks = [(start, end) for start, end in code_spans(self.answer) if "\n" in self.answer[start:end]]
        if self.mode != "evidence_only" or len(blocks) < 2 or len(self.answer) < GUIDE_BESIDE_LISTS:
            return False
        start, end = blocks[-1]
        self.answer = self.answer[: start - 1] + self.answer[end:]
        self.count_omitted("code_blocks", 1)
        return True

    def shorten_the_query(self) -> bool:
        if is_long := len(self.query) > 201:
            self.query = f"{self.query[:200]}…"
        return is_long

    def _drop_diagnostics(self) -> bool:
        """The answer carries the same flags. A draft's advice goes one sentence at a time."""
        validity = self.diagnostics.evidence_validity
        if self.mode == "checked" and validity.unsupported:
            validity.unsupported.pop()
            self.count_omitted("diagnostics", 1)
            return True
        if count := len(self.diagnostics.goals) + len(validity.unsupported) + len(validity.stale_sentences):
            self.count_omitted("diagnostics", count)
            self.diagnostics.goals, validity.unsupported, validity.stale_sentences = [], [], []
        return bool(count)

    def _drop_direct_evidence(self) -> bool:
        """What the answer cites goes only when its list is out of proportion to the answer."""
        direct, cited = self.evidence.direct, self.diagnostics.evidence_validity.cited
        is_spare = bool(direct) and (direct[-1].chunk_id not in cited or len(self.answer) < 150 * len(direct))
        return is_spare and self.leave_out("direct", 1)

    def _shorten_the_answer(self) -> bool:
        if len(self.answer) <= 100:
            return False
        kept = self.answer[: len(self.answer) * 9 // 10]
        kept = kept.rpartition(" ")[0] or kept
        self.count_omitted("answer_characters", len(self.answer) - len(kept))
        self.answer = kept
        return True


class DraftReply(Reply, kw_only=True, omit_defaults=True):
    """For the writer of a draft, whose text is the verdict alone."""

    @property
    def is_brief(self) -> bool:
        return self.status == "completed"


def reply_for(
    record: Record, workspace: Workspace, settings: Settings, *, bodies: bool = False, to_its_writer: bool = False
) -> Reply:
    """The record, checked against today's files. Cited evidence that has changed comes with its old text."""
    today = staleness.check(record, workspace, settings)
    stale = [chunk_id for chunk_id in record.cited if today[chunk_id].stale]

    def place(item: Evidence) -> Place:
        now, content = today[item.chunk_id], item.content if bodies or item.chunk_id in stale else None
        where = (now.path, now.start_line, now.end_line)
        return Place(item.chunk_id, *where, item.symbol, now.state, content, item.origin, "" if bodies else now.diff)

    direct, related = record.ranked()
    refuted = staleness.refuted_absences(record, workspace, settings)
    return (DraftReply if to_its_writer and record.mode == "checked" and not record.note else Reply)(
        record_id=record.record_id,
        kind=record.kind,
        note=record.note,
        status=record.status,
        mode=record.mode,
        answer=record.answer,
        error=record.error,
        next_step=_next_step(record, Records(workspace)),
        query=record.query,
        evidence=Places([place(item) for item in direct], [place(item) for item in related]),
        diagnostics=Diagnostics(
            _validity(record, stale, staleness.stale_sentences(record, today), is_refuted=bool(refuted)),
            len(record.rounds),
            record.model,
            record.tokens,
            record.cost_usd,
            record.elapsed_s,
            record.limit,
            record.repaired,
            [Goal(goal.part, goal.state, id=goal.id, needs_run=goal.needs_run) for goal in record.goals],
        ),
        manifest=record.manifest,
        scope=record.scope or None,
        notices=[*_notices(record, stale), *refuted],
    )


def spending(rounds: int, tokens: Tokens, cost_usd: float | None) -> str:
    cost = "" if cost_usd is None else f", ${cost_usd:.4f}"
    return f"{rounds} round{'' if rounds == 1 else 's'}, {tokens.input:,} tokens in, {tokens.output:,} out{cost}"


def progress_line(record: Record) -> str:
    spent = f" ({spending(len(record.rounds), record.tokens, record.cost_usd)})" if record.tokens.total else ""
    return f"Record {record.record_id}: {record.activity or record.status}{spent}"


def _validity(record: Record, stale: list[int], stale_sentences: list[str], *, is_refuted: bool) -> Validity:
    flawed = record.rejected or record.unsupported
    cites = record.cited or record.absences
    return Validity(
        "none" if not cites else "stale" if stale or is_refuted else "partial" if flawed else "valid",
        [*record.cited, *record.rejected],
        [chunk_id for chunk_id in record.cited if chunk_id not in stale],
        stale,
        list(record.rejected),
        list(record.unsupported),
        record.tally,
        stale_sentences,
    )


def _next_step(record: Record, records: Records) -> str:
    if record.status == "completed":
        is_flawed = record.unsupported or record.rejected or not (record.cited or record.absences)
        return "Mend the draft, and send it again." if record.mode == "checked" and is_flawed else ""
    if record.status in UNDER_WAY:
        return f"`{records.command('get --wait', record.record_id)}` waits for it."
    return f"`{records.command('resume', record.record_id)}` goes on from the last saved round."


def _notices(record: Record, stale: list[int]) -> list[str]:
    notices = list(record.notices)
    if record.status == "completed" and record.limit:
        cause = {
            "rounds": f"The {len(record.rounds)} rounds of effort {record.effort} ran out",
            "no progress": "The last rounds found nothing new",
        }.get(record.limit, f"The limit {record.limit} was reached")
        notices.append(f"{cause}, so the model answered from what it had.")
    if record.status == "completed" and record.rejected:
        unknown = "is not in the index" if record.mode == "checked" else "the model had not seen"
        notices.append(f"Citations of code that {unknown} were removed: {record.rejected[:20]}.")
    if record.unsupported and record.mode != "checked":
        notices.append(f"{len(record.unsupported)} of the answer's sentences could not be verified, and are marked.")
    if awaiting := [goal.part for goal in record.parts if goal.needs_run and record.status == "completed"]:
        follow_up = f"Attach what it prints to a follow-up of record {record.record_id}."
        notices.append(f"Only a run can settle: {'; '.join(awaiting)}. {follow_up}")
    if stale:
        notices.append(f"Cited code has changed since this answer: {stale[:20]}. Ask again for today's code.")
    return notices

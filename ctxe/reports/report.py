"""What every format of an exported record shows."""

from dataclasses import dataclass

import msgspec

from ctxe.ask.notes.standing import Standing
from ctxe.config import Settings
from ctxe.models import gate
from ctxe.query.spans import Span
from ctxe.records import staleness
from ctxe.records.record import Claim, Evidence, Record
from ctxe.records.staleness import State, Today
from ctxe.reports.permalinks import permalinks
from ctxe.roots.workspace import Workspace


@dataclass(frozen=True)
class Exhibit:
    evidence: Evidence
    today: Today
    url: str | None  # of these lines on the git host

    @property
    def place(self) -> str:
        item = self.evidence
        return f"{item.path}:{item.start_line}-{item.end_line}" + (f" ({item.origin_label})" if item.origin else "")

    @property
    def change(self) -> str:
        """What has become of it since the Ask; empty if nothing."""
        return {
            "current": "",
            "moved": f"The cited lines are unchanged, and it is now at {self.today.path}:{self.today.start_line}.",
            "changed": "Stale: this code has changed since the answer was written.",
            "deleted": "Stale: this file has been deleted since the answer was written.",
        }[self.today.state]


@dataclass(frozen=True)
class Report:
    record: Record
    repository: str  # the folder's name alone: a report is for sending, and the full path is private
    direct: list[Exhibit]
    related: list[Exhibit]
    faults: list[str]  # what has gone false since it was written
    diffs: list[str]  # of its cited lines
    state: str = ""  # of a note

    @property
    def exhibits(self) -> dict[int, Exhibit]:
        return {exhibit.evidence.chunk_id: exhibit for exhibit in (*self.direct, *self.related)}

    @property
    def facts(self) -> list[str]:
        record = self.record
        if self.state:
            return [self.repository, record.note, f"{self.state} on {record.created[:10]}"]
        facts = [f"{self.repository}/{record.scope}".rstrip("/"), f"record {record.record_id}", record.created[:10]]
        facts += [f"commit {record.commit[:10]}"] if record.commit else []
        if record.mode == "model" and record.model:
            facts += [record.model, f"{record.tokens.total:,} tokens"]
            facts += [] if record.cost_usd is None else [f"${record.cost_usd:.4f}"]
        elif record.mode == "checked":
            facts.append(f"{record.note or 'written by the caller'}, checked by ctxe")
        return [*facts, f"{record.elapsed_s:.1f} s"]

    @property
    def verdicts(self) -> str:
        if tally := self.record.tally:
            return f"Sentences: {tally}."
        has_an_answer = self.record.answer and self.record.mode != "evidence_only"
        return "Its sentences were only matched by their words." if has_an_answer else ""

    @property
    def warnings(self) -> list[str]:
        record, found = self.record, []
        if self.state:
            return self.faults
        if record.status != "completed":
            cause = f" {record.error.message}" if record.error else ""
            found.append(f"This Ask has not finished: its status is {record.status}.{cause}")
        elif record.mode == "evidence_only" and record.kind == "ask":
            found.append("No model was set up, so this is a reading guide and not an answer.")
        if stale := sum(exhibit.today.stale for exhibit in self.direct):
            found.append(f"{stale} of the {len(self.direct)} pieces of direct evidence changed after this was written.")
        if record.limit:
            found.append(f"The investigation was cut short by a limit: {record.limit}.")
        if record.rejected:
            unknown = "is not in the index" if record.mode == "checked" else "the model never saw"
            found.append(f"Citations of code that {unknown} were removed: {len(record.rejected)}.")
        for claim in record.unsupported:
            if claim.terms and (not claim.problem or claim.problem.startswith("the cited code does not show")):
                found.append(f"The cited code does not show {', '.join(claim.terms)} in: {claim.sentence}")
            else:
                found.append(f"Unverified, as {claim.problem or 'its citations were rejected'}: {claim.sentence}")
        return [*found, *self.faults]


def gather(record: Record, workspace: Workspace, settings: Settings) -> Report:
    today = staleness.check(record, workspace, settings)
    urls = permalinks(workspace.root, record)
    direct, related = (
        [Exhibit(item, today[item.chunk_id], urls.get(item.chunk_id)) for item in items] for items in record.ranked()
    )
    faults = [f"Stale: {sentence}" for sentence in staleness.stale_sentences(record, today)]
    faults += staleness.refuted_absences(record, workspace, settings)
    return Report(record, workspace.root.name, direct, related, faults, [it.diff for it in today.values() if it.diff])


def of_a_note(standing: Standing, workspace: Workspace) -> Report:
    """Its evidence is today's code, and is marked where that is not what the note was written from."""
    record = msgspec.structs.replace(standing.record, notices=[])
    standing.checked.write_to(record)
    record.query, record.answer = gate.pasted(record.query), gate.pasted(record.answer)
    record.claims = [Claim(gate.pasted(it.sentence), it.verdict, gate.words(it.basis)) for it in record.claims]
    links = standing.with_links_followed.links
    changed = [links[number].span for number, now in standing.today.items() if now.state == "changed"]
    direct = []
    for item in record.ranked()[0]:
        is_stale = any(Span(item.path, item.start_line, item.end_line).overlaps(span) for span in changed)
        state: State = "changed" if is_stale else "current"
        direct.append(Exhibit(item, Today(item.path, item.start_line, item.end_line, state=state), None))
    faults = [gate.pasted(str(fault)) for fault in standing.faults]
    diffs = list(dict.fromkeys(fault.diff for fault in standing.faults if fault.diff))
    return Report(record, workspace.root.name, direct, [], faults, diffs, standing.state)

"""What every format of an exported record shows."""

from dataclasses import dataclass

from ctxe.config import Settings
from ctxe.records import staleness
from ctxe.records.record import Evidence, Record
from ctxe.records.staleness import Today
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
    refuted_absences: list[str]

    @property
    def exhibits(self) -> dict[int, Exhibit]:
        return {exhibit.evidence.chunk_id: exhibit for exhibit in (*self.direct, *self.related)}

    @property
    def facts(self) -> list[str]:
        record = self.record
        facts = [f"{self.repository}/{record.scope}".rstrip("/"), f"record {record.record_id}", record.created[:10]]
        facts += [f"commit {record.commit[:10]}"] if record.commit else []
        if record.mode == "model" and record.model:
            facts += [record.model, f"{record.tokens.total:,} tokens"]
            facts += [] if record.cost_usd is None else [f"${record.cost_usd:.4f}"]
        elif record.mode == "checked":
            facts.append("written by the caller, checked by ctxe")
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
        return [*found, *self.refuted_absences]


def gather(record: Record, workspace: Workspace, settings: Settings) -> Report:
    today = staleness.check(record, workspace, settings)
    urls = permalinks(workspace.root, record)
    direct, related = (
        [Exhibit(item, today[item.chunk_id], urls.get(item.chunk_id)) for item in items] for items in record.ranked()
    )
    return Report(record, workspace.root.name, direct, related, staleness.refuted_absences(record, workspace, settings))

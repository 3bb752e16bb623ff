"""An answer after its check: each sentence with its verdict, and what the record keeps of that."""

import re
from dataclasses import dataclass, field

from ctxe.check.sentences import is_block
from ctxe.check.sources import Excerpt
from ctxe.query.spans import runs
from ctxe.records.citations import cited_ids, keep_only
from ctxe.records.record import FAILED, Absence, Claim, Passage, Record, Unsupported, Verdict

LISTED = 4


@dataclass
class CheckedSentence:
    written: str  # as its writer could send it again
    text: str  # with true citations spelt [412], and false ones removed
    cited: list[Excerpt]
    verdict: Verdict | None = None  # None for what claims nothing: a heading, an open point, an example
    basis: str = ""  # why it has that verdict
    terms: list[str] = field(default_factory=list)  # the names, quotations or places that are in question
    mended: list[str] = field(default_factory=list)  # the places that ctxe added to its citations
    advice: str = ""  # for the writer of a draft
    was_read: bool = False  # by the second reader
    needs_run: bool = False
    parts: list[str] = field(default_factory=list)  # of the question, as the answer has marked them

    @property
    def has_failed(self) -> bool:
        return self.verdict in FAILED

    @property
    def lines(self) -> tuple[Passage, ...]:
        return tuple(dict.fromkeys(Passage(it.evidence.chunk_id, runs(it.lines)) for it in self.cited))

    @property
    def marked(self) -> str:
        if not self.has_failed:
            return self.text
        body, after = self.text.rstrip(), self.text[len(self.text.rstrip()) :]
        if body.endswith("|"):  # inside a table's last cell
            body, after = body[:-1].rstrip(), f" |{after}"
        gap = "\n" if is_block(self.text) else " "
        return f"{body}{gap}**(unverified: {self.basis})**{after}"


@dataclass
class Checked:
    sentences: list[CheckedSentence] = field(default_factory=list)
    citable: set[int] = field(default_factory=set)
    rejected: list[int] = field(default_factory=list)
    absences: list[Absence] = field(default_factory=list)
    only_asked: list[str] = field(default_factory=list)  # terms that passed because the question has them
    notices: list[str] = field(default_factory=list)
    grounded: bool = False  # some sentence cites code that has its words, or reports an absence that was looked for
    names_code: bool = False  # there was something to check beyond the citations

    @property
    def answer(self) -> str:
        return keep_only("".join(sentence.marked for sentence in self.sentences), self.citable).strip()

    @property
    def cited(self) -> list[int]:
        return cited_ids(self.answer)

    @property
    def unsupported(self) -> list[Unsupported]:
        failed = (sentence for sentence in self.sentences if sentence.has_failed)
        return [Unsupported(it.text.strip(), tuple(it.terms), it.basis, it.advice) for it in failed]

    @property
    def faults(self) -> int:
        return len(self.rejected) + sum(it.has_failed for it in self.sentences) + (not self.grounded)

    def write_to(self, record: Record) -> None:
        record.answer, record.cited, record.rejected = self.answer, self.cited, self.rejected
        record.unsupported, record.absences = self.unsupported, self.absences
        record.claims = [Claim(it.text.strip(), it.verdict, it.basis, it.lines) for it in self.sentences if it.verdict]
        record.notices += self.notices
        if mended := list(dict.fromkeys(place for it in self.sentences for place in it.mended)):
            more = f" and {len(mended) - LISTED} more" if mended[LISTED:] else ""
            record.notices.append(f"Citations were mended, by adding {', '.join(mended[:LISTED])}{more}.")
        if record.cited and not self.names_code and all(claim.verdict == "matched" for claim in record.claims):
            record.notices.append("The answer names no code, so only its IDs could be checked. Read the cited code.")
        if self.only_asked:
            record.notices.append(f"Taken from the question, and not in the cited code: {listed(self.only_asked)}.")


def as_code(text: str, longest: int = 120) -> str:
    return "`" + re.sub("[`\n]", "", text)[:longest] + "`"


def listed(texts: list[str]) -> str:
    return ", ".join(as_code(text, 60) for text in texts[:LISTED])

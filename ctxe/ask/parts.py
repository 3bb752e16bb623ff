"""The parts of a question: read from the plan, and settled by the answer."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ctxe.check import wording
from ctxe.check.checked import Checked, CheckedSentence
from ctxe.query.questions import asks_many_things
from ctxe.records.record import ATTACHMENT, Goal, Record

MOST_PARTS, FACETS_OF_A_PART = 12, 3
MANY = 4
SHARED_WORDS = 0.6  # of a part's, for an answer that did not mark it
_PART = re.compile(r"^\W*P[0-9]{1,2}\b\W*(?P<part>[^|\n]+?)\s*\|(?P<facets>.*)$", re.MULTILINE)


def read_parts(plan: str) -> list[Goal]:
    """Lines such as `P1 when it expires | token expiry; session lifetime`. They are numbered anew."""
    parts = []
    for number, match in enumerate(list(_PART.finditer(plan))[:MOST_PARTS], 1):
        facets = [facet.strip(' `"')[:200] for facet in re.split("[;|]", match["facets"])]
        parts.append(Goal(match["part"][:160], id=f"P{number}", facets=tuple(filter(None, facets))[:FACETS_OF_A_PART]))
    return parts


def has_many_parts(record: Record) -> bool:
    """Such a question is read for in rounds, and at effort high in several contexts. A short one never is."""
    return record.siblings > 1 or (len(record.parts) >= MANY and asks_many_things(record.query))


def uncovered(parts: Sequence[Goal], checked: Checked) -> list[Goal]:
    """The parts of which the answer says nothing, not even that they are open."""
    if len(parts) < 2:
        return []
    said = wording.stems(checked.answer)

    def is_spoken_of(part: Goal) -> bool:
        words = wording.stems(part.part)
        return len(words & said) >= SHARED_WORDS * len(words)

    return [part for part in parts if not _sentences_of(part, checked) and not is_spoken_of(part)]


def settled(parts: Sequence[Goal], checked: Checked) -> list[Goal]:
    """Each part in the state that the answer leaves it in."""
    missing = uncovered(parts, checked)
    return [replace(part, state="open") if part in missing else _settled(part, checked) for part in parts]


def _settled(part: Goal, checked: Checked) -> Goal:
    sentences = _sentences_of(part, checked) or checked.sentences
    claims = [sentence for sentence in sentences if sentence.verdict and not sentence.has_failed]
    # A part that awaited a run is settled by what the run printed, and not by the code once more.
    has_seen_a_run = any(excerpt.evidence.kind == ATTACHMENT for claim in claims for excerpt in claim.cited)
    if any(sentence.needs_run for sentence in sentences) or (part.needs_run and not has_seen_a_run):
        return replace(part, state="open", needs_run=True)
    if not claims:
        return replace(part, state="open", needs_run=False)
    return replace(part, state="answered" if any(claim.cited for claim in claims) else "absent", needs_run=False)


def _sentences_of(part: Goal, checked: Checked) -> list[CheckedSentence]:
    return [sentence for sentence in checked.sentences if part.id in sentence.parts]

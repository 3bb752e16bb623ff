"""At effort high, the independent parts of a question are investigated side by side, each group in a small context.

An inquiry is a record of its own inside the Ask's, so it is prompted, saved and resumed like one. Each writes its own
section of the answer: handing findings to one more writer would pay for the cited code and the words a second time.
"""

from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from ctxe.query.definitions import Lead
from ctxe.query.spans import runs
from ctxe.records.record import Goal, Record, Tokens

MOST_INQUIRIES, FEWEST_PARTS = 3, 2
FILES_OF_A_FACET = 3
MOST_SHARED = 0.25  # of their files. Parts that share more are one inquiry, or their code would be paid for twice.


def groups_of(record: Record, leads: Sequence[Lead]) -> list[list[Goal]]:
    """The parts, joined while they need the same files or are too many or too small. One group means no split."""
    is_briefed = any(action.passages for action in record.briefing)
    if record.effort != "high" or is_briefed or record.follow_up:
        return [list(record.parts)]

    def files(group: list[Goal]) -> set[str]:
        facets = {record.facets.index(facet) for part in group for facet in part.facets if facet in record.facets}
        return {it.chunk.path for at in facets for it in [it for it in leads if it.facet == at][:FILES_OF_A_FACET]}

    def shared(pair: tuple[list[Goal], list[Goal]]) -> float:
        one, other = map(files, pair)
        return len(one & other) / (min(len(one), len(other)) or 1)

    groups = [[part] for part in record.parts]
    while len(groups) > 1:
        pairs = list(combinations(groups, 2))
        pair = max(pairs, key=lambda pair: (shared(pair), -len(pair[0]) - len(pair[1])))
        if shared(pair) <= MOST_SHARED:
            if small := [pair for pair in pairs if min(map(len, pair)) < FEWEST_PARTS]:
                pair = max(small, key=lambda pair: (shared(pair), -len(pair[0]) - len(pair[1])))
            elif len(groups) <= MOST_INQUIRIES:
                break
        joined = [part for part in record.parts if part in pair[0] or part in pair[1]]
        groups = [joined if group is pair[0] else group for group in groups if group is not pair[1]]
    return groups


def inquiry_into(parts: list[Goal], record: Record, count: int) -> Record:
    facets = [facet for part in parts for facet in part.facets]
    return replace(
        record, parts=parts, facets=facets, rounds=[], tokens=Tokens(), notices=[], inquiries=[], siblings=count
    )


def gather(record: Record) -> None:
    """Make the finished inquiries' evidence, rounds and sections the record's own."""
    evidence = record.by_id()
    for inquiry in record.inquiries:
        for item in inquiry.evidence:
            known = evidence.get(item.chunk_id, item)
            shown = (
                runs([*known.shown_lines(), *item.shown_lines()])
                if known.start_line == item.start_line
                else known.shown
            )
            evidence[item.chunk_id] = replace(known, shown=shown, direct=known.direct or item.direct)
        for past in inquiry.rounds:
            record.rounds.append(replace(past, number=len(record.rounds) + 1))
        record.limit, record.cut_off = record.limit or inquiry.limit, record.cut_off or inquiry.cut_off
    record.evidence = list(evidence.values())
    record.draft, record.inquiries = "\n\n".join(inquiry.draft for inquiry in record.inquiries), []

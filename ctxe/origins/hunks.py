"""The difference between two versions of a file. The originals are compared, and the masked lines are shown."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxe.indexing.long_lines import without_long_lines
from ctxe.indexing.text import split_lines
from ctxe.languages import language_of
from ctxe.models import gate

CONTEXT = 3  # lines
HEADING_CHARACTERS = 80
MOST_CELLS = 100_000_000  # the best alignment takes a bit of memory for each pair of lines

Row = tuple[str, int, int]  # a sign, and how many old and new lines come before it


@dataclass(frozen=True)
class Text:
    path: str
    lines: Sequence[str]

    @classmethod
    def of(cls, path: str, text: str) -> "Text":
        """With a note in the place of each line that the index leaves out for its length."""
        return cls(path, split_lines(without_long_lines(text, language_of(path, text))))


def hunks_of(old: Text, new: Text, ranges: Sequence[tuple[range, range]] = ()) -> list[str]:
    """With ranges, each pair of them is one hunk."""
    if ranges:
        groups = [list(_rows(old.lines, new.lines, *_within(pair, old, new))) for pair in ranges]
    else:
        groups = _around_changes(list(_rows(old.lines, new.lines, range(len(old.lines)), range(len(new.lines)))))
    if not (groups := [rows for rows in groups if rows]):
        return []
    headings = [-1] * len(groups) if ranges else _headings(old.lines, [rows[0][1] for rows in groups])
    before = _masked(old, [*(at for at in headings if at >= 0), *(row[1] for rows in groups for row in rows)])
    after = _masked(new, [row[2] for rows in groups for row in rows])
    return [_hunk(rows, before.get(at, ""), before, after) for rows, at in zip(groups, headings, strict=True)]


def matching_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of the lines that stayed, in order.

    Lines that occur once on each side cut the job into small ones, as in patience diff, so the time grows with the
    length. In difflib it grows with the square where many lines are alike, as in a lock file.
    """
    from rapidfuzz.distance import Indel, Levenshtein

    old_start = new_start = 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        if old_start < old_end and new_start < new_end:
            measure = Indel if (old_end - old_start) * (new_end - new_start) <= MOST_CELLS else Levenshtein
            for block in measure.opcodes(old[old_start:old_end], new[new_start:new_end]).as_matching_blocks():
                yield from ((old_start + block.a + at, new_start + block.b + at) for at in range(block.size))
        if old_end < len(old):
            yield old_end, new_end
        old_start, new_start = old_end + 1, new_end + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The most lines that occur once on each side, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    position = {line: at for at, line in enumerate(new) if in_new[line] == in_old[line] == 1}
    pairs = [(at, position[line]) for at, line in enumerate(old) if line in position]
    ends: list[int] = []  # of the best chain of each length: its last pair
    previous = []
    for number, (_, at) in enumerate(pairs):
        length = bisect_left(ends, at, key=lambda end: pairs[end][1])
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [number]
    chain, number = [], ends[-1] if ends else -1
    while number >= 0:
        chain.append(pairs[number])
        number = previous[number]
    return chain[::-1]


def _within(pair: tuple[range, range], old: Text, new: Text) -> tuple[range, range]:
    return range(len(old.lines))[pair[0].start : pair[0].stop], range(len(new.lines))[pair[1].start : pair[1].stop]


def _rows(old: Sequence[str], new: Sequence[str], before: range, after: range) -> Iterator[Row]:
    same = matching_lines(old[before.start : before.stop], new[after.start : after.stop])
    old_at, new_at = before.start, after.start
    for old_end, new_end in [*((before[a], after[b]) for a, b in same), (before.stop, after.stop)]:
        yield from (("-", at, new_at) for at in range(old_at, old_end))
        yield from (("+", old_end, at) for at in range(new_at, new_end))
        if old_end < before.stop:
            yield " ", old_end, new_end
        old_at, new_at = old_end + 1, new_end + 1


def _around_changes(rows: list[Row]) -> list[list[Row]]:
    bounds: list[list[int]] = []
    for at in (at for at, row in enumerate(rows) if row[0] != " "):
        if bounds and at - CONTEXT <= bounds[-1][1]:
            bounds[-1][1] = at + CONTEXT + 1
        else:
            bounds.append([max(0, at - CONTEXT), at + CONTEXT + 1])
    return [rows[start:end] for start, end in bounds]


def _headings(lines: Sequence[str], starts: list[int]) -> list[int]:
    """As in git: above each start, the nearest line that begins with a word, or -1."""
    tops = [at for at, line in enumerate(lines[: max(starts)]) if line[:1].isalpha() or line.startswith(("_", "$"))]
    return [tops[above - 1] if (above := bisect_left(tops, start)) else -1 for start in starts]


def _masked(text: Text, wanted: list[int]) -> dict[int, str]:
    return dict(enumerate(gate.file_lines(text.lines, text.path, min(wanted), max(wanted) + 1), min(wanted)))


def _hunk(rows: list[Row], heading: str, before: dict[int, str], after: dict[int, str]) -> str:
    lines = []
    for sign, old_at, new_at in rows:
        if sign == " ":  # a line that stayed is a secret if either version shows it to be one
            masked = {line for line in (before[old_at], after[new_at]) if gate.MASK in line}
            lines.append(f" {gate.MASK if len(masked) > 1 else masked.pop() if masked else after[new_at]}")
        else:
            lines.append(sign + (before[old_at] if sign == "-" else after[new_at]))
    old_count, new_count = (sum(row[0] != other for row in rows) for other in "+-")
    place = f"-{rows[0][1] + bool(old_count)},{old_count} +{rows[0][2] + bool(new_count)},{new_count}"
    return "\n".join([f"@@ {place} @@ {heading[:HEADING_CHARACTERS]}".rstrip(), *lines])

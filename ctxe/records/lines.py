"""Following some lines of a file through an edit."""

import difflib
import textwrap
from collections.abc import Iterable, Sequence

import xxhash

from ctxe.query.packing import is_slight

CONTEXT = 10  # lines on each side, which tell where lines were when none of them is left
SLACK = 60  # lines that an edit may add among them. What is further off is a look-alike.
MOST_DIFF_LINES = 40


def digest_of(lines: Sequence[str]) -> str:
    """It stays the same when the lines are indented together, or lose the spaces at their ends."""
    text = textwrap.dedent("\n".join(line.rstrip() for line in lines))
    return xxhash.xxh3_64_hexdigest(text.encode(errors="replace"))[:12]


def copies(lines: Sequence[str], length: int, digest: str, among: Iterable[int] | None = None) -> list[int]:
    """The number of each line at which so many lines with this digest start. among limits the starts that are tried."""
    starts = (at for at in (range(1, len(lines) + 1) if among is None else among) if 0 < at <= len(lines) - length + 1)
    return [start for start in starts if digest_of(lines[start - 1 : start - 1 + length]) == digest]


def follow(old: Sequence[str], new: Sequence[str], first: int, last: int) -> tuple[int, int] | None:
    """The first and the last line of what old's lines have become in new. None if nothing has taken their place."""
    top = max(0, first - 1 - CONTEXT)
    before, after = ([line.strip() for line in lines] for lines in (old[top : last + CONTEXT], new))
    blocks = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    blocks = [it for it in blocks if not all(map(is_slight, before[it.a : it.a + it.size]))]
    if not blocks:
        return None
    start, stop = first - 1 - top, last - top
    inside = [it for it in blocks if it.a < stop and start < it.a + it.size]
    main = max(inside or blocks, key=lambda it: it.size)
    near = [it for it in blocks if abs(it.b - it.a - main.b + main.a) <= SLACK]
    opening = next((it for it in reversed(near) if it.a <= start), near[0])
    closing = next((it for it in near if it.a + it.size >= stop), near[-1])
    first, last = max(1, start + opening.b - opening.a + 1), min(len(new), stop + closing.b - closing.a)
    return (first, last) if first <= last else None


def diff(old: Sequence[str], new: Sequence[str]) -> str:
    """The lines that differ, with one on each side."""
    found = list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]
    found = ["..." if line.startswith("@@") else line for line in found]
    more = [f"... and {len(found) - MOST_DIFF_LINES} more lines"] if found[MOST_DIFF_LINES:] else []
    return "\n".join([*found[:MOST_DIFF_LINES], *more])

"""An attached text: the groups of its lines that repeat, and the lines that tell most."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile

from ctxe.indexing import terms
from ctxe.query.packing import within
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import LONGEST_LINE

FEWEST_REPEATS = 3
MOST_WORDS = 30  # of a question
FIRST_LINES, LAST_LINES, REACH = 2, 4, 2
TRACE_LINES, LONGEST_TRACE = 14, 120  # that are shown, and that are read for their frames
# What a line is worth. A word of the question is worth up to 1, by its rarity here.
FAILURE, WARNING, AT_AN_END, NEAR, IN_A_TRACE = 2.0, 0.8, 0.7, 0.4, 0.8
LEAST_SHARE = 0.25  # of the best line's worth
MOST_CENTRES = 200  # lines whose surroundings are weighed too

_SETTINGS = re.compile(r"(?:^|\.)(?:ya?ml|toml|ini|conf|cfg|env|properties|xml|diff|patch)$")
_NUMBER = re.compile(r"[0-9][0-9a-fA-Fx.:,+-]*")
_ID = re.compile(r"\b[a-fA-F-]+0|(?<=0)(?: ?[TZ]|[nµum]?s\b)|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b")
# An HTTP status is a number too, but a 500 must not hide among 200s.
_STATUS = re.compile(
    r"""(?:HTTP/[\d.]+\\?"? |(?:status|[cC]ode)\\?"?[=: ]+"?|\| |(?:GET|POST|PUT|DELETE) \S+ )([1-5]\d\d)\b"""
)
_FAILURE = re.compile(r"error|exception|traceback|panic|fatal|fail|\berr\b|severe|critical|assert|denied|refused|^e  ")
_WARNING = re.compile(r"warn|timeout|timed out|cannot|could not|unable|invalid|retry")
_NO_FAILURE = re.compile(
    r"""\b(?:0|no) (?:errors?|fail\w+)|(?:err\w*|fail\w*)"?[=:] ?"?(?:0\b|null|<?nil|none|false)"""
)
_HAS_PASSED = re.compile(r"\bpassed\b(?!.*fail)|\.\.\. ok$|^\W*(?:ok|pass|run)\b|^\s*[✓✔]")
_OF_A_TRACE = re.compile(r"\s+\S|Caused by|goroutine |\S+\(.*\)$|#\d+ |E |> ")
_ASKING = frozenset("what when where which does this that with from have there about here then they were".split())


class Printout:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.lines = name, text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1]

    @cached_property
    def groups(self) -> list[list[int]]:
        """The numbers of the lines that are the same but for times and numbers. Every line with text is in one."""
        numbered = [(number, line) for number, line in enumerate(self.lines, 1) if line.strip()]
        # In settings each number matters, and so does the place of each line.
        if _SETTINGS.search(self.name) or self.lines[0].strip() in ("{", "["):
            return [[number] for number, _ in numbered]
        by_shape: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, line in numbered:
            shape = _NUMBER.sub("0", line[: 5 * LONGEST_LINE])
            by_shape[shape, *_STATUS.findall(line[: 5 * LONGEST_LINE])].append(number)
        merged: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for (shape, *statuses), numbers in by_shape.items():
            merged[re.sub("0+", "0", " ".join(_ID.sub("0", shape).split())), *statuses] += numbers
        repeated = [sorted(numbers) for numbers in merged.values() if len(numbers) >= FEWEST_REPEATS]
        return sorted(
            repeated + [[at] for numbers in merged.values() if len(numbers) < FEWEST_REPEATS for at in numbers]
        )

    @cached_property
    def group_of(self) -> dict[int, list[int]]:
        return {number: group for group in self.groups for number in group}

    def repeats(self, number: int) -> int:
        return len(self.group_of.get(number, ()))

    def without_repeats(self, numbers: Iterable[int]) -> list[int]:
        """The first of these lines from each group."""
        first: dict[int, int] = {}
        for number in numbers:
            first.setdefault(self.group_of.get(number, [number])[0], number)
        return list(first.values())

    def grep(self, pattern: str, *, literal: bool = False, ignore_case: bool = False) -> dict[int, str]:
        """What matches in each line, by its number. RE2 takes linear time, whatever a model writes."""
        import re2

        options = re2.Options()
        options.literal, options.case_sensitive, options.log_errors = literal, not ignore_case, False
        try:
            expression = re2.compile(pattern, options)
        except re2.error:
            raise InvalidParams(f"{pattern!r} is not an RE2 regex. Correct it.", pattern=pattern) from None
        return {number: hit[0] for number, line in enumerate(self.lines, 1) if (hit := expression.search(line))}

    def ranked(self, question: str) -> dict[int, float]:
        """A line of each group with its worth, best first: failures, the question's words, and what is near them."""
        asked = self.matching(question)
        worth = {}
        for group in self.groups:
            number = max(group, key=lambda at: asked.get(at, 0))
            worth[number] = asked.get(number, 0) + _alarm(self.line(number))
        for centre in sorted((at for at in worth if worth[at]), key=lambda at: -worth[at])[:MOST_CENTRES]:
            own = asked.get(centre, 0) + _alarm(self.line(centre))
            for number, share in self._surroundings(centre):
                worth[number] = max(worth.get(number, 0), own * share)
        count = len(self.lines)
        for number in {*range(1, FIRST_LINES + 1), *range(count - LAST_LINES + 1, count + 1)} & self.group_of.keys():
            worth[number] = worth.get(number, 0) + AT_AN_END
        # Of equals the earliest comes first, since the later failures follow from it as a rule.
        return {at: worth[at] for at in self.without_repeats(sorted(worth, key=lambda at: (-worth[at], at)))}

    def fitting(self, ranked: dict[int, float], budget: int) -> list[int]:
        """Best first. Lines that are worth little are shown only if that leaves none out."""

        def cost(number: int) -> int:
            return min(len(self.line(number)), LONGEST_LINE) + 12

        if len(kept := within(ranked, cost, budget)) == len(ranked):
            return kept
        return [number for number in kept if ranked[number] > LEAST_SHARE * ranked[kept[0]]]

    def trace_around(self, centre: int) -> list[str]:
        """A line with all of the stack trace before or after it."""
        numbers = [*reversed(self._trace(centre, -1, LONGEST_TRACE)), centre, *self._trace(centre, 1, LONGEST_TRACE)]
        return [self.line(number) for number in numbers]

    def _trace(self, centre: int, step: int, most: int) -> list[int]:
        numbers = (at for at in range(centre + step, centre + step * (most + 1), step) if at in self.group_of)
        return list(takewhile(lambda at: _OF_A_TRACE.match(self.line(at)[:LONGEST_LINE]), numbers))

    def matching(self, question: str) -> dict[int, float]:
        """The lines that have any of its words, with what those are worth."""
        worth: dict[int, float] = defaultdict(float)
        lowered = [line.lower() for line in self.lines]
        for word in sought_in(question)[:MOST_WORDS]:
            numbers = [number for number, line in enumerate(lowered, 1) if word in line]
            rarity = 1 - math.log(len(numbers) or 1) / math.log(len(lowered) + 1)
            for number in numbers:
                worth[number] += rarity**2
        return dict(worth)

    def _surroundings(self, centre: int) -> list[tuple[int, float]]:
        """Its neighbours, and the stack trace before or after it, each with its share of the centre's worth."""
        near = [(at, NEAR / abs(at - centre)) for at in range(centre - REACH, centre + REACH + 1) if at != centre]
        for at in (*self._trace(centre, -1, TRACE_LINES), *self._trace(centre, 1, TRACE_LINES)):
            near.append((at, IN_A_TRACE / (1 + abs(at - centre) / 8)))
        return [(at, share) for at, share in near if at in self.group_of]


def sought_in(text: str) -> list[str]:
    """What to look for in lower-case lines, longest first. A stem finds a word's other forms."""
    words = dict.fromkeys(word.lower() for word in terms.words(text) if len(word) > 3 - word.isdigit())
    stems = (stem if word.startswith(stem := terms.stem(word)) else word for word in words if word not in _ASKING)
    return sorted(dict.fromkeys(stems), key=len, reverse=True)


def clipped(line: str, sought: Sequence[str], width: int) -> str:
    """A line that is too long, as its start and what stands around the things that are sought in it."""
    if len(line) <= width:
        return line
    lowered, kept = line.lower(), [(0, width // 4)]
    for start in (lowered.find(word.lower()) for word in sought):
        is_new = start >= 0 and not any(first <= start <= last - 30 for first, last in kept)
        if is_new and (room := width - sum(last - first + 1 for first, last in kept)) > 80:
            kept.append((max(0, start - 30), start - 30 + min(room - 1, 140)))
    if max(last for _, last in kept) < width:
        return f"{line[: width - 1]}…"
    pieces, done = [], 0
    for first, last in sorted(kept):
        pieces.append(("…" if first > done else "") + line[max(first, done) : last])
        done = max(done, last)
    return "".join(pieces) + ("…" if done < len(line) else "")


def _alarm(line: str) -> float:
    lowered = line[: 3 * LONGEST_LINE].lower()
    if status := _STATUS.search(line[:LONGEST_LINE]):
        lowered += {"5": " error", "4": " warn"}.get(status[1][0], "")
    if _FAILURE.search(lowered) and _FAILURE.search(_NO_FAILURE.sub("", lowered)) and not _HAS_PASSED.search(lowered):
        return FAILURE
    return WARNING if _WARNING.search(lowered) else 0.0

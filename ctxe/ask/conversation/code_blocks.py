"""Writing evidence into a prompt, within a budget.

Only ctxe starts a line with a header. Every line from the repository starts with a bar or a line number, and
cannot break out of its line, so no comment or file name can pass for a header or a turn of the conversation.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from ctxe.query.packing import compact, first_lines, size
from ctxe.query.spans import runs
from ctxe.records.record import Action, Evidence, Passage
from ctxe.system.terminal import one_line

SMALLEST_EXCERPT = 500  # bytes; a shorter start of a definition tells the model less than its name does
LONG_RUN = 12  # lines; a shorter run that was shown before is shown again, so that no condition goes missing
NAME_BYTES, NAMES_IN_A_LINE = 60, 10
NAMES_SHARE = 0.2  # of a budget, kept for naming what there is no room to show


def place(item: Evidence) -> str:
    origin = f" ({item.origin_label})" if item.origin else ""
    return one_line(f"{item.path}:{item.start_line}-{item.end_line} {item.symbol}".rstrip() + origin)


def describe(action: Action, longest: int) -> str:
    values = [
        ", ".join(map(str, value)) if isinstance(value, list) else str(value) for value in action.arguments.values()
    ]
    return one_line(" ".join([action.name, *values]), longest)


class CodeBlocks:
    """Writes one prompt's evidence. It remembers what it has shown and named, so that little is paid for twice."""

    def __init__(self, evidence: Mapping[int, Evidence]) -> None:
        self.evidence = evidence
        self.shown: dict[int, set[int]] = defaultdict(set)
        self.named: set[int] = set()
        self._last_path = ""

    def demand(self, passages: Sequence[Passage], *, requested: bool = False) -> int:
        """About how many bytes it would take to show all of these."""
        bodies = (line for passage in passages for _, line in self._body(passage, requested))
        return sum(size(self._name(passage)) + 10 for passage in passages) + sum(map(size, bodies))

    def write(self, passages: Sequence[Passage], budget: int, *, requested: bool = False) -> str:
        """Bodies in order while they fit, then names, then a count.

        Code that the model has requested by name is shown even if it was shown before, and says so if it has no room.
        """
        reserve = 0 if self.demand(passages, requested=requested) <= budget else int(budget * NAMES_SHARE)
        reserve = min(reserve, NAME_BYTES * len(passages)) if requested else reserve
        blocks: list[str] = []
        no_room: list[Passage] = []
        only_named: list[Passage] = []
        left = budget - reserve
        for passage in passages:
            if not self._body(passage, requested):
                if passage.note or passage.spans or passage.chunk_id not in self.named:
                    only_named.append(passage)
            # Once one has had no room, a smaller one after it may fit. That matters only if it was asked for.
            elif (requested or not no_room) and (block := self._block(passage, left, requested)):
                blocks.append(block)
                left -= size(block)
            else:
                no_room.append(passage)
        if requested and no_room:
            blocks.append(f"No room for {', '.join(str(it.chunk_id) for it in no_room)}: read them again.")
            left -= size(blocks[-1])
        names = self._write_names([*no_room, *only_named], left + reserve - (40 if reserve else 0))
        if passages and not blocks and not names:
            return "All of these are named above."
        return "\n".join([*blocks, *names])

    def _write_names(self, passages: Sequence[Passage], budget: int) -> list[str]:
        groups = self._in_lines(passages)
        names = first_lines(map(self._names, groups), budget)
        self.named.update(passage.chunk_id for group in groups[: len(names)] for passage in group)
        if left_out := sum(map(len, groups[len(names) :])):
            names.append(f"({left_out} more left out)")
        return names

    def _in_lines(self, passages: Sequence[Passage]) -> list[list[Passage]]:
        """What was shown above shares a line, and so do neighbours in one file."""

        def key(passage: Passage) -> object:
            item = self.evidence[passage.chunk_id]
            return passage if passage.note else self._was_shown(passage) or (item.path, item.origin_label)

        groups = (list(group) for _, group in groupby(passages, key))
        return [group[at : at + NAMES_IN_A_LINE] for group in groups for at in range(0, len(group), NAMES_IN_A_LINE)]

    def _names(self, group: Sequence[Passage]) -> str:
        first, *rest = (self.evidence[passage.chunk_id] for passage in group)
        if rest and self._was_shown(group[0]):
            return f"Shown above: {''.join(f'[{item.chunk_id}]' for item in (first, *rest))}"
        others = (f"({it.chunk_id}) {one_line(it.symbol or f'{it.start_line}-{it.end_line}')}" for it in rest)
        return "; ".join([self._name(group[0]), *others])

    def _was_shown(self, passage: Passage) -> bool:
        return bool(passage.spans) and self.shown.get(passage.chunk_id, set()).issuperset(_numbers(passage))

    def _name(self, passage: Passage) -> str:
        item = self.evidence[passage.chunk_id]
        if self._was_shown(passage):
            return f"[{item.chunk_id}] {one_line(item.symbol or item.path)}, shown above{_aside(passage)}"
        return f"({item.chunk_id}) {place(item)}{_aside(passage)}"

    def _body(self, passage: Passage, requested: bool) -> list[tuple[int, str]]:
        """Each line to write, with its number (0 for a gap's mark). After an unmarked gap, a line is numbered."""
        item, numbers = self.evidence[passage.chunk_id], _numbers(passage)
        repeats = self.shown.get(item.chunk_id, set()).intersection(numbers)
        if len(repeats) == len(numbers) and not requested:
            return []
        long_runs = {first: last for first, last in runs(repeats) if last - first + 1 >= LONG_RUN}
        source = dict(enumerate(item.content.split("\n"), item.start_line))
        texts = compact({number: source[number] for number in numbers})
        left_out = dict(runs(source.keys() - texts.keys())) if passage.is_window and texts else {}
        body, written_to = [], item.start_line - 1
        for number in source:
            if number in left_out:
                body.append((0, f"(lines {number}-{left_out[number]} left out)"))
            elif number in long_runs:
                written_to = long_runs[number]
                body.append((number, f"(lines {number}-{written_to} are shown above)"))
            elif number in texts and number > written_to:
                after_a_gap = len(numbers) < len(source) and number - 1 not in texts and not left_out
                body.append((number, f"{number if after_a_gap else ''}|{one_line(texts[number])}"))
        return body

    def _block(self, passage: Passage, budget: int, requested: bool) -> str:
        body, item = self._body(passage, requested), self.evidence[passage.chunk_id]
        # The next block of the same file does without its folders.
        where = place(item).removeprefix(item.path.rpartition("/")[0] + "/" if item.path == self._last_path else "")
        header = f"[{item.chunk_id}] {where}{_aside(passage)}"
        lines = [line for _, line in body]
        if size("\n".join([header, *lines])) > budget:
            if budget < SMALLEST_EXCERPT or not (lines := first_lines(lines, budget - size(header) - 40)):
                return ""
            body = body[: len(lines)]
            lines.append(f"(no room for the lines after {max(number for number, _ in body) or item.start_line})")
        self.shown[item.chunk_id].update(number for number, _ in body if number)
        self.named.add(item.chunk_id)
        self._last_path = item.path
        return "\n".join([header, *lines])


def _numbers(passage: Passage) -> list[int]:
    return [number for first, last in passage.spans for number in range(first, last + 1)]


def _aside(passage: Passage) -> str:
    return f" ({one_line(passage.note, 240)})" if passage.note else ""

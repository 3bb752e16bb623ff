"""Reading and searching an attachment. Its lines become evidence in small pieces, so the record stays small."""

import re
from collections.abc import Sequence

from ctxe.ask.lookups import Found
from ctxe.indexing.view import Index
from ctxe.query.grep import portable
from ctxe.query.logs.printout import Printout, clipped, sought_in
from ctxe.query.logs.writers import Writer, writers_of
from ctxe.query.packing import within
from ctxe.query.spans import Origin, Span, runs
from ctxe.query.windows import with_conditions
from ctxe.records.evidence import Collector
from ctxe.records.record import ATTACHMENT, Passage
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import LONGEST_LINE

PIECE_LINES, WIDEST_GAP = 30, 8  # lines that lie closer share a piece, and so a heading
READ_BYTES, GREP_BYTES, GLIMPSE_BYTES = 8000, 5000, 1000
FEW_MATCHES, AROUND = 6, 2  # so few come with so many lines on each side
MANY_REPEATS = 10  # from here on, it is also said where they begin and end
FOLLOWED_LINES, FOLLOWED_WRITERS = 8, 4
OVERLAP = 40  # characters that the parts of one long line share, so that no name is cut in both
_RANGE = re.compile(r"(?P<name>.+?)(?::L?(?P<first>[0-9]{1,9})(?:-L?(?P<last>[0-9]{1,9}))?)?")


def pieces(
    found: Collector, text: Printout, numbers: Sequence[int], sought: Sequence[str] = (), width: int = LONGEST_LINE
) -> list[Passage]:
    """These lines in their order. A piece's name counts their repeats, so an answer can cite that too."""
    groups: list[list[int]] = []
    for number in sorted(set(numbers)):
        if groups and number - groups[-1][-1] <= WIDEST_GAP and number - groups[-1][0] < PIECE_LINES:
            groups[-1].append(number)
        else:
            groups.append([number])
    passages = []
    for group in groups:
        lines = [clipped(text.line(number), sought, width) for number in range(group[0], group[-1] + 1)]
        counts = [_count(text, at) for at in text.without_repeats(group) if text.repeats(at) > 1]
        chunk_id = _piece(found, text, group[0], lines, f"line {', '.join(counts)}" if counts else "").chunk_id
        passages.append(Passage(chunk_id, runs(group)))
    return passages


def _count(text: Printout, number: int) -> str:
    alike = text.group_of[number]
    return f"{number} ×{len(alike)}" + (f" in {alike[0]}-{alike[-1]}" if len(alike) >= MANY_REPEATS else "")


def repeats_in(title: str) -> dict[int, int]:
    """The counts in a piece's name, by line."""
    return {int(line): int(count) for line, count in re.findall(r"([0-9]+) ×([0-9]+)", title)}


def _piece(found: Collector, text: Printout, first: int, lines: list[str], title: str) -> Passage:
    span = Span(text.name, first, first + len(lines) - 1, origin=Origin(ATTACHMENT, text.name))
    return found.outside(span, lines, kind=ATTACHMENT, symbol=title, reason="attached to the question")


def read(index: Index, found: Collector, target: str) -> Found | None:
    """None if target names no attachment. A range comes as it is, and the whole without its repeats."""
    if not (asked := _RANGE.fullmatch(target)) or not (text := found.attached.get(asked["name"])):
        return None
    count = len(text.lines)
    first, last = int(asked["first"] or 1), min(int(asked["last"] or asked["first"] or count), count)
    if not 1 <= first <= last:
        raise InvalidParams(f"{text.name} has lines 1-{count}, and {target} is not a range of them.")
    if first == last and len(text.line(first)) > LONGEST_LINE:
        return _long_line(found, text, first)
    wanted = list(range(first, last + 1))
    if len(_fitting(text, wanted, READ_BYTES)) < len(wanted):
        wanted = text.without_repeats(number for number in wanted if number in text.group_of)
    shown = _fitting(text, wanted, READ_BYTES)
    words = [f"Lines of {text.name} that repeat are shown once."] if len(wanted) <= last - first else []
    words += [f"Read on from {text.name}:{wanted[len(shown)]}."] if len(shown) < len(wanted) else []
    return " ".join(words), pieces(found, text, shown) + (
        _followed(index, found, text, shown) if asked["first"] else []
    )


def _long_line(found: Collector, text: Printout, number: int) -> Found:
    line = text.line(number)
    starts = range(0, min(len(line), READ_BYTES) - OVERLAP, LONGEST_LINE - OVERLAP)
    parts = [_piece(found, text, number, [line[at : at + LONGEST_LINE]], f"from character {at + 1}") for at in starts]
    return f"That line has {len(line):,} characters: grep for the rest." if len(line) > READ_BYTES else "", parts


def grep(index: Index, found: Collector, text: Printout, pattern: str, budget: int = GREP_BYTES) -> Found:
    try:
        matches = text.grep(portable(pattern), ignore_case=pattern.islower())
    except InvalidParams:
        matches = text.grep(pattern, literal=True, ignore_case=pattern.islower())
    if not matches:
        return f"No line of {text.name} matches.", []
    # The last one tells for how long it went on.
    distinct = list(matches) if len(matches) <= FEW_MATCHES else [*text.without_repeats(matches), max(matches)]
    shown = _fitting(text, list(dict.fromkeys(distinct)), budget)
    left_out = "Repeats are left out." if distinct[-1] in shown else f"Those after line {shown[-1]} are left out."
    words = f"{len(matches):,} lines of {text.name} match. {left_out}" if matches.keys() - shown else ""
    around = [at + step for at in shown for step in range(-AROUND, AROUND + 1) if len(shown) <= FEW_MATCHES]
    numbers = _fitting(text, list(dict.fromkeys([*shown, *(at for at in around if at in text.group_of)])), budget)
    sought = list(dict.fromkeys(matches[number] for number in shown))
    return words, pieces(found, text, numbers, sought) + _followed(index, found, text, shown)


def search(index: Index, found: Collector, text: Printout, query: str) -> Found:
    worth = text.matching(query)
    shown = _fitting(text, text.without_repeats(sorted(worth, key=lambda number: -worth[number])), GREP_BYTES // 2)
    words = f"The best {len(shown)} of the {len(worth):,} lines of {text.name} that have any of those words."
    return words, pieces(found, text, shown, sought_in(query)) + _followed(index, found, text, shown[:FEW_MATCHES])


def _fitting(text: Printout, numbers: list[int], budget: int) -> list[int]:
    return within(numbers, lambda number: min(len(text.line(number)), LONGEST_LINE) + 12, budget)


def _followed(index: Index, found: Collector, text: Printout, numbers: list[int]) -> list[Passage]:
    """The statements that wrote a few lines."""
    distinct = text.without_repeats(numbers)
    written = list(who_wrote(index, text, distinct).items()) if len(distinct) <= FOLLOWED_LINES else []
    return [statement(found, writer, f"writes {text.name}:{number}") for writer, number in written[:FOLLOWED_WRITERS]]


def who_wrote(index: Index, text: Printout, numbers: Sequence[int]) -> dict[Writer, int]:
    """Each statement with the first of these lines that it wrote, in their order."""
    written: dict[Writer, int] = {}
    for number, writers in zip(numbers, writers_of(index, [text.line(at) for at in numbers]), strict=True):
        for writer in writers:
            written.setdefault(writer, number)
    return written


def statement(found: Collector, writer: Writer, reason: str) -> Passage:
    """With the conditions under which it runs."""
    source = dict(enumerate(writer.chunk.content.split("\n"), writer.chunk.start_line))
    own = range(writer.first_line, min(writer.last_line, writer.first_line + PIECE_LINES // 3) + 1)
    return found.lines(writer.chunk, with_conditions(source, own), reason, note=reason)

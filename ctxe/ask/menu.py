"""The candidates by name, for the model to choose from, and the code of those that it chooses."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.query.bridges import line_scores
from ctxe.query.calls import calls_among
from ctxe.query.definitions import CHANGED, HANDLES_A_URL, SHOWS_A_TEXT, WRITES, Lead, is_in_a_test_module
from ctxe.query.packing import compact, is_slight, shares, size, within
from ctxe.query.places import IMPORT
from ctxe.query.spans import Span
from ctxe.query.symbols import symbols_of_chunks
from ctxe.query.uses import is_test
from ctxe.query.windows import window
from ctxe.records.evidence import Collector, ShownText
from ctxe.records.record import Passage
from ctxe.store.rows import Chunk
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.system.terminal import one_line

MOST_ENTRIES = 110
WHOLE_LINES = 400  # the parts of a longer function are offered one by one
WHOLE_TYPE_LINES = 40  # and a longer type is offered without its methods, unless it is an interface
HINT_CHARACTERS = 48
LARGEST_WINDOW = 9000  # bytes; more of one definition is seldom needed
# For what nobody chose: the windows of the likeliest entries and of the rest, and the least share of the best chance.
LIKELY_WINDOW, OTHER_WINDOW, LIKELY_CHANCE, LEAST_CHANCE = 5000, 2200, 0.4, 0.01
SIZE_COST = 0.4
LINE_BYTES, ENTRY_BYTES = 4, 45  # for a line's number, and for an entry's share of a heading
MOST_MEMBERS = 30
MOST_TESTS = 8
MOST_LED_TO, MOST_NAMED = 2, 6


@dataclass(frozen=True)
class Entry:
    chunk: Chunk  # the part that matched best. Its ID stands for the entry.
    span: Span  # what choosing it reads
    definition: Symbol | None
    chance: float
    facet: int  # the one that it matches best
    hint: str  # its best line, where its name does not say what matched


class Menu:
    def __init__(self, index: Index, leads: Sequence[Lead], worth: Mapping[str, float]) -> None:
        self.worth, text = worth, ShownText(index)
        self.notes = {lead.chunk.id: lead.reason for lead in leads if lead.reason.startswith((CHANGED, WRITES))}
        self.led_to = {lead.chunk.id for lead in leads if lead.reason in (HANDLES_A_URL, SHOWS_A_TEXT)}
        self.in_facets = {lead.chunk.id for lead in leads if lead.is_in_a_facet}
        offered = _worth_offering(index, leads[: 3 * MOST_ENTRIES])
        by_span: dict[Span, Entry] = {}
        slight = []
        for lead, symbol in zip(offered, symbols_of_chunks(index, [lead.chunk for lead in offered]), strict=True):
            span = offered_span(lead.chunk, symbol)
            hint = "" if span.symbol else self._best_line(text.of(lead.chunk))
            entry = Entry(lead.chunk, span, symbol, lead.chance, lead.facet, hint)
            if _is_stub(lead.chunk) or IMPORT.match(entry.hint):
                slight.append(entry)
            else:
                by_span.setdefault(span, entry)
        entries = list(by_span.values()) or slight
        self.in_turn = [entry.chunk.id for entry in _in_turn(entries)[:MOST_ENTRIES]]
        self.entries = {entry.chunk.id: entry for entry in entries if entry.chunk.id in self.in_turn}  # likeliest first
        self.calls = calls_among(index, {key: entry.span for key, entry in self.entries.items()})

    def text(self, budget: int, without: Collection[int] = ()) -> str:
        """As many of the best entries as fit, a line for each file."""
        shown = [key for key in self.in_turn if key not in without]
        while size(text := self._text(shown)) > budget and len(shown) > 1:
            del shown[-max(1, len(shown) // 20) :]
        return text

    def _text(self, shown: list[int]) -> str:
        by_file: dict[str, list[Entry]] = defaultdict(list)
        for key in shown:
            by_file[self.entries[key].span.path].append(self.entries[key])
        lines = []
        for path, entries in by_file.items():
            entries.sort(key=lambda entry: entry.span.start_line)
            lines.append(f"|{_short(path)}: {'; '.join(self._describe(entry, shown) for entry in entries)}")
        return "\n".join(one_line(line, 4000) for line in lines)

    def _describe(self, entry: Entry, shown: list[int]) -> str:
        file_stem = entry.span.path.rpartition("/")[2].partition(".")[0]
        name = entry.chunk.symbol.removeprefix(f"{file_stem}.")[:60]
        callees = [str(callee) for caller, callee in self.calls if caller == entry.chunk.id and callee in shown]
        words = [f"#{entry.chunk.id}", name, f"{len(entry.span.lines)}L"]
        if entry.chunk.id in self.notes:
            words.append(f"({self.notes[entry.chunk.id]})")
        if entry.hint:
            words.append(f"`{entry.hint}`")
        if callees:
            words.append(f">{','.join(callees[:4])}")
        return " ".join(filter(None, words))

    def _best_line(self, masked: str) -> str:
        lines = masked.split("\n")  # masked first, since a secret that is cut short is no longer known
        scores = line_scores(lines, self.worth)
        return " ".join(lines[scores.index(max(scores))].split())[:HINT_CHARACTERS]

    def read(self, index: Index, found: Collector, chosen: Sequence[int], budget: int) -> list[Passage]:
        """The chosen entries' code. Short ones come whole, and the long ones share what is left as windows."""
        entries = [self.entries[key] for key in chosen]
        parts = [self._chunks(index, entry) for entry in entries]
        sources = [_lines(chunks, entry) for chunks, entry in zip(parts, entries, strict=True)]
        demands = [min(sum(map(size, lines.values())), LARGEST_WINDOW) for lines in sources]
        headers = sum(len(chunk.path) + len(chunk.symbol) + 20 for chunks in parts for chunk in chunks)
        passages = []
        for entry, chunks, lines, share in zip(entries, parts, sources, shares(demands, budget - headers), strict=True):
            kept = self._window(entry, lines, share)
            passages += [found.window(chunk, kept, "chosen by the model") for chunk in chunks]
            if entry.definition and entry.definition.kind in TYPE_KINDS and not entry.span.symbol:
                members = index.chunks_of(entry.span.path, entry.span.end_line + 1, entry.definition.end_line)
                passages += [found.named(chunk, f"part of {entry.chunk.symbol}") for chunk in members[:MOST_MEMBERS]]
        return passages

    def likeliest(self, index: Index, found: Collector, budget: int) -> tuple[list[int], list[Passage]]:
        """The entries that give most for a budget, and their code."""
        best = max((entry.chance for entry in self.entries.values()), default=0)
        firsts = self._firsts(LEAST_CHANCE**2 * best)
        likely = [it for it in self.entries.values() if it.chance >= LEAST_CHANCE * best][: MOST_ENTRIES // 2]
        entries = [entry for entry in self.entries.values() if entry in likely or entry in firsts]
        parts, windows, costs = {}, {}, {}
        for entry in entries if budget else ():
            key, room = entry.chunk.id, LIKELY_WINDOW if entry.chance >= LIKELY_CHANCE * best else OTHER_WINDOW
            parts[key] = self._chunks(index, entry)
            lines = _lines(parts[key], entry)
            windows[key] = self._window(entry, lines, min(room, budget * 2 // 3))
            costs[key] = ENTRY_BYTES + sum(
                size(lines[at]) + LINE_BYTES for at in windows[key] if not is_slight(lines[at])
            )

        def rank(key: int) -> tuple[bool, float]:
            return self.entries[key] not in firsts, -self.entries[key].chance / costs[key] ** SIZE_COST

        fitting = set(within(sorted(costs, key=rank), costs.__getitem__, budget, skip=True))
        chosen = [key for key in costs if key in fitting]
        return chosen, [found.window(it, windows[key], "among the likeliest") for key in chosen for it in parts[key]]

    def _firsts(self, least_chance: float) -> list[Entry]:
        """Each facet's best, the functions that facets name, and what a URL or a text on the screen leads to."""
        by_facet = {it.facet: it for it in reversed(self.entries.values()) if it.chance >= least_chance}
        led_to = [entry for key, entry in self.entries.items() if key in self.led_to]
        named = [entry for key, entry in self.entries.items() if key in self.in_facets and _is_a_function(entry)]
        return [*by_facet.values(), *led_to[:MOST_LED_TO], *named[:MOST_NAMED]]

    def _window(self, entry: Entry, lines: Mapping[int, str], budget: int) -> set[int]:
        """The lines of the part that matched count for more than those of the rest of a long function."""
        scores = dict(zip(lines, line_scores(list(lines.values()), self.worth), strict=True))
        bonus = max(scores.values(), default=0) / 2
        scores |= {
            at: score + bonus for at, score in scores.items() if entry.chunk.start_line <= at <= entry.chunk.end_line
        }
        return window(lines, scores, entry.definition.line if entry.definition else entry.span.start_line, budget)

    def _chunks(self, index: Index, entry: Entry) -> list[Chunk]:
        """As the files are now. A later part of a long definition comes after the chunk with its signature."""
        span, definition = entry.span, entry.definition
        chunks = index.chunks_of(span.path, span.start_line, span.end_line)
        if definition and definition.line < span.start_line:
            return [*index.chunks_of(span.path, definition.line, definition.line), *chunks]
        return chunks


def _worth_offering(index: Index, leads: Sequence[Lead]) -> Sequence[Lead]:
    tests = [it for it in leads if is_test(index, it.chunk.path) or is_in_a_test_module(it.chunk)]
    unwanted = {*tests[MOST_TESTS:], *(it for it in leads if index.files[it.chunk.path].attribute == "generated")}
    return [lead for lead in leads if lead not in unwanted] or leads


def _in_turn(entries: Sequence[Entry]) -> list[Entry]:
    """The likeliest first, except that each facet's best few move up, so that every part of a question has a share."""
    facets, seen, places = len({entry.facet for entry in entries}), Counter[int](), []
    for rank, entry in enumerate(entries):
        places.append((min(rank, (2 * seen[entry.facet] + 1) * facets), rank))
        seen[entry.facet] += 1
    return [entries[rank] for _, rank in sorted(places)]


def _lines(chunks: list[Chunk], entry: Entry) -> dict[int, str]:
    """Of the chunk that only supplies the signature, just that line."""
    lines: dict[int, str] = {}
    for chunk in chunks:
        numbered = dict(enumerate(chunk.content.split("\n"), chunk.start_line))
        if entry.definition and chunk.end_line < entry.span.start_line:
            numbered = {number: text for number, text in numbered.items() if number == entry.definition.line}
        lines |= numbered
    return compact(lines)


def offered_span(chunk: Chunk, symbol: Symbol | None) -> Span:
    """What a chunk's ID stands for when a model reads it: its whole definition, unless that is very long."""
    if symbol:
        longest = WHOLE_LINES if symbol.kind in {*CALLABLE_KINDS, "interface"} else WHOLE_TYPE_LINES
        if symbol.end_line - symbol.start_line < longest or (symbol.start_line, symbol.end_line) == (
            chunk.start_line,
            chunk.end_line,
        ):
            return Span.of(symbol)
    return Span(chunk.path, chunk.start_line, chunk.end_line)


def _is_a_function(entry: Entry) -> bool:
    return entry.definition is not None and entry.definition.kind in CALLABLE_KINDS


def _is_stub(chunk: Chunk) -> bool:
    """A line that only declares or opens something. One that belongs to no definition can be a whole script."""
    return bool(chunk.symbol) and chunk.start_line == chunk.end_line and "=" not in chunk.content


def _short(path: str) -> str:
    steps = path.split("/")
    return path if len(steps) <= 4 else "/".join([*steps[:2], "..", *steps[-2:]])

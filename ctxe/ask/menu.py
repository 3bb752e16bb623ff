"""The candidates by name, for the model to choose from, and the code of those that it chooses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.query.bridges import line_scores
from ctxe.query.calls import calls_among
from ctxe.query.definitions import Lead, is_in_a_test_module
from ctxe.query.packing import shares, size
from ctxe.query.places import IMPORT
from ctxe.query.spans import Span
from ctxe.query.symbols import symbols_of_chunks
from ctxe.query.uses import is_test
from ctxe.query.windows import window
from ctxe.records.evidence import Collector, ShownText
from ctxe.records.record import Passage
from ctxe.store.rows import Chunk
from ctxe.syntax.definitions import CALLABLE_KINDS
from ctxe.terminal import one_line

MOST_ENTRIES = 110
WHOLE_LINES = 150  # the parts of a longer function are offered one by one
WHOLE_TYPE_LINES = 40  # and a longer type is offered without its methods
HINT_CHARACTERS = 48
LARGEST_WINDOW = 6000  # bytes; more of one definition is seldom needed
MOST_TESTS = 8


@dataclass(frozen=True)
class Entry:
    chunk: Chunk  # the part that matched best. Its ID stands for the entry.
    span: Span  # what choosing it reads
    definition: Symbol | None
    hint: str  # its best line, where its name does not say what matched


class Menu:
    def __init__(self, index: Index, leads: Sequence[Lead], worth: Mapping[str, float]) -> None:
        self.worth, text = worth, ShownText(index)
        self.changed = {lead.chunk.id for lead in leads if lead.reason == "changed"}
        leads = leads[: 3 * MOST_ENTRIES]
        tests = [it for it in leads if is_test(index, it.chunk.path) or is_in_a_test_module(it.chunk)]
        unwanted = {*tests[MOST_TESTS:], *(it for it in leads if index.files[it.chunk.path].attribute == "generated")}
        offered = [lead for lead in leads if lead not in unwanted] or leads
        by_span: dict[Span, Entry] = {}
        slight = []
        for lead, symbol in zip(offered, symbols_of_chunks(index, [lead.chunk for lead in offered]), strict=True):
            span = _offered_span(lead.chunk, symbol)
            entry = Entry(lead.chunk, span, symbol, hint="" if span.symbol else self._best_line(text.of(lead.chunk)))
            if _is_stub(lead.chunk) or IMPORT.match(entry.hint):
                slight.append(entry)
            else:
                by_span.setdefault(span, entry)
        self.entries = {entry.chunk.id: entry for entry in (list(by_span.values()) or slight)[:MOST_ENTRIES]}
        self.calls = calls_among(index, {key: entry.span for key, entry in self.entries.items()})

    def text(self, budget: int) -> str:
        """As many of the best entries as fit, a line for each file."""
        shown = list(self.entries)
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
        if entry.chunk.id in self.changed:
            words.append("(changed)")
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
            scores = dict(zip(lines, line_scores(list(lines.values()), self.worth), strict=True))
            signature_line = entry.definition.line if entry.definition else entry.span.start_line
            kept = window(lines, scores, signature_line, share)
            passages += [found.window(chunk, kept, "chosen by the model") for chunk in chunks]
        return passages

    def _chunks(self, index: Index, entry: Entry) -> list[Chunk]:
        """As the files are now. A later part of a long definition comes after the chunk with its signature."""
        span, definition = entry.span, entry.definition
        chunks = index.chunks_of(span.path, span.start_line, span.end_line)
        if definition and definition.line < span.start_line:
            return [*index.chunks_of(span.path, definition.line, definition.line), *chunks]
        return chunks


def _lines(chunks: list[Chunk], entry: Entry) -> dict[int, str]:
    """Of the chunk that only supplies the signature, just that line."""
    lines: dict[int, str] = {}
    for chunk in chunks:
        numbered = dict(enumerate(chunk.content.split("\n"), chunk.start_line))
        if entry.definition and chunk.end_line < entry.span.start_line:
            numbered = {number: text for number, text in numbered.items() if number == entry.definition.line}
        lines |= numbered
    return lines


def _offered_span(chunk: Chunk, symbol: Symbol | None) -> Span:
    if symbol:
        longest = WHOLE_LINES if symbol.kind in CALLABLE_KINDS else WHOLE_TYPE_LINES
        if symbol.end_line - symbol.start_line < longest or (symbol.start_line, symbol.end_line) == (
            chunk.start_line,
            chunk.end_line,
        ):
            return Span.of(symbol)
    return Span(chunk.path, chunk.start_line, chunk.end_line)


def _is_stub(chunk: Chunk) -> bool:
    """A line that only declares or opens something. One that belongs to no definition can be a whole script."""
    return bool(chunk.symbol) and chunk.start_line == chunk.end_line and "=" not in chunk.content


def _short(path: str) -> str:
    steps = path.split("/")
    return path if len(steps) <= 4 else "/".join([*steps[:2], "..", *steps[-2:]])

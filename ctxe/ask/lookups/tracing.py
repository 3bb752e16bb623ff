"""The action that follows the graph. Definitions come in the order in which they run, with each hop's conditions."""

from typing import TypeVar

from ctxe.ask.lookups import Found, places
from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.view import Index
from ctxe.languages.parts import parse
from ctxe.models import gate
from ctxe.origins.outside import library_calls
from ctxe.query import calls
from ctxe.query.occurrences import unbound_note
from ctxe.query.spans import Span
from ctxe.query.symbols import address, unknown_symbol
from ctxe.query.targets import symbols_of
from ctxe.query.uses import is_test, relatives
from ctxe.records.evidence import Collector
from ctxe.records.record import Passage
from ctxe.store.rows import Chunk
from ctxe.syntax.parsing import Parsed
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import one_line

WHOLE, LISTED = 4, 30  # definitions shown whole, and in all
NAMED_TESTS = 4
MAX_HOPS = 12
UNSEEN = "Calls by reflection, or on a value of unknown type, are not in the graph: grep for the name."

Item = TypeVar("Item")


def trace(index: Index, found: Collector, relation: str, symbol: str, to: str = "") -> Found:
    if relation == "uses":
        return places.uses(index, found, symbol)
    tracer = _Tracer(index, found)
    start = tracer.symbol(symbol)
    if relation == "path":
        if not to:
            raise InvalidParams("A path needs `to`.")
        passages = tracer.path(start, tracer.symbol(to))
    else:
        passages = getattr(tracer, relation)(start)
    if not passages:
        tracer.words.append(f"None found outside tests. {UNSEEN}")
    return "\n".join(one_line(words, 800) for words in tracer.words if words), passages


class _Tracer:
    def __init__(self, index: Index, found: Collector) -> None:
        self.index, self.found = index, found
        self.words: list[str] = []
        self._trees: dict[str, Parsed | None] = {}

    def symbol(self, written: str) -> Symbol:
        if not (meanings := symbols_of(self.index, written.strip())):
            raise unknown_symbol(self.index, written)
        if meanings[1:]:
            self.words.append(
                f"Read as {address(meanings[0])}. It also names {', '.join(map(address, meanings[1:5]))}."
            )
        return meanings[0]

    def callers(self, start: Symbol) -> list[Passage]:
        links = calls.links(self.index, [start.id], "callers")
        self._name_tests([link.site for link in links])
        shipping = [link for link in links if not is_test(self.index, link.site.path)]
        self.words.append(unbound_note(self.index, start))
        return [passage for link in self._first(shipping) for passage in self._line(link.site, self._hop(link))]

    def callees(self, start: Symbol) -> list[Passage]:
        links = [link for link in calls.links(self.index, [start.id], "callees") if link.site.confidence != "possible"]
        if in_packages := library_calls(self.index, Span.of(start)):
            self.words.append(f"It also calls these, which can be read by name: {', '.join(in_packages)}")
        passages = self._definition(start, "") if links or in_packages else []
        for rank, link in enumerate(self._first(sorted(links, key=lambda link: link.site.line))):
            passages += self._definition(link.callee, self._hop(link), whole=rank < WHOLE)
        return passages

    def overrides(self, start: Symbol) -> list[Passage]:
        graph = self.index.graph
        related = [
            (base, f"a base of {start.qualified}") for base in relatives(self.index, graph.ancestors([start.id]))
        ]
        for heir in relatives(self.index, graph.descendants([start.id])):
            related.append((heir, f"overrides or extends {start.qualified}"))
        return [
            passage
            for rank, (symbol, note) in enumerate(self._first(related))
            for passage in self._definition(symbol, note, whole=rank < WHOLE)
        ]

    def path(self, start: Symbol, end: Symbol) -> list[Passage]:
        chains, total = calls.shortest_paths(self.index, start, end, limit=1, max_hops=MAX_HOPS)
        if not chains:
            self.words.append(calls.unseen_leads(self.index, end, MAX_HOPS))
            return []
        if total > 1:
            self.words.append(f"One of {total} shortest chains.")
        passages = []
        for hop in chains[0]:
            site, note = hop.link.site, self._hop(hop.link)
            passages += [self.found.whole(chunk, note, note=note) for chunk in self._chunks_at(site)]
        return [*passages, *self._definition(chains[0][-1].link.callee, "the end of the path")]

    def _first(self, items: list[Item]) -> list[Item]:
        if len(items) > LISTED:
            self.words.append(f"The first {LISTED} of {len(items)}.")
        return items[:LISTED]

    def _hop(self, link: calls.Link) -> str:
        caller = link.caller.name if link.caller else link.site.path
        doubt = "" if link.site.confidence in ("exact", "high") else f"{link.site.confidence}: "
        if (path := link.site.path) not in self._trees:  # a secret in a condition that is cut short is no longer known
            masked = gate.file_text("\n".join(self.index.lines(path)), path)
            self._trees[path] = parse(self.index.files[path].language, masked)
        under = calls.conditions(self.index, link, self._trees)
        verb = "names in a string" if link.in_string else "passes" if link.passed else "calls"
        said = f"{doubt}{caller} {verb} {link.callee.qualified} at line {link.site.line}"
        return f"{said}, under: {'; '.join(under)}" if under else said

    def _name_tests(self, sites: list[Reference]) -> None:
        in_tests = [site for site in sites if is_test(self.index, site.path)]
        users = self.index.graph.symbols({site.source for site in in_tests})
        names = list(dict.fromkeys(address(users[it.source]) if it.source in users else it.path for it in in_tests))
        if names:
            more = f" and {len(names) - NAMED_TESTS} more" if len(names) > NAMED_TESTS else ""
            self.words.append(f"In tests: {', '.join(names[:NAMED_TESTS])}{more}")

    def _chunks_at(self, site: Reference) -> list[Chunk]:
        return self.index.chunks_of(site.path, site.line, site.line)

    def _line(self, site: Reference, note: str) -> list[Passage]:
        return [self.found.lines(chunk, [site.line], note, note=note) for chunk in self._chunks_at(site)]

    def _definition(self, symbol: Symbol, note: str, *, whole: bool = True) -> list[Passage]:
        chunks = self.index.chunks_of(symbol.path, symbol.line, symbol.end_line)
        own = [chunk for chunk in chunks if chunk.symbol == symbol.qualified] or chunks[:1]
        reason = note or "traced by the model"
        if not whole:
            return [self.found.named(chunk, reason, note) for chunk in own[:1]]
        return [self.found.whole(chunk, reason, note="" if part else note) for part, chunk in enumerate(own)]

"""What a sentence's claims are tested against: the lines that it cites, and the graph."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ctxe.check.sources import Excerpt
from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.view import Index
from ctxe.query.files import file_named
from ctxe.query.spans import Span
from ctxe.query.symbols import find_symbols
from ctxe.query.uses import relatives, with_members

MOST_MEANINGS = 30  # a name with more is too common to settle anything
_FILE = re.compile(r"(?:\w[\w.-]*/)*[\w-][\w.-]*\.\w+")
_NAME = re.compile(r"[@$*&.]?\w+(?:(?:\.|::|->|#|\\|@)\$?\w+)*")


@dataclass(frozen=True)
class Ground:
    index: Index
    cited: Sequence[Excerpt]

    def meanings(self, written: str) -> list[Symbol]:
        """Every definition that a name may mean."""
        if not _NAME.fullmatch(written):
            return []
        found = find_symbols(self.index, re.sub(r"(?<=\w)[@\\]", ".", written).lstrip("@$*&.").replace("$", ""))
        found = [symbol for symbol in found if symbol.kind != "key"]
        return found if len(found) <= MOST_MEANINGS else []

    def meant(self, written: str) -> list[Symbol]:
        """The one definition that it means here: the only one, or the one that the cited lines define or use."""
        as_written = self.meanings(written)
        found = as_written or self.meanings(last_word(written))
        if len(found) > 1 or not as_written:
            used = {site.target for site in self.cited_references()}
            found = [it for it in found if it.id in used or self.cites(it.path, it.line)]
        return found if len({symbol.qualified for symbol in found}) == 1 else []

    def files(self, written: str) -> list[str]:
        return file_named(self.index, written) if _FILE.fullmatch(written) else []

    def bodies(self, written: str) -> list[Span]:
        """All the code that may act under a name: a file, or definitions with their members and overrides."""
        if paths := self.files(written):
            return [Span(path, 1, self.index.files[path].lines, whole_file=True) for path in paths[:MOST_MEANINGS]]
        symbols = self.meanings(written)
        symbols += relatives(self.index, self.index.graph.descendants(it.id for it in symbols))[:MOST_MEANINGS]
        overloads = [it for it in self.index.graph.named(*{it.name for it in symbols}) if it.primary != it.id]
        symbols += [it for it in overloads if it.primary in {symbol.id for symbol in symbols}]
        return [Span.of(symbol) for symbol in with_members(self.index, symbols)]

    def text(self, span: Span) -> str:
        return self.index.text(span.path, span.start_line, span.end_line)

    def references_in(self, spans: Sequence[Span]) -> list[Reference]:
        everywhere = self.index.graph.references_in({span.path for span in spans})
        return [it for it in everywhere if any(it.path == span.path and it.line in span.lines for span in spans)]

    def cited_references(self) -> list[Reference]:
        everywhere = self.index.graph.references_in({excerpt.evidence.path for excerpt in self.cited})
        return [site for site in everywhere if self.cites(site.path, site.line)]

    def cites(self, path: str, line: int) -> bool:
        return any(excerpt.evidence.path == path and line in excerpt.lines for excerpt in self.cited)

    def around(self, path: str, line: int) -> list[Symbol]:
        """The definitions that hold a line, outermost first."""
        return [it for it in self.index.graph.in_files(path) if it.start_line <= line <= it.end_line]


def last_word(name: str) -> str:
    return str((re.findall(r"\w+", name) or [name])[-1])


def place(at: Reference | Symbol) -> str:
    return f"{at.path}:{at.line}"

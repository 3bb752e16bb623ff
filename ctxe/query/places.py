"""All the places that use a name, and how complete that list is."""

import re
from dataclasses import dataclass

from ctxe.graph.rows import Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.grep import grep
from ctxe.query.skipped import skipped_note
from ctxe.query.spans import Span
from ctxe.query.uses import SURE, best_first, uses_of

IMPORT = re.compile(r"\s*(?:import|from \S+ import|use|using)\s")


@dataclass(frozen=True)
class Place:
    span: Span
    how: str  # the kind of reference, or "mention" for the name in text that the graph does not tie to it
    is_bound: bool


@dataclass(frozen=True)
class Places:
    name: str
    shipping: list[Place]  # bound ones first, and code before data
    elsewhere: int  # lines in tests, docs and other files that are not shipped
    skipped: str  # where the name is in text that the index left out, as a sentence

    def completeness(self, listed: int) -> str:
        bound = sum(place.is_bound for place in self.shipping)
        rest = f" Only the first {listed} were listed." if listed < len(self.shipping) else ""
        return (
            f"`{self.name}` is on {len(self.shipping)} lines of shipping code: {bound} bound uses, and "
            f"{len(self.shipping) - bound} that match by name alone.{rest} Not listed: {self.elsewhere} in tests, docs "
            f"and the like. A use that does not spell the name would not be seen. {self.skipped}"
        ).rstrip()


def places_of(index: Index, name: str, symbols: list[Symbol]) -> Places:
    """The references to these symbols, and every other line with their name that may mean them."""
    references = best_first(index, uses_of(index, [symbol.id for symbol in symbols]))
    found: dict[tuple[str, int], Place] = {}
    for use in references:
        if use.kind != "import":
            place = Place(Span(use.path, use.line, use.line), use.kind, use.confidence in SURE)
            found.setdefault((use.path, use.line), place)
    # A query's lookups join names with two underscores, as in owner__is_active.
    edge = r"(?:\b|__)" if re.fullmatch(r"\w.*\w", name, re.ASCII) else ""
    matches = [it for it in grep(index, edge + re.escape(name) + edge) if not IMPORT.match(it.text)]
    sites = index.graph.references_in({match.path for match in matches}) if symbols else []
    explained = {(site.path, site.line) for site in sites if site.name == name and site.confidence in SURE}
    explained |= {(symbol.path, symbol.line) for symbol in symbols}
    for match in matches:
        if (match.path, match.line) not in explained:
            found.setdefault(
                (match.path, match.line), Place(Span(match.path, match.line, match.line), "mention", False)
            )
    shipping = [place for place in found.values() if index.files[place.span.path].attribute == PRODUCTION]
    shipping.sort(key=lambda place: (not place.is_bound, index.files[place.span.path].language not in GRAMMARS))
    return Places(name, shipping, len(found) - len(shipping), skipped_note(index, [name]))

"""Who uses a symbol, how sure that is, and what the index may have missed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ctxe.graph.rows import CONFIDENCES, STANDINGS, WIRE_KINDS, Reference, Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages import FULLY_BOUND, family_of
from ctxe.syntax.definitions import TYPE_KINDS, VALUE_KINDS

SURE = CONFIDENCES[:2]
CALLS = ("call", "new", "decorator", *WIRE_KINDS)  # the kinds of reference that make their target run


@dataclass(frozen=True)
class Unseen:
    """What could be a use of a symbol without being a reference to it."""

    unbound: list[Reference]  # to something of that name, on a receiver or from a source that is unknown
    plausible: list[Reference]  # those of them in a file that mentions the symbol's type
    fully_bound: bool  # whether its language's names are bound across files


def is_test(index: Index, path: str) -> bool:
    return index.files[path].attribute == "test"


def uses_of(index: Index, ids: Iterable[int]) -> list[Reference]:
    """The references to these symbols and to what they override. Each one's target is the symbol asked about."""
    return [
        found if found.target == own else replace(found, target=own)
        for own, references in index.graph.references_to(ids).items()
        for found in references
    ]


def uses_by(index: Index, ids: Iterable[int]) -> list[Reference]:
    """The references that these symbols make, bound or not."""
    return [found for own in index.graph.references_from(ids).values() for found in own]


def defined_elsewhere(index: Index, path: str, first: int, last: int) -> list[Symbol]:
    """What these lines use that is defined outside them: code before data, other files first, then in order of use."""
    sites = [
        site
        for site in index.graph.references_in(path, first, last)
        if site.confidence in SURE and site.kind != "import"
    ]
    known = index.graph.symbols({site.target for site in sites})
    used = [known[target] for target in dict.fromkeys(site.target for site in sites) if target in known]
    outside = [symbol for symbol in used if symbol.path != path or not first <= symbol.line <= last]
    return sorted(outside, key=lambda symbol: (symbol.kind in VALUE_KINDS, symbol.path == path))


def with_members(index: Index, symbols: Sequence[Symbol]) -> list[Symbol]:
    """These symbols, and the members of those that are types."""
    members = [member for symbol in symbols if symbol.kind in TYPE_KINDS for member in index.graph.children(symbol)]
    return list({symbol.id: symbol for symbol in (*symbols, *members)}.values())


def relatives(index: Index, reached: Mapping[int, list[int]]) -> list[Symbol]:
    """The symbols in what Graph.ancestors or Graph.descendants gave, shipping code first."""
    ids = list(dict.fromkeys(each for found in reached.values() for each in found))
    known = index.graph.symbols(ids)
    return sorted((known[each] for each in ids if each in known), key=lambda symbol: is_test(index, symbol.path))


def is_fully_bound(index: Index, path: str) -> bool:
    return family_of(index.files[path].language) in FULLY_BOUND


def doubt(reference: Reference) -> int:
    """0 for a bound reference, and more for each step towards a guess."""
    return max(0, STANDINGS.index(reference.confidence) - 1)


def best_first(index: Index, references: Iterable[Reference]) -> list[Reference]:
    """Bound before guessed, shipping code before the rest, then by place."""
    return sorted(
        references,
        key=lambda found: (
            doubt(found),
            index.files[found.path].attribute != PRODUCTION,
            found.path,
            found.line,
            found.column,
        ),
    )


def unseen(index: Index, symbol: Symbol, bound: Sequence[Reference]) -> Unseen:
    family = family_of(index.files[symbol.path].language)
    taken = {(found.path, found.line, found.column) for found in bound}
    unbound = [
        found
        for found in index.graph.unbound(symbol.name)
        if found.confidence != "external"
        and (found.path, found.line, found.column) not in taken
        and family_of(index.files[found.path].language) == family
    ]
    owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
    pattern = rf"\b{owner}\b" if owner.isidentifier() and owner.isascii() else re.escape(owner)
    mentioning = {match.path for match in index.grep(pattern)} if owner and unbound else set()
    plausible = [found for found in unbound if not owner or found.path in mentioning]
    return Unseen(unbound, plausible, is_fully_bound(index, symbol.path))

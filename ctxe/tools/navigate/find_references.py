"""find_references: every use of a symbol."""

from collections import Counter
from functools import partial
from itertools import groupby
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ctxe.graph.rows import CONFIDENCES, WIRE_KINDS, Reference, Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.query.access import Access, accesses
from ctxe.query.fitting import Cut, tail
from ctxe.query.occurrences import Occurrence, names_it, summary, unexplained
from ctxe.query.renaming import Renaming, renaming
from ctxe.query.skipped import described, search_skipped
from ctxe.query.spellings import LAYERS, WORD, key_of, keys_in, layer_of, spelt_anyhow
from ctxe.query.symbols import find_symbols, resolve, unknown_symbol
from ctxe.query.uses import best_first, is_test, unseen, uses_of
from ctxe.roots.workspace import is_under
from ctxe.syntax.definitions import VALUE_KINDS
from ctxe.system.errors import InvalidParams
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import (
    MAX_SYMBOL_BYTES,
    Folder,
    IncludeTests,
    Place,
    SymbolName,
    counted,
    listing,
    shown_of,
)

Kind = Literal[
    "all",
    "call",
    "type",
    "inherit",
    "new",
    "value",
    "decorator",
    "import",
    "string",
    "key",
    "request",
    "rpc",
    "event",
    "job",
]


class Request(BaseRequest, frozen=True, kw_only=True):
    """List every use of a symbol, bound through scopes, imports and receiver types, so namesakes are not mixed in.
    exact and high were bound; likely and possible match by name alone. Use it before a rename or signature change."""

    symbol: SymbolName
    kind: Annotated[Kind, Meta(description="Only uses of this kind. string is a member named in a string.")] = "all"
    access: Annotated[Access | None, Meta(description="Only the uses that read, or write, a field or variable.")] = None
    spellings: Annotated[
        bool, Meta(description="Every line with the name in any spelling, in code, config and prose, by layer.")
    ] = False
    path: Folder = None
    include_tests: IncludeTests = True
    rename: Annotated[bool, Meta(description="List every line that a rename must change, definitions too.")] = False
    limit: Annotated[int, Meta(ge=1, le=500, description="References to list. The totals are always complete.")] = 80
    offset: Annotated[int, Meta(ge=0, description="Where in the list to start: a reply's next_offset.")] = 0

    def __post_init__(self) -> None:
        check_text("symbol", self.symbol, MAX_SYMBOL_BYTES)
        if self.spellings and (self.rename or self.access or self.kind != "all"):
            raise InvalidParams("`spellings` matches text, so it takes no `kind`, `access` or `rename`. Leave one out.")


class Use(msgspec.Struct, omit_defaults=True):
    path: str
    line: int
    kind: str
    confidence: str
    within: str = ""  # the enclosing definition
    via_base: bool = False
    wire: str = ""  # the route, or the name of the event
    columns: list[int] = []  # for a rename: where the name starts, in characters from 1. The line may have namesakes.
    access: Access | None = None  # of a field or a variable
    spelling: str = ""  # these two are for `spellings`
    layer: str = ""


class Reply(BaseReply, kw_only=True):
    definition: Place
    references: list[Use]
    total: int
    files: int
    by_confidence: dict[str, int]
    offset: int
    next_offset: int | None
    unbound: int  # other uses of the name, which bind to nothing
    unseen: str
    unexplained: dict[str, int]  # the other places where the name is written, by their kind
    doubtful: list[str] = []  # for a rename: lines with the name that may mean this symbol, as "path:line kind"
    in_docs: list[str] = []  # and its mentions in comments and docs

    def text(self) -> str:
        mix = ", ".join(f"{count} {confidence}" for confidence, count in self.by_confidence.items())
        shown = f", from number {self.offset + 1}" if self.offset else shown_of(self.references, self.total)
        lines = [f"{counted(self.total, 'reference')} to {self.definition}"]
        lines[0] += f" in {counted(self.files, 'file')} ({mix}){shown}:" if self.total else "."
        for path, uses in groupby(self.references, lambda use: use.path):
            lines.append(path)
            for use in uses:
                place = ":".join([str(use.line), ",".join(map(str, use.columns))]) if use.columns else use.line
                words: tuple[object, ...] = (place, use.within, use.access or use.kind, use.confidence, use.wire)
                words += ("(via base type)",) if use.via_base else ()
                lines.append("  " + " ".join(str(word) for word in words if word))
        for label, places in (("Doubtful, so read each", self.doubtful), ("In comments and docs", self.in_docs)):
            if places:
                lines.append(f"{label}: {', '.join(places)}")
        more = "The list ends here." if self.next_offset is None else f"More: offset {self.next_offset}."
        step = f"{hint('read_code')} on path:line, or {hint('change_impact')}."
        if not self.total:
            step = f"{hint('search_text')} finds other mentions."
        return "\n".join([*lines, f"{more} {self.unseen}", f"Next: {step}"])

    def cuts(self) -> list[Cut]:
        apart = [tail(getattr(self, it), 10, partial(self.count_omitted, it)) for it in ("in_docs", "doubtful")]
        return [*apart, tail(self.references, keep=1)]

    def refresh(self) -> None:
        if (end := self.offset + len(self.references)) < self.total:
            self.next_offset = end


class SpellingsReply(Reply, kw_only=True):
    def text(self) -> str:
        lines = [
            f"{counted(self.total, 'line')} in {counted(self.files, 'file')}{shown_of(self.references, self.total)}:"
        ]
        for layer, in_layer in groupby(self.references, lambda use: use.layer):
            lines.append(f"{layer}:")
            for path, uses in groupby(in_layer, lambda use: use.path):
                lines += [path, *(f"  {use.line} {use.spelling} {use.within}".rstrip() for use in uses)]
        return "\n".join([*lines, self.unseen if self.next_offset is None else f"More: offset {self.next_offset}."])


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        if request.spellings:
            return _spellings(index, request)
        symbol, folder = resolve(index, request.symbol), index.checked_path(request.path)

        def wanted(found: Reference) -> bool:
            in_place = is_under(found.path, folder) and (request.include_tests or not is_test(index, found.path))
            return in_place and request.kind in ("all", found.kind)

        everywhere = uses_of(index, [symbol.id])
        owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
        others = unexplained(index, [symbol.name], everywhere, is_member=bool(owner))
        spelled = names_it(index, others, owner)
        everywhere += _as_references(index, symbol, spelled)
        if rename := renaming(index, symbol) if request.rename else None:
            everywhere = rename.lines
        references, access = _with_access(index, symbol, best_first(index, filter(wanted, everywhere)), request.access)
        page = references[request.offset : request.offset + request.limit]
        names = {key: user.qualified for key, user in index.graph.symbols({use.source for use in page}).items()}
        missed = unseen(index, symbol, everywhere)
        unbound, plausible = (list(filter(wanted, sites)) for sites in (missed.unbound, missed.plausible))
        counted_already = {(found.path, found.line, found.column) for found in (*unbound, *everywhere)}
        others = [each for each in others if (each.path, each.line, each.column) not in counted_already]

    note = _rename_note(symbol, rename) if rename else _note(symbol.name, unbound, plausible, others)
    if not missed.fully_bound:
        note += " In this language names are bound only within a file: uses elsewhere match by name alone."
    end = request.offset + len(page)
    return Reply(
        definition=Place.of(symbol),
        references=[_use(found, names.get(found.source, ""), rename, access.get(found)) for found in page],
        total=len(references),
        files=len({found.path for found in references}),
        by_confidence=_by_confidence(references),
        offset=request.offset,
        next_offset=end if end < len(references) else None,
        unbound=len(unbound),
        unseen=note,
        unexplained=dict(Counter(each.kind for each in others)),
        doubtful=list(dict.fromkeys(f"{each} {each.kind}" for each in rename.doubtful)) if rename else [],
        in_docs=list(dict.fromkeys(map(str, rename.prose))) if rename else [],
    )


def _by_confidence(references: list[Reference]) -> dict[str, int]:
    counts = Counter(found.confidence for found in references)
    return {confidence: counts[confidence] for confidence in CONFIDENCES if counts[confidence]}


def _with_access(
    index: Index, symbol: Symbol, sites: list[Reference], only: Access | None
) -> tuple[list[Reference], dict[Reference, Access]]:
    if only and symbol.kind not in VALUE_KINDS:
        raise InvalidParams(
            f"`{symbol.qualified}` is a {symbol.kind}, and `access` is for fields and variables. Leave it out."
        )
    access = accesses(index, symbol, sites)
    return [site for site in sites if not only or access.get(site) == only], access


def _spellings(index: Index, request: Request) -> Reply:
    """The name need not be a symbol's: it may be a flag, or a key in configuration."""
    symbols, folder = find_symbols(index, request.symbol), index.checked_path(request.path)
    name = symbols[0].name if symbols else request.symbol.strip().rpartition(".")[2]
    if not (everywhere := spelt_anyhow(index, [name]).get(key_of(name))):
        raise unknown_symbol(index, request.symbol)
    matches = [
        it for it in everywhere if is_under(it.path, folder) and (request.include_tests or not is_test(index, it.path))
    ]
    layers = {path: layer_of(index, path) for path in {match.path for match in matches}}
    order = [*LAYERS, *sorted(set(layers.values()) - set(LAYERS))]
    matches.sort(key=lambda match: order.index(layers[match.path]))
    page = matches[request.offset : request.offset + request.limit]
    chunks, end = index.chunks(match.chunk_id for match in page), request.offset + len(page)
    uses = []
    for match in page:
        spelling = next((word for word in WORD.findall(match.text) if key_of(name) in keys_in(word)), name)
        use = Use(match.path, match.line, "spelling", "possible", chunks[match.chunk_id].symbol)
        uses.append(msgspec.structs.replace(use, spelling=spelling, layer=layers[match.path]))
    skipped = search_skipped(index, "[_-]?".join(parts(name)), ignore_case=True)
    note = "These match by name alone, and a name that is put together from pieces is not seen."
    return SpellingsReply(
        definition=Place.of(symbols[0]) if symbols else Place(name, "name", everywhere[0].path, everywhere[0].line),
        references=uses,
        total=len(matches),
        files=len(layers),
        by_confidence={"possible": len(matches)},
        offset=request.offset,
        next_offset=end if end < len(matches) else None,
        unbound=0,
        unseen=f"{note} It is also in files that are not indexed: {described(skipped)}." if skipped else note,
        unexplained={},
    )


def _use(found: Reference, within: str, rename: Renaming | None, access: Access | None) -> Use:
    columns = rename.columns[found.path, found.line] if rename else []
    wire = found.origin if found.kind in WIRE_KINDS else ""
    return Use(found.path, found.line, found.kind, found.confidence, within, found.via_base, wire, columns, access)


def _as_references(index: Index, symbol: Symbol, spelled: list[Occurrence]) -> list[Reference]:
    symbols = index.graph.in_files(*{each.path for each in spelled})
    found = []
    for each in spelled:
        around = [it for it in symbols if it.path == each.path and it.start_line <= each.line <= it.end_line]
        source = min(around, key=lambda it: it.end_line - it.start_line).id if around else 0
        place = (each.path, each.line, each.column, each.name)
        found.append(Reference(*place, "string", "possible", source, symbol.id, None, (), ""))
    return found


def _rename_note(symbol: Symbol, rename: Renaming) -> str:
    note = f"{counted(len(rename.doubtful), 'other line')} in code, strings or config may need to change too."
    if not rename.doubtful:
        note = f"`{symbol.name}` is written nowhere else but in comments and docs, or for something else."
    if symbol.kind == "method":
        note += " Not checked: whether a library needs this name, for an interface, a base class or a callback."
    return note


def _note(name: str, unbound: list[Reference], plausible: list[Reference], others: list[Occurrence]) -> str:
    """It says that there is no other use only when the name is written nowhere else."""
    sentences = []
    if unbound:
        advice = "none is in a file that mentions its type"
        if plausible:
            places = listing([f"{found.path}:{found.line}" for found in plausible[:5]], len(plausible))
            advice = f"check {len(plausible)}: {places}"
        sentences.append(f"Unbound: {counted(len(unbound), 'other use')} of `{name}`; {advice}.")
    if others:
        sentences.append(f"The name is also written, unexplained: {summary(others)}.")
    return " ".join(sentences) or f"No other use of `{name}` is left unbound."

"""find_references: every use of a symbol."""

from collections import Counter
from functools import partial
from itertools import groupby
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ctxe.graph.rows import CONFIDENCES, WIRE_KINDS, Reference, Symbol
from ctxe.hints import hint
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.fitting import Cut, tail
from ctxe.query.occurrences import Occurrence, names_it, summary, unexplained
from ctxe.query.renaming import Renaming, renaming
from ctxe.query.symbols import resolve
from ctxe.query.uses import best_first, is_test, unseen, uses_of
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
from ctxe.workspace import is_under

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
    path: Folder = None
    include_tests: IncludeTests = True
    rename: Annotated[bool, Meta(description="List every line that a rename must change, definitions too.")] = False
    limit: Annotated[int, Meta(ge=1, le=500, description="References to list. The totals are always complete.")] = 80
    offset: Annotated[int, Meta(ge=0, description="Where in the list to start: a reply's next_offset.")] = 0

    def __post_init__(self) -> None:
        check_text("symbol", self.symbol, MAX_SYMBOL_BYTES)


class Use(msgspec.Struct, omit_defaults=True):
    path: str
    line: int
    kind: str
    confidence: str
    within: str = ""  # the enclosing definition
    via_base: bool = False
    wire: str = ""  # the route, or the name of the event
    columns: list[int] = []  # for a rename: where the name starts, in characters from 1. The line may have namesakes.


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
                parts: tuple[object, ...] = (place, use.within, use.kind, use.confidence, use.wire)
                parts += ("(via base type)",) if use.via_base else ()
                lines.append("  " + " ".join(str(part) for part in parts if part))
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


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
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
        references = best_first(index, filter(wanted, everywhere))
        page = references[request.offset : request.offset + request.limit]
        names = {key: user.qualified for key, user in index.graph.symbols({use.source for use in page}).items()}
        missed = unseen(index, symbol, everywhere)
        unbound, plausible = (list(filter(wanted, sites)) for sites in (missed.unbound, missed.plausible))
        counted_already = {(found.path, found.line, found.column) for found in (*unbound, *everywhere)}
        others = [each for each in others if (each.path, each.line, each.column) not in counted_already]

    note = _note(symbol.name, unbound, plausible, others)
    if rename:
        note = f"{counted(len(rename.doubtful), 'other line')} in code, strings or config may need to change too."
        if not rename.doubtful:
            note = f"`{symbol.name}` is written nowhere else but in comments and docs, or for something else."
        if symbol.kind == "method":
            note += " Not checked: whether a library needs this name, for an interface, a base class or a callback."
    if not missed.fully_bound:
        note += " In this language names are bound only within a file: uses elsewhere match by name alone."
    counts, end = Counter(found.confidence for found in references), request.offset + len(page)
    return Reply(
        definition=Place.of(symbol),
        references=[_use(found, names.get(found.source, ""), rename) for found in page],
        total=len(references),
        files=len({found.path for found in references}),
        by_confidence={confidence: counts[confidence] for confidence in CONFIDENCES if counts[confidence]},
        offset=request.offset,
        next_offset=end if end < len(references) else None,
        unbound=len(unbound),
        unseen=note,
        unexplained=dict(Counter(each.kind for each in others)),
        doubtful=list(dict.fromkeys(f"{each} {each.kind}" for each in rename.doubtful)) if rename else [],
        in_docs=list(dict.fromkeys(map(str, rename.prose))) if rename else [],
    )


def _use(found: Reference, within: str, rename: Renaming | None) -> Use:
    columns = rename.columns[found.path, found.line] if rename else []
    wire = found.origin if found.kind in WIRE_KINDS else ""
    return Use(found.path, found.line, found.kind, found.confidence, within, found.via_base, wire, columns)


def _as_references(index: Index, symbol: Symbol, spelled: list[Occurrence]) -> list[Reference]:
    symbols = index.graph.in_files(*{each.path for each in spelled})
    found = []
    for each in spelled:
        around = [it for it in symbols if it.path == each.path and it.start_line <= each.line <= it.end_line]
        source = min(around, key=lambda it: it.end_line - it.start_line).id if around else 0
        place = (each.path, each.line, each.column, each.name)
        found.append(Reference(*place, "string", "possible", source, symbol.id, None, (), ""))
    return found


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

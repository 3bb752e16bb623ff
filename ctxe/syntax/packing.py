"""From what a reader gathered to the compact facts that are stored."""

import zlib
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.facts import NOTHING, Body, Declared, Expr, Facts, Listed, Outline, Packed
from ctxe.syntax.reader import NAMED, Draft, Reader

_MAX_DEPTH = 150


class _Expressions:
    """Numbers expressions, equal ones alike, operands first."""

    def __init__(self, hoists: bool) -> None:
        self._hoists = hoists
        self.numbers: dict[Packed, int] = {f.Unknown(): 0}
        self._depth = 0
        self._seen: dict[int, int] = {id(NOTHING): 0}
        self.variables: set[int] = set()  # the ids of the Local expressions that turned out to be local variables

    def number(self, value: Expr) -> int:
        number = self._seen.get(id(value))
        if number is not None:
            return number
        if self._depth > _MAX_DEPTH:
            return 0
        self._depth += 1
        if type(value) is f.Local:
            number = self._local(value)
        else:
            flat: Packed
            if type(value) is f.Member:  # the commonest are spelled out, for speed
                flat = f.Member(value.name, self.number(value.of))
            elif type(value) is f.Call:
                callee, generics = self.number(value.callee), self.number(value.generics)
                flat = f.Call(value.count, callee, generics, tuple(map(self.number, value.arguments)))
            elif type(value) is f.Type:
                flat = f.Type(self.number(value.of), tuple(map(self.number, value.arguments)), value.is_path)
            elif type(value) is f.Builtin:
                flat = f.Builtin(value.name, tuple(map(self.number, value.arguments)))
            else:
                flat = f.numbered(cast("f.Expression[Expr]", value), self.number)
            number = self.numbers.setdefault(flat, len(self.numbers))
        self._depth -= 1
        self._seen[id(value)] = number
        return number

    def _local(self, value: f.Local) -> int:
        name = value.name
        scope: f.Scope | None = value.scope
        while scope is not None and not (name in scope.names and (self._hoists or scope.names[name].how == NAMED)):
            scope = scope.parent
        if scope is None:
            return self.numbers.setdefault(f.Name(name, self.number(value.scope.container)), len(self.numbers))
        if scope.names[name].how != NAMED:
            self.variables.add(id(value))
        self._seen[id(value)] = 0  # the variable's value may mention the variable
        return self.number(scope.names[name].value)


def pack(r: Reader, overloads: bool) -> Facts:
    """`overloads` says that methods of one name are different methods."""
    expressions = _Expressions(r.dialect.hoists)
    number = expressions.number
    ids = _local_ids(r.symbols)
    primaries = _primaries(r, overloads)
    symbols = [
        Declared(
            draft.definition.name,
            draft.definition.kind,
            ids[index],
            draft.container,
            primaries[index],
            draft.flags,
            number(draft.value),
            number(draft.owner),
            tuple(map(number, draft.bases)),
            tuple(map(number, draft.generics)),
            draft.keys,
            number(draft.text),
        )
        for index, draft in enumerate(r.symbols)
    ]
    # Held in a variable while they are numbered, because expressions are remembered by identity.
    entries = {table: {name: f.union(each) for name, each in names.items()} for table, names in r.tables.items()}
    tables = {table: {name: number(each) for name, each in names.items()} for table, names in entries.items()}
    wildcards = {table: [number(each) for each in modules] for table, modules in r.wildcards.items()}
    outward = len(expressions.numbers)

    edges, holders = _spans(r.symbols)
    body = _body(r, expressions, edges, [ids[holder] if holder >= 0 else 0 for holder in holders])
    decorators: dict[int, list[str]] = {}
    for byte, text in r.decorators:
        decorators.setdefault(holders[int(np.searchsorted(edges, byte, "right")) - 1], []).append(text)
    flat = list(expressions.numbers)
    return Facts(
        Outline(r.package, symbols, flat[:outward], tables, wildcards),
        replace(body, expressions=flat[outward:]),
        [
            _listed(draft, ids[index], ids, primaries[index], decorators.get(index, ()))
            for index, draft in enumerate(r.symbols)
            if draft.definition.kind != "impl"
        ],
        [draft.definition.owner for draft in r.symbols],
    )


def _body(r: Reader, expressions: _Expressions, edges: NDArray[np.int_], sources: list[int]) -> Body:
    number = expressions.number
    sites: dict[f.Site, int] = {}
    keywords = {"": 0}
    rows: list[int] = []
    for it in r.references:
        site = f.Site(number(value := it.value), it.kind, it.name)
        if (
            it.name
            and it.kind >= 0
            and id(value.callee if type(value) is f.Call else value) not in expressions.variables
        ):
            given = keywords.setdefault(it.keywords, len(keywords)) if it.keywords else 0
            rows += (sites.setdefault(site, len(sites)), it.byte, 0, 0, it.count, given)
    imports = [f.Imported(number(it.value), it.line, it.module) for it in r.imports]
    references, ends = _place(r.source, rows, edges, sources), _ends(r, number, edges, sources)
    implementations = [f.Implementation(number(it.function), number(it.member)) for it in r.implementations]
    return Body([], list(sites), references, list(keywords), imports, ends, implementations)


def _ends(r: Reader, number: Callable[[Expr], int], edges: NDArray[np.int_], sources: list[int]) -> list[f.PlacedEnd]:
    rows = [cell for position, end in enumerate(r.ends) for cell in (position, end.byte, 0, 0, 0, 0)]
    placed = np.frombuffer(_place(r.source, rows, edges, sources), np.int32).reshape(-1, f.REFERENCE_COLUMNS)
    return [
        f.PlacedEnd(line, column, source, f.numbered(r.ends[at], number))
        for at, line, column, source, *_ in placed.tolist()
    ]


def _local_ids(symbols: Sequence[Draft]) -> list[int]:
    taken: dict[int, None] = {0: None}
    repeats: dict[str, int] = {}
    for draft in symbols:
        qualified = draft.definition.qualified
        while True:
            repeats[qualified] = repeat = repeats.get(qualified, 0) + 1
            candidate = zlib.crc32(f"{qualified} {repeat}".encode()) % (1 << f.LOCAL_ID_BITS)
            if candidate not in taken:
                break
        taken[candidate] = None
    return list(taken)[1:]


def _primaries(r: Reader, overloads: bool) -> list[int]:
    """Signatures, accessors and conditional versions of one name are one thing to those who use it."""
    primaries = list(range(len(r.symbols)))
    for names in r.tables.values():
        for name, values in names.items():
            if len(values) < 2 or name == f.CONSTRUCTOR:
                continue
            groups: dict[int, list[int]] = {}
            for index in (value.position for value in values if isinstance(value, f.Symbol)):
                kind = r.kind_of(index)
                if not (overloads and kind in ("method", "function")):
                    groups.setdefault(1 if kind in TYPE_KINDS else 2 if kind == "module" else 0, []).append(index)
            for group in groups.values():
                primary = next((index for index in group if not r.symbols[index].flags & f.STUB), group[0])
                for index in group:
                    primaries[index] = primary
    return primaries


def _spans(symbols: Sequence[Draft]) -> tuple[NDArray[np.int_], list[int]]:
    """The bytes at which the innermost definition changes, and which it is from there on."""
    edges, holders = [0], [-1]
    around: list[tuple[int, int]] = []

    def close(before: float) -> None:
        while around and around[-1][0] <= before:
            edges.append(max(around.pop()[0], edges[-1]))
            holders.append(around[-1][1] if around else -1)

    ordered = sorted(enumerate(symbols), key=lambda it: (it[1].definition.start_byte, -it[1].definition.end_byte))
    for index, draft in ordered:
        definition = draft.definition
        if definition.end_byte:
            close(definition.start_byte)
            edges.append(max(definition.start_byte, edges[-1]))
            holders.append(index)
            around.append((definition.end_byte, index))
    close(float("inf"))
    return np.array(edges), holders


def _place(source: bytes, rows: list[int], edges: NDArray[np.int_], holders: list[int]) -> bytes:
    """Turn each reference's byte offset into its line, column and enclosing symbol."""
    if not rows:
        return b""
    table = np.array(rows, np.int32).reshape(-1, f.REFERENCE_COLUMNS)
    table = table[np.argsort(table[:, 1], kind="stable")]
    offsets = table[:, 1].copy()
    starts = np.concatenate(([0], np.flatnonzero(np.frombuffer(source, np.uint8) == 10) + 1))
    table[:, 1] = lines = np.searchsorted(starts, offsets, "right")
    table[:, 2] = offsets - starts[lines - 1]
    table[:, 3] = np.array(holders)[np.searchsorted(edges, offsets, "right") - 1]
    return table.tobytes()


def _listed(draft: Draft, own: int, ids: list[int], primary: int, decorators: Sequence[str]) -> Listed:
    d = draft.definition
    return Listed(
        own,
        ids[draft.container] if draft.container >= 0 else 0,
        ids[primary],
        d.name,
        d.qualified,
        d.kind,
        d.line,
        d.column,
        d.start_line,
        d.end_line,
        d.signature,
        d.doc[:400],
        d.visibility,
        draft.parameters,
        "\n".join(decorators),
        d.owner,
    )

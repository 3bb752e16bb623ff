"""Reading the graph. Everything is limited to the files given: nothing outside them is returned or walked through.

Methods that take `ids` answer for all of them in one query. Lists are in the order of path and line unless they say.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Literal

import msgspec

from ctxe.graph import rows
from ctxe.graph.rows import REFERENCE_KINDS, Edges, Entry, Import, Parameter, Reference, Relation, Symbol
from ctxe.graph.walks import reached, walk
from ctxe.store import graph_reads as store
from ctxe.store.connection import Connection
from ctxe.store.graph_writes import SHIFT
from ctxe.store.rows import File

_LAST_LINE = 2**31 - 1


class Graph:
    def __init__(self, db: Connection, files: Mapping[str, File]) -> None:
        self._db = db
        self._files = files

    # Symbols

    def symbols(self, ids: Iterable[int]) -> dict[int, Symbol]:
        """The ones that exist."""
        return {each.id: each for each in self._symbols(store.symbols_by(self._db, "id", set(ids)))}

    def named(self, *names: str) -> list[Symbol]:
        """By name, or by the end of a qualified name: `find`, `UserService.find`, `UserService::find`.

        Overloads and accessors are all listed; keep those with `id == primary` to have each thing once.
        """
        dotted = {name.replace("::", ".") for name in names}
        found = self._symbols(
            store.symbols_with(self._db, "name", {*names, *(each.rpartition(".")[2] for each in dotted)})
        )
        endings = tuple(f".{each}" for each in dotted)
        return [each for each in found if f".{each.qualified}".endswith(endings)]

    def in_files(self, *paths: str) -> list[Symbol]:
        return self._symbols(store.symbols_in(self._db, self._ids(paths)))

    def at(self, path: str, line: int) -> Symbol | None:
        """The symbol whose name is on this line, or else the innermost one around it."""
        around = [each for each in self.in_files(path) if each.start_line <= line <= each.end_line]
        return min(around, key=lambda s: (s.line != line, s.line != line and s.end_line - s.start_line), default=None)

    def all_symbols(self, kinds: Collection[str] | None = None) -> list[Symbol]:
        return self._symbols(store.symbols_in(self._db, self._scope, kinds))

    def children(self, symbol: Symbol) -> list[Symbol]:
        """What it encloses, and the methods written outside it in its folder: Go's, Rust's, C++'s and prototypes'."""
        folder = symbol.path.rpartition("/")[0]
        attached = self._symbols(store.symbols_with(self._db, "owner", [symbol.name]))
        if attached and any(each.path != symbol.path for each in attached):
            rivals = {each.path for each in self.named(symbol.name) if each.kind == symbol.kind} - {symbol.path}
            attached = [each for each in attached if each.path.rpartition("/")[0] == folder and each.path not in rivals]
        enclosed = self._symbols(store.symbols_by(self._db, "parent", [symbol.id]))
        return list({each.id: each for each in enclosed + attached}.values())

    def nearest_names(self, name: str, limit: int = 5) -> list[str]:
        """The names, or qualified names if this is one, that are spelled most like it. Best first."""
        from rapidfuzz import fuzz, process

        known = store.names(self._db, "qualified" if "." in name else "name", self._scope)
        found = process.extract(name, known, scorer=fuzz.ratio, processor=str.lower, limit=limit, score_cutoff=60)
        return [each[0] for each in found]

    # References

    def references_to(self, ids: Iterable[int], *, via_base: bool = True) -> dict[int, list[Reference]]:
        """For each symbol that exists, its uses. With `via_base`, also those of the members that it overrides.

        `new Foo()` is a reference both to the class and to its constructor.
        """
        primaries = store.primaries(self._db, {each for each in ids if each >> SHIFT in self._paths})
        bases = self._closure(set(primaries.values()), "child", rows.OVERRIDES) if via_base else {}
        targets = {*primaries.values(), *(each for found in bases.values() for each in found)}
        uses: dict[int, list[Reference]] = {}
        for reference in self._references(store.references_by(self._db, "target", targets)):
            uses.setdefault(reference.target, []).append(reference)
        found = {}
        for own, primary in primaries.items():
            places = {(each.path, each.line, each.column): each for each in reversed(uses.get(primary, ()))}
            for base, standing in bases.get(primary, {}).items():
                # `super().method()` inside an override is a call of the base's method, and never comes back here.
                for each in (each for each in uses.get(base, ()) if rows.may_answer(each.origin, primary)):
                    confidence = rows.CONFIDENCES[max(standing, rows.HIGH, rows.CONFIDENCES.index(each.confidence))]
                    through = msgspec.structs.replace(each, via_base=True, confidence=confidence)
                    places.setdefault((each.path, each.line, each.column), through)
            found[own] = [places[place] for place in sorted(places)]
        return found

    def references_from(self, ids: Iterable[int]) -> dict[int, list[Reference]]:
        """For each symbol, the references, bound or not, whose innermost symbol it is. See `references_in` for all."""
        found: dict[int, list[Reference]] = {each: [] for each in ids}
        for reference in self._references(store.references_by(self._db, "source", found.keys() - {0})):
            found[reference.source].append(reference)
        return found

    def references_in(
        self, paths: str | Iterable[str], start_line: int = 1, end_line: int | None = None
    ) -> list[Reference]:
        """Every reference, bound or not, in these files and lines. One with several targets comes once for each."""
        files = self._ids([paths] if isinstance(paths, str) else paths)
        return self._references(store.references_in(self._db, files, start_line, end_line or _LAST_LINE))

    def unbound(self, *names: str) -> list[Reference]:
        """The references with these names and no target. Their `confidence` says why."""
        return self._references(store.references_named(self._db, names, range(rows.EXTERNAL, len(rows.STANDINGS))))

    def references_named(self, *names: str) -> list[Reference]:
        """The references with these names, bound or not."""
        return self._references(store.references_named(self._db, names, range(len(rows.STANDINGS))))

    def missing_in(self, paths: Iterable[str]) -> list[Reference]:
        """The references in these files to a member that the workspace's module or type does not have."""
        return self._references(store.references_of_standing(self._db, self._ids(paths), rows.MISSING, None))

    def edges(self, weakest: str = "likely") -> Edges:
        return Edges(**store.edges(self._db, rows.CONFIDENCES.index(weakest), self._scope))

    def incoming(self, paths: Iterable[str] | None = None) -> dict[tuple[str, str], int]:
        """By path and qualified name, how many other files refer to a symbol. Symbols with none are left out.

        May be read while binding is pending, and is then as of the last binding.
        """
        targets = self._scope if paths is None else self._ids(paths)
        found = store.incoming(self._db, rows.LIKELY, targets, self._scope)
        return {(self._paths[file], name): count for file, name, count in found if file in self._paths}

    # Types and overrides

    def above(self, ids: Iterable[int]) -> list[Relation]:
        """The types that these directly extend or implement, and the members that these directly override."""
        return self._relations("child", set(ids))

    def below(self, ids: Iterable[int]) -> list[Relation]:
        """The direct subtypes and implementations of these types, and the direct overrides of these members."""
        return self._relations("parent", set(ids))

    def ancestors(self, ids: Iterable[int]) -> dict[int, list[int]]:
        """`above`, followed to the end. Nearest first."""
        return {own: list(found) for own, found in self._closure(set(ids), "child").items()}

    def descendants(self, ids: Iterable[int]) -> dict[int, list[int]]:
        """`below`, followed to the end. Nearest first."""
        return {own: list(found) for own, found in self._closure(set(ids), "parent").items()}

    def all_relations(self) -> list[Relation]:
        return self._relations("child", None)

    # Wiring

    def entries(self) -> list[Entry]:
        found = [
            Entry(kind, label, self._paths[file], line, handler)
            for file, line, kind, label, handler in store.entries(self._db)
            if file in self._paths and handler >> SHIFT in self._paths
        ]
        return sorted(found, key=lambda each: (each.path, each.line, each.label))

    def entries_at(self, url: str) -> list[Entry]:
        """The routes that best serve a URL or a path, which may have a method before it."""
        from ctxe.graph.wiring.routes import best_for

        routes = [each for each in self.entries() if each.kind == "route"]
        return [routes[at] for at in best_for(url, [each.label for each in routes])]

    def unmatched_requests(self) -> list[Reference]:
        """The requests that no route serves. The name of each is its path."""
        kind = REFERENCE_KINDS.index("request")
        return self._references(store.references_of_standing(self._db, None, rows.UNKNOWN, kind))

    # Imports

    def imports(self, paths: Iterable[str] | None = None) -> list[Import]:
        """What these files import, or all files. An import of a file out of scope is left out."""
        return self._imports(store.imports(self._db, "file_id", self._scope if paths is None else self._ids(paths)))

    def importers(self, paths: Iterable[str]) -> list[Import]:
        return self._imports(store.imports(self._db, "target", self._ids(paths)))

    def path_of(self, symbol_id: int) -> str | None:
        return self._paths.get(symbol_id >> SHIFT)

    @cached_property
    def _paths(self) -> dict[int, str]:
        return {file.id: path for path, file in self._files.items()}

    @cached_property
    def _scope(self) -> Collection[int] | None:
        """The ids of the files in scope, or None when that is all of them."""
        return None if all(each in self._paths for each in store.file_ids(self._db)) else self._paths

    def _ids(self, paths: Iterable[str]) -> list[int]:
        return [self._files[path].id for path in paths if path in self._files]

    def _symbols(self, found: list[store.Row]) -> list[Symbol]:
        paths = self._paths
        symbols = [
            Symbol(row[0], paths[row[1]], *row[2:14], _parameters(row[14]), _split(row[15], "\n"), row[16])  # type: ignore[call-arg]
            for row in found
            if row[1] in paths
        ]
        return sorted(symbols, key=lambda each: (each.path, each.line, each.column))

    def _references(self, found: list[store.Row]) -> list[Reference]:
        references = []
        for file, line, column, name, kind, standing, source, target, count, keywords, origin in found:
            if file in self._paths:
                if target and target >> SHIFT not in self._paths:
                    standing, target = rows.EXTERNAL if standing <= rows.HIGH else rows.UNKNOWN, 0
                place = (self._paths[file], line, column, name, REFERENCE_KINDS[kind], rows.STANDINGS[standing])
                references.append(
                    Reference(*place, source, target, None if count < 0 else count, _split(keywords, ","), origin)
                )
        return sorted(references, key=lambda each: (each.path, each.line, each.column))

    def _relations(self, column: Literal["child", "parent"], ids: Collection[int] | None) -> list[Relation]:
        return [
            Relation(child, parent, rows.RELATIONS[kind], rows.CONFIDENCES[standing])
            for child, parent, kind, standing in store.relations(self._db, column, ids)
            if child >> SHIFT in self._paths and parent >> SHIFT in self._paths
        ]

    def _closure(
        self, ids: set[int], column: Literal["child", "parent"], kind: int | None = None
    ) -> dict[int, dict[int, int]]:
        """For each id, those reached from it, each with the weakest confidence on the way."""
        edges: dict[int, list[tuple[int, int, int]]] = {}  # for each start: it, the end, and the confidence

        def beyond(level: list[int]) -> Iterator[int]:
            for each in self._relations(column, level):
                start, end = (each.child, each.parent) if column == "child" else (each.parent, each.child)
                if kind is None or each.kind == rows.RELATIONS[kind]:
                    edges.setdefault(start, []).append((start, end, rows.CONFIDENCES.index(each.confidence)))
                    yield end

        reached(ids, beyond)  # one query for each level, for all of the ids
        found: dict[int, dict[int, int]] = {own: {} for own in ids}
        for own in ids & edges.keys():
            for step in walk([own], lambda level: [it for at in level for it in edges.get(at, ())], lambda it: it[1]):
                start, end, standing = step.edge
                if not step.repeated:
                    found[own][end] = max(standing, found[own].get(start, rows.EXACT))
        return found

    def _imports(self, found: list[store.Row]) -> list[Import]:
        imports = [
            Import(self._paths[file], line, module, self._paths.get(target))
            for file, line, module, target in found
            if file in self._paths and (not target or target in self._paths)
        ]
        return sorted(imports, key=lambda each: (each.path, each.line, each.module, each.target or ""))


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(text.split(separator)) if text else ()


def _parameters(text: str) -> tuple[Parameter, ...] | None:
    if not text:
        return None
    return tuple(
        Parameter(each.strip("*="), each.endswith("="), "*" * each.count("*")) for each in _split(text[1:], ",")
    )

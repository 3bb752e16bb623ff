"""The workspace's files as the resolver sees them, with a note of everything that it looks at.

Each look adds a token to `consulted`: `(file id, name)` for a name in a file, and `(0, key)` for a key or a path.
A file is bound again when an edit changes any token that its binding consulted, even one that found nothing.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import TypeVar, cast

import msgspec
import numpy as np

from ctxe.graph.interfaces import Rules, Sym, Token, Unit
from ctxe.graph.keys import KEY_ROW, key_hash
from ctxe.graph.paths import folders_above
from ctxe.store.rows import File
from ctxe.syntax.facts import LOCAL_ID_BITS, Manifest, Outline

T = TypeVar("T")

decode_outline = msgspec.msgpack.Decoder(Outline).decode

_KEPT_BYTES = 12_000_000  # of packed outlines; decoded, they take about ten times that
_KEPT_TOKENS = 3_000_000  # of remembered work. In C each file adds a thousand, for all that it includes.
_KEPT_KEYS = 100_000  # in C most are asked for by one file only


class StoredProject:
    def __init__(
        self,
        files: Mapping[int, File],
        keys: Mapping[int, bytes],
        load: Callable[[int], bytes],
        rules_for: Callable[[str], Rules],
    ) -> None:
        self.consulted: set[Token] = set()
        self.files = files
        self._ids = {file.path: file.id for file in files.values()}
        self._load, self._rules_for = load, rules_for
        self._units: dict[int, Unit] = {}
        self._loaded_bytes = 0
        self._remembered: dict[Hashable, tuple[object, set[Token]]] = {}
        self._remembered_tokens = 0
        self._keyed: dict[str, list[int]] = {}
        ordered = sorted(keys, key=lambda file_id: files[file_id].path)  # ids depend on history, and results must not
        rows = np.frombuffer(b"".join(keys[file_id] for file_id in ordered), KEY_ROW)
        owners = np.repeat(np.array(ordered, np.int64), [len(keys[each]) // KEY_ROW.itemsize for each in ordered])
        order = np.argsort(rows["hash"], kind="stable")
        # One look-up is several times as quick in a memoryview as through numpy.
        self._hashes = rows["hash"][order].data
        self._symbols = (owners << LOCAL_ID_BITS | rows["id"])[order].data

    def begin(self) -> None:
        """Start on another file."""
        self.consulted = set()
        if self._loaded_bytes > _KEPT_BYTES:
            self._units, self._loaded_bytes = {}, 0
        if self._remembered_tokens > _KEPT_TOKENS:
            self._remembered, self._remembered_tokens = {}, 0
        if len(self._keyed) > _KEPT_KEYS:
            self._keyed = {}

    def unit(self, file_id: int) -> Unit:
        if file_id not in self._units:
            packed = self._load(file_id)
            self._loaded_bytes += len(packed)
            file = self.files[file_id]
            self._units[file_id] = Unit(file, decode_outline(packed), self._rules_for(file.language))
        return self._units[file_id]

    def has(self, path: str) -> bool:
        self.consulted.add((0, "/" + path))
        return path in self._ids

    def at(self, path: str) -> Unit:
        return self.unit(self._ids[path])

    def manifest(self, path: str) -> Manifest:
        """An empty one where there is none."""
        if not self.has(path):
            return Manifest()
        self.consulted.add((self._ids[path], "*"))
        return self.at(path).outline.manifest or Manifest()

    def has_folder(self, path: str) -> bool:
        self.consulted.add((0, f"/{path}/"))
        return path in self._folders

    def named(self, name: str) -> list[str]:
        """The files with this name, or the folders if it ends with a slash."""
        self.consulted.add((0, "//" + name))
        return self._by_name.get(name, [])

    def ids(self, key: str) -> list[int]:
        self.consulted.add((0, key))
        if key not in self._keyed:
            first = bisect_left(self._hashes, hashed := key_hash(key))
            is_known = first < len(self._hashes) and self._hashes[first] == hashed
            last = bisect_left(self._hashes, hashed + 1, first) if is_known else first
            self._keyed[key] = self._symbols[first:last].tolist()
        return self._keyed[key]

    def paths(self, key: str) -> list[str]:
        """Of the files that have this key, or a symbol with it."""
        return [self.files[each >> LOCAL_ID_BITS].path for each in self.ids(key)]

    def keyed(self, key: str) -> list[Sym]:
        return [self.symbol(each) for each in self.ids(key)]

    def symbol(self, symbol_id: int) -> Sym:
        unit = self.unit(symbol_id >> LOCAL_ID_BITS)
        return Sym(unit, unit.positions[symbol_id % (1 << LOCAL_ID_BITS)])

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """Do path work once for all files. The result must hold no Unit, since those are dropped and loaded again."""
        result, tokens = self.remember_apart(key, work)
        self.consulted |= tokens
        return result

    def remember_apart(self, key: Hashable, work: Callable[[], T]) -> tuple[T, set[Token]]:
        """The same, but what the work consulted is handed back, and not noted for the file being bound."""
        if key not in self._remembered:
            outer, self.consulted = self.consulted, set()
            self._remembered[key] = (work(), self.consulted)
            self._remembered_tokens += len(self.consulted)
            self.consulted = outer
        return cast(tuple[T, set[Token]], self._remembered[key])

    @cached_property
    def _folders(self) -> set[str]:
        direct = {path.rpartition("/")[0] for path in self._ids}
        return direct.union(*(folders_above(folder) for folder in direct))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self._ids):
            found.setdefault(path.rpartition("/")[2], []).append(path)
        for path in sorted(self._folders):
            found.setdefault(path.rpartition("/")[2] + "/", []).append(path)
        return found

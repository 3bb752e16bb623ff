"""The workspace's files as the resolver sees them, with a note of everything that it looks at.

Each look adds a token to `consulted`: `(file id, name)` for a name in a file, and `(0, key)` for a key or a path.
A file is bound again when an edit changes any token that its binding consulted, even one that found nothing.
"""

from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import TypeVar, cast

import msgspec
import numpy as np

from ctxe.graph.changes import hashed
from ctxe.graph.interfaces import Rules, Sym, Token, Unit
from ctxe.graph.keys import KEY_ROW, key_hash
from ctxe.graph.paths import folders_above
from ctxe.store.rows import File
from ctxe.syntax.facts import LOCAL_ID_BITS, Manifest, Outline

T = TypeVar("T")

decode_outline = msgspec.msgpack.Decoder(Outline).decode

_KEPT_BYTES = 12_000_000  # of packed outlines; decoded, they take about ten times that
_KEPT_TOKEN_BYTES = 8_000_000  # of remembered work. In C each file adds thousands, for all that it includes.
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
        self._reused: set[bytes] = set()  # what the remembered work that was used had consulted, hashed
        self.files = files
        self._ids = {file.path: file.id for file in files.values()}
        self._load, self._rules_for = load, rules_for
        self._units: OrderedDict[int, tuple[Unit, int]] = OrderedDict()  # with their sizes, the last used last
        self._loaded_bytes = 0
        self._remembered: dict[Hashable, tuple[object, bytes]] = {}
        self._token_bytes = 0
        self._keyed: dict[str, list[int]] = {}
        ordered = sorted(keys, key=lambda file_id: files[file_id].path)  # ids depend on history, and results must not
        rows = np.frombuffer(b"".join(keys[file_id] for file_id in ordered), KEY_ROW)
        owners = np.repeat(np.array(ordered, np.int64), [len(keys[each]) // KEY_ROW.itemsize for each in ordered])
        order = np.argsort(rows["hash"], kind="stable")
        # One look-up is several times as quick in a memoryview as through numpy.
        self._hashes = rows["hash"][order].data
        # Where the hashes with each run of top bits start, since a search of them all misses the processor's cache.
        self._shift = 63 - (bits := (len(rows) // 4).bit_length())
        self._starts = np.bincount((rows["hash"] >> self._shift) + 1, minlength=2**bits + 1).cumsum().data
        self._symbols = (owners << LOCAL_ID_BITS | rows["id"])[order].data

    def begin(self) -> None:
        """Start on another file."""
        self.consulted, self._reused = set(), set()
        while self._loaded_bytes > _KEPT_BYTES:
            self._loaded_bytes -= self._units.popitem(last=False)[1][1]
        if self._token_bytes > _KEPT_TOKEN_BYTES:
            self._remembered, self._token_bytes = {}, 0
        if len(self._keyed) > _KEPT_KEYS:
            self._keyed = {}

    def tokens(self, without: int = -1) -> bytes:
        """All that has been consulted, hashed. A file need not be told of its own edits."""
        direct = hashed(each for each in self.consulted if each[0] != without).tobytes()
        if not self._reused:
            return direct
        ordered = np.sort(np.frombuffer(b"".join([direct, *self._reused]), np.uint32))
        return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])).tobytes()  # np.unique is slower

    def unit(self, file_id: int) -> Unit:
        if file_id not in self._units:
            packed, file = self._load(file_id), self.files[file_id]
            self._loaded_bytes += len(packed)
            self._units[file_id] = Unit(file, decode_outline(packed), self._rules_for(file.language)), len(packed)
        self._units.move_to_end(file_id)
        return self._units[file_id][0]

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
            bucket = (wanted := key_hash(key)) >> self._shift
            first = bisect_left(self._hashes, wanted, self._starts[bucket], end := self._starts[bucket + 1])
            self._keyed[key] = self._symbols[first : bisect_right(self._hashes, wanted, first, end)].tolist()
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
        result = self.remember_apart(key, work)
        self._reused.add(self._remembered[key][1])
        return result

    def remember_apart(self, key: Hashable, work: Callable[[], T]) -> T:
        """The same, but what the work consulted is not noted for the file being bound."""
        if key not in self._remembered:
            outer, self.consulted, self._reused = (self.consulted, self._reused), set(), set()
            self._remembered[key] = (work(), tokens := self.tokens())
            self._token_bytes += len(tokens)
            self.consulted, self._reused = outer
        return cast(T, self._remembered[key][0])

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

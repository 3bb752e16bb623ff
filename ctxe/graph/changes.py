"""Which tokens an edit changed, and so which files must be bound again."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ctxe.graph import owners
from ctxe.graph.barrels import LISTED, declared_anywhere
from ctxe.graph.interfaces import Token
from ctxe.graph.paths import folders_above
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Outline


def hashed(tokens: Iterable[Token]) -> NDArray[np.uint32]:
    """A collision only makes a file be bound again for nothing."""
    return np.array([zlib.crc32(name.encode(), file_id) for file_id, name in tokens], np.uint32)


def _by_name(outline: Outline) -> dict[str, list[object]]:
    """Everything that looking up each name could reveal, in terms that do not depend on the rest of the file."""
    ids = {f.FILE: f.FILE, f.EXPORTS: f.EXPORTS} | {at: symbol.id for at, symbol in enumerate(outline.symbols)}
    digests: list[int] = []
    for it in outline.expressions:
        meaning = ids[it.position] if isinstance(it, f.Symbol) else f.numbered(it, digests.__getitem__)
        digests.append(hash(repr(meaning)))  # as text, since -1 and -2 have one hash
    wildcards = {ids[table]: [digests[each] for each in modules] for table, modules in outline.wildcards.items()}
    found: dict[str, list[object]] = {"*": [outline.package, outline.manifest, outline.keys, wildcards]}
    for at, s in enumerate(outline.symbols):
        typed = [[digests[each] for each in group] for group in ((s.value, s.owner, s.text), s.bases, s.generics)]
        placed = (s.id, ids[s.container], ids[s.primary], at in outline.tables)
        found.setdefault(s.name, []).append((placed, s.kind, s.flags, s.keys, typed))
    for table, names in outline.tables.items():
        if table >= 0:
            found.setdefault("members of " + outline.symbols[table].name, []).append(list(names))
        for name, number in names.items():
            found.setdefault(name, []).append((ids[table], digests[number]))
    return found


def _by_key(outline: Outline) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {key: [0] for key in outline.keys}
    for symbol in outline.symbols:
        for key in symbol.keys:
            found.setdefault(key, []).append(symbol.id)
    return found


def _differing(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    return [name for name in {*before, *after} if before.get(name) != after.get(name)]


def _top_level(outline: Outline) -> set[tuple[int, str]]:
    return {(table, name) for table in (f.FILE, f.EXPORTS) for name in outline.tables.get(table, ())}


def changed_in(file_id: int, before: Outline, after: Outline) -> set[Token]:
    names = {(file_id, name) for name in _differing(_by_name(before), _by_name(after))}
    names |= {declared_anywhere(name) for _, name in _top_level(before) ^ _top_level(after)}
    return names | {(0, key) for key in _differing(_by_key(before), _by_key(after))}


def changed_paths(moved: set[str], present: Iterable[str]) -> set[Token]:
    """The tokens of files that have come or gone, and of the folders that came or went with them."""
    if not moved:
        return set()
    steady = {path.rpartition("/")[0] for path in present if path not in moved}
    steady = steady.union(*(folders_above(folder) for folder in steady))
    folders = {folder for path in moved for folder in folders_above(path)} - steady
    tokens = {(0, f"/{path}") for path in moved} | {(0, "//" + path.rpartition("/")[2]) for path in moved}
    return tokens | {(0, f"/{each}/") for each in folders} | {(0, f"//{each.rpartition('/')[2]}/") for each in folders}


def reached(
    consulted: Mapping[int, bytes], changed: set[Token], reshaped: set[int], keys: Mapping[int, bytes]
) -> set[int]:
    """The files that consulted what changed, or used shared work that rests on it. reshaped have new outlines."""
    found = affected(consulted, changed)
    fresh = found | reshaped
    while fresh:
        shared = {(file_id, LISTED) for file_id in fresh}
        shared.update(token for file_id in fresh for token in owners.tokens_of(keys.get(file_id, b"")))
        fresh = affected(consulted, shared) - found
        found |= fresh
    return found


def affected(consulted: Mapping[int, bytes], changed: set[Token]) -> set[int]:
    if not changed or not consulted:
        return set()
    tokens = np.frombuffer(b"".join(consulted.values()), np.uint32)
    ends = np.cumsum([len(each) // 4 for each in consulted.values()])
    owners = np.searchsorted(ends, np.flatnonzero(np.isin(tokens, hashed(changed))), "right")
    return set(np.array(list(consulted))[owners].tolist())

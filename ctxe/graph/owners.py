"""Members that are written outside their type, when many types of one name have them, as many a `Scanner` has `scan`.

Asking each such member whose it is, from each file, would take quadratic time. So they are sorted by their types once
for all files. As with a barrel, what that consulted is noted only for the files that hold the members. A file that uses
the result consults one token, which counts as changed whenever one of those files may see things differently.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Token, Unit
from ctxe.graph.keys import KEY_ROW, key_hash

FEW = 12  # members of one key. Up to here each is asked, which keeps what a file depends on exact.


class Owners(NamedTuple):
    """The members of one key, by their places in the key's list."""

    of_type: dict[int, list[int]]  # by the id of their type
    loose: list[int]  # those for a type variable, or for a type from outside
    embedding: set[int]  # the types that have other types' members too


def members_for(r: Resolver, key: str, types: Iterable[Sym], *, loose: bool = False) -> list[Sym]:
    """Those of a key's members that may be for one of these types. With loose, also those for no workspace type."""
    ids = r.project.ids(key)
    if len(ids) <= FEW or not r.shares_work:
        return r.project.keyed(key)
    owners = owners_of(r, key)
    places = {at for sym in types for at in owners.of_type.get(sym.unit.symbol_id(sym.position), ())}
    return [r.project.symbol(ids[at]) for at in sorted(places.union(owners.loose if loose else ()))]


def owners_of(r: Resolver, key: str) -> Owners:
    r.project.consulted.update(((0, key), _token(key_hash(key))))
    return r.project.remember_apart(("owners", key), lambda: _sorted(r.apart(), key))


def watch(r: Resolver, unit: Unit) -> None:
    """Called while this file is bound, so that it is bound again when its members' types would change."""
    for symbol in unit.symbols:
        for owner in v.types(r.evaluate(unit, symbol.owner)):
            r.declared(owner)


def tokens_of(packed_keys: bytes) -> Iterator[Token]:
    """What changes when the file with these keys may see things differently."""
    return map(_token, np.frombuffer(packed_keys, KEY_ROW)["hash"].tolist())


def _token(hashed_key: int) -> Token:
    return (0, f"owners {hashed_key}")


def _sorted(r: Resolver, key: str) -> Owners:
    owners = Owners({}, [], set())
    for at, member in enumerate(r.project.keyed(key)):
        values = r.owners(member)
        owners.loose.extend(at for each in values if not isinstance(each, v.Instance))
        for owner in v.types(values):
            owners.of_type.setdefault(number := owner.unit.symbol_id(owner.position), []).append(at)
            if r.declared(owner).bases or r.declared(owner).value:
                owners.embedding.add(number)
    return owners

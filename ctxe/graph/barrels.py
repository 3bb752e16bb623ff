"""Files that pass on the names of many modules, as a barrel of `export *` does.

Asking each module for each name would take quadratic time, so the modules' names are listed once for all files.
What the list was made from is consulted by the barrel alone. A file that uses it consults only the name that it wants
and the barrel's `LISTED` token, which counts as changed whenever the barrel is bound again.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Token, Unit
from ctxe.syntax import facts as f

LISTED = "names of its wildcards"
_MANY = 12


class _Listing(NamedTuple):
    positions: dict[str, list[int]]  # for each name, the wildcards that lead to a module that declares it
    unlisted: list[int]  # the wildcards that may supply any name


def declared_anywhere(name: str) -> Token:
    """The token that changes when a file's top level gains or loses this name."""
    return (0, f"top-level {name}")


def wildcards_for(r: Resolver, unit: Unit, table: int, name: str) -> Sequence[int]:
    """Those of a table's wildcard imports that may supply the name, in their order."""
    wildcards = unit.outline.wildcards[table]
    if not _is_barrel(unit, table):
        return wildcards
    listing = r.project.remember_apart((LISTED, unit.id, table), partial(_list, r, unit, table))
    r.project.consulted.update(((unit.id, LISTED), declared_anywhere(name)))
    return [wildcards[at] for at in sorted({*listing.positions.get(name, ()), *listing.unlisted})]


def watch(r: Resolver, unit: Unit) -> None:
    """Called while this file is bound, so that it is bound again when its lists would change."""
    for table in unit.outline.wildcards:
        if _is_barrel(unit, table):
            r.project.remember((LISTED, unit.id, table), partial(_list, r, unit, table))


def _is_barrel(unit: Unit, table: int) -> bool:
    return unit.rules.shared_table is not None and len(unit.outline.wildcards[table]) >= _MANY


def _list(r: Resolver, unit: Unit, table: int) -> _Listing:
    listing = _Listing({}, [])
    for position, number in enumerate(unit.outline.wildcards[table]):
        names = _names_behind(r, unit, number)
        if names is None:
            listing.unlisted.append(position)
        for name in names or ():
            listing.positions.setdefault(name, []).append(position)
    return listing


def _names_behind(r: Resolver, barrel: Unit, wildcard: int) -> set[str] | None:
    """Every name that a wildcard import could supply, or None if they cannot be listed."""
    names: set[str] = set()
    seen = {barrel.id}
    waiting = [(barrel, wildcard)]
    for unit, number in waiting:
        if not isinstance(wanted := unit.expressions[number], f.Import):
            return None
        for value in r.values_of(unit.rules.load(r, unit, wanted)):
            if isinstance(value, v.External):
                continue
            if not isinstance(value, v.Module) or not isinstance(module := value.where, Unit):
                return None
            if module.id in seen:
                continue
            seen.add(module.id)
            r.project.consulted.update(((module.id, "*"), (module.id, f.ASSIGNED)))
            table = module.rules.shared_table
            if table is None or f.ASSIGNED in module.outline.tables.get(table, ()):
                return None
            names.update(module.outline.tables.get(table, ()))
            waiting += [(module, each) for each in module.outline.wildcards.get(table, ())]
    return names

"""Ruby's constants, which are found by the classes and modules around their use, in whichever file declares them."""

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit
from ctxe.graph.paths import shared_folders
from ctxe.languages.ruby import labels, library
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared

_MAX_DECLARATIONS = 200
_MAX_PARTS = 24  # a module that more files add to is a namespace


def full_name(symbol: Declared) -> str:
    return symbol.keys[0].removeprefix("ruby ") if symbol.keys else ""


def _path(r: Resolver, symbol_id: int) -> str:
    return r.project.files[symbol_id >> f.LOCAL_ID_BITS].path


def declaration(r: Resolver, unit: Unit, full: str, key: str = "") -> list[Hit]:
    """Of the files that open it, the one that is named after it. Of several such, the nearest."""
    ids = r.project.ids(key or f"ruby {full}")[:_MAX_DECLARATIONS]
    if len(ids) > 1:
        named = r.project.remember(("ruby", key, full), lambda: _named(r, key or f"ruby {full}", full))
        ids = named or r.project.ids(f"ruby part {full}")[:_MAX_DECLARATIONS] or ids
        if named or r.kind(r.project.symbol(ids[0])) != "module":
            ids = [max(ids, key=lambda it: (it >> f.LOCAL_ID_BITS == unit.id, shared_folders(_path(r, it), unit.path)))]
    return [Hit(r.project.symbol(each)) for each in ids[:1]]


def _named(r: Resolver, key: str, full: str) -> list[int]:
    return [each for each in r.project.ids(key) if labels.is_named_after(_path(r, each), full)][:_MAX_DECLARATIONS]


def named(r: Resolver, unit: Unit, full: str) -> list[Hit]:
    """Rails makes a module of a folder, so a namespace needs no declaration."""
    found = declaration(r, unit, full)
    return unit.rules.module(full) if not found and r.project.ids(f"ruby namespace {full}") else found


def in_scope(r: Resolver, unit: Unit, name: str, nesting: list[str]) -> list[Hit]:
    for around in nesting:
        if around.startswith(labels.AND_ANCESTORS):
            holders = v.symbols(declaration(r, unit, around[1:]))
            found = inherited(r, unit, holders[0], name) if holders else []
        else:
            found = named(r, unit, f"{around}.{name}")
        if found:
            return found
    return named(r, unit, name) or v.holding(v.outside(name))


def inherited(r: Resolver, unit: Unit, sym: Sym, name: str) -> list[Hit]:
    holders = dict.fromkeys(full_name(r.declared(each)) for each in members.lineage(r, sym).types)
    return next((found for holder in holders if (found := named(r, unit, f"{holder}.{name}"))), [])


def inside(r: Resolver, unit: Unit, holder: Sym | str, name: str) -> list[Hit]:
    """`Holder::Name`. Empty only if it is surely missing."""
    full = holder if isinstance(holder, str) else full_name(r.declared(holder))
    if found := named(r, unit, f"{full}.{name}") or (
        [] if isinstance(holder, str) else inherited(r, unit, holder, name)
    ):
        return found
    is_whole = is_own(r, full) and (isinstance(holder, str) or not members.lineage(r, holder).others)
    return [] if is_whole else v.holding(v.outside(f"{full}.{name}"))


def is_own(r: Resolver, full: str) -> bool:
    """Whether the workspace is its home, and does not only add to a library's class or module."""
    root = full.partition(".")[0]

    def work() -> bool:
        if any("initializers/" in path for path in r.project.named(f"{root.lower()}.rb")):
            return False
        folders = [path.rpartition("/")[0] + "/any.rb" for path in r.project.paths(f"ruby namespace {root}")]
        paths = [*r.project.paths(f"ruby {root}"), *folders]
        homes = (f".{labels.folded(path)}" for path in paths if not labels.PATCHES.search(path))
        return any(f".{root.lower()}." in each for each in homes)

    return root not in library.CONSTANTS and r.project.remember(("ruby own", root), work)


def by_convention(r: Resolver, unit: Unit, name: str, nesting: list[str]) -> list[Hit]:
    """The class with this folded name."""
    for full in (*(f"{labels.folded(around)}.{name}" for around in nesting), name):
        if found := declaration(r, unit, full, f"ruby class {full}"):
            return found
    return []


def parts(r: Resolver, sym: Sym) -> list[Sym]:
    """A file with the same name as its own holds another application's class."""
    ids = r.project.ids(f"ruby part {full_name(r.declared(sym))}")
    ending = "/" + sym.unit.path.rpartition("/")[2]
    others = [r.project.symbol(each) for each in ids] if len(ids) <= _MAX_PARTS else []
    is_class = r.kind(sym) == "class"

    def is_part(other: Sym) -> bool:
        return other.unit is sym.unit or not (is_class and other.unit.path.endswith(ending) and r.declared(other).bases)

    return [sym, *(each for each in others if each != sym and is_part(each))]


def is_a(r: Resolver, sym: Sym, names: frozenset[str]) -> bool:
    """Whether it descends from one of a library's classes, which the workspace may have reopened."""

    def ancestors() -> set[str]:
        lineage = members.lineage(r, sym)
        return {*map(v.name_of, lineage.others), *(full_name(r.declared(each)) for each in lineage.types)}

    return not names.isdisjoint(r.once((sym, "ancestors"), set(), ancestors))

"""Which of a file's types extend or implement others, and which members override others."""

from collections.abc import Iterator

from ctxe.graph import members, rows, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Unit
from ctxe.graph.owners import owners_of
from ctxe.graph.values import Values
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import Body

_Found = Iterator[tuple[Sym, Sym, int]]  # child, parent, relation
_CONSTRUCTORS = frozenset({"__init__", "__new__", "constructor", "initialize", "__construct", "init", f.CONSTRUCTOR})
_COMMON = 2000  # methods of one name. More are not asked one by one, for each interface that has the name.


def bind_relations(r: Resolver, unit: Unit, body: Body) -> list[tuple[int, int, int, int, int]]:
    """Rows of file, child, parent, relation and confidence."""
    found: dict[tuple[int, int, int, int, int], None] = {}
    for position, symbol in enumerate(unit.symbols):
        sym = (unit, position)
        pairs = [*_declared(r, sym)] if symbol.bases else []
        implicit = [*_implicit(r, sym)] if unit.rules.family == "go" and symbol.kind == "interface" else []
        implicit += _structural(r, sym) if unit.rules.family == "python" and symbol.bases else ()
        for pair in pairs + implicit:
            child, parent = (each[0].symbol_id(r.declared(each).primary) for each in pair[:2])
            if unit.rules.complete:
                standing = rows.EXACT if pair in pairs else rows.HIGH
            else:
                standing = rows.HIGH if pair[1][0] is unit or unit.rules.nests_by_name else rows.LIKELY
            if child != parent:
                found[unit.id, child, parent, pair[2], standing] = None
    for function, member in _in_objects(r, unit, body):
        child, parent = (each[0].symbol_id(r.declared(each).primary) for each in (function, member))
        if child != parent:
            found[unit.id, child, parent, rows.OVERRIDES, rows.HIGH] = None
    return list(found)


def _in_objects(r: Resolver, unit: Unit, body: Body) -> Iterator[tuple[Sym, Sym]]:
    """The functions of an object that is written where a type is wanted, each with that type's member."""
    for given, wanted in body.implementations:
        functions = [sym for sym, _ in r.denote(unit, given) if sym and r.declared(sym).kind in CALLABLE_KINDS]
        declared = [sym for sym, _ in r.denote(unit, wanted) if sym] if functions else []
        holder = r.declared(declared[0]).container if len(declared) == 1 else f.FILE
        if holder >= 0 and r.declared((declared[0][0], holder)).kind in TYPE_KINDS:
            yield functions[0], declared[0]


def _structural(r: Resolver, protocol: Sym) -> _Found:
    """The Python classes that have all of a Protocol's methods, with parameters that fit."""
    if not _is_protocol(r, protocol):
        return
    required = {name: sym for name, sym in _required(r, protocol).items() if r.declared(sym).kind == "method"}
    telling = [name for name in required if not name.startswith("__")]
    owners: dict[Sym, None] = {}
    for name in telling:
        key = protocol[0].rules.name_key(name, member=True)
        for unit, position in r.project.keyed(key):
            owners[unit, r.declared((unit, position)).container] = None
    for owner in owners:
        if protocol in dict(members.lineage(r, owner).types) or _is_protocol(r, owner):
            continue
        pairs = []
        for name, wanted in required.items():
            hits = members.of(r, protocol[0], ((v.INSTANCE, owner, ()),), name)
            pairs += [(sym, wanted) for sym, _ in hits[:1] if sym and _takes_as_many(r, sym, wanted)]
        if len(pairs) == len(required):
            yield owner, protocol, rows.IMPLEMENTS
            yield from ((sym, wanted, rows.OVERRIDES) for sym, wanted in pairs)


def _is_protocol(r: Resolver, sym: Sym) -> bool:
    return any(each[0] == v.EXTERNAL and each[1].endswith(".Protocol") for each in members.bases(r, sym))


def _takes_as_many(r: Resolver, given: Sym, wanted: Sym) -> bool:
    functions = [each for sym in (given, wanted) for each in r.value_of(sym)[:1] if each[0] == v.FUNCTION]
    return len(functions) < 2 or signatures.accepts(functions[0], signatures.parameter_count(functions[1]))


def _required(r: Resolver, interface: Sym) -> dict[str, Sym]:
    required: dict[str, Sym] = {}
    for holder, _ in members.lineage(r, interface).types:
        r.project.consulted.add((holder[0].id, "members of " + r.declared(holder).name))
        for name in holder[0].outline.tables.get(holder[1], ()):
            required.update((name, sym) for sym, _ in members.own(r, holder, name) if sym)
    return required


def _types(values: Values) -> list[Sym]:
    return [each[1] for each in values if each[0] in (v.INSTANCE, v.DEFINED)]


def _declared(r: Resolver, sym: Sym) -> _Found:
    unit, position = sym
    symbol = r.declared(sym)
    bases = _types(v.merge(r.evaluate(unit, each) for each in symbol.bases))
    if symbol.flags & f.FOR_TRAIT and symbol.kind != "impl":
        yield from ((sym, found, rows.OVERRIDES) for base in bases for found in _nearest(r, base, symbol.name, sym))
        return
    for base in bases:
        abstract = r.declared(base).kind in ("interface", "trait")
        relation = rows.IMPLEMENTS if abstract and symbol.kind not in ("interface", "trait") else rows.EXTENDS
        for child in _types(r.evaluate(unit, symbol.owner)) if symbol.kind == "impl" else [sym]:
            yield child, base, relation
        if unit.rules.family == "go" and not abstract:  # an embedded struct's methods are hidden, not overridden
            continue
        for name in unit.outline.tables.get(position, ()):
            for member, _ in members.own(r, sym, name) if name not in _CONSTRUCTORS else ():
                if member and r.declared(member).kind not in TYPE_KINDS:
                    yield from ((member, found, rows.OVERRIDES) for found in _nearest(r, base, name, member))


def _nearest(r: Resolver, base: Sym, name: str, member: Sym) -> list[Sym]:
    for holder, _ in members.lineage(r, base).types:
        found = [sym for sym, _ in members.own(r, holder, name) if sym]
        if member[0].rules.overloads:
            found = [sym for sym in found if _same_parameters(r, member, sym)]
        if found:
            return found
    return []


def _same_parameters(r: Resolver, one: Sym, other: Sym, results_too: bool = False) -> bool:
    functions = [each for sym in (one, other) for each in r.value_of(sym)[:1] if each[0] == v.FUNCTION]
    if len(functions) < 2:
        return not functions and not results_too
    sizes = [signatures.parameter_count(each) for each in functions]
    pairs = [[signatures.parameter(r, each, position) for each in functions] for position in range(min(sizes))]
    pairs += [[signatures.result(r, (each,)) for each in functions]] if results_too else []
    return sizes[0] == sizes[1] and all(_same_type(a, b) for a, b in pairs)


def _same_type(one: Values, other: Values, depth: int = 0) -> bool:
    if depth > 3 or not one or not other or {one[0][0], other[0][0]} & {v.VARIABLE, v.FUNCTION, v.OBJECT}:
        return True
    arguments = zip(one[0][2] or (), other[0][2] or (), strict=False)
    return one[0][:2] == other[0][:2] and all(_same_type(a, b, depth + 1) for a, b in arguments)


def _candidates(r: Resolver, keys: list[str]) -> list[Sym]:
    """The types that have a method of one of these keys, and may have them all."""
    rare = [key for key in keys if len(r.project.ids(key)) <= _COMMON]
    methods = [method for key in rare for method in r.project.keyed(key)]
    found = [sym for method in methods for sym in _types(r.evaluate(method[0], r.declared(method).owner))]
    common = [owners_of(r, key) for key in keys if key not in rare]
    ids = set[int]().union(*(each.embedding for each in common))
    if common and not rare:
        ids |= set(common[0].of_type).intersection(*(each.of_type for each in common[1:]))
    in_order = sorted(map(r.project.symbol, ids), key=lambda sym: (sym[0].path, sym[1]))
    return list(dict.fromkeys([*found, *in_order]))


def _implicit(r: Resolver, interface: Sym) -> _Found:
    """The Go types that have all of an interface's methods."""
    required = _required(r, interface)
    for owner in _candidates(r, [interface[0].rules.name_key(name, member=True) for name in required]):
        pairs = []
        for name, wanted in required.items():
            hits = members.of(r, interface[0], ((v.INSTANCE, owner, ()),), name)
            fitting = [(sym, wanted) for sym, _ in hits if sym and _same_parameters(r, sym, wanted, results_too=True)]
            if not fitting and not (hits and hits[0][0] is None):  # or else an embedded external type may supply it
                break
            pairs += fitting
        else:
            if 2 * len(pairs) >= len(required):
                yield owner, interface, rows.IMPLEMENTS
                yield from ((sym, wanted, rows.OVERRIDES) for sym, wanted in pairs)

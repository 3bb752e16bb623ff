"""Which of a file's types extend or implement others, and which members override others."""

from collections.abc import Iterator

from ctxe.graph import members, rows, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Unit, Values
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import Body

_Found = Iterator[tuple[Sym, Sym, int]]  # child, parent, relation
_CONSTRUCTORS = frozenset({"__init__", "__new__", "constructor", "initialize", "__construct", "init", f.CONSTRUCTOR})


def bind_relations(r: Resolver, unit: Unit, body: Body) -> list[tuple[int, int, int, int, int]]:
    """Rows of file, child, parent, relation and confidence."""
    found: list[tuple[Sym, Sym, int, int]] = []
    for position, symbol in enumerate(unit.symbols):
        if symbol.bases or symbol.kind == "interface":
            written = list(_declared(r, Sym(unit, position)))
            found += [
                (*each, _standing(unit, each[1], each in written))
                for each in (*written, *_implied(r, Sym(unit, position)))
            ]
    found += [(function, member, rows.OVERRIDES, rows.HIGH) for function, member in _in_objects(r, unit, body)]
    found += [(member, base, rows.OVERRIDES, rows.EXACT) for member, base in unit.rules.overrides(r, unit)]
    bound = ((unit.id, r.primary(child), r.primary(parent), kind, standing) for child, parent, kind, standing in found)
    return [row for row in dict.fromkeys(bound) if row[1] != row[2]]


def _standing(unit: Unit, parent: Sym, is_written: bool) -> int:
    if unit.rules.complete:
        return rows.EXACT if is_written else rows.HIGH
    return rows.HIGH if parent.unit is unit else rows.LIKELY


def _implied(r: Resolver, interface: Sym) -> _Found:
    for owner, pairs in interface.unit.rules.implied(r, interface):
        yield owner, interface, rows.IMPLEMENTS
        yield from ((member, wanted, rows.OVERRIDES) for member, wanted in pairs)


def _in_objects(r: Resolver, unit: Unit, body: Body) -> Iterator[tuple[Sym, Sym]]:
    """The functions of an object that is written where a type is wanted, each with that type's member."""
    for it in body.implementations:
        functions = [sym for sym in v.symbols(r.denote(unit, it.function)) if r.kind(sym) in CALLABLE_KINDS]
        declared = v.symbols(r.denote(unit, it.member)) if functions else []
        holder = r.declared(declared[0]).container if len(declared) == 1 else f.FILE
        if holder >= 0 and r.kind(Sym(declared[0].unit, holder)) in TYPE_KINDS:
            yield functions[0], declared[0]


def required(r: Resolver, interface: Sym) -> dict[str, Sym]:
    """Its members, and those of its ancestors."""
    names = ((holder, name) for holder in members.lineage(r, interface).types for name in members.names_in(r, holder))
    return {name: sym for holder, name in names for sym in v.symbols(members.own(r, holder, name))}


def _declared(r: Resolver, sym: Sym) -> _Found:
    unit, symbol = sym.unit, r.declared(sym)
    bases = v.types(v.merge(r.evaluate(unit, each) for each in symbol.bases))
    if symbol.flags & f.FOR_TRAIT and symbol.kind != "impl":
        yield from ((sym, found, rows.OVERRIDES) for base in bases for found in _nearest(r, base, symbol.name, sym))
        return
    for base in bases:
        abstract = r.kind(base) in ("interface", "trait")
        relation = rows.IMPLEMENTS if abstract and symbol.kind not in ("interface", "trait") else rows.EXTENDS
        for child in v.types(r.owners(sym)) if symbol.kind == "impl" else [sym]:
            yield child, base, relation
        for name in unit.outline.tables.get(sym.position, ()) if abstract or not unit.rules.embeds else ():
            for member in v.symbols(members.own(r, sym, name)) if name not in _CONSTRUCTORS else ():
                if r.kind(member) not in TYPE_KINDS:
                    yield from ((member, found, rows.OVERRIDES) for found in _nearest(r, base, name, member))


def _nearest(r: Resolver, base: Sym, name: str, member: Sym) -> list[Sym]:
    for holder in members.lineage(r, base).types:
        found = v.symbols(members.own(r, holder, name))
        if found := [sym for sym in found if not member.unit.rules.overloads or same_parameters(r, member, sym)]:
            return found
    return []


def same_parameters(r: Resolver, one: Sym, other: Sym, results_too: bool = False) -> bool:
    functions = signatures.of_symbols(r, one, other)
    if len(functions) < 2:
        return not functions and not results_too
    sizes = [len(each.shape.parameters) for each in functions]
    pairs = [[signatures.parameter(r, each, position) for each in functions] for position in range(min(sizes))]
    pairs += [[signatures.result(r, (each,)) for each in functions]] if results_too else []
    return sizes[0] == sizes[1] and all(_same_type(a, b) for a, b in pairs)


def _same_type(one: Values, other: Values, depth: int = 0) -> bool:
    if depth > 3 or not one or not other or {type(one[0]), type(other[0])} & {v.Variable, v.Function, v.Object}:
        return True
    arguments = zip(v.arguments_of(one[0]), v.arguments_of(other[0]), strict=False)
    return v.head(one[0]) == v.head(other[0]) and all(_same_type(a, b, depth + 1) for a, b in arguments)

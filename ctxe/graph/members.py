"""Looking a name up: in scopes, in modules, and along a type's ancestors."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ctxe.graph import barrels, owners
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Substitutions, Sym, Unit, Value, Values
from ctxe.graph.values import substitute
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import NAMESPACE_KINDS, TYPE_KINDS

_MAX_ANCESTORS = 64


class Lineage(NamedTuple):
    types: dict[Sym, Substitutions]  # the type itself, then its ancestors in the order that they are searched
    others: Values  # ancestors that are not types of the workspace


def in_table(r: Resolver, unit: Unit, table: int, name: str) -> list[Hit]:
    """A name declared in a table, or taken in by one of its wildcard imports."""
    r.project.consulted.add((unit.id, name))
    names = unit.outline.tables.get(table)
    if names and name in names and (hits := r.denote(unit, names[name])):
        return hits
    r.project.consulted.add((unit.id, "*"))
    if table not in unit.outline.wildcards or not unit.rules.is_shared(name):
        return []

    def search() -> list[Hit]:
        for number in barrels.wildcards_for(r, unit, table, name):
            modules = tuple(each for each in r.evaluate(unit, number) if type(each) is not v.External)
            if found := [hit for hit in of(r, unit, modules, name) if hit.sym or unit.rules.shares_values(hit.values)]:
                return found
        return []

    return r.once((unit, table, name), [], search)


def in_scope(r: Resolver, unit: Unit, name: str, scope: int, as_type: bool) -> list[Hit]:
    rules, innermost = unit.rules, unit.expressions[scope]
    if type(innermost) is f.Object:
        return rules.in_layers(r, unit, name, innermost, as_type)
    position = innermost.position if type(innermost) is f.Symbol else f.FILE
    while position >= 0:
        symbol = r.declared(sym := Sym(unit, position))
        hits: list[Hit] = []
        if symbol.kind == "module" or (symbol.kind not in TYPE_KINDS and not rules.complete):
            hits = in_table(r, unit, position, name) or rules.in_namespace(r, sym, name)
        if not hits and rules.implicit_receiver:
            holders = (v.Instance(sym),) if symbol.kind in TYPE_KINDS else r.evaluate(unit, symbol.owner)
            hits = declared(r, unit, holders, name)
        if as_type:
            hits = [hit for hit in hits if not hit.sym or r.kind(hit.sym) in NAMESPACE_KINDS]
        if hits:
            return hits
        position = symbol.container
    return rules.in_file(r, unit, name, as_type)


def of(r: Resolver, unit: Unit, values: Values, name: str, extend: bool = True) -> list[Hit]:
    """The member of each alternative, as seen from a file."""
    if len(values) == 1:
        hits = _member(r, unit, values[0], name, values)
    else:
        hits = [hit for value in values for hit in _member(r, unit, value, name, (value,))]
    return unit.rules.refine_member(r, unit, values, name, hits) if extend and unit.rules.has_extensions else hits


def declared(r: Resolver, unit: Unit, values: Values, name: str) -> list[Hit]:
    """Of those, the symbols that are no extensions."""
    return v.with_symbols(of(r, unit, values, name, extend=False))


def _member(r: Resolver, unit: Unit, value: Value, name: str, receiver: Values) -> list[Hit]:
    if type(value) is v.Instance:
        return _inherited(r, unit, value, name, receiver)
    if type(value) is v.External:
        return r.external_member(unit, value, name)
    if type(value) is v.Variable:
        return [hit for bound in value.bound for hit in _member(r, unit, bound, name, receiver)]
    if type(value) is v.Module:
        return value.rules.in_module(r, value.where, name)
    if type(value) is v.Defined:
        symbol = r.declared(sym := value.sym)
        if symbol.kind == "module" and sym.unit.rules.complete:
            return in_table(r, sym.unit, sym.position, name)
        if symbol.flags & f.ALIAS:
            return r.once((sym, name, "alias"), [], lambda: of(r, unit, r.instance(sym), name))
        return _inherited(r, unit, v.Instance(sym), name, (v.Instance(sym),))
    if type(value) is v.Super:
        own = [each for each in v.concrete((value.of,)) if isinstance(each, v.Instance)]
        return [hit for each in own for hit in _inherited(r, unit, each, name, (value.of,), skip=1)]
    if type(value) is v.Object:
        return _of_object(r, unit, value, name)
    if name == f.CONSTRUCTOR:
        return []
    return v.holding((value,) if name in ("bind", "call", "Invoke", "invoke()") else v.outside("function." + name))


def _of_object(r: Resolver, unit: Unit, value: v.Object, name: str) -> list[Hit]:
    home, shape = value.unit, value.shape
    hits = [
        hit for each, at in zip(shape.names, shape.values, strict=True) if each == name for hit in r.denote(home, at)
    ]
    if not hits and shape.spreads:

        def spread() -> list[Hit]:
            objects = (substitute(r.evaluate(home, each), value.substitutions) for each in reversed(shape.spreads))
            return next((found for each in objects if (found := of(r, unit, each, name))), [])

        if hits := r.about(value, name, hits, spread):
            return hits
    if not hits and f.INDEXED in shape.names and name.isidentifier():
        hits = r.denote(home, shape.values[shape.names.index(f.INDEXED)])
    return _seen_through(hits, value.substitutions)


def _seen_through(hits: list[Hit], more: Substitutions) -> list[Hit]:
    return [
        Hit(it.sym, it.substitutions + more) if it.sym else Hit(None, (), substitute(it.values, more)) for it in hits
    ]


def _inherited(r: Resolver, unit: Unit, instance: v.Instance, name: str, receiver: Values, skip: int = 0) -> list[Hit]:
    sym, rules = instance.sym, instance.sym.unit.rules
    mapping = r.arguments_for(sym, instance.arguments)
    mapping[f.SELF] = receiver
    if not skip and not rules.overloads and (hits := own(r, sym, name)) and not _is_implied(r, hits):
        return _seen_through(hits, (mapping,))
    ancestry = lineage(r, sym)
    if hits := _along(r, rules, islice(ancestry.types.items(), skip, None), name, mapping):
        return hits
    others = substitute(ancestry.others, (mapping,))
    if rules.derefs and name != "Target":
        others += r.values_of(own(r, sym, "Target"))
        others = v.merge(r.instance(each.sym) if isinstance(each, v.Defined) else (each,) for each in others)
        others = substitute(others, (mapping,))
    if not others:
        return []
    return r.about(instance.arguments, (sym, name), [], lambda: of(r, unit, others, name, extend=False))


def _along(
    r: Resolver, rules: Rules, types: Iterable[tuple[Sym, Substitutions]], name: str, mapping: dict[str, Values]
) -> list[Hit]:
    """The member in the first of these types that has it, with the overloads in those after it."""
    hits: list[Hit] = []
    for holder, substitutions in types:
        if found := own(r, holder, name):
            first = found[0].sym
            if hits and _is_implied(r, hits):  # an assignment to what a base declares is a use of that
                if first and r.declared(first).flags & (f.ANNOTATED | f.GETTER):
                    return _seen_through(found, (*substitutions, mapping))
                continue
            hits += _seen_through(found, (*substitutions, mapping))
            may_overload = rules.overloads and first and name != f.CONSTRUCTOR and r.kind(first) == "method"
            if not _is_implied(r, hits) and not may_overload:
                break
    return hits


def _is_implied(r: Resolver, hits: list[Hit]) -> bool:
    sym = hits[0].sym
    return sym is not None and r.declared(sym).flags & (f.IMPLIED | f.ANNOTATED) == f.IMPLIED


def own(r: Resolver, sym: Sym, name: str) -> list[Hit]:
    """A type's own member, in its body or written outside it."""
    r.project.consulted.add(((unit := sym.unit).id, name))
    names = unit.outline.tables.get(sym.position)
    hits = r.denote(unit, names[name]) if names and name in names else []
    return unit.rules.with_attached(r, sym, name, hits) if unit.rules.attaches else hits


def names_in(r: Resolver, sym: Sym) -> Iterable[str]:
    """Of the members in a type's body."""
    r.project.consulted.add((sym.unit.id, "members of " + r.declared(sym).name))
    return sym.unit.outline.tables.get(sym.position, ())


def attached(r: Resolver, sym: Sym, name: str) -> list[Hit]:
    """A type's members that are written outside it."""
    symbol = r.declared(sym)
    hits: list[Hit] = []
    for candidate in owners.members_for(r, sym.unit.rules.attached_key(sym.unit.path, symbol.name, name), [sym]):
        for owner in r.owners(candidate):
            if isinstance(owner, v.Instance | v.Defined) and owner.sym == sym:
                # The method may have its own names for the type's variables.
                pairs = [(own[0], at) for own, at in zip(v.arguments_of(owner), symbol.generics, strict=False) if own]
                renamed = {own.name: r.evaluate(sym.unit, at) for own, at in pairs if isinstance(own, v.Variable)}
                hits.append(Hit(candidate, (renamed,)))
    return [hit for hit in hits if hit.sym and not r.declared(hit.sym).flags & f.FOR_TRAIT] or hits


def extensions_for(r: Resolver, key: str, receivers: Values) -> list[Sym]:
    """Those of the extensions with this key that may suit one of the receivers."""
    instances = (each.sym for each in v.concrete(receivers) if isinstance(each, v.Instance))
    types = (holder for sym in instances for holder in lineage(r, sym).types)
    return owners.members_for(r, key, types, loose=True) if receivers else []


def bases(r: Resolver, sym: Sym) -> Values:
    groups = [r.evaluate(sym.unit, number) for number in r.declared(sym).bases]
    for hit in own(r, sym, f.IMPLEMENTATION) if sym.unit.rules.derefs else ():
        if block := hit.sym:
            traits = substitute(r.evaluate(block.unit, r.declared(block).bases[0]), hit.substitutions)
            groups.append(tuple(each for each in traits if isinstance(each, v.Instance) or v.arguments_of(each)))
    return v.merge(groups)


def lineage(r: Resolver, sym: Sym) -> Lineage:
    def trace() -> Lineage:
        parts = sym.unit.rules.parts(r, sym)
        types: dict[Sym, Substitutions] = dict.fromkeys(parts, ())
        others = [r.evaluate(sym.unit, r.declared(sym).value)]  # the type that it is defined as, if any
        for base in v.concrete(v.merge(bases(r, part) for part in parts)):
            if not isinstance(base, v.Instance):
                others.append((base,))
                continue
            mapping, above = r.arguments_for(base.sym, base.arguments), lineage(r, base.sym)
            others.append(substitute(above.others, (mapping,)))
            for ancestor, substitutions in above.types.items():
                # An ancestor of two bases comes after both, and keeps the arguments that the first gave it.
                if ancestor not in parts and not (sym.unit.rules.first_base_wins and ancestor in types):
                    types[ancestor] = types.pop(ancestor, (*substitutions, mapping) if mapping else substitutions)
        return Lineage(dict(islice(types.items(), _MAX_ANCESTORS)), v.merge(others))

    return r.once((sym, "lineage"), Lineage({sym: ()}, ()), trace)

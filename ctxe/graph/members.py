"""Looking a name up: in scopes, in modules, and along a type's ancestors."""

from typing import NamedTuple

from ctxe.graph import barrels, owners
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Sym, Unit
from ctxe.graph.values import Substitutions, Value, Values, substitute
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS

_MAX_ANCESTORS = 64


class Lineage(NamedTuple):
    types: list[tuple[Sym, Substitutions]]  # the type itself, then its ancestors in the order that they are searched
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
            modules = tuple(each for each in r.evaluate(unit, number) if each[0] != v.EXTERNAL)
            if found := [hit for hit in of(r, unit, modules, name) if hit[0] or unit.rules.shares_values(hit[1])]:
                return found
        return []

    return r.once((unit, table, name), [], search)


def in_scope(r: Resolver, unit: Unit, name: str, scope: int, as_type: bool) -> list[Hit]:
    rules = unit.rules
    position = unit.expressions[scope][1] if scope else f.FILE
    while position >= 0:
        sym = (unit, position)
        symbol = r.declared(sym)
        hits: list[Hit] = []
        if symbol.kind == "module" or rules.nests_by_name or (symbol.kind not in TYPE_KINDS and not rules.complete):
            hits = in_table(r, unit, position, name) or rules.in_namespace(r, sym, name)
        if not hits and rules.implicit_receiver:
            holders = ((v.INSTANCE, sym, ()),) if symbol.kind in TYPE_KINDS else r.evaluate(unit, symbol.owner)
            hits = [hit for hit in of(r, unit, holders, name, extend=False) if hit[0]]
        if as_type:
            hits = [hit for hit in hits if not hit[0] or r.declared(hit[0]).kind in (*TYPE_KINDS, "module")]
        if hits:
            return hits
        position = symbol.container
    return rules.in_file(r, unit, name, as_type)


def of(r: Resolver, unit: Unit, values: Values, name: str, extend: bool = True) -> list[Hit]:
    """The member of each alternative, as seen from a file."""
    hits = (
        _member(r, unit, values[0], name, values)
        if len(values) == 1
        else [hit for value in values for hit in _member(r, unit, value, name, (value,))]
    )
    if extend and unit.rules.has_extensions:
        return unit.rules.refine_member(r, unit, values, name, hits)
    return hits


def _member(r: Resolver, unit: Unit, value: Value, name: str, receiver: Values) -> list[Hit]:
    tag, head, rest = value
    if tag == v.INSTANCE:
        return _inherited(r, unit, head, rest, name, receiver)
    if tag == v.VARIABLE:
        return [hit for bound in rest for hit in _member(r, unit, bound, name, receiver)]
    if tag == v.MODULE:
        rules: Rules = rest
        return rules.in_module(r, head, name)
    if tag == v.DEFINED:
        symbol = r.declared(head)
        if symbol.kind == "module" and head[0].rules.complete:
            return in_table(r, head[0], head[1], name)
        if symbol.flags & f.ALIAS:
            return r.once((head, name, "alias"), [], lambda: of(r, unit, r.instance(head), name))
        return _inherited(r, unit, head, (), name, ((v.INSTANCE, head, ()),))
    if tag == v.SUPER:
        own = [each for each in v.concrete((head,)) if each[0] == v.INSTANCE]
        return [hit for each in own for hit in _inherited(r, unit, each[1], each[2], name, (head,), skip=1)]
    if tag == v.OBJECT:
        return _of_object(r, unit, value, name, receiver)
    if tag == v.EXTERNAL:
        return r.external_member(unit, value, name)
    if name == f.CONSTRUCTOR:
        return []
    return [(None, (value,) if name in ("bind", "call", "Invoke", "invoke()") else v.outside("function." + name))]


def _of_object(r: Resolver, unit: Unit, value: Value, name: str, receiver: Values) -> list[Hit]:
    (home, number), substitutions = value[1], value[2]
    _, names, *operands = home.expressions[number]
    hits = [hit for each, at in zip(names, operands, strict=False) if each == name for hit in r.denote(home, at)]
    if not hits and len(operands) > len(names):

        def spread() -> list[Hit]:
            objects = (substitute(r.evaluate(home, each), substitutions) for each in reversed(operands[len(names) :]))
            return next((found for each in objects if (found := of(r, unit, each, name))), [])

        if hits := r.about(value, name, hits, spread):
            return hits
    if not hits and f.INDEXED in names and name.isidentifier():
        hits = r.denote(home, operands[names.index(f.INDEXED)])
    return _seen_through(hits, substitutions)


def _seen_through(hits: list[Hit], substitutions: Substitutions) -> list[Hit]:
    return [(sym, (*rest, *substitutions) if sym else substitute(rest, substitutions)) for sym, rest in hits]


def _inherited(
    r: Resolver, unit: Unit, sym: Sym, arguments: tuple[Values, ...], name: str, receiver: Values, skip: int = 0
) -> list[Hit]:
    rules = sym[0].rules
    mapping = r.arguments_for(sym, arguments)
    mapping[f.SELF] = receiver
    if not skip and not rules.overloads and (hits := own(r, sym, name)) and not _is_implied(r, hits):
        return _seen_through(hits, (mapping,))
    ancestry = lineage(r, sym)
    hits = []
    for holder, substitutions in ancestry.types[skip:]:
        if found := own(r, holder, name):
            first = found[0][0]
            if hits and _is_implied(r, hits):  # an assignment to what a base declares is a use of that
                if first and r.declared(first).flags & (f.ANNOTATED | f.GETTER):
                    return _seen_through(found, (*substitutions, mapping))
                continue
            hits += _seen_through(found, (*substitutions, mapping))
            if not _is_implied(r, hits) and not (
                rules.overloads and first and name != f.CONSTRUCTOR and r.declared(first).kind == "method"
            ):
                break
    if hits:
        return hits
    others = substitute(ancestry.others, (mapping,))
    if rules.derefs and name != "Target":
        others += r.values_of(own(r, sym, "Target"))
        others = v.merge(r.instance(each[1]) if each[0] == v.DEFINED else (each,) for each in others)
        others = substitute(others, (mapping,))
    if not others:
        return []
    return r.about(
        arguments, (sym, name), [], lambda: [hit for each in others for hit in _member(r, unit, each, name, (each,))]
    )


def _is_implied(r: Resolver, hits: list[Hit]) -> bool:
    sym = hits[0][0]
    return sym is not None and r.declared(sym).flags & (f.IMPLIED | f.ANNOTATED) == f.IMPLIED


def own(r: Resolver, sym: Sym, name: str) -> list[Hit]:
    """A type's own member, in its body or written outside it."""
    unit, position = sym
    r.project.consulted.add((unit.id, name))
    names = unit.outline.tables.get(position)
    hits = r.denote(unit, names[name]) if names and name in names else []
    return unit.rules.with_attached(r, sym, name, hits) if unit.rules.attaches else hits


def attached(r: Resolver, sym: Sym, name: str) -> list[Hit]:
    """A type's members that are written outside it."""
    symbol = r.declared(sym)
    hits: list[Hit] = []
    for candidate in owners.members_for(r, sym[0].rules.attached_key(sym[0].path, symbol.name, name), [sym]):
        for owner in r.evaluate(candidate[0], r.declared(candidate).owner):
            if owner[0] in (v.INSTANCE, v.DEFINED) and owner[1] == sym:
                # The method may have its own names for the type's variables.
                pairs = zip(owner[2] or (), symbol.generics, strict=False)
                renamed = {own[0][1]: r.evaluate(sym[0], at) for own, at in pairs if own and own[0][0] == v.VARIABLE}
                hits.append((candidate, (renamed,)))
    return [hit for hit in hits if hit[0] and not r.declared(hit[0]).flags & f.FOR_TRAIT] or hits


def extensions_for(r: Resolver, key: str, receivers: Values) -> list[Sym]:
    """Those of the extensions with this key that may suit one of the receivers."""
    instances = (each[1] for each in v.concrete(receivers) if each[0] == v.INSTANCE)
    types = (holder for sym in instances for holder, _ in lineage(r, sym).types)
    return owners.members_for(r, key, types, loose=True) if receivers else []


def bases(r: Resolver, sym: Sym) -> Values:
    groups = [r.evaluate(sym[0], number) for number in r.declared(sym).bases]
    if sym[0].rules.derefs:
        for block, substitutions in own(r, sym, f.IMPLEMENTATION):
            if block:
                traits = substitute(r.evaluate(block[0], r.declared(block).bases[0]), substitutions)
                groups.append(tuple(each for each in traits if each[0] == v.INSTANCE or each[2]))
    return v.merge(groups)


def lineage(r: Resolver, sym: Sym) -> Lineage:
    def trace() -> Lineage:
        parts = sym[0].rules.parts(r, sym)
        types: dict[Sym, Substitutions] = {}
        others = [r.evaluate(sym[0], r.declared(sym).value)]  # the type that a Go type is defined as
        for base in v.concrete(v.merge(bases(r, part) for part in parts)):
            if base[0] != v.INSTANCE:
                others.append((base,))
                continue
            mapping = r.arguments_for(base[1], base[2])
            above = lineage(r, base[1])
            others.append(substitute(above.others, (mapping,)))
            for ancestor, substitutions in above.types:
                # An ancestor of two bases comes after both, and keeps the arguments that the first gave it.
                if ancestor not in parts and not (sym[0].rules.first_base_wins and ancestor in types):
                    types[ancestor] = types.pop(ancestor, (*substitutions, mapping) if mapping else substitutions)
        return Lineage([*((part, ()) for part in parts), *types.items()][:_MAX_ANCESTORS], v.merge(others))

    return r.once((sym, "lineage"), Lineage([(sym, ())], ()), trace)

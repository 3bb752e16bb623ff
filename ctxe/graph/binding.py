"""Binding one file's references and imports."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxe.graph import calls, containers, members, rows, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Sym, Unit, Value, Values
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, NAMESPACE_KINDS, VALUE_KINDS
from ctxe.syntax.facts import Body

_MAX_GUESSES = 3
_MAX_TARGETS = 64

Call = f.Call[int] | None


class Outcome(NamedTuple):
    target: int
    standing: int
    kind: int
    origin: str = ""
    receiver_given: bool = False  # as in `Base.method(self)`, where the first argument is no parameter's


class Words(dict[str, int]):
    """Numbers for strings, so that rows can be arrays of numbers."""

    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return self[word]


def bind_references(r: Resolver, unit: Unit, body: Body, words: Words) -> NDArray[np.int32]:
    """Rows of file, line, column, source, arguments, keywords, target file, target, standing, kind, name and origin."""
    counts: list[int] = []
    flat: list[int] = []
    for site in body.sites:
        outcomes = _outcomes(r, unit, site)
        counts.append(len(outcomes))
        for target, standing, how, origin, shift in outcomes:
            flat += (*divmod(target, 1 << f.LOCAL_ID_BITS), standing, how, words[site.name], words[origin], shift)
    if not flat:
        return np.empty((0, 12), np.int32)
    places = np.frombuffer(body.references, np.int32).reshape(-1, f.REFERENCE_COLUMNS)
    sizes = np.array(counts)
    repeats = sizes[places[:, 0]]
    places = np.repeat(places, repeats, axis=0)
    within = np.arange(len(places)) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    found = np.array(flat, np.int32).reshape(-1, 7)[(np.cumsum(sizes) - sizes)[places[:, 0]] + within]
    places[:, 0] = unit.id
    places[:, 4] = np.maximum(places[:, 4] - found[:, 6], -1)
    places[:, 5] = np.array([words[each] for each in body.keywords])[places[:, 5]]
    return np.hstack((places, found[:, :6]))


def _outcomes(r: Resolver, unit: Unit, site: f.Site) -> list[Outcome]:
    kind, (number, call) = site.kind, _named(r, unit, site)
    if kind in (f.AS_DECLARATION, f.AS_IMPLIED):
        return _implied(r, unit, site, number, call) if kind == f.AS_IMPLIED else _definition(r, unit, number, call)
    as_type = kind in (f.AS_TYPE, f.AS_BASE) or (kind == f.AS_NEW and (unit.rules.overloads or not call))
    hits = r.denote(unit, number, as_type)
    found = v.with_symbols(hits if kind == f.AS_IMPORT else r.prefer(hits, as_type))
    if kind == f.AS_RESOURCE:
        return [Outcome(it.unit.symbol_id(it.position), rows.HIGH, kind) for it in v.symbols(found)[:_MAX_TARGETS]]
    if not found:
        return _unbound(r, unit, unit.expressions[number], hits, site)
    receiver = _receiver(r, unit, unit.expressions[number])
    standing = rows.LIKELY if found[0].is_doubtful else rows.EXACT if receiver.is_certain else rows.HIGH
    if len(found) > 1 and (unit.rules.overloads or unit.rules.derefs) and kind != f.AS_IMPORT and not as_type:
        found = _overload(r, unit, found, call)
        standing = standing if len(found) == 1 else rows.LIKELY
    if kind == f.AS_KEY:
        return _keyed(r, unit, site, receiver, v.symbols(found), standing)
    outcomes = _bound(r, unit, site, receiver, v.symbols(found), standing, call)
    return _narrowed(r, unit, unit.expressions[number], found[0].sym, outcomes)


def _implied(r: Resolver, unit: Unit, site: f.Site, named: int, call: Call) -> list[Outcome]:
    """Under the name of a type, the member that is called makes one."""
    hits = r.denote(unit, named)
    rivals = _best_suited(r, unit, hits, call) if len(hits) > 1 and v.symbols(hits) else hits
    if not v.symbols(rivals):  # one that the compiler writes suits better
        return []
    outcomes = _outcomes(r, unit, f.Site(site.expression, f.AS_CALL, site.name))
    if not all(hit.sym for hit in rivals):
        outcomes = [each._replace(standing=rows.LIKELY) for each in outcomes]
    return [each._replace(kind=f.AS_NEW) for each in outcomes] if site.name[:1].isupper() else outcomes


def _narrowed(r: Resolver, unit: Unit, named: f.Packed, first: Sym | None, outcomes: list[Outcome]) -> list[Outcome]:
    """With the overrides that can answer, where that is not all of them."""
    if type(named) is not f.Member or first is None or not first.unit.symbols[first.position].flags & f.STUB:
        return outcomes
    only = [r.primary(each) for each in unit.rules.answering(r, unit, named)]
    return [each._replace(origin=rows.answered_by(only)) for each in outcomes] if only else outcomes


def _named(r: Resolver, unit: Unit, site: f.Site) -> tuple[int, Call]:
    """The expression that a site names, and the call of it, if any."""
    number, call = site.expression, None
    if type(it := unit.expressions[number]) is f.Call:
        number, call = it.callee, it
        if site.kind == f.AS_NEW and type(it := unit.expressions[number]) is f.Member and it.name == f.CONSTRUCTOR:
            number = it.of
    while type(it := unit.expressions[number]) is f.Type:
        number = it.of
    return r.chosen(unit, number), call


class _Receiver(NamedTuple):
    values: Values = ()
    is_certain: bool = True  # it is one module or type, or `self` or `super`; or there is none
    is_class: bool = False  # a method that is called on it is passed its receiver
    is_base: bool = False


_NO_RECEIVER = _Receiver()


def _receiver(r: Resolver, unit: Unit, named: f.Packed) -> _Receiver:
    if type(named) is not f.Member:
        return _NO_RECEIVER
    values, written = r.evaluate(unit, named.of), unit.expressions[named.of]
    if not values:  # an extension, on a receiver of unknown type
        return _Receiver((), False)
    kind = type(values[0])
    is_certain = len(values) == 1 and (kind in (v.Module, v.Defined, v.Super) or v.name_of(values[0]) == f.SELF)
    is_class = (kind is v.Defined and unit.rules.calls_through_class) or (type(written) is f.Type and written.is_path)
    return _Receiver(values, is_certain, is_class, kind is v.Super)


def _keyed(r: Resolver, unit: Unit, site: f.Site, on: _Receiver, found: list[Sym], standing: int) -> list[Outcome]:
    """A key or a keyword with a field's name. A generated constructor takes the fields as its keywords."""
    written_out = (
        members.of(r, unit, on.values, f.CONSTRUCTOR) if on.is_class and unit.rules.calls_through_class else []
    )
    constructors = v.functions(r.values_of(written_out))
    if any(not signatures.is_variadic(each) or site.name in each.shape.names for each in constructors):
        return []  # the keyword names a parameter
    # A keyword that goes into **keywords only shares a field's name, and an object is only one of a union's types.
    standing = rows.LIKELY if constructors or len(set(found)) > 1 else standing
    return _bound(r, unit, f.Site(site.expression, f.AS_VALUE, site.name), on, found, standing, None)


def _bound(
    r: Resolver, unit: Unit, site: f.Site, on: _Receiver, found: list[Sym], standing: int, call: Call
) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    in_several_files = len(found) > 1 and len({each.unit for each in found}) > 1
    for sym in found[:_MAX_TARGETS]:
        symbol = r.declared(sym)
        kind = _kind_of_use(unit.rules, symbol, site)
        if not unit.rules.complete:
            standing = rows.HIGH if sym.unit is unit else rows.LIKELY
        elif unit.rules.declares_apart and sym.unit is not unit:
            standing = rows.LIKELY if in_several_files else max(standing, rows.HIGH)
        shift = on.is_class and symbol.kind == "method" and not symbol.flags & f.STATIC
        origin = rows.THROUGH_SUPER if (shift and not unit.rules.derefs) or on.is_base else ""
        target = sym.unit.symbol_id(symbol.primary)
        outcomes[target] = Outcome(target, standing, kind, origin, shift)
        if kind == f.AS_NEW:
            outcomes.update((each.target, each) for each in _constructors(r, unit, sym, call, standing))
    if len(found) > _MAX_TARGETS or len(on.values) >= v.MAX_ALTERNATIVES:  # it may also mean one that was cut off
        outcomes[0] = Outcome(0, rows.UNKNOWN, site.kind)
    return list(outcomes.values())


def _kind_of_use(rules: Rules, used: f.Declared, site: f.Site) -> int:
    if site.kind == f.AS_VALUE and rules.calls_by_naming and used.kind in CALLABLE_KINDS:
        return f.AS_CALL
    return _kind_of_call(rules, used, site.name) if site.kind == f.AS_CALL else site.kind


def _kind_of_call(rules: Rules, called: f.Declared, name: str) -> int:
    if called.kind in ("class", "struct"):
        return f.AS_NEW
    if rules.accessors and called.kind in VALUE_KINDS and called.name != name:
        return f.AS_VALUE  # through a generated getter or setter
    return f.AS_TYPE if rules.converts_by_call and called.kind in ("type", "interface") else f.AS_CALL


def _definition(r: Resolver, unit: Unit, number: int, call: Call) -> list[Outcome]:
    hits = [hit for hit in r.denote(unit, number) if hit.sym and r.kind(hit.sym) in ("function", "method")]
    best = v.symbols(_overload(r, unit, hits, call) if len(hits) > 1 else hits)
    is_defined = len(best) == 1 and not r.declared(best[0]).flags & f.STUB
    return [Outcome(r.primary(best[0]), rows.HIGH, f.AS_IMPORT)] if is_defined else []


def bind_declarations(unit: Unit, references: NDArray[np.int32]) -> list[tuple[int, int]]:
    """For each method that is only declared here, its id and that of its definition, or its own if it has none."""
    if not unit.rules.declares_apart:
        return []
    stubs = {unit.symbols[at].id: unit.symbol_id(at) for at, it in enumerate(unit.symbols) if it.flags & f.STUB}
    named = references[references[:, 9] == f.AS_IMPORT][:, [3, 6, 7]].tolist()
    defined = {source: file << f.LOCAL_ID_BITS | target for source, file, target in named if file}
    return [(own, defined.get(local, own)) for local, own in stubs.items()]


def _constructors(r: Resolver, unit: Unit, sym: Sym, call: Call, standing: int) -> list[Outcome]:
    found = members.declared(r, unit, (v.Defined(sym),), f.CONSTRUCTOR)
    if len(found) > 1 and unit.rules.overloads:
        found = _overload(r, unit, found, call)
        standing = standing if len(found) == 1 else rows.LIKELY
    return [Outcome(r.primary(each), standing, f.AS_NEW) for each in v.symbols(found)]


def _best_suited(r: Resolver, unit: Unit, hits: list[Hit], call: Call) -> list[Hit]:
    arguments = [r.evaluate(unit, each) for each in call.arguments] if call else []
    functions = (v.functions(r.values_of([hit])) for hit in hits)
    scores = [calls.fit(r, each[0], call.count, arguments) if call and each else 0 for each in functions]
    highest = max(scores, default=0)
    return [hit for hit, score in zip(hits, scores, strict=True) if score == highest]


def _overload(r: Resolver, unit: Unit, hits: list[Hit], call: Call) -> list[Hit]:
    """The methods that suit the arguments best. Of equals in several types, those of the nearest."""
    best = _best_suited(r, unit, hits, call)
    symbols = [(sym.unit, r.declared(sym)) for sym in v.symbols(best)]
    if unit.rules.derefs or all(it.kind != "method" or it.flags & f.EXTENSION for _, it in symbols):
        return best  # no type is nearer than another
    holders = [(home, it.container, unit.rules.attaches and it.owner) for home, it in symbols]
    return [hit for hit, holder in zip(best, holders, strict=True) if holder == holders[0]]


def _unbound(r: Resolver, unit: Unit, named: f.Packed, hits: list[Hit], site: f.Site) -> list[Outcome]:
    rules, kind, is_member = unit.rules, site.kind, type(named) is f.Member
    if kind == f.AS_KEY or type(named) not in (f.Member, f.Name, f.Import, f.Require):
        return []
    if hits:
        return _no_symbol(unit, named, hits, site)
    if is_member and site.name in rules.universal:
        return [Outcome(0, rows.EXTERNAL, kind, f"object.{site.name}")]
    receivers = v.concrete(r.evaluate(unit, named.of)) if type(named) is f.Member else ()
    closed = {type(each) for each in receivers if not _is_open(r, each)}
    if rules.complete and not rules.declares_apart and (not is_member or closed & {v.Module, v.Defined}):
        return [Outcome(0, rows.MISSING, kind)]
    # Known receivers may still be of a subtype, or of a type that is mixed in.
    standing = rows.MISSING if closed and rules.complete else rows.UNKNOWN if is_member else rows.UNDECLARED
    guesses = _guesses(r, rules, site, is_member, weak=standing == rows.MISSING)
    return guesses if guesses and standing != rows.MISSING else [*guesses, Outcome(0, standing, kind)]


def _no_symbol(unit: Unit, named: f.Packed, hits: list[Hit], site: f.Site) -> list[Outcome]:
    """It is from outside, or a module, or a variable that is no symbol."""
    if hits[0].origin:
        return [Outcome(0, rows.EXTERNAL, site.kind, hits[0].origin)]
    for value in (value for hit in hits for value in hit.values):
        if type(value) is v.Method:
            return [Outcome(0, rows.EXTERNAL, site.kind, f"{value.of.name}.{value.name}")]
        if v.is_opaque(value):
            is_bare = type(named) is f.Name and value.name == site.name
            if (
                is_bare
                and not unit.rules.is_outside(site.name)
                and site.name not in unit.outline.tables.get(f.FILE, ())
            ):
                return [Outcome(0, rows.UNDECLARED, site.kind)]
            return [Outcome(0, rows.EXTERNAL, site.kind, value.name)]
    return [Outcome(0, rows.UNKNOWN, site.kind)] if site.kind == f.AS_CALL and type(named) is f.Member else []


def _guesses(r: Resolver, rules: Rules, site: f.Site, is_member: bool, weak: bool) -> list[Outcome]:
    """By the name alone."""
    as_type, is_common = site.kind in (f.AS_TYPE, f.AS_BASE, f.AS_NEW), site.name in containers.COMMON
    candidates = r.project.ids(rules.name_key(site.name, is_member and not as_type, as_type))
    weak = weak or (is_member and is_common)
    if not candidates and not is_member and rules.implicit_receiver and not rules.declares_apart:
        candidates, weak = r.project.ids(rules.name_key(site.name, member=True)), is_common
    if len(candidates) > (1 if site.kind == f.AS_VALUE else _MAX_GUESSES):
        return []
    standing = rows.LIKELY if len(candidates) == 1 and not weak else rows.POSSIBLE
    return [Outcome(each, standing, site.kind) for each in candidates]


def _is_open(r: Resolver, value: Value) -> bool:
    """Whether it is a plain object, which may be given members anywhere."""
    return (
        r.kind(value.sym) not in NAMESPACE_KINDS
        if isinstance(value, v.Defined | v.Instance)
        else type(value) is v.Object
    )


def files_used(references: NDArray[np.int32], weakest: int) -> set[int]:
    return set(references[references[:, 8] <= weakest, 6].tolist())


def bind_imports(r: Resolver, unit: Unit, body: Body, references: NDArray[np.int32]) -> list[tuple[int, int, str, int]]:
    """Rows of file, line, module as written, and imported file or 0."""
    found: dict[tuple[int, int, str, int], None] = {}
    used = files_used(references, rows.HIGH)
    for it in body.imports:
        for target in _imported(r, unit, it.value, used) or [0]:
            if target != unit.id:
                found[unit.id, it.line, it.module, target] = None
    return list(found)


def _imported(r: Resolver, unit: Unit, number: int, used: set[int]) -> list[int]:
    if isinstance(expression := unit.expressions[number], f.Type):
        return _imported(r, unit, expression.of, used)
    hits = r.denote(unit, number)
    modules = [value.where for hit in hits for value in hit.values if isinstance(value, v.Module)]
    files = [each.id for each in modules if isinstance(each, Unit)]
    files += [file for each in modules if isinstance(each, str) for file in _used_of(r, unit, each, used)]
    if not files and unit.rules.imports_symbols:
        return [sym.unit.id for sym in v.symbols(hits)]
    return _imported(r, unit, expression.of, used) if not files and isinstance(expression, f.Member) else files


def _used_of(r: Resolver, unit: Unit, package: str, used: set[int]) -> list[int]:
    """A package is many files: the import is of those that this file uses."""
    inside = [each >> f.LOCAL_ID_BITS for each in r.project.ids(f"{unit.rules.family} package {package}")]
    return [each for each in inside if each in used] or inside[:1]

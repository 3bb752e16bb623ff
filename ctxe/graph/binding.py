"""Binding one file's references and imports."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxe.graph import calls, containers, members, rows, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import NAMESPACE_KINDS, VALUE_KINDS
from ctxe.syntax.facts import Body, Expr

_MAX_GUESSES = 3
_MAX_TARGETS = 64
_STATIC_TAGS = (v.MODULE, v.DEFINED, v.SUPER)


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


def bind_references(r: Resolver, unit: Unit, body: Body, words: Words) -> NDArray[Any]:
    """Rows of file, line, column, source, arguments, keywords, target file, target, standing, kind, name and origin."""
    counts: list[int] = []
    flat: list[int] = []
    for number, kind, name in body.sites:
        outcomes = _outcomes(r, unit, number, kind, name)
        counts.append(len(outcomes))
        for target, standing, how, origin, shift in outcomes:
            flat += (*divmod(target, 1 << f.LOCAL_ID_BITS), standing, how, words[name], words[origin], shift)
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


def _outcomes(r: Resolver, unit: Unit, number: int, kind: int, name: str) -> list[Outcome]:
    call = unit.expressions[number] if unit.expressions[number][0] == f.CALL else None
    if call:
        number = call[2]
        if unit.expressions[number][:2] == (f.MEMBER, f.CONSTRUCTOR) and kind == f.AS_NEW:
            number = unit.expressions[number][2]
    while unit.expressions[number][0] == f.TYPE:
        number = unit.expressions[number][2]
    number = r.chosen(unit, number)
    expression = unit.expressions[number]
    if kind == f.AS_DECLARATION:
        defined = _definition(r, unit, number, call)
        return [Outcome(defined[0].symbol_id(r.declared(defined).primary), rows.HIGH, f.AS_IMPORT)] if defined else []
    as_type = kind in (f.AS_TYPE, f.AS_BASE) or (kind == f.AS_NEW and (unit.rules.overloads or not call))
    hits = r.denote(unit, number, as_type)
    found = [hit for hit in (hits if kind == f.AS_IMPORT else r.prefer(hits, as_type)) if hit[0]]
    if kind == f.AS_RESOURCE:
        return [Outcome(sym[0].symbol_id(sym[1]), rows.HIGH, kind) for sym, _ in found[:_MAX_TARGETS] if sym]
    if not found:
        return _unbound(r, unit, expression, hits, kind, name)

    receivers = r.evaluate(unit, expression[2]) if expression[0] == f.MEMBER else ()
    python_class = bool(receivers) and receivers[0][0] == v.DEFINED and unit.rules.family == "python"
    initializers = _initializers(r, unit, receivers) if kind == f.AS_KEY and python_class else []
    if any(not signatures.is_variadic(each) or signatures.names_parameter(each, name) for each in initializers):
        return []  # the keyword names a parameter
    static = all(each[0] in _STATIC_TAGS or each[1] == f.SELF for each in receivers)
    static = static and (bool(receivers) or expression[0] != f.MEMBER)  # an extension, on a receiver of unknown type
    on_base = bool(receivers) and receivers[0][0] == v.SUPER
    standing = rows.EXACT if static and len(receivers) < 2 else rows.HIGH
    if len(found) > 1 and (unit.rules.overloads or unit.rules.derefs) and kind != f.AS_IMPORT and not as_type:
        found = _overload(r, unit, found, call)
        standing = standing if len(found) == 1 else rows.LIKELY
    # A keyword that goes into **keywords only shares a field's name, and an object is only one of a union's types.
    if initializers or (kind == f.AS_KEY and len({sym for sym, _ in found}) > 1):
        standing = rows.LIKELY
    outcomes: dict[int, Outcome] = {}
    for sym, _ in found[:_MAX_TARGETS]:
        assert sym is not None
        symbol = r.declared(sym)
        how = f.AS_VALUE if kind == f.AS_KEY else kind
        if how == f.AS_CALL and symbol.kind in ("class", "struct"):
            how = f.AS_NEW
        elif how == f.AS_CALL and symbol.kind in VALUE_KINDS and symbol.name != name and unit.rules.accessors:
            how = f.AS_VALUE  # through a generated getter or setter
        elif how == f.AS_CALL and symbol.kind in ("type", "interface") and unit.rules.family == "go":
            how = f.AS_TYPE
        if not unit.rules.complete:
            standing = rows.HIGH if sym[0] is unit or unit.rules.nests_by_name else rows.LIKELY
        elif unit.rules.declares_apart and sym[0] is not unit:
            standing = rows.LIKELY if len({each[0] for each, _ in found if each}) > 1 else max(standing, rows.HIGH)
        on_class = python_class or (bool(receivers) and unit.expressions[expression[2]][:2] == (f.TYPE, f.PATH))
        shift = on_class and symbol.kind == "method" and not symbol.flags & f.STATIC
        target = sym[0].symbol_id(symbol.primary)
        outcomes[target] = Outcome(
            target, standing, how, rows.THROUGH_SUPER if (shift and not unit.rules.derefs) or on_base else "", shift
        )
        if how == f.AS_NEW:
            outcomes.update((each.target, each) for each in _constructors(r, unit, sym, call, standing))
    if len(found) > _MAX_TARGETS or len(receivers) >= v.MAX_ALTERNATIVES:  # it may also mean one that was cut off
        outcomes[0] = Outcome(0, rows.UNKNOWN, f.AS_VALUE if kind == f.AS_KEY else kind)
    return list(outcomes.values())


def _definition(r: Resolver, unit: Unit, number: int, call: Expr | None) -> Sym | None:
    hits = [hit for hit in r.denote(unit, number) if hit[0] and r.declared(hit[0]).kind in ("function", "method")]
    best = [sym for sym, _ in (_overload(r, unit, hits, call) if len(hits) > 1 else hits) if sym]
    return best[0] if len(best) == 1 and not r.declared(best[0]).flags & f.STUB else None


def bind_declarations(unit: Unit, references: NDArray[Any]) -> list[tuple[int, int]]:
    """For each method that is only declared here, its id and that of its definition, or its own if it has none."""
    if not unit.rules.declares_apart:
        return []
    stubs = {unit.symbols[at].id: unit.symbol_id(at) for at, it in enumerate(unit.symbols) if it.flags & f.STUB}
    named = references[references[:, 9] == f.AS_IMPORT][:, [3, 6, 7]].tolist()
    defined = {source: file << f.LOCAL_ID_BITS | target for source, file, target in named if file}
    return [(own, defined.get(local, own)) for local, own in stubs.items()]


def _initializers(r: Resolver, unit: Unit, classes: v.Values) -> list[v.Value]:
    """The constructors that are written out. A generated one takes the fields as its keywords."""
    return [each for each in r.values_of(members.of(r, unit, classes, f.CONSTRUCTOR)) if each[0] == v.FUNCTION]


def _constructors(r: Resolver, unit: Unit, sym: Sym, call: Expr | None, standing: int) -> list[Outcome]:
    found = [hit for hit in members.of(r, unit, ((v.DEFINED, sym, None),), f.CONSTRUCTOR, extend=False) if hit[0]]
    if len(found) > 1 and unit.rules.overloads:
        found = _overload(r, unit, found, call)
        standing = standing if len(found) == 1 else rows.LIKELY
    return [Outcome(each[0].symbol_id(r.declared(each).primary), standing, f.AS_NEW) for each, _ in found if each]


def _overload(r: Resolver, unit: Unit, hits: list[Hit], call: Expr | None) -> list[Hit]:
    """The methods that suit the arguments best. Of equals in several types, those of the nearest."""
    arguments = [r.evaluate(unit, each) for each in call[4:]] if call else []
    scores = []
    for sym, substitutions in hits:
        assert sym is not None
        functions = [each for each in r.value_of(sym, substitutions) if each[0] == v.FUNCTION]
        scores.append(calls.fit(r, functions[0], call[1], arguments) if call and functions else 0)
    best = [hit for hit, score in zip(hits, scores, strict=True) if score == max(scores)]
    holders = [
        sym and (sym[0], r.declared(sym).container, unit.rules.attaches and r.declared(sym).owner) for sym, _ in best
    ]
    if all(sym and (r.declared(sym).kind != "method" or r.declared(sym).flags & f.EXTENSION) for sym, _ in best):
        return best  # no type is nearer than another
    return [hit for hit, holder in zip(best, holders, strict=True) if holder == holders[0] or unit.rules.derefs]


def _unbound(r: Resolver, unit: Unit, expression: Expr, hits: list[Hit], kind: int, name: str) -> list[Outcome]:
    if kind == f.AS_KEY or expression[0] not in (f.MEMBER, f.NAME, f.IMPORT, f.REQUIRE):
        return []
    rules, member = unit.rules, expression[0] == f.MEMBER
    values = [value for _, held in hits for value in held]
    for tag, head, rest in values:
        if tag == v.METHOD:
            return [Outcome(0, rows.EXTERNAL, kind, f"{rest[1]}.{head}")]
        if tag == v.EXTERNAL and rest is None:
            undeclared = (
                expression[0] == f.NAME and head == name and not rules.is_outside(name) and not _declares(unit, name)
            )
            return [Outcome(0, rows.UNDECLARED, kind) if undeclared else Outcome(0, rows.EXTERNAL, kind, head)]
    if hits:  # a module, or a variable that is no symbol
        return [Outcome(0, rows.UNKNOWN, kind)] if kind == f.AS_CALL and member else []
    if member and name in rules.universal:
        return [Outcome(0, rows.EXTERNAL, kind, f"object.{name}")]
    receivers = v.concrete(r.evaluate(unit, expression[2])) if member else ()
    receivers = tuple(each for each in receivers if not _is_open(r, each))
    if (
        rules.complete
        and not rules.declares_apart
        and (not member or any(each[0] in (v.MODULE, v.DEFINED) for each in receivers))
    ):
        return [Outcome(0, rows.MISSING, kind)]
    # Known receivers may still be of a subtype, or of a type that is mixed in.
    unbound = rows.MISSING if receivers and rules.complete else rows.UNKNOWN if member else rows.UNDECLARED
    as_type = kind in (f.AS_TYPE, f.AS_BASE, f.AS_NEW)
    candidates = r.project.ids(rules.name_key(name, member and not as_type, as_type))
    weak = (member and name in containers.COMMON) or unbound == rows.MISSING
    if not candidates and not member and rules.implicit_receiver and not rules.declares_apart:
        candidates, weak = r.project.ids(rules.name_key(name, member=True)), name in containers.COMMON
    if not candidates or len(candidates) > (1 if kind == f.AS_VALUE else _MAX_GUESSES):
        return [Outcome(0, unbound, kind)]
    standing = rows.LIKELY if len(candidates) == 1 and not weak else rows.POSSIBLE
    guesses = [Outcome(each, standing, kind) for each in candidates]
    return [*guesses, Outcome(0, unbound, kind)] if unbound == rows.MISSING else guesses


def _is_open(r: Resolver, value: v.Value) -> bool:
    """Whether it is a plain object, which may be given members anywhere."""
    if value[0] in (v.DEFINED, v.INSTANCE):
        return r.declared(value[1]).kind not in NAMESPACE_KINDS
    return value[0] == v.OBJECT


def _declares(unit: Unit, name: str) -> bool:
    return name in unit.outline.tables.get(f.FILE, ())


def files_used(references: NDArray[Any], weakest: int) -> set[int]:
    return set(references[references[:, 8] <= weakest, 6].tolist())


def bind_imports(r: Resolver, unit: Unit, body: Body, references: NDArray[Any]) -> list[tuple[int, int, str, int]]:
    """Rows of file, line, module as written, and imported file or 0."""
    found: dict[tuple[int, int, str, int], None] = {}
    used = files_used(references, rows.HIGH)
    for number, line, written in body.imports:
        for target in _imported(r, unit, number, used) or [0]:
            if target != unit.id:
                found[unit.id, line, written, target] = None
    return list(found)


def _imported(r: Resolver, unit: Unit, number: int, used: set[int]) -> list[int]:
    expression = unit.expressions[number]
    if expression[0] == f.TYPE:
        return _imported(r, unit, expression[2], used)
    hits = r.denote(unit, number)
    modules = [value[1] for sym, held in hits if not sym for value in held if value[0] == v.MODULE]
    files = [each.id for each in modules if isinstance(each, Unit)]
    for package in (each for each in modules if isinstance(each, str)):
        # A package is many files: the import is of those that this file uses.
        inside = [each >> f.LOCAL_ID_BITS for each in r.project.ids(f"{unit.rules.family} package {package}")]
        files += [each for each in inside if each in used] or inside[:1]
    if not files and unit.rules.imports_symbols:
        return [sym[0].id for sym, _ in hits if sym]
    if not files and expression[0] == f.MEMBER:
        return _imported(r, unit, expression[2], used)
    return files

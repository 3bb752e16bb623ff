"""How Swift's names are looked up: through types and their extensions, and then through modules."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from ctxe.graph import members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Sym, Unit, Value, Values
from ctxe.graph.library import Library
from ctxe.languages.swift import foreign, labels, library, modules, overloads
from ctxe.languages.swift.types import METATYPE
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.facts import Declared, Manifest, Outline

_STANDARD = """\
Any AnyObject Array Bool CaseIterable Character Codable Collection Comparable CustomStringConvertible Data Date
Decodable Dictionary Double Encodable Equatable Error Float Hashable Identifiable Int MainActor Never Optional Range
Result Sendable Sequence Set String Substring Task URL UUID Void abs assert assertionFailure fatalError max min
precondition preconditionFailure print stride swap zip"""
# Bases from outside that bring no function which a type of the workspace is likely to overload.
_PLAIN_BASES = frozenset(
    "AnyObject CaseIterable Codable Comparable CustomStringConvertible Decodable Encodable Equatable Error Hashable "
    "Identifiable LocalizedError NSObject ObservableObject Sendable".split()
)


def _is_of_the_type(r: Resolver, member: Sym) -> bool:
    return bool(r.declared(member).flags & f.STATIC) or r.kind(member) in TYPE_KINDS


def _instances(r: Resolver, value: Value) -> Values:
    """Of a type, or of a metatype."""
    if type(value) is v.Defined:
        return v.concrete(r.instance(value.sym))
    return v.concrete(v.merge(v.arguments_of(value))) if v.name_of(value) == METATYPE else (value,)


def _in_sight(r: Resolver, unit: Unit, hits: list[Hit]) -> list[Hit]:
    def is_seen(sym: Sym) -> bool:
        if r.declared(sym).flags & f.HIDDEN:
            return sym.unit is unit
        return bool(v.types(overloads.holder_of(r, sym))) or modules.nearness(r, unit, sym) >= 0

    return [hit for hit in hits if not hit.sym or is_seen(hit.sym)]


def _is_a_guess(hit: Hit) -> bool:
    """At what a base from outside has. What the compiler writes has no symbol either, but has a known value."""
    return not hit.sym and (not hit.values or any(v.is_opaque(it) or type(it) is v.Method for it in hit.values))


def _declared(r: Resolver, unit: Unit, instance: Value, name: str) -> list[Hit]:
    """The members that the workspace gives to a value's type."""
    hits = members.of(r, unit, (instance,), name, extend=False) if type(instance) is not v.External else []
    hits = [hit for hit in hits if not _is_a_guess(hit)]
    if not hits or name.endswith(")"):
        hits += [hit for it in foreign.types_of(r, instance) for hit in foreign.extensions(r, unit, it, instance, name)]
    return _in_sight(r, unit, hits)


def _misfits(r: Resolver, receivers: Values, base: str) -> list[Hit]:
    """The functions that a call means if its labels are wrong. A base from outside may have one that fits."""
    found: list[Hit] = []
    for instance in v.merge(_instances(r, each) for each in v.concrete(receivers)):
        holders = members.lineage(r, instance.sym).types if type(instance) is v.Instance else {}
        own = [hit for each in holders for hit in overloads.declared_in(r, each, base)]
        is_open = any(v.name_of(each) not in _PLAIN_BASES for each in foreign.types_of(r, instance))
        if base != "init" or not (is_open or any(hit.sym is None for hit in own)):
            found += [replace(hit, is_doubtful=is_open) for hit in own if overloads.is_function(r, hit)]
    return found


def _alternatives(receivers: Values) -> Values:
    """With a metatype for each type that overloads may expect."""
    if len(receivers) != 1 or v.name_of(receivers[0]) != METATYPE:
        return receivers
    return tuple(v.External(METATYPE, ((each,),)) for each in v.merge(v.arguments_of(receivers[0])))


def _agreed(r: Resolver, found: list[list[Hit]], is_called: bool) -> list[Hit]:
    """The member, given that of each type which the receiver may have. It is in doubt if several fit the use."""
    fitting = [hits for hits in found if len(found) == 1 or bool(v.functions(r.values_of(hits))) == is_called] or found
    is_static = all(hits[0].sym and r.declared(hits[0].sym).flags & f.STATIC for hits in fitting)
    if not is_static or len({hits[0].sym for hits in fitting}) == 1:
        return fitting[0]
    return [replace(hit, is_doubtful=True) for hits in fitting for hit in hits]


def _of_a_closure(r: Resolver, types: Values, position: int, count: int) -> Values:
    """A closure that is given one tuple may name its parts as parameters."""
    for function in v.functions(v.concrete(types))[:1]:
        if count > 1 and len(function.shape.parameters) == 1:
            return r.values_of(members.of(r, function.unit, signatures.parameter(r, function, 0), str(position)))
    return v.merge(signatures.parameter(r, each, position) for each in v.functions(v.concrete(types)))


class Swift(Rules):
    overloads = True
    attaches = True
    has_extensions = True
    call_member = "callAsFunction"
    universal = frozenset({"none", "some"})
    builtins = frozenset(_STANDARD.split())

    @cached_property
    def _library(self) -> Library:
        return Library(self, library.MEMBERS)

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        is_here = r.project.ids(f"swift package {wanted.module}")
        return self.module(wanted.module) if is_here else self.outside(wanted.module)

    def in_layers(self, r: Resolver, unit: Unit, name: str, layers: f.Object[int], as_type: bool) -> list[Hit]:
        base, given = labels.split(name)
        receivers = [v.concrete(r.evaluate(unit, each)) for each in layers.values]
        for value in (value for each in receivers for value in each):
            hits = self._member(r, unit, value, name, is_bare=True)
            if hits := [hit for hit in hits if not as_type or not hit.sym or r.kind(hit.sym) in TYPE_KINDS]:
                return hits
        candidates = self._globals(r, unit, base, as_type)
        if hits := overloads.fitting(r, candidates, given):
            return overloads.preferred(r, hits, given)
        if given is not None and base not in self.builtins:
            functions = [hit for hit in candidates if overloads.is_function(r, hit)]
            if hits := _misfits(r, v.merge(receivers), base) or functions:
                return hits
        is_a_module = given is None and r.in_table(unit, f.FILE, f"import {base}")
        return self.load(r, unit, f.Import(base)) if is_a_module else self.outside(base)

    def _globals(self, r: Resolver, unit: Unit, base: str, as_type: bool) -> list[Hit]:
        """A type or a variable hides those that are further away, and a function only overloads them."""
        beside = [sym for sym in r.project.keyed(f"swift {base} in {unit.folder}") if r.kind(sym) != "function"]
        named = [sym for sym in beside if modules.nearness(r, unit, sym) >= 0] or r.project.keyed(f"swift {base}")
        named = [sym for sym in named if not as_type or r.kind(sym) in TYPE_KINDS]
        found = [(modules.nearness(r, unit, sym), sym) for sym in named]
        nearest = max((near for near, _ in found), default=0)
        found.sort(key=lambda each: -each[0])
        return [Hit(sym) for near, sym in found if near >= (0 if r.kind(sym) == "function" else max(nearest, 0))]

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        base, given = labels.split(name)
        named = r.project.keyed(f"swift {base}")
        own = [Hit(it) for it in named if (modules.target_of(r.project, it.unit.folder) or ("", ""))[1] == module]
        return overloads.preferred(r, overloads.fitting(r, own, given), given)

    def with_attached(self, r: Resolver, sym: Sym, name: str, own: list[Hit]) -> list[Hit]:
        base, given = labels.split(name)
        return [] if " " in base else overloads.fitting(r, overloads.declared_in(r, sym, base), given)

    def parts(self, r: Resolver, sym: Sym) -> list[Sym]:
        """An extension may make it conform to more."""
        return [sym, *v.symbols(r.attached(sym, f.IMPLEMENTATION))]

    def overrides(self, r: Resolver, unit: Unit) -> Iterable[tuple[Sym, Sym]]:
        return overloads.overrides(r, unit)

    def refine_member(self, r: Resolver, unit: Unit, receivers: Values, name: str, hits: list[Hit]) -> list[Hit]:
        base, given = labels.split(name)
        concrete = v.concrete(receivers)
        if name.startswith("<") and name[1:2].isalpha() and (step := self._step(r, unit, concrete, name)) is not None:
            return v.holding(step)
        if given is not None and base in ("", "init") and (functions := v.functions(concrete)):
            return v.holding(tuple(overloads.as_called(each, given) for each in functions))
        if any(type(each) in (v.Module, v.Object) for each in concrete):
            return hits
        found = [hits for value in _alternatives(concrete) if (hits := self._member(r, unit, value, name))]
        return _agreed(r, found, is_called=given is not None) if found else self._otherwise(r, unit, concrete, name)

    def _step(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> Values | None:
        """The members that library.py has no type for."""
        functions = v.functions(receivers)
        if name.startswith(library.PARAMETER):
            return _of_a_closure(r, receivers, *map(int, name.split()[1:]))
        if name == library.MEMBERWISE:
            return signatures.result(r, tuple(each for each in functions if name + "=" in each.shape.names))
        if name == library.ROOT:
            paths = (
                v.arguments_of(each)[0] for each in receivers if "KeyPath" in v.name_of(each) and v.arguments_of(each)
            )
            return v.merge([*paths, *(signatures.parameter(r, each, 0) for each in functions)])
        if name == library.LISTED and any(type(each) is v.Instance for each in receivers):
            makers = v.functions(r.values_of(members.of(r, unit, receivers, "init(arrayLiteral)", extend=False)))
            return signatures.parameter(r, makers[0], 0) if makers else receivers
        if name == library.STATICS:
            receivers = signatures.result(r, receivers) or receivers  # of an `@autoclosure`
            return v.external(METATYPE, receivers) if receivers and v.name_of(receivers[0]) != METATYPE else receivers
        return None

    def _member(self, r: Resolver, unit: Unit, value: Value, name: str, is_bare: bool = False) -> list[Hit]:
        """What the workspace or the standard library declares for one receiver."""
        is_static = type(value) is v.Defined or v.name_of(value) == METATYPE
        for instance in _instances(r, value):
            hits = _declared(r, unit, instance, name)
            suited = [hit for hit in hits if not hit.sym or _is_of_the_type(r, hit.sym) == is_static]
            # `.name` is always static, though elsewhere a type may name the members of its instances.
            if hits := suited or (hits if is_bare or v.name_of(value) != METATYPE else []):
                is_abstract = type(instance) is v.Instance and r.kind(instance.sym) == "interface"
                return overloads.preferred(r, hits, labels.split(name)[1], wants_requirement=is_abstract)
            for each in foreign.types_of(r, instance):
                if hits := foreign.standard(r, self._library, foreign.with_items(r, unit, instance, each), name):
                    return hits
        return []

    def _otherwise(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """A member that the receivers' types are not known to declare."""
        base, given = labels.split(name)
        instances = v.merge(_instances(r, each) for each in receivers)
        if instances and (hits := self._of_an_optional(r, unit, instances[0], name)):
            return hits
        if not base.lstrip("$").isidentifier():
            return []
        if hits := self._by_key_path(r, unit, instances, name) if given is None else _misfits(r, receivers, base):
            return hits
        if base == "init":  # one that is inherited from outside, or that the compiler writes
            made = (v.Defined(it.sym) if type(it) is v.Instance else v.External(v.name_of(it)) for it in instances)
            return v.holding(tuple(made))
        outside = v.merge(foreign.types_of(r, each) for each in instances)
        if (outside or not instances) and (hits := _in_sight(r, unit, foreign.only_extension(r, unit, name))):
            return overloads.preferred(r, hits, given)
        return self.outside(f"{v.name_of(outside[0])}.{base}") if outside else []

    def _of_an_optional(self, r: Resolver, unit: Unit, wrapped: Value, name: str) -> list[Hit]:
        hits = _in_sight(r, unit, foreign.extensions(r, unit, v.External("Optional"), wrapped, name))
        own = overloads.preferred(r, hits, labels.split(name)[1])
        return own or foreign.standard(r, self._library, wrapped, name, "optional")

    def _by_key_path(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """`@dynamicMemberLookup` lends a type the properties of the root of its subscript's key path."""
        wrappers = tuple(each for each in receivers if type(each) is v.Instance)
        lookups = v.functions(r.values_of(members.of(r, unit, wrappers, "subscript(dynamicMember)", extend=False)))
        roots = self._step(r, unit, signatures.parameter(r, lookups[0], 0), library.ROOT) if lookups else ()
        return [hit for each in v.concrete(roots or ())[:1] for hit in self._member(r, unit, each, name)]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        if symbol.container == f.FILE and not owner:
            return [f"swift {symbol.name}", f"swift {symbol.name} in {path.rpartition('/')[0]}"]
        return [] if symbol.kind == "impl" and not symbol.bases else super().keys(path, outline, symbol, owner)

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        keys = [f"swift exports {each}" for each in outline.tables.get(f.EXPORTS, ())]
        steps = path.split("/")[:-1]
        homes = [below for above, below in pairwise(steps) if above in ("Sources", "Source")]
        return keys + [f"swift package {each}" for each in (*homes[-1:], *(outline.manifest or Manifest()).paths)]

    def manifest(self, path: str, text: str) -> Manifest | None:
        return modules.read_manifest(text) if path.rpartition("/")[2] == modules.MANIFEST else None


RULES = Swift

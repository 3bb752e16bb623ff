"""Scala, which shares Java's packages and adds objects, lexical imports, `apply`, extractors and extensions."""

from functools import cached_property, partial

from ctxe.graph import calls, containers, members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Sym, Unit, Value, Values
from ctxe.graph.library import Library
from ctxe.graph.paths import enclosing, shared_folders
from ctxe.languages.java.binding import Java
from ctxe.languages.scala import foreign, library, names
from ctxe.languages.scala.names import TERM, WITH_ARGUMENTS
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS
from ctxe.syntax.facts import Declared, Outline

_STANDARD = """\
Any AnyRef AnyVal Array BigDecimal BigInt Char Either IndexedSeq Int Iterator Left List Map Nil None Nothing Null Option
Ordering PartialFunction Product Right Seq Serializable Set Some Unit Vector assert deprecated identity inline print
println require specialized tailrec throws transient unchecked volatile java scala"""
# What a wildcard import from outside brings is not known, but these hide a workspace's own types often.
_PLATFORM = {
    "java.io": "Console File Reader Writer".split(),
    "java.util": "Date Formatter List Map Queue Random Scanner Set Timer".split(),
    "java.time": "Clock Duration Period".split(),
    "java.nio.file": "Files Path Paths".split(),
}


def _called(r: Resolver, values: Values) -> Values:
    """A method that takes nothing is called by naming it."""
    if v.Function not in map(type, values):
        return values
    return v.merge(signatures.result(r, (it,)) if _takes_nothing(it) else (it,) for it in values)


def _takes_nothing(value: Value) -> bool:
    return type(value) is v.Function and not value.shape.parameters and value.shape.most == 0


def _as_used(r: Resolver, hits: list[Hit], name: str) -> list[Hit]:
    """Of overloads, those with parameters if arguments are passed, and otherwise the one without."""
    if len(hits) < 2 or not name.endswith((TERM, WITH_ARGUMENTS)):
        return hits
    return [hit for hit in hits if _has_parameters(r, hit) == name.endswith(WITH_ARGUMENTS)] or hits


def _has_parameters(r: Resolver, hit: Hit) -> bool:
    if hit.sym and (r.kind(hit.sym) not in CALLABLE_KINDS or r.declared(hit.sym).flags & f.GETTER):
        return False
    return any(each.shape.parameters for each in v.functions(r.values_of([hit])))


def _distinct(r: Resolver, hits: list[Hit]) -> list[Hit]:
    """Without the members that an earlier one overrides."""
    kept: list[Hit] = []
    for hit in hits:
        if not any(_hides(r, each, hit) for each in kept):
            kept.append(hit)
    return kept


def _hides(r: Resolver, one: Hit, other: Hit) -> bool:
    if not one.sym or not other.sym or one.sym == other.sym:
        return one.sym is not None
    if (one.sym.unit, r.declared(one.sym).container) == (other.sym.unit, r.declared(other.sym).container):
        return False
    if not (_has_parameters(r, one) and _has_parameters(r, other)):
        return _has_parameters(r, one) == _has_parameters(r, other)
    return signatures.take_the_same(r, *(v.functions(r.values_of([hit]))[0] for hit in (one, other)))


def _may_be_a_term(r: Resolver, hit: Hit) -> bool:
    """Of what goes by a bare name: a package, a class to construct, or anything of Java's or Kotlin's."""
    if hit.sym is None:
        return any(type(each) is v.Module for each in hit.values)
    return not isinstance(hit.sym.unit.rules, Scala) or r.kind(hit.sym) in ("class", "enum")


def _parameter(r: Resolver, unit: Unit, types: Values, position: int, count: int) -> Values:
    """A lambda that is given one tuple may name its parts as parameters."""
    found = []
    for each in v.concrete(types):
        if type(each) is v.Function and count > 1 and len(each.shape.parameters) == 1:
            found.append(containers.item(r, unit, signatures.parameter(r, each, 0), position))
        elif type(each) is v.Function:
            found.append(signatures.parameter(r, each, position))
        elif "Function" in v.name_of(each) or v.name_of(each) == "callback":
            found += v.arguments_of(each)[position : position + 1]
    return v.merge(found)


def _whole(r: Resolver, unit: Unit, types: Values) -> Values:
    count = max((len(each.shape.parameters) for each in v.functions(types)), default=1)
    taken = [_parameter(r, unit, types, at, 1) for at in range(count)]
    return taken[0] if count == 1 else v.external("tuple", *taken)


def _case_class(r: Resolver, value: Value) -> Sym | None:
    """The one that a value is, or is the companion of."""
    for sym in v.types((value,)):
        for each in (sym, *v.symbols(members.own(r, sym, library.COMPANION))):
            if members.own(r, each, library.CASE):
                return each
    return None


def _part(r: Resolver, unit: Unit, extractor: Value, position: int, count: int) -> Values:
    written = signatures.result(r, r.values_of(members.declared(r, unit, (extractor,), "unapply()")[:1]))
    if held := containers.unwrap(written):
        return held if count == 1 else containers.item(r, unit, held, position)
    matched = _case_class(r, extractor)
    makers = v.functions(r.values_of(members.own(r, matched, library.CASE))) if matched else []
    return signatures.parameter(r, makers[0], position) if makers else ()


class Scala(Java):
    implicit_receiver = False
    accessors = False
    has_extensions = True
    calls_by_naming = True
    plain_items = True
    call_member = "apply()"
    universal = Java.universal | {"eq", "ne", "synchronized", "asInstanceOf", "isInstanceOf", "productIterator"}
    builtins = Java.builtins | frozenset(_STANDARD.split())

    @cached_property
    def _library(self) -> Library:
        return Library(self, library.MEMBERS)

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        return self.module(wanted.module)

    def _in_package(self, r: Resolver, unit: Unit, package: str, label: str) -> list[Hit]:
        """Modules and versions may each define one name, and then the nearest counts."""
        found = r.project.keyed(f"java {package} {label}")
        if len(found) > 1:
            nearest = max(found, key=lambda sym: (sym.unit is unit, shared_folders(sym.unit.path, unit.path)))
            found = [sym for sym in found if sym.unit is nearest.unit or r.kind(sym) == "function"]
        hits = [Hit(sym) for sym in found]
        for holder in r.project.keyed(f"java {package} {names.PACKAGE}") if not hits else ():
            hits = hits or _distinct(r, members.declared(r, unit, (v.Instance(holder),), label))
        inner = f"{package}.{label}".lstrip(".")
        return hits or (self.module(inner) if r.project.ids(f"java within {inner}") else [])

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        return []  # refine_member knows which file asks

    def in_layers(self, r: Resolver, unit: Unit, name: str, layers: f.Object[int], as_type: bool) -> list[Hit]:
        return _as_used(r, self._in_sight(r, unit, name.removesuffix(WITH_ARGUMENTS), layers), name)

    def _in_sight(self, r: Resolver, unit: Unit, name: str, layers: f.Object[int]) -> list[Hit]:
        plain = name.removesuffix(TERM)
        for kind, number in zip(layers.names, layers.values, strict=True):
            is_imported = kind not in (names.MEMBERS, names.DECLARED, names.WILDCARD, names.PACKAGE)
            label, holders = kind + name[len(plain) :] if is_imported else name, r.evaluate(unit, number)
            look_up = self._labelled if kind == names.DECLARED else self._declared
            if hits := [hit for each in v.concrete(_called(r, holders)) for hit in look_up(r, unit, each, label)]:
                return hits
            is_hidden = kind == names.WILDCARD and any(plain in _PLATFORM.get(v.name_of(it), ()) for it in holders)
            if is_hidden and not r.in_table(unit, f.FILE, plain):
                return self._member(r, unit, holders, label)
            if is_imported and not v.types(holders):
                return self._member(r, unit, holders, label)
        return self.outside(plain)

    def _declared(self, r: Resolver, unit: Unit, holder: Value, label: str) -> list[Hit]:
        """What the workspace declares in a package or a type."""
        hits = self._labelled(r, unit, holder, label)
        if not hits and label.endswith(TERM):
            hits = [hit for hit in self._labelled(r, unit, holder, label[:-2]) if _may_be_a_term(r, hit)]
        for sym in v.types((holder,)) if not hits else ():
            hits = r.once((sym, label, "lent"), [], partial(self._lent, r, unit, sym, label))
        return hits

    def _labelled(self, r: Resolver, unit: Unit, holder: Value, label: str) -> list[Hit]:
        if type(holder) is v.Module:
            return self._in_package(r, unit, holder.where, label) if isinstance(holder.where, str) else []
        if type(holder) not in (v.Instance, v.Defined, v.Super):
            return []
        hits = members.of(r, unit, (holder,), label, extend=False)
        is_supplied = label in ("copy()", "values()", "valueOf()", library.MAKER)
        hits = [hit for hit in hits if hit.sym or (is_supplied and not any(map(v.is_opaque, hit.values)))]
        return _distinct(r, hits) if len(hits) > 1 and label != library.MAKER else hits

    def _lent(self, r: Resolver, unit: Unit, sym: Sym, label: str) -> list[Hit]:
        """Through a self type or an export; or the cases of the enumeration whose companion this is."""
        lenders = [r.values_of(members.own(r, each, names.LENT)) for each in members.lineage(r, sym).types]
        lenders += [
            (v.Defined(each),) for each in v.symbols(members.own(r, sym, library.COMPANION)) if r.kind(each) == "enum"
        ]
        found = (self._declared(r, unit, each, label) for each in v.concrete(v.merge(lenders)))
        return next(filter(None, found), [])

    def refine_member(self, r: Resolver, unit: Unit, receivers: Values, name: str, hits: list[Hit]) -> list[Hit]:
        return _as_used(r, self._member(r, unit, receivers, name.removesuffix(WITH_ARGUMENTS)), name)

    def _member(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        if name.startswith((library.PARAMETER, library.WHOLE)):
            numbers = map(int, name.split()[1:])
            return v.holding(
                _whole(r, unit, receivers) if name == library.WHOLE else _parameter(r, unit, receivers, *numbers)
            )
        if name in (library.APPLY, "apply()") and (functions := v.functions(receivers)):
            return v.holding(tuple(functions))
        receivers = v.concrete(_called(r, receivers))
        if name.startswith("<") and name[1:2].isalpha():
            return next(filter(None, (self._step(r, unit, each, name) for each in receivers)), [])
        for each in receivers:
            if found := self._declared(r, unit, each, name):
                return found
        return self._otherwise(r, unit, receivers, name)

    def _step(self, r: Resolver, unit: Unit, value: Value, name: str) -> list[Hit]:
        if name == library.MAKER:
            return [
                hit
                for sym in v.types((value,))
                for hit in members.own(r, sym, name) or members.own(r, sym, f.CONSTRUCTOR)
            ]
        if name in (library.FIELDS, library.MATCHED):
            matched = _case_class(r, value)
            return v.holding(r.instance(matched)) if matched else []
        if name.startswith(library.PART):
            return v.holding(_part(r, unit, value, *map(int, name.split()[1:])))
        if name == library.APPLY and (hits := self._applied(r, unit, value)):
            return hits
        if name == library.EACH and type(value) is v.Instance:
            methods = (self._declared(r, unit, value, each) for each in ("foreach()", "map()", "flatMap()"))
            for function in v.functions(r.values_of(next(filter(None, methods), [])))[:1]:
                return v.holding(_parameter(r, unit, signatures.parameter(r, function, 0), 0, 1))
        return self._standard(r, value, name)

    def _applied(self, r: Resolver, unit: Unit, value: Value) -> list[Hit]:
        """A class's name, or its companion's, also calls its constructor."""
        is_a_class = type(value) is v.Defined and not r.declared(value.sym).flags & f.STATIC
        written = [] if is_a_class else self._declared(r, unit, value, "apply()")
        if type(value) is not v.Defined:
            return written
        made = [value.sym] if is_a_class else v.symbols(members.own(r, value.sym, library.COMPANION))
        makers = [hit for sym in made for hit in members.own(r, sym, library.CASE if written else library.MAKER)]
        if is_a_class and not makers:
            return v.holding((value,))
        return written + makers

    def _standard(self, r: Resolver, value: Value, name: str) -> list[Hit]:
        for each in self._outside(r, value):
            if type(each) is v.Function and name == library.APPLY:
                return v.holding((each,))
            if hits := foreign.standard(r, self._library, each, name.removesuffix(TERM)):
                return hits
        return v.holding((value,)) if name == library.APPLY and v.is_opaque(value) else []

    def _outside(self, r: Resolver, value: Value) -> Values:
        """What it is or extends that is not a type of the workspace."""
        value = v.concrete((value.of,))[0] if type(value) is v.Super and v.concrete((value.of,)) else value
        if type(value) is not v.Instance and type(value) is not v.Defined:
            return (value,)
        return v.substitute(members.lineage(r, value.sym).others, (r.arguments_for(value.sym, v.arguments_of(value)),))

    def _otherwise(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """A member that no type of the workspace declares for these receivers."""
        plain = name.removesuffix(TERM)
        for each in receivers:
            if hits := self._standard(r, each, name) or (self._applied(r, unit, each) if name == "apply()" else []):
                return hits
        if hits := self.extensions(r, unit, receivers, plain) or self._converted(r, unit, receivers, name):
            return hits
        for each in v.merge(self._outside(r, each) for each in receivers):
            holder = each.where if type(each) is v.Module and isinstance(each.where, str) else v.name_of(each)
            return self.outside(f"{holder}.{plain}".lstrip("."))
        return []

    def _converted(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """A member of what an implicit method makes of a type of the workspace."""
        for holder in (each for sym in v.types(receivers) for each in members.lineage(r, sym).types):
            conversions = signatures.of_symbols(r, *r.project.keyed(f"scala conversion {r.declared(holder).name}"))
            suited = tuple(each for each in conversions if holder in v.types(signatures.parameter(r, each, 0)))
            for made in v.concrete(signatures.result(r, suited)):
                if hits := self._declared(r, unit, made, name):
                    return hits
        return []

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """Of an implicit class or an `extension`. Whether it is imported is not asked."""
        receivers = v.merge(r.instance(each.sym) if type(each) is v.Defined else (each,) for each in receivers)
        fitting: list[tuple[int, Hit]] = []
        for sym in members.extensions_for(r, f"scala extension {name}", receivers):
            extended = r.owners(sym)
            scores = [calls.suits(r, given, each) for given in receivers for each in v.concrete(extended)]
            is_for_any = not v.concrete(extended) and name not in containers.COMMON
            if is_for_any or max(scores, default=0) > 0:
                fitting.append((max(scores, default=0), Hit(sym, (_inferred(extended, receivers),))))
        best = max((score for score, _ in fitting), default=0)
        return [hit for score, hit in fitting if score == best]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        return Rules.keys(self, path, outline, symbol, owner)

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        packages = {key.split(" ")[1] for symbol in outline.symbols for key in symbol.keys if key.startswith("java ")}
        around = {each for package in packages for each in enclosing(package) if each}
        return sorted(
            [*(f"java package {each}" for each in packages if each), *(f"java within {each}" for each in around)]
        )


def _inferred(extended: Values, receivers: Values) -> dict[str, Values]:
    """The variables of an extended type, as a receiver gives them."""
    found = {v.name_of(each): receivers for each in extended if type(each) is v.Variable}
    for wanted, given in zip(
        v.arguments_of(extended[0]) if extended else (), v.arguments_of(receivers[0]), strict=False
    ):
        found |= {v.name_of(each): given for each in wanted if type(each) is v.Variable}
    return found


RULES = Scala

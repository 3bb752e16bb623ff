"""Working out what expressions name and what they hold, the same way for every language.

A resolver serves one file and is then thrown away. What it concludes therefore never depends on which files were bound
before, and that is why an updated graph equals a fresh one.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast, get_origin

from ctxe.graph import calls, containers, members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Substitutions, Sym, Unit, Value, Values
from ctxe.graph.paths import shared_folders
from ctxe.graph.values import merge, substitute
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import NAMESPACE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import Declared

T = TypeVar("T")
X = TypeVar("X")

_MAX_DEPTH = 48  # keeps the stack well inside Python's limit


class FileResolver:
    def __init__(self, project: Project, *, shares_work: bool = True) -> None:
        self.project, self.shares_work = project, shares_work
        self.memo: dict[Hashable, object] = {}
        self._values: dict[tuple[Unit, int], Values] = {}
        self._hits: dict[tuple[Unit, int, bool], list[Hit]] = {}
        self._depth = 0

    def apart(self) -> "FileResolver":
        """A fresh one, for work that all files share and that must not depend on which of them asked first."""
        return FileResolver(self.project, shares_work=False)

    def declared(self, sym: Sym) -> Declared:
        symbol = sym.unit.symbols[sym.position]
        self.project.consulted.add((sym.unit.id, symbol.name))
        return symbol

    def kind(self, sym: Sym) -> str:
        return self.declared(sym).kind

    def primary(self, sym: Sym) -> int:
        """The id that references to it have."""
        return sym.unit.symbol_id(self.declared(sym).primary)

    def owners(self, sym: Sym) -> Values:
        """The type that it is written outside of."""
        return self.evaluate(sym.unit, self.declared(sym).owner)

    def about(self, subject: object, key: Hashable, meanwhile: T, work: Callable[[], T]) -> T:
        """`once`, for work on something that is too large to compare and so is known by identity."""
        self.memo[id(subject)] = subject
        return self.once((id(subject), key), meanwhile, work)

    def once(self, key: Hashable, meanwhile: T, work: Callable[[], T]) -> T:
        """Remember some work. If it turns out to need itself, it gets `meanwhile`."""
        if key not in self.memo:
            if self._depth > _MAX_DEPTH:
                return meanwhile
            self.memo[key] = meanwhile
            self._depth += 1
            self.memo[key] = work()
            self._depth -= 1
        return cast(T, self.memo[key])

    def evaluate(self, unit: Unit, number: int) -> Values:
        key = (unit, number)
        values = self._values.get(key)
        if values is None:
            if not number or self._depth > _MAX_DEPTH:
                return ()
            self._values[key] = ()
            self._depth += 1
            expression = unit.expressions[number]
            if operation := _OPERATIONS.get(type(expression)):
                values = operation(self, unit, expression)
            else:
                values = self.values_of(self.denote(unit, number))
                if (
                    unit.rules.accessors
                    and values
                    and type(values[0]) is v.Function
                    and self._reads_getter(unit, number)
                ):
                    values = signatures.result(self, values)
            self._depth -= 1
            self._values[key] = values
        return values

    def _reads_getter(self, unit: Unit, number: int) -> bool:
        """Whether this is `user.name` in Kotlin, for Java's `getName()`."""
        read = unit.expressions[self.chosen(unit, number)]
        if not isinstance(read, f.Member) or read.name.endswith("()") or read.name == f.CONSTRUCTOR:
            return False
        sym = self.denote(unit, number)[0].sym
        return sym is not None and self.kind(sym) == "method"

    def chosen(self, unit: Unit, number: int) -> int:
        """The meaning of a First that counts. Any other expression is its own."""
        if type(expression := unit.expressions[number]) is f.First:
            meanings = expression.alternatives
            return next((each for each in meanings if v.symbols(self.denote(unit, each))), meanings[-1])
        return number

    def denote(self, unit: Unit, number: int, as_type: bool = False) -> list[Hit]:
        """What an expression names."""
        it = unit.expressions[number]
        if type(it) is f.Symbol:
            return [Hit(Sym(unit, it.position))]
        if type(it) is f.Union:
            return [hit for each in it.alternatives for hit in self.denote(unit, each, as_type)]
        if type(it) is f.First:
            return self.denote(unit, self.chosen(unit, number), as_type)
        if type(it) in _OPERATIONS:
            return v.holding(self.evaluate(unit, number))
        key = (unit, number, as_type and type(it) is f.Name)
        hits = self._hits.get(key)
        if hits is None:
            if self._depth > _MAX_DEPTH:
                return []
            self._hits[key] = []
            self._depth += 1
            if type(it) is f.Member:
                hits = members.of(self, unit, self.evaluate(unit, it.of), it.name)
            elif type(it) is f.Name:
                hits = members.in_scope(self, unit, it.name, it.scope, as_type)
            elif type(it) is f.Key:
                hits = self._resources(unit, it.key)
            else:
                hits = unit.rules.load(self, unit, cast(f.Loaded, it))
            self._depth -= 1
            self._hits[key] = hits
        return hits

    def _resources(self, unit: Unit, key: str) -> list[Hit]:
        """Each application in a workspace may have its own, so the nearest count."""
        found = [(shared_folders(sym.unit.path, unit.path), sym) for sym in self.project.keyed(key)]
        nearest = max((nearness for nearness, _ in found), default=0)
        return [Hit(sym) for nearness, sym in found if nearness == nearest]

    def prefer(self, hits: list[Hit], as_type: bool) -> list[Hit]:
        """Where a type and a value share a name, the one that is meant."""
        if len(hits) < 2:
            return hits
        if as_type:
            wanted = [hit for hit in hits if hit.sym and self.kind(hit.sym) in TYPE_KINDS]
            wanted = wanted or [hit for hit in hits if not hit.sym or self.kind(hit.sym) == "module"]
        else:
            wanted = [hit for hit in hits if not hit.sym or not self._is_only_a_type(hit.sym)]
        return wanted or hits

    def _is_only_a_type(self, sym: Sym) -> bool:
        kind = self.kind(sym)
        return kind in ("interface", "type") or (kind == "module" and sym.position not in sym.unit.outline.tables)

    def values_of(self, hits: list[Hit]) -> Values:
        if len(hits) == 1:
            hit = hits[0]
            return self.value_of(hit.sym, hit.substitutions) if hit.sym and not hit.values else hit.values
        return merge(self.values_of([hit]) for hit in self.prefer(hits, False))

    def value_of(self, sym: Sym, substitutions: Substitutions = ()) -> Values:
        symbol = self.declared(sym)
        if symbol.kind in NAMESPACE_KINDS:
            return (v.Defined(sym),)
        values = self.evaluate(sym.unit, symbol.value)
        if symbol.flags & f.GETTER:
            values = signatures.result(self, values)
        values = substitute(values, substitutions) if substitutions else values
        if sym.unit.rules.holds_members(sym.unit, sym.position):
            return (v.Defined(sym), *values)
        return values

    def arguments_for(self, sym: Sym, arguments: tuple[Values, ...]) -> dict[str, Values]:
        """A generic type's variables, each with its argument, default or bound."""
        unit = sym.unit
        mapping: dict[str, Values] = {}
        for position, number in enumerate(self.declared(sym).generics):
            variable = unit.expressions[number]
            if isinstance(variable, f.TypeVariable):
                given = arguments[position] if position < len(arguments) else ()
                unsaid = () if given else self.evaluate(unit, variable.default) or self.evaluate(unit, variable.bound)
                mapping[variable.name] = given or substitute(unsaid, (mapping.copy(),))
        return mapping

    def instance(self, sym: Sym, arguments: tuple[Values, ...] = ()) -> Values:
        symbol = self.declared(sym)
        if symbol.flags & f.ALIAS:
            return substitute(self.evaluate(sym.unit, symbol.value), (self.arguments_for(sym, arguments),))
        return (v.Defined(sym),) if symbol.kind == "module" else (v.Instance(sym, arguments),)

    def in_table(self, unit: Unit, table: int, name: str) -> list[Hit]:
        return members.in_table(self, unit, table, name)

    def attached(self, sym: Sym, name: str) -> list[Hit]:
        return self.once((sym, name, "attached"), [], lambda: members.attached(self, sym, name))

    def external_member(self, unit: Unit, value: v.External, name: str) -> list[Hit]:
        return containers.member(self, unit, value, name)


def _all(r: Resolver, unit: Unit, numbers: tuple[int, ...]) -> list[Values]:
    return [r.evaluate(unit, each) for each in numbers]


def _type(r: Resolver, unit: Unit, it: f.Type[int]) -> Values:
    arguments = tuple(_all(r, unit, it.arguments))
    named = (value for hit in r.prefer(r.denote(unit, it.of, True), True) for value in r.values_of([hit]))
    return merge([calls.instantiated(r, value, arguments) for value in named])


def _class(r: Resolver, unit: Unit, it: f.Class[int]) -> Values:
    return tuple(v.Defined(value.sym) for value in v.concrete(r.evaluate(unit, it.of)) if isinstance(value, v.Instance))


def _narrow(r: Resolver, unit: Unit, it: f.Narrow[int]) -> Values:
    values, wanted = v.concrete(r.evaluate(unit, it.of)), {'"' + text for text in it.texts}

    def fits(value: Value) -> bool:
        held = v.concrete(r.values_of(members.of(r, unit, (value,), it.member)))
        literals = [each.name for each in held if type(each) is v.External and each.name[:1] == '"']
        return not literals or any((each in wanted) == it.equal for each in literals)

    return (len(values) > 1 and tuple(filter(fits, values))) or values


def _refined(r: Resolver, unit: Unit, it: f.Refined[int]) -> Values:
    """A value that was tested for an unrelated type, such as an interface, keeps its own members too."""
    declared, tested = v.concrete(r.evaluate(unit, it.of)), r.evaluate(unit, it.tested)
    ancestors = {sym for each in tested if isinstance(each, v.Instance) for sym in members.lineage(r, each.sym).types}
    if len(declared) == 1 and isinstance(declared[0], v.Instance) and declared[0].sym not in ancestors:
        return merge([tested, declared])
    return tested or declared


def _look_up(r: Resolver, unit: Unit, name: str, holders: Values) -> Values:
    """`T["name"]`. While T is a variable, so is the result, and it is worked out again when T is given."""

    def of(holder: Value) -> Values:
        if not isinstance(holder, v.Variable):
            return r.values_of(members.of(r, unit, (holder,), name))
        before, bound = holder.later or (lambda values: values), _look_up(r, unit, name, holder.bound)
        return (
            v.Variable("", bound, holder.name or holder.root, lambda given: _look_up(r, unit, name, before(given))),
        )

    return r.about(holders, name, (), lambda: merge(map(of, holders)))


# How to evaluate each expression that is no name.
_OPERATIONS: dict[type, Callable[[Resolver, Unit, f.Packed], Values]] = {}


def _on(kind: type[X], operation: Callable[[Resolver, Unit, X], Values]) -> None:
    _OPERATIONS[get_origin(kind) or kind] = cast(Callable[[Resolver, Unit, f.Packed], Values], operation)


_on(f.Unknown, lambda r, unit, it: ())
_on(f.Text[int], lambda r, unit, it: v.external("string"))
_on(f.Union[int], lambda r, unit, it: merge(_all(r, unit, it.alternatives)))
_on(f.FirstKnown[int], lambda r, unit, it: next(filter(None, (r.evaluate(unit, e) for e in it.alternatives)), ()))
_on(f.Value[int], lambda r, unit, it: r.evaluate(unit, it.of))
_on(f.Call[int], calls.evaluate)
_on(f.Argument[int], calls.expected)
_on(f.Type[int], _type)
_on(f.Builtin[int], lambda r, unit, it: v.external(it.name, *_all(r, unit, it.arguments)))
_on(f.Literal, lambda r, unit, it: v.external('"' + it.text))
_on(f.TypeVariable[int], lambda r, unit, it: (v.Variable(it.name, r.evaluate(unit, it.bound)),))
_on(f.Function[int], lambda r, unit, it: (v.Function(unit, it),))
_on(f.Object[int], lambda r, unit, it: (v.Object(unit, it),))
_on(f.Item[int], lambda r, unit, it: containers.item(r, unit, r.evaluate(unit, it.of), it.which))
_on(f.Await[int], lambda r, unit, it: containers.unwrap(r.evaluate(unit, it.of)))
_on(f.Super[int], lambda r, unit, it: tuple(map(v.Super, r.evaluate(unit, it.of))))
_on(f.Class[int], _class)
_on(f.Narrow[int], _narrow)
_on(f.Refined[int], _refined)
_on(f.Lookup[int], lambda r, unit, it: _look_up(r, unit, it.name, r.evaluate(unit, it.of)))
_on(f.Fixture[int], lambda r, unit, it: unit.rules.provided(r, unit, it.name, it.scope))

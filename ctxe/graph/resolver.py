"""Working out what expressions name and what they hold, the same way for every language.

A resolver serves one file and is then thrown away. What it concludes therefore never depends on which files were bound
before, and that is why an updated graph equals a fresh one.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ctxe.graph import calls, containers, members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Sym, Unit
from ctxe.graph.paths import shared_folders
from ctxe.graph.values import Substitutions, Values, merge, substitute
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import NAMESPACE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import Declared, Expr

T = TypeVar("T")

_MAX_DEPTH = 48  # keeps the stack well inside Python's limit
_NAMING = frozenset({f.SYMBOL, f.NAME, f.MEMBER, f.IMPORT, f.REQUIRE, f.DOTTED, f.FIRST, f.KEY})


class FileResolver:
    def __init__(self, project: Project, *, shares_work: bool = True) -> None:
        self.project, self.shares_work = project, shares_work
        self.memo: dict[Any, Any] = {}
        self._values: dict[tuple[Unit, int], Values] = {}
        self._hits: dict[tuple[Unit, int, bool], list[Hit]] = {}
        self._depth = 0

    def apart(self) -> "FileResolver":
        """A fresh one, for work that all files share and that must not depend on which of them asked first."""
        return FileResolver(self.project, shares_work=False)

    def declared(self, sym: Sym) -> Declared:
        unit, position = sym
        symbol = unit.symbols[position]
        self.project.consulted.add((unit.id, symbol.name))
        return symbol

    def about(self, subject: object, key: Any, meanwhile: T, work: Callable[[], T]) -> T:
        """`once`, for work on something that is too large to compare and so is known by identity."""
        self.memo[id(subject)] = subject
        return self.once((id(subject), key), meanwhile, work)

    def once(self, key: Any, meanwhile: T, work: Callable[[], T]) -> T:
        """Remember some work. If it turns out to need itself, it gets `meanwhile`."""
        if key not in self.memo:
            if self._depth > _MAX_DEPTH:
                return meanwhile
            self.memo[key] = meanwhile
            self._depth += 1
            self.memo[key] = work()
            self._depth -= 1
        result: T = self.memo[key]
        return result

    def evaluate(self, unit: Unit, number: int) -> Values:
        key = (unit, number)
        values = self._values.get(key)
        if values is None:
            if not number or self._depth > _MAX_DEPTH:
                return ()
            self._values[key] = ()
            self._depth += 1
            expression = unit.expressions[number]
            if expression[0] in _NAMING:
                values = self.values_of(self.denote(unit, number))
                if unit.rules.accessors and values and values[0][0] == v.FUNCTION and self._reads_getter(unit, number):
                    values = signatures.result(self, values)
            else:
                values = _OPERATIONS[expression[0]](self, unit, number, expression)
            self._depth -= 1
            self._values[key] = values
        return values

    def _reads_getter(self, unit: Unit, number: int) -> bool:
        """Whether this is `user.name` in Kotlin, for Java's `getName()`."""
        operation, label, *_ = unit.expressions[self.chosen(unit, number)]
        if operation != f.MEMBER or label.endswith("()") or label == f.CONSTRUCTOR:
            return False
        sym = self.denote(unit, number)[0][0]
        return sym is not None and self.declared(sym).kind == "method"

    def chosen(self, unit: Unit, number: int) -> int:
        """The meaning of a FIRST expression that counts. Any other expression is its own."""
        expression = unit.expressions[number]
        if expression[0] != f.FIRST:
            return number
        meanings: Sequence[int] = expression[2:]
        return next((each for each in meanings if any(sym for sym, _ in self.denote(unit, each))), meanings[-1])

    def denote(self, unit: Unit, number: int, as_type: bool = False) -> list[Hit]:
        """What an expression names."""
        expression = unit.expressions[number]
        operation = expression[0]
        if operation == f.SYMBOL:
            return [((unit, expression[1]), ())]
        if operation == f.UNION:
            return [hit for each in expression[2:] for hit in self.denote(unit, each, as_type)]
        if operation == f.FIRST:
            return self.denote(unit, self.chosen(unit, number), as_type)
        if operation not in _NAMING:
            return [(None, self.evaluate(unit, number))]
        key = (unit, number, as_type and operation == f.NAME)
        hits = self._hits.get(key)
        if hits is None:
            if self._depth > _MAX_DEPTH:
                return []
            self._hits[key] = []
            self._depth += 1
            if operation == f.MEMBER:
                hits = members.of(self, unit, self.evaluate(unit, expression[2]), expression[1])
            elif operation == f.NAME:
                hits = members.in_scope(self, unit, expression[1], expression[2], as_type)
            elif operation == f.KEY:
                hits = self._resources(unit, expression[1])
            else:
                hits = unit.rules.load(self, unit, operation, expression[1])
            self._depth -= 1
            self._hits[key] = hits
        return hits

    def _resources(self, unit: Unit, key: str) -> list[Hit]:
        """Each application in a workspace may have its own, so the nearest count."""
        found = [(shared_folders(sym[0].path, unit.path), sym) for sym in self.project.keyed(key)]
        nearest = max((nearness for nearness, _ in found), default=0)
        return [(sym, ()) for nearness, sym in found if nearness == nearest]

    def prefer(self, hits: list[Hit], as_type: bool) -> list[Hit]:
        """Where a type and a value share a name, the one that is meant."""
        if len(hits) < 2:
            return hits
        if as_type:
            wanted = [hit for hit in hits if hit[0] and self.declared(hit[0]).kind in TYPE_KINDS]
            wanted = wanted or [hit for hit in hits if not hit[0] or self.declared(hit[0]).kind == "module"]
        else:
            wanted = [hit for hit in hits if not hit[0] or not self._is_only_a_type(hit[0])]
        return wanted or hits

    def _is_only_a_type(self, sym: Sym) -> bool:
        kind = self.declared(sym).kind
        return kind in ("interface", "type") or (kind == "module" and sym[1] not in sym[0].outline.tables)

    def values_of(self, hits: list[Hit]) -> Values:
        if len(hits) == 1:
            sym, rest = hits[0]
            return self.value_of(sym, rest) if sym else rest
        return merge(self.value_of(sym, rest) if sym else rest for sym, rest in self.prefer(hits, False))

    def value_of(self, sym: Sym, substitutions: Substitutions = ()) -> Values:
        symbol = self.declared(sym)
        if symbol.kind in NAMESPACE_KINDS:
            return ((v.DEFINED, sym, None),)
        unit, position = sym
        values = self.evaluate(unit, symbol.value)
        if symbol.flags & f.GETTER:
            values = signatures.result(self, values)
        values = substitute(values, substitutions) if substitutions else values
        if unit.rules.holds_members(unit, position):
            return ((v.DEFINED, sym, None), *values)
        return values

    def arguments_for(self, sym: Sym, arguments: tuple[Values, ...]) -> dict[str, Values]:
        """A generic type's variables, each with its argument, default or bound."""
        unit = sym[0]
        mapping: dict[str, Values] = {}
        for position, number in enumerate(self.declared(sym).generics):
            variable = unit.expressions[number]
            if variable[0] == f.TYPE_VARIABLE:
                given = arguments[position] if position < len(arguments) else ()
                unsaid = () if given else self.evaluate(unit, variable[3]) or self.evaluate(unit, variable[2])
                mapping[variable[1]] = given or substitute(unsaid, (mapping.copy(),))
        return mapping

    def instance(self, sym: Sym, arguments: tuple[Values, ...] = ()) -> Values:
        symbol = self.declared(sym)
        if symbol.flags & f.ALIAS:
            return substitute(self.evaluate(sym[0], symbol.value), (self.arguments_for(sym, arguments),))
        return ((v.DEFINED, sym, None),) if symbol.kind == "module" else ((v.INSTANCE, sym, arguments),)

    def in_table(self, unit: Unit, table: int, name: str) -> list[Hit]:
        return members.in_table(self, unit, table, name)

    def attached(self, sym: Sym, name: str) -> list[Hit]:
        return self.once((sym, name, "attached"), [], lambda: members.attached(self, sym, name))

    def external_member(self, unit: Unit, value: v.Value, name: str) -> list[Hit]:
        return containers.member(self, unit, value, name)


def _type(r: Resolver, unit: Unit, number: int, expression: Expr) -> Values:
    arguments = tuple(r.evaluate(unit, each) for each in expression[3:])
    groups = []
    for sym, rest in r.prefer(r.denote(unit, expression[2], True), True):
        for value in r.value_of(sym, rest) if sym else rest:
            if value[0] == v.DEFINED:
                groups.append(r.instance(value[1], arguments))
            elif value[0] == v.EXTERNAL and value[2] is None:
                groups.append(containers.external_type(r, value[1], arguments))
            else:
                groups.append((value,))
    return merge(groups)


def _class(r: Resolver, unit: Unit, number: int, expression: Expr) -> Values:
    values = v.concrete(r.evaluate(unit, expression[2]))
    return tuple((v.DEFINED, value[1], None) for value in values if value[0] == v.INSTANCE)


def _narrow(r: Resolver, unit: Unit, number: int, expression: Expr) -> Values:
    name, texts, equal = expression[1]
    values = v.concrete(r.evaluate(unit, expression[2]))
    wanted = {'"' + text for text in texts}

    def fits(value: v.Value) -> bool:
        held = v.concrete(r.values_of(members.of(r, unit, (value,), name)))
        literals = [each[1] for each in held if each[0] == v.EXTERNAL and each[1][:1] == '"']
        return not literals or any((each in wanted) == equal for each in literals)

    return (len(values) > 1 and tuple(filter(fits, values))) or values


def _refined(r: Resolver, unit: Unit, number: int, expression: Expr) -> Values:
    """A value that was tested for an unrelated type, such as an interface, keeps its own members too."""
    declared, tested = v.concrete(r.evaluate(unit, expression[2])), r.evaluate(unit, expression[3])
    ancestors = {sym for each in tested if each[0] == v.INSTANCE for sym, _ in members.lineage(r, each[1]).types}
    if len(declared) == 1 and declared[0][0] == v.INSTANCE and declared[0][1] not in ancestors:
        return merge([tested, declared])
    return tested or declared


def _first_known(r: Resolver, unit: Unit, number: int, expression: Expr) -> Values:
    return next((values for each in expression[2:] if (values := r.evaluate(unit, each))), ())


def _look_up(r: Resolver, unit: Unit, name: str, holders: Values) -> Values:
    """`T["name"]`. While T is a variable, so is the result, and it is worked out again when T is given."""

    def later(variable: v.Value) -> v.Value:
        root, before = variable[1] if isinstance(variable[1], tuple) else (variable[1], lambda values: values)
        return (
            v.VARIABLE,
            (root, lambda values: _look_up(r, unit, name, before(values))),
            _look_up(r, unit, name, variable[2]),
        )

    def work() -> Values:
        return merge(
            (later(each),) if each[0] == v.VARIABLE else r.values_of(members.of(r, unit, (each,), name))
            for each in holders
        )

    return r.about(holders, name, (), work)


_OPERATIONS: dict[int, Callable[[Resolver, Unit, int, Expr], Values]] = {
    f.TEXT: lambda r, unit, number, e: v.external("string"),
    f.UNKNOWN: lambda r, unit, number, e: (),
    f.UNION: lambda r, unit, number, e: merge([r.evaluate(unit, each) for each in e[2:]]),
    f.VALUE: lambda r, unit, number, e: r.evaluate(unit, e[2]),
    f.CALL: lambda r, unit, number, e: calls.evaluate(r, unit, e),
    f.ARGUMENT: lambda r, unit, number, e: calls.expected(r, unit, e),
    f.TYPE: _type,
    f.BUILTIN: lambda r, unit, number, e: v.external(e[1], *[r.evaluate(unit, each) for each in e[2:]]),
    f.LITERAL: lambda r, unit, number, e: v.external('"' + e[1]),
    f.TYPE_VARIABLE: lambda r, unit, number, e: ((v.VARIABLE, e[1], r.evaluate(unit, e[2])),),
    f.FUNCTION: lambda r, unit, number, e: ((v.FUNCTION, (unit, number), ()),),
    f.OBJECT: lambda r, unit, number, e: ((v.OBJECT, (unit, number), ()),),
    f.ITEM: lambda r, unit, number, e: containers.item(r, unit, r.evaluate(unit, e[2]), e[1]),
    f.AWAIT: lambda r, unit, number, e: containers.unwrap(r.evaluate(unit, e[2])),
    f.SUPER: lambda r, unit, number, e: tuple((v.SUPER, each, None) for each in r.evaluate(unit, e[2])),
    f.CLASS: _class,
    f.NARROW: _narrow,
    f.REFINED: _refined,
    f.FIRST_KNOWN: _first_known,
    f.LOOKUP: lambda r, unit, number, e: _look_up(r, unit, e[1], r.evaluate(unit, e[2])),
    f.FIXTURE: lambda r, unit, number, e: unit.rules.provided(r, unit, e[1], e[2]),
}

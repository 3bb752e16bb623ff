"""Which of the functions of one name a call can mean, and which one overrides which."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ctxe.graph import containers, members, relations, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit, Values
from ctxe.languages.swift import labels
from ctxe.languages.swift.definitions import FUNCTION, STATIC
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS

_DATA = containers.SCALARS | {"Bool", "list", "map", "tuple"}


def is_function(r: Resolver, hit: Hit) -> bool:
    """One with no symbol is a memberwise initialiser."""
    return r.kind(hit.sym) in CALLABLE_KINDS if hit.sym else bool(v.functions(hit.values))


def _function(r: Resolver, hit: Hit) -> v.Function | None:
    return next(iter(v.functions(r.values_of([hit]))), None)


def fitting(r: Resolver, hits: list[Hit], given: list[str] | None) -> list[Hit]:
    """The functions that take these labels. Or else what is no function: a closure, a case or a type."""
    functions = [hit for hit in hits if is_function(r, hit)]
    others = [hit for hit in hits if not is_function(r, hit)]
    if given is None:
        return others or functions
    shapes = ((hit, _function(r, hit)) for hit in functions)
    found = [hit for hit, it in shapes if it and _takes(r, it, given)]
    has_labels = any(each not in (labels.NONE, labels.TRAILING) for each in given)
    return found or [hit for hit in others if hit.sym and _may_be_called(r, hit.sym, has_labels)]


def _takes(r: Resolver, function: v.Function, given: list[str]) -> bool:
    positions = labels.arrange(function.shape.names, given)
    closures = (at for at, label in zip(positions or (), given, strict=False) if label == labels.TRAILING)
    return positions is not None and not any(_is_data(signatures.parameter(r, function, at)) for at in closures)


def _is_data(values: Values) -> bool:
    """Whether it is surely no closure."""
    return any(type(each) is v.Instance or containers.plain_name(v.name_of(each)) in _DATA for each in values)


def _may_be_called(r: Resolver, sym: Sym, has_labels: bool) -> bool:
    if r.kind(sym) in (*TYPE_KINDS, "constant"):
        return True
    return not has_labels and not _is_data(tuple(each for each in r.value_of(sym) if type(each) is v.External))


def as_called(function: v.Function, given: list[str]) -> v.Function:
    """With a parameter for each argument, and none of those that the call leaves out."""
    shape = function.shape
    is_done = len(shape.parameters) < len(shape.names)  # a function with a capital is first tried as a type
    positions = labels.arrange(shape.names, given) if shape.names and not is_done else None
    if positions is None:
        return function
    taken = tuple(shape.parameters[at] for at in positions)
    return replace(function, shape=replace(shape, parameters=taken, fewest=len(taken), most=len(taken)))


class _Candidate(NamedTuple):
    rank: tuple[bool, int]  # the lowest is preferred
    holder: object
    function: v.Function | None
    hit: Hit


def preferred(r: Resolver, hits: list[Hit], given: list[str] | None, wants_requirement: bool = False) -> list[Hit]:
    """Without those that another overrides or is a better match than. They come nearest first.

    A protocol's value has its requirement, and a value of a type that conforms has the default implementation.
    """
    candidates = []
    for hit in hits:
        symbol = r.declared(hit.sym) if hit.sym else None
        function = _function(r, hit) if given is not None or (len(hits) > 1 and is_function(r, hit)) else None
        if function and given is not None:
            function = as_called(function, given)
            hit = replace(hit, values=(function,))
        is_requirement = bool(symbol and symbol.flags & f.STUB)
        rank = (is_requirement != wants_requirement, len(function.shape.names) if function else 0)
        candidates.append(_Candidate(rank, hit.sym and tuple(v.types(holder_of(r, hit.sym))), function, hit))
    kept: list[_Candidate] = []
    for it in sorted(candidates, key=lambda each: each.rank):
        if not any(_hides(r, each, it) for each in kept):
            kept.append(it)
    return [each.hit for each in kept]


def _hides(r: Resolver, one: _Candidate, other: _Candidate) -> bool:
    if one.hit.sym == other.hit.sym:
        return True
    if (one.rank, one.holder) == (other.rank, other.holder):
        return False
    return not (one.function and other.function) or signatures.take_the_same(r, one.function, other.function)


def holder_of(r: Resolver, sym: Sym) -> Values:
    """The type that it is a member of."""
    container = r.declared(sym).container
    if container >= 0 and r.kind(above := Sym(sym.unit, container)) in TYPE_KINDS:
        return (v.Instance(above),)
    return r.owners(sym)


def declared_in(r: Resolver, holder: Sym, base: str) -> list[Hit]:
    """A type's members of this name, in its body and in its extensions."""
    if r.kind(holder) == "impl":
        return []
    own = [hit for mark in ("", STATIC, FUNCTION) for hit in r.in_table(holder.unit, holder.position, mark + base)]
    return own + r.attached(holder, base)


def overrides(r: Resolver, unit: Unit) -> Iterator[tuple[Sym, Sym]]:
    for position, symbol in enumerate(unit.symbols):
        if symbol.kind not in ("method", "field") or symbol.name == "init":
            continue
        member = Sym(unit, position)
        for holder in v.types(holder_of(r, member)):
            found: list[Sym] = []
            for ancestor in members.lineage(r, holder).types:
                bases = [it for it in v.symbols(declared_in(r, ancestor, symbol.name)) if _overrides(r, member, it)]
                # Only a requirement, or a member in the body of a class, can be overridden.
                is_a_class = r.kind(ancestor) == "class" and ancestor != holder
                bases = [it for it in bases if is_a_class or r.declared(it).flags & f.STUB]
                found += bases
                if bases and is_a_class:
                    break
            yield from ((member, base) for base in found)


def _overrides(r: Resolver, member: Sym, base: Sym) -> bool:
    own, other = r.declared(member), r.declared(base)
    if member == base or own.kind != other.kind or (own.flags ^ other.flags) & f.STATIC:
        return False
    if own.kind == "field":
        return True
    names = [list(map(labels.plain, each.shape.names)) for each in signatures.of_symbols(r, member, base)]
    return len(names) == 2 and names[0] == names[1] and relations.same_parameters(r, member, base)

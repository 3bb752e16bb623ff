"""What a function takes and returns, as it is written."""

from collections.abc import Hashable

from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Value, Values


def accepts(function: v.Function, count: int) -> bool:
    return count < 0 or (function.shape.fewest <= count and (is_variadic(function) or count <= function.shape.most))


def is_variadic(function: v.Function) -> bool:
    return function.shape.most < 0


def parameter(r: Resolver, function: v.Function, position: int) -> Values:
    return v.substitute(written_type(r, function, position), function.substitutions)


def written_type(r: Resolver, function: v.Function, position: int) -> Values:
    types = function.shape.parameters
    if not types or (position >= len(types) and not is_variadic(function)):
        return ()
    return r.evaluate(function.unit, types[min(position, len(types) - 1)])


def result(r: Resolver, callees: Values) -> Values:
    """What these functions return, whatever they are given."""
    return v.merge(v.substitute(r.evaluate(it.unit, it.shape.result), it.substitutions) for it in v.functions(callees))


def take_the_same(r: Resolver, one: v.Function, other: v.Function) -> bool:
    """Whether the types of their parameters agree, as far as they are known."""
    sizes = [len(each.shape.parameters) for each in (one, other)]
    pairs = ((parameter(r, one, at), parameter(r, other, at)) for at in range(sizes[0]))
    return sizes[0] == sizes[1] and all(_sort_of(a[0]) == _sort_of(b[0]) for a, b in pairs if a and b)


def _sort_of(value: Value) -> Hashable:
    return v.head(value) if isinstance(value, v.Instance | v.External) else type(value)


def of_symbols(r: Resolver, *symbols: Sym) -> list[v.Function]:
    """Of those that are functions."""
    return [each for sym in symbols for each in v.functions(r.value_of(sym)[:1])]

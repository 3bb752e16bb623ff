"""What a function takes and returns, as it is written."""

from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Values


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


def of_symbols(r: Resolver, *symbols: Sym) -> list[v.Function]:
    """Of those that are functions."""
    return [each for sym in symbols for each in v.functions(r.value_of(sym)[:1])]

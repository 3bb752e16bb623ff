"""Binding the ends of wires in one file: their keys become text, and their handlers and routers become symbols."""

from collections.abc import Iterator

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Unit, Values
from ctxe.graph.wiring.rows import HOLE, BoundEnd
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, NAMESPACE_KINDS, TYPE_KINDS, VALUE_KINDS
from ctxe.syntax.facts import Body, End

_MAX_DEPTH = 6


def bind_ends(r: Resolver, unit: Unit, body: Body) -> list[BoundEnd]:
    return [bound for end in body.ends for bound in _bound(r, unit, end)]


def _bound(r: Resolver, unit: Unit, at: f.PlacedEnd) -> Iterator[BoundEnd]:
    end, source = at.end, at.source and unit.id << f.LOCAL_ID_BITS | at.source
    router = _router(r, unit, end.router) if end.channel != "event" else _emitter(r, unit, end.router)
    shared = BoundEnd(
        end.role,
        end.channel,
        at.line,
        at.column,
        source,
        "",
        end.method,
        0,
        router,
        "",
        end.alias,
        end.detail,
        end.name,
    )
    keys = _keys(r, unit, end)
    if end.role in ("mount", "remount", "offer"):
        for child in filter(None, (_router(r, unit, each) for each in end.handlers)):
            yield shared.but(key=keys[0] if keys else "", child=child)
    elif end.role == "alias":
        for sym in _symbols(r, unit, end.handlers[0]):
            yield from (shared.but(key=key, child=_object_key(r, sym)) for key in keys)
    elif end.role in ("send", "prefix"):
        ordinary = _handler(r, unit, end)
        yield from (shared.but(key=key, handler=r.primary(ordinary) if ordinary else 0) for key in keys)
    elif handler := _handler(r, unit, end):
        for key in keys or [_outside_key(unit, end)]:
            yield from _served(r, unit, end, shared.but(key=key), handler)


def _outside_key(unit: Unit, end: End[int]) -> str:
    """A library's signal has no sender here, but its handler is an entry point all the same."""
    return f"{HOLE}{f.name_of(unit.expressions[end.key])} outside#"


def _served(r: Resolver, unit: Unit, end: End[int], bound: BoundEnd, handler: Sym) -> Iterator[BoundEnd]:
    """A class serves each method and path with a member. With "?" after its name, a library's base may supply it."""
    is_class = r.declared(handler).kind in NAMESPACE_KINDS
    if not is_class or not end.members:
        if end.role != "run" or not (is_class or end.members):
            yield bound.but(handler=r.primary(handler))
        return
    for served, member in end.members.items():
        method, _, path = served.partition(" ")
        hits = members.declared(r, unit, (v.Defined(handler),), member.rstrip("?"))
        found = hits[0].sym if hits else handler if member.endswith("?") else None
        if found is not None:
            path, _, alias = path.partition(" ")
            alias = bound.alias and bound.alias + alias
            yield bound.but(
                key=bound.key + path, method=method.strip("*") or bound.method, handler=r.primary(found), alias=alias
            )


def _symbols(r: Resolver, unit: Unit, number: int) -> list[Sym]:
    return v.symbols(r.prefer(r.denote(unit, number), False)) if number else []


def _handler(r: Resolver, unit: Unit, end: End[int]) -> Sym | None:
    if end.role == "run" and end.by == "type":
        return next((sym for each in end.handlers for sym in _types(r.evaluate(unit, each))), None)
    found = [sym for each in end.handlers for sym in _symbols(r, unit, each)]
    code = [sym for sym in found if r.declared(sym).kind in CALLABLE_KINDS | TYPE_KINDS]
    # A lone variable is a handler too: it holds what some wrapper returned.
    return next(iter(code or (found if len(end.handlers) == 1 and end.role == "receive" else ())), None)


def _name(r: Resolver, sym: Sym) -> str:
    return f"{sym.unit.path}#{r.declared(sym).id}"


def _object_key(r: Resolver, sym: Sym) -> str:
    return f"{HOLE}{r.declared(sym).name} {_name(r, sym)}"


def _router(r: Resolver, unit: Unit, number: int) -> str:
    if isinstance(expression := unit.expressions[number], f.Text):
        return f"{unit.path}@{expression.pieces[0]}".removesuffix("@")
    for hit in r.denote(unit, number) if number else ():
        if sym := hit.sym:
            return sym.unit.path if r.declared(sym).name == sym.unit.rules.file_router else _name(r, sym)
        for value in hit.values:
            if isinstance(value, v.Module) and isinstance(module := value.where, Unit):
                default = v.symbols(module.rules.in_module(r, module, "default"))
                return _name(r, default[0]) if default else module.path
    return ""


def _emitter(r: Resolver, unit: Unit, number: int) -> str:
    """The variable at the top of a file that an event goes through, with its name."""
    for sym in _symbols(r, unit, number):
        symbol = r.declared(sym)
        if symbol.container == f.FILE and symbol.kind in VALUE_KINDS:
            return f"{_name(r, sym)} {symbol.name}"
    return ""


def _types(values: Values, depth: int = 0) -> list[Sym]:
    """Also out of a library's envelope, such as `ConsumeContext<Paid>`."""
    found: list[Sym] = []
    for value in v.concrete(values):
        found += (
            _types(value.arguments[0], 1)
            if type(value) is v.External and value.arguments and not depth
            else v.types((value,))
        )
    return found


def _keys(r: Resolver, unit: Unit, end: End[int]) -> list[str]:
    if end.by == "type":
        types = _types(r.evaluate(unit, end.key))
        if end.role == "send":  # a handler of a base type gets it too
            types = [ancestor for each in types for ancestor in members.lineage(r, each).types]
        return [_object_key(r, sym) for sym in dict.fromkeys(types)]
    expression = unit.expressions[end.key]
    text = text_of(r, unit, end.key) if end.by == "text" else HOLE
    if text != HOLE or end.channel == "http":
        return [text]
    # A constant with no text, such as a member of an enum, joins those who name it.
    named = expression.between[0] if isinstance(expression, f.Text) and len(expression.between) == 1 else end.key
    symbols = [sym for sym in _symbols(r, unit, named) if r.declared(sym).kind in VALUE_KINDS]
    return [_object_key(r, sym) for sym in symbols[:1]]


def text_of(r: Resolver, unit: Unit, number: int, depth: int = 0) -> str:
    """With a HOLE for each part that is not known."""
    home, number = _constant(r, unit, number)
    if not isinstance(it := home.expressions[number], f.Text) or depth > _MAX_DEPTH:
        return HOLE
    filled = [text_of(r, home, each, depth + 1) for each in it.between]
    return "".join(piece + text for piece, text in zip(it.pieces, [*filled, ""], strict=True))


def _constant(r: Resolver, unit: Unit, number: int) -> tuple[Unit, int]:
    """The Text or the Object of texts that a name stands for."""
    expression = unit.expressions[number]
    if isinstance(expression, f.Text | f.Unknown):
        return unit, number
    for sym in _symbols(r, unit, number):
        if text := r.declared(sym).text:
            return sym.unit, text
    if isinstance(expression, f.Member):
        home, holder = _constant(r, unit, expression.of)
        if isinstance(it := home.expressions[holder], f.Object) and expression.name in it.names:
            return home, it.values[it.names.index(expression.name)]
    return unit, 0

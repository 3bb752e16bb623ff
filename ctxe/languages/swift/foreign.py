"""The members of types from outside the workspace: the standard library's own, and those that extensions add."""

import re

from msgspec.structs import replace

from ctxe.graph import calls, containers, members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit, Value, Values
from ctxe.graph.library import Library
from ctxe.languages.swift import labels, library, overloads
from ctxe.syntax import facts as f

_SEVERAL_WORDS = re.compile(r"[a-z][A-Z]|_[a-z]")
_INDICES = ("int", "Range", "ClosedRange")
_CLOSURE_LABELS = (labels.TRAILING, "where", "by", "while")


def types_of(r: Resolver, value: Value) -> Values:
    """The types from outside that it is or conforms to."""
    own = v.concrete((value.of,)) if type(value) is v.Super else (value,)
    above = (members.lineage(r, each.sym).others if type(each) is v.Instance else (each,) for each in own)
    return tuple(each for each in v.merge(above) if type(each) is v.External)


def _shape(value: Value) -> str:
    name = containers.plain_name(v.name_of(value))
    return library.SHAPES.get(name, name)


def _variables(value: Value) -> dict[str, Values]:
    """For the letters in library.py."""
    first, second = [*v.arguments_of(value), (), ()][:2]
    items = {"map": v.external("tuple", first, second), "string": v.external("Character")}
    return {"S": (value,), "T": items.get(_shape(value), first), "K": first, "V": second}


def standard(r: Resolver, known: Library, value: Value, name: str, shape: str = "") -> list[Hit]:
    base, given = labels.split(name)
    if base.isdigit() and v.name_of(value) == "tuple":
        return v.holding(v.merge(v.arguments_of(value)[int(base) : int(base) + 1]))
    if name == "subscript(_)" and _shape(value) == "list":  # its argument's type tells an item from a slice
        kinds = (known.member(r, "list", f"{base}({each})", _variables(value)) for each in _INDICES)
        return [hit for hits in kinds for hit in hits]
    first = given[0] if given else ""
    ending = "" if given is None else "{}" if first in _CLOSURE_LABELS else "()"
    for key in (f"{base}({first})", base + ending) if first else (base + ending,):
        if hits := known.member(r, shape or _shape(value), key, _variables(value)):
            return hits
    return []


def with_items(r: Resolver, unit: Unit, value: Value, conformance: Value) -> Value:
    """A collection of the workspace's own says what it holds only through its members."""
    if v.name_of(conformance) == "OptionSet":
        return v.External("list", ((value,),))
    if type(value) is not v.Instance or _shape(conformance) != "list":
        return conformance

    def member(holders: Values, name: str) -> Values:
        return r.values_of(members.declared(r, unit, holders, name)[:1])

    items = v.merge(calls.instantiated(r, each, ()) for each in member((value,), "Element"))
    iterators = signatures.result(r, member((value,), "makeIterator()")) or (value,)
    items = items or signatures.result(r, member(iterators, "next()") or member((value,), "subscript(_)"))
    held = [each for iterator in iterators for each in v.arguments_of(iterator)[:1]]
    return v.External("list", (items or v.merge(held),))


def extensions(r: Resolver, unit: Unit, extended: Value, receiver: Value, name: str) -> list[Hit]:
    base, given = labels.split(name)
    shape, variables = _shape(extended), _variables(extended)
    mapping = {"Element": variables["T"], "Key": variables["K"], "Value": variables["V"], f.SELF: (receiver,)}
    mapping |= {"Success": variables["K"], "Failure": variables["V"], "Wrapped": (receiver,)}
    owners = library.KIN.get(shape, (shape,))
    found = [sym for owner in owners for sym in r.project.keyed(unit.rules.attached_key("", owner, base))]
    if not found and shape == "string":
        return extensions(r, unit, v.External("Collection", (variables["T"],)), receiver, name)
    hits = overloads.fitting(r, [Hit(sym, (mapping,)) for sym in found if _suits(r, sym, variables["T"])], given)
    if name == "subscript(_)" and shape in ("list", "map"):  # nearly always the library's own
        return []
    # With no label to go by, a function that is only named, or an initialiser, may as well be the library's.
    is_doubtful = given is None or name == "init(_)"
    return [replace(it, is_doubtful=is_doubtful and overloads.is_function(r, it)) for it in hits]


def _suits(r: Resolver, sym: Sym, items: Values) -> bool:
    """Whether it is for the type from outside, and its `where` clause may hold."""
    for owner in r.owners(sym):
        if type(owner) is v.Instance:
            return False
        written = _variables(owner)["T"] if _shape(owner) == "list" else ()
        scores = [calls.suits(r, item, each) for item in v.concrete(items) for each in v.concrete(written)]
        # Nothing tells which of a library's protocols a type conforms to.
        is_judged = v.types(v.concrete(written)) or v.Variable not in map(type, written)
        if is_judged and max(scores, default=0) < 0:
            return False
    return True


def only_extension(r: Resolver, unit: Unit, name: str) -> list[Hit]:
    """A library's types are not known, but a long name that the workspace gives only to one of them is its own."""
    base, given = labels.split(name)
    key = unit.rules.name_key(base, member=True)
    if not 0 < len(r.project.ids(key)) < 4 or not _SEVERAL_WORDS.search(base):
        return []
    owners = v.merge(overloads.holder_of(r, sym) for sym in r.project.keyed(key))
    if len({v.head(each) for each in owners}) != 1 or v.types(owners):
        return []
    return overloads.fitting(r, [Hit(sym) for sym in r.project.keyed(key)], given)

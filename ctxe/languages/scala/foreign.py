"""The members of types from outside the workspace."""

from ctxe.graph import containers
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Value, Values
from ctxe.graph.library import Library
from ctxe.languages.scala import library


def _shape(r: Resolver, value: Value) -> str:
    if v.is_opaque(value):
        value = next(iter(containers.external_type(r, value.name, ())), value)
    name = containers.plain_name(v.name_of(value))
    return library.SHAPES.get(name, name)


def standard(r: Resolver, known: Library, value: Value, name: str) -> list[Hit]:
    shape, arguments = _shape(r, value), v.arguments_of(value)
    if v.is_opaque(value):
        return known.member(r, "make", shape, {}) if name == library.APPLY else []
    first, second = [*arguments, (), ()][:2]
    item = v.external("tuple", first, second) if shape == "map" else second if shape == "either" else first
    if shape not in library.MEMBERS and arguments and shape != "tuple":
        shape, item = "effect", arguments[-1]
    if shape == "list" and name in ("flatten", "toMap", "unzip"):
        return v.holding(v.merge(_regrouped(each, name) for each in item))
    return known.member(r, shape, name, {"S": (value,), "T": item, "K": first, "V": second})


def _regrouped(item: Value, how: str) -> Values:
    """A list of such items, as a collection of their parts."""
    inner = v.arguments_of(item)
    if how == "unzip":
        return v.external("tuple", *(v.external("list", each) for each in inner))
    return v.external("map", *inner) if how == "toMap" else v.external("list", *inner[-1:])

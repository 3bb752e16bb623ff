"""Laravel's models, whose queries are made up at run time and so are in no class that the graph could read."""

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Unit, Value, Values

_BUILDER = "Illuminate.Database.Eloquent.Builder"
_MODELS = ("Illuminate.Database.Eloquent.Model", "Illuminate.Foundation.Auth.User")
_GIVE_ONE = frozenset(
    "first firstOrFail firstOrCreate firstOrNew firstWhere find findOrFail findOrNew create forceCreate make "
    "updateOrCreate sole fresh refresh replicate fill forceFill load".split()
)
_GIVE_MANY = frozenset("get all paginate simplePaginate cursor lazy findMany".split())
_REFINE = ("where", "orWhere", "order", "with", "select", "has", "doesntHave", "query", "newQuery", "factory", "latest")
_REFINE_TOO = ("oldest", "take", "skip", "limit", "offset", "join", "leftJoin", "scopes", "onlyTrashed", "when")


def query_member(r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
    models = v.merge(_model(r, each) for each in v.concrete(receivers))
    if not models or not name.endswith("()"):
        return []
    plain = name.removesuffix("()")
    if plain in _GIVE_ONE:
        return _giving(models)
    if plain in _GIVE_MANY:
        return _giving(v.external("list", models))
    if plain.startswith((*_REFINE, *_REFINE_TOO)):
        return _giving(v.external(_BUILDER, models))
    # `Page::visible()` runs `scopeVisible`.
    return members.declared(r, unit, models, f"scope{name[0].upper()}{name[1:]}")


def _model(r: Resolver, value: Value) -> Values:
    if isinstance(value, v.External) and value.name == _BUILDER and value.arguments:
        return value.arguments[0]
    if isinstance(value, v.Defined | v.Instance) and any(
        v.name_of(it) in _MODELS for it in members.lineage(r, value.sym).others
    ):
        return r.instance(value.sym)
    return ()


def _giving(result: Values) -> list[Hit]:
    return v.holding((v.Method("get", v.External("option", (result,))),))

"""Which method a call in Ruby runs, or else what a library's method of that name hands back."""

import re
from collections.abc import Iterable

from ctxe.graph import containers, members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Substitutions, Sym, Unit, Value, Values
from ctxe.graph.paths import shared_folders
from ctxe.languages.ruby import constants, guesses, labels, library
from ctxe.syntax import facts as f

_MAX_HEIRS = 12
_ALWAYS_LOADED = re.compile(r"(?:^|/)(?:support|initializers|lib)/|_helper\.rb$")
_UNKNOWN = [Hit(None)]  # it may well exist, where no hit at all says that it is missing


def member(r: Resolver, unit: Unit, value: Value, name: str) -> list[Hit]:
    if type(value) is v.Variable:
        return _of_variable(r, unit, value, name)
    if type(value) is v.Super:
        return _of_super(r, value, name)
    if type(value) is v.External:
        return _of_external(r, unit, value, name)
    if type(value) is v.Module and isinstance(value.where, str):
        is_constant = name[:1].isupper()
        return constants.inside(r, unit, value.where, name) if is_constant else _outside(value.where, name)
    if type(value) is v.Defined and name[:1].isupper():
        return constants.inside(r, unit, value.sym, name)
    if type(value) is v.Defined:
        return _on(value, _class_method(r, value.sym, name)) or _of_class(r, unit, value, name)
    if type(value) is v.Instance:
        return _on(value, _method(r, unit, value.sym, name)) or _of_instance(r, unit, value, name)
    return _UNKNOWN


def _on(receiver: Value, hits: list[Hit]) -> list[Hit]:
    """So that a method which returns `self` returns its receiver."""
    given: Substitutions = ({f.SELF: (receiver,)},)
    return [Hit(hit.sym, given) if hit.sym else Hit(None, (), v.substitute(hit.values, given)) for hit in hits]


def _outside(holder: str, name: str) -> list[Hit]:
    return _UNKNOWN if name.startswith(("<", "@", labels.YIELDS)) else v.holding(v.outside(f"{holder}.{name}"))


def _giving(name: str, values: Values) -> list[Hit]:
    """A library's method with a known result."""
    return [Hit(None, (), values, origin=f"object.{name}")]


def _first(r: Resolver, holders: Iterable[Sym], label: str) -> list[Hit]:
    return next((found for holder in holders if (found := members.own(r, holder, label))), [])


def _entry(r: Resolver, sym: Sym, label: str) -> Values:
    return v.concrete(r.values_of(members.own(r, sym, label)))


def _method(r: Resolver, unit: Unit, sym: Sym, name: str) -> list[Hit]:
    if name.startswith(library.FIELD):
        name = name.removeprefix(library.FIELD)
        return _method(r, unit, sym, name + "=") if constants.is_a(r, sym, library.MODELS) else []
    found = _first(r, members.lineage(r, sym).types, name) or _column(r, sym, name)
    if not found and constants.is_a(r, sym, library.TEST_CASES):  # the workspace gives their common base its helpers
        for base in v.symbols(constants.declaration(r, unit, "ActiveSupport.TestCase")):
            found = _first(r, members.lineage(r, base).types, name)
    return found


def _column(r: Resolver, sym: Sym, name: str) -> list[Hit]:
    for holder in members.lineage(r, sym).types if constants.is_a(r, sym, library.MODELS) else ():
        full = constants.full_name(r.declared(holder))
        tables = [v.name_of(each)[1:] for each in _entry(r, holder, labels.TABLE)]
        for table in tables or (full.replace(".", ""), full.rpartition(".")[2]) if r.kind(holder) == "class" else ():
            if found := r.project.keyed(labels.column_key(table, name.rstrip("=?"))):
                return [Hit(max(found, key=lambda each: shared_folders(each.unit.path, sym.unit.path)))]
    return []


def _class_method(r: Resolver, sym: Sym, name: str, skip: int = 0) -> list[Hit]:
    """Its own and its parents', those of the modules that they extend, and those that their concerns lend."""
    if name == f.CONSTRUCTOR:
        return _first(r, members.lineage(r, sym).types, name)
    own = constants.full_name(r.declared(sym))
    for holder in list(members.lineage(r, sym).types)[skip:]:
        symbol = r.declared(holder)
        is_direct = symbol.kind == "class" or constants.full_name(symbol) == own
        found = members.own(r, holder, labels.ON_CLASS + name) if is_direct else []
        found = found or members.own(r, holder, labels.LENT + name)
        for module in () if found else _extended(r, holder, is_direct):
            found = found or _first(r, members.lineage(r, module).types, name)
        if found:
            return found
    return []


def _extended(r: Resolver, holder: Sym, is_direct: bool) -> list[Sym]:
    def work() -> list[Sym]:
        modules = v.types(_entry(r, holder, labels.EXTENDS))[::-1] if is_direct else []
        nested = f"{constants.full_name(r.declared(holder))}.ClassMethods"
        lent = v.symbols(constants.declaration(r, holder.unit, nested)) if r.kind(holder) == "module" else []
        return [*modules, *v.types(_entry(r, holder, labels.LENDS)), *lent]

    return r.once((holder, is_direct, "extended"), [], work)


def _of_class(r: Resolver, unit: Unit, value: v.Defined, name: str) -> list[Hit]:
    sym, instance = value.sym, v.Instance(value.sym)
    if name in (labels.INSTANCE, "new", "allocate", "any_instance"):
        return _giving(name, (instance,))
    if name == "instance" and constants.is_a(r, sym, frozenset({"Singleton"})):
        return _giving(name, (instance,))
    if constants.is_a(r, sym, library.MODELS) and (found := _of_query((instance,), name)):
        return found
    if constants.is_a(r, sym, library.FORWARDERS) and (found := _first(r, members.lineage(r, sym).types, name)):
        return _on(instance, found)
    is_job = name == "set" and _first(r, members.lineage(r, sym).types, "perform")
    if is_job or (name == "with" and constants.is_a(r, sym, library.MAILERS)):
        return _giving(name, (value,))
    return _outside("object", name) if name in library.ON_CLASSES else _absent(r, sym, name)


def _of_query(records: Values, name: str) -> list[Hit]:
    if name in library.GIVE_RECORD or name in (library.RECORD, library.ITEM):
        return _giving(name, records)
    return _giving(name, v.external(labels.RELATION, records)) if name in library.GIVE_RELATION else []


def _of_instance(r: Resolver, unit: Unit, value: v.Instance, name: str) -> list[Hit]:
    if name == "class":
        return _giving(name, (v.Defined(value.sym),))
    if name in library.GIVE_SELF or name in (labels.INSTANCE, library.RECORD):
        return _giving(name, (value,))
    if name == "helpers":
        return _giving(name, v.external(labels.VIEW))
    return _absent(r, value.sym, name)


def _absent(r: Resolver, sym: Sym, name: str) -> list[Hit]:
    if name in library.UNIVERSAL or name in library.KERNEL:
        return _outside("object", name)
    if not name.rstrip("?!=").isidentifier():
        return _UNKNOWN
    if _is_closed(r, sym):
        return []
    return _outside("Rails", name) if name in library.RAILS else _UNKNOWN


def _is_closed(r: Resolver, sym: Sym) -> bool:
    return r.once((sym, "closed"), False, lambda: _shows_all_methods(r, sym))


def _shows_all_methods(r: Resolver, sym: Sym) -> bool:
    lineage = members.lineage(r, sym)
    extended = [each for holder in lineage.types for each in _entry(r, holder, labels.EXTENDS)]
    foreign = {v.name_of(each) for each in (*lineage.others, *extended) if type(each) is v.External}
    signs = (labels.OPEN, "method_missing", labels.ON_CLASS + "method_missing")
    if not all(r.evaluate(it.unit, base) for it in lineage.types for base in r.declared(it).bases):
        return False
    if foreign - library.PLAIN_BASES or any(_first(r, lineage.types, sign) for sign in signs):
        return False
    return all(constants.is_own(r, constants.full_name(r.declared(each))) for each in lineage.types)


def _of_super(r: Resolver, value: v.Super, name: str) -> list[Hit]:
    for each in v.concrete((value.of,)):
        if isinstance(each, v.Instance | v.Defined):
            own = len(constants.parts(r, each.sym))
            above = list(members.lineage(r, each.sym).types)[own:]
            found = _first(r, above, name) if type(each) is v.Instance else _class_method(r, each.sym, name, own)
            return _on(value.of, found) or _outside("object", name)
    return _UNKNOWN


def _of_variable(r: Resolver, unit: Unit, value: v.Variable, name: str) -> list[Hit]:
    if value.name.startswith(guesses.GUESSED) and name not in library.GIVE_SELF:
        is_model = any(constants.is_a(r, sym, library.MODELS) for sym in v.types(value.bound))
        if name in library.UNIVERSAL or (not is_model and (name in library.EVERYDAY or name in containers.COMMON)):
            return _UNKNOWN  # a `tag` may be a string, which has these too
    hits = [hit for each in value.bound for hit in member(r, unit, each, name)]
    if value.name == f.SELF and v.with_symbols(hits):
        return _on(value, hits)  # it may yet turn out to be of a subclass
    if value.name == f.SELF and not any(hit.values for hit in hits):
        hits = _of_heirs(r, unit, value, name) or _in_sight(r, unit, value, name)
    return hits or _UNKNOWN


def _of_heirs(r: Resolver, unit: Unit, this: v.Variable, name: str) -> list[Hit]:
    """A concern or a base class calls what only the classes that take it in define."""
    hits: list[Hit] = []
    for each in this.bound:
        for heir in _heirs(r, each.sym) if isinstance(each, v.Instance | v.Defined) else ():
            found = member(r, unit, v.Instance(heir) if type(each) is v.Instance else v.Defined(heir), name)
            hits += [hit for hit in found if hit.sym or hit.values]
    return v.with_symbols(hits) or hits


def _heirs(r: Resolver, sym: Sym) -> list[Sym]:
    def work() -> list[Sym]:
        symbol = r.declared(sym)
        key, full = f"ruby heir {symbol.name}", constants.full_name(symbol)
        named = r.project.keyed(key) if len(r.project.ids(key)) <= _MAX_HEIRS else []
        return [each for each in named if constants.is_a(r, each, frozenset({full})) and each != sym]

    return r.once((sym, "heirs"), [], work)


def _in_sight(r: Resolver, unit: Unit, this: v.Variable, name: str) -> list[Hit]:
    """What `self` has from no class: the other helpers of the views, and the methods at the top of files."""
    if "app/helpers/" in unit.path and (found := _helper(r, name)):
        return found
    is_closed = all(_is_closed(r, sym) for sym in v.types(this.bound))
    return function(r, unit, name) if is_closed else v.with_symbols(r.in_table(unit, f.FILE, name))


def _helper(r: Resolver, name: str) -> list[Hit]:
    found = r.project.keyed(f"ruby helper {name}") if len(r.project.ids(f"ruby helper {name}")) == 1 else []
    return [Hit(each) for each in found]


def function(r: Resolver, unit: Unit, name: str) -> list[Hit]:
    """A method that is called outside any class."""
    if found := r.in_table(unit, f.FILE, name):
        return found
    if name in library.KERNEL or name in library.UNIVERSAL:
        return []
    shared = r.project.ids(f"ruby {labels.SHARED}")[:_MAX_HEIRS] if "spec/" in unit.path else []
    for home in (unit, *(r.project.unit(each >> f.LOCAL_ID_BITS) for each in shared)):
        for module in v.types(r.values_of(r.in_table(home, f.FILE, labels.MIXINS if home is unit else labels.SHARED))):
            if found := _first(r, members.lineage(r, module).types, name):
                return found
    for required in r.values_of(r.in_table(unit, f.FILE, labels.REQUIRED)):
        if type(required) is v.Module and (found := required.rules.in_module(r, required.where, name)):
            return found
    ids = r.project.ids(f"ruby function {name}")
    if len(ids) != 1:
        return []
    # With no `require`, a script's method is only likely: the call may be in a block that runs on a library's object.
    sym = r.project.symbol(ids[0])
    return [Hit(sym, is_doubtful=sym.unit.folder != unit.folder and not _ALWAYS_LOADED.search(sym.unit.path))]


def _of_external(r: Resolver, unit: Unit, value: v.External, name: str) -> list[Hit]:
    held = value.arguments[0] if value.arguments else ()
    if name == labels.INSTANCE:
        return _giving(name, (value,))
    if value.name == labels.VIEW:
        return _of_view(r, unit, value, held, name)
    if value.name == labels.RELATION:
        owners, added = (*v.arguments_of(value), (), ())[1:3]
        if any(name in v.name_of(each)[1:].split() for each in added):
            return [hit for each in owners for hit in member(r, unit, each, name)]
        models = [v.Defined(sym) for sym in v.types(v.concrete(held))]
        scopes = [hit for model in models for hit in _on(model, _class_method(r, model.sym, name))]
        return scopes or _of_query(held, name) or _of_list(value, held, name)
    if value.name in library.CORE and value.arguments is not None:
        for reopened in v.symbols(constants.declaration(r, unit, library.CORE[value.name])):
            if found := _on(value, _first(r, members.lineage(r, reopened).types, name)):
                return found
    return _of_list(value, held, name) if value.name == "list" else _outside(value.name, name)


def _of_view(r: Resolver, unit: Unit, view: v.External, controller: Values, name: str) -> list[Hit]:
    if name.startswith("@"):
        return [hit for each in controller for hit in member(r, unit, each, name)] or _UNKNOWN
    return _helper(r, name) or (_giving(name, (view,)) if name == "helper" else _UNKNOWN)


def _of_list(value: v.External, held: Values, name: str) -> list[Hit]:
    if name in library.GIVE_ITEM or name == library.ITEM:
        return _giving(name, held)
    if name in library.GIVE_SAME:
        return _giving(name, (value,))
    return _UNKNOWN if value.name == labels.RELATION and name not in library.EVERYDAY else _outside(value.name, name)

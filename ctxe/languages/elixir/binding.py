"""How Elixir's names are looked up: modules by their full names, and functions by name and arity."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Sym, Unit, Value, Values
from ctxe.graph.paths import shared_folders
from ctxe.languages.elixir import labels
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_MAX_TAKEN = 200
_MAX_NAMESAKES = 64
_GUESSED = "?"  # the name of a Variable whose bound is only what a name suggests
_UNKNOWN = [Hit(None)]  # it may well exist, where no hit at all says that it is missing
_KERNEL = frozenset(
    """abs apply binary_part bit_size byte_size case ceil cond dbg div elem exit floor for function_exported? get_in
    hd if inspect is_atom is_binary is_bitstring is_boolean is_exception is_float is_function is_integer is_list is_map
    is_map_key is_nil is_number is_pid is_reference is_struct is_tuple length make_ref map_size match? max min node
    pop_in put_elem put_in raise receive rem reraise round self send spawn spawn_link spawn_monitor struct struct!
    super tap then throw tl to_charlist to_string trunc try tuple_size unless update_in with get_and_update_in
    defoverridable unquote unquote_splicing var! binding""".split()
)
_STANDARD = frozenset(
    """Access Agent Application Atom Base Code Date DateTime Enum Exception File Float GenServer IO Inspect Integer
    Kernel Keyword List Logger Macro Map MapSet Mix Module NaiveDateTime Path Process Regex Registry Stream String
    Supervisor System Task Time Tuple URI""".split()
)
# Using one of these defines no function that callers name.
_QUIET = frozenset(
    "Application Agent GenServer Supervisor Task Ecto.Schema Ecto.Migration ExUnit.Case Mix.Task".split()
)


class _Taken(NamedTuple):
    """A module that is imported, or a quote that is used."""

    module: Value
    quote: str = ""  # empty for an import
    chosen: str = ""  # what an import's `only` or `except` says


def _text(values: Values) -> str:
    return v.name_of(values[0])[1:] if values else ""


def _taken(r: Resolver, sight: Value) -> list[_Taken]:
    """What is in force, the latest first, with all that each `use` brings."""

    def work() -> list[_Taken]:
        found: list[_Taken] = []
        for each in (it for group in reversed(v.arguments_of(sight)[1:]) for it in group):
            modules, text = v.arguments_of(each)
            for module in modules:
                is_import = v.name_of(each) == labels.IMPORT
                found += [_Taken(module, "", _text(text))] if is_import else _used(r, module, _text(text).split())
        return found[:_MAX_TAKEN]

    return r.about(sight, "taken", [], work)


def _used(r: Resolver, module: Value, quotes: list[str]) -> Iterator[_Taken]:
    for quote in quotes:
        yield _Taken(module, quote)
        for sym in v.types((module,)):
            for inner in r.values_of(members.own(r, sym, f"{quote} {labels.SCOPE}")):
                yield from _taken(r, inner)


def _uses_of(r: Resolver, sym: Sym) -> list[_Taken]:
    sights = v.concrete(r.values_of(members.own(r, sym, labels.SCOPE)))
    return [each for sight in sights for each in _taken(r, sight) if each.quote]


def _defined(r: Resolver, sym: Sym, label: str) -> list[Hit]:
    """Not a callback that is only declared. Of the clauses of one function, the first stands for all."""
    hits = members.own(r, sym, label)
    is_function = not label.startswith(labels.TYPE)
    return [it for it in hits if not (it.sym and is_function and r.declared(it.sym).flags & f.STUB)]


def _lent(r: Resolver, taken: Iterable[_Taken], label: str) -> list[Hit]:
    quotes = ((sym, each.quote) for each in taken if each.quote for sym in v.types((each.module,)))
    return next((found for sym, quote in quotes if (found := members.own(r, sym, f"{quote} {label}"))), [])


def _exported(r: Resolver, sym: Sym, label: str) -> list[Hit]:
    hits = _defined(r, sym, label) or _lent(r, _uses_of(r, sym), label)
    return [hit for hit in hits if hit.sym and not r.declared(hit.sym).flags & f.HIDDEN]


def _allows(chosen: str, label: str) -> bool:
    how, *listed = chosen.split() or ["except"]
    is_listed = label in listed or ("/" not in label and any(each.startswith(f"{label}/") for each in listed))
    return is_listed == (how == "only")


def _may_supply(taken: _Taken, label: str) -> bool:
    """Whether a library may define it."""
    is_foreign = type(taken.module) is v.External and v.name_of(taken.module) not in _QUIET
    return is_foreign and _allows(taken.chosen, label)


def _of_other_arity(hits: list[Hit], is_open: bool) -> list[Hit]:
    """A call with the wrong number of arguments still means the function, unless a library may have that arity."""
    return [Hit(hit.sym, is_doubtful=is_open) for hit in hits[:1]] or (_UNKNOWN if is_open else [])


def _remote(r: Resolver, sym: Sym, label: str) -> list[Hit]:
    if label == f.CONSTRUCTOR:
        return v.holding((v.Instance(sym),))
    if label.startswith(("@", labels.TYPE)):
        return members.own(r, sym, label) or _UNKNOWN
    label = label[1:] + "/0" if label.startswith(labels.FIELD) else label
    if found := _exported(r, sym, label) or _defined(r, sym, label):
        return _one_arity(r, found, label)
    name = label.partition("/")[0]
    used = _uses_of(r, sym)
    makers = [sym, *(it for each in used for it in v.types((each.module,)))]
    is_open = any(_may_supply(each, label) for each in used) or any(members.own(r, it, labels.OPEN) for it in makers)
    return _of_other_arity(_exported(r, sym, name), is_open or name.startswith("__"))


def _one_arity(r: Resolver, hits: list[Hit], label: str) -> list[Hit]:
    """Where the arity is not known, and the function has several."""
    if "/" not in label and len({r.primary(sym) for sym in v.symbols(hits)}) > 1:
        return [Hit(hit.sym, is_doubtful=True) for hit in hits]
    return hits


def _local(r: Resolver, sight: v.External, label: str) -> list[Hit]:
    own, taken, name = v.types(v.arguments_of(sight)[0]), _taken(r, sight), label.partition("/")[0]

    def search(wanted: str) -> list[Hit]:
        imports = (sym for it in taken if not it.quote and _allows(it.chosen, wanted) for sym in v.types((it.module,)))
        found = [hit for sym in own for hit in _defined(r, sym, wanted)] or _lent(r, taken, wanted)
        return found or next((hits for sym in imports if (hits := _exported(r, sym, wanted))), [])

    if found := search(label):
        return found
    if name in _KERNEL:
        return v.holding(v.outside(f"Kernel.{name}"))
    for each in taken:
        if each.chosen.startswith("only") and _may_supply(each, label):
            return v.holding(v.outside(f"{v.name_of(each.module)}.{name}"))
    is_open = any(type(it.module) is v.External and (bool(it.quote) or _allows(it.chosen, label)) for it in taken)
    return _of_other_arity(search(name), is_open) or _UNKNOWN


class Elixir(Rules):
    has_extensions = True
    embeds = True  # a function overrides only a callback, which `implied` finds
    imports_symbols = True
    builtins = _STANDARD

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        """What a variable with this name may hold: a `user` is likely to be a User."""
        key = f"elixir called {wanted.module.replace('_', '')}"
        modules = r.project.keyed(key) if len(r.project.ids(key)) <= _MAX_NAMESAKES else []
        structs = [sym for sym in modules if any(it.startswith(labels.FIELD) for it in members.names_in(r, sym))]
        return v.holding((v.Variable(_GUESSED, (v.Instance(structs[0]),)),)) if len(structs) == 1 else []

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        """A module. Two applications in one workspace may each have one of this name."""
        name = name.removeprefix("Elixir.")
        if ids := r.project.ids(f"elixir {name}")[:_MAX_NAMESAKES]:
            paths = {each: r.project.files[each >> f.LOCAL_ID_BITS].path for each in ids}
            nearest = max(ids, key=lambda it: (paths[it] == unit.path, shared_folders(paths[it], unit.path)))
            return [Hit(r.project.symbol(nearest))]
        return self.outside(name)

    def refine_member(self, r: Resolver, unit: Unit, receivers: Values, name: str, hits: list[Hit]) -> list[Hit]:
        found = [hit for each in v.concrete(receivers) for hit in self._member(r, unit, each, name)]
        return [replace(hit, is_doubtful=True) for hit in found] if _GUESSED in map(v.name_of, receivers) else found

    def _member(self, r: Resolver, unit: Unit, value: Value, label: str) -> list[Hit]:
        if type(value) is v.Defined:
            return _remote(r, value.sym, label)
        if type(value) is v.Instance:
            return v.holding((value,)) if label == f.CONSTRUCTOR else members.own(r, value.sym, label) or _UNKNOWN
        if type(value) is not v.External:
            return _UNKNOWN
        if value.name != labels.SIGHT:
            return (
                self.outside(f"{value.name}.{label.strip('.').partition('/')[0]}") if v.is_opaque(value) else _UNKNOWN
            )
        if not label[:1].isupper():
            return _local(r, value, label)
        first, dot, rest = label.partition(".")
        aliased = _text(r.values_of(_lent(r, _taken(r, value), labels.ALIAS + first)))
        return self.in_file(r, unit, (aliased or first) + dot + rest, False)

    def implied(self, r: Resolver, sym: Sym) -> Iterable[tuple[Sym, list[tuple[Sym, Sym]]]]:
        """A module's functions, each with the callback of a behaviour that it implements."""
        behaviours = v.types(v.merge(r.evaluate(sym.unit, each) for each in r.declared(sym).bases))
        pairs = [
            (function, callback)
            for behaviour in behaviours
            for label in members.names_in(r, behaviour)
            if label.startswith(labels.CALLBACK)
            for callback in v.symbols(members.own(r, behaviour, label))
            for function in v.symbols(_defined(r, sym, label.removeprefix(labels.CALLBACK)))
        ]
        return [(sym, pairs)]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        if symbol.kind == "module" and symbol.keys:
            return [f"elixir called {symbol.name.lower()}"]
        if symbol.kind == "field" or (symbol.kind == "function" and symbol.flags & f.STUB):
            return [self.name_key(symbol.name, member=True)]
        return []


RULES = Elixir

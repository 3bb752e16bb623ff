"""Go's packages: a folder each, named by go.mod."""

from collections.abc import Iterator

from ctxe.graph import members, relations
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Sym, Unit, Value
from ctxe.graph.owners import owners_of
from ctxe.graph.paths import folders_above, join
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_COMMON = 2000  # methods of one name. More are not asked one by one, for each interface that has the name.
_MAX_STEPS = 12
_PREDECLARED = """\
any append bool byte cap clear close comparable complex copy delete error float32 float64 int int8 int16 int32 int64
len make max min new panic print println recover rune string uint uint8 uint16 uint32 uint64 uintptr _"""


def _package(path: str, outline: Outline) -> str:
    """An external test package shares its folder with another."""
    return path.rpartition("/")[0] + (" test" if outline.package.endswith("_test") else "")


def _find(project: Project, folder: str, written: str) -> str | None:
    for module in (written, *folders_above(written)):
        if homes := [each.rpartition("/")[0] for each in project.paths(f"go.mod {module}")]:
            home = max(homes, key=lambda each: (f"{folder}/".startswith(f"{each}/") or not each, -len(each)))
            return join(home, written[len(module) :].lstrip("/"))
    if project.has_folder(vendored := join("vendor", written)):
        return vendored
    if any(project.has(join(each, "go.mod")) for each in (folder, *folders_above(folder))) or "." not in written:
        return None
    # Without a go.mod, the longest end of the path that is a folder here.
    ends = (written.split("/", count)[-1] for count in range(written.count("/") + 1))
    return next((each for each in ends if project.has_folder(each)), None)


def _candidates(r: Resolver, keys: list[str]) -> list[Sym]:
    """The types that have a method of one of these keys, and may have them all."""
    rare = [key for key in keys if len(r.project.ids(key)) <= _COMMON]
    found = [sym for key in rare for method in r.project.keyed(key) for sym in v.types(r.owners(method))]
    common = [owners_of(r, key) for key in keys if key not in rare]
    ids = set[int]().union(*(each.embedding for each in common))
    if common and not rare:
        ids |= set(common[0].of_type).intersection(*(each.of_type for each in common[1:]))
    in_order = sorted(map(r.project.symbol, ids), key=lambda sym: (sym.unit.path, sym.position))
    return list(dict.fromkeys([*found, *in_order]))


def _held(r: Resolver, unit: Unit, number: int, depth: int = 0) -> list[Value | None]:
    """What an expression holds when the code runs, as made.py noted it. None stands for what is not known."""
    it = unit.expressions[number]
    if depth > _MAX_STEPS:
        return [None]
    if type(it) is f.FirstKnown or type(it) is f.Union:
        alternatives = it.alternatives[1:] if type(it) is f.FirstKnown else it.alternatives
        return [value for each in alternatives for value in _held(r, unit, each, depth + 1)]
    call = unit.expressions[it.of] if type(it) is f.Item and it.which == 0 else it
    functions = v.functions(r.evaluate(unit, call.callee)) if type(call) is f.Call else []
    if len(functions) != 1:
        return [*r.evaluate(unit, number)] or [None]
    home, result = functions[0].unit, functions[0].shape.result
    if type(several := home.expressions[result]) is f.Builtin and several.name == "tuple" and several.arguments:
        result = several.arguments[0]
    return r.once((home, result, "held"), [None], lambda: _held(r, home, result, depth + 1))


class Go(Rules):
    attaches = True
    converts_by_call = True
    embeds = True
    fits_by_methods = True
    builtins = frozenset(_PREDECLARED.split())

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        folder = r.project.remember(
            ("go", unit.folder, wanted.module), lambda: _find(r.project, unit.folder, wanted.module)
        )
        return (
            self.module(folder)
            if folder is not None and r.project.ids(f"go package {folder}")
            else self.outside(wanted.module)
        )

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        return [Hit(sym) for sym in r.project.keyed(f"go {module} {name}")]

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        r.project.consulted.add((unit.id, "*"))
        hits = r.in_table(unit, f.FILE, name) or self.in_module(r, _package(unit.path, unit.outline), name)
        return hits or self.outside(name)

    def implied(self, r: Resolver, sym: Sym) -> Iterator[tuple[Sym, list[tuple[Sym, Sym]]]]:
        """The types that have all of an interface's methods."""
        required = relations.required(r, sym) if r.kind(sym) == "interface" else {}
        for owner in _candidates(r, [self.name_key(name, member=True) for name in required]):
            pairs = []
            for name, wanted in required.items():
                hits = members.of(r, sym.unit, (v.Instance(owner),), name)
                fitting = [(it, wanted) for it in v.symbols(hits) if relations.same_parameters(r, it, wanted, True)]
                if not fitting and not (
                    hits and hits[0].sym is None
                ):  # or else an embedded external type may supply it
                    break
                pairs += fitting
            else:
                if 2 * len(pairs) >= len(required):
                    yield owner, pairs

    def answering(self, r: Resolver, unit: Unit, named: f.Member[int]) -> list[Sym]:
        found: list[Sym] = []
        for value in _held(r, unit, named.of):
            methods = v.symbols(members.of(r, unit, (value,), named.name)) if type(value) is v.Instance else []
            if not methods or any(r.declared(each).flags & f.STUB for each in methods):
                return []
            found += methods
        return found

    def attached_key(self, path: str, owner: str, name: str) -> str:
        """A method is in its type's package."""
        return f"go:{path.rpartition('/')[0]} {owner}.{name}"

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        if symbol.container == f.FILE and not owner and not symbol.flags & f.HIDDEN:
            return [f"go {_package(path, outline)} {symbol.name}"]
        return super().keys(path, outline, symbol, owner)

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return [] if path.endswith("_test.go") else [f"go package {_package(path, outline)}"]


RULES = Go

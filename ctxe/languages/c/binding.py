"""C and C++: namespaces, includes, and the declarations that stand for a definition elsewhere.

A name in no type is found by its key, whatever is included: include paths are the build's, which the graph does not
know. The includes choose between namesakes.
"""

from functools import partial

from ctxe.graph import members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Sym, Unit, Values
from ctxe.graph.paths import enclosing, folders_above, join, shared_folders
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import Declared, Outline

_LIBRARIES = frozenset({"std", "boost", "absl", "testing", "Qt", "google", "llvm"})
_FEW_NAMESAKES, _MAX_NAMESAKES = 12, 200
_MAX_INCLUDES = 400


def _find(project: Project, folder: str, written: str) -> str | None:
    if project.has(beside := join(folder, written)):
        return beside
    ending = [each for each in project.named(written.rpartition("/")[2]) if f"/{each}".endswith(f"/{written}")]
    return max(ending, key=lambda path: shared_folders(path, f"{folder}/"), default=None)


def _header(project: Project, folder: str, written: str) -> str | None:
    return project.remember(("c", folder, written), lambda: _find(project, folder, written))


def _own_includes(project: Project, path: str) -> list[str]:
    unit = project.at(path)
    project.consulted.add((unit.id, "*"))
    written = [f.name_of(unit.expressions[number]) for number in unit.outline.wildcards.get(f.EXPORTS, ())]
    return [found for each in written if (found := _header(project, unit.folder, each))]


def _included(project: Project, unit: Unit) -> set[str]:
    """The paths, less their extensions, of all that a file includes. A header brings the source of its name."""
    paths, seen = [unit.path], {unit.path}
    for path in paths:
        for found in project.remember(("c own includes", path), partial(_own_includes, project, path)):
            if found not in seen:
                paths.append(found)
                seen.add(found)
        if len(paths) >= _MAX_INCLUDES:
            break
    return {path.rpartition(".")[0] for path in paths[:_MAX_INCLUDES]}


def _by_place(project: Project, key: str) -> dict[str, list[int]]:
    """Where in a key's list its symbols are, by their paths less the extension, and by each `folder/` above."""
    places: dict[str, list[int]] = {}
    for at, path in enumerate(project.paths(key)):
        for place in (path.rpartition(".")[0], *(f"{folder}/" for folder in folders_above(path))):
            places.setdefault(place, []).append(at)
    return places


def _candidates(r: Resolver, unit: Unit | None, key: str) -> list[Sym]:
    """The symbols of a key. Of many, those that a file includes, or else those in the nearest folder that has some."""
    project, ids = r.project, r.project.ids(key)
    if unit is None or len(ids) <= _FEW_NAMESAKES:
        return project.keyed(key) if len(ids) <= _MAX_NAMESAKES else []
    places = project.remember(("c places", key), lambda: _by_place(project, key))
    stems = project.remember(("c includes", unit.id), lambda: _included(project, unit))
    included = [project.symbol(ids[at]) for at in sorted(at for stem in stems & places.keys() for at in places[stem])]
    if any(not r.declared(sym).flags & f.STUB for sym in included):
        return included
    if len(ids) <= _MAX_NAMESAKES:
        return project.keyed(key)
    for folder in folders_above(unit.path):
        if len(near := places.get(f"{folder}/", [])) > _MAX_NAMESAKES:
            break
        if defined := [sym for at in near if not r.declared(sym := project.symbol(ids[at])).flags & f.STUB]:
            return defined
    return []


def _namespace_of(outline: Outline, symbol: Declared) -> str | None:
    """None for a member of a type or a function. The constants of an enum are in the namespace around it."""
    while symbol.container != f.FILE:
        symbol = outline.symbols[symbol.container]
        if symbol.kind == "module":
            return f.name_of(outline.expressions[symbol.value])
        if symbol.kind != "enum":
            return None
    return ""


class C(Rules):
    implicit_receiver = True
    overloads = True
    attaches = True
    has_extensions = True
    has_open_values = True
    plain_items = True
    declares_apart = True
    call_member = "operator()"
    index_member = "operator[]"
    builtins = _LIBRARIES | {"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"}

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        if isinstance(wanted, f.Require):
            return self.module(wanted.module) if not wanted.module or r.project.ids(f"c within {wanted.module}") else []
        return self.file(r, unit, wanted.module, _find)

    def _declared_in(self, r: Resolver, unit: Unit | None, namespace: str, name: str) -> list[Hit]:
        found = r.project.keyed(f"c {unit.path} {namespace} {name}") if unit else []
        found = found or self._in_sight(r, unit, _candidates(r, unit, f"c {namespace} {name}"))
        inner = f"{namespace}.{name}".lstrip(".")
        if not found and r.project.ids(f"c within {inner}"):
            return self.module(inner)
        return [Hit(sym) for sym in found]

    def _in_sight(self, r: Resolver, unit: Unit | None, found: list[Sym]) -> list[Sym]:
        found = [sym for sym in found if not r.declared(sym).flags & f.STUB] or found
        # What one file defines in each branch of an #if is one thing, unless it may be an overload.
        distinct: dict[object, Sym] = {}
        for sym in found:
            distinct.setdefault(sym if self._may_overload(r, sym) else (sym.unit, r.kind(sym)), sym)
        found = list(distinct.values())
        if unit is None or len({sym.unit for sym in found}) < 2:
            return found
        stems = r.project.remember(("c includes", unit.id), lambda: _included(r.project, unit))
        if included := [sym for sym in found if sym.unit.path.rpartition(".")[0] in stems]:
            return included
        nearest = max(shared_folders(sym.unit.path, unit.path) for sym in found)
        return [sym for sym in found if shared_folders(sym.unit.path, unit.path) == nearest]

    def _may_overload(self, r: Resolver, sym: Sym) -> bool:
        return r.kind(sym) in ("function", "method") and not sym.unit.path.endswith(".c")

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        return self._declared_in(r, None, module, name) if isinstance(module, str) else []

    def in_namespace(self, r: Resolver, namespace: Sym, name: str) -> list[Hit]:
        unit = namespace.unit
        around = enclosing(f.name_of(unit.expressions[r.declared(namespace).value]))[:-1]
        return next((hits for each in around if (hits := self._declared_in(r, unit, each, name))), [])

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        hits = self._declared_in(r, unit, "", name) or r.in_table(unit, f.FILE, name)
        if as_type:
            hits = [hit for hit in hits if not hit.sym or r.kind(hit.sym) not in ("function", "variable")]
        if hits or r.project.ids(self.name_key(name, member=False, as_type=as_type)):
            return hits
        return self.outside(name)

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        for it in receivers:
            if isinstance(it, v.Module) and isinstance(
                it.where, str
            ):  # a file's private names are in its namespace too
                return self._declared_in(r, unit, it.where, name) or self._declared_in(r, unit, "", name)
            if v.is_opaque(it) and it.name.isidentifier() and it.name not in _LIBRARIES:
                return self._declared_in(r, unit, "", name)  # a macro opens the namespace, and so it was not seen
        arrows = r.values_of(members.declared(r, unit, receivers, "operator->"))
        return members.of(r, unit, signatures.result(r, arrows), name, extend=False) if arrows else []

    def with_attached(self, r: Resolver, sym: Sym, name: str, own: list[Hit]) -> list[Hit]:
        """Each declaration gives way to its definition."""
        if own and not any(r.declared(each).flags & f.STUB for each in v.symbols(own)):
            return own
        if name == r.declared(sym).name:  # inside a class its name is the class, and not a constructor
            return [Hit(sym)]
        attached = r.attached(sym, r.declared(sym).name if name == f.CONSTRUCTOR else name)
        defined = [_parameter_count(r, each) for each in v.symbols(attached)]
        kept = []
        for hit in own:
            count = _parameter_count(r, hit.sym) if hit.sym and r.declared(hit.sym).flags & f.STUB else None
            if count is not None and count in defined:
                defined.remove(count)
            else:
                kept.append(hit)
        return attached + kept

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        keys = super().keys(path, outline, symbol, owner)
        namespace = _namespace_of(outline, symbol)
        if namespace is None or symbol.kind == "module":
            return keys
        namespace = ".".join(filter(None, (namespace, owner)))  # `void space::run() {}`
        if symbol.kind == "macro" or (symbol.kind == "constant" and not symbol.value):
            namespace = ""
        if symbol.flags & f.HIDDEN:
            return [f"c {path} {namespace} {symbol.name}"]
        if not owner and symbol.kind in CALLABLE_KINDS | TYPE_KINDS:
            keys.append(self.name_key(symbol.name, member=False, as_type=symbol.kind in TYPE_KINDS))
        return [*keys, f"c {namespace} {symbol.name}"]

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        opened = {f.name_of(outline.expressions[it.value]) for it in outline.symbols if it.kind == "module"}
        return sorted({f"c within {each}" for name in opened for each in enclosing(name) if each})


def _parameter_count(r: Resolver, sym: Sym) -> int | None:
    return next((len(each.shape.parameters) for each in v.functions(r.value_of(sym))), None)


RULES = C

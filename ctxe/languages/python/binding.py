"""Python's imports, dotted names and pytest fixtures."""

import builtins
import sys
from collections.abc import Iterator

from ctxe.graph import members, relations, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Sym, Unit, Values
from ctxe.graph.paths import folders_above, join
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Outline

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SOURCE_FOLDERS = ("", "src", "lib", "python")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


def _locate(project: Project, stem: str, folders: bool = True) -> str | None:
    """The file of the module at this path, or the folder, with a final slash, of a namespace package."""
    for ending in _ENDINGS:
        if project.has(path := (stem + ending).lstrip("/")):
            return path
    return stem + "/" if folders and project.has_folder(stem) else None


def _is_package(project: Project, folder: str) -> bool:
    return project.has(join(folder, "__init__.py"))


def _is_source_root(project: Project, folder: str) -> bool:
    above, _, name = folder.rpartition("/")
    homes = (folder, above) if name in _SOURCE_FOLDERS else (folder,)
    is_a_project = any(not home or project.has(join(home, each)) for home in homes for each in _PROJECT_FILES)
    return is_a_project and not _is_package(project, folder)


def _is_namespace(project: Project, folder: str) -> bool:
    """Whether other folders may add to this package: it has no `__init__.py`, or one that extends `__path__`."""
    if not _is_package(project, folder):
        return True
    unit = project.at(join(folder, "__init__.py"))
    project.consulted.add((unit.id, "__path__"))
    return "__path__" in unit.outline.tables.get(f.FILE, ())


def _portions(project: Project, name: str) -> list[str]:
    """The folders that make up a top-level namespace package, one under each source root that has a part of it."""
    rooted = (each for each in project.named(name + "/") if _is_source_root(project, each.rpartition("/")[0]))
    return [each for each in rooted if _is_namespace(project, each)]


def _inside(project: Project, package: str, path: str) -> str | None:
    """A module at a path below a package's folder, or below the one other folder of that package which has it."""
    if (own := _locate(project, join(package, path))) or not _is_namespace(project, package):
        return own
    tops = (each for each in (package, *folders_above(package)) if each)
    top = next((each for each in tops if _is_source_root(project, each.rpartition("/")[0])), "")
    portions = _portions(project, top.rpartition("/")[2])
    return _in_one(project, portions, join(package[len(top) + 1 :], path)) if top in portions else None


def _in_one(project: Project, portions: list[str], path: str) -> str | None:
    found = [module for each in portions if (module := _locate(project, join(each, path)))]
    files = [each for each in found if not each.endswith("/")]
    return None if len(files) > 1 else next(iter(files or found), None)


def _top_level(project: Project, folder: str, name: str) -> str | None:
    """The path, less its extension, of the module that `import name` means in this folder."""
    if name in sys.stdlib_module_names:
        return None
    roots = [each for each in (folder, *folders_above(folder)) if not _is_package(project, each)]
    stems = [join(root, join(source, name)) for root in roots for source in _SOURCE_FOLDERS]
    if near := next((stem for stem in stems if _locate(project, stem, folders=False)), None):
        return near
    packages = [each for each in project.named(name + "/") if _is_package(project, each)]
    packages = [each for each in packages if not _is_package(project, each.rpartition("/")[0])]
    if len(packages) == 1:  # installed from elsewhere in the workspace
        return packages[0]
    return next((stem for stem in stems if project.has_folder(stem)), None)


def _find(project: Project, folder: str, written: str) -> str | None:
    dotted = written.lstrip(".")
    if dots := len(written) - len(dotted):
        return _locate(project, join(folder, "../" * (dots - 1) + dotted.replace(".", "/")))
    first, _, rest = dotted.partition(".")
    stem = project.remember(("python top", folder, first), lambda: _top_level(project, folder, first))
    if stem is not None:
        return _inside(project, stem, rest.replace(".", "/")) if rest else _locate(project, stem)
    if first not in sys.stdlib_module_names and (elsewhere := _installed(project, first, rest.replace(".", "/"))):
        return elsewhere
    # The workspace may itself be the package, under a name that its files do not tell.
    if first not in sys.stdlib_module_names and _is_package(project, "") and project.ids(f"python imports {first}"):
        return _locate(project, rest.replace(".", "/")) if _is_own_name(project, first) else None
    return None


def _installed(project: Project, name: str, path: str) -> str | None:
    """In a namespace package of other projects. Beside their code, a folder may be named after a library."""
    portions = _portions(project, name)
    if path:
        return _in_one(project, portions, path)
    return next((each + "/" for each in portions if f"/{each}".endswith(f"/src/{name}")), None)


def _is_own_name(project: Project, name: str) -> bool:
    """Whether the absolute imports that start with this name mostly lead to files at the root."""
    units = [project.at(each) for each in project.paths(f"python imports {name}")[:10]]
    project.consulted.update((unit.id, "*") for unit in units)
    modules = {
        key.rpartition(".")[2] for unit in units for key in unit.outline.keys if key.startswith(f"python uses {name}.")
    }
    found = sum(bool(_locate(project, each)) for each in modules)
    return found >= min(2, len(modules)) and found > 0.7 * len(modules)


def _is_protocol(r: Resolver, sym: Sym) -> bool:
    return any(isinstance(each, v.External) and each.name.endswith(".Protocol") for each in members.bases(r, sym))


def _takes_as_many(r: Resolver, given: Sym, wanted: Sym) -> bool:
    functions = signatures.of_symbols(r, given, wanted)
    return len(functions) < 2 or signatures.accepts(functions[0], len(functions[1].shape.parameters))


class Python(Rules):
    calls_through_class = True
    iterates_keys = True
    shared_table = f.FILE
    file_router = "urlpatterns"
    call_member = "__call__"
    index_member = "__getitem__"
    iterate_member = "__iter__"
    universal = frozenset(dir(type)) - {"mro"} | {"__file__", "__path__"}
    builtins = frozenset(dir(builtins)) | {"__file__", "__path__"}

    def _module_at(self, r: Resolver, path: str | None) -> list[Hit]:
        return [] if path is None else self.module(path[:-1] if path.endswith("/") else r.project.at(path))

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        written = wanted.module
        if isinstance(wanted, f.Dotted):
            first, *rest = written.replace(":", ".").split(".")
            hits = self.load(r, unit, f.Import(first))
            for name in rest:
                hits = members.of(
                    r, unit, tuple(each for each in r.values_of(hits) if not isinstance(each, v.External)), name
                )
            return hits
        path = r.project.remember(("python", unit.folder, written), lambda: _find(r.project, unit.folder, written))
        return self._module_at(r, path) or ([] if written.startswith(".") else self.outside(written))

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        if isinstance(module, Unit):
            if hits := r.in_table(module, f.FILE, name):
                return hits
            if "__init__." not in module.path:
                return []
        folder = module.folder if isinstance(module, Unit) else module
        path = r.project.remember(("python at", folder, name), lambda: _inside(r.project, folder, name))
        return self._module_at(r, path)

    def is_shared(self, name: str) -> bool:
        return not name.startswith("_")

    def provided(self, r: Resolver, unit: Unit, name: str, scope: int) -> Values:
        around = unit.expressions[scope]
        own = members.own(r, Sym(unit, around.position), name) if isinstance(around, f.Symbol) else []
        paths = [join(folder, "conftest.py") for folder in folders_above(unit.path)]
        files = [unit, *(r.project.at(path) for path in paths if r.project.has(path))]
        hits = [*own, *(hit for each in files for hit in r.in_table(each, f.FILE, name))]
        for sym in v.symbols(hits):
            if r.declared(sym).flags & f.PROVIDER and (values := signatures.result(r, r.value_of(sym))):
                yields = r.declared(sym).flags & f.GENERATOR
                return (
                    v.merge(it.arguments[0] for it in values if isinstance(it, v.External) and it.arguments)
                    if yields
                    else values
                )
        return ()

    def implied(self, r: Resolver, sym: Sym) -> Iterator[tuple[Sym, list[tuple[Sym, Sym]]]]:
        """The classes that have all of a Protocol's methods, with parameters that fit."""
        declared = relations.required(r, sym) if _is_protocol(r, sym) else {}
        required = {name: each for name, each in declared.items() if r.kind(each) == "method"}
        keys = [self.name_key(name, member=True) for name in required if not name.startswith("__")]
        for owner in dict.fromkeys(
            Sym(it.unit, r.declared(it).container) for key in keys for it in r.project.keyed(key)
        ):
            if sym in members.lineage(r, owner).types or _is_protocol(r, owner):
                continue
            pairs = []
            for name, wanted in required.items():
                hits = members.of(r, sym.unit, (v.Instance(owner),), name)
                pairs += [(each, wanted) for each in v.symbols(hits[:1]) if _takes_as_many(r, each, wanted)]
            if len(pairs) == len(required):
                yield owner, pairs

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        modules = [each.module.split(".") for each in outline.expressions if type(each) is f.Import]
        pairs = {(each[0], each[1]) for each in modules if len(each) > 1 and each[0]}
        return sorted({key for top, inner in pairs for key in (f"python imports {top}", f"python uses {top}.{inner}")})


RULES = Python

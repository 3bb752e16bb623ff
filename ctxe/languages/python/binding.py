"""Python's imports, dotted names and pytest fixtures."""

import builtins
import sys
from typing import Any

from ctxe.graph import members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit
from ctxe.graph.paths import folders_above, join
from ctxe.graph.values import Values
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Outline

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SOURCE_FOLDERS = ("", "src", "lib", "python")


def _locate(project: Project, stem: str, folders: bool = True) -> str | None:
    """The file of the module at this path, or the folder, with a final slash, of a namespace package."""
    for ending in _ENDINGS:
        if project.has(path := (stem + ending).lstrip("/")):
            return path
    return stem + "/" if folders and project.has_folder(stem) else None


def _is_package(project: Project, folder: str) -> bool:
    return project.has(join(folder, "__init__.py"))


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
        return _locate(project, join(stem, rest.replace(".", "/")))
    # The workspace may itself be the package, under a name that its files do not tell.
    if first not in sys.stdlib_module_names and _is_package(project, "") and project.ids(f"python imports {first}"):
        return _locate(project, rest.replace(".", "/")) if _is_own_name(project, first) else None
    return None


def _is_own_name(project: Project, name: str) -> bool:
    """Whether the absolute imports that start with this name mostly lead to files at the root."""
    units = [project.unit(each >> f.LOCAL_ID_BITS) for each in project.ids(f"python imports {name}")[:10]]
    project.consulted.update((unit.id, "*") for unit in units)
    modules = {
        key.rpartition(".")[2] for unit in units for key in unit.outline.keys if key.startswith(f"python uses {name}.")
    }
    found = sum(bool(_locate(project, each)) for each in modules)
    return found >= min(2, len(modules)) and found > 0.7 * len(modules)


class Python(Rules):
    shared_table = f.FILE
    file_router = "urlpatterns"
    call_member = "__call__"
    index_member = "__getitem__"
    iterate_member = "__iter__"
    universal = frozenset(dir(type)) - {"mro"} | {"__file__", "__path__"}
    builtins = frozenset(dir(builtins)) | {"__file__", "__path__"}

    def _module_at(self, r: Resolver, path: str | None) -> list[Hit]:
        return [] if path is None else self.module(path[:-1] if path.endswith("/") else r.project.at(path))

    def load(self, r: Resolver, unit: Unit, operation: int, written: str) -> list[Hit]:
        if operation == f.DOTTED:
            first, *rest = written.replace(":", ".").split(".")
            hits = self.load(r, unit, f.IMPORT, first)
            for name in rest:
                hits = members.of(r, unit, tuple(each for each in r.values_of(hits) if each[0] != v.EXTERNAL), name)
            return hits
        path = r.project.remember(("python", unit.folder, written), lambda: _find(r.project, unit.folder, written))
        return self._module_at(r, path) or ([] if written.startswith(".") else [(None, v.outside(written))])

    def in_module(self, r: Resolver, module: Any, name: str) -> list[Hit]:
        if isinstance(module, Unit):
            if hits := members.in_table(r, module, f.FILE, name):
                return hits
            if "__init__." not in module.path:
                return []
        stem = join(module.folder if isinstance(module, Unit) else module, name)
        return self._module_at(r, r.project.remember(("python at", stem), lambda: _locate(r.project, stem)))

    def is_shared(self, name: str) -> bool:
        return not name.startswith("_")

    def provided(self, r: Resolver, unit: Unit, name: str, scope: int) -> Values:
        own = members.own(r, (unit, unit.expressions[scope][1]), name) if scope else []
        paths = [join(folder, "conftest.py") for folder in folders_above(unit.path)]
        files = [unit, *(r.project.at(path) for path in paths if r.project.has(path))]
        hits = [*own, *(hit for each in files for hit in members.in_table(r, each, f.FILE, name))]
        for sym, _ in hits:
            if sym and r.declared(sym).flags & f.PROVIDER and (values := signatures.result(r, r.value_of(sym))):
                yields = r.declared(sym).flags & f.GENERATOR
                return v.merge(each[2][0] for each in values if each[0] == v.EXTERNAL and each[2]) if yields else values
        return ()

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        modules = [each[1].split(".") for each in outline.expressions if each[0] == f.IMPORT]
        pairs = {(each[0], each[1]) for each in modules if len(each) > 1 and each[0]}
        return sorted({key for top, inner in pairs for key in (f"python imports {top}", f"python uses {top}.{inner}")})


RULES = Python

"""Swift's modules: the targets of a Package.swift. Files in no target, as in an Xcode project, see one another."""

import re
from collections.abc import Iterator

from ctxe.graph.interfaces import Project, Resolver, Sym, Unit
from ctxe.graph.paths import folders_above, join, shared_folders
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Manifest

MANIFEST = "Package.swift"
_TARGET = re.compile(r'\.(?:target|executableTarget|testTarget|macro|plugin)\(\s*name:\s*"([^"]+)"')
_INSIDE = re.compile(r'\bpath:\s*"(?P<path>[^"]*)"|"(?:[^"\\\n]|\\.)*"|//.*|(?P<open>\()|(?P<close>\))')
_USUAL_FOLDERS = ("Sources", "Source", "src", "Tests", "Plugins")

Target = tuple[str, str]  # its folder and its name


def read_manifest(text: str) -> Manifest:
    """Each target, with the folders that it may be in."""
    paths: dict[str, list[str]] = {}
    for target in _TARGET.finditer(text):
        name = re.sub(r"\W", "_", target[1])
        if stated := list(_stated_path(text, target.end())):
            paths[name] = stated
        paths.setdefault(name, [f"{each}/{target[1]}" for each in _USUAL_FOLDERS])
    return Manifest(paths=paths)


def _stated_path(text: str, start: int) -> Iterator[str]:
    depth = 1
    for token in _INSIDE.finditer(text, start):
        depth += bool(token["open"]) - bool(token["close"])
        if not depth:
            return
        if depth == 1 and token["path"] is not None:
            yield token["path"]


def target_of(project: Project, folder: str) -> Target | None:
    def find() -> Target | None:
        for home in (folder, *folders_above(folder)):
            listed = project.manifest(join(home, MANIFEST)).paths.items()
            targets = ((join(home, each), name) for name, folders in listed for each in folders)
            if around := [(root, name) for root, name in targets if not root or f"{folder}/".startswith(f"{root}/")]:
                return max(around)
        return None

    return project.remember(("swift target", folder), find)


def _imports(r: Resolver, unit: Unit, module: str) -> bool:
    """Whether a file imports a module, or one that passes it on."""
    passers = (target_of(r.project, path.rpartition("/")[0]) for path in r.project.paths(f"swift exports {module}"))
    own = target_of(r.project, unit.folder)
    return any(r.in_table(unit, f.FILE, f"import {module}")) or any(
        each and (each == own or r.in_table(unit, f.FILE, f"import {each[1]}")) for each in passers
    )


def nearness(r: Resolver, unit: Unit, sym: Sym) -> int:
    """How surely a file means this one of several namesakes. Below zero, it is not in sight."""
    if r.declared(sym).flags & f.HIDDEN:
        return 2000 if sym.unit is unit else -1
    own, other = target_of(r.project, unit.folder), target_of(r.project, sym.unit.folder)
    shared = shared_folders(unit.path, sym.unit.path)
    if own == other:
        return 1000 + (0 if own else shared)
    if other is None:
        return shared if any(_imports(r, unit, each) for each in sym.unit.folder.split("/")) else -1
    return shared if r.once((unit, other, "imports"), False, lambda: _imports(r, unit, other[1])) else -1

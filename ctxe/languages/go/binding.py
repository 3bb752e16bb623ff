"""Go's packages: a folder each, named by go.mod."""

from typing import Any

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit
from ctxe.graph.paths import folders_above, join
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_PREDECLARED = """\
any append bool byte cap clear close comparable complex copy delete error float32 float64 int int8 int16 int32 int64
len make max min new panic print println recover rune string uint uint8 uint16 uint32 uint64 uintptr _"""


def _package(path: str, outline: Outline) -> str:
    """An external test package shares its folder with another."""
    return path.rpartition("/")[0] + (" test" if outline.package.endswith("_test") else "")


def _find(project: Project, folder: str, written: str) -> str | None:
    for module in (written, *folders_above(written)):
        homes = [
            project.files[each >> f.LOCAL_ID_BITS].path.rpartition("/")[0] for each in project.ids(f"go.mod {module}")
        ]
        if homes:
            home = max(homes, key=lambda each: (f"{folder}/".startswith(f"{each}/") or not each, -len(each)))
            return join(home, written[len(module) :].lstrip("/"))
    if project.has_folder(vendored := join("vendor", written)):
        return vendored
    if any(project.has(join(each, "go.mod")) for each in (folder, *folders_above(folder))) or "." not in written:
        return None
    # Without a go.mod, the longest end of the path that is a folder here.
    ends = (written.split("/", count)[-1] for count in range(written.count("/") + 1))
    return next((each for each in ends if project.has_folder(each)), None)


class Go(Rules):
    attaches = True
    builtins = frozenset(_PREDECLARED.split())

    def load(self, r: Resolver, unit: Unit, operation: int, written: str) -> list[Hit]:
        folder = r.project.remember(("go", unit.folder, written), lambda: _find(r.project, unit.folder, written))
        found = folder is not None and r.project.ids(f"go package {folder}")
        return self.module(folder) if found else [(None, v.outside(written))]

    def in_module(self, r: Resolver, module: Any, name: str) -> list[Hit]:
        return [(sym, ()) for sym in r.project.keyed(f"go {module} {name}")]

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        r.project.consulted.add((unit.id, "*"))
        hits = members.in_table(r, unit, f.FILE, name) or self.in_module(r, _package(unit.path, unit.outline), name)
        return hits or [(None, v.outside(name))]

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

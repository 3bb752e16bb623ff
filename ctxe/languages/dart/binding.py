"""Dart's libraries: relative and `package:` imports, exports, parts, and extensions."""

from ctxe.graph import calls, members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit, Values
from ctxe.graph.paths import join, shared_folders
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_CORE = """\
DateTime Duration Exception Function Future FutureOr Iterable List Map Never Null Object Set Stream String StringBuffer
Uri bool deprecated double dynamic identical int num override print"""


def _find(project: Project, folder: str, written: str) -> str | None:
    if not written.startswith("package:"):
        return path if project.has(path := join(folder, written)) else None
    package, _, inner = written.removeprefix("package:").partition("/")
    paths = [join(each.rpartition("/")[0], f"lib/{inner}") for each in project.paths(f"pubspec.yaml {package}")]
    return max(filter(project.has, paths), key=lambda path: shared_folders(path, f"{folder}/"), default=None)


class Dart(Rules):
    implicit_receiver = True
    has_extensions = True
    plain_items = True
    first_base_wins = True
    shared_table = f.EXPORTS
    call_member = "call"
    universal = frozenset({"hashCode", "runtimeType", "toString"})
    builtins = frozenset(_CORE.split())

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        if isinstance(wanted, f.Require):  # `part of` with a library's name
            paths = r.project.paths(f"dart library {wanted.module}")
            return self.module(r.project.at(paths[0])) if paths else []
        return self.file(r, unit, wanted.module, _find)

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        hits = r.in_table(unit, f.FILE, name)
        r.project.consulted.add((unit.id, f.LIBRARY))
        library = unit.outline.tables[f.FILE].get(f.LIBRARY, 0)
        for home in r.evaluate(unit, library) if not hits else ():  # a part sees all that its library does
            hits = (
                r.in_table(home.where, f.FILE, name)
                if isinstance(home, v.Module) and isinstance(home.where, Unit)
                else []
            )
        return hits or self.outside(name)

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        found = members.extensions_for(r, f"dart extension {name}", receivers)
        return [Hit(sym) for sym in found for extended in r.owners(sym)[:1] if calls.extends(r, extended, receivers)]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        extension = [f"dart extension {symbol.name}"] if symbol.flags & f.EXTENSION else []
        return super().keys(path, outline, symbol, owner) + extension

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return [f"dart library {outline.package}"] if outline.package else []


RULES = Dart

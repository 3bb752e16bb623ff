"""Dart's libraries: relative and `package:` imports, exports, parts, and extensions."""

from typing import Any

from ctxe.graph import calls, members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit
from ctxe.graph.paths import join, shared_folders
from ctxe.graph.values import Values
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_CORE = """\
DateTime Duration Exception Function Future FutureOr Iterable List Map Never Null Object Set Stream String StringBuffer
Uri bool deprecated double dynamic identical int num override print"""


def _find(project: Project, folder: str, written: str) -> str | None:
    if not written.startswith("package:"):
        return path if project.has(path := join(folder, written)) else None
    package, _, inner = written.removeprefix("package:").partition("/")
    manifests = [project.files[each >> f.LOCAL_ID_BITS].path for each in project.ids(f"pubspec.yaml {package}")]
    paths = [join(each.rpartition("/")[0], f"lib/{inner}") for each in manifests]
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

    def load(self, r: Resolver, unit: Unit, operation: int, written: str) -> list[Hit]:
        if operation == f.REQUIRE:  # `part of` with a library's name
            files = r.project.ids(f"dart library {written}")
            return self.module(r.project.unit(files[0] >> f.LOCAL_ID_BITS)) if files else []
        path = r.project.remember(("dart", unit.folder, written), lambda: _find(r.project, unit.folder, written))
        return self.module(r.project.at(path)) if path else [(None, v.outside(written))]

    def in_module(self, r: Resolver, module: Any, name: str) -> list[Hit]:
        return r.in_table(module, f.EXPORTS, name)

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        hits = r.in_table(unit, f.FILE, name)
        r.project.consulted.add((unit.id, f.LIBRARY))
        library = unit.outline.tables[f.FILE].get(f.LIBRARY, 0)
        for tag, home, _ in r.evaluate(unit, library) if not hits else ():  # a part sees all that its library does
            hits = r.in_table(home, f.FILE, name) if tag == v.MODULE else []
        return hits or [(None, v.outside(name))]

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        return [
            (sym, ())
            for sym in members.extensions_for(r, f"dart extension {name}", receivers)
            for extended in r.evaluate(sym[0], r.declared(sym).owner)[:1]
            if extended[0] == v.VARIABLE or any(calls.suits(r, each, extended) > 0 for each in v.concrete(receivers))
        ]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        extension = [f"dart extension {symbol.name}"] if symbol.flags & f.EXTENSION else []
        return super().keys(path, outline, symbol, owner) + extension

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return [f"dart library {outline.package}"] if outline.package else []


RULES = Dart

"""The languages that are bound within a file, and across files only by name."""

from typing import Any

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit
from ctxe.graph.paths import join
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.facts import Declared, Outline


class ByName(Rules):
    complete = False
    attaches = True
    implicit_receiver = True
    separator, extension = "/", ""  # how a module's name becomes a path: what stands for a slash, and what ends it

    def load(self, r: Resolver, unit: Unit, operation: int, written: str) -> list[Hit]:
        path = r.project.remember((self.family, unit.folder, written), lambda: self._find(r.project, unit, written))
        return self.module(r.project.at(path)) if path else [(None, v.outside(written))]

    def _find(self, project: Project, unit: Unit, written: str) -> str | None:
        path = written.replace(self.separator, "/").removesuffix(self.extension) + self.extension
        if project.has(beside := join(unit.folder, path)):
            return beside
        # Search paths are not known, so the one file whose path agrees with the import's end is taken.
        named = project.named(path.rpartition("/")[2])
        ending = [
            each for each in named if f"/{each}".endswith(f"/{path}") or ("/" in each and path.endswith(f"/{each}"))
        ]
        return ending[0] if len(ending) == 1 else None

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        hits = members.in_table(r, unit, f.FILE, name)
        if hits := [
            hit for hit in hits if hit[0] and (not as_type or r.declared(hit[0]).kind in (*TYPE_KINDS, "module"))
        ]:
            return hits
        key = self.name_key(name, member=False, as_type=True)
        if (as_type or name[:1].isupper()) and len(r.project.ids(key)) == 1:
            return [(r.project.keyed(key)[0], ())]
        return []

    def in_module(self, r: Resolver, module: Any, name: str) -> list[Hit]:
        if name != f.MAIN_CLASS:
            return super().in_module(r, module, name)
        r.project.consulted.add((module.id, f.MAIN_CLASS))
        classes: list[Hit] = [((module, at), ()) for at, it in enumerate(module.symbols) if it.kind == "class"]
        return classes[:1]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        keys = super().keys(path, outline, symbol, owner)
        above = outline.symbols[symbol.container].kind if symbol.container >= 0 else ""
        if symbol.flags & f.HIDDEN:
            return keys
        if symbol.kind in (*TYPE_KINDS, "module"):
            keys.append(self.name_key(symbol.name, member=False, as_type=True))
        elif not owner and above in ("", "module", "enum"):
            keys.append(self.name_key(symbol.name, member=False))
            keys += [self.name_key(symbol.name, member=True)] if above == "module" else []
        return keys

"""The languages that are bound within a file, and across files only by name."""

from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit
from ctxe.graph.paths import join
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline


class ByName(Rules):
    complete = False
    attaches = True
    separator, extension = "/", ""  # how a module's name becomes a path: what stands for a slash, and what ends it

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        return self.file(r, unit, wanted.module, self._find)

    def _find(self, project: Project, folder: str, written: str) -> str | None:
        path = written.replace(self.separator, "/").removesuffix(self.extension) + self.extension
        if project.has(beside := join(folder, path)):
            return beside
        # Search paths are not known, so the one file whose path agrees with the import's end is taken.
        named = project.named(path.rpartition("/")[2])
        ending = [
            each for each in named if f"/{each}".endswith(f"/{path}") or ("/" in each and path.endswith(f"/{each}"))
        ]
        return ending[0] if len(ending) == 1 else None

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        return [hit for hit in r.in_table(unit, f.FILE, name) if hit.sym]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        keys = super().keys(path, outline, symbol, owner)
        is_global = symbol.container == f.FILE and not owner and not symbol.flags & f.HIDDEN
        return [*keys, self.name_key(symbol.name, member=False)] if is_global else keys

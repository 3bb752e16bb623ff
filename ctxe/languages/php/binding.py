"""PHP's namespaces. A file works out each full name by itself, so what is left is to find who declares it."""

from ctxe.graph.interfaces import Hit, Resolver, Rules, Unit, Values
from ctxe.graph.paths import join, shared_folders
from ctxe.languages.php.eloquent import query_member
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline


class Php(Rules):
    call_member = "__invoke()"
    index_member = "offsetGet()"
    iterate_member = "getIterator()"
    first_base_wins = True
    imports_symbols = True
    plain_items = True
    has_extensions = True

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        if isinstance(wanted, f.Require):
            path = join(unit.folder, wanted.module.lstrip("/"))
            return self.module(r.project.at(path)) if r.project.has(path) else []
        if wanted.module.startswith("*"):  # a controller, in whichever namespace the routes were given
            found = r.project.keyed(f"php controller {wanted.module[1:]}")
            return [Hit(found[0])] if len(found) == 1 else []
        for name in wanted.module.lower().split("|"):
            if paths := r.project.paths(f"php {name}"):  # two applications in one workspace may declare the same name
                return r.in_table(
                    r.project.at(max(paths, key=lambda each: shared_folders(each, unit.path))), f.FILE, name
                )
        return self.outside(wanted.module.rpartition("|")[2].rstrip("()#").replace("\\", "."))

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        return query_member(r, unit, receivers, name)

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        if symbol.kind == "class" and symbol.name.endswith("Controller"):
            return [f"php controller {symbol.name}"]
        return super().keys(path, outline, symbol, owner)

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return [f"php {name}" for name in outline.tables[f.FILE]]


RULES = Php

"""How Ruby's names are looked up: constants.py finds constants, and methods.py finds methods."""

import re

from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Sym, Unit, Values
from ctxe.graph.paths import enclosing, join, shared_folders
from ctxe.languages.ruby import constants, guesses, labels, library, methods
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_TESTS = re.compile(r"(?:^|/)(?:test|spec|db)/")
_LOAD_PATHS = ("lib", "test", "spec", "app", "")


def _beside(project: Project, folder: str, written: str) -> str | None:
    path = join(folder, written.removesuffix(".rb") + ".rb")
    return path if project.has(path) else None


def _on_load_path(project: Project, folder: str, written: str) -> str | None:
    if written.startswith("."):
        return _beside(project, folder, written) or _beside(project, "", written)
    path = written.removesuffix(".rb") + ".rb"
    ending = [each for each in project.named(path.rpartition("/")[2]) if f"/{each}".endswith(f"/{path}")]
    found = [each for each in ending if each.removesuffix(path).rstrip("/").rpartition("/")[2] in _LOAD_PATHS]
    found = found or (ending if "/" in path else [])
    return max(found, key=lambda each: shared_folders(each, f"{folder}/"), default=None)


class Ruby(Rules):
    has_extensions = True
    universal = library.UNIVERSAL
    builtins = library.CONSTANTS | library.KERNEL

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        if isinstance(wanted, f.Require):
            return self.module(r.project.at(path)) if (path := _beside(r.project, unit.folder, wanted.module)) else []
        if isinstance(wanted, f.Import):
            return self.file(r, unit, wanted.module, _on_load_path)
        what, name, *nesting = wanted.module.split(" ")
        if what == labels.LIKE:
            return v.holding(r.once(wanted.module, (), lambda: guesses.like(r, name, "".join(nesting))))
        return constants.by_convention(r, unit, name, nesting)

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        if name.endswith("()"):
            return methods.function(r, unit, name[:-2]) or self.outside(name[:-2])
        name, *nesting = name.split(" ")
        return constants.in_scope(r, unit, name, nesting)

    def refine_member(self, r: Resolver, unit: Unit, receivers: Values, name: str, hits: list[Hit]) -> list[Hit]:
        return [hit for each in receivers for hit in methods.member(r, unit, each, name)]

    def parts(self, r: Resolver, sym: Sym) -> list[Sym]:
        return constants.parts(r, sym)

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        if symbol.kind == "class" and symbol.keys:
            full = labels.folded(constants.full_name(symbol))
            short = () if _TESTS.search(path) else dict.fromkeys((full.replace(".", ""), full.rpartition(".")[2]))
            return [f"ruby class {full}", *(f"ruby called {each}" for each in short)]
        if symbol.kind in ("module", "constant") or symbol.flags & f.HIDDEN or symbol.name.startswith("@"):
            return []
        if symbol.container < 0 and symbol.kind == "function":
            return [f"ruby function {symbol.name}"]
        is_helper = "app/helpers/" in path and not symbol.flags & f.STATIC
        is_helper = is_helper and outline.symbols[symbol.container].kind == "module"
        by_name = [] if symbol.name in library.EVERYDAY else [self.name_key(symbol.name, member=True)]
        return by_name + [f"ruby helper {symbol.name}"] * is_helper

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        names = (constants.full_name(it) for it in outline.symbols if it.kind in ("class", "module", "constant"))
        around = dict.fromkeys(each for name in names for each in enclosing(name)[1:-1])
        is_shared = labels.SHARED in outline.tables[f.FILE]
        return [f"ruby namespace {each}" for each in around] + [f"ruby {labels.SHARED}"] * is_shared


RULES = Ruby

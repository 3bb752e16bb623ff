"""Rust's module tree, which follows from where files are, and the workspace's crates."""

from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Unit, Values
from ctxe.graph.paths import folders_above, join
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_OWN_FOLDER = ("lib.rs", "main.rs", "mod.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches", "bin")  # each file in one is a crate
_PRELUDE = """\
AsMut AsRef Box Clone Copy Default Drop Eq Err From Into IntoIterator Iterator None Ok Option Ord PartialEq
PartialOrd Result Send Sized Some String Sync ToString TryFrom Unpin Vec alloc core drop std"""
_SAME_TYPE = frozenset({"clone", "as_mut", "as_ref", "get_mut", "get_ref", "get_unchecked_mut"})
_CRATES = "::"


def _first(project: Project, *paths: str) -> str | None:
    return next((path for path in paths if project.has(path)), None)


def _parent(project: Project, path: str) -> str | None:
    folder = path.rpartition("/")[0]
    folder = folder.rpartition("/")[0] if path.endswith("/mod.rs") else folder
    return _first(project, join(folder, "mod.rs"), folder + ".rs", join(folder, "lib.rs"), join(folder, "main.rs"))


def _find(project: Project, path: str, written: str) -> str | None:
    folder, _, name = path.rpartition("/")
    how, _, inner = written.partition(" ")
    if how == "path":
        return _first(project, join(folder, inner))
    if how == "mod":
        homes = [folder] if name in _OWN_FOLDER else [path.removesuffix(".rs"), folder]
        return _first(project, *(join(home, inner + end) for home in homes for end in (".rs", "/mod.rs")))
    if how == "super":
        return _parent(project, path)
    if how == "self" or name in ("lib.rs", "main.rs"):
        return path
    if folder.rpartition("/")[2] in _TARGET_FOLDERS and name != "mod.rs" and not project.has(join(folder, "mod.rs")):
        return path
    return _first(project, *(join(each, root) for each in folders_above(path) for root in ("lib.rs", "main.rs")))


class Rust(Rules):
    attaches = True
    derefs = True
    has_open_values = True
    has_extensions = True
    iterate_member = "into_iter"
    builtins = frozenset(_PRELUDE.split())

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        if wanted.module == _CRATES:
            return self.module(_CRATES)
        path = _find(r.project, unit.path, wanted.module)
        return self.module(r.project.at(path)) if path else []

    def _crate(self, r: Resolver, name: str) -> list[Hit]:
        for manifest in r.project.paths(f"Cargo.toml {name}"):
            root = join(manifest.rpartition("/")[0], r.project.manifest(manifest).root or "src/lib.rs")
            if r.project.has(root):
                return self.module(r.project.at(root))
        return self.outside(name)

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        if isinstance(module, str):
            return self._crate(r, name)
        return self.load(r, module, f.Import(name)) if name == "super" else r.in_table(module, f.FILE, name)

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        if hits := r.in_table(unit, f.FILE, name):
            return hits
        if not name.endswith("!"):
            return self._crate(r, name)
        macros = [Hit(sym) for sym in r.project.keyed(f"rust macro {name[:-1]}")]
        return macros or self.outside(name)

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """What is derived, or comes from the Pin around `self`, and gives the same type back."""
        own = tuple(each for each in receivers if isinstance(each, v.Instance | v.Variable))
        return v.holding((v.Method("clone", v.External("pointer", (own,))),)) if own and name in _SAME_TYPE else []

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        return [f"rust macro {symbol.name}"] if symbol.kind == "macro" else super().keys(path, outline, symbol, owner)


RULES = Rust

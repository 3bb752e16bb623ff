"""How TypeScript and JavaScript find a module: relative paths, tsconfig paths, and the workspace's own packages."""

import re
from collections.abc import Iterator

from ctxe.graph import members
from ctxe.graph.interfaces import (
    Hit,
    Project,
    Resolver,
    Rules,
    Unit,
)
from ctxe.graph.paths import folders_above, join
from ctxe.languages.typescript.bundlers import read_aliases
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Manifest, Outline

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte", ".astro")
_DECLARES_ALIASES = "declares aliases"  # the key of a bundler's configuration
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_OUTPUT = re.compile(r"^(?:\./)?(?:dist|lib|build|out)(?:/(?:esm|cjs|es|types))?/")
_GLOBALS = """\
Array ArrayBuffer AbortController BigInt Blob Boolean Buffer Date Error FormData Function Headers Infinity Intl JSON
Map Math NaN Number Object Promise Proxy Reflect RegExp Request Response Set String Symbol TypeError URL
URLSearchParams Uint8Array WeakMap WeakSet Awaited Exclude Extract NonNullable Omit Parameters Partial Pick Readonly
Record Required ReturnType __dirname arguments clearInterval clearTimeout console decodeURIComponent document
encodeURIComponent exports fetch globalThis isNaN module parseFloat parseInt process require setInterval setTimeout
structuredClone window"""


def _file(project: Project, stem: str) -> str | None:
    if stem.endswith(_EXTENSIONS) and project.has(stem):
        return stem
    stems = (_COMPILED.sub("", stem), join(stem, "index"))  # "./a.js" is how a.ts is imported
    return next((each + end for each in stems for end in _EXTENSIONS if project.has(each + end)), None)


def _mapped(patterns: dict[str, list[str]], written: str) -> Iterator[str]:
    for pattern in sorted(patterns, key=lambda each: ("*" in each, -each.find("*"))):
        before, star, after = pattern.partition("*")
        if written == pattern or (star and written.startswith(before) and written.endswith(after)):
            middle = written[len(before) : len(written) - len(after)]
            yield from (target.replace("*", middle) for target in patterns[pattern])


def _configurations(project: Project, folder: str) -> list[tuple[str, Manifest]]:
    """The nearest tsconfig and those that it builds on, each with its folder."""
    nearest = (
        join(each, name)
        for each in (folder, *folders_above(folder))
        for name in ("tsconfig.json", "jsconfig.json", "deno.json")
    )
    paths = [path for path in nearest if project.has(path)][:1]
    found: list[tuple[str, Manifest]] = []
    for path in paths:
        if project.has(path) and len(found) < 20:
            home, manifest = path.rpartition("/")[0], project.manifest(path)
            found.append((home, manifest))
            others = [join(home, each.removesuffix(".json") + ".json") for each in manifest.extends]
            paths += [each for each in others if each not in paths]
    return found


def _aliased(project: Project, folder: str, written: str) -> Iterator[str]:
    """By the bundlers' configurations above this folder, nearest first."""
    paths = project.paths(_DECLARES_ALIASES)
    for home in (folder, *folders_above(folder)):
        for path in paths:
            if path.rpartition("/")[0] in (home, join(home, "config"), join(home, "build")):
                targets = _mapped(project.manifest(path).paths, written)
                yield from (join(path.rpartition("/")[0], each) for each in targets)


def _packages(project: Project, folder: str, name: str) -> list[str]:
    """The manifests of the workspace's packages that go by this name in this folder."""
    for home in (folder, *folders_above(folder)):
        for meant in project.manifest(join(home, "package.json")).paths.get(name, ()):
            is_a_folder = meant.startswith(".")
            return [join(home, f"{meant}/package.json")] if is_a_folder else project.paths(f"package.json {meant}")
    return project.paths(f"package.json {name}")


def _candidates(project: Project, folder: str, written: str) -> Iterator[str]:
    configurations = _configurations(project, folder)
    bases = [join(home, manifest.root) for home, manifest in configurations if manifest.root]
    for home, manifest in configurations:
        yield from (join(bases[0] if bases else home, each) for each in _mapped(manifest.paths, written))
    yield from _aliased(project, folder, written)
    yield from (join(base, written) for base in bases[:1])
    for home in (folder, *folders_above(folder)) if written.startswith("#") else ():
        private = project.manifest(join(home, "package.json")).imports
        yield from (join(home, each) for each in _mapped(private, written))
    name = "/".join(written.split("/")[: 2 if written.startswith("@") else 1])
    for path in _packages(project, folder, name):
        home, inner = path.rpartition("/")[0], "." + written[len(name) :]
        for target in (*_mapped(project.manifest(path).exports, inner), inner):
            # What a package publishes is usually built from src/, and only that is in the workspace.
            yield from (join(home, each) for each in (_OUTPUT.sub("src/", target), target, join("src", target)))


def _find(project: Project, folder: str, written: str) -> str | None:
    stems = [join(folder, written)] if written.startswith(".") else _candidates(project, folder, written)
    found = next((path for stem in stems if (path := _file(project, stem))), None)
    if found is None and written.startswith("."):
        package = project.manifest(join(folder, written + "/package.json"))
        entries = (_file(project, join(join(folder, written), each)) for each in package.exports.get(".", ()))
        return next(filter(None, entries), None)
    return found


class TypeScript(Rules):
    has_open_values = True
    first_base_wins = True
    shared_table = f.EXPORTS
    builtins = frozenset(_GLOBALS.split())

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        key = ("typescript", unit.folder, written := wanted.module)
        path = r.project.remember(key, lambda: _find(r.project, unit.folder, written)) if written else unit.path
        if path is None:
            is_code = written.startswith(".") and (_COMPILED.search(written) or "." not in written.rpartition("/")[2])
            return [] if is_code else self.outside(written)
        module = r.project.at(path)
        assigned = self._assigned(r, module) if isinstance(wanted, f.Require) else []
        return assigned + self.module(module)

    def _assigned(self, r: Resolver, module: Unit) -> list[Hit]:
        r.project.consulted.add((module.id, f.ASSIGNED))
        number = module.outline.tables.get(f.EXPORTS, {}).get(f.ASSIGNED)
        return r.denote(module, number) if number else []

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        assert isinstance(module, Unit)
        if hits := r.in_table(module, f.EXPORTS, name):
            return hits
        assigned = self._assigned(r, module)
        if name == "default":
            return assigned or self.module(module)
        if not assigned:
            return []
        return r.once((module, name, "assigned"), [], lambda: members.of(r, module, r.values_of(assigned), name))

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        hits = r.in_table(unit, f.FILE, name)
        if not hits and unit.path.endswith(".vue") and name not in self.builtins:
            # A component may be registered for the whole application, and then needs no import.
            registered = r.project.keyed(f"component {name}")
            hits = [Hit(registered[0])] if len(registered) == 1 else []
        return hits or self.outside(name)

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        if symbol.kind == "component" and path.endswith(".vue"):
            return [f"component {symbol.name}"]
        return super().keys(path, outline, symbol, owner)

    def manifest(self, path: str, text: str) -> Manifest | None:
        return None if (aliases := read_aliases(path, text)) is None else Manifest(paths=aliases)

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return [_DECLARES_ALIASES] if outline.manifest else []

    def is_shared(self, name: str) -> bool:
        return name != "default"


RULES = TypeScript

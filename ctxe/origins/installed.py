"""Where a library is installed. An ecosystem is one function and one row.

A repository's files choose only a package's name and version. The folders are fixed ones inside the workspace, and the
user's own caches. Nothing is run or downloaded.
"""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ctxe.indexing.view import Index

_SAFE = re.compile(r"@?\w[\w.+~-]*(?:/\w[\w.+~-]*)*")  # no step can lead up or start from the top


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    folder: Path  # or its one file. It is real: no link leads to it.
    inside: str  # what is left of the name that was looked for
    suffixes: tuple[str, ...]  # of its source files, the most telling first


def package_of(index: Index, name: str, near: str = "") -> Package | None:
    """The package that a name such as `requests.Session.send` is from. near is a file that uses it."""
    if not _SAFE.fullmatch(name):
        return None
    own = [row for row in _ECOSYSTEMS if near.endswith(row[0])]
    for suffixes, find in own or _ECOSYSTEMS:
        for package_name, version, folder, inside in find(index, name, near):
            return Package(package_name, version, folder, inside.strip("./"), suffixes)
    return None


Found = Iterator[tuple[str, str, Path, str]]


def _python(index: Index, name: str, near: str) -> Found:
    module = re.split("[./]", name)[0]
    inside = name.removeprefix(module)
    projects = folders_with(index, ("pyproject.toml", "requirements.txt", "setup.py"), near)
    environments = [
        _within(index.workspace.root, project / it) for project in projects for it in (".venv", "venv", "env")
    ]
    if active := os.environ.get("VIRTUAL_ENV"):
        environments.append(Path(active).resolve())
    for environment in filter(None, environments):
        sites = [*environment.glob("lib/python3*/site-packages"), *environment.glob("Lib/site-packages")]
        for site in sites if (environment / "pyvenv.cfg").is_file() else ():
            if folder := _within(environment, site / module) or _within(environment, site / f"{module}.py"):
                yield *_distribution(site, module), folder, inside


def _distribution(site: Path, module: str) -> tuple[str, str]:
    """Its name and version. The one that is called like the module is tried first."""
    for folder in sorted(site.glob("*.dist-info"), key=lambda it: module.lower() not in it.name.lower()):
        if re.search(rf"^{re.escape(module)}(?:/|\.py,)", _text(folder / "RECORD"), re.MULTILINE):
            name, _, version = folder.name.removesuffix(".dist-info").partition("-")
            return name, version
    return module, "unknown"


def _node(index: Index, name: str, near: str) -> Found:
    for project in folders_with(index, ("package.json",), near):
        for package in prefixes(name):
            # A link out of node_modules leads to the workspace's own code, or to a folder that it must not choose.
            folder = _within(index.workspace.root, project / "node_modules" / package)
            if folder and "node_modules" in folder.relative_to(index.workspace.root).parts:
                version = re.search(r'"version"\s*:\s*"([\w.+-]+)"', _text(folder / "package.json"))
                if version:
                    yield package, version[1], folder, name.removeprefix(package)


def _go(index: Index, name: str, near: str) -> Found:
    default = Path(os.environ.get("GOPATH", "").partition(os.pathsep)[0] or Path.home() / "go") / "pkg" / "mod"
    cache = Path(os.environ.get("GOMODCACHE") or default).resolve()
    for text in _manifests(index, "go.mod", near):
        versions = dict(re.findall(r"^\s*(?:require\s+)?(\S+)\s+(v[\w.+-]+)\s*(?://.*)?$", text, re.MULTILINE))
        for module in (prefix for prefix in prefixes(name) if prefix in versions):
            replaced = re.search(rf"{re.escape(module)}(?:\s+\S+)?\s+=>\s+(\S+)(?:[ \t]+(v\S+))?", text)
            source, version = replaced.groups("") if replaced else (module, versions[module])
            spelt = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{source}@{version}")
            if folder := _within(cache, cache / spelt):
                yield source, version, folder, name.removeprefix(module)


def _cargo(index: Index, name: str, near: str) -> Found:
    crate = re.split("[./]", name)[0]
    inside = name.removeprefix(crate)
    registries = (Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo") / "registry" / "src").resolve()
    for text in _manifests(index, "Cargo.lock", near):
        try:
            locked = [it for it in tomllib.loads(text).get("package", []) if it["name"].replace("-", "_") == crate]
        except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError):
            continue  # cargo could not have installed from it either
        for entry in reversed(locked):  # the newest version is last
            for registry in sorted(registries.glob("*")):
                if folder := _within(registries, registry / f"{entry['name']}-{entry.get('version')}"):
                    yield entry["name"], str(entry.get("version")), folder, inside


def _composer(index: Index, name: str, near: str) -> Found:
    for project in folders_with(index, ("composer.json",), near):
        if not (vendor := _within(index.workspace.root, project / "vendor")) or vendor.name != "vendor":
            continue
        try:
            packages = json.loads(_text(vendor / "composer" / "installed.json") or "{}").get("packages", [])
            spaces = [(space, it) for it in packages for space in it.get("autoload", {}).get("psr-4", {})]
        except (ValueError, AttributeError):
            continue  # nor could PHP load from it
        for space, entry in sorted(spaces, key=lambda pair: -len(pair[0])):
            prefix = space.replace("\\", ".")
            if prefix and name.startswith(prefix) and (folder := _within(vendor, vendor / str(entry.get("name")))):
                yield entry["name"], str(entry.get("version")), folder, name.removeprefix(prefix)


_ECOSYSTEMS: tuple[tuple[tuple[str, ...], Callable[[Index, str, str], Found]], ...] = (
    ((".py", ".pyi"), _python),
    ((".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"), _node),
    ((".go",), _go),
    ((".rs",), _cargo),
    ((".php",), _composer),
)


def prefixes(name: str) -> list[str]:
    """Each start of name that ends before a dot or a slash, longest first."""
    return [name, *(name[: found.start()] for found in reversed(list(re.finditer("[./]", name))))]


def _nearest_first(index: Index, names: tuple[str, ...], near: str) -> list[str]:
    def find() -> list[str]:
        return [path for path in index.files if path.rpartition("/")[2] in names]

    paths = index.catalog.derived(("files named", names, index.workspace.scope), find)
    return sorted(paths, key=lambda path: (not near.startswith(path.rpartition("/")[0]), -path.count("/"), path))


def folders_with(index: Index, names: tuple[str, ...], near: str) -> list[Path]:
    root = index.workspace.root
    return list(dict.fromkeys([*((root / path).parent for path in _nearest_first(index, names, near)), root]))


def _manifests(index: Index, name: str, near: str) -> Iterator[str]:
    return ("\n".join(index.lines(path)) for path in _nearest_first(index, (name,), near))


def _within(top: Path, path: Path) -> Path | None:
    """The real path, if it exists and lies below top."""
    real = Path(os.path.realpath(path))
    return real if real != top and real.is_relative_to(top) and os.path.exists(real) else None


def _text(file: Path) -> str:
    return file.read_text(errors="replace") if file.is_file() and not file.is_symlink() else ""

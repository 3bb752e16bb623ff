"""The version that a lock file names for a library, to say what would have to be installed.

Lock files are read from the disk, since many are too large for the index.
"""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ctxe.indexing.stamps import read_regular
from ctxe.indexing.view import Index
from ctxe.origins.installed import folders_with, prefixes

LARGEST = 20_000_000  # bytes
_PROJECTS = ("pyproject.toml", "requirements.txt", "Pipfile", "package.json", "go.mod", "Cargo.toml", "composer.json")
_VERSION = r"([\w.+!-]{1,60})"
Versions = Iterator[tuple[str, str]]  # packages with their versions


@dataclass(frozen=True)
class Locked:
    name: str
    version: str
    file: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}, which {self.file} names,"


def locked(index: Index, name: str, near: str = "") -> Locked | None:
    """For a name such as `requests.Session.send`. near is a file that uses it."""
    root = index.workspace.root
    own = [row for row in _LOCK_FILES if near.endswith(row[1])] or _LOCK_FILES
    for folder in folders_with(index, _PROJECTS, near):
        for file_name, _, find in own:
            if isinstance(data := read_regular(os.fsencode(folder / file_name), LARGEST), bytes):
                for package, version in find(data.decode(errors="replace").replace("\r", ""), name):
                    return Locked(package, version, (folder / file_name).relative_to(root).as_posix())
    return None


def _of_module(versions: list[tuple[str, str]], name: str) -> Versions:
    """A distribution is named like its module as a rule, but for a prefix or a suffix, as python-dateutil is."""
    module = re.sub(r"[\W_]", "", re.split("[./]", name)[0].lower())
    for form in ("{}", "py{}", "python{}", "{}py", "{}python", "{}binary", "django{}"):
        yield from (it for it in versions if re.sub(r"[\W_]", "", it[0].lower()) == form.format(module))


def _toml(text: str, name: str) -> Versions:
    versions = re.findall(rf'^name = "([\w.-]+)"\nversion = "{_VERSION}"', text, re.MULTILINE)
    return _of_module(versions[::-1], name)  # the newest version is last


def _requirements(text: str, name: str) -> Versions:
    return _of_module(re.findall(rf"^([\w.-]+)(?:\[.*?\])? *== *{_VERSION}", text, re.MULTILINE), name)


def _pipenv(text: str, name: str) -> Versions:
    return _of_module(re.findall(rf'"([\w.-]+)": {{[^{{}}]*?"version": "=={_VERSION}"', text), name)


def _by_pattern(pattern: str) -> Callable[[str, str], Versions]:
    """For a file that spells a package as the code imports it. NAME stands for that."""

    def find(text: str, name: str) -> Versions:
        for package in prefixes(name):
            if found := re.search(pattern.replace("NAME", re.escape(package)) + _VERSION, text, re.MULTILINE):
                yield package, found[1]

    return find


def _go(text: str, name: str) -> Versions:
    """A module that is replaced is not used in the version that is required."""
    replaced = re.findall(r"(\S+)(?: v\S+)? =>", text)
    return (it for it in _by_pattern(r"^[ \t]*(?:require )?NAME +(?=v)")(text, name) if it[0] not in replaced)


def _composer(text: str, name: str) -> Versions:
    try:
        lock = json.loads(text)
        packages = [*lock.get("packages", ()), *lock.get("packages-dev", ())]
        spaces = [
            (space.replace("\\", "."), it) for it in packages for space in it.get("autoload", {}).get("psr-4", {})
        ]
        holders = sorted((pair for pair in spaces if pair[0] and name.startswith(pair[0])), key=lambda it: -len(it[0]))
        return iter([(str(entry["name"]), str(entry["version"])) for _, entry in holders])
    except (ValueError, AttributeError, KeyError, TypeError):
        return iter(())  # Composer could not install from it either


_PYTHON, _NODE = (".py", ".pyi"), (".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".vue", ".svelte")
_LOCK_FILES: list[tuple[str, tuple[str, ...], Callable[[str, str], Versions]]] = [
    ("uv.lock", _PYTHON, _toml),
    ("poetry.lock", _PYTHON, _toml),
    ("pdm.lock", _PYTHON, _toml),
    ("Pipfile.lock", _PYTHON, _pipenv),
    ("requirements.txt", _PYTHON, _requirements),
    ("package-lock.json", _NODE, _by_pattern(r'"(?:node_modules/)?NAME": \{\s*"version": "')),
    ("pnpm-lock.yaml", _NODE, _by_pattern(r"^  '?/?NAME[@/](?=[0-9])")),
    ("yarn.lock", _NODE, _by_pattern(r'^"?NAME@.*:\n +version:? "?')),
    ("go.mod", (".go",), _go),
    ("Cargo.lock", (".rs",), _toml),
    ("composer.lock", (".php",), _composer),
]

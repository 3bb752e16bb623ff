"""Reading a target that is not in the index: `path@REVISION`, or `package:NAME`.

Either may go on with `:10-40` or `:Name`. Only the files that are reached are parsed.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ctxe.analysis.changes import Version
from ctxe.analysis.commits import SUBMODULE, listed
from ctxe.analysis.repositories import Repository, at_revision
from ctxe.analysis.visibility import Skipped, Visibility
from ctxe.indexing.skips import REASONS, skipped_by_content, skipped_by_name
from ctxe.indexing.stamps import read_regular
from ctxe.indexing.text import decode, split_lines
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.origins.hunks import Text
from ctxe.origins.installed import Package, package_of, prefixes
from ctxe.origins.locked import locked
from ctxe.query.spans import Origin, Span
from ctxe.syntax.definitions import CALLABLE_KINDS, Definition
from ctxe.system.errors import CtxeError, InvalidParams

PACKAGE = "package:"
MOST_FILES, MOST_PARSED = 5000, 12  # of one package
_OLD_VERSION = re.compile(r"(?P<path>[^:]*[^:/])@(?P<revision>[^:]+)(?::(?P<part>.+))?")
_INSTALLED_PATH = re.compile(r"(?:^|.*/)(?:node_modules|site-packages)/")
_LINES = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_SKIPPED_FOLDERS = frozenset({"node_modules", "tests", "test", "__tests__", "testdata", "__pycache__", ".git"})


@dataclass(frozen=True)
class Outside:
    span: Span  # with its origin
    version: Version
    definition: Definition | None = None
    file: str = ""  # where it lies on this machine, if it does

    @property
    def lines(self) -> list[str]:
        return self.version.text.split("\n")[self.span.start_line - 1 : self.span.end_line]


def read_outside(index: Index, target: str, near: str = "") -> Outside | None:
    """None if target is an ordinary one. near is the file that uses a package."""
    if target.startswith(PACKAGE):
        return _from_a_package(index, target.removeprefix(PACKAGE).strip(), near)
    old = _OLD_VERSION.fullmatch(target)
    if not old or any(path.endswith(target.partition(":")[0]) for path in index.files):
        return None
    path = index.workspace.relative(old["path"])
    repository, commit = at_revision(index.workspace.root, path, old["revision"])
    text = gate.file_text(_old_text(Visibility(index), repository, commit, path), path)
    return _part(Version(path, text), Origin("revision", commit[:10]), old["part"] or "")


def _old_text(visibility: Visibility, repository: Repository, commit: str, path: str) -> str:
    stored = list(listed(repository.folder, commit, [repository.from_top(path)]).values())
    if not visibility.shows(path) or (stored and not visibility.shown(repository, stored)):
        raise InvalidParams(f"{path} is not shown: it is ignored, secret or outside the scope. Give another file.")
    if not stored or stored[0].mode == SUBMODULE:
        raise CtxeError("NOT_FOUND", f"{commit[:10]} has no file {path}. It may have had another name.")
    if isinstance(text := visibility.texts(repository, stored)[stored[0]], Skipped):
        raise InvalidParams(f"{path} at {commit[:10]} is not shown: {REASONS[text.reason]}. Give another file.")
    return "\n".join(Text.of(path, text).lines)


def _from_a_package(index: Index, target: str, near: str) -> Outside:
    if not index.settings.index.dependencies:
        raise CtxeError("NOT_FOUND", "Installed packages are not read, since index.dependencies is false.")
    if index.workspace.scope:
        raise CtxeError("NOT_FOUND", "Installed packages are outside this scope. Use the root as the workspace.")
    name, _, part = re.sub(r"::|\\", ".", target).partition(":")
    if not (package := package_of(index, name, near)):
        raise _not_installed(index, name, near)
    origin, files = Origin("package", f"{package.name} {package.version}"), list(_source_files(package))
    named = [file for file in files if file.as_posix().endswith(f"/{package.inside}")]
    if named and (version := _version(index, package, named[0])):
        return _part(version, origin, part, str(named[0]))
    words = [word for word in re.findall(r"\w+", package.inside) if word != "default"] or re.findall(r"\w+", name)[-1:]
    candidates = [
        (_closeness(definition, file, words, package), file, version, definition)
        for file, version in _files_that_define(index, package, files, words)
        for definition in version.listed
        if definition.name == words[-1]
    ]
    if not candidates:
        some = ", ".join(os.path.relpath(file, package.folder) for file in files[:12])
        advice = f"Read one of its files, as {PACKAGE}{name.removesuffix(package.inside).rstrip('./')}/FILE: {some}"
        raise CtxeError(
            "NOT_FOUND", f"{origin.name} is installed, but no definition of {words[-1]} was found. {advice}"
        )
    _, file, version, definition = max(candidates, key=lambda candidate: candidate[0])
    span = Span(version.path, definition.start_line, definition.end_line, origin=origin)
    return Outside(span, version, definition, str(file))


def _not_installed(index: Index, name: str, near: str) -> CtxeError:
    if lock := locked(index, name, near):
        problem = f"{lock} is not installed, so {name} cannot be read. Install the project's dependencies."
    else:
        problem = (
            f"No installed package holds {name}, and no lock file names its version. It may be the language's own. "
            "Packages of Python, npm, Go, Cargo and Composer are read, once they are installed."
        )
    return CtxeError("NOT_INSTALLED", f"{problem} ctxe downloads nothing.")


def read_library(index: Index, target: str, miss: CtxeError) -> Outside:
    """A target that the index does not have, where it is a library's. Otherwise it raises miss."""
    if miss.code not in ("SYMBOL_NOT_FOUND", "NOT_FOUND") or not _reads_packages(index):
        raise miss
    if installed := _INSTALLED_PATH.search(target):
        return _from_a_package(index, target[installed.end() :], "")
    name = re.sub(r"::|\\", ".", target.removesuffix("()"))
    sites = [it for it in index.graph.references_named(name.rpartition(".")[2]) if it.confidence == "external"]
    if site := next((it for it in sites if re.search(rf"(?:^|[./]){re.escape(name)}$", it.origin)), None):
        return _from_a_package(index, site.origin, site.path)
    modules = {it.module: it.path for it in index.graph.imports() if not it.target}
    if module := next((prefix for prefix in prefixes(name) if prefix in modules), None):
        return _from_a_package(index, name, modules[module])
    raise miss


def _reads_packages(index: Index) -> bool:
    return index.settings.index.dependencies and not index.workspace.scope


def _source_files(package: Package) -> Iterator[Path]:
    """Links are not followed."""
    if package.folder.is_file():
        yield package.folder
    seen = 0
    for folder, below, names in os.walk(package.folder):
        below[:] = sorted(set(below) - _SKIPPED_FOLDERS)
        sources = [name for name in sorted(names) if name.endswith(package.suffixes) and "_test." not in name]
        yield from (Path(folder, name) for name in sources if not skipped_by_name(os.fsencode(name)))
        if (seen := seen + len(names)) > MOST_FILES:
            return


def _version(index: Index, package: Package, file: Path, holding: str = "") -> Version | None:
    data = read_regular(os.fsencode(file), index.settings.index.max_file_bytes)
    text = decode(data) if isinstance(data, bytes) and holding.encode() in data else None
    if not text or skipped_by_content(text, split_lines(text), is_code=True):
        return None
    folder = package.folder if package.folder.is_dir() else package.folder.parent
    return Version(file.relative_to(folder).as_posix(), text)


def _files_that_define(
    index: Index, package: Package, files: list[Path], words: list[str]
) -> list[tuple[Path, Version]]:
    """The few that are most worth parsing."""
    name = re.escape(words[-1])
    keyword = re.compile(
        rf"\b(?:def|class|function\*?|func|fn|struct|enum|trait|type|interface|const|var|let|\))\s+{name}\b"
    )
    found = [(file, version) for file in files if (version := _version(index, package, file, words[-1]))]

    def promise(pair: tuple[Path, Version]) -> tuple[bool, int, int]:
        text = pair[1].text
        return (
            bool(keyword.search(text)),
            sum(word in pair[1].path or word in text for word in words),
            -len(pair[1].path),
        )

    return sorted(found, key=promise, reverse=True)[:MOST_PARSED]


def _closeness(definition: Definition, file: Path, words: list[str], package: Package) -> tuple[int, ...]:
    """The name as it was written, then source before declarations and bundles, then an implementation."""
    owners = definition.qualified.split(".")[:-1]
    steps = re.findall(r"\w+", os.path.relpath(file, package.folder))
    return (
        sum(1 if owner in words else -1 for owner in owners),
        sum(word in steps for word in words[:-1]),
        not file.name.endswith((".d.ts", ".pyi")),
        "dist" not in steps,
        definition.end_line - definition.start_line if definition.kind in CALLABLE_KINDS else 1,
    )


def _part(version: Version, origin: Origin, part: str, file: str = "") -> Outside:
    count, where = len(split_lines(version.text)), f"{version.path} ({origin})"
    if not part:
        return Outside(Span(version.path, 1, count, whole_file=True, origin=origin), version, file=file)
    if lines := _LINES.fullmatch(part):
        first, last = int(lines[1]), int(lines[2] or lines[1])
        if not 1 <= first <= min(last, count):
            raise InvalidParams(f"{where} has lines 1-{count}, and {part} is not a range of them. Correct it.")
        return Outside(Span(version.path, first, min(last, count), origin=origin), version, file=file)
    for definition in version.listed:
        if f".{definition.qualified}".endswith(f".{part}"):
            span = Span(version.path, definition.start_line, definition.end_line, origin=origin)
            return Outside(span, version, definition, file)
    names = ", ".join(list(version.definitions)[:20]) or "nothing"
    raise CtxeError("SYMBOL_NOT_FOUND", f"{where} does not define {part}. It defines: {names}.")


def library_calls(index: Index, span: Span) -> list[str]:
    """The names that these lines call in installed packages, as targets."""
    return [PACKAGE + name for name in external_calls(index, span) if package_of(index, name, span.path)]


def external_calls(index: Index, span: Span) -> list[str]:
    """The names that these lines call outside the workspace, whether they are installed or not."""
    sites = index.graph.references_in(span.path, span.start_line, span.end_line) if _reads_packages(index) else []
    names = dict.fromkeys(it.origin for it in sites if it.confidence == "external" and it.kind in ("call", "new"))
    return list(names)[:20]

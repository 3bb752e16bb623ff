"""The uncommitted changes, as definitions: which were edited, added or removed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ctxe.analysis.history import base_commit, changed_paths, same_as_committed, text_at
from ctxe.errors import CtxeError
from ctxe.git import in_repository
from ctxe.indexing.stamps import read_regular
from ctxe.indexing.text import decode
from ctxe.indexing.view import Index
from ctxe.syntax.definitions import Definition, definitions
from ctxe.syntax.languages import GRAMMARS, language_of
from ctxe.syntax.parsing import Parsed, parse
from ctxe.syntax.schemas import schema_definitions
from ctxe.workspace import is_under

LATEST_FILES = 50


@dataclass(frozen=True)
class Version:
    path: str
    text: str

    @cached_property
    def language(self) -> str:
        return language_of(self.path, self.text)

    @cached_property
    def parsed(self) -> Parsed | None:
        return parse(self.language, self.text)

    @cached_property
    def listed(self) -> list[Definition]:
        return definitions(self.parsed) if self.parsed else schema_definitions(self.language, self.text)

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        """By qualified name, which overloads share."""
        found = defaultdict(list)
        for definition in self.listed:
            found[definition.qualified].append(definition)
        return dict(found)

    @cached_property
    def own_lines(self) -> dict[str, list[str]]:
        """Each definition's lines, without those of the definitions inside it. The file's own are under ""."""
        lines = self.text.split("\n")
        owners = [""] * len(lines)
        found = defaultdict(list)
        for definition in self.listed:
            found[definition.qualified].append(definition.signature)
            span = slice(definition.start_line - 1, definition.end_line)
            owners[span] = [definition.qualified] * len(owners[span])
        for owner, line in zip(owners, lines, strict=True):
            if line.strip():
                found[owner].append(line.rstrip())
        return dict(found)


@dataclass(frozen=True)
class Change:
    path: str
    before: Version | None
    after: Version | None

    @cached_property
    def touched(self) -> set[str]:
        """The qualified names of the definitions that are new or edited."""
        old, new = (version.own_lines if version else {} for version in (self.before, self.after))
        return {name for name, lines in new.items() if name and old.get(name) != lines}

    @cached_property
    def removed_lines(self) -> list[str]:
        kept = set(self.after.text.split("\n")) if self.after else set()
        return [line for line in self.before.text.split("\n") if line not in kept] if self.before else []

    @cached_property
    def added_lines(self) -> set[int]:
        """The numbers of the lines that were not there before."""
        known = set(self.before.text.split("\n")) if self.before else set()
        lines = self.after.text.split("\n") if self.after else []
        return {number for number, line in enumerate(lines, 1) if line not in known}

    @cached_property
    def removed(self) -> list[Definition]:
        """The outermost definitions that have gone."""
        if not self.before:
            return []
        kept = self.after.definitions if self.after else {}
        listed = self.before.listed
        gone = {
            definition.qualified: definition
            for definition in listed
            if definition.qualified not in kept
            and (definition.parent < 0 or listed[definition.parent].qualified in kept)
        }
        # A syntax error can hide a definition that is still there.
        broken = (
            self.after.text if self.after and self.after.parsed and self.after.parsed.tree.root_node.has_error else ""
        )
        return [definition for definition in gone.values() if definition.name not in broken]


@dataclass(frozen=True)
class Changes:
    files: list[Change]
    unread: list[str]  # changed, but not in the index, or git lacks its old text
    everything: frozenset[str]  # each changed path, also those outside the ones asked about
    compared: bool = True  # False outside git, where every file looks new


def uncommitted(index: Index, base: str = "HEAD", paths: Sequence[str] = ()) -> Changes:
    """How the files at or below paths differ from base. Untracked files count as added."""
    root = index.workspace.root
    if not in_repository(root):
        return _without_history(index, paths)
    commit = base_commit(root, base)
    old, new = changed_paths(root, commit)
    files, unread = [], []
    for path in sorted(old | new):
        if not any(is_under(path, folder) for folder in paths or [index.workspace.scope]):
            continue
        if path not in index.files and os.path.lexists(root / path):
            unread.append(path)
            continue
        try:
            before = Version(path, text_at(root, commit, path)) if commit and path in old else None
        except CtxeError as error:
            if error.code != "MISSING_OBJECT":
                raise
            index.notices.append(f"{path} could not be compared with {base[:40]}. {error.message}")
            unread.append(path)
            continue
        after = Version(path, index.source(path)) if path in index.files else None
        # git also lists a file whose times alone have changed.
        if not (before and after and _lines(before) == _lines(after)):
            files.append(Change(path, before, after))
    same = same_as_committed(root, commit, unread) if commit and old.intersection(unread) else set()
    return Changes(files, [path for path in unread if path not in same], frozenset(old | new))


def on_disk(root: Path, paths: Sequence[str], max_bytes: int) -> list[Change]:
    """How these files differ from HEAD, read with no index."""
    changes = []
    for path in paths:
        data = read_regular(os.fsencode(root / path), max_bytes) if os.path.lexists(root / path) else None
        text = decode(data) if isinstance(data, bytes) else None
        if data is not None and text is None:
            continue
        try:
            before = Version(path, text_at(root, "HEAD", path))
        except CtxeError:  # it is new, or there is no repository
            before = None
        changes.append(Change(path, before, None if text is None else Version(path, text)))
    return changes


def _without_history(index: Index, paths: Sequence[str]) -> Changes:
    """The files asked about; with none, the code that was saved last."""
    files = [file for path in paths for file in index.files_under(path).values()]
    code = [file for file in files or index.files.values() if file.language in GRAMMARS]
    chosen = sorted(file.path for file in sorted(code, key=lambda file: -file.mtime)[:LATEST_FILES])
    changes = [Change(path, None, Version(path, index.source(path))) for path in chosen]
    return Changes(changes, [], frozenset(chosen), compared=False)


def _lines(version: Version) -> list[str]:
    return [line if line.strip() else "" for line in version.text.rstrip().split("\n")]

"""The uncommitted changes, as definitions: which were edited, added or removed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ctxe.analysis.commits import SUBMODULE, Stored, listed
from ctxe.analysis.history import base_commit, changed_paths, is_as_committed, text_at
from ctxe.analysis.repositories import Repository, bases_of, chain_to
from ctxe.analysis.visibility import Skipped, Visibility
from ctxe.indexing.stamps import read_regular
from ctxe.indexing.text import decode
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS, language_of
from ctxe.languages.parts import parse, schema_definitions
from ctxe.roots.git import in_repository
from ctxe.roots.workspace import NOTES_FOLDER, is_under
from ctxe.syntax.definitions import Definition
from ctxe.syntax.finding import definitions
from ctxe.syntax.parsing import Parsed
from ctxe.system.errors import CtxeError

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
    unread: list[str]  # changed, but not in the index, or its old text is missing or hidden
    everything: frozenset[str]  # each changed path, also those outside the ones asked about
    compared: bool = True  # False outside git, where every file looks new


def uncommitted(index: Index, base: str = "HEAD", paths: Sequence[str] = ()) -> Changes:
    """How the files at or below paths differ from base. Untracked files count as added."""
    root = index.workspace.root
    if not in_repository(root):
        return _without_history(index, paths)
    visibility, folders = Visibility(index), paths or [index.workspace.scope]
    files, unread, everything = list[Change](), list[str](), set[str]()
    bases = bases_of(Repository(root), base_commit(root, base))
    compared = {repository.prefix.rstrip("/") for repository in bases}
    for repository, commit in bases.items():
        try:
            changed = changed_paths(repository, commit) - compared
        except CtxeError as error:
            if error.code != "MISSING_OBJECT" or not repository.prefix:
                raise
            index.notices.append(f"{repository.prefix} lacks the commit that {base[:40]} records. Fetch it there.")
            unread.append(repository.prefix.rstrip("/"))
            continue
        everything |= changed
        own = (path for path in changed if not is_under(path, NOTES_FOLDER))  # a note is no code, and has its own check
        wanted = sorted(path for path in own if any(is_under(path, folder) for folder in folders))
        read, skipped = _compare(index, visibility, repository, commit, wanted)
        files, unread = files + read, unread + skipped
    return Changes(sorted(files, key=lambda change: change.path), sorted(unread), frozenset(everything))


def _compare(
    index: Index, visibility: Visibility, repository: Repository, commit: str | None, paths: list[str]
) -> tuple[list[Change], list[str]]:
    """The changes among one repository's files, and the files that changed and cannot be read."""
    root, files, unread = index.workspace.root, [], []
    old = _stored(repository, commit, paths) if commit else {}
    readable = [old[path] for path in old if path in index.files or not os.path.lexists(root / path)]
    texts = _old_texts(index, visibility, repository, [it for it in readable if it.mode != SUBMODULE])
    for path in paths:
        before = texts.get(old[path], Skipped("unreadable")) if path in old else None
        after = index.source(path) if path in index.files else None
        if isinstance(before, Skipped) and before.is_private and after is not None:
            before = None  # to the index, it is new
        if isinstance(before, Skipped) or before is after is None:
            if path not in old or not is_as_committed(root / path, old[path]):
                unread.append(path)
        elif change := _change(path, before, after):
            files.append(change)
    return files, unread


def _stored(repository: Repository, commit: str, paths: list[str]) -> dict[str, Stored]:
    found = listed(repository.folder, commit, [repository.from_top(path) for path in paths])
    return {repository.from_root(path): version for path, version in found.items()}


def _change(path: str, before: str | None, after: str | None) -> Change | None:
    """git also lists a file whose times alone have changed."""
    if before is not None and after is not None and plain_lines(before) == plain_lines(after):
        return None
    return Change(path, *(None if text is None else Version(path, text) for text in (before, after)))


def _old_texts(
    index: Index, visibility: Visibility, repository: Repository, versions: list[Stored]
) -> dict[Stored, str | Skipped]:
    """Without those that git lacks."""
    try:
        shown = visibility.shown(repository, versions)
        return dict.fromkeys(versions, Skipped("ignored")) | visibility.texts(repository, shown)
    except CtxeError as error:
        if error.code != "MISSING_OBJECT":
            raise
        if len(versions) > 1:
            halves = versions[: len(versions) // 2], versions[len(versions) // 2 :]
            return {it: text for half in halves for it, text in _old_texts(index, visibility, repository, half).items()}
        if not any(error.message in notice for notice in index.notices):
            path, commit = repository.from_root(versions[0].path), versions[0].commit[:10]
            index.notices.append(f"{path} could not be compared with {commit}. {error.message}")
        return {}


def on_disk(root: Path, paths: Sequence[str], max_bytes: int) -> list[Change]:
    """How these files differ from HEAD, read with no index."""
    changes = []
    for path in paths:
        data = read_regular(os.fsencode(root / path), max_bytes) if os.path.lexists(root / path) else None
        text = decode(data) if isinstance(data, bytes) else None
        if data is not None and text is None:
            continue
        try:
            repository = chain_to(root, path)[-1]
            before = Version(path, text_at(repository.folder, "HEAD", repository.inside(path)))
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


def plain_lines(text: str) -> list[str]:
    """The index keeps a blank line as an empty one."""
    return [line if line.strip() else "" for line in text.rstrip().split("\n")] if text.strip() else []

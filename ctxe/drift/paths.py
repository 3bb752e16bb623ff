"""Paths that lead nowhere."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ctxe.analysis.repositories import Repository
from ctxe.check.references import has_source_extension
from ctxe.drift.mentions import Mention
from ctxe.drift.pages import gives_instructions, is_prose
from ctxe.drift.suspects import Suspect
from ctxe.graph.paths import folders_above
from ctxe.indexing.scan import IgnoreRules
from ctxe.indexing.stamps import printable
from ctxe.indexing.view import Index
from ctxe.query.grep import escaped
from ctxe.roots.git import git, in_repository
from ctxe.roots.workspace import is_under

PLACEHOLDER = re.compile(
    r"(?i)(?:^|[/_.-])(?:my|your|foo|bar|baz|example|xxx*|some|new|name|file)(?:[/_.-]|app|$)|(?:path|link)/to|\.\.\."
    r"|(?-i:\b[A-Z]\.[A-Z]\b)"
)
_NOT_YET = re.compile(
    r"(?i)\b(?:creat\w+|add(?:s|ing)?|new|generat\w+|writ\w+|sav\w+|outputs?|example|such as|like|say|your|imagine|"
    r"suppose|copy|cp|mv|mkdir|touch|rename|optional\w*|if|named|called)\b|e\.g\.|>"
)
_TO_BE_MADE = re.compile(r"(?i)(?:\b(?:creat\w+|your|touch|save \w* ?(?:as|to))\b(?: [\w-]+){0,4}|>)\W*$")


class Tree:
    """Every file and folder, indexed or not."""

    def __init__(self, index: Index) -> None:
        self.index, self._rules = index, IgnoreRules(index.workspace.root)

    @cached_property
    def paths(self) -> set[str]:
        listing = self.index.catalog.listing.items()
        names = (folder + name for folder, it in listing for name in (*it.files, *it.skipped, *it.folders))
        return {printable(name).rstrip("/") for name in names}

    @cached_property
    def endings(self) -> dict[str, list[str]]:
        """The paths with each last name."""
        found: dict[str, list[str]] = {}
        for path in sorted(self.paths):
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

    @cached_property
    def addresses(self) -> set[str]:
        """How a site may spell the pages: with no ending and no number for their order, or as they themselves say."""
        stated = (match.text.partition(":")[2].strip(" \"'/") for match in self.index.grep(r"^(?:slug|permalink|id): "))
        paths = (re.sub(r"(?<![^/])[0-9]+[-_]|\.\w+$", "", path) for path in self.paths)
        return {f"/{address}" for address in (*paths, *stated, *(posixpath.splitext(it)[0] for it in self.paths))}

    @cached_property
    def own_names(self) -> set[str]:
        """What a code host may call this repository. A root below its top has other paths there, and so none."""
        root = self.index.workspace.root
        if not in_repository(root):
            return {root.name.lower()}
        remotes = git(root, "config", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1)).decode(errors="replace").lower()
        names = re.findall(r"(?m)([\w.-]+?)(?:\.git)?/?$", remotes)
        return set() if Repository(root).place else {root.name.lower(), *names}

    def only_namesake(self, path: str) -> str:
        namesakes = self.endings.get(posixpath.basename(path), [])
        return namesakes[0] if len(namesakes) == 1 else ""

    def ending_with(self, path: str) -> list[str]:
        return [it for it in self.endings.get(posixpath.basename(path), ()) if f"/{it}".endswith(f"/{path}")]

    @cached_property
    def _submodules(self) -> list[str]:
        listed = self.index.source(".gitmodules") if ".gitmodules" in self.index.files else ""
        return re.findall(r"(?m)^\s*path *= *(.+)", listed)

    def has(self, path: str) -> bool:
        """What lies outside the root, in a submodule, or in a folder that is not read, cannot be told."""
        if path in self.paths or path == "." or f"{path}/".startswith("../"):
            return True
        above = next((it for it in folders_above(path) if it in self.paths), "")
        folder = self.index.catalog.listing.get(os.fsencode(f"{above}/"))
        is_unread = above and above not in self.index.files and (not folder or b"" in folder.skipped)
        if is_unread or any(is_under(path, it) for it in self._submodules):
            return True
        return self._rules.ignores(path) or self._rules.ignores(f"{path}/")


def missing_paths(tree: Tree, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    """Prose gives a path from the root, from its own folder, or from one that it has in mind."""
    missing, paths = {}, [it for it in mentions if it.kind == "path"]
    made = {(it.line.path, it.text) for it in paths if _TO_BE_MADE.search(it.line.text.partition(it.text)[0])}
    for mention in (it for it in paths if (it.line.path, it.text) not in made):
        path = posixpath.normpath(mention.text).lstrip("/")
        meant = [posixpath.normpath(posixpath.join(start, path)) for start in folders_above(mention.line.path)]
        if not (tree.ending_with(path.lstrip("./")) or tree.ending_with(path) or any(map(tree.has, meant))):
            missing[mention] = path, meant
    spelt = _spelt_in_code(tree.index, {path for path, _ in missing.values()})
    for mention, (path, meant) in missing.items():
        if path in spelt or (
            mention.text.startswith("/") and not any(posixpath.dirname(it) in tree.paths for it in meant)
        ):
            continue  # a file that the program reads or writes, or one of the system's
        now, is_certain = tree.only_namesake(path), _is_plainly_ours(tree, mention, path, meant)
        yield Suspect(mention, f"there is no `{mention.text}`", is_certain, paths=(*meant, f"/{path}"), now=now)


def _spelt_in_code(index: Index, paths: set[str]) -> set[str]:
    files = [file.path for file in index.files.values() if not is_prose(file.path)]
    text = "\n".join(index.texts(files, "|".join(map(escaped, paths)))) if paths else ""
    return {path for path in paths if path in text and re.search(rf"{re.escape(path)}(?![\w-])", text)}


def _is_plainly_ours(tree: Tree, mention: Mention, path: str, meant: list[str]) -> bool:
    """And not an example, a reader's own file, or one that is yet to be made."""
    line, name = mention.line, posixpath.basename(path)
    if "/" not in path or PLACEHOLDER.search(path) or _NOT_YET.search(line.context) or mention.text.startswith("/"):
        return False
    is_a_file = has_source_extension(name)
    if gives_instructions(line.path):
        is_in_a_folder = any(it.removesuffix(path.partition("/")[2]).rstrip("/") in tree.paths for it in meant)
        return is_a_file or (is_in_a_folder and mention.text.endswith("/"))
    if line.block is not None and not line.text.lstrip("$ ").startswith(mention.text):
        return False  # in a manual, a command's arguments are examples
    siblings = {
        posixpath.splitext(it)[1] for own in meant for it in tree.index.files_under(posixpath.dirname(own) or own)
    }
    return is_a_file and posixpath.splitext(name)[1] in siblings and not path.startswith(".")

"""What may be shown of the past: only what the index would have held, by today's rules and by those of its time."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ctxe.analysis import commits
from ctxe.analysis.commits import LINK, MOST_PATHS, RAW, SUBMODULE, Stored
from ctxe.analysis.repositories import Repository
from ctxe.indexing.ignore import MAX_RULE_BYTES, OWN_RULES, Layer, Rules
from ctxe.indexing.notebooks import notebook_source
from ctxe.indexing.patterns import matcher
from ctxe.indexing.scan import IgnoreRules
from ctxe.indexing.skips import skipped_by_content, skipped_by_name
from ctxe.indexing.text import decode, split_lines
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS, language_of
from ctxe.roots.git import git

MOST_HOPS = 8  # of links, and of renames


@dataclass(frozen=True)
class Skipped:
    reason: str  # a key of skips.REASONS

    @property
    def is_private(self) -> bool:
        return self.reason in ("ignored", "secret", "excluded")


class Visibility:
    """It needs no open index once it is made."""

    def __init__(self, index: Index) -> None:
        self.workspace, self.files, self.attributes = index.workspace, index.files, index.attributes
        self.max_bytes = index.settings.index.max_file_bytes
        self._rules = IgnoreRules(index.workspace.root)
        self._known: dict[str, bool] = {}

    def shows(self, path: str) -> bool:
        """By today's rules alone."""
        if path not in self._known:
            self._known[path] = path in self.files or self._is_public(path)
        return self._known[path]

    def _is_public(self, path: str) -> bool:
        steps, place = path.split("/"), self.workspace.root / path
        if not self.workspace.contains(path) or {"", ".", "..", ".git"} & set(steps):
            return False
        reason = skipped_by_name(os.fsencode(steps[-1]))
        if reason == "secret" or (not reason and os.path.isfile(place)):
            return False  # one that is there and is not indexed has been skipped, perhaps for what it holds
        if not self.attributes.activates(self.attributes.classify(path), "index"):
            return False
        return not self._rules.ignores(f"{path}/" if os.path.isdir(place) else path)

    def shown(self, repository: Repository, versions: Sequence[Stored]) -> set[Stored]:
        """Those of these versions, the oldest last, that no rule hides or hid."""
        versions = [it for it in versions if self.shows(repository.from_root(it.path))]
        ignored = _ignored_then(repository, versions)
        versions = [it for it in versions if it not in ignored]
        gone = [it for it in versions if repository.from_root(it.path) not in self.files and it.mode != SUBMODULE]
        later = self._hidden_later(repository, {it.path for it in gone}, gone[-1].commit) if gone else set()
        return {it for it in versions if it.path not in later}

    def texts(self, repository: Repository, versions: Collection[Stored]) -> dict[Stored, str | Skipped]:
        """Each version's text as the index would read it. Check them with shown() first."""
        texts: dict[Stored, str | Skipped] = {}
        for version in versions:
            name = os.fsencode(posixpath.basename(version.path))
            if reason := "symlink" if version.mode == LINK else skipped_by_name(name):
                texts[version] = Skipped(reason)
        rest = [it for it in versions if it not in texts]
        blobs = commits.contents(repository.folder, (it.blob for it in rest), self.max_bytes)
        return texts | {it: self._as_indexed(repository.from_root(it.path), blobs.get(it.blob)) for it in rest}

    def _as_indexed(self, path: str, data: bytes | None) -> str | Skipped:
        if data is None:
            return Skipped("too_large")
        if (text := decode(data)) is None:
            return Skipped("binary")
        if not self.attributes.activates(self.attributes.classify(path, text), "index"):
            return Skipped("excluded")
        text, extension = (path.endswith(".ipynb") and notebook_source(text)) or (text, "")  # without its outputs
        language = language_of(path + extension, text)
        if reason := skipped_by_content(text, split_lines(text), is_code=language in GRAMMARS):
            return Skipped(reason)
        return text

    def _hidden_later(self, repository: Repository, paths: set[str], since: str, hops: int = MOST_HOPS) -> set[str]:
        """Those of these files that were ignored by the time that they went, or that went to a hidden place."""
        leavings = [(old, new) for old, new in _leavings(repository, paths, since) if old.path in paths]
        hidden = {it.path for it in _ignored_then(repository, [old for old, _ in leavings])}
        moves = [(old.path, new) for old, new in leavings if new and old.path not in hidden]
        closed = {new for _, new in moves if not self.shows(repository.from_root(new))}
        if onwards := {new for _, new in moves if repository.from_root(new) not in self.files} - closed - paths:
            closed |= self._hidden_later(repository, onwards, since, hops - 1) if hops else onwards
        while more := {old for old, new in moves if new in closed | hidden} - hidden:
            hidden |= more
        return hidden


def _leavings(repository: Repository, paths: set[str], since: str) -> Iterable[tuple[Stored, str]]:
    """The last version of each file that went after a commit, and where it went, if anywhere."""
    folder = repository.folder
    # A partial clone lacks the contents that would show an edited file to be the same one.
    options = ("--diff-filter=DR", "--find-renames=100%" if repository.is_partial else "--find-renames")
    selection = [repository.from_folder(path) for path in sorted(paths)] if len(paths) <= MOST_PATHS else []
    log = commits.log(folder, *options, "--full-diff", f"{since}..HEAD", "--", *selection)
    staged = git(folder, "diff", "--cached", *RAW, *options, "HEAD", "--").decode(errors="replace")
    for entry in (*(it for commit in log for it in commit.entries), *commits.entries_in(staged, "HEAD", "")):
        if entry.old:
            yield entry.old, entry.new.path if entry.new else ""
    # Moved with no `git mv`, a file is known only by its name.
    unstaged = commits.listed(folder, "HEAD", sorted(paths)).values()
    by_name = {posixpath.basename(path): repository.place + path for path in (repository.untracked if unstaged else ())}
    for version in unstaged:
        yield version, by_name.get(posixpath.basename(version.path), "")


def _ignored_then(repository: Repository, versions: Iterable[Stored]) -> set[Stored]:
    """Those that a .ctxeignore of their own commit ignores. A .gitignore has no say over a tracked file."""
    by_commit = defaultdict(list)
    for version in versions:
        by_commit[version.commit].append(version)
    ignored = set()
    for commit, own in by_commit.items():
        layers = _layers(repository, commit, {folder for it in own for folder in _folders_above(it.path)})
        for version in own if layers else ():
            folders, rules = _folders_above(version.path), Rules()
            for folder, below in zip(folders, [*folders[1:], version.path], strict=True):
                rules = Rules((layers[folder], *rules.own)) if folder in layers else rules
                # As on disk, the repository around a root cannot ignore the root itself.
                if rules.ignored_by(below) and not repository.place.startswith(below):
                    ignored.add(version)
    return ignored


def _folders_above(path: str) -> list[str]:
    return ["", *(path[: at + 1] for at, character in enumerate(path) if character == "/")]


def _layers(repository: Repository, commit: str, folders: set[str]) -> dict[str, Layer]:
    wanted, layers = {folder: folder + OWN_RULES for folder in folders}, {}
    for _ in range(MOST_HOPS):
        found = commits.listed(repository.folder, commit, sorted(set(wanted.values())))
        blobs = commits.contents(repository.folder, (it.blob for it in found.values()), MAX_RULE_BYTES)
        links = {}
        for folder, path in ((folder, path) for folder, path in wanted.items() if path in found):
            text = decode(blobs.get(found[path].blob, b"*")) or ""  # rules that cannot be read hide everything
            if found[path].mode != LINK:
                layers[folder] = Layer(path, folder, matcher(text.split("\n"), inherit=False))
            elif not (target := posixpath.normpath(posixpath.join(posixpath.dirname(path), text))).startswith(
                ("/", "../")
            ):
                links[folder] = target
        wanted = links
    return layers

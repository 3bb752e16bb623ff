"""Ignore rules: git's, in git's order, with .ctxeignore above them."""

import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ctxe.indexing.patterns import Matcher, matcher
from ctxe.indexing.stamps import printable, read_regular, stamp_of
from ctxe.indexing.terms import digest
from ctxe.indexing.text import decode
from ctxe.roots.git import git
from ctxe.roots.workspace import NOTES_FOLDER, Workspace
from ctxe.roots.worktrees import git_folder_of_linked, top_of, twins
from ctxe.system.errors import CtxeError

# The weakest rules: `!node_modules/` in any ignore file takes one back.
BUILT_IN = ("node_modules/", "bower_components/", "__pycache__/", ".tox/", ".gradle/", ".DS_Store", "*.sw[op]", "*~")
OWN_RULES = ".ctxeignore"
MAX_RULE_BYTES = 2_000_000


@dataclass(frozen=True)
class Layer:
    origin: str
    base: str  # the absolute folder that its patterns start from, ending with a slash
    matches: Matcher


@dataclass(frozen=True)
class Rules:
    """The rules in force in one folder, each list strongest first."""

    own: tuple[Layer, ...] = ()
    gits: tuple[Layer, ...] = ()
    tracked: frozenset[str] = frozenset()  # ignored files that git tracks all the same, and their folders
    closed: bool = False  # the folder is ignored, and entered only for such files
    digest: int = 0
    inputs: tuple[tuple[bytes, int], ...] = ()  # the stamped files that this folder added to its parent's rules
    twins: tuple[bytes, ...] = ()  # this folder in the other worktrees whose own rules hold here too

    def ignored_by(self, path: str, *, by_git: bool = False) -> str:
        """The origin of the rule that leaves out an absolute path, or "". A folder's path ends with a slash."""
        if not by_git:
            if f"/{NOTES_FOLDER}/" in path:
                return "ctxe's rule that a note is never evidence"
            if verdict := _first_match(self.own, path):
                return verdict[0] if verdict[1] else ""
            if path in self.tracked and not _built_in("").matches(path.rstrip("/").rpartition("/")[2] + "/"):
                return ""
        if self.closed:
            return "the rule that ignores its folder"
        verdict = _first_match(self.gits, path)
        return verdict[0] if verdict and verdict[1] else ""


def _first_match(layers: tuple[Layer, ...], path: str) -> tuple[str, bool] | None:
    for layer in layers:
        if (ignored := layer.matches(path[len(layer.base) :])) is not None:
            return layer.origin, ignored
    return None


@cache
def _built_in(base: str) -> Layer:
    return Layer("ctxe's built-in rules", base, matcher(BUILT_IN, inherit=False))


def spelled(folder: bytes) -> str:
    """An absolute folder as the rules spell it."""
    return printable(folder).replace(os.sep, "/").rstrip("/") + "/"


def root_rules(root: bytes) -> Rules:
    """The rules of the workspace's root. Inside a repository, those of the folders above it count too."""
    folder = Path(os.fsdecode(root))
    top = next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), folder)
    chain = [os.fsencode(above) for above in reversed((folder, *folder.parents)) if above.is_relative_to(top)]
    rules, inputs = Rules(gits=(_built_in(spelled(chain[0])),)), list[tuple[bytes, int]]()
    others = _ruling_worktrees(folder)
    for above in chain:
        if above != chain[0] and rules.ignored_by(spelled(above)):
            # The user asked for this folder by name, so the repository that ignores it has no say.
            return rules_below(Rules(gits=(_built_in(spelled(root)),)), root)
        rules = rules_below(rules, above, watch_absent=above != root, twins=others if above == chain[0] else None)
        inputs += rules.inputs
    return replace(rules, inputs=tuple(inputs))


def _ruling_worktrees(root: Path) -> tuple[bytes, ...]:
    """A new worktree lacks an untracked .ctxeignore, so it obeys the main worktree's, and the indexed one's."""

    def rules_here(other: Workspace) -> bool:
        is_main = not git_folder_of_linked(top_of(str(other.root)))
        return is_main or (other.registered and other.allowed_by == other.root)

    return tuple(os.fsencode(top_of(other)) for other in twins(str(root)) if rules_here(Workspace(Path(other))))


def rules_below(
    parent: Rules, folder: bytes, *, watch_absent: bool = False, twins: tuple[bytes, ...] | None = None
) -> Rules:
    """The rules in force in folder, given those of its parent."""
    base = spelled(folder)
    own, gits, tracked = parent.own, parent.gits, parent.tracked
    closed = base in tracked and not _first_match(own, base) and bool(parent.ignored_by(base, by_git=True))
    inputs: list[tuple[bytes, int]] = []
    texts: list[str] = []

    def layer(path: bytes, *, watch: bool, follow: bool = False) -> tuple[Layer, ...]:
        if follow and os.path.islink(path):
            inputs.append((path, stamp_of(path)))
            path, watch = os.path.realpath(path), True
        if (exists := os.path.lexists(path)) or watch:
            inputs.append((path, stamp_of(path)))
        data = read_regular(path, MAX_RULE_BYTES) if exists else None
        if not (text := decode(data) if isinstance(data, bytes) else None):
            return ()
        texts.append(f"{printable(path)}\n{text}")
        return (Layer(printable(path), base, matcher(text.split("\n"), inherit=False)),)

    if os.path.lexists(os.path.join(folder, b".git")):  # a repository obeys none of the git rules around it
        excludes, watched, tracked = _repository(folder, base, inputs)
        gits = (*(found for path in excludes for found in layer(path, watch=True, follow=True)), _built_in(base))
        closed = False
        inputs += [(path, stamp_of(path)) for path in watched]
        texts += [base, *sorted(tracked)]
    gits = layer(os.path.join(folder, b".gitignore"), watch=watch_absent) + gits
    if twins is None:
        twins = tuple(os.path.join(above, os.path.basename(folder.rstrip(b"/"))) for above in parent.twins)
    for place in (*twins, folder):
        path = os.path.join(place, os.fsencode(OWN_RULES))
        _refuse_if_unreadable(path)
        own = layer(path, watch=watch_absent or place != folder, follow=True) + own
    combined = digest(repr((parent.digest, texts)).encode()) if texts else parent.digest
    return Rules(own, gits, tracked, closed, combined, tuple(inputs), twins)


def _refuse_if_unreadable(path: bytes) -> None:
    """Going on without its rules would index what they hide."""
    if os.path.isfile(path) and not isinstance(read_regular(os.path.realpath(path), MAX_RULE_BYTES), bytes):
        problem = f"{printable(path)} cannot be read, or is over {MAX_RULE_BYTES:,} bytes, so its rules cannot be kept."
        raise CtxeError("INVALID_CONFIG", f"{problem} Fix its permissions, or shorten it.")


def _repository(
    folder: bytes, base: str, inputs: list[tuple[bytes, int]]
) -> tuple[list[bytes], list[bytes], frozenset[str]]:
    """A repository's exclude files, the config files that name them, and the ignored paths that it tracks."""
    where = Path(os.fsdecode(folder))
    home = os.fsencode(Path.home())
    user = os.path.join(os.fsencode(os.environ.get("XDG_CONFIG_HOME", "")) or os.path.join(home, b".config"), b"git")
    chosen = b""
    try:
        chosen = git(where, "config", "--path", "core.excludesFile", ok=(0, 1)).strip()  # this needs no repository
        asked = ("--git-path", "info/exclude", "--git-path", "config", "--git-path", "index")
        exclude, config, index = (os.path.join(folder, line) for line in git(where, "rev-parse", *asked).splitlines())
        inputs.append((index, stamp_of(index)))
        listed = git(where, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard", timeout_s=120)
    except (CtxeError, ValueError):
        # No git, or a repository that it refuses to open: the rules that need no git still hold.
        exclude, config, listed = os.path.join(folder, b".git/info/exclude"), b"", b""
    tracked = set()
    for name in filter(None, listed.split(b"\0")):
        steps = printable(name).split("/")
        tracked.add(base + "/".join(steps))
        tracked.update(base + "/".join(steps[:depth]) + "/" for depth in range(1, len(steps)))
    configs = [config, os.path.join(home, b".gitconfig"), os.path.join(user, b"config")]
    excludes = [exclude, os.path.join(folder, chosen) if chosen else os.path.join(user, b"ignore")]
    return excludes, [os.path.realpath(path) for path in configs if path], frozenset(tracked)

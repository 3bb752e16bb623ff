"""Commits and their hunks, as they may be shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ctxe.analysis.commits import SUBMODULE, Entry, Stored
from ctxe.analysis.repositories import Repository
from ctxe.analysis.visibility import Skipped, Visibility
from ctxe.indexing.skips import REASONS
from ctxe.origins.hunks import Text, hunks_of


@dataclass(frozen=True)
class Patch:
    """What happened to one file. A path is empty on the side where the file does not exist."""

    old_path: str
    new_path: str
    hunks: list[str]  # each starts with its @@ line

    @property
    def path(self) -> str:
        return self.new_path or self.old_path

    @property
    def status(self) -> str:
        if not self.old_path:
            return "added"
        if not self.new_path:
            return "deleted"
        return "changed" if self.old_path == self.new_path else f"renamed from {self.old_path}"


@dataclass(frozen=True)
class Commit:
    id: str
    time: int
    date: str
    author: str
    message: str
    patches: list[Patch]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def patches_of(visibility: Visibility, repository: Repository, entries: Sequence[Entry]) -> dict[Entry, Patch]:
    """With their hunks. One that is private for what it holds is left out."""
    texts = visibility.texts(repository, [side for it in entries for side in it.sides if side.mode != SUBMODULE])
    private = {version for version, text in texts.items() if isinstance(text, Skipped) and text.is_private}
    return {it: named(repository, it, _hunks(it, texts)) for it in entries if private.isdisjoint(it.sides)}


def named(repository: Repository, entry: Entry, hunks: Sequence[str] = ()) -> Patch:
    old, new = (repository.from_root(side.path) if side else "" for side in (entry.old, entry.new))
    return Patch(old, new, list(hunks))


def _hunks(entry: Entry, texts: Mapping[Stored, str | Skipped]) -> list[str]:
    sides = []
    for side in (entry.old, entry.new):
        text = "" if not side else f"Submodule at {side.blob[:10]}" if side.mode == SUBMODULE else texts[side]
        if isinstance(text, Skipped):
            return [f"(not shown: {REASONS[text.reason].partition(':')[0]})"]
        sides.append(Text.of(side.path if side else "", text))
    return hunks_of(sides[0], sides[1], entry.ranges)

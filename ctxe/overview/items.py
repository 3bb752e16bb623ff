"""One thing that an overview says, and the files in which such things are looked for."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.models import gate
from ctxe.store.rows import Match
from ctxe.system.terminal import one_line

LONGEST = 90  # characters of a quoted line
# What builds, checks or documents a product is not a part of it.
_TOOLING = re.compile(
    r"(?i)(?:^|/)(?:\.[\w-]+|docs?|website|scripts?|hack|tools|tooling|contrib|ci|e2e[\w-]*|[\w.-]*tests?|testing|"
    r"testutils?|mocks?|benchmarks?|fixtures|migrations?|gen)/"
)
COMPOSE = re.compile(r"(?:^|/)(?:docker-)?compose[\w.-]*\.ya?ml$")


@dataclass(frozen=True)
class Item:
    name: str
    detail: str
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.name}{': ' * bool(self.detail)}{self.detail} ({self.path}:{self.line})"


def first_of_each(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[Item]:
    found: dict[Hashable, Item] = {}
    for item in items:
        found.setdefault(key(item), item)
    return list(found.values())


def is_product(index: Index, path: str) -> bool:
    below = path.removeprefix(index.workspace.scope).lstrip("/")
    return index.files[path].attribute == PRODUCTION and not _TOOLING.search(below)


def in_the_code(index: Index, pattern: str) -> list[Match]:
    """The product's own lines that match, comments aside."""
    found = (it for it in index.grep(pattern) if index.files[it.path].language in GRAMMARS)
    return [it for it in found if is_product(index, it.path) and not re.match(r"\s*(?://|#(?!\[)|/?\*)", it.text)]


def lines_of_files(index: Index, name: re.Pattern[str]) -> Iterator[tuple[str, list[str]]]:
    """The product's files with such a name, those nearest the root first."""
    paths = [path for path in index.files if name.search(path) and is_product(index, path)]
    return ((path, index.lines(path)) for path in sorted(paths, key=lambda path: (path.count("/"), len(path), path)))


def quoted(text: str, path: str) -> str:
    """A piece of a file, for a line of the overview."""
    return "`" + one_line(" ".join(gate.file_text(text, path).split()), LONGEST).replace("`", "'") + "`"

"""One reason to think that a file should have changed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ctxe.indexing.view import Index
from ctxe.query.grep import escaped
from ctxe.syntax import resources

MOST_LINES, LONGEST_LINE = 150, 300

Kind = Literal["sibling", "leftover", "same edit", "twin", "undefined", "history"]
_KEEPS_THE_PAST = re.compile(
    r"(?i)(?:^|/)(?:change(?:s|log)|history|news|releases?(?:[-_]?notes)?|migrations?)(?:[./]|$)|\.(?:lock|sum|svg|po)$|-lock\."
)


@dataclass(frozen=True)
class Clue:
    kind: Kind
    path: str
    line: int  # to copy from, or to put right
    strength: float  # from 0 to 1
    why: str


def is_kept_current(index: Index, path: str) -> bool:
    """Whether a change is expected to bring this file along. The tests to run are listed on their own."""
    is_translated = resources.channel_of(path) == "translation" and resources.is_another_language(path)
    is_written_here = index.files[path].attribute not in ("test", "generated", "vendored")
    return is_written_here and not is_translated and not _KEEPS_THE_PAST.search(path)


def untouched_with_lines(index: Index, lines: Iterable[str], changed: frozenset[str]) -> dict[str, dict[str, int]]:
    """For each of the first of these lines, the untouched files that have it whole, and where."""
    wanted = [line for line in dict.fromkeys(lines) if len(line) <= LONGEST_LINE and line.isprintable()][:MOST_LINES]
    places: dict[str, dict[str, int]] = {}
    for match in index.grep("|".join(map(escaped, wanted))) if wanted else ():
        if match.text.strip() in wanted and match.path not in changed and is_kept_current(index, match.path):
            places.setdefault(match.text.strip(), {}).setdefault(match.path, match.line)
    return places

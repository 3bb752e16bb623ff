"""What a change took out of the files that it touched, and left in others: a name, or a whole line."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ctxe.analysis.changes import Change
from ctxe.analysis.omissions.clues import Clue, is_kept_current, untouched_with_lines
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.grep import escaped
from ctxe.query.spellings import WORD

MOST_NAMES = 150
MOST_FILES = 5  # what more files have is not on its way out
SHORTEST_LINE = 16
_KEY = re.compile(r"""["']([A-Za-z][\w-]+)["']""")  # an option or a variable, which the code spells as a string
_VERSION = re.compile(r"(?<![\w.])v?[0-9]+\.[0-9]+\.[0-9]+(?![\w.])")


def _dropped(changes: Sequence[Change]) -> Counter[str]:
    kept = {name for change in changes if change.after for name in _names(change.after.text)}
    return Counter(name for change in changes for name in _names("\n".join(change.removed_lines)) - kept)


def _first_lines(index: Index, names: list[str]) -> dict[str, dict[str, int]]:
    """For each name, where each file first has it."""
    places: dict[str, dict[str, int]] = defaultdict(dict)
    for match in index.grep("|".join(map(escaped, names))) if names else ():
        for name in _names(match.text[:2000]).intersection(names):
            places[name].setdefault(match.path, match.line)
    return places


def leftover_clues(index: Index, changes: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    """A name that no touched file has any more. If its definition went too, whatever still has it is wrong."""
    dropped = _dropped(changes)
    gone = {it.name: change.path for change in changes for it in change.removed if it.name in dropped}
    names = sorted(dropped, key=lambda name: (name not in gone, -dropped[name], name))[:MOST_NAMES]
    defined = {symbol.name for symbol in index.graph.named(*names) if symbol.kind != "key"}
    keys = _removed_keys(index, changes)
    for name, lines in _first_lines(index, names).items():
        left = [path for path in lines if path not in changed and is_kept_current(index, path)]
        if name in gone and name not in defined:
            strength, why = 1.0, f"names `{name}`, which was removed from {gone[name]}"
        elif name in keys and not any(_is_code(index, path) for path in lines):
            strength, why = 1.0, f"names `{name}`, which the code no longer has"
        else:
            strength = min(1, 0.3 * dropped[name]) / (len(left) or 1) ** 0.5
            why = f"still has `{name}`, which the change took out of {dropped[name]} other file(s)"
        if name in gone or len(left) <= MOST_FILES:
            yield from (Clue("leftover", path, lines[path], strength, why) for path in left)


def _removed_keys(index: Index, changes: Sequence[Change]) -> set[str]:
    removed = (line for change in changes if _is_code(index, change.path) for line in change.removed_lines)
    return {key for line in removed for key in _KEY.findall(line)}


def _is_code(index: Index, path: str) -> bool:
    file = index.files.get(path)
    return file is not None and file.language in GRAMMARS and file.attribute == PRODUCTION


def same_edit_clues(index: Index, changes: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    """A line that was rewritten in the touched files, and stands as it was in another."""
    edited = [change for change in changes if change.after]
    kept = {line.strip() for change in edited if change.after for line in change.after.text.split("\n")}
    rewritten: dict[str, list[str]] = defaultdict(list)
    for change in edited:
        for line in {line.strip() for line in change.removed_lines} - kept:
            if len(line) >= SHORTEST_LINE:
                rewritten[line].append(change.path)
    most_often_first = sorted(rewritten, key=lambda line: (-len(rewritten[line]), line))
    for line, left in untouched_with_lines(index, most_often_first, changed).items():
        if len(left) <= MOST_FILES:
            strength = min(1, 0.3 * len(rewritten[line])) / len(left) ** 0.5
            why = f"has a line that was changed in {', '.join(sorted(rewritten[line])[:2])}"
            yield from (Clue("same edit", path, number, strength, why) for path, number in left.items())


def _names(text: str) -> set[str]:
    """Those that cannot be everyday words, and version numbers."""
    return {word for word in WORD.findall(text) if len(parts(word)) > 1} | set(_VERSION.findall(text))

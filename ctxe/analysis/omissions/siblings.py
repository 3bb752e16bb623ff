"""A new name has siblings, such as the other members of its enum, and an untouched file has most of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ctxe.analysis.changes import Change, Version
from ctxe.analysis.omissions.clues import Clue, is_kept_current
from ctxe.indexing.view import Index
from ctxe.query.spellings import WORD, key_of, keys_in, spelt_anyhow
from ctxe.store.rows import Match
from ctxe.syntax.definitions import CALLABLE_KINDS

MOST_NEW, MOST_SIBLINGS, REACH = 40, 10, 60  # REACH is in lines
COMMON_CHUNKS, COMMON_FILES = 300, 40  # a name in more is everybody's
FEWEST_SHARED, LEAST_SHARE = 2, 0.5
MOST_ALIKE = 6  # files. More that have all the siblings are translations or the like, and are not kept in step.


@dataclass(frozen=True)
class Family:
    new: str
    path: str
    siblings: tuple[str, ...]  # the nearest first


def sibling_clues(index: Index, changes: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    edited = [change for change in changes if change.before and change.after and is_kept_current(index, change.path)]
    families = [family for change in edited for family in _families(change)][:MOST_NEW]
    lines = spelt_anyhow(index, {name for it in families for name in (it.new, *it.siblings)}, COMMON_CHUNKS)
    places = {key: _by_path(matches) for key, matches in lines.items()}
    for family in families:
        if key_of(family.new) in places:
            yield from _clues(index, family, places, changed)


def _clues(
    index: Index, family: Family, places: Mapping[str, Mapping[str, int]], changed: frozenset[str]
) -> Iterator[Clue]:
    telling = [name for name in family.siblings if 0 < len(places.get(key_of(name), ())) <= COMMON_FILES]
    has_it, holders = places[key_of(family.new)], defaultdict[str, list[str]](list)
    for name in telling:
        for path in places[key_of(name)]:
            holders[path].append(name)
    enough = max(FEWEST_SHARED, LEAST_SHARE * len(telling))
    lacking = [it for it, names in holders.items() if len(names) >= enough and it not in has_it and it not in changed]
    lacking = [path for path in lacking if is_kept_current(index, path)]
    alike = Counter(path.rpartition(".")[2] for path in lacking)
    for path in lacking:
        names = holders[path]
        # Two of two says less than eight of eight, and a name that was there before is not new to the others.
        strength = (len(names) / len(telling)) ** 2 * min(1, (len(names) + 1) / 4)
        strength *= 0.8 ** len(has_it.keys() - changed)
        strength *= 0.3 if alike[path.rpartition(".")[2]] > MOST_ALIKE and not re.search(r"\ben\b", path) else 1
        why = f"has {len(names)} of {len(telling)} siblings of the new `{family.new}`, such as `{names[0]}`"
        yield Clue("sibling", path, places[key_of(names[0])][path], strength, why)


def _families(change: Change) -> Iterator[Family]:
    assert change.before and change.after
    old, seen = set(keys_in(change.before.text)), set[str]()
    for family in (*_of_definitions(change, change.after), *_of_lines(change, change.after, old)):
        key, siblings = key_of(family.new), [name for name in dict.fromkeys(family.siblings) if key_of(name) in old]
        if len(key) > 2 and key not in seen and len(siblings) >= FEWEST_SHARED:
            seen.add(key)
            yield Family(family.new, family.path, tuple(siblings[:MOST_SIBLINGS]))


def _of_definitions(change: Change, after: Version) -> Iterator[Family]:
    """The members of one type or enum."""
    assert change.before
    for new in after.listed:
        owner = new.qualified.rpartition(".")[0]
        if owner and new.qualified not in change.before.definitions:
            others = [it for it in after.listed if it.qualified.rpartition(".")[0] == owner and it.kind == new.kind]
            others = [it for it in others if it.qualified in change.before.definitions]
            yield Family(
                new.name, change.path, tuple(it.name for it in sorted(others, key=lambda it: abs(it.line - new.line)))
            )


def _of_lines(change: Change, after: Version, old: set[str]) -> Iterator[Family]:
    """The rows of one table or list: lines that begin the same way, and differ in the name that comes next."""
    lines = after.text.split("\n")
    in_code = {at for it in after.listed if it.kind in CALLABLE_KINDS for at in range(it.line, it.end_line + 1)}
    for number in sorted(change.added_lines):
        line = lines[number - 1][:400]
        if not (new := next((it for it in WORD.finditer(line) if key_of(it[0]) not in old), None)):
            continue
        before, after_it = line[: new.start()], line[new.end() :].lstrip()[:1]
        is_a_statement = number in in_code and not before.strip() and not line[new.end() :].startswith(": ")
        if is_a_statement or len(WORD.findall(before)) > 4:
            continue
        row = re.compile(
            rf"{re.escape(before)}({WORD.pattern})\s*" + (r"\w" if after_it.isalnum() else re.escape(after_it))
        )
        near = sorted(
            range(max(1, number - REACH), min(len(lines), number + REACH) + 1), key=lambda at: abs(at - number)
        )
        rows = (row.match(lines[at - 1]) for at in near if at not in change.added_lines)
        yield Family(new[0], change.path, tuple(match[1] for match in rows if match))


def _by_path(matches: Sequence[Match]) -> dict[str, int]:
    return {match.path: match.line for match in reversed(matches)}

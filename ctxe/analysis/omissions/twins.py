"""Several touched files got the same edit in the same kind of place, and an untouched file has that place too."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ctxe.analysis.changes import Change
from ctxe.analysis.omissions.clues import Clue, is_kept_current, untouched_with_lines
from ctxe.indexing.view import Index
from ctxe.syntax.definitions import CALLABLE_KINDS

AROUND = 3  # lines on each side of an edit
SHORTEST_LINE, MOST_FILES = 12, 5


def twin_clues(index: Index, changes: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    edited = [it for it in changes if it.before and it.after and is_kept_current(index, it.path)]
    yield from _by_definition(index, edited, changed)
    yield from _by_surroundings(index, edited, changed)


def _by_definition(index: Index, edited: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    """A method of one name in each backend, say."""
    paths: dict[str, set[str]] = defaultdict(set)
    for change in edited:
        for name in change.touched:
            paths[name.rpartition(".")[2]].add(change.path)
    namesakes = defaultdict(list)
    for symbol in index.graph.named(*(name for name, own in paths.items() if len(own) > 1)):
        if symbol.kind in CALLABLE_KINDS and is_kept_current(index, symbol.path):
            namesakes[symbol.name].append(symbol)
    for name, symbols in namesakes.items():
        left = [symbol for symbol in symbols if symbol.path not in changed]
        why = f"has a `{name}` too, which changed in {', '.join(sorted(paths[name])[:3])}"
        strength = (len(paths[name]) / (len(paths[name]) + len(left))) ** 2
        yield from (Clue("twin", it.path, it.line, strength, why) for it in left[: MOST_FILES + 1])


def _by_surroundings(index: Index, edited: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    beside: dict[tuple[str, str], set[str]] = defaultdict(set)  # the files in which a new line is near an old one
    for change in edited:
        assert change.after
        lines = dict(enumerate((line.strip() for line in change.after.text.split("\n")), 1))
        for number in sorted(change.added_lines)[:500]:
            for near in range(number - AROUND, number + AROUND + 1):
                if (
                    near not in change.added_lines
                    and min(len(lines.get(near, "")), len(lines[number])) >= SHORTEST_LINE
                ):
                    beside[lines[number], lines[near]].add(change.path)
    repeated = {pair: paths for pair, paths in beside.items() if len(paths) > 1}
    holders = untouched_with_lines(index, [line for pair in repeated for line in pair], changed)
    votes = Counter(path for _, old in repeated for path in holders.get(old, ()))
    for (new, old), paths in repeated.items():
        left = {path: line for path, line in holders.get(old, {}).items() if path not in holders.get(new, ())}
        why = f"has the line beside which {', '.join(sorted(paths)[:2])} got `{new[:60].replace('`', '')}`"
        for path, line in left.items() if len(left) <= MOST_FILES else ():
            strength = len(paths) / (len(paths) + len(left)) * (1 if votes[path] > 1 else 0.6)
            yield Clue("twin", path, line, strength, why)

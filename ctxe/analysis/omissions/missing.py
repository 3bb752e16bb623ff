"""Weighing the clues together. Anything that is named for a complete change is noise, so the bar is high."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from ctxe.analysis.changes import Change
from ctxe.analysis.history import commits_touching
from ctxe.analysis.omissions.clues import Clue, Kind, is_kept_current
from ctxe.analysis.omissions.leftovers import leftover_clues, same_edit_clues
from ctxe.analysis.omissions.loose_ends import undefined_clues, unused
from ctxe.analysis.omissions.siblings import sibling_clues
from ctxe.analysis.omissions.twins import twin_clues
from ctxe.indexing.view import Index

# What a clue of full strength is worth. These and the bars were set on real commits with one file taken out.
WEIGHTS: dict[Kind, float] = {
    "undefined": 1,
    "leftover": 1,
    "same edit": 1,
    "sibling": 0.7,
    "twin": 0.6,
    "history": 0.7,
}
# The best file's score must reach the bar, which is lower where the change defines something that nothing uses.
BAR, BAR_WITH_A_LOOSE_END = 0.55, 0.25
LEAST, MOST_MISSING = 0.2, 5


@dataclass(frozen=True)
class Missing:
    path: str
    line: int
    why: str


def missing(index: Index, changes: Sequence[Change], changed: frozenset[str], broken: Container[str]) -> list[Missing]:
    """The likeliest first. changed has every changed path, and broken the files that already have a problem."""
    readers = (undefined_clues, leftover_clues, sibling_clues, same_edit_clues, twin_clues, _history_clues)
    clues = [clue for read in readers for clue in read(index, changes, changed)]
    best: dict[str, dict[Kind, Clue]] = defaultdict(dict)
    for clue in sorted(clues, key=lambda clue: (-_worth(clue), clue.why)):
        best[clue.path].setdefault(clue.kind, clue)
    scores = {path: 1 - math.prod(1 - _worth(clue) for clue in own.values()) for path, own in best.items()}
    top = max(scores.values(), default=0)
    loose_ends = unused(index, changes) if BAR_WITH_A_LOOSE_END <= top < BAR else []
    if top < BAR and not loose_ends:
        return []
    paths = sorted((it for it in scores if scores[it] >= LEAST and it not in broken), key=lambda it: (-scores[it], it))
    return [_explained(list(best[path].values()), loose_ends) for path in paths[:MOST_MISSING]]


def _worth(clue: Clue) -> float:
    return WEIGHTS[clue.kind] * clue.strength


def _explained(clues: list[Clue], loose_ends: list[str]) -> Missing:
    line = next((clue.line for clue in clues if clue.kind != "history"), 1)
    reasons = [clue.why for clue in clues[:2]] + [f"nothing uses the new `{name}`" for name in loose_ends[:1]]
    return Missing(clues[0].path, line, "; ".join(reasons))


def _history_clues(index: Index, changes: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    edited = [it.path for it in changes if it.before and it.after and is_kept_current(index, it.path)]
    commits = commits_touching(index.workspace, edited) or []
    for path in edited:
        own = [commit for commit in commits if path in commit]
        for other, count in Counter(it for commit in own for it in commit).items():
            if count > 1 and other not in changed and other in index.files and is_kept_current(index, other):
                why = f"changed in {count} of the last {len(own)} commits that changed {path}"
                yield Clue("history", other, 1, count / (len(own) + 2), why)

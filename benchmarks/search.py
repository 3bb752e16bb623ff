"""Search quality in depth, in one process. The suite's score.py gives the headline figure from outside.

search.py halves      NDCG@10 on the corpora that the weights were tuned on, and on the others
search.py ablation    the same with each signal removed, and whether the right definition leads its file
search.py nothing     how often a corpus's own queries, and other corpora's, are called weak
search.py facets      three phrasings against one, and the effect of an off-topic fourth

The score sees only files, so `defines` costs a little there and earns it back in the right definition. `phrase` and
`central` decide cases that the queries lack, a pasted message and a name with several definitions.
It indexes the corpora into CTXE_HOME. CTXE_EMBEDDINGS=off measures without vectors.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

from suite import SUITE, corpus

from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.ranking import Page, search
from ctxe.roots.workspace import Workspace
from ctxe.search import scoring, signals

Case = dict[str, Any]
NAMES = sorted(path.stem for path in (SUITE / "search").glob("*.jsonl"))
HALVES = {"tuning": NAMES[0::2], "held out": NAMES[1::2]}
ASK_NAMES = sorted(path.stem for path in (SUITE / "ask").glob("*.jsonl"))


@cache
def cases(kind: str, name: str) -> list[Case]:
    return [json.loads(line) for line in (SUITE / kind / f"{name}.jsonl").read_text().splitlines()]


@cache
def indexed(name: str) -> Workspace:
    subprocess.run([sys.executable, "-m", "ctxe", "index", corpus(name), "--wait"], check=True, capture_output=True)
    return Workspace(corpus(name).resolve())


def each(names: Sequence[str]) -> Iterator[tuple[str, Index]]:
    for name in names:
        with open_index(indexed(name), load_settings()) as index:
            yield name, index


def ndcg(page: Page, case: Case) -> float:
    from score import ndcg_at_10

    hits = [
        {"path": hit.chunk.path, "start_line": hit.chunk.start_line, "end_line": hit.chunk.end_line}
        for hit in page.hits
    ]
    return float(ndcg_at_10(hits, case["targets"]))


def score(names: Sequence[str], enhance: bool = True) -> float:
    return mean(
        mean(ndcg(search(index, [case["query"]], limit=10, enhance=enhance), case) for case in cases("search", name))
        for name, index in each(names)
    )


def right_definition(enhance: bool = True) -> float:
    """Of the Ask questions with a right file in the top ten: how often that file's first chunk is a right one."""
    right = []
    for name, index in each(ASK_NAMES):
        for case in cases("ask", name):
            wanted = {(target["path"], target["symbol"]) for target in case["targets"]}
            hits = search(index, [case["question"]], limit=10, enhance=enhance).hits
            in_file = [hit.chunk for hit in hits if hit.chunk.path in {path for path, _ in wanted}]
            right += [(chunk.path, chunk.symbol) in wanted for chunk in in_file[:1]]
    return mean(right)


def halves() -> None:
    for half, names in HALVES.items():
        print(f"{half}: {score(names):.3f}")


def ablation() -> None:
    lexical = os.environ.get("CTXE_EMBEDDINGS") == "off"

    def row(label: str, enhance: bool = True) -> None:
        figures = [score(names, enhance) for names in HALVES.values()] + (
            [right_definition(enhance)] if lexical else []
        )
        print(f"| {label} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)

    row("nothing")
    for name in signals.WEIGHTS | signals.NAME_QUERY_WEIGHTS:
        if lexical != ("meaning" in name):
            for_names = dict.fromkeys(signals.NAME_QUERY_WEIGHTS.keys() & {name}, 0)
            with patch.dict(signals.WEIGHTS, {name: 0}), patch.dict(signals.NAME_QUERY_WEIGHTS, for_names):
                row(f"`{name}`")
    if lexical:
        with patch.dict(scoring.CLASS_WEIGHTS, dict.fromkeys(scoring.CLASS_WEIGHTS, 1)):
            row("`file_class`")
        with patch.object(scoring, "REPEAT_DECAY", 1):
            row("`same_file`")
        with patch.object(scoring, "is_weak", lambda *facts: False):
            row("the cut of weak matches")
        row("query enhancement", enhance=False)


def foreign(name: str, count: int) -> list[str]:
    return random.Random(name).sample(
        [it["query"] for other in NAMES if other != name for it in cases("search", other)], count
    )


def nothing() -> None:
    for half, names in HALVES.items():
        own, other = list[bool](), list[bool]()
        for name, index in each(names):
            own += [search(index, [case["query"]]).weak for case in cases("search", name)]
            other += [search(index, [query]).weak for query in foreign(name, 30)]
        print(f"{half}: {mean(own):.1%} of {len(own)} own queries, {mean(other):.1%} of {len(other)} foreign ones")


def facets() -> None:
    """facets.json has two rephrasings of every third held-out query, model-written without sight of the targets."""
    phrasings, rows = json.loads(Path(__file__).with_name("facets.json").read_text()), []
    for name, index in each(list(phrasings)):
        for (line, more), stray in zip(phrasings[name].items(), foreign(name, 30), strict=False):
            case = cases("search", name)[int(line)]
            pages = [search(index, [case["query"], *extra], limit=10) for extra in ([], more, [*more, stray])]
            rows.append([*(ndcg(page, case) for page in pages), pages[2].disjoint[3], mean(pages[1].disjoint)])
    labels = ("one query", "three phrasings", "with an off-topic fourth", "fourth marked disjoint", "real ones marked")
    print(
        len(rows),
        "queries:",
        {label: round(mean(column), 3) for label, column in zip(labels, zip(*rows, strict=True), strict=True)},
    )


if __name__ == "__main__":
    trials: dict[str, Callable[[], None]] = {it.__name__: it for it in (halves, ablation, nothing, facets)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trials", nargs="+", choices=list(trials))
    for wanted in parser.parse_args().trials:
        trials[wanted]()

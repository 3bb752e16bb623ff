"""Refit the weights that rank definitions, and report what they and each signal earn.

fit.py weights     fit both steps on the tuning questions, and write ctxe/query/weights.json
fit.py score       evidence recall and bug localisation, for the tuning and the held-out questions
fit.py ablation    the same on the tuning questions, refitted without each signal of the second step

Each step is a softmax over chunks, fitted to the likelihood of each question's target definitions. The sorts of text
share one set of weights, and each may depart from it at a price. It indexes the corpora into CTXE_HOME.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from suite import SUITE

from ctxe.ask.scout import evidence_order
from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query import matching
from ctxe.query.definitions import Ranking
from ctxe.query.links import rows_of
from ctxe.query.spans import Span
from ctxe.roots.workspace import Workspace
from ctxe.search.corpus import corpus_of

HELD_OUT = {"cleanuparr", "komga", "memos"}  # applications. Every other question is fitted on.
SHARED_PRICE, OWN_PRICE = 0.1, 1.0  # on the squares of the shared weights, and of a sort's departures from them
SET_BY_HAND = {"phrase", "implements", "meaning"}  # these questions, with vectors off, do not vary them
KEPT_ROWS = 800  # of one text's matches, for the first step


@dataclass
class Case:
    suite: str  # apps, facets, ask or issues
    group: str
    root: Path
    question: str
    facets: list[str]
    data: dict[str, Any]


@dataclass
class Example:
    """One question. Its belief is the mean of one softmax for each text."""

    sort: str
    texts: list[tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]]  # signals, prior odds, and targets by rows


@cache
def cases() -> list[Case]:
    from prepare import checkout, corpus, wheel
    from score import load

    found = []
    for file in sorted((SUITE / "apps").glob("*.jsonl")):
        for it in load(file):
            root = checkout(it["repo"], it["commit"])
            found.append(Case("apps", file.stem, root, it["question"], [], it))
            found.append(Case("facets", file.stem, root, it["question"], it["facets"], it))
    for file in sorted((SUITE / "ask").glob("*.jsonl")):
        found += [Case("ask", file.stem, corpus(file.stem), it["question"], [], it) for it in load(file)]
    for it in load(SUITE / "issues" / "django.jsonl"):
        found.append(Case("issues", it["release"], wheel(it["release"]), it["issue"], [], it))
    return sorted(found, key=lambda case: case.root)


@cache
def indexed(root: Path) -> Workspace:
    subprocess.run([sys.executable, "-m", "ctxe", "index", root, "--wait"], check=True, capture_output=True)
    return Workspace(root.resolve())


def rankings(wanted: list[Case]) -> Iterator[tuple[Case, Index, Ranking]]:
    for root, group in groupby(wanted, lambda case: case.root):
        with open_index(indexed(root), load_settings(), graph=True) as index:
            for case in group:
                yield case, index, Ranking(index, case.question, case.facets)


def tuning() -> list[Case]:
    return [case for case in cases() if case.group not in HELD_OUT]


def hits(case: Case, index: Index, rows: np.ndarray) -> np.ndarray:
    """For each target, which of these rows it has. A bug with no changed function has its whole file as the target."""
    targets = case.data["targets"] or [{"path": case.data["path"], "start_line": 1, "end_line": 10**6}]
    spans = [Span(it["path"], it["start_line"], it["end_line"]) for it in targets if it["path"] in index.files]
    return np.array([np.isin(rows, rows_of(index, span)) for span in spans], float).reshape(len(spans), len(rows))


def match_examples(case: Case, index: Index, ranking: Ranking) -> Example:
    texts = []
    for match in ranking.facets or [ranking.whole]:
        rows = match.found.rows
        words = match.signals["text"] + match.signals["file_text"] / 2 + match.signals["name"] / 2
        kept = np.argsort(-(match.belief[rows] ** 0.1 + words))[:KEPT_ROWS]
        odds = matching.prior_odds(corpus_of(index), match.found, rows[kept])
        texts.append(({name: it[kept] for name, it in match.signals.items()}, odds, hits(case, index, rows[kept])))
    return Example("facet" if case.facets else "report" if ranking.sort == "report" else "question", texts)


def context_examples(case: Case, index: Index, ranking: Ranking) -> Example:
    return Example(ranking.sort, [(ranking.signals, ranking.odds, hits(case, index, ranking.rows))])


def fitted(examples: list[Example], names: list[str]) -> dict[str, dict[str, float]]:
    """Gradient descent with Adam's step sizes. Each sort counts as much as any other, however many questions it has."""
    sorts = sorted({it.sort for it in examples})
    counts = {sort: sum(it.sort == sort for it in examples) for sort in sorts}
    tables = [
        [
            (np.column_stack([signals.get(name, 0 * odds) for name in names]), odds, hit)
            for signals, odds, hit in it.texts
        ]
        for it in examples
    ]
    weights, speed, spread = np.zeros((3, 1 + len(sorts), len(names)))  # the first row is shared
    prices = np.array([SHARED_PRICE] + [OWN_PRICE] * len(sorts))[:, None]
    for step in range(1, 201):
        slope = prices * weights
        for example, table in zip(examples, tables, strict=True):
            own = 1 + sorts.index(example.sort)
            slope[[0, own]] -= 40 / counts[example.sort] * likelihood_slope(table, weights[0] + weights[own])
        speed, spread = 0.9 * speed + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights -= 0.2 * (1 - step / 201) * speed / (np.sqrt(spread / (1 - 0.99**step)) + 1e-8)
    return {
        sort: dict(zip(names, (weights[0] + weights[own]).round(2).tolist(), strict=True))
        for own, sort in enumerate(sorts, 1)
    }


def likelihood_slope(table: list[tuple[np.ndarray, np.ndarray, np.ndarray]], weights: np.ndarray) -> np.ndarray:
    shares = []
    for signals, odds, _ in table:
        share = np.exp((scores := signals @ weights + odds) - scores.max())
        shares.append(share / share.sum())
    # The floor keeps a target that no word leads to from bending the weights.
    of_target = sum(hit @ share for (_, _, hit), share in zip(table, shares, strict=True)) + 0.002 * len(table)
    slope = np.zeros(len(weights))
    for (signals, _, hit), share in zip(table, shares, strict=True):
        credit = (1 / of_target) @ hit * share
        slope += (credit - credit.sum() * share) @ signals
    return slope / max(len(of_target), 1) ** 0.5


def figures(ranked: list[tuple[Case, Ranking]]) -> str:
    from issues import score as localised
    from score import evidence_recall

    scores = defaultdict(lambda: defaultdict(list))
    for case, ranking in ranked:
        chunks = [lead.chunk for leads in evidence_order(ranking.leads(), 30_000) for lead in leads]
        evidence = [{key: getattr(it, key) for key in ("path", "start_line", "end_line", "symbol")} for it in chunks]
        if case.suite == "issues":
            for name, found in localised(evidence, case.data).items():
                scores[name][""].append(found)
        else:
            scores[case.suite][case.group].append(evidence_recall(case.root, evidence, case.data["targets"]))
    return "  ".join(f"{name} {mean(map(mean, scores[name].values())):.3f}" for name in sorted(scores))


def fitted_names(step: str) -> list[str]:
    """The signals that the weights file lists for a step. To try another, add it there."""
    return sorted({name for by_signal in matching.weights()[step].values() for name in by_signal} - SET_BY_HAND)


def weights() -> None:
    for step, examples in (("match", match_examples), ("context", context_examples)):
        ranked = [(case, ranking, examples(case, index, ranking)) for case, index, ranking in rankings(tuning())]
        for sort, found in fitted([example for _, _, example in ranked], fitted_names(step)).items():
            matching.weights()[step][sort] |= found
    matching.WEIGHTS_FILE.write_text(json.dumps(matching.weights(), indent=1, sort_keys=True) + "\n")
    print("tuning:", figures([(case, ranking) for case, ranking, _ in ranked]))


def score() -> None:
    ranked = [(case, ranking) for case, _, ranking in rankings(cases())]
    print("tuning:  ", figures([pair for pair in ranked if pair[0].group not in HELD_OUT]))
    print("held out:", figures([pair for pair in ranked if pair[0].group in HELD_OUT]))


def ablation() -> None:
    ranked = [(case, ranking, context_examples(case, index, ranking)) for case, index, ranking in rankings(tuning())]
    names = fitted_names("context")
    for name in ["", *names]:
        kept = [other for other in names if other != name]
        matching.weights()["context"] = fitted([example for _, _, example in ranked], kept)
        print(f"{name or 'nothing':20}", figures([(case, ranking) for case, ranking, _ in ranked]), flush=True)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (weights, score, ablation)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="+", choices=list(jobs))
    for wanted in parser.parse_args().jobs:
        jobs[wanted]()

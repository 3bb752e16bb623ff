"""How many false sentences the check catches, and how many true ones it flags.

    sentences.py [--half tuning|held-out] [--second-reader] [--show]

sentences.jsonl has model-written, model-labelled sentences about the benchmark applications, four true and four false
for each of twelve places in each. Their writer never saw the check. The odd places are for tuning. Each sentence is a
draft of its own. With --second-reader, which needs a model, an application's sentences that passed go in drafts of
twelve, drawn from different places.
"""

import argparse
import json
import os
import random
from collections import Counter, defaultdict
from pathlib import Path

from suite import SUITE, checkout

import ctxe
from ctxe.records.record import FAILED

QUESTION = "How does this work?"
DRAFT_SENTENCES = 12


def applications():
    firsts = (json.loads(file.read_text().partition("\n")[0]) for file in sorted(SUITE.glob("apps/*.jsonl")))
    return {case["repo"].partition("/")[2]: checkout(case["repo"], case["commit"]) for case in firsts}


def claims_of(workspace, draft, **options):
    reply = workspace.ask(QUESTION, draft=draft, refresh=True, **options)
    assert reply.status == "completed", reply.error
    return next(record for record in workspace.records(limit=8) if record.record_id == reply.record_id).claims


def judge(workspace, rows, second_reader):
    for row in rows:
        claims = claims_of(workspace, row["text"])
        worst = next((claim for claim in claims if claim.verdict in FAILED), claims[0] if claims else None)
        row |= {"verdict": worst.verdict, "basis": worst.basis} if worst else {"verdict": "matched", "basis": ""}
        row["pieces"] = len(claims)
    left = [row for row in rows if row["verdict"] == "matched"] if second_reader else []
    random.Random(0).shuffle(left)
    for start in range(0, len(left), DRAFT_SENTENCES):
        batch = left[start : start + DRAFT_SENTENCES]
        claims = claims_of(workspace, "\n\n".join(row["text"] for row in batch), second_reader=True)
        assert len(claims) == sum(row["pieces"] for row in batch)
        for row in batch:
            own, claims = claims[: row["pieces"]], claims[row["pieces"] :]
            for claim in sorted(own, key=lambda claim: claim.verdict in FAILED):
                row |= {"verdict": claim.verdict, "basis": claim.basis}


def report(rows):
    groups = defaultdict(Counter)
    for row in rows:
        for kind in (row["kind"], "all"):
            groups["true" if row["true"] else "false", kind][row["verdict"]] += 1
    for (label, kind), counts in sorted(groups.items()):
        failed, total = sum(counts[verdict] for verdict in FAILED), counts.total()
        print(f"{label:6}{kind:10}failed {failed:3} of {total:3} ({failed / total:6.1%})  {dict(counts.most_common())}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--second-reader", action="store_true")
    parser.add_argument("--show", action="store_true", help="Print each sentence that got the wrong outcome.")
    options = parser.parse_args()
    os.environ["CTXE_EMBEDDINGS"] = "off"
    rows = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()]
    rows = [row for row in rows if row["place"] % 2 == (options.half == "tuning")]
    for name, root in applications().items():
        workspace = ctxe.Workspace(root)
        workspace.index()
        judge(workspace, [row for row in rows if row["app"] == name], options.second_reader)
    for row in rows if options.show else ():
        if (row["verdict"] in FAILED) == row["true"]:
            print(
                f"{'FLAGGED' if row['true'] else 'MISSED'} {row['kind']}: {row['text']} {row['verdict']} {row['basis']}"
            )
    report(rows)


if __name__ == "__main__":
    main()

"""How many sentences the check flags in whole answers whose writer was told none of its rules.

    false_flags.py OUT [--questions FOLDER ...] [--slice ::2] [--show]

OUT is the folder of the suite's `answers.py run OUT grep`. Each answer is sent as a draft, and taken to be true.
"""

import argparse
import json
import os
from collections import Counter
from pathlib import Path

from suite import SUITE, checkout

import ctxe
from ctxe.records.record import FAILED


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--questions", type=Path, nargs="*", default=[SUITE / "apps"])
    parser.add_argument("--slice", default=":", help="Which of the answers, as a Python slice.")
    parser.add_argument("--show", action="store_true", help="Print each flagged sentence.")
    options = parser.parse_args()
    os.environ["CTXE_EMBEDDINGS"] = "off"
    files = [file for folder in options.questions for file in sorted(folder.glob("*.jsonl"))]
    cases = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    cases = [case for case in cases if (options.out / "grep" / f"{case['id']}.json").exists()]
    verdicts, statuses = Counter(), Counter()
    for case in cases[slice(*(int(part) if part else None for part in options.slice.split(":")))]:
        answer = json.loads((options.out / "grep" / f"{case['id']}.json").read_text("utf-8"))["answer"]
        workspace = ctxe.Workspace(checkout(case["repo"], case["commit"]))
        workspace.index()
        reply = workspace.ask(case["question"], draft=answer, refresh=True)
        statuses[reply.diagnostics.evidence_validity.status] += 1
        for claim in workspace.records(limit=1)[0].claims:
            verdicts[claim.verdict] += 1
            if options.show and claim.verdict in FAILED:
                print(f"{case['id']}: {claim.sentence}\n    {claim.verdict}: {claim.basis}")
    flagged = sum(verdicts[verdict] for verdict in FAILED)
    print(f"{flagged} of {verdicts.total()} sentences flagged ({flagged / verdicts.total():.1%}): {dict(verdicts)}")
    print(f"Answers: {dict(statuses)}")


if __name__ == "__main__":
    main()

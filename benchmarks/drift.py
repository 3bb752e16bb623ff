"""Try `ctxe drift` on real history.

drift.py fixes [REPOSITORY ...]   At the parent of each commit of drift_commits.tsv, is a line that it corrected found?
drift.py notes FOLDER REVISION    FOLDER is a checkout with notes. Move it to REVISION, and print each sentence with
                                  what it cites and whether it is reported, as JSON lines, to be labelled.

The repositories must have been mirrored, as the suite's README says. It indexes into CTXE_HOME.
"""

import json
import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from suite import mirror

from ctxe.ask.notes.standing import standing_of
from ctxe.config import load_settings
from ctxe.notes.folder import read_notes
from ctxe.roots.workspace import Workspace

CTXE = [sys.executable, "-m", "ctxe"]


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True).stdout.decode(
        errors="replace"
    )


def move_to(tree: Path, revision: str) -> None:
    """A mirror lacks its largest files, which a plain checkout would stop at."""
    for path in filter(None, git(tree, "ls-files", "-z").split("\0")):
        if not (tree / path).is_dir() or (tree / path).is_symlink():
            (tree / path).unlink(missing_ok=True)
    for folder in sorted((it for it in tree.rglob("*") if it.is_dir() and ".git" not in it.parts), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()
    git(tree, "update-ref", "--no-deref", "HEAD", revision)
    git(tree, "read-tree", "HEAD")
    subprocess.run(["git", "-C", tree, "checkout-index", "-auq"], capture_output=True, check=False)


def fixes(only: list[str]) -> None:
    lines = Path(__file__).with_name("drift_commits.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    outcomes = []
    for repository, own in groupby((row for row in rows if not only or row[0] in only), lambda row: row[0]):
        with tempfile.TemporaryDirectory() as scratch:
            tree = Path(scratch, repository.partition("/")[2])
            git(tree.parent, "clone", "-q", "--shared", "--no-checkout", str(mirror(repository)), tree.name)
            for _, commit, page, stale in own:
                outcomes.append(is_found := found_before(tree, commit, page, stale))
                print("found " if is_found else "missed", repository, commit, page, stale, flush=True)
    print(f"{sum(outcomes)} of {len(outcomes)}")


def found_before(tree: Path, commit: str, page: str, stale: str) -> bool:
    move_to(tree, f"{commit}^")
    hunks = re.findall(r"(?m)^@@ -(\d+)(?:,(\d+))?", git(tree, "show", "-U0", commit, "--", page))
    corrected = {line for first, count in hunks for line in range(int(first), int(first) + int(count or 1))}
    done = subprocess.run([*CTXE, "drift", "--index", "--json", page], cwd=tree, capture_output=True, check=False)
    findings, text = json.loads(done.stdout).get("findings", []), (tree / page).read_text(errors="replace").split("\n")
    return any(it["line"] in corrected and stale in text[it["line"] - 1] for it in findings)


def carry(tree: Path, revision: str) -> None:
    workspace, before = Workspace(tree), git(tree, "rev-parse", "HEAD").strip()
    notes = read_notes(workspace)[0]
    move_to(tree, revision)
    for note in notes:
        standing = standing_of(note, workspace, load_settings(tree))
        for statement in (it for it in standing.statements if it.cover):
            links = [note.links[number] for number in statement.cover]
            row = {"note": note.path, "line": statement.line, "sentence": statement.words, "before": before}
            is_reported = bool(standing.changed_links(statement)) or standing.fails(statement)
            print(json.dumps(row | {"cites": [link.place for link in links], "reported": is_reported}))


if __name__ == "__main__":
    if sys.argv[1] == "fixes":
        fixes(sys.argv[2:])
    else:
        carry(Path(sys.argv[2]).resolve(), sys.argv[3])

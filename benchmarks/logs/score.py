"""How often the statement that wrote a log line comes first.

    python benchmarks/logs/score.py [--lines N] [--misses] SOURCE_FOLDER LOG [SOURCE_FOLDER LOG ...]

produce.sh makes the logs. The truth is the logger's own caller, which is taken out of the line before ctxe sees it.
Each statement gives one line, however often it ran, and the applications take turns in a seeded sample.
"""

import argparse
import os
import random
import re
import tempfile
from collections import Counter
from itertools import zip_longest
from pathlib import Path

from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.query.logs.writers import Writer, writers_of
from ctxe.roots.workspace import Workspace

CALLER = re.compile(r'@@(\S+):(\d+)@@ |"caller":"([^"]+):(\d+)",|caller=(\S+):(\d+) ')
STACK = re.compile(r',"stacktrace":"(?:[^"\\]|\\.)*"')  # it names the caller again
LONGEST_REACH = 3  # lines, from the start of a statement to the one that its logger names


def labelled(root: Path, log: Path) -> tuple[list[tuple[str, int, str]], list[str]]:
    """A line for each caller in the application, with that place. And one for each caller in a library."""
    by_caller: dict[tuple[str, int], list[str]] = {}
    for line in log.read_text(errors="replace").split("\n"):
        if caller := CALLER.search(line):
            path, number = filter(None, caller.groups())
            bare = STACK.sub("", line.replace(caller[0], ""))
            by_caller.setdefault((path.removeprefix(f"{root}/"), int(number)), []).append(bare)
    files = [f"/{path.relative_to(root)}" for path in root.rglob("*.*") if ".venv" not in path.parts]
    chance, own, foreign = random.Random(1), [], []
    for (path, number), lines in sorted(by_caller.items()):
        if any(file.endswith(f"/{path}") for file in files):
            own.append((path, number, chance.choice(lines)))
        else:
            foreign.append(chance.choice(lines))
    chance.shuffle(own)
    return own, foreign


def is_right(writer: Writer, path: str, line: int) -> bool:
    last = min(writer.last_line, writer.first_line + LONGEST_REACH)
    return f"/{writer.chunk.path}".endswith(f"/{path}") and writer.first_line <= line <= last


def score(root: Path, own: list[tuple[str, int, str]], foreign: list[str], show_misses: bool) -> Counter[str]:
    workspace, settings = Workspace(root), load_settings(root)
    update_index(workspace, settings)
    with open_index(workspace, settings) as index:
        found, strays = writers_of(index, [text for _, _, text in own]), writers_of(index, foreign)
    counts = Counter({"lines": len(own), "from libraries": len(foreign), "given a writer": sum(map(bool, strays))})
    for (path, line, text), writers in zip(own, found, strict=True):
        right = [is_right(writer, path, line) for writer in writers]
        counts.update({"first": any(right[:1]), "listed": any(right), "none": not right})
        if show_misses and not any(right[:1]):
            print(f"{path}:{line} {text[:220]}\n    {[f'{it.chunk.path}:{it.first_line}' for it in writers]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="+", type=Path)
    parser.add_argument("--lines", type=int, default=200)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    pairs = zip(options.pairs[::2], options.pairs[1::2], strict=True)
    logs = {root.resolve(): labelled(root.resolve(), log) for root, log in pairs}
    turns = zip_longest(*([(root, line) for line in own] for root, (own, _) in logs.items()))
    sample = [entry for turn in turns for entry in turn if entry][: options.lines]
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CTXE_HOME=home, CTXE_EMBEDDINGS="off")
        for root, (_, foreign) in logs.items():
            counts = score(root, [line for of, line in sample if of == root], foreign, options.misses)
            print(root.name, dict(counts))
            total.update(counts)
    print("all", dict(total))


if __name__ == "__main__":
    main()

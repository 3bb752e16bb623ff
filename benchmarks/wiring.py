"""Print two seeded samples from real applications, for a reader to label.

    python benchmarks/wiring.py [--seed N] [--calls N] [--edges N] FOLDER ...

The first is of client calls in shipping code, each with the handlers that it reaches. They are found by a pattern of
this file's own, so that the calls which ctxe overlooks are drawn too. The second is of all edges that wiring made.
"""

import argparse
import os
import random
import tempfile
from pathlib import Path

from ctxe.config import load_settings
from ctxe.graph.rows import WIRE_KINDS
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.indexing.view import Index
from ctxe.roots.workspace import Workspace

CLIENT_CALL = (
    r"(?i:http|client|axios)\)?\.(?i:get|post|put|patch|delete)[<(]|^\s*\.(?:get|post|put|patch|delete)\(&?url|\bfetch\("
    r"|ServiceClient\.\w+\(|\b(?:api|trpc)\.\w+\.\w+(?:\(|\.(?:use|query|mutat|infinite)\w*[^r]\()|\{% url "
)


def described(index: Index, path: str, line: int, edges: list) -> str:
    targets = index.graph.symbols(each.target for each in edges)
    code = " ".join(each.strip() for each in index.lines(path)[line - 1 : line + 1])[:130]
    reached = [f"{it.confidence} {it.origin} -> {targets[it.target].qualified}" for it in edges]
    return f"{index.workspace.root.name[:8]} {path.rpartition('/')[2]}:{line} {code}\n     {reached[:3] or 'NOTHING'}"


def populations(root: Path) -> tuple[list[str], list[str]]:
    workspace, settings = Workspace(root), load_settings(root)
    update_index(workspace, settings)
    with open_index(workspace, settings, graph=True) as index:
        wires = [it for it in index.graph.references_in(index.files) if it.kind in WIRE_KINDS and it.target]
        calls = [
            described(index, at.path, at.line, [it for it in wires if (it.path, it.line) == (at.path, at.line)])
            for at in index.grep(CLIENT_CALL)
            if index.files[at.path].attribute == "production"
        ]
        return calls, [described(index, it.path, it.line, [it]) for it in wires]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--edges", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CTXE_HOME=home, CTXE_EMBEDDINGS="off")
        calls, edges = zip(*(populations(folder.resolve()) for folder in options.folders), strict=True)
    for title, groups, size in (("Client calls", calls, options.calls), ("Edges", edges, options.edges)):
        population = [each for group in groups for each in group]
        print(f"# {title}: {size} of {len(population)}")
        for number, text in enumerate(random.Random(options.seed).sample(population, min(size, len(population))), 1):
            print(number, text)


if __name__ == "__main__":
    main()

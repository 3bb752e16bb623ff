"""Write out all that the index holds of some repositories, so that two versions of ctxe can be compared.

    python benchmarks/dump.py OUT [--cases] FOLDER ...
    diff -r BEFORE AFTER

Each repository gets a folder in OUT, with a sorted file each for its chunks, symbols, references, wires, relations,
imports and entry points. Places stand for ids. --cases adds the repositories of the tests' cases, side by side as one.
"""

import argparse
import os
import re
import resource
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import asdict

from ctxe.config import load_settings
from ctxe.graph.rows import WIRE_KINDS
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.indexing.view import Index
from ctxe.roots.workspace import Workspace

TESTS = Path(__file__).parent.parent / "tests"
SYMBOL_IDS = ("id", "parent", "primary", "source", "target", "child", "handler")


def tables(index: Index) -> dict[str, Iterable[object]]:
    graph = index.graph
    symbols, references = graph.all_symbols(), graph.references_in(index.files)
    places = {0: ""} | {it.id: f"{it.path}:{it.line}:{it.column} {it.qualified}" for it in symbols}

    def placed(rows: Iterable) -> Iterable[object]:
        return ([places[value] if name in SYMBOL_IDS else value for name, value in asdict(it).items()] for it in rows)

    return {
        "files": ((it.path, it.language, it.attribute, it.lines) for it in index.files.values()),
        "chunks": (
            (
                path,
                it.start_line,
                it.end_line,
                it.symbol,
                it.kind,
                it.signature,
                it.part,
                zlib.crc32(it.content.encode()),
            )
            for path in index.files
            for it in index.chunks_of(path)
        ),
        "symbols": placed(symbols),
        "references": placed(it for it in references if it.kind not in WIRE_KINDS),
        "wires": placed(it for it in references if it.kind in WIRE_KINDS),
        "relations": placed(graph.all_relations()),
        "imports": graph.imports(),
        "entries": placed(graph.entries()),
    }


def cpu_seconds() -> float:
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in used)


def dump(root: Path, out: Path) -> None:
    workspace, settings, start = Workspace(root), load_settings(root), cpu_seconds()
    update_index(workspace, settings)
    with open_index(workspace, settings, graph=True) as index:
        size = sum(each.stat().st_size for each in workspace.state.glob("index-*"))
        print(f"{root.name}: {cpu_seconds() - start:.1f} s of CPU, {size / 1e6:.1f} MB", flush=True)
        out.mkdir(parents=True, exist_ok=True)
        for name, rows in tables(index).items():
            (out / f"{name}.txt").write_text("".join(sorted(f"{row!r}\n" for row in rows)), "utf-8")


def write_cases(root: Path) -> Path:
    for file in TESTS.rglob("*.txt"):
        for case in re.split(r"(?m)^=== .+\n", file.read_text("utf-8"))[1:]:
            folder, pieces = root / f"{zlib.crc32(case.encode()):08x}", re.split(r"(?m)^--- (.+)\n", case)
            for path, text in zip(pieces[1::2], pieces[2::2], strict=True):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, "utf-8")
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--cases", action="store_true")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CTXE_HOME=f"{scratch}/home", CTXE_EMBEDDINGS="off")
        for folder in [*([write_cases(Path(scratch, "cases"))] if options.cases else []), *options.folders]:
            dump(folder.resolve(), options.out / folder.name)


if __name__ == "__main__":
    main()

"""How far cyclomatic complexity agrees with radon, and module imports with grimp.

It needs both: `pip install radon grimp`. Index the corpora first, then run `python benchmarks/metrics.py [CORPUS...]`.

ctxe counts decisions inside an assert or a default argument, and radon skips them. grimp does not enter a folder with
no __init__.py, such as flask/sansio, so it gets a copy with an empty one.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import grimp
from radon.complexity import cc_visit
from suite import corpus

from ctxe.analysis.dependencies import import_graph
from ctxe.analysis.metrics import complexities
from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.roots.workspace import locate

PACKAGES = {"flask-repo": ("src/", "flask"), "django-repo": ("", "django")}
NAMESPACES = {"flask-repo": ["flask/sansio"]}  # grimp skips a folder with no __init__.py, so its copy gets one


def measure(name: str) -> None:
    root, (folder, package) = Path(corpus(name)), PACKAGES[name]
    workspace = locate(str(root))
    with open_index(workspace, load_settings(workspace.root), graph=True) as index:
        paths = [path for path in index.files_under(folder + package) if path.endswith(".py")]
        symbols = index.graph.in_files(*paths)
        known, imports = complexities(index, symbols), import_graph(index, paths)
    ours = {(symbol.path, symbol.line): known.get(symbol.id) for symbol in symbols}
    theirs = {}
    for path in paths:
        blocks = [block for block in cc_visit((root / path).read_text("utf-8")) if hasattr(block, "closures")]
        for block in blocks:
            blocks += block.closures
            theirs[path, block.lineno] = block.complexity
    differing = [(place, ours.get(place), count) for place, count in theirs.items() if ours.get(place) != count]
    print(f"{name}: radon agrees on {len(theirs) - len(differing)} of {len(theirs)} functions", differing[:5])

    def module(path: str) -> str:
        return path.removeprefix(folder).removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    with TemporaryDirectory() as copy:
        for path in paths:
            (file := Path(copy, path.removeprefix(folder))).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes((root / path).read_bytes())
        for namespace in NAMESPACES.get(name, ()):
            Path(copy, namespace, "__init__.py").touch()
        sys.path.insert(0, copy)
        graph = grimp.build_graph(package, cache_dir=None)
    expected = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a) if a != b}
    found = {(module(path), module(target)) for path, targets in imports.items() for target in targets}
    print(f"{name}: grimp agrees on {len(found & expected)} of the {len(found | expected)} edges that either has")
    print("  only ctxe:", sorted(found - expected)[:5], "\n  only grimp:", sorted(expected - found)[:5])


if __name__ == "__main__":
    for each in sys.argv[1:] or PACKAGES:
        measure(each)

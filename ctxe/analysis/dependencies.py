"""How files depend on each other: imports, their cycles, and Martin's package metrics."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from ctxe.graph.rows import REFERENCE_KINDS
from ctxe.graph.walks import routes
from ctxe.indexing.view import Index

Links = Mapping[str, Mapping[str, Counter[str]]]  # user, used, and how many references of each kind


@dataclass(frozen=True)
class Cycle:
    files: list[str]  # each of which leads to every other
    path: list[str]  # a shortest loop through the first of them, which it also ends with


def import_graph(index: Index, paths: Collection[str]) -> dict[str, list[str]]:
    """For each of these files, the others among them that it imports."""
    graph: dict[str, set[str]] = {path: set() for path in sorted(paths)}
    for found in index.catalog.derived(("imports", view_key(index)), index.graph.imports):
        if found.path in graph and found.target in graph and found.target != found.path:
            graph[found.path].add(found.target)
    return {path: sorted(targets) for path, targets in graph.items()}


def view_key(index: Index) -> tuple[str, str]:
    """What a value derived from the graph depends on, beside the edition."""
    return index.workspace.scope, repr(index.settings.attributes)


def file_links(index: Index) -> Links:
    """Imports and bound references between files. Files of one Go or Java package have only the second."""

    def compute() -> Links:
        links: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        edges, files = index.graph.edges("high"), index.catalog.files_by_id
        keep = (edges.source_file != edges.target_file) & (edges.kind != REFERENCE_KINDS.index("import"))
        columns = (edges.source_file, edges.target_file, edges.kind, edges.count)
        for source, target, kind, count in zip(*(column[keep].tolist() for column in columns), strict=True):
            links[files[source].path][files[target].path][REFERENCE_KINDS[kind]] += count
        for path, targets in import_graph(index, index.files).items():
            for imported in targets:
                links[path][imported]["import"] = 1
        return {path: dict(used) for path, used in links.items()}

    return index.catalog.derived(("file links", view_key(index)), compute)


def cycles(graph: Mapping[str, list[str]]) -> list[Cycle]:
    """One for each strongly connected group, largest first (Kosaraju's algorithm)."""
    users: dict[str, list[str]] = {node: [] for node in graph}
    for node, targets in graph.items():
        for target in targets:
            users[target].append(node)
    seen: set[str] = set()
    finished = [node for start in graph for node in _finishing(graph, start, seen)]
    seen.clear()
    groups = [sorted(_finishing(users, start, seen)) for start in reversed(finished)]
    found = [Cycle(group, loop_through(graph, group[0])) for group in groups if len(group) > 1]
    return sorted(found, key=lambda cycle: (-len(cycle.files), cycle.files))


def loop_through(graph: Mapping[str, list[str]], start: str) -> list[str]:
    """A shortest way from start back to it; empty if there is none."""
    return routes(graph, start, len(graph)).get(start, [])


def _finishing(graph: Mapping[str, list[str]], start: str, seen: set[str]) -> Iterator[str]:
    stack = [] if start in seen else [(start, iter(graph[start]))]
    seen.add(start)
    while stack:
        if (target := next((each for each in stack[-1][1] if each not in seen), None)) is None:
            yield stack.pop()[0]
        else:
            seen.add(target)
            stack.append((target, iter(graph[target])))


def ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 2) if whole else None

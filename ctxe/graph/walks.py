"""Walking a graph outwards, nearest first. Every walk over symbols or files is this one, given its own edges."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)
Edge = TypeVar("Edge")


@dataclass(frozen=True)
class Step(Generic[Edge]):
    edge: Edge
    distance: int  # 1 for an edge that leaves a seed
    repeated: bool  # an earlier edge led to the same node


def walk(
    seeds: Iterable[Node],
    edges_from: Callable[[list[Node]], Iterable[Edge]],
    leads_to: Callable[[Edge], Node | None],
    depth: int = sys.maxsize,
    goes_on: Callable[[Edge], bool] = lambda edge: True,
) -> Iterator[Step[Edge]]:
    """Every edge within depth of the seeds.

    edges_from is given a whole level, so that one query serves it. A node is left once, and only if the first edge
    that led to it passes goes_on.
    """
    level = list(dict.fromkeys(seeds))
    seen = set(level)
    for distance in range(1, depth + 1):
        following = []
        for edge in edges_from(level):
            node = leads_to(edge)
            yield Step(edge, distance, repeated=node in seen)
            if node is not None and node not in seen:
                seen.add(node)
                if goes_on(edge):
                    following.append(node)
        if not following:
            return
        level = following


def reached(
    seeds: Iterable[Node], beyond: Callable[[list[Node]], Iterable[Node]], depth: int = sys.maxsize
) -> list[Node]:
    """The seeds, and then each other node within depth. beyond gives the neighbours of a whole level."""
    first = list(dict.fromkeys(seeds))
    return first + [step.edge for step in walk(first, beyond, lambda node: node, depth) if not step.repeated]


def routes(graph: Mapping[str, Iterable[str]], start: str, depth: int) -> dict[str, list[str]]:
    """A shortest route from start to each node that it reaches. start is among them only if a loop leads back."""
    found: dict[str, list[str]] = {}

    def edges_from(level: list[str]) -> list[tuple[str, str]]:
        return [(near, far) for near in level for far in graph.get(near, ())]

    for step in walk([start], edges_from, lambda edge: edge[1], depth):
        near, far = step.edge
        before = [start] if near == start else found[near]
        found.setdefault(far, [*before, far])
    return found

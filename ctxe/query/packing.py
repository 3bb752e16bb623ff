"""Spending a budget on code: what is shown whole, what is only named, and what is left out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ctxe.indexing.view import Index
from ctxe.query.spans import Span
from ctxe.store.rows import Chunk
from ctxe.syntax.definitions import CALLABLE_KINDS

Item = TypeVar("Item")


@dataclass(frozen=True)
class Packed:
    shown: list[Chunk]
    named: list[Chunk]  # the members of a class or file that is too large to show


def size(text: str) -> int:
    """In bytes, with its line break."""
    return len(text.encode()) + 1


def compact(lines: Mapping[int, str]) -> dict[int, str]:
    """Lines with one space for each step of their indentation, which is a fifth of most code."""
    texts = {number: text.expandtabs(4).rstrip() for number, text in lines.items()}
    widths = {number: len(text) - len(text.lstrip()) for number, text in texts.items()}
    steps = sorted({widths[number] for number, text in texts.items() if text})
    return {number: text and " " * steps.index(widths[number]) + text.lstrip() for number, text in texts.items()}


def is_slight(line: str) -> bool:
    """Whether it is blank, or only opens or closes a block that the indentation shows."""
    return not line.strip(" \t{});,")


def within(items: Iterable[Item], size_of: Callable[[Item], float], budget: float, *, skip: bool = False) -> list[Item]:
    """The first items that fit. With skip, one that is too large is passed over, and later ones are still tried."""
    kept = []
    for item in items:
        if (needed := size_of(item)) <= budget:
            kept.append(item)
            budget -= needed
        elif not skip:
            break
    return kept


def first_lines(lines: Iterable[str], budget: int) -> list[str]:
    return within(lines, size, budget)


def shares(demands: Sequence[int], budget: int) -> list[int]:
    """Split a budget evenly. What a small demand does not need goes to the larger ones."""
    granted = [0] * len(demands)
    smallest_first = sorted(range(len(demands)), key=demands.__getitem__)
    for served, at in enumerate(smallest_first):
        granted[at] = min(demands[at], budget // (len(demands) - served))
        budget -= granted[at]
    return granted


def pack_span(index: Index, span: Span, budget: int) -> Packed:
    """A range or a function comes whole. A class or file over the budget gives its own lines, and names its members."""
    chunks = index.chunks_of(span.path, span.start_line, span.end_line)
    has_members = span.whole_file or (span.symbol and span.symbol.kind not in CALLABLE_KINDS)
    if not has_members or sum(size(chunk.content) for chunk in chunks) <= budget:
        return Packed(chunks, [])
    own_name = span.symbol.qualified if span.symbol else ""
    shown = within((chunk for chunk in chunks if chunk.symbol == own_name), lambda chunk: size(chunk.content), budget)
    return Packed(shown, [chunk for chunk in chunks if chunk not in shown])

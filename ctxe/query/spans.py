"""The one way to point at code."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ctxe.graph.rows import Symbol


@dataclass(frozen=True)
class Origin:
    """Where code is from, when that is not the working tree."""

    kind: Literal["revision", "package", "root", "attachment"]
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass(frozen=True)
class Span:
    path: str
    start_line: int
    end_line: int
    symbol: Symbol | None = None  # the definition that these lines are, when they were asked for as one
    whole_file: bool = False
    origin: Origin | None = None

    @classmethod
    def of(cls, symbol: Symbol) -> "Span":
        return cls(symbol.path, symbol.start_line, symbol.end_line, symbol)

    @property
    def lines(self) -> range:
        return range(self.start_line, self.end_line + 1)

    def overlaps(self, other: "Span") -> bool:
        same_file = (self.origin, self.path) == (other.origin, other.path)
        return same_file and self.start_line <= other.end_line and other.start_line <= self.end_line


def runs(lines: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Line numbers as the first and last line of each unbroken run."""
    found: list[tuple[int, int]] = []
    for line in sorted(set(lines)):
        if found and found[-1][1] == line - 1:
            found[-1] = (found[-1][0], line)
        else:
            found.append((line, line))
    return tuple(found)

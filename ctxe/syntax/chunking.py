"""Cutting a file into chunks. They never overlap, and every non-blank line is in one."""

import re
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from ctxe.syntax.chunk_cuts import Cutter
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Definition
from ctxe.syntax.parsing import Parsed, Syntax

_HOLDERS = TYPE_KINDS | {"module"}
_SHORT_KINDS = VALUE_KINDS | {"macro"}
SHORT_VALUE_LINES = 4  # a value no longer than this is packed with the statements around it
_MAX_TITLE = 120
_ONLY_CLOSERS = re.compile(r"(?:[\s})\];,]|\bend\b|#\s*endif\b)*")


class Piece(msgspec.Struct, frozen=True, gc=False):
    start_line: int
    end_line: int
    symbol: str
    kind: str
    signature: str = ""
    part: int = 0
    name: str = ""
    doc: str = ""


def pieces(syntax: Syntax, lines: Sequence[str], parsed: Parsed | None, found: Sequence[Definition]) -> list[Piece]:
    cutter = Cutter(lines, parsed)
    regions = _code_regions(lines, found, cutter) if parsed or found else _sections(syntax.headings(lines), len(lines))
    result: list[Piece] = []
    parts: dict[tuple[str, str], int] = {}
    for region in regions:
        owner = region.symbol, region.signature
        if not region.part:
            parts[owner] = 0
        for start, end in cutter.cut(region.start_line, region.end_line):
            part = parts[owner] if region.symbol else 0
            parts[owner] = part + 1
            doc = "" if part else region.doc
            # The odd lines between a type's members are inside it, and must not rank as the type itself.
            name = "" if part and region.kind in _HOLDERS else region.name
            result.append(Piece(start, end, region.symbol, region.kind, region.signature, part, name, doc))
    return result


def _sections(titles: Sequence[tuple[int, str]], count: int) -> Iterator[Piece]:
    starts = [start for start, _ in titles] + [count + 1]
    yield Piece(1, starts[0] - 1, "", "text")
    for (start, title), following in zip(titles, starts[1:], strict=True):
        title = title.strip()[:_MAX_TITLE]
        yield Piece(start, following - 1, title, "section", name=title)


def _code_regions(lines: Sequence[str], found: Sequence[Definition], cutter: Cutter) -> list[Piece]:
    """Runs of lines, each with the innermost definition that has chunks of its own."""
    owners = [-1] * (len(lines) + 2)
    opened: dict[int, bool] = {-1: True}  # for each definition that owns lines, whether its members may own theirs
    for number, definition in enumerate(found):
        start, end = definition.start_line, min(definition.end_line, len(lines))
        if not opened.get(definition.parent) or (definition.kind in _SHORT_KINDS and end - start < SHORT_VALUE_LINES):
            continue
        if owners[start] != definition.parent:  # it starts on the line where another definition ends
            start = next((line for line in range(start, end + 1) if owners[line] == definition.parent), end + 1)
        if definition.parent >= 0:
            start = max(start, found[definition.parent].line + 1)
        if start <= end:
            owners[start : end + 1] = [number] * (end - start + 1)
            opened[number] = definition.kind not in CALLABLE_KINDS or not cutter.fits(start, end)
    regions: list[Piece] = []
    seen: set[int] = set()
    start = 1
    for line in range(2, len(lines) + 2):
        if line <= len(lines) and owners[line] == owners[start]:
            continue
        owner, text = owners[start], "\n".join(lines[start - 1 : line - 1])
        if regions and _ONLY_CLOSERS.fullmatch(text):
            regions[-1] = replace(regions[-1], end_line=line - 1)
        elif owner < 0:
            regions.append(Piece(start, line - 1, "", "code"))
        else:
            it = found[owner]
            regions.append(Piece(start, line - 1, it.qualified, it.kind, it.signature, owner in seen, it.name, it.doc))
            seen.add(owner)
        start = line
    return regions

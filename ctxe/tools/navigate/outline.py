"""outline: definitions without bodies."""

from itertools import groupby
from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.analysis.outline import heading, outline
from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.fitting import Cut, fit, tail
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import clipped, counted

FRAME_TOKENS = 60  # for the closing line


class Request(BaseRequest, frozen=True, kw_only=True):
    """Show definitions without bodies. For a file: its signatures with their lines. For a folder or the whole
    repository: the most central symbols. Use it on arrival in unfamiliar code, or to choose a file to open."""

    path: Annotated[str | None, Meta(description="A file or folder. Leave it out for the whole repository.")] = None
    focus: Annotated[str | None, Meta(description="A task or query to centre the map on.")] = None
    max_tokens: Annotated[int, Meta(ge=200, le=8000, description="The size of the map.")] = 1500

    def __post_init__(self) -> None:
        if self.focus:
            check_text("focus", self.focus, 2048)


class Entry(msgspec.Struct, omit_defaults=True):
    signature: str
    line: int
    end_line: int
    depth: int = 0

    def __str__(self) -> str:
        span = f"{self.line}-{self.end_line}" if self.end_line > self.line else self.line
        return f"{'  ' * (self.depth + 1)}{self.signature} :{span}"


class Listing(msgspec.Struct):
    path: str
    symbols: list[Entry]


class Reply(BaseReply, kw_only=True):
    files: list[Listing]
    total: int

    def text(self) -> str:
        if not self.total:
            return f"No definitions here. Next: {hint('read_code')} for a file's text, or {hint('find_files')}."
        shown = sum(len(file.symbols) for file in self.files)
        lines = [line for file in self.files for line in (file.path, *map(str, file.symbols))]
        count = counted(self.total, "definition")
        if shown < self.total:
            count = f"{shown} of {count}: narrow path or raise max_tokens for more"
        return "\n".join([*lines, f"{count}. Next: {hint('read_code')} with the names you want."])

    def cuts(self) -> list[Cut]:
        return [tail(self.files, keep=1), *(tail(file.symbols, keep=1) for file in self.files)]


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        return listed(index, index.checked_path(request.path), request.max_tokens - FRAME_TOKENS, request.focus or "")


def listed(index: Index, path: str, max_tokens: int, focus: str = "") -> Reply:
    symbols, total = outline(index, path, max_tokens, focus)
    if not total and path in index.files:
        sections = [chunk for chunk in index.chunks_of(path) if chunk.kind == "section" and not chunk.part]
        entries = [Entry(clipped(chunk.symbol, 80), chunk.start_line, chunk.end_line) for chunk in sections]
        reply = Reply(files=[Listing(path, entries)] if entries else [], total=len(entries))
        fit(lambda: len(reply.text()) > 3 * max_tokens, reply)
        return reply
    files = [Listing(name, _entries(list(group))) for name, group in groupby(symbols, lambda symbol: symbol.path)]
    return Reply(files=files, total=total)


def _entries(symbols: list[Symbol]) -> list[Entry]:
    entries: list[Entry] = []
    around: list[Symbol] = []
    for symbol in symbols:
        while around and not (
            symbol.qualified.startswith(f"{around[-1].qualified}.") and symbol.line <= around[-1].end_line
        ):
            around.pop()
        entries.append(Entry(heading(symbol), symbol.line, symbol.end_line, len(around)))
        around.append(symbol)
    return entries

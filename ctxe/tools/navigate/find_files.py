"""find_files: indexed files by a fuzzy name or a glob."""

from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.query.files import matching_files, matching_skipped
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import Folder, counted, listing, shown_of


class Request(BaseRequest, frozen=True, kw_only=True):
    """Find files by part of their path, even misspelt or abbreviated, or by a glob. Best match first."""

    query: Annotated[str, Meta(description="Text such as `user service`, or a glob such as `src/**/*.{ts,tsx}`.")]
    path: Folder = None
    limit: Annotated[int, Meta(ge=1, le=500, description="Files to list.")] = 30

    def __post_init__(self) -> None:
        check_text("query", self.query, 1024)


class Found(msgspec.Struct):
    path: str
    lines: int


class Reply(BaseReply, kw_only=True):
    files: list[Found]
    total: int
    approximate: bool  # no path holds the text, and these are the nearest

    trimmable = ("files",)

    def text(self) -> str:
        if not self.files:
            return "No indexed file matches. Ignored and binary files are not indexed: see `ctxe status --why PATH`."
        head = "No indexed path holds that text. The nearest" if self.approximate else counted(self.total, "file")
        rows = [f"  {file.path}  {counted(file.lines, 'line')}" for file in self.files]
        return "\n".join(
            [
                f"{head}{shown_of(self.files, self.total)}:",
                *rows,
                f"Next: {hint('outline')} or {hint('read_code')} on one.",
            ]
        )


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings) as index:
        folder = index.checked_path(request.path, or_skipped=True)
        files, approximate = matching_files(index, request.query, folder)
        if skipped := matching_skipped(index, request.query, folder):
            index.notify(
                f"These match, but are too large or too secret to index: {listing(skipped[:10], len(skipped))}."
            )
    listed = [Found(file.path, file.lines) for file in files[: request.limit]]
    return Reply(files=listed, total=len(files), approximate=approximate)

"""One call for an MCP client, as the server and the daemon's worker both make it."""

from collections.abc import Callable, Mapping, Sequence
from threading import Event
from typing import Any

from ctxe.system import hints
from ctxe.tools import table
from ctxe.tools.base import Tool
from ctxe.tools.invoke import as_json, as_text, invoke


def answer(
    tool: Tool,
    arguments: Mapping[str, Any],
    served: Sequence[str],
    text_only: bool,
    progress: Callable[[str], None],
    abandoned: Event | None = None,
) -> dict[str, Any]:
    """The reply as `text`, and as `data` unless only the text is wanted. Call it in a context of its own."""
    hints.reader_calls_them.set(table.commands_for(row for row in table.tools_of(["all"]) if row.name not in served))
    reply = invoke(tool, arguments, bounded=True, text_only=text_only, progress=progress, abandoned=abandoned)
    return {"data": None if text_only else as_json(reply), "text": as_text(reply)}

"""The tools over MCP on stdio."""

import json
import logging
import os
import sys
import threading
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ctxe import __version__
from ctxe.daemon import messages
from ctxe.daemon.client import hand_over
from ctxe.server import resources
from ctxe.server.tool_list import Offer, describe
from ctxe.system.errors import CtxeError
from ctxe.system.processes import serving
from ctxe.tools import table
from ctxe.tools.serve import answer

MAX_CALLS = 200  # an Ask's call only waits, so many may be open while searches go on
Context = ServerRequestContext[Any]


def serve(offer: Offer) -> None:
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
    serving.begin()
    try:
        anyio.run(_serve, offer)
    except* BrokenPipeError:
        logging.getLogger("ctxe").info("the client went in the middle of a reply")
    # The client has gone. A call still in progress has nobody to answer, and all that it writes survives a crash.
    os._exit(0)


async def _serve(offer: Offer) -> None:
    anyio.to_thread.current_default_thread_limiter().total_tokens = MAX_CALLS
    server = Server(
        "ctxe",
        version=__version__,
        instructions=offer.instructions,
        on_list_tools=partial(_list_tools, offer),
        on_call_tool=partial(_call_tool, offer),
        on_list_resources=resources.list_resources if offer.resources else None,
        on_list_resource_templates=resources.list_templates if offer.resources else None,
        on_read_resource=resources.read_resource if offer.resources else None,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _list_tools(offer: Offer, context: Context, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=describe(offer))


async def _call_tool(offer: Offer, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
    abandoned, steps = threading.Event(), count(1)
    loop = anyio.lowlevel.current_token()  # progress may come from any thread

    def progress(message: str) -> None:
        if not abandoned.is_set():
            with suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):  # the client has gone
                anyio.from_thread.run(context.session.report_progress, next(steps), None, message, token=loop)

    def run() -> dict[str, Any]:
        tool = table.tool(params.name, offer.tools)
        arguments, served = params.arguments or {}, [row.name for row in offer.tools]
        job = tool.name, arguments, served, offer.text_only
        if tool in table.queries() and (done := hand_over(messages.TOOL, job, progress)):
            if error := done.get("error"):
                raise CtxeError(error["code"], error["message"], **error["details"])
            return dict(done)
        return answer(tool, arguments, served, offer.text_only, progress, abandoned)

    try:
        reply = await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
    except CtxeError as error:
        return _failure(error, offer)
    except Exception as error:  # the server must outlive a bug in one tool
        logging.getLogger("ctxe").exception("%s failed", params.name)
        return _failure(CtxeError("INTERNAL", f"{params.name} hit a bug in ctxe: {error!r}. Please report it."), offer)
    finally:
        abandoned.set()
    # A failed Ask or script is a reply like any other: it has evidence or logs, and says what to do next.
    return _result(reply["text"], reply["data"])


def _failure(error: CtxeError, offer: Offer) -> types.CallToolResult:
    # A message may quote a path that is not valid Unicode.
    if offer.text_only:
        return _result(f"{error.code}: {error.message}".encode(errors="replace").decode(), None, is_error=True)
    text = json.dumps(error.as_json(), ensure_ascii=False, default=str).encode(errors="replace").decode()
    return _result(text, json.loads(text), is_error=True)


def _result(text: str, data: dict[str, Any] | None, *, is_error: bool = False) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=text)]
    if data is None:  # left unset, since some clients refuse a null
        return types.CallToolResult(content=content, is_error=is_error)
    return types.CallToolResult(content=content, structured_content=data, is_error=is_error)

"""Chunks and records as MCP resources."""

import re
from urllib.parse import quote, unquote

import anyio
import mcp_types as types
import msgspec
from mcp.shared.exceptions import MCPError

from ctxe.config import load_settings
from ctxe.roots.workspace import enclosing, local_path, locate
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.tools.core import FETCH
from ctxe.tools.invoke import as_json, as_text, invoke

_URI = re.compile(r"ctxe://(chunks|records)/(\d{1,18})\?workspace=(.+)")
_NO_SUCH_RESOURCE = ("CHUNK_NOT_FOUND", "RECORD_NOT_FOUND", "WORKSPACE_NOT_FOUND", "NOT_INDEXED")
_LISTED_RECORDS = 20


async def list_templates(context: object, params: object) -> types.ListResourceTemplatesResult:
    described = {"chunks": "A chunk's source, by its ID.", "records": "A saved Ask: its answer and evidence."}
    return types.ListResourceTemplatesResult(
        resource_templates=[
            types.ResourceTemplate(name=name, uri_template=f"ctxe://{name}/{{id}}{{?workspace}}", description=text)
            for name, text in described.items()
        ]
    )


async def list_resources(context: object, params: object) -> types.ListResourcesResult:
    return types.ListResourcesResult(resources=await anyio.to_thread.run_sync(_recent_records))


def _recent_records() -> list[types.Resource]:
    """Those of the workspace that the client started the server in, if it did."""
    from itertools import islice

    from ctxe.records.store import Records

    if not (workspace := enclosing(local_path(".").resolve())):
        return []
    root = quote(bytes(workspace.root), safe="")
    return [
        types.Resource(
            name=f"Record {record.record_id}: {record.query[:80]}",
            uri=f"ctxe://records/{record.record_id}?workspace={root}",
        )
        for record in islice(Records(workspace.unscoped()).scan(), _LISTED_RECORDS)
    ]


async def read_resource(context: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    try:
        kind, text = await anyio.to_thread.run_sync(_read, str(params.uri))
    except CtxeError as error:
        is_unknown = isinstance(error, InvalidParams) or error.code in _NO_SUCH_RESOURCE
        code = types.INVALID_PARAMS if is_unknown else types.INTERNAL_ERROR
        raise MCPError(code, error.message, {**error.as_json(), "uri": str(params.uri)}) from error
    return types.ReadResourceResult(contents=[types.TextResourceContents(uri=params.uri, mime_type=kind, text=text)])


def _read(uri: str) -> tuple[str, str]:
    if not (found := _URI.fullmatch(uri)):
        raise InvalidParams(
            f"{uri} is no resource. Use ctxe://chunks/ID?workspace=PATH, or records in place of chunks."
        )
    number, given = int(found[2]), unquote(found[3], errors="surrogateescape")
    if found[1] == "chunks":
        chunk = invoke(FETCH, {"workspace": given, "ids": [number]})
        if as_json(chunk)["missing"]:
            raise CtxeError("CHUNK_NOT_FOUND", as_text(chunk))
        return "text/plain", as_text(chunk)
    from ctxe.records.store import Records
    from ctxe.tools.core.ask_reply import reply_for

    workspace = locate(given, must_exist=False)
    record = Records(workspace).read(number)
    if record.kind != "ask":
        return "application/json", msgspec.json.encode(record).decode()
    return "text/plain", as_text(reply_for(record, workspace, load_settings(workspace.root)))

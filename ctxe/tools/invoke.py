"""One call of one tool, the same from every front end: check the arguments, run it, fit the reply."""

import json
from collections.abc import Callable, Iterator, Mapping
from threading import Event
from typing import Any, get_args, get_origin

import msgspec

from ctxe.config import load_settings
from ctxe.indexing.current import recheck
from ctxe.indexing.progress import heard_by
from ctxe.query.fitting import fit
from ctxe.roots.workspace import local_path, locate
from ctxe.store.connection import DamagedIndex
from ctxe.system.errors import CtxeError, InvalidParams, storage_error
from ctxe.tools.base import BaseReply, BaseRequest, Call, Tool
from ctxe.tools.core import FETCH
from ctxe.tools.table import queries


def invoke(
    tool: Tool,
    arguments: Mapping[str, Any],
    *,
    bounded: bool = False,
    text_only: bool = False,
    progress: Callable[[str], None] = lambda message: None,
    abandoned: Event | None = None,
) -> BaseReply:
    """With bounded, as over MCP, the reply fits reply.max_bytes."""
    module = tool.load()
    request = read_request(module.Request, arguments)
    if not local_path(request.workspace).is_absolute():
        raise InvalidParams(
            f"The workspace {request.workspace!r} is not an absolute path, and ctxe does not know your current folder. "
            "Give the repository's full path.",
            workspace=request.workspace,
        )
    try:
        workspace = locate(request.workspace)
        settings = load_settings(workspace.root)
        sized = tool.size_argument and arguments.get(tool.size_argument) is not None
        max_bytes = settings.reply.max_bytes if bounded and not sized else None
        call = Call(workspace, settings, max_bytes, progress, abandoned or Event(), text_only)
        with heard_by(progress):
            try:
                reply = _current_reply(tool, request, call)
            except DamagedIndex:  # the file has been thrown away, so this time it is rebuilt
                reply = module.run(request, call)
    except OSError as error:
        raise storage_error(error) from error
    reply.scope = workspace.scope or None
    reply.notices = list(dict.fromkeys([*workspace.notices, *reply.notices]))
    if max_bytes:
        fit(lambda: _size(reply, text_only) > max_bytes, reply)
    return reply


def _current_reply(tool: Tool, request: BaseRequest, call: Call) -> BaseReply:
    """A query is run again if the disk turns out to differ from what it said."""
    run: Callable[[BaseRequest, Call], BaseReply] = tool.load().run
    if tool not in (FETCH, *queries()):
        return run(request, call)
    said = len(call.workspace.notices)
    try:
        reply = run(request, call)
        if not recheck(call.workspace, call.settings, _texts(msgspec.to_builtins(reply))):
            return reply
    except CtxeError as error:
        if error.code != "SYMBOL_NOT_FOUND" or not recheck(call.workspace, call.settings, ()):
            raise
    del call.workspace.notices[said:]
    return run(request, call)


def _texts(reply: object) -> Iterator[str]:
    """What may be a path in a reply: each string, or its part before a colon or a bracket."""
    values, texts = [reply], set()
    for value in values:
        if isinstance(value, str):
            texts.add(value)
        elif isinstance(value, (dict, list, tuple)):
            values += [*value, *value.values()] if isinstance(value, dict) else value
    for text in texts:
        yield from (text, text.partition(":")[0], text.rpartition("(")[2].partition(":")[0])


def read_request(shape: type[BaseRequest], arguments: Mapping[str, Any]) -> BaseRequest:
    """Clients send lists as JSON text, numbers as strings and unset arguments as null. All are understood."""
    values = {name: value for name, value in arguments.items() if value is not None}
    texts = [name for name, value in values.items() if isinstance(value, str) and name != "workspace"]
    for field in msgspec.structs.fields(shape) if texts else ():
        if field.encode_name in texts and _takes_a_list(field.type):
            values[field.encode_name] = _as_list(values[field.encode_name], keep=_takes_text(field.type))
    try:
        msgspec.json.encode({name: value for name, value in values.items() if name != "workspace"})
        return msgspec.convert(values, shape, strict=False)
    except UnicodeEncodeError as error:
        raise InvalidParams("An argument is not valid Unicode text. Send it as UTF-8.") from error
    except msgspec.ValidationError as error:
        from ctxe.config.mistakes import explain

        problem = explain(error, values, shape, noun="argument")
        raise InvalidParams(problem[0].upper() + problem[1:]) from error


def _takes_a_list(kind: Any) -> bool:
    return get_origin(kind) in (list, tuple) or any(_takes_a_list(inner) for inner in get_args(kind))


def _takes_text(kind: Any) -> bool:
    return kind is str or (get_origin(kind) not in (list, tuple) and any(map(_takes_text, get_args(kind))))


def _as_list(text: str, *, keep: bool) -> Any:
    try:
        if isinstance(decoded := json.loads(text), list):
            return decoded
    except (ValueError, RecursionError):
        pass  # not JSON: it is the one item itself
    return text if keep else [text]


def as_json(reply: BaseReply) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(reply))
    for name in BaseReply.__struct_fields__:  # they go last, and only when they say something
        if value := data.pop(name, None):
            data[name] = value
    return data


def as_text(reply: BaseReply) -> str:
    lines = [reply.text().rstrip("\n")]
    if reply.omitted:
        dropped = ", ".join(f"{count} more {name.replace('_', ' ')}" for name, count in reply.omitted.items())
        lines.append(f"Left out to fit the reply: {dropped}. Narrow the call, or use the command line.")
    if reply.scope:
        lines.append(f"Scope: {reply.scope}/ only.")
    return "\n".join(lines + [f"Note: {notice}" for notice in reply.notices])


def _size(reply: BaseReply, text_only: bool) -> int:
    """Of the largest form that is sent. Some clients print the JSON with a space after each comma and colon."""
    size = len(as_text(reply).encode())
    return size if text_only else max(size, len(json.dumps(as_json(reply), ensure_ascii=False).encode()))

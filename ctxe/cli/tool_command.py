"""A command made from a row of the tool table."""

import sys
import threading
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
import msgspec

from ctxe.cli.common import emit, find_workspace, json_option, note, workspace_option
from ctxe.store.connection import start_engine
from ctxe.system import hints
from ctxe.tools.base import Tool
from ctxe.tools.invoke import as_json as reply_json
from ctxe.tools.invoke import as_text, invoke
from ctxe.tools.table import commands_for, tools_of


def command_for(tool: Tool) -> click.Command:
    threading.Thread(target=start_engine).start()
    request = tool.load().Request
    fields = {field.encode_name: field for field in msgspec.structs.fields(request) if field.name != "workspace"}

    def run(workspace: str | None, as_json: bool, **given: Any) -> int:
        context = click.get_current_context()
        arguments = {
            field.encode_name: _value(field, given[field.name])
            for field in fields.values()
            if context.get_parameter_source(field.name) != click.core.ParameterSource.DEFAULT
            and given[field.name] != ()
        }
        hints.reader_calls_them.set(commands_for(tools_of(["all"])))
        where = find_workspace(workspace)
        progress = note if sys.stderr.isatty() else lambda message: None
        reply = invoke(tool, {**arguments, "workspace": str(where.folder)}, progress=progress)
        emit(reply_json(reply) if as_json else {}, "" if as_json else as_text(reply), as_json)
        return 0 if getattr(reply, "success", True) else 1

    arguments = [_argument(fields[name]) for name in tool.positional]
    options = [_option(tool, field) for name, field in fields.items() if name not in tool.positional]
    options += [
        click.Option([flag], is_flag=True, expose_value=False, help="Accepted as in grep, and always on.")
        for name, flag in tool.short_flags
        if not name
    ]
    explained = [f"{name.upper()}: {_read_type(fields[name].type)[2]}" for name in tool.positional]
    command = click.Command(
        tool.command,
        callback=run,
        params=[*arguments, *options],
        help="\n\n".join([tool.summary, *explained, f"Over MCP this is {tool.name}."]),
        short_help=tool.summary,
    )
    return workspace_option(json_option(command))


def _value(field: msgspec.structs.FieldInfo, given: Any) -> Any:
    if isinstance(given, tuple):
        return given[0] if len(given) == 1 else list(given)  # one string may be a JSON list, or the one item
    return sys.stdin.read() if given == "-" and field.name == "code" else given


def _read_type(kind: Any) -> tuple[Any, bool, str]:
    """The type of one value, whether the field takes several, and its description."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        single, many, described = _read_type(inner[0])
        return single, many, next((meta.description for meta in inner[1:] if meta.description), described)
    if origin in (Union, UnionType):
        options = [_read_type(option) for option in inner if option is not NoneType]
        single = options[0][0] if len({option[0] for option in options}) == 1 else str
        return single, any(option[1] for option in options), options[0][2]
    if origin in (list, tuple):
        return _read_type(inner[0])[0], True, ""
    return kind, False, ""


def _argument(field: msgspec.structs.FieldInfo) -> click.Argument:
    return click.Argument([field.name], required=field.required, nargs=-1 if _read_type(field.type)[1] else 1)


def _option(tool: Tool, field: msgspec.structs.FieldInfo) -> click.Option:
    single, many, described = _read_type(field.type)
    flag = dict(tool.flags).get(field.name) or "--" + field.encode_name.replace("_", "-")
    short = [each for name, each in tool.short_flags if name == field.name]
    if single is bool:
        pair = flag if "/" in flag else f"{flag}/--no-{flag[2:]}"
        if flag.startswith("--no-") and "/" not in flag:
            pair = f"--{flag[5:]}/{flag}"
        default = field.default if isinstance(field.default, bool) else None
        return click.Option([pair, *short, field.name], default=default, show_default=bool(default), help=described)
    if field.default not in (msgspec.NODEFAULT, None, "", ()):
        described += f"  [default: {field.default}]"
    choices = f"[{'|'.join(map(str, get_args(single)))}]" if get_origin(single) is Literal else None
    return click.Option(
        [flag, *short, field.name],
        type=single if single in (int, float) and not many else str,
        metavar=choices,
        multiple=many,
        required=field.required,
        help=described + " Repeat it for several." * many,
    )

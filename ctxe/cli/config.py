"""`ctxe config`: each setting, where it came from, and changing one."""

import difflib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import msgspec

from ctxe.cli.common import emit, json_option, note
from ctxe.config import Settings, load_settings, user_config_path
from ctxe.config.mistakes import explain
from ctxe.config.sources import layers, nested, scalar_keys, variable_name
from ctxe.roots.workspace import enclosing, existing_folder, project_root
from ctxe.system.disk import private_folder
from ctxe.system.errors import InvalidParams


@click.command()
@click.argument(
    "words",
    metavar="[KEY | set KEY VALUE | unset KEY | path]",
    nargs=-1,
    shell_complete=lambda context, parameter, start: [key for key in scalar_keys() if key.startswith(start)],
)
@click.option("--workspace", metavar="PATH", help="Include this repository's .ctxe.toml. Default: the current one.")
@json_option
def config(words: tuple[str, ...], workspace: str | None, as_json: bool) -> None:
    """Show each setting and where it came from, or set one in the user's config.toml."""
    match words:
        case ("path",):
            emit({"path": str(user_config_path())}, str(user_config_path()), as_json)
        case () | ("show" | "list",):
            _show("", workspace, as_json)
        case ("unset", key):
            _store(key, None, as_json)
        case ("set",) | ("set", _) | ("get" | "unset",):
            raise InvalidParams("An argument is missing. Use `ctxe config set KEY VALUE` or `ctxe config unset KEY`.")
        case ("get" | "show", key) | (key,):
            _show(key, workspace, as_json)
        case ("set", key, value) | (key, value):
            _store(key, _typed(key, value), as_json)
        case _:
            raise InvalidParams("Too many arguments. Use `ctxe config set KEY VALUE`, and quote a value with spaces.")


def _show(wanted: str, workspace: str | None, as_json: bool) -> None:
    folder = existing_folder(workspace or Path.cwd())
    root = found.root if (found := enclosing(folder)) else project_root(folder)
    sources = {key: layer.origin for layer in layers(root) for key, _ in _leaves(layer.values)}
    rows = [
        {"key": key, "value": value, "source": sources.get(key, "default")}
        for key, value in _leaves(msgspec.to_builtins(load_settings(root)))
        if not wanted or key == wanted or key.startswith(f"{wanted}.")
    ]
    if not rows:
        raise _unknown(wanted)
    table = [(row["key"], _spelled(row["value"]), row["source"]) for row in rows]
    key_width, value_width = (min(40, max(len(cells[column]) for cells in table)) for column in (0, 1))
    text = "\n".join(f"{key:<{key_width}}  {value:<{value_width}}  {source}" for key, value, source in table)
    emit({"settings": rows}, text, as_json)


def _typed(key: str, text: str) -> Any:
    if key not in scalar_keys():
        raise _unknown(key)
    try:
        value = msgspec.convert(nested(key, text), Settings, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidParams(explain(error, nested(key, text), Settings, noun="key"), key=key) from error
    return dict(_leaves(msgspec.to_builtins(value)))[key]


def _store(key: str, value: Any, as_json: bool) -> None:
    """Set key, or with None remove it. Works on a file that holds a wrong setting, since that is how to mend one."""
    from ctxe.clients.edits import Edits, section

    path, edits = user_config_path(), Edits()
    *tables, name = key.split(".")

    def change(table: dict[str, Any]) -> None:
        if value is None and key not in dict(_leaves(table)):
            if key not in scalar_keys():
                raise _unknown(key)
            return
        for part in tables:
            table = section(path, table, part, {})
        if value is None:
            del table[name]
        else:
            table[name] = value

    edits.change(path, change)
    private_folder(path.parent)
    edits.apply()
    if os.environ.get(variable_name(key)):
        note(f"{variable_name(key)} is set, and overrides the file.")
    done = f"{key} is back at its default" if value is None else f"{key} = {_spelled(value)}"
    emit({"key": key, "value": value, "source": str(path)}, f"{done} in {path}", as_json)


def _leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _spelled(value: Any) -> str:
    return "(not set)" if value is None else json.dumps(value, ensure_ascii=False)


def _unknown(key: str) -> InvalidParams:
    if "key" in key.lower().replace("_", ".").split("."):
        return InvalidParams("A key is never kept in a config file. Run `ctxe login`, or set CTXE_API_KEY.", key=key)
    close = difflib.get_close_matches(key, scalar_keys(), 1)
    fix = f"Did you mean `{close[0]}`?" if close else "`ctxe config` lists them; edit tables in the file itself."
    return InvalidParams(f"`{key}` is not a setting that holds one value. {fix}", key=key)

"""What the commands share: their usual options, and the two ways to print."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from ctxe.roots.workspace import Workspace, locate
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import visible

workspace_option = click.option(
    "--workspace",
    "-w",
    metavar="PATH",
    type=click.Path(readable=False),
    help="An indexed root, or a folder below one as a hard scope. By default, the root around the current folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def current_folder() -> Path:
    try:
        return Path(os.getcwd())
    except FileNotFoundError as error:
        raise CtxeError("WORKSPACE_NOT_FOUND", "The current folder has been deleted. Change to another.") from error


def find_workspace(given: str | None, must_exist: bool = True) -> Workspace:
    if given is None:
        return locate(current_folder()).unscoped()
    return locate(given, must_exist=must_exist)


def emit(data: dict[str, Any], text: str, as_json: bool) -> None:
    if as_json:
        print_json(data)
    else:
        print(visible(text))


def print_json(data: dict[str, Any]) -> None:
    text = json.dumps(data, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
    print(re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda unsafe: f"\\u{ord(unsafe[0]):04x}", text))


def note(text: str) -> None:
    print(visible(text), file=sys.stderr)

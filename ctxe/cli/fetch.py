"""ctxe fetch"""

import click

from ctxe.cli.common import emit, find_workspace, json_option, workspace_option
from ctxe.system.errors import CtxeError
from ctxe.tools import invoke
from ctxe.tools.core import FETCH


@click.command()
@click.argument("ids", nargs=-1, required=True, type=int)
@workspace_option
@json_option
def fetch(ids: tuple[int, ...], workspace: str | None, as_json: bool) -> None:
    """Read chunks by the IDs that a search or an Ask returned, and say which are gone."""
    reply = invoke.invoke(FETCH, {"workspace": str(find_workspace(workspace).folder), "ids": list(ids)})
    data, text = invoke.as_json(reply), invoke.as_text(reply)
    if not data["chunks"] and not as_json:
        raise CtxeError("CHUNK_NOT_FOUND", text)
    emit(data, text, as_json)

"""ctxe records"""

from collections.abc import Iterable
from itertools import islice
from typing import get_args

import click

from ctxe.cli.common import emit, find_workspace, json_option, note, workspace_option
from ctxe.cli.export import export, open_record
from ctxe.config import load_settings
from ctxe.records.record import Kind, Record
from ctxe.records.store import Records

record_argument = click.argument("record_id", metavar="ID", type=int)
limit_option = click.option(
    "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many to list."
)


@click.group()
def records() -> None:
    """List, read, resume and export saved Asks."""


records.add_command(export)
records.add_command(open_record)


@records.command("list")
@click.option("--kind", type=click.Choice(get_args(Kind)), help="Only records of this kind.")
@limit_option
@workspace_option
@json_option
def list_records(kind: str | None, limit: int, workspace: str | None, as_json: bool) -> None:
    """List records, newest first. An answer whose cited lines have changed is shown as stale."""
    unreadable: list[str] = []
    store = Records(find_workspace(workspace, must_exist=False))
    _print_list(
        store, (record for record in store.scan(unreadable) if kind in (None, record.kind)), limit, unreadable, as_json
    )


@records.command()
@click.argument("words", nargs=-1, required=True)
@limit_option
@workspace_option
@json_option
def search(words: tuple[str, ...], limit: int, workspace: str | None, as_json: bool) -> None:
    """Find past Asks by the words of their question, answer or cited code."""
    from ctxe.records.search import search_records
    from ctxe.tools.base import check_text

    check_text("words", query := " ".join(words), 2048)
    unreadable: list[str] = []
    store = Records(find_workspace(workspace, must_exist=False))
    _print_list(store, search_records(store.scan(unreadable), query), limit, unreadable, as_json)


@records.command()
@record_argument
@click.option("--wait", is_flag=True, help="Wait for a running Ask to end.")
@click.option("--bodies", is_flag=True, help="Show the text of all the evidence, as it was.")
@workspace_option
@json_option
def get(record_id: int, wait: bool, bodies: bool, workspace: str | None, as_json: bool) -> None:
    """Show a record, with its evidence checked against today's files."""
    from ctxe.cli.answers import show, wait_for
    from ctxe.tools.core.ask_reply import reply_for

    found = find_workspace(workspace, must_exist=False)
    record = wait_for(found, record_id) if wait else Records(found).read(record_id)
    show(reply_for(record, found, load_settings(found.root), bodies=bodies), record, found, as_json)


@records.command()
@record_argument
@workspace_option
@json_option
def resume(record_id: int, workspace: str | None, as_json: bool) -> None:
    """Go on with a failed, interrupted or cancelled Ask from its last saved round."""
    from ctxe.ask import lifecycle
    from ctxe.cli.answers import finish, wait_for

    found = find_workspace(workspace)
    settings = load_settings(found.root)
    lifecycle.resume(found, record_id, settings)
    finish(wait_for(found, record_id), found, settings, as_json, [])


@records.command()
@record_argument
@workspace_option
@json_option
def cancel(record_id: int, workspace: str | None, as_json: bool) -> None:
    """Stop an Ask. It keeps its evidence, and can be resumed."""
    from ctxe.ask import lifecycle

    status = lifecycle.cancel(find_workspace(workspace, must_exist=False), record_id).status
    said = "is cancelled" if status == "cancelled" else f"had already {status}"
    emit({"record_id": record_id, "status": status}, f"Record {record_id} {said}.", as_json)


@records.command()
@record_argument
@workspace_option
@json_option
def delete(record_id: int, workspace: str | None, as_json: bool) -> None:
    """Delete a record. Its ID is never used again."""
    Records(find_workspace(workspace, must_exist=False)).delete(record_id)
    emit({"record_id": record_id, "deleted": True}, f"Record {record_id} is deleted.", as_json)


def _print_list(store: Records, found: Iterable[Record], limit: int, unreadable: list[str], as_json: bool) -> None:
    from ctxe.records.staleness import is_stale

    page, settings = list(islice(found, limit + 1)), load_settings(store.workspace.root)
    stale = {record.record_id for record in page[:limit] if is_stale(record, store.workspace, settings)}
    fields = ("record_id", "kind", "status", "query", "mode", "created", "scope", "model")
    rows = [
        {name: getattr(record, name) for name in fields} | {"stale": record.record_id in stale}
        for record in page[:limit]
    ]
    lines = [
        f"{record.record_id:>4}  {record.created[:16].replace('T', ' ')}  {record.kind:<7} "
        + f"{'stale' if record.record_id in stale else record.status:<11} "
        + " ".join(record.query.split())[:100]
        for record in page[:limit]
    ]
    emit(
        {"records": rows, "more": len(page) > limit, "unreadable": unreadable},
        "\n".join(lines) or "No records.",
        as_json,
    )
    for message in [*unreadable, *(["There are more: raise --limit."] if len(page) > limit and not as_json else [])]:
        note(message)

"""`ctxe records export` and `ctxe records open`."""

import sys
from pathlib import Path

import click
import msgspec

from ctxe.cli.common import find_workspace, note, workspace_option
from ctxe.config import load_settings
from ctxe.records.screening import to_send
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.disk import private_folder, write_atomically
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import visible

_BY_SUFFIX = {".html": "html", ".htm": "html", ".md": "markdown", ".json": "json"}


@click.command()
@click.argument("record_id", metavar="ID", type=int)
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "markdown", "json"]),
    help="Default: by the output's extension, else markdown.",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to stdout.")
@workspace_option
def export(record_id: int, form: str | None, output: Path | None, workspace: str | None) -> None:
    """Write a record as one self-contained page, as Markdown, or as the JSON that is stored."""
    form = form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "markdown")
    deliver(_rendered(find_workspace(workspace, must_exist=False), record_id, form), output)


def deliver(data: bytes, output: Path | None) -> None:
    if not output or str(output) == "-":
        sys.stdout.buffer.write(visible(data.decode()).encode() if sys.stdout.isatty() else data)
    elif not output.parent.is_dir():
        raise InvalidParams(f"The folder {output.parent} does not exist. Create it, or give another --output.")
    else:
        output.write_bytes(data)
        note(f"Wrote {output}")


@click.command("open")
@click.argument("record_id", metavar="ID", type=int)
@workspace_option
def open_record(record_id: int, workspace: str | None) -> None:
    """Show a record in the browser, and print the page's path."""
    import webbrowser

    found = find_workspace(workspace, must_exist=False)
    data = _rendered(found, record_id, "html")
    # Among the record's control files, so that deleting the record deletes the page.
    page = Records(found).control(record_id, "html")
    private_folder(page.parent)
    write_atomically(page, data)
    click.echo(page)
    if not webbrowser.open(page.as_uri()):
        note("No browser could be started. Open that file in one, or set BROWSER.")


def _rendered(workspace: Workspace, record_id: int, form: str) -> bytes:
    record = to_send(Records(workspace).read(record_id), workspace)
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(record)) + b"\n"
    from ctxe.reports import html, markdown, picture, report

    settings = load_settings(workspace.root)
    gathered = report.gather(record, workspace, settings)
    if form == "markdown":
        return markdown.as_markdown(gathered).encode()
    return html.as_html([(gathered, picture.call_picture(gathered, workspace, settings))]).encode()

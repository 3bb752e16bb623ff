"""ctxe notes"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ctxe.cli.common import emit, find_workspace, json_option, note, workspace_option
from ctxe.config import Settings, load_settings
from ctxe.roots.workspace import NOTES_FOLDER, Workspace
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import one_line

if TYPE_CHECKING:
    from ctxe.ask.notes.standing import Standing
    from ctxe.notes.folder import Unreadable
    from ctxe.notes.format import Note

names_argument = click.argument("names", metavar="[NOTE]...", nargs=-1)
NONE = f"There are no notes in {NOTES_FOLDER}/. `ctxe notes add RECORD` saves an answer as one."


@click.group()
def notes() -> None:
    """Keep checked answers in the repository, as Markdown in .ctxe/notes/."""


@notes.command()
@click.argument("record_id", metavar="RECORD", type=int)
@click.option("--title", help="The question to file it under. By default, the record's.")
@workspace_option
@json_option
def add(record_id: int, title: str | None, workspace: str | None, as_json: bool) -> None:
    """Save a record's answer as a note. It must be valid."""
    from ctxe.ask.notes import adding
    from ctxe.records.store import Records

    found = find_workspace(workspace)
    added, _ = adding.add(Records(found).read(record_id), found, load_settings(found.root), title)
    emit({"path": added.path, "title": added.title}, f"Wrote {added.path}. Commit it to share it.", as_json)


@notes.command("list")
@workspace_option
@json_option
def list_notes(workspace: str | None, as_json: bool) -> None:
    """List the notes, each as valid, moved, stale, failing or unreadable."""
    from ctxe.ask.notes.standing import standing_of

    found = find_workspace(workspace)
    settings, (readable, unreadable) = load_settings(found.root), _chosen(found, ())
    _report([_row(standing_of(each, found, settings, traced=False)) for each in readable], unreadable, as_json)


@notes.command()
@names_argument
@click.option("--accept", is_flag=True, help="You have read the stale sentences, and they hold. No model is called.")
@click.option(
    "--model/--no-model", "may_call", default=True, help="Have the model rewrite stale sentences, if there is one."
)
@workspace_option
@json_option
def refresh(names: tuple[str, ...], accept: bool, may_call: bool, workspace: str | None, as_json: bool) -> int:
    """Move the links whose code has moved, and rewrite the sentences whose code has changed.

    It exits with 1 if a note is left that does not hold.
    """
    found = find_workspace(workspace)
    settings, (readable, unreadable) = load_settings(found.root), _chosen(found, names)
    may_call = may_call and not accept and bool(settings.model.name)
    rows = [_refreshed(each, found, settings, accept=accept, may_call=may_call) for each in readable]
    _report(rows, unreadable, as_json)
    if any(row["state"] == "stale" for row in rows):
        note("`ctxe drift` shows what changed. Mend those sentences, then run `ctxe notes refresh --accept NOTE`.")
    return 1 if unreadable or any(row["faults"] for row in rows) else 0


@notes.command()
@names_argument
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to stdout.")
@workspace_option
def export(names: tuple[str, ...], output: Path | None, workspace: str | None) -> None:
    """Write the notes as one self-contained page, each beside the code that it cites."""
    from ctxe.ask.notes.standing import standing_of
    from ctxe.cli.export import deliver
    from ctxe.reports import html, picture, report

    found = find_workspace(workspace)
    settings, (readable, unreadable) = load_settings(found.root), _chosen(found, names)
    for each in unreadable:
        note(f"{each.path} is left out. {each.why}")
    if not readable:
        raise InvalidParams(NONE)
    reports = [report.of_a_note(standing_of(each, found, settings), found) for each in readable]
    deliver(html.as_html([(it, picture.call_picture(it, found, settings)) for it in reports]).encode(), output)


def _chosen(workspace: Workspace, names: Sequence[str]) -> "tuple[list[Note], list[Unreadable]]":
    from ctxe.notes.folder import read_notes

    readable, unreadable = read_notes(workspace)
    stems = {Path(name).name.removesuffix(".md") for name in names}
    if unknown := stems - {Path(it.path).stem for it in readable} - {Path(it.path).stem for it in unreadable}:
        raise InvalidParams(f"There is no note {min(unknown)!r}. `ctxe notes list` shows them.")
    return (
        [it for it in readable if not stems or Path(it.path).stem in stems],
        [it for it in unreadable if not stems or Path(it.path).stem in stems],
    )


def _refreshed(
    old: "Note", workspace: Workspace, settings: Settings, *, accept: bool, may_call: bool
) -> dict[str, Any]:
    from ctxe.ask.notes.refreshing import refresh

    standing, rewrites = refresh(old, workspace, settings, accept=accept, may_call=may_call)
    return _row(standing) | {"written": standing.note.data != old.data, "rewrites": list(map(asdict, rewrites))}


def _row(standing: "Standing") -> dict[str, Any]:
    faults = [{"line": it.line, "sentence": it.sentence, "problem": it.problem} for it in standing.faults]
    unpinned = sum(now.state == "unpinned" for now in standing.today.values())
    return {
        "path": standing.note.path,
        "title": standing.note.title,
        "state": standing.state,
        "faults": faults,
        "unpinned": unpinned,
    }


def _report(rows: list[dict[str, Any]], unreadable: "list[Unreadable]", as_json: bool) -> None:
    lines = []
    for row in rows:
        lines.append(f"{row['state']:<10}  {row['path']}  {'(written)' if row.get('written') else row['title'][:100]}")
        for rewrite in row.get("rewrites", ()):
            lines += [f"    - {rewrite['before']}", *([f"    + {rewrite['after']}"] if rewrite["after"] else [])]
        lines += [f"    line {it['line']}: {it['problem']}" for it in row["faults"]]
        if row["unpinned"] and not row["faults"]:
            lines.append("    It has new links, whose lines are not watched until `ctxe notes refresh` is run.")
    lines += [f"unreadable  {it.path}  {it.why}" for it in unreadable]
    rows += [{"path": it.path, "state": "unreadable", "problem": it.why} for it in unreadable]
    emit({"notes": rows}, "\n".join(one_line(line, 2000) for line in lines) or NONE, as_json)

"""`ctxe workspaces`: the indexed roots, and moving or forgetting one."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ctxe.cli.common import emit, json_option
from ctxe.records.store import Records
from ctxe.roots.workspace import ALLOWED_BY, LINKED, Workspace, existing_folder, known_workspaces, local_path, quoted
from ctxe.system.disk import write_atomically
from ctxe.system.errors import CtxeError, InvalidParams


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def workspaces(context: click.Context, as_json: bool) -> None:
    """List the indexed roots with their disk use; move or forget one."""
    if not context.invoked_subcommand:
        context.invoke(list_roots, as_json=as_json)


@workspaces.command("list")
@json_option
def list_roots(as_json: bool) -> None:
    """List the indexed roots with their disk use."""
    from ctxe.indexing.siblings import clear_removed

    clear_removed()
    rows: list[dict[str, Any]] = [
        {
            "root": str(workspace.root),
            "exists": workspace.root.is_dir(),
            "disk_bytes": _size(workspace.state),
            "records": len(Records(workspace).ids()),
            "state": str(workspace.state),
        }
        for workspace in sorted(known_workspaces(), key=lambda workspace: workspace.root)
    ]
    lines = [
        f"{row['disk_bytes'] / 1e6:8.1f} MB {row['records']:8}  {row['root']}"
        + ("" if row["exists"] else "  (the folder has gone: move or forget it)")
        for row in rows
    ]
    text = "\n".join([f"{'disk':>11} {'records':>8}  root", *lines])
    emit({"workspaces": rows}, text if rows else "Nothing is indexed yet. Run `ctxe index` in a repository.", as_json)


@workspaces.command()
@click.argument("old")
@click.argument("new")
@json_option
def move(old: str, new: str, as_json: bool) -> None:
    """Hand the records of the root that was at OLD to the folder NEW."""
    from ctxe.indexing.update import check_root
    from ctxe.records import relocation

    source, target = _root(old), Workspace(existing_folder(new))
    if source.state == target.state:
        raise InvalidParams("OLD and NEW are the same folder. Give the path that the repository has moved to.")
    if not target.registered:
        check_root(target.root)
    ids = relocation.move(source, target)
    (target.state / LINKED).unlink(missing_ok=True)  # it names the old place, and the next update writes it again
    for other in known_workspaces():
        if other.allowed_by == source.root:
            write_atomically(other.state / ALLOWED_BY, os.fsencode(target.root))
    lines = [f"Moved {len(ids)} record{'s' * (len(ids) != 1)} to {target.root}."]
    lines += [f"  record {before} is now {after}" for before, after in ids.items() if before != after]
    emit(
        {"root": str(target.root), "records": {str(key): value for key, value in ids.items()}},
        "\n".join(lines),
        as_json,
    )


@workspaces.command()
@click.argument("path")
@click.option("-y", "--yes", is_flag=True, help="Confirm that the root's records are to be deleted.")
@click.option("--everywhere", is_flag=True, help="Also delete other roots' records that drew on it through `also`.")
@json_option
def forget(path: str, yes: bool, everywhere: bool, as_json: bool) -> None:
    """Delete a root's index, vectors and records. Its own files are never touched.

    The worktrees that were indexed along with it are forgotten too, and the parse cache is emptied. Records of other
    roots that hold its code are named, and deleted if you agree.
    """
    from ctxe.indexing import parse_cache
    from ctxe.records import relocation

    try:
        workspace = _root(path)
    except CtxeError:
        workspace = Workspace(Path(os.path.realpath(local_path(path))))  # it may have been forgotten already
        if not (everywhere and relocation.drawing_on([workspace])):
            raise
    worktrees = [other for other in known_workspaces() if other != workspace and other.allowed_by == workspace.root]
    if (count := sum(len(Records(each).ids()) for each in (workspace, *worktrees))) and not yes:
        roots = ", ".join(str(each.root) for each in (workspace, *worktrees))
        question = f"This deletes {count} record{'s' * (count != 1)} of {roots} for good."
        if not _agrees(f"{question} Go on?"):
            raise CtxeError("NOT_CONFIRMED", f"{question} Nothing was deleted: pass --yes to confirm.", records=count)
    lines, rows = _records_elsewhere([workspace, *worktrees], delete=everywhere, may_ask=not yes)
    for each in (*worktrees, workspace):
        if each.registered:
            relocation.forget(each)
    parse_cache.clear()
    forgotten = {"root": str(workspace.root), "deleted_records": count, "worktrees": [str(it.root) for it in worktrees]}
    text = "\n".join([*(f"Forgot {each.root}." for each in (workspace, *worktrees)), *lines])
    emit(forgotten | {"records_elsewhere": rows}, text, as_json)


def _records_elsewhere(roots: list[Workspace], *, delete: bool, may_ask: bool) -> tuple[list[str], list[object]]:
    """Deal with the other roots' records that hold code of these. Returns what to say, as lines and as JSON."""
    from ctxe.records.relocation import drawing_on

    if not (others := drawing_on(roots)):
        return [], []
    names = "\n".join(f"  record {record_id} of {other.root}" for other, record_id in others)
    if delete := delete or (may_ask and _agrees(f"These hold its code too, through `also`:\n{names}\nDelete them?")):
        for other, record_id in others:
            Records(other).delete(record_id)
        lines = ["Deleted these, which held its code through `also`:", names]
    else:
        command = f"ctxe workspaces forget --everywhere {quoted(str(roots[0].root))}"
        lines = ["These still hold its code, through `also`:", names, f"`{command}` deletes them."]
    return lines, [{"root": str(other.root), "record_id": number, "deleted": delete} for other, number in others]


def _agrees(question: str) -> bool:
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _root(given: str) -> Workspace:
    """Only the root itself will do. Its old path may by now be a link to the new one."""
    for spelling in (os.path.abspath, os.path.realpath):
        if (workspace := Workspace(Path(spelling(local_path(given))))).registered:
            return workspace
    raise CtxeError("NOT_INDEXED", f"{given} is not an indexed root. `ctxe workspaces` lists them.", workspace=given)


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a draft of an update that is under way
            total += path.stat().st_size if path.is_file() else 0
    return total

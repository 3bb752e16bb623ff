"""ctxe status"""

import os
from dataclasses import asdict
from typing import Any

import click

from ctxe.cli.common import current_folder, emit, find_workspace, json_option, workspace_option
from ctxe.config import load_settings
from ctxe.indexing.skips import REASONS
from ctxe.roots.workspace import Workspace, enclosing, local_path, locate
from ctxe.system.errors import CtxeError


@click.command()
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--why", metavar="FILE", type=click.Path(readable=False), help="Say why FILE is or is not indexed.")
@workspace_option
@json_option
def status(path: str | None, why: str | None, workspace: str | None, as_json: bool) -> None:
    """Show whether PATH is indexed, what the index holds and leaves out, and the model in use."""
    given = path or workspace
    if why is not None:
        emit(*_why(given, why), as_json)
        return
    try:
        where = find_workspace(given)
    except CtxeError as error:
        if error.code != "NOT_INDEXED":
            raise
        empty = {"ready": False, "indexed_files": 0, "total_chunks": 0, "skipped": {}, "capabilities": {}}
        emit(empty | error.details, error.message, as_json)
        return
    data = _status(where)
    emit(data, _text(data), as_json)


def _why(given: str | None, file: str) -> tuple[dict[str, Any], str]:
    from ctxe.indexing.current import open_index
    from ctxe.indexing.status import why

    here = current_folder() / local_path(file)
    here = here.parent.resolve() / here.name
    where = locate(given) if given else (enclosing(here.parent) or find_workspace(None)).unscoped()
    path = where.relative(str(here) if os.path.lexists(here) and here.is_relative_to(where.folder) else file)
    with open_index(where, load_settings(where.root)) as index:
        reason, message = why(index, path)
    return {"path": path, "indexed": reason == "indexed", "reason": reason, "message": message}, message


def _status(workspace: Workspace) -> dict[str, Any]:
    from ctxe.indexing.current import open_index
    from ctxe.indexing.status import contents
    from ctxe.indexing.vectors import coverage

    settings = load_settings(workspace.root)
    with open_index(workspace, settings) as index:
        held, vectors, graph_follows = contents(index), coverage(index), index.catalog.edition.graph_follows
    return {
        "ready": True,
        "root": str(workspace.root),
        "scope": workspace.scope or None,
        **asdict(held),
        "model": settings.model.name,
        "graph_follows": graph_follows,
        "vectors": asdict(vectors),
        "capabilities": {
            "search": "hybrid" if vectors.embedded else "lexical",
            "ask": "model" if settings.model.name else "evidence_only",
            "graph": True,
        },
        "notices": workspace.notices,
    }


def _text(data: dict[str, Any]) -> str:
    def counts(found: dict[str, int]) -> str:
        shown = [f"{name} {count:,}" for name, count in list(found.items())[:8]]
        return ", ".join(shown + [f"and {len(found) - 8} more"] * (len(found) > 8)) or "none"

    vectors = data["vectors"]
    filled = f"{vectors['embedded']:,} of {vectors['wanted']:,} chunks, with {vectors['model']}"
    rows = {
        "Index": f"{data['indexed_files']:,} files, {data['lines']:,} lines, {data['total_chunks']:,} chunks, "
        f"{data['index_bytes'] / 1e6:.1f} MB",
        "Languages": counts(data["languages"]),
        "Classes": counts(data["attributes"]),
        "Graph": "being built; a query that needs it waits for it" if data["graph_follows"] else "built",
        "Vectors": "; ".join(filter(None, [filled * bool(vectors["wanted"]), vectors["note"]])),
        "Model": data["model"] or "none, so Ask gives reading guides. Run `ctxe login` for answers.",
        "Skipped": "\n           ".join(
            f"{count:,} {reason} ({REASONS[reason]}): {', '.join(data['skipped_examples'][reason])}"
            + ", ..." * (count > len(data["skipped_examples"][reason]))
            for reason, count in data["skipped"].items()
        )
        or "nothing",
    }
    head = f"Ready: {data['root']}" + (f" (scope {data['scope']}/)" if data["scope"] else "")
    return "\n".join([head, *(f"{name:10} {row}" for name, row in rows.items()), *data["notices"]])

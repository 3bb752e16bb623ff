"""ctxe index"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ctxe.cli.common import current_folder, emit, json_option, note
from ctxe.config import Settings, load_settings
from ctxe.roots.workspace import Workspace, enclosing, existing_folder, project_root
from ctxe.system.locks import lock


@click.command()
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--force", is_flag=True, help="Read every file again. Unchanged chunks keep their IDs.")
@click.option("--wait", is_flag=True, help="Return only when the graph and the vectors are complete too.")
@click.option("--allow-home", is_flag=True, help="Allow a home folder, or / itself, as the root.")
@json_option
def index(path: str | None, force: bool, wait: bool, allow_home: bool, as_json: bool) -> None:
    """Build or update the index of PATH.

    With no PATH, that is the indexed root around the current folder, or else its git root, or else the folder itself.
    Queries keep the index current by themselves, so this is needed only once.
    """
    if path is None:
        known = enclosing(here := existing_folder(current_folder()))
        folder = known.root if known else project_root(here)
    else:
        folder = existing_folder(path)
    data, text = _index(folder, force=force, wait=wait, allow_home=allow_home)
    emit(data, text, as_json)


def index_if_new(workspace: str | None) -> None:
    if not enclosing(folder := existing_folder(workspace or current_folder())):
        note(_index(project_root(folder))[1])


def _index(
    folder: Path, *, force: bool = False, wait: bool = False, allow_home: bool = False
) -> tuple[dict[str, object], str]:
    from ctxe.indexing.update import update_index

    started, workspace = time.monotonic(), Workspace(folder)
    settings = load_settings(folder)
    with progress_bar() as progress:
        summary = update_index(workspace, settings, force=force, progress=progress, allow_home=allow_home, wait=wait)
    seconds = time.monotonic() - started
    if summary.notice:
        note(summary.notice)
    if not summary.files:
        note(f"No file was indexed. `ctxe status {folder}` shows what was skipped.")
    if summary.graph_follows:
        note("Search works now. The graph is following in the background, and a query that needs it waits for it.")
    _vectors(workspace, settings, wait=wait)
    work = "built" if summary.rebuilt else f"{summary.changed:,} changed, {summary.removed:,} removed"
    data: dict[str, object] = {
        "root": str(folder),
        "indexed_files": summary.files,
        "total_chunks": summary.chunks,
        "changed_files": summary.changed,
        "removed_files": summary.removed,
        "graph_follows": summary.graph_follows,
        "elapsed_s": round(seconds, 2),
    }
    return data, f"Indexed {folder}: {summary.files:,} files, {summary.chunks:,} chunks ({work}, {seconds:.1f} s)."


def _vectors(workspace: Workspace, settings: Settings, *, wait: bool) -> None:
    """Have the model ready and the vectors on their way. Search already works, so only --wait can fail here."""
    from ctxe.indexing.fill import fill
    from ctxe.indexing.jobs import VECTORS
    from ctxe.models.embeddings import EmbeddingError, download, find_embedder, model_name

    if not model_name(settings.embeddings):
        return
    try:
        embedder = find_embedder(settings.embeddings) or download(settings.embeddings, note)
    except EmbeddingError as error:
        if wait:
            raise
        note(f"Search works, but by words only. {error.message}")
        return
    if not wait:
        VECTORS.start(workspace)
        return
    with progress_bar() as progress:
        if progress:
            progress("Waiting for the vectors", 0, 0)
        with lock(VECTORS.lock(workspace), patience_s=math.inf):
            fill(workspace, settings, embedder, threads=os.cpu_count() or 1, progress=progress)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def show(stage: str, done: int, total: int) -> None:
            bar.update(task, description=stage, completed=done if total else None, total=total or None)

        yield show

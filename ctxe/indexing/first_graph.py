"""Binding a large new index, on several cores, while searches and edits go on.

The binders read a copy of the files' facts, so no lock on the index is held until their work is stored. What was edited
meanwhile is then left pending, as after any edit. A job that is killed has stored nothing, and the next query starts
again.
"""

import math
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from ctxe.graph import update as graph
from ctxe.indexing.binders import Snapshot, bind_all, take_snapshot
from ctxe.indexing.catalog import Catalog, catalog
from ctxe.indexing.jobs import GRAPH
from ctxe.indexing.progress import Progress
from ctxe.roots.workspace import Workspace
from ctxe.store import graph_writes, writes
from ctxe.store.connection import DamagedIndex
from ctxe.store.index_file import IndexFile
from ctxe.system.locks import lock


def finish(workspace: Workspace, progress: Progress) -> None:
    """Wait for whoever is binding the index, and do it here if nobody has. Hold no lock on the index."""
    file, scratch = IndexFile(workspace.state), workspace.state / "graph.facts"
    progress("Waiting for the graph", 0, 0)
    with lock(GRAPH.lock(workspace), patience_s=math.inf):
        try:
            while True:  # the index may be built again meanwhile
                with file.reading() as db:
                    if not (then := catalog(workspace.state, db)).edition.graph_follows:
                        return
                    snapshot = take_snapshot(db, then.files, scratch)
                bindings = _bind(snapshot, progress)
                with lock(file.update_lock, patience_s=math.inf):
                    _store(workspace, then, snapshot, bindings)
        finally:
            scratch.unlink(missing_ok=True)


def _bind(snapshot: Snapshot, progress: Progress) -> graph.Bindings:
    bindings = graph.Bindings(files=[file.id for file in snapshot.files])
    for part in bind_all(snapshot):
        bindings.add(part)
        progress("Binding names", len(bindings.consulted), len(snapshot.files))
    graph.link_wires({file.id: file for file in snapshot.files}, {}, bindings)
    return bindings


def _store(workspace: Workspace, then: Catalog, snapshot: Snapshot, bindings: graph.Bindings) -> None:
    file = IndexFile(workspace.state)
    with file.reading() as db:
        now = catalog(workspace.state, db)
    if now.edition.build != then.edition.build:  # its files have other IDs
        return
    with file.writing() as db:
        edited = [
            (file_id, path, snapshot.outline(file_id))
            for file_id, path, _ in graph_writes.pending_files(db)
            if then.files_by_id.get(file_id) != now.files_by_id.get(file_id)
        ]
        graph_writes.store_overtaken(db, bindings, edited)
        # The file's density is measured again, now that it holds the graph.
        writes.set_edition(db, msgspec.structs.replace(now.edition.next(), graph_follows=False, bytes_per_chunk=0))


def _main(root: str) -> None:
    if (workspace := Workspace(Path(root))).registered:
        with suppress(DamagedIndex):  # the next query meets it too, and builds the index again
            finish(workspace, lambda stage, done, total: None)


if __name__ == "__main__":
    _main(sys.argv[1])

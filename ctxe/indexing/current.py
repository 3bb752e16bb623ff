"""Opening the index for a query. It first catches up with the files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from ctxe.config import Settings
from ctxe.indexing import watching
from ctxe.indexing.aside import with_copy
from ctxe.indexing.catalog import Catalog, catalog, last_catalog
from ctxe.indexing.digests import really_changed
from ctxe.indexing.jobs import GRAPH
from ctxe.indexing.progress import reported
from ctxe.indexing.recipe import recipe_of
from ctxe.indexing.scan import Changes, doubting, scan
from ctxe.indexing.siblings import clear_removed
from ctxe.indexing.view import Index
from ctxe.roots.home import is_read_only
from ctxe.roots.workspace import Workspace
from ctxe.store.connection import Connection, DamagedIndex
from ctxe.store.index_file import IndexFile
from ctxe.store.rows import Edition
from ctxe.system.errors import CtxeError
from ctxe.system.locks import lock


@contextmanager
def open_index(
    workspace: Workspace, settings: Settings, *, graph: bool = False, thorough: bool = False
) -> Iterator[Index]:
    """The index as of now, under a read lock. Keep the block short, and never nest it.

    thorough is for a reply that vouches for files which it does not name: the daemon's watcher is not relied on.
    """
    file = IndexFile(workspace.state)
    try:
        with ExitStack() as reading:
            db, known = _catch_up(reading, file, workspace, settings, graph=graph, thorough=thorough)
            if known.edition.graph_follows and not is_read_only(workspace.state):
                GRAPH.start(workspace)
            yield Index(workspace, settings, db, known)
    except DamagedIndex:
        file = IndexFile(with_copy(workspace).state)
        with lock(file.update_lock):  # a block that only this query read: the next one rebuilds the index
            file.discard()
        raise


def recheck(workspace: Workspace, settings: Settings, named: Iterable[str]) -> bool:
    """Whether a reply that names these paths was out of date. If so, the index has now caught up.

    A write through a memory mapping raises no event, and may not even move the file's times. So the files of a reply
    are compared by their content. A reply that names none speaks of all, and gets the scan that the watcher spared.
    """
    if last_catalog((aside := workspace.writable()).state):
        workspace = aside
    if not (known := last_catalog(workspace.state)):
        return False
    root, limits = workspace.root, settings.index
    paths = [os.fsencode(path) for path in set(named) if path in known.files]
    stale = really_changed(root, paths, known.files, limits.max_file_bytes)
    if not stale and (paths or not watching.is_relied_on()):
        return False
    changes = scan(root, doubting(known.listing, stale), limits.max_files, thorough=True)
    if not _differs(workspace, settings, known, changes):
        return False
    from ctxe.indexing.update import updated

    with reported() as note, updated(workspace, settings, bind=False, scanned=(known.edition, changes), progress=note):
        return True


def _catch_up(
    reading: ExitStack, file: IndexFile, workspace: Workspace, settings: Settings, *, graph: bool, thorough: bool
) -> tuple[Connection, Catalog]:
    file.sweep()
    clear_removed()
    scanned: tuple[Edition, Changes] | None = None
    if file.path.exists():
        with suppress(DamagedIndex), ExitStack() as looking:  # the update meets the damage too, and reports it
            db = looking.enter_context(file.reading())
            known = catalog(workspace.state, db)
            if (known.edition.recipe, known.edition.listed_in) == (recipe_of(settings).digest, workspace.state.name):
                scanned = (
                    known.edition,
                    scan(workspace.root, known.listing, settings.index.max_files, thorough=thorough),
                )
                if _is_bound_enough(workspace, db, known, graph) and _will_do(workspace, settings, known, scanned[1]):
                    reading.push(looking.pop_all())
                    return db, known
    if (aside := with_copy(workspace)) is not workspace:
        return _catch_up(reading, IndexFile(aside.state), aside, settings, graph=graph, thorough=thorough)
    from ctxe.indexing.update import updated

    try:
        # The read lock is taken before the update lock is given up, so no other writer can unbind the graph.
        with reported() as note, updated(workspace, settings, bind=graph, scanned=scanned, progress=note) as summary:
            if not (must_wait := summary.graph_follows and (graph or workspace.stand_in)):
                db = reading.enter_context(file.reading())
    except (OSError, CtxeError) as error:
        if not scanned or (isinstance(error, CtxeError) and error.code != "STORAGE"):
            raise
        # The state cannot be written. If only stamps have changed, as after `git add`, the index is still right.
        db = reading.enter_context(file.reading())
        known = catalog(workspace.state, db)
        if known.edition != scanned[0] or (graph and _unbound(db)) or _differs(workspace, settings, known, scanned[1]):
            raise
        return db, known
    if summary.notice:
        workspace.notices.append(summary.notice)
    if must_wait:
        from ctxe.indexing.first_graph import finish

        with reported() as note:
            finish(workspace, note)
        return _catch_up(reading, file, workspace, settings, graph=graph, thorough=thorough)
    return db, catalog(workspace.state, db)


def _is_bound_enough(workspace: Workspace, db: Connection, known: Catalog, graph: bool) -> bool:
    if graph:
        return not (known.edition.graph_follows or _unbound(db))
    # Where no job can be started, the first graph would never come.
    return not (known.edition.graph_follows and (workspace.stand_in or is_read_only(workspace.state)))


def _will_do(workspace: Workspace, settings: Settings, known: Catalog, changes: Changes) -> bool:
    """New stamps alone are not worth a copy of a read-only index."""
    return not changes.folders or (is_read_only(workspace.state) and not _differs(workspace, settings, known, changes))


def _differs(workspace: Workspace, settings: Settings, known: Catalog, changes: Changes) -> bool:
    limit = settings.index.max_file_bytes
    return bool(changes.gone or really_changed(workspace.root, changes.to_read, known.files, limit))


def _unbound(db: Connection) -> bool:
    from ctxe.graph.update import pending

    return pending(db)

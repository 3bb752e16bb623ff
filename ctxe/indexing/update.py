"""Bringing an index up to date with the files: in place for a few changes, else by building a new one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from ctxe.config import Settings
from ctxe.graph import update as graph
from ctxe.indexing import siblings
from ctxe.indexing.analyse import Analysis, Job, Source
from ctxe.indexing.catalog import Catalog, catalog
from ctxe.indexing.digests import really_changed
from ctxe.indexing.jobs import GRAPH
from ctxe.indexing.loader import Loader
from ctxe.indexing.parse_cache import ParseCache, cache_folder
from ctxe.indexing.pool import analyse_all
from ctxe.indexing.progress import Progress
from ctxe.indexing.recipe import recipe_of
from ctxe.indexing.scan import Changes, scan, without_stamps
from ctxe.indexing.stamps import printable
from ctxe.languages.parts import rules_for
from ctxe.roots.workspace import ALLOWED_BY, Workspace
from ctxe.store import writes
from ctxe.store.connection import Connection, DamagedIndex, transaction
from ctxe.store.ids import ChunkIds
from ctxe.store.index_file import IndexFile, create_tables
from ctxe.store.rows import Edition
from ctxe.system.disk import private_folder
from ctxe.system.errors import InvalidParams
from ctxe.system.locks import lock

# An update is held in memory and written under the lock. One that changes more than this is built aside.
REBUILD_SHARE, REBUILD_FILES = 0.5, 500
FOLLOWS_FROM_BYTES = 8_000_000  # of facts. Fewer are bound in about a second, before a job would have started.
COMPACT_GROWTH, COMPACT_SLACK_BYTES = 1.5, 4_000_000
UPDATE_PATIENCE_S = 3600.0  # the holder may be building a very large index


@dataclass(frozen=True)
class Summary:
    files: int
    chunks: int
    changed: int  # files read into the index
    removed: int
    rebuilt: bool = False
    notice: str = ""
    graph_follows: bool = False  # search works, and a job is binding the names


def check_root(root: Path) -> None:
    """Refuse the roots that are nearly always a slip."""
    if root == root.parent or Path(os.path.realpath(Path.home())).is_relative_to(root):
        raise InvalidParams(
            f"{root} is a home folder or holds one, and indexing it would read everything in it. "
            "Name a repository, or pass --allow-home if this is what you want."
        )


def update_index(
    workspace: Workspace,
    settings: Settings,
    *,
    force: bool = False,
    progress: Progress | None = None,
    allow_home: bool = False,
    wait: bool = True,
) -> Summary:
    """Build the first index of a root, or make the one it has match the files. wait is for the graph."""
    if not (allow_home or workspace.registered):
        check_root(workspace.root)
    with updated(workspace, settings, force=force, progress=progress) as summary:
        (workspace.state / ALLOWED_BY).unlink(missing_ok=True)  # the user has now asked for this root itself
        siblings.clear_removed()
    if summary.graph_follows and wait:
        from ctxe.indexing.first_graph import finish

        finish(workspace, progress or (lambda stage, done, total: None))
        return replace(summary, graph_follows=False)
    if summary.graph_follows:
        GRAPH.start(workspace)
    return summary


@contextmanager
def updated(
    workspace: Workspace,
    settings: Settings,
    *,
    force: bool = False,
    progress: Progress | None = None,
    bind: bool = True,
    scanned: tuple[Edition, Changes] | None = None,
) -> Iterator[Summary]:
    """Update the index, and keep other writers out for the block.

    With bind off, the graph is left to the first query that needs it. That of a large new index is always
    left to `first_graph`. scanned is a comparison that the caller has just made; it is used if the index is still
    that edition.
    """
    private_folder(workspace.state)
    update = _Update(workspace, settings, progress or (lambda stage, done, total: None), force=force)
    with lock(update.file.update_lock, patience_s=UPDATE_PATIENCE_S):
        update.file.clear_draft()
        try:
            summary = update.run(bind=bind, scanned=scanned)
        except DamagedIndex as damage:
            is_upgrade = not update.file.path.exists() and update.file.other_formats()
            summary = update.build(None)
            if workspace.registered and not is_upgrade:
                summary = replace(summary, notice=f"The index was rebuilt, because {damage.reason}.")
        workspace.register()
        update.file.drop_unused_formats()
        yield summary


class _Update:
    def __init__(self, workspace: Workspace, settings: Settings, progress: Progress, *, force: bool) -> None:
        self.workspace, self.settings, self.progress, self.force = workspace, settings, progress, force
        self.file = IndexFile(workspace.state)
        self.recipe = recipe_of(settings)

    def run(self, *, bind: bool, scanned: tuple[Edition, Changes] | None) -> Summary:
        root, limits = self.workspace.root, self.settings.index
        # After an upgrade the index is built, not copied, so that its chunks keep their IDs.
        if not (self.force or self.file.path.exists() or self.file.other_formats()):
            self.progress("Looking for another worktree's index", 0, 0)
            siblings.seed(self.workspace, self.recipe.digest)
        old = self.catalog()
        if self.force or old.edition.recipe != self.recipe.digest:
            return self.build(old)
        self.progress("Comparing files", 0, 0)
        if scanned and scanned[0] == old.edition:
            changes = scanned[1]
        elif old.edition.listed_in == self.workspace.state.name:
            changes = scan(root, old.listing, limits.max_files)
        else:  # the index was copied or moved here
            changes = scan(root, without_stamps(old.listing), limits.max_files)
        paths = really_changed(root, changes.to_read, old.files, limits.max_file_bytes)
        if len(paths) > max(REBUILD_FILES, REBUILD_SHARE * len(old.files)):
            return self.build(old)
        changed, removed = self.apply(old, changes, paths) if changes.folders else (0, 0)
        new = self.catalog()
        if bind and not new.edition.graph_follows:
            self.bind(new)
        self.compact(new)
        return Summary(len(new.files), len(new.chunks["id"]), changed, removed, graph_follows=new.edition.graph_follows)

    def catalog(self) -> Catalog:
        with self.file.reading() as db:
            return catalog(self.workspace.state, db)

    def build(self, old: Catalog | None) -> Summary:
        self.progress("Listing files", 0, 0)
        changes = scan(self.workspace.root, {}, self.settings.index.max_files)
        ids = ChunkIds(self.workspace.state, old.edition.next_id if old else None)
        if old:
            old_ids = dict(zip(old.chunks["key"].tolist(), old.chunks["id"].tolist(), strict=True))
        else:
            old_ids = self.file.ids_in_other_formats()
            ids.next = max(ids.next, max(old_ids.values(), default=0) + 1)
        chunks = 0
        with self.file.replacing() as db:
            create_tables(db)
            graph.create_tables(db)
            loader = Loader(db, 0, {}, ids, old_ids, has_postings=False)
            with transaction(db):  # or else DuckDB logs each batch, and its many checkpoints grow with the file
                for analysis in self.analyses(changes, sorted(changes.to_read)):
                    if not analysis.skipped:
                        loader.add(analysis)
                        chunks += len(analysis.chunks)
                loader.finish()
            follows = loader.fact_bytes > FOLLOWS_FROM_BYTES
            with transaction(db):
                if not follows:
                    self.progress("Binding names", 0, 0)
                    graph.store_bindings(db, graph.rebind(db, loader.files, rules_for))
                edition = Edition(os.urandom(8).hex(), 0, self.recipe.digest, ids.next, graph_follows=follows)
                self.write_listing(db, changes, edition)
        return Summary(len(loader.files), chunks, len(loader.files), 0, rebuilt=True, graph_follows=follows)

    def apply(self, old: Catalog, changes: Changes, paths: Sequence[bytes]) -> tuple[int, int]:
        known = [old.files.get(printable(path)) for path in paths]
        analyses = list(self.analyses(changes, paths))
        changed = [analysis for analysis in analyses if not analysis.skipped]
        lost = [*changes.gone, *(analysis.path for analysis in analyses if analysis.skipped)]
        removed = [file for path in lost if (file := old.files.get(printable(path)))]
        rows = np.isin(old.chunks["file"], [file.id for file in known if file])
        old_ids = dict(zip(old.chunks["key"][rows].tolist(), old.chunks["id"][rows].tolist(), strict=True))
        ids, edition = ChunkIds(self.workspace.state, old.edition.next_id), old.edition.next()
        density = old.edition.bytes_per_chunk or self.density(old)
        with self.file.writing() as db:
            loader = Loader(db, edition.generation, old.files, ids, old_ids, has_postings=True)
            loader.remove(removed)
            for analysis in changed:
                loader.add(analysis)
            loader.finish()
            self.write_listing(db, changes, msgspec.structs.replace(edition, next_id=ids.next, bytes_per_chunk=density))
        return len(changed), len(removed)

    def analyses(self, changes: Changes, paths: Sequence[bytes]) -> Iterator[Analysis]:
        """Analyse the files, and note in their folders' listings which of them are skipped."""
        cache = ParseCache(os.fsencode(cache_folder()), self.settings.index.parse_cache_bytes, refresh=self.force)
        source = Source(os.fsencode(self.workspace.root), self.recipe, cache)
        for done, analysis in enumerate(analyse_all(source, [Job(path) for path in paths]), 1):
            path, slash, name = analysis.path.rpartition(b"/")
            if analysis.skipped and (folder := changes.folders[path + slash]):
                folder.skipped[name] = analysis.skipped
            self.progress("Reading files", done, len(paths))
            yield analysis

    def write_listing(self, db: Connection, changes: Changes, edition: Edition) -> None:
        listings = {path: msgspec.msgpack.encode(folder) if folder else b"" for path, folder in changes.folders.items()}
        writes.put_folders(db, listings, edition.generation)
        writes.set_edition(db, msgspec.structs.replace(edition, listed_in=self.workspace.state.name))

    def bind(self, current: Catalog) -> None:
        with self.file.reading() as db:
            if not graph.pending(db):
                return
            self.progress("Binding names", 0, 0)
            bindings = graph.rebind(db, current.files, rules_for)
        with self.file.writing() as db:
            graph.store_bindings(db, bindings)
            writes.set_edition(db, current.edition.next())

    def density(self, current: Catalog) -> float:
        return self.file.path.stat().st_size / max(1, len(current.chunks["id"]))

    def compact(self, current: Catalog) -> None:
        expected = current.edition.bytes_per_chunk * max(1, len(current.chunks["id"]))
        if expected and self.file.path.stat().st_size > COMPACT_GROWTH * expected + COMPACT_SLACK_BYTES:
            self.progress("Compacting", 0, 0)
            self.file.compact()
            density, edition = self.density(current), self.catalog().edition
            with self.file.writing() as db:
                writes.set_edition(db, msgspec.structs.replace(edition.next(), bytes_per_chunk=density))

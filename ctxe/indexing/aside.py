"""Going on when the state folder is read-only: a private copy of the index catches up in its place."""

from contextlib import suppress

from ctxe.roots.workspace import FIRST_ID_ASIDE, Workspace
from ctxe.store.connection import DamagedIndex
from ctxe.store.ids import ChunkIds
from ctxe.store.index_file import IndexFile
from ctxe.system.disk import private_folder
from ctxe.system.locks import lock


def with_copy(workspace: Workspace) -> Workspace:
    """workspace.writable(). If that is a stand-in, its index is first made at least as new as the real one."""
    if (aside := workspace.writable()) is workspace:
        return workspace
    real, copy = IndexFile(workspace.state), IndexFile(private_folder(aside.state))
    with lock(copy.update_lock):
        ChunkIds(aside.state, FIRST_ID_ASIDE).save()
        if real.written_at() > copy.written_at():
            with suppress(DamagedIndex):  # the update that follows reads the files instead
                copy.copy_from(real, None)
    return aside

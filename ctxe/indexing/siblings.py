"""Starting a worktree's index from that of a sibling, and clearing it away when the worktree is removed."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from ctxe.roots.workspace import LINKED, Workspace, data_home
from ctxe.roots.worktrees import twins
from ctxe.store import reads
from ctxe.store.connection import DamagedIndex
from ctxe.store.ids import ChunkIds
from ctxe.store.index_file import IndexFile
from ctxe.system.disk import private_folder
from ctxe.system.locks import try_lock


def seed(workspace: Workspace, recipe: str) -> bool:
    """Copy the index and vectors of the sibling that was updated last, if any will do. Hold the update lock."""
    siblings = [Workspace(Path(root)) for root in twins(str(workspace.root))]
    for sibling in sorted(siblings, key=lambda each: IndexFile(each.state).written_at(), reverse=True):
        source = IndexFile(sibling.state)
        if not (sibling.registered and source.path.exists()):
            continue
        with suppress(DamagedIndex):  # the sibling's own next query repairs it
            with source.reading() as db:
                if reads.edition(db).recipe != recipe:
                    continue
            IndexFile(workspace.state).copy_from(source, ChunkIds(workspace.state, None))
            _share_vectors(sibling.state, workspace.state)
            return True
    return False


def _share_vectors(source: Path, target: Path) -> None:
    """A file of vectors never changes, so two workspaces can hold the same one."""
    if (target / "vectors").exists():
        return
    for segment in source.glob("vectors/*/*.npy"):
        shared = private_folder(target / "vectors" / segment.parent.name) / segment.name
        with suppress(FileNotFoundError):  # it has just been merged away, and the fill job makes up for it
            try:
                os.link(segment, shared)
            except OSError:  # this file system has no hard links
                shutil.copyfile(segment, shared)


def clear_removed() -> None:
    """Delete the index and vectors of each worktree that has gone. Its records, root and ID counter stay."""
    for note in (data_home() / "workspaces").glob(f"*/{LINKED}"):
        with suppress(OSError):  # the state is read-only here, or another process has just done it
            git_folder, top = map(os.fsdecode, note.read_bytes().split(b"\0"))
            # git has a worktree locked while its disk is unplugged.
            if os.path.lexists(os.path.join(top, ".git")) or os.path.exists(os.path.join(git_folder, "locked")):
                continue
            file = IndexFile(note.parent)
            if idle := try_lock(file.update_lock):
                with idle:
                    file.discard_every_format()
                    if (vectors := note.parent / "vectors").exists():
                        shutil.rmtree(vectors)
                    note.unlink()

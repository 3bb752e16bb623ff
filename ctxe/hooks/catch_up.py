"""Finishing, in the background, an index update that took longer than a hook may.

Without it, each later hook would start the same update and give up on it again.
"""

import sys
from contextlib import suppress
from pathlib import Path

from ctxe.roots.workspace import Workspace
from ctxe.system.disk import private_folder
from ctxe.system.errors import CtxeError
from ctxe.system.locks import lock


def lock_path(workspace: Workspace) -> Path:
    return private_folder(workspace.writable().state) / "catch-up.lock"  # a new worktree has no folder yet


def main(root: str) -> None:
    workspace = Workspace(Path(root))
    # It waits out a probe of the lock, but not another process that is doing this work.
    with suppress(CtxeError), lock(lock_path(workspace), patience_s=1):
        from ctxe.config import load_settings
        from ctxe.indexing.current import open_index

        # The next query meets, and reports, any failure.
        with open_index(workspace, load_settings(workspace.root), graph=True):
            pass


if __name__ == "__main__":
    main(sys.argv[1])

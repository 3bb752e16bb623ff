"""The detached jobs that complete an index which already answers."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from ctxe.roots.workspace import Workspace
from ctxe.system.locks import try_lock

RESTART_AFTER_S = 20  # a job that has been started takes a moment to take its lock


@dataclass(frozen=True)
class DetachedJob:
    name: str  # of its lock and its log
    module: str  # which is run with the root as its argument
    _started: dict[Path, float] = field(default_factory=dict)

    def lock(self, workspace: Workspace) -> Path:
        """Held by whoever is doing the job."""
        return workspace.state / f"{self.name}.lock"

    def start(self, workspace: Workspace) -> None:
        """Unless it is under way."""
        from ctxe.system.processes import spawn_detached

        is_due = time.time() - self._started.get(workspace.state, 0) > RESTART_AFTER_S
        if is_due and (free := try_lock(self.lock(workspace))):
            free.close()
            self._started[workspace.state] = time.time()
            spawn_detached(self.module, str(workspace.root), log=workspace.state / f"{self.name}.log")


GRAPH = DetachedJob("graph", "ctxe.indexing.first_graph")
VECTORS = DetachedJob("vectors", "ctxe.indexing.fill")

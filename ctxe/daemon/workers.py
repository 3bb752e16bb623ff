"""The daemon's worker processes. Each does one job at a time, so a job has the process's environment to itself."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ctxe.daemon import messages
from ctxe.daemon.pool import Pool
from ctxe.system.processes import python_command

WORKER = "ctxe.cli.resident"


class Workers(Pool):
    def __init__(self) -> None:
        super().__init__(python_command(WORKER))

    def any_busy(self) -> bool:
        return bool(self.busy)

    def do(self, job: Any, on_note: Callable[[tuple[str, Any]], None]) -> tuple[str, Any]:
        """Have a job done, and return its last message."""
        try:
            with self.lent() as worker:
                worker.send(job)
                while (said := worker.receive())[0] == messages.NOTE:
                    on_note(said)
                if not worker.receive():  # it is not fit for another job
                    worker.stop()
        except (OSError, EOFError):
            return messages.DECLINED, None
        return said[0], said[1]

    def end_stopped(self) -> None:
        """A worker that a signal has stopped would keep its caller waiting, and may hold the index's locks."""
        with self.changing:
            for worker in self.busy:
                with suppress(ChildProcessError):  # it has exited
                    if os.waitid(os.P_PID, worker.pid, os.WSTOPPED | os.WNOHANG | os.WNOWAIT):
                        worker.kill()

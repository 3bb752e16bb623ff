"""Child processes that do jobs over pipes: the daemon's workers, the parsers, and the engine that runs a script.

Unlike multiprocessing's, they exit when their parent is killed, need no main guard in a caller's script, and one that
crashes or hangs costs only its own job.
"""

import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ctxe.daemon import messages


class Worker(subprocess.Popen[bytes]):
    """Sending and receiving raise EOFError once it has gone."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None, stderr: int | None = None):
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, env=environment)

    def send(self, message: object) -> None:
        with self._open():
            messages.send(self.stdin, message)

    def receive(self) -> Any:
        with self._open():
            return messages.receive(self.stdout)

    def stop(self) -> None:
        with suppress(OSError), self:  # closing the pipe of a dead process may fail
            self.kill()

    @contextmanager
    def _open(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:  # it has died, or stop() has shut its pipes
            raise EOFError from error


class Pool:
    """It starts a worker whenever none is idle, and keeps each until it is stopped."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self._command, self._environment = command, environment
        self._idle: list[Worker] = []
        self.busy: set[Worker] = set()
        self.changing = threading.Lock()
        self.closed = False

    @contextmanager
    def lent(self) -> Iterator[Worker]:
        """A worker for one job. If the job fails, it is stopped, since it may be halfway through a message."""
        with self.changing:
            if self.closed:
                raise EOFError
            while self._idle and self._idle[-1].poll() is not None:  # killed while idle, which is no job's fault
                self._idle.pop().stop()
            # The one used last has the freshest caches.
            self.busy.add(worker := self._idle.pop() if self._idle else Worker(self._command, self._environment))
        try:
            yield worker
        except BaseException:
            worker.stop()
            raise
        finally:
            with self.changing:
                self.busy.remove(worker)
                self._idle += [worker] if worker.returncode is None else []

    def close(self) -> None:
        with self.changing:
            self.closed, workers = True, [*self._idle, *self.busy]
        for worker in workers:
            worker.stop()

"""The daemon's own process: supervisor BASE SOCKET_FD. It queues jobs for its workers, and does none itself.

So it always has time to tell a caller that it is alive, and a caller who hears nothing knows that it is stuck.
"""

import os
import select
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from ctxe.daemon import messages
from ctxe.daemon.address import Address
from ctxe.daemon.installed import InstalledCode
from ctxe.daemon.workers import Workers
from ctxe.system.processes import usable_cores

IDLE_S = 600.0
BEAT_S = 0.25
STALLED_S = 5.0  # when no job has ended for this long, those in the queue go back to their callers
CALLER_PATIENCE_S = 30.0
MIN_WORKERS, MAX_WORKERS = 2, 4


class Supervisor:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.socket_inode = os.stat(address.socket).st_ino
        self.code = InstalledCode()
        self.workers = Workers()
        self.queue = ThreadPoolExecutor(min(MAX_WORKERS, max(MIN_WORKERS, usable_cores())))
        self.callers: set[socket.socket] = set()
        self.moved_at = time.monotonic()  # when a job last began or ended

    def serve(self, listener: socket.socket) -> None:
        while self.is_wanted():
            self.workers.end_stopped()
            if select.select([listener], [], [], BEAT_S * 4)[0]:
                connection, _ = listener.accept()
                if self.code.has_changed():  # the next caller starts a new daemon
                    return
                self.callers.add(connection)
                threading.Thread(target=self.attend, args=[connection], daemon=True).start()

    def is_wanted(self) -> bool:
        try:
            if os.stat(self.address.socket).st_ino != self.socket_inode:
                return False
        except OSError:  # the state folder has gone
            return False
        return bool(self.callers) or self.workers.any_busy() or time.monotonic() - self.moved_at < IDLE_S

    def attend(self, connection: socket.socket) -> None:
        """If the caller goes, a job that has begun runs on, since the next caller needs its catch-up too."""
        connection.settimeout(CALLER_PATIENCE_S)
        try:
            with suppress(OSError, EOFError), connection, connection.makefile("rwb") as stream:
                self.relay(stream)
        finally:
            self.callers.discard(connection)

    def relay(self, stream: Any) -> None:
        said, since = SimpleQueue[tuple[str, Any]](), time.monotonic()
        job = self.queue.submit(self.run, messages.receive(stream), said)
        try:
            word = messages.ALIVE
            while word in (messages.ALIVE, messages.NOTE):
                try:
                    word, value = said.get(timeout=BEAT_S)
                except Empty:
                    is_stalled = time.monotonic() - max(since, self.moved_at) > STALLED_S
                    word, value = messages.DECLINED if is_stalled and job.cancel() else messages.ALIVE, None
                messages.send(stream, (word, value))
        finally:
            job.cancel()

    def run(self, job: Any, said: SimpleQueue[tuple[str, Any]]) -> None:
        self.moved_at = time.monotonic()
        last: tuple[str, Any] = messages.DECLINED, None
        try:
            last = self.workers.do(job, said.put)
        finally:
            self.moved_at = time.monotonic()
            said.put(last)


if __name__ == "__main__":
    os.chdir("/")  # the starter's folder may be deleted or unmounted
    Supervisor(Address(sys.argv[1])).serve(socket.socket(fileno=int(sys.argv[2])))
    os._exit(0)  # a worker exits when its pipe closes, and a caller who is cut off does the work itself

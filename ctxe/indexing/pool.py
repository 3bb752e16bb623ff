"""Analysing files on every core. A worker that crashes or hangs in a grammar costs only that file its syntax."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from ctxe.daemon.pool import Pool
from ctxe.indexing.analyse import Analyser, Analysis, Job, Source
from ctxe.indexing.workers import in_order, serve, worker_pool
from ctxe.system.errors import CtxeError
from ctxe.system.processes import serving, usable_cores

BATCH_FILES = 24
BATCH_TIMEOUT_S = 120
MAX_WORKERS = 12  # past this the one writer is the limit
IN_PROCESS_BYTES = 600_000  # less than this is done before a worker has started

_standing: list[Pool] = []  # of the one worker that a server keeps for small updates
_standing_in_use = threading.Lock()


def analyse_all(source: Source, jobs: Sequence[Job]) -> Iterator[Analysis]:
    """The analysis of each job, in order."""
    if not jobs:
        return
    if _is_small(source, jobs):
        yield from _analyse_few(source, jobs)
        return
    count = min(usable_cores(), MAX_WORKERS, len(jobs) // BATCH_FILES + 1)
    batches = (jobs[start : start + BATCH_FILES] for start in range(0, len(jobs), BATCH_FILES))
    pool = worker_pool(__name__, os.environ)
    for analyses in in_order(pool, count, lambda pool, batch: _analyse(pool, source, batch), batches):
        yield from analyses


def _analyse_few(source: Source, jobs: Sequence[Job]) -> Iterable[Analysis]:
    if serving.environment is None:
        return map(Analyser(source), jobs)
    with _standing_in_use:  # a grammar's crash must not end a server
        if not _standing:
            _standing.append(worker_pool(__name__, serving.environment))
        return _analyse(_standing[0], source, jobs)


def _is_small(source: Source, jobs: Sequence[Job]) -> bool:
    left = IN_PROCESS_BYTES
    for job in jobs:
        with suppress(OSError):  # the analysis reports it
            left -= os.lstat(os.path.join(source.root, job.path)).st_size + 1000
        if left < 0:
            return False
    return True


def _analyse(pool: Pool, source: Source, batch: Sequence[Job]) -> list[Analysis]:
    with suppress(EOFError), pool.lent() as worker:
        watchdog = threading.Timer(BATCH_TIMEOUT_S, worker.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            worker.send(msgspec.msgpack.encode((source, batch)))
            return msgspec.msgpack.decode(worker.receive(), type=list[Analysis])
        finally:
            watchdog.cancel()
    if pool.closed:
        return []
    if len(batch) > 1:
        return [analysis for job in batch for analysis in _analyse(pool, source, [job])]
    if not batch[0].as_text:
        return _analyse(pool, source, [msgspec.structs.replace(batch[0], as_text=True)])
    raise CtxeError(
        "INDEX_FAILED",
        f"The parse worker died on {os.fsdecode(batch[0].path)!r}. If its error is not shown above, "
        "the machine may be out of memory. Add the file to .ctxeignore, or try again.",
    )


def _serve() -> None:
    analyse = None

    def answer(message: bytes) -> bytes:
        nonlocal analyse
        source, batch = msgspec.msgpack.decode(message, type=tuple[Source, list[Job]])
        if analyse is None or analyse.source != source:
            analyse = Analyser(source)
        return msgspec.msgpack.encode([analyse(job) for job in batch])

    serve(answer)


if __name__ == "__main__":
    _serve()

"""Sharing batches of work out among child processes, and being one of them."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from ctxe.daemon import messages
from ctxe.daemon.pool import Pool
from ctxe.system.processes import python_command

B = TypeVar("B")
R = TypeVar("R")


def worker_pool(module: str, environment: Mapping[str, str]) -> Pool:
    return Pool(python_command(module), {**environment, "OPENBLAS_NUM_THREADS": "1"})


def in_order(pool: Pool, count: int, work: Callable[[Pool, B], R], batches: Iterable[B]) -> Iterator[R]:
    """Each batch's result, from count workers at a time. The pool is closed at the end."""
    threads, ahead = ThreadPoolExecutor(count), deque[Future[R]]()
    try:
        for batch in batches:
            ahead.append(threads.submit(work, pool, batch))
            if len(ahead) > 8 * count:  # bounds the results that wait in memory
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()


def serve(answer: Callable[[Any], bytes]) -> None:
    """Answer the parent's messages until it has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    gc.set_threshold(100_000)
    os.chdir(os.sep)  # it may outlive the folder that it was started in
    with suppress(BrokenPipeError, EOFError):
        while True:
            messages.send(sys.stdout.buffer, answer(messages.receive(sys.stdin.buffer)))
    os._exit(0)  # flushing to a parent that has gone would only print an error

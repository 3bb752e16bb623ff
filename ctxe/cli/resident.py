"""A worker of the daemon. It does each job as the caller would have, in the caller's environment and folder."""

import gc
import io
import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import Context
from typing import Any

from ctxe.cli.main import main as command
from ctxe.daemon import messages
from ctxe.indexing import watching
from ctxe.system.errors import CtxeError
from ctxe.system.processes import serving
from ctxe.tools import serve, table
from ctxe.tools.core import FETCH

Note = Callable[[Any], None]
# These libraries remember keys and proxy settings. A worker that has had to load one serves nobody else.
_REMEMBER_THE_CALLER = ("litellm", "keyring", "huggingface_hub")


class _Stream(io.RawIOBase):
    """Stands in for the caller's stdout or stderr."""

    def __init__(self, deliver: Callable[[bytes], object], is_terminal: bool) -> None:
        self._deliver, self._is_terminal = deliver, is_terminal

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._is_terminal

    def write(self, data: Any) -> int:
        self._deliver(bytes(data))
        return len(data)


def _command(job: tuple[list[str], bool, bool], note: Note) -> tuple[int, bytes] | None:
    """The output is handed over whole, so that none of it is printed twice if this process dies."""
    arguments, out_is_terminal, err_is_terminal = job
    if arguments[0] not in {tool.command for tool in (FETCH, *table.queries())}:
        return None
    output = bytearray()
    with (
        io.TextIOWrapper(io.BufferedWriter(_Stream(output.extend, out_is_terminal)), "utf-8") as out,
        io.TextIOWrapper(io.BufferedWriter(_Stream(note, err_is_terminal)), "utf-8", line_buffering=True) as err,
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        status = command(arguments)
    return status, bytes(output)


def _tool(job: tuple[str, dict[str, Any], list[str], bool], note: Note) -> dict[str, Any] | None:
    name, arguments, served, text_only = job
    if not (tool := next((row for row in table.queries() if row.name == name), None)):
        return None
    try:
        return serve.answer(tool, arguments, served, text_only, note)
    except CtxeError as error:
        return dict(json.loads(json.dumps(error.as_json(), default=str)))


def _hook(job: tuple[str, list[str], dict[str, Any]], note: Note) -> str | None:
    from ctxe.hooks.advice import about
    from ctxe.hooks.events import Event

    root, names, fields = job
    event = Event(fields["kind"])
    vars(event).update(fields)
    try:
        return about(root, names, event)
    except CtxeError:  # the hook meets it too, and knows whether to mention it
        return None


_JOBS: dict[str, Callable[[Any, Note], object]] = {
    messages.COMMAND: _command,
    messages.TOOL: _tool,
    messages.HOOK: _hook,
}


@contextmanager
def _as_caller(environment: Mapping[str, str], folder: str) -> Iterator[None]:
    own = dict(os.environ)
    try:
        _become(environment, folder)
        yield
    finally:
        _become(own, "/")


def _become(environment: Mapping[str, str], folder: str) -> None:
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    os.chdir(folder)


def _serve(incoming: io.BufferedReader, outgoing: io.BufferedWriter) -> None:
    def note(value: Any) -> None:
        messages.send(outgoing, (messages.NOTE, value))

    while True:
        kind, job, environment, folder = messages.receive(incoming)
        with _as_caller(environment, folder):
            result = Context().run(_JOBS[kind], job, note)
        messages.send(outgoing, (messages.DECLINED if result is None else messages.DONE, result))
        messages.send(outgoing, not any(name in sys.modules for name in _REMEMBER_THE_CALLER))


def _main() -> None:
    # The pipes move out of the way, so that neither a stray print nor a child process can get at them.
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        gc.set_threshold(100_000)
        serving.begin()
        watching.begin()
        try:
            _serve(incoming, outgoing)
        except (EOFError, BrokenPipeError):  # the daemon has gone
            os._exit(0)
        except Exception:  # noqa: BLE001 - the caller does the job again, and reports the failure as its own
            traceback.print_exc()
            os._exit(1)


if __name__ == "__main__":
    _main()

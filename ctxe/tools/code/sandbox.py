"""Running a script in a child process, and answering its calls, under one deadline."""

import json
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from ctxe.daemon.pool import Worker
from ctxe.system.errors import CtxeError
from ctxe.system.processes import python_command
from ctxe.tools.code import engine

Method = Callable[[Any], Any]
START_PATIENCE_S = 60
GRACE_S = 1.0  # the engine stops the script itself, and hands over its logs
POLL_S = 0.05


@dataclass
class Outcome:
    result: Any = None
    error: str | None = None
    logs: list[str] = field(default_factory=list)


def run_script(code: str, methods: Mapping[str, Method], timeout_ms: int, abandoned: threading.Event) -> Outcome:
    if not find_spec("py_mini_racer"):
        raise CtxeError("MISSING_EXTRA", "execute_code needs a JavaScript engine. Install ctxe with its `code` extra.")
    outcome, ready = Outcome(), threading.Event()
    child = Worker(python_command(engine.__name__), stderr=subprocess.DEVNULL)
    failures: list[Exception] = []

    def converse() -> None:
        try:
            with suppress(EOFError, BrokenPipeError), child:  # a child that died has left its cause in the outcome
                outcome.error = "The JavaScript engine did not start. Install ctxe's `code` extra again."
                child.send(json.dumps({"code": code, "names": list(methods), "timeout_ms": timeout_ms}))
                _converse(child, methods, outcome, ready)
        except Exception as error:  # noqa: BLE001 - raised again below, in the caller's thread
            failures.append(error)
        finally:
            ready.set()

    # In a thread, so that one slow query cannot hold the reply past the deadline.
    talk = threading.Thread(target=converse, daemon=True)
    talk.start()
    try:
        ready.wait(START_PATIENCE_S)
        deadline = time.monotonic() + timeout_ms / 1000 + GRACE_S
        while talk.is_alive() and time.monotonic() < deadline and not abandoned.is_set():
            talk.join(POLL_S)
        late = talk.is_alive()
    finally:
        child.kill()
    if late and abandoned.is_set():
        return Outcome(error="The script was cancelled.", logs=list(outcome.logs))
    if failures:
        raise failures[0]
    return Outcome(error=engine.too_slow(timeout_ms), logs=list(outcome.logs)) if late else outcome


def _converse(child: Worker, methods: Mapping[str, Method], outcome: Outcome, ready: threading.Event) -> None:
    while state := json.loads(child.receive()):
        outcome.logs += state.get("logs", ())
        if "result" in state or "error" in state:
            outcome.result, outcome.error = json.loads(state.get("result", "null")), state.get("error")
            return
        outcome.error = engine.OUT_OF_MEMORY  # the one way for a script to end V8 itself
        ready.set()
        if calls := state.get("calls"):
            child.send(json.dumps([_answer(methods, call) for call in calls if child.poll() is None]))


def _answer(methods: Mapping[str, Method], call: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"id": call["id"], "result": methods[call["name"]](call["params"])}
    except CtxeError as error:
        return {
            "id": call["id"],
            "error": error.as_json()["error"] | {"message": f"api.{call['name']}: {error.message}"},
        }

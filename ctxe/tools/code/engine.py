"""The child process that runs one script in V8. It exchanges JSON with its parent, and touches no index."""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from ctxe.daemon import messages

MAX_HEAP_BYTES = 256 << 20
MAX_RESULT_BYTES = 1_000_000
MAX_LOG_BYTES = 8_000
# With no compiler there is no WebAssembly, and no way to turn text into code: not eval, nor a function's constructor.
FLAGS = ("--single-threaded", "--jitless", "--disallow-code-generation-from-strings", "--max-old-space-size=512")
OUT_OF_MEMORY = f"The script ran out of memory (the limit is {MAX_HEAP_BYTES >> 20} MB). Keep less data at once."


def too_slow(timeout_ms: int) -> str:
    return f"The script timed out after {timeout_ms} ms. Look for an endless loop, do less, or raise `timeout`."


def _say(message: dict[str, Any]) -> None:
    messages.send(sys.stdout.buffer, json.dumps(message))


def _run(code: str, names: list[str], timeout_ms: int) -> dict[str, Any]:
    from py_mini_racer import JSEvalException, JSOOMException, JSTimeoutException, MiniRacer, init_mini_racer

    init_mini_racer(flags=FLAGS)
    engine = MiniRacer()
    engine.set_hard_memory_limit(MAX_HEAP_BYTES)
    prelude = Path(__file__).with_name("prelude.js").read_text(encoding="utf-8")
    engine.eval(f"({prelude})({json.dumps(names)}, {MAX_LOG_BYTES})")
    _say({"ready": True})
    deadline = time.monotonic() + timeout_ms / 1000

    def step(statement: str) -> dict[str, Any]:
        engine.eval(statement, timeout_sec=max(deadline - time.monotonic(), 0.001))
        return dict(json.loads(str(engine.eval("__step()", timeout_sec=2))))

    try:
        state = step(f"__start(async () => {{{code}\n}})")
        while state["calls"] and "result" not in state and "error" not in state:
            _say(state)
            state = step(f"__answer({messages.receive(sys.stdin.buffer)})")
    except JSTimeoutException:
        return {"error": too_slow(timeout_ms), "logs": json.loads(str(engine.eval("__step()", timeout_sec=1)))["logs"]}
    except JSOOMException:
        return {"error": OUT_OF_MEMORY}
    except JSEvalException as error:
        found = re.match(r"<anonymous>:(\d+): (.*)", str(error))
        return {"error": f"{found[2]} (line {found[1]})" if found else str(error)[:1000]}
    if (size := len(state.get("result", ""))) > MAX_RESULT_BYTES:
        return {
            "error": f"The result is {size:,} bytes, over {MAX_RESULT_BYTES:,}. Return less.",
            "logs": state["logs"],
        }
    if "result" not in state and "error" not in state:
        state["error"] = "The script awaits a promise that can never settle. Await only api calls: there are no timers."
    return state


if __name__ == "__main__":
    _say(_run(**json.loads(messages.receive(sys.stdin.buffer))))
    os._exit(0)  # V8 may be past its limits, and need not be shut down in order

"""execute_code: a script that combines many queries, and returns only what its author wants to read."""

import json
import time
from functools import partial
from pathlib import Path
from threading import Event
from typing import Annotated, Any

from msgspec import Meta

from ctxe.query.fitting import Cut, tail
from ctxe.system.errors import InvalidParams
from ctxe.tools import invoke, table
from ctxe.tools.base import BaseReply, BaseRequest, Call, Tool, check_text

MAX_CODE_BYTES = 100_000


class Request(BaseRequest, frozen=True, kw_only=True):
    """Run JavaScript that combines several queries about the code, and get back only what it returns. The code is the
    body of an async function: use await and return. It has `api` and `console`, and no files, network, timers, eval or
    Function. A failed call throws an Error with a `code`."""

    code: Annotated[str, Meta(description="The JavaScript to run. On the command line, - reads it from stdin.")]
    timeout: Annotated[int, Meta(ge=1000, le=60_000, description="The time limit, in milliseconds.")] = 30_000

    def __post_init__(self) -> None:
        check_text("code", self.code, MAX_CODE_BYTES)


Request.__doc__ = f"{Request.__doc__}\n\n```ts\n{Path(__file__).with_name('api.d.ts').read_text(encoding='utf-8')}```"


class Reply(BaseReply, kw_only=True, omit_defaults=True):
    success: bool
    result: Any
    logs: list[str]
    executionTime: int
    error: str | None = None

    def text(self) -> str:
        head = json.dumps(self.result, ensure_ascii=False) if self.success else f"Failed: {self.error}"
        return "\n".join([head, *(f"log: {line}" for line in self.logs), f"({self.executionTime} ms)"])

    def cuts(self) -> list[Cut]:
        cuts: list[Cut] = [self._give_up_the_result]
        if sum(map(len, self.logs)) * 10 > len(json.dumps(self.result)):
            cuts.insert(0, tail(self.logs, 0, partial(self.count_omitted, "logs")))
        return cuts

    def _give_up_the_result(self) -> bool:
        if self.success:  # a result cut short could be taken for the whole
            size = len(json.dumps(self.result))
            self.success, self.result = False, None
            self.error = f"The result is {size:,} bytes, which does not fit the reply. Return a part or a count."
        elif self.error and len(self.error) > 500:
            self.error = self.error[: len(self.error) // 2]
        else:
            return False
        return True


def run(request: Request, call: Call) -> Reply:
    from ctxe.tools.code import api
    from ctxe.tools.code.sandbox import Method, run_script

    started, over = time.monotonic(), Event()

    def use(tool: Tool, arguments: Any) -> dict[str, Any]:
        if not isinstance(arguments, dict):
            raise InvalidParams("Give the tool's arguments as one object.")
        return invoke.as_json(
            invoke.invoke(tool, arguments | {"workspace": str(call.workspace.folder)}, abandoned=over)
        )

    methods: dict[str, Method] = {name: partial(api.answer, name, call) for name in api.METHODS}
    methods["getArchitectureOverview"] = lambda arguments: use(table.tool("code_insight"), arguments)
    for tool in table.tools_of(["navigate", "insight"]):
        if tool.read_only:
            methods[tool.name] = partial(use, tool)
    try:
        outcome = run_script(request.code, methods, request.timeout, call.abandoned)
    finally:
        over.set()
    return Reply(
        success=outcome.error is None,
        result=outcome.result,
        logs=outcome.logs,
        executionTime=round(1000 * (time.monotonic() - started)),
        error=outcome.error,
    )

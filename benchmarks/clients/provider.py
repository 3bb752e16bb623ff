"""A scripted model behind the four APIs that the clients speak. It makes the calls that it is given, in order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

Json = dict[str, Any]
LAST_WORDS = "That is all."


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Json


class Provider(ThreadingHTTPServer):
    """`turns` holds each request that offered tools. The others ask for a title or the like."""

    def __init__(self, script: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = iter(script)
        self.turns: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *failure: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Provider

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if not (speak := next((speak for ending, speak in _APIS.items() if path.endswith(ending)), None)):
            self.send_error(404)
            return
        call = None
        if request.get("tools") or "additional_tools" in json.dumps(request.get("input")):
            self.server.turns.append(request)
            call = next(self.server.script, None)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(call, f"call_{len(self.server.turns)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *details: Any) -> None:
        pass


def _anthropic(call: Call | None, call_id: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    if call:
        block: Json = {"type": "tool_use", "id": call_id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORDS}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(call: Call | None, call_id: str) -> Iterator[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORDS}]}
    if call:
        # Codex offers its tools to a script. The whole result is printed, so that any structuredContent shows.
        script = f"text(JSON.stringify(await tools.{call.name}({json.dumps(call.arguments)})))"
        item = {"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": script}
    yield {"type": "response.created", "response": {"id": call_id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": call_id}}


def _gemini(call: Call | None, call_id: str) -> Iterator[Json]:
    part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": LAST_WORDS}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def _chat(call: Call | None, call_id: str) -> Iterator[Json]:
    delta: Json = {"content": LAST_WORDS}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
    yield {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}]}


_APIS = {"/messages": _anthropic, "/responses": _responses, ":streamGenerateContent": _gemini, "/completions": _chat}

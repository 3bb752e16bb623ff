"""An OpenAI-compatible server that follows a script, and a small shop to ask about. PYTEST_DONT_REWRITE"""

import asyncio
import json
import re
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from streaming import chat

from ctxe.ask.investigation import run_ask
from ctxe.config import load_settings
from ctxe.records.record import Record
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.tools.core.ask_reply import reply_for
from ctxe.tools.invoke import as_json

SHOP_FOLDER = Path(__file__).parent.parent / "cassettes" / "shop"
SHOP = {path.relative_to(SHOP_FOLDER).as_posix(): path.read_text() for path in sorted(SHOP_FOLDER.rglob("*.*"))}
QUESTION = "How does apply_discount validate a discount code?"
ANSWER = "`apply_discount` calls `validate_code` before it stores the discount [@Cart.apply_discount]."
KEY = "key-of-the-test-0123456789"
EVENTS = {"Content-Type": "text/event-stream"}
HANG, DROP = object(), object()


@dataclass
class Raw:
    status: int = 200
    body: str | Iterable[str] = ""  # pieces are sent as they come
    headers: dict = field(default_factory=dict)


def refusal(status, message, **headers):
    return Raw(status, json.dumps({"error": {"message": message}}), headers)


def calls(*actions):
    """A reply with tool calls, each a name and its arguments."""
    functions = [
        {"name": name, "arguments": args if isinstance(args, str) else json.dumps(args)} for name, args in actions
    ]
    tool_calls = [{"id": f"c{at}", "type": "function", "function": function} for at, function in enumerate(functions)]
    return {"content": None, "tool_calls": tool_calls}


def text_of(request):
    return "\n".join(str(message["content"]) for message in request.get("messages", ()))


class Provider:
    """Each request takes the script's next step, and the last step repeats. In text, [@Symbol] cites that symbol."""

    def __init__(self):
        self.script, self.requests, self.times, self.keys = [ANSWER], [], [], []
        self.release = threading.Event()
        self.ids = {}
        self.streams = True  # or else it ignores a request for that
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                provider.keys.append(self.headers["Authorization"])
                if (reply := provider.reply(request)) is DROP:
                    return
                try:
                    self.send_response(reply.status)
                    for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    for piece in [reply.body] if isinstance(reply.body, str) else reply.body:
                        self.wfile.write(piece.encode())
                except ConnectionError:
                    pass  # the test killed the client

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def says(self, *script):
        self.script = list(script)

    def reply(self, request):
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        self.times.append(time.monotonic())
        self.requests.append(request)
        self.ids |= {name: at for at, name in re.findall(r"^[\[(](\d+)[\])] \S+:\d+-\d+ (\S+)", text_of(request), re.M)}
        if step is HANG:
            self.release.wait(120)
            step = ANSWER
        if callable(step):
            step = step(request)
        if step is DROP or isinstance(step, Raw):
            return step
        message = {"role": "assistant", **({"content": step} if isinstance(step, str) else step)}
        choice = {"index": 0, "finish_reason": message.pop("finish_reason", "stop"), "message": message}
        usage = {"prompt_tokens": len(json.dumps(request)) // 4, "completion_tokens": 20, "total_tokens": 0}
        body = json.dumps({"id": "x", "object": "chat.completion", "model": "m", "choices": [choice], "usage": usage})
        body = re.sub(r"\[@([\w.]+)\]", lambda cited: f"[{self.ids[cited[1]]}]", body)
        if request.get("stream") and self.streams:
            return Raw(body="".join(chat(json.loads(body))), headers=EVENTS)
        return Raw(body=body)

    def wait_for_request(self, count):
        until(lambda: len(self.requests) >= count)

    def close(self):
        self.release.set()
        self.server.shutdown()
        self.server.server_close()


def until(condition):
    deadline = time.monotonic() + 150
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


@pytest.fixture
def provider(monkeypatch):
    """The scripted server, set up as the model."""
    import tenacity

    server = Provider()
    for name, value in {"CTXE_MODEL": "openai/gpt-4o", "CTXE_API_BASE": server.url, "CTXE_API_KEY": KEY}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("ctxe.models.chat.BACKOFF", tenacity.wait_none())
    yield server
    server.close()


@pytest.fixture
def shop(repo):
    return repo(SHOP)


def run_here(repo, query=QUESTION, scope="", record=None, **fields):
    """Run or resume an Ask in this process. Returns its reply and its record as saved."""
    workspace, settings = Workspace(repo.root, scope), load_settings(repo.root)
    records = Records(workspace)
    if record is None:
        with records.exclusively():
            held = records.create(record := Record(query=query, **fields))
    else:
        held, record.error = records.claim(record.record_id), None
    with held:
        asyncio.run(run_ask(record, workspace, settings))
    saved = records.read(record.record_id)
    return as_json(reply_for(saved, workspace, settings)), saved

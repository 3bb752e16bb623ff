"""Signing in to ChatGPT and GitHub Copilot through litellm, with one local server standing in for all their hosts."""

import base64
import json
import stat
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from services import send_everything_to

from ctxe.cli.login import login, logout
from ctxe.config import load_settings
from ctxe.models.login import check
from ctxe.models.subscriptions import SUBSCRIPTIONS
from ctxe.system.errors import CtxeError

TOKEN = "head." + base64.urlsafe_b64encode(b'{"exp": 9999999999}').decode().rstrip("=") + ".signature"
MESSAGE = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
MESSAGE["content"] = [{"type": "output_text", "text": "OK", "annotations": []}]
RESPONSE = {"id": "r", "object": "response", "created_at": 1, "status": "completed", "model": "m", "output": [MESSAGE]}
EVENTS = [
    {"type": "response.output_text.delta", "item_id": "m", "output_index": 0, "content_index": 0, "delta": "OK"},
    {"type": "response.completed", "response": RESPONSE},
]
REPLIES = {
    "/api/accounts/deviceauth/usercode": {"device_auth_id": "d", "user_code": "ABCD-1234"},
    "/api/accounts/deviceauth/token": {"authorization_code": "a", "code_challenge": "c", "code_verifier": "v"},
    "/oauth/token": {"access_token": TOKEN, "refresh_token": "r", "id_token": TOKEN},
    "/backend-api/codex/responses": "".join(f"data: {json.dumps(event)}\n\n" for event in EVENTS),
    "/login/device/code": {"device_code": "d", "user_code": "ABCD-1234", "verification_uri": "http://127.0.0.1/"},
    "/login/oauth/access_token": {"access_token": TOKEN},
    "/copilot_internal/user": {"endpoints": {}},
    "/chat/completions": {"choices": [{"message": {"role": "assistant", "content": "OK"}, "finish_reason": "stop"}]},
}
each = pytest.mark.parametrize("subscription", SUBSCRIPTIONS, ids=lambda row: row.provider)


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.seen.append((self.path, self.headers.get("authorization")))
        reply = self.server.replies.get(self.path)
        body = (reply if isinstance(reply, str) else json.dumps(reply or {"error": {"message": "No."}})).encode()
        self.send_response(200 if reply else 401)
        self.send_header("content-type", "text/event-stream" if isinstance(reply, str) else "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    """litellm's addresses are fixed, so its HTTP transports are pointed here, and no other name resolves."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.seen, server.replies = [], dict(REPLIES)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    send_everything_to(server.server_port, monkeypatch)
    yield server
    server.shutdown()
    server.server_close()


def log_in(subscription):
    return CliRunner().invoke(login, ["--model", subscription.example, "--json"], catch_exceptions=False)


def is_private(path):
    return sys.platform == "win32" or not stat.S_IMODE(path.stat().st_mode) & 0o077


@each
def test_login_shows_a_code_and_keeps_the_token_private_until_logout(subscription, stand_in, isolated):
    result = log_in(subscription)
    file = subscription.token_file
    assert "ABCD-1234" in result.stderr and TOKEN not in result.output
    assert json.loads(result.stdout)["key"] == str(file) and load_settings().model.name == subscription.example
    assert f"Bearer {TOKEN}" in [authorization for _, authorization in stand_in.seen]
    assert TOKEN in file.read_text() and is_private(file) and is_private(file.parent)
    file.chmod(0o644)
    assert "ABCD-1234" not in log_in(subscription).stderr and is_private(file)
    model = load_settings().model
    assert str(file) in CliRunner().invoke(logout, catch_exceptions=False).output
    assert not any(TOKEN in path.read_text() for path in isolated.rglob("*") if path.is_file())
    with pytest.raises(CtxeError, match=f"not signed in to {subscription.title}"):
        check(model, None)


@each
def test_a_refused_sign_in_saves_nothing_and_can_be_tried_again(subscription, stand_in):
    del stand_in.replies["/oauth/token"], stand_in.replies["/login/oauth/access_token"]
    with pytest.raises(CtxeError, match=f"Signing in to {subscription.title} failed"):
        log_in(subscription)
    assert load_settings().model.name is None
    stand_in.replies = REPLIES
    assert "ABCD-1234" in log_in(subscription).stderr


@each
def test_a_token_goes_to_no_other_endpoint(subscription, stand_in):
    log_in(subscription)
    stand_in.seen.clear()
    with pytest.raises(CtxeError, match="is not sent to"):
        check(replace(load_settings().model, api_base="http://gateway.test/v1"), None)
    assert not stand_in.seen


def test_logout_leaves_a_token_that_ctxe_never_used():
    file = SUBSCRIPTIONS[0].token_file
    file.parent.mkdir(parents=True)
    file.write_text("another program's")
    CliRunner().invoke(logout, catch_exceptions=False)
    assert file.exists()

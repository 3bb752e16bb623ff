"""A login in a shell, then the model as a client starts the server: with few variables, and a real Secret Service."""

import json
import os
import shutil
import subprocess

import keyring.backends.SecretService
import pytest
from click.testing import CliRunner
from mcp.client.stdio import get_default_environment
from scripted import ANSWER, KEY, QUESTION, refusal, until
from wire import Server

from ctxe.cli.doctor import doctor
from ctxe.cli.install import install
from ctxe.cli.login import login, logout
from ctxe.clients.checks import _model_over_mcp
from ctxe.config import load_settings
from ctxe.models import credentials

pytest_plugins = ["scripted"]

BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>
"""


@pytest.fixture
def desktop(tmp_path_factory, isolated, monkeypatch):
    """GNOME Keyring, unlocked, on a bus of its own. Returns the folder of the bus's socket."""
    if not (shutil.which("dbus-daemon") and shutil.which("gnome-keyring-daemon")):
        pytest.skip("dbus-daemon and gnome-keyring-daemon are not on PATH")
    import secretstorage

    runtime = tmp_path_factory.mktemp("run") / str(os.getuid())
    runtime.mkdir(mode=0o700)
    (runtime / "bus.conf").write_text(BUS.format(socket=runtime / "bus"))
    monkeypatch.setenv(credentials.BUS_VARIABLE, f"unix:path={runtime / 'bus'}")
    monkeypatch.setattr(credentials, "RUNTIME_FOLDERS", runtime.parent)
    monkeypatch.setattr(keyring, "get_keyring", keyring.backends.SecretService.Keyring)
    env = {name: os.environ[name] for name in ("PATH", "HOME", credentials.BUS_VARIABLE)}
    quiet = {"env": env | {"XDG_RUNTIME_DIR": str(runtime)}, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    start_bus = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={runtime / 'bus.conf'}"]
    start_ring = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
    with subprocess.Popen(start_bus, **quiet) as bus:
        bus.stdout.readline()
        with subprocess.Popen(start_ring, stdin=subprocess.PIPE, **quiet) as ring:
            try:
                ring.stdin.write(b"a password")
                ring.stdin.close()
                with secretstorage.dbus_init() as connection:
                    until(lambda: secretstorage.check_service_availability(connection))
                yield runtime
            finally:
                ring.kill()
                bus.kill()


@pytest.fixture
def log_in(provider, monkeypatch):
    for name in ("CTXE_MODEL", "CTXE_API_BASE", "CTXE_API_KEY"):
        monkeypatch.delenv(name)
    provider.says("OK")
    flags = ["--model", "local", "--api-base", provider.url]
    return lambda: CliRunner().invoke(login, flags, input=KEY, catch_exceptions=False).output


def over_mcp(shop, *, call):
    return [finding for _, finding in _model_over_mcp(shop.root, load_settings(), call)]


def test_an_ask_over_mcp_reaches_the_keyring_with_no_bus_address(desktop, log_in, provider, shop, isolated):
    assert "in the system keyring" in log_in()
    CliRunner().invoke(install, ["cursor"], catch_exceptions=False)
    entry = json.loads((isolated / ".cursor/mcp.json").read_text())["mcpServers"]["ctxe"]
    env = get_default_environment() | entry["env"] | {"CTXE_DAEMON": "off", "CTXE_EMBEDDINGS": "off"}
    env["CTXE_REPLY_FORMAT"] = "both"
    assert credentials.BUS_VARIABLE not in env
    provider.says(ANSWER)
    with Server(env=env) as server:
        reply = server.call("ask_context", workspace=str(shop.root), query=QUESTION)
    assert reply["status"] == "completed" and provider.keys == [f"Bearer {KEY}"] * 2
    assert not any(KEY.encode() in path.read_bytes() for path in isolated.rglob("*") if path.is_file())


@pytest.mark.parametrize("at_login", [None, "unix:path=/gone/bus,guid=0", "unix:abstract=gone"])
def test_the_bus_of_a_later_session_is_found_at_the_usual_place(desktop, log_in, monkeypatch, isolated, at_login):
    log_in()
    endpoint = load_settings().model.api_base
    logins = isolated / "ctxe/logins.json"
    logins.unlink()  # as after a login by an older ctxe
    if at_login:
        logins.write_text(json.dumps({"bus": at_login}))
    monkeypatch.delenv(credentials.BUS_VARIABLE)
    assert credentials.load_key(load_settings().model) == KEY
    monkeypatch.delenv(credentials.BUS_VARIABLE)
    CliRunner().invoke(logout, catch_exceptions=False)
    assert keyring.get_keyring().get_password("ctxe", endpoint) is None


def test_doctor_fails_a_model_whose_key_only_the_shell_has(log_in, provider, shop, monkeypatch):
    log_in()
    credentials.credentials_path().unlink()
    monkeypatch.setenv("CTXE_API_KEY", KEY)
    provider.says(lambda request: "OK" if KEY in provider.keys[-1] else refusal(401, "Unauthorized"))
    monkeypatch.setattr("ctxe.clients.checks.served_tools", lambda launch: [])  # the handshakes have their own test
    CliRunner().invoke(install, ["cursor", "codex"], catch_exceptions=False)
    done = CliRunner().invoke(doctor, ["--workspace", str(shop.root), "--json"], catch_exceptions=False)
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    assert (done.exit_code, checks["model"]["status"], checks["model over mcp"]["status"]) == (1, "ok", "fail")
    assert "codex or cursor" in checks["model over mcp"]["detail"] and "ctxe login" in checks["model over mcp"]["fix"]


def test_doctor_uses_what_a_clients_entry_adds_and_only_warns_where_there_is_none(provider, shop, isolated):
    (finding,) = over_mcp(shop, call=False)
    assert finding.status == "warn" and "this shell's variables" in finding.detail
    (isolated / ".cursor").mkdir()
    entry = {"command": "ctxe", "env": {"CTXE_MODEL": "${env:CTXE_MODEL}", "CTXE_HOME": os.environ["CTXE_HOME"]}}
    (isolated / ".cursor/mcp.json").write_text(json.dumps({"mcpServers": {"ctxe": entry}}))
    (finding,) = over_mcp(shop, call=False)
    assert finding.status == "ok" and "cursor: openai/gpt-4o" in finding.detail

"""Logging in and out, with keyrings that work, refuse, hang or do not exist."""

import stat
import sys
import threading

import keyring
import pytest
from click.testing import CliRunner
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked
from msgspec.structs import replace
from scripted import ANSWER, KEY, refusal, run_here
from services import greet

from ctxe.cli.login import EXAMPLES, login, logout
from ctxe.config import load_settings, user_config_path
from ctxe.models import credentials
from ctxe.models.providers import load_litellm
from ctxe.models.subscriptions import SUBSCRIPTIONS
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]


class Ring(KeyringBackend):
    priority = 0
    before = staticmethod(lambda: None)

    def __init__(self):
        self.keys = {}

    def get_password(self, service, name):
        self.before()
        return self.keys.get(name)

    def set_password(self, service, name, key):
        self.before()
        self.keys[name] = key

    def delete_password(self, service, name):
        del self.keys[name]


@pytest.fixture
def ring(monkeypatch):
    monkeypatch.setattr(keyring, "get_keyring", lambda made=Ring(): made)  # noqa: B008
    return keyring.get_keyring()


@pytest.fixture
def log_in(provider, monkeypatch):
    for name in ("CTXE_MODEL", "CTXE_API_BASE", "CTXE_API_KEY"):
        monkeypatch.delenv(name)
    provider.says("OK")
    flags = ["--model", "Qwen/Qwen3-8B", "--api-base", provider.url]
    return lambda *more, key=KEY: CliRunner().invoke(login, [*flags, *more], input=key, catch_exceptions=False).output


def test_the_key_goes_to_the_keyring_and_only_to_its_own_endpoint(log_in, provider, ring, isolated):
    assert "in the system keyring" in log_in("--key-stdin", "--context-tokens", "4096")
    model = load_settings().model
    assert (model.name, model.context_tokens, provider.keys) == ("openai/Qwen/Qwen3-8B", 4096, [f"Bearer {KEY}"])
    assert credentials.load_key(model) == KEY and credentials.load_key(replace(model, api_base="http://other")) is None
    assert not any(KEY in path.read_text() for path in isolated.rglob("*") if path.is_file())
    CliRunner().invoke(logout, catch_exceptions=False)
    assert not ring.keys and load_settings().model.name is None


def test_with_no_keyring_the_key_goes_to_a_private_file(log_in):
    said = log_in()
    assert "no system keyring" in said and str(credentials.credentials_path()) in said and KEY not in said
    assert sys.platform == "win32" or stat.S_IMODE(credentials.credentials_path().stat().st_mode) == 0o600
    assert credentials.load_key(load_settings().model) == KEY


def test_a_local_server_needs_no_key_and_other_settings_stay(log_in):
    user_config_path().parent.mkdir()
    user_config_path().write_text('# mine\n[ask]\neffort = "high"\n')
    log_in(key="")
    assert not credentials.credentials_path().exists()
    assert load_settings().ask.effort == "high" and "# mine" in user_config_path().read_text()


def test_a_refused_key_is_not_saved(log_in, provider):
    provider.says(refusal(401, f"bad key {KEY}"))
    with pytest.raises(CtxeError, match="was refused") as caught:
        log_in()
    assert KEY not in caught.value.message and load_settings().model.name is None


@pytest.mark.parametrize(
    ("given", "served", "saved", "requests"),
    [
        ("openai/gpt-oss-20b", "openai/gpt-oss-20b", "openai/openai/gpt-oss-20b", 1),
        ("openai/gpt-oss-20b", "gpt-oss-20b", "openai/gpt-oss-20b", 2),
        ("gpt-oss-20b", "gpt-oss-20b", "openai/gpt-oss-20b", 1),
        ("openai/gpt-4o", "gpt-4o", "openai/gpt-4o", 1),
        ("deepseek/deepseek-r1-8b", "deepseek/deepseek-r1-8b", "openai/deepseek/deepseek-r1-8b", 2),
    ],
)
def test_a_server_is_asked_for_the_id_that_it_knows(log_in, provider, given, served, saved, requests):
    provider.says(lambda request: "OK" if request["model"] == served else refusal(404, "The model does not exist."))
    log_in("--model", given)
    assert (load_settings().model.name, len(provider.requests)) == (saved, requests)
    greet()
    assert [request["model"] for request in provider.requests[requests:]] == [served]


def test_a_whole_id_from_a_variable_is_tried_second(provider, shop, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL", "openai/gpt-oss-20b")
    provider.says(refusal(404, "The model does not exist."), ANSWER)
    assert run_here(shop)[0]["status"] == "completed"
    assert [request["model"] for request in provider.requests] == ["gpt-oss-20b", "openai/gpt-oss-20b"]


def test_no_example_has_been_retired():
    table = load_litellm().model_cost
    for name in (*EXAMPLES, *(row.example for row in SUBSCRIPTIONS)):
        assert "deprecation_date" not in (table.get(name) or table[name.partition("/")[2]])


def locked():
    raise KeyringLocked("locked")


@pytest.mark.parametrize(
    ("trouble", "said"), [(locked, "refused"), (lambda: threading.Event().wait(30), "did not answer")]
)
def test_a_locked_or_hanging_keyring_gives_a_clear_message(log_in, ring, shop, monkeypatch, trouble, said):
    log_in()
    ring.before = trouble
    monkeypatch.setattr(credentials, "KEYRING_PATIENCE_S", 0.3)
    error = run_here(shop)[0]["error"]
    assert error["code"] == "KEYRING" and said in error["message"]
    with pytest.raises(CtxeError, match="--no-keyring"):
        log_in()
    assert "only you can read" in log_in("--no-keyring")


def test_a_real_login_is_quiet_and_loads_no_dotenv(log_in, provider, shop):
    shop.write(".env", "CTXE_API_KEY=from-the-repository\n")
    done = shop.cli("login", "--model", "local", "--api-base", provider.url)
    assert (done.returncode, done.stderr, provider.keys) == (0, "Checking openai/local...\n", ["Bearer none"])


def test_a_login_says_that_it_is_the_consent_and_gives_the_daily_cap(log_in, provider, monkeypatch):
    said = log_in()
    assert "This login is your consent" in said and "There is no daily cap" in said
    monkeypatch.setenv("CTXE_ASK_DAILY_COST_USD", "2.5")
    provider.says("OK")
    assert "The daily cap is $2.5 (ask.daily_cost_usd)." in log_in()

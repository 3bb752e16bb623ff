"""A key goes to its own provider only, for chat and for embeddings."""

import asyncio
import json
import re
from contextlib import suppress

import pytest
from click.testing import CliRunner
from services import KEY, SERVICES, Anthropic, DeepSeek, Ollama, OpenAI, greet

from ctxe.cli.login import login
from ctxe.config.ask import ModelSettings
from ctxe.models import credentials
from ctxe.models.chat import ChatModel, Message
from ctxe.models.embeddings import Embedder
from ctxe.models.providers import OWN_ENDPOINTS, Provider, load_litellm
from ctxe.system.errors import CtxeError

pytest_plugins = ["services"]

# These sign in through a library of their own, or run the model in this process.
NOT_BY_KEY = ("aws_", "bedrock", "chatgpt", "gdc", "github_copilot", "oci", "petals", "sagemaker", "vertex", "vllm")
GATEWAY = "https://gateway.test/v1"


def providers():
    from litellm.llms.openai_like.json_loader import JSONProviderRegistry

    names = {str(getattr(it, "value", it)) for it in load_litellm().provider_list}
    return sorted(it for it in names | set(JSONProviderRegistry.list_providers()) if not it.startswith(NOT_BY_KEY))


def call(name, api_base=None):
    """Chat and embed, whatever comes of it."""
    with suppress(CtxeError):
        model = ChatModel(ModelSettings(name=name, api_base=api_base, retries=0), None)
        asyncio.run(model.complete([Message("user", "Hello.")]))
    with suppress(CtxeError):
        Embedder(f"litellm:{name}", "space", api_base=api_base).embed(["text"])


def planted(requests):
    return {found for it in requests for found in re.findall(r"key-in-(\w+)", f"{it.path} {it.headers} {it.body}")}


def log_in(model, *flags, key=""):
    return CliRunner().invoke(login, ["--model", model, *flags], input=key, catch_exceptions=False).output


def test_no_provider_gets_openais_key_and_openai_gets_no_others_request(internet, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-in-OPENAI")
    for name in providers():
        if Provider(name).family != "openai":
            call(f"{name}/model")
            assert (name, planted(internet.requests)) == (name, set())
            assert (name, OpenAI.host in [it.host for it in internet.requests]) == (name, False)
    assert len({it.host for it in internet.requests}) > 80


@pytest.mark.parametrize("name", ["custom_openai", "litellm_proxy", "azure_ai", "hosted_vllm", "openai", "mistral"])
def test_another_endpoint_does_not_get_openais_key(internet, monkeypatch, name):
    monkeypatch.setenv("OPENAI_API_KEY", "key-in-OPENAI")
    call(f"{name}/model", GATEWAY)
    assert internet.requests and not planted(internet.requests)


@pytest.mark.parametrize("name", ["anthropic", "gemini", "deepseek", "openrouter", "ollama_chat", "groq", "azure"])
def test_a_providers_variable_goes_to_another_endpoint_only_where_each_user_has_their_own(internet, monkeypatch, name):
    family = Provider(name).family
    monkeypatch.setenv(f"{family.upper()}_API_KEY", "key-in-OWN")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "key-in-TOKEN")
    call(f"{name}/model", GATEWAY)
    assert internet.requests and planted(internet.requests) == ({"OWN"} if family in OWN_ENDPOINTS else set())


@pytest.mark.parametrize(
    ("name", "endpoint", "is_sent"),
    [
        ("deepseek", "https://api.deepseek.com", True),
        ("moonshot", "https://api.moonshot.cn/v1", True),
        ("openai", "https://eu.api.openai.com/v1", True),
        ("openai", "https://not-openai.com/v1", False),
        ("anthropic", "https://api.deepseek.com/anthropic", False),
    ],
)
def test_naming_the_providers_own_endpoint_keeps_its_variable(internet, monkeypatch, name, endpoint, is_sent):
    monkeypatch.setenv(f"{name.upper()}_API_KEY", "key-in-OWN")
    call(f"{name}/model", endpoint)
    assert internet.requests and bool(planted(internet.requests)) == is_sent


@pytest.mark.parametrize("service", [it for it in SERVICES if it.variable], ids=lambda it: it.__name__)
def test_a_login_saves_the_key_in_the_providers_variable(internet, monkeypatch, service):
    monkeypatch.setenv(service.variable, KEY)
    said = log_in(service.model)
    assert f"copied from {service.variable}" in said and KEY not in said
    monkeypatch.delenv(service.variable)
    assert greet() == "OK"


def test_a_login_takes_ctxes_variable_unless_that_is_for_another_model(internet, monkeypatch):
    monkeypatch.setenv("CTXE_API_KEY", KEY)
    assert "copied from CTXE_API_KEY" in log_in(DeepSeek.model)
    monkeypatch.setenv("CTXE_MODEL", DeepSeek.model)
    log_in(Ollama.model)
    assert KEY not in str(internet.requests[-1])


def test_a_login_to_another_endpoint_says_why_the_variable_was_not_used(internet, monkeypatch):
    internet.hosts["gateway.test"] = Anthropic()
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with pytest.raises(CtxeError, match="not sent to other endpoints"):
        log_in(Anthropic.model, "--api-base", GATEWAY)
    assert not credentials.credentials_path().exists()


def test_a_login_saves_the_providers_settings_and_no_secret_among_them(internet, monkeypatch, isolated):
    class Azure(DeepSeek):
        def check(self, request):
            assert "api-version=2031-01-01" in request.path and request.headers["api-key"] == KEY
            return request.body["max_tokens"]

    internet.hosts["shop.azure.test"] = Azure()
    found = {"API_BASE": "https://shop.azure.test", "API_VERSION": "2031-01-01", "API_KEY": KEY, "PASSWORD": "hunter2"}
    with monkeypatch.context() as shell:
        for name, value in found.items():
            shell.setenv(f"AZURE_{name}", value)
        assert "Saved with the login: AZURE_API_BASE, AZURE_API_VERSION." in log_in("azure/shop")
    saved = (isolated / "ctxe/logins.json").read_text()
    assert KEY not in saved and "hunter2" not in saved
    assert greet() == "OK"


def test_a_stored_key_does_not_follow_a_variable_that_names_another_endpoint(internet, monkeypatch):
    log_in(OpenAI.model, key=KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", GATEWAY)
    assert greet() == "OK"
    log_in(OpenAI.model)
    call("openai/text-embedding-3-small")
    assert KEY not in str([it for it in internet.requests if it.host != OpenAI.host])


def test_a_key_for_the_endpoint_in_a_variable_goes_there_without_it(internet, monkeypatch):
    internet.hosts["gateway.test"] = DeepSeek()
    with monkeypatch.context() as shell:
        shell.setenv("OPENAI_BASE_URL", GATEWAY)
        assert "at OPENAI_BASE_URL" in log_in("openai/deepseek-flash", key=KEY)
    assert greet() == "OK"
    with pytest.raises(CtxeError):
        Embedder("litellm:openai/text-embedding-3-small", "space").embed(["text"])
    assert KEY not in str([it for it in internet.requests if it.host != "gateway.test"])


def test_a_later_key_is_not_sent_to_the_endpoint_that_a_keyless_login_saved(internet, monkeypatch):
    credentials.save_settings(ModelSettings(name="openai/local"), {"OPENAI_BASE_URL": GATEWAY})
    monkeypatch.setenv("OPENAI_API_KEY", "key-in-OPENAI")
    call("openai/local")
    to_gateway = [it for it in internet.requests if it.host == "gateway.test"]
    assert to_gateway and not planted(to_gateway)


def test_a_login_from_before_settings_were_saved_still_follows_the_variable(internet, monkeypatch):
    internet.hosts["gateway.test"] = Anthropic()
    credentials.credentials_path().parent.mkdir()
    credentials.credentials_path().write_text(json.dumps({"anthropic": KEY}))
    monkeypatch.setenv("CTXE_MODEL", Anthropic.model)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://gateway.test")
    assert greet() == "OK" and internet.requests[0].host == "gateway.test"

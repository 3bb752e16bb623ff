"""A model that litellm does not know yet, and the variables that name an account."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from scripted import Raw
from services import KEY, Anthropic
from test_keys import GATEWAY, call, log_in, planted, providers

from ctxe.config.ask import ModelSettings
from ctxe.models import credentials
from ctxe.models.chat import ChatModel, Message
from ctxe.models.embeddings import Embedder
from ctxe.models.failures import ContextOverflow
from ctxe.models.providers import OWN_ENDPOINTS, Provider, load_litellm
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted", "services"]

TOOL = {"type": "function", "function": {"name": "grep", "parameters": {"type": "object", "properties": {}}}}
OPENAIS = {
    "OPENAI_ORGANIZATION": "key-in-ORGANIZATION",
    "OPENAI_ORG_ID": "key-in-ORG",
    "OPENAI_PROJECT_ID": "key-in-PROJECT",
    "OPENAI_CUSTOM_HEADERS": "X-Team: key-in-HEADERS",
}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("anthropic/claude-sonnet-99", "claude-sonnet"),
        ("anthropic/claude-ballad-1", "claude-"),
        ("openai/gpt-99", "gpt-"),
        ("gemini/gemini-99-flash", "gemini/gemini-flash"),
        ("deepseek/deepseek-v99", "deepseek"),
        ("bedrock/us.anthropic.claude-opus-99", "us.anthropic.claude-opus"),
    ],
)
def test_at_its_providers_endpoint_a_new_model_is_like_the_newest_of_its_kind(internet, name, kind):
    model = ChatModel(ModelSettings(name=name), KEY)
    assert model.taken_for.startswith(kind) and model.window > 400_000 and model.tool_calling


def test_a_new_claude_is_cached_and_has_no_made_up_price(internet):
    model = ChatModel(ModelSettings(name="anthropic/claude-sonnet-99"), KEY)
    internet.hosts[Anthropic.host].check = lambda request: 100
    reply = asyncio.run(model.complete([Message("system", "Be brief."), Message("user", "Hello.")], [TOOL]))
    sent = internet.requests[-1].body
    assert "ephemeral" in str(sent) and sent["tools"] and reply.cost_usd is None


def test_elsewhere_its_window_is_a_guess_and_tools_are_tried(internet, monkeypatch):
    models = [ChatModel(ModelSettings(name="openai/gpt-99", api_base=GATEWAY), KEY)]
    monkeypatch.setenv("OPENAI_BASE_URL", GATEWAY)
    models += [ChatModel(ModelSettings(name=name), KEY) for name in ("openai/gpt-99", "ollama_chat/new")]
    assert [(model.window_is_a_guess, model.tool_calling) for model in models] == [(True, True)] * 3


def test_tools_that_are_tried_reach_the_server(internet):
    dropped = []
    for name in providers():
        model = ChatModel(ModelSettings(name=f"{name}/brand-new", api_base=GATEWAY, retries=0), KEY)
        internet.requests.clear()
        with pytest.raises(CtxeError):
            asyncio.run(model.complete([Message("user", "Hello.")], [TOOL]))
        chats = [request for request in internet.requests if "Hello." in str(request.body)]
        dropped += [name] if model.tool_calling and chats and "grep" not in str(chats[0].body) else []
    assert dropped == []


@pytest.mark.parametrize("endpoint", [None, "https://api.perplexity.ai", "https://api.perplexity.ai/v1/"])
def test_perplexitys_embeddings_have_the_version_once(internet, endpoint):
    with pytest.raises(CtxeError):
        Embedder("litellm:perplexity/pplx-embed-v1-4b", "space", api_base=endpoint).embed(["text"])
    assert [request.path for request in internet.requests] == ["/v1/embeddings"]


def account_variables():
    """Each one that litellm reads for a key, a token or an account."""
    sources = (Path(load_litellm().__file__).parent / "llms").rglob("*.py")
    names = {
        name for it in sources for name in re.findall(r'(?:secret\w*|getenv|get)\(\s*"([A-Z]+_\w+)"', it.read_text())
    }
    kinds = r"(KEY|TOKEN|JWT|HEADERS|ORGANIZATION|PROJECT|(WORKSPACE|ACCOUNT|TENANT|PROJECT)_ID)$"
    return {name for name in names if re.search(kinds, name) and not name.startswith(("AWS_", "AZURE_"))}


def test_no_variable_of_any_account_goes_to_another_endpoint(internet, monkeypatch):
    for name, value in ({name: f"key-in-{name}" for name in account_variables()} | OPENAIS).items():
        monkeypatch.setenv(name, value)
    sent = {}
    for name in providers():
        internet.requests.clear()
        call(f"{name}/model", GATEWAY)
        found = planted(request for request in internet.requests if request.host == "gateway.test")
        if Provider(name).family in OWN_ENDPOINTS:
            found = {it for it in found if it.startswith("OPENAI") or f"key-in-{it}" in str(OPENAIS)}
        sent |= {name: found} if found else {}
    assert sent == {}


@pytest.mark.parametrize(("name", "is_sent"), [("openai/gpt-4o", True), ("deepinfra/model", False), ("groq/m", False)])
def test_openais_account_goes_to_openai_alone(internet, monkeypatch, name, is_sent):
    for variable, value in (OPENAIS | {"OPENAI_API_KEY": f"{KEY}-of-this-test"}).items():
        monkeypatch.setenv(variable, value)
    call(name)
    assert internet.requests and bool(planted(internet.requests)) == is_sent


@pytest.fixture
def aws(internet, monkeypatch):
    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN"):
        monkeypatch.setenv(f"AWS_{name}", f"key-in-{name}")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.mark.parametrize("name", ["bedrock", "bedrock_mantle", "sagemaker_chat", "vertex_ai", "oci"])
def test_a_clouds_sign_in_is_not_sent_to_another_endpoint(internet, aws, name):
    with pytest.raises(CtxeError, match="signs in with your cloud account"):
        log_in(f"{name}/model", "--api-base", GATEWAY)
    with pytest.raises(CtxeError, match="signs in with your cloud account"):
        Embedder(f"litellm:{name}/model", "space", api_base=GATEWAY).embed(["text"])
    assert not internet.requests


def test_a_clouds_sign_in_goes_to_its_own_hosts_and_to_one_that_its_variable_names(internet, aws, monkeypatch):
    name = "bedrock/us.amazon.nova-pro-v1:0"
    call(name, "https://vpce-1.bedrock-runtime.us-east-1.vpce.amazonaws.com")
    assert "SESSION_TOKEN" in planted(internet.requests)
    internet.requests.clear()
    credentials.save_settings(ModelSettings(name=name, api_base=GATEWAY), {"BEDROCK_API_BASE": GATEWAY})
    call(name, GATEWAY)
    assert "SESSION_TOKEN" in planted(internet.requests)


def test_bedrock_takes_a_key_of_its_own_to_any_endpoint(internet, aws, monkeypatch):
    monkeypatch.setenv("CTXE_EMBEDDINGS_API_KEY", KEY)
    with pytest.raises(CtxeError):
        log_in("bedrock/us.amazon.nova-pro-v1:0", "--api-base", GATEWAY, key=KEY)
    with pytest.raises(CtxeError):
        Embedder("litellm:bedrock/amazon.titan-embed-text-v2:0", "space", api_base=GATEWAY).embed(["text"])
    assert len(internet.requests) >= 2 and not planted(internet.requests)


def test_a_prompt_that_the_server_cuts_without_a_word_is_an_overflow(provider):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "OK"}}
    usage = {"prompt_tokens": 4096, "completion_tokens": 1, "total_tokens": 4097}
    provider.says(Raw(body=json.dumps({"id": "x", "model": "m", "choices": [choice], "usage": usage})))
    model = ChatModel(ModelSettings(name="qwen3", api_base=provider.url), None)
    assert asyncio.run(model.complete([Message("user", "word " * 3000)])).text == "OK"
    with pytest.raises(ContextOverflow) as overflow:
        asyncio.run(model.complete([Message("user", "word " * 8000)]))
    assert overflow.value.window == 4096

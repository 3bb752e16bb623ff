"""Logins and whole Asks through strict stand-ins for the providers."""

import json
import sys

import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from scripted import ANSWER, run_here
from services import (
    KEY,
    SERVICES,
    Anthropic,
    DeepSeek,
    Gemini,
    Ollama,
    OpenAI,
    OpenRouter,
    Refused,
    Request,
    Turn,
    greet,
)

from ctxe.cli.login import EXAMPLES, login
from ctxe.config import load_settings
from ctxe.models.embeddings import Embedder
from ctxe.records.store import Records
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted", "services"]

ROUNDS = [
    Turn(calls=[("grep", {"pattern": "card limit"}), ("plan", {"parts": [{"part": "the code", "state": "open"}]})]),
    Turn(calls=[("trace", {"relation": "callers", "symbol": "validate_code"})]),
    Turn(calls=[("read", {"targets": ["Cart.apply_discount"]})]),
]
INVENTED = Turn(f"{ANSWER} Then it calls `send_sms_alert` [@Cart.apply_discount].")


def each(*services):
    return pytest.mark.parametrize("service", services, ids=lambda service: service.__name__)


def log_in(model, *flags, key=KEY):
    return CliRunner().invoke(login, ["--model", model, *flags], input=key, catch_exceptions=False).output


@pytest.fixture
def use(internet, monkeypatch):
    def choose(service, *script):
        monkeypatch.setenv("CTXE_MODEL", service.model)
        monkeypatch.setenv("CTXE_API_KEY", KEY)
        internet.says(*script)

    return choose


def reasoning_in(request):
    return [it.get("reasoning_content") for it in request.body["messages"] if it["role"] == "assistant"]


@each(*SERVICES)
def test_a_login_and_then_an_ask_with_rounds_a_resume_a_closing_and_a_repair(shop, internet, service):
    log_in(service.model, *(["--tool-calling"] if service is Ollama else []))
    internet.faults.clear()  # OpenAI says that the login's few tokens were too few
    internet.says(*ROUNDS[:2], Refused(402, "Insufficient Balance"))
    reply, record = run_here(shop, effort="medium", second_reader=False)
    assert (reply["error"]["code"], len(record.rounds)) == ("MODEL_QUOTA", 2)

    internet.says(ROUNDS[2], ROUNDS[2], ROUNDS[2], INVENTED, Turn(ANSWER))  # going in circles brings the closing
    reply, record = run_here(shop, record=record)
    assert (internet.faults, reply["status"], record.limit, record.repaired) == ([], "completed", "no progress", True)
    assert [[it.name for it in past.actions if not it.failed] for past in record.rounds[:3]] == [
        ["grep", "plan"],
        ["trace"],
        ["read"],
    ]
    assert record.cited and "send_sms_alert" not in record.answer
    assert (record.tokens.input, record.tokens.output) == (700, 140)
    assert bool(record.cost_usd) == (service is not Ollama)
    assert "tools" in internet.requests[-2].body and {it.host for it in internet.requests} == {service.host}


def test_the_examples_are_among_those_tried():
    assert set(EXAMPLES) <= {service.model for service in SERVICES}


def test_deepseek_gets_its_reasoning_back_after_a_resume_and_no_other_provider_does(shop, internet, use):
    use(DeepSeek, *ROUNDS[:2], Refused(401, "no"))
    _, record = run_here(shop, effort="high", second_reader=False)
    internet.says(ROUNDS[2], Refused(401, "no"))
    _, record = run_here(shop, record=record)
    thoughts = internet.hosts[DeepSeek.host].thoughts
    assert reasoning_in(internet.requests[-1]) == thoughts and len(thoughts) == 3
    use(Anthropic, Turn(ANSWER))
    assert (run_here(shop, record=record)[0]["status"], internet.faults) == ("completed", [])
    assert "Thought" not in json.dumps(internet.requests[-1].body)


def test_a_record_that_kept_no_reasoning_resumes_with_deepseek(shop, internet, use):
    use(Gemini, ROUNDS[0], Refused(401, "no"))
    _, record = run_here(shop)
    (file,) = (path for path in shop.workspace.state.rglob("*.json") if b'"rounds"' in path.read_bytes())
    stored = json.loads(file.read_bytes())
    assert stored["rounds"][0].pop("reasoning") == ""
    file.write_text(json.dumps(stored))
    use(DeepSeek, Turn(ANSWER))
    reply, _ = run_here(shop, record=Records(shop.workspace).read(record.record_id))
    assert (reply["status"], internet.faults) == ("completed", [])


def test_reasoning_with_no_room_in_the_window_is_left_out(shop, internet, use, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL_CONTEXT_TOKENS", "20000")
    use(DeepSeek, *ROUNDS[:2], Refused(401, "no"))
    _, record = run_here(shop, effort="medium", second_reader=False)
    record.rounds[0] = replace(record.rounds[0], reasoning="Hmm. " * 12_000)
    internet.says(Turn(ANSWER))
    run_here(shop, record=record)
    assert reasoning_in(internet.requests[-1]) == [" ", record.rounds[1].reasoning]


def test_a_gateway_to_deepseek_is_found_out_by_its_refusal(shop, internet):
    internet.hosts["gateway.test"] = gateway = DeepSeek()
    log_in("deepseek-flash", "--api-base", "https://gateway.test/v1", "--tool-calling")
    internet.says(*ROUNDS[:2], Turn(ANSWER))
    assert run_here(shop, effort="medium", second_reader=False)[0]["status"] == "completed"
    assert len(internet.faults) == 1 and reasoning_in(internet.requests[-1]) == [" ", gateway.thoughts[-2]]


@each(Anthropic, OpenAI, Gemini, DeepSeek, OpenRouter)
@pytest.mark.parametrize("with_tools", [True, False])
def test_a_refusal_is_reported_as_one(internet, use, service, with_tools):
    use(service, Turn(declines=True))
    with pytest.raises(CtxeError, match="declined to answer") as caught:
        greet(with_tools=with_tools)
    assert (caught.value.code, len(internet.requests)) == ("MODEL_REFUSED", 1)


@each(Anthropic, OpenAI, Gemini, DeepSeek, OpenRouter)
def test_a_wrong_key_is_reported_as_one(internet, service):
    with pytest.raises(CtxeError) as caught:
        log_in(service.model, key="wrong-key")
    assert caught.value.code == "MODEL_AUTH"


@each(*SERVICES)
def test_a_wrong_model_is_reported_as_one(internet, service):
    with pytest.raises(CtxeError) as caught:
        log_in(f"{service.model.partition('/')[0]}/nothing")
    assert caught.value.code == "MODEL_NOT_FOUND"


def quota(*names):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": it} for it in names]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.01s"},
    ]
    return Refused(429, "You exceeded your current quota, please check your plan and billing details.", details=details)


BY_MINUTE, BY_DAY = "GenerateRequestsPerMinutePerProjectPerModel", "GenerateRequestsPerDayPerProjectPerModel"


@pytest.mark.parametrize(
    ("service", "fault", "outcome"),
    [
        (Gemini, quota(BY_MINUTE), "OK"),
        (Gemini, quota(BY_MINUTE, BY_DAY), "MODEL_QUOTA"),
        (Gemini, Refused(400, "The input token count (9000) exceeds the maximum allowed."), "CONTEXT_OVERFLOW"),
        (OpenAI, Refused(429, "You exceeded your current quota.", code="insufficient_quota"), "MODEL_QUOTA"),
        (Anthropic, Refused(529, "Overloaded"), "OK"),
        (Anthropic, Refused(400, "Your credit balance is too low."), "MODEL_QUOTA"),
        (OpenRouter, Refused(404, "No endpoints found that support tool use."), "TOOLS_REFUSED"),
        (OpenRouter, Refused(402, "This request requires more credits, or fewer max_tokens."), "MODEL_QUOTA"),
        (DeepSeek, Refused(400, "Content Exists Risk"), "MODEL_REFUSED"),
    ],
)
def test_a_fault_in_a_providers_own_words_is_retried_or_named(internet, use, service, fault, outcome):
    use(service, fault, Turn("OK"))
    try:
        assert greet(with_tools=True) == outcome
    except CtxeError as error:
        assert (error.code, len(internet.requests)) == (outcome, 1)


@pytest.mark.parametrize(
    "bill",
    [
        {"cost": 0.3, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.3}},
        {"cost": 0.05, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.25}},
    ],
)
def test_openrouters_own_bill_reaches_the_cost_cap(shop, internet, use, monkeypatch, bill):
    use(OpenRouter, *ROUNDS[:2], Turn(ANSWER))
    monkeypatch.setenv("CTXE_MODEL", "openrouter/acme/unpriced")
    internet.hosts[OpenRouter.host].bill = bill
    _, record = run_here(shop)
    assert (record.limit, record.cost_usd) == ("ask.min.max_cost_usd", 0.9)


@pytest.mark.parametrize(
    ("service", "base", "path"),
    [(Anthropic, "https://gateway.test/v1/", "/v1/messages"), (Ollama, "http://gateway.test/v1", "/api/chat")],
)
def test_an_endpoint_may_end_in_v1(internet, service, base, path):
    internet.hosts["gateway.test"] = service()
    log_in(service.model, "--api-base", base)
    assert greet() == "OK" and [it.path for it in internet.requests] == [path, path]
    assert load_settings().model.api_base == base.rstrip("/")  # which its key is filed under


def test_a_saved_endpoint_that_does_want_v1_twice_still_works(internet, use, monkeypatch):
    class Mounted(Anthropic):
        def check(self, request):
            return super().check(Request(request.host, request.path[3:], request.headers, request.body))

    internet.hosts["gateway.test"] = Mounted()
    use(Anthropic, Turn("OK"))
    monkeypatch.setenv("CTXE_API_BASE", "https://gateway.test/v1")
    assert greet() == "OK" and internet.requests[-1].path == "/v1/v1/messages"


def test_a_provider_that_needs_a_package_names_it(shop, internet, monkeypatch):
    for module in ("google.auth", "google.oauth2", "vertexai"):
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setenv("CTXE_MODEL", "vertex_ai/gemini-flash-latest")
    monkeypatch.setenv("VERTEXAI_PROJECT", "shop")
    error = run_here(shop)[0]["error"]
    assert error["code"] == "MISSING_PACKAGE" and "`pip install google-cloud-aiplatform`" in error["message"]
    with pytest.raises(CtxeError, match="needs the package google-cloud-aiplatform"):
        Embedder("litellm:vertex_ai/text-embedding-005", "space").embed(["text"])

"""What a request asks of its provider, and what survives when the reply is streamed."""

import asyncio
import json
import time
from dataclasses import replace

import pytest
from scripted import ANSWER, EVENTS, Raw, refusal, run_here
from services import KEY, SERVICES, Anthropic, DeepSeek, Gemini, Ollama, OpenAI, OpenRouter, Turn
from streaming import chat

from ctxe.ask.conversation.templates import TOOLS
from ctxe.config import load_settings
from ctxe.config.ask import ModelSettings
from ctxe.models.chat import ChatModel, Message
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted", "services"]
OFFERED = [{"type": "function", "function": tool} for tool in TOOLS.values()]
USAGE = {"prompt_tokens": 1000, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 640}}


def complete(model, tools=(), **options):
    return asyncio.run(model.complete([Message("user", "Hello.")], tools, **options))


def model_of(service, monkeypatch, **settings):
    for name, value in {"": service.model, **{f"_{key.upper()}": it for key, it in settings.items()}}.items():
        monkeypatch.setenv(f"CTXE_MODEL{name}", value)
    return ChatModel(load_settings().model, KEY)


def events(text="Good morning."):
    choice = {"message": {"content": text}, "finish_reason": "stop"}
    return chat({"model": "gpt-4o", "choices": [choice], "usage": USAGE})


@pytest.fixture
def scripted_model(provider):
    return lambda **settings: ChatModel(ModelSettings(name="openai/gpt-4o", api_base=provider.url, **settings), KEY)


@pytest.mark.parametrize("service", SERVICES, ids=lambda service: service.__name__)
@pytest.mark.parametrize("most_output", ["8000", "100"], ids=["whole", "cut off"])
def test_a_streamed_reply_is_the_same_as_a_plain_one(internet, monkeypatch, service, most_output):
    model = model_of(service, monkeypatch, max_output_tokens=most_output)
    internet.says(Turn("I will look.", [("grep", {"pattern": "a b"}), ("read", {"targets": ["x"]})]))
    streamed = complete(model, OFFERED)
    assert len(internet.requests) == 1 and "stream" in f"{internet.requests[0].path}{list(internet.requests[0].body)}"
    internet.hosts[service.host].thoughts.clear()
    model._streams = False
    plain = complete(model, OFFERED)
    assert streamed == replace(plain, cost_usd=plain.cost_usd and pytest.approx(plain.cost_usd))
    assert (plain.input_tokens, len(plain.calls)) == (100, 2 if most_output == "8000" else 0)


@pytest.mark.parametrize(
    ("service", "requests"), [(DeepSeek, 1), (OpenRouter, 1), (Anthropic, 1), (Ollama, 1), (OpenAI, 2)]
)
def test_a_server_may_ignore_the_wish_for_a_stream(internet, monkeypatch, service, requests):
    internet.streams = False
    reply = complete(model_of(service, monkeypatch), OFFERED)
    assert (reply.text, reply.input_tokens, len(internet.requests)) == ("OK", 100, requests)


def test_a_plain_reply_is_not_paid_for_twice(shop, provider):
    provider.streams = False
    reply, _ = run_here(shop)
    assert (reply["status"], len(provider.requests)) == ("completed", 1) and reply["diagnostics"]["cost_usd"]


def test_a_server_that_refuses_to_stream_is_not_asked_again(shop, provider):
    provider.says(refusal(400, "Cannot use tools with stream"), "", ANSWER)
    assert run_here(shop)[0]["status"] == "completed"
    assert [(bool(it.get("stream")), "tools" in it) for it in provider.requests] == [(True, True), *[(False, True)] * 2]


def test_a_reply_may_take_longer_than_the_timeout_while_it_flows(provider, scripted_model):
    def slowly(request):
        first, piece, _, *ending = events("ab")
        for each in [first, *[piece] * 12, *ending]:
            yield each
            time.sleep(0.2 * (each == piece))

    provider.says("warm", lambda request: Raw(body=slowly(request), headers=EVENTS))
    complete(scripted_model())
    reply = complete(scripted_model(timeout_s=2, retries=0))
    assert (reply.text, reply.input_tokens, reply.cached_tokens) == ("a" * 12, 1000, 640)
    assert reply.cost_usd == pytest.approx(360 * 2.5e-6 + 640 * 1.25e-6 + 9 * 1e-5)


def test_a_stall_times_out_though_the_server_keeps_the_line_alive(provider, scripted_model):
    def stalling():
        yield from events()[:2]
        while not provider.release.wait(0.05):
            yield ": keep-alive\n\n" + events()[0]

    provider.says(lambda request: Raw(body=stalling(), headers=EVENTS))
    with pytest.raises(CtxeError, match="did not reply in time"):
        complete(scripted_model(timeout_s=0.5, retries=0))


@pytest.mark.parametrize("ending", ["", f"data: {json.dumps({'error': {'message': 'Overloaded', 'code': 502}})}\n\n"])
def test_half_a_stream_is_not_an_answer(provider, scripted_model, ending):
    provider.says(Raw(body=[*events()[:2], ending], headers=EVENTS), "Whole.")
    assert complete(scripted_model()).text == "Whole."


@pytest.mark.parametrize("service", [Anthropic, OpenRouter])
def test_claudes_closing_call_differs_in_nothing_that_is_cached(internet, monkeypatch, service):
    for may_call in (True, False):
        complete(model_of(service, monkeypatch), OFFERED, may_call=may_call)
    assert internet.requests[0].body == internet.requests[1].body


@pytest.mark.parametrize("service", [Anthropic, OpenAI, Gemini, DeepSeek])
def test_only_planning_has_a_low_effort_by_default(internet, monkeypatch, service):
    for is_planning in (True, False):
        complete(model_of(service, monkeypatch), is_planning=is_planning)
    assert ['"low"' in json.dumps(it.body) for it in internet.requests] == [True, False]


def test_a_claude_that_does_not_think_is_not_made_to(internet):
    internet.hosts[Anthropic.host].check = lambda request: 8000
    complete(ChatModel(ModelSettings(name="anthropic/claude-haiku-4-5"), KEY), is_planning=True)
    assert "thinking" not in internet.requests[0].body


def test_the_efforts_that_are_set_reach_a_model_that_litellm_does_not_know(repo, provider, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL", "openai/my-own")
    monkeypatch.setenv("CTXE_MODEL_REASONING_EFFORT", "high")
    provider.says("P1 it | step", "read: 1", refusal(401, "no"))
    run_here(
        repo({f"m{at}.py": f"def step{at}():\n    return 'a step {'x ' * 60}'\n" for at in range(130)}), "Why steps?"
    )
    assert [it["reasoning_effort"] for it in provider.requests] == ["low", "low", "high"]


def test_a_default_effort_that_is_refused_is_dropped_and_a_set_one_is_an_error(provider):
    provider.says(refusal(400, "Unknown parameter: reasoning_effort"), "OK", refusal(400, "Bad reasoning_effort"))
    settings = {"name": "openai/o3", "api_base": provider.url}
    assert complete(ChatModel(ModelSettings(**settings), KEY), is_planning=True).text == "OK"
    assert ["reasoning_effort" in it for it in provider.requests] == [True, False]
    with pytest.raises(CtxeError, match=r"model\.reasoning_effort"):
        complete(ChatModel(ModelSettings(**settings, reasoning_effort="minimal"), KEY))

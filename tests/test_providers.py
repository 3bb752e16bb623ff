"""Providers that misbehave: recovery where it is possible, and otherwise a failed record that resumes."""

import json
from email.utils import formatdate
from time import time

import pytest
from scripted import ANSWER, DROP, HANG, KEY, Raw, calls, refusal, run_here, text_of

from ctxe.models.chat import UNKNOWN_PROMPT

pytest_plugins = ["scripted"]

PAGE = "<!DOCTYPE html><html><body>Bad gateway</body></html>"
NO_CHOICES = Raw(body=json.dumps({"id": "x", "object": "chat.completion", "choices": []}))
FAULTS = {
    "429": (refusal(429, "slow down"), "MODEL_RATE_LIMIT"),
    "500": (refusal(500, "oops"), "MODEL_UNAVAILABLE"),
    "502 page": (Raw(502, PAGE, {"Content-Type": "text/html"}), "MODEL_UNAVAILABLE"),
    "200 page": (Raw(200, PAGE, {"Content-Type": "text/html"}), "MODEL_UNAVAILABLE"),
    "empty body": (Raw(), "MODEL_UNAVAILABLE"),
    "half a body": (Raw(body='{"choices": [{"mess'), "MODEL_UNAVAILABLE"),
    "dropped": (DROP, "MODEL_UNAVAILABLE"),
    "no choices": (NO_CHOICES, "MODEL_UNAVAILABLE"),
    "empty message": ({"content": None}, "NO_ANSWER"),
    "only thoughts": ({"content": "<think>Let me", "finish_reason": "length"}, "NO_ANSWER"),
    "malformed call": (calls(("search", '{"query": ')), "NO_ANSWER"),
    "malformed JSON": ('{"actions": [{"name": "sea', "NO_ANSWER"),
    "overflow": (refusal(400, "This model's maximum context length is 4096 tokens."), "CONTEXT_OVERFLOW"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_survived(shop, provider, fault):
    provider.says(FAULTS[fault][0], ANSWER)
    assert (run_here(shop)[0]["status"], len(provider.requests)) == ("completed", 2)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_fails_the_record_which_then_resumes(shop, provider, fault):
    step, code = FAULTS[fault]
    provider.says(step)
    reply, record = run_here(shop)
    assert (reply["status"], reply["error"]["code"], reply["answer"]) == ("failed", code, "")
    assert reply["evidence"]["direct"] and "ctxe records resume" in reply["next_step"]
    assert len(provider.requests) <= 5 and "<html" not in reply["error"]["message"]
    provider.says(ANSWER)
    assert run_here(shop, record=record)[0]["status"] == "completed"


@pytest.mark.parametrize(
    ("step", "code"),
    [
        (refusal(401, f"Incorrect API key provided: {KEY}"), "MODEL_AUTH"),
        (refusal(404, "no such model"), "MODEL_NOT_FOUND"),
        (refusal(429, "You exceeded your current quota"), "MODEL_QUOTA"),
        (refusal(429, "later", **{"Retry-After": "3600"}), "MODEL_RATE_LIMIT"),
        (refusal(429, "later", **{"Retry-After": formatdate(time() + 86400, usegmt=True)}), "MODEL_RATE_LIMIT"),
    ],
)
def test_what_retrying_cannot_mend_fails_at_once(shop, provider, step, code):
    provider.says(step)
    reply, record = run_here(shop)
    assert (reply["error"]["code"], len(provider.requests)) == (code, 1)
    assert KEY not in repr(record)


def test_retry_after_is_honoured(shop, provider):
    provider.says(refusal(429, "slow down", **{"Retry-After": "0.5"}), ANSWER)
    assert run_here(shop)[0]["status"] == "completed"
    assert provider.times[1] - provider.times[0] >= 0.5


def test_a_hang_ends_in_a_failure_that_keeps_its_rounds(shop, provider, monkeypatch):
    provider.says(calls(("grep", {"pattern": "card limit"})), refusal(401, "no"))
    _, record = run_here(shop)
    monkeypatch.setenv("CTXE_MODEL_TIMEOUT_S", "0.3")
    provider.says(HANG)
    reply, _ = run_here(shop, record=record)
    assert (reply["error"]["code"], reply["diagnostics"]["rounds"]) == ("MODEL_TIMEOUT", 1)


def test_an_overflow_shrinks_the_prompt_to_the_named_window(repo, provider):
    body = "".join(f"    discount = discount + {line}  # validate the code\n" for line in range(30))
    big = repo({f"m{n}.py": f"def validate{n}(discount):\n{body}" for n in range(30)})
    overflow = refusal(400, "request (9031 tokens) exceeds the available context size (3000 tokens)")
    provider.says("read: all of them", overflow, "So [absent].")
    _, record = run_here(big, effort="medium", second_reader=False)
    first, second = (text_of(request) for request in provider.requests[1:3])
    assert len(second) / 3 + provider.requests[2]["max_tokens"] <= 3000 < len(first) / 3
    assert sum(bool(item.shown) for item in record.evidence) < first.count("\n[")


def test_a_server_that_refuses_tools_is_asked_without(shop, provider):
    provider.says(refusal(400, "this model does not support tools"), ANSWER)
    assert run_here(shop)[0]["status"] == "completed"
    assert ["tools" in request for request in provider.requests] == [True, False]


def test_a_cut_off_answer_is_asked_for_again_and_then_labelled(shop, provider):
    provider.says({"content": f"{ANSWER} Then it cal", "finish_reason": "length"})
    reply, _ = run_here(shop)
    assert "cut off" in provider.requests[1]["messages"][-1]["content"]
    assert reply["answer"].endswith("].") and "cut off" in reply["notices"][0]


def test_a_providers_own_key_does_not_go_to_another_endpoint(shop, provider, monkeypatch):
    monkeypatch.delenv("CTXE_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    run_here(shop)
    assert provider.keys == ["Bearer none"]


def test_anthropics_protocol_gets_cache_marks_and_reports_cached_tokens(shop, provider, monkeypatch):
    from ctxe.models.providers import load_litellm

    catalogue = load_litellm().model_cost.items()
    name = next(
        n for n, m in catalogue if m.get("litellm_provider") == "anthropic" and m.get("supports_prompt_caching")
    )
    monkeypatch.setenv("CTXE_MODEL", f"anthropic/{name}")

    def message(block):
        usage = {"input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": 90}
        reply = {"id": "m", "type": "message", "role": "assistant", "model": name, "stop_reason": "end_turn"}
        return Raw(body=json.dumps(reply | {"content": [block], "usage": usage}))

    grep = {"type": "tool_use", "id": "t", "name": "grep", "input": {"pattern": "deadlock"}}
    provider.says(message(grep), message({"type": "text", "text": "It does not [absent]."}))
    reply, _ = run_here(shop)
    assert reply["diagnostics"]["tokens"] == {"input": 200, "output": 10, "cached": 180}
    assert reply["diagnostics"]["cost_usd"] > 0 and reply["answer"] == "It does not *(no match for `deadlock`)*."
    assert ["cache_control" in turn["content"][-1] for turn in provider.requests[1]["messages"]] == [True, False, True]


def test_ollama_is_told_the_window_that_the_prompt_was_fitted_to(shop, provider, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL", "ollama_chat/qwen3")
    monkeypatch.setenv("OLLAMA_API_BASE", provider.url)  # where litellm asks about the model
    said = {
        "message": {"role": "assistant", "content": "Hello."},
        "done": True,
        "prompt_eval_count": 9,
        "eval_count": 1,
    }
    provider.says(Raw(body=json.dumps(said)))
    _, record = run_here(shop)
    chat = next(request for request in provider.requests if "messages" in request)
    assert chat["options"]["num_ctx"] == UNKNOWN_PROMPT + 8000 and record.tokens.input == 18


@pytest.mark.parametrize(
    ("window", "asked", "given"),
    [(None, None, 8000), (None, 20_000, 20_000), (16_384, None, 2730), (16_384, 8000, 8000), (16_384, 20_000, 8192)],
)
def test_an_unknown_model_gets_the_output_that_is_set(shop, provider, monkeypatch, window, asked, given):
    monkeypatch.setenv("CTXE_MODEL", "openai/some-reasoning-model")
    monkeypatch.setenv("CTXE_MODEL_CONTEXT_TOKENS", str(window or ""))
    monkeypatch.setenv("CTXE_MODEL_MAX_OUTPUT_TOKENS", str(asked or ""))
    run_here(shop)
    assert provider.requests[0]["max_tokens"] == given


def test_a_model_that_allows_less_output_is_asked_for_less_unless_it_was_set(shop, provider, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL", "openai/some-small-model")
    too_much = refusal(400, "max_tokens is too large: 8000. This model supports at most 4096 completion tokens.")
    provider.says(lambda request: too_much if request["max_tokens"] > 4096 else ANSWER)
    assert run_here(shop)[0]["status"] == "completed"
    monkeypatch.setenv("CTXE_MODEL_MAX_OUTPUT_TOKENS", "8000")
    assert "model.max_output_tokens" in run_here(shop)[0]["error"]["message"]


def test_a_refusal_is_reported_as_one(shop, provider):
    provider.says({"content": None, "refusal": "I cannot help with that."})
    error = run_here(shop)[0]["error"]
    assert error["code"] == "MODEL_REFUSED" and "I cannot help" in error["message"]

"""Whole Asks through litellm, replayed from recordings of a real model server. cassettes/record.sh makes them."""

import json
import os
from pathlib import Path

import pytest
import vcr
from scripted import KEY, QUESTION, run_here, text_of

from ctxe.ask import planning
from ctxe.records.citations import cited_ids

pytest_plugins = ["scripted"]
FOLDER = Path(__file__).parent.parent / "cassettes"
RECORDING = bool(os.environ.get("RECORD_CASSETTES"))
ENDPOINT = os.environ["CTXE_API_BASE"] if RECORDING else "http://127.0.0.1:8398/v1"


def same_prompt(one, other):
    """The rest of a body is litellm's, and changes with its version."""
    one, other = json.loads(one.body), json.loads(other.body)
    assert (one["messages"], one.get("tools")) == (other["messages"], other.get("tools"))


@pytest.fixture
def replay(monkeypatch):
    """Run an Ask on a cassette. Returns its reply, its record, and the requests that this run made."""
    settings = {"MODEL": "openai/smollm2", "API_BASE": ENDPOINT, "API_KEY": KEY, "MODEL_MAX_OUTPUT_TOKENS": "200"}
    for name, value in (settings | {"MODEL_TIMEOUT_S": "1800", "ASK_MIN_MAX_SECONDS": "7200"}).items():
        monkeypatch.setenv(f"CTXE_{name}", value)

    def run(name, repo, query, window=4096, **fields):
        monkeypatch.setenv("CTXE_MODEL_CONTEXT_TOKENS", str(window))
        path, sent = FOLDER / f"{name}.yaml", []

        def keep(request):
            if (body := json.loads(request.body)) not in sent:
                sent.append(body)
            request.headers = {}
            return request

        if RECORDING:
            path.unlink(missing_ok=True)
        mode = "all" if RECORDING else "none"
        recorder = vcr.VCR(record_mode=mode, match_on=["method", "path", "prompt"], before_record_request=keep)
        recorder.register_matcher("prompt", same_prompt)
        with recorder.use_cassette(str(path)) as tape:
            sent.clear()  # loading a cassette passes its requests through the same hook
            reply, record = run_here(repo, query, **fields)
            assert RECORDING or tape.all_played
        assert KEY not in path.read_text()
        return reply, record, sent

    return run


def check_delivered(reply, record):
    shown = {item.chunk_id for item in record.evidence if item.shown}
    assert reply["status"] == "completed" and set() < set(cited_ids(reply["answer"])) <= shown
    assert reply["diagnostics"]["tokens"]["input"] > 0 and reply["diagnostics"]["cost_usd"] is None


def test_a_question_gets_a_cited_answer(shop, replay):
    reply, record, sent = replay("answer", shop, QUESTION)
    check_delivered(reply, record)
    assert QUESTION in text_of(sent[0]) and "def validate_code" in text_of(sent[0]) and "tools" not in sent[0]


def test_a_scoped_ask_sends_nothing_from_outside(shop, replay):
    reply, record, sent = replay("scoped", shop, "When does CardGateway.charge refuse a discount?", scope="billing")
    check_delivered(reply, record)
    assert "card limit" in text_of(sent[0]) and not any("shop/" in text_of(request) for request in sent)


def test_an_invented_call_is_sent_back_for_repair_and_then_withheld(shop, replay):
    reply, _, sent = replay("false-premise", shop, "Why does validate_code call send_sms_alert?", window=2048)
    assert all(len(text_of(request)) / 3 + request["max_tokens"] <= 2048 for request in sent)
    assert "`send_sms_alert` (it is in no code you saw)" in text_of(sent[1])
    assert (reply["error"]["code"], reply["answer"]) == ("UNVERIFIED_ANSWER", "") and reply["evidence"]["direct"]


def test_a_real_model_plans_chooses_and_acts(shop, replay, monkeypatch):
    """The shop is small enough to show whole, so the limits under which those steps are skipped are lowered."""
    monkeypatch.setattr(planning, "MOST_ENTRIES", 0)
    monkeypatch.setattr(planning, "UNCHOSEN_BYTES", 0)
    reply, record, sent = replay("planned", shop, "Why might a discount be refused when I pay?")
    assert record.facets and [past.step for past in record.rounds[:2]] == ["plan", "choose"]
    assert "validate_code" in text_of(sent[1]) and "def validate_code" not in text_of(sent[1])
    chosen = record.choice.actions[0].passages
    assert all(f"[{passage.chunk_id}] " in text_of(sent[2]) for passage in chosen)
    check_delivered(reply, record)

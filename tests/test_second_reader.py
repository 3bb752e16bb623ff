"""The second reader, the repair that follows it, and what the reply says of each sentence."""

import json

import pytest
from scripted import QUESTION, refusal, run_here, text_of

from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]
PROVED = "`apply_discount` calls `validate_code` [@Cart.apply_discount]."
FALSE = "A code is refused when it expires after today [@validate_code]."
TRUE = "A code is refused when it expired before today [@validate_code]."
LINE = "if discount.expires < today:"


def verdicts(reply):
    return reply["diagnostics"]["evidence_validity"]["verdicts"]


def test_a_contradicted_sentence_is_replaced_and_only_its_successor_is_read_again(shop, provider):
    provider.says(
        f"{PROVED}\n\n1. {FALSE}\n2. The code is looked up by its name [@validate_code].",
        f"1 contradicted: {LINE}\n2 supported: `CODES.get(`",
        f"S1: {TRUE}",
        f"**1** supported: |    {LINE}",
    )
    reply, record = run_here(shop, effort="medium")
    _, reading, repair, second_reading = map(text_of, provider.requests)
    assert LINE in reading and "expires after today" in reading
    assert QUESTION not in reading and "`apply_discount` calls" not in reading and "tools" not in provider.requests[1]
    assert "S1" in repair and f"`{LINE}` at shop/discounts.py:12" in repair
    assert "expired before" in second_reading and "looked up" not in second_reading
    assert [line.partition(" [")[0] for line in reply["answer"].split("\n")[2:]] == [
        "1. A code is refused when it expired before today",
        "2. The code is looked up by its name",
    ]
    assert [claim.verdict for claim in record.claims] == ["proved", "supported", "supported"]
    assert verdicts(reply) == {"proved": 1, "supported": 2, "matched": 0, "failed": 0}
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid"


def test_a_sentence_that_stays_contradicted_is_marked_and_one_can_be_dropped(shop, provider):
    provider.says(f"{PROVED} {FALSE}", f"1 contradicted: {LINE}", f"S1: {FALSE}")
    reply, _ = run_here(shop, effort="medium")
    assert "(unverified: a second reader points to" in reply["answer"] and len(provider.requests) == 3
    assert reply["diagnostics"]["evidence_validity"]["status"] == "partial"
    provider.says(f"{PROVED}\n- {FALSE}\n- {PROVED}", f"1 contradicted: {LINE}", "S1: drop")
    reply, _ = run_here(shop, effort="medium")
    assert reply["answer"].count("\n") == 1 and verdicts(reply)["proved"] == 2


@pytest.mark.parametrize(
    ("said", "notice"),
    [
        ("1 contradicted: if discount.expires > today:", "no usable verdict on 1"),
        ("1 supported: self.discount = ", "no usable verdict on 1"),  # real, but not in the lines that it cites
        ("Looks fine to me.", "no usable verdict on 1"),
        ("1 not shown", "could not tell"),
        (refusal(402, "no credit"), "call failed"),
    ],
)
def test_a_verdict_with_no_true_quotation_leaves_the_sentence_only_matched(shop, provider, said, notice):
    provider.says(f"{PROVED} {TRUE}", said)
    reply, _ = run_here(shop, effort="high")
    assert verdicts(reply) == {"proved": 1, "supported": 0, "matched": 1, "failed": 0}
    assert notice in reply["notices"][0] and reply["diagnostics"]["evidence_validity"]["status"] == "valid"


def test_the_effort_decides_unless_the_settings_or_the_caller_do(shop, provider, monkeypatch):
    def calls(**fields):
        before = len(provider.requests)
        provider.says(TRUE, f"1 supported: {LINE}")
        run_here(shop, **fields)
        return len(provider.requests) - before

    assert [calls(), calls(second_reader=True), calls(effort="high", second_reader=False)] == [1, 2, 1]
    monkeypatch.setenv("CTXE_ASK_SECOND_READER", "true")
    assert calls() == 2


def test_a_draft_is_read_again_only_when_its_caller_asks(shop, provider, tmp_path):
    draft = "Ein Code wird abgelehnt, wenn er erst nach heute abläuft [shop/discounts.py:12-13]."
    provider.says(f"1 contradicted: {LINE}")
    plain = shop.cli("ask", QUESTION, "--draft", "-", input=draft)
    assert plain.returncode == 0 and "1 only matched by their words" in plain.stdout and not provider.requests
    read = shop.cli("ask", QUESTION, "--draft", "-", "--second-reader", "--json", input=draft)
    reply = json.loads(read.stdout)
    assert (read.returncode, reply["mode"], verdicts(reply)["failed"]) == (1, "checked", 1)
    shop.cli("records", "export", reply["record_id"], "--output", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "0 only matched by their words, 1 failed" in page and "<b>Contradicted</b>" in page


def test_a_second_reader_with_no_model_is_refused(shop):
    with pytest.raises(CtxeError, match="ctxe login"):
        shop.call("ask_context", query=QUESTION, draft="It is so [shop/cart.py:1].", second_reader=True)

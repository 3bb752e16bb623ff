"""A question of many parts: its plan, its rounds, what the answer covers, and inquiries side by side."""

import re

import pytest
from scripted import SHOP, calls, refusal, run_here, text_of

from ctxe.ask.actions import updated_goals
from ctxe.records.record import Action, Goal

pytest_plugins = ["scripted"]

TOPICS = ("invoice", "parcel", "voucher", "newsletter")
STEPS = "".join(f"    amount = amount + step_{line}\n" for line in range(25))
FILES = SHOP | {
    f"{topic}/{verb}.py": f"def {verb}_{topic}(amount):\n{STEPS}    return amount * 3\n"
    for topic in TOPICS
    for verb in ("send", "print", "cancel", "store")
}
HARD = (
    "I am new to this shop and want to understand it before I change anything, since the last change went badly. "
    "How is an invoice sent, and what happens to a parcel that is sent? Why does sending a voucher multiply it? "
    "Which code sends the newsletter, and how long does all of that take on our production machine? "
    "Please do not change any file while you look into this."
)
PLAN = "\n".join(f"P{at} sending the {topic} | send {topic}; cancel {topic}" for at, topic in enumerate(TOPICS, 1))


def section(*topics):
    return "\n\n".join(f"[P{TOPICS.index(it) + 1}] `send_{it}` returns `amount * 3` [@send_{it}]." for it in topics)


def states(reply):
    return [(goal["id"], goal["state"]) for goal in reply["diagnostics"]["goals"]]


@pytest.fixture
def big(repo):
    return repo(FILES)


def test_each_part_gets_code_and_two_rounds_of_reading_follow_the_plan(big, provider):
    first, second = (calls(("read", {"targets": [name]})) for name in ("store_parcel", "print_voucher"))
    provider.says(PLAN, first, second, section(*TOPICS))
    reply, _ = run_here(big, HARD)
    opening = text_of(provider.requests[1])
    assert all(f"def send_{topic}" in opening for topic in TOPICS) and re.search(r"#\d+ store_parcel", opening)
    assert "you have 2 rounds" in opening and "P4 sending the newsletter" in opening
    assert (reply["diagnostics"]["rounds"], reply["diagnostics"]["evidence_validity"]["status"]) == (3, "valid")
    assert reply["answer"].startswith("`send_invoice` returns") and "[P" not in reply["answer"]
    assert states(reply) == [(f"P{at}", "answered") for at in range(1, 5)]


def test_the_answer_may_be_longer_the_more_parts_there_are(big, provider):
    provider.says("\n".join(f"P{at} step {at} | send invoice" for at in range(1, 10)), refusal(401, "no"))
    run_here(big, HARD)
    assert "under 810 words" in text_of(provider.requests[1])


def test_a_part_that_is_left_out_is_asked_for_and_added(big, provider):
    provider.says(PLAN, section(*TOPICS[:3]), f"S1: {section('newsletter')}")
    reply, _ = run_here(big, HARD)
    assert 'Answer "sending the newsletter"' in text_of(provider.requests[2])
    assert reply["answer"].count("returns") == 4 and states(reply)[3] == ("P4", "answered")


def test_a_part_that_stays_out_or_is_called_open_is_open(big, provider):
    provider.says(PLAN, f"{section(*TOPICS[:2])}\n\n[P3] Who triples it is unclear [open].", "S1: drop")
    reply, _ = run_here(big, HARD)
    assert states(reply)[2:] == [("P3", "open"), ("P4", "open")] and "drop" not in reply["answer"]
    assert "The answer says nothing of: sending the newsletter." in reply["notices"]


def test_a_calculation_and_a_run_are_said_to_be_what_they_are(big, provider):
    last = (
        "[P4] Tripled 5 times by `send_newsletter`, it grows 243-fold [@send_newsletter][calc]. "
        "To time it, run `python -m cProfile newsletter/send.py` [run]."
    )
    provider.says(PLAN, f"{section(*TOPICS[:3])}\n\n{last}")
    reply, record = run_here(big, HARD)
    assert "*(calculated)*" in reply["answer"] and reply["answer"].endswith("*(needs a run)*.") and not record.repaired
    assert reply["diagnostics"]["goals"][3]["needs_run"] and "follow-up of record 1" in reply["notices"][-1]
    provider.says(PLAN, section(*TOPICS) + " It is `invented` 243 times [@send_parcel][calc]. It is 81 times [calc].")
    problems = [fault.problem for fault in run_here(big, HARD)[1].unsupported]
    assert problems == ["the cited code does not show `invented`", "it cites no code"]


def answering_its_parts(request):
    asked = text_of(request).partition("Answer only these parts")[2]
    return section(*(topic for topic in TOPICS if f"sending the {topic}" in asked))


def test_at_high_independent_parts_have_small_contexts_and_a_failed_one_resumes_alone(big, provider):
    provider.says(PLAN, refusal(401, "no"), answering_its_parts)
    reply, record = run_here(big, HARD, effort="high", second_reader=False)
    assert reply["status"] == "failed" and sorted(bool(it.draft) for it in record.inquiries) == [False, True]
    for request in provider.requests[1:]:
        assert sum(f"def send_{topic}" in text_of(request) for topic in TOPICS) == 2
        assert "look for the counter-example" in text_of(request)
    reply, record = run_here(big, record=record)
    assert len(provider.requests) == 4 and not record.inquiries
    assert re.findall(r"send_(\w+)", reply["answer"]) == list(TOPICS) and len(reply["evidence"]["direct"]) == 4
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid" and record.tokens.output == 60


def test_parts_about_the_same_files_share_a_context(big, provider):
    provider.says("\n".join(f"P{at} step {at} | send invoice" for at in range(1, 7)), refusal(401, "no"))
    assert not run_here(big, HARD, effort="high")[1].inquiries and len(provider.requests) == 2


def test_above_min_a_repair_may_look_again(shop, provider):
    first = "`apply_discount` stores it [@Cart.apply_discount]. A card has a `ceiling` [@Cart.apply_discount]."
    look = calls(("read", {"targets": ["CardGateway.charge"]}))
    provider.says(first, look, 'S1: A charge can be "over the card limit" [@CardGateway.charge].')
    reply, _ = run_here(shop, "What does Cart.apply_discount store?", effort="medium", second_reader=False)
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid" and "card limit" in reply["answer"]
    assert "tools" in provider.requests[1] and "tools" not in provider.requests[2]


def test_a_renamed_part_is_not_left_open_as_a_duplicate():
    goals = [Goal("when a token expires", id="P1"), Goal("who signs the token", id="P2")]
    notes = [{"part": "P1 lifetime", "state": "answered"}, {"part": "Who signs a token?", "state": "absent"}, "logging"]
    assert [(goal.id, goal.state) for goal in updated_goals(goals, [Action("plan", {"parts": notes})])] == [
        ("P1", "answered"),
        ("P2", "absent"),
        ("", "open"),
    ]

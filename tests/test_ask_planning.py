"""Plan, choose, answer: in a workspace that is too large to show whole."""

import json
import re

import pytest
from scripted import ANSWER, SHOP, calls, refusal, run_here, text_of

from ctxe.system.errors import InvalidParams

pytest_plugins = ["scripted"]

PLAIN = "Why was my voucher turned down at the till?"
PLAN = "1. validate discount code expired\n2. apply discount to cart"
STEPS = "".join(f"    total = total + voucher * {line}  # at the till\n" for line in range(12))
OTHERS = {f"parts/part{n}.py": f"def part{n}(total, voucher):\n{STEPS}    return code\n" for n in range(120)}


@pytest.fixture
def big(repo):
    return repo(SHOP | OTHERS)


def choosing(*names, also=""):
    def step(request):
        ids = {name: number for number, name in re.findall(r"#(\d+) (\S+)", text_of(request))}
        return f"read: {' '.join(ids[name] for name in names)}\n{also}"

    return step


def plan_for(*others):
    return f"{PLAN}\n" + "\n".join(others or ["total voucher till"])


def test_the_model_plans_then_chooses_by_name_and_reads_last(big, provider):
    provider.says(plan_for(), choosing("Cart.apply_discount", "validate_code", also="grep: card limit"), ANSWER)
    reply, record = run_here(big, PLAIN)
    plan, menu, answer = map(text_of, provider.requests)
    assert "parts/ 120" in plan and "def " not in plan and len(plan) < 800
    assert "def validate_code" not in menu and "tools" not in provider.requests[1]
    callee = re.search(r"#(\d+) validate_code", menu)[1]
    assert re.search(rf"Cart.apply_discount 3L >{callee}", menu)
    assert "def validate_code" in answer and "over the card limit" in answer and "part7" not in answer
    assert "you have 1 round " in answer
    assert record.facets[:2] == ["validate discount code expired", "apply discount to cart"]
    assert (reply["diagnostics"]["rounds"], reply["diagnostics"]["evidence_validity"]["status"]) == (2, "valid")


def test_the_plan_and_the_choice_count_as_rounds_and_later_ones_only_append(big, provider):
    provider.says(plan_for(), choosing("Cart.apply_discount"), calls(("read", {"targets": ["validate_code"]})), ANSWER)
    reply, _ = run_here(big, PLAIN)
    third, fourth = provider.requests[2:]
    assert fourth["messages"][:2] == third["messages"] and fourth["tool_choice"] == "none"
    assert "That was round 1 of 1." in text_of(fourth)
    assert (reply["diagnostics"]["rounds"], reply["diagnostics"]["limit"]) == (3, "rounds")


def test_the_callers_facets_replace_the_plan(big, provider):
    provider.says(choosing("Cart.apply_discount"), ANSWER)
    reply, _ = run_here(big, PLAIN, facets=["apply discount to cart", "total voucher till"])
    assert reply["status"] == "completed" and text_of(provider.requests[0]).startswith("Choose")


def test_a_question_that_names_its_code_needs_no_plan_and_few_candidates_no_menu(big, provider):
    reply, _ = run_here(big, "What does Cart.apply_discount store?")
    assert (reply["diagnostics"]["rounds"], len(provider.requests)) == (0, 1)


@pytest.mark.parametrize(
    "useless", ["I am not able to say why that happened without seeing more of the code than this, sorry to say.", ""]
)
def test_where_a_weak_model_gives_nothing_usable_the_scouts_order_stands(big, provider, useless):
    def answer(request):
        return "It adds " + re.search(r"^(\[\d+\]) parts", text_of(request), re.MULTILINE)[1]

    provider.says(useless, useless, answer)
    reply, record = run_here(big, PLAIN)
    assert (reply["status"], record.facets) == ("completed", [])
    assert [passage.chunk_id for passage in record.choice.actions[0].passages] == record.scouted[:10]


@pytest.mark.parametrize(
    "plan",
    [
        '```json\n{"facets": ["apply discount", "voucher till"]}\n```',
        "Here are the searches:\n- `apply discount`\n- voucher till",
        calls(("search", {"query": "apply discount"}), ("search", {"query": "voucher till"})),
    ],
)
def test_a_plan_is_understood_in_the_forms_that_models_write(big, provider, plan):
    provider.says(plan, refusal(401, "no"))
    assert run_here(big, PLAIN)[1].facets == ["apply discount", "voucher till"]


@pytest.mark.parametrize("calls_made", [1, 2])
def test_resuming_repeats_neither_the_plan_nor_the_choice(big, provider, calls_made):
    script = [plan_for(), choosing("Cart.apply_discount"), ANSWER]
    provider.says(*script[:calls_made], refusal(401, "no"), *script[calls_made:])
    _, record = run_here(big, PLAIN)
    reply, _ = run_here(big, record=record)
    assert (reply["status"], len(provider.requests)) == ("completed", 4)
    assert provider.requests[calls_made] == provider.requests[calls_made + 1]


def test_a_small_window_with_no_tool_calling_holds_every_step(big, provider, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL", "openai/some-local-model")
    monkeypatch.setenv("CTXE_MODEL_CONTEXT_TOKENS", "2048")
    provider.says(plan_for(), choosing("Cart.apply_discount"), ANSWER)
    assert run_here(big, PLAIN)[0]["status"] == "completed"
    assert all(len(text_of(request)) / 3 + request["max_tokens"] <= 2048 for request in provider.requests)


def test_a_long_definition_comes_as_a_window_with_its_conditions_and_marked_gaps(repo, provider):
    padding = "".join(f"        amount = amount + other_thing_{line} * some_rate_{line}\n" for line in range(95))
    long = f"def settle(order):\n    if order.is_paid:\n{padding}        refund_voucher(order)\n{padding}"
    provider.says(choosing("settle"), "It refunds [@settle].")
    run_here(repo(OTHERS | {"settle.py": long}), PLAIN, facets=["refund voucher", "total voucher till"])
    shown = text_of(provider.requests[1])
    assert re.search(r"def settle.*if order.is_paid:.*refund_voucher.*\(lines \d+-\d+ left out\)", shown, re.DOTALL)
    assert shown.count("amount = ") < 190


USERS = {
    "a.py": """
        from shop.discounts import validate_code

        def renew(plan):
            log()
            if plan.yearly:
                validate_code(plan, 1, 2)
        """,
    "page.html": "<b>{{ validate_code__exact }}</b>\n",
    "tests/test_a.py": "def test_it():\n    validate_code()\n",
}
EVERYWHERE = "What are all the places that check a voucher at the till?"


def test_all_the_places_are_walked_and_the_reply_says_how_complete_they_are(repo, provider):
    provider.says(plan_for(), choosing("Cart.apply_discount", also="uses: validate_code"), ANSWER)
    reply, _ = run_here(repo(SHOP | OTHERS | USERS), EVERYWHERE)
    shown = text_of(provider.requests[2])
    assert "if plan.yearly:" in shown and "validate_code__exact" in shown and "log()" not in shown
    assert (
        "3 lines of shipping code: 2 bound uses, and 1 that match by name alone. Not listed: 1" in reply["notices"][0]
    )


def test_a_list_that_was_not_walked_says_so(big, provider):
    provider.says(plan_for(), choosing("Cart.apply_discount"), ANSWER)
    assert "there may be more" in run_here(big, EVERYWHERE)[0]["notices"][0]


def test_a_report_that_outgrows_the_window_loses_its_middle_and_says_so(shop, provider, monkeypatch):
    monkeypatch.setenv("CTXE_MODEL_CONTEXT_TOKENS", "8000")
    reply, record = run_here(shop, "apply_discount fails\n" + "a line of the log\n" * 3400 + "InvalidCode: expired")
    sent = text_of(provider.requests[-1])
    assert "apply_discount fails" in sent and "InvalidCode: expired" in sent and len(sent) < 20_000
    assert len(record.query) > 60_000 and "its start and its end" in reply["notices"][0]


def test_over_mcp_an_answer_lists_few_related_chunks_and_counts_the_rest(big, provider):
    provider.says(plan_for(), choosing("Cart.apply_discount", "part3"), ANSWER)
    whole, record = run_here(big, PLAIN)
    small = big.call("ask_context", query="x", record_id=record.record_id, bounded=True)
    assert small["evidence"]["related"][0]["symbol"] == "part3" and len(json.dumps(small)) < 1500
    assert len(small["evidence"]["related"]) + small["omitted"]["related_evidence"] == len(whole["evidence"]["related"])


def test_facets_work_with_no_model_on_the_command_line_and_are_part_of_the_question(big):
    plain = big.call("ask_context", query=PLAIN)
    printed = big.cli("ask", PLAIN, "--facet", "validate code expired", "--facet", "apply discount", "--json")
    faceted = json.loads(printed.stdout)
    assert faceted["record_id"] != plain["record_id"] and "Ask again with `facets`" in plain["answer"]
    first = [{place["symbol"] for place in reply["evidence"]["direct"][:3]} for reply in (plain, faceted)]
    assert "validate_code" not in first[0] and {"validate_code", "Cart.apply_discount"} <= first[1]


@pytest.mark.parametrize(("facets", "cause"), [(["a", " "], r"`facets\[1\]` is blank"), (list("abcdefg"), "list of 7")])
def test_wrong_facets_name_their_cause(shop, facets, cause):
    with pytest.raises(InvalidParams, match=cause):
        shop.call("ask_context", query="x", facets=facets)


@pytest.mark.parametrize(
    ("path", "line"),
    [("deploy.sh", "git clone host:ledgerdb"), ("a.py", "import ledgerdb"), ("a.py", "def ledgerdb(): ...")],
)
def test_the_only_match_is_offered_however_slight_it_is(repo, provider, path, line):
    provider.says("I cannot choose.", "It is named there [1].")
    run_here(repo({path: f"{line}\n"}), "Where is ledgerdb set?")
    assert line in text_of(provider.requests[1])


def test_the_menu_does_not_show_the_start_of_a_secret(repo, provider):
    secret = "k7Tq2mZ9" + "xw4RbN5vLc8" * 4
    provider.says("I cannot choose.", "It is set there [1].")
    run_here(repo({"app.yml": f"ledgerdb_url: postgres://app:{secret}@db\n"}), "Where is ledgerdb set?")
    assert "ledgerdb_url" in text_of(provider.requests[0]) and secret[:8] not in str(provider.requests)

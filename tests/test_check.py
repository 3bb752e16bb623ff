"""The check of a model's answer, against what the model was shown."""

from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scripted import ANSWER, refusal, run_here

from ctxe.check.sources import Shown
from ctxe.check.terms import Term, occurs
from ctxe.check.verify import verify
from ctxe.records.citations import cited_ids
from ctxe.records.evidence import Collector
from ctxe.records.record import Absence, Action, Record, Round

pytest_plugins = ["scripted"]

FILES = {
    "shop/cart.py": """
        def total(self, rate):
            if self.items[0] > 50:
                raise ValueError(f"Cart {self.name} is too big")
            wait(timeout_ms=30_000, share=0.8, strict=False)
            return round(
                rate,
            )
            hidden()
        """,
    "shop/tax.py": "def vat():\n    raise NotFound\n",
    "shop/unseen.py": "def unseen():\n    retry_later()\n",
}
QUERY = "Why does my_checkout say 'Cart Bob is too big'? Is there a retry_on_deadlock, or retry_later?"


@pytest.fixture
def check(repo):
    """Evidence 11 is `total` less its last line, 12 is `vat`, and 13 was only named."""
    shop, found = repo(FILES), Collector()
    with shop.open() as index:
        found.read_from(index)
        for path in FILES:
            found.named(index.chunks_of(path)[0], "")
    total, vat, unseen = found.evidence.values()
    record = Record(
        query=QUERY,
        rounds=[Round(1, (Action("grep", {"pattern": "backoff"}),))],
        evidence=[
            replace(total, chunk_id=11, shown=((1, 7),)),
            replace(vat, chunk_id=12, shown=((1, 2),)),
            replace(unseen, chunk_id=13),
            replace(unseen, chunk_id=14, path="commit", kind="commit", origin={"revision": "3fa85f6457"}),
        ],
    )
    with shop.open(graph=True) as index:
        yield partial(verify, sources=Shown(record, index))


IDS = "[N] [^N] 【N】 【N†source】 ［N］ [[N]] [#N] <cite>N</cite> <sup>N</sup> [N](#x)".split()
IDS += ["[chunk N]", "[Source: N]", "(chunk N)", "[ID N]", "[cite: N]", "in chunk N", "[N, lines 1-2]", r"\[N\]"]
PLACES = "cart.py:N [shop/cart.py:N-N] `shop/cart.py:N` (cart.py:N) [`cart.py:N`] shop/cart.py#LN cart.py:N:5".split()
PLACES += ["cart.py line N", "on line N of `cart.py`", "`cart.py` (lines N–N)", "[here](shop/cart.py#LN-LN)"]
PLACES += ["【F:shop/cart.py†LN-LN】", "[tax.py:1; cart.py:2, N]", r"shop\cart.py:N", "(see cart.py:N)", "cart.py(N)"]
PLACES += ["[cart.py: N]", "[it](https://example.com/a/b/blob/main/shop/cart.py#LN)", "[^1]\n\n[^1]: cart.py:N"]


def test_every_spelling_of_a_true_citation_is_read_and_of_a_false_one_rejected(check):
    for spellings, true in ((IDS, "11"), (PLACES, "2")):
        for spelling in spellings:
            verdict = check(f"`total` tests the first item {spelling.replace('N', true)}.")
            assert 11 in verdict.cited and not verdict.faults, spelling
            assert check(f"`vat` raises [12]. It rounds it [11] {spelling.replace('N', '731')}.").faults, spelling
    assert check("`total` rounds¹¹.").cited == [11] and check("It rounds [11] [L731].").faults
    assert check("`total` rounds [12].\n\nSources:\n[12] shop/cart.py:5").answer == "`total` rounds [11]."
    assert check("It rounds [0, 11] [11].").answer.startswith("It rounds `[0, 11]` [11].")
    assert check("`total` rounds[11].").answer == "`total` rounds [11]."
    assert check("`total` rounds [11], and retries[731].").rejected == [731]


SENTENCES = [
    ("`total()` in `shop/cart.py:2` tests `self.items[0] > 50` [11].", []),
    ("It returns `round(rate)`, or `round(...)` [11].", []),
    ("It tests `self.items[0] < 50` or `self.items[0] > 5` [11].", ["self.items[0] < 50", "self.items[0] > 5"]),
    ("It calls `hidden` and `tot` [11].", ["hidden", "tot"]),
    ("`total` rounds [11]. `vat` raises [11]. `unseen` raises. [12]", ["unseen"]),
    ("`total` rounds, e.g. `rate`. It does so once [11].", []),
    ("`total` rounds [11].\n\n`unseen` is uncited.", ["unseen"]),
    ("It calls apply_tax and TaxTable in rates.py, in JavaScript [11].", ["apply_tax", "TaxTable", "rates.py"]),
    ("Like so [11]:\n```py\nif self.items[0] > 50:\n    ...\n    explode()\n```", ["explode()"]),
    ("`unseen` rounds [13].", ["unseen"]),
    # A place stands for its own lines, and those near them that were shown.
    ("It calls `round` [cart.py:2-3].", []),
    ("It calls `hidden` [11:2-3].", ["hidden"]),
    ("It does more [cart.py:8].", ["cart.py:8"]),
    ("It does more [cart.py:1-731].", ["cart.py:1-731"]),
    ("It rounds on line 5, and logs on line 90 [11].", ["90"]),
    # Numbers and literals.
    ("It waits 30 s for 80% of carts over 50, with `strict=false`, as in step 2 [11].", []),
    ("It waits 45 s, three times, for carts over 5 or `7` [11].", ["45 s", "three times", "5", "7"]),
    ("It sets `strict=true` [11].", ["strict=true"]),
    ("It answers 404 [12]. It answers 403 [12].", ["403"]),
    ('It says "is too big" [11]. It says "is too small" [11].', ["is too small"]),
    (
        "1. It waits [11].\n2. It raises [12].\n\nPath 2 is rare [12]. It has 2 causes [12]. It exits with 2 [12].",
        ["2"],
    ),
    # Code that is yet to be written.
    ("Add `floor(rate)` after `round` [11][new]. Then `floor(rate)` and `ceil` run [11].", ["ceil"]),
    ("Add this [11][new]:\n```py\nfloor(rate)\n```", []),
    ("`total` rounds [11].\n\n`vat` raises [12]. That ends `total` too.", []),
    # What the model was shown, or told.
    ("Commit `3fa85f6` (3fa85f64) added it, and not `3fa85f7` [11].", ["3fa85f7"]),
    ("Commit 3fa85f6 changed `vat` too [12].", []),
    ("`Cart Bob is too big` is the `ValueError` of `total` [11].", []),
    ("Your `my_checkout` has too many items [11].", []),
    ("It uses `retry_on_deadlock` in `total` [11].", ["retry_on_deadlock"]),
    ("`retry_on_deadlock` tries it again [11].", ["retry_on_deadlock"]),
    ("There is no `retry_on_deadlock` [11]. There is no `retry_later` [11].", ["retry_later"]),
    ("It has no `backoff` or `jitter` [11]. Carts that are not big get `ErrSmall` [11].", ["ErrSmall"]),
    ("I could not establish who calls `unseen`.\n\nNor `invented` [open].", ["invented"]),
]


def test_names_numbers_and_quotations_must_be_in_what_their_sentence_cites(check):
    for draft, unsupported in SENTENCES:
        verdict = check(draft)
        assert [term for fault in verdict.unsupported for term in fault.terms] == unsupported, verdict.answer
        assert ("unverified" in verdict.answer) == bool(unsupported), draft


def test_a_false_absence_is_marked(check):
    for draft, problem in [
        ("Nothing raises `ValueError` [absent].", "found at shop/cart.py:3"),
        ("`ValueError` is never raised [absent].", "found at shop/cart.py:3"),
        ("`total` does not raise `ValueError` [11][absent].", "the cited code has `ValueError`"),
        ("Nothing is ever retried [absent: retry].", "found at shop/unseen.py:2"),
        ("Nothing is tried later [absent: 'backoff', 'retry later'].", "found at shop/unseen.py:2"),
        ("No item is looked at [absent: items[0]].", "found at shop/cart.py:2"),
        ("Nothing raises `ValueError` [absent: zzzz].", "about something else"),
        ("Nothing raises `ValueError` or `KeyError` [absent: KeyError].", "found at shop/cart.py:3"),
        ("There is no `wait` [absent: wait_forever].", "found at shop/cart.py:4"),
        ("Nothing raises `ValueError` [absent: ^ValueError$].", "found at shop/cart.py:3"),
        ("Nothing raises `ValueError` [absent: throw ValueError].", "found at shop/cart.py:3"),
        ("There is no `False` [absent: False_flag].", "found at shop/cart.py:4"),
        ("Nothing waits [absent: (wait].", "cannot be run"),
        ("Nothing logs it [absent: log in nowhere/].", "cannot be run"),
        ("Nothing checks the size [absent].", "no search"),
        ("It calls `magic_fix` [absent].", "no search"),
        ("It calls `magic_fix` [absent: magic_fix].", "`magic_fix`"),
        ("There is no `refund`, as `magic_fix` handles it [absent].", "`magic_fix`"),
    ]:
        (fault,) = check(draft).unsupported
        assert problem in fault.problem, draft


def test_a_true_absence_cites_its_search(check):
    for draft, searches in [
        ("There is no `refund` or `chargeback` in `total` [absent].", [Absence("refund"), Absence("chargeback")]),
        ("`unseen` does not log [absent: log|print].", [Absence("log|print")]),
        ("The cart never retries [absent: `retry` in shop/cart.py].", [Absence("retry", "shop/cart.py")]),
        ("Nothing catches `ValueError` [absent: except ValueError].", [Absence("except ValueError")]),
        ("There is no backoff [absent].", [Absence("backoff")]),
        ("Es gibt kein `refund` [absent: refund].", [Absence("refund")]),
        ("`total` never calls `vat` [11][absent].", []),
    ]:
        verdict = check(draft)
        assert (verdict.faults, verdict.absences) == (0, searches) and "[absent" not in verdict.answer, draft
    assert check("It never logs [absent: log].").answer == "It never logs *(no match for `log`)*."


def test_claims_with_no_citation_are_marked_and_layout_is_not(check):
    claim = "Then every order is sent to the bank."
    for draft in (
        f"It rounds [11].\n\n{claim}",
        f"{claim}\n\nIt rounds [11].",
        f"- It rounds [11].\n- {claim}",
        f"It rounds [11].\n\nWho pays is unclear [open]. {claim}",
        f"It rounds [11].\n\nNot established: who pays. {claim}",
    ):
        assert f"{claim} **(unverified: it cites no code)**" in check(draft).answer
    for draft in (
        "No.\n\n## How it is done\n\nThese are the steps of `total`:\n1. It rounds [11].",
        "**What can go wrong**\n- A lot [12].",
        "It goes through these steps [11]:\n- It tests the first item.\n- It rounds the rate.",
        "It tests the first item, and\nthen it rounds the rate [11].",
        "| The step taken | Where it is |\n| --- | --- |\n| It rounds the rate | [11] |",
        "It rounds [11].\n\nWho reads the result is unclear [open].",
    ):
        assert not check(draft).faults, draft


def test_only_code_that_the_model_saw_can_mend_a_citation(check):
    assert check("It raises in `vat` [11].").answer == "It raises in `vat` [11][12]."
    assert "unverified" in check("It ends with `hidden` [11].").answer


def test_the_reader_is_told_what_was_not_checked(check):
    answer = check("Add `floor` [11] [new]. Who calls it is unclear [open].").answer
    assert answer == "Add `floor` [11] *(not in the code)*. Who calls it is unclear *(not established)*."


def test_code_has_its_own_spellings_of_a_name():
    assert occurs("x-sync-token", "get(X_SYNC_TOKEN)") and occurs("NEW_MAIL", "pb.Kind_NEW_MAIL")
    assert occurs("owner.name", "filter(owner__name=x)") and not occurs("owner", "owner_name")
    assert Term("has a checksum, but no name", "quotation", 0, 0).is_in('f"{it} has a checksum, "\n  f"but no name."')
    assert occurs("history init-store", "mod history; InitStore") and not occurs("history prune", "mod history")
    assert occurs("NotFound", "Status::not_found(") and not occurs("NotFound", "not_found_yet")
    assert not occurs("x-sync", "get(X_SYNC_TOKEN)") and not occurs("NEW_MAIL", "NO_NEW_MAIL")


def test_a_claim_that_loses_its_only_citation_does_not_pass_as_checked(check):
    answer = check("It rounds [11][9]. It retries [9].").answer
    assert answer == "It rounds [11]. It retries. **(unverified: it cited code that the model had not seen)**"
    assert not check("[11][12].").grounded


FRAGMENTS = [*'[](), `\n:-"a折【】|', *"11 13 9 ``` a_b [absent] [open] [11] [9] cart.py:2 x.py:9 chunk".split(), ". "]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_no_draft_delivers_an_invalid_citation(check, draft):
    verdict = check(draft)
    assert cited_ids(verdict.answer) == verdict.cited and set(verdict.cited) <= {11, 12}


def test_a_grounded_answer_survives_a_failed_repair(shop, provider):
    provider.says(f"{ANSWER} It calls `check_coupon` [@Cart.apply_discount].", refusal(402, "no credit"))
    reply, _ = run_here(shop)
    assert (reply["status"], reply["diagnostics"]["evidence_validity"]["status"]) == ("completed", "partial")
    assert "**(unverified:" in reply["answer"] and "call to repair it failed" in reply["notices"][0]

"""An Ask with no model: the reading guide, and the stack traces that lead it."""

import os
import re
from dataclasses import replace

import pytest
from scripted import QUESTION, SHOP
from wire import Server

from ctxe.ask.menu import Menu
from ctxe.query.definitions import Ranking
from ctxe.query.frames import frames_in, spans_of_frames
from ctxe.query.windows import window
from ctxe.records.evidence import Collector

pytest_plugins = ["scripted"]


def test_the_guide_is_labelled_and_shows_the_code_of_what_is_central(shop):
    reply = shop.call("ask_context", query=QUESTION)
    assert (reply["status"], reply["mode"]) == ("completed", "evidence_only")
    assert "not an answer" in reply["answer"] and "ctxe login" in reply["answer"]
    assert re.search(r"`shop/cart.py` (\[\d+\])+ Cart.apply_discount: named in", reply["answer"])
    assert re.search(r"12 +def apply_discount", reply["answer"]) and "code.upper()" in reply["answer"]
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid"


STEPS = "".join(f"    letter = fold_{line}(letter, envelope)\n" for line in range(20))
MAIL = {f"m{n}.py": f"def send_mail_{n}(letter):\n{STEPS}" for n in range(70)}


def test_with_facets_the_text_is_the_code_and_a_short_menu_and_programs_keep_their_lists(repo):
    made, asked = repo(MAIL), {"query": "How is it sent?", "facets": ["send mail letter"]}
    with Server("--tools", "agent", env=os.environ | {"CTXE_REPLY_FORMAT": "text"}) as server:
        sent = server.start_call("ask_context", workspace=str(made.root), **asked)
        text = server.reply(sent)["content"][0]["text"]
    assert 12_000 < len(text) <= 16_000 and text.count("21  letter = fold_19(") > 12
    assert (
        re.search(r"path:Name:\n- m\d+.py: send_mail_\d+\n", text) and "Related" not in text and "Left out" not in text
    )
    reply = made.call("ask_context", bounded=True, **asked)
    assert reply["omitted"].keys() == {"code_blocks"} and len(reply["evidence"]["related"]) > 15


def test_a_function_that_a_facet_names_is_shown_however_low_it_ranks(repo):
    post = repo(MAIL | {"scales.py": "def weigh_parcel(thing):\n    return thing.grams\n"})
    with post.open(graph=True) as index:
        ranking = Ranking(index, "How is mail sent?", ["send mail letter weigh_parcel"])
        (named,) = (lead for lead in ranking.leads() if lead.is_in_a_facet)
        leads = [*(lead for lead in ranking.leads() if lead != named), replace(named, chance=0)]
        (found := Collector()).read_from(index)
        chosen, _ = Menu(index, leads, ranking.worth).likeliest(index, found, 3000)
    assert named.chunk.symbol == "weigh_parcel" and named.chunk.id in chosen


def test_the_guide_brings_the_values_that_its_code_uses(repo):
    made = repo(
        {
            "post.go": "package post\n\nfunc SendLetter() {\n\tif weight > heaviest {\n\t\treturn\n\t}\n}\n",
            "other.go": "package post\n\nconst heaviest = 31\n\nconst unused = 5\n",
        }
    )
    answer = made.call("ask_context", query="How does SendLetter work?")["answer"]
    assert "3 func SendLetter() {\n4  if weight > heaviest {\n5   return\n```" in answer
    assert "3 const heaviest = 31" in answer and "unused" not in answer


def test_a_weak_match_says_so_and_shows_no_code(shop):
    answer = shop.call("ask_context", query="How does the kubernetes autoscaler pick a replica to charge?")["answer"]
    assert "The match is weak" in answer and "```" not in answer


def test_a_follow_up_finds_it_in_the_earlier_question(repo):
    expiring = "def {0}_has_expired({0}):\n    if {0}.expired:\n        return True\n"
    made = repo({f"{name}.py": expiring.format(name) for name in ("badge", "session", "voucher")})
    earlier = made.call("ask_context", query="How is a voucher checked?")["record_id"]
    alone = made.call("ask_context", query="And when it has expired?")
    followed = made.call("ask_context", query="And when it has expired?", follow_up=earlier)
    assert [reply["evidence"]["direct"][0]["path"] for reply in (alone, followed)] == ["badge.py", "voucher.py"]


def test_a_guide_to_all_the_places_lists_them_or_says_that_it_does_not(shop):
    named = shop.call("ask_context", query="What are all the callers of validate_code?")["answer"]
    assert "1 bound uses" in named and "- `shop/cart.py:14` call" in named
    unnamed = shop.call("ask_context", query="What are all the places that check a discount?")["answer"]
    assert "This is not a list of all the places" in unnamed


def test_the_word_test_in_a_report_brings_no_tests_but_a_question_about_tests_does(repo):
    tests = {f"tests/test_{n}.py": f"def test_expired_code_{n}():\n    validate_code('expired')\n" for n in range(20)}
    made = repo(SHOP | tests)
    report = "An expired code is accepted\n" + "Our tests fail, and a test case for validate_code is attached.\n" * 9
    assert made.call("ask_context", query=report)["evidence"]["direct"][0]["symbol"] == "validate_code"
    asked = made.call("ask_context", query="Which tests cover an expired code?")
    assert asked["evidence"]["direct"][0]["path"].startswith("tests/")


TRACED = {
    "shop/pay.py": "def refund():\n    pass\n\n\ndef charge():\n    pass\n",
    "other/pay.py": "def charge():\n    pass\n",
    "src/pay.js": "function refund() {}\nclass Till {\n  charge() {}\n}\n",
    "src/Till.java": "class Till {\n  void refund() {}\n  void charge() {}\n}\n",
    "src/Bank.cs": "class Bank {\n  void Refund() {}\n  void Charge() {}\n}\n",
    "till/pay.go": "package till\n\nfunc Refund() {}\n\nfunc (t *Till) Charge() {}\n",
    "src/pay.rs": "fn refund() {}\nfn charge() {}\n",
    "lib/pay.rb": "def refund\nend\n\ndef charge\nend\n",
    "app/Pay.php": "<?php\nfunction refund() {}\nfunction charge() {\n  fail();\n}\n",
}
TRACES = [
    ('  File "/srv/venv/shop/pay.py", line 1, in charge', ["shop/pay.py:charge"]),
    (
        'File "C:\\work\\shop\\pay.py", line 90, in refund\nFile "x/shop/pay.py" in charge',
        ["shop/pay.py:charge", "shop/pay.py:refund"],
    ),
    ("    at async Till.charge (file:///opt/app/src/pay.js:77:3)", ["src/pay.js:Till.charge"]),
    ("charge@http://localhost:3000/src/pay.js:1:9", ["src/pay.js:Till.charge"]),
    ("\tat com.shop.Till.lambda$charge$0(Till.java:2)", ["src/Till.java:Till.charge"]),
    ("   at Shop.Bank.Charge(Int32 n) in C:\\b\\src\\Bank.cs:line 2", ["src/Bank.cs:Bank.Charge"]),
    ("   at Shop.Bank.<Charge>d__4.MoveNext()", ["src/Bank.cs:Bank.Charge"]),
    ("shop/till.(*Till).Charge.func1(0xc0)\n\t/go/src/shop/till/pay.go:3 +0x1d", ["till/pay.go:Till.Charge"]),
    ("  4: shop::pay::charge::h0123456789abcdef\n      at ./src/pay.rs:1:5", ["src/pay.rs:charge"]),
    ("/var/app/lib/pay.rb:1:in `block in charge'", ["lib/pay.rb:charge"]),
    ("#0 /var/www/app/Pay.php(4): fail()", ["app/Pay.php:charge"]),
    ('File "/usr/lib/python3/json/pay.py", line 1, in decode\nsee /etc/pay.js:1', []),
]


def test_frames_are_found_by_path_and_function_though_their_lines_have_drifted(repo):
    with repo(TRACED).open(graph=True) as index:
        found = [spans_of_frames(index, frames_in(trace)) for trace, _ in TRACES]
    assert [[f"{span.path}:{span.symbol.qualified}" for span in spans] for spans in found] == [it for _, it in TRACES]


def test_a_trace_leads_the_guide(repo):
    report = f"It crashes\nTraceback (most recent call last):\n{TRACES[0][0]}\n    boom()\nKeyError: 3"
    answer = repo(TRACED).call("ask_context", query=report)["answer"]
    assert re.search(r"checked.\n\n`shop/pay.py` (\[\d+\])+ charge: in the stack trace", answer)


@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_a_window_keeps_the_signature_the_match_and_the_if_of_its_else(indent):
    body = [
        "void f(int a,",
        "  int b) {",
        ">if (a) {",
        *[">>work();"] * 30,
        ">} else {",
        *[">>work();"] * 30,
        ">}",
        "}",
    ]
    lines = {number: text.replace(">", indent) for number, text in enumerate(body, 1)}
    kept = window(lines, {55: 1.0}, signature_line=1, budget=150)
    assert {1, 2, 3, 34, 55} <= kept and kept.isdisjoint(range(4, 34))

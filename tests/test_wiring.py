"""Each framework has a case in languages/*/wiring.txt. What follows `=>>` is where its line's wires and keys lead:
qualified names, each after `~` if it is only likely and `?` if only possible, or else `nothing`.
"""

import re

import pytest
from graph_fixtures import MARKS, WIRING_CASES, Workbench, without_claims

from ctxe.graph.rows import REFERENCE_KINDS, WIRE_KINDS
from ctxe.languages.payload import frameworks
from ctxe.store.graph_writes import FIRST_WIRE_KIND, KEY_KIND


@pytest.mark.parametrize("case", WIRING_CASES)
def test_wires_lead_to_their_handlers(case):
    graph = Workbench(without_claims(WIRING_CASES[case])).graph
    names = {each.id: each.qualified for each in graph.all_symbols()}
    wrong, claims = [], 0
    for path, text in WIRING_CASES[case].items():
        wires = [each for each in graph.references_in(path) if each.target and each.kind in (*WIRE_KINDS, "key")]
        for number, line in enumerate(text.split("\n"), 1):
            found = sorted(MARKS[each.confidence] + names[each.target] for each in wires if each.line == number)
            claims += "=>>" in line
            if (", ".join(found) or "nothing") != (line.partition(" =>> ")[2] or "nothing"):
                wrong.append(f"{path}: {line} but {found}")
    assert claims
    assert wrong == []


def test_every_pattern_of_every_framework_compiles():
    patterns = [
        getattr(rule, name)
        for framework in frameworks()
        for rule in framework.rule
        for name in ("names", "receiver", "written", "behind", "mentions", "files", "absolute", "scope")
    ]
    assert all(re.compile(each.encode()) for each in patterns)


def test_the_store_knows_which_kinds_are_wires():
    assert REFERENCE_KINDS[FIRST_WIRE_KIND:] == WIRE_KINDS
    assert REFERENCE_KINDS[KEY_KIND] == "key"


@pytest.fixture
def shop(repo):
    return repo(
        {
            "api.py": '@app.post("/carts/{cart}/pay")\ndef settle(cart):\n    book()\n\n\ndef book(): ...\n',
            "web/pay.ts": "export function pay(id) {\n  return fetch(`/carts/${id}/pay`, { method: 'POST' });\n}\n",
            "web/full.ts": "export function refuse() {\n  throw new Error(t('errors.e7'));\n}\n",
            "web/locales/en.json": '{"errors": {"e7": "Your basket cannot hold any more"}}\n',
            "web/locales/de.json": '{"errors": {"e7": "In den Korb passt nichts mehr"}}\n',
            "Empty.kt": "fun warn() = show(R.string.w2)\n",
            "res/values/strings.xml": '<string name="w2">There is nothing left to buy</string>\n',
            "embed.go": 'package main\nvar script = `\nif __name__ == "__main__":\n    pass\n`\n',
        }
    )


def test_the_tools_follow_a_request_to_its_handler(shop):
    [[first, second]] = shop.call("trace_path", source="pay", target="book")["paths"]
    assert (first["wire"], second["callee"]["symbol"]) == ("request POST /carts/{cart}/pay", "book")
    assert [each["symbol"] for each in shop.call("call_graph", symbol="book")["callers"]] == ["settle", "pay"]
    assert [each["symbol"] for each in shop.call("change_impact", symbols=["book"])["dependents"]] == ["settle", "pay"]
    assert [each["kind"] for each in shop.call("find_references", symbol="settle")["references"]] == ["request"]


def test_routes_are_entry_points_and_a_script_in_a_string_is_none(shop):
    entries = shop.call("code_insight", mode="overview")["sections"]["entry_points"]["first"]
    assert entries == ["api.py:2 settle (POST /carts/{cart}/pay)"]


@pytest.mark.parametrize("url", ["/carts/7/pay", "POST /carts/{id}/pay", "https://shop.example/carts/7/pay?now=1"])
def test_a_handler_is_found_by_its_url(shop, url):
    assert shop.call("find_references", symbol=url)["definition"]["symbol"] == "settle"
    assert shop.call("semantic_search", queries=[f"why does {url} fail"])["results"][0]["symbol"] == "settle"


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ("your basket cannot hold any more", "web/full.ts"),
        ("Warum: In den Korb passt nichts mehr?", "web/full.ts"),
        ("why do users see 'There is nothing left to buy' on the first screen", "Empty.kt"),
    ],
)
def test_the_words_on_the_screen_lead_to_the_code_that_shows_them(shop, words, path):
    assert path in [each["path"] for each in shop.call("semantic_search", queries=[words])["results"][:2]]


def test_a_reading_guide_says_that_a_text_led_to_the_code_and_not_a_name(shop):
    guide = shop.call("ask_context", query="Why do I see that your basket cannot hold any more?")["answer"]
    assert "shows a text with the question's words" in guide and "named in the question" not in guide


def test_a_key_has_references(shop):
    assert [each["path"] for each in shop.call("find_references", symbol="errors.e7")["references"]] == ["web/full.ts"]


def test_a_half_written_url_joins_nothing():
    assert not Workbench({"a.ts": "fetch(`/carts/${}`);\n", "a.py": 'client.get(f"/carts/{}")\n'}).graph.entries()

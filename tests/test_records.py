"""Records as user data: found again, checked against today's files, and never lost to a neighbour's damage."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import msgspec
import pytest
from click.testing import CliRunner
from scripted import ANSWER, QUESTION, SHOP, run_here, text_of

from ctxe.ask import lifecycle
from ctxe.ask.conversation.prompt import Prompter
from ctxe.cli.records import records
from ctxe.config import load_settings
from ctxe.records.record import Record, json_schema
from ctxe.records.store import Records, decode, kept_chunks
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]
FOLDER = Path(__file__).parent.parent / "records"


def command(repo, *words, scope=""):
    arguments = [*map(str, words), "--json", "--workspace", str(repo.root / scope)]
    return json.loads(CliRunner().invoke(records, arguments, catch_exceptions=False).stdout)


def ask(repo, query=QUESTION, **arguments):
    return repo.call("ask_context", query=query, **arguments)["record_id"]


def test_a_repeated_question_returns_its_record_until_something_differs(shop):
    assert [ask(shop), ask(shop), ask(shop, f" {QUESTION} ")] == [1, 1, 1]
    assert [ask(shop, refresh=True), ask(shop), ask(shop, effort="high")] == [2, 2, 3]
    scoped = ask(shop, workspace=str(shop.root / "shop"))
    shop.write("billing/new.py", "RATE = 1\n")
    assert (ask(shop), ask(shop, workspace=str(shop.root / "shop"))) == (5, scoped)


def test_askers_at_the_same_moment_share_a_record_only_for_the_same_question(shop):
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda n: ask(shop, f"discount {n % 4}"), range(16)))
    assert sorted(set(ids)) == [1, 2, 3, 4] and ids == ids[:4] * 4


def test_list_search_and_delete(shop):
    ask(shop), ask(shop, "Which gateway has a card limit?")
    Records(shop.workspace).add(Record(kind="context", status="completed", query="saved", manifest={"files": []}))
    assert [row["record_id"] for row in command(shop, "list")["records"]] == [3, 2, 1]
    assert [row["record_id"] for row in command(shop, "list", "--kind", "ask", "--limit", 1)["records"]] == [2]
    assert command(shop, "get", 3)["manifest"] == {"files": []}
    assert command(shop, "search", "card", "limits")["records"][0]["record_id"] == 2
    assert command(shop, "search", "zebra")["records"] == []
    command(shop, "delete", 3)
    assert ask(shop, "total?") == 4
    for missing in (3, 0, 10**400):
        with pytest.raises(CtxeError, match="no record"):
            command(shop, "get", missing)


def test_a_scope_sees_only_its_own_records(shop):
    ask(shop), ask(shop, workspace=str(shop.root / "shop"))
    assert [row["record_id"] for row in command(shop, "list", scope="shop")["records"]] == [2]
    with pytest.raises(CtxeError, match="no record 1"):
        ask(shop, "And then?", workspace=str(shop.root / "shop"), follow_up=1)


@pytest.mark.parametrize(
    ("damage", "code"), [(b'{"format": 1, "que', "RECORD_CORRUPT"), (b'{"format": 99}', "RECORD_TOO_NEW")]
)
def test_an_unreadable_record_is_named_and_left_alone(shop, damage, code):
    ask(shop), ask(shop, "total?")
    path = Records(shop.workspace).path(1)
    path.write_bytes(damage)
    listed = command(shop, "list")
    assert [row["record_id"] for row in listed["records"]] == [2] and str(path) in listed["unreadable"][0]
    with pytest.raises(CtxeError) as caught:
        command(shop, "get", 1)
    assert (caught.value.code, ask(shop), path.read_bytes()) == (code, 3, damage)


def test_get_tells_moved_from_changed_and_shows_the_old_text(shop, provider):
    run_here(shop)

    def cited():
        reply = command(shop, "get", 1)
        (place,) = reply["evidence"]["direct"]
        return reply["diagnostics"]["evidence_validity"]["status"], place

    shop.write("shop/cart.py", "import os\n\n" + SHOP["shop/cart.py"])
    status, place = cited()
    assert (status, place["state"], place["start_line"]) == ("valid", "moved", 14)
    (shop.root / "shop/cart.py").rename(shop.root / "shop/basket.py")
    assert (cited()[0], cited()[1]["path"]) == ("valid", "shop/basket.py")
    shop.delete("shop/basket.py")
    shop.write("shop/cart.py", SHOP["shop/cart.py"].replace("Store the", "Keep the"))
    status, place = cited()
    assert (status, place["state"]) == ("stale", "changed") and "Store the discount" in place["content"]
    assert "Store the" in kept_chunks(shop.workspace, {place["chunk_id"]})[place["chunk_id"]].content
    assert not kept_chunks(Workspace(shop.root, "billing"), {place["chunk_id"]})
    shutil.rmtree(shop.root)
    assert cited()[1]["state"] == "deleted"


def test_a_follow_up_starts_from_the_earlier_answer_and_its_evidence(shop, provider, monkeypatch):
    run_here(shop)
    monkeypatch.setattr(lifecycle, "spawn_detached", lambda *arguments, **options: None)
    record_id, _ = lifecycle.begin(lifecycle.Question("And why?", "min", follow_up=1), shop.workspace, load_settings())
    provider.says(ANSWER)
    reply, _ = run_here(shop, record=Records(shop.workspace).read(record_id))
    sent = text_of(provider.requests[-1])
    assert QUESTION in sent and "before it stores the discount" in sent and "def apply_discount" in sent
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid"


def test_the_schema_is_current_and_describes_new_records(shop, provider):
    assert json.loads((FOLDER / "record.schema.json").read_text()) == json_schema(), "run records/make.py schema"
    run_here(shop)
    jsonschema.validate(json.loads(Records(shop.workspace).path(1).read_bytes()), json_schema())


def test_every_example_validates_and_opens(shop):
    examples = sorted(FOLDER.glob("examples/*.json"))
    assert len(examples) >= 2
    for number, example in enumerate(examples, 1):
        saved = json.loads(example.read_bytes())
        jsonschema.validate(saved, json_schema())
        Records(shop.workspace).folder.mkdir(exist_ok=True)
        shutil.copy(example, Records(shop.workspace).path(number))
        reply = command(shop, "get", number, "--bodies")
        assert (reply["status"], reply["answer"]) == (saved["status"], saved["answer"])
        assert all(place["content"] for place in reply["evidence"]["direct"])


def test_the_history_in_a_first_format_record_is_kept_and_reaches_the_model_on_resuming():
    saved = json.loads((FOLDER / "examples/answer.json").read_bytes())
    saved["evidence"][0]["history"] = "|3fa85f6457 2024-01-02 Round the total"
    record = decode(json.dumps(saved).encode(), "the example")
    (kept,) = record.briefing
    assert kept.passages[0].chunk_id == saved["evidence"][0]["chunk_id"]
    assert decode(msgspec.json.encode(record), "saved again").briefing == [kept]
    assert "Round the total" in Prompter(record, 100_000, 1000, tool_calling=True).investigate().messages[1].content

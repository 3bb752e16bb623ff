"""The caller's own answer, checked and saved with no model."""

import json
from pathlib import Path

import jsonschema
import pytest
from scripted import QUESTION, SHOP
from wire import Server

import ctxe
from ctxe.records.record import json_schema
from ctxe.records.store import Records, decode
from ctxe.system.errors import InvalidParams

pytest_plugins = ["scripted"]
DRAFT = "`validate_code` refuses a code when `discount.expires < today` [shop/discounts.py:12-13]."


def checked(shop, draft, **arguments):
    reply = shop.call("ask_context", query=QUESTION, draft=draft, **arguments)
    return reply, reply["diagnostics"]["evidence_validity"]


def test_a_draft_over_mcp_is_checked_and_calls_no_model(shop, provider):
    with Server() as server:
        reply = server.call("ask_context", workspace=str(shop.root), query=QUESTION, draft=DRAFT)
    (place,) = reply["evidence"]["direct"]
    assert (reply["status"], reply["mode"], reply["diagnostics"]["model"]) == ("completed", "checked", None)
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid" and not provider.requests
    assert reply["answer"].endswith(f"[{place['chunk_id']}].") and place["symbol"] == "validate_code"
    again, validity = checked(shop, f"It is done by `validate_code` [{place['chunk_id']}].")
    assert validity["status"] == "valid" and again["record_id"] != reply["record_id"]
    assert checked(shop, DRAFT)[0]["record_id"] == reply["record_id"]


def test_it_is_a_record_like_any_other(repo, tmp_path):
    shop = repo(SHOP, git=True)
    (tmp_path / "answer.md").write_bytes(f"{DRAFT}\r\n".encode("utf-16"))
    said = shop.cli("ask", QUESTION, "--draft", tmp_path / "answer.md").stdout
    assert "Record 1: the caller's draft, checked by ctxe. Citations valid." in said
    assert QUESTION in shop.cli("records", "list").stdout
    shop.cli("records", "export", "1", "--output", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "written by the caller" in page and "Reading guide" not in page
    workspace = ctxe.Workspace(shop.root)
    after = workspace.ask("And then?", follow_up=1, draft="It fails [shop/discounts.py:13].")
    assert "refuses a code" in Records(shop.workspace).read(after.record_id).follow_up.answer
    shop.write("shop/discounts.py", SHOP["shop/discounts.py"].replace("< today", "<= today"))
    assert workspace.record(1).diagnostics.evidence_validity.status == "stale"


def test_only_a_checked_record_needs_format_2(repo):
    shop = repo(SHOP)
    checked(shop, DRAFT)
    shop.call("ask_context", query=QUESTION)
    saved = [json.loads(Records(shop.workspace).path(number).read_bytes()) for number in (1, 2)]
    assert [record["format"] for record in saved] == [2, 1]
    jsonschema.validate(saved[0], json_schema())
    data = (Path(__file__).parent.parent / "records/examples/answer.json").read_bytes()
    old = decode(data, "the example")
    assert (old.format, old.answer, old.absences) == (1, json.loads(data)["answer"], [])


def test_the_reply_says_how_to_mend_it(repo):
    text = repo(SHOP).text(
        "ask_context",
        query=QUESTION,
        draft=f"{DRAFT} It reads `CODES` [billing/gateways.py:1] and `COUPONS`.\n\nThe bank is told at once.",
    )
    assert "`CODES` is at shop/discounts.py:" in text and "`COUPONS` was not found" in text
    assert "Mend the draft" in text and "End it with the lines that show it" in text and "Citations partial" in text


def test_a_place_that_cannot_be_checked_is_rejected_with_its_reason(repo, tmp_path):
    extra = {"shop/.env": "A=1\n", "shop/a/same.py": "x\n", "shop/b/same.py": "x\n", "shop/long.py": "x = 1\n" * 500}
    shop = repo(SHOP | extra)
    (tmp_path / "outside.py").write_text("x\n")
    with shop.open() as index:
        outside_id = index.chunks_of("billing/gateways.py")[0].id
    for place, reason in [
        ("billing/gateways.py:1", "outside the workspace"),
        ("../../outside.py:1", "outside the workspace"),
        (f"{tmp_path}/outside.py:1", "outside the workspace"),
        ("shop/.env:1", "not indexed"),
        ("shop/gone.py:1", "no such indexed file"),
        ("same.py:1", "2 files end that way"),
        ("shop/cart.py:731", "has lines 1-18"),
        ("shop/cart.py:9-3", "has lines 1-18"),
        ("shop/long.py:1-500", "too wide"),
        (outside_id, "not in the index"),
    ]:
        reply, validity = checked(shop, f"{DRAFT} It does more [{place}].", workspace=str(shop.root / "shop"))
        assert validity["status"] == "partial" and reason in validity["unsupported"][0]["problem"], place
        assert [place["path"] for place in reply["evidence"]["direct"] + reply["evidence"]["related"]] == [
            "shop/discounts.py"
        ]


def test_paths_as_projects_have_them(repo):
    paths = ["app/[id]/page.tsx", "app/(shop)/+page.ts", "my docs/a b.py", "Makefile", "größe.py", "a/[[...all]].ts"]
    shop = repo(dict.fromkeys(paths, "listen('example.com:443')\n"))
    for path in [*paths, f"{shop.root}/Makefile"]:
        _, validity = checked(shop, f"It will `listen` on example.com:443 [{path}:1].")
        assert validity["status"] == "valid", path


def test_an_absence_goes_stale_when_the_thing_appears(repo):
    shop = repo(SHOP)
    reply, validity = checked(shop, "Nothing gives a refund [absent: refund].")
    assert validity["status"] == "valid"
    shop.write("shop/refunds.py", "def refund(): ...\n")
    now = shop.call("ask_context", query=QUESTION, record_id=reply["record_id"])
    assert now["diagnostics"]["evidence_validity"]["status"] == "stale" and "shop/refunds.py:1" in now["notices"][0]


def test_a_draft_that_is_no_answer_is_refused(repo):
    shop = repo(SHOP)
    for arguments in ({"draft": " "}, {"draft": "x" * 40_000}, {"draft": DRAFT, "record_id": 1}):
        with pytest.raises(InvalidParams, match="`draft`"):
            shop.call("ask_context", query=QUESTION, **arguments)
    assert "cannot be read" in shop.cli("ask", QUESTION, "--draft", "gone.md").stderr
    assert "holds no text" in shop.cli("ask", QUESTION, "--draft", "-").stderr
    assert Records(shop.workspace).ids() == []


def test_the_installed_server_takes_a_question_to_a_checked_record_with_no_key(repo):
    shop = repo(SHOP)
    shop.cli("install", "claude-code", "--project")
    entry = json.loads((shop.root / ".mcp.json").read_text())["mcpServers"]["ctxe"]
    asked = {"workspace": str(shop.root), "query": "Why is my voucher turned down?"}
    with Server(*entry["args"][entry["args"].index("mcp") + 1 :]) as server:
        guide = server.call("ask_context", **asked, facets=["validate discount code", "discount expires"])
        assert guide["mode"] == "evidence_only" and "`draft`" in guide["answer"] and "validate_code" in guide["answer"]
        code = server.call("read_code", workspace=asked["workspace"], targets=["validate_code"])
        assert "discount.expires < today" in json.dumps(code)
        reply = server.call("ask_context", **asked, facets=["validate discount code"], draft=DRAFT)
    assert (reply["mode"], reply["diagnostics"]["evidence_validity"]["status"]) == ("checked", "valid")


def test_a_draft_cites_an_old_version_a_commit_and_a_package(repo):
    library = ".venv/lib/python3.11/site-packages"
    shop = repo(
        {
            ".gitignore": ".venv\n",
            "limit.py": "import tally\nLIMIT = 40\n",
            ".venv/pyvenv.cfg": "",
            f"{library}/tally/__init__.py": "def count(things):\n    return len(things)\n",
            f"{library}/tally-1.2.dist-info/RECORD": "tally/__init__.py,,\n",
            f"{library}/tally-1.2.dist-info/METADATA": "Name: tally\nVersion: 1.2\n",
        },
        git=True,
    )
    shop.write("limit.py", "import tally\nLIMIT = 75\n")
    shop.commit("Raise the limit for wholesale")
    commit = shop.git("rev-parse", "--short", "HEAD").strip()
    reply, validity = checked(
        shop,
        f'`LIMIT` was 40 [limit.py@HEAD~1:2]. It was raised to 75 "for wholesale" [commit {commit}]. '
        "`count` takes the `len` [package:tally.count].",
    )
    assert validity["status"] == "valid", reply["answer"]
    assert [next(iter(place["origin"])) for place in reply["evidence"]["direct"]] == [*["revision"] * 3, "package"]
    old = reply["evidence"]["direct"][0]["chunk_id"]
    assert "LIMIT = 40" in shop.cli("fetch", old).stdout
    assert checked(shop, f"Before, `LIMIT` was 40 [{old}].")[1]["status"] == "valid"
    for draft, problem in [
        ("`LIMIT` was 75 [limit.py@HEAD~1:2].", "does not show `75`"),
        ("It was there [limit.py@nowhere:2].", "is rejected"),
        ("It was done [commit 0a1b2c3d].", "is rejected"),
        ("It counts [package:gone.count].", "No installed package"),
    ]:
        assert problem in checked(shop, draft)[1]["unsupported"][0]["problem"], draft


def test_the_command_exits_with_1_unless_the_draft_is_valid(repo):
    shop = repo(SHOP)
    drafts = (DRAFT, DRAFT.replace("validate_code", "check_coupon"), "It is all fine.")
    assert [shop.cli("ask", QUESTION, "--draft", "-", input=draft).returncode for draft in drafts] == [0, 1, 1]


def test_a_files_name_will_do_when_its_lines_tell_which_is_meant(repo):
    shop = repo({"mail/send.py": "def post_letter():\n    stamp()\n", "sms/send.py": "def text_phone():\n    dial()\n"})
    reply, validity = checked(shop, "It has to `dial` the phone [send.py:1-2].")
    assert validity["status"] == "valid" and reply["evidence"]["direct"][0]["path"] == "sms/send.py"


def test_the_verdict_does_not_echo_the_draft_but_the_record_has_it(repo):
    shop = repo(SHOP)
    text = shop.text("ask_context", query=QUESTION, draft=DRAFT)
    assert "Citations valid" in text and "\n" not in text
    assert "refuses a code" in shop.cli("records", "get", 1).stdout

"""What a plain read of a file hides, no other route shows. The values are made of plain words, which no rule knows."""

import asyncio
import json

import pytest
from click.testing import CliRunner
from scripted import KEY, refusal, run_here, text_of

from ctxe.cli.ask import ask
from ctxe.cli.export import export
from ctxe.config import load_settings
from ctxe.models import gate
from ctxe.models.chat import ChatModel, Message
from ctxe.query.spans import Origin, Span
from ctxe.records.evidence import Collector
from ctxe.records.record import Record
from ctxe.records.store import Records

pytest_plugins = ["scripted"]

WORD, OTHER = "moonlight" + "river", "copper" + "kettle"
TOKEN = "ghp_" + "aB3dE5fG7hI9jK1lM2nO4pQ6rS8tU0vW2xYz"
MAIL = "def send_mail(user, hashed):\n    user.password = hashed\n    return user\n"


def exports(made, record_id):
    flags = [str(record_id), "--workspace", str(made.root), "--format"]
    forms = ("json", "markdown", "html")
    return "".join(CliRunner().invoke(export, [*flags, form], catch_exceptions=False).output for form in forms)


def stored(made):
    return "".join(path.read_text() for path in Records(made.workspace).folder.glob("*.json"))


@pytest.mark.parametrize(
    "template",
    [
        "smtp_password: {}",
        "Why does mail fail with `smtp_password: {}` set?",
        "I have smtp_password: {} and it fails",
        "smtp_password: {} is what I use. Why is it refused?",
        "Why?\n```yaml\nmail:\n  password: {}\n```",
        "[mail]\npassword = {}",
        'It fails with {{"api_key": "{}"}}',
        "export DB_PASSWORD={}",
        "<password>{}</password>",
        "env:\n  - name: DB_PASSWORD\n    value: {}",
        "@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: old\n+  value: {}",
        "kind: Secret\ndata:\n  mail: {}",
    ],
)
def test_pasted_settings_are_masked(template):
    assert gate.pasted(template.format(WORD)) == template.format(gate.MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Password: how is it hashed?",
        "It checks the token: expired ones are refused [a.py:3].",
        "- Token: refreshed every hour [a.py:3]",
        'Why is `password = request.form["password"]` empty?',
        "token = await fetch_one(user)",
        "Where is `secret=self.value` set, and `password: str`?",
        "Is the password `required` here?",
    ],
)
def test_pasted_prose_and_code_stay(text):
    assert gate.pasted(text) == text


def test_a_question_and_a_draft_lose_their_settings_and_keep_the_code_that_they_quote(repo):
    made = repo({"mail.py": MAIL})
    draft = f"`send_mail` sets `user.password = hashed` [mail.py:1-3].\n\nsmtp_password: {OTHER}"
    reply = made.call("ask_context", query=f"Is smtp_password: {WORD} used?", facets=[f"db_pass={WORD}"], draft=draft)
    assert "`user.password = hashed`" in reply["answer"] and reply["query"] == "Is smtp_password: <masked> used?"
    assert WORD not in stored(made) and OTHER not in stored(made)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252", "utf-8-sig"])
def test_a_piped_question_is_decoded_before_it_is_masked(repo, encoding):
    made, question = repo({"mail.py": MAIL}), f"Pourquoi send_mail échoue?\r\nsmtp_password: {WORD}\r\n"
    done = CliRunner().invoke(ask, ["-", "--json", "--workspace", str(made.root)], input=question.encode(encoding))
    assert json.loads(done.stdout)["query"] == "Pourquoi send_mail échoue?\nsmtp_password: <masked>"


def test_any_caller_of_the_model_or_the_records_goes_through_the_gate(repo, provider):
    made = repo({"mail.py": MAIL})
    provider.says("OK")
    model = ChatModel(load_settings(made.root).model, "a-stored-key-of-mine")
    asyncio.run(model.complete([Message("user", f"Is {TOKEN} or a-stored-key-of-mine right?")]))
    assert text_of(provider.requests[0]) == "Is <masked> or <masked> right?"
    Records(made.workspace).add(Record(query="Why?", status="completed", notices=[f"{TOKEN} {KEY}"]))
    assert TOKEN not in stored(made) and KEY not in stored(made)


def test_evidence_of_any_other_origin_is_masked_as_pasted_text():
    found = Collector()
    found.outside(Span("app.log", 1, 1, origin=Origin("attachment", "app.log")), [f"db_password: {WORD}"], kind="log")
    assert [item.content for item in found.evidence.values()] == ["db_password: <masked>"]


def secret_of(keys):
    return "kind: Secret\ndata:\n" + "".join(f"  mail{at}: {value}\n" for at, value in enumerate(keys))


def test_a_chunk_is_masked_as_in_its_whole_file(repo):
    made = repo({"secret.yaml": secret_of([WORD] * 1500)})
    made.call("context", operation="save", name="all", refs=["secret.yaml"])
    assert len(Records(made.workspace).read(1).evidence) > 2 and WORD not in stored(made)


def as_an_older_release_saved(made, **fields):
    path = Records(made.workspace).path(1)
    saved = json.loads(path.read_text().replace("<masked>", WORD)) | fields
    del saved["masking"]
    path.write_text(json.dumps(saved))
    return saved


def test_an_older_records_secrets_are_neither_sent_on_nor_exported(repo, provider):
    made = repo({"mail.py": MAIL, "mail.yaml": f"send_mail:\n  smtp_password: {WORD}\n"})
    provider.says(
        {"content": '{"actions": [{"name": "read", "arguments": {"targets": ["mail.yaml"]}}]}'}, refusal(401, "")
    )
    run_here(made, "How does send_mail log in?")
    saved = as_an_older_release_saved(made, query=f"Why?\ndb_password: {OTHER}", answer=f"It logs in with {WORD}.")
    old_env = saved["evidence"][1] | {"chunk_id": 99, "path": ".env-production", "content": "A=b\nMAIL=plainvalue"}
    as_saved = Records(made.workspace).path(1)
    as_saved.write_text(json.dumps(saved | {"evidence": [*saved["evidence"], old_env]}))
    shown = exports(made, 1)
    assert "It logs in with <masked>." in shown and WORD in as_saved.read_text()
    provider.says("It has `smtp_password` [mail.yaml:2].")
    resumed = made.cli("records", "resume", 1)
    assert resumed.returncode == 0, resumed.stdout + resumed.stderr
    shown += "".join(map(text_of, provider.requests)) + stored(made)
    assert "smtp_password: <masked>" in text_of(provider.requests[-1])
    assert WORD not in shown and OTHER not in shown and "plainvalue" not in shown


def test_an_older_diff_is_masked_by_its_own_lines_and_by_todays_file(repo):
    made = repo({"secret.yaml": secret_of(["first", WORD])})
    made.call("context", operation="save", name="all", refs=["secret.yaml"])
    (item,) = as_an_older_release_saved(made)["evidence"]
    diff = {**item, "kind": "diff", "origin": {"revision": "abc"}}
    pair = " - name: DB_PASSWORD\n-  value: <masked>\n+  value: plainvalue"
    evidence = [diff | {"content": f"-  mail1: {OTHER}\n+  mail1: {WORD}"}, diff | {"chunk_id": 99, "content": pair}]
    Records(made.workspace).path(1).write_text(json.dumps({"format": 2, "query": "Why?", "evidence": evidence}))
    shown = exports(made, 1)
    assert "+  mail1: <masked>" in shown and not any(value in shown for value in (WORD, OTHER, "plainvalue"))


def test_a_file_that_is_ignored_after_an_ask_is_left_out_of_its_export(repo):
    made = repo({"mail.py": MAIL, "board/plan.md": f"# Mail\n\nWe send mail to {WORD}.\n"})
    made.call("context", operation="save", name="all", refs=["mail.py", "board/plan.md"])
    assert WORD in exports(made, 1)
    made.write(".ctxeignore", "board/\n")
    assert WORD not in exports(made, 1) and "send_mail" in exports(made, 1) and WORD in stored(made)

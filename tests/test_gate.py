"""What a plain read of a file hides, no other route shows. The values are made of plain words, which no rule knows."""

import asyncio
import json
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner
from scripted import KEY, calls, refusal, run_here, text_of

from ctxe.cli.ask import ask
from ctxe.cli.export import export
from ctxe.config import load_settings
from ctxe.models import gate
from ctxe.models.chat import ChatModel, Message
from ctxe.query.spans import Origin, Span
from ctxe.records.evidence import Collector
from ctxe.records.record import Record
from ctxe.records.store import Records
from ctxe.system.errors import CtxeError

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


def filler(rng, line):
    return "".join(line.format(at) for at in range(rng.choice([0, 2, 9, 70])))


# Each holds one value, at a distance from what shows it to be private. The last ones are skipped whole.
SHAPES = {
    "deploy.yaml": lambda rng: (
        f"env:\n{filler(rng, '  - name: A{0}~    value: b~')}  - name: DB_PASSWORD~    value: @~"
    ),
    "secret.yaml": lambda rng: (
        f"data:\n{filler(rng, '  key{0}: abc~')}  mail: @~{filler(rng, '  z{0}: a~')}kind: Secret~"
    ),
    "app.ini": lambda rng: f"[mail]\n{filler(rng, 'port{0} = 1~')}password = @~host = a~",
    "pom.xml": lambda rng: f"<a>\n{filler(rng, '<b{0}/>~')}<key>token</key>~<string>@</string>~</a>~",
    "settings.py": lambda rng: f'{filler(rng, "a{0} = 1~")}PASSWORD = (~    "@77"~)~',
    "run.ipynb": lambda rng: json.dumps(
        {"nbformat": 4, "cells": [{"cell_type": "code", "source": ["a = 1"], "outputs": [{"text": ["@"]}]}]}, indent=1
    ),
    "key.txt": lambda rng: f"-----BEGIN PRIVATE {'KEY'}-----\n{'MIIE' * 16}\n{filler(rng, 'note {0}~')}@~",
    ".env.local": lambda rng: "MAIL=@~",
    "board/plan.md": lambda rng: f"# Plan\n{filler(rng, 'Step {0}.~')}Buy @.~",
}


@pytest.mark.parametrize("seed", range(3))
def test_whatever_a_plain_read_hides_no_other_route_shows(repo, provider, seed):
    rng = random.Random(seed)
    texts = {path: shape(rng).replace("~", "\n") for path, shape in SHAPES.items()}
    made, values = repo({"mail.py": MAIL, ".ctxeignore": "board/\n"}, git=True, index=False), {}
    for version in ("first", "second", "third"):
        for path, text in texts.items():
            values[path, version] = "".join(rng.choices(["ba", "lo", "mi", "nu", "re", "ta"], k=6))
            made.write(path, text.replace("@", values[path, version]))
        made.index()
        with made.open() as index:
            found = Collector()
            found.read_from(index)
            for chunk in (chunk for path in index.files for chunk in index.chunks_of(path)):
                found.whole(chunk, "")
        assert not any(value in str(found.evidence) for value in values.values()), "a plain read hides them all"
        if version != "third":
            made.commit(f"Set smtp_password: {values['app.ini', version]}")
    gone = rng.sample(sorted(texts), 3)
    for path in gone:
        made.delete(path)
    if "board/plan.md" in gone:
        made.delete(".ctxeignore")

    shown = [made.text("git_history", **{name: "HEAD~"}) for name in ("base", "revision")]
    for path in texts:
        for name, arguments in [
            ("git_history", {"target": path}),
            ("git_history", {"target": f"{path}:{texts[path].partition('@')[0].count(chr(10)) + 1}"}),
            ("git_history", {"text": values[path, "second"][:5]}),
            ("read_code", {"targets": [f"{path}@HEAD~"]}),
        ]:
            with suppress(CtxeError):
                shown.append(made.text(name, **arguments))
    assert "<masked>" in shown[0] and "-    value: <masked>" in shown[0]

    pasted = texts[path := rng.choice(["deploy.yaml", "secret.yaml", "app.ini"])].replace("@", values[path, "third"])
    made.call("ask_context", query=f"Why?\n{pasted}", draft=f"`send_mail` does it [mail.py:1-3].\n\n```\n{pasted}```")
    asking = repo({"client.py": "import mail\n"})
    for asker, root, fields in (
        (made, {}, {"base": "HEAD~"}),
        (asking, {"root": made.root.name}, {"also": [str(made.root)]}),
    ):
        reads = [("read", {"targets": [path + old for path in texts], **root}) for old in ("", "@HEAD")]
        searches = [("history", {"revision": "HEAD", **root}), ("grep", {"pattern": "ba|lo|mi|nu|re|ta", **root})]
        provider.says("facets: password", calls(*reads, *searches), calls(*reads, *searches), refusal(401, ""))
        _, record = run_here(asker, "What are the password, token, mail and plan?", effort="medium", **fields)
        run_here(asker, record=record)
        assert any(item.kind == "diff" for item in record.evidence)
        shown += [exports(asker, record.record_id), stored(asker)]
    everything = "\n".join([*shown, *map(text_of, provider.requests)])
    assert [place for place, value in values.items() if value in everything] == []


def test_a_condition_or_a_signature_that_is_cut_short_keeps_no_half_of_a_secret(repo, provider):
    def code(padding):
        guard = f'    if {"a" * padding} and password == "{TOKEN}":\n        send()\n'
        return f'def f{padding}({"a" * padding}, password="{TOKEN}"):\n{guard}'

    made = repo({"mail.py": "def send():\n    pass\n" + "".join(map(code, range(10, 300, 15)))})
    provider.says(calls(("trace", {"relation": "callers", "symbol": "send"})), refusal(401, ""))
    run_here(made, "Who calls send?")
    assert "under: " in stored(made) and "…" in stored(made) and TOKEN[:9] not in stored(made)

"""A log or a file that comes with the question: what the model sees of it, how it is cited, and where it is kept."""

import json

import pytest
from scripted import KEY, calls, refusal, run_here, text_of

import ctxe
from ctxe.ask import lifecycle
from ctxe.records import relocation
from ctxe.records.store import Records
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]

FILES = {
    "jobs/export.py": """
        def upload(batch, log):
            if batch.size > batch.quota:
                log.error("Batch %s is over its quota by %d rows", batch.name, batch.size - batch.quota)
                return None
            return batch.send()
        """,
    "jobs/poll.py": """
        def poll(queue, log):
            log.info("Polled the queue in %d ms", queue.took)
        """,
    "web/pages.py": "def home():\n    return 'hello'\n",
}
POLLS = [f"2026-01-02 10:{at // 60:02}:{at % 60:02} INFO Polled the queue in {at} ms" for at in range(900)]
FAILURE = "2026-01-02 10:08:20 ERROR Batch nightly is over its quota by 4217 rows"
LOG = "\n".join([*POLLS[:500], FAILURE, "connecting with password=hunter2abc", *POLLS[500:]]) + "\n"
RUN = [{"name": "run.log", "text": LOG}]
WHY = "Why did last night go wrong?"
ANSWER = "It was over by 4217 rows [run.log:501]. `upload` then returns `None` [jobs/export.py:2-4]."


@pytest.fixture
def jobs(repo):
    return repo(FILES)


@pytest.fixture
def ask(jobs, provider, monkeypatch):
    """An Ask whose worker runs in this process."""

    def launch(record, held, records, settings):
        held.close()
        run_here(jobs, record=record)

    monkeypatch.setattr(lifecycle, "_launch", launch)
    return lambda query=WHY, **arguments: jobs.call("ask_context", query=query, **arguments)


def validity(reply):
    return reply["diagnostics"]["evidence_validity"]


def kept(repo):
    return sorted((Records(repo.workspace).folder / "attachments").iterdir())


def test_the_guide_shows_the_failure_once_with_the_code_that_wrote_it(jobs):
    guide = jobs.call("ask_context", query=WHY, attachments=RUN)["answer"]
    assert f"501 {FAILURE}" in guide and "×900" in guide and guide.count("INFO Polled") == 1
    assert "upload: writes run.log:501" in guide and "if batch.size > batch.quota" in guide
    assert "hunter2abc" not in guide and len(guide) < 1500


def test_a_stack_trace_in_a_log_leads_to_its_frames(jobs):
    trace = 'Traceback (most recent call last):\n  File "/srv/web/pages.py", line 2, in home\n    x\nKeyError: 3'
    guide = jobs.call("ask_context", query=WHY, attachments=[{"name": "stderr", "text": trace}])["answer"]
    assert "home: in the stack trace" in guide


def test_the_model_sees_it_cites_it_and_it_can_be_fetched_and_exported(jobs, provider, ask):
    provider.says(ANSWER)
    reply = ask(attachments=RUN)
    prompt = text_of(provider.requests[0])
    assert FAILURE in prompt and "(writes run.log:501)" in prompt and prompt.count("INFO Polled") == 1
    cited = reply["evidence"]["direct"][0]
    assert validity(reply)["status"] == "valid" and cited["origin"] == {"attachment": "run.log"}
    fetched = ctxe.Workspace(jobs.root).fetch(cited["chunk_id"]).chunks[0]
    assert FAILURE in fetched.content and not fetched.stale
    jobs.write("web/more.py", "def more():\n    return 1\n")
    with jobs.open() as index:
        assert index.chunks_of("web/more.py")[0].id > cited["chunk_id"]
    exported = jobs.cli("records", "export", reply["record_id"]).stdout
    assert FAILURE in exported and "attachment run.log" in exported


@pytest.mark.parametrize(
    ("sentence", "problem"),
    [
        ("It was over by 9999 rows [run.log:501].", "does not show `9999`"),
        ("It polled in 299 ms [run.log:300].", "had not seen those lines"),
        ("No batch was over quota [absent: quota in run.log].", "found at run.log:501"),
    ],
)
def test_what_the_log_does_not_show_is_marked(provider, ask, sentence, problem):
    provider.says(f"{ANSWER} {sentence}", f"S1: {sentence}")
    assert problem in ask(attachments=RUN)["answer"]


def test_a_count_of_repeats_and_an_absence_are_checked(provider, ask):
    provider.says("It polled 900 times [run.log:500]. It never timed out [absent: timed out in run.log].")
    reply = ask(attachments=RUN)
    assert not validity(reply)["unsupported"], reply["answer"]
    assert not any("absent" in it for it in reply.get("notices", ()))


def test_the_model_greps_and_reads_it_by_name(provider, ask):
    response = json.dumps({"rows": ["x" * 50] * 400, "remaining": 31337})
    looks = calls(
        ("grep", {"pattern": "in 29\\d ms", "path": "run.log"}),
        ("read", {"targets": ["run.log:700-701", "run.log:5000", "reply.json:1"]}),
        ("grep", {"pattern": "remaining"}),
    )
    provider.says(looks, "It polled in 698 ms [run.log:701], with 31337 remaining [reply.json:1].")
    reply = ask(attachments=[*RUN, {"name": "reply.json", "text": response}])
    results = provider.requests[1]["messages"][-1]["content"]
    assert "10 lines of run.log match" in results and "in 290 ms" in results and "in 295 ms" not in results
    assert "run.log has lines 1-902" in results and "from character 361" in results
    assert validity(reply)["status"] == "valid"


def test_no_secret_is_sent_or_stored(jobs, provider, ask, monkeypatch):
    """The model's own key is known only to the worker."""
    monkeypatch.delenv("CTXE_API_KEY")
    monkeypatch.setattr("ctxe.ask.investigation.load_key", lambda settings: KEY)
    nested = json.dumps({"log": json.dumps({"password": "nested9secret"})})
    provider.says(ANSWER)
    files = [
        {"name": "run.log", "text": f"{LOG}{nested}\nusing {KEY}\n"},
        {"name": ".env", "text": "DB_PASS=plainword"},
    ]
    ask(attachments=files)
    stored = "".join(it.read_text() for it in Records(jobs.workspace).folder.rglob("*") if it.is_file())
    for secret in ("hunter2abc", "nested9secret", "plainword", KEY):
        assert secret not in stored + json.dumps(provider.requests)


def test_a_draft_cites_it_without_sending_it_again(jobs):
    jobs.call("ask_context", query=WHY, attachments=RUN)
    reply = jobs.call("ask_context", query=WHY, draft=f"{ANSWER} Before that it polled in 499 ms, at run.log:500.")
    assert validity(reply)["status"] == "valid"
    wrong = "It was `nightly` [run.log:3]. It ended [run.log:903]. It began [other.log:1]."
    faults = validity(jobs.call("ask_context", query=WHY, draft=f"{ANSWER} {wrong}"))["unsupported"]
    assert "has lines 1-902" in faults[-2]["problem"] and "attachments are run.log" in faults[-1]["problem"]
    assert len({file.stat().st_ino for file in kept(jobs)}) == 1


def test_a_servers_file_is_told_from_its_namesake_in_the_repository(repo):
    both = repo({**FILES, "app.yaml": "workers: 4\n"})
    draft = "The server sets `workers` to 64 [app.yaml:1]. The repository sets `workers` to 4 [./app.yaml:1]."
    reply = both.call("ask_context", query=WHY, draft=draft, attachments=[{"name": "app.yaml", "text": "workers: 64"}])
    assert validity(reply)["status"] == "valid"
    assert [it.get("origin") for it in reply["evidence"]["direct"]] == [{"attachment": "app.yaml"}, None]


def test_it_is_part_of_the_questions_identity(jobs):
    other = [{"name": "run.log", "text": LOG + "more"}]
    ids = [jobs.call("ask_context", query=WHY, attachments=it)["record_id"] for it in (RUN, RUN, other, [])]
    assert ids == [1, 1, 2, 3]


def test_it_outlives_a_failure_and_reaches_a_follow_up_and_goes_with_its_records(jobs, provider, ask):
    provider.says(refusal(401, "no"), calls(("read", {"targets": ["run.log:700"]})), ANSWER)
    assert ask(attachments=RUN)["status"] == "failed"
    (file,), records = kept(jobs), Records(jobs.workspace)
    written = file.stat().st_mtime_ns
    assert ask(record_id=1)["status"] == "completed" and "in 697 ms" in text_of(provider.requests[-1])
    assert file.stat().st_mtime_ns == written and records.path(1).stat().st_size < len(LOG) / 4
    assert validity(ask("By how much?", follow_up=1))["status"] == "valid"
    records.delete(1)
    assert [it.name.partition(".")[0] for it in kept(jobs)] == ["2"]
    records.delete(2)
    assert not kept(jobs)


def test_it_moves_with_its_record(jobs, repo):
    jobs.call("ask_context", query=WHY, attachments=RUN)
    moved = repo(FILES)
    relocation.move(jobs.workspace, moved.workspace)
    assert FAILURE in moved.call("ask_context", query="And then?", follow_up=1)["answer"]
    assert not jobs.workspace.state.exists()


@pytest.mark.parametrize(("answer", "state"), [(ANSWER, "answered"), ("It returns `None` [@upload].", "open")])
def test_a_follow_up_that_cites_the_run_closes_the_part_that_needed_it(jobs, provider, ask, answer, state):
    from ctxe.records.record import Goal

    provider.says("[P1] `upload` returns `None` [@upload].\n\n[P2] Run the export and see by how much [run].", answer)
    parts = [Goal("what upload returns", id="P1"), Goal("how far over it is", id="P2")]
    first, _ = run_here(jobs, "What does upload do?", parts=parts)
    assert first["diagnostics"]["goals"][1]["needs_run"]
    reply = ask("Here it is.", follow_up=1, attachments=RUN)
    (goal,) = reply["diagnostics"]["goals"]
    assert "P2 how far over it is" in text_of(provider.requests[-1])
    assert (goal["id"], goal["state"], goal["needs_run"]) == ("P2", state, state == "open")


@pytest.mark.parametrize(
    ("attachments", "problem"),
    [
        ([{"name": it, "text": "x" * 5_000_001} for it in "ab"], "10,000,002 bytes"),
        (RUN * 2, "Two attachments are named run.log"),
        ([{"name": "run.log", "text": " \n"}], "is empty"),
        ([{"name": "core", "text": "\0\1\2\3" * 50}], "is not text"),
        ([{"name": "run.log"}], "text"),
    ],
)
def test_what_cannot_be_taken_is_refused_and_leaves_no_record(jobs, attachments, problem):
    with pytest.raises(CtxeError, match=problem):
        ctxe.Workspace(jobs.root).ask(WHY, attachments=attachments)
    assert not Records(jobs.workspace).ids()


@pytest.mark.parametrize(
    ("given", "name"), [("test output", "test output.txt"), ("C:\\logs\\a[1].log", "C_/logs/a_1_.log")]
)
def test_any_name_can_be_cited(jobs, given, name):
    attachments = [{"name": given, "text": FAILURE}]
    reply = jobs.call("ask_context", query=WHY, draft=f"It was 4217 over [{name}:1].", attachments=attachments)
    assert validity(reply)["status"] == "valid"


def test_the_command_takes_files_as_people_save_them(jobs, tmp_path):
    saved = f"10%\r50%\rdone\r\n\x1b[31m{FAILURE}\x1b[0m\r\n"
    (tmp_path / "power shell.log").write_bytes(saved.encode("utf-16"))
    guide = jobs.cli("ask", WHY, "--attach", tmp_path / "power shell.log", "--attach", "-", input=POLLS[0]).stdout
    assert f"1 done\n2 {FAILURE}\n" in guide and "writes power shell.log:2" in guide and "writes stdin:1" in guide
    missing = jobs.cli("ask", WHY, "--attach", "none.log")
    assert missing.returncode and "cannot be read" in missing.stderr

"""History and the check in each state of git: submodules, settings, partial clones, and rules that have changed."""

import json
import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner
from conftest import Repo
from hypothesis import given
from hypothesis import strategies as st
from scripted import calls, run_here

from ctxe.ask import lifecycle
from ctxe.cli.workspaces import forget
from ctxe.clients import checks
from ctxe.config import load_settings
from ctxe.origins.hunks import Text, hunks_of
from ctxe.records.record import Earlier, Record
from ctxe.records.store import Records
from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]

CACHE = "def warm():\n    return 1\n\n\ndef expire(age):\n    return age > 10\n"
MAIN = "from lib.cache import warm\n\n\ndef run():\n    return warm()\n"
PLAN = "# Plan\n\nWe buy Contoso.\n"


def subjects(reply):
    return [commit["message"] for commit in reply["commits"]]


@pytest.fixture
def nested(repo):
    library = repo({"cache.py": CACHE}, git=True, index=False)
    made = repo({"main.py": MAIN}, git=True, index=False)
    made.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lib")
    made.commit("Add the library")
    made.index()
    return made, Repo(made.root / "lib")


def test_a_change_inside_a_submodule_is_checked_before_and_after_it_is_committed_there(nested):
    made, inner = nested
    assert made.text("check_changes").startswith("0 files changed. No problem found.")
    inner.write("cache.py", CACHE.replace("warm", "heat"))
    for _ in range(2):
        reply = made.call("check_changes")
        assert reply["files"] == ["lib/cache.py"] and reply["problems"][0]["path"] == "main.py"
        inner.commit("Call it heat")
    made.commit("Update the library")
    assert made.call("check_changes")["files"] == []
    assert "warm (removed)" in made.call("change_impact", base="HEAD~")["changed"]


def test_a_submodule_has_a_history_a_base_and_old_versions(nested):
    made, inner = nested
    inner.write("cache.py", CACHE.replace("10", "20"))
    inner.commit("Keep longer")
    made.commit("Update the library")
    own = inner.git("rev-parse", "HEAD").strip()
    for asked in (
        {"target": "expire"},
        {"target": "lib/cache.py"},
        {"target": "lib"},
        {"text": "> 20"},
        {"revision": own},
    ):
        commit = made.call("git_history", **asked)["commits"][0]
        assert (commit["message"], commit["files"][0]["path"]) == ("Keep longer", "lib/cache.py"), asked
    assert "+    return age > 20" in made.text("git_history", revision="HEAD", path="lib/cache.py")
    reply = made.call("git_history", base="HEAD~")
    assert sorted(subjects(reply)) == ["Keep longer", "Update the library"]
    assert [(it["path"], it["status"]) for it in reply["changes"]] == [("lib/cache.py", "changed expire")]
    assert "> 10" in made.text("read_code", targets=["lib/cache.py@HEAD~"])
    assert "> 20" in made.text("read_code", targets=[f"lib/cache.py@{own}"])


def test_a_submodule_that_cannot_be_compared_is_no_all_clear(nested):
    made, _ = nested
    made.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    made.git("commit", "-qm", "Move to a commit that was never fetched")
    assert "Could not check lib" in made.text("check_changes")
    assert "could not be read: lib" in made.text("change_impact", diff=True)


def test_a_clone_inside_the_root_and_a_file_that_git_does_not_watch_are_checked(repo):
    made = repo({"main.py": MAIN, "quiet.py": CACHE}, git=True)
    made.write("lib/cache.py", CACHE)
    (inner := Repo(made.root / "lib")).git("init", "-q")
    inner.commit("Start the library")
    made.git("update-index", "--assume-unchanged", "quiet.py")
    assert made.call("check_changes")["files"] == []
    for path in ("lib/cache.py", "quiet.py"):
        made.write(path, CACHE.replace("warm", "heat"))
    assert made.call("check_changes")["files"] == ["lib/cache.py", "quiet.py"]


def test_a_git_file_cannot_bring_in_another_repositorys_history(repo):
    other, made = repo({"plan.md": PLAN}, git=True, index=False), repo({"main.py": MAIN}, git=True)
    made.write("lib/.git", f"gitdir: {other.root / '.git'}\n")
    with pytest.raises(CtxeError, match="has no file"):
        made.call("read_code", targets=["lib/plan.md@HEAD"])
    assert "Contoso" not in made.text("git_history", base="HEAD") + made.text("git_history", target=".")


SETTINGS = """
log.showRoot=false log.follow=true log.decorate=full log.abbrevCommit=true log.date=relative log.mailmap=true
log.diffMerges=combined format.pretty=oneline i18n.logOutputEncoding=UTF-16 notes.displayRef=refs/notes/* core.abbrev=4
core.quotepath=true core.bigFileThreshold=1 color.ui=always diff.noprefix=true diff.mnemonicPrefix=true diff.context=0
diff.interHunkContext=99 diff.suppressBlankEmpty=true diff.renames=copies diff.renameLimit=1 diff.relative=true
diff.algorithm=patience diff.orderFile=missing diff.ignoreSubmodules=all diff.submodule=log diff.srcPrefix=old/
status.showUntrackedFiles=no
""".split()


def test_no_setting_of_git_changes_a_reply(repo, monkeypatch):
    made = repo({"lib/cäche.py": CACHE, "main.py": MAIN}, git=True)
    made.git("checkout", "-qb", "side")
    made.git("mv", "lib/cäche.py", "lib/störe.py")
    made.git("mv", "main.py", "run.py")
    made.write("lib/störe.py", CACHE.replace("10", "20"))
    made.write("run.py", f"{MAIN}run()\n")
    made.commit("Keep the café longer")
    made.git("notes", "add", "-m", "A note")
    made.git("checkout", "-q", "main")
    made.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    made.write("new.py", "a = 1\n")
    asked = [{"target": it} for it in ("expire", "lib/störe.py", "lib")]
    asked += [{"revision": "HEAD"}, {"revision": "HEAD~"}, {"base": "HEAD~"}, {"text": "age"}]

    def replies():
        return [*(made.text("git_history", **it) for it in asked), made.text("change_impact", files=["run.py"])]

    usual = replies()
    assert "Start" in usual[0] and "renamed from lib/cäche.py" in usual[3]
    for setting in SETTINGS:
        made.git("config", *setting.split("="))
    made.write(".git/info/attributes", "* -diff\n")
    for name, value in {"GIT_DIFF_OPTS": "-u0", "GIT_ICASE_PATHSPECS": "1", "GIT_GLOB_PATHSPECS": "1"}.items():
        monkeypatch.setenv(name, value)
    assert replies() == usual


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_works_as_far_as_it_can_and_the_advice_mends_it(repo, tmp_path, left_out):
    made = repo({"lib/cache.py": CACHE, "main.py": MAIN}, git=True, index=False)
    made.write("lib/cache.py", CACHE.replace("10", "20"))
    made.commit("Keep longer")
    made.git("config", "uploadpack.allowFilter", "true")
    environment = {name: value for name, value in os.environ.items() if name != "GIT_NO_LAZY_FETCH"}
    command = ["git", "clone", "-q", f"--filter={left_out}", made.root.as_uri(), tmp_path / "partial"]
    subprocess.run(command, check=True, env=environment)
    (clone := Repo(tmp_path.resolve() / "partial")).index()
    assert clone.call("change_impact", symbols=["warm"])["dependents"] and clone.call("code_insight")
    with pytest.raises(CtxeError, match="lacks some old contents") as lack:
        clone.call("read_code", targets=["lib/cache.py@HEAD~"])
    if "refetch" in subprocess.run(["git", "fetch", "-h"], cwd=clone.root, capture_output=True, text=True).stdout:
        clone.git(*re.findall("`git (.*?)`", lack.value.message)[0].split())
        assert "-    return age > 10" in clone.text("git_history", target="expire")


@pytest.mark.skipif(sys.platform == "win32", reason="the old git is a shell script")
def test_a_git_that_is_too_old_is_named_by_the_doctor_and_by_history(repo, tmp_path, monkeypatch):
    made = repo({"cache.py": CACHE}, git=True)
    assert checks._git().status == "ok"
    old = tmp_path / "git"
    old.write_text('#!/bin/sh\ncase "$*" in *version) echo git version 2.25.1;; *) exit 129;; esac\n')
    old.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert checks._git().status == "fail" and "2.30 or later" in checks._git().detail
    with pytest.raises(CtxeError, match=r"git 2\.25 is too old"):
        made.call("git_history", revision="HEAD")


def all_of_the_past(made, path, revisions):
    shown = [made.text("git_history", text="Contoso"), made.text("git_history", target=".")]
    for name in revisions:
        shown += [made.text("git_history", base=name), made.text("git_history", revision=name)]
        with pytest.raises(CtxeError, match="ignored, secret"):
            made.call("read_code", targets=[f"{path}@{name}"])
    return "\n".join(shown)


@pytest.mark.parametrize("rule", ["tracked", "added later", "untracked", "linked"])
@pytest.mark.parametrize("move", ["committed", "staged", "unstaged"])
def test_an_ignored_folder_that_moved_with_its_rule_stays_hidden(repo, rule, move):
    made = repo({"board/plan.md": PLAN, "main.py": MAIN}, index=False)
    made.git("init", "-q")
    made.write(".git/info/exclude", ".ctxeignore\n" * (rule == "untracked"))
    if rule == "added later":
        made.commit("Start")
    if rule == "linked":
        (made.root / ".ctxeignore").symlink_to(".cursorignore")
    made.write(".ctxeignore", "board/\n")
    made.commit("Keep it private")
    (made.root / "board").rename(made.root / "archive")
    made.write(".ctxeignore", "archive/\n")
    if move != "unstaged":
        made.git("add", "-A") if move == "staged" else made.commit("Move it")
    made.index()
    assert "Contoso" not in all_of_the_past(made, "board/plan.md", made.git("rev-list", "HEAD").split()[-1:])


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_folder_that_went_with_its_own_rules_stays_hidden_and_so_does_its_message(repo, is_committed):
    made = repo({"docs/.ctxeignore": "plan.*\n", "docs/plan.md": PLAN, "docs/guide.md": "# Guide\n"}, git=True)
    made.write("docs/plan.md", f"{PLAN}Soon.\n")
    made.commit("Hurry with Contoso")
    made.git("rm", "-rq", "docs")
    if is_committed:
        made.commit("Drop the docs")
    shown = all_of_the_past(made, "docs/plan.md", made.git("rev-list", "HEAD").split()[-2:])
    assert "Contoso" not in shown and "-# Guide" in shown and "Left out: 1 of the commits" in shown


def test_a_commit_outside_the_scope_keeps_its_message(repo):
    made = repo({"lib/cache.py": CACHE}, git=True)
    made.write("plan.md", PLAN)
    made.commit("Buy Contoso")
    assert "Contoso" not in made.text("git_history", revision="HEAD", workspace=str(made.root / "lib"))


def test_a_search_of_history_confirms_no_guess_at_a_masked_value(repo):
    made = repo({"mail.yaml": "password: moonlight\n"}, git=True)
    assert made.text("git_history", text="moonl") == made.text("git_history", text="moonx")


def indexed(made):
    with made.open() as index:
        return sorted(path for path in index.files if "ignore" not in path)


def test_rules_are_read_through_a_link_and_follow_its_target(repo):
    made = repo({".cursorignore": "board/\n", "board/plan.md": PLAN, "main.py": MAIN}, index=False)
    (made.root / ".ctxeignore").symlink_to(".cursorignore")
    made.index()
    assert indexed(made) == ["main.py"]
    made.write(".cursorignore", "main.py\n")
    assert indexed(made) == ["board/plan.md"]
    made.write(".cursorignore", "a\n" * 2_000_000)
    with pytest.raises(CtxeError, match="its rules cannot be kept"):
        indexed(made)


def test_a_worktree_obeys_the_untracked_rules_of_the_main_one(repo, tmp_path):
    made = repo({"board/plan.md": PLAN, "docs/plan.md": PLAN, "main.py": MAIN}, git=True)
    made.write(".ctxeignore", "board/\n")
    made.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path.resolve() / "linked")
    assert "board" not in linked.text("search_text", pattern="Contoso")
    made.write("docs/.ctxeignore", "plan.md\n")
    assert indexed(linked) == ["main.py"]


def test_a_renamed_file_is_one_change_of_a_branch(repo):
    made = repo({"lib/cache.py": CACHE, "main.py": MAIN, "old.py": CACHE.replace("warm", "cool")}, git=True)
    made.git("mv", "lib/cache.py", "lib/store.py")
    made.delete("old.py")
    made.write("new.py", CACHE.replace("warm", "cool").replace("10", "20"))
    changes = made.call("git_history", base="HEAD")["changes"]
    assert [it["status"] for it in changes] == ["renamed from lib/cache.py", "renamed from old.py; changed expire"]
    assert changes[0]["diff"] == "" and changes[1]["diff"].count("\n+") == 1
    answer = made.call("ask_context", query="What changed?", base="HEAD")["answer"]
    assert "renamed from lib/cache.py" in answer and "deleted" not in answer and "main.py" in answer


@given(*[st.lists(st.sampled_from("abcdefgh"), max_size=30)] * 2)
def test_the_hunks_turn_the_old_text_into_the_new(old, new):
    made, done = [], 0
    for hunk in hunks_of(Text("a.py", old), Text("a.py", new)):
        header, *lines = hunk.split("\n")
        first, count = map(int, re.match(r"@@ -(\d+),(\d+)", header).groups())
        start = first - bool(count)
        assert [line[1:] for line in lines if line[0] != "+"] == old[start : start + count]
        made += old[done:start] + [line[1:] for line in lines if line[0] != "-"]
        done = start + count
    assert made + old[done:] == new


def test_a_question_about_history_is_asked_again_after_a_commit(repo, provider, monkeypatch):
    made = repo({"cache.py": CACHE}, git=True)
    made.write("cache.py", CACHE.replace("10", "20"))

    def launch(record, held, records, settings):
        held.close()
        run_here(made, record=record)

    def ask(query, *script):
        provider.says(*script, "`expire` compares `age` [@expire].")
        return lifecycle.begin(lifecycle.Question(query, "min"), made.workspace, load_settings(made.root))

    monkeypatch.setattr(lifecycle, "_launch", launch)
    about_history = "Which commit last changed expire?", calls(("history", {"target": "cache.py"}))
    assert [ask(*about_history), ask(*about_history), ask("What is expire?")] == [(1, False), (1, True), (2, False)]
    made.commit("Keep longer")
    assert [ask(*about_history), ask("What is expire?")] == [(3, False), (2, True)]
    old = made.call("ask_context", query="x", record_id=1)
    assert old["diagnostics"]["evidence_validity"]["status"] == "stale" and "has since changed" in str(old["notices"])


def test_forgetting_a_root_names_the_other_records_that_hold_its_code_and_offers_to_delete_them(repo):
    server, client = repo({"cache.py": CACHE}), repo({"main.py": MAIN})
    client.call("ask_context", query="How does warm work?", also=[str(server.root)])
    client.call("ask_context", query="What does run do?")
    records = Records(client.workspace)
    records.add(Record(query="And then?", status="completed", follow_up=Earlier(1, "How?", "It returns 1.", ())))
    said = CliRunner().invoke(forget, [str(server.root), "--yes"]).output
    assert f"record 1 of {client.root}\n  record 3 of" in said and records.ids() == [3, 2, 1]
    offered = re.findall("`ctxe workspaces forget (.*)`", said)[0].split()
    assert len(json.loads(CliRunner().invoke(forget, [*offered, "--json"]).output)["records_elsewhere"]) == 2
    assert records.ids() == [2]


def test_a_line_that_the_index_leaves_out_is_left_out_of_the_past_too(repo):
    made = repo({"cache.py": f"{CACHE}LOGO = '{'QUJD' * 30_000}'\n"}, git=True)
    made.write("cache.py", f"{CACHE}LOGO = '{'QUJE' * 30_000}'\n")
    shown = [made.text("git_history", **{name: "HEAD"}) for name in ("base", "revision")]
    for text in [*shown, made.text("read_code", targets=["cache.py@HEAD"])]:
        assert "120,000 characters left out" in text and "QUJ" not in text


def test_the_users_own_excludes_hold_in_a_repository_that_git_will_not_open(repo, isolated, monkeypatch):
    made = repo({"main.py": MAIN}, git=True, index=False)
    made.write("plan.md", PLAN)
    (isolated / "excludes").write_text("plan.md\n")
    made.git("config", "--global", "core.excludesFile", str(isolated / "excludes"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    made.index()
    assert indexed(made) == ["main.py"]

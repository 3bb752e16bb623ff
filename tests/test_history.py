"""git_history, and the change from a base."""

import json
import os
import subprocess

import pytest
from conftest import Repo

from ctxe.system.errors import CtxeError

CACHE = "def warm_cache():\n    return 1\n\n\ndef expire(age):\n    limit = 10\n    return age > limit\n"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def made(repo):
    made = repo({"app/cache.py": CACHE, "app/main.py": "import os\n", ".env": "WORD=warm_cache\n"}, git=True)
    made.write("app/cache.py", CACHE.replace("10", "20"))
    made.write("notes/plan.py", f"KEY = '{TOKEN}'  # warm_cache\n")
    made.commit("Keep entries longer\n\nUsers lost drafts.")
    made.git("mv", "app/cache.py", "app/störe.py")
    made.commit("Rename the module")
    made.write("app/störe.py", CACHE.replace("10", "20").partition("\n\n\n")[2])
    made.write(".env", "WORD=none\n")
    made.commit("Stop warming")
    return made


def subjects(reply):
    return [commit["message"].partition("\n")[0] for commit in reply["commits"]]


def test_a_symbol_is_followed_through_a_rename_and_past_uncommitted_lines(made):
    made.write("app/störe.py", "import os\n\n\n" + (made.root / "app/störe.py").read_text())
    made.git("config", "diff.noprefix", "true")
    reply = made.call("git_history", target="expire")
    assert subjects(reply) == ["Keep entries longer", "Start"]
    (file,) = reply["commits"][0]["files"]
    assert file["path"] == "app/cache.py" and "-    limit = 10\n+    limit = 20" in file["diff"]
    assert "warm_cache" not in file["diff"] and "Users lost drafts." in made.text("git_history", target="expire")


def test_a_file_is_followed_even_after_it_has_gone(made):
    reply = made.call("git_history", target="app/störe.py")
    assert reply["commits"][1]["files"][0]["status"] == "renamed from app/cache.py" and len(reply["commits"]) == 4
    assert subjects(made.call("git_history", target="app/cache.py"))[-1] == "Start"
    assert "older ones" in made.call("git_history", target="app", limit=1)["notices"][0]


def test_text_finds_where_a_name_went_and_shows_no_secret_file_or_key(made):
    reply = made.call("git_history", text="warm_cache")
    assert subjects(reply)[0] == "Stop warming" and "-def warm_cache" in reply["commits"][0]["files"][0]["diff"]
    assert ".env" not in json.dumps(reply) and TOKEN not in json.dumps(reply) and "<masked>" in json.dumps(reply)
    assert made.call("git_history", text="WORD=")["commits"] == []
    with pytest.raises(CtxeError, match="give it as `text`"):
        made.call("git_history", target="warm_cache")


def test_a_scope_and_the_ignore_rules_hold_for_files_that_have_gone(made):
    made.git("rm", "-rq", "notes")
    made.commit("Drop the notes")
    assert "notes/plan.py" in made.text("git_history", revision="HEAD")
    scoped = {"workspace": str(made.root / "app")}
    assert "notes" not in made.text("git_history", revision="HEAD~3", **scoped)
    made.write(".ctxeignore", "notes/\n")
    assert "plan.py" not in made.text("git_history", revision="HEAD") + made.text("git_history", base="HEAD~3")
    for target in ("notes/plan.py@HEAD~1", ".env@HEAD~2"):
        with pytest.raises(CtxeError, match="ignored, secret or outside"):
            made.call("read_code", targets=[target])


def test_a_root_below_the_top_of_the_repository_has_its_own_paths(repo):
    top = repo({"a/x.py": "def f():\n    pass\n", "b/y.py": "B = 1\n"}, git=True, index=False)
    inner = Repo(top.root / "a")
    inner.index()
    for arguments in ({"target": "f"}, {"revision": "HEAD"}):
        assert [file["path"] for file in inner.call("git_history", **arguments)["commits"][0]["files"]] == ["x.py"]


def test_an_old_version_can_be_read(made):
    (result,) = made.call("read_code", targets=["app/cache.py@HEAD~3:expire"])["results"]
    assert (result["start_line"], list(result["origin"])) == (5, ["revision"]) and "limit = 10" in result["content"]
    with pytest.raises(CtxeError, match=r"has no file app/cache\.py"):
        made.call("read_code", targets=["app/cache.py@HEAD"])


def test_a_base_means_the_merge_base_up_to_the_working_tree(made):
    made.git("checkout", "-qb", "feature", "HEAD~1")
    made.write("app/main.py", "from app.störe import expire\n\n\ndef run():\n    return expire(1)\n")
    made.commit("Run it")
    made.write("app/störe.py", CACHE)
    reply = made.call("git_history", base="main")
    assert subjects(reply) == ["Run it"]
    assert [file["status"] for file in reply["changes"]] == ["added run", "changed expire"]
    assert sorted(made.call("change_impact", base="main")["changed"]) == ["expire", "run"]


def test_a_large_diff_fits_the_reply_and_says_what_was_cut(made, monkeypatch):
    made.write("big.py", "".join(f"x{n} = {n}\n" for n in range(3000)))
    made.commit("Add much")
    reply = made.call("git_history", revision="HEAD", bounded=True)
    (file,) = reply["commits"][0]["files"]
    assert len(json.dumps(reply)) < 16_000 and file["cut_lines"] + len(file["diff"].split("\n")) == 3001


def test_a_shallow_clone_says_so(made, tmp_path):
    subprocess.run(["git", "clone", "-q", "--depth=1", made.root.as_uri(), tmp_path / "shallow"], check=True)
    clone = Repo(tmp_path.resolve() / "shallow")
    clone.index()
    assert "shallow" in clone.call("git_history", target="expire")["notices"][0]
    with pytest.raises(CtxeError, match="--unshallow"):
        clone.call("git_history", revision="HEAD~2")


def test_a_missing_blob_is_reported_and_the_rest_still_comes(made):
    blob = made.git("rev-parse", "HEAD:app/störe.py").strip()
    (made.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    made.write("app/störe.py", "def expire():\n    pass\n")
    made.write("app/main.py", "def broken(:\n")
    checked = made.call("check_changes")
    assert checked["problems"][0]["path"] == "app/main.py" and "lacks some old contents" in checked["notices"][0]
    reply = made.call("git_history", target="expire")
    assert subjects(reply)[0] == "Stop warming" and "with no hunks" in reply["notices"][0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "exactly one"),
        ({"text": "a", "base": "b"}, "exactly one"),
        ({"revision": "--output=x"}, "not a commit"),
        ({"base": "nowhere"}, "not a commit"),
    ],
)
def test_a_wrong_call_names_its_cause(made, arguments, cause):
    with pytest.raises(CtxeError, match=cause):
        made.call("git_history", **arguments)


def test_no_git_and_a_dubious_repository_each_say_so(repo, made, monkeypatch):
    with pytest.raises(CtxeError, match="not in a git repository"):
        repo({"a.py": CACHE}).call("git_history", target="expire")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(CtxeError, match=r"safe\.directory"):
        made.call("git_history", text="limit")
    assert made.call("change_impact", symbols=["expire"])["changed_together"] is None


def test_a_skipped_file_counts_as_changed_only_when_its_bytes_have(made):
    (made.root / "logo.png").write_bytes(b"\x89PNG\0one")
    made.commit("Add a logo")
    for name in ("logo.png", ".env"):
        os.utime(made.root / name, (1, 1))
    assert "Not shown" not in made.text("git_history", base="HEAD")
    assert "not indexed" not in made.text("check_changes")
    (made.root / "logo.png").write_bytes(b"\x89PNG\0two")
    assert "Not shown: 1 changed file" in made.text("git_history", base="HEAD")
    assert "logo.png (not indexed)" in made.text("check_changes")

"""A shell in an agent's sandbox: the state folder is mounted read-only, and only a temporary folder can be written."""

import json
import os
import shutil
import stat
import subprocess

import pytest
from scripted import QUESTION, SHOP
from wire import CTXE

from ctxe.config import load_settings
from ctxe.indexing import update
from ctxe.query.ranking import WITHOUT_THE_GRAPH
from ctxe.records.relocation import forget
from ctxe.roots import home
from ctxe.roots.workspace import FIRST_ID_ASIDE, data_home

NAMESPACE = ["unshare", "--map-root-user", "--mount"]
MOUNT = (
    'for it in $READ_ONLY; do mount --bind "$it" "$it" && mount -o remount,bind,ro "$it" || exit 99; done; exec "$@"'
)
WRAP = "def gift_wrap(parcel):\n    return parcel\n"

pytestmark = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"], capture_output=True).returncode,
    reason="needs a mount namespace",
)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def shop(repo, scratch):
    return repo(SHOP, git=True)


def sandboxed(folder, *arguments, input="", **variables):
    env = os.environ | {"READ_ONLY": str(data_home())} | variables
    command = [*NAMESPACE, "sh", "-c", MOUNT, "sh", *CTXE, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=env, input=input, capture_output=True, text=True, timeout=180)


def reply(folder, *arguments, input=""):
    done = sandboxed(folder, *arguments, "--json", input=input)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_queries_follow_the_files_and_never_share_an_id_with_other_code(shop, scratch):
    shop.git("add", "--renormalize", ".")
    os.utime(shop.root / next(iter(SHOP)))
    assert reply(shop.root, "search", "apply_discount")["results"] and not list(scratch.rglob("*.duckdb"))

    shop.write("wrap.py", WRAP)
    found = reply(shop.root, "search", "gift_wrap")["results"][0]
    assert found["path"] == "wrap.py" and found["chunk_id"] >= FIRST_ID_ASIDE
    (stand_in,) = scratch.iterdir()
    assert stat.S_IMODE(stand_in.stat().st_mode) == 0o700 and shop.git("status", "--porcelain") == "?? wrap.py\n"

    shop.write("ribbon.py", "def ribbon(): ...\n")
    outside = shop.call("semantic_search", queries=["ribbon"])["results"][0]["chunk_id"]
    shop.write("use.py", "from wrap import gift_wrap\n\ngift_wrap(1)\n")
    assert {use["path"] for use in reply(shop.root, "refs", "gift_wrap")["references"]} == {"use.py"}
    assert reply(shop.root, "read", outside)["results"][0]["path"] == "ribbon.py"

    forget(shop.workspace)
    assert not [path for path in scratch.rglob("*") if path.is_file()]


def test_an_ask_with_no_model_and_a_draft_are_checked_and_a_paid_one_is_refused(shop):
    earlier = shop.call("ask_context", query=QUESTION)["record_id"]
    shop.write("wrap.py", WRAP)
    asked = reply(shop.root, "ask", "What does gift_wrap return?")
    assert "gift_wrap" in asked["answer"] and "kept temporarily" in str(asked["notices"])
    draft = "`gift_wrap` returns `parcel` [wrap.py:1-2]."
    checked = reply(shop.root, "ask", "What does it return?", "--draft", "-", input=draft)
    assert checked["diagnostics"]["evidence_validity"]["status"] == "valid"
    listed = [record["record_id"] for record in reply(shop.root, "records", "list")["records"]]
    assert listed == [FIRST_ID_ASIDE + 1, FIRST_ID_ASIDE, earlier]
    paid = sandboxed(shop.root, "ask", "Why?", CTXE_MODEL="openai/m", CTXE_API_BASE="http://127.0.0.1:9")
    assert paid.returncode == 1 and "read-only here" in paid.stderr


def test_a_hook_checks_an_edit_in_a_new_worktree(shop, tmp_path):
    shop.write("wrap.py", WRAP)
    shop.write("use.py", "from wrap import gift_wrap\n\ngift_wrap(1)\n")
    shop.commit()
    shop.git("worktree", "add", "-q", str(tree := tmp_path.resolve() / "tree"))
    (tree / "wrap.py").write_text(WRAP.replace("(parcel)", "(parcel, paper)"))

    def advice(tool, **given):
        payload = {"hook_event_name": "PostToolUse", "cwd": str(tree), "tool_name": tool, "tool_input": given}
        return sandboxed(tree, "hook", input=json.dumps(payload), CTXE_HOOK_DEADLINE_S="120").stdout

    assert "use.py:3" in advice("Edit", file_path="wrap.py")
    assert "wrap.py:1" in advice("Grep", pattern="gift_wrap")


def test_with_nowhere_to_write_a_stale_index_is_refused_and_indexing_always_is(shop, scratch):
    shop.write("wrap.py", WRAP)
    for done in (
        sandboxed(shop.root, "index"),
        sandboxed(shop.root, "search", "gift_wrap", READ_ONLY=f"/tmp {scratch} {data_home()}"),
    ):
        assert done.returncode == 1 and "Read-only file system" in done.stderr


def test_a_folder_that_others_could_read_or_that_is_in_the_repository_is_not_used(scratch, monkeypatch):
    folder = home.temporary_homes()[0]
    monkeypatch.setattr(home, "temporary_homes", lambda: [folder])
    assert home.temporary_home(str(scratch)) is None
    assert home.temporary_home("/elsewhere") == folder
    os.chmod(folder, 0o755)
    assert home.temporary_home("/elsewhere") is None
    os.rmdir(folder)
    (scratch / "mine").mkdir(0o700)
    os.symlink(scratch / "mine", folder)
    assert home.temporary_home("/elsewhere") is None


def test_a_first_graph_that_no_job_can_finish_is_bound_in_the_copy(repo, scratch, monkeypatch):
    shop = repo(SHOP | {"wrap.py": WRAP}, index=False)
    monkeypatch.setattr(update, "FOLLOWS_FROM_BYTES", 0)
    with update.updated(shop.workspace, load_settings(shop.root)) as summary:
        assert summary.graph_follows
    found = reply(shop.root, "search", "gift_wrap")
    assert found["results"][0]["path"] == "wrap.py" and WITHOUT_THE_GRAPH not in found.get("notices", ())

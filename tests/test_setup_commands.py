"""`ctxe config`, `ctxe workspaces`, `ctxe doctor` and shell completion."""

import json
import shutil

import pytest
from click.testing import CliRunner

from ctxe.cli.config import config
from ctxe.cli.workspaces import workspaces
from ctxe.config import Settings, load_settings, user_config_path
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.records.record import Evidence, Record
from ctxe.records.staleness import digest
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError, InvalidParams


def run(command, *args):
    return json.loads(CliRunner().invoke(command, [*map(str, args), "--json"], catch_exceptions=False).stdout)


def test_config_shows_where_each_setting_came_from(repo, monkeypatch):
    project = repo({".ctxe.toml": '[glossary]\nsku = "stock unit"\n'}, index=False)
    run(config, "set", "ask.effort", "high")
    monkeypatch.setenv("CTXE_REPLY_MAX_BYTES", "5000")
    shown = {row["key"]: (row["value"], row["source"]) for row in run(config, "--workspace", project.root)["settings"]}
    assert shown["ask.effort"] == ("high", str(user_config_path()))
    assert shown["reply.max_bytes"] == (5000, "CTXE_REPLY_MAX_BYTES")
    assert shown["glossary.sku"] == ("stock unit", str(project.root / ".ctxe.toml"))
    assert shown["ask.workers"][1] == "default"


def test_config_keeps_comments_and_can_mend_a_wrong_file():
    user_config_path().parent.mkdir(parents=True, exist_ok=True)
    user_config_path().write_text('# mine\n[ask]\neffort = "min"  # cheap\ntypo = 1\n')
    run(config, "unset", "ask.typo")
    run(config, "set", "ask.effort", "medium")
    assert user_config_path().read_text() == '# mine\n[ask]\neffort = "medium"  # cheap\n'
    run(config, "ask.min.max_tokens", "900")
    assert load_settings().ask.min.max_tokens == 900


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [
        ("ask.efort", "min", "ask.effort"),
        ("ask.effort", "max", "min, medium|high, medium"),
        ("model.api_key", "k", "login"),
    ],
)
def test_config_refuses_a_wrong_setting(key, value, advice):
    with pytest.raises(InvalidParams, match=advice):
        run(config, "set", key, value)
    assert not user_config_path().exists()


@pytest.fixture
def asked(repo):
    project = repo({"m.py": "def total():\n    return 1\n"})
    with open_index(project.workspace, Settings()) as index:
        (chunk,) = index.chunks_named("total")
    place = {"path": "m.py", "start_line": 1, "end_line": 2, "symbol": "total"}
    evidence = Evidence(chunk_id=chunk.id, content=chunk.content, digest=digest(chunk.content), **place)
    record = Record(query="?", status="completed", answer=f"One [{chunk.id}].", cited=[chunk.id], evidence=[evidence])
    Records(project.workspace).add(record)
    return project


@pytest.mark.parametrize("indexed_first", [False, True])
def test_records_follow_a_moved_repository(asked, tmp_path, indexed_first):
    new = Workspace(asked.root.rename(tmp_path / "moved").resolve())
    (new.root / "a.py").write_text("def other():\n    return 2\n")
    assert run(workspaces)["workspaces"][0]["exists"] is False
    if indexed_first:
        update_index(new, Settings())
    run(workspaces, "move", asked.root, new.root)
    record = Records(new).read(1)
    with open_index(new, Settings()) as index:
        (chunk,) = index.chunks(record.cited).values()
    assert (chunk.symbol, record.answer) == ("total", f"One [{chunk.id}].")
    (listed,) = run(workspaces)["workspaces"]
    assert (listed["root"], listed["records"]) == (str(new.root), 1) and listed["disk_bytes"] > 0


def test_forgetting_records_needs_confirmation(asked):
    with pytest.raises(CtxeError, match="--yes"):
        run(workspaces, "forget", asked.root)
    assert Records(asked.workspace).ids() == [1]
    run(workspaces, "forget", asked.root, "--yes")
    assert not asked.workspace.state.exists() and (asked.root / "m.py").exists()


def test_doctor_starts_the_server_and_names_the_fix_for_a_broken_client(repo):
    project = repo({"m.py": "x = 1\n", ".cursor/mcp.json": '{"mcpServers": {"ctxe": {"command": "/gone/ctxe"}}}'})
    project.cli("install", "codex")
    done = project.cli("doctor", "--json")
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    assert done.returncode == 1
    assert [name for name, check in checks.items() if check["status"] == "fail"] == ["cursor (project)"]
    assert "ctxe install cursor --project" in checks["cursor (project)"]["fix"]
    assert {checks[name]["status"] for name in ("index", "grammars", "keyring", "mcp", "codex")} == {"ok"}
    assert "ask_context" in checks["mcp"]["detail"] and "ctxe login" in checks["model"]["fix"]


@pytest.mark.skipif(not shutil.which("bash"), reason="no bash is on PATH")
def test_the_shell_completes_commands_and_clients(repo):
    project = repo({}, index=False)
    assert "_CTXE_COMPLETE" in project.cli("completion", "bash").stdout
    asking = {"_CTXE_COMPLETE": "bash_complete", "COMP_WORDS": "ctxe install cur", "COMP_CWORD": "2"}
    assert project.cli(env=asking).stdout.strip() == "plain,cursor"
    assert project.cli("completion", "tcsh").returncode == 2

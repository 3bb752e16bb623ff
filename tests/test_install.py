"""`ctxe install` and `ctxe uninstall`, in a scratch home folder."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from wire import CTXE, Server

from ctxe.cli.install import install, uninstall
from ctxe.clients import catalog
from ctxe.clients.edits import parse
from ctxe.clients.server_entry import registered
from ctxe.config import jsonc
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.tools.table import AGENT_TOOLS, tools_of, when_to_ask

NAMES = [client.name for client in catalog.clients()]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "person"
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("XDG_CONFIG_HOME", "APPDATA", "CODEX_HOME", "COPILOT_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    monkeypatch.chdir(home)
    return home


def run(command, *args):
    return CliRunner().invoke(command, args, catch_exceptions=False).output


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", NAMES)
def test_install_is_repeatable_and_uninstall_undoes_it(name, home):
    (client,) = catalog.named((name,))
    run(install, name, "--hooks", "--instructions")
    launch = registered(client, client.user.config)
    assert os.path.isabs(launch.argv[0]) and launch.argv[-3:] == ("mcp", "--tools", "agent")
    assert int(launch.env["CTXE_REPLY_MAX_BYTES"]) == client.max_bytes
    if client.timeout_s:
        assert client.timeout_s / 2 < float(launch.env["CTXE_REPLY_WAIT_S"]) < client.timeout_s
    if client.user.skills:
        assert sorted(path.parent.name for path in client.user.skills.glob("*/SKILL.md")) == ["ctxe", "ctxe-explore"]
    first = files(home)
    assert "updated" not in run(install, name, "--hooks")
    assert files(home) == first
    run(uninstall, name)
    assert files(home) == {}


def test_the_read_only_tools_are_allowed_and_only_what_was_added_is_taken_back(home):
    mine = json.dumps({"permissions": {"allow": ["mcp__ctxe__read_code", "Bash(ls)"], "deny": ["x"]}}, indent=2)
    settings = put(home / ".claude/settings.json", mine)

    def allowed():
        return {rule.removeprefix("mcp__ctxe__") for rule in json.loads(settings.read_text())["permissions"]["allow"]}

    said = run(install, "claude-code", "--tools", "all")
    assert allowed() == {"Bash(ls)", *(tool.name for tool in tools_of(["all"]) if tool.read_only)}
    assert f"Allowed without a prompt, in {settings}: semantic_search, ask_context," in said and "ctxe login" in said
    run(install, "claude-code", "--tools", "agent")
    assert allowed() == {"Bash(ls)", *AGENT_TOOLS}
    assert "Allowed" not in run(install, "claude-code", "--no-allow") and settings.read_text() == mine
    run(install, "claude-code")
    run(uninstall, "claude-code")
    assert files(home) == {settings: mine.encode()}


@pytest.mark.parametrize(
    ("name", "path", "mine", "added"),
    [
        ("gemini-cli", ".gemini/settings.json", '{\n  "tools": {\n    "a": 1\n  }\n}\n', '"mcp_ctxe_ask_context"'),
        ("cursor", ".cursor/cli-config.json", '{"permissions": {"allow": [], "deny": []}}', '"Mcp(ctxe:read_code)"'),
        ("kilo-code", ".config/kilo/kilo.json", '{"permission": {"ctxe_ask_context": "ask"}}', 'code": "allow"'),
        ("kilo-code", ".config/kilo/kilo.json", '{"permission": "ask"}', '"permission": "ask"'),
        ("codex", ".codex/config.toml", "[a]\nb = 1\n", "mcp_optional_startup_grace_ms = 10000"),
        ("codex", ".codex/config.toml", "mcp_optional_startup_grace_ms = 0\n", "grace_ms = 0"),
        ("codex", ".codex/config.toml", "mcp_optional_startup_grace_ms = 10000\n", "grace_ms = 10000"),
    ],
)
def test_each_clients_own_setting_is_used_and_the_users_choices_stay(name, path, mine, added, home):
    settings = put(home / path, mine)
    run(install, name)
    assert added in settings.read_text() and '"ctxe_ask_context": "allow"' not in settings.read_text()
    run(uninstall, name)
    assert parse(settings, settings.read_bytes()) == parse(settings, mine.encode())


def test_the_variables_that_codex_forwards_are_part_of_its_entry(home, monkeypatch):
    listed = 'env_vars = ["MY_KEY", { name = "MY_URL", source = "local" }, "MY_MODEL", "UNSET"]'
    config = put(home / ".codex/config.toml", f'[mcp_servers.ctxe]\n{listed}\nenv = {{ MY_MODEL = "set" }}\n')
    for name in ("MY_KEY", "MY_URL", "MY_MODEL", "MY_OTHER"):
        monkeypatch.setenv(name, "shell")
    assert registered(*catalog.named(("codex",)), config).env == {
        "MY_KEY": "shell",
        "MY_URL": "shell",
        "MY_MODEL": "set",
    }
    run(install, "codex")
    assert "shell" not in config.read_text()


def test_each_client_gets_its_own_format(home):
    run(install, "codex", "opencode", "copilot-cli", "gemini-cli", "claude-code")
    codex = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]["ctxe"]
    assert (codex["omit_tools_from"], codex["tool_timeout_sec"]) == (["deferred"], 900)
    opencode = json.loads((home / ".config/opencode/opencode.json").read_text())["mcp"]["ctxe"]
    assert (sorted(opencode), opencode["type"]) == (["command", "environment", "timeout", "type"], "local")
    copilot = json.loads((home / ".copilot/mcp-config.json").read_text())["mcpServers"]["ctxe"]
    assert (copilot["tools"], copilot["deferTools"]) == (["*"], "never")
    assert json.loads((home / ".claude.json").read_text())["mcpServers"]["ctxe"]["alwaysLoad"] is True
    assert json.loads((home / ".gemini/settings.json").read_text())["mcpServers"]["ctxe"]["timeout"] == 900_000


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("codex", ".codex/config.toml", '# mine\nm = 1  # why\n\n[mcp_servers.a]\nc = 1\n\n# x\n[x]\ny = 1\n'),
        ("codex", ".codex/config.toml", 'model = "o"\r\n'),
        ("codex", ".codex/config.toml", 'mcp_servers = { a = { command = "a" } }\n'),
        ("codex", ".codex/config.toml", '[mcp_servers.a]\ncommand = "a"\n\n[x]\n\n[mcp_servers.b]\ncommand = "b"\n'),
        ("gemini-cli", ".gemini/settings.json", '\ufeff{\r\n\t// mine\r\n\t"theme": "é",\r\n}\r\n'),
        ("opencode", ".config/opencode/opencode.jsonc", '{\n  "mcp": {\n    "a": {"type": "remote"} // b\n  }\n}\n'),
        ("claude-code", ".claude/settings.json",
         json.dumps({"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "fmt"}]}]}}, indent=2)),
    ],
)  # fmt: skip
def test_other_settings_and_comments_survive(name, path, text, home):
    config = put(home / path, text)
    run(install, name, "--hooks")
    assert b"ctxe" in config.read_bytes()
    run(uninstall, name)
    assert config.read_bytes().decode() == text


def test_a_comment_below_the_entry_survives_uninstall(home):
    run(install, "codex")
    config = home / ".codex/config.toml"
    put(config, config.read_text() + "\n# about x\n[x]\ny = 1\n")
    run(uninstall, "codex")
    assert config.read_text().strip() == "# about x\n[x]\ny = 1"


def test_the_users_own_choices_in_the_entry_stay(home):
    entry = '[mcp_servers.ctxe]\ncommand = "gone"\nargs = ["mcp", "--tools", "all"]\ntool_timeout_sec = 120\n'
    config = put(home / ".codex/config.toml", entry + 'env = { CTXE_MODEL = "m" }\n')
    run(install, "codex")
    entry = tomllib.loads(config.read_text())["mcp_servers"]["ctxe"]
    assert entry["command"] != "gone" and entry["args"][-2:] == ["--tools", "all"]
    assert (entry["env"]["CTXE_MODEL"], entry["env"]["CTXE_REPLY_WAIT_S"]) == ("m", "110")


@pytest.mark.parametrize("text", ['{"mcpServers": ', "[]", '{"mcpServers": [1]}'])
def test_a_file_that_cannot_be_parsed_is_left_alone_and_the_others_go_on(text, home):
    broken = put(home / ".cursor/mcp.json", text)
    with pytest.raises(CtxeError, match=r"mcp\.json was left untouched"):
        run(install, "cursor", "claude-code")
    assert not (home / ".agents").exists() and (home / ".claude.json").exists()
    run(uninstall)
    assert files(home) == {broken: text.encode()}


def test_with_no_name_it_finds_the_installed_clients(home):
    with pytest.raises(CtxeError, match="No installed client"):
        run(install)
    (home / ".cursor").mkdir()
    assert [entry["client"] for entry in json.loads(run(install, "--json"))["clients"]] == ["cursor"]
    with pytest.raises(InvalidParams, match="claude-code"):
        run(install, "emacs")


def test_a_dry_run_writes_nothing(home):
    assert ".claude.json" in run(install, *NAMES, "--hooks", "--dry-run")
    assert list(home.iterdir()) == []


def test_shared_skills_stay_until_their_last_client_goes(home):
    run(install, "codex", "cursor")
    run(uninstall, "codex")
    assert (home / ".agents/skills/ctxe/SKILL.md").exists()
    run(uninstall, "cursor")
    assert not (home / ".agents/skills/ctxe").exists()


def test_a_project_gets_files_that_can_be_shared(home, monkeypatch):
    project = home / "project"
    put(project / ".git/HEAD", "")
    monkeypatch.chdir(put(project / "src/a.py", "").parent)
    run(install, "vscode", "claude-code", "--project", "--hooks", "--tools", "navigate")
    entry = jsonc.loads((project / ".vscode/mcp.json").read_text())["servers"]["ctxe"]
    assert (entry["type"], entry["command"], entry["args"]) == ("stdio", "ctxe", ["mcp", "--tools", "navigate"])
    assert '"ctxe hook"' in (project / ".claude/settings.json").read_text()
    assert list(home.iterdir()) == [project]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_users_link_is_followed_but_not_a_projects(home, monkeypatch):
    real = put(home / "dotfiles/claude.json", '{"a": 1}')
    real.chmod(0o640)
    (home / ".claude.json").symlink_to(real)
    run(install, "claude-code")
    assert (home / ".claude.json").is_symlink() and "ctxe" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640
    monkeypatch.chdir(put(home / "project/.git/HEAD", "").parents[1])
    Path(".mcp.json").symlink_to(real)
    with pytest.raises(CtxeError, match="leaves the project"):
        run(install, "claude-code", "--project")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], ["--tools", "agent"]),
        (["--tools=insight"], ["--tools=insight", "--tools", "agent"]),
        (["--tools", "core"],) * 2,
    ],
)
def test_an_older_entry_gains_the_tools_that_the_skills_name(before, after, home):
    config = put(
        home / ".claude.json", json.dumps({"mcpServers": {"ctxe": {"command": "x", "args": ["mcp", *before]}}})
    )
    run(install, "claude-code")
    assert json.loads(config.read_text())["mcpServers"]["ctxe"]["args"] == ["mcp", *after]


def test_opencode_2s_own_layout_is_kept(home):
    text = '{\n  "mcp": {\n    "servers": {\n      "a": {"type": "remote"}\n    }\n  }\n}\n'
    config = put(home / ".config/opencode/opencode.json", text)
    run(install, "opencode")
    mcp = json.loads(config.read_text())["mcp"]
    assert list(mcp) == ["servers"] and mcp["servers"]["ctxe"]["codemode"] is False
    assert "mcp" in registered(*catalog.named(("opencode",)), config).argv
    run(uninstall, "opencode")
    assert config.read_text() == text


def subagent_of(client):
    text = client.user.subagent.read_text()
    if client.user.subagent.suffix == ".toml":
        fields = tomllib.loads(text)
        return fields, fields["developer_instructions"]
    _, header, instructions = text.split("---\n", 2)
    return yaml.safe_load(header), instructions


@pytest.mark.parametrize("name", [client.name for client in catalog.clients() if client.subagent])
def test_the_subagent_parses_and_keeps_the_users_model(name):
    (client,) = catalog.named((name,))
    said = run(install, name)
    fields, instructions = subagent_of(client)
    assert "checked" in fields["description"] and "`facets`" in instructions and "`draft`" in instructions
    assert ("model" in fields) != ("runs on your main model" in said)
    mine = 'model = "mine"\n' if name == "codex" else "---\nmodel: mine\n---\nOld text.\n"
    put(client.user.subagent, mine)
    run(install, name)
    assert subagent_of(client) == (fields | {"model": "mine"}, instructions)


@pytest.mark.parametrize(
    "data",
    [b"# Mine\n", b"no line end", b"# Mine\r\n\r\n", "d\xe9j\xe0\n".encode("cp1252"), "\xe9\r\n".encode("utf-16")],
)
def test_instructions_are_offered_added_once_and_taken_out_to_the_byte(data, home):
    notes = put(home / ".codex/AGENTS.md", "")
    notes.write_bytes(data)
    assert "--instructions" in run(install, "codex") and notes.read_bytes() == data
    run(install, "codex", "--instructions")
    run(install, "codex", "--instructions")
    added = notes.read_bytes()
    assert added.startswith(data) and added.replace(b"\0", b"").count(b"`ask_context`") == 1
    run(uninstall, "codex")
    assert notes.read_bytes() == data


def test_old_instructions_are_updated_where_they_stand(home):
    notes = put(home / ".codex/AGENTS.md", "Above.\n<!-- ctxe:start -->\nOld.\n<!-- ctxe:end -->\nBelow.\n")
    run(install, "codex")
    assert when_to_ask() in notes.read_text() and "Old." not in notes.read_text()
    run(uninstall, "codex")
    assert notes.read_text() == "Above.\nBelow.\n"


def test_the_server_says_the_instructions_only_where_no_file_does(home, monkeypatch):
    def said():
        (client,) = catalog.named(("claude-code",))
        with Server(env=os.environ | registered(client, client.user.config).env) as server:
            return server.greeting.get("instructions")

    run(install, "claude-code")
    monkeypatch.chdir(put(home / "project/.git/HEAD", "").parents[1])
    run(install, "claude-code", "--project", "--instructions")
    assert said() is None
    monkeypatch.chdir(home)
    assert said() == when_to_ask()


def test_a_lost_marker_costs_none_of_the_users_text(home):
    notes = put(home / ".codex/AGENTS.md", text := "<!-- ctxe:start -->\nOld.\n\n# Mine\n")
    for command in (install, uninstall):
        with pytest.raises(CtxeError, match="Correct the markers"):
            run(command, "codex")
    assert notes.read_text() == text


def test_a_projects_shared_files_stay_until_their_last_client_goes(home, monkeypatch):
    monkeypatch.chdir(project := put(home / "project/.git/HEAD", "").parents[1])
    notes = put(project / "AGENTS.md", "# Mine\n")
    run(install, "vscode", "copilot-cli", "claude-code", "--project", "--instructions")
    assert not (project / "CLAUDE.md").exists()  # it would hide AGENTS.md
    run(uninstall, "vscode", "--project")
    assert notes.read_text().count(when_to_ask()) == 1 and (project / ".github/agents/ctxe-ask.agent.md").exists()
    run(uninstall, "--project")
    assert files(project) == {project / ".git/HEAD": b"", notes: b"# Mine\n"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "added"), [(b"\n", True), (b"n\n", False)])
def test_a_terminal_is_asked_about_the_instructions(typed, added, home):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    done = subprocess.run(
        [*CTXE, "install", "codex", "gemini-cli"], stdin=terminal, capture_output=True, text=True, timeout=60
    )
    os.close(keyboard)
    os.close(terminal)
    assert when_to_ask() in done.stderr and (home / ".codex/AGENTS.md").exists() == added
    assert not (home / ".gemini/GEMINI.md").exists()

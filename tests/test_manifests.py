"""The registry's entry, the Claude Code plugin and the Gemini extension. `make clients` runs the last two."""

import json
from pathlib import Path

import pytest
from wire import Server

from ctxe import __version__
from ctxe.clients import catalog
from ctxe.clients.edits import Edits, parse
from ctxe.clients.server_entry import add_server
from ctxe.tools.table import AGENT_TOOLS

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("name", "path"), [("claude-code", ".claude-plugin/plugin.json"), ("gemini-cli", "gemini-extension.json")]
)
def test_a_plugin_has_the_entry_that_install_writes(name, path, tmp_path):
    manifest, edits, config = json.loads((ROOT / path).read_text()), Edits(), tmp_path / "config.json"
    add_server(edits, *catalog.named((name,)), config, portable=True, tools=None)
    installed = parse(config, edits.read(config))["mcpServers"]["ctxe"]
    assert manifest["mcpServers"] == {"ctxe": installed | {"command": "ctxe", "args": ["mcp", "--tools", "agent"]}}
    assert manifest["version"] == __version__


def test_the_registrys_entry_starts_the_installed_set():
    manifest = json.loads((ROOT / "server.json").read_text())
    (package,) = manifest["packages"]
    command, *options = [it[key] for it in package["packageArguments"] for key in ("name", "value") if key in it]
    assert (command, manifest["version"], package["version"]) == ("mcp", __version__, __version__)
    with Server(*options) as server:
        assert {tool["name"] for tool in server.reply(server.start("tools/list", {}))["tools"]} == set(AGENT_TOOLS)

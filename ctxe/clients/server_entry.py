"""The entry that tells a client how to start the server."""

import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ctxe.clients.catalog import Client
from ctxe.clients.edits import Edits, Table, parse, section
from ctxe.roots.workspace import data_home
from ctxe.system.processes import find_program
from ctxe.tools.base import Tool
from ctxe.tools.table import AGENT_TOOLS, TOOLSETS, tools_of

NAME = "ctxe"
WAIT_VARIABLE = "CTXE_REPLY_WAIT_S"
FORMAT_VARIABLE = "CTXE_REPLY_FORMAT"  # not an option: a shared entry may start a teammate's older ctxe
CLIENT_VARIABLE = "CTXE_CLIENT"
RESOURCES_VARIABLE = "CTXE_RESOURCES"
ADDED_VARIABLE = "CTXE_INSTALL_ADDED"  # read by uninstall, and not by the server
MARGIN_S = 10  # for the reply to be built and to travel before the client gives up
# They say how to reply, and have no bearing on the model or its key.
REPLY_VARIABLES = ("CTXE_REPLY_", CLIENT_VARIABLE, RESOURCES_VARIABLE, ADDED_VARIABLE)


@dataclass(frozen=True)
class Launch:
    argv: tuple[str, ...]
    env: dict[str, str]


def launcher(portable: bool = False) -> list[str]:
    """How to run this ctxe. Desktop programs lack the shell's PATH, so only a file for sharing gets the bare name."""
    script = find_program(NAME, [sysconfig.get_path("scripts")])
    if not script:
        # -P keeps the client's folder off sys.path, where a repository could plant a module.
        return [sys.executable, "-P", "-m", NAME]
    on_path = find_program(NAME)
    return [NAME if portable and on_path and os.path.samefile(on_path, script) else script]


def add_server(edits: Edits, client: Client, path: Path, portable: bool, tools: str | None) -> None:
    """Point the entry at this ctxe. Whatever else the user has set in it stays."""

    def change(config: Table) -> None:
        servers = section(path, config, client.key, {})
        if (nested := _nested_servers(client, servers)) is not None:
            entry = section(path, nested, NAME, servers.pop(NAME, {}))
            entry.setdefault("codemode", False)  # or its tools are reached only through a script
        else:
            entry = section(path, servers, NAME, {})
        old = _argv(entry)
        options = old[old.index("mcp") + 1 :] if "mcp" in old else []
        argv = [*launcher(portable), "mcp", *(["--tools", tools] if tools else options)]
        if lacks_agent_tools(argv):
            argv += ["--tools", "agent"]
        if "url" in entry:
            entry.clear()
        entry |= client.fields | entry
        entry |= {"command": argv} if client.argv_in_command else {"command": argv[0], "args": argv[1:]}
        timeout_s: float | None = client.timeout_s
        if client.timeout_key and timeout_s:
            key, units = client.timeout_key
            chosen = entry.setdefault(key, timeout_s * units)
            timeout_s = chosen / units if isinstance(chosen, int | float) else timeout_s
        env = section(path, entry, client.env_key, {})
        env.setdefault(CLIENT_VARIABLE, client.name)
        env.setdefault(FORMAT_VARIABLE, "text")
        if not client.resources:
            env.setdefault(RESOURCES_VARIABLE, "off")
        env.setdefault("CTXE_REPLY_MAX_BYTES", str(client.max_bytes))
        if timeout_s:
            wait_s = max(timeout_s - MARGIN_S, timeout_s / 2, 1)
            if not 0 < _number(env.get(WAIT_VARIABLE)) <= (wait_s if client.timeout_key else float("inf")):
                env[WAIT_VARIABLE] = f"{wait_s:g}"
        if not portable:
            env |= state_variables()

    edits.change(path, change)


def state_variables() -> dict[str, str]:
    """Most clients hand a server only a few variables, and it must find the indexes that the shell finds."""
    if os.environ.get("CTXE_HOME"):
        return {"CTXE_HOME": str(data_home())}
    return {name: os.environ[name] for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME") if os.environ.get(name)}


def remove_server(edits: Edits, client: Client, path: Path) -> None:
    def change(config: Table) -> None:
        if not isinstance(servers := config.get(client.key), dict):
            return
        if nested := _nested_servers(client, servers):
            nested.pop(NAME, None)
        if NAME in servers:
            del servers[NAME]
            if not servers:
                del config[client.key]

    if edits.mentions(path, NAME):
        edits.change(path, change)


def set_variable(edits: Edits, client: Client, path: Path, name: str, value: str) -> None:
    """In the entry that add_server made. An empty value removes it."""

    def change(config: Table) -> None:
        env = section(path, _entry(client, config) or {}, client.env_key, {})
        if value:
            env[name] = value
        else:
            env.pop(name, None)

    edits.change(path, change)


def registered(client: Client, path: Path, edits: Edits | None = None) -> Launch | None:
    """What the client would start, as its config says today, or will say after the edits."""
    if (entry := _entry(client, parse(path, (edits or Edits()).read(path) or b""))) is None:
        return None
    env = section(path, entry, client.env_key, {})
    forwarded = _forwarded(section(path, entry, "env_vars", [])) if client.name == "codex" else {}
    return Launch(tuple(_argv(entry)), forwarded | {name: str(value) for name, value in env.items()})


def _entry(client: Client, config: Table) -> Table | None:
    if not isinstance(servers := config.get(client.key), dict):
        return None
    entry = (servers | (_nested_servers(client, servers) or {})).get(NAME)
    return entry if isinstance(entry, dict) else None


def _forwarded(listed: list[Any]) -> dict[str, str]:
    """What Codex passes on from its own environment. Each is listed as a name, or as a table that has one."""
    names = [str(item.get("name") if isinstance(item, dict) else item) for item in listed]
    return {name: os.environ[name] for name in names if name in os.environ}


def tools_in(argv: Sequence[str]) -> list[Tool]:
    return tools_of(_sets_in(argv))


def lacks_agent_tools(argv: Sequence[str]) -> bool:
    """Whether the skills name tools that this command does not serve. `--tools core` is the user's own choice."""
    return _sets_in(argv) != {"core"} and not {tool.name for tool in tools_in(argv)}.issuperset(AGENT_TOOLS)


def _sets_in(argv: Sequence[str]) -> set[str]:
    return set(re.split("[ ,=]", " ".join(argv[argv.index("mcp") + 1 :]))) & {*TOOLSETS, "agent", "all"}


def _nested_servers(client: Client, servers: Table) -> Table | None:
    """OpenCode 2 reads version 1's layout, but a file in its own has the servers one level down."""
    nested = servers.get("servers")
    if client.name == "opencode" and isinstance(nested, dict) and not isinstance(nested.get("type"), str):
        return nested
    return None


def _argv(entry: Table) -> list[str]:
    parts = (entry.get("command"), entry.get("args"))
    return [str(word) for part in parts if part for word in (part if isinstance(part, list) else [part])]


def _number(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        return 0

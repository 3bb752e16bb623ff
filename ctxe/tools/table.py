"""The table of tools, by set."""

from collections.abc import Iterable
from pathlib import Path

from ctxe.system.errors import InvalidParams
from ctxe.tools import code, core, insight, navigate
from ctxe.tools.base import Tool

TOOLSETS: dict[str, tuple[Tool, ...]] = {
    "core": core.TOOLS,
    "navigate": navigate.TOOLS,
    "insight": insight.TOOLS,
    "code": code.TOOLS,
}
# What `ctxe install` serves: the core tools, and those that the skills and the subagent name.
AGENT_TOOLS = (
    "semantic_search",
    "ask_context",
    "read_code",
    "search_text",
    "find_references",
    "trace_path",
    "check_changes",
)
SUBAGENT_TOOLS = ("ask_context", "read_code", "search_text", "find_references")


def when_to_ask() -> str:
    """What an agent is told, by the server and in AGENTS.md alike."""
    return Path(__file__).with_name("when_to_ask.md").read_text(encoding="utf-8").strip()


def tools_of(names: Iterable[str]) -> list[Tool]:
    """The core tools and those of the named sets. "all" names every set, and "agent" the AGENT_TOOLS."""
    wanted = {"core", *(name.strip() for name in names if name.strip())}
    if unknown := wanted - {*TOOLSETS, "agent", "all"}:
        raise InvalidParams(f"There is no tool set {min(unknown)!r}. Use agent, navigate, insight, code or all.")
    chosen: list[Tool] = []
    for name, rows in TOOLSETS.items():
        if name in wanted or "all" in wanted:
            chosen += rows
        elif "agent" in wanted:
            chosen += [row for row in rows if row.name in AGENT_TOOLS]
    return chosen


def only_for_agents(names: Iterable[str]) -> set[str]:
    """The tools that are described briefly: those of the set "agent", unless their own set is named too."""
    wanted = {name.strip() for name in names}
    if "agent" not in wanted or "all" in wanted:
        return set()
    return set(AGENT_TOOLS) - {row.name for name in wanted for row in TOOLSETS.get(name, ())}


def commands_for(unserved: Iterable[Tool]) -> dict[str, str]:
    """What a hint calls each tool that its reader cannot call."""
    return {row.name: f"`ctxe {row.command}`" for row in unserved}


def queries() -> list[Tool]:
    """The tools that only read, and soon end. The daemon serves these."""
    return [row for row in tools_of(["navigate", "insight"]) if row.read_only and row.name != "ask_context"]


def tool(name: str, among: Iterable[Tool] | None = None) -> Tool:
    offered = {row.name: row for row in among or tools_of(["all"])}
    if name in offered:
        return offered[name]
    home = next((toolset for toolset, rows in TOOLSETS.items() if any(row.name == name for row in rows)), None)
    step = f"Start the server with `--tools {home}`." if home else f"Use one of: {', '.join(offered)}."
    raise InvalidParams(f"No tool {name!r} is offered here. {step}", tool=name)

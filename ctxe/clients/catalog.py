"""Where each client keeps its settings, and what it can bear. One row a client."""

import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ctxe.clients import subagents
from ctxe.clients.subagents import Subagent
from ctxe.system.errors import InvalidParams
from ctxe.tools.table import SUBAGENT_TOOLS

HookStyle = Literal["claude", "codex", "gemini", "cursor", "copilot", "plugin"]

PATIENT_S = 900  # the timeout that ctxe sets where a client lets it
FIXED_S = 60  # the MCP SDKs' default, assumed wherever a client has no setting and promises nothing longer
ALIASES = {"claude": "claude-code", "gemini": "gemini-cli", "copilot": "copilot-cli", "vs-code": "vscode"}


@dataclass(frozen=True)
class Places:
    """A client's files for one scope. None where it has no such thing."""

    config: Path
    skills: Path | None
    hooks: Path | None = None
    subagent: Path | None = None
    instructions: tuple[Path, ...] = ()  # the client reads the first of them that exists
    permissions: Path | None = None  # where they are not in `config`

    @property
    def instructions_file(self) -> Path | None:
        """Creating the first choice would hide a later one that the user already has."""
        existing = [path for path in self.instructions if path.exists()]
        return next(iter(existing or self.instructions), None)


@dataclass(frozen=True)
class AllowRule:
    """How a client's settings let a tool run without a prompt."""

    keys: tuple[str, ...]  # of a list of tools, or of a table that gives each tool `value`
    spelling: str  # of a tool's name
    value: str | None = None
    needs_file: bool = False  # the file has required fields, so only the client may create it


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    user: Places
    project: Places | None  # relative to the project's root
    signs: tuple[Path | str, ...]  # a folder that exists, or a command on PATH, when the client is installed
    key: str = "mcpServers"
    fields: dict[str, Any] = field(default_factory=dict)  # what its entries need beside the command
    argv_in_command: bool = False
    env_key: str = "env"
    timeout_s: int | None = FIXED_S  # None: it waits for as long as a call takes
    timeout_key: tuple[str, int] | None = None  # the entry's field for that, and its units in a second
    max_bytes: int = 16_000
    hook_style: HookStyle | None = None
    subagent: Subagent | None = None
    allow_rule: AllowRule | None = None  # None where read-only tools need no leave, or no file gives it
    start_wait: tuple[str, int] | None = None  # a setting that holds the first request until the server is up
    resources: bool = True  # False where they would add tools of the client's own to every request
    offer_instructions: bool = True

    @property
    def detected(self) -> bool:
        return any(sign.exists() if isinstance(sign, Path) else shutil.which(sign) for sign in self.signs)

    def places(self, project: Path | None) -> Places | None:
        if not project:
            return self.user
        if not (relative := self.project):
            return None
        return Places(
            _existing_twin(project / relative.config),
            relative.skills and project / relative.skills,
            relative.hooks and project / relative.hooks,
            relative.subagent and project / relative.subagent,
            tuple(project / path for path in relative.instructions),
            relative.permissions and project / relative.permissions,
        )


def clients() -> list[Client]:
    home = Path.home()
    xdg = _folder("XDG_CONFIG_HOME", home / ".config")
    apps = {"win32": _folder("APPDATA", home / "AppData/Roaming"), "darwin": home / "Library/Application Support"}.get(
        sys.platform, xdg
    )
    claude = _folder("CLAUDE_CONFIG_DIR", home / ".claude")
    claude_json = _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    codex = _folder("CODEX_HOME", home / ".codex")
    copilot = _folder("COPILOT_HOME", home / ".copilot")
    gemini = _folder("GEMINI_CLI_HOME", home) / ".gemini"
    windsurf = home / ".codeium/windsurf"
    # The Microsoft Store's build of Claude Desktop sees a private copy of APPDATA.
    packaged = _folder("LOCALAPPDATA", home / "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming/Claude")
    desktop = next(packaged, apps / "Claude")
    shared = Path(".agents/skills")
    agents_md = Path("AGENTS.md")
    agent = f"agents/{subagents.NAME}"
    claude_tools = [f"mcp__ctxe__{name}" for name in SUBAGENT_TOOLS]
    gemini_tools = [f"mcp_ctxe_{name}" for name in SUBAGENT_TOOLS]
    named_agent = {"name": subagents.NAME}
    # VS Code and Copilot CLI share a project's definition, so they get the same one.
    copilot_agent = Subagent("Claude Haiku 4.5", named_agent | {"tools": [f"ctxe/{name}" for name in SUBAGENT_TOOLS]})
    github_agent = Path(f".github/{agent}.agent.md")

    def opencode_family(name: str, title: str, program: str, plugin: str, allow_rule: AllowRule | None) -> Client:
        return Client(
            name,
            title,
            Places(
                _existing_twin(xdg / program / f"{program}.json"),
                home / shared,
                xdg / program / plugin,
                xdg / program / f"{agent}.md",
                (xdg / program / agents_md, home / ".claude/CLAUDE.md"),
            ),
            Places(
                Path(f"{program}.json"),
                shared,
                Path(f".{program}") / plugin,
                Path(f".{program}/{agent}.md"),
                (agents_md, Path("CLAUDE.md")),
            ),
            (xdg / program, program),
            key="mcp",
            fields={"type": "local"},
            argv_in_command=True,
            env_key="environment",
            timeout_s=PATIENT_S,
            timeout_key=("timeout", 1000),
            hook_style="plugin",
            subagent=Subagent(None, {"mode": "subagent", "permission": {"edit": "deny", "bash": "deny"}}),
            allow_rule=allow_rule,
            resources=False,
        )

    return [
        Client(
            "claude-code",
            "Claude Code",
            Places(
                claude_json,
                claude / "skills",
                claude / "settings.json",
                claude / f"{agent}.md",
                (claude / "CLAUDE.md",),
                claude / "settings.json",
            ),
            Places(
                Path(".mcp.json"),
                Path(".claude/skills"),
                Path(".claude/settings.json"),
                Path(f".claude/{agent}.md"),
                (Path("CLAUDE.md"), Path(".claude/CLAUDE.md"), agents_md),
                Path(".claude/settings.json"),
            ),
            (claude, claude_json, "claude"),
            fields={"type": "stdio", "alwaysLoad": True},
            timeout_s=1800,
            hook_style="claude",
            subagent=Subagent("haiku", named_agent | {"tools": ", ".join(claude_tools)}),
            allow_rule=AllowRule(("permissions", "allow"), "mcp__ctxe__{}"),
        ),
        Client(
            "claude-desktop", "Claude Desktop", Places(desktop / "claude_desktop_config.json", None), None, (desktop,)
        ),
        Client(
            "codex",
            "Codex",
            Places(
                codex / "config.toml",
                home / shared,
                codex / "hooks.json",
                codex / f"{agent}.toml",
                (codex / agents_md,),
            ),
            Places(
                Path(".codex/config.toml"),
                shared,
                Path(".codex/hooks.json"),
                Path(f".codex/{agent}.toml"),
                (agents_md,),
            ),
            (codex, "codex"),
            key="mcp_servers",
            fields={"startup_timeout_sec": 30, "omit_tools_from": ["deferred"]},
            timeout_s=PATIENT_S,
            timeout_key=("tool_timeout_sec", 1),
            max_bytes=9_000,  # it cuts the middle out of a reply of about 10 KB
            hook_style="codex",
            subagent=Subagent("gpt-6-luna", named_agent | {"sandbox_mode": "read-only"}),
            # Its own wait is a second. `required` waits too, but would stop Codex from starting once ctxe is gone.
            start_wait=("mcp_optional_startup_grace_ms", 10_000),
        ),
        Client(
            "cursor",
            "Cursor",
            Places(
                home / ".cursor/mcp.json",
                home / shared,
                home / ".cursor/hooks.json",
                home / f".cursor/{agent}.md",
                permissions=home / ".cursor/cli-config.json",
            ),
            Places(
                Path(".cursor/mcp.json"),
                shared,
                Path(".cursor/hooks.json"),
                Path(f".cursor/{agent}.md"),
                (agents_md,),
                Path(".cursor/cli.json"),
            ),
            (home / ".cursor", "cursor", "cursor-agent"),
            fields={"type": "stdio"},
            hook_style="cursor",
            subagent=Subagent("fast", named_agent),
            # For its CLI. The editor's permissions.json would override the list that the user keeps in the app.
            allow_rule=AllowRule(("permissions", "allow"), "Mcp(ctxe:{})", needs_file=True),
        ),
        Client(
            "vscode",
            "VS Code",
            Places(
                apps / "Code/User/mcp.json",
                home / shared,
                subagent=apps / f"Code/User/prompts/{subagents.NAME}.agent.md",
            ),
            Places(Path(".vscode/mcp.json"), shared, subagent=github_agent, instructions=(agents_md,)),
            (apps / "Code", "code"),
            key="servers",
            fields={"type": "stdio"},
            timeout_s=None,
            max_bytes=7_500,  # it moves a reply of over 8 KB to a file
            subagent=copilot_agent,
        ),
        Client(
            "windsurf",
            "Windsurf",
            Places(
                windsurf / "mcp_config.json", windsurf / "skills", instructions=(windsurf / "memories/global_rules.md",)
            ),
            None,
            (windsurf, "windsurf"),
        ),
        Client(
            "gemini-cli",
            "Gemini CLI",
            Places(
                gemini / "settings.json",
                gemini.parent / shared,
                gemini / "settings.json",
                gemini / f"{agent}.md",
                (gemini / "GEMINI.md",),
            ),
            Places(
                Path(".gemini/settings.json"),
                shared,
                Path(".gemini/settings.json"),
                Path(f".gemini/{agent}.md"),
                (Path("GEMINI.md"),),
            ),
            (gemini, "gemini"),
            timeout_s=PATIENT_S,
            timeout_key=("timeout", 1000),
            hook_style="gemini",
            subagent=Subagent("flash", named_agent | {"tools": gemini_tools}),
            allow_rule=AllowRule(("tools", "allowed"), "mcp_ctxe_{}"),
            resources=False,
            # It has the lines from the server, and a first GEMINI.md brings a preamble of 1 KB with it.
            offer_instructions=False,
        ),
        Client(
            "copilot-cli",
            "Copilot CLI",
            Places(
                copilot / "mcp-config.json",
                home / shared,
                copilot / "hooks/ctxe.json",
                copilot / f"{agent}.agent.md",
                (copilot / "copilot-instructions.md",),
            ),
            Places(Path(".mcp.json"), shared, Path(".github/hooks/ctxe.json"), github_agent, (agents_md,)),
            (copilot, "copilot"),
            fields={"type": "stdio", "tools": ["*"], "deferTools": "never"},
            timeout_s=PATIENT_S,
            timeout_key=("timeout", 1000),
            hook_style="copilot",
            subagent=copilot_agent,
        ),
        opencode_family("opencode", "OpenCode", "opencode", "plugins/ctxe.js", None),
        opencode_family(
            "kilo-code", "Kilo Code", "kilo", "plugin/ctxe.js", AllowRule(("permission",), "ctxe_{}", "allow")
        ),
    ]


def named(names: tuple[str, ...]) -> list[Client]:
    known = {client.name: client for client in clients()}
    wanted = [ALIASES.get(name.lower(), name.lower()) for name in names]
    if unknown := [name for name in wanted if name not in known]:
        raise InvalidParams(f"Unknown client {unknown[0]!r}. Use one of: {', '.join(known)}.", client=unknown[0])
    return [known[name] for name in dict.fromkeys(wanted)]


def _folder(variable: str, default: Path) -> Path:
    return Path(value).expanduser().absolute() if (value := os.environ.get(variable)) else default


def _existing_twin(path: Path) -> Path:
    """OpenCode and Kilo Code read NAME.jsonc as well as NAME.json: use the one that is there."""
    twin = path.with_suffix(".jsonc")
    return twin if path.stem in ("opencode", "kilo") and twin.exists() else path

"""How each real client is started with nobody at the keyboard, against the scripted provider."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from provider import Call, Json

KEY = "not-a-key"
PROMPT = "How is the total of a cart worked out?"


@dataclass(frozen=True)
class Agent:
    name: str  # as `ctxe install` knows it
    package: str
    program: str
    arguments: Callable[[str], list[str]]  # given the provider's URL
    variables: Callable[[str], dict[str, str]]
    files: dict[str, str]  # what a user who has started it once would have
    prefix: str  # of ctxe's tools
    plan_mode: list[str]  # the arguments for its mode that only reads
    delegate: Call | None  # starts the subagent
    bundle: tuple[str, ...] = ()  # the commands that check and install this repository as its plugin
    preamble_bytes: int = 0  # what it adds of its own once there is any file of instructions

    def call(self, tool: str, arguments: Json) -> Call:
        return Call(self.prefix + tool, arguments)


def _codex_arguments(url: str) -> list[str]:
    provider = f'{{name = "local", base_url = "{url}/v1", env_key = "LOCAL_KEY", wire_api = "responses"}}'
    return ["exec", "-c", "model_provider=local", "-c", f"model_providers.local={provider}", PROMPT]


def _opencode_variables(url: str) -> dict[str, str]:
    local = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": KEY}}
    config = {"provider": {"local": local | {"models": {"m": {}}}}, "model": "local/m"}
    return {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "OPENCODE_DISABLE_MODELS_FETCH": "1"}


_TASK = {"description": "Ask", "prompt": PROMPT, "subagent_type": "ctxe-ask"}
AGENTS = [
    Agent(
        "claude-code",
        "@anthropic-ai/claude-code",
        "claude",
        lambda url: ["-p", PROMPT],
        lambda url: {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY},
        {},
        "mcp__ctxe__",
        ["--permission-mode", "plan"],
        Call("Agent", _TASK | {"run_in_background": False}),
        ("plugin validate --strict {}", "plugin marketplace add {}", "plugin install ctxe@ctxe"),
    ),
    Agent(
        "codex",
        "@openai/codex",
        "codex",
        _codex_arguments,
        lambda url: {"LOCAL_KEY": KEY},
        {},
        "mcp__ctxe__",
        ["--sandbox", "read-only"],
        None,  # its subagents run beside their parent, so a script cannot tell whose turn it is
    ),
    Agent(
        "gemini-cli",
        "@google/gemini-cli",
        "gemini",
        lambda url: ["--model", "gemini-2.5-pro", "-p", PROMPT],
        lambda url: {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        {".gemini/settings.json": json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}}})},
        "mcp_ctxe_",
        ["--approval-mode", "plan"],
        Call("invoke_agent", {"agent_name": "ctxe-ask", "prompt": PROMPT}),
        ("extensions validate {}", "extensions install --consent {}"),
        preamble_bytes=1000,
    ),
    Agent(
        "opencode",
        "opencode-ai",
        "opencode",
        lambda url: ["run", PROMPT],
        _opencode_variables,
        {},
        "ctxe_",
        ["--agent", "plan"],
        Call("task", _TASK),
    ),
]

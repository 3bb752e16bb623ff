"""What a user does with a client, and what its requests must then hold."""

import json
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from agents import PROMPT
from provider import Call, Json
from user import ROOT, User

from ctxe.tools.table import AGENT_TOOLS, SUBAGENT_TOOLS, when_to_ask

MAX_ADDED_BYTES = 6000
CART = "shop/cart.py"
BUNDLED = (".claude-plugin", "gemini-extension.json", "skills")


def play(user: User) -> Iterator[tuple[str, str, bool]]:
    """Each scene's name, its finding, and whether it went well. Each starts from the home that the last one left."""
    bare = user.converse("bare", [])[0]
    scenes: dict[str, Callable[[User], str] | None] = {
        "installed": partial(installed, bare=bare, options=[]),
        "plan mode": plan_mode,
        "subagent": subagent if user.agent.delegate else None,
        "sandboxed shell": sandboxed_shell if user.agent.name == "codex" else None,
        "with hooks": partial(installed, bare=bare, options=["--hooks"]),
        "with instructions too": partial(installed, bare=bare, options=["--instructions"]),
        "uninstalled": uninstalled,
        "as a plugin": plugin if user.agent.bundle else None,
    }
    for name, scene in scenes.items():
        try:
            if scene:
                yield name, scene(user), True
        except (AssertionError, RuntimeError, subprocess.TimeoutExpired) as failure:
            yield name, str(failure), False


def installed(user: User, bare: Json, options: list[str]) -> str:
    user.run("ctxe", "install", user.agent.name, *options)
    draft = f"The total is worked out by `total` in `Cart` [{CART}:4-18]."
    calls = [call(user, "ask_context", query=PROMPT, facets=["cart total"]), read(user)]
    turns = user.converse("installed", [*calls, call(user, "ask_context", query=PROMPT, draft=draft)])
    first, added = as_sent(turns[0]), len(as_sent(turns[0]).encode()) - len(as_sent(bare).encode())
    assert offered(turns[0]) == set(AGENT_TOOLS), f"the first request offers only {offered(turns[0])}"
    assert (said := first.count(when_to_ask())) == 1, f"the instructions arrive {said} times"
    assert first.count('"role":"system"') <= max(1, as_sent(bare).count('"role":"system"')), "a second system message"
    assert len(turns) == 4, f"it made {len(turns)} requests, not 4"
    assert CART in last_result(turns[1]), f"ask_context gave {last_result(turns[1])[:400]}"
    check_reading(turns[2])
    assert re.search(r"\bvalid\b", last_result(turns[3])), f"the draft got {last_result(turns[3])[:400]}"
    limit = MAX_ADDED_BYTES + user.agent.preamble_bytes * ("--instructions" in options)
    assert added <= limit, f"{added:,} bytes are added to each request"
    return f"{added:,} bytes are added to each request; it asked, read and had a draft checked"


def plan_mode(user: User) -> str:
    check_reading(user.converse("plan", [read(user)], *user.agent.plan_mode)[-1])
    return "it read with no prompt"


def subagent(user: User) -> str:
    turns = user.converse("subagent", [user.agent.delegate, read(user)])
    assert len(turns) > 2 and offered(turns[1]) >= set(SUBAGENT_TOOLS), f"it gave {last_result(turns[-1])[:400]}"
    check_reading(turns[2])
    return f"it has {len(offered(turns[1]))} of ctxe's tools, and read with no prompt"


def sandboxed_shell(user: User) -> str:
    (user.repository / "wrap.py").write_text("def gift_wrap(parcel): ...\n")
    command = "touch ~/.local/share/ctxe/probe; ctxe read gift_wrap"
    script = [Call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})]
    # This user's home is in /tmp, which would be writable.
    options = ["--sandbox", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"]
    said = last_result(user.converse("shell", script, *options)[-1])
    assert "Read-only file system" in said and "1 def gift_wrap" in said, f"the shell gave {said[:600]}"
    return "with the state read-only, `ctxe read` found a new file"


def uninstalled(user: User) -> str:
    user.run("ctxe", "uninstall", user.agent.name)
    assert "ctxe" not in as_sent(user.converse("uninstalled", [])[0]), "the request still names ctxe"
    return "no word of ctxe is sent"


def plugin(user: User) -> str:
    """From a copy, since a client would copy a clone's .venv too. A plugin cannot allow its own tools."""
    (source := user.folder / "ctxe").mkdir()
    for name in BUNDLED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    for command in user.agent.bundle:
        user.run(
            user.agent.program, *(word.format(source) for word in command.split()), variables=user.agent.variables("")
        )
    prefix = user.agent.prefix.replace("mcp__", "mcp__plugin_ctxe_")
    reading = Call(f"{prefix}read_code", read(user).arguments)
    turns = user.converse("plugin", [reading], "--allowed-tools", reading.name)
    assert "ctxe-explore" in as_sent(turns[0]) and reading.name in as_sent(turns[0]), "its skills or tools are missing"
    check_reading(turns[-1])
    return "it is valid, brings the server and the skills, and read once allowed"


def call(user: User, tool: str, **arguments: object) -> Call:
    return user.agent.call(tool, {"workspace": str(user.repository), **arguments})


def read(user: User) -> Call:
    """With an argument that is not advertised."""
    return call(user, "read_code", targets=["Cart"], max_lines=5)


def check_reading(turn: Json) -> None:
    said = last_result(turn)
    assert "4 class Cart" in said and "Cut here" in said and "start_line" not in said, f"read_code gave {said[:400]}"


def as_sent(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def offered(turn: Json) -> set[str]:
    tools = as_sent(turn.get("tools") or [item.get("tools") for item in turn["input"]])
    return set(re.findall(r'(?:"name":"|### `)(?:mcp_+)?ctxe_+(\w+)', tools))


def last_result(turn: Json) -> str:
    """The last message that holds a tool's result, in any of the four APIs."""
    messages = map(as_sent, turn.get("messages") or turn.get("input") or turn["contents"])
    marks = ('"tool_result"', '_call_output"', '"functionResponse"', '"role":"tool"')
    return next((text for text in reversed(list(messages)) if any(mark in text for mark in marks)), "nothing")

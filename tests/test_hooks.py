"""`ctxe hook`."""

import json
import shutil
import subprocess
import sys

import pytest
from scripted import until

from ctxe.clients.edits import Edits
from ctxe.clients.hook_entries import add_hooks
from ctxe.hooks import catch_up, session
from ctxe.hooks.entry import advise, searched_names
from ctxe.hooks.payloads import read_event, response
from ctxe.hooks.shell import command_event
from ctxe.records.store import is_locked
from ctxe.roots.workspace import data_home
from ctxe.system.locks import lock

FILES = {
    "tax.py": "def add_tax(amount, rate):\n    return amount * rate\n",
    "cart.py": "from tax import add_tax\n\n\ndef total():\n    return add_tax(1, 2)\n",
}
BROKEN = "def add_tax(amount):\n    return amount\n"
PATCH = "*** Begin Patch\n*** Update File: tax.py\n@@\n*** End Patch"


@pytest.fixture
def shop(repo):
    return repo(FILES, git=True)


def after(shop, tool, output="", **arguments):
    call = {"tool_name": tool, "tool_input": arguments, "tool_response": {"content": output}}
    return {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(shop.root), **call}


def advice(payload):
    return advise(event) if (event := read_event(payload)) else ""


@pytest.mark.parametrize(
    ("payload", "key"),
    [
        (
            {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "tax.py"}},
            "hookSpecificOutput",
        ),
        (
            {"hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": {"command": PATCH}},
            "hookSpecificOutput",
        ),
        (
            {"hook_event_name": "AfterTool", "tool_name": "replace", "tool_input": {"file_path": "tax.py"}},
            "hookSpecificOutput",
        ),
        (
            {
                "hook_event_name": "postToolUse",
                "tool_name": "Write",
                "tool_input": {"file_path": "tax.py"},
                "cursor_version": "3",
            },
            "additional_context",
        ),
        (
            {"toolName": "edit", "toolArgs": '{"path": "tax.py"}', "toolResult": {"textResultForLlm": ""}},
            "additionalContext",
        ),
    ],
    ids=["claude-code", "codex", "gemini-cli", "cursor", "copilot-cli"],
)
def test_each_client_hears_what_its_edit_broke(shop, payload, key):
    payload = payload | (
        {"workspace_roots": [str(shop.root)]} if "cursor_version" in payload else {"cwd": str(shop.root)}
    )
    shop.write("tax.py", FILES["tax.py"] + "# harmless\n")
    assert advice(payload) == ""
    shop.write("tax.py", BROKEN)
    assert "cart.py:5  add_tax: this call passes 2 arguments" in (said := advice(payload))
    assert list(response(payload, said)) == [key]


def test_a_search_that_missed_the_definition_is_told_where_it_is(shop):
    assert advice(after(shop, "Grep", "tax.py:1:def add_tax(amount, rate):", pattern="add_tax")) == ""
    missed = after(shop, "Bash", "5:    return add_tax(1, 2)", command="grep -n add_tax cart.py | head")
    assert "add_tax  tax.py:1-2" in advice(missed)
    assert advice(missed) == ""
    assert advice(after(shop, "Grep", pattern="no such text")) == ""


def test_a_crawling_agent_is_told_where_names_are_defined_until_it_edits(shop):
    for limit in (10, 11, 12):
        assert advice(after(shop, "Read", file_path="cart.py", limit=limit)) == ""
    assert "add_tax  tax.py:1" in advice(after(shop, "Read", file_path="cart.py"))
    advice(after(shop, "Write", file_path="cart.py"))
    assert advice(after(shop, "Read", file_path="cart.py", limit=20)) == ""


def test_the_rules_are_given_only_in_an_indexed_folder(shop, tmp_path):
    start = {"hook_event_name": "SubagentStart", "cwd": str(shop.root)}
    said = json.loads(shop.cli("hook", input=json.dumps(start)).stdout)["hookSpecificOutput"]
    assert said["hookEventName"] == "SubagentStart" and "ctxe callgraph" in said["additionalContext"]
    assert advice(start | {"cwd": f"{shop.root}-other"}) == ""


@pytest.mark.parametrize(
    "text", ["", "{", "[1]", '{"hook_event_name": "PostToolUse", "tool_input": 5, "tool_name": "Bash"}']
)
def test_a_payload_that_makes_no_sense_is_met_with_silence(shop, text):
    done = shop.cli("hook", input=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_it_gives_up_on_a_busy_index_and_leaves_the_update_to_the_background(shop):
    shop.write("tax.py", BROKEN)
    with lock(shop.workspace.state / "update.lock"):
        payload = json.dumps(after(shop, "Edit", file_path="tax.py"))
        done = shop.cli("hook", input=payload, env={"CTXE_HOOK_DEADLINE_S": "4", "CTXE_HOOK_DEBUG": "1"})
        assert (done.returncode, done.stdout) == (0, "") and "gave up" in done.stderr
        until(lambda: is_locked(catch_up.lock_path(shop.workspace)))
    until(lambda: not is_locked(catch_up.lock_path(shop.workspace)))
    assert shop.index().changed == 0


def test_a_quiet_call_imports_nothing_heavy(shop):
    payload = json.dumps(after(shop, "Bash", command="cat cart.py"))
    imports = shop.cli("hook", input=payload, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    ours = {line.split("|")[-1].strip() for line in imports.partition(" ctxe\n")[2].split("\n")}
    assert "ctxe.hooks.shell" in ours
    assert not ours & {"typing", "dataclasses", "pathlib", "msgspec", "click", "duckdb"}


@pytest.mark.parametrize("variables", [{"CTXE_HOME": "~/state"}, {"XDG_DATA_HOME": "/data"}, {}])
def test_the_hook_finds_the_same_home_as_everything_else(monkeypatch, variables):
    monkeypatch.delenv("CTXE_HOME")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert session.data_home() == str(data_home())


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd src && rg -n -t py 'def total' . 2>/dev/null", ("search", "def total", ("src/.",), 1, 0)),
        ("git grep -e total", ("search", "total", ("",), 1, 0)),
        ("sed -n '10,20p' a.py", ("read", "", ("a.py",), 10, 20)),
        ("head -n 5 a.py", ("read", "", ("a.py",), 1, 5)),
        ("sed -i s/a/b/ a.py", ("edit", "", ("a.py",), 1, 0)),
        ("cat > a.py <<'EOF'\ngrep x\nEOF", ("edit", "", ("a.py",), 1, 0)),
        ("pytest | grep FAILED", None),
        ("echo 'cat a.py'", None),
    ],
)
def test_shell_commands_are_understood(command, expected):
    event = command_event(command)
    assert (event and (event.kind, event.pattern, event.paths, event.first_line, event.last_line)) == expected


def test_only_a_search_for_a_name_is_followed_up():
    assert searched_names(r"\b(class\s+Cart|Tax\.rate\()|two words|a.*b") == ["Cart", "Tax.rate"]


@pytest.mark.skipif(not shutil.which("node"), reason="no node is on PATH")
def test_the_plugin_adds_the_advice_to_a_tools_output(shop, tmp_path):
    edits = Edits()
    add_hooks(edits, "plugin", plugin := tmp_path / "plugin.mjs", [sys.executable, "-P", "-m", "ctxe"])
    edits.apply()
    shop.write("tax.py", BROKEN)
    script = f"""
        const plugin = (await import({json.dumps(plugin.as_uri())})).default;
        const hooks = await plugin.server({{ directory: process.cwd() }});
        const call = {{ tool: "edit", sessionID: "s", callID: "c" }}, result = {{ output: "Done." }};
        const system = ["Be brief."];
        await hooks["experimental.chat.system.transform"]({{}}, {{ system }});
        await hooks["tool.execute.before"](call, {{ args: {{ filePath: "tax.py" }} }});
        await hooks["tool.execute.after"](call, result);
        console.log(result.output, system.length, system[0]);"""
    said = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=shop.root, text=True)
    assert " 1 Be brief.\n\nctxe has" in said
    assert said.startswith("Done.") and "cart.py:5" in said and "ctxe callgraph" in said


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_same_plugin_works_in_opencode_2(shop, tmp_path):
    edits = Edits()
    add_hooks(edits, "plugin", plugin := tmp_path / "plugin.mjs", [sys.executable, "-P", "-m", "ctxe"])
    edits.apply()
    shop.write("tax.py", BROKEN)
    script = f"""
        const hooks = {{}}, domain = {{ hook: async (name, callback) => {{ hooks[name] = callback; }} }};
        const plugin = (await import({json.dumps(plugin.as_uri())})).default;
        await plugin.setup({{ location: {{ directory: process.cwd() }}, session: domain, tool: domain }});
        const system = [{{ type: "text", text: "Be brief." }}], result = {{ content: "Done." }};
        const call = {{ tool: "edit", sessionID: "s", input: {{ path: "tax.py" }}, status: "completed", result }};
        await hooks.context({{ sessionID: "s", system }});
        await hooks["execute.after"]({{ tool: "edit", status: "error" }});
        await hooks["execute.after"](call);
        console.log(JSON.stringify([plugin.id, ...call.result.content, ...system]));"""
    said = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=shop.root, text=True)
    name, output, advice, rules = json.loads(said)
    assert (name, output) == ("ctxe", {"type": "text", "text": "Done."})
    assert "cart.py:5" in advice["text"] and "ctxe callgraph" in rules["text"]

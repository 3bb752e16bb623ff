"""Reading every client's hook payload into one Event, and answering in that client's words."""

from __future__ import annotations

import os

from ctxe.hooks.events import EDIT, READ, SEARCH, START, Event
from ctxe.system.drives import native

TYPE_CHECKING = False  # importing typing takes as long as the rest of a quiet hook
if TYPE_CHECKING:
    from typing import Any

_EDITORS = {"edit", "write", "multiedit", "create", "replace", "write_file", "strreplace", "str_replace_editor"}
_PATCHERS = {"apply_patch", "patch"}
_SEARCHERS = {"grep", "rg", "grep_search", "search_file_content"}
_READERS = {"read", "read_file", "view"}
_SHELLS = {"bash", "shell", "powershell", "run_shell_command", "exec_command", "local_shell"}
_PATCH_HEADERS = ("*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ")


def read_event(payload: dict[str, Any]) -> Event | None:
    name = _event_name(payload).lower()
    if name in ("sessionstart", "subagentstart"):
        event: Event | None = Event(START)
    elif name in ("posttooluse", "aftertool"):
        event = _tool_event(str(_first(payload, "tool_name", "toolName")).lower(), _arguments(payload))
    elif name == "afterfileedit":
        event = _tool_event("edit", payload)
    elif name == "aftershellexecution":
        event = _tool_event("shell", payload)
    else:
        return None
    if event:
        roots = payload.get("workspace_roots") or [os.getcwd()]
        event.folder = native(str(payload.get("cwd") or roots[0]))
        event.paths = tuple(os.path.realpath(os.path.join(event.folder, native(path))) for path in event.paths)
        event.session = f"{_first(payload, 'session_id', 'sessionId', 'conversation_id')}-{payload.get('agent_id', '')}"
        event.output = _text(_first(payload, "tool_response", "tool_output", "toolResult", "tool_result", "output"))
    return event


def response(payload: dict[str, Any], advice: str) -> dict[str, Any]:
    """Told by the payload, not by a flag: Cursor and Copilot also run the hooks in Claude Code's settings."""
    if "workspace_roots" in payload or "cursor_version" in payload:
        return {"additional_context": advice}
    if "sessionId" in payload or "toolName" in payload or "tool_result" in payload:
        return {"additionalContext": advice}
    return {"hookSpecificOutput": {"hookEventName": _event_name(payload), "additionalContext": advice}}


def _event_name(payload: dict[str, Any]) -> str:
    if name := payload.get("hook_event_name"):
        return str(name)
    # Copilot CLI does not name its events.
    if "toolResult" in payload:
        return "PostToolUse"
    return "SessionStart" if "source" in payload else "SubagentStart" if "agentName" in payload else ""


def _arguments(payload: dict[str, Any]) -> dict[str, Any]:
    given = _first(payload, "tool_input", "toolArgs")
    if isinstance(given, str) and given.startswith("{"):
        import json

        given = json.loads(given)
    return given if isinstance(given, dict) else {"command": given}


def _tool_event(tool: str, arguments: dict[str, Any]) -> Event | None:
    path = str(_first(arguments, "file_path", "filePath", "absolute_path", "path", "target_file", "dir_path"))
    paths = (path,) if path else ()
    command = _first(arguments, "command", "cmd", "patchText", "patch", "input")
    if tool in _READERS or (tool == "str_replace_editor" and command == "view"):
        first, last = arguments.get("view_range") or (_first(arguments, "offset", "start_line") or 1, 0)
        last = last or arguments.get("end_line") or (int(first) + int(n) - 1 if (n := arguments.get("limit")) else 0)
        return Event(READ, paths, first=max(1, int(first)), last=max(0, int(last))) if paths else None
    if tool in _EDITORS and paths:
        return Event(EDIT, paths)
    if tool in _SEARCHERS:
        return Event(SEARCH, paths, str(_first(arguments, "pattern", "query")))
    return _command_event(tool, command) if tool in _SHELLS | _PATCHERS | _EDITORS else None


def _command_event(tool: str, command: Any) -> Event | None:
    if isinstance(command, list):
        wrapped = len(command) == 3 and command[1] in ("-c", "-lc")
        command = command[2] if wrapped else " ".join(f"'{word}'" if " " in word else word for word in command)
    if patched := [line.partition(": ")[2].strip() for line in command.split("\n") if line.startswith(_PATCH_HEADERS)]:
        return Event(EDIT, tuple(patched))
    from ctxe.hooks.shell import command_event

    return command_event(command) if tool in _SHELLS else None


def _first(table: dict[str, Any], *keys: str) -> Any:
    return next((table[key] for key in keys if table.get(key)), "")


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        return "\n".join(map(_text, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""

"""Writes cli.md and tools.md from the commands and the tool table. `make docs` runs it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ctxe.cli.main import cli
from ctxe.tools import schemas
from ctxe.tools.table import TOOLSETS, tools_of

NOTICE = "<!-- Made by `make docs` from the code. Edit docs/generate.py, or the descriptions in the code. -->"

CLI = """# Command line

- `--workspace` defaults to the indexed root around the current folder. A folder below a root is a hard scope.
- Every query command takes `--json`. Data goes to stdout, with no size limit; progress and errors go to stderr.
  Under `--json` a failure also prints `{"error": {"code", "message", "details"}}` to stdout.
- The exit status is 0 for success, 1 for a failure, 2 for a wrong call and 130 after Ctrl-C.
- `ctxe hook` is run by coding agents, and has [its own page](hooks.md).

## Commands that are tools

Each takes the arguments of its [tool](tools.md) as flags: `body_limit` is `--body-limit`, and `body: false` is
`--no-body`. Repeat a flag to give a list.
"""

TOOLS = """# MCP tools

`ctxe mcp` serves the two core tools over stdio. `--tools navigate,insight,code`, or `all`, adds those sets.
`--tools agent`, which [`ctxe install`](clients.md) registers, adds only the five that the skills name. It describes
all seven in few words and lists only their common arguments; the others work too. A tool list that
would pass 40 KB gives each output schema as a plain object; the replies are the same.

- Every tool takes `workspace`: the absolute path of an indexed root, or of a folder below one as a hard scope.
- Paths in replies are relative to the root, with forward slashes. Lines count from 1, ends included.
- A reply comes as `structuredContent` and as compact text, each complete alone. Each stays within `reply.max_bytes`
  by leaving out bodies, then the ends of lists, and says so. A tool's own size argument overrides that limit.
- With `--format text`, which `ctxe install` sets, there is only the text, and no output schema. A failure is then
  `CODE: message`.
- `scope`, `notices` and `omitted` appear in any reply when they have something to say.
- A failure sets `isError`, and is `{"error": {"code", "message", "details"}}`. The message names the next step.
  An Ask with `status: "failed"` and a script with `success: false` are ordinary replies.
- No tool builds a first index: it fails with `NOT_INDEXED` and the command to run.
- A list that a client sends as JSON text is accepted.
- Chunks and records are resources too: `ctxe://chunks/ID?workspace=PATH` and `ctxe://records/ID?workspace=PATH`.
"""


def cli_page() -> str:
    tools = {tool.command: tool for tool in tools_of(["all"]) if tool.name != "ask_context"}
    lines = [NOTICE, CLI, "| Command | Tool | Flags with other names |", "| --- | --- | --- |"]
    for command, tool in tools.items():
        usage = " ".join(["ctxe", command, *(name.upper() for name in tool.positional)])
        arguments = schemas.input_schema(tool)["properties"]
        renamed = ", ".join(
            f"`{flag}` for `{name}`" for name, flag in (*tool.flags, *tool.short_flags) if name in arguments
        )
        lines.append(f"| `{usage}` | [{tool.name}](tools.md#{tool.name}) | {renamed} |")
    root = click.Context(cli, info_name="ctxe", terminal_width=110)
    for name in cli.list_commands(root):
        if name not in tools:
            lines += _help(cli.get_command(root, name), name, root)
    return "\n".join(lines) + "\n"


def _help(command: Any, name: str, parent: click.Context) -> Iterator[str]:
    context = click.Context(command, info_name=name, parent=parent, help_option_names=[])
    if isinstance(command, click.Group) and not command.invoke_without_command:
        yield f"\n## {context.command_path}\n\n{command.help}"
    else:
        yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _help(command.get_command(context, inner), inner, context)


def tools_page() -> str:
    lines = [NOTICE, TOOLS]
    for name, tools in TOOLSETS.items():
        lines.append(f"## The {name} set\n")
        for tool in tools:
            inputs, outputs = schemas.input_schema(tool), schemas.output_schema(tool)
            lines += [f"### {tool.name}\n", schemas.description(tool).partition("```")[0].strip() + "\n"]
            if rows := [_row(key, inputs) for key in inputs["properties"] if key != "workspace"]:
                lines += ["| Argument | Type | Default | Meaning |", "| --- | --- | --- | --- |", *rows, ""]
            fields = [key for key in outputs["properties"] if key not in ("scope", "notices", "omitted")]
            lines.append(f"Reply fields: {', '.join(f'`{key}`' for key in fields if key != 'error')}.\n")
    return "\n".join(lines)


def _row(name: str, inputs: dict[str, Any]) -> str:
    argument = inputs["properties"][name]
    default = f"`{json.dumps(argument['default'])}`" if argument.get("default") not in (None, "", []) else ""
    meaning = argument["description"].replace("|", "\\|")
    return f"| `{name}` | {_type(argument)} | {'required' if name in inputs['required'] else default} | {meaning} |"


def _type(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if schema["type"] == "array":
        return f"list of {_type(schema['items'])}" + (f", at most {schema['maxItems']}" if "maxItems" in schema else "")
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    return str(schema["type"])


PAGES = {"cli.md": cli_page, "tools.md": tools_page}

if __name__ == "__main__":
    for page, make in PAGES.items():
        Path(__file__).with_name(page).write_text(make(), encoding="utf-8")

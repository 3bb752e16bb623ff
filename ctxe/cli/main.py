"""The table of commands, and how a failure reaches the terminal. A command's module is imported only to run it."""

import io
import os
import sys
from importlib import import_module

import click

from ctxe import __version__
from ctxe.cli.common import note, print_json
from ctxe.system.errors import CtxeError, InvalidParams, storage_error
from ctxe.tools.table import TOOLSETS, tools_of

# The commands that are not made from the tool table: where each is, and its line in `ctxe --help`.
COMMANDS = {
    "Core": {
        "ask": ("ask:ask", "Answer a question about the code, with checked citations."),
        "fetch": ("fetch:fetch", "Read chunks by ID."),
        "records": ("records:records", "List, read, resume and export saved Asks."),
        "notes": ("notes:notes", "Keep checked answers in the repository."),
        "drift": ("drift:drift", "Find what the docs and notes say that the code has lost."),
        "overview": ("overview:overview", "Say what a newcomer needs to know, or write it as notes."),
        "index": ("index:index", "Build or update a repository's index."),
        "status": ("status:status", "Show whether a folder is indexed, and what the index holds."),
        "mcp": ("mcp:mcp", "Serve the tools over MCP, on stdio."),
    },
    "Set-up": {
        "login": ("login:login", "Choose the model that Ask uses."),
        "logout": ("login:logout", "Forget the model and its key."),
        "usage": ("usage:usage", "Total tokens and cost by day and model."),
        "install": ("install:install", "Register the server and skills with coding agents."),
        "uninstall": ("install:uninstall", "Undo `ctxe install`."),
        "doctor": ("doctor:doctor", "Check the installation, and give the fix for each failure."),
        "config": ("config:config", "Show settings and where they come from, or set one."),
        "workspaces": ("workspaces:workspaces", "List, move or forget indexed roots."),
        "daemon": ("daemon:daemon", "Show or stop the resident process that answers queries sooner."),
        "completion": ("completion:completion", "Print the shell completion script."),
    },
}
_WRITTEN = {name: place for group in COMMANDS.values() for name, (place, _) in group.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*_WRITTEN, *(tool.command for tool in tools_of(["all"]))})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _WRITTEN:
            module, _, name = _WRITTEN[cmd_name].partition(":")
            command: click.Command = getattr(import_module(f"ctxe.cli.{module}"), name)
            return command
        from ctxe.cli.tool_command import command_for

        return next((command_for(tool) for tool in tools_of(["all"]) if tool.command == cmd_name), None)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups = {name.title(): {tool.command: tool.summary for tool in tools} for name, tools in TOOLSETS.items()}
        for title, commands in COMMANDS.items():
            groups[title] = groups.get(title, {}) | {name: summary for name, (_, summary) in commands.items()}
        for title, rows in (group for group in groups.items() if group[1]):
            with formatter.section(title):
                formatter.write_dl(list(rows.items()))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="ctxe %(version)s")
def cli() -> None:
    """Ask a codebase a question, and get a short answer with checked citations.

    Start with: ctxe ask --index "How does X work here?"
    """


def main(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = cli.main(arguments, prog_name="ctxe", standalone_mode=False)
        sys.stdout.flush()
    except click.UsageError as error:
        error.show()
        if "--json" in arguments:
            print_json(InvalidParams(error.format_message()).as_json())
        return 2
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        note("Stopped.")
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (CtxeError, OSError) as error:
        failure = error if isinstance(error, CtxeError) else storage_error(error)
        note(f"Error: {failure.message}")
        if "--json" in arguments:
            print_json(failure.as_json())
        return 2 if isinstance(failure, InvalidParams) else 1
    return status if isinstance(status, int) else 0

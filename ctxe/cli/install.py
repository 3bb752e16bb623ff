"""`ctxe install` and `ctxe uninstall`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ctxe.cli.common import emit, json_option, note
from ctxe.clients import catalog, registration
from ctxe.clients.catalog import Client
from ctxe.roots.workspace import project_root
from ctxe.system.errors import CtxeError, storage_error
from ctxe.tools.table import tools_of, when_to_ask

_NAMES = [client.name for client in catalog.clients()]
_EPILOG = f"Clients: {', '.join(_NAMES)}."
_clients = click.argument(
    "names",
    metavar="[CLIENT]...",
    nargs=-1,
    shell_complete=lambda context, parameter, start: [name for name in _NAMES if name.startswith(start)],
)
_project = click.option("--project", is_flag=True, help="Use this project's settings files instead of the user's.")
_dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")


@click.command(epilog=_EPILOG)
@_clients
@_project
@click.option("--hooks", is_flag=True, help="Also add the hooks that check edits and point at definitions.")
@click.option("--tools", metavar="SETS", help="More tool sets to serve: navigate,insight,code or all.")
@click.option(
    "--instructions/--no-instructions",
    default=None,
    help="Add a few lines on when to ask ctxe to AGENTS.md or its equivalent. A terminal is asked.",
)
@click.option("--allow/--no-allow", default=True, help="Let the read-only tools run without a prompt (the default).")
@_dry_run
@json_option
def install(
    names: tuple[str, ...],
    project: bool,
    hooks: bool,
    tools: str | None,
    instructions: bool | None,
    allow: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Register the server, the skills and a subagent with agents: those named, or all that are installed."""
    tools_of((tools or "").split(","))  # refuses an unknown set
    root = project_root(Path.cwd().resolve()) if project else None
    chosen = catalog.named(names) or [client for client in catalog.clients() if client.detected and client.places(root)]
    if not chosen:
        raise CtxeError(
            "NO_CLIENT", f"No installed client was found. Name one, as in `ctxe install claude-code`. {_EPILOG}"
        )
    accepted = None
    if instructions is None and sys.stdin.isatty() and not (as_json or dry_run):
        accepted = _offer_instructions(registration.uninstructed(chosen, root))

    def wanted(client: Client) -> bool | None:
        return accepted if instructions is None and client.offer_instructions else instructions

    _run(
        chosen,
        lambda client: registration.install(
            client, root, hooks=hooks, tools=tools, instructions=wanted(client), allow=allow, dry_run=dry_run
        ),
        "Restart the client, then run `ctxe index` in each repository that it should know.",
        dry_run,
        as_json,
    )


def _offer_instructions(paths: list[Path]) -> bool | None:
    if not paths:
        return None
    note(f"Agents ask ctxe more when their instructions say when to:\n\n{when_to_ask()}\n")
    return click.confirm(f"Add these lines to {', '.join(map(str, paths))}?", default=True, err=True)


@click.command(epilog=_EPILOG)
@_clients
@_project
@_dry_run
@json_option
def uninstall(names: tuple[str, ...], project: bool, dry_run: bool, as_json: bool) -> None:
    """Take all that install added out of agents: those named, or all."""
    root = project_root(Path.cwd().resolve()) if project else None
    chosen = catalog.named(names) or [client for client in catalog.clients() if client.places(root)]
    _run(
        chosen,
        lambda client: registration.uninstall(client, root, leaving=chosen, dry_run=dry_run),
        "Indexes and records stay: see `ctxe workspaces`.",
        dry_run,
        as_json,
    )


def _run(
    chosen: list[Client], act: Callable[[Client], registration.Result], next_step: str, dry_run: bool, as_json: bool
) -> None:
    """One client's broken file stops neither the other clients nor their report."""
    done: list[dict[str, Any]] = []
    failures: list[CtxeError] = []
    lines: list[str] = []
    for client in chosen:
        try:
            result = act(client)
        except (CtxeError, OSError) as error:
            failures.append(error if isinstance(error, CtxeError) else storage_error(error))
            continue
        if result.files:
            files = [{"path": str(path), "outcome": outcome} for path, outcome in result.files.items()]
            done.append({"client": client.name, "files": files, "notes": result.notes})
            lines += [client.title, *(f"  {file['outcome']:<9} {file['path']}" for file in files)]
            lines += [f"  {note}" for note in result.notes]
    if failures:
        if lines and not as_json:
            emit({}, "\n".join(lines), False)
        if len(chosen) == 1:
            raise failures[0]
        raise CtxeError(failures[0].code, "\n".join(failure.message for failure in failures), clients=done)
    lines.append("Nothing to change." if not done else "Dry run: nothing was written." if dry_run else next_step)
    emit({"clients": done, "dry_run": dry_run}, "\n".join(lines), as_json)

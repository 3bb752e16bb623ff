"""Showing an Ask: its rounds while it runs, then its answer. Piped output is plain."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from ctxe.ask.conversation.code_blocks import describe
from ctxe.ask.lifecycle import follow
from ctxe.cli.common import emit, note
from ctxe.config import Settings
from ctxe.records.record import Record
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.terminal import visible
from ctxe.tools.core.ask_reply import Reply, progress_line, reply_for
from ctxe.tools.invoke import as_json as reply_as_json
from ctxe.tools.invoke import as_text

INTERRUPTED = 130


def wait_for(workspace: Workspace, record_id: int) -> Record:
    """Follow an Ask on stderr. Ctrl-C ends the wait, not the Ask."""
    told = 0
    try:
        with _status_line() as (set_status, say):

            def on_change(record: Record) -> None:
                nonlocal told
                for past in record.rounds[told:]:
                    asked = [describe(action, 60) for action in past.actions if action.name != "plan"]
                    say(f"Round {past.number}: {'; '.join(asked) or 'plan'}")
                told = len(record.rounds)
                set_status(progress_line(record))

            return follow(workspace, record_id, on_change)
    except KeyboardInterrupt:
        records = Records(workspace)
        note(f"\nRecord {record_id} is still running.")
        note(f"Read it with: {records.command('get --wait', record_id)}")
        note(f"Stop it with: {records.command('cancel', record_id)}")
        raise click.exceptions.Exit(INTERRUPTED) from None


def show(reply: Reply, record: Record, workspace: Workspace, as_json: bool) -> None:
    if as_json or not sys.stdout.isatty():
        emit(reply_as_json(reply), as_text(reply), as_json)
    else:
        from ctxe.cli.answer_screen import print_answer

        print_answer(reply, record, workspace)


def finish(record: Record, workspace: Workspace, settings: Settings, as_json: bool, notices: list[str]) -> None:
    """Show an Ask that the command waited for. It fails if that did not complete, or is a draft that is not valid."""
    reply = reply_for(record, workspace, settings, to_its_writer=True)
    reply.notices = list(dict.fromkeys([*reply.notices, *workspace.notices, *notices]))
    show(reply, record, workspace, as_json)
    if record.status != "completed":
        if as_json or not sys.stdout.isatty():
            note(f"Error: {reply.headline()}")
        raise click.exceptions.Exit(1)
    if record.mode == "checked" and reply.diagnostics.evidence_validity.status != "valid":
        raise click.exceptions.Exit(1)


@contextmanager
def _status_line() -> Iterator[tuple[Callable[[str], None], Callable[[str], None]]]:
    """How to set the line that changes, and how to print one that stays."""
    if not sys.stderr.isatty():
        yield note, note
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    with console.status("") as status:
        yield lambda line: status.update(Text(visible(line))), lambda line: console.print(Text(visible(line), "dim"))

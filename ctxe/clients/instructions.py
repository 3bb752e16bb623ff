"""The lines in AGENTS.md, or a client's equivalent, that say when to ask ctxe."""

import re
from contextlib import suppress
from pathlib import Path

from ctxe.clients.catalog import clients
from ctxe.clients.edits import Edits, refusal
from ctxe.roots.workspace import project_root
from ctxe.system.errors import CtxeError
from ctxe.tools.table import when_to_ask

START, END = "<!-- ctxe:start -->", "<!-- ctxe:end -->"
_BLOCK = re.compile(f"{START}.*?{END}", re.DOTALL)
# With the line break that add_instructions puts on each side.
_BLOCK_AND_GAP = re.compile(rf"(?:\r?\n)?{START}.*?{END}(?:\r?\n)?", re.DOTALL)


def add_instructions(edits: Edits, path: Path) -> None:
    """Append the lines, or bring them up to date where they stand."""

    def change(text: str) -> str:
        newline = "\r\n" if "\r\n" in text else "\n"
        block = f"{START}\n## Asking ctxe\n\n{when_to_ask()}\n{END}".replace("\n", newline)
        if _has_block(path, text):
            return _BLOCK.sub(lambda match: block, text)
        return f"{text}{newline}{block}{newline}" if text else f"{block}{newline}"

    edits.change_text(path, change)


def is_instructed(client_name: str) -> bool:
    """Whether a client that was started in this folder reads the lines from a file, so that its server need not.

    In doubt it does not: to hear them twice costs less than never to.
    """
    if not (client := next((row for row in clients() if row.name == client_name), None)):
        return False
    with suppress(CtxeError, OSError):
        for places in filter(None, (client.user, client.places(project_root(Path.cwd())))):
            if (path := places.instructions_file) and path.is_file() and Edits().mentions(path, START):
                return True
    return False


def remove_instructions(edits: Edits, path: Path) -> None:
    def change(text: str) -> str:
        if not _has_block(path, text):
            return text
        before, after = _BLOCK_AND_GAP.split(text)
        if before and after and not before.endswith("\n"):
            before += "\r\n" if "\r\n" in text else "\n"
        return before + after

    if edits.mentions(path, START):
        edits.change_text(path, change)


def _has_block(path: Path, text: str) -> bool:
    markers = re.findall(f"{START}|{END}", text)
    if markers not in ([], [START, END]):
        raise refusal(path, f"it does not have exactly one {START} and then one {END}", "Correct the markers")
    return bool(markers)

"""What a hook says once it has decided to look at the code."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxe.config import load_settings
from ctxe.hooks import catch_up, waiting
from ctxe.hooks.events import EDIT, SEARCH, Event
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError
from ctxe.system.locks import try_lock

MAX_NAMESAKES = 3  # with more, the search was for a common word
MAX_LINES = 10


def about(root: str, names: list[str], event: Event) -> str:
    if event.kind == SEARCH:
        return after_search(root, names, event.output)
    return after_edit(root, event.paths) if event.kind == EDIT else after_read(root, event)


def after_edit(root: str, paths: tuple[str, ...]) -> str:
    """Most edits change no signature and remove nothing, and are checked without the index."""
    from ctxe.analysis.breakage import can_break_others, new_syntax_errors, problems
    from ctxe.analysis.changes import on_disk

    changes = on_disk(Path(root), _relative(root, paths), load_settings(Path(root)).index.max_file_bytes)
    if any(map(can_break_others, changes)):
        with _opened(root) as index:
            found = problems(index, changes)
    else:
        found = [problem for change in changes for problem in new_syntax_errors(change)]
    return _told("ctxe checked this edit against HEAD:", list(map(str, found)), "ctxe check")


def after_search(root: str, names: list[str], output: str) -> str:
    from ctxe.analysis.outline import heading
    from ctxe.query.symbols import find_symbols

    lines = []
    with _opened(root) as index:
        for name in names:
            if len(symbols := find_symbols(index, name)) > MAX_NAMESAKES:
                continue
            if not any(index.lines(symbol.path)[symbol.line - 1].strip()[:200] in output for symbol in symbols):
                lines += [
                    f"{each.qualified}  {each.path}:{each.line}-{each.end_line}  {heading(each)}" for each in symbols
                ]
    return _told("ctxe: that search did not show the definition. It is here:", lines, "ctxe read")


def after_read(root: str, event: Event) -> str:
    from ctxe.analysis.outline import heading
    from ctxe.query.uses import defined_elsewhere

    path = _relative(root, event.paths)[0]
    with _opened(root) as index:
        if not (file := index.files.get(path)):
            return ""
        used = defined_elsewhere(index, path, event.first_line, event.last_line or file.lines)
    lines = [f"{symbol.qualified}  {symbol.path}:{symbol.line}  {heading(symbol)}" for symbol in used]
    return _told(f"ctxe: what you read in {path} uses these, and `ctxe read NAME...` shows them:", lines, "ctxe read")


@contextmanager
def _opened(root: str) -> Iterator[Index]:
    workspace = Workspace(Path(root))
    if not (probe := try_lock(catch_up.lock_path(workspace), shared=True)):
        raise CtxeError("BUSY", "The index is being brought up to date in the background.")
    probe.close()
    waiting.root = root
    with open_index(workspace, load_settings(workspace.root), graph=True) as index:
        waiting.root = ""
        yield index


def _relative(root: str, paths: tuple[str, ...]) -> list[str]:
    return [Path(path).relative_to(root).as_posix() for path in paths if Path(path).is_relative_to(root)]


def _told(head: str, lines: list[str], command: str) -> str:
    more = [f"and {len(lines) - MAX_LINES} more: see `{command}`"] if len(lines) > MAX_LINES else []
    return "\n  ".join([head, *lines[:MAX_LINES], *more]) if lines else ""

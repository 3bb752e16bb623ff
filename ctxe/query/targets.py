"""From what someone wrote to the code that they mean: a chunk ID, a range, a line, a file or a name."""

import re

from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.query.files import file_named
from ctxe.query.spans import Span
from ctxe.query.symbols import find_symbols, resolve, symbols_of_chunks, unknown_symbol
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.system.hints import hint

# The codes of the errors that mean "that cannot be had". Any other is a fault of the index or the disk.
MISSES = frozenset(
    "INVALID_PARAMS NOT_FOUND CHUNK_NOT_FOUND SYMBOL_NOT_FOUND AMBIGUOUS_PATH NOT_INSTALLED NOT_INDEXED "
    "WORKSPACE_NOT_FOUND NO_GIT GIT_FAILED MISSING_OBJECT".split()
)
AROUND_A_LINE = 15

_CHUNK_ID = re.compile(r"[\[(#]?([0-9]{1,18})[\])]?")
_RANGE = re.compile(r"(?P<path>.+?)[:#]L?(?P<first>[0-9]{1,9})(?:-L?(?P<last>[0-9]{1,9})|:[0-9]{1,9})?")


def span_of(index: Index, target: str) -> Span:
    """The one thing that target means. A name with several equally likely meanings is an error."""
    return _place(index, target) or Span.of(resolve(index, target))


def spans_of(index: Index, target: str) -> list[Span]:
    """Everything that target may mean, likeliest first. A name may also be a document's heading."""
    if place := _place(index, target):
        return [place]
    if symbols := find_symbols(index, target):
        return [Span.of(symbol) for symbol in symbols]
    if sections := index.chunks_named(target):
        return [Span(chunk.path, chunk.start_line, chunk.end_line) for chunk in sections]
    raise unknown_symbol(index, target)


def symbols_of(index: Index, target: str) -> list[Symbol]:
    """The definitions that a name or a chunk ID may mean, likeliest first."""
    if chunk_id := chunk_id_in(target):
        chunks = list(index.chunks([chunk_id]).values())
        return [symbol for symbol in symbols_of_chunks(index, chunks) if symbol]
    return find_symbols(index, target)


def file_or_symbol(index: Index, target: str) -> Span:
    """For the tools that relate whole things. A line stands for the definition around it."""
    if path := _one_file(index, target):
        return Span(path, 1, index.files[path].lines, whole_file=True)
    if "/" in target and ":" not in target:
        raise CtxeError("NOT_FOUND", f"{target} is not an indexed file. Look for it with {hint('find_files')}.")
    return Span.of(resolve(index, target))


def chunk_id_in(target: str) -> int | None:
    found = _CHUNK_ID.fullmatch(target)
    return int(found[1]) if found else None


def _place(index: Index, target: str) -> Span | None:
    """The chunk, range or file that target spells. None for a name, and for a line inside a definition."""
    if (chunk_id := chunk_id_in(target)) is not None:
        if not (chunk := index.chunks([chunk_id]).get(chunk_id)):
            raise CtxeError("CHUNK_NOT_FOUND", f"Chunk {chunk_id} is not in the index now. Search for it again.")
        return Span(chunk.path, chunk.start_line, chunk.end_line)
    ranged = _RANGE.fullmatch(target)
    written_path = ranged["path"] if ranged else target
    if not (path := _one_file(index, written_path)):
        if ranged or ("/" in target and ":" not in target):
            raise _no_such_file(index, written_path)
        return None
    count = index.files[path].lines
    if not ranged:
        return Span(path, 1, count, whole_file=True)
    first, last = int(ranged["first"]), int(ranged["last"] or ranged["first"])
    if not 1 <= first <= min(last, count):
        raise InvalidParams(f"{path} has lines 1-{count}, and {target} is not a range of them. Correct it.")
    if ranged["last"]:
        return Span(path, first, min(count, last))
    if index.graph.at(path, first):
        return None
    return Span(path, max(1, first - AROUND_A_LINE), min(count, first + AROUND_A_LINE))


def _one_file(index: Index, written: str) -> str | None:
    if ":" in written[2:]:  # past a drive letter, a colon starts a name or a line
        return None
    paths = file_named(index, written)
    if len(paths) > 1:
        raise CtxeError("AMBIGUOUS_PATH", f"{written} names {len(paths)} files. Give one: {', '.join(paths[:10])}.")
    return paths[0] if paths else None


def _no_such_file(index: Index, written: str) -> CtxeError:
    if index.files_under(index.workspace.relative(written)):
        return CtxeError("NOT_FOUND", f"{written} is a folder: use {hint('outline')}.")
    return CtxeError("NOT_FOUND", f"{written} is not an indexed file. Check its path, or try {hint('find_files')}.")

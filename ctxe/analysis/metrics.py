"""Complexity and maintainability of functions. docs/insight.md gives the formulas."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.languages.parts import is_counted, parse
from ctxe.syntax.complexity import decision_lines, tokens
from ctxe.syntax.definitions import CALLABLE_KINDS, Definition
from ctxe.syntax.parsing import Parsed

_KEPT_FILES = 50_000
_decisions: dict[tuple[str, int], list[int] | None] = {}  # by language and digest, so that it outlasts an edit
_parse = lru_cache(maxsize=16)(parse)


def parsed_file(index: Index, path: str) -> Parsed | None:
    texts: dict[str, str] = index.catalog.derived("texts", dict)
    if path not in texts:
        texts[path] = "\n".join(index.lines(path))
    return _parse(index.files[path].language, texts[path])


def complexities(index: Index, symbols: Sequence[Symbol]) -> dict[int, int]:
    """Cyclomatic complexity by ID, where it is known. Give all of a file's symbols: inner functions count apart."""
    by_file = defaultdict(list)
    for symbol in symbols:
        if symbol.kind in CALLABLE_KINDS and is_counted(index.files[symbol.path].language):
            by_file[symbol.path].append(symbol)
    if len(_decisions) > _KEPT_FILES:
        _decisions.clear()
    found: dict[int, int] = {}
    for path, functions in by_file.items():
        key = index.files[path].language, index.files[path].digest
        if (lines := _decisions.get(key)) is None:
            parsed = parsed_file(index, path)
            lines = _decisions[key] = decision_lines(parsed) if parsed else None
        if lines is not None:
            found.update(zip((each.id for each in functions), share_out(lines, functions), strict=True))
    return found


def share_out(decisions: Sequence[int], functions: Sequence[Symbol | Definition]) -> list[int]:
    """Each function's complexity: one, and the decisions that it is the innermost function around."""
    owners: dict[int, int] = {}
    for at, function in sorted(enumerate(functions), key=lambda item: item[1].line - item[1].end_line):
        owners.update(dict.fromkeys(range(function.line, function.end_line + 1), at))
    counts = [1] * len(functions)
    for line in decisions:
        if line in owners:
            counts[owners[line]] += 1
    return counts


def maintainability(index: Index, symbol: Symbol, complexity: int | None) -> int | None:
    known: dict[tuple[str, int, int], int | None] = index.catalog.derived("maintainability", dict)
    if (key := (symbol.path, symbol.line, symbol.column)) not in known:
        known[key] = _maintainability(index, symbol, complexity)
    return known[key]


def _maintainability(index: Index, symbol: Symbol, complexity: int | None) -> int | None:
    parsed = parsed_file(index, symbol.path)
    if complexity is None or not parsed or len(set(found := tokens(parsed, symbol.line, symbol.end_line))) < 2:
        return None
    volume, lines = len(found) * math.log2(len(set(found))), symbol.end_line - symbol.line + 1
    return round(max(0, 171 - 5.2 * math.log(volume) - 0.23 * complexity - 16.2 * math.log(lines)) * 100 / 171)

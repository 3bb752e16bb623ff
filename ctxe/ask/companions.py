"""The small constants and helpers that some code uses. Without their values a reader must ask again, or guess."""

import re
from collections.abc import Sequence

from ctxe.check.assignments import assignments
from ctxe.check.units import Quantity
from ctxe.graph.rows import Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.query.packing import size, within
from ctxe.query.uses import SURE
from ctxe.records.evidence import Collector
from ctxe.records.record import Passage
from ctxe.syntax.definitions import CALLABLE_KINDS, VALUE_KINDS

COMPANION_BYTES = 700  # beside one read
CONSTANT_LINES, HELPER_LINES = 8, 5
HEADER_BYTES = 70
_LIST = re.compile(r"[\[{(]\s*[\"'0-9]")
_DECIDES = re.compile(r"[=!<>]=| [<>] |&&|\|\||\b(?:and|or|not|if)\b")


def companions(index: Index, found: Collector, passages: Sequence[Passage], budget: int) -> list[Passage]:
    """Constants with a number, a switch or a list first, then one-line conditions. Each in the order of its use."""
    items = [(found.evidence[it.chunk_id], it.spans) for it in passages if not found.evidence[it.chunk_id].origin]
    shown = [(item.path, line) for item, spans in items for first, last in spans for line in range(first, last + 1)]
    texts = {it: text for it in _used_but_not_shown(index, shown) if (text := _telling_text(index, it))}
    ranked = sorted(texts, key=lambda symbol: symbol.kind not in VALUE_KINDS)
    lines: dict[int, set[int]] = {}
    for symbol in within(ranked, lambda symbol: size(texts[symbol]) + HEADER_BYTES, budget, skip=True):
        for chunk in index.chunks_of(symbol.path, symbol.line, symbol.end_line):
            lines.setdefault(chunk.id, set()).update(range(symbol.line, symbol.end_line + 1))
    return [
        found.lines(chunk, lines[chunk.id], "used by the code that was read") for chunk in index.chunks(lines).values()
    ]


def _used_but_not_shown(index: Index, shown: Sequence[tuple[str, int]]) -> list[Symbol]:
    order = {place: at for at, place in enumerate(shown)}
    sites = [it for it in index.graph.references_in({path for path, _ in shown}) if (it.path, it.line) in order]
    sites = sorted((it for it in sites if it.confidence in SURE), key=lambda it: order[it.path, it.line])
    known = index.graph.symbols({site.target for site in sites})
    used = [known[target] for target in dict.fromkeys(site.target for site in sites) if target in known]
    return [symbol for symbol in used if (symbol.path, symbol.line) not in order]


def _telling_text(index: Index, symbol: Symbol) -> str:
    """Its text, if that is short and says what its name cannot."""
    is_a_value, length = symbol.kind in VALUE_KINDS, symbol.end_line - symbol.line + 1
    if length > (CONSTANT_LINES if is_a_value else HELPER_LINES) or index.files[symbol.path].attribute != PRODUCTION:
        return ""
    if not is_a_value and symbol.kind not in CALLABLE_KINDS:
        return ""
    text = index.text(symbol.path, symbol.line, symbol.end_line)
    if not is_a_value:
        return text if _DECIDES.search(text) else ""
    given = [it for it in assignments(text) if it.name == symbol.name]
    is_telling = any(
        isinstance(it.default(lambda name: None), Quantity | bool) or _LIST.search(it.text) for it in given
    )
    return text if is_telling else ""

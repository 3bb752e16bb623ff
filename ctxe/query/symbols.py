"""From what someone wrote (a name, Class.member, path:Name, path:line or a URL) to a symbol."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ctxe.graph.rows import Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.query.files import file_named
from ctxe.query.skipped import skipped_note
from ctxe.query.uses import relatives
from ctxe.store.rows import Chunk
from ctxe.syntax.definitions import CALLABLE_KINDS, VALUE_KINDS
from ctxe.system.errors import CtxeError
from ctxe.system.hints import hint

AMBIGUOUS, NOT_FOUND = "AMBIGUOUS_SYMBOL", "SYMBOL_NOT_FOUND"
MAX_CANDIDATES = 15
_URL = re.compile(r"(?:[A-Za-z]+ +)?(?:https?:)?/")
_PLACE = re.compile(r"(?P<path>.*?[./\\][^:]*)::?(?P<rest>[^:/\\].*)")


def address(symbol: Symbol) -> str:
    """What to write to mean this symbol."""
    return f"{symbol.path}:{symbol.qualified}"


def find_symbols(index: Index, written: str) -> list[Symbol]:
    """Every symbol that written may mean, likeliest first."""
    written = written.strip().strip("`")
    place = _PLACE.fullmatch(written)
    if not place or not (paths := file_named(index, place["path"])):
        lookups = (_by_entry, _by_name) if _URL.match(written) else (_by_name, _by_entry)
        return _ranked(index, lookups[0](index, written) or lookups[1](index, written))
    if line := re.fullmatch(r"L?([0-9]{1,9})(?:-L?[0-9]+|:[0-9]+)?", place["rest"]):
        return [symbol for path in paths if (symbol := index.graph.at(path, int(line[1])))]
    found = [symbol for symbol in _by_name(index, place["rest"]) if symbol.path in paths]
    if not found:  # it may be only declared there, in a header
        found = [symbol for symbol in index.graph.named(_dotted(place["rest"])) if symbol.path in paths]
    return _ranked(index, [symbol for symbol in found if symbol.qualified == _dotted(place["rest"])] or found)


def resolve(index: Index, written: str) -> Symbol:
    """The one symbol that written means. Where it outranks namesakes in tests or among fields, a notice says so."""
    if not (found := find_symbols(index, written)):
        raise unknown_symbol(index, written)
    best, *others = found
    if others and _tier(index, best) == _tier(index, others[0]):
        shown, shared = found[:MAX_CANDIDATES], Counter(map(address, found))
        # Overloads share a name, and only their lines tell them apart.
        candidates = [address(each) if shared[address(each)] == 1 else f"{each.path}:{each.line}" for each in shown]
        listed = [f"{candidate}  {each.signature[:80]}" for candidate, each in zip(candidates, shown, strict=True)]
        more = f"\n  and {len(found) - MAX_CANDIDATES} more" if len(found) > MAX_CANDIDATES else ""
        raise CtxeError(
            AMBIGUOUS,
            f"`{written}` names {len(found)} symbols. Give one of them, as path:Name or path:line:\n  "
            + "\n  ".join(listed)
            + more,
            candidates=candidates,
            total=len(found),
        )
    if others:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        index.notices.append(
            f"`{written}` was read as {address(best)}. It also names {', '.join(map(address, others[:3]))}{more}."
        )
    return best


def symbol_of(chunk: Chunk, symbols: Iterable[Symbol]) -> Symbol | None:
    """The definition that a chunk is, or is a part of."""
    same = [symbol for symbol in symbols if symbol.qualified == chunk.symbol and symbol.path == chunk.path]
    return min(same, key=lambda symbol: not symbol.start_line <= chunk.end_line <= symbol.end_line, default=None)


def symbols_of_chunks(index: Index, chunks: Sequence[Chunk]) -> list[Symbol | None]:
    """The definition of each of these chunks, side by side with them."""
    nearby = index.graph.in_files(*{chunk.path for chunk in chunks})
    return [symbol_of(chunk, nearby) for chunk in chunks]


def nearest_names(index: Index, written: str, count: int = 5) -> list[str]:
    dotted = _dotted(written)
    nearest = index.graph.nearest_names(dotted, count) if "." in dotted else []
    for name in index.graph.nearest_names(dotted.rpartition(".")[2], count):
        nearest += [symbol.qualified for symbol in _ranked(index, index.graph.named(name))[:2]]
    return list(dict.fromkeys(nearest))[:count]


def _by_name(index: Index, written: str) -> list[Symbol]:
    dotted = _dotted(written)
    owner, _, name = dotted.rpartition(".")
    named = [symbol for symbol in index.graph.named(name, dotted) if symbol.id == symbol.primary]
    if found := [symbol for symbol in named if f".{symbol.qualified}".endswith(f".{dotted}")]:
        return found
    if found := [symbol for symbol in named if any(full.endswith(f".{dotted}") for full in _full_names(symbol))]:
        return found
    # A member that the type inherits.
    owners = _by_name(index, owner) if named and owner and dotted.count(".") < 8 else []
    for base in relatives(index, index.graph.ancestors(symbol.id for symbol in owners)):
        if found := [symbol for symbol in index.graph.children(base) if symbol in named]:
            return found
    return []


def _by_entry(index: Index, written: str) -> list[Symbol]:
    """The handlers of a URL, or of a remote call, an event or a job of this name."""
    if _URL.match(written):
        entries = index.graph.entries_at(written)
    else:
        entries = [entry for entry in index.graph.entries() if entry.label == written]
    return list(index.graph.symbols(entry.handler for entry in entries).values())


def _full_names(symbol: Symbol) -> tuple[str, str]:
    """Under its module and under its package: .flask.app.Flask and .flask.Flask."""
    module = "." + symbol.path.rpartition(".")[0].replace("/", ".")
    return f"{module}.{symbol.qualified}", f"{module.rpartition('.')[0]}.{symbol.qualified}"


def _dotted(written: str) -> str:
    plain = re.sub(r"^\(\*?(\w+)\)|\([^()]*\)$", r"\1", written.strip())  # (*Engine).Run and run()
    return re.sub(r"::|->|(?<=\w)#|\.prototype\.", ".", plain)


def _ranked(index: Index, symbols: list[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda symbol: (_tier(index, symbol), symbol.path, symbol.line))


def _tier(index: Index, symbol: Symbol) -> tuple[bool, bool, bool]:
    is_constructor = symbol.kind in CALLABLE_KINDS and symbol.qualified.split(".")[-2:] == [symbol.name] * 2
    is_data_member = symbol.kind in VALUE_KINDS and "." in symbol.qualified
    return symbol.kind == "key", index.files[symbol.path].attribute != PRODUCTION, is_constructor or is_data_member


def unknown_symbol(index: Index, written: str) -> CtxeError:
    place, name, problem = _PLACE.fullmatch(written.strip()), written, f"No symbol is named `{written}`"
    if place and not file_named(index, place["path"]):
        name, problem = place["rest"], f"{place['path']} is not an indexed file"
    elif place:
        name = place["rest"]
        problem = f"{place['path']} defines nothing {'at line' if name[0].isdigit() else 'named'} {name}"
    nearest = [] if name[:1].isdigit() else nearest_names(index, name)
    advice = f"Look for it with {hint('search_code')} or {hint('outline')}."
    if nearest:
        advice = f"The nearest names: {', '.join(nearest)}."
    if not name[:1].isdigit() and (note := skipped_note(index, [_dotted(name).rpartition(".")[2]])):
        advice = f"{note} {advice}"
    return CtxeError(NOT_FOUND, f"{problem}. {advice}", symbol=written, nearest=nearest)

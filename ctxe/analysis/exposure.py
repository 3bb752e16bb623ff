"""What an edit may have broken that no check can settle: the places that a person must read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxe.analysis.breakage import signatures_of, touched_symbols
from ctxe.analysis.changes import Change, Version
from ctxe.graph.rows import WIRE_KINDS, Reference, Symbol
from ctxe.indexing.view import Index
from ctxe.query.occurrences import PROSE, Occurrence, suspects, unexplained
from ctxe.query.uses import SURE, best_first, uses_of
from ctxe.syntax.arity import arguments
from ctxe.syntax.definitions import CALLABLE_KINDS, Definition

MAX_NAMES = 40  # whose occurrences one search of the text looks for
_TOKEN = re.compile(r"\w+|[*&?\[\]]")
_BINDING_WORDS = frozenset({"async", "suspend", "private", "protected", "internal", "static", "throws", "unsafe"})


@dataclass(frozen=True)
class Exposed:
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}  {self.message}"


def exposed(index: Index, changes: Sequence[Change]) -> list[Exposed]:
    """The uses of changed signatures that could not be checked, and the mentions of removed names."""
    versions: dict[str, Version] = {}
    edited = {change.path: change.added_lines for change in changes}
    found: list[Exposed] = []
    for change in changes:
        for symbol in touched_symbols(index, [change]):
            if symbol.kind in CALLABLE_KINDS and (reason := _signature_change(change, symbol)):
                found += _uses_at_risk(index, symbol, reason, versions)
    found += _mentions(index, [definition for change in changes for definition in change.removed])
    return [each for each in dict.fromkeys(found) if each.line not in edited.get(each.path, ())]


def _signature_change(change: Change, symbol: Symbol) -> str:
    """Empty if there is none. Otherwise "arity" if counting arguments settles it, and "types" if it does not."""
    before = change.before.definitions.get(symbol.qualified, []) if change.before else []
    after = change.after.definitions.get(symbol.qualified, []) if change.after else []
    if not before or {it.signature for it in before} <= {it.signature for it in after}:
        return ""
    took, takes = (signatures_of(version, symbol.qualified) for version in (change.before, change.after))
    if len(took) != 1 or len(takes) != 1:
        return "types"
    old_names, new_names = ([each.name for each in signature[0].listed] for signature in (took, takes))
    if [name for name in old_names if name in new_names] != [name for name in new_names if name in old_names]:
        return "types"
    return "arity" if _only_adds(before[0].signature, after[0].signature, {*old_names, *new_names}) else "types"


def _only_adds(before: str, after: str, names: set[str]) -> bool:
    old, new = ([token for token in _TOKEN.findall(each) if token not in names] for each in (before, after))
    rest = iter(new)
    return all(token in rest for token in old) and not _BINDING_WORDS.intersection(set(new) - set(old))


def _uses_at_risk(index: Index, symbol: Symbol, reason: str, versions: dict[str, Version]) -> Iterator[Exposed]:
    uses = best_first(index, uses_of(index, [symbol.id]))
    for site in uses:
        if site.kind == "import" or (site.kind in WIRE_KINDS and reason == "arity" and site.kind != "job"):
            continue
        if reason == "types" or not _was_counted(index, site, versions):
            yield Exposed(site.path, site.line, f"uses `{symbol.qualified}`, whose signature changed")
    for each in suspects(index, unexplained(index, [symbol.name], uses, "." in symbol.qualified), symbol.qualified):
        yield Exposed(each.path, each.line, f"may use `{symbol.qualified}`, whose signature changed")


def _was_counted(index: Index, site: Reference, versions: dict[str, Version]) -> bool:
    if site.path not in versions:
        versions[site.path] = Version(site.path, "\n".join(index.lines(site.path)))
    parsed = versions[site.path].parsed
    passes = arguments(parsed, site.line, site.column) if parsed else None
    return site.confidence in SURE and site.kind in ("call", "new") and passes is not None and not passes.open_ended


def _mentions(index: Index, removed: Sequence[Definition]) -> Iterator[Exposed]:
    for start in range(0, len(removed), MAX_NAMES):
        for is_member in (False, True):
            batch = [each for each in removed[start : start + MAX_NAMES] if ("." in each.qualified) == is_member]
            occurrences = unexplained(index, {each.name for each in batch}, (), is_member)
            for gone in batch:
                for each in suspects(index, [it for it in occurrences if it.name == gone.name], gone.qualified):
                    yield Exposed(each.path, each.line, f"may use `{gone.qualified}`, which was removed")


def beyond_the_graph(index: Index, symbols: Sequence[Symbol], removed: Sequence[Definition]) -> list[Occurrence]:
    """Where the names of these are written with no binding, other than in prose. Only the first MAX_NAMES count."""
    chosen = list(symbols[:MAX_NAMES])
    names = {each.name for each in chosen} | {each.name for each in removed[:MAX_NAMES]}
    has_members = any("." in each.qualified for each in chosen)
    found = unexplained(index, names, uses_of(index, [each.id for each in chosen]), has_members)
    return [each for each in found if each.kind not in PROSE]

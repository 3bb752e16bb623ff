"""The new code uses what nothing defines, or defines what nothing uses. Either way, some file is yet to change."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ctxe.analysis.changes import Change
from ctxe.analysis.omissions.clues import Clue, is_kept_current
from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.query.spellings import WORD, key_of, spelt_anyhow
from ctxe.query.uses import SURE, is_test
from ctxe.syntax.definitions import CALLABLE_KINDS

MOST_NAMES, COMMON_CHUNKS = 60, 300
_RECEIVER = re.compile(r"(\w+)(?:\(\))?(?:[?!]?\.|::|->)\s*$")


def undefined_clues(index: Index, changes: Sequence[Change], changed: frozenset[str]) -> Iterator[Clue]:
    for change in changes:
        if not change.after or change.path not in index.files:
            continue
        lines, sites = change.after.text.split("\n"), index.graph.references_in(change.path)
        new = [site for site in sites if site.line in change.added_lines and site.line <= len(lines)]
        known = index.graph.symbols({site.target for site in sites if site.confidence in SURE})
        for site in new:
            if (callee := known.get(site.target)) and callee.path not in changed and not _fits(site, callee):
                why = f"`{callee.name}` does not take what {site.path}:{site.line} now passes"
                yield Clue("undefined", callee.path, callee.line, 1.0, why)
        unbound = {site.name: site for site in new if site.confidence in ("missing", "undeclared", "unknown")}
        for site in _never_seen(index, list(unbound.values())[:MOST_NAMES], changed):
            beside = Counter(known[it.target] for it in sites if it.target in known and _is_beside(it, site, lines))
            yield from _homes(index, site, beside, changed)


def unused(index: Index, changes: Sequence[Change]) -> list[str]:
    """The new definitions whose names are written nowhere else, tests aside."""
    new = {
        it.name: change.path
        for change in changes
        if change.after and change.path in index.files and is_kept_current(index, change.path)
        for it in change.after.listed
        if not (change.before and it.qualified in change.before.definitions)
        and it.kind != "key"
        and len(parts(it.name)) > 1
    }
    lines = spelt_anyhow(index, list(new)[:MOST_NAMES], COMMON_CHUNKS)

    def is_used(name: str) -> bool:
        written = [it for it in lines[key_of(name)] if not is_test(index, it.path)]
        return len([it for it in written if not it.text.lstrip().startswith(("//", "#", "*"))]) > 1

    return [name for name in new if key_of(name) in lines and not is_used(name)]


def _never_seen(index: Index, sites: list[Reference], changed: frozenset[str]) -> list[Reference]:
    """A name on a value of unknown type may be a library's, but then older code as a rule has it too."""
    doubtful = [site.name for site in sites if site.confidence != "missing" and WORD.fullmatch(site.name)]
    lines = spelt_anyhow(index, doubtful, COMMON_CHUNKS)
    defined = {symbol.name for symbol in index.graph.named(*doubtful)}
    fresh = {
        name for name in doubtful if key_of(name) in lines and all(it.path in changed for it in lines[key_of(name)])
    }
    return [site for site in sites if site.confidence == "missing" or site.name in fresh - defined]


def _is_beside(other: Reference, site: Reference, lines: list[str]) -> bool:
    """Whether two names are taken from the same thing."""
    if "import" in (site.kind, other.kind):
        return site.kind == other.kind and abs(site.line - other.line) <= 1
    return other.line <= len(lines) and _receiver(other, lines) == _receiver(site, lines)


def _receiver(site: Reference, lines: list[str]) -> str:
    match = _RECEIVER.search(lines[site.line - 1].encode()[: site.column].decode(errors="replace"))
    return match[1] if match else ""


def _homes(index: Index, site: Reference, beside: Counter[Symbol], changed: frozenset[str]) -> Iterator[Clue]:
    """The files that define what is taken from the same thing, by how like the new name that is."""
    likeness: Counter[str] = Counter()
    nearest: dict[str, Symbol] = {}
    for symbol in sorted(beside, key=lambda it: len(set(parts(it.name)) & set(parts(site.name)))):
        if symbol.path not in changed and is_kept_current(index, symbol.path):
            likeness[symbol.path] += 1 + 2 * len(set(parts(symbol.name)) & set(parts(site.name)))
            nearest[symbol.path] = symbol
    sureness = {"missing": 1.0, "undeclared": 0.7}.get(site.confidence, 0.4)
    for path, amount in likeness.most_common(3):
        why = f"{site.path}:{site.line} uses `{site.name}`, which nothing defines; `{nearest[path].name}` is here"
        yield Clue("undefined", path, nearest[path].line, sureness * (amount / max(likeness.values())) ** 0.5, why)


def _fits(site: Reference, callee: Symbol) -> bool:
    """False only where the call surely passes too much or too little."""
    taken = callee.parameters
    if site.kind != "call" or callee.kind not in CALLABLE_KINDS or taken is None or site.arguments is None:
        return True
    if callee.decorators or any(it.rest for it in taken) or (site.confidence != "exact" and site.arguments == 1):
        return True
    if set(site.keywords) - {it.name for it in taken}:
        return False
    return sum(not it.optional for it in taken) <= site.arguments + len(site.keywords) <= len(taken)

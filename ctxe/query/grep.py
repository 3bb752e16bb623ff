"""Matching lines, shipping code first, and what each match is: a definition, a reference, a comment or a string."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import groupby

from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages.parts import parse
from ctxe.query.selection import glob_filter, passing
from ctxe.query.skipped import SkippedMatch, search_skipped
from ctxe.query.symbols import find_symbols
from ctxe.query.uses import SURE
from ctxe.roots.workspace import is_under
from ctxe.store.rows import Match
from ctxe.syntax.parsing import Parsed
from ctxe.syntax.prose import prose_at

_IDENTIFIER = re.compile(
    r"(?:\\b|\^)?(?:(?:def|class|func|fn|function|type|interface) )?([^\W\d]\w*(?:\\?\.[^\W\d]\w*)*)(?:\\b|\\?\()?"
)


@dataclass(frozen=True)
class Mention:
    match: Match
    start: int  # where in the line it begins, in characters
    role: str  # definition, reference, unbound, comment, string, or empty for anything else
    within: Symbol | None
    target: Symbol | None


def grep(
    index: Index,
    pattern: str,
    *,
    path: str = "",
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    literal: bool = False,
    ignore_case: bool = False,
) -> list[Match]:
    """Every matching line: shipping code before the rest, and the files that define the name before others."""
    expression = pattern if literal else portable(pattern)
    matches = index.grep(expression, path=path, literal=literal, ignore_case=ignore_case)
    if include or exclude:
        globs = _globs(include, exclude)
        skipped = [each.path for each in index.left_out if is_under(each.path, path)]
        files = passing(dict.fromkeys([*index.files_under(path), *skipped]), globs)
        matches = [match for match in matches if match.path in files]
    name = identifier_in(pattern).rpartition(".")[2]
    homes = {symbol.path for symbol in index.graph.named(name)} if name else set()
    return sorted(matches, key=lambda match: (index.files[match.path].attribute != PRODUCTION, match.path not in homes))


def grep_skipped(
    index: Index,
    pattern: str,
    *,
    path: str = "",
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    literal: bool = False,
    ignore_case: bool = False,
) -> list[SkippedMatch]:
    """The other half of a grep: the files that match in text which the index left out."""
    expression, passes = pattern if literal else portable(pattern), glob_filter(_globs(include, exclude))
    matches = search_skipped(index, expression, path=path, literal=literal, ignore_case=ignore_case)
    return [match for match in matches if passes(match.path)]


def _globs(include: Sequence[str], exclude: Sequence[str]) -> list[str]:
    return [*include, *(f"!{glob}" for glob in exclude)]


def from_basic(pattern: str) -> str:
    r"""A pattern with plain grep's `\|`, `\(`, `\)`, `\<` and `\>`, which to RE2 are the characters themselves."""
    if not re.search(r"\\[|<>]", pattern):
        return pattern
    spelled = {r"\|": "|", r"\(": "(", r"\)": ")", "(": r"\(", ")": r"\)", "|": r"\|", r"\<": r"\b", r"\>": r"\b"}
    return re.sub(r"\\.|[()|]", lambda token: spelled.get(token[0], token[0]), pattern)


def by_file_class(index: Index, matches: Sequence[Match]) -> dict[str, int]:
    """How many of these lines are in production code, in tests, in docs and so on."""
    return dict(Counter(index.files[match.path].attribute for match in matches).most_common())


def escaped(text: str) -> str:
    """A pattern for this text. RE2 refuses the escapes that Python gives to spaces."""
    return re.sub(r"([\\.^$*+?()\[\]{}|])", r"\\\1", text)


def portable(pattern: str) -> str:
    """A pattern in the syntax that JavaScript and Python share, as RE2 spells it."""
    return re.sub(
        r"\\\\|\\u([0-9a-fA-F]{4})", lambda escape: rf"\x{{{escape[1]}}}" if escape[1] else escape[0], pattern
    )


def identifier_in(pattern: str) -> str:
    """The name that a pattern looks for, if that is all it does."""
    return found[1].replace("\\", "") if (found := _IDENTIFIER.fullmatch(pattern)) else ""


def missed_definitions(index: Index, name: str, shown: Container[tuple[str, int]]) -> list[Symbol]:
    """Where name is defined, unless one of those lines was shown."""
    symbols = find_symbols(index, name)
    return [] if any((symbol.path, symbol.line) in shown for symbol in symbols) else symbols


def mentions(
    index: Index, matches: Sequence[Match], pattern: str, *, literal: bool, ignore_case: bool
) -> list[Mention]:
    """matches holds each file's together."""
    import re2

    options = re2.Options()
    options.literal, options.case_sensitive, options.log_errors = literal, not ignore_case, False
    expression = re2.compile(pattern if literal else portable(pattern), options)
    sites: dict[tuple[str, int], list[Reference]] = {(match.path, match.line): [] for match in matches}
    paths = {path for path, _ in sites}
    for site in sorted(index.graph.references_in(paths), key=lambda site: (site.confidence not in SURE, site.column)):
        sites.get((site.path, site.line), []).append(site)
    targets = index.graph.symbols({site.target for line in sites.values() for site in line if site.confidence in SURE})
    symbols, found = index.graph.in_files(*paths), []
    for path, group in groupby(matches, lambda match: match.path):
        own = [symbol for symbol in symbols if symbol.path == path]
        parsed = parse(index.files[path].language, "\n".join(index.lines(path)))
        for match in group:
            spans = [hit.span() for _, hit in zip(range(8), expression.finditer(match.text), strict=False)] or [(0, 0)]
            found.append(_mention(match, spans, parsed, own, sites[path, match.line], targets))
    return found


def _mention(
    match: Match,
    spans: list[tuple[int, int]],
    parsed: Parsed | None,
    symbols: list[Symbol],
    sites: list[Reference],
    targets: dict[int, Symbol],
) -> Mention:
    in_bytes = [(len(match.text[:start].encode()), len(match.text[:end].encode())) for start, end in spans]

    def is_hit(it: Symbol | Reference) -> bool:
        return it.line == match.line and any(
            a < it.column + len(it.name.encode()) and it.column < b for a, b in in_bytes
        )

    defined, named = list(filter(is_hit, symbols)), list(filter(is_hit, sites))
    target = targets.get(named[0].target) if named and not defined and named[0].confidence in SURE else None
    role = "definition" if defined else "reference" if target else "unbound" if named else ""
    role = role or (prose_at(parsed, match.line, in_bytes[0][0]) if parsed else "text")
    around = [each for each in symbols if each.start_line <= match.line <= each.end_line and each not in defined]
    within = min(around, key=lambda symbol: symbol.end_line - symbol.start_line, default=None)
    return Mention(match, spans[0][0], role, within, target)

"""What a change does to the codebase: copies, names out of style, and metrics."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ctxe.analysis.changes import Change, Version
from ctxe.analysis.metrics import parsed_file, share_out
from ctxe.graph.rows import Symbol
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.languages.parts import is_counted
from ctxe.search.vocabulary import built_in
from ctxe.store.rows import Chunk
from ctxe.syntax.complexity import decision_lines, tokens
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS, Definition

MIN_TOKENS, SHINGLE, COMPARED = 30, 4, 8
MIN_NAMES, DOMINANT = 5, 0.9
_STYLES = {"snake_case": r"[a-z0-9]+(_[a-z0-9]+)+", "camelCase": r"[A-Za-z][a-z0-9]+([A-Z][a-z0-9]*)+"}


@dataclass(frozen=True)
class Finding:
    symbol: str
    path: str
    line: int
    finding: str


def _functions(version: Version | None) -> list[Definition]:
    return [each for each in version.listed if each.kind in CALLABLE_KINDS] if version else []


def duplicates(
    index: Index, changes: Sequence[Change], symbols: Sequence[Symbol], threshold: float
) -> Iterator[Finding]:
    """Each new or edited function against the few that share most of its words."""
    functions = {(each.path, each.qualified): each for each in symbols if each.kind in CALLABLE_KINDS}
    reported: set[frozenset[tuple[str, str]]] = set()
    for change in changes:
        for function in _functions(change.after):
            if function.qualified not in change.touched or not change.after or not change.after.parsed:
                continue
            if len(own := tokens(change.after.parsed, function.line, function.end_line)) < MIN_TOKENS:
                continue
            for chunk in _sharing_words(index, own):
                pair = frozenset([(change.path, function.qualified), (chunk.path, chunk.symbol)])
                if len(pair) < 2 or pair in reported or not (other := functions.get((chunk.path, chunk.symbol))):
                    continue
                if other.path == change.path and other.line <= function.end_line and function.line <= other.end_line:
                    continue
                reported.add(pair)
                parsed = parsed_file(index, other.path)
                ours, theirs = _shingles(own), _shingles(tokens(parsed, other.line, other.end_line) if parsed else [])
                if (alike := len(ours & theirs) / len(ours | theirs)) >= threshold:
                    finding = f"{alike:.0%} like {other.qualified} ({other.path}:{other.line})"
                    yield Finding(function.qualified, change.path, function.line, finding)


def _sharing_words(index: Index, found: list[str]) -> Iterable[Chunk]:
    from ctxe.search.corpus import corpus_of
    from ctxe.search.lexical import match
    from ctxe.search.query import read_query

    words = " ".join(list(dict.fromkeys(each for each in found if each.isidentifier()))[:40])
    if not (query := read_query(words, {}, enhance=False)).concepts:
        return ()
    rows = (-match(index, corpus := corpus_of(index), query).text).argsort(kind="stable")[:COMPARED]
    return index.chunks(corpus.chunks["id"][rows].tolist()).values()


def _shingles(found: list[str]) -> set[tuple[str, ...]]:
    """Names are blanked, except members and callees, so that renaming variables does not hide a copy."""
    around = zip(["", *found], found, [*found[1:], ""], strict=False)
    plain = ["_" if each.isidentifier() and before != "." and after != "(" else each for before, each, after in around]
    return {tuple(plain[at : at + SHINGLE]) for at in range(len(plain) - SHINGLE + 1)}


def _style(name: str) -> str:
    return next((style for style, form in _STYLES.items() if re.fullmatch(form, name.strip("_"))), "")


def _new_names(changes: Sequence[Change]) -> list[tuple[str, Definition]]:
    return [
        (change.path, each)
        for change in changes
        for each in (change.after.listed if change.after else ())
        if each.kind in CALLABLE_KINDS | TYPE_KINDS
        and not (change.before and each.qualified in change.before.definitions)
    ]


def odd_names(index: Index, changes: Sequence[Change], symbols: Sequence[Symbol]) -> Iterator[Finding]:
    new = _new_names(changes)
    fresh = {(path, each.qualified) for path, each in new}
    old = [each for each in symbols if (each.path, each.qualified) not in fresh] if new else []
    styles = Counter((index.files[each.path].language, each.kind in TYPE_KINDS, _style(each.name)) for each in old)
    names = {each.name for each in old}
    words = Counter(word for name in names for word in parts(name))
    for path, each in new:
        if each.name in names:  # an override has no say in its name
            continue
        counts = {style: styles[index.files[path].language, each.kind in TYPE_KINDS, style] for style in _STYLES}
        usual, total = max(counts, key=counts.__getitem__), sum(counts.values())
        if _style(each.name) not in ("", usual) and counts[usual] >= max(MIN_NAMES, DOMINANT * total):
            yield Finding(each.qualified, path, each.line, f"{counts[usual]} of {total} names like it are {usual}")
        yield from (Finding(each.qualified, path, each.line, finding) for finding in _odd_words(each.name, words))


def _odd_words(name: str, words: Counter[str]) -> Iterator[str]:
    spellings = [(entry.term, *entry.related) for entry in built_in() if entry.kind == "synonym" and entry.same]
    for word in (word for word in parts(name) if not words[word]):
        if rivals := [other for group in spellings if word in group for other in group if words[other] >= MIN_NAMES]:
            yield f"no other name says `{word}`, and {words[rivals[0]]} say `{rivals[0]}`"


def _measures(version: Version | None) -> dict[str, tuple[Definition, dict[str, int]]]:
    functions = _functions(version)
    counted = version and version.parsed and is_counted(version.language)
    counts = share_out(decision_lines(version.parsed), functions) if counted and version and version.parsed else []
    return {
        each.qualified: (
            each,
            ({"complexity": counts[at]} if counts else {}) | {"lines": each.end_line - each.line + 1},
        )
        for at, each in enumerate(functions)
    }


def changed_metrics(changes: Sequence[Change]) -> list[Finding]:
    """The greatest rise in complexity first."""
    found = []
    for change in changes:
        before = {name: figures for name, (_, figures) in _measures(change.before).items()}
        for name, (function, now) in _measures(change.after).items():
            if now != (then := before.get(name, {})):
                shown = ", ".join(f"{what} {then.get(what, 'new')} -> {value}" for what, value in now.items())
                rise = now.get("complexity", 0) - then.get("complexity", 0)
                found.append((rise, Finding(name, change.path, function.line, shown)))
    return [finding for _, finding in sorted(found, key=lambda item: -item[0])]

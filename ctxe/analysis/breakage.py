"""What an edit broke, as far as syntax and the graph can tell."""

import ast
import json
import re
import sys
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from ctxe.analysis.changes import Change, Version
from ctxe.analysis.implementers import unfit_implementers
from ctxe.analysis.withdrawn import broken_imports, may_withdraw, stranded_requests, stranded_users
from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.view import Index
from ctxe.languages import family_of
from ctxe.languages.parts import syntax_of
from ctxe.query.uses import SURE, best_first, uses_of
from ctxe.syntax.arity import arguments, misfit, parameters
from ctxe.syntax.definitions import NAMESPACE_KINDS, Definition, Parameters
from ctxe.syntax.parsing import syntax_errors

MAX_SYNTAX_ERRORS = 5  # in one file: the later ones mostly follow from the first
_EXACT_PARSERS: dict[str, Callable[[str], object]] = {"python": ast.parse, "json": json.loads, "toml": tomllib.loads}
_JSON_WITH_COMMENTS = re.compile(
    r"\.json[c5]$|(?:^|/)(?:(?:[tj]sconfig|deno|biome|turbo|appsettings)[^/]*|\..*)\.json$"
)
# The others also stumble on some valid code.
_RELIABLE_GRAMMARS = ("python", "typescript", "tsx", "javascript", "go", "java", "rust", "csharp", "php")
_PACKAGE_IS_A_FOLDER = ("go", "java", "csharp")


@dataclass(frozen=True)
class Problem:
    kind: Literal["syntax", "arguments", "removed", "implementer"]
    path: str
    line: int
    message: str
    certain: bool = True

    def __str__(self) -> str:
        return f"{self.path}:{self.line}  {'' if self.certain else 'maybe: '}{self.message}"


def problems(index: Index, changes: list[Change]) -> list[Problem]:
    """Syntax errors, then what is certain, then the rest."""
    current = cache(lambda path: Version(path, "\n".join(index.lines(path))))
    found: list[Problem] = []
    for change in changes:
        found += new_syntax_errors(change)
        found += _misfits(index, change, current)
        for definition in change.removed:
            for site, certain in leftovers(index, change, definition):
                message = f"uses `{definition.qualified}`, which was removed from {change.path}"
                found.append(Problem("removed", site.path, site.line, message, certain))
        for site, certain in broken_imports(index, change):
            message = f"uses `{site.name}`, which {change.path} no longer exports"
            found.append(Problem("removed", site.path, site.line, message, certain))
        for site in stranded_requests(index, change):
            message = f"requests {site.origin}, which matches no route since {change.path} changed"
            found.append(Problem("removed", site.path, site.line, message, certain=False))
        for use, name, certain in stranded_users(index, change):
            message = f"uses `{name}`, which was removed from {change.path}"
            found.append(Problem("removed", use.path, use.line, message, certain))
        for it in unfit_implementers(index, change):
            found.append(Problem("implementer", it.symbol.path, it.symbol.line, it.message, it.certain))
    return sorted(
        set(found), key=lambda each: (each.kind != "syntax", not each.certain, each.path, each.line, each.message)
    )


def can_break_others(change: Change) -> bool:
    """Whether it removes a definition or an export, or changes what a function takes. This needs no index."""
    return bool(change.removed or _new_signatures(change) or may_withdraw(change))


def touched_symbols(index: Index, changes: list[Change]) -> list[Symbol]:
    touched = {change.path: change.touched for change in changes if change.touched}
    return [symbol for symbol in index.graph.in_files(*touched) if symbol.qualified in touched[symbol.path]]


def leftovers(index: Index, change: Change, removed: Definition) -> list[tuple[Reference, bool]]:
    """The places that still name a removed definition and now bind to nothing, and whether each surely meant it."""
    family = family_of(change.before.language) if change.before else ""
    sites, broken = _unbound(index, removed.name, family)
    owner = removed.qualified.rpartition(".")[0].rpartition(".")[2]
    if is_global := syntax_of(family).is_global:
        if is_global(change.path, removed):
            return [(site, True) for site in sites if _names_in_full(site, removed, owner, index.lines(site.path))]
        sites = [site for site in sites if _may_mean(index, site, change, removed, owner)]
    return _meant(index, change, sites, broken, owner, family)


def _meant(
    index: Index, change: Change, sites: list[Reference], broken: set[str], owner: str, family: str
) -> list[tuple[Reference, bool]]:
    folder, module = change.path.rpartition("/")[0], _module_name(change.path, family)
    found = []
    for site in sites:
        lines = index.lines(site.path)
        receiver = _receiver(lines[site.line - 1], site.column)
        beside = site.path == change.path or (family in _PACKAGE_IS_A_FOLDER and site.path.rpartition("/")[0] == folder)
        # What a deleted module held, or a broken import names, now looks like a library's too.
        from_outside = site.confidence == "external" and change.after is not None and site.path not in broken
        if beside or re.search(rf"\b{re.escape(owner or module)}\b", "\n".join(lines)):
            if owner and site.confidence != "external":
                found.append((site, site.confidence == "missing" or receiver == owner or (beside and not receiver)))
            elif not owner and (site.confidence == "missing" or receiver in (None, module)) and not from_outside:
                found.append((site, True))
        elif site.confidence == "missing":
            found.append((site, not owner))
    return found


def _names_in_full(site: Reference, removed: Definition, owner: str, lines: Sequence[str]) -> bool:
    """Or by its last name alone, inside its namespace."""
    if site.confidence == "external":
        return site.origin == removed.qualified
    if site.confidence == "missing":
        return _receiver(lines[site.line - 1], site.column) == owner
    return site.confidence == "undeclared" and (not owner or any(re.search(rf"\b{owner}\b", line) for line in lines))


def _may_mean(index: Index, site: Reference, change: Change, removed: Definition, owner: str) -> bool:
    """With no imports to go by, and libraries that lend many names, that a file mentions the owner says little."""
    receiver = _receiver(index.lines(site.path)[site.line - 1], site.column)
    if site.confidence == "missing":
        return receiver == owner if removed.name[0].isupper() else bool(owner)
    if removed.kind in NAMESPACE_KINDS:
        return site.path == change.path and site.confidence == "undeclared"  # the others mean a library's
    if not owner:
        return receiver is None
    if removed.kind == "function" and site.kind == "value":  # a key of a map
        return False
    if receiver is not None or site.path == change.path:
        return not receiver or not receiver[0].isupper() or receiver == owner
    takes_in = re.compile(rf"(?:<|\b(?:include|extend|prepend|import|use)) +[\w.:]*\b{re.escape(owner)}\b")
    return any(map(takes_in.search, index.lines(site.path)))


def _unbound(index: Index, name: str, family: str) -> tuple[list[Reference], set[str]]:
    """The uses of a name that bind to nothing, and the files whose import of it is broken."""
    sites = [site for site in index.graph.unbound(name) if family_of(index.files[site.path].language) == family]
    return sites, {site.path for site in sites if (site.kind, site.confidence) == ("import", "missing")}


def _module_name(path: str, family: str) -> str:
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] if stem in ("__init__", "index", "mod", "lib") or family == "go" else stem


def _receiver(line: str, column: int) -> str | None:
    qualifier = re.search(r"(\w*)(?:\??\.|::|->)\s*$", line.encode()[:column].decode(errors="replace"))
    return qualifier[1] if qualifier else None


def new_syntax_errors(change: Change) -> Iterator[Problem]:
    if not (after := change.after):
        return
    # A language's own parser sees more than the grammar, but only a file that it could read before is held to it.
    if (exact := _EXACT_PARSERS.get(after.language)) and not _JSON_WITH_COMMENTS.search(change.path):
        if not (error := _failure(exact, after.text)):
            return
        if not _failure(exact, change.before.text) if change.before else after.language == "python":
            grammar_agrees = not after.parsed or after.parsed.tree.root_node.has_error or "indent" in error[1]
            doubt = "" if grammar_agrees else f" (for Python {sys.version_info.major}.{sys.version_info.minor})"
            yield Problem("syntax", change.path, error[0], error[1] + doubt, grammar_agrees)
            return
    known = Counter(key for key, _ in _grammar_errors(change.before))
    fresh = []
    reliable = after.language in _RELIABLE_GRAMMARS
    for key, line in _grammar_errors(after):
        known[key] -= 1
        if known[key] < 0:
            fresh.append(Problem("syntax", change.path, line, key[0], reliable))
    yield from fresh[:MAX_SYNTAX_ERRORS]


def _failure(parser: Callable[[str], object], text: str) -> tuple[int, str] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            parser(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        written = re.search(r"at line (\d+)", str(error))
        return getattr(error, "lineno", None) or (int(written[1]) if written else 1), getattr(error, "msg", str(error))
    return None


def _grammar_errors(version: Version | None) -> list[tuple[tuple[str, str], int]]:
    """Each error under a key that survives the lines moving: its message and its line's text."""
    if not version or not version.parsed:
        return []
    lines = [*version.text.split("\n"), ""]
    return [((message, lines[line - 1].strip()), line) for line, message in syntax_errors(version.parsed, 500)]


def _misfits(index: Index, change: Change, current: Callable[[str], Version]) -> Iterator[Problem]:
    signatures = _new_signatures(change)
    for symbol in touched_symbols(index, [change]):
        if not (takes := signatures.get(symbol.qualified)):
            continue
        took = signatures_of(change.before, symbol.qualified)
        for site in best_first(index, uses_of(index, [symbol.id])):
            if site.kind not in ("call", "new") or site.confidence == "possible":
                continue
            parsed = current(site.path).parsed
            if not (passes := parsed and arguments(parsed, site.line, site.column)):
                continue
            # `Base.method(self)` passes the receiver. A capital letter is all that tells a type from a value here.
            on_a_type = site.kind == "call" and re.split(r"\W+", passes.qualifier)[-1][:1].isupper()
            reasons = [misfit(signature, passes, reading) for signature in takes for reading in (on_a_type, False)]
            # A call that did not fit before either may be completed by a decorator, or meant for an inherited overload.
            wrappers = takes[0].wrappers
            fitted = any(old.wrappers == wrappers and not misfit(old, passes, on_a_type) for old in took)
            if all(reasons) and (fitted or not wrappers):
                name = f"{symbol.qualified} (via base type)" if site.via_base else symbol.qualified
                message = f"{name}: this call {reasons[0]}"
                certain = fitted and site.confidence in SURE and not site.via_base
                yield Problem("arguments", site.path, site.line, message, certain)


def _new_signatures(change: Change) -> dict[str, list[Parameters]]:
    if not (before := change.before) or not (after := change.after):
        return {}
    edited = [name for name in change.touched if name in before.definitions]
    return {
        name: takes for name in edited if (takes := signatures_of(after, name)) and takes != signatures_of(before, name)
    }


def signatures_of(version: Version | None, qualified: str) -> list[Parameters]:
    """One for each overload; none if any of them is unknown."""
    if not version:
        return []
    found = [version.parsed and parameters(version.parsed, each) for each in version.definitions.get(qualified, [])]
    return [each for each in found if each] if all(found) else []

"""The places where a name is written that the graph does not explain. "No other use" needs there to be none."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages import FULLY_BOUND, GRAMMARS, family_of
from ctxe.languages.parts import parse
from ctxe.query.skipped import names_in_skipped
from ctxe.query.uses import SURE, uses_of
from ctxe.store.rows import Match
from ctxe.syntax.prose import is_plain_name, prose_at

# In the order in which they are worth reading. The last two are words about the code, and no uses of it.
KINDS = ("unbound", "string", "template", "config", "code", "skipped", "library", "text", "comment", "docs")
PROSE = ("comment", "docs")
_WORDING = {
    "unbound": "unbound in code",
    "string": "in strings",
    "template": "in templates",
    "config": "in configuration",
    "code": "in code that is not bound",
    "skipped": "in text that is too large or too secret to index",
    "library": "on values from libraries",
    "text": "in files with no grammar",
    "comment": "in comments",
    "docs": "in docs",
}
_CONFIGURATION = frozenset({"json", "yaml", "toml", "ini", "xml", "terraform"})
_TEMPLATE = re.compile(
    r"\.(?:html?|j2|jinja2?|twig|erb|h?eex|haml|slim|hbs|ejs|njk|cshtml|razor|xaml|tmpl|gohtml|jsp|liquid"
    r"|blade\.php)$"
)
_STANDARD_TYPES = frozenset("list map record tuple future option lock string object function builtin".split())
MAX_PARSED = 40  # files. In the rest, strings and comments are not told from code.


@dataclass(frozen=True)
class Occurrence:
    name: str
    path: str
    line: int
    column: int  # in bytes
    kind: str  # one of KINDS
    before: str  # the character on each side
    after: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def unexplained(index: Index, names: Collection[str], own: Iterable[Reference], is_member: bool) -> list[Occurrence]:
    """Each occurrence that is not a definition, a local variable, one of `own`, or bound to something else.

    A member's name on a value that came from a library is among them: that value may be one of the workspace's.
    So is its first place in each file that the index skipped.
    """
    names = [name for name in names if name.isprintable() and name.strip()]
    if not names:
        return []
    listed = "|".join(re.escape(name).replace("\\ ", " ") for name in sorted(names, key=len, reverse=True))
    matches = index.grep(rf"(?:^|\W)(?:{listed})(?:\W|$)")
    known: dict[tuple[str, int, int], str] = {}  # the kind of each place that the graph has, or "" if it is explained
    for found in index.graph.references_named(*names):
        place = (found.path, found.line, found.column)
        known[place] = known.get(place, "unbound") and _kind_of_reference(found, is_member)
    known |= {(each.path, each.line, each.column): "" for each in own}
    known |= {(each.path, each.line, each.column): "" for each in index.graph.named(*names)}
    word = re.compile(rf"(?<![\w$])(?:{listed})(?!\w)")
    matches.sort(key=lambda match: index.files[match.path].attribute != PRODUCTION)
    result: list[Occurrence] = []
    parses_left = MAX_PARSED
    for path, group in groupby(matches, lambda match: match.path):
        places = [each for match in group for each in _places(match, word, known)]
        needs_tree = index.files[path].language in GRAMMARS and any(each.kind == "?" for each in places)
        result += _classified(index, path, places, needs_tree and parses_left > 0)
        parses_left -= needs_tree
    for name, skipped in names_in_skipped(index, names).items():
        result += [Occurrence(name, each.path, each.line, 0, _kind_of_skipped(each.path), "", "") for each in skipped]
    return sorted(result, key=lambda each: KINDS.index(each.kind))


def _kind_of_skipped(path: str) -> str:
    """Prose and pictures are full of plain words that are no uses."""
    return "docs" if path.endswith((".md", ".rst")) else "text" if path.endswith(".svg") else "skipped"


def _kind_of_reference(found: Reference, is_member: bool) -> str:
    if found.confidence != "external":
        return "" if found.confidence in SURE else "unbound"
    holder = found.origin.rpartition(".")[0]
    return "library" if is_member and holder and holder not in _STANDARD_TYPES else ""


def _places(match: Match, word: re.Pattern[str], known: dict[tuple[str, int, int], str]) -> Iterator[Occurrence]:
    for hit in word.finditer(match.text):
        start, end = hit.span()
        column = len(match.text[:start].encode(errors="replace"))
        if kind := known.get((match.path, match.line, column), "?"):
            before, after = match.text[max(0, start - 1) : start], match.text[end : end + 1]
            yield Occurrence(hit[0], match.path, match.line, column, kind, before, after)


def _classified(index: Index, path: str, places: list[Occurrence], with_tree: bool) -> Iterator[Occurrence]:
    language = index.files[path].language
    parsed = parse(language, "\n".join(index.lines(path))) if with_tree else None
    for each in places:
        if each.kind != "?":
            yield each
            continue
        kind = prose_at(parsed, each.line, each.column) if parsed else ""
        if not kind and parsed and family_of(language) in FULLY_BOUND and is_plain_name(parsed, each.line, each.column):
            continue  # the binder saw it, and made no reference of it: a local variable or a parameter
        yield Occurrence(
            each.name, path, each.line, each.column, kind or kind_of_file(index, path), each.before, each.after
        )


def kind_of_file(index: Index, path: str) -> str:
    file = index.files[path]
    if _TEMPLATE.search(path) or file.language in ("vue", "svelte", "astro"):
        return "template"
    if file.language in GRAMMARS:
        return "code"
    if file.attribute == "docs" or file.language in ("markdown", "rst", "asciidoc"):
        return "docs"
    return "config" if file.language in _CONFIGURATION else "text"


def names_it(index: Index, occurrences: Sequence[Occurrence], owner: str) -> list[Occurrence]:
    """Those that are likely enough to be uses: the whole of a string, or a name in a template or a configuration.

    A plain word such as `name` needs more: a file that mentions the member's type, or a dot before it in a template.
    """
    quoted = [each for each in occurrences if each.before and each.before in "\"'`:#@" and each.after in "\"'`,) ]"]
    written = [each for each in occurrences if each.kind in ("template", "config")]
    candidates = [each for each in quoted if each.kind == "string" and each.after != " "] + written
    mentioning = {match.path for match in index.grep(owner, literal=True)} if owner and candidates else set()
    return [
        each
        for each in candidates
        if re.search(r"\w[A-Z_]", each.name)
        or each.path in mentioning
        or (bool(owner) and each.kind == "template" and each.before in (".", ">"))
    ]


def suspects(index: Index, occurrences: Sequence[Occurrence], qualified: str) -> list[Occurrence]:
    """Of a telling name, all that are not prose. Of a plain word, those that look like uses or were not parsed."""
    owner = qualified.rpartition(".")[0].rpartition(".")[2]
    if re.search(r"\w[A-Z_]", qualified.rpartition(".")[2]):
        return [each for each in occurrences if each.kind not in PROSE]
    called = [each for each in occurrences if each.kind in ("code", "text") and each.after == "("]
    unbound = [each for each in occurrences if each.kind in ("unbound", "skipped")]
    return [*unbound, *called, *names_it(index, occurrences, owner)]


def unbound_note(index: Index, symbol: Symbol) -> str:
    """A sentence for a reply that lists a symbol's callers: where there may be more. Empty if there is nowhere."""
    others = unexplained(index, [symbol.name], uses_of(index, [symbol.id]), "." in symbol.qualified)
    found = suspects(index, others, symbol.qualified)
    return f"`{symbol.name}` may also be used where nothing binds it: {summary(found)}." if found else ""


def summary(occurrences: Sequence[Occurrence], places: int = 3) -> str:
    """Such as "2 in strings (a.py:3, b.py:9), 5 in comments"."""
    parts = []
    for kind, count in Counter(each.kind for each in occurrences).items():
        shown = list(dict.fromkeys(str(each) for each in occurrences if each.kind == kind))
        if kind in PROSE or not places:
            parts.append(f"{count:,} {_WORDING[kind]}")
        else:
            parts.append(f"{count:,} {_WORDING[kind]} ({', '.join(shown[:places])}{', …' if shown[places:] else ''})")
    return ", ".join(parts)

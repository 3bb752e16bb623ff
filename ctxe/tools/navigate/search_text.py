"""search_text: grep that says what each match is."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.grep import (
    Mention,
    by_file_class,
    from_basic,
    grep,
    grep_skipped,
    identifier_in,
    mentions,
    missed_definitions,
)
from ctxe.query.skipped import SkippedMatch
from ctxe.store.rows import Match
from ctxe.system.errors import InvalidParams
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import Folder, Place, clipped, counted, shown_of

MAX_TEXT, MAX_SKIPPED = 160, 20
NOT_SEARCHED = "Ignored and binary files, and the values in secret ones, are not searched."


class Request(BaseRequest, frozen=True, kw_only=True):
    """Search every indexed file, line by line, for literal text, an error message, a config key or a regular
    expression. Each match names its enclosing function, and for an identifier says whether it is the definition, a
    bound or unbound reference, a comment or a string."""

    pattern: Annotated[str, Meta(description="A regular expression, without lookarounds or backreferences.")]
    path: Folder = None
    include: Annotated[list[str], Meta(max_length=50, description="Only files that match these globs.")] = []
    exclude: Annotated[list[str], Meta(max_length=50, description="No files that match these globs.")] = []
    literal: Annotated[bool, Meta(description="The pattern is plain text.")] = False
    ignore_case: Annotated[bool, Meta(description="Upper and lower case match each other.")] = False
    limit: Annotated[int, Meta(ge=1, le=300, description="Lines to show. The totals are always complete.")] = 60
    context: Annotated[int, Meta(ge=0, le=50, description="Lines to show around each match.")] = 0
    files_only: Annotated[bool, Meta(description="List only the files that match.")] = False

    def __post_init__(self) -> None:
        check_text("pattern", self.pattern.replace(" ", "_").replace("\t", "_"), 4096)
        if "\n" in self.pattern:
            raise InvalidParams("`pattern` is matched within one line, so it cannot hold a line break. Give one line.")


class Line(msgspec.Struct, omit_defaults=True):
    path: str
    line: int
    text: str
    role: str = ""  # definition, reference, unbound, comment, string or text
    within: str = ""
    target: str = ""  # of a reference: path:Name

    def row(self, placed: set[str]) -> str:
        """placed holds the targets whose files have been named."""
        path, _, name = self.target.rpartition(":")
        role = {"definition": "def", "reference": f"→ {name}"}.get(self.role, self.role)
        if self.role == "reference" and path != self.path and self.target not in placed:
            role += f" ({path})"
        placed.add(self.target)
        return f"  {' '.join(filter(None, (str(self.line), role, self.within and f'in {self.within}')))} │ {self.text}"


class Context(msgspec.Struct):
    """A line near a match."""

    path: str
    line: int
    text: str

    def row(self, placed: set[str]) -> str:
        return f"  {self.line}- {self.text}".rstrip()


class Reply(BaseReply, kw_only=True, omit_defaults=True):
    matches: list[Line]
    total: int
    files: int
    defined_at: list[Place]  # definitions of the name that are not among the matches shown
    past_the_limit: dict[str, int]  # the lines that `limit` left out, by the class of their file
    paths: list[str] = []  # with files_only, in the place of matches
    context: list[Context] = []
    skipped: list[str] = []  # the first match in each file that is too large or too secret to index

    trimmable = ("context", "defined_at", "skipped", "paths", "matches")

    def text(self) -> str:
        outside = [f"Matches outside the index: {', '.join(self.skipped)}."] if self.skipped else []
        if self.paths:
            more = f"{counted(self.files, 'file')}{shown_of(self.paths, self.files)}."
            return "\n".join([*self.paths, *[more] * (len(self.paths) < self.files), *outside])
        count = f"{counted(self.total, 'matching line')} in {counted(self.files, 'file')}"
        lines = [f"{count}{shown_of(self.matches, self.total)}:", *self._rows()]
        if not self.total:
            lines = ["No indexed line matches." if outside else f"No line matches. {NOT_SEARCHED}"]
        if self.past_the_limit:
            counts = ", ".join(f"{count:,} in {name} files" for name, count in self.past_the_limit.items())
            lines.append(f"Past the limit: {counts}.")
        if self.defined_at:
            lines.append(f"Defined outside these matches: {', '.join(map(str, self.defined_at))}")
        step = f"ignore_case, or {hint('search_code')}"
        if self.matches or self.defined_at:
            step = f"{hint('read_code')} on path:line"
        return "\n".join([*lines, *outside, f"Next: {step}."])

    def _rows(self) -> Iterator[str]:
        placed: set[str] = set()
        for path, matches in groupby(self.matches, lambda match: match.path):
            lines: list[Line | Context] = [*matches, *(each for each in self.context if each.path == path)]
            yield path
            yield from (each.row(placed) for each in sorted(lines, key=lambda each: each.line))


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        pattern = request.pattern
        matches, skipped = _search(index, request, pattern)
        if not matches and not request.literal and (basic := from_basic(pattern)) != pattern:
            with suppress(InvalidParams):  # then it was not meant as plain grep reads it
                matches, skipped = _search(index, request, basic)
                pattern = basic
                index.notify(f"The pattern was also read as plain grep reads it: {basic}")
        paths = list(dict.fromkeys(match.path for match in matches))
        listed, past = ([], []) if request.files_only else (matches[: request.limit], matches[request.limit :])
        shown = mentions(index, listed, pattern, literal=request.literal, ignore_case=request.ignore_case)
        name = "" if request.files_only else identifier_in(pattern)
        missed = missed_definitions(index, name, {(each.path, each.line) for each in listed}) if name else []
        more = [f"and {len(skipped) - MAX_SKIPPED:,} more"] if skipped[MAX_SKIPPED:] else []
        return Reply(
            matches=[_line(mention, indented=request.context > 0) for mention in shown],
            total=len(matches),
            files=len(paths),
            defined_at=[Place.of(symbol) for symbol in missed[:3]],
            past_the_limit=by_file_class(index, past),
            paths=paths[: request.limit] if request.files_only else [],
            context=list(_around(index, listed, request.context)) if request.context else [],
            skipped=[*map(str, skipped[:MAX_SKIPPED]), *more],
        )


def _search(index: Index, request: Request, pattern: str) -> tuple[list[Match], list[SkippedMatch]]:
    options: dict[str, Any] = {
        name: getattr(request, name) for name in ("include", "exclude", "literal", "ignore_case")
    }
    path = index.checked_path(request.path, or_skipped=True)
    return grep(index, pattern, path=path, **options), grep_skipped(index, pattern, path=path, **options)


def _around(index: Index, matches: list[Match], reach: int) -> Iterator[Context]:
    for path, group in groupby(matches, lambda match: match.path):
        lines, own = index.lines(path), {match.line for match in group}
        near = {number for line in own for number in range(max(1, line - reach), min(len(lines), line + reach) + 1)}
        yield from (
            Context(path, number, clipped(lines[number - 1].rstrip(), MAX_TEXT)) for number in sorted(near - own)
        )


def _line(mention: Mention, *, indented: bool) -> Line:
    text, start = mention.match.text, max(0, mention.start - MAX_TEXT // 3)
    whole = text.rstrip() if indented and len(text) <= MAX_TEXT else text.strip()
    text = whole if len(whole) <= MAX_TEXT or not text[:start].strip() else f"…{text[start:]}"
    within = mention.within.qualified if mention.within else ""
    target = f"{mention.target.path}:{mention.target.qualified}" if mention.target else ""
    return Line(mention.match.path, mention.match.line, clipped(text, MAX_TEXT), mention.role, within, target)

"""read_code: symbols, ranges, files and chunks, with where the names in them are defined."""

from itertools import chain, zip_longest
from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.analysis.outline import heading
from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.origins.outside import Outside, library_calls, read_library, read_outside
from ctxe.query.fitting import Cut
from ctxe.query.spans import Span
from ctxe.query.targets import span_of
from ctxe.query.uses import SURE, best_first, defined_elsewhere, is_test, relatives, uses_of
from ctxe.syntax.definitions import TYPE_KINDS, VALUE_KINDS
from ctxe.system.errors import CtxeError
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate import outline
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, Place, clipped, counted, first_line, listing

WHOLE_FILE_LINES, FULL_FILE_LINES = 300, 2000
MAX_LINE, MAX_DEFINITIONS, MAX_NAMED = 1000, 15, 5
BRIEF_DEFINITIONS = 8  # in a whole reply


class Request(BaseRequest, frozen=True, kw_only=True):
    """Read several functions, classes, ranges, files or chunks in one call, with their line ranges. Each comes with
    where the names that it uses are defined; a symbol also with its overrides, users and tests."""

    targets: Annotated[
        list[str | int],
        Meta(
            min_length=1,
            max_length=12,
            description="Each a symbol (name, Class.member, path:Name), a range (path:120-180), a file, a chunk ID, "
            "an old version (path@COMMIT) or a library's code (package:module.Name).",
        ),
    ]
    full: Annotated[bool, Meta(description="Whole files, up to 2,000 lines. Else one over 300 is outlined.")] = False
    max_lines: Annotated[int, Meta(ge=5, le=1000, description="A longer definition or range is cut here.")] = 200

    def __post_init__(self) -> None:
        for number, target in enumerate(self.targets):
            check_text(f"targets[{number}]", str(target), MAX_SYMBOL_BYTES)


class Defined(msgspec.Struct, omit_defaults=True):
    symbol: str
    path: str
    line: int
    signature: str
    doc: str = ""

    @classmethod
    def of(cls, symbol: Symbol) -> "Defined":
        return cls(symbol.qualified, symbol.path, symbol.line, heading(symbol), first_line(symbol.doc))

    def __str__(self) -> str:
        return f"  {self.symbol}  {self.path}:{self.line}  {self.signature}{f' — {self.doc}' if self.doc else ''}"


class Usage(msgspec.Struct):
    users: int  # definitions with a bound reference to it
    files: int
    test_files: int
    tests: list[str]
    overrides: list[Place]
    overridden_by: list[Place]
    overriders: int

    def relatives(self) -> list[str]:
        lines = []
        if self.overrides:
            lines.append(f"Overrides: {listing(self.overrides, 0)}")
        if self.overridden_by:
            lines.append(f"Overridden by: {listing(self.overridden_by, self.overriders)}")
        return lines

    def lines(self) -> list[str]:
        users = f"{counted(self.users, 'bound user')} in {counted(self.files, 'file')}"
        return [*self.relatives(), f"Used by: {users} · tests: {listing(self.tests, self.test_files) or 'none'}"]


class Reading(msgspec.Struct, kw_only=True, omit_defaults=True):
    path: str
    start_line: int
    end_line: int  # of the content
    last_line: int  # of the target: past end_line when it was cut
    symbol: str = ""
    kind: str = ""
    content: str = ""
    outline: str = ""  # in place of the content of a long file
    defined_elsewhere: list[Defined] = []
    more_defined: int = 0
    usage: Usage | None = None
    origin: dict[str, str] | None = None  # a revision or a package, where it is not the working tree
    in_packages: list[str] = []  # the installed code that it calls, as targets
    rest: str = ""  # if it was cut, the lines that were not read

    def code(self) -> list[str]:
        name = f"{self.symbol} — {self.kind} · " if self.symbol else ""
        lines = [f"{name}{self.path}:{self.start_line}-{self.last_line}"]
        lines[0] += "".join(f" ({kind} {name})" for kind, name in (self.origin or {}).items())
        if self.outline:
            return [f"{lines[0]} is long, so this is its outline. For the text, give a range.", self.outline]
        lines += [f"{number} {line}" for number, line in enumerate(self.content.split("\n"), self.start_line)]
        return [*lines, f"Cut here. The rest: {self.rest}"] if self.rest else lines

    def shows(self, defined: Defined) -> bool:
        return not self.origin and self.path == defined.path and self.start_line <= defined.line <= self.end_line

    def lines(self) -> list[str]:
        lines = self.code()
        if self.defined_elsewhere:
            lines += ["Defined elsewhere:", *map(str, self.defined_elsewhere)]
        if self.more_defined:
            lines.append(f"  and {counted(self.more_defined, 'more name')} defined elsewhere")
        if self.in_packages:
            lines.append(f"Calls into packages: {', '.join(self.in_packages)}")
        return lines + (self.usage.lines() if self.usage else [])


class Miss(msgspec.Struct):
    target: str
    code: str
    message: str


class Reply(BaseReply, kw_only=True):
    results: list[Reading]
    missing: list[Miss]

    trimmable = ("missing",)

    def refresh(self) -> None:
        for result in self.results:
            if not result.outline and result.end_line < result.last_line:
                file = "its lines " if result.origin else f"{result.path}:"
                result.rest = f"{file}{result.end_line + 1}-{result.last_line}"

    def text(self) -> str:
        return "\n\n".join([*self.blocks(), *(f"Not read: {miss.target}. {miss.message}" for miss in self.missing)])

    def blocks(self) -> list[str]:
        return ["\n".join(result.lines()) for result in self.results]

    def cuts(self) -> list[Cut]:
        return [self._shorten_a_result, self._give_up_the_last_result, *super().cuts()]

    def _give_up_the_last_result(self) -> bool:
        if len(self.results) < 2:
            return False
        last = self.results.pop()
        place = f"{last.path}:{last.start_line}-{last.last_line}"
        self.missing.append(Miss(place, "NO_ROOM", "The reply is full. Read it in another call."))
        return True

    def _shorten_a_result(self) -> bool:
        longest = max(self.results, key=lambda result: len(result.content) + len(result.outline))
        busiest = max(self.results, key=lambda result: len(result.defined_elsewhere))
        if busiest.defined_elsewhere:  # the code that was asked for matters more than where its names lead
            busiest.defined_elsewhere.pop()
            busiest.more_defined += 1
        elif longest.outline.count("\n") > 2:
            lines = longest.outline.split("\n")
            longest.outline = "\n".join(
                [*lines[: len(lines) * 2 // 3 - 1], f"Cut to fit the reply: see {hint('outline')}."]
            )
        elif count := longest.content.count("\n"):
            longest.content = "\n".join(kept := longest.content.split("\n")[: max(1, count * 9 // 10)])
            longest.end_line = longest.start_line + len(kept) - 1
        else:
            return False
        return True


class BriefReply(Reply, kw_only=True):
    """For a model: the code, what may replace it at run time, and a few names to read next."""

    def blocks(self) -> list[str]:
        blocks = ["\n".join(it.code() + (it.usage.relatives() if it.usage else [])) for it in self.results]
        leads = self._leads()
        return [*blocks, leads] if leads else blocks

    def _leads(self) -> str:
        in_turn = chain.from_iterable(zip_longest(*(result.defined_elsewhere for result in self.results)))
        unseen = [it for it in in_turn if it and not any(result.shows(it) for result in self.results)]
        by_path: dict[str, list[str]] = {}
        for path, symbol in list(dict.fromkeys((it.path, it.symbol) for it in unseen))[:BRIEF_DEFINITIONS]:
            by_path.setdefault(path, []).append(symbol)
        leads = [f"{path}:{', '.join(symbols)}" for path, symbols in by_path.items()]
        leads += list(dict.fromkeys(name for result in self.results for name in result.in_packages))[:MAX_NAMED]
        return f"Some of what it uses: {'; '.join(leads)}" if leads else ""


def run(request: Request, call: Call) -> Reply:
    results, failures = [], []
    with open_index(call.workspace, call.settings, graph=True) as index:
        for target in dict.fromkeys(str(target).strip() for target in request.targets):
            try:
                found = read_outside(index, target) or _here_or_in_a_library(index, target)
            except CtxeError as error:
                failures.append((target, error))
            else:
                results.append(_reading(index, found, request) if isinstance(found, Span) else _outside(found, request))
    if not results:
        first = failures[0][1]
        first.message = "\n".join(error.message for _, error in failures)
        raise first
    missing = [Miss(target, error.code, error.message) for target, error in failures]
    reply = (BriefReply if call.text_only else Reply)(results=results, missing=missing)
    reply.refresh()
    return reply


def _reading(index: Index, span: Span, request: Request) -> Reading:
    path, first, last = span.path, span.start_line, span.end_line
    is_long = span.whole_file and last > WHOLE_FILE_LINES and not request.full
    if is_long and (definitions := outline.listed(index, path, 1500)).total:
        return Reading(
            path=path, start_line=1, end_line=0, last_line=last, outline="\n".join(definitions.text().split("\n")[1:])
        )
    room = request.max_lines if not span.whole_file else FULL_FILE_LINES if request.full else WHOLE_FILE_LINES
    end = min(last, first + room - 1)
    used = defined_elsewhere(index, path, first, end)
    shown = used[: min(MAX_DEFINITIONS, MAX_NAMED + sum(symbol.kind not in VALUE_KINDS for symbol in used))]
    return Reading(
        path=path,
        start_line=first,
        end_line=end,
        last_line=last,
        symbol=span.symbol.qualified if span.symbol else "",
        kind=span.symbol.kind if span.symbol else "",
        content="\n".join(clipped(line, MAX_LINE) for line in index.lines(path)[first - 1 : end]),
        defined_elsewhere=[Defined.of(symbol) for symbol in shown],
        more_defined=len(used) - len(shown),
        usage=_usage(index, span.symbol) if span.symbol else None,
        in_packages=library_calls(index, Span(path, first, end))[:MAX_NAMED],
    )


def _here_or_in_a_library(index: Index, target: str) -> Span | Outside:
    try:
        return span_of(index, target)
    except CtxeError as miss:
        return read_library(index, target, miss)


def _outside(code: Outside, request: Request) -> Reading:
    span, definition = code.span, code.definition
    lines = code.lines[: FULL_FILE_LINES if request.full else request.max_lines]
    return Reading(
        path=span.path,
        start_line=span.start_line,
        end_line=span.start_line + len(lines) - 1,
        last_line=span.end_line,
        symbol=definition.qualified if definition else "",
        kind=definition.kind if definition else "",
        content="\n".join(clipped(line, MAX_LINE) for line in lines),
        origin={span.origin.kind: span.origin.name} if span.origin else None,
    )


def _usage(index: Index, symbol: Symbol) -> Usage:
    sites = [site for site in uses_of(index, [symbol.id]) if site.confidence in SURE and site.kind != "import"]
    tests = list(dict.fromkeys(site.path for site in best_first(index, sites) if is_test(index, site.path)))
    shipping = [site for site in sites if site.path not in tests]
    member = [] if symbol.kind in TYPE_KINDS else [symbol.id]
    below = relatives(index, index.graph.descendants(member))
    return Usage(
        len({site.source or site.path for site in shipping}),
        len({site.path for site in shipping}),
        len(tests),
        tests[:MAX_NAMED],
        [Place.of(found) for found in relatives(index, index.graph.ancestors(member))[:MAX_NAMED]],
        [Place.of(found) for found in below[:MAX_NAMED]],
        len(below),
    )

"""change_impact: what a change reaches."""

from collections import Counter
from collections.abc import Container, Sized
from itertools import groupby
from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.analysis import impact
from ctxe.analysis.breakage import leftovers, touched_symbols
from ctxe.analysis.changes import Change, uncommitted
from ctxe.analysis.exposure import MAX_NAMES, beyond_the_graph
from ctxe.analysis.history import co_changes
from ctxe.analysis.runners import commands_for
from ctxe.analysis.withdrawn import broken_imports, stranded_requests
from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.occurrences import Occurrence, summary
from ctxe.query.symbols import resolve
from ctxe.query.uses import SURE, with_members
from ctxe.roots.git import in_repository, merge_base
from ctxe.syntax.definitions import Definition
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, Place, counted, listing, shown_of

MAX_NAMED = 8


class Request(BaseRequest, frozen=True, kw_only=True):
    """Show what a change reaches: dependents by distance, overrides and subclasses, the tests to run, files that change
    with it in git, and a risk level. Call it before a signature change or refactor, or with diff to review edits."""

    symbols: Annotated[list[str], Meta(max_length=50, description="The symbols that you are changing.")] = []
    files: Annotated[
        list[str], Meta(max_length=200, description="Files that you are changing: all their symbols.")
    ] = []
    diff: Annotated[bool, Meta(description="Use the uncommitted git changes.")] = False
    base: Annotated[str | None, Meta(description="Use all changes since the merge base with this revision.")] = None
    depth: Annotated[int, Meta(ge=1, le=5, description="How many references away to go.")] = 3
    limit: Annotated[int, Meta(ge=1, le=500, description="Dependents to list. The totals are always complete.")] = 30

    def __post_init__(self) -> None:
        if not (self.symbols or self.files or self.diff or self.base):
            raise InvalidParams("Nothing is being changed. Give `symbols`, `files`, `diff` or `base`.")
        for name in ("symbols", "files"):
            for number, text in enumerate(getattr(self, name)):
                check_text(f"{name}[{number}]", text, MAX_SYMBOL_BYTES)


class Dependent(msgspec.Struct):
    symbol: str
    path: str
    line: int  # of the use
    distance: int
    confidence: str


class Companion(msgspec.Struct):
    path: str
    together: int
    commits: int


class Reply(BaseReply, kw_only=True):
    risk: impact.Risk
    reason: str
    changed: list[str]
    dependents: list[Dependent]
    by_distance: dict[int, int]
    overrides: list[Place]
    subclasses: list[Place]
    tests: list[str]
    test_commands: list[str]
    changed_together: list[Companion] | None  # None without git history
    totals: dict[str, int]
    unseen: list[str]

    trimmable = ("subclasses", "overrides", "dependents", "changed", "tests", "test_commands")

    def text(self) -> str:
        totals = self.totals
        lines = [f"Impact of changing {listing(self.changed, totals['changed']) or 'nothing'}"]
        lines.append(f"risk: {self.risk} ({self.reason})")
        lines.append(
            f"dependents outside tests: {totals['dependents']} in {counted(totals['files'], 'file')}"
            + shown_of(self.dependents, totals["dependents"])
        )
        for distance, group in groupby(self.dependents, lambda each: each.distance):
            lines.append(f"  distance {distance} ({self.by_distance[distance]}):")
            for each in group:
                doubt = "" if each.confidence in SURE else f"  [{each.confidence}]"
                lines.append(f"    {each.symbol}  {each.path}:{each.line}{doubt}")
        for label, name in (("overrides", "overrides"), ("inherited by", "subclasses")):
            if totals[name]:
                lines.append(f"{label}: {listing(getattr(self, name), totals[name])}")
        lines.append(f"tests to run: {listing(self.tests, totals['tests']) or 'none found'}")
        lines += [f"  {command}" for command in self.test_commands]
        together = ", ".join(f"{each.path} ({each.together}/{each.commits})" for each in self.changed_together or ())
        history = "unknown, there is no git history" if self.changed_together is None else together or "none"
        lines += [f"often changed together (git): {history}", f"Not seen: {'; '.join(self.unseen)}."]
        return "\n".join(
            [*lines, f"Next: {hint('read_code')} on the nearest dependents; {hint('check_changes')} after editing."]
        )


def _edits(index: Index, base: str | None, alone: bool) -> list[Change]:
    if in_repository(index.workspace.root):
        changes = uncommitted(index, merge_base(index.workspace.root, base) if base else "HEAD")
        if unread := changes.unread:
            index.notices.append(f"These changed too, and could not be read: {listing(unread[:3], len(unread))}.")
        return changes.files
    problem = (
        f"{index.workspace.root} is not in a git repository that git will read, so there is nothing to compare with."
    )
    if alone:
        raise CtxeError("NO_GIT", f"{problem} Give `symbols` or `files`.")
    index.notices.append(problem)
    return []


def _places(sites: list[Reference]) -> str:
    return listing([f"{site.path}:{site.line}" for site in sites[:3]], len(sites))


def _asked(index: Index, request: Request) -> tuple[list[Symbol], list[str], list[Change]]:
    named = [resolve(index, written) for written in request.symbols]
    files = [path for given in request.files for path in index.files_under(index.checked_path(given))]
    return named, files, _edits(index, request.base, alone=not (named or files)) if request.diff or request.base else []


def _stranded(index: Index, changes: list[Change]) -> list[Reference]:
    """The uses of what has been removed."""
    sites = [site for change in changes for gone in change.removed for site, _ in leftovers(index, change, gone)]
    sites += [site for change in changes for site, _ in broken_imports(index, change)]
    return sites + [site for change in changes for site in stranded_requests(index, change)]


def _loose(index: Index, symbols: list[Symbol], removed: list[Definition], found: impact.Reach) -> list[Occurrence]:
    public = sorted(symbols, key=lambda symbol: symbol.visibility == "private")
    reached = {(each.site.path, each.site.line) for each in found.dependents}
    return [each for each in beyond_the_graph(index, public, removed) if (each.path, each.line) not in reached]


def _unseen(found: impact.Reach, loose: list[Occurrence], unsought: int, opaque: list[str]) -> list[str]:
    unseen = ["uses by reflection, configuration or code outside the workspace"]
    if found.guesses:
        unseen.append(f"{counted(len(found.guesses), 'possible use')} by name alone ({_places(found.guesses)})")
    if loose:
        unseen.append(f"whether the name's other occurrences are uses: {summary(loose)}")
    if unsought:
        unseen.append(f"uses in strings, templates and skipped files of {counted(unsought, 'changed name')}")
    if opaque:
        unseen.append(f"what depends on {listing(opaque[:3], len(opaque))}, where no definition changes")
    return unseen


def _dependent(it: impact.Dependent) -> Dependent:
    name = it.symbol.qualified if it.symbol else "(top level)"
    return Dependent(name, it.site.path, it.site.line, it.distance, it.site.confidence)


def _companions(call: Call, paths: list[str], indexed: Container[str]) -> list[Companion] | None:
    if (history := co_changes(call.workspace, paths)) is None:
        return None
    return [Companion(it.path, it.together, it.commits) for it in history if it.path in indexed][:5]


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True, thorough=request.diff or bool(request.base)) as index:
        named, files, changes = _asked(index, request)
        edited = touched_symbols(index, changes)
        symbols = [*with_members(index, named), *index.graph.in_files(*files), *edited]
        removed = [definition for change in changes for definition in change.removed]
        found = impact.reach(index, symbols, request.depth, _stranded(index, changes))
        overrides, subclasses = impact.heirs(index, symbols)
        paths = sorted({*files, *(symbol.path for symbol in named), *(change.path for change in changes)})
        opaque = sorted(set(paths) - {symbol.path for symbol in symbols} - {it.path for it in changes if it.removed})
        loose = _loose(index, symbols, removed, found)
        unsought = max(0, len(symbols) - MAX_NAMES) + max(0, len(removed) - MAX_NAMES)
        blind = bool(opaque or loose or unsought)
        risk, reason = impact.risk(index, symbols, found, len(overrides) + len(subclasses), blind)
        indexed = index.files

    changed = [*(it.qualified for it in (*named, *edited)), *files, *(f"{it.qualified} (removed)" for it in removed)]
    changed, dependents = changed or opaque, list(map(_dependent, found.dependents))
    whole: dict[str, Sized] = {"changed": changed, "dependents": dependents, "overrides": overrides}
    whole |= {"subclasses": subclasses, "tests": found.tests, "files": {each.site.path for each in found.dependents}}
    return Reply(
        risk=risk,
        reason=reason if paths else "there are no changes",
        changed=changed[:MAX_NAMED],
        dependents=dependents[: request.limit],
        by_distance=dict(Counter(each.distance for each in dependents)),
        overrides=list(map(Place.of, overrides[:MAX_NAMED])),
        subclasses=list(map(Place.of, subclasses[:MAX_NAMED])),
        tests=found.tests[:MAX_NAMED],
        test_commands=commands_for(call.workspace.root, found.tests[:MAX_NAMED]),
        changed_together=_companions(call, paths, indexed),
        totals={name: len(items) for name, items in whole.items()},
        unseen=_unseen(found, loose, unsought, opaque),
    )

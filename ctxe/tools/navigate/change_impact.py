"""change_impact: what a change reaches."""

from collections import Counter
from collections.abc import Sized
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
from ctxe.errors import CtxeError, InvalidParams
from ctxe.git import in_repository, merge_base
from ctxe.graph.rows import Reference
from ctxe.hints import hint
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.occurrences import summary
from ctxe.query.symbols import resolve
from ctxe.query.uses import SURE, with_members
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


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True, thorough=request.diff or bool(request.base)) as index:
        named = [resolve(index, written) for written in request.symbols]
        files = [path for given in request.files for path in index.files_under(index.checked_path(given))]
        changes = _edits(index, request.base, alone=not (named or files)) if request.diff or request.base else []
        edited = touched_symbols(index, changes)
        symbols = [*with_members(index, named), *index.graph.in_files(*files), *edited]
        removed = [(change, definition) for change in changes for definition in change.removed]
        sites = [site for pair in removed for site, _ in leftovers(index, *pair)]
        sites += [site for change in changes for site, _ in broken_imports(index, change)]
        sites += [site for change in changes for site in stranded_requests(index, change)]
        found = impact.reach(index, symbols, request.depth, sites)
        overrides, subclasses = impact.heirs(index, symbols)
        paths = sorted({*files, *(symbol.path for symbol in named), *(change.path for change in changes)})
        opaque = sorted(set(paths) - {symbol.path for symbol in symbols} - {change.path for change, _ in removed})
        public = sorted(symbols, key=lambda symbol: symbol.visibility == "private")
        reached = {(each.site.path, each.site.line) for each in found.dependents}
        loose = beyond_the_graph(index, public, [gone for _, gone in removed])
        loose = [each for each in loose if (each.path, each.line) not in reached]
        unsought = max(0, len(symbols) - MAX_NAMES) + max(0, len(removed) - MAX_NAMES)
        blind = bool(opaque or loose or unsought)
        risk, reason = impact.risk(index, symbols, found, len(overrides) + len(subclasses), blind)
        indexed = index.files

    unseen = ["uses by reflection, configuration or code outside the workspace"]
    if found.guesses:
        unseen.append(f"{counted(len(found.guesses), 'possible use')} by name alone ({_places(found.guesses)})")
    if loose:
        unseen.append(f"whether the name's other occurrences are uses: {summary(loose)}")
    if unsought:
        unseen.append(f"uses in strings, templates and skipped files of {counted(unsought, 'changed name')}")
    if opaque:
        unseen.append(f"what depends on {listing(opaque[:3], len(opaque))}, where no definition changes")
    history = co_changes(call.workspace, paths)
    changed = (
        [symbol.qualified for symbol in (*named, *edited)]
        + files
        + [f"{gone.qualified} (removed)" for _, gone in removed]
    )
    dependents = [
        Dependent(
            each.symbol.qualified if each.symbol else "(top level)",
            each.site.path,
            each.site.line,
            each.distance,
            each.site.confidence,
        )
        for each in found.dependents
    ]
    changed = changed or opaque
    whole: dict[str, Sized] = {
        "changed": changed,
        "dependents": dependents,
        "overrides": overrides,
        "subclasses": subclasses,
        "tests": found.tests,
    }
    return Reply(
        risk=risk,
        reason=reason if paths else "there are no changes",
        changed=changed[:MAX_NAMED],
        dependents=dependents[: request.limit],
        by_distance=dict(Counter(each.distance for each in dependents)),
        overrides=[Place.of(symbol) for symbol in overrides[:MAX_NAMED]],
        subclasses=[Place.of(symbol) for symbol in subclasses[:MAX_NAMED]],
        tests=found.tests[:MAX_NAMED],
        test_commands=commands_for(call.workspace.root, found.tests[:MAX_NAMED]),
        changed_together=None
        if history is None
        else [Companion(each.path, each.together, each.commits) for each in history if each.path in indexed][:5],
        totals={name: len(items) for name, items in whole.items()} | {"files": len({each.path for each in dependents})},
        unseen=unseen,
    )

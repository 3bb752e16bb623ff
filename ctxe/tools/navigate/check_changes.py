"""check_changes: what the uncommitted edits broke."""

import os
from collections.abc import Collection, Sized
from dataclasses import replace
from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.analysis import impact
from ctxe.analysis.breakage import Problem, problems, touched_symbols
from ctxe.analysis.changes import Change, Changes, uncommitted
from ctxe.analysis.exposure import Exposed, exposed
from ctxe.analysis.history import base_commit, fork_point
from ctxe.analysis.omissions.missing import Missing, missing
from ctxe.analysis.runners import commands_for
from ctxe.drift.findings import Finding, Since, drift_in, pages_under
from ctxe.drift.notes import drift_in_notes
from ctxe.graph.rows import Symbol
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.uses import CALLS, SURE, best_first, is_fully_bound, uses_of
from ctxe.roots.workspace import Workspace, is_under
from ctxe.system.errors import InvalidParams
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import Place, counted, listing, shown_of

MAX_PROBLEMS, MAX_CALLERS, MAX_NAMED = 50, 15, 6


class Request(BaseRequest, frozen=True, kw_only=True):
    """Review the uncommitted edits, or a branch, without building: new syntax errors, calls and implementers that no
    longer fit, removed names still in use, files that the change probably forgot, docs that it made false, callers in
    untouched files, and the nearest tests with their command. It is not a type checker."""

    files: Annotated[list[str], Meta(max_length=200, description="Only these files or folders. Default: all.")] = []
    base: Annotated[str, Meta(description="The git revision to compare with, from where HEAD left it.")] = "HEAD"

    def __post_init__(self) -> None:
        check_text("base", self.base, 512)


class Caller(msgspec.Struct):
    path: str
    line: int
    calls: str


class Reply(BaseReply, kw_only=True):
    problems: list[Problem]
    missing: list[Missing]  # likeliest first
    drift: list[Finding]  # docs and notes that the change has made false
    at_risk: list[Exposed]  # uses of what changed that could not be checked
    unchecked_files: list[str]  # changed, but with no grammar or not indexed
    files: list[str]
    untouched_callers: list[Caller]
    subclasses: list[Place]  # that inherit a changed method
    overrides: list[Place]
    tests: list[str]
    test_commands: list[str]
    totals: dict[str, int]
    unseen: list[str]
    compared: bool  # with git's history

    trimmable = (
        "files",
        "unchecked_files",
        "subclasses",
        "overrides",
        "untouched_callers",
        "tests",
        "at_risk",
        "missing",
        "drift",
        "problems",
        "test_commands",
    )

    @property
    def success(self) -> bool:
        return not self.totals["problems"]

    def text(self) -> str:
        totals = self.totals
        what = "changed" if self.compared else "read for syntax only: this is not a git repository"
        lines = [f"{counted(totals['files'], 'file')} {what}. {self.findings() or self._verdict()}"]
        lines += self._left_behind()
        if totals["at_risk"]:
            lines.append(f"At risk, and not checked ({totals['at_risk']}{shown_of(self.at_risk, totals['at_risk'])}):")
            lines += [f"  {each}" for each in self.at_risk]
        if totals["untouched_callers"]:
            shown = shown_of(self.untouched_callers, totals["untouched_callers"])
            lines.append(f"Callers of changed code in untouched files ({totals['untouched_callers']}{shown}):")
            lines += [f"  {caller.path}:{caller.line}  {caller.calls}" for caller in self.untouched_callers]
        for label, name in (("Overrides of changed methods", "overrides"), ("Inherited by", "subclasses")):
            if totals[name]:
                lines.append(f"{label}: {listing(getattr(self, name), totals[name])}")
        if self.tests or (totals["files"] and self.compared):
            lines.append(f"Tests to run: {listing(self.tests, totals['tests']) or 'none found'}")
            lines += [f"  {command}" for command in self.test_commands]
        step = "run the tests" if self.tests else hint("change_impact")
        if self.problems or self.at_risk:
            step = "fix these, and check again" if self.problems else "read the places at risk, or build"
        return "\n".join([*lines, f"Not checked: {'; '.join(self.unseen)}.", f"Next: {step}."])

    def _left_behind(self) -> list[str]:
        lines, totals = list[str](), self.totals
        if self.drift:
            lines += [f"Docs and notes that no longer hold ({totals['drift']}):", *(f"  {it}" for it in self.drift)]
        if missing := [it for it in self.missing if it.path not in {each.path for each in self.drift}]:
            lines += ["Probably forgotten:", *(f"  {it.path}:{it.line}  {it.why}" for it in missing)]
        return lines

    def _verdict(self) -> str:
        """It is an all-clear only if all that changed was checked."""
        totals = self.totals
        if totals["at_risk"]:
            return f"{counted(totals['at_risk'], 'use')} of what changed could not be checked."
        if totals["unchecked_files"]:
            unchecked = f"Could not check {listing(self.unchecked_files[:3], totals['unchecked_files'])}."
            return (
                unchecked if totals["unchecked_files"] >= totals["files"] else f"{unchecked} The rest show no problem."
            )
        if totals["missing"] or totals["drift"]:
            return "Nothing is known to be broken."
        return "No problem found." if self.compared else "No syntax error found."

    def findings(self) -> str:
        total = self.totals["problems"]
        rows = [f"  {problem}" for problem in self.problems]
        return "\n".join([f"{counted(total, 'problem')}{shown_of(rows, total)}:", *rows]) if total else ""


def _can_be_checked(index: Index, change: Change) -> bool:
    """Docs have nothing to check."""
    version = change.after or change.before
    is_read = version is not None and (version.language in GRAMMARS or version.language in ("json", "toml"))
    return is_read or index.attributes.classify(change.path) == "docs"


def _check_paths(workspace: Workspace, paths: list[str], changed: Collection[str]) -> None:
    for path in paths:
        if not os.path.lexists(workspace.root / path) and not any(is_under(name, path) for name in changed):
            raise InvalidParams(f"{path} neither exists nor was deleted. Give a path from the root.", path=path)


def _callers(index: Index, changed: list[Symbol], touched: Collection[str]) -> list[Caller]:
    names = {symbol.id: symbol.qualified for symbol in changed}
    sites = [
        site for site in best_first(index, uses_of(index, names)) if site.kind in CALLS and site.confidence in SURE
    ]
    by_line = {(site.path, site.line): names[site.target] for site in sites if site.path not in touched}
    return [Caller(path, line, name) for (path, line), name in by_line.items()]


def _unseen(index: Index, changes: Changes, edited: list[Change]) -> list[str]:
    shallow = [change.path for change in edited if change.touched and not is_fully_bound(index, change.path)]
    unseen = ["types, behaviour, and uses that the graph cannot bind"]
    if not changes.compared:
        unseen.append("signatures and removed names, which need git's history")
    if index.workspace.scope:
        unseen.append("docs and notes, which need the whole root")
    if shallow:
        unseen.append(f"uses in other files of {listing(shallow[:3], len(shallow))}")
    if changes.unread:
        unseen.append(f"{listing(changes.unread[:3], len(changes.unread))} (not indexed)")
    return unseen


def _drift(call: Call, base: str, changes: Changes) -> list[Finding]:
    """Prose may name code anywhere, so it is not checked in a scope, which hides the rest."""
    workspace = call.workspace
    if workspace.scope or not changes.compared or not (commit := base_commit(workspace.root, base)):
        return []
    with open_index(workspace, call.settings, graph=True) as index:
        found = drift_in(index, pages_under(index, ()), Since(commit, changes))
    return found + drift_in_notes(workspace, call.settings, (), changes)[0]


def run(request: Request, call: Call) -> Reply:
    workspace = call.workspace
    paths = [workspace.relative(given) for given in request.files]
    with open_index(workspace, call.settings, graph=True, thorough=True) as index:
        base = fork_point(workspace.root, request.base)
        changes = uncommitted(index, base, paths)
        _check_paths(workspace, paths, changes.everything)
        found = problems(index, changes.files)
        broken = {each.path for each in found}
        forgotten = missing(index, changes.files, changes.everything, broken) if changes.compared else []
        edited = changes.files if changes.compared or paths else []
        changed = touched_symbols(index, edited)
        reported = {(each.path, each.line) for each in found}
        callers = [it for it in _callers(index, changed, changes.everything) if (it.path, it.line) not in reported]
        overrides, subclasses = impact.heirs(index, [symbol for symbol in changed if symbol.kind == "method"])
        tests = impact.closest_tests(index, changed, {change.path for change in edited}, broken)
        at_risk = [each for each in exposed(index, edited) if (each.path, each.line) not in reported]
        unchecked = [change.path for change in edited if not _can_be_checked(index, change)]
        unseen = _unseen(index, changes, edited)

    drift = _drift(call, base, changes)
    unchecked += changes.unread
    whole: dict[str, Sized] = {
        "problems": found,
        "missing": forgotten,
        "drift": drift,
        "at_risk": at_risk,
        "unchecked_files": unchecked,
        "files": changes.files,
        "untouched_callers": callers,
        "subclasses": subclasses,
        "overrides": overrides,
        "tests": tests,
    }
    return Reply(
        problems=found[:MAX_PROBLEMS],
        missing=forgotten,
        drift=[replace(it, diff="") for it in drift[:MAX_CALLERS]],
        at_risk=at_risk[:MAX_CALLERS],
        unchecked_files=unchecked[:MAX_NAMED],
        files=[change.path for change in changes.files[:MAX_PROBLEMS]],
        untouched_callers=callers[:MAX_CALLERS],
        subclasses=list(map(Place.of, subclasses[:MAX_NAMED])),
        overrides=list(map(Place.of, overrides[:MAX_NAMED])),
        tests=tests[:MAX_NAMED],
        test_commands=commands_for(workspace.root, tests[:MAX_NAMED]),
        totals={name: len(items) for name, items in whole.items()},
        unseen=unseen,
        compared=changes.compared,
    )

"""trace_path: the shortest call chains from one symbol to another."""

from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.query import calls
from ctxe.query.diagrams import Arrow, Format, diagram
from ctxe.query.fitting import Cut, tail
from ctxe.query.symbols import resolve
from ctxe.query.uses import SURE
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, IncludeTests, Place, SymbolName, counted, shown_of


class Request(BaseRequest, frozen=True, kw_only=True):
    """Show how one function leads to another: the shortest call chains, each hop with its call site and the if, loop
    or try that it sits under. A class stands for its methods."""

    source: SymbolName
    target: SymbolName
    limit: Annotated[int, Meta(ge=1, le=20, description="Chains to show.")] = 3
    max_depth: Annotated[int, Meta(ge=1, le=30, description="The most hops that a chain may have.")] = 12
    include_tests: IncludeTests = False
    format: Format = "text"

    def __post_init__(self) -> None:
        check_text("source", self.source, MAX_SYMBOL_BYTES)
        check_text("target", self.target, MAX_SYMBOL_BYTES)


class Hop(msgspec.Struct, omit_defaults=True):
    caller: Place
    callee: Place
    path: str
    line: int
    confidence: str
    under: list[str]
    via_base: bool = False
    passed: bool = False  # as a value, and not called here
    other_sites: int = 0  # of the same call, which may sit under other conditions
    wire: str = ""  # such as "request GET /users/{id}", where it is no plain call
    in_string: bool = False  # it is passed by its name

    def marks(self) -> list[str]:
        marks = [self.confidence]
        if self.wire:
            marks.append(self.wire)
        if self.via_base:
            marks.append("via base type")
        if self.passed:
            marks.append("named in a string" if self.in_string else "passed as a value")
        if self.other_sites:
            marks.append(counted(self.other_sites, "more site"))
        return marks


class Reply(BaseReply, kw_only=True):
    source: Place
    target: Place
    paths: list[list[Hop]]
    total: int
    max_depth: int
    reverse: bool  # there is no chain, but there is one from the target to the source
    format: str
    diagram: str | None = None

    def __post_init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.format != "text" and self.paths:
            arrows = [
                Arrow(
                    _end(hop.caller), _end(hop.callee), " > ".join(hop.under), hop.confidence in SURE and not hop.passed
                )
                for path in self.paths
                for hop in path
            ]
            self.diagram = diagram(self.format, arrows[0].caller, arrows)

    def text(self) -> str:
        if not self.paths:
            step = (
                "There is one the other way: swap them."
                if self.reverse
                else f"Next: {hint('call_graph')} from either end."
            )
            return (
                f"No call chain of up to {counted(self.max_depth, 'hop')} leads from {self.source} to {self.target}. "
                f"One through a library, unknown wiring, reflection or a value of unknown type would not be seen."
                f"\n{step}"
            )
        if self.diagram:
            return self.diagram
        lines = [
            f"{counted(self.total, 'shortest chain')} of {counted(len(self.paths[0]), 'hop')} from {self.source} "
            f"to {self.target}{shown_of(self.paths, self.total)}:"
        ]
        if any(hop.confidence not in SURE for hop in self.paths[0]):
            lines.append(
                "There is no chain of bound calls. A likely or possible hop is only a match of names: read it."
            )
        for number, path in enumerate(self.paths, 1):
            lines.append(f"{number}. {path[0].caller.symbol}")
            for hop in path:
                lines.append(f"   → {hop.callee.symbol}  at {hop.path}:{hop.line}  [{', '.join(hop.marks())}]")
                if hop.under:
                    lines.append(f"       under: {' > '.join(hop.under)}")
        return "\n".join(
            [*lines, f"Early returns and longer chains are not shown. Next: {hint('read_code')} on the hops."]
        )

    def cuts(self) -> list[Cut]:
        return [tail(self.paths, keep=1)]


def _end(place: Place) -> tuple[str, str]:
    return place.symbol, f"{place.path}:{place.line}"


def run(request: Request, call: Call) -> Reply:
    with open_index(call.workspace, call.settings, graph=True) as index:
        source, target = resolve(index, request.source), resolve(index, request.target)
        paths, total = calls.shortest_paths(
            index, source, target, limit=request.limit, max_hops=request.max_depth, include_tests=request.include_tests
        )
        reverse = not paths and bool(
            calls.shortest_paths(index, target, source, limit=0, guess=False, max_hops=request.max_depth)[1]
        )
        if not paths:
            index.notify(calls.unseen_leads(index, target, request.max_depth))
    return Reply(
        source=Place.of(source),
        target=Place.of(target),
        paths=[[_hop(hop) for hop in path] for path in paths],
        total=total,
        max_depth=request.max_depth,
        reverse=reverse,
        format=request.format,
    )


def _hop(hop: calls.Hop) -> Hop:
    link, site = hop.link, hop.link.site
    assert link.caller  # a chain is walked from callers
    ends = Place.of(link.caller), Place.of(link.callee)
    return Hop(
        *ends,
        site.path,
        site.line,
        site.confidence,
        hop.under,
        site.via_base,
        link.passed,
        link.sites - 1,
        link.wire,
        link.in_string,
    )

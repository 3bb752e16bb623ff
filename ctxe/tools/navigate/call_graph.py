"""call_graph: a function's callers and callees, as trees."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.query.calls import Branch, Direction, call_tree, flattened
from ctxe.query.diagrams import Arrow, Format, diagram
from ctxe.query.fitting import Cut
from ctxe.query.occurrences import unbound_note
from ctxe.query.symbols import resolve
from ctxe.query.uses import SURE, is_fully_bound
from ctxe.system.hints import hint
from ctxe.tools.base import BaseReply, BaseRequest, Call, check_text
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, IncludeTests, Place, SymbolName, counted, shown_of


class Request(BaseRequest, frozen=True, kw_only=True):
    """Show who calls a function and what it calls, transitively, as a tree with places and confidence. Use it to see
    how a request or a value flows across files before you touch the middle of a chain."""

    symbol: SymbolName
    direction: Annotated[Literal["callers", "callees", "both"], Meta(description="Which way to walk.")] = "both"
    depth: Annotated[int, Meta(ge=1, le=4, description="How many calls away to go.")] = 2
    limit: Annotated[int, Meta(ge=5, le=200, description="Nodes in each direction. The nearest are kept.")] = 40
    include_tests: IncludeTests = True
    format: Format = "text"

    def __post_init__(self) -> None:
        check_text("symbol", self.symbol, MAX_SYMBOL_BYTES)


class Node(msgspec.Struct, omit_defaults=True):
    """In depth-first order: its parent is the nearest node before it with a smaller depth."""

    symbol: str
    path: str
    line: int  # of its definition
    call_line: int  # of the call, in the caller's file
    depth: int
    confidence: str
    via_base: bool = False
    passed: bool = False  # as a value, and not called here
    repeated: bool = False
    wire: str = ""  # such as "request GET /users/{id}", where it is no plain call
    in_string: bool = False  # it is passed by its name


class Reply(BaseReply, kw_only=True):
    definition: Place
    callers: list[Node]
    callees: list[Node]
    totals: dict[str, int]  # of each direction that was asked for
    unseen: str
    format: str
    diagram: str | None = None

    def __post_init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.format != "text":
            self.diagram = diagram(self.format, _end(self.definition), self._arrows())

    def text(self) -> str:
        if self.diagram:
            mark = "%%" if self.format == "mermaid" else "//"
            return "\n".join(
                [self.diagram, *(f"{mark} {line}" for line in (*map(self._count, self.totals), self.unseen))]
            )
        lines = [f"{self.definition.kind} {self.definition}"]
        for direction in self.totals:
            lines.append(self._count(direction))
            for node in getattr(self, direction):
                passed = "named in a string" if node.in_string else "passed as a value"
                marks = {"via base type": node.via_base, passed: node.passed, "repeated": node.repeated}
                marks[node.wire] = bool(node.wire)
                labels = ", ".join([node.confidence, *(mark for mark, applies in marks.items() if applies)])
                line = node.call_line if direction == "callers" else node.line
                lines.append(f"{'  ' * node.depth}{node.symbol}  {node.path}:{line}  [{labels}]")
        return "\n".join(
            [
                *lines,
                self.unseen,
                f"Next: {hint('read_code')} on these, or {hint('trace_path')} for the conditions on a chain.",
            ]
        )

    def cuts(self) -> list[Cut]:
        return [self._drop_farthest]

    def _drop_farthest(self) -> bool:
        nodes = max(self.callers, self.callees, key=len)
        if len(nodes) < 2:
            return False
        del nodes[max(range(len(nodes)), key=lambda at: (nodes[at].depth, at))]
        return True

    def _count(self, direction: str) -> str:
        total, where = self.totals[direction], "at the call" if direction == "callers" else "at their definitions"
        return (
            f"{direction} ({total}{shown_of(getattr(self, direction), total)}; {where}):"
            if total
            else f"{direction}: none"
        )

    def _arrows(self) -> Iterator[Arrow]:
        for nodes in (self.callers, self.callees):
            above = {0: _end(self.definition)}
            for node in nodes:
                above[node.depth] = _end(node)
                near, far = above[node.depth - 1], above[node.depth]
                label = "via base type" if node.via_base else "passed" if node.passed else node.wire
                yield Arrow(*((far, near) if nodes is self.callers else (near, far)), label, node.confidence in SURE)


def _end(place: Place | Node) -> tuple[str, str]:
    return place.symbol, f"{place.path}:{place.line}"


def run(request: Request, call: Call) -> Reply:
    directions: list[Direction] = ["callers", "callees"] if request.direction == "both" else [request.direction]
    with open_index(call.workspace, call.settings, graph=True) as index:
        symbol = resolve(index, request.symbol)
        trees = {
            way: call_tree(index, symbol, way, request.depth, request.limit, request.include_tests)
            for way in directions
        }
        unseen = "Not seen: calls into libraries, and calls through reflection or values of unknown type."
        if guesses := sum(tree.guesses for tree in trees.values()):
            calls = counted(guesses, "possible call")
            unseen += f" Left out: {calls} by name alone, which {hint('find_references')} lists."
        if overrides := sum(tree.overrides for tree in trees.values()):
            methods = counted(overrides, "override")
            unseen += f" Left out: {methods} of callees that have many, which {hint('read_code')} names."
        if in_tests := sum(tree.in_tests for tree in trees.values()):
            unseen += f" Left out: {counted(in_tests, 'call')} in tests."
        served = [it for it in index.graph.entries() if it.handler == symbol.id] if "callers" in trees else []
        if served:
            unseen += f" It handles {served[0].kind} {served[0].label}, whose senders may not all be joined to it."
        if "callers" in trees and (note := unbound_note(index, symbol)):
            unseen += f" {note}"
        if not is_fully_bound(index, symbol.path):
            unseen += " In this language names are bound only within a file."
    nodes = {way: [_node(branch, way) for branch in flattened(tree.branches)] for way, tree in trees.items()}
    return Reply(
        definition=Place.of(symbol),
        callers=nodes.get("callers", []),
        callees=nodes.get("callees", []),
        totals={way: tree.total for way, tree in trees.items()},
        unseen=unseen,
        format=request.format,
    )


def _node(branch: Branch, direction: Direction) -> Node:
    link, site = branch.link, branch.link.site
    far = link.ends(direction)[1]
    name, place = (far.qualified, far) if far else ("(top level)", site)
    return Node(
        name,
        place.path,
        place.line,
        site.line,
        branch.depth,
        site.confidence,
        site.via_base,
        link.passed,
        branch.repeated,
        link.wire,
        link.in_string,
    )

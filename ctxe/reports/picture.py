"""The calls among a record's direct evidence, laid out as one column of boxes with arrows beside it."""

from dataclasses import dataclass

from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.query.calls import calls_among
from ctxe.reports.report import Report
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError

ROW, BOX_WIDTH, BOX_HEIGHT, LANE = 44, 270, 32, 16
_LABEL_CHARACTERS = 29


@dataclass(frozen=True)
class Box:
    chunk_id: int
    name: str
    y: int

    @property
    def label(self) -> str:
        return self.name if len(self.name) <= _LABEL_CHARACTERS else f"…{self.name[1 - _LABEL_CHARACTERS :]}"


@dataclass(frozen=True)
class Arrow:
    path: str
    title: str


@dataclass(frozen=True)
class Picture:
    boxes: list[Box]
    arrows: list[Arrow]
    left: int  # where the boxes begin
    missing: str = ""  # why there is nothing to draw


def call_picture(report: Report, workspace: Workspace, settings: Settings) -> Picture:
    """From today's graph, so stale evidence takes no part."""
    places = {
        exhibit.evidence.chunk_id: today
        for exhibit in report.direct
        if not (today := exhibit.today).stale and not exhibit.evidence.origin
    }
    calls: list[tuple[int, int]] = []
    if len(places) > 1:
        try:
            with open_index(workspace, settings, graph=True) as index:
                calls = calls_among(index, places)
        except CtxeError as error:
            return Picture([], [], 0, f"The calls are unknown: the index could not be read ({error.code}).")
    if not calls:
        return Picture([], [], 0, "The index knows of no call among the direct evidence that is still current.")
    return _lay_out(calls, {key: shown.evidence.symbol or shown.place for key, shown in report.exhibits.items()})


def _lay_out(calls: list[tuple[int, int]], names: dict[int, str]) -> Picture:
    rows: dict[int, int] = {}
    called = {callee for _, callee in calls}
    waiting = sorted((caller for caller, _ in calls), key=lambda caller: caller in called)[::-1]
    while waiting:
        if (node := waiting.pop()) not in rows:
            rows[node] = len(rows)
            waiting += [callee for caller, callee in reversed(calls) if caller == node]

    # Each caller's arrows share a lane, the nearest one that is free for the rows they span.
    spans = {caller: sorted(rows[end] for call in calls if call[0] == caller for end in call) for caller, _ in calls}
    lanes: dict[int, int] = {}
    for caller, span in sorted(spans.items(), key=lambda item: item[1][-1] - item[1][0]):
        taken = {lane for other, lane in lanes.items() if spans[other][0] < span[-1] and span[0] < spans[other][-1]}
        lanes[caller] = min(set(range(len(lanes) + 1)) - taken)

    left = LANE * (max(lanes.values()) + 2)
    arrows = []
    for caller, callee in calls:
        x, start, end = left - LANE * (lanes[caller] + 1) - 8, rows[caller] * ROW + 24, rows[callee] * ROW + 11
        turn = 6 if end > start else -6
        path = f"M{left} {start}H{x + 6}q-6 0 -6 {turn}V{end - turn}q0 {turn} 6 {turn}H{left - 1}"
        arrows.append(Arrow(path, f"{names[caller]} calls {names[callee]}"))
    return Picture([Box(node, names[node], row * ROW + 1) for node, row in rows.items()], arrows, left)

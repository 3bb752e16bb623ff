"""context: named sets of code, kept as records for a hand-off."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.models import gate
from ctxe.query.targets import span_of
from ctxe.records import staleness
from ctxe.records.evidence import Collector
from ctxe.records.record import Record
from ctxe.records.store import Records
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.tools.base import BaseRequest, Call, check_text
from ctxe.tools.insight.shared import (
    Report,
)
from ctxe.tools.navigate.shared import MAX_SYMBOL_BYTES, clipped


class Request(BaseRequest, frozen=True, kw_only=True):
    """Save a named set of code with a note, to hand work over; or load one, flagging what has changed since."""

    operation: Annotated[Literal["save", "load", "list"], Meta(description="save, load or list.")]
    name: Annotated[str, Meta(max_length=200, description="Saving it again makes a newer version.")] = ""
    refs: Annotated[list[str], Meta(max_length=100, description="To save: symbols, ranges, files or chunk IDs.")] = []
    note: Annotated[str, Meta(max_length=2000, description="To save: the task and its state.")] = ""

    def __post_init__(self) -> None:
        if self.operation != "list" and not self.name.strip():
            raise InvalidParams("Give the context's `name`.")
        if (self.operation == "save") != bool(self.refs):
            raise InvalidParams("`refs` names the code to save. Give it with save, and only with save.")
        for ref in self.refs:
            check_text("refs", ref, MAX_SYMBOL_BYTES)


class Item(msgspec.Struct):
    ref: str
    state: str  # current, moved, changed or deleted
    place: str  # where it is now; if changed or deleted, where it was


class Reply(Report, kw_only=True):
    contexts: list[dict[str, Any]]
    items: list[Item] = []


def run(request: Request, call: Call) -> Reply:
    records, unreadable = Records(call.workspace), list[str]()
    if request.operation == "save":
        record = records.add(_captured(request, call))
    else:
        saved = [each for each in records.scan(unreadable) if each.kind == "context"]
        if request.operation == "list":
            return Reply(contexts=[_heading(each, 120) for each in saved], notices=unreadable[:3])
        if not (named := [each for each in saved if each.query == request.name]):
            names = ", ".join(list(dict.fromkeys(each.query for each in saved))[:20]) or "none"
            raise CtxeError(
                "NOT_FOUND", " ".join([f"No context is named {request.name!r}. Saved: {names}.", *unreadable[:3]])
            )
        record = named[0]
    today, items = staleness.check(record, call.workspace, call.settings), []
    for ref, ids in (record.manifest or {}).get("refs", {}).items():
        parts = [today[each] for each in ids]
        states = {part.state for part in parts}
        state = "changed" if len(states) > 1 and any(part.stale for part in parts) else max(states)
        items.append(Item(ref, state, f"{parts[0].path}:{parts[0].start_line}-{parts[-1].end_line}"))
    items.sort(key=lambda item: item.state == "current")
    return Reply(contexts=[_heading(record, 2000)], items=items, notices=unreadable[:3])


def _heading(record: Record, length: int) -> dict[str, Any]:
    note = clipped(record.answer, length)
    return {"name": record.query, "record_id": record.record_id, "saved": record.created, "note": note}


def _captured(request: Request, call: Call) -> Record:
    refs = {}
    with open_index(call.workspace, call.settings, graph=True) as index:
        found = Collector()
        found.read_from(index)
        for ref in request.refs:
            span = span_of(index, ref)
            if not (chunks := index.chunks_of(span.path, span.start_line, span.end_line)):
                raise InvalidParams(f"{ref} holds no code. Leave it out.")
            refs[ref] = [chunk.id for chunk in chunks]
            for chunk in chunks:
                found.whole(chunk, "", direct=True)
        return Record(
            kind="context",
            status="completed",
            mode="evidence_only",
            query=request.name,
            answer=gate.pasted(request.note),
            fingerprint=index.fingerprint,
            evidence=list(found.evidence.values()),
            manifest={"refs": refs},
        )

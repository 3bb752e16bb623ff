"""Bringing what only an older record has into today's shape, as it is read. The file is left as it is."""

import os

import msgspec

from ctxe.indexing.skips import skipped_by_name
from ctxe.models import gate
from ctxe.records.record import Action, Passage, Record

HISTORY = "history as it was read"


class _OldEvidence(msgspec.Struct):
    chunk_id: int
    path: str
    history: str = ""  # the git log or blame that the model read about it


class _OldRecord(msgspec.Struct):
    evidence: list[_OldEvidence] = []


def migrate(record: Record, data: bytes) -> None:
    """Format 1 kept a chunk's history beside its code. It becomes a part of the briefing."""
    for item in msgspec.json.decode(data, type=_OldRecord).evidence if record.format == 1 else ():
        if item.history and skipped_by_name(os.fsencode(item.path.rpartition("/")[2])) != "secret":
            text = gate.pasted(gate.diff(item.history, item.path))
            record.briefing.append(Action(HISTORY, {}, text, (Passage(item.chunk_id),)))

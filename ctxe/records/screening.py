"""A record's way through the gate: when it is saved, when an older one is read, and before it is sent on."""

import os
import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from ctxe.indexing.skips import skipped_by_name
from ctxe.models import gate
from ctxe.records.migrations import HISTORY
from ctxe.records.record import ATTACHMENT, Evidence, Record
from ctxe.roots.workspace import Workspace

RULES = 1  # raise it when the gate learns to hide more, and older records are masked again as they are read
SHORTEST_ECHO = 6  # a shorter value is likelier to be a word of the answer than a copy of the secret
# These say where something is. Every other field is text, also one that is added later.
_ADDRESSES = frozenset({"path", "file", "origin", "also", "scope", "base", "model", "manifest"})
_DIGEST = re.compile(r"[0-9a-f]{16}|[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}")


def to_save(record: Record) -> Record:
    # A digest looks random, and would load the rules of every service for nothing.
    masked: Record = _rewritten(record, lambda text: text if _DIGEST.fullmatch(text) else gate.outgoing(text))
    return replace(masked, masking=RULES)


def as_of_today(record: Record) -> Record:
    """A record that was saved under weaker rules, masked by today's."""
    if record.masking >= RULES:
        return record
    earlier = record.follow_up and replace(record.follow_up, query=gate.pasted(record.follow_up.query))
    masked = replace(
        record,
        query=gate.pasted(record.query),
        facets=[gate.pasted(facet) for facet in record.facets],
        follow_up=earlier,
        evidence=[_masked_again(item) for item in record.evidence],
    )
    asked = [(record.query, masked.query), *((it, gate.pasted(it)) for it in (record.answer, record.draft))]
    contents = [(old.content, new.content) for old, new in zip(record.evidence, masked.evidence, strict=True)]
    return to_save(_without_echoes(masked, [*asked, *contents]))


def to_send(record: Record, workspace: Workspace) -> Record:
    """For a model or an export, without what today's files and ignore rules show to be private."""
    from ctxe.records.private import without_private_text

    evidence = without_private_text(record.evidence, workspace.root)
    contents = [(old.content, new.content) for old, new in zip(record.evidence, evidence, strict=True)]
    withheld = {item.chunk_id for item in evidence if item.content == gate.withheld(item.content)}
    briefing = [it for it in record.briefing if it.name != HISTORY or it.passages[0].chunk_id not in withheld]
    inquiries = [to_send(inquiry, workspace) for inquiry in record.inquiries]
    return _without_echoes(replace(record, evidence=evidence, briefing=briefing, inquiries=inquiries), contents)


def _masked_again(item: Evidence) -> Evidence:
    if item.kind == ATTACHMENT:
        return replace(item, content=gate.attachment(item.content, item.path))
    if skipped_by_name(os.fsencode(item.path.rpartition("/")[2])) == "secret":
        values = re.sub(r"(?m)^([\w. -]+= *)?.+$", lambda line: (line[1] or "") + gate.MASK, item.content)
        return replace(item, content=values, signature="")
    if item.kind == "commit":
        return replace(item, content=gate.pasted(item.content))
    return replace(
        item,
        content=(gate.diff if item.kind == "diff" else gate.file_text)(item.content, item.path),
        signature=gate.signature(item.signature, item.path),
    )


def _without_echoes(record: Record, texts: list[tuple[str, str]]) -> Record:
    """A model that saw a secret may have repeated it. texts has each text before and after it was masked."""
    changed = [pair for old, new in texts if old != new for pair in zip(old.split("\n"), new.split("\n"), strict=True)]
    values = {value for old, new in changed if old != new and new != gate.MASK for value in _hidden(old, new)}
    still_shown = "\n".join(item.content for item in record.evidence)
    secrets = sorted((it for it in values if len(it) >= SHORTEST_ECHO and it not in still_shown), key=len, reverse=True)
    if not secrets:
        return record
    pattern = re.compile("|".join(map(re.escape, secrets)))
    rewritten: Record = _rewritten(record, lambda text: pattern.sub(gate.MASK, text))
    return rewritten


def _hidden(line: str, masked: str) -> list[str]:
    """What stood in the place of each mask."""
    first, *kept = masked.split(gate.MASK)
    values, start = [], len(first)
    for at, piece in enumerate(kept, 1):
        end = len(line) - len(piece) if at == len(kept) else line.find(piece, start + 1)
        values.append(line[start : max(start, end)].strip("\"'"))
        start = end + len(piece)
    return values


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, msgspec.Struct):
        names = (name for name in value.__struct_fields__ if name not in _ADDRESSES)
        return replace(value, **{name: _rewritten(getattr(value, name), rewrite) for name in names})
    if isinstance(value, dict):
        return {key: _rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_rewritten(item, rewrite) for item in value)
    return value

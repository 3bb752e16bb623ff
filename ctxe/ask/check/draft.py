"""Checking an answer that the caller wrote, and saving it as a record. No model is called."""

import os
import re
import time
from contextlib import suppress

import xxhash
from msgspec.structs import replace

from ctxe.ask.check.sources import Indexed
from ctxe.ask.check.terms import occurs
from ctxe.ask.check.verify import UNCITED, UNRELATED, UNSHOWN, verify
from ctxe.config import Settings
from ctxe.errors import CtxeError
from ctxe.git import revision
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.models.credentials import KEY_VARIABLE
from ctxe.records.citations import cited_ids
from ctxe.records.record import Record, Unsupported
from ctxe.records.store import Records
from ctxe.workspace import Workspace

ADVISED_TERMS = 3


def check_draft(record: Record, draft: str, workspace: Workspace, settings: Settings, *, refresh: bool) -> int:
    """Finish a new record with the draft as its answer, and return its ID. A repeat on the same code is kept once."""
    began, keys = time.monotonic(), [os.environ.get(KEY_VARIABLE, "")]
    record.format, record.mode, record.model, record.status = 2, "checked", None, "completed"
    record.draft = draft.replace("\r\n", "\n").lstrip("\ufeff")
    with open_index(workspace, settings) as index:
        verify(record.draft, Indexed(record, index, keys)).write_to(record)
        record.unsupported = [replace(fault, advice=_advice(fault, record, index)) for fault in record.unsupported]
        record.fingerprint = index.fingerprint
    with suppress(CtxeError):  # no git, or no commit yet
        record.commit = revision(workspace.root, "HEAD")
    record.elapsed_s = round(time.monotonic() - began, 2)
    identity = (record.query, record.draft, record.answer, record.follow_up, workspace.scope, record.fingerprint)
    records, key = Records(workspace), xxhash.xxh3_128_hexdigest(ascii(identity).encode())
    with records.exclusively():
        if not refresh and (earlier := records.recall(key)):
            return earlier.record_id
        with records.create(record):
            records.remember(key, record.record_id)
    return record.record_id


def _advice(fault: Unsupported, record: Record, index: Index) -> str:
    """How to mend a sentence."""
    if fault.problem == UNCITED and not fault.terms:
        return "End it with the lines that show it, as [path:30-58], or with [open] if you could not find out."
    if fault.problem == UNCITED or fault.problem.startswith(UNSHOWN):
        cited = {record.by_id()[chunk_id].path for chunk_id in cited_ids(fault.sentence) if chunk_id in record.cited}
        places = [_where(term, cited, record, index) for term in fault.terms[:ADVISED_TERMS]]
        return f"{' '.join(places)} Cite the lines that show it, spell it as they do, or mark an example with [new]."
    if fault.problem == UNRELATED:
        return "Check its line numbers. If they are right, name in backticks what those lines do it with."
    if "is rejected" in fault.problem or fault.problem.startswith("it cited"):
        return "Cite lines of an indexed file in the workspace, as [path:30-58], with the path from the root."
    return (
        "Correct the claim, or cite a search that finds nothing, as [absent: PATTERN] or [absent: PATTERN in FOLDER]."
    )


def _where(term: str, cited: set[str], record: Record, index: Index) -> str:
    """The first line that has term: in the sentence's own files, in the draft's, or anywhere."""
    if any(f"/{path}".endswith(f"/{term}") for path in index.files):
        return f"`{term}` is a file: cite it with line numbers."
    longest = max(re.findall(r"\w+", term), key=len)
    drafted = {item.path for item in record.evidence}
    hits = [hit for hit in index.grep(longest, literal=True) if occurs(term, hit.text)]
    if term[0].isdigit():  # the same number elsewhere is a coincidence
        hits = [hit for hit in hits if hit.path in cited]
    if not hits:
        return f"`{term}` was not found."
    hits.sort(key=lambda hit: (hit.path not in cited, hit.path not in drafted))
    return f"`{term}` is at {' and '.join(f'{hit.path}:{hit.line}' for hit in hits[:2])}."

"""Starting, following, resuming and cancelling an Ask, from the caller's side."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from threading import Event
from typing import BinaryIO

import xxhash

from ctxe.config import Settings, load_settings
from ctxe.config.ask import Effort
from ctxe.daemon import standby
from ctxe.models import gate
from ctxe.query.logs.printout import Printout
from ctxe.records.attachments import Given, attach
from ctxe.records.record import UNDER_WAY, Earlier, Record
from ctxe.records.saving import Saver
from ctxe.records.screening import to_send
from ctxe.records.store import Records, is_locked
from ctxe.roots.git import merge_base, revision
from ctxe.roots.workspace import Workspace, data_home, locate
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.system.processes import spawn_detached
from ctxe.system.terminal import as_data

POLL_S = 0.05
CANCEL_PATIENCE_S = 60.0


@dataclass(frozen=True)
class Question:
    query: str
    effort: Effort
    language: str | None = None
    follow_up: int | None = None
    facets: tuple[str, ...] = ()
    base: str | None = None
    also: tuple[str, ...] = ()
    second_reader: bool | None = None
    attachments: tuple[Given, ...] = ()


def begin(question: Question, workspace: Workspace, settings: Settings, *, refresh: bool = False) -> tuple[int, bool]:
    """The ID of the record that answers question, and whether it was there already. Asking twice costs once."""
    records, key = Records(workspace), _key(question, workspace, settings)
    fresh, attached = _new_record(question, records, settings)
    fresh.heads = _heads(fresh, workspace) if fresh.mode == "model" else ""
    before = None if refresh else records.recall(key)
    # Outside the lock: bringing the index up to date can take a while.
    reusable = before and before.status != "cancelled" and _unchanged(before, fresh.heads, workspace, settings)
    with records.exclusively():
        latest = None if refresh else records.recall(key)
        if latest and before and latest.record_id == before.record_id and not reusable:
            latest = None
        if latest and latest.status in ("completed", *UNDER_WAY):
            _remember_attachments(question, latest, records)
            return latest.record_id, True
        record, held = _reopen(records, latest.record_id) if latest else (fresh, records.create(fresh, attached))
        records.remember(key, record.record_id)
        _remember_attachments(question, record, records)
    _launch(record, held, records, settings)
    return record.record_id, False


def check(
    question: Question, draft: str, workspace: Workspace, settings: Settings, *, refresh: bool = False, note: str = ""
) -> int:
    """The ID of the record that holds the caller's answer or a note's, checked. A repeat is kept once."""
    from ctxe.ask.draft import check_draft
    from ctxe.ask.parts import settled

    if question.second_reader and not settings.model.name:
        raise CtxeError(
            "NO_MODEL", "A second reader needs a model, and none is set up. Run `ctxe login`, or do without."
        )
    began, records = time.monotonic(), Records(workspace)
    record, attached = _new_record(question, records, settings, draft)
    record.format, record.mode, record.model, record.status = 2, "checked", None, "completed"
    record.note = note
    record.draft = _masked(draft, workspace, settings).replace("\r\n", "\n").lstrip("\ufeff")
    printouts = {it.name: Printout(it.name, attached[it.digest]) for it in record.attachments}
    checked = check_draft(record, workspace, settings, printouts)
    if question.second_reader:  # a worker finishes it, as it does an Ask
        record.model, record.status = settings.model.name, "queued"
    else:
        record.parts = settled(record.parts, checked)
        checked.write_to(record)
    record.elapsed_s = round(time.monotonic() - began, 2)
    cited = [*(item.digest for item in record.evidence), *attached]
    identity = (record.query, record.draft, cited, record.model, record.follow_up, workspace.scope, record.fingerprint)
    key = xxhash.xxh3_128_hexdigest(ascii((identity, note, [it.verdict for it in checked.sentences])).encode())
    with records.exclusively():
        earlier = None if refresh else records.recall(key)
        if earlier and earlier.status in ("completed", *UNDER_WAY):
            return earlier.record_id
        held = records.create(record, attached)
        records.remember(key, record.record_id)
    with held:
        if question.second_reader:
            _launch(record, held, records, settings)
    return record.record_id


def resume(workspace: Workspace, record_id: int, settings: Settings) -> None:
    """Go on from the last saved round, with today's model settings. A finished or running Ask is left as it is."""
    records = Records(workspace)
    with records.exclusively():
        record = records.read(record_id)
        if record.status in ("completed", *UNDER_WAY):
            return
        if record.mode != "evidence_only" and not settings.model.name:
            raise CtxeError("NO_MODEL", f"Record {record_id} needs a model, and none is set up. Run `ctxe login`.")
        record, held = _reopen(records, record_id)
    _launch(record, held, records, settings)


def cancel(workspace: Workspace, record_id: int) -> Record:
    """Stop an Ask. It keeps its evidence, and can be resumed."""
    records = Records(workspace)
    if records.read(record_id).status in UNDER_WAY:
        records.control(record_id, "cancel").touch(0o600)
        follow(workspace, record_id, patience_s=CANCEL_PATIENCE_S)
    with records.exclusively():
        if (record := records.read(record_id)).status in UNDER_WAY:
            raise CtxeError("BUSY", f"Record {record_id} has been told to stop, but has not yet. Check it again soon.")
        if record.status == "interrupted":
            with records.claim(record_id):
                record.status = "cancelled"
                records.save(record)
        records.control(record_id, "cancel").unlink(missing_ok=True)
    return record


def follow(
    workspace: Workspace,
    record_id: int,
    on_change: Callable[[Record], None] = lambda record: None,
    *,
    patience_s: float | None = None,
    abandoned: Event | None = None,
) -> Record:
    """Wait for an Ask to end. Giving up the wait leaves it running."""
    records, abandoned = Records(workspace), abandoned or Event()
    deadline, stamp = time.monotonic() + (patience_s or float("inf")), None
    record = records.read(record_id)
    while record.status in UNDER_WAY and time.monotonic() < deadline:
        if stamp != (stamp := (len(record.rounds), record.status, record.activity, record.tokens)):
            on_change(record)
        if abandoned.wait(POLL_S * (1 + min(4, record.elapsed_s // 10))):
            break
        record = records.read(record_id)
    return record


def _key(question: Question, workspace: Workspace, settings: Settings) -> str:
    parts = (question.query.split(), question.effort, question.language, question.follow_up, workspace.scope)
    shaping = (settings.model.name, settings.model.api_base, settings.search, settings.attributes, settings.glossary)
    more = (*question.facets, *_beyond(question, workspace), *(["read twice"] if question.second_reader else []))
    attached = sorted(given.digest for given in question.attachments)
    return xxhash.xxh3_128_hexdigest(ascii((parts, shaping, *more, *attached)).encode())


def _attachments_key(question: Question, workspace: Workspace) -> str:
    return xxhash.xxh3_128_hexdigest(ascii(("attached", question.query.split(), workspace.scope)).encode())


def _remember_attachments(question: Question, record: Record, records: Records) -> None:
    """So that a draft for the same question need not send them again."""
    if record.attachments:
        records.remember(_attachments_key(question, records.workspace), record.record_id)


def _beyond(question: Question, workspace: Workspace) -> Iterator[str]:
    """The state of what a question draws on outside the index. A base or a root that cannot be had is refused here."""
    if question.base:
        yield f"{merge_base(workspace.root, question.base)}..{revision(workspace.root, 'HEAD')}"
    for root in question.also:
        from ctxe.indexing.current import open_index

        other = locate(root)
        with open_index(other, load_settings(other.root)) as index:
            yield f"{root} {index.fingerprint}"


def _new_record(
    question: Question, records: Records, settings: Settings, draft: str = ""
) -> tuple[Record, dict[str, str]]:
    """With the texts of its attachments, by digest."""
    earlier, past = None, None
    if question.follow_up is not None:
        past = records.read(question.follow_up)
        if past.status in UNDER_WAY or past.kind != "ask":
            raise InvalidParams(
                f"Record {past.record_id} is not a finished Ask, so it has no follow-up. Wait for it, or give another.",
                argument="follow_up",
            )
        past = to_send(past, records.workspace)
        chunk_ids = tuple(item.chunk_id for item in past.ranked()[0])
        answer = past.answer if past.mode != "evidence_only" else ""
        if past.note:  # it is the repository's text, so a model gets it as data
            answer = as_data(answer, 2000)
        awaiting = tuple(part for part in past.parts if part.needs_run)
        earlier = Earlier(past.record_id, past.query, answer, chunk_ids, awaiting)
    record = Record(
        query=_masked(question.query, records.workspace, settings),
        facets=[_masked(facet, records.workspace, settings) for facet in question.facets],
        base=question.base,
        also=list(question.also),
        effort=question.effort,
        second_reader=question.second_reader,
        response_language=question.language and question.language.encode(errors="replace").decode(),
        follow_up=earlier,
        mode="model" if settings.model.name else "evidence_only",
        model=settings.model.name,
    )
    return record, _attach(record, question, past, records, draft)


def _attach(record: Record, question: Question, past: Record | None, records: Records, draft: str) -> dict[str, str]:
    """With a run to read, a follow-up takes on the parts that awaited one."""
    if draft and not question.attachments:
        asked = records.recall(_attachments_key(question, records.workspace))
        past = asked if asked and any(it.name in draft for it in asked.attachments) else past
    attached = attach(record, question.attachments, past, records)
    if record.follow_up and attached and (draft or (question.attachments and record.mode == "model")):
        record.parts = list(record.follow_up.awaiting)
        record.facets = record.facets or [facet for part in record.parts for facet in part.facets]
    return attached


def _masked(text: str, workspace: Workspace, settings: Settings) -> str:
    """The caller's own text. The index is opened only if some of it could be either a setting or quoted code."""

    def is_shown(quotation: str) -> bool:
        from ctxe.indexing.current import open_index
        from ctxe.records.evidence import ShownText

        with open_index(workspace, settings) as index:
            return ShownText(index).has(quotation)

    return gate.pasted(text, is_shown=is_shown)


def _heads(record: Record, workspace: Workspace) -> str:
    from ctxe.analysis.repositories import heads

    roots = [workspace.root, *(locate(root).root for root in record.also)]
    return xxhash.xxh3_64_hexdigest(b"\0".join(map(heads, roots)))


def _unchanged(record: Record, heads: str, workspace: Workspace, settings: Settings) -> bool:
    """Whether all that the record drew on is as it was: the history, other origins, and the indexed content."""
    if record.status in UNDER_WAY or not record.fingerprint:
        return True
    from ctxe.indexing.current import open_index
    from ctxe.records.staleness import check_outside, read_history

    if record.mode == "model" and record.heads != heads and read_history(record):
        return False
    if any(check_outside(item, workspace, settings).stale for item in record.evidence if item.origin):
        return False
    with open_index(workspace, settings) as index:
        return index.fingerprint == record.fingerprint


def _reopen(records: Records, record_id: int) -> tuple[Record, BinaryIO]:
    held = records.claim(record_id)
    try:
        record = to_send(records.read(record_id), records.workspace)
        record.status, record.error, record.activity = "queued", None, ""
        records.control(record_id, "cancel").unlink(missing_ok=True)
        records.save(record)
    except BaseException:
        held.close()
        raise
    return record, held


def _launch(record: Record, held: BinaryIO, records: Records, settings: Settings) -> None:
    with held:
        if record.mode == "evidence_only":
            _guide(record, Workspace(records.workspace.root, record.scope), settings)
            return
        arguments = ("ctxe.ask.worker", str(records.workspace.root), str(record.record_id))
        # The worker leaves this folder, where a relative CTXE_HOME would lose its meaning.
        env = dict(os.environ) | ({"CTXE_HOME": str(data_home())} if os.environ.get("CTXE_HOME") else {})
        if sys.platform != "win32":
            place = standby.place_for(records.workspace.root, env)
            if not (place and standby.offer(place, record.record_id, held.fileno())):
                spawn_detached(*arguments, str(held.fileno()), place, pass_fds=[held.fileno()], env=env)
        else:
            from ctxe.system.processes import has_exited

            worker = spawn_detached(*arguments, env=env)
            while not has_exited(worker) and not is_locked(records.control(record.record_id, "handover")):
                time.sleep(POLL_S)


def _guide(record: Record, workspace: Workspace, settings: Settings) -> None:
    """With no model there is nothing to wait for or pay for, so the caller's warm index does the work."""
    from ctxe.ask.guide import write_guide
    from ctxe.ask.scout import scout

    with Saver(record, Records(workspace)):
        write_guide(record, scout(record, workspace, settings, []), workspace, settings)

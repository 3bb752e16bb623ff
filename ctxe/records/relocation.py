"""Moving a workspace's records to the root's new path, or deleting all that is kept of a root."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.jobs import GRAPH
from ctxe.records.citations import rewrite
from ctxe.records.evidence import renumbered
from ctxe.records.record import Passage, Record
from ctxe.records.staleness import digest
from ctxe.records.store import Records
from ctxe.roots.home import is_private, temporary_homes
from ctxe.roots.workspace import MARKER, Workspace, known_workspaces
from ctxe.store.ids import ChunkIds
from ctxe.store.index_file import IndexFile
from ctxe.system.disk import replace_durably, write_atomically
from ctxe.system.errors import CtxeError
from ctxe.system.locks import lock


def forget(workspace: Workspace) -> None:
    _refuse_while_asking(workspace)
    with lock(GRAPH.lock(workspace)), lock(IndexFile(workspace.state).update_lock):
        (workspace.state / MARKER).unlink()
    shutil.rmtree(workspace.state)
    for home in filter(is_private, temporary_homes()):
        if (copy := Workspace(workspace.root, stand_in=Path(home)).state).exists():
            shutil.rmtree(copy)


def drawing_on(roots: Sequence[Workspace]) -> list[tuple[Workspace, int]]:
    """The records of other roots that drew on these through `also`, and their follow-ups, which quote them."""
    found = []
    for other in (other for other in known_workspaces() if other not in roots):
        ids: list[int] = []
        for record in reversed(list(Records(other).scan())):
            drew = any(Path(folder).is_relative_to(it.root) for folder in record.also for it in roots)
            if drew or (record.follow_up and record.follow_up.record_id in ids):
                ids.append(record.record_id)
        found += [(other, record_id) for record_id in ids]
    return found


def move(old: Workspace, new: Workspace) -> dict[int, int]:
    """Hand old's records to new, and forget old. Returns each record's new ID by its old one."""
    _refuse_while_asking(old)
    if not new.state.exists():
        # A moved state keeps its IDs and vectors. Its index is checked against the files by the next query.
        write_atomically(old.state / MARKER, os.fsencode(new.root))
        replace_durably(old.state, new.state)
        return {record_id: record_id for record_id in Records(new).ids()}
    source = Records(old)
    records = [source.read(record_id) for record_id in reversed(source.ids())]
    chunk_ids, record_ids = _new_chunk_ids(records, new), dict[int, int]()
    for record in records:
        moved = _renumbered(record, chunk_ids, record_ids)
        attached = {it.digest: source.attachment(record.record_id, it) for it in record.attachments}
        record_ids[record.record_id] = Records(Workspace(new.root, record.scope)).add(moved, attached).record_id
        source.delete(record.record_id)
    forget(old)
    return record_ids


def _refuse_while_asking(workspace: Workspace) -> None:
    records = Records(workspace)
    if running := next(filter(records.held, records.ids()), None):
        command = records.command("cancel", running)
        raise CtxeError("RECORD_RUNNING", f"Record {running} is still running. Wait for it, or run `{command}`.")


def _new_chunk_ids(records: list[Record], new: Workspace) -> dict[int, int]:
    """Both roots gave the same IDs to different code. Evidence takes its code's ID in the new one, or a fresh one."""
    evidence = {item.chunk_id: item for record in records for item in record.evidence}
    with open_index(new, load_settings(new.root)) as index:
        paths = {item.path for item in evidence.values()}
        same = {(path, digest(chunk.content)): chunk.id for path in paths for chunk in index.chunks_of(path)}
        next_id = index.catalog.edition.next_id
    with lock(IndexFile(new.state).update_lock):
        counter = ChunkIds(new.state, next_id)
        ids = {key: 0 if item.origin else same.pop((item.path, item.digest), 0) for key, item in evidence.items()}
        ids = {key: chunk_id or counter.take() for key, chunk_id in ids.items()}
        counter.save()
    return ids


def _renumbered(record: Record, ids: dict[int, int], record_ids: dict[int, int]) -> Record:
    def text(old: str) -> str:
        return rewrite(old, lambda chunk_id: f"[{ids[chunk_id]}]" if chunk_id in ids else "")

    def listed(old: list[int] | tuple[int, ...]) -> list[int]:
        return [ids[chunk_id] for chunk_id in old if chunk_id in ids]

    def passages(old: tuple[Passage, ...]) -> tuple[Passage, ...]:
        return tuple(replace(it, chunk_id=ids[it.chunk_id]) for it in old if it.chunk_id in ids)

    rounds = [
        replace(
            round_,
            goals=tuple(replace(goal, finding=text(goal.finding)) for goal in round_.goals),
            actions=tuple(renumbered(replace(action, result=text(action.result)), ids) for action in round_.actions),
        )
        for round_ in record.rounds
    ]
    if earlier := record.follow_up:
        earlier = replace(
            earlier,
            record_id=record_ids.get(earlier.record_id, 0),
            answer=text(earlier.answer),
            chunk_ids=tuple(listed(earlier.chunk_ids)),
        )
    return replace(
        record,
        answer=text(record.answer),
        draft=text(record.draft),
        cited=listed(record.cited),
        scouted=listed(record.scouted),
        unsupported=[replace(claim, sentence=text(claim.sentence)) for claim in record.unsupported],
        claims=[replace(it, sentence=text(it.sentence), lines=passages(it.lines)) for it in record.claims],
        evidence=[replace(item, chunk_id=ids[item.chunk_id]) for item in record.evidence],
        briefing=[renumbered(action, ids) for action in record.briefing],
        rounds=rounds,
        follow_up=earlier,
    )

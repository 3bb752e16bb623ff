"""A workspace's records: one JSON file each, replaced atomically and read with no lock.

A record's lock is held from its creation to its worker's exit, so an unfinished record with a free lock was
interrupted. Only the lock's holder writes the record.

Where the state is read-only, its records are still read, and new ones go to the workspace's stand-in.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import msgspec

from ctxe.records.migrations import migrate
from ctxe.records.record import FORMAT, UNDER_WAY, Attachment, Evidence, Record, now
from ctxe.records.screening import as_of_today, to_save
from ctxe.roots.workspace import FIRST_ID_ASIDE, Workspace, quoted
from ctxe.system.disk import private_folder, write_atomically
from ctxe.system.errors import CtxeError
from ctxe.system.locks import lock, try_lock

NOT_FOUND = "RECORD_NOT_FOUND"
ATTACHED = "attachments"  # a folder of files named RECORD.DIGEST
# Long enough for a reader's probe to pass, or a worker that has saved its last word to exit.
CLAIM_PATIENCE_S = 10.0


class _Version(msgspec.Struct):
    format: int


class Records:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.folder = workspace.state / "records"

    @cached_property
    def _for_new(self) -> Path:
        return self.workspace.writable().state / "records"

    def _folder_of(self, record_id: int) -> Path:
        return self._for_new if record_id >= FIRST_ID_ASIDE else self.folder

    def path(self, record_id: int) -> Path:
        return self._folder_of(record_id) / f"{record_id}.json"

    def control(self, record_id: int, purpose: str) -> Path:
        """A record's "lock" or "handover" lock, or its "cancel" marker."""
        return self._folder_of(record_id) / "control" / f"{record_id}.{purpose}"

    def command(self, verb: str, record_id: int) -> str:
        return f"ctxe records {verb} --workspace {quoted(str(self.workspace.root))} {record_id}"

    def ids(self) -> list[int]:
        """Newest first."""
        names = (path.stem for folder in {self.folder, self._for_new} for path in folder.glob("*.json"))
        return sorted((int(name) for name in names if re.fullmatch(r"[1-9][0-9]*", name)), reverse=True)

    def read(self, record_id: int) -> Record:
        """The record with its true status. One made outside the workspace's scope does not exist here."""
        record = self._load(record_id)
        if record.status in UNDER_WAY and not self.held(record_id):
            # Its worker may have finished between the read and the probe.
            record = self._load(record_id)
            if record.status in UNDER_WAY and not self.held(record_id):
                record.status = "interrupted"
        return record

    def scan(self, unreadable: list[str] | None = None) -> Iterator[Record]:
        """Every readable record, newest first. What is wrong with each of the others goes to unreadable."""
        for record_id in self.ids():
            try:
                yield self.read(record_id)
            except CtxeError as error:
                if error.code != NOT_FOUND and unreadable is not None:
                    unreadable.append(error.message)

    def held(self, record_id: int) -> bool:
        return any(is_locked(self.control(record_id, purpose)) for purpose in ("lock", "handover"))

    def exclusively(self) -> BinaryIO:
        """The lock under which IDs are given out, and a repeated question finds its record."""
        return lock(private_folder(self._for_new / "control") / "records.lock")

    def create(self, record: Record, attached: Mapping[str, str] = {}) -> BinaryIO:
        """Give record a new ID and save it, with the texts of its attachments by digest. Returns the record's lock.

        Call it inside exclusively().
        """
        counter, is_aside = self._for_new / "last-id", self._for_new != self.folder
        if is_aside and record.model:
            raise CtxeError(
                "STORAGE",
                f"{self.folder} is read-only here, so an Ask's spending could not be counted against its limits. "
                "Ask over MCP or outside the sandbox. Searches and a `draft` work here.",
            )
        if is_aside:
            self.workspace.notices.append("ctxe's state is read-only here, so this record is only kept temporarily.")
        record.record_id = max([_number(counter), *self.ids()[:1], FIRST_ID_ASIDE - 1 if is_aside else 0]) + 1
        record.scope = self.workspace.scope
        write_atomically(counter, b"%d" % record.record_id, locked=True)
        held = lock(self.control(record.record_id, "lock"))
        try:
            self.save(record)
            for digest, text in attached.items():  # after the record, so that a crash leaves none that nothing lists
                self._keep_attachment(record.record_id, digest, text)
        except OSError:
            held.close()
            raise
        return held

    def _keep_attachment(self, record_id: int, digest: str, text: str) -> None:
        """Records with the same attachment share its bytes, which go with the last of them."""
        file = private_folder(self._folder_of(record_id) / ATTACHED) / f"{record_id}.{digest}"
        for twin in file.parent.glob(f"[0-9]*.{digest}"):
            with suppress(OSError):  # this disk has no hard links
                os.link(twin, file)
                return
        write_atomically(file, text.encode(), locked=True)

    def attachment(self, record_id: int, listed: Attachment) -> str:
        file = self._folder_of(record_id) / ATTACHED / f"{record_id}.{listed.digest}"
        try:
            return file.read_bytes().decode(errors="replace")
        except FileNotFoundError:
            raise CtxeError(
                "ATTACHMENT_GONE", f"Record {record_id} has lost its attachment {listed.name}. Ask anew, and attach it."
            ) from None

    def any_attachment(self, digest: str) -> str:
        """The text that some record keeps under this digest, or none."""
        for file in (self._for_new / ATTACHED).glob(f"[0-9]*.{digest}"):
            with suppress(FileNotFoundError):  # its record has just been deleted
                return file.read_bytes().decode(errors="replace")
        return ""

    def rewrite_attachment(self, digest: str, text: str) -> None:
        with self.exclusively():
            for file in list((self._for_new / ATTACHED).glob(f"[0-9]*.{digest}")):
                write_atomically(file, text.encode(), locked=True)

    def add(self, record: Record, attached: Mapping[str, str] = {}) -> Record:
        """Save a record that is already finished."""
        with self.exclusively(), self.create(record, attached):
            return record

    def claim(self, record_id: int) -> BinaryIO:
        """Take the lock of a record that no worker is running."""
        private_folder(self._folder_of(record_id) / "control")
        return lock(self.control(record_id, "lock"), patience_s=CLAIM_PATIENCE_S)

    def save(self, record: Record) -> None:
        record.updated = now()
        if record.base or record.also or record.attachments or any(item.origin for item in record.evidence):
            record.format = 2
        write_atomically(self.path(record.record_id), msgspec.json.encode(to_save(record)), locked=True)

    def remember(self, key: str, record_id: int) -> None:
        write_atomically(private_folder(self._for_new / "asked") / key, b"%d" % record_id, locked=True)

    def recall(self, key: str) -> Record | None:
        """The latest record of a question, unless it has been deleted or damaged."""
        try:
            return self.read(_number(self._for_new / "asked" / key) or _number(self.folder / "asked" / key))
        except CtxeError:
            return None

    def delete(self, record_id: int) -> None:
        """Delete a record, readable or not."""
        try:
            under_way = self.read(record_id).status in UNDER_WAY
        except CtxeError as error:
            if error.code == NOT_FOUND:
                raise
            under_way = False
        if under_way:
            raise CtxeError(
                "RECORD_RUNNING",
                f"Record {record_id} is still running. Run `{self.command('cancel', record_id)}` first.",
            )
        with self.exclusively():
            folder = self._folder_of(record_id)
            with self.claim(record_id):
                for file in [*folder.glob(f"{ATTACHED}/{record_id}.*"), *folder.glob(f"{ATTACHED}/.{record_id}.*")]:
                    file.unlink()
                self.path(record_id).unlink(missing_ok=True)
            for leftover in [*folder.glob(f"control/{record_id}.*"), *folder.glob(f".{record_id}.json*")]:
                leftover.unlink(missing_ok=True)

    def _load(self, record_id: int) -> Record:
        path = self.path(record_id)
        try:
            data = path.read_bytes() if 0 < record_id < 2**63 else None
        except FileNotFoundError:
            data = None
        except OSError as error:
            raise CtxeError(
                "RECORD_UNREADABLE",
                f"Record {record_id} ({path}) cannot be read: {error.strerror}. Fix its permissions.",
            ) from error
        record = None if data is None else decode(data, f"Record {record_id} ({path})")
        if record is None or not self.workspace.contains(record.scope):
            raise CtxeError(
                NOT_FOUND,
                f"There is no record {record_id} in {self.workspace.folder}. `ctxe records list` shows the IDs.",
                record_id=record_id,
            )
        record.record_id = record_id  # a file copied in under another number must not overwrite its namesake
        return as_of_today(record)


def decode(data: bytes, name: str) -> Record:
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) > FORMAT:
            raise CtxeError(
                "RECORD_TOO_NEW", f"{name} has format {version}, and this ctxe reads up to {FORMAT}. Upgrade ctxe."
            )
        record = msgspec.json.decode(data, type=Record)
        migrate(record, data)
        if unknown := set(record.cited) - record.by_id().keys():
            raise ValueError(f"it cites {min(unknown)}, which is not in its evidence")
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise CtxeError(
            "RECORD_CORRUPT", f"{name} is corrupt ({error}), and was left alone. Restore it, or delete it."
        ) from error
    return record


def kept_chunks(workspace: Workspace, chunk_ids: set[int]) -> dict[int, Evidence]:
    """The text that records keep of these chunks, for the ones that have left the index."""
    found: dict[int, Evidence] = {}
    for record in Records(workspace.unscoped()).scan() if chunk_ids else ():
        for item in record.evidence:
            if item.chunk_id in chunk_ids and workspace.contains(record.scope if item.origin else item.path):
                found.setdefault(item.chunk_id, item)
        if len(found) == len(chunk_ids):
            break
    from ctxe.records.private import without_private_text

    return dict(zip(found, without_private_text(list(found.values()), workspace.root), strict=True))


def is_locked(path: Path) -> bool:
    if not os.access(path, os.W_OK):  # it is not there, or on a read-only disk where no worker can be saving
        return False
    if probe := try_lock(path, shared=True):
        probe.close()
    return probe is None


def _number(path: Path) -> int:
    try:
        return int(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return 0

"""Saving a record while its Ask runs, and however it ends."""

import time
from types import TracebackType
from typing import Self

from ctxe.models import gate
from ctxe.records.record import Failure, Record
from ctxe.records.store import Records
from ctxe.system.errors import CtxeError, storage_error


class Saver:
    """Inside the block the record is running. A failure in it is not raised: it becomes the record's outcome."""

    def __init__(self, record: Record, records: Records) -> None:
        self.record, self.records = record, records
        self._began = time.monotonic() - record.elapsed_s

    def __enter__(self) -> Self:
        self.record.status = "running"
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        record = self.record
        if error is None:
            record.status = "completed"
        elif isinstance(error, Exception):
            record.status, record.error = "failed", _failure(error)
        elif self.records.control(record.record_id, "cancel").exists():
            record.status = "cancelled"
        else:
            return False  # as after a kill: the last save stands, and reads as interrupted
        record.notices += [notice for notice in self.records.workspace.notices if notice not in record.notices]
        self.save()
        return True

    def elapsed(self) -> float:
        return round(time.monotonic() - self._began, 2)

    def save(self, activity: str = "") -> None:
        self.record.activity, self.record.elapsed_s = activity, self.elapsed()
        self.records.save(self.record)


def _failure(error: Exception) -> Failure:
    if isinstance(error, OSError):
        error = storage_error(error)
    if isinstance(error, CtxeError):
        return Failure(error.code, error.message)
    import traceback

    where = traceback.extract_tb(error.__traceback__)[-1]
    what = gate.words(f"{type(error).__name__}: {error}")[:300].encode(errors="replace").decode()
    return Failure("INTERNAL", f"A bug in ctxe stopped this Ask ({what}, in {where.name}). Please report it.")

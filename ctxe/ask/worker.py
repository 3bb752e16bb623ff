"""The detached process that runs an Ask: worker ROOT RECORD_ID [LOCK_FD STANDBY_SOCKET]."""

import asyncio
import os
import sys
import time
from pathlib import Path
from typing import BinaryIO

from ctxe.config import Settings, load_settings
from ctxe.daemon import standby
from ctxe.daemon.installed import InstalledCode
from ctxe.records.record import UNDER_WAY, Record
from ctxe.records.saving import Saver
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace, data_home
from ctxe.system.disk import private_folder
from ctxe.system.locks import lock, try_lock

POLL_S = 0.1


def main(root: str, record_id: int, lock_fd: int | None, standby_place: str) -> None:
    os.chdir(data_home())  # the caller's folder may be deleted or unmounted
    records, code = Records(Workspace(Path(root))), InstalledCode()
    with asyncio.Runner() as loop:  # one for all Asks: litellm's clients belong to the loop that made them
        _run(records, record_id, lock_fd, loop)
        while standby_place and (offered := standby.next_ask(standby_place, code)):
            _run(records, *offered, loop)


def _run(records: Records, record_id: int, lock_fd: int | None, loop: asyncio.Runner) -> None:
    with _take_over(records, record_id, lock_fd):
        record = records.read(record_id)
        if record.status not in UNDER_WAY:  # on Windows, a caller that died before the handover left the lock free
            return
        settings = load_settings(records.workspace.root)
        if not (slot := _queue(settings.ask.workers, records.control(record_id, "cancel"))):
            record.status = "cancelled"
            Saver(record, records).save()
            return
        with slot:
            loop.run(_run_until_cancelled(record, Workspace(records.workspace.root, record.scope), settings))


def _take_over(records: Records, record_id: int, lock_fd: int | None) -> BinaryIO:
    if lock_fd is not None:
        os.set_inheritable(lock_fd, False)
        return open(lock_fd, "ab")
    # Windows cannot hand a lock on. The caller lets go once it sees this second lock held.
    with lock(records.control(record_id, "handover")):
        return lock(records.control(record_id, "lock"))


def _queue(workers: int, cancel_marker: Path) -> BinaryIO | None:
    """Wait for one of the slots. None if the Ask is cancelled first."""
    folder = private_folder(data_home() / "slots")
    while not cancel_marker.exists():
        for number in range(workers):
            if slot := try_lock(folder / f"{number}.lock"):
                return slot
        time.sleep(POLL_S * 2)
    return None


async def _run_until_cancelled(record: Record, workspace: Workspace, settings: Settings) -> None:
    from ctxe.ask.investigation import run_ask  # only now: a queued worker stays small

    marker = Records(workspace).control(record.record_id, "cancel")
    ask = asyncio.create_task(run_ask(record, workspace, settings))
    while not ask.done():
        await asyncio.wait([ask], timeout=POLL_S)
        if marker.exists():
            ask.cancel()
    ask.result()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else None, "".join(sys.argv[4:]))

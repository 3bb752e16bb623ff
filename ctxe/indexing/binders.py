"""Binding all files in child processes. A file's bindings depend on no other's, so the work can be shared out."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from ctxe.daemon.pool import Pool
from ctxe.graph import update as graph
from ctxe.graph.project import StoredProject
from ctxe.indexing.workers import in_order, serve, worker_pool
from ctxe.languages.parts import rules_for
from ctxe.store import graph_writes
from ctxe.store.connection import Connection
from ctxe.store.rows import File
from ctxe.system.errors import CtxeError
from ctxe.system.processes import usable_cores

BATCH_FILES = 128  # neighbours, which mostly look at the same outlines
MAX_BINDERS = 4  # each holds every key of the workspace

_Span = tuple[int, int]  # an offset and a size


class Snapshot(msgspec.Struct, frozen=True):
    """The stored facts of all files at one moment, in one plain file that the binders share."""

    path: bytes
    files: list[File]  # in the order of their paths
    spans: dict[graph_writes.Blob, dict[int, _Span]]  # by file ID

    def outline(self, file_id: int) -> bytes:
        """Empty for a file that it does not have."""
        return self.read("outline", [file_id])[file_id] if file_id in self.spans["outline"] else b""

    def read(self, blob: graph_writes.Blob, files: Sequence[int]) -> dict[int, bytes]:
        found = {}
        with open(self.path, "rb", buffering=0) as stored:
            for file_id in files:
                offset, size = self.spans[blob][file_id]
                stored.seek(offset)
                found[file_id] = stored.read(size)
        return found


def take_snapshot(db: Connection, files: Mapping[str, File], path: Path) -> Snapshot:
    spans: dict[graph_writes.Blob, dict[int, _Span]] = {"outline": {}, "body": {}, "keys": {}}
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stored:
        for blob, by_file in spans.items():
            for file_id, data in graph_writes.each_blob(db, blob):
                by_file[file_id] = stored.tell(), stored.write(data)
    present = [files[each] for each in sorted(files) if files[each].id in spans["keys"]]
    return Snapshot(os.fsencode(path), present, spans)


def bind_all(snapshot: Snapshot) -> Iterator[graph.Bindings]:
    ids, encoded = [file.id for file in snapshot.files], msgspec.msgpack.encode(snapshot)
    batches = [ids[start : start + BATCH_FILES] for start in range(0, len(ids), BATCH_FILES)]
    told = set[int]()  # the binders that have been sent the snapshot

    def bind(pool: Pool, batch: list[int]) -> graph.Bindings:
        try:
            with pool.lent() as worker:
                worker.send((b"" if worker.pid in told else encoded, batch))
                told.add(worker.pid)
                return msgspec.msgpack.decode(worker.receive(), type=graph.Bindings)
        except EOFError:
            raise CtxeError(
                "INDEX_FAILED",
                "A process that was binding names died. If its error is not shown above, the machine may be out of "
                "memory. Search still works. Leave some folders out in .ctxeignore, or try again.",
            ) from None

    return in_order(worker_pool(__name__, os.environ), min(usable_cores(), MAX_BINDERS), bind, batches)


def _binder(snapshot: Snapshot) -> Callable[[list[int]], graph.Bindings]:
    files = {file.id: file for file in snapshot.files}
    project = StoredProject(files, snapshot.read("keys", list(files)), snapshot.outline, rules_for)
    return lambda batch: graph.bind_files(project, snapshot.read("body", batch))


def _serve() -> None:
    binders = []

    def answer(message: tuple[bytes, list[int]]) -> bytes:
        if message[0]:
            binders.append(_binder(msgspec.msgpack.decode(message[0], type=Snapshot)))
        return msgspec.msgpack.encode(binders[-1](message[1]))

    serve(answer)


if __name__ == "__main__":
    _serve()

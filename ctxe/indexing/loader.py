"""Putting analysed files into an index, in batches."""

from collections.abc import Mapping, Sequence

import numpy as np

from ctxe.graph import update as graph
from ctxe.indexing.analyse import POSTING, Analysis
from ctxe.indexing.stamps import printable
from ctxe.indexing.terms import path_terms
from ctxe.store import writes
from ctxe.store.connection import Connection
from ctxe.store.ids import ChunkIds
from ctxe.store.rows import File

BATCH_BYTES = 3_000_000  # of postings, before their files and chunks are written
RUN_BYTES = 48_000_000  # of postings in one sorted run. A query looks into every run.


class Loader:
    """old_ids gives a chunk's ID by its key. With has_postings, those chunks' postings are in db already."""

    def __init__(
        self,
        db: Connection,
        generation: int,
        files: Mapping[str, File],
        ids: ChunkIds,
        old_ids: Mapping[int, int],
        *,
        has_postings: bool,
    ) -> None:
        self.files = dict(files)
        self.fact_bytes = 0  # of the files added, which tells how long binding them will take
        self._db, self._generation = db, generation
        self._ids, self._old_ids, self._has_postings = ids, old_ids, has_postings
        self._next_file = max([graph.last_pending_id(db), *(file.id for file in files.values())]) + 1
        self._batch: list[tuple[File, Analysis]] = []
        self._batch_bytes = 0
        self._run: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._run_bytes = 0

    def remove(self, files: Sequence[File]) -> None:
        if files:
            writes.remove_files(self._db, [file.id for file in files])
            graph.store_files(self._db, [], files)
            for file in files:
                del self.files[file.path]

    def add(self, it: Analysis) -> None:
        path = printable(it.path)
        if not (number := old.id if (old := self.files.get(path)) else 0):
            number, self._next_file = self._next_file, self._next_file + 1
        file = File(number, path, it.language, it.attribute, it.digest, it.lines, it.mtime, it.has_long_lines)
        self.files[path] = file
        self.fact_bytes += len(it.graph or b"")
        self._batch.append((file, it))
        self._batch_bytes += len(it.postings)
        if self._batch_bytes > BATCH_BYTES:
            self._write_batch()
            if self._run_bytes > RUN_BYTES:
                self._write_run()

    def finish(self) -> None:
        self._write_batch()
        self._write_run()
        self._ids.save()

    def _write_batch(self) -> None:
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        if not batch:
            return
        files = [file for file, _ in batch]
        if self._has_postings:
            writes.remove_files(self._db, [file.id for file in files])
        all_ids: list[int] = []
        for _, analysis in batch:
            first_new = self._ids.next
            ids = [self._old_ids.get(chunk.key) or self._ids.take() for chunk in analysis.chunks]
            all_ids += ids
            postings = np.frombuffer(analysis.postings, POSTING)
            chunks = np.array(ids, np.int64)[postings["chunk"]]
            wanted = chunks >= (first_new if self._has_postings else 0)
            self._run.append((postings["term"][wanted], chunks[wanted], postings["counts"][wanted]))
            self._run_bytes += len(analysis.postings)
        writes.add_files(self._db, files, [path_terms(file.path) for file in files], self._generation)
        chunk_files = [file.id for file, analysis in batch for _ in analysis.chunks]
        writes.add_chunks(self._db, [chunk for _, it in batch for chunk in it.chunks], all_ids, chunk_files)
        graph.store_files(self._db, [(file, analysis.graph) for file, analysis in batch], [])

    def _write_run(self) -> None:
        if self._run:
            terms, chunks, counts = (np.concatenate(column) for column in zip(*self._run, strict=True))
            self._run, self._run_bytes = [], 0
            writes.add_postings(self._db, terms, chunks, counts)

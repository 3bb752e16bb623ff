"""The job that embeds chunks, shipping code first. It holds the index's lock only to read a batch of text."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ctxe.config import Settings, load_settings
from ctxe.indexing.catalog import catalog
from ctxe.indexing.jobs import VECTORS
from ctxe.indexing.terms import as_prose
from ctxe.indexing.vectors import failure_file, vectors_of
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.models.embeddings import REMOTE_PREFIX, Embedder, find_embedder
from ctxe.roots.workspace import Workspace
from ctxe.store.index_file import IndexFile
from ctxe.store.rows import Chunk
from ctxe.store.vectors import VectorStore
from ctxe.system.disk import write_atomically
from ctxe.system.errors import CtxeError
from ctxe.system.locks import try_lock
from ctxe.system.processes import give_way

BATCH_CHUNKS = 256
MAX_SEGMENTS = 32
MAX_WORDS = 100
_NO_MEANING = frozenset(
    """self this def fn func function public private protected static final const let var return void new end param int
    pub mut str none null nil true false if else""".split()
)


def described(chunk: Chunk, file: Sequence[str] = ()) -> str:
    """file is the lines of the chunk's file. Without them, the chunk is masked on its own."""
    place = as_prose(" ".join(chunk.path.rpartition(".")[0].split("/")[-2:]))
    head = [*dict.fromkeys(place + as_prose(gate.words(chunk.symbol) if file else chunk.symbol))]
    body: list[str] = []
    if file:
        text = "\n".join(gate.file_lines(file, chunk.path, chunk.start_line - 1, chunk.end_line))
    else:
        text = gate.file_text(chunk.content[:2500], chunk.path)
    for word in as_prose(text[:2500]):
        if word not in _NO_MEANING and not word.isdigit() and word not in body[-12:]:
            body.append(word)
    return f"{' '.join(head)}: {' '.join(body[:MAX_WORDS])}"


def fill(
    workspace: Workspace,
    settings: Settings,
    embedder: Embedder,
    *,
    threads: int,
    progress: Callable[[str, int, int], None] | None = None,
) -> None:
    """Embed what is missing. The caller holds the fill lock."""
    store = VectorStore(workspace.state, embedder.space)
    failure_file(workspace).unlink(missing_ok=True)
    for other in store.folder.parent.glob("*"):
        if other != store.folder:
            shutil.rmtree(other)
    # A change of model ends the job, and the next query starts one for the new model.
    while find_embedder(settings.embeddings) == embedder:
        with IndexFile(workspace.state).reading() as db:
            index = Index(workspace.unscoped(), settings, db, catalog(workspace.state, db))
            vectors, columns = vectors_of(workspace, index.catalog, embedder), index.catalog.chunks
            rows = (missing := vectors.missing)[:BATCH_CHUNKS]
            chunks = index.chunks(columns["id"][rows].tolist())
            leaving = {chunk.path for chunk in chunks.values()} if embedder.name.startswith(REMOTE_PREFIX) else set()
            files = {path: index.lines(path) for path in leaving}
        if progress:
            progress("Embedding", (wanted := int((vectors.turns >= 0).sum())) - len(missing), wanted)
        if len(store.names()) > (MAX_SEGMENTS if chunks else MAX_SEGMENTS // 4):
            store.merge(columns["key"])
        if not chunks:
            return
        texts = [described(chunk, files.get(chunk.path, ())) for chunk in chunks.values()]
        store.add(columns["key"][rows].tolist(), embedder.embed(texts, threads=threads))
        settings = load_settings()


def _main(root: str) -> None:
    workspace = Workspace(Path(root))
    if not workspace.registered or not (held := try_lock(VECTORS.lock(workspace))):
        return
    give_way()
    with held:
        try:
            if embedder := find_embedder((settings := load_settings()).embeddings):
                fill(workspace, settings, embedder, threads=max(1, min(4, (os.cpu_count() or 2) // 2)))
        except (CtxeError, OSError) as error:
            if workspace.registered:  # else the user has just had ctxe forget it
                write_atomically(failure_file(workspace), f"filling stopped: {error}".encode(), locked=True)


if __name__ == "__main__":
    _main(sys.argv[1])

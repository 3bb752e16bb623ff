"""Which chunks have vectors, and starting the job that fills in the rest."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxe.indexing.catalog import Catalog
from ctxe.indexing.jobs import VECTORS
from ctxe.indexing.view import Index
from ctxe.models.embeddings import Embedder, EmbeddingError, find_embedder, model_name
from ctxe.roots.home import is_read_only
from ctxe.roots.workspace import Workspace
from ctxe.store.vectors import Segment, VectorStore, keys_of

# The order in which classes are filled. Generated files get no vectors: they are large, and found by their words.
FILL_ORDER = {"production": 0, "example": 2, "docs": 3, "test": 4, "benchmark": 5, "vendored": 6, "generated": -1}
RETRY_AFTER_S = 600


@dataclass(frozen=True)
class Vectors:
    embedder: Embedder
    segments: list[Segment]
    places: NDArray[np.intp]  # by chunk row: its place among the segments' rows, or -1
    turns: NDArray[Any]  # by chunk row: its class's place in FILL_ORDER, or -1

    @property
    def missing(self) -> NDArray[np.intp]:
        """The rows of the chunks that wait for a vector, in the order to fill them."""
        rows = np.flatnonzero((self.places < 0) & (self.turns >= 0))
        return rows[np.argsort(self.turns[rows], kind="stable")]


@dataclass(frozen=True)
class Coverage:
    model: str | None
    embedded: int
    wanted: int
    note: str  # why search is lexical, or what is still going on


def vectors_of(workspace: Workspace, catalog: Catalog, embedder: Embedder) -> Vectors:
    store = VectorStore(workspace.state, embedder.space)

    def align() -> Vectors:
        segments = store.load(names)
        keys, wanted = keys_of(segments), catalog.chunks["key"]
        places = np.full(len(wanted), -1)
        if len(keys):
            order = np.argsort(keys)
            nearest = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
            places = np.where(keys[nearest] == wanted, nearest, -1)
        turns = np.zeros(max(catalog.files_by_id, default=0) + 1, np.int8)
        turns[list(catalog.files_by_id)] = [FILL_ORDER.get(file.attribute, 1) for file in catalog.files_by_id.values()]
        return Vectors(embedder, segments, places, turns[catalog.chunks["file"]])

    names = store.names()
    return catalog.derived("vectors", align, version=(embedder.space, names))


def current_vectors(index: Index) -> Vectors:
    """The vectors so far. If some are missing, the job that fills them is started."""
    if not (name := model_name(index.settings.embeddings)):
        raise EmbeddingError("Embeddings are off. Unset CTXE_EMBEDDINGS or embeddings.model, and run `ctxe index`.")
    if not (embedder := find_embedder(index.settings.embeddings)):
        raise EmbeddingError(f"The embedding model {name} is not downloaded. Run `ctxe index --wait` while online.")
    vectors = vectors_of(index.workspace, index.catalog, embedder)
    if len(vectors.missing) and not last_failure(index.workspace) and not is_read_only(index.workspace.state):
        VECTORS.start(index.workspace)
    return vectors


def coverage(index: Index) -> Coverage:
    try:
        vectors = current_vectors(index)
    except EmbeddingError as error:
        return Coverage(model_name(index.settings.embeddings), 0, 0, f"none, so search is lexical. {error.message}")
    wanted = (vectors.turns >= 0) & np.isin(index.catalog.chunks["file"], [file.id for file in index.files.values()])
    embedded = int((wanted & (vectors.places >= 0)).sum())
    rest = "wait for a writable state folder" if is_read_only(index.workspace.state) else "are being filled in"
    note = last_failure(index.workspace) or f"the rest {rest}"
    return Coverage(vectors.embedder.name, embedded, int(wanted.sum()), note * (embedded < int(wanted.sum())))


def failure_file(workspace: Workspace) -> Path:
    return workspace.state / "vectors.failure"


def last_failure(workspace: Workspace) -> str:
    """Why the job stopped, if that was too recent to try again unasked."""
    try:
        path = failure_file(workspace)
        return path.read_text("utf-8") if time.time() - path.stat().st_mtime < RETRY_AFTER_S else ""
    except FileNotFoundError:
        return ""

"""Vectors by chunk key, in files that never change once they are written. Readers take no lock."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxe.system.disk import DRAFT_SUFFIX, private_folder, write_atomically

Segment = NDArray[np.void]  # rows of a key, a scale and a vector of signed bytes
_BLOCK_ROWS = 2048  # fits the processor's cache once it is widened to floats


class VectorStore:
    """One folder for each vector space. Only the holder of the fill lock writes."""

    def __init__(self, state: Path, space: str) -> None:
        self.folder = state / "vectors" / space

    def names(self) -> tuple[str, ...]:
        return tuple(sorted(path.name for path in self.folder.glob("*.npy")))

    def load(self, names: Sequence[str]) -> list[Segment]:
        """A segment that is damaged, or has just been merged away, is passed over: its keys count as missing."""
        segments = []
        for name in names:
            try:
                # Windows cannot delete a file that is mapped.
                segment = np.load(self.folder / name, mmap_mode=None if os.name == "nt" else "r")
            except (FileNotFoundError, ValueError, EOFError):
                continue
            segments.append(segment)
        return segments

    def add(self, keys: Sequence[int], vectors: NDArray[np.float32]) -> None:
        rows = np.empty(len(keys), [("key", "<i8"), ("scale", "<f4"), ("vector", "i1", vectors.shape[1])])
        rows["key"], rows["scale"] = keys, np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 127
        rows["vector"] = np.round(vectors / rows["scale"][:, None])
        self._write(rows)

    def merge(self, live_keys: NDArray[Any]) -> None:
        """Make one segment of all. Vectors of code that has gone stay, for a branch switch, until they are half."""
        if segments := self.load(names := self.names()):
            rows = np.concatenate(segments)
            live = np.isin(rows["key"], live_keys)
            self._write(rows if live.mean() > 0.5 else rows[live])
        for leftover in [*(self.folder / name for name in names), *self.folder.glob(f".*{DRAFT_SUFFIX}")]:
            leftover.unlink(missing_ok=True)

    def _write(self, rows: Segment) -> None:
        np.save(data := io.BytesIO(), rows)
        write_atomically(private_folder(self.folder) / f"{os.urandom(8).hex()}.npy", data.getvalue())


def keys_of(segments: Sequence[Segment]) -> NDArray[np.int64]:
    return np.concatenate([np.zeros(0, np.int64), *(segment["key"] for segment in segments)])


def cosines(segments: Sequence[Segment], query: NDArray[np.float32]) -> NDArray[np.float32]:
    """The similarity of each stored vector to query, in the order of keys_of."""
    blocks = (segment[at : at + _BLOCK_ROWS] for segment in segments for at in range(0, len(segment), _BLOCK_ROWS))
    return np.concatenate([(block["vector"].astype(np.float32) @ query) * block["scale"] for block in blocks])

"""The numbers about an index that every query needs, as arrays. They are made once for each edition."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.store import graph_reads, reads
from ctxe.store.rows import File

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]

# A file that only declares what another implements: its ending, and those of that other.
_DECLARATIONS = {".h": (".c", ".cc", ".cpp", ".m"), ".hpp": (".cpp",), ".pyi": (".py",), ".d.ts": (".js", ".ts")}


@dataclass(frozen=True)
class PathTerms:
    """The terms of every file's path as one text, so that a search for a term is one scan."""

    text: str
    starts: Rows  # where each file's terms begin
    slashes: Rows  # where those of its own name do
    name_letters: Rows


@dataclass(frozen=True)
class Corpus:
    """A chunk's row is its place in the catalog's columns; a file's row is its place in path order."""

    chunks: reads.Columns
    files: list[File]
    file_rows: Rows  # by file ID
    file_of: Rows  # by chunk row
    file_length: Floats  # in terms
    mean_length: float  # of a chunk
    attributes: NDArray[np.str_]
    is_parsed: NDArray[np.bool_]  # a grammar reads it, so it is code and not data or prose
    depth: Rows  # how many folders down each file is
    only_declares: NDArray[np.bool_]
    paths: PathTerms
    users: Rows  # with used: each pair of a file and another that it uses
    used: Rows


def corpus_of(index: Index) -> Corpus:
    return index.catalog.derived("corpus", lambda: _measure(index))


def _measure(index: Index) -> Corpus:
    catalog = index.catalog
    files = [catalog.files[path] for path in sorted(catalog.files)]
    links = graph_reads.links(index.db)
    highest = max(max(catalog.files_by_id, default=0), *(int(ids.max(initial=0)) for ids in links.values()))
    file_rows = np.full(highest + 1, -1)
    file_rows[[file.id for file in files]] = np.arange(len(files))
    file_of = file_rows[catalog.chunks["file"]]
    users, used = file_rows[links["source"]], file_rows[links["target"]]
    real = (users >= 0) & (used >= 0) & (users != used)
    endings = tuple(_DECLARATIONS)
    return Corpus(
        catalog.chunks,
        files,
        file_rows,
        file_of,
        np.bincount(file_of, catalog.chunks["length"], len(files)).astype(float),
        max(float(catalog.chunks["length"].sum()) / max(len(file_of), 1), 1.0),
        np.array([file.attribute for file in files], str),
        np.array([file.language in GRAMMARS for file in files], bool),
        np.array([file.path.count("/") for file in files], np.intp),
        np.array([file.path.endswith(endings) and _has_a_twin(file.path, catalog.files) for file in files], bool),
        _path_terms([catalog.path_terms[file.id] for file in files]),
        users[real],
        used[real],
    )


def _has_a_twin(path: str, files: dict[str, File]) -> bool:
    stem = re.sub(r"(\.d)?\.\w+$", "", path)
    return any(stem + ending in files for ending in _DECLARATIONS.get(path[len(stem) :], ()))


def _path_terms(terms: list[str]) -> PathTerms:
    sizes = np.array([len(text) for text in terms], np.intp)
    names = [text[text.index("/") + 1 :] for text in terms]
    letters = np.array([len(name) - name.count(" ") for name in names], np.intp)
    ends = np.cumsum(sizes)
    slashes = ends - np.array([len(name) + 1 for name in names], np.intp)
    return PathTerms("".join(terms), ends - sizes, slashes, np.maximum(letters, 1))

"""Everything that the index takes from one file. This runs in the parse workers."""

import logging
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

import msgspec
import numpy as np

from ctxe.indexing import parse_cache, terms
from ctxe.indexing.attributes import Attributes
from ctxe.indexing.digests import read_source
from ctxe.indexing.long_lines import without_long_lines
from ctxe.indexing.notebooks import notebook_source
from ctxe.indexing.recipe import Recipe
from ctxe.indexing.skips import skipped_by_content
from ctxe.indexing.stamps import printable
from ctxe.indexing.text import decode, split_lines
from ctxe.languages import GRAMMARS, language_of
from ctxe.languages.parts import parse, schema_definitions, syntax_of
from ctxe.languages.payload import file_payload
from ctxe.store.rows import NewChunk
from ctxe.syntax.chunking import Piece, pieces
from ctxe.syntax.definitions import Definition
from ctxe.syntax.finding import definitions

POSTING = np.dtype([("term", "i8"), ("chunk", "i4"), ("counts", "u4")])  # chunk counts from 0 in its file


Parts = tuple[list[NewChunk], bytes, bytes | None]  # a file's chunks, postings and graph payload
_decode_parts = msgspec.msgpack.Decoder(Parts).decode


class Source(msgspec.Struct, frozen=True):
    """Where the files of a run of jobs are, and how to read them."""

    root: bytes
    recipe: Recipe
    cache: parse_cache.ParseCache


class Job(msgspec.Struct, frozen=True, array_like=True):
    path: bytes
    as_text: bool = False  # set after the parser has crashed or hung on this file


class Analysis(msgspec.Struct, array_like=True, gc=False):
    path: bytes
    skipped: str = ""
    language: str = ""
    attribute: str = ""
    digest: int = 0
    lines: int = 0
    mtime: float = 0.0
    chunks: list[NewChunk] = []
    postings: bytes = b""
    graph: bytes | None = None
    has_long_lines: bool = False


class Analyser:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.attributes = Attributes(source.recipe.attributes)

    def __call__(self, job: Job) -> Analysis:
        location, path = os.path.join(self.source.root, job.path), printable(job.path)
        try:
            mtime = os.lstat(location).st_mtime
        except OSError:
            return Analysis(job.path, "unreadable")
        data = read_source(location, self.source.recipe.max_file_bytes)
        if isinstance(data, str):
            return Analysis(job.path, data)
        if (text := decode(data)) is None:
            return Analysis(job.path, "binary")
        attribute, extension = self.attributes.classify(path, text), ""
        if not self.attributes.activates(attribute, "index"):
            return Analysis(job.path, "excluded")
        if path.endswith(".ipynb") and (cells := notebook_source(text)):
            text, extension = cells
        lines = split_lines(text)
        language = "text" if job.as_text else language_of(path + extension, text)
        if reason := skipped_by_content(text, lines, is_code=language in GRAMMARS):
            return Analysis(job.path, reason)
        if is_cut := (kept := without_long_lines(text, language)) != text:
            text, lines = kept, split_lines(kept)
        try:
            chunks, postings, graph = self._read_once(path, language, text, lines)
        except Exception:  # one odd file must not stop the index, and its lines are still searchable
            logging.getLogger("ctxe").warning("%r is indexed as plain text. Please report this:", path, exc_info=True)
            chunks, postings, graph = _read(path, language := "text", text, lines)
        digest = terms.digest(data)
        return Analysis(job.path, "", language, attribute, digest, len(lines), mtime, chunks, postings, graph, is_cut)

    def _read_once(self, path: str, language: str, text: str, lines: Sequence[str]) -> Parts:
        cache, key = self.source.cache, parse_cache.key_of(path, language, text)
        if kept := cache.get(key):
            parts: Parts = _decode_parts(kept)
        else:
            parts = _read(path, language, text, lines)
            cache.put(key, msgspec.msgpack.encode(parts))
        return parts


def _read(path: str, language: str, text: str, lines: Sequence[str]) -> Parts:
    parsed = parse(language, text)
    found = definitions(parsed) if parsed else schema_definitions(language, text)
    chunks, postings = _chunks(path, lines, pieces(syntax_of(language), lines, parsed, found), found)
    return chunks, postings, file_payload(path, language, text, parsed, found)


def _chunks(
    path: str, lines: Sequence[str], cut: Sequence[Piece], found: Sequence[Definition]
) -> tuple[list[NewChunk], bytes]:
    starts = [piece.start_line for piece in cut]
    defines: list[list[Definition]] = [[] for _ in cut]
    for definition in found if cut else ():
        defines[max(0, bisect_right(starts, definition.line) - 1)].append(definition)
    chunks, fields = [], list[bytes]()
    repeats = Counter[int]()
    for piece, defined in zip(cut, defines, strict=True):
        content = "\n".join(lines[piece.start_line - 1 : piece.end_line])
        members = [it.name for it in defined if it.qualified != piece.symbol]
        context = " ".join([piece.symbol.removesuffix(piece.name), *members])
        own_mark = _mark([it.name for it in defined if it.qualified == piece.symbol])
        texts = [
            terms.packed_terms(piece.name) + own_mark,
            terms.packed_terms(context) + _mark(members),
            terms.packed_terms(piece.doc),
            terms.packed_terms(content),
        ]
        fields += texts
        # The key covers all that the postings are made from, so a chunk that keeps its ID can keep them too.
        key = terms.digest(b"\0".join([f"{path}\0{piece.symbol}\0{content}".encode(), *texts[:3]]))
        repeats[key] += 1
        chunks.append(
            NewChunk(
                key ^ (repeats[key] - 1),
                piece.start_line,
                piece.end_line,
                piece.symbol,
                piece.kind,
                piece.signature,
                piece.part,
                content,
                length=len(texts[terms.BODY]) // 8,
                name_length=sum(map(len, map(terms.parts, terms.words(piece.name)))),
            )
        )
    return chunks, _postings(fields)


def _mark(names: Sequence[str]) -> bytes:
    return b"".join(map(terms.packed_term, map(terms.defined, names)))


def _postings(fields: Sequence[bytes]) -> bytes:
    """One row for each term of each chunk. fields holds four runs of term IDs a chunk."""
    ids = np.frombuffer(b"".join(fields), np.int64)
    if not len(ids):
        return b""
    slots = np.arange(len(fields)).repeat([len(field) // 8 for field in fields])
    order = ids.argsort()
    ids = ids[order]
    cells = _is_first(ids).cumsum() << 32 | slots[order]  # the term's place, the chunk, and two bits for the field
    cells.sort()
    opens = _is_first(cells >> 2)
    rows = np.empty(count := int(opens.sum()), POSTING)
    rows["term"], rows["chunk"] = ids[opens], (cells[opens] & 0xFFFFFFFF) >> 2
    counts = np.bincount((opens.cumsum() - 1) << 2 | cells & 3, minlength=4 * count)
    rows["counts"] = np.minimum(counts, 255).astype(np.uint8).view("<u4")
    return rows.tobytes()


def _is_first(ordered: np.ndarray) -> np.ndarray:
    """Which items differ from the one before."""
    return np.concatenate(([True], ordered[1:] != ordered[:-1]))

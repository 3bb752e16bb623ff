"""How well each chunk and file matches a query's words: BM25F, and what the same postings say besides."""

import math
from dataclasses import dataclass, field

import numpy as np

from ctxe.indexing import terms
from ctxe.indexing.view import Index
from ctxe.search.corpus import Corpus, Floats, Rows
from ctxe.search.query import Concept, Query
from ctxe.store import reads

# What one occurrence counts for in a chunk's name, in the names around it, in its doc comment and in its body.
FIELD_WEIGHTS = np.array([4.0, 1.5, 1.0, 1.0])
K1, B = 1.2, 0.6
FILE_K1, FILE_B = 3.0, 0.4  # a file is about a word only if it keeps using it
PART_OF_A_PATH_WORD = 0.6  # "dispatch" in urldispatcher.py
MIN_PART_LETTERS = 4


@dataclass(frozen=True)
class Posting:
    rows: Rows
    counts: Floats  # a column for each field


@dataclass
class Matches:
    """Raw evidence for one query. The arrays are by chunk row, or by file row where the name says so."""

    text: Floats
    covered: Floats  # the share of the query, by rarity, that the chunk matches at all
    name_words: Floats  # how many words of the chunk's name are in the query
    defines: Floats
    file_text: Floats
    file_names: Floats  # BM25 over the names that the file defines
    file_name_share: Floats  # the share of the query in the file's own name
    file_name_letters: Floats  # how many letters of the file's name are in the query
    folder_share: Floats
    definers: list[Rows] = field(default_factory=list)
    rarity: dict[str, float] = field(default_factory=dict)


def rarity(found: float, total: int) -> float:
    return math.log(1 + (total - found + 0.5) / (found + 0.5))


def match(index: Index, corpus: Corpus, query: Query) -> Matches:
    wanted = [term for concept in query.concepts for term in concept.terms]
    marks = [terms.defined(name.name) for name in query.names]
    qualifiers = [terms.terms(name.qualifiers[-1]) for name in query.names if name.qualifiers]
    by_term = postings(index, [*wanted, *marks, *(found[-1] for found in qualifiers if found)])
    chunks, files = len(corpus.file_of), len(corpus.files)
    found = Matches(*(np.zeros(chunks) for _ in range(4)), *(np.zeros(files) for _ in range(5)))  # type: ignore[arg-type]
    totals = np.zeros(2)
    for concept in query.concepts:
        totals += _add_concept(found, corpus, concept, by_term)
    by_chunk, by_file = np.maximum(totals, 1e-9)
    found.covered /= by_chunk
    found.file_name_share /= by_file
    found.folder_share /= by_file
    _add_names(found, corpus, query, by_term)
    return found


def postings(index: Index, wanted: list[str]) -> dict[str, Posting]:
    wanted = list(dict.fromkeys(wanted))
    columns = reads.postings(index.db, [terms.term_id(term) for term in wanted])
    rows, alive = index.catalog.rows(columns["chunk"])
    order = np.flatnonzero(alive)
    order = order[np.argsort(columns["term"][order], kind="stable")]
    rows, counts = rows[order], columns["counts"][order].astype("<u4").view(np.uint8).reshape(-1, 4).astype(float)
    bounds = np.searchsorted(columns["term"][order], np.arange(len(wanted) + 1))
    return {
        term: Posting(rows[start:end], counts[start:end])
        for term, start, end in zip(wanted, bounds, bounds[1:], strict=False)
    }


def _add_concept(found: Matches, corpus: Corpus, concept: Concept, by_term: dict[str, Posting]) -> tuple[float, float]:
    """Add one concept's part, and return its weight among chunks and among files."""
    lengths, chunks, files = corpus.chunks["length"], len(corpus.file_of), len(corpus.files)
    lists = [(by_term[term], weight) for term, weight in concept.terms.items()]
    rows, counts, strength = _best_of(lists, chunks)
    file_rows = corpus.file_of[rows]
    file_strength = np.zeros(files)
    np.maximum.at(file_strength, file_rows, strength)
    weight = concept.weight * rarity(float(np.square(strength).sum()), chunks)
    file_weight = concept.weight * (rarity(float(np.square(file_strength).sum()), files) + weight / concept.weight) / 2

    found.rarity[concept.word] = weight

    weighted, in_body = counts @ FIELD_WEIGHTS, counts[:, terms.BODY] * FIELD_WEIGHTS[terms.BODY]
    frequency = weighted - in_body + in_body / (1 - B + B * lengths[rows] / corpus.mean_length)
    found.text[rows] += weight * strength * frequency / (K1 + frequency)
    norm = 1 - FILE_B + FILE_B * corpus.file_length / max(corpus.file_length.mean(), 1)
    in_file = np.bincount(file_rows, weighted, files) / norm
    found.file_text += file_weight * file_strength * in_file / (FILE_K1 + in_file)
    opens = corpus.chunks["part"][rows] == 0
    in_names = np.bincount(file_rows, counts[:, terms.NAME] * opens, files) / np.sqrt(norm)
    found.file_names += file_weight * in_names / (K1 + in_names)
    if concept.joined:
        return 0.0, 0.0

    in_name, letters, in_folder = _in_paths(corpus, concept)
    found.covered[rows] += weight * strength
    found.name_words[rows] += min(concept.weight, 1) * np.minimum(counts[:, terms.NAME], strength)
    found.file_name_share += file_weight * in_name
    found.file_name_letters += letters * min(concept.weight, 1)
    found.folder_share += file_weight * in_folder
    return weight, file_weight


def _best_of(lists: list[tuple[Posting, float]], chunks: int) -> tuple[Rows, Floats, Floats]:
    """The chunks that have any of these terms, their highest weighted counts, and the weight of their best term."""
    if len(found := [(posting, weight) for posting, weight in lists if len(posting.rows)]) < 2:
        posting, weight = (found or lists)[0]
        return posting.rows, posting.counts * weight, np.full(len(posting.rows), weight)
    has_any, slots = np.zeros(chunks, bool), np.empty(chunks, np.intp)
    for posting, _ in found:
        has_any[posting.rows] = True
    rows = np.flatnonzero(has_any)
    slots[rows] = np.arange(len(rows))
    counts, strength = np.zeros((len(rows), 4)), np.zeros(len(rows))
    for posting, weight in found:
        at = slots[posting.rows]
        counts[at] = np.maximum(counts.take(at, axis=0), posting.counts * weight)
        strength[at] = np.maximum(strength[at], weight)
    return rows, counts, strength


def _in_paths(corpus: Corpus, concept: Concept) -> tuple[Floats, Floats, Floats]:
    """For each file: how well its name has the concept, in how many letters, and how well its folders have it."""
    text, starts, slashes = corpus.paths.text, corpus.paths.starts, corpus.paths.slashes
    in_name, letters, in_folder = np.zeros((3, len(corpus.files)))
    for term, weight in concept.terms.items():
        partly = _places(text, term) if len(term) >= MIN_PART_LETTERS else None
        if partly is None:
            wholly = _places(text, f" {term} ")
        else:
            wholly = [at for at in partly if text[at - 1] == text[at + len(term)] == " "]
        for places, strength in ((wholly, weight), (partly, weight * PART_OF_A_PATH_WORD)):
            if places:
                rows = np.searchsorted(starts, places, side="right") - 1
                is_name = np.array(places) > slashes[rows]
                named, held = rows[is_name], rows[~is_name]
                in_name[named] = np.maximum(in_name[named], strength)
                letters[named] = np.maximum(letters[named], len(term) * weight)
                in_folder[held] = np.maximum(in_folder[held], strength)
    return in_name, letters, in_folder


def _places(text: str, needle: str) -> list[int]:
    places, at = [], text.find(needle)
    while at >= 0:
        places.append(at)
        at = text.find(needle, at + len(needle))
    return places


def _add_names(found: Matches, corpus: Corpus, query: Query, by_term: dict[str, Posting]) -> None:
    for name in query.names:
        posting = by_term[terms.defined(name.name)]
        if not len(posting.rows):
            continue
        strength = np.where(posting.counts[:, terms.NAME] > 0, 1.0, 0.6)  # a chunk of its own, or one line of a chunk
        if name.qualifiers and (spellings := terms.terms(name.qualifiers[-1])):
            around = by_term[spellings[-1]]
            inside = np.isin(posting.rows, around.rows[around.counts[:, : terms.DOC].any(axis=1)])
            in_name, _, in_folder = _in_paths(corpus, Concept("", 1, {spellings[-1]: 1}))
            inside |= (in_name + in_folder)[corpus.file_of[posting.rows]] >= 1
            strength *= np.where(inside, 1, 0.4) if inside.any() else 0.8
        if name.certainty == 1:
            found.definers.append(posting.rows[strength == strength.max()])
        # A name that many chunks define says little about which is meant.
        rivals = 1 if query.is_name else max(1, int((strength == strength.max()).sum()))
        found.defines[posting.rows] = np.maximum(found.defines[posting.rows], name.certainty * strength / rivals**0.3)

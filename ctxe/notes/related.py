"""The code that the notes cite for a question's words. Only that code is handed on, and never a note's text."""

import math
from collections import Counter
from collections.abc import Sequence

from ctxe.check.wording import stems
from ctxe.indexing.view import Index
from ctxe.notes.folder import asks, read_notes
from ctxe.notes.format import Link
from ctxe.notes.pins import Pins
from ctxe.notes.statements import statements
from ctxe.store.rows import Chunk

MOST_SENTENCES = 12
TITLE_SHARE = 0.5  # what a word is worth when only the note's title has it
LEAST_FIT = 0.15  # the share of a question's words, by rarity, that a sentence must have
BELIEF = 4.0  # of sentences that have all its words, beside the question's own 1


def cited_for(index: Index, question: str, facets: Sequence[str]) -> dict[Chunk, float]:
    """Each chunk with the belief that it starts with."""
    fitting = _fitting(index, question, facets)[:MOST_SENTENCES]
    pins, beliefs = Pins(index), dict[Chunk, float]()
    for fit, links in fitting:
        spans = [pins.find(link).span or link.span for link in links]
        chunks = {chunk for it in spans for chunk in index.chunks_of(it.path, it.start_line, it.end_line)}
        for chunk in chunks:
            beliefs[chunk] = beliefs.get(chunk, 0) + fit**2 / len(chunks)
    scale = BELIEF * fitting[0][0] / sum(beliefs.values()) if beliefs else 0
    return {chunk: belief * scale for chunk, belief in beliefs.items()}


def _fitting(index: Index, question: str, facets: Sequence[str]) -> list[tuple[float, list[Link]]]:
    """How well each sentence fits the question or one of its facets, with its links. The best come first."""
    said = [(note, it, stems(it.words)) for note in read_notes(index.workspace)[0] for it in statements(note) if it.own]
    holders = Counter(word for _, _, words in said for word in words)
    wanted = [words for words in map(stems, [question, *facets]) if words]
    rarity = {word: math.log(1 + len(said) / (holders[word] or 1)) for words in wanted for word in words}
    found = []
    for note, statement, words in said:
        worth = dict.fromkeys(stems(note.title), TITLE_SHARE) | dict.fromkeys(words, 1.0)
        fits = [
            sum(rarity[word] * worth.get(word, 0) for word in it) / sum(map(rarity.__getitem__, it)) for it in wanted
        ]
        fit = 1.0 if asks(note, question) else (fits[0] + max(fits)) / 2 if fits else 0
        if fit >= LEAST_FIT:
            found.append((fit, [note.links[number] for number in statement.own]))
    return sorted(found, key=lambda it: -it[0])

"""The index's quick way from text to terms agrees with the one that a query takes."""

import random
import struct

from ctxe.indexing import terms

PIECES = [*"aZq_09 .-=<\n\t\x1c\u00a0\u0301\u0338éßЁк漢字ｆ½—", "URLs", "getUser", "Running", "x" * 81]


def test_packed_terms_are_those_of_each_word():
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices(PIECES, k=8))
        ids = [terms.term_id(term) for word in terms.words(text) for term in terms.terms(word)]
        assert terms.packed_terms(text) == struct.pack(f"{len(ids)}q", *ids), text

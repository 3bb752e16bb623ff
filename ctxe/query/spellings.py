"""Finding names in all their spellings: idle_timeout, IdleTimeout, IDLE_TIMEOUT and idle-timeout are one name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.terms import parts, stem
from ctxe.indexing.view import Index
from ctxe.query.occurrences import kind_of_file
from ctxe.search.lexical import postings
from ctxe.store.rows import Match
from ctxe.syntax import resources

LAYERS = ("code", "schema", "template", "translation", "config", "text", "docs", "example", "test")
WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*(?:-[A-Za-z][A-Za-z0-9_]*)*")


def key_of(name: str) -> str:
    """What all the spellings of a name share."""
    return "".join(parts(name))


def keys_in(text: str) -> Iterator[str]:
    """Of each word, and of its endings of several parts, since a setting often has a prefix: APP_IDLE_TIMEOUT."""
    for word in set(WORD.findall(text)):
        pieces = parts(word)
        yield "".join(pieces)
        yield from ("".join(pieces[at:]) for at in range(1, len(pieces) - 1))
        yield from (key_of(piece) for piece in re.split("-|__", word) if piece != word)


def spelt_anyhow(index: Index, names: Iterable[str], most_chunks: int | None = None) -> dict[str, list[Match]]:
    """The lines that have each name, by its key. A name that may be in over most_chunks is left out."""
    wanted = {key_of(name): parts(name) for name in names if name.isascii() and parts(name)}
    if most_chunks is not None:
        rows = postings(index, [stem(part) for pieces in wanted.values() for part in pieces])
        holding = {
            key: reduce(np.intersect1d, (rows[stem(it)].rows for it in pieces)) for key, pieces in wanted.items()
        }
        # The parts of a longer name are together in many chunks that lack it.
        wanted = {key: it for key, it in wanted.items() if len(holding[key]) <= most_chunks * (1 + 9 * (len(it) > 1))}
    if not wanted:
        return {}
    found: dict[str, list[Match]] = defaultdict(list)
    for match in index.grep("|".join("[_-]?".join(pieces) for pieces in wanted.values()), ignore_case=True):
        for key in wanted.keys() & keys_in(match.text[:2000]):
            found[key].append(match)
    return {key: found[key] for key in wanted}


def layer_of(index: Index, path: str) -> str:
    """One of LAYERS, or the file's class where that is not production."""
    file = index.files[path]
    if file.attribute != PRODUCTION:
        return file.attribute
    if file.language in ("sql", "protobuf", "graphql"):
        return "schema"
    return "translation" if resources.channel_of(path) == "translation" else kind_of_file(index, path)

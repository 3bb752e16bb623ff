"""Code that a query leads to without sharing its words: from a text on the screen, and from a URL."""

import re
from dataclasses import dataclass

import numpy as np

from ctxe.indexing import terms
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.search.corpus import Corpus, Floats
from ctxe.syntax import resources

TEXTS_TRIED = 3  # of the chunks that match the words best
SAME_TEXT = 0.8  # the share of a text's words that the query must have, or of the query's that the text must
MAX_LEADS = 3
MAX_USES = 20  # a key with more, such as that of "Cancel", leads nowhere in particular
_URL = re.compile(r"(?:^|(?<=[\s`'\"(]))(?:(?:GET|POST|PUT|PATCH|DELETE) +)?(?:https?://[^/\s]+)?/\w[^\s`'\"),]*")


@dataclass(frozen=True)
class Lead:
    row: int
    is_handler: bool  # of a URL in the query; or else it uses the key of a text


def leads(index: Index, corpus: Corpus, query: str, matches: Floats) -> list[Lead]:
    """`matches` is how well each row matches the query's words."""
    found = [Lead(row, True) for url in _URL.findall(query)[:MAX_LEADS] for row in _handlers(index, url)]
    for row in _best_rows(matches, TEXTS_TRIED):
        path = corpus.files[corpus.file_of[row]].path
        if resources.channel_of(path) == "translation" and (key := _key(index, path, query)):
            return found + [Lead(user, False) for user in _users(index, path, key)]
    return found


def _best_rows(matches: Floats, count: int) -> list[int]:
    """Best first. np.argpartition is slow here, since most rows tie at zero."""
    left, rows = matches.copy(), list[int]()
    while len(rows) < count and left[best := int(left.argmax())] > 0:
        rows.append(best)
        left[best] = 0
    return rows


def _rows(index: Index, chunk_ids: list[int]) -> list[int]:
    rows, _ = index.catalog.rows(np.array(list(dict.fromkeys(chunk_ids))[:MAX_LEADS], np.int64))
    return [int(row) for row in rows]


def _handlers(index: Index, url: str) -> list[int]:
    """As of the last binding: a search does not wait for the graph."""
    handlers = index.graph.symbols(entry.handler for entry in index.graph.entries_at(url)).values()
    shipping = [it for it in handlers if index.files[it.path].attribute == PRODUCTION]
    return _rows(index, [chunk.id for it in shipping for chunk in index.chunks_of(it.path, it.line, it.line)])


def _stems(text: str) -> set[str]:
    return {term for word in terms.words(text) for term in terms.terms(word)}


def _key(index: Index, path: str, query: str) -> str | None:
    """The key of the text that the query quotes."""
    asked, best, most = _stems(query), None, 1
    for key, text in resources.texts(path, "\n".join(index.lines(path))):
        said = _stems(f"{key} {text}" if path.endswith(".po") else text)  # there the English text is the key
        shared = len(said & asked)
        if shared > most and (shared >= SAME_TEXT * len(asked) or (shared > 2 and shared >= SAME_TEXT * len(said))):
            best, most = key, shared
    return best


def _users(index: Index, path: str, key: str) -> list[int]:
    # The last spelling is for a file that gives all its keys a prefix.
    for spellings in (resources.spellings(path, key), [key.rpartition(".")[2]]):
        listed = "|".join(re.escape(each).replace("\\ ", " ") for each in spellings)
        uses = [
            match.chunk_id
            for match in index.grep(rf"""["'`:.](?:{listed})["'`]|(?:\bR\.\w+\.|@string/|[)!ns]\.)(?:{listed})\b""")
            if index.files[match.path].attribute == PRODUCTION and resources.channel_of(match.path) is None
        ]
        if uses:
            return _rows(index, uses) if len(uses) <= MAX_USES else []
    return []

"""Text to terms, the same for the index and for a query."""

import re
import sys
import threading
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import xxhash

try:
    from Stemmer import Stemmer
except ImportError:  # it has no wheel for the newest Python
    from snowballstemmer import stemmer as Stemmer

K = TypeVar("K")

# Each posting counts a term in four fields of one chunk, a byte for each.
NAME, CONTEXT, DOC, BODY = range(4)
MAX_WORD = 80  # longer runs are data, such as base64
_KEPT_RUNS, _KEPT_PARTS = 200_000, 30_000

WORD = re.compile(r"\w+")
_SEPARATORS = bytes(byte if byte > 127 or WORD.match(chr(byte)) else 32 for byte in range(256))  # for translate
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul
# Compiled on first use: such wide classes take milliseconds.
_SCRIPT_RUN = f"([{_UNSPACED}]+)|([A-Za-z0-9]+(?![^\\W_{_UNSPACED}]))|([^\\W_{_UNSPACED}]+)"
_ACCENTS = "(?<=[A-Za-z\u0370-\u03ff])[\u0300-\u036f]+|(?<=[\u0415\u0435])\u0308"  # on Latin, on Greek, and on ё
_PLAIN_LETTERS = str.maketrans(
    dict(zip("ßæÆœŒøØłŁđĐı", ("ss", "ae", "Ae", "oe", "Oe", "o", "O", "l", "L", "d", "D", "i"), strict=True))
)
_stemmers = threading.local()  # a stemmer has state


def words(text: str) -> list[str]:
    return WORD.findall(text if text.isascii() else unicodedata.normalize("NFKC", text))


def unaccented(word: str) -> str:
    """People type words without their accents. Marks in other scripts make other letters, and stay."""
    if word.isascii():
        return word
    apart = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", re.sub(_ACCENTS, "", apart).translate(_PLAIN_LETTERS))


def parts(word: str) -> list[str]:
    """The lower-case parts of an identifier. Scripts with no spaces give each pair of neighbouring characters."""
    return _parts(unaccented(word))


def _parts(word: str) -> list[str]:
    if word.isascii():
        return [part.lower() for part in _PART.findall(word)]
    found = []
    for unspaced, plain, other in re.findall(_SCRIPT_RUN, word):
        if unspaced:
            found += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
        else:
            found += parts(plain) if plain else [other.casefold()]
    return found


def stem(part: str) -> str:
    language = "russian" if "\u0400" <= part[:1] <= "\u04ff" else "english"
    if not (stemmer := getattr(_stemmers, language, None)):
        setattr(_stemmers, language, stemmer := Stemmer(language))
        stemmer.maxCacheSize = 0  # keeping PyStemmer's own cache in order takes longer than stemming
    return str(stemmer.stemWord(part))


def terms(word: str) -> list[str]:
    """The stems of a word's parts, and of the whole if it has several: getUser and get_user give the same."""
    return list(map(stem, _unstemmed(word)))


def _unstemmed(word: str) -> list[str]:
    if not word.isascii() and not (word := unaccented(word)).isascii():
        return _parts(word)
    split = " ".join(_PART.findall(word)).lower().split() if len(word) <= MAX_WORD else []
    return [*split, "".join(split)] if len(split) > 1 else split


def as_prose(text: str) -> list[str]:
    """Code as the plain words that a sentence model knows."""
    return [part for word in words(text) for part in (parts(word) if word.isascii() else [word])]


def defined(name: str) -> str:
    """The term that marks the chunk where name is defined."""
    return f"={name}"


def term_id(term: str) -> int:
    return digest(term.encode(errors="replace"))


def digest(data: bytes) -> int:
    """63 bits, so that it fits a signed column."""
    return xxhash.xxh3_64_intdigest(data) >> 1


class _Remembered(dict[K, bytes]):
    """A cache whose hits are one dict look-up in C, which functools' are not."""

    def __init__(self, work: Callable[[K], bytes], limit: int) -> None:
        self._work, self._limit = work, limit

    def __missing__(self, key: K) -> bytes:
        if len(self) > self._limit:
            self.clear()
        self[key] = result = self._work(key)
        return result


def _pack_run(run: bytes) -> bytes:
    """A run of text holds no separator in ASCII, and so is nearly always one word."""
    text = run.decode()
    found = _unstemmed(text) if text.isascii() else [part for word in words(text) for part in _unstemmed(word)]
    return b"".join(map(_by_part.__getitem__, found))


def packed_term(term: str) -> bytes:
    return term_id(term).to_bytes(8, sys.byteorder)


_by_part = _Remembered[str](lambda part: packed_term(stem(part)), _KEPT_PARTS)
_by_run = _Remembered(_pack_run, _KEPT_RUNS)


def packed_terms(text: str) -> bytes:
    """The IDs of all the terms of text, as native 64-bit integers."""
    runs = text.encode(errors="replace").translate(_SEPARATORS).split()  # several times as fast as `words`
    return b"".join(map(_by_run.__getitem__, runs))


def path_terms(path: str) -> str:
    """The stems of a path's folders, a slash, and those of its file's name, each between spaces."""
    folder, _, name = path.rpartition("/")
    name = name.rpartition(".")[0] or name
    return f" {_stems(folder)} / {_stems(name)} "


@lru_cache(256)  # files come folder by folder
def _stems(text: str) -> str:
    return " ".join(stem(part) for word in words(text) for part in parts(word))

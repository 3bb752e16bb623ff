"""From a line of a log to the statement that wrote it.

The candidates are the chunks with the line's rarest words, or with a string that begins as a part of it does. Of
their statements, the writer is the one whose literal pieces explain most of the line, in order, and leave least of
themselves unexplained.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from ctxe.indexing import terms
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.logs.formats import Literal, Statement, statements_in, writing_the_constant
from ctxe.query.logs.lines import LONGEST, LogLine, level_in, read_log_line
from ctxe.search.corpus import corpus_of
from ctxe.search.lexical import Posting, postings, rarity
from ctxe.store.rows import Chunk

MOST_WORDS, CANDIDATES, OPENINGS_OF_A_SCAN = 60, 30, 1500
MOST_WRITERS = 3  # of one line: the logger, the error that it reports, and a twin that cannot be told from it
LEAST_FOUND = 0.75  # of a string. The rest may be masked, or cut off by the logger.
# The least that a statement must explain, in letters and in words. Any other string needs more than a logger's.
LOGGED_LETTERS, LOGGED_WORDS, OTHER_LETTERS, OTHER_WORDS = 8, 2, 16, 3
# A score counts the characters that are explained. These are added to it.
IS_THE_MESSAGE, IS_A_WRITER, NAMES_ITS_FILE, SAME_LEVEL = 60.0, 8.0, 6.0, 2.0
LOOSE_END, NOT_SHIPPED = -5.0, -10.0
UNEXPLAINED = -0.3  # for each character of the statement's other strings

_PLAIN_WORD = re.compile(r"[A-Za-z][A-Za-z_]*")
_QUOTE, _BETWEEN_WORDS = r"""["'`](?:[\[( ]|%[a-z]:? |\$?\{[\w.]*\}:? )?""", r"[ .:,'\]/-]{1,3}"
_BEFORE_A_VALUE = r"""[ :=(\[']*(?:0x)?(?:[%{$]|["'] ?[+,)])"""
_OPENING = re.compile(
    rf"{_QUOTE}({_PLAIN_WORD.pattern})(?:{_BETWEEN_WORDS}({_PLAIN_WORD.pattern})|(?={_BEFORE_A_VALUE}))"
)


@dataclass(frozen=True)
class Writer:
    chunk: Chunk
    first_line: int
    last_line: int


@dataclass(frozen=True)
class _Fit:
    writer: Writer
    score: float
    explained: frozenset[int]  # the places in the line of its longest string, and of any others of several words
    can_hold_another: bool  # it is a logger's message, or ends with a value that may be another statement's text


def writers_of(index: Index, lines: Sequence[str]) -> list[list[Writer]]:
    """For each line of one run, the likeliest first. A line that a library wrote has none."""
    read = [read_log_line(line) for line in lines]
    words = [_terms(line) for line in read]
    by_term, by_opening = postings(index, [term for own in words for term in own]), _by_opening(index, read)
    statements = cache(lambda chunk: statements_in(chunk, index.files[chunk.path].language))
    found = []
    for line, own in zip(read, words, strict=True):
        ids = {chunk_id for opening in _openings(line) for chunk_id in by_opening.get(opening, ())}
        chunks = index.chunks(sorted(ids | _by_words(index, [by_term[term] for term in own]))).values()
        fits = [fit for chunk in chunks for fit in _fits_in(index, line, chunk, statements(chunk))]
        found.append(sorted(fits, key=lambda fit: -fit.score))
    # Of twins, the one in the code that is known to have run is likelier.
    sure = [fits[0].writer.chunk for fits in found if fits and (not fits[1:] or fits[1].score < fits[0].score)]
    ran = Counter[int | str](key for chunk in sure for key in (chunk.id, chunk.path))
    return [_best(fits, ran) for fits in found]


def _terms(line: LogLine) -> list[str]:
    """In the line's order. A name of several parts counts as a whole."""
    words = (word for word in terms.words(line.text) if not word[0].isdigit())
    found = (terms.terms(word)[-1:] if word.isascii() else terms.terms(word) for word in words)
    return list(dict.fromkeys(term for own in found for term in own))[:MOST_WORDS]


def _by_words(index: Index, lists: list[Posting]) -> set[int]:
    """The chunks of code with most of a line's rare words."""
    corpus = corpus_of(index)
    scores = np.zeros(len(corpus.file_of))
    for posting in lists:
        scores[posting.rows] += rarity(len(posting.rows), len(scores))
    rows = np.flatnonzero(scores * corpus.is_parsed[corpus.file_of])
    is_shipped = corpus.attributes[corpus.file_of[rows]] == PRODUCTION
    best = rows[np.argsort(-scores[rows] - is_shipped, kind="stable")[:CANDIDATES]]
    return set(corpus.chunks["id"][best].tolist())


def _openings(line: LogLine) -> list[str]:
    """How the string that wrote a line may begin: with two of its words, or with one and then a value."""
    words = _PLAIN_WORD.findall(line.text)[:MOST_WORDS]
    return [*words, *(f"{first} {second}" for first, second in pairwise(words))]


def _by_opening(index: Index, lines: Sequence[LogLine]) -> dict[str, list[int]]:
    """The chunks with a string that begins so. Postings lose a short message of common words, as "Server started"."""
    wanted = sorted({opening for line in lines for opening in _openings(line)})
    found: dict[str, list[int]] = defaultdict(list)
    for start in range(0, len(wanted), OPENINGS_OF_A_SCAN):
        batch = wanted[start : start + OPENINGS_OF_A_SCAN]
        spelt = (it.replace(" ", _BETWEEN_WORDS) if " " in it else it + _BEFORE_A_VALUE for it in batch)
        hits = (it for it in index.grep(f"{_QUOTE}(?:{'|'.join(spelt)})") if index.files[it.path].language in GRAMMARS)
        for hit in sorted(hits, key=lambda hit: index.files[hit.path].attribute != PRODUCTION):
            for first, second in _OPENING.findall(hit.text[:LONGEST]):
                if len(ids := found[f"{first} {second}".strip()]) < CANDIDATES:
                    ids.append(hit.chunk_id)
    return found


def _fits_in(index: Index, line: LogLine, chunk: Chunk, statements: list[Statement]) -> list[_Fit]:
    """Of a chunk's own statements, and of those in its file that write one of its constants."""
    held = [(chunk, statement) for statement in statements]
    for constant in (statement for statement in statements if statement.constant):
        places = _places(constant.literals[0], line.text)
        if places and line.text[places[0] - 1 : places[0]] in ("", " "):  # and not a host within a URL
            held += [(it, use) for it in index.chunks_of(chunk.path) for use in writing_the_constant(constant, it)]
    return [fit for pair in held if (fit := _fit(index, line, *pair))]


def _fit(index: Index, line: LogLine, chunk: Chunk, statement: Statement) -> _Fit | None:
    placed = {literal: places for literal in statement.literals if (places := _places(literal, line.text))}
    if not placed or _has_only_its_keys(statement, placed.keys()):
        return None
    longest = max(placed, key=lambda literal: (placed[literal][0] < line.message_end, len(placed[literal])))
    is_the_message = _is_the_message(longest, placed[longest], line) and statement.writes
    phrases = [literal for literal in placed if literal is longest or not literal.is_a_key]
    has_its_level = bool(line.level) and line.level == level_in(statement.opening)
    is_all_it_says = has_its_level and statement.writes and _stands_alone(placed[longest], line)
    if not (is_the_message or is_all_it_says or _says_enough(phrases, statement)):
        return None
    unexplained = _unexplained(statement, placed, longest)
    score = (
        len(set().union(*placed.values()))
        + UNEXPLAINED * min(unexplained, 60)
        + LOOSE_END * _loose_ends(longest, placed[longest], line)
    )
    score += IS_THE_MESSAGE * is_the_message + IS_A_WRITER * statement.writes
    score += SAME_LEVEL * has_its_level
    score += NAMES_ITS_FILE * _names_the_file(line, chunk.path)
    score += NOT_SHIPPED * (index.files[chunk.path].attribute != PRODUCTION)
    explained = frozenset[int]().union(*map(placed.__getitem__, phrases))
    holds = is_the_message or (statement.writes and any(literal.ends_open for literal in phrases))
    return _Fit(Writer(chunk, statement.first_line, statement.last_line), score, explained, holds)


def _names_the_file(line: LogLine, path: str) -> bool:
    """As a logger's name or a caller does."""
    stem = re.escape(path.rpartition("/")[2].partition(".")[0])
    return bool(re.search(rf"[./\[]{stem}\b|\b{stem}[.@]", line.text))


def _unexplained(statement: Statement, placed: dict[Literal, list[int]], longest: Literal) -> int:
    """How much of the statement's text is not in the line. What the longest literal lacks counts most."""
    missing = sum(len(piece) for it in statement.literals if it not in placed for piece in it.pieces)
    return missing + 3 * (sum(map(len, longest.pieces)) - len(placed[longest]))


def _places(literal: Literal, text: str) -> list[int]:
    """Where in text the string's pieces stand, in order. Empty if too little of it is there."""
    if max(literal.pieces, key=len) not in text:
        return []
    places: list[int] = []
    for number, piece in enumerate(literal.pieces):
        # A value may touch a piece, as in "5ms". The string's own ends are those of words.
        opens, closes = not (number or literal.starts_open), number == len(literal.pieces) - 1 and not literal.ends_open
        starts = _occurrences(piece, text, places[-1] + 1 if places else 0)
        for start in starts:
            end = start + len(piece)
            if not (opens and _splits_a_word(text, start)) and not (closes and _splits_a_word(text, end)):
                places += range(start, end)
                break
    return places if len(places) >= LEAST_FOUND * sum(map(len, literal.pieces)) else []


def _occurrences(piece: str, text: str, start: int) -> Iterator[int]:
    while (start := text.find(piece, start)) >= 0:
        yield start
        start += 1


def _splits_a_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return at > 0 and len(pair) == 2 and pair.isascii() and pair.isalpha()


def _is_the_message(literal: Literal, places: list[int], line: LogLine) -> bool:
    starts, ends = literal.starts_open or places[0] == 0, literal.ends_open or places[-1] == line.message_end - 1
    is_much_of_it = len(places) >= min(LOGGED_LETTERS, line.message_end)
    return places[-1] < line.message_end and starts and ends and is_much_of_it


def _has_only_its_keys(statement: Statement, found: Collection[Literal]) -> bool:
    """Whether the line lacks its message, and merely has fields of the same names."""
    has_a_sentence = any(" " in piece for literal in statement.literals for piece in literal.pieces)
    return has_a_sentence and all(literal.is_a_key for literal in found)


def _stands_alone(places: list[int], line: LogLine) -> bool:
    """Whether a word is all that follows the logger's own prefix."""
    before = line.text[: places[0]].rstrip()
    follows_a_prefix = before.endswith((" -", "]", "|")) or level_in(before.rpartition(" ")[2]) == line.level
    return len(places) >= LOGGED_LETTERS // 2 and places[-1] == len(line.text) - 1 and follows_a_prefix


def _says_enough(literals: list[Literal], statement: Statement) -> bool:
    # Where a script has no spaces, each character is about a word.
    words = re.findall(r"[\u3040-\u9fff]|[^\W\d_]{2,}", " ".join(piece for it in literals for piece in it.pieces))
    letters = len("".join(words).encode())
    pieces = [piece for literal in literals for piece in literal.pieces]
    is_prose = any(" " in piece or not piece.isascii() for piece in pieces)
    if statement.writes:  # a host or a path alone is a value, which any code may have printed
        is_a_phrase = len(words) >= LOGGED_WORDS and (is_prose or any(map(str.isidentifier, pieces)))
        return letters >= LOGGED_LETTERS and (is_a_phrase or any(literal.ends_open for literal in literals))
    return is_prose and letters >= OTHER_LETTERS and len(words) >= OTHER_WORDS


def _loose_ends(literal: Literal, places: list[int], line: LogLine) -> int:
    """At how many of its ends the line's sentence goes on, where the string has no value to put."""
    goes_before = not literal.starts_open and re.search(r"\b[a-z]+ $", line.text[: places[0]])
    goes_after = not literal.ends_open and re.match(r"[,.:]? ?(?![\w.-]+=)\w", line.text[places[-1] + 1 :])
    return bool(goes_before) + bool(goes_after)


def _best(fits: list[_Fit], ran: Counter[int | str]) -> list[Writer]:
    """The best for each part of the line. A logger comes before the error whose text it was given."""
    fits.sort(key=lambda fit: (-fit.score, -ran[fit.writer.chunk.id], -ran[fit.writer.chunk.path]))
    kept: list[_Fit] = []
    for fit in fits:
        rivals = [other for other in kept if other.explained & fit.explained]
        if all(other.score == fit.score for other in rivals):
            kept.append(fit)
    outer = [fit for fit in kept if fit.can_hold_another and max(fit.explained) < min(kept[0].explained)]
    return [fit.writer for fit in dict.fromkeys([*outer[:1], *kept])][:MOST_WRITERS]

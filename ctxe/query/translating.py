"""From a question in Chinese, Japanese or Korean to the English of the code, through the workspace's translations.

A translation file and its English original are a parallel text. A piece of the question means the English word that
stands in most of the same messages, and in few others.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ctxe.indexing import terms
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.search.corpus import corpus_of
from ctxe.search.query import STOP_WORDS
from ctxe.search.scoring import rank
from ctxe.syntax import resources

NEEDS_ENGLISH = (
    "Neither the code nor a translation file here has the question's words. "
    "Add facets in English: the action and its object, as the code would name them."
)
LONGEST_PIECE = 12  # characters
LEAST_AGREEMENT = 0.3  # Dice's coefficient, between the messages that have a piece and those that have a word
NEARLY_AS_GOOD = 0.8
MOST_WORDS = 2  # for one piece

_LETTERS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUN = f"[{_LETTERS}]+"
_KATAKANA = "[\u30a0-\u30ff]"
_QUOTED = f"[\"'`“「『][{_LETTERS}]"
# The words of any question, and Japanese particles and endings. They part the pieces.
_FILLERS = (
    "如何|怎么样?|怎麼樣?|怎样|怎樣|为什么|為什麼|什么|什麼|哪里|哪裡|哪儿|哪个|哪些|是否|时候|時候|实现|實現|代码|代碼|逻辑|进行|"
    "工作原理|[的了吗嗎呢是在被和与把将]|実装|処理|仕組み|方法|場所|[\u3040-\u309f]+"
)
_LOCALES = {"[\u3040-\u30ff]": "ja|jp", "[\uac00-\ud7af]": "ko|kr", "": "zh|cn|tw"}  # by the first script that it has


@dataclass(frozen=True)
class Bridged:
    texts: list[str]
    notice: str  # what was searched for instead, or that nothing could be


@dataclass(frozen=True)
class _Dictionary:
    messages: list[tuple[str, frozenset[str]]]  # each translation, with the stems of its original
    counts: Counter[str]  # of the messages that have each stem
    words: dict[str, str]  # for each stem


def in_english(index: Index, texts: Sequence[str]) -> Bridged:
    """Each text that the code does not answer in its own script, as the English words for it."""
    if all(text.isascii() for text in texts):
        return Bridged(list(texts), "")
    foreign = [text for text in texts if not text.isascii() and _is_foreign(index, text)]
    found = {text: words for text in foreign if (words := _translated(index, text))}
    bridged = [" ".join([*re.findall("[!-~]+", text), *found[text]]) if text in found else text for text in texts]
    if found:
        listed = " ".join(dict.fromkeys(word for each in found.values() for word in each))
        return Bridged(
            bridged, f'Read through the translation files as "{listed}". If that misses it, add English facets.'
        )
    return Bridged(bridged, NEEDS_ENGLISH if len(foreign) == len(texts) else "")


def _is_foreign(index: Index, text: str) -> bool:
    """Whether it has such words, and they lead to no shipping code: not by a comment, nor as a text on the screen."""
    runs = re.findall(_RUN, text)
    if not runs or len("".join(runs)) < len(terms.words(text)) / 2:  # a long English text only quotes them
        return False
    ranking, corpus = rank(index, " ".join(runs)), corpus_of(index)
    led_to = ranking.parts.get("led_to", np.zeros(len(ranking.rows))) > 0
    if led_to.any():
        shown, longest = _known(index, text).messages, max(runs, key=len)
        is_all_of_it = len(longest) > len("".join(runs)) / 2 and any(longest in each for each, _ in shown)
        if is_all_of_it or re.search(_QUOTED, text):
            return False
    files = (corpus.files[row] for row in corpus.file_of[ranking.rows[~led_to][:2]])
    return ranking.weak or not any(it.attribute == PRODUCTION and not resources.channel_of(it.path) for it in files)


def _known(index: Index, text: str) -> _Dictionary:
    locales = next(codes for script, codes in _LOCALES.items() if re.search(script, text))
    return index.catalog.derived(("translations", index.workspace.scope, locales), lambda: _dictionary(index, locales))


def _translated(index: Index, text: str) -> list[str]:
    known = _known(index, text)
    runs = re.findall(f"{_KATAKANA}+|{_RUN}", re.sub(_FILLERS, " ", unicodedata.normalize("NFKC", text)))
    return list(dict.fromkeys(word for run in runs[: 2 * LONGEST_PIECE] for word in _of_a_run(known, run[:40])))


def _of_a_run(known: _Dictionary, run: str) -> list[str]:
    """The words for the pieces that it is best cut into."""
    best: list[tuple[float, list[str]]] = [(0.0, [])]  # for each length of its start
    for end in range(1, len(run) + 1):
        options = [best[-1]]
        shortest = 3 if re.match(_KATAKANA, run[end - 1]) else 2  # two of those are a mere syllable or two
        for start in range(max(0, end - LONGEST_PIECE), end + 1 - min(shortest, len(run))):
            agreement, words = _meaning(known, run[start:end])
            options.append((best[start][0] + agreement * (end - start), best[start][1] + words))
        best.append(max(options, key=lambda each: each[0]))
    return best[-1][1]


def _meaning(known: _Dictionary, piece: str) -> tuple[float, list[str]]:
    originals = [stems for translation, stems in known.messages if piece in translation]
    together = Counter(stem for stems in originals for stem in stems)
    # One more in the divisor, so that a single message is weak evidence.
    scores = {stem: 2 * count / (len(originals) + known.counts[stem] + 1) for stem, count in together.items()}
    best = max(scores.values(), default=0.0)
    if best < LEAST_AGREEMENT:
        return 0.0, []
    likeliest = sorted(scores, key=lambda stem: (-scores[stem], stem))[:MOST_WORDS]
    return best, [known.words[stem] for stem in likeliest if scores[stem] >= NEARLY_AS_GOOD * best]


def _dictionary(index: Index, locales: str) -> _Dictionary:
    messages, words = [], dict[str, str]()
    for translation, original in _pairs(index, locales):
        pieces = [part for word in terms.words(original) for part in terms.parts(word) if part not in STOP_WORDS]
        stems = {terms.stem(part): part for part in pieces if re.fullmatch("[a-z]{2,}", part)}
        words |= {stem: min(part, words.get(stem, part), key=len) for stem, part in stems.items()}
        messages.append((translation, frozenset(stems)))
    return _Dictionary(messages, Counter(stem for _, stems in messages for stem in stems), words)


def _pairs(index: Index, locales: str) -> Iterator[tuple[str, str]]:
    """Each translated message with its original. In gettext's files and some others, the key is the English text."""
    paths = sorted(path for path in index.files if resources.channel_of(path) == "translation")
    wanted = [path for path in paths if re.search(rf"(?i)[/_.-](?:{locales})(?![a-z])", f"/{path}")]
    originals = [path for path in paths if wanted and not resources.is_another_language(path)]
    originals.sort(key=lambda path: bool(re.search(r"[/_.-]en(?![a-z])", f"/{path}")))  # so that these win
    english = {key: text for path in originals for key, text in _messages(index, path) if text.isascii()}
    for key, translation in (each for path in wanted for each in _messages(index, path)):
        if not translation.isascii():
            yield translation, english.get(key, "").strip() or key


def _messages(index: Index, path: str) -> Iterator[tuple[str, str]]:
    """Each key as every language's file spells it, with its text."""
    for key, text in resources.texts(path, index.source(path)):
        spellings = resources.spellings(path, key)
        yield spellings[-1] if len(spellings) > 2 else spellings[0], text

"""Reading a query: the concepts in it, the exact names, and what kind of thing it asks for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ctxe.indexing.terms import parts, stem, terms, words
from ctxe.search.vocabulary import Glossary, Phrase, alternatives, everyday

MAX_CONCEPTS = 64
OTHER_SPELLING = 0.8  # of a match on the word itself
NEAR_MEANING = 0.4
JOINED_WORDS = 0.3  # two neighbouring words found as one identifier, on top of each one's own match
CODE_WORD = 0.6  # the word that code has for an everyday one
FILLER = 0.3
PART_OF_A_NAME = 0.5  # in a long question, or QuerySet would count as three words

STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being between both but by can could did do does doing
    done during each for from had has have here how i if in into is it its itself just may me might must my no not of on
    onto or other our over s should so some such than that the their them then there these they this those through to
    under up upon us versus via vs was we were what when where whether which while who whose why will with within
    without would you your""".split()
)
# Words that people put in a question about any code.
_FILLERS = frozenset(
    stem(word)
    for word in """behavior behaviour code codebase ensure functionality handling happen implementation internals like
    logic mechanism purpose specific support using various work""".split()
)
LONG_QUERY_WORDS, PASTED_WORDS = 14, 90
MOST_REPEATS = 9
_NAME = re.compile(r"[^\W\d][\w$]*(?:(?:\.|::|#|->|\\)[^\W\d][\w$]*)*")
_SEPARATOR = re.compile(r"\.|::|#|->|\\")
_WANTS = {
    "test": r"\b(tests|tested|test (cases?|function|class|method|file|for|of|that)|unit test|specs? for)\b"
    r"|\bfixtures? for\b|\btest_\w|^test\b",
    "docs": r"\b(docs|documented|readme|changelog|release notes|tutorial|documentation (for|of|on|about))\b",
    "example": r"\b(examples?|sample code|demo)\b",
    "benchmark": r"\bbenchmarks?\b",
    "vendored": r"\b(vendored|third.party)\b",
    "generated": r"\b(generated (code|file)|lock ?file)\b",
}


@dataclass
class Concept:
    """One thing that the query speaks of. A chunk matches it through the best of its terms."""

    word: str
    weight: float
    terms: dict[str, float] = field(default_factory=dict)  # the first is the word's own stem
    joined: bool = False  # made of other concepts, so it does not count towards how much of the query is covered

    @property
    def stem(self) -> str:
        return next(iter(self.terms))


@dataclass(frozen=True)
class Name:
    """A word that may be the exact name of a definition."""

    name: str
    qualifiers: tuple[str, ...]  # what stood before it, as in Cart.total
    certainty: float  # that the word is meant as a name


@dataclass(frozen=True)
class Query:
    text: str
    concepts: list[Concept]
    names: list[Name]
    wants: frozenset[str]  # file classes that the query asks for
    is_name: bool  # the whole query is one identifier
    phrase: str  # text that may stand in the code as it is, such as an error message


def read_query(text: str, glossary: Glossary, *, enhance: bool = True, prose: bool = False) -> Query:
    text = text.strip()
    split = [pieces for word in words(text) if (pieces := parts(word))]
    concepts = _concepts(split, prose)
    if enhance:
        _add_joined_words(concepts, split)
        stems = tuple(stem(piece) for pieces in split for piece in pieces)
        _add_alternatives(concepts, stems, glossary)
        if prose:
            _add_code_words(concepts, stems)
    is_name = bool(_NAME.fullmatch(text.strip("`").removesuffix("()")))
    wants = frozenset(name for name, pattern in _WANTS.items() if enhance and re.search(pattern, text, re.IGNORECASE))
    kept = sorted(concepts.values(), key=lambda concept: concept.joined and concept.weight < 1)
    if len(split) > PASTED_WORDS:
        # A report mentions tests and examples without asking for them, and is about the words that it keeps using.
        wants, counts = frozenset(), Counter(term for word in words(text) for term in terms(word))
        for concept in kept:
            concept.weight *= min(counts[concept.stem] or 1, MOST_REPEATS) ** 0.5
        kept.sort(key=lambda concept: -concept.weight)
    return Query(
        text, kept[:MAX_CONCEPTS], _names(text, is_name=is_name), wants, is_name, _phrase(text) if enhance else ""
    )


def _note(concepts: dict[str, Concept], word: str, weight: float, *, joined: bool = False) -> Concept:
    concept = concepts.setdefault(term := stem(word), Concept(word, weight, {term: 1.0}, joined))
    concept.weight, concept.joined = max(weight, concept.weight), joined and concept.joined
    return concept


def _concepts(split: Sequence[Sequence[str]], prose: bool) -> dict[str, Concept]:
    content = [pieces for pieces in split if len(pieces) > 1 or pieces[0] not in STOP_WORDS] or split
    concepts: dict[str, Concept] = {}
    is_long = len(split) >= LONG_QUERY_WORDS
    for pieces in content:
        for piece in pieces:
            is_filler = stem(piece) in _FILLERS or (prose and stem(piece) in everyday().carriers)
            if piece in STOP_WORDS or (is_filler and len(pieces) == 1):
                _note(concepts, piece, FILLER)
            else:
                _note(concepts, piece, PART_OF_A_NAME if len(pieces) > 1 and is_long else 1.0)
        if len(pieces) > 1 and pieces[0].isascii():
            whole = _note(concepts, "".join(pieces), 1.0, joined=True)
            for piece in pieces:  # WebSocket also matches websocket
                concepts[stem(piece)].terms.setdefault(stem(whole.word), 1.0)
    return concepts


def _add_joined_words(concepts: dict[str, Concept], split: Sequence[Sequence[str]]) -> None:
    for first, second in pairwise(split):
        pair = first[-1], second[0]
        if STOP_WORDS.isdisjoint(pair) and "".join(pair).isascii():
            together = _note(concepts, "".join(pair), JOINED_WORDS, joined=True)
            for piece in pair:
                concepts[stem(piece)].terms.setdefault(stem(together.word), OTHER_SPELLING)


def _phrases(stems: Phrase) -> list[Phrase]:
    return [stems[at : at + size] for size in range(1, 5) for at in range(len(stems) - size + 1)]


def _add_alternatives(concepts: dict[str, Concept], stems: Phrase, glossary: Glossary) -> None:
    links = alternatives(glossary)
    for span in _phrases(stems) + [(term,) for term, concept in concepts.items() if concept.joined]:
        for other, same in links.get(span, {}).items():
            weight = (OTHER_SPELLING if same else NEAR_MEANING) / len(other) ** 0.5
            for concept in (concepts[term] for term in span if term in concepts):
                for term in other:
                    concept.terms.setdefault(term, weight)


def _add_code_words(concepts: dict[str, Concept], stems: Phrase) -> None:
    for phrase in _phrases(stems):
        for code_word in everyday().code_words.get(phrase, ()):
            for concept in (concepts[term] for term in phrase if term in concepts):
                concept.terms.setdefault(stem(code_word), CODE_WORD)


def _names(text: str, *, is_name: bool) -> list[Name]:
    found: dict[str, Name] = {}
    for match in _NAME.finditer(text):
        *qualifiers, name = steps = _SEPARATOR.split(match[0])
        before, after = text[: match.start()][-1:], text[match.end() :][:1]
        marked = before in ("`", ".", "@") or after == "(" or len(steps) > 1
        if is_name or marked or "_" in name or re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}", name):
            certainty = 1.0
        elif name[0].isupper() and not name.isupper() and match.start() and name.lower() not in STOP_WORDS:
            certainty = 0.5
        else:
            continue
        found.setdefault(match[0], Name(name, tuple(qualifiers), certainty))
    return list(found.values())[:16]


def _phrase(text: str) -> str:
    quoted = re.search(r'"([^"]{8,})"', text)
    phrase = quoted[1] if quoted else re.sub(r"^\w*(Error|Exception|Warning|error|panic): ", "", text)
    return phrase.rstrip(".?!") if len(phrase.split()) >= (2 if quoted else 3) else ""

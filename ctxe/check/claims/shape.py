"""A sentence with each name and value reduced to one letter, so that a pattern can describe what it claims."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ctxe.check.terms import Term, every_term, is_value

_FIRST_NAME, _FIRST_VALUE, _MOST_TERMS = 0xE000, 0xE100, 256
NAME, VALUE = "[\ue000-\ue0ff]", "[\ue100-\ue1ff]"
TERM = "[\ue000-\ue1ff]"
NAMES = rf"{NAME}(?:(?:,| and|, and| or|, or| nor| and then|, then|, and then|/) ?{NAME})*"
ADVERBS = r"(?:(?:\w+ly|also|then|first|next|just|itself|in turn|later|now|still|always|both|each|all) )*"

_KINDS = (
    "function method class helper constant variable field property parameter argument option setting flag key "
    "interface trait struct type service handler middleware module file component hook job task constructor"
)
_KIND = rf"(?:{'|'.join(_KINDS.split())})"
_QUALITY = r"(?:private|public|static|abstract|async|internal|shared|exported|base|own|its|their|the|an?)"
_DRESSING = re.compile(rf"\b(?:{_QUALITY} )*(?:{_KIND} )?(?={NAME})|(?<={NAME}) {_KIND}\b(?! of\b)", re.IGNORECASE)
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|unless|while|once|until|otherwise|else|case|cases|except|provided|during|after|before)\b"
    rf"|(?:^|[,;:] )(?:for|with|without|on|in|under|upon|given)\b|\bfor (?!{TERM})",
    re.IGNORECASE,
)
_NOT_TODAY = re.compile(
    r"\b(?:would|should|could|might|may|must|used to|previously|formerly|originally|no longer|suppose|assum\w+|"
    r"premise|claim\w*|whether|true that|comments?|docs?|docstring|documentation|says|expect\w*|commit)\b|\?$",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;:—|]|,? (?:but|while|whereas|so|because|since) ")


@dataclass(frozen=True)
class Finding:
    """What the index says of one claim in a sentence."""

    # An open claim is neither borne out nor gainsaid, though its writer said it for certain.
    outcome: Literal["proved", "refuted", "open"]
    reason: str  # with its place, as the end of a sentence
    span: tuple[int, int] = (0, 0)  # of the words that it accounts for, in the shape


class Shape:
    def __init__(self, sentence: str) -> None:
        self._terms: dict[str, Term] = {}
        sentence, text, done = re.sub("[\ue000-\ue1ff]", " ", sentence), "", 0
        for number, term in enumerate(every_term(sentence)[:_MOST_TERMS]):
            if term.start >= done:
                letter = chr((_FIRST_VALUE if is_value(term) else _FIRST_NAME) + number)
                self._terms[letter] = term
                text, done = text + sentence[done : term.start] + letter, term.end
        text = " ".join((text + sentence[done:]).replace("*", "").replace("’", "'").split())
        self.text = _DRESSING.sub("", text)

    def spelt(self, piece: str) -> str:
        """A piece of the shape, with its names and values put back."""
        return re.sub(TERM, lambda letter: self._terms[letter[0]].text, piece)

    def names(self, piece: str) -> list[str]:
        """The names in a piece of the shape, without any brackets for arguments."""
        return [re.sub(r"\(.*\)$", "", self._terms[letter].text) for letter in re.findall(NAME, piece)]

    def matches(self, *patterns: str) -> Iterator[re.Match[str]]:
        for pattern in patterns:
            yield from re.finditer(pattern, self.text, re.IGNORECASE)

    def clause_of(self, match: re.Match[str]) -> tuple[str, str]:
        """The words of its clause that stand before it, and after it."""
        return _CLAUSE_END.split(self.text[: match.start()])[-1], _CLAUSE_END.split(self.text[match.end() :])[0]

    @property
    def is_about_today(self) -> bool:
        """Whether it says how the code is, and not how it was, could be, or is said to be."""
        return not _NOT_TODAY.search(self.text)


def has_a_condition(words: str) -> bool:
    return bool(_CONDITION.search(words))


def is_negated(words: str) -> bool:
    return bool(re.search(r"\b(?:no|not|never|neither|nor|nothing|instead of|rather than)\b|n't", words, re.IGNORECASE))

"""Numbers in prose, and whether code has them. "30 s" is in 30_000, "80%" in 0.8, and "404" in NotFound."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from http import HTTPStatus
from itertools import product

from ctxe.check.assignments import assignments, lookup_in
from ctxe.check.folding import constants
from ctxe.check.units import UNIT_WORDS, Quantity, agree, unit_named

_WORDS = {word: at for at, word in enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2)}
_WORDS |= {"fifteen": 15, "sixteen": 16, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_UNIT = rf"(?i:(?:{'|'.join(word for word in UNIT_WORDS if len(word) > 2)})s?|[kmg]b)|ms|ns|[smhd]"
_MEASURE = r"%|x|times|attempts|tries|retries|characters?|chars?|digits?|bits?"
_DIGITS = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,30}(?:\.[0-9]{1,30})?"
_SPELT = rf"(?i:{'|'.join(_WORDS)})[ -](?:{_UNIT}|{_MEASURE})|one[ -](?:second|minute|hour|day|week|month|year)"
_IN_PROSE = re.compile(
    r"(?:(?<![A-Za-z0-9_.,#/])(?<![A-Za-z]-)(?<![0-9]:)|(?<=[\[(#-]L))"
    rf"(?:(?:{_DIGITS})(?:[ -]?(?:{_UNIT}|{_MEASURE}))?|(?<!twenty )(?<!hundred )(?:{_SPELT}))"
    r"(?![A-Za-z0-9_]|[.,][0-9])"
)
_LITERAL = re.compile(
    r"(?<![A-Za-z0-9.])(?![0-9]+[a-f][0-9a-f]{5})[0-9][0-9_]{0,30}(?:\.[0-9]{1,30})?|(?<=Status)[0-9]{3}"
)
# What the answer numbers is its own business, and a standard's or a product's number is part of its name.
_NOT_A_VALUE = re.compile(
    r"\b(?:(?i:steps?|items?|points?|cases?|parts?|questions?|options?|paths?)(?: [0-9]+(?:–|-|,| and| to))*"
    r"|RFC|ISO|Python|Java|Go|Django|OAuth|IPv) ?$"
)
_STATUS_NAMES = {
    400: "invalidargument",
    401: "unauthenticated notauthenticated authenticationfailed",
    403: "permissiondenied",
    404: "doesnotexist",
    409: "alreadyexists",
    413: "payloadtoolarge",
    429: "ratelimit",
    302: "redirect",
    500: "internalerror codes.internal",
}
_ROUGHLY = re.compile(r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some)|[~≈]) ?$", re.IGNORECASE)
_WORKED_OUT = re.compile(
    r"\b(?:total|in all|overall|altogether|so|i\.e|that is|meaning|making|giving|yield\w*|worst|doubl\w+|sum)\b|[=→≈×]"
)
_MOST_INPUTS = 8


def in_prose(text: str) -> list[re.Match[str]]:
    found = []
    for match in _IN_PROSE.finditer(text):
        before = text[max(0, match.start() - 30) : match.start()]
        enumerates = before.endswith("(") and len(match[0]) == 1 and text.startswith(")", match.end())
        if not enumerates and not _NOT_A_VALUE.search(before):
            found.append(match)
    return found


def is_number(text: str) -> bool:
    return bool(re.fullmatch(_DIGITS, text))


def quantity(written: str) -> Quantity | None:
    """What a number in prose amounts to, with its unit."""
    if not _IN_PROSE.fullmatch(written):
        return None
    count, word = _split(written)
    unit = unit_named(word) if word else None
    return unit.times(count) if unit else Quantity(count)


def is_trivial(written: str) -> bool:
    """Code says zero and one in too many ways."""
    said = quantity(written)
    return bool(said and (said.amount == 0 or (said.amount == 1 and said.dimension != "time")))


def occurs(written: str, source: str) -> bool:
    if not (said := quantity(written)):
        return written in source
    count, word = _split(written)
    amounts, literals = _numbers_in(source)
    if any(agree(said, amount) for amount in amounts):
        return True
    if said.dimension:
        return False
    if any(
        math.isclose(number, literal)
        for number in (count, count / 100 if word == "%" else count)
        for literal in literals
    ):
        return True
    if any(re.search(rf"\b{spelt}\b", source, re.IGNORECASE) for spelt, number in _WORDS.items() if number == count):
        return True
    return not word and count in list(HTTPStatus) and _names_the_status(int(count), source)


def follows(written: str, start: int, sentence: str, shown: Sequence[str], source: str) -> bool:
    """Whether a number that the code lacks is one step of arithmetic away from it, or is rounded.

    shown is the sentence's other numbers, which the code has. The code's own count only if the sentence is a sum.
    """
    if not (said := quantity(written)):
        return False
    if factors := re.search(r"(?:[0-9]+ ?[*×] ?)+$", sentence[:start]):  # the unit of "8 * 1024 bytes" is the product's
        count, unit = _split(written)
        product = count * math.prod(map(int, re.findall("[0-9]+", factors[0])))
        if occurs(f"{product:.0f} {unit}".strip(), source):
            return True
    coded = _numbers_in(source)[0]
    if _ROUGHLY.search(sentence[:start]) and any(agree(said, amount, 0.1) for amount in coded):
        return True
    inputs = [found for text in shown if (found := quantity(text))]
    counts_tries = re.search(r"times|attempts|tries", written) and re.search(r"(?i)retr(?:y|ies)", source)
    if _WORKED_OUT.search(sentence):
        inputs += [amount for amount in coded if amount.amount > 1][:_MOST_INPUTS]
    off_by_one = [amount.amount + 1 for amount in coded if counts_tries and "retries" not in written]
    return said.amount in off_by_one or any(agree(said, result) for result in _results(inputs[: 2 * _MOST_INPUTS]))


def _results(inputs: Sequence[Quantity]) -> Iterator[Quantity]:
    for first in inputs:
        yield from (Quantity(first.amount + step) for step in (-1, 1) if not first.dimension)
    for (one, first), (other, second) in product(enumerate(inputs), repeat=2):
        if one != other and first.dimension == second.dimension:
            yield Quantity(first.amount + second.amount, first.dimension)
            yield Quantity(first.amount - second.amount, first.dimension)
            yield Quantity(first.amount / (second.amount or math.inf))
        if one != other and not second.dimension:
            yield first.times(second.amount)


def _split(written: str) -> tuple[float, str]:
    """The count, and the word after it."""
    if digits := re.match(_DIGITS, written):
        return float(digits[0].replace(",", "")), written[digits.end() :].strip(" -")
    count, word = re.split("[ -]", written, maxsplit=1)
    return _WORDS.get(count.lower(), 1), word


@lru_cache(maxsize=32)
def _numbers_in(source: str) -> tuple[list[Quantity], set[float]]:
    """The amounts, each in its unit where the code gives one, and every bare literal."""
    given = list(assignments(source))
    lookup = lookup_in(given)
    named = {it.start: value for it in given if isinstance(value := it.value(lookup), Quantity)}
    in_words = [match for match in _IN_PROSE.finditer(source) if not is_number(match[0]) or "," in match[0]]
    spelt = {match.start(): found for match in in_words if (found := quantity(match[0]))}  # comments and messages
    expressions = list(constants(source, lookup))
    folded = {
        it.start: it.value for it in expressions if not re.fullmatch(r"[$A-Za-z_][\w.:>-]*", source[it.start : it.end])
    }
    # `expiry = 24` is in hours where the code has `addHours(expiry)`.
    in_a_unit = " ".join(source[it.start : it.end] for it in expressions if it.value.dimension)
    counts = {it.start for it in given if it.start in named and re.search(rf"\b{re.escape(it.name)}\b", in_a_unit)}
    amounts = [value for at, value in (folded | spelt | named).items() if value.dimension or at not in counts]
    literals = {float(text.replace("_", "")) for text in _LITERAL.findall(source)}
    return amounts, literals


def _names_the_status(code: int, source: str) -> bool:
    letters = re.sub(r"[^\w.]+|_", "", source).lower()
    names = [HTTPStatus(code).name.replace("_", "").lower(), *_STATUS_NAMES.get(code, "").split()]
    # OK, CREATED and FOUND are everyday words in code.
    return any(name in letters for name in names if len(name) > 7) or bool(
        re.search(rf"status(?:code)?\.?{names[0]}", letters)
    )

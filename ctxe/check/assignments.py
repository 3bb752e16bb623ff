"""Which value some code gives to which name: constants, fields, parameters' defaults, keys and settings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxe.check.folding import Lookup, fold, named_unit
from ctxe.check.units import Quantity

Value = Quantity | bool | str

_ASSIGNED = re.compile(
    r"""(?<![\w$-])(?P<quote>["']?)[$@]?(?P<name>[A-Za-z_](?:\w|(?<=[a-z])[.-](?=[a-z][\w.-]*["':]))*)(?P=quote)\]?\??"""
    r"(?: (?:time\.Duration|u?int\d*|float\d+|string|bool))?(?: ?\{ ?get;[^{}\n]*\})?"
    r"[ \t]*(?P<sign>:=|=>|=(?![=~])|:(?![:/]))\s*"
)
# A setting that is read or declared with its default: `env("PORT", 80)`.
_WITH_A_DEFAULT = re.compile(
    r"""(?i:\b\w*(?:get|env|default|config|setting|option|flags?(?:\(\))?\.\w+)\w*)"""
    r"""\(\s*(?P<quote>["'])(?P<name>[\w.-]+)(?P=quote),\s*(?:default ?= ?)?"""
)
_TYPE = re.compile(r"[\w.<>\[\]&' |?]+?=(?![=>])\s*")  # between a colon and a default
_FALLBACK = re.compile(
    r"\b(?:default|default_value|defaultValue) ?[=:] ?|\.(?:default|prefault|unwrap_or|orElse|getOrElse)\("
    r"| (?:\?\?|\|\||\?:|or) "
)
_STRING = re.compile(r"""[rb]?(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)')(?:\.(?:to_string|to_owned|into)\(\))?""")
_GOES_ON = re.compile(r"\n\s*(?:[.?*+|]|or )")
_COMMENT = re.compile(r"\s(?://|#\s|/\*)")
_BOOLEANS = {"true": True, "false": False}
_LONGEST = 600


@dataclass(frozen=True)
class Assignment:
    name: str
    text: str  # what it is given
    start: int  # of that text, in the code

    def value(self, lookup: Lookup) -> Value | None:
        """None unless it is a constant."""
        return _constant(self.name, self.text, lookup)

    def default(self, lookup: Lookup) -> Value | None:
        """The constant, or the one that stands in for a missing setting."""
        starts = [match.end() for pattern in (_WITH_A_DEFAULT, _FALLBACK) for match in pattern.finditer(self.text)]
        return _constant(self.name, _expression(self.text, max(starts)) if starts else self.text, lookup)


def assignments(code: str) -> Iterator[Assignment]:
    for match in _ASSIGNED.finditer(code):
        typed = _TYPE.match(code, match.end()) if match["sign"] == ":" else None
        start = (typed or match).end()
        yield Assignment(match["name"], _expression(code, start), start)
    for match in _WITH_A_DEFAULT.finditer(code):
        yield Assignment(match["name"], _expression(code, match.end()), match.end())


def lookup_in(given: Sequence[Assignment]) -> Lookup:
    """The amounts of the names that are given one once, each folded with those before it."""
    known: dict[str, Quantity | None] = {}
    for assignment in given:
        known[assignment.name] = None if assignment.name in known else fold(assignment.text, known.get)
    return known.get


def _expression(code: str, start: int) -> str:
    """Up to the comma, the bracket or the line's end that closes it."""
    at, depth, end = start, 0, min(len(code), start + _LONGEST)
    while at < end:
        letter = code[at]
        if letter in "\"'" and (string := _STRING.match(code, at)):
            at = string.end()
            continue
        ends_line = letter == "\n" and not _GOES_ON.match(code, at)
        if not depth and (letter in ",;)]}" or ends_line or _COMMENT.match(code, at)):
            break
        depth += (letter in "([{") - (letter in ")]}")
        at += 1
    return code[start:at].strip()


def _constant(name: str, text: str, lookup: Lookup) -> Value | None:
    text = re.sub(r"^Some\((.*)\)$", r"\1", text)
    string = _STRING.fullmatch(text)
    inner = (string[1] or string[2] or "") if string else text
    if inner.lower() in _BOOLEANS:
        return _BOOLEANS[inner.lower()]
    if amount := fold(inner) if string else fold(text, lookup):
        return named_unit(name, amount)
    return inner if string else None

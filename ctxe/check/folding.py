"""The values of the constant expressions in some code, such as `8 * 1024` or `Duration::from_secs(30)`.

It reads text and not a tree, so it works on a few cited lines, in any language, and on configuration.
"""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ctxe.check.units import Quantity, unit_in_name, unit_named
from ctxe.indexing.terms import parts

Lookup = Callable[[str], Quantity | None]

_TOKEN = re.compile(
    r"(?P<number>(?<![\w$])(?:0[xX][0-9a-fA-F_]{1,16}|0o[0-7]{1,8}|[0-9][0-9_]{0,30}(?:\.[0-9]{1,30})?(?:e-?[0-9]{1,2})?))"
    r"(?P<suffix>\w*)|(?P<name>[$@]?[^\W\d]\w*)|<<|\*\*|::|->|\S"
)
_TYPE_SUFFIX = re.compile(r"_?(?:[uif](?:8|16|32|64|128|size)|U?LL?|[ufFDMnl])?")
_CASTS = frozenset("Duration int int32 int64 uint32 uint64 float float64 long time_t".split())
_TO_A_NUMBER = frozenset("to in as total get".split())  # `to_millis` reads a duration, and does not make one
_OPERATORS: list[dict[str, Callable[[float, float], float]]] = [  # the loosest first
    {"<<": lambda left, right: left * 2**right, "shl": lambda left, right: left * 2**right},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
    {"**": operator.pow},
]
_DEEPEST = 20  # brackets
_LARGEST_BASE, _LARGEST_POWER = 4096, 64


@dataclass(frozen=True)
class Constant:
    value: Quantity
    start: int  # in the code
    end: int


@dataclass(frozen=True)
class _Read:
    value: Quantity
    end: int  # the token after it


def constants(code: str, lookup: Lookup = lambda name: None) -> Iterator[Constant]:
    """Each longest expression that is constant. lookup gives the value of a name, if it has one."""
    reader, at = _Reader(code, lookup), 0
    while at < len(reader.tokens):
        if read := reader.expression(at):
            yield Constant(read.value, reader.tokens[at].start(), reader.tokens[read.end - 1].end())
        at = read.end if read else at + 1


def fold(code: str, lookup: Lookup = lambda name: None) -> Quantity | None:
    """The value of code, if all of it is constant."""
    code = code.strip()
    first = next(constants(code, lookup), None)
    return first.value if first and (first.start, first.end) == (0, len(code)) else None


class _Reader:
    def __init__(self, code: str, lookup: Lookup) -> None:
        self.tokens, self.lookup, self.depth = list(_TOKEN.finditer(code)), lookup, 0

    def text(self, at: int) -> str:
        return self.tokens[at][0] if 0 <= at < len(self.tokens) else ""

    def expression(self, at: int, level: int = 0) -> _Read | None:
        if level == len(_OPERATORS):
            return self._with_unit(self._atom(at))
        left = self.expression(at, level + 1)
        while left and (sign := self.text(left.end)) in _OPERATORS[level]:
            right = self.expression(left.end + 1, level + 1)
            if not right or not (value := _combined(left.value, sign, right.value, _OPERATORS[level][sign])):
                break
            left = _Read(value, right.end)
        return left

    def _atom(self, at: int) -> _Read | None:
        if at >= len(self.tokens):
            return None
        token = self.tokens[at]
        if token["number"]:
            value = _literal(token["number"], token["suffix"])
            return _Read(value, at + 1) if value else None
        if token[0] == "(" and not (at and self.tokens[at - 1]["name"]):
            return self._in_brackets(at)
        if token[0] == "-" and self.text(at - 1) in ("", "(", "=", ",", ":") and (rest := self._atom(at + 1)):
            return _Read(rest.value.times(-1), rest.end)
        return self._named(at) if token["name"] else None

    def _in_brackets(self, at: int) -> _Read | None:
        if self.depth == _DEEPEST:
            return None
        self.depth += 1
        inner = self.expression(at + 1)
        self.depth -= 1
        return _Read(inner.value, inner.end + 1) if inner and self.text(inner.end) == ")" else None

    def _named(self, at: int) -> _Read | None:
        """A unit such as `time.Minute`, a known constant, or a call that makes a duration."""
        first = at
        while self.text(at + 1) in (".", "::", "->") and self.text(at + 2).isidentifier():
            at += 2
        name = self.text(at)
        if self.text(at + 1) == "(":
            return self._call(name, at + 1)
        is_a_unit = self.text(first) == "time" and name[:1].isupper()
        value = (unit_named(name) if is_a_unit else None) or self.lookup(name)
        return _Read(value, at + 1) if value and self.text(at + 1) not in ("=", ":", "[") else None

    def _call(self, name: str, bracket: int) -> _Read | None:
        words = parts(name) or [""]
        if name in _CASTS and (inner := self._in_brackets(bracket)):
            return inner
        unit = unit_named(words[-1]) if words[-1].endswith("s") and words[0] not in _TO_A_NUMBER else None
        if unit and unit.dimension == "time" and (inner := self._in_brackets(bracket)) and not inner.value.dimension:
            return _Read(unit.times(inner.value.amount), inner.end)
        return self._units_as_keywords(bracket)

    def _units_as_keywords(self, bracket: int) -> _Read | None:
        """`timedelta(hours=1, minutes=30)`"""
        seconds, at = 0.0, bracket
        while self.text(at) in ("(", ",") and self.text(at + 2) in ("=", ":") and self.text(at + 1).endswith("s"):
            unit = unit_named(self.text(at + 1))
            if not unit or unit.dimension != "time" or not (inner := self.expression(at + 3)):
                return None
            seconds, at = seconds + unit.amount * inner.value.amount, inner.end
        return _Read(Quantity(seconds, "time"), at + 1) if at > bracket and self.text(at) == ")" else None

    def _with_unit(self, read: _Read | None) -> _Read | None:
        """`5.minutes`, or `5, TimeUnit.MINUTES`"""
        if not read or read.value.dimension:
            return read
        at = read.end
        if self.text(at) == "." and len(self.text(at + 1)) > 2 and (unit := unit_named(self.text(at + 1))):
            return _Read(unit.times(read.value.amount), at + 2)
        if self.text(at) == "," and self.text(at + 1).endswith("Unit") and (unit := unit_named(self.text(at + 3))):
            return _Read(unit.times(read.value.amount), at + 4)
        return read


def named_unit(name: str, value: Quantity) -> Quantity:
    """value, in the unit that the name it is given to spells."""
    unit = None if value.dimension else unit_in_name(name)
    return unit.times(value.amount) if unit else value


def _literal(digits: str, suffix: str) -> Quantity | None:
    digits = digits.replace("_", "")
    amount = float(int(digits, 0)) if digits[:2].lower() in ("0x", "0o") else float(digits)
    if _TYPE_SUFFIX.fullmatch(suffix):
        return Quantity(amount)
    unit = unit_named(suffix)  # "30s" and "10MB", in a string or in configuration
    return unit.times(amount) if unit else None


def _combined(left: Quantity, sign: str, right: Quantity, apply: Callable[[float, float], float]) -> Quantity | None:
    if sign in ("<<", "shl", "**") and not (0 <= right.amount <= _LARGEST_POWER and 0 <= left.amount <= _LARGEST_BASE):
        return None
    if (sign == "/" and not right.amount) or (sign in ("+", "-") and left.dimension != right.dimension):
        return None
    is_a_ratio = sign in ("*", "/") and left.dimension and right.dimension
    return Quantity(apply(left.amount, right.amount), "" if is_a_ratio else left.dimension or right.dimension)

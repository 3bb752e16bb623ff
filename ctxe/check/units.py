"""Amounts of time and of bytes, as prose and the names in code spell their units."""

import math
from dataclasses import dataclass
from typing import Literal

from ctxe.indexing.terms import parts

Dimension = Literal["", "time", "size"]

_SECONDS = {
    "ns nanos nanosecond": 1e-9,
    "us micros microsecond": 1e-6,
    "ms millis milli msec millisecond": 1e-3,
    "s sec second": 1,
    "m min minute": 60,
    "h hr hour": 3600,
    "d day": 86_400,
    "week": 7 * 86_400,
    "month": 30 * 86_400,
    "year": 365 * 86_400,
}
_BYTES = {
    "byte": 1,
    "kb kib kilobyte kibibyte": 2**10,
    "mb mib megabyte mebibyte": 2**20,
    "gb gib gigabyte gibibyte": 2**30,
}
# As the last word of a name, these are as likely to mean something else.
_UNCLEAR_IN_A_NAME = frozenset("m h d us ns min second minute hour day week month year byte".split())
_USUAL_SIZES = {"time": (1e-3, 1, 60, 3600, 86_400), "size": (1, 2**10, 2**20, 2**30)}


@dataclass(frozen=True)
class Quantity:
    amount: float  # in seconds or in bytes, when it has a dimension
    dimension: Dimension = ""

    def times(self, factor: float) -> "Quantity":
        return Quantity(self.amount * factor, self.dimension)


_UNITS = {word: Quantity(size, "time") for words, size in _SECONDS.items() for word in words.split()}
_UNITS |= {word: Quantity(size, "size") for words, size in _BYTES.items() for word in words.split()}
UNIT_WORDS = sorted(_UNITS, key=len, reverse=True)


def unit_named(word: str) -> Quantity | None:
    word = word.lower()
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)


def unit_in_name(name: str) -> Quantity | None:
    """That of `LEASE_S`, `timeoutMs` or `retention_days`. `SECONDS_PER_DAY` is a plain number."""
    words = parts(name)
    if len(words) < 2 or "per" in words or words[-1] in _UNCLEAR_IN_A_NAME:
        return None
    return unit_named(words[-1])


def agree(said: Quantity, coded: Quantity, tolerance: float = 1e-9) -> bool:
    """Whether an amount in prose can be the one in code. A side that has no unit may be in any usual one."""
    if said.dimension and coded.dimension and said.dimension != coded.dimension:
        return False
    dimension = said.dimension or coded.dimension
    sizes = _USUAL_SIZES[dimension] if bool(said.dimension) != bool(coded.dimension) else (1,)
    with_unit, other = (said, coded) if said.dimension else (coded, said)
    amounts = [with_unit.amount, *(_as_powers_of_ten(with_unit.amount) if dimension == "size" else ())]
    return any(math.isclose(amount, other.amount * size, rel_tol=tolerance) for amount in amounts for size in sizes)


def _as_powers_of_ten(size: float) -> list[float]:
    """People write "10 MB" for 10,000,000 bytes too."""
    power = min(3, int(math.log(size, 1024) + 1e-9)) if size >= 1 else 0
    return [size * (1000 / 1024) ** power]

"""Argument labels, which are part of a function's name: `move(to:)` and `move(by:)` are different functions.

A call is looked up as `move(to,_,{)`, where `_` has no label and `{` is a trailing closure. In a function's type each
label may have marks after it: `{` if it takes a closure, `=` if it has a default, and `*` if it takes several values.
"""

from collections.abc import Sequence

NONE, TRAILING = "_", "{"


def call_name(base: str, labels: Sequence[str]) -> str:
    return f"{base}({','.join(labels)})"


def split(name: str) -> tuple[str, list[str] | None]:
    """A name without its labels, and those. None if it is no call."""
    base, is_call, rest = name.partition("(")
    return base, (rest[:-1].split(",") if rest != ")" else []) if is_call else None


def plain(declared: str) -> str:
    return declared.rstrip("{=*")


def arrange(declared: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """For each argument, the position of its parameter. None if the labels do not fit."""
    positions: list[int] = []
    at = 0
    for count, label in enumerate(given, 1):
        if label == NONE and positions and declared[at - 1].endswith("*"):
            positions.append(at - 1)
            continue
        while at < len(declared) and not _takes(declared[at:], label, is_last=count == len(given)):
            if _is_required(declared[at]):
                return None
            at += 1
        if at == len(declared):
            return None
        positions.append(at)
        at += 1
    return None if any(map(_is_required, declared[at:])) else positions


def _is_required(declared: str) -> bool:
    return not declared.endswith(("=", "*"))


def _takes(remaining: Sequence[str], label: str, is_last: bool) -> bool:
    """Whether an argument goes to the first of these parameters."""
    first, *rest = remaining
    if label != TRAILING:
        return plain(first) == label
    if _is_required(first) or not rest:
        return True
    return TRAILING in first and not (is_last and any(map(_is_required, rest)))

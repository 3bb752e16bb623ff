"""Stated defaults that the code gives another value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from ctxe.analysis.changes import Version
from ctxe.check.assignments import Assignment, Value, assignments
from ctxe.check.claims.ground import last_word
from ctxe.check.claims.values import are_the_same, value_of
from ctxe.drift.mentions import Mention
from ctxe.drift.suspects import Suspect, Trace
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.models import gate
from ctxe.store.rows import Match

MOST_LINES = 40  # with a name. One that is on more means several things.
FOLLOWING = 4  # lines over which a value may go on


def changed_defaults(index: Index, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    """Only where the code gives the name nothing but constants of the stated kind, and never the stated one."""
    stated = [it for it in mentions if it.kind == "default"]
    lines = _lines_with(index, {last_word(it.text) for it in stated})
    for mention in stated:
        name, said = last_word(mention.text), value_of(mention.detail)
        found = lines[name] if len(lines[name]) <= MOST_LINES else []
        given = [(match, it) for match in found for it in _given(name, index.lines(match.path), match.line)]
        values = [_default(it) for _, it in given]
        if not values or any(
            value is None or type(value) is not type(said) or are_the_same(said, value) for value in values
        ):
            continue
        match, assignment = given[0]
        coded = gate.file_text(f"{name} = {assignment.text}", match.path).partition(" = ")[2]
        problem = (
            f"`{mention.text}` is {' '.join(coded.split())[:80]} at {match.path}:{match.line}, not {mention.detail}"
        )
        is_certain = name.isupper() and len(set(values)) == 1 and not isinstance(said, str)
        yield Suspect(mention, problem, is_certain, Trace(name, partial(_gave, name, said), match.path))


def _lines_with(index: Index, names: set[str]) -> dict[str, list[Match]]:
    lines = defaultdict(list)
    for match in index.grep(rf"""\b(?:{"|".join(sorted(names))})\b["']?\]? *[:=,]""") if names else ():
        if (file := index.files[match.path]).attribute == PRODUCTION and file.language in GRAMMARS - {"shell"}:
            for name in names.intersection(re.findall(r"\w+", match.text)):
                lines[name].append(match)
    return lines


def _given(name: str, lines: list[str], number: int) -> list[Assignment]:
    """What is given to the name on this line. A call that reads it may have begun on the line above."""
    above = lines[number - 2] + "\n" if number > 1 and lines[number - 2].endswith("(") else ""
    code = above + "\n".join(lines[number - 1 : number + FOLLOWING])
    end = len(above) + len(lines[number - 1]) + 1
    return [it for it in assignments(code) if it.name == name and len(above) <= it.start <= end]


def _default(assignment: Assignment) -> Value | None:
    return assignment.default(lambda name: None)


def _gave(name: str, said: Value, version: Version) -> bool:
    lines = version.text.split("\n")
    given = (it for number, line in enumerate(lines, 1) if name in line for it in _given(name, lines, number))
    return any((value := _default(it)) is not None and are_the_same(said, value) for it in given)

"""Which value, in which unit, belongs to which name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxe.check import numbers, wording
from ctxe.check.assignments import Assignment, Value, assignments, lookup_in
from ctxe.check.claims.ground import Ground, last_word
from ctxe.check.claims.shape import ADVERBS, NAME, TERM, VALUE, Finding, Shape, has_a_condition, is_negated
from ctxe.check.folding import Lookup, fold
from ctxe.check.sources import Excerpt
from ctxe.check.units import Quantity, agree
from ctxe.query.spans import Span
from ctxe.syntax.definitions import TYPE_KINDS

_SWITCHES = {"true": True, "on": True, "enabled": True, "false": False, "off": False, "disabled": False}
_VALUE = rf"(?P<value>{VALUE}|(?:{'|'.join(_SWITCHES)})\b(?! (?!by\b|and\b)\w))"
_IT = rf"(?P<it>{NAME})"
_WHICH = r"(?:,? (?:which|that))?"
_DEFAULTS = (
    rf"{_IT}{_WHICH},? {ADVERBS}default(?:s|ing)? to {_VALUE}",
    rf"{_IT}(?:'s default(?: value)? is|{_WHICH} has a default(?: value)? of|, whose default is) {_VALUE}",
    rf"{_IT}(?:,| is| \() ?{_VALUE} by default",
    rf"{_IT} \((?:default(?:s to| is| of|:)?|by default) {_VALUE}",
    rf"\bdefault(?: value)? (?:(?:of|for) )?{_IT} (?:is|of) {_VALUE}",
    rf"\bdefault(?: value)? of {_VALUE} for {_IT}",
    rf"^by default,? {_IT} is(?: set to)? {_VALUE}",
)
_EQUALS = (
    rf"{_IT}{_WHICH} (?:is|equals|is (?:set to|fixed at|defined as|hard-?coded (?:to|as|at))) {_VALUE}",
    rf"{_IT} ?= ?{_VALUE}",
    rf"{_IT} \({_VALUE}\)",
    rf"{_IT}, {_VALUE}(?=[,.)]|$)",
    rf"{_VALUE} \({_IT}\)",
    rf"{_VALUE},? (?:by|per|from|(?:as )?(?:set|defined|given|fixed) (?:by|in)) {_IT}(?! ?[-+*/])",
    rf"^\| {_IT} \| {_VALUE} \|",
)
_GOES_ON = re.compile(
    rf" ?(?:[-+*/×–]|(?:or|to|times|plus|minus|per|x)\b|(?:more|less|fewer|higher|lower) than|{TERM})"
)
_PHRASE_END = re.compile(rf"{VALUE}|[,;:(]|\b(?:and|but|while|with)\b")


@dataclass(frozen=True)
class Given:
    """An assignment in the cited lines."""

    assignment: Assignment
    place: str


def values(shape: Shape, ground: Ground) -> Iterator[Finding]:
    given = [found for excerpt in ground.cited for found in _given_in(excerpt)]
    lookup = lookup_in([found.assignment for found in given])
    for is_a_default, patterns in ((True, _DEFAULTS), (False, _EQUALS)):
        for match in shape.matches(*patterns):
            before, after = shape.clause_of(match)
            is_supposed = has_a_condition(before.rpartition(",")[2] if is_a_default else before + match[0] + after)
            if is_supposed or is_negated(before) or (match.end("value") == match.end() and _GOES_ON.match(after)):
                continue
            (name,), said = shape.names(match["it"]), _said(shape, match["value"])
            own = [found for found in given if found.assignment.name in (name.lstrip("$"), last_word(name))]
            if finding := _compare(name, said, own, lookup, is_a_default=is_a_default):
                yield Finding(finding.outcome, finding.reason, match.span())
    yield from _members(shape, given, ground)
    yield from _described(shape, given, lookup)


def _members(shape: Shape, given: list[Given], ground: Ground) -> Iterator[Finding]:
    """A default that is one member of an enumeration, where the code has another."""
    for match in shape.matches(rf"{_IT}{_WHICH},? default(?:s|ing)? to (?P<member>{NAME}|\w+)(?=[.,;)]|$)"):
        (name,), said = shape.names(match["it"]), last_word(shape.spelt(match["member"]))
        own = [found for found in given if found.assignment.name == last_word(name)]
        coded = re.fullmatch(r"(\w+)(?:\.|::)(\w+)", own[0].assignment.text) if len(own) == 1 else None
        if not coded or is_negated(shape.clause_of(match)[0]):
            continue
        types = [Span.of(symbol) for symbol in ground.meanings(coded[1]) if symbol.kind in TYPE_KINDS]
        if coded[2].lower() == said.lower():
            yield Finding("proved", f"`{name}` is `{coded[0]}` at {own[0].place}", match.span())
        elif any(re.search(rf"(?im)^\s*(?:case )?{said}\s*(?:[,=(;]|$)", ground.text(span)) for span in types):
            yield _refutation(name, own[0])


def _described(shape: Shape, given: list[Given], lookup: Lookup) -> Iterator[Finding]:
    """A number that follows the words of one name, as "the page size is 20" does `PAGE_SIZE`, and is another's."""
    amounts = {found: value for found in given if isinstance(value := found.assignment.value(lookup), Quantity)}
    fits = {found: wording.stems(found.assignment.name) for found in amounts}
    # A name that the sentence spells out has its own number there, so other words are about something else.
    spelt = {last_word(name) for name in shape.names(shape.text)}
    for match in shape.matches(rf"(?:\b(?:is|are|of|to|at)|:|\|) (?P<value>{VALUE})"):
        before, _ = shape.clause_of(match)
        said, words = _said(shape, match["value"]), wording.stems(_PHRASE_END.split(shape.text[: match.start()])[-1])
        if not isinstance(said, Quantity) or has_a_condition(shape.text) or is_negated(before):
            continue
        named = [it for it in amounts if len(fits[it]) > 1 and fits[it] <= words and it.assignment.name not in spelt]
        owners = [found for found, value in amounts.items() if agree(said, value)]
        if len(named) == 1 and owners and not any(fits[it] <= words for it in owners):
            yield _refutation(named[0].assignment.name, named[0])


def _compare(name: str, said: Value, own: list[Given], lookup: Lookup, *, is_a_default: bool) -> Finding | None:
    coded = [it.assignment.default(lookup) if is_a_default else it.assignment.value(lookup) for it in own]
    for found, value in zip(own, coded, strict=True):
        if value is not None and are_the_same(said, value):
            is_settled = len(own) == 1 and not (isinstance(value, Quantity) and _has_a_guessed_unit(said, value))
            return Finding("proved", f"`{name}` is `{_short(found)}` at {found.place}") if is_settled else None
    if not own or any(type(value) is not type(said) for value in coded):
        return None
    # A variable's first value is not what it is later.
    is_fixed = (
        is_a_default or not re.fullmatch(r"\$?[a-z]+", name) or (isinstance(said, Quantity) and coded != [Quantity(0)])
    )
    return _refutation(name, own[0]) if is_fixed else None


def _refutation(name: str, found: Given) -> Finding:
    return Finding("refuted", f"`{name}` is `{_short(found)}`, at {found.place}")


def are_the_same(said: Value, coded: Value) -> bool:
    if isinstance(said, Quantity) and isinstance(coded, Quantity):
        return agree(said, coded)
    if isinstance(said, str) and isinstance(coded, str):
        return said.strip("\"'").casefold() == coded.casefold()
    return said is coded


def _has_a_guessed_unit(said: Value, coded: Quantity) -> bool:
    return isinstance(said, Quantity) and said.dimension != coded.dimension


def _said(shape: Shape, written: str) -> Value:
    return value_of(shape.spelt(written))


def value_of(written: str) -> Value:
    """A value as prose has it."""
    text = written.strip("\"'")
    if text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    return numbers.quantity(text) or fold(text) or text


def _short(found: Given) -> str:
    return " ".join(found.assignment.text.replace("`", "'").split())[:80]


def _given_in(excerpt: Excerpt) -> Iterator[Given]:
    code = excerpt.code
    for assignment in assignments(code):
        line = excerpt.lines[code.count("\n", 0, assignment.start)]
        yield Given(assignment, f"{excerpt.evidence.path}:{line}")

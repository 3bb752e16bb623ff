"""The conditions around a call, and whether its arguments fit."""

import pytest
from graph_fixtures import syntax_cases

from ctxe.languages.parts import parse
from ctxe.syntax.arity import arguments, misfit, parameters
from ctxe.syntax.finding import definitions
from ctxe.syntax.guards import guards


def last_place(source, name):
    before = source[: source.rindex(name)]
    return before.count("\n") + 1, len(before.rpartition("\n")[2].encode())


@pytest.mark.parametrize(("language", "source", "expected"), syntax_cases("guards"))
def test_a_call_knows_what_it_sits_under(language, source, expected):
    assert guards(parse(language, source), *last_place(source, "hit")) == expected


@pytest.mark.parametrize(("language", "source", "problem"), syntax_cases("arguments"))
def test_arguments_are_checked_against_parameters(language, source, problem):
    parsed = parse(language, source)
    definition = next(found for found in definitions(parsed) if found.name == "hit")
    assert misfit(parameters(parsed, definition), arguments(parsed, *last_place(source, "hit"))) == (problem or None)

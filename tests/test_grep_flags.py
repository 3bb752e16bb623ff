"""`ctxe grep` takes what grep's users type."""

from contextvars import Context

import pytest

from ctxe.cli.main import main

FILES = {"a.txt": "one\ntwo\nRefund(x)\nfour\n\nsix\n", "b.txt": "refund\nrefund again\n"}


@pytest.fixture
def grep(repo, capsys):
    made = repo(FILES)

    def run(*arguments):
        assert Context().run(main, ["grep", *arguments, "-w", str(made.root)]) == 0
        return capsys.readouterr().out.splitlines()

    return run


def test_flags_combine(grep):
    assert grep("-n", "refund")[0] == "2 matching lines in 1 file:"
    assert grep("-in", "refund")[0] == grep("-rniE", "refund")[0] == "3 matching lines in 2 files:"
    assert grep("-iF", "refund(")[0] == "1 matching line in 1 file:"


def test_l_lists_the_paths_alone(grep):
    assert grep("-il", "refund") == ["a.txt", "b.txt"]
    assert grep("-il", "refund", "--limit=1") == ["a.txt", "2 files, first 1 shown."]


@pytest.mark.parametrize("flags", [["-C2"], ["-C", "2"], ["-nC2"], ["--context=2"]])
def test_c_shows_the_lines_around(grep, flags):
    assert grep(*flags, "Refund")[1:-1] == [
        "a.txt",
        "  1- one",
        "  2- two",
        "  3 text │ Refund(x)",
        "  4- four",
        "  5-",
    ]


@pytest.mark.parametrize("pattern", [r"one\|six", r"\<\(one\|six\)\>", r"Refund(x)\|six"])
def test_a_pattern_of_plain_grep_is_not_said_to_match_nothing(grep, pattern):
    assert grep(pattern)[0] == "2 matching lines in 1 file:"

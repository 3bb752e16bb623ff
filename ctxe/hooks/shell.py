"""Recognising a search, a read or an edit in a shell command."""

import os

from ctxe.hooks.events import EDIT, READ, SEARCH, Event

_SEARCHERS = {"grep", "egrep", "rg", "ag", "ack"}
_READERS = {"cat", "bat", "nl", "head", "sed"}
_TAKES_A_VALUE = {"-A", "-B", "-C", "-m", "-g", "-t", "-T", "--glob", "--type", "--include", "--exclude"}


def command_event(command: str) -> Event | None:
    if not any(program in command for program in _SEARCHERS | _READERS):
        return None
    folder = ""
    for program, *words in _pipeline_heads(command):
        if program == "git" and words[:1] == ["grep"]:
            program, *words = words
        if program == "cd" and words:
            folder = os.path.join(folder, os.path.expanduser(words[0]))
        elif event := _event(os.path.basename(program), words):
            event.paths = tuple(os.path.join(folder, path) for path in event.paths or ("",))
            return event
    return None


def _event(program: str, words: list[str]) -> Event | None:
    before = ["", *words]
    operands = [word for at, word in enumerate(words) if word[:1] not in "-<>" and before[at] not in _TAKES_A_VALUE]
    if program in _SEARCHERS and operands:
        return Event(SEARCH, tuple(operands[1:]), operands[0])
    if program not in _READERS or not operands:
        return None
    if program == "sed" and any(word.startswith(("-i", "--in-place")) for word in words):
        return Event(EDIT, tuple(operands[1:]))
    if ">" in words or ">>" in words:
        return Event(EDIT, (operands[0] if words[0][0] == ">" else operands[-1],)) if program == "cat" else None
    return _read(program, words, operands)


def _read(program: str, words: list[str], operands: list[str]) -> Event | None:
    if program == "sed":
        first, _, last = operands[0].removesuffix("p").partition(",")
        ranged = first.isdecimal() and last.isdecimal()
        return Event(READ, (operands[-1],), first=int(first), last=int(last)) if ranged else None
    count = next((word.lstrip("-n") for word in words if word.lstrip("-n").isdecimal()), "10")
    return Event(READ, (operands[-1],), last=int(count) if program == "head" else 0)


def _pipeline_heads(command: str) -> list[list[str]]:
    """The words of each pipeline's first command: the later ones read its output, not files.

    shlex would do, but it imports re.
    """
    heads: list[list[str]] = [[]]
    word, quote, piped = "", "", False
    characters = iter(command.partition("<<")[0] + "\n")
    for character in characters:
        if character == "\\" and quote != "'":
            escaped = next(characters, "")
            word += "" if escaped == "\n" else escaped if escaped in "\"' \\" else character + escaped
        elif quote:
            quote, word = ("", word) if character == quote else (quote, word + character)
        elif character in "'\"":
            quote = character
        elif character in " \t\n;&|":
            if word and not piped and not word.startswith("2>"):
                heads[-1].append(word)
            word = ""
            if character not in " \t":
                piped = character == "|"
                heads.append([])
        else:
            word += character
    return [words for words in heads if words]

"""Text from a repository or a model must not be able to drive a terminal, or to break out of its line in a prompt."""

import re

LONGEST_LINE = 400
# Control characters but tab and newline, and the marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_CONTROL_TOKEN = re.compile(r"<(?=[|｜][^\s<>]+[|｜]>|/?(?:start|end)_of_turn>)|\[(?=/?INST\])")


def visible(text: str) -> str:
    """text, with each control character written out as its escape."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str, longest: int = LONGEST_LINE) -> str:
    text = text if len(text) <= longest else f"{text[:longest]}…"
    text = _BREAKS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return _CONTROL_TOKEN.sub(r"\g<0>\\", text)


def as_data(text: str, longest: int = LONGEST_LINE) -> str:
    """For a prompt. Each line starts with a bar, and cannot break out of its line."""
    return "\n".join(f"|{one_line(line, longest)}" for line in text.split("\n"))

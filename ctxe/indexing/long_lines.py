"""Lines too long to be worth indexing: embedded data, and minified code. The rest of their file is kept."""

import re
from collections.abc import Sequence

import xxhash

MAX_LINE = 100_000  # characters
MAX_DENSE_LINE = 1000  # in a file whose lines are longer than this on average. Prose and lists may be longer.
LEFT_OUT = re.compile(r"… [0-9,]+ characters left out \([0-9a-f]{8}\) …")

_ENCODED = re.compile(rf"(?<![\w+/=-])[\w+/=-]{{{MAX_DENSE_LINE},}}", re.ASCII)  # base64 or hexadecimal
_COMMENT_MARKS = dict.fromkeys(("python", "ruby", "shell", "elixir", "yaml", "toml"), "#") | {"lua": "--", "sql": "--"}


def is_minified(lines: Sequence[str]) -> bool:
    """Whether most of a file's lines would be left out."""
    kept = _shortened(lines)
    return bool(kept) and 2 * sum(not rest for rest in kept.values()) > sum(bool(line.strip()) for line in lines)


def without_long_lines(text: str, language: str) -> str:
    """The text with a note in the place of each long line, or of just the encoded data on it. No line moves."""
    lines = text.split("\n")
    for at, rest in _shortened(lines).items():
        lines[at] = rest or f"{_COMMENT_MARKS.get(language, '//')} {_note(lines[at])}"
    return "\n".join(lines)


def _shortened(lines: Sequence[str]) -> dict[int, str]:
    """By its position, what can be kept of each long line: the code around its encoded data, or nothing."""
    size, count = sum(map(len, lines)), len(lines) - (lines[-1] == "" if lines else 0)
    limit = MAX_DENSE_LINE if size > MAX_DENSE_LINE * max(5, count) else MAX_LINE
    kept = {}
    for at, line in enumerate(lines) if size > limit else ():
        if len(line) > limit:
            rest = _ENCODED.sub(lambda data: _note(data[0]), line)
            is_code_around_data = len(rest) <= MAX_DENSE_LINE and not LEFT_OUT.fullmatch(rest.strip())
            if not is_code_around_data and not (MAX_DENSE_LINE < len(rest) <= MAX_LINE and _is_readable(rest)):
                kept[at] = ""
            elif rest != line:
                kept[at] = rest
    return kept


def _is_readable(line: str) -> bool:
    """Minified code and data have few spaces and much punctuation. Chinese has no spaces, but is all letters."""
    spaces, letters = line.count(" ") / len(line), sum(map(str.isalpha, line)) / len(line)
    is_spaced = spaces > 0.06 or 2 * line.count(", ") > line.count(",")
    return (is_spaced and letters > 0.55) or (letters > 0.7 and not line.isascii() and line.count(";") < 10)


def _note(data: str) -> str:
    """The digest makes an edit of what is left out an edit of the indexed text too."""
    return f"… {len(data):,} characters left out ({xxhash.xxh32_hexdigest(data.encode(errors='replace'))}) …"

"""The one way out. Text passes through here on its way to a model, a record or an export.

Where text comes in, say what it is, since that decides what counts as a secret: `file_lines`, `pasted` or `words`.
Every model call and every save then goes through `outgoing`, so text that no caller thought of is masked too.
Nothing here changes the number of lines. Each `keys` is the model's key, which is hidden wherever it stands.
"""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ctxe.models.credentials import KEY_VARIABLE
from ctxe.models.masking import MASK, hide, secrets_in, without_keys
from ctxe.models.named_secrets import Place, is_settings_file
from ctxe.models.passed_secrets import is_code_file
from ctxe.models.pasted_secrets import pasted_settings

__all__ = [
    "MASK",
    "attachment",
    "diff",
    "file_lines",
    "file_text",
    "outgoing",
    "pasted",
    "signature",
    "withheld",
    "without_key",
    "words",
]

MARGIN = 30  # lines. In code, what shows a value to be a secret is in the same statement.
_ANY_CODE = "any.code"  # the mildest reading, which leaves alone whatever a file's own reading left
_ESCAPED_STRING = re.compile(r'\\"([^"\\\n]*)\\"(:?)')
_HUNK_HEADER = re.compile(r"^@@ -\d", re.MULTILINE)


def file_lines(lines: Sequence[str], path: str, start: int, end: int, keys: Iterable[str] = ()) -> list[str]:
    """lines[start:end] of a whole file, as they are masked in it: a Secret's `kind` may be far above its values."""
    is_local = is_code_file(path) and not is_settings_file(path)
    first, last = (max(0, start - MARGIN), end + MARGIN) if is_local else (0, len(lines))
    return file_text("\n".join(lines[first:last]), path, keys).split("\n")[start - first : end - first]


def file_text(text: str, path: str, keys: Iterable[str] = ()) -> str:
    """A whole file, or all that is left of one."""
    return _masked(_without_keys(text, keys), path)


def signature(text: str, path: str, keys: Iterable[str] = ()) -> str:
    """One that was cut short loses its last string, since half of a secret is not known for one."""
    return file_text(re.sub(r"""["'`][^"'`]*…$""", "…", text), path, keys)


def diff(text: str, path: str) -> str:
    """Hunks whose files cannot be had. Each side is read on its own, since the other's lines break its structure."""
    return hide(text, [place for side in _sides(text) for place in secrets_in(side, path)])


def pasted(text: str, keys: Iterable[str] = (), is_shown: Callable[[str], bool] = lambda quotation: False) -> str:
    """A question, a draft, a log or a commit's message: prose, code and configuration in any mix.

    `password = hashed` may be code or a setting. It stays if is_shown finds that a read of the files shows it anyway.
    """
    text = _without_keys(text.encode(errors="replace").decode(), keys)
    places: list[Place] = []
    for reading in [text, *(_sides(text) if _HUNK_HEADER.search(text) else ())]:
        places += secrets_in(reading, "")
        places += [place for place, quotation in pasted_settings(reading) if not is_shown(quotation)]
    return hide(text, places)


def attachment(text: str, name: str) -> str:
    """A log or a file from elsewhere. A JSON logger escapes the quotes of what it was given, so that is read too."""
    if is_settings_file(name) or is_code_file(name):
        text = _mask(text, name)
    text = pasted(text)
    if '\\"' not in text:
        return text
    # Spaces stand for the backslashes, so that each value keeps its offsets.
    inner = _ESCAPED_STRING.sub(lambda it: f'  "{it[1]}":' if it[2] else f' "{it[1]}" ', text)
    return hide(text, [place for place, _ in pasted_settings(inner)])


def without_key(text: str, keys: Iterable[str]) -> str:
    """For text that was masked before the model's key was known."""
    return _without_keys(text, keys)


def words(text: str, keys: Iterable[str] = ()) -> str:
    """What ctxe or a model wrote, which may quote a name, a heading or an error."""
    return file_text(text, "", keys)


def outgoing(text: str, keys: Iterable[str] = ()) -> str:
    """The last look at a message or a record's field, whatever it is made of."""
    return file_text(text, _ANY_CODE, keys)


def withheld(text: str) -> str:
    """What stands for text of which nothing may be shown."""
    return "\n".join(MASK for _ in text.split("\n"))


def _without_keys(text: str, keys: Iterable[str]) -> str:
    return without_keys(text, [*keys, os.environ.get(KEY_VARIABLE, "").strip()])


def _masked(text: str, path: str) -> str:
    """A record is saved again after each round, and a file is asked for once for each chunk."""
    return (_few if len(text) > 10_000 else _many)(text, path)


def _mask(text: str, path: str) -> str:
    return hide(text, secrets_in(text, path))


_few, _many = lru_cache(maxsize=16)(_mask), lru_cache(maxsize=4096)(_mask)


def _sides(text: str) -> list[str]:
    """The old and the new text of a diff, each with the signs and the other's lines blanked, so that offsets hold."""
    lines = text.split("\n")
    return [
        "\n".join(" " * len(line) if line.startswith(other) else re.sub(r"^[+-]", " ", line) for line in lines)
        for other in "+-"
    ]

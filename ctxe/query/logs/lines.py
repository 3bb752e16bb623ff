"""One line of a log, as plain text: its message, and the fields that a structured logger put around it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST = 1500  # characters of a line that are read
_MESSAGE_KEYS = ("MessageTemplate", "@mt", "msg", "message", "Message", "event", "@m", "M")
_WRAPPER_KEYS = ("log", "MESSAGE", "Output")  # Docker, journald and `go test -json` keep a whole line under these
_MESSAGE_FIELD = re.compile(r'(?:^| )(?:msg|message|event)=(?:"((?:[^"\\]|\\.)*)"|(\S+))')
_LEVELS = {
    "error": r"err(?:or)?|severe|fatal|crit(?:ical)?|exception",
    "warn": r"warn(?:ing)?|wrn",
    "info": r"info?|information|notice",
    "debug": r"debug|dbg|trace|verbose",
}
_LEVEL = re.compile("|".join(rf"(?P<{name}>(?<![a-z])(?:{words})f?(?![a-z]))" for name, words in _LEVELS.items()))


@dataclass(frozen=True)
class LogLine:
    text: str  # unescaped, with single spaces. Where there is a message, it comes first.
    message_end: int  # 0 where the line does not say which part is its message
    level: str  # error, warn, info, debug, or empty


def read_log_line(line: str) -> LogLine:
    fields = _json_fields(line)
    if wrapped := next((fields[key] for key in _WRAPPER_KEYS if key in fields), ""):
        return read_log_line(wrapped)
    if fields:
        message = next((fields.pop(key) for key in _MESSAGE_KEYS if key in fields), "")
        rest = " ".join(f"{key}={value}" for key, value in fields.items())
    elif field := _MESSAGE_FIELD.search(line[:LONGEST]):
        message, rest = (unescaped(it) for it in (field[1] or field[2] or "", line.replace(field[0], "")))
    else:
        message, rest = "", line
    message, rest = (" ".join(part[:LONGEST].split()) for part in (message, rest))
    return LogLine(f"{message} | {rest}" if message else rest, len(message), level_in(rest[:120]))


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "ntr" else escape[1], text)


def level_in(text: str) -> str:
    """The first level that a log line or a call names."""
    found = _LEVEL.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return found.lastgroup or "" if found else ""


def _json_fields(line: str) -> dict[str, str]:
    """Of a line that is one object, perhaps after a container's name or a time."""
    start = line.find('{"')
    if start < 0 or not re.fullmatch(r"(?:\S+ +\| *|[\d:.TZ+ -]*)", line[:start]):
        return {}
    try:
        return dict(_flattened(json.loads(line[start:])))
    except (ValueError, RecursionError):
        return {}  # it only looks like JSON, and is read as plain text


def _flattened(fields: dict[str, object]) -> Iterator[tuple[str, str]]:
    """Inner fields come first, so that an error's own `message` does not replace the line's."""
    for value in fields.values():
        if isinstance(value, dict):
            yield from ((f"{key}:" if key in fields else key, text) for key, text in _flattened(value))
    yield from ((key, "" if isinstance(value, dict) else str(value)) for key, value in fields.items())

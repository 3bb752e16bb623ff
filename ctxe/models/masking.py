"""Finding keys and tokens, for gate.py. Hiding them never changes the number of lines.

A secret is known by its service's format, by its place in a URL, header or private key, by the name that it is kept
under (named_secrets.py), or by the statement that it stands in (passed_secrets.py).
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from ctxe.models.named_secrets import Place, is_reference, looks_random, named_secrets
from ctxe.models.passed_secrets import passed_secrets

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

MASK = "<masked>"
SHORTEST_KEY = 8  # anything shorter is a placeholder, and hiding it would only garble text

_LONG_RUNS = re.compile(r"[A-Za-z0-9]{12,}"), re.compile(r"[\w+/~-]{16,}", re.ASCII)
_URL_PASSWORD = re.compile(r":(?://[^\s:/@\"']{0,100}:([^\s/\"'`]{3,200})@|([^\s:/\"'`]{3,200})@(?:tcp|unix)\()")
_BEARER = re.compile(
    r"://([\w-]{12,200})@"  # a token as a URL's user
    r"|/webhooks/([0-9]+/[\w-]{20,})"
    r"|\b(?:[Bb]earer|Basic|Token|Bot) ([\w+/.=~:-]{12,})",
    re.ASCII,
)
# The rules know these two only beside other words: an AWS key's ID, and a Telegram bot's token.
_LONE_TOKEN = re.compile(r"\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|[0-9]{8,10}:AA[\w-]{33})", re.ASCII)
# A chunk can begin or end in the middle of a key, so a line of one is also known by its shape alone.
_KEY_LINE = re.compile(r"""^[ \t"']*+([A-Za-z0-9+/]{64,76})(?:\\n)?["', +]*$""", re.MULTILINE)
_KEY_MARKER = re.compile(r"-----(BEGIN|END) [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_BODY = re.compile(r"(?<!\\)[A-Za-z0-9+/=]{20,}|(?<![\w\\])[A-Za-z0-9+/]+={1,2}(?=\\n|\n)")


def secrets_in(text: str, path: str) -> list[Place]:
    """path is the file that the text is from. In configuration, even a plain word can be a password."""
    return [*_service_tokens(text), *_placed_secrets(text), *named_secrets(text, path), *passed_secrets(text, path)]


def without_keys(text: str, keys: Iterable[str]) -> str:
    for key in keys:
        if len(key) >= SHORTEST_KEY:
            text = text.replace(key, MASK)
    return text


def hide(text: str, places: Iterable[Place]) -> str:
    pieces, done = [], 0
    for start, end in sorted(places):
        if start >= done:
            pieces += [text[done:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join(pieces) + text[done:]


@cache
def _scanner() -> "Scanner":
    """Kingfisher's rules. Scanning uses no network, and nothing here asks a service whether a key is live."""
    from kingfisher_sdk import Scanner

    return Scanner()


def _service_tokens(text: str) -> Iterator[Place]:
    # Loading the rules takes a third of a second, and most code has nothing in it that could be a token.
    if not any(looks_random(run) for pattern in _LONG_RUNS for run in pattern.findall(text)):
        return
    data = text.encode(errors="replace")
    for finding in _scanner().scan(data):
        # Keys and URLs are left to _placed_secrets, which keeps their markers, and knows a variable from a password.
        if finding.rule_id.endswith((".private-key", ".generic-credential-uri")):
            continue
        start, end = (len(data[: finding.location[it]].decode()) for it in ("start_offset", "end_offset"))
        yield start, end


def _placed_secrets(text: str) -> Iterator[Place]:
    for match in _URL_PASSWORD.finditer(text):
        password = match[match.lastindex or 0]
        if not is_reference(password) and password not in ("pass", "password"):
            yield match.span(match.lastindex or 0)
    for match in _BEARER.finditer(text):
        if looks_random(match[match.lastindex or 0]):
            yield match.span(match.lastindex or 0)
    yield from (match.span() for match in _LONE_TOKEN.finditer(text))
    yield from (line.span(1) for line in _KEY_LINE.finditer(text) if looks_random(line[1]))
    markers = list(_KEY_MARKER.finditer(text))
    bounds = [0, *(marker.end() for marker in markers), len(text)]
    for at, marker in enumerate(markers):
        # Code that only names the markers has words between them.
        start, end = bounds[at + 1 : at + 3] if marker[1] == "BEGIN" else bounds[at : at + 2]
        parts = list(_KEY_BODY.finditer(text, start, end))
        if any(len(part[0]) >= 40 or looks_random(part[0]) for part in parts):
            yield from (part.span() for part in parts)

"""A definition's signature, doc and visibility, read from its text."""

import re
from typing import NamedTuple

_MAX_SIGNATURE = 240
_MAX_DOC = 2000
_ANNOTATION = re.compile(rb"\s*(?:@(?!interface)|#?\[)")
_COMMENT_MARKS = re.compile(
    r'^[ \t]*(?:/\*+!?|//[/!]?|\*+(?!/)(?= |$)|#+:?|--+|@(?:module)?doc\s+(?:~[sS])?"+)? ?|[ \t]*(?:\*+/|""")[ \t]*$',
    re.MULTILINE,
)
_STATED = re.compile(r"\b(public|private|protected|internal|fileprivate|open)\b")


def signature_of(source: bytes, start: int, name: int, body: int | None, end: int) -> str:
    """The text up to the body, or else to the end of the name's line, on one line and without annotations above it."""
    if _ANNOTATION.match(source, start):
        start = max(start, source.rfind(b"\n", start, name) + 1)
    limit = min(end, name + 4 * _MAX_SIGNATURE)
    if body is None or body <= name:
        body = source.find(b"\n", name, limit)
        if body > 0 and source[body - 1] in b"(," and source[end - 1] in b";)" and b"=" not in source[name:body]:
            body = limit  # a declaration whose parameters go on
    header = source[max(start, name - _MAX_SIGNATURE) : limit if body < 0 else min(body, limit)]
    if b"\n" in header:
        header = re.sub(rb"(?:^|\s)(?:#|//) [^\n]*", b"", header)
    text = " ".join(header.decode("utf-8", "replace").split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    text = text.rstrip(" {:;\\")
    return text if len(text) <= _MAX_SIGNATURE else text[: _MAX_SIGNATURE - 1] + "…"


def clean_doc(text: str) -> str:
    return _COMMENT_MARKS.sub("", text[:_MAX_DOC]).strip() if text else ""


class Header(NamedTuple):
    """What a definition's visibility is read from."""

    name: str
    before: str  # its signature, up to its name
    member: bool
    parent_kind: str

    @property
    def stated(self) -> str:
        word = _STATED.search(self.before)
        return {"fileprivate": "private", "open": "public"}.get(word[1], word[1]) if word else ""


def stated_visibility(it: Header, otherwise: str = "") -> str:
    if (stated := it.stated) or it.parent_kind in ("interface", "enum"):
        return stated or "public"
    first = re.split(r"\W", it.before, maxsplit=1)[0]
    hidden = first in ("local", "defp", "defmacrop") or (not it.member and first == "static")
    return otherwise or ("private" if hidden else "public")


def visibility_by_underscore(it: Header) -> str:
    return "private" if it.name.startswith("_") and not it.name.endswith("__") else "public"

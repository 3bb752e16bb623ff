"""The definitions in a language that patterns read better than a grammar: one of many dialects, or of plain braces."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ctxe.syntax.definitions import Definition
from ctxe.syntax.headers import clean_doc
from ctxe.syntax.parsing import BLANKS

Span = tuple[int, int, str, re.Match[bytes]]  # a definition's start, end and kind, and the match that has its name

SLASHES = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"


class Schema(NamedTuple):
    hidden: bytes  # comments, and the strings that could be mistaken for code
    patterns: tuple[tuple[str, bytes], ...]  # a kind, and a pattern with the group `name` and perhaps `owner`
    marks: bytes = rb"[{};]|\n(?=\S)"  # what opens or closes a block, or ends a statement
    more: Callable[[bytes, list[Span]], Iterable[Span]] = lambda code, found: ()  # what no one pattern finds

    def definitions(self, text: str) -> list[Definition]:
        """In source order, parents first."""
        source = text.encode("utf-8", "replace")
        code, marks = re.sub(self.hidden, lambda hidden: hidden[0].translate(BLANKS), source), re.compile(self.marks)
        matches = [(kind, match) for kind, pattern in self.patterns for match in re.finditer(pattern, code)]
        spans = [(match.start(), _end(marks, kind, code, match.end()), kind, match) for kind, match in matches]
        return _nested(source, sorted([*spans, *self.more(code, spans)], key=lambda span: span[0]))


def _end(marks: re.Pattern[bytes], kind: str, code: bytes, start: int) -> int:
    if kind in ("field", "constant"):
        return start
    depth = 0
    for mark in marks.finditer(code, start):
        word = mark[0].strip().lower()
        if word in (b"{", b"begin", b"case"):
            depth += 1
        elif word in (b"}", b"end"):
            depth -= 1
            if depth <= 0 and word == b"}":
                return mark.end()
        elif depth <= 0 and (word or code[mark.end()] != ord("{")):
            return mark.end() if word else mark.start()
    return len(code)


def _nested(source: bytes, spans: list[Span]) -> list[Definition]:
    lines = source.split(b"\n")
    starts = [0, *(newline.end() for newline in re.finditer(b"\n", source))]
    found: list[Definition] = []
    around: list[int] = []
    for start, end, kind, match in spans:
        while around and found[around[-1]].end_byte <= start:
            around.pop()
        parent = around[-1] if around else -1
        if kind == "field" and (parent < 0 or found[parent].kind == "function"):
            continue
        name, at = match["name"].decode(), match.start("name")
        holder = found[parent].qualified if around else (match.groupdict().get("owner") or b"").decode()
        line = first = bisect_right(starts, at)
        while first > 1 and lines[first - 2].lstrip().startswith((b"//", b"--", b"#")):
            first -= 1
        doc = clean_doc(b"\n".join(lines[first - 1 : line - 1]).decode("utf-8", "replace"))
        signature = lines[line - 1][:240].decode("utf-8", "replace").strip().rstrip("{(,; ")
        last = bisect_right(starts, max(at, start + len(source[start:end].rstrip()) - 1))
        head = (name, f"{holder}.{name}".lstrip("."), kind, parent, line, first, last, signature, doc, "public")
        found.append(Definition(*head, at - starts[line - 1], at, start, end))
        around.append(len(found) - 1)
    return found

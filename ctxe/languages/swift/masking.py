"""Rewriting what Swift's grammar cannot read. No byte moves, and names are read from the source."""

import re

from ctxe.syntax.parsing import BLANKS

# Binding needs none of these. Every branch of an `#if` is kept.
_UNREAD = re.compile(
    rb"(?m)^[ \t]*+#(?:if|elseif|else|endif|error|warning)\b.*|^[ \t]++& [\w.]++$"
    rb"|\bnonisolated\((?:unsafe|nonsending)\)|(?<=[ (])(?:sending|await|consuming|borrowing) (?=[\w(@\[])"
    rb"|(?<=throws)\([\w.]+\)|@(?:preconcurrency|retroactive|Sendable|isolated\(any\))"
)
_SOFT_KEYWORD = re.compile(rb"each(?=[.),])|fix(?= [-+=] )|(?<=\()true(?=: )|(?<=, )false(?=: )")  # used as a name
_EMPTY_TUPLE = re.compile(rb"(?:(?<=\()|(?<=: )|(?<=, ))\(\)(?=[,)])")
_LATER_GUARD = re.compile(rb'(,\s*+\.\w++(?:\((?:"[^"\n]*+"|[^()"\n])*+\))?\?? )where(?= )')  # of a `case`'s patterns
_SLASH_AFTER_A_QUOTE = re.compile(rb'(?m)^.*?[")] */[/*].*')
_STRING_OR_COMMENT = re.compile(rb'"(?:[^"\\\n]|\\.)*+"|/[/*].*')


def mask(source: bytes) -> bytes:
    masked = _UNREAD.sub(lambda found: found[0].translate(BLANKS), source)
    masked = _SLASH_AFTER_A_QUOTE.sub(lambda line: _STRING_OR_COMMENT.sub(_without_slashes, line[0]), masked)
    masked = _LATER_GUARD.sub(rb"\1,    ", _EMPTY_TUPLE.sub(b"__", masked))
    return _SOFT_KEYWORD.sub(lambda found: found[0].upper(), masked)


def _without_slashes(found: re.Match[bytes]) -> bytes:
    """The grammar would take those in a string for the start of a comment."""
    return found[0].replace(b"//", b"__").replace(b"/*", b"__") if found[0].startswith(b'"') else found[0]

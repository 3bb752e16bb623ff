"""Bytes to text, with line numbers that agree with git's and an editor's."""

import codecs
import re

from ctxe.indexing.stamps import read_regular

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DECLARED = re.compile(rb"""(?:coding[:=]|charset=)\s*["']?([-\w.]+)""")
_CONTROLS = bytes([*range(1, 7), *range(14, 26), *range(28, 32)])
_SAMPLE_BYTES = 8192
_NUL_SIGN = "\u2400"  # stands for a NUL, which grammars take for the end of the file

# The less foreign text a file has, the fewer encodings charset-normalizer can tell apart.
_WESTERN = ["cp1252"]
_COMMON = ["cp932", "gb18030", "cp1251", "big5", "cp874", "cp866", "cp1256"]
_ALL = [*_COMMON, "cp1252", "cp949", "euc_jp", "koi8_r", "iso8859_5", "cp1253", "cp1255"]
_ENOUGH_FOREIGN_BYTES = 60
# An accent stands among ASCII letters, where other scripts have whole words. Shift-JIS pairs may end in ASCII.
_FOREIGN_WORD = re.compile(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}")


def decode(data: bytes) -> str | None:
    """The text with "\\n" line ends, or None for a binary file. A form feed or U+2028 ends no line."""
    text = _characters(data)
    if text is None:
        return None
    if "\0" in text:
        if text.count("\0") > len(text) / 16 or "\n" not in text or "\ufffd" in text:
            return None
        text = text.replace("\0", _NUL_SIGN)
    if "\r" in text:
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def is_binary_file(location: bytes) -> bool:
    """Whether a file's first bytes show that it is not text, so that the rest need not be read."""
    head = read_regular(location, _SAMPLE_BYTES, head_only=True)
    return isinstance(head, bytes) and b"\0" in head and decode(head) is None


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _characters(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    sample = data[:_SAMPLE_BYTES]
    if sample.count(0) > len(sample) * 0.3:
        return _unmarked_utf16(data, sample)
    if len(sample) - len(sample.translate(None, _CONTROLS)) > len(sample) / 20 + 2:
        return None
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None if b"\0" in data else _legacy(data)


def _unmarked_utf16(data: bytes, sample: bytes) -> str | None:
    """Source code is mostly ASCII, so in UTF-16 its zero bytes all lie on one side."""
    for encoding, low_bytes in (("utf-16-le", sample[0::2]), ("utf-16-be", sample[1::2])):
        if low_bytes.count(0) < len(sample) * 0.01 and b"\n" in low_bytes:
            return data.decode(encoding, errors="replace")
    return None


def _legacy(data: bytes) -> str:
    """A file that is not valid UTF-8."""
    if (declared := _DECLARED.search(data, 0, 400)) and (text := _attempt(data, declared[1].decode())):
        return text
    damaged = data.decode(errors="replace")
    if _foreign(damaged) > 5 * damaged.count("\ufffd"):  # UTF-8 with a few bad bytes
        return damaged
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=_candidates(data)).best()
    return _attempt(data, guess.encoding if guess else "cp1252") or data.decode("latin-1")


def _candidates(data: bytes) -> list[str]:
    if not _FOREIGN_WORD.search(data):
        return _WESTERN
    return _ALL if _foreign(data.decode("latin-1")) >= _ENOUGH_FOREIGN_BYTES else _COMMON


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        text = data.decode(encoding)
        text.encode()  # some codecs let lone surrogates through
    except (UnicodeError, LookupError):
        return None
    return text if text.count("\n") == data.count(b"\n") else None


def _foreign(text: str) -> int:
    return len(text) - len(text.encode("ascii", errors="ignore"))

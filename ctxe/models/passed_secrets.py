"""Secrets with no name: an argument of a call or a command that logs in or signs, or a word in a note about one."""

import re
from collections.abc import Iterator

from ctxe.models.named_secrets import Place, is_reference, looks_random

_ABOUT_CREDENTIALS = re.compile(
    r"passw|pwd|pass\b|passphrase|secret|credential|auth(?!or\b|ors|ored)|log ?in|sign ?in|superuser|usermanager|bearer"
    r"|hmac|cipher|crypt|\.sign\(|(?:signing|security|api|private|admin|shared)[_ -]?key"
    r"|account_?sid|key ?store|cookiestore|wallet|appid=|sudo -s"
    r"|mysql|psql|sqlcmd|mongo|redis-cli|sequelize|\bpdo\(|connect(?:ion)?\(|\bcurl\b|nuget push"
)
_CODE_FILE = re.compile(r"\.(?!(?:mdx?|txt|rst|sh|bash|zsh|ps1|ya?ml|conf|cfg|ini|env|example|http)$)\w+$")
_STRING = re.compile(r"""(["'`])((?:\\.|(?!\1).)*+)\1""")
_WORD = re.compile(r"""(?: -p(?=\w))?([^\s"'`=:;,|()\[\]{}<>\\]{8,400})""")
_LONG_ARGUMENT = re.compile(r"""["']([\w+/.:=-]{24,400}+)["'](?:\)|\.\w+\()""", re.ASCII)
_NUMBERED_TERM = re.compile(
    r"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:x?salsa|sha|base|utf|aes|rsa|[ehrp]s|md|x|pkcs|pbkdf|oauth|argon|ed|u?int|rfc|iso|http|tls|hmac|chacha|poly|crc|v"
    r"|amd|arm|float|secp|win|ipv|port|error|status|cve|python|line|user|test|width)[-_]?[0-9]+"
)
_MADE_UP = re.compile(
    r"[A-Za-z]{3}[-_!@#$%^&*+~]?[0-9]{2}|[A-Za-z0-9][!#$%^&*+~][0-9]|[0-9][!#$%^&*+~]$"
    r"|^[A-Z][a-z]+[_!@#$%^&*+~][A-Za-z]+[0-9]$"
)
_NO_PASSWORD = re.compile(r"\.[A-Za-z]{2}|^[-/.#@~]|/.*/|[0-9]\.[0-9]|[0-9]-[0-9]{2}-[0-9]|^[A-Z0-9_]+$|_\w+_")
_TAGGED_HEX = re.compile(r"[a-z]+[-_][0-9a-f]{32,}|[0-9a-f]{32,}-[a-z]+[0-9]*")  # a bare one is more often a digest
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
LONGEST_LINE = 500  # in a longer one, a word about credentials says nothing of the rest


def is_code_file(path: str) -> bool:
    return bool(_CODE_FILE.search(path))


def passed_secrets(text: str, path: str) -> Iterator[Place]:
    for match in _LONG_ARGUMENT.finditer(text):
        if _is_generated(match[1]) and (_mixes_cases(match[1]) or _TAGGED_HEX.fullmatch(match[1])):
            yield match.span(1)
    if path.endswith((".lock", ".sum")) or not _ABOUT_CREDENTIALS.search(text.lower()):
        return
    in_code = is_code_file(path)
    start, is_open = 0, False
    for line in text.split("\n"):
        end = start + len(line)
        is_about = len(line) <= LONGEST_LINE and bool(_ABOUT_CREDENTIALS.search(line.lower()))
        if is_about or is_open:
            parts = [it.span(2) for it in _STRING.finditer(text, start, end)] if in_code else [(start, end)]
            words = (word for part in parts for word in _WORD.finditer(text, *part))
            yield from (word.span(1) for word in words if _could_be_a_secret(word[1]))
        # A table's heading, and a statement that is not finished, speak for the lines below.
        is_open = (is_about or is_open) and line.rstrip().endswith(("(", "\\", "|"))
        start = end + 1


def _could_be_a_secret(word: str) -> bool:
    if not word.isascii() or is_reference(word):
        return False
    if _is_generated(word):
        return not _UUID.search(word)
    if len(word) > 32 or _NUMBERED_TERM.search(word) or _NO_PASSWORD.search(word):
        return False
    return bool(_MADE_UP.search(word))


def _is_generated(word: str) -> bool:
    """Paths, dates and versions have many numbers too, but in short parts."""
    parts = re.findall(r"[A-Za-z0-9+/]{32,}(?<![a-z]{6})|[A-Za-z0-9]{12,}", word)
    if re.match(r"//?[a-z]{2}|sha[0-9]|http|[\w/-]+@[0-9a-f]{40}", word):
        return False
    parts += re.findall(r"^[\w!#%*+^~-]{12,}$", word) if re.search(r"[!#*+^~]", word) and _mixes_cases(word) else []
    return any(looks_random(part if len(part) > 24 else _NUMBERED_TERM.sub("", part)) for part in parts)


def _mixes_cases(word: str) -> bool:
    return word != word.lower() and word != word.upper()

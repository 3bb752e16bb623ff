"""One of a few well-known alternatives, such as a hash or a log level, where the cited code has another of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxe.check.claims.ground import Ground
from ctxe.check.claims.shape import Finding, Shape, is_negated


@dataclass(frozen=True)
class Alternatives:
    in_prose: str  # each pattern's first group is the choice
    in_code: str


_HASH = r"(md5|sha[-_]?(?:1|224|256|384|512))(?![0-9])"
_LEVEL = r"(trace|debug|info|warn|error|critical|fatal)"
_KINDS = (
    Alternatives(rf"\b{_HASH}", _HASH),
    Alternatives(r"\b(bcrypt|scrypt|argon2|pbkdf2)", r"(bcrypt|scrypt|argon2|pbkdf2)"),
    Alternatives(r"\b([hre]s(?:256|384|512))\b", r"([hre]s(?:256|384|512))"),
    Alternatives(
        rf"\blog(?:s|ged|ging)?\b[^.;]*? (?:at|as)(?: the| an?| level)? {_LEVEL}(?:rmation|ing)?\b",
        rf"(?:\blog|logger|logging|tracing|level)\W{{0,2}}{_LEVEL}",
    ),
)


def choices(shape: Shape, ground: Ground) -> Iterator[Finding]:
    sentence = shape.spelt(shape.text)
    if is_negated(sentence):
        return
    for kind in _KINDS:
        coded = {
            _plain(match[1]): f"`{match[1]}`, at {excerpt.evidence.path}:{line}"
            for excerpt in ground.cited
            for line, text in zip(excerpt.lines, excerpt.code.split("\n"), strict=True)
            for match in re.finditer(kind.in_code, text, re.IGNORECASE)
        }
        said = {_plain(choice) for choice in re.findall(kind.in_prose, sentence, re.IGNORECASE)}
        if said and coded and said.isdisjoint(coded):
            yield Finding("refuted", f"the code has {next(iter(coded.values()))}")


def _plain(choice: str) -> str:
    return re.sub("[-_]", "", choice.lower())

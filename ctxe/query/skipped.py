"""Searching the text that the index left out for its size or secrecy. A reply does so before it says "none".

What the user ignores is not searched, nor is what is not text. No line of these files is handed on, only its place.
"""

import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from ctxe.indexing.left_out import LeftOut
from ctxe.indexing.long_lines import LEFT_OUT
from ctxe.indexing.notebooks import notebook_source
from ctxe.indexing.secret_keys import key_names
from ctxe.indexing.skips import holds_a_private_key
from ctxe.indexing.stamps import read_regular
from ctxe.indexing.text import decode, is_binary_file
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS, language_of
from ctxe.roots.workspace import is_under
from ctxe.system.errors import InvalidParams

MAX_SEARCHED_BYTES = 250_000_000  # of one file. A larger one is named as not searched.
_FOUND_BYTES = 1000
_WORDING = {
    "too_large": "too large to index",
    "minified": "minified",
    "long_line": "a line too long to index",
    "unreadable": "unreadable when it was indexed",
    "secret": "a key of a secret file, whose values are not searched",
    "unsearched": "could not be searched: make it readable and smaller, or ignore it",
}
_Finder = Callable[[bytes], tuple[int, int] | None]  # where in some text the first match is


@dataclass(frozen=True)
class SkippedMatch:
    """The first match in one file. A file that could not be searched may hold one, so it counts too, at line 1."""

    path: str
    line: int
    reason: str  # a LeftOut's, or "unsearched"
    found: str = ""  # how the match begins; in a secret file, the key's name

    def __str__(self) -> str:
        return f"{self.path}:{self.line} ({_WORDING[self.reason]})"


def search_skipped(
    index: Index, pattern: str, *, path: str = "", literal: bool = False, ignore_case: bool = False
) -> list[SkippedMatch]:
    """The files at or below path that match an RE2 pattern where Index.grep cannot see, by path.

    In a secret file a key matches if the pattern fits its name or names it, whatever the pattern says of its value.
    """
    if not (files := [each for each in index.left_out if is_under(each.path, path)]):
        return []
    finder = _finder(pattern, literal, ignore_case)
    if not finder:
        raise InvalidParams(f"The pattern {pattern!r} is invalid or unsupported. Correct it.", pattern=pattern)
    fits_key = _key_test(pattern, finder, literal, ignore_case)
    return [match for each in files if (match := _first_match(index, each, finder, fits_key))]


def names_in_skipped(index: Index, names: Collection[str]) -> dict[str, list[SkippedMatch]]:
    """For each of these names that is written there as a whole word, some of the files. For a lone name, all."""
    places: dict[str, list[SkippedMatch]] = {}
    wanted = {name for name in names if name.strip() and name.isprintable()} if index.left_out else set()
    unsearched: list[SkippedMatch] = []
    while wanted:
        listed = "|".join(re.escape(name).replace("\\ ", " ") for name in sorted(wanted, key=len, reverse=True))
        matches = search_skipped(index, rf"(?:^|\W)(?:{listed})(?:\W|$)")
        unsearched = [match for match in matches if match.reason == "unsearched"]
        for match in matches:
            for name in wanted:
                if name in match.found and re.search(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", match.found):
                    places.setdefault(name, []).append(match)
        if wanted.isdisjoint(places):
            break
        wanted -= places.keys()  # a file gives its first match only, which may have hidden another name
    for name in names if unsearched else ():
        places[name] = [*places.get(name, ()), *unsearched]
    return places


def described(matches: Sequence[SkippedMatch], shown: int = 5) -> str:
    more = f" and {len(matches) - shown:,} more" if len(matches) > shown else ""
    return ", ".join(map(str, matches[:shown])) + more


def skipped_note(index: Index, names: Collection[str]) -> str:
    """A sentence for a reply that found nothing of these names. It is empty if what was left out has none either."""
    places = [f"`{name}` at {described(found, 3)}" for name, found in sorted(names_in_skipped(index, names).items())]
    more = f"; and {len(places) - 3:,} more names" if places[3:] else ""
    return f"Text outside the index has {'; '.join(places[:3])}{more}." if places else ""


def _first_match(index: Index, file: LeftOut, finder: _Finder, fits_key: Callable[[str], bool]) -> SkippedMatch | None:
    path, reason, location = file.path, file.reason, os.path.join(os.fsencode(index.workspace.root), file.on_disk)
    if reason == "too_large" and is_binary_file(location):
        return None
    data = read_regular(location, MAX_SEARCHED_BYTES)
    if isinstance(data, str):
        return SkippedMatch(path, 1, "unsearched") if os.path.lexists(location) else None
    if (text := decode(data)) is None:
        return None
    if path.endswith(".ipynb") and (cells := notebook_source(text)):
        text = cells[0]
    if reason == "secret" or (holds_a_private_key(text) and language_of(path, text) not in GRAMMARS):
        keys = key_names(path.rpartition("/")[2], text).items()
        return next((SkippedMatch(path, line, "secret", key) for key, line in keys if fits_key(key)), None)
    if reason == "long_line":
        pairs = enumerate(zip(text.split("\n"), index.lines(path), strict=False), 1)
        parts = [(number, whole) for number, (whole, kept) in pairs if whole != kept and LEFT_OUT.search(kept)]
    else:
        parts = [(1, text)]
    for first_line, part in parts:
        if span := finder(data := part.encode()):
            found = data[span[0] : min(span[1], span[0] + _FOUND_BYTES)].decode(errors="replace")
            return SkippedMatch(path, first_line + data.count(b"\n", 0, span[0]), reason, found)
    return None


def _finder(pattern: str, literal: bool, ignore_case: bool) -> _Finder | None:
    """None if the pattern is invalid. No match spans lines."""
    import re2

    options = re2.Options()
    options.case_sensitive, options.log_errors, options.never_nl = not ignore_case, False, True
    try:
        expression = re2.compile(b"(?m)" + (re2.escape(pattern) if literal else pattern).encode(), options)
    except re2.error:
        return None
    return lambda data: found.span() if (found := expression.search(data)) else None


def _key_test(pattern: str, finder: _Finder, literal: bool, ignore_case: bool) -> Callable[[str], bool]:
    """Whether the pattern could match the line of a key. The key's value plays no part, so it cannot be guessed."""
    plain = pattern if literal else re.sub(r"\\[A-Za-z]", " ", pattern).replace("\\", "")
    fold = str.lower if ignore_case else str
    # A step of a dotted name is no key: `os.path.join` does not name `path`.
    receivers = re.findall(r"(\w+)\.(?=\w)" if literal else r"(\w+)\\\.(?=\w)", pattern)
    words = {fold(word) for word in re.findall(r"\w+", plain) if word not in receivers}
    words |= {fold(word) for word in re.findall(r"[\w.-]+", plain)}
    # `POLL_.*=30` is about the keys that `POLL_.*=` fits.
    heads = [_finder(pattern[: sign.end()], literal, ignore_case) for sign in re.finditer(r"(?<!\?)[=:]", pattern)]
    finders = [finder, *(head for head in heads if head and not head(b"=") and not head(b":"))]

    def fits(key: str) -> bool:
        spellings = [each.encode() for each in (key, f"{key}=", f"{key} =", f"{key}:", f'"{key}":')]
        return fold(key) in words or any(find(spelling) for find in finders for spelling in spellings)

    return fits

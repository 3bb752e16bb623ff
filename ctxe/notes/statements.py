"""What a note says about the code: sentence by sentence, and as a draft for the check."""

import re
from dataclasses import dataclass, replace

from ctxe.check.references import MARKS
from ctxe.check.sentences import prose, sentences, with_words
from ctxe.notes.format import NUMBERED, TITLE, Note
from ctxe.records.citations import without_code

_OTHER_LINK = r"\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*+)\]\((?:[^()\s]|\([^()\s]*\))*+\)"
# Comments, front matter, quoted remarks and lines of links to other pages say nothing about the code.
_NO_CLAIM = re.compile(
    rf"(?s:<!--.*?-->|\A---\n.*?\n---$)|^[ \t]*>.*|^[ \t]*(?:[-*+] |\w[\w ]{{0,20}}: )?(?:{_OTHER_LINK}[,.;· ]*)+$",
    re.MULTILINE,
)
_NO_MATCH = re.compile(r"\*\(no match for `([^`\n]*)`(?: in `([^`\n]*)`)?\)\*")


@dataclass(frozen=True)
class Statement:
    """One sentence."""

    start: int  # in the note's text
    end: int
    line: int
    text: str  # with numbers for its links
    own: list[int]  # its links
    cover: list[int]  # those, or else the ones that stand for it

    @property
    def words(self) -> str:
        return " ".join(prose(self.text).split())


def statements(note: Note) -> list[Statement]:
    found, start, text = [], 0, _claims(note)
    for sentence in sentences(text):
        if words := sentence.text.strip():
            first = start + sentence.text.index(words)
            own, cover = ([it for it in numbers if it in note.links] for numbers in (sentence.own, sentence.cover))
            own += [number for number in map(int, NUMBERED.findall(words)) if number not in own]  # as in `name[1]`
            found.append(Statement(first, first + len(words), text.count("\n", 0, first) + 1, words, own, cover or own))
        start += len(sentence.text)
    return found


def with_sentence(note: Note, statement: Statement, text: str) -> Note:
    """The note with other text in a sentence's place. With none, a line that held nothing else goes too."""
    before, after = note.text[: statement.start], note.text[statement.end :]
    if not text and before.rstrip(" ").endswith("\n") and after.startswith("\n"):
        before = before.rstrip(" ")
        after = after.lstrip("\n") if before.endswith("\n\n") and after.startswith("\n\n") else after[1:]
    elif not text and after.startswith(" "):  # the next sentence keeps its list marker
        before, after = before + with_words(statement.text, "x")[:-1], after[1:]
    elif not text:
        before = before.rstrip(" ")
    return replace(note, text=before + text + after)


def as_draft(note: Note, text: str | None = None) -> str:
    """The note, or some of its text, as a caller would send it to be checked. Each line keeps its number."""
    text = _claims(note) if text is None else text
    for link in reversed(list(re.finditer(_OTHER_LINK, without_code(text)))):
        text = text[: link.start()] + text[slice(*link.span(1))] + text[link.end() :]
    text = NUMBERED.sub(lambda number: note.links[int(number[1])].citation(), text)
    text = _NO_MATCH.sub(lambda search: f"[absent: {search[1]}{f' in {search[2]}' if search[2] else ''}]", text)
    for word, meaning in MARKS.items():
        text = text.replace(f"*({meaning})*", f"[{word}]")
    for escape in reversed(list(re.finditer(r"\\(?=[<!])", without_code(text)))):
        text = text[: escape.start()] + text[escape.end() :]
    return "\n".join(line.rstrip() for line in text.split("\n"))


def _claims(note: Note) -> str:
    """The note's text at its own length, with spaces for its title and for whatever claims nothing."""
    text, plain = note.text, without_code(note.text)
    for match in [*filter(None, [TITLE.search(plain)]), *_NO_CLAIM.finditer(plain)]:
        text = text[: match.start()] + re.sub(r"[^\n]", " ", text[slice(*match.span())]) + text[match.end() :]
    return text

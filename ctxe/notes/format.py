"""A note's file, format 1: the question as a heading, the answer with links to lines, and a comment with their pins.

    # How is a cart priced?

    `total` adds the tax last [[cart.py:30-58]](../../shop/cart.py#L30-L58).

    <!-- ctxe note, format 1. ...
    shop/cart.py#L30-L58 5d41402abc4b 1+0 apply_discount
    -->

People edit these files, so all that is not a link or the comment is written back exactly as it was read.
"""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import quote, unquote

from ctxe.check.references import has_source_extension
from ctxe.query.spans import Span
from ctxe.records.citations import without_code
from ctxe.system.errors import CtxeError

FORMAT = 1
UNREADABLE = "NOTE_UNREADABLE"
FIRST_NUMBER = 10**15  # of a link. No number that someone types is taken for one.
NUMBERED = re.compile(r"\[(1[0-9]{15})\]")
TITLE = re.compile(r"^#{1,6}[ \t]+(.+?)[ \t#]*$|^(\S.*)\n=+[ \t]*$", re.MULTILINE)

_HEADER = f"<!-- ctxe note, format {FORMAT}. A digest of each link's lines, which `ctxe notes refresh` keeps."
_PINS = re.compile(r"<!-- ctxe note, format (?P<format>[0-9]{1,9})\b.*?(?:-->|\Z)", re.DOTALL)
_PIN = re.compile(r"^(\S+#L\S+) ([0-9a-f]{12}) ([0-9]{1,9})\+([0-9]{1,9})(?: (\w+))?[ \t]*$", re.MULTILINE)
_LINES = r"(?P<first>[0-9]{1,9})(?:C[0-9]+)?(?:-L?(?P<last>[0-9]{1,9})(?:C[0-9]+)?)?"
_LINK = re.compile(
    r"(?<!!)\[(?P<label>(?:[^\[\]]|\[[^\[\]\n]*\]){0,400}+)\]"
    rf"\(<?(?P<path>(?:[^#?:()<>\n]|\([^()\s]*\))++)(?:\?plain=1)?#L{_LINES}>?(?: \"[^\"\n]*\")?\)"
)
_TYPED = re.compile(rf"\[(?P<path>[^\s\[\]:@]+):{_LINES}\](?![(\]])")
_ONLY_A_PLACE = re.compile(r"[\[`]*(?:.*(?::|#L)[0-9]+(?:[-–]L?[0-9]+)?|\^?[0-9]*)[`\]]*")


@dataclass(frozen=True)
class Pin:
    """What a link's lines were when its sentence was last known to hold."""

    digest: str
    here: int  # how many times its file had these lines,
    elsewhere: int  # and the other files. Lines have only moved if no copy has been lost.
    word: str  # one of theirs, by which to find them in another file


@dataclass(frozen=True)
class Link:
    span: Span
    pin: Pin | None = None
    words: str = ""  # its label, where that is a part of the sentence
    written: str = ""  # as the file has it, for as long as it points at the same lines

    def moved_to(self, span: Span) -> "Link":
        return self if span == self.span else replace(self, span=span, written="")

    def markdown(self, note: str) -> str:
        """For the note at this path."""
        span = self.span
        name = re.sub(r"([\\\[\]<*]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", posixpath.basename(span.path))
        shows_lines = "?plain=1" if span.path.endswith((".md", ".mdx", ".rst")) else ""
        target = _target(span, shows_lines)
        label = self.words or f"[{name}:{_lines(span)}]"
        return self.written or f"[{label}]({'../' * note.count('/')}{target})"

    @property
    def place(self) -> str:
        return f"{self.span.path}:{_lines(self.span)}"

    def citation(self) -> str:
        """As a draft has it."""
        return f"{self.words} [{self.place}]".lstrip()


@dataclass(frozen=True)
class Note:
    path: str  # from the root
    title: str
    text: str  # the whole file, with each link to lines as its number in square brackets
    links: Mapping[int, Link]
    data: bytes = field(default=b"", repr=False)  # the file as it was read

    def with_links(self, links: Mapping[int, Link]) -> "Note":
        return replace(self, links={**self.links, **links})

    def numbered(self, text: str) -> tuple[str, dict[int, Link]]:
        """More text for this note, with numbers for its links, and those links."""
        return _numbered(text, self.path, {}, max(self.links, default=FIRST_NUMBER - 1) + 1)

    def markdown(self) -> str:
        links = [self.links[int(number)] for number in NUMBERED.findall(self.text)]
        text = NUMBERED.sub(lambda number: self.links[int(number[1])].markdown(self.path), self.text)
        if _PINS.search(text):
            return _PINS.sub(lambda _: _comment(links), text, count=1)
        return f"{text.rstrip()}\n\n{_comment(links)}\n" if any(link.pin for link in links) else text


def parse(path: str, text: str, data: bytes = b"") -> Note:
    comments = list(_PINS.finditer(text))
    if newer := [it["format"] for it in comments if int(it["format"]) > FORMAT]:
        raise CtxeError(UNREADABLE, f"It has format {newer[0]}, and this ctxe reads up to {FORMAT}. Upgrade ctxe.")
    if re.search(r"^<{7} .*^>{7} ", text, re.MULTILINE | re.DOTALL):
        raise CtxeError(UNREADABLE, "It has the marks of a merge conflict. Resolve that.")
    if any(not it[0].endswith("-->") for it in comments):
        raise CtxeError(UNREADABLE, "Its comment of digests is not closed. End it with `-->`.")
    if NUMBERED.search(text):
        raise CtxeError(UNREADABLE, "It has a number of 16 digits in square brackets. Write that another way.")
    if not (heading := TITLE.search(without_code(text))):
        raise CtxeError(UNREADABLE, "It has no title. Begin it with its question, as `# How does X work?`.")
    listed = (row for comment in comments for row in _PIN.findall(comment[0]))
    pins = {target: Pin(digest, int(here), int(elsewhere), word) for target, digest, here, elsewhere, word in listed}
    title = text[slice(*heading.span(heading.lastindex or 0))]
    return Note(path, title, *_numbered(text, path, pins, FIRST_NUMBER), data)


def _numbered(text: str, path: str, pins: Mapping[str, Pin], first_number: int) -> tuple[str, dict[int, Link]]:
    plain = without_code(text)
    typed = (it for it in _TYPED.finditer(plain) if has_source_extension(it["path"]) or "/" in it["path"])
    numbered, done, links = "", 0, dict[int, Link]()
    for match in sorted([*_LINK.finditer(plain), *typed], key=lambda it: it.start()):
        if match.start() < done:
            continue
        lines = int(match["first"]), int(match["last"] or match["first"])
        if match.re is _TYPED:
            link = Link(Span(match["path"], *lines))
        else:
            label, span = text[slice(*match.span("label"))], Span(_from_root(path, match["path"]), *lines)
            words = "" if _ONLY_A_PLACE.fullmatch(label) else label
            link = Link(span, pins.get(_target(span)), words, text[slice(*match.span())])
        links[number := first_number + len(links)] = link
        numbered, done = f"{numbered}{text[done : match.start()]}[{number}]", match.end()
    return numbered + text[done:], links


def _from_root(note: str, target: str) -> str:
    """A code host reads a leading slash as the root."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(note), unquote(target.strip()))).lstrip("/")


def _comment(links: Iterable[Link]) -> str:
    """A line for each link, sorted, so that two branches seldom change neighbouring lines for one reason."""
    rows: dict[str, str] = {}
    # Where two links to the same lines disagree, the one that was not just written is stale, and must stay so.
    for link in sorted(links, key=lambda link: bool(link.written)):
        if pin := link.pin:
            rows[_target(link.span)] = f"{pin.digest} {pin.here}+{pin.elsewhere} {pin.word}".rstrip()
    return "\n".join([_HEADER, *(f"{target} {row}" for target, row in sorted(rows.items())), "-->"])


def _target(span: Span, query: str = "") -> str:
    path = quote(span.path, errors="replace").replace("--", "-%2D")  # two hyphens may end a comment
    return f"{path}{query}#L{_lines(span).replace('-', '-L')}"


def _lines(span: Span) -> str:
    return f"{span.start_line}-{span.end_line}" if span.end_line != span.start_line else str(span.start_line)

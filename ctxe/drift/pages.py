"""Which files are prose about today's code, and their lines, each with what stands around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxe.store.rows import File

_PROSE = re.compile(r"(?i)\.(?:mdx?|mdc|markdown|rst|adoc)$|(?:^|/)(?:readme|\.\w+rules)$|(?:^|/)docs?/.*\.txt$")
_INSTRUCTIONS = re.compile(
    r"(?i)(?:^|/)(?:(?:agents?|claude|gemini|copilot-instructions|contributing|hacking)(?:\.local)?\.md|\.\w+rules)$"
    r"|\.mdc$|(?:^|/)\.\w+/(?:rules|instructions)/"
)
# These tell of other times, and are right to name what has gone or is yet to come.
_OTHER_TIMES = re.compile(
    r"(?i)(?:^|[/_.-])(?:change[-_]?logs?|changes|changesets?|history|news|releases?|whats[-_]?new|blog|posts|archived?|"
    r"versioned|upgrad\w+|migrat\w+|deprecat\w+|breaking|adrs?|decisions|rfcs?|proposals?|plans?|roadmap|todo|"
    r"licen[sc]es?|20[0-9]{2}-[0-9]{2}|v?[0-9]+\.[0-9]+)(?:[/_.-]|$)"
)
_SECTION_OF_OTHER_TIMES = re.compile(
    r"(?i)\b(?:change ?log|release notes|what.s new|breaking|migrat\w+ (?:from|to|guide)|upgrad\w+ (?:from|to)|"
    r"deprecated|removed|legacy|roadmap)\b|^\W*v?[0-9]+\.[0-9]+\.[0-9]+"
)
_WITHDRAWN = re.compile(r"(?i)\bthis \w+ (?:is|was|has been) (?:now )?(?:deprecated|removed|obsolete|no longer)")
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})[ \t{]*([\w-]*)")
_HEADING = re.compile(r"(#{1,6}|={1,6}) +(.+?)[ #]*$")
_UNDERLINE = re.compile(r"""([=~^"*#+-])\1{2,}\s*""")
_LITERAL_BLOCK = re.compile(r"\s*(?:\.\. (?:code-block|code|sourcecode|console)::\s*(\w*)\S*|(?!\.\. ).*::)\s*")
SILENCE = "no-drift"


@dataclass(frozen=True)
class Line:
    path: str
    number: int
    text: str
    block: str | None  # the language of the code block that it is in, which may be empty
    heading: str  # of its section
    before: str  # the line of prose above it. For a table's row, the table's first.

    @property
    def context(self) -> str:
        return self.text if self.text.lstrip().startswith(("|", "- ", "* ")) else f"{self.before} {self.text}"


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path) or _INSTRUCTIONS.search(path))


def is_about_today(file: File) -> bool:
    is_ours = file.attribute not in ("vendored", "generated", "test", "example") or file.path.endswith("README.md")
    return is_prose(file.path) and is_ours and file.attribute != "vendored" and not _OTHER_TIMES.search(file.path)


def gives_instructions(path: str) -> bool:
    """Whether it tells someone how to work in this repository. A manual also speaks of its readers' own files."""
    return bool(_INSTRUCTIONS.search(path))


def lines_of(path: str, texts: list[str]) -> Iterator[Line]:
    """Without comments, what is struck out, the sections about other times, and what is marked no-drift."""
    heading, before, skipped_level, in_comment = "", "", 0, False
    for number, (text, block) in enumerate(zip(texts, blocks_of(path, texts), strict=True), 1):
        if block is None and (found := _heading(texts, number - 1)):
            level, heading = found
            skipped_level = _skipped_level(skipped_level, level, heading, " ".join(texts[number : number + 4]))
        if re.fullmatch(rf"\W*{SILENCE}\W*", text):
            skipped_level = skipped_level or 7  # up to the next heading
        was_in_comment = in_comment
        if block is None and (in_comment or "<!--" in text):
            in_comment = "-->" not in text.rpartition("<!--")[2]
        if text.strip() and not (skipped_level or was_in_comment or SILENCE in text):
            yield Line(
                path, number, re.sub(r"<!--.*?(?:-->|$)|~~[^~]+~~|<(del|s)>.*?</\1>", "", text), block, heading, before
            )
        is_in_a_table = number > 1 and all(it.lstrip().startswith("|") for it in texts[number - 2 : number])
        if block is None and text.strip() and not is_in_a_table and not _FENCE.match(text):
            before = text


def _skipped_level(so_far: int, level: int, heading: str, opening: str) -> int:
    """Of the section that is being passed over once this heading has come. 0 for none."""
    if 0 < so_far < level:
        return so_far
    return level if _SECTION_OF_OTHER_TIMES.search(heading) or _WITHDRAWN.search(opening) else 0


def blocks_of(path: str, texts: list[str]) -> list[str | None]:
    """For each line, the language of its code block."""
    return list(_indented(texts) if path.endswith((".rst", ".txt")) else _fenced(texts))


def _fenced(texts: list[str]) -> Iterator[str | None]:
    fence, language = "", ""
    for text in texts:
        match = _FENCE.match(text)
        if match and not fence and "`" not in text[match.end() :]:
            fence, language = match[1], match[2].lower()
            yield None
        elif match and fence and match[1].startswith(fence) and not match[2]:
            fence = ""
            yield None
        else:
            yield language if fence else None


def _indented(texts: list[str]) -> Iterator[str | None]:
    margin, language = -1, ""
    for text in texts:
        indent = len(text) - len(text.lstrip())
        if margin >= 0 and (indent > margin or not text.strip()):
            yield language
            continue
        opening = _LITERAL_BLOCK.fullmatch(text) if "::" in text else None
        margin, language = (indent, (opening[1] or "").lower()) if opening else (-1, "")
        yield None


def _heading(texts: list[str], at: int) -> tuple[int, str] | None:
    if marked := _HEADING.match(texts[at]):
        return len(marked[1]), marked[2]
    rule = _UNDERLINE.fullmatch(texts[at + 1]) if texts[at].strip() and at + 1 < len(texts) else None
    return ("=-".find(rule[1]) + 1 or 3, texts[at].strip()) if rule else None


def headings_of(path: str, texts: list[str]) -> list[str]:
    found = (_heading(texts, at) for at, block in enumerate(blocks_of(path, texts)) if block is None)
    return [heading for _, heading in filter(None, found)]

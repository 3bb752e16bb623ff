"""The headings of Markdown and reStructuredText."""

import re
from collections.abc import Sequence

from ctxe.syntax.parsing import Syntax

_ATX = re.compile(r" {0,3}#{1,6}[ \t]+(\S.*)")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_SETEXT = re.compile(r" {0,3}(?:={2,}|-{2,})\s*")
_ADORNMENT = re.compile(r"""([=\-~^"'`#*+_:.])\1{2,}\s*""")


def _markdown(lines: Sequence[str]) -> list[tuple[int, str]]:
    found, fence = [], ""
    for at, line in enumerate(lines):
        mark = _FENCE.match(line)
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif mark:
            fence = mark[1]
        elif title := _ATX.match(line):
            found.append((at + 1, title[1].rstrip("# \t")))
        elif _opens_a_block(lines, at) and at + 1 < len(lines) and _SETEXT.fullmatch(lines[at + 1]):
            found.append((at + 1, line))
    return found


def _rst(lines: Sequence[str]) -> list[tuple[int, str]]:
    found = []
    for at in range(1, len(lines)):
        title = lines[at - 1].strip()
        if _ADORNMENT.fullmatch(lines[at]) and 0 < len(title) <= len(lines[at]) and not _ADORNMENT.fullmatch(title):
            top = at - 2 if at > 1 and lines[at - 2] == lines[at] else at - 1
            if _opens_a_block(lines, top):
                found.append((top + 1, title))
    return found


def _opens_a_block(lines: Sequence[str], at: int) -> bool:
    return bool(lines[at].strip()) and (at == 0 or not lines[at - 1].strip())


MARKDOWN = Syntax(headings=_markdown)
RST = TEXT = Syntax(headings=_rst)  # many projects keep reST in .txt files

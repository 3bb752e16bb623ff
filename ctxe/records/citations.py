"""Finding the citations in an answer. Everything that reads or shows one goes through this parser."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass

_ID = r"#?[0-9]{1,18}(?::L?[0-9]+(?:-L?[0-9]+)?)?"
_CODE = re.compile(
    r"^[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:\n[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<!`)(?P<ticks>`+)(?!`)[^\n]+?(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE | re.DOTALL,
)
# A bracket that touches a name is a subscript, even outside a code span.
_BRACKET = re.compile(
    rf"(?<=[A-Za-z0-9_])(?:\(\))?(?:\[[^\[\]\n]*\])+|\[ ?(?P<ids>{_ID}(?: ?[,;，、] ?{_ID})*) ?\]",
)


@dataclass(frozen=True)
class Citation:
    start: int
    end: int
    ids: tuple[int, ...]


def code_spans(text: str) -> list[tuple[int, int]]:
    """Where the fenced blocks and the inline code are."""
    return [match.span() for match in _CODE.finditer(text)]


def without_code(text: str) -> str:
    """text at its own length, with every character of code replaced by a backtick."""
    return _CODE.sub(lambda match: "`" * len(match[0]), text)


def inert(text: str) -> str:
    """Markdown whose tags and images are text, so that showing it loads and runs nothing."""
    live = {match.end() - 1 for match in re.finditer(r"(?<!\\)(?:\\\\)*(?:<|!(?=\[))", without_code(text))}
    return "".join(f"\\{character}" if at in live else character for at, character in enumerate(text))


def citations(text: str) -> list[Citation]:
    return [
        Citation(
            *match.span(), tuple(int(number) for number in re.findall(r"(?:^|[,;，、]) ?#?([0-9]+)", match["ids"]))
        )
        for match in _BRACKET.finditer(without_code(text))
        if match["ids"]
    ]


def cited_ids(text: str) -> list[int]:
    """Each cited ID once, in order."""
    return list(dict.fromkeys(chunk_id for citation in citations(text) for chunk_id in citation.ids))


def rewrite(text: str, render: Callable[[int], str]) -> str:
    """text with each cited ID replaced. A citation that becomes empty takes the space before it along."""
    pieces, done = [], 0
    for citation in citations(text):
        before, new = text[done : citation.start], "".join(map(render, citation.ids))
        joined_to_next = text[citation.end : citation.end + 1] == "["
        pieces += [before if new or joined_to_next else before.removesuffix(" "), new]
        done = citation.end
    return "".join(pieces) + text[done:]


def keep_only(text: str, valid: Container[int]) -> str:
    """text with its valid citations spelt [412], and no others."""
    # Removing one can close up the text around it into another.
    while (cleaned := rewrite(text, lambda chunk_id: f"[{chunk_id}]" if chunk_id in valid else "")) != text:
        text = cleaned
    return text

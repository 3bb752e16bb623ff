"""What a line of prose names: names, variables, flags, paths, links, targets, routes and defaults."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ctxe.check.references import has_source_extension
from ctxe.drift.pages import Line

Kind = Literal["name", "variable", "flag", "path", "link", "target", "route", "default"]
LONGEST_LINE = 2000

_SHELLS = ("", "sh", "bash", "shell", "zsh", "console", "terminal", "shell-session", "powershell", "text")
_SPAN = re.compile(r"(?<!`)(`{1,2})(?!`)(.+?)(?<!`)\1(?!`)")
_LINK = re.compile(
    r"\]\(<?((?:[^()\s<>]|\([^()\s]*\))+)>?(?: \"[^\"]*\")?\)|^ {0,3}\[[^\]^]+\]: +<?([^\s<>]+)"
    r"|\b(?:href|src)=\"([^\"{}]+)\"|^\s*\.\. (?:include|literalinclude|image|figure):: +(\S+)"
    r"|(?<![(\"])(https://[^\s<>()`\"]+/(?:blob|tree)/[^\s<>()`\"]*\w)"
)
_URL = re.compile(r"\w+://\S+|\]\([^()]*\)")
_VARIABLE = re.compile(r"(?<![\w/.-])[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+(?![\w/*-]|\.\w)")
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9]+(?:-[a-z0-9]+)*(?![\w*-])")
_TARGET = re.compile(
    r"(?:^|[;&|] *|^[$>] +)(?:\w+=\S+ +)*(?P<tool>make|just|(?:npm|pnpm|yarn|bun|composer) run(?:-script)?|pnpm|yarn)"
    r" +(?:-j\S* +)?(?P<target>[a-zA-Z][\w:.-]*\w)(?![\w:./<{*=-])"
)
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) +`?(/[\w/{}<>:.-]*)|(?<![\w/.])(/api/[\w/{}<>:.-]+)")
_PATH = re.compile(r"(?:\.{1,2}/|/)?(?:[\w@.\[\]()+-]+/)*[\w@.\[\]()+-]+/?")
_BARE_PATH = re.compile(r"(?<![^\s(*\"'=|])(?:\./)?(?:[\w.-]+/)+[\w.-]*\w(?![\w/*<{$-])")
_NAME = re.compile(r"[@$.&]?(\w+(?:(?:\.|::|->|#|\\)\$?\w+)*)(?:\(.*\)|<.*>|[!?:]| ?[=:] ?\S+)?")
_VALUE = r"`{1,2}[^`]+`{1,2}|\"[^\"]*\"|[0-9][0-9,]*(?:\.[0-9]+)?(?: ?[A-Za-z]+)?|(?i:true|false)\b"
_DEFAULT = re.compile(
    rf"(?i:\bdefault(?:s to|ing to| value is| value:| is|s? ?[:=])?)[*_]* +(?P<after>{_VALUE})"
    rf"|\b(?:is|to) (?P<before>{_VALUE}) by default"
)
_HEDGED = re.compile(r"\b(?:if|when|unless|otherwise|except|for \w+ (?:and|or))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    kind: Kind
    text: str
    line: Line
    detail: str = ""  # a target's tool, or a default's value


def mentions_in(line: Line) -> list[Mention]:
    text = line.text[:LONGEST_LINE]
    if line.block is not None:
        found = [*_anywhere(text), *(_in_a_command(text.strip()) if line.block in _SHELLS else ())]
    else:
        spans = [match[2].strip() for match in _SPAN.finditer(text)]
        plain = _SPAN.sub(" ", text)
        found = [it for span in spans for it in _in_a_span(span)] + list(_anywhere(text))
        found += [("link", "".join(groups), "") for groups in _LINK.findall(plain)]
        found += [("path", path, "") for path in _bare_paths(plain) if has_source_extension(path)]
        found += _defaults(line, text)
        found = [
            it for it in found if it[0] != "path" or ("link", it[1], "") not in found
        ]  # a link that shows its address
    return [Mention(kind, what, line, detail) for kind, what, detail in dict.fromkeys(found)]


Found = tuple[Kind, str, str]


def _anywhere(text: str) -> Iterator[Found]:
    text = _URL.sub(" ", text)
    if "/" in text:
        yield from (("route", "".join(groups).rstrip(".:"), "") for groups in _ROUTE.findall(text))
    if "_" in text:
        yield from (("variable", name, "") for name in _VARIABLE.findall(text))
    if "--" in text:
        yield from (("flag", flag, "") for flag in _FLAG.findall(text))


def _in_a_command(text: str) -> Iterator[Found]:
    yield from (("target", match["target"], match["tool"]) for match in _TARGET.finditer(text))
    yield from (("path", path, "") for path in _bare_paths(text))


def _bare_paths(text: str) -> list[str]:
    return _BARE_PATH.findall(_URL.sub(" ", text)) if "/" in text else []


def _in_a_span(span: str) -> Iterator[Found]:
    place = re.sub(r":[0-9]+(?:-[0-9]+)?$|::?[\w.:]+$", "", span)
    if _PATH.fullmatch(place) and ("/" in place or has_source_extension(place)):
        yield ("route", place, "") if re.fullmatch(r"/[^.]*", place) else ("path", place, "")
    elif " " in span:
        yield from _in_a_command(span)
    if (
        (name := _NAME.fullmatch(span.lstrip("~")))
        and not _VARIABLE.fullmatch(name[1])
        and not has_source_extension(name[1])
    ):
        yield "name", name[1], ""


def _defaults(line: Line, text: str) -> list[Found]:
    """A sentence gives one, or a table's column, or a line below a heading that is the name."""
    if "default" not in f"{text}{line.before}".lower():
        return []
    if text.lstrip().startswith("|") and (found := _in_a_table(text, line.before)):
        return found
    found = []
    for match in _DEFAULT.finditer(text):
        head, tail = text[: match.start()], re.split(r"[.;)|] |$", text[match.end() :])[0]
        sentence = re.split(r"[.;] ", head)[-1]
        names = _names(sentence) or _names(head)[:1] or _names(line.heading) or re.findall(r"^\w+_\w+$", line.heading)
        if (
            len(names) == 1
            and not _HEDGED.search(sentence + tail)
            and not re.match(r"\s*(?:[-+*/x×]|or\b|and\b)", tail)
        ):
            found.append(("default", names[0], (match["after"] or match["before"]).strip("`")))
    return found


def _in_a_table(row: str, head: str) -> list[Found]:
    cells, titles = ([cell.strip(" *") for cell in it.strip().strip("|").split("|")] for it in (row, head))
    column = next((at for at, title in enumerate(titles) if title.lower() in ("default", "default value")), 0)
    if not column or len(cells) != len(titles) or not re.fullmatch(_VALUE, cells[column]):
        return []
    return [("default", name, cells[column].strip("`")) for name in _names(cells[0])[:1]]


def _names(text: str) -> list[str]:
    spans = (re.match(r"[A-Za-z_][\w.]*(?==|$)", match[2]) for match in _SPAN.finditer(text))
    return list(dict.fromkeys([*(span[0] for span in spans if span), *_VARIABLE.findall(text)]))

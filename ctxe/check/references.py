"""Reading all the ways in which a model cites: an ID, a file's lines, a search that finds nothing, and so on."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ctxe.languages import language_of
from ctxe.records.citations import code_spans, without_code

Ranges = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class ChunkId:
    chunk_id: int
    ranges: Ranges = ()  # none means all of it


@dataclass(frozen=True)
class Place:
    path: str  # as written: it may be only the end of a path
    ranges: Ranges

    def __str__(self) -> str:
        return f"{self.path}:{_lines(self.ranges)}"


@dataclass(frozen=True)
class Elsewhere:
    """A commit, or code that is not in the working tree."""

    target: str  # "commit REVISION", "package:NAME" or "path@REVISION", each as read_code takes it

    def __str__(self) -> str:
        return self.target


@dataclass(frozen=True)
class Search:
    pattern: str  # empty for a bare [absent]
    path: str = ""


@dataclass(frozen=True)
class Mark:
    """What a writer says of a sentence: one of MARKS, or the part of the question that it begins, such as P2."""

    word: str


# [open]: it could not be found out. [new]: its code is an example, or is yet to be written. [calc]: its numbers are
# worked out from the cited ones. [run]: it says how a run would settle the matter.
MARKS = {"open": "not established", "new": "not in the code", "calc": "calculated", "run": "needs a run"}
Reference = ChunkId | Place | Elsewhere | Search | Mark

_NUMBER = r"[0-9]{1,18}(?![0-9])"
_RANGE = rf"L?({_NUMBER})(?::[0-9]+)?(?:(?: ?[-–—] ?| to |\.\.)L?({_NUMBER})(?::[0-9]+)?)?"
_LINES = rf"(?P<lines>{_RANGE}(?:,{_RANGE})*)"
# A folder may be named [id] or (group), as web frameworks do.
_PATH = (
    r"(?P<path>(?:[A-Za-z]:(?=[\\/]))?"
    r"(?:[\w@+$~./\\-]|\[\[?[\w.]+\]\]?(?=[/.])|\([\w.-]+\)(?=/)){1,300}+)"
)
_TO_LINES = r"(?::|#|†|`?,? \(?(?:(?:at|on) )?(?:[Ll]ines? |(?=L[0-9]))|\((?=[0-9]+\)))"
_LABEL = r"(?:chunks?|ids?|sources?|refs?|references?|evidence|cite|citations?|see)(?:[ _]id)?[ :=#_-]{0,3}"

_PLACE = re.compile(rf"{_PATH}{_TO_LINES} ?{_LINES}\)?")
_FOOTNOTE = re.compile(r"^(?:[-*] )?(?P<mark>\[\^?\w{1,20}\]):? +(?P<places>[^\n]+?)\.? *(?:\n|$)", re.MULTILINE)
_PERMALINK = re.compile(r"^(?:file://|https?://\S+?/(?:blob|src)/[^/]+/)")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LINES_FIRST = re.compile(rf"[Ll]ines? {_LINES} (?:of|in) `?{_PATH}`?")
_ID = re.compile(rf"(?P<label>{_LABEL})?[#^§]?(?P<id>{_NUMBER})(?:(?::|†|,? lines? | (?=L)){_LINES}|†\w+)?", re.I)
_MORE_LINES = re.compile(rf"(?::|lines? )?{_LINES}")
_SEPARATOR = re.compile(r" ?(?:[,;，、&]| and ) ?(?:and )?")

_IN_BRACKETS = r"(?:[^\[\]\n]|\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]){1,600}+"
_GROUP = re.compile(
    rf"\[\[(?P<double>[^\[\]\n]{{1,300}})\]\]"
    rf"|\[(?P<square>{_IN_BRACKETS})\](?:\((?P<link>(?:[^()\s]|\([^()\s]*\)){{1,600}}+)\))?"
    r"|[【［〔⟦](?P<wide>[^【】［］〔〕⟦⟧\n]{1,600})[】］〕⟧]"
    r"|<(?P<tag>cite|sup|ref)>\[?(?P<tagged>[^<>\n]{1,300}?)\]?</(?P=tag)>"
    r"|[(（](?P<round>(?:[^()（）\n]|\([^()\n]*\)){1,600}+)[)）]"
    r"|\\\[(?P<escaped>[^\[\]\n]{1,300})\\\]|(?<![0-9⁰¹²³⁴-⁹])(?P<raised>[⁰¹²³⁴-⁹]{2,})"
    rf"|\b(?P<spelt>[Cc]hunk (?:ID )?#?{_NUMBER})"
)
_IN_PROSE = (
    re.compile(rf"\b[Ll]ines? {_LINES} (?:of|in) `?{_PATH}`?"),
    re.compile(rf"(?<![\w@+$~./\\:-])`?{_PATH}{_TO_LINES}{_LINES}`?"),
)
_ABSENT = re.compile(r"absent(?:[:：] ?(?P<pattern>.*?)(?: in `?(?P<path>[^\s`|]+)`?)?)? ?", re.IGNORECASE)
_COMMIT = re.compile(r"(?i:commit:? ?)(?P<named>[\w./~^-]{1,100})|(?=.*[a-f])(?=.*[0-9])[0-9a-f]{7,40}")
_ELSEWHERE = re.compile(r"package:[^\s\[\]]{1,300}|[^\s:@\[\]]{1,300}\.\w+@[\w./~^-]{1,100}(?::[\w.-]+)?")


def spelling(reference: Reference) -> str:
    """A reference as a writer would be told to write it."""
    match reference:
        case ChunkId(chunk_id, ranges):
            return f"[{chunk_id}:{_lines(ranges)}]" if ranges else f"[{chunk_id}]"
        case Search(pattern, path):
            return f"[absent{': ' * bool(pattern)}{pattern}{' in ' * bool(path)}{path}]"
        case Mark(word):
            return f"[{word}]"
    return f"[{reference}]"


def read_references(text: str, is_file: Callable[[str, str], bool]) -> tuple[str, dict[int, Reference]]:
    """text with each reference written as its number in square brackets, and the references by number.

    A place that is part of a sentence keeps its words. is_file is given such a place's path and its whole spelling, and
    tells it from the likes of example.com:443.
    """
    text = _without_footnotes(text)
    code = code_spans(text)
    found = _bracketed(text, code)
    for pattern in _IN_PROSE:
        for match in pattern.finditer(text):
            start, end = match.span()
            path = match["path"].rstrip(".")
            if pattern is _IN_PROSE[0] and not match[0].endswith("`"):
                end = match.start("path") + len(path)
            elif text.startswith(")", end) and match[0].count("(") > match[0].count(")"):
                end += 1
            cuts_code = any(low < start < high or low < end < high for low, high in code)
            taken = any(low < end and start < high for low, high, _, _ in found)
            if not cuts_code and not taken and is_file(path, match[0].strip("`")):
                found.append((start, end, text[start:end], [Place(path, _ranges(match["lines"]))]))
    written, done = "", 0
    references: dict[int, Reference] = {}
    for start, end, kept, group in sorted(found, key=lambda entry: entry[0]):
        written += text[done:start] + kept
        if (kept and group) or re.search(r"[A-Za-z0-9_](?:\(\))?(?:\[[^\[\]]*\])*$", written[-80:]):
            written += " "  # or it would read as a subscript
        for reference in group:
            written += f"[{len(references)}]"
            references[len(references)] = reference
        done = end
    return written + text[done:], references


def _without_footnotes(text: str) -> str:
    """With a line such as "[^1]: cart.py:30" below, [^1] stands for that place and not for chunk 1."""
    notes, hidden = {}, without_code(text)
    for match in reversed(list(_FOOTNOTE.finditer(text))):
        listed = _listed(match["places"].strip("[]"), needs_label=True)
        if listed and hidden.startswith(match["mark"], match.start("mark")) and hidden.count(match["mark"]) > 1:
            notes[match["mark"]] = f"[{match['places'].strip('[]')}]"
            text = text[: match.start()] + text[match.end() :]
    for match in reversed(list(re.finditer(r"\[\^?\w{1,20}\]", without_code(text)))):
        text = text[: match.start()] + notes.get(match[0], match[0]) + text[match.end() :]
    if notes:  # their heading is left with nothing below it
        text = re.sub(r"\n[#* ]*(?:Sources|References|Citations)[:* ]*\s*$", "", text, flags=re.IGNORECASE)
    return text


def _bracketed(text: str, code: list[tuple[int, int]]) -> list[tuple[int, int, str, list[Reference]]]:
    """Each bracket that holds only references: where it is, what of it stays, and the references."""
    found: list[tuple[int, int, str, list[Reference]]] = []
    position = 0
    while match := _GROUP.search(text, position):
        start, end = match.span()
        position = start + 1
        if any(low <= start < high for low, high in code):
            continue
        inner = next(text for name, text in match.groupdict().items() if text and name not in ("link", "tag"))
        inner = inner.translate(_SUPERSCRIPTS) if match["raised"] else inner
        references, kept = _listed(inner, needs_label=bool(match["round"])), ""
        if match["link"] and not references:
            references, kept = _listed(_PERMALINK.sub("", match["link"]), needs_label=True), inner
        elif match["spelt"]:
            kept = inner.split()[0]
        if match["square"] and references[1:] and ChunkId(0) in references:  # no ID is 0, so it is a list of numbers
            found.append((start, end, f"`{match[0]}`", []))
            position = end
        elif references and not _is_subscript(text, match, references):
            found.append((start, end, kept, references))
            position = end
    return found


def _is_subscript(text: str, match: re.Match[str], references: list[Reference]) -> bool:
    """items[0] is code. But in "it retries[412]." the bracket ends the sentence, and an index is seldom that high."""
    if not match["square"] or not match["square"].isdigit():
        return False
    if not re.search(r"[A-Za-z0-9_](?:\(\))?(?:\[[^\[\]\n]*\])*$", text[max(0, match.start() - 80) : match.start()]):
        return False
    ends_sentence = re.match(r"(?:\[[0-9]+\])*(?:[.;:!?](?:\s|$)|\n|$)", text[match.end() :])
    return not ends_sentence or references[0] in (ChunkId(0), ChunkId(1))


def _listed(inner: str, *, needs_label: bool) -> list[Reference]:
    """The references that a bracket lists, or none if it holds anything else. A number in round ones is no ID."""
    inner = inner.strip()
    if not needs_label and (others := _of_another_kind(inner)):
        return others
    inner = re.sub(r"^(?:(?:[Ss]ee|[Ss]ource|cf\.):? |F:(?![\\/])|\^)", "", inner.replace("`", ""))
    references: list[Reference] = []
    position = 0
    while True:
        last = references[-1] if references else None
        place = _LINES_FIRST.match(inner, position) or _PLACE.match(inner, position)
        if place and _could_be_path(place["path"], unbracketed=needs_label):
            references.append(Place(place["path"], _ranges(place["lines"])))
            position = place.end()
        elif isinstance(last, Place) and (more := _MORE_LINES.match(inner, position)):
            references.append(Place(last.path, _ranges(more["lines"])))
            position = more.end()
        elif (chunk := _ID.match(inner, position)) and (chunk["label"] or references or not needs_label):
            references.append(ChunkId(int(chunk["id"]), _ranges(chunk["lines"] or "")))
            position = chunk.end()
        else:
            return [] if needs_label or references else _place_with_spaces(inner)
        if position == len(inner):
            return references
        if not (separator := _SEPARATOR.match(inner, position)):
            return [] if needs_label else _place_with_spaces(inner)
        position = separator.end()


def _of_another_kind(inner: str) -> list[Reference]:
    """A search, a mark, or something outside the working tree."""
    if absent := _ABSENT.fullmatch(inner):
        return [Search((absent["pattern"] or "").replace("`", "").strip("\"'“” "), absent["path"] or "")]
    if inner.lower() in MARKS:
        return [Mark(inner.lower())]
    if re.fullmatch(r"P[0-9]{1,2}(?:, ?P[0-9]{1,2})*", inner):
        return [Mark(part.strip()) for part in inner.split(",")]
    if commit := _COMMIT.fullmatch(inner.replace("`", "")):
        return [Elsewhere(f"commit {commit['named'] or commit[0]}")]
    if _ELSEWHERE.fullmatch(target := inner.replace("`", "").replace("package: ", "package:")):
        return [Elsewhere(target)]
    return []


def _could_be_path(path: str, *, unbracketed: bool) -> bool:
    """Round brackets are part of the prose, where a host and its port may stand."""
    if unbracketed:
        return has_source_extension(path)
    return bool(re.search(r"[^\W\d]", path)) and not re.fullmatch(_LABEL, path, re.IGNORECASE)


def _place_with_spaces(inner: str) -> list[Reference]:
    if match := re.fullmatch(rf"(?P<path>[^:]+\.\w+):{_LINES}", inner):
        return [Place(match["path"], _ranges(match["lines"]))]
    return []


def has_source_extension(path: str) -> bool:
    return "." in path and (language_of(path, "") != "text" or path.endswith(".txt"))


def _ranges(lines: str) -> Ranges:
    return tuple((int(start), int(end or start)) for start, end in re.findall(_RANGE, lines))


def _lines(ranges: Ranges) -> str:
    return ",".join(f"{start}-{end}" if start != end else str(start) for start, end in ranges)

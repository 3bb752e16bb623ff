"""Cutting an answer into sentences, and working out which citations stand for each."""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise

from ctxe.records.citations import cited_ids, rewrite, without_code

_CITED = r"(?: ?\[[0-9]+\])"
_SENTENCE_END = re.compile(
    rf"(?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][*_)\"”]*(?!{_CITED}+\.){_CITED}*(?=\s|$)|[。！？]{_CITED}*)"
)
_QUOTATION = re.compile(r'(?<!\w)["“](?=\S)[^"“”\n]{2,200}["”](?!\w)')
_ITEM = re.compile(r"[ \t]*(?:[-*+•]|[0-9]{1,3}[.)])[ \t]")
_OWN_LINE = re.compile(r"[ \t]*(?:#{1,6} |\|)")  # a heading or a table's row
_TABLE_RULE = re.compile(r"[ \t]*\|?[ :]*-{3,}[-|: ]*\s*")
LABEL_WORDS = 6


@dataclass(frozen=True)
class Sentence:
    text: str
    own: list[int]  # the citations in it
    cover: list[int]  # those, or else the nearest ones that stand for it
    is_claim: bool  # not a heading, a label or the lead-in to a list


def sentences(text: str, ignoring: Container[int] = ()) -> list[Sentence]:
    """Pieces that join up to text. The numbers in ignoring are no citations.

    A sentence with no citation is covered by the nearest ones in its paragraph or list item. A lead-in is covered by
    what follows it, a list item by its lead-in, and a code block by the text on either side.
    """

    def citations_of(piece: str) -> list[int]:
        return [number for number in cited_ids(piece) if number not in ignoring]

    paragraphs = _paragraphs(text)
    cited = [citations_of(paragraph) for paragraph in paragraphs]
    found = []
    for at, paragraph in enumerate(paragraphs):
        following = paragraphs[at + 1] if at + 1 < len(paragraphs) else ""
        leads_in = bool(following) and _leads_in(paragraph, following)
        if is_block(paragraph):
            around = [number for numbers in cited[max(0, at - 1) : at + 2] for number in numbers]
        else:
            around = _of_lead_in(paragraphs, cited, at)
        if leads_in:
            around += [number for numbers in cited[at + 1 :] for number in numbers]
        pieces = _split(paragraph)
        own = [citations_of(piece) for piece in pieces]
        for number, piece in enumerate(pieces):
            after = next((numbers for numbers in own[number:] if numbers), [])
            before = next((numbers for numbers in reversed(own[:number]) if numbers), [])
            is_claim = not (leads_in and number == len(pieces) - 1) and not _is_label(piece)
            found.append(Sentence(piece, own[number], own[number] or [*after, *before, *around], is_claim))
    return found


def whole_sentences(text: str) -> str:
    """text without the sentence in which it was cut off."""
    return "".join(sentence.text for sentence in sentences(text)[:-1]).strip() or text


def is_block(text: str) -> bool:
    return text.lstrip().startswith(("```", "~~~")) and "\n" in text.strip()


def prose(text: str) -> str:
    """A sentence without its citations and its list marker."""
    if marker := _ITEM.match(text):
        text = text[marker.end() :]
    return rewrite(text, lambda number: "").strip()


def with_words(sentence: str, words: str) -> str:
    """Other words in a sentence's place, after its list marker and before its line breaks."""
    marker, after = _ITEM.match(sentence), sentence[len(sentence.rstrip()) :]
    before = marker[0] if marker else sentence[: len(sentence) - len(sentence.lstrip())]
    if not words:
        return ("" if after else before) if marker else after
    own_marker = _ITEM.match(words)
    return before + words[own_marker.end() if own_marker else 0 :] + after


def with_citations(sentence: str, citations: str) -> str:
    """sentence with more citations, after its last one or else before its full stop."""
    if not citations:
        return sentence
    if is_block(sentence):
        return f"{sentence.rstrip()}\n{citations}{sentence[len(sentence.rstrip()) :]}"
    end = re.search(r"(?:[.!?:。！？]|\s*\|)?\s*$", sentence)
    assert end
    body = sentence[: end.start()]
    return f"{body}{'' if body.endswith(']') else ' '}{citations}{end[0]}"


def _paragraphs(text: str) -> list[str]:
    """Paragraphs, list items, headings, table rows and code blocks, each with the blank lines after it."""
    found: list[str] = []
    for match in re.finditer(r"[^\n]+(?:\n(?:[ \t]*\n)*)?|\n+", without_code(text)):
        line, last = text[match.start() : match.end()], found[-1] if found else ""
        starts_anew = _ITEM.match(line) or _OWN_LINE.match(line) or is_block(line)
        has_ended = not last or re.search(r"\n\s*\n$", last) or _OWN_LINE.match(last) or is_block(last)
        if starts_anew or has_ended:
            found.append(line)
        else:
            found[-1] += line
    return found


def _split(paragraph: str) -> list[str]:
    marker = _ITEM.match(paragraph)
    plain = without_code(paragraph)
    quotations = [match.span() for match in _QUOTATION.finditer(plain)]
    ends = [match.end() for match in _SENTENCE_END.finditer(plain, marker.end() if marker else 0)]
    ends = [end for end in ends if not any(low < end < high for low, high in quotations)]
    pieces: list[str] = []
    for low, high in pairwise([0, *ends, len(paragraph)]):
        if pieces and not paragraph[low:high].strip(" .\t\r\n"):
            pieces[-1] += paragraph[low:high]
        elif low < high:
            pieces.append(paragraph[low:high])
    return pieces


def _leads_in(paragraph: str, following: str) -> bool:
    words = prose(paragraph)
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*", words)
    heads_table = words.startswith("|") and _TABLE_RULE.fullmatch(following)
    if words.rstrip("*_ ").endswith((":", "：")) or words.startswith("#") or heads_table:
        return True
    return bool(is_bold and (_ITEM.match(following) or len(words.split()) <= LABEL_WORDS))


def _of_lead_in(paragraphs: list[str], cited: list[list[int]], at: int) -> list[int]:
    """The citations of the paragraph that opens the list in which this is an item."""
    if not _ITEM.match(paragraphs[at]):
        return []
    for earlier in reversed(range(at)):
        is_item = _ITEM.match(paragraphs[earlier])
        if is_item and _indent(paragraphs[earlier]) >= _indent(paragraphs[at]):
            continue
        if is_item or _leads_in(paragraphs[earlier], paragraphs[earlier + 1]):
            return list(cited[earlier])
        break
    return []


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip(" \t"))


def _is_label(sentence: str) -> bool:
    """Too short to be a claim, such as "No.", a rule or a bold label. Scripts with no spaces count by the letter."""
    words = prose(sentence)
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*[.:]?", words)
    return len(re.findall(r"[\u3040-\u9fff]{1,3}|[^\W\d]+", words)) <= (LABEL_WORDS if is_bold else 2)

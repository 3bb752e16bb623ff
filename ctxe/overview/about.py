"""What a repository's README says that it is."""

import re
from collections.abc import Iterator

from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.overview.items import Item
from ctxe.system.terminal import one_line

_PARAGRAPH = re.compile(r"(?m)^(?:> ?| *<[pb].*?>|\*\*)?[A-Za-z].*(?:\n[\w(`].*)*")
_PICTURE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_MARKUP = re.compile(r"<[^<>]*>|[*>]|\[([^\[\]]*)\]\([^()]*\)")
_DEFINES = re.compile(r"(?!(?:This|It|There|Here)\b)(?:\S+ ){1,4}is (?:an?|the) ")
_ASKS_OR_LISTS = re.compile(r"^(?:Please|To|See|Visit|Check|Join|Read|If)\b|[•|·]|&bull;|[!?:]$")
_SECTION = re.compile(r"(?m)^##+ ")


def about(index: Index) -> list[Item]:
    """A sentence that says what something is, or else any statement. Only the first kind counts below the opening."""
    scope = index.workspace.scope
    for path in (it for it in index.files if re.fullmatch(r"(?i)readme(?:\.\w+)?", it.removeprefix(scope).lstrip("/"))):
        text = "\n".join(index.lines(path)[:80])
        opening = list(_first_sentences(_SECTION.split(text)[0]))
        likely = [it for it in opening if _DEFINES.match(it[1])]
        likely += [it for it in opening if not _ASKS_OR_LISTS.search(it[1])]
        likely += [it for it in _first_sentences(text) if _DEFINES.match(it[1])]
        if likely:
            line, sentence = likely[0]
            return [Item(one_line(gate.file_text(sentence, path), 240), "", path, line)]
    return []


def _first_sentences(text: str) -> Iterator[tuple[int, str]]:
    """Of each paragraph, with its line."""
    for paragraph in _PARAGRAPH.finditer(text):
        words = " ".join(_MARKUP.sub(r"\1", _PICTURE.sub("", paragraph[0])).split())
        sentence = re.split(r"(?<=\w\w[.!?]) ", words)[0]
        if len(sentence.split()) >= (3 if sentence.endswith(".") else 6):
            yield text.count("\n", 0, paragraph.start()) + 1, sentence

"""semantic_annotations: labels and categories written in comments."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from ctxe.analysis.metrics import parsed_file
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.syntax.complexity import comment_on
from ctxe.tools.base import BaseRequest, Call
from ctxe.tools.insight.shared import Limit, Report
from ctxe.tools.navigate.shared import Folder, Place

_MARK = re.compile(r"@(?:ctxe|lci):([\w-]+)(?:\[([^\]]*)\]|\(([^)]*)\)|[=:] ?([\w,./-]+))?")


class Request(BaseRequest, frozen=True, kw_only=True):
    """List code marked in comments with @ctxe:labels[a,b] or @ctxe:category[c]. @lci: works too."""

    label: Annotated[str | None, Meta(description="Only those with this label.")] = None
    category: Annotated[str | None, Meta(description="Only those in this category.")] = None
    path: Folder = None
    limit: Limit = 50


class Annotation(Place):
    marks: dict[str, list[str]]  # labels, category, and any other key


class Reply(Report, kw_only=True):
    total: int
    results: list[Annotation]
    labels: dict[str, int]
    categories: dict[str, int]


def run(request: Request, call: Call) -> Reply:
    found: dict[tuple[str, int], Annotation] = {}
    with open_index(call.workspace, call.settings, graph=True) as index:
        for place, key, values in _marks(index, index.checked_path(request.path)):
            own = found.setdefault(
                (place.path, place.line), Annotation(place.symbol, place.kind, place.path, place.line, {})
            )
            own.marks[key] = list(dict.fromkeys([*own.marks.get(key, ()), *values]))
    results = [
        each
        for each in found.values()
        if request.label in (None, *each.marks.get("labels", ()))
        if request.category in (None, *each.marks.get("category", ()))
    ]
    labels, categories = (
        dict(Counter(sorted(value for each in found.values() for value in each.marks.get(key, ()))).most_common(50))
        for key in ("labels", "category")
    )
    notices = (
        [] if found else ["No comment has an annotation. Write one such as @ctxe:labels[billing] above a function."]
    )
    return Reply(
        total=len(results), results=results[: request.limit], labels=labels, categories=categories, notices=notices
    )


def _marks(index: Index, path: str) -> Iterator[tuple[Place, str, list[str]]]:
    for match in index.grep("@(ctxe|lci):", path=path):
        if not (parsed := index.files[match.path].language in GRAMMARS and parsed_file(index, match.path)):
            continue
        symbol = index.graph.at(match.path, match.line)
        place = Place.of(symbol) if symbol else Place("", "file", match.path, match.line)
        for key, *written in _MARK.findall(comment_on(parsed, match.line)):
            values = [value.strip() for value in "".join(written).split(",") if value.strip()]
            yield (place, "labels" if key == "label" else key, values) if values else (place, "labels", [key])

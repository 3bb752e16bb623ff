"""Routes that nothing serves any more."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from ctxe.analysis.changes import Version
from ctxe.drift.mentions import Mention
from ctxe.drift.suspects import Suspect, Trace
from ctxe.drift.words import is_code
from ctxe.indexing.view import Index
from ctxe.query.grep import escaped

_LITERAL = re.compile(r"""["'`]\^?(/?[\w{}<>:$*.?+()\[\]\\=-]+(?:/[\w{}<>:$*.?+()\[\]\\=-]*)*)["'`]""")
_REGISTERS = re.compile(
    r"(?i)\b(?:get|post|put|patch|delete|route\w*|path|url|handle\w*|register|\w+mapping|http\w+)\b"
)


def lost_routes(index: Index, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    """A route is often written in pieces, so it is lost when one of its steps is in no path that the code has."""
    routes = [it for it in mentions if it.kind == "route" and "/path/to/" not in it.text]
    steps = {it: [step for step in it.text.split("/") if re.fullmatch(r"[a-zA-Z][\w.-]+", step)] for it in routes}
    known = _known(index, {step for own in steps.values() for step in own})
    served = cache(index.graph.entries_at)
    for mention, own in steps.items():
        step = next((it for it in reversed(own) if it not in known), "")
        if step and not served(mention.text):
            yield Suspect(mention, f"no route serves `{mention.text}`", trace=Trace(step, partial(_serves, step)))


def _known(index: Index, wanted: set[str]) -> set[str]:
    """The steps of today's routes, and those of these that a string in the code has."""
    if not wanted:
        return set()
    files = [file.path for file in index.files.values() if is_code(file.path, file.attribute)]
    paths = _LITERAL.findall("\n".join(index.texts(files, "|".join(map(escaped, wanted)))))
    return set(re.findall(r"[\w.-]+", " ".join([*paths, *(entry.label for entry in index.graph.entries())])))


def _serves(step: str, version: Version) -> bool:
    lines = (line for line in version.text.split("\n") if step in line and _REGISTERS.search(line))
    paths = (path for line in lines for path in _LITERAL.findall(line) if "/" in path)
    return any(step in re.findall(r"[\w.-]+", path) for path in paths)

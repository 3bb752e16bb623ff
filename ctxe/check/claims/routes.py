"""A route's method, and its handler."""

import re
from collections.abc import Iterator

from ctxe.check.claims.ground import Ground
from ctxe.check.claims.shape import NAME, VALUE, Finding, Shape, is_negated
from ctxe.graph.rows import Entry
from ctxe.query.calls import shortest_paths
from ctxe.syntax.definitions import CALLABLE_KINDS

_METHOD = r"(?-i:GET|POST|PUT|PATCH|DELETE)"
_PATH = r"/[\w/{}<>:*.-]*[\w}>*/]"
_HANDLED = r"(?:is (?:handled|served|implemented|answered) by|(?:is routed|is mapped|routes|maps|goes|is wired) to)"
_SERVES = r"(?:handles|serves|answers|is the handler (?:of|for)|is (?:registered|mounted|exposed) (?:at|for|as|on))"


def routes(shape: Shape, ground: Ground) -> Iterator[Finding]:
    if is_negated(shape.text):
        return
    route = rf"(?P<route>(?:(?:{_METHOD}|{NAME}|{VALUE})(?: requests?)?(?: (?:to|on|at|for))? )?(?:{VALUE}|{_PATH}))"
    before, after = (
        rf"(?:(?P<before>{NAME}) {_SERVES} (?:an? )?)?",
        rf"(?: (?:route|endpoint))?(?: {_HANDLED} (?P<after>{NAME}))?",
    )
    for match in shape.matches(before + route + after):
        written = shape.spelt(match["route"])
        if parts := re.search(rf"({_METHOD})\b.*?(?<= )({_PATH})$", written):
            handlers = shape.names(match["before"] or match["after"] or "")
            if finding := _route(ground, parts[1], parts[2], handlers[0] if handlers else ""):
                yield Finding(finding.outcome, finding.reason, match.span())


def is_a_route(ground: Ground, written: str) -> bool:
    """A route's whole path is often written nowhere, since its routers each have a piece."""
    if not re.fullmatch(rf"(?:{_METHOD} )?{_PATH}", written):
        return False
    return any(_is_at(entry, written) for entry in ground.index.graph.entries_at(written))


def _route(ground: Ground, method: str, path: str, handler: str) -> Finding | None:
    graph = ground.index.graph
    fitting = [entry for entry in graph.entries_at(f"{method} {path}") if _is_at(entry, path)]
    if not fitting:
        return _another_method(ground, method, path, handler)
    entry, serving = fitting[0], list(graph.symbols(it.handler for it in fitting).values())
    if not handler or not (named := ground.meanings(handler)):
        return None
    if any(symbol in named or symbol.parent in {it.id for it in named} for symbol in serving):
        is_sure = not entry.label.startswith("ANY")
        return Finding("proved", f"`{entry.label}` is registered at {entry.path}:{entry.line}") if is_sure else None
    handles_another = {it.handler for it in graph.entries()} & {it.id for it in named if it.kind in CALLABLE_KINDS}
    if not handles_another or any(shortest_paths(ground.index, it, named[0], limit=0)[1] for it in serving):
        return None
    return Finding("refuted", f"`{entry.label}` is handled by `{serving[0].qualified}`, at {entry.path}:{entry.line}")


def _another_method(ground: Ground, method: str, path: str, handler: str) -> Finding | None:
    # Only the route that is cited speaks against it: ctxe may not see another, and a request may go elsewhere.
    cited = [entry for entry in ground.index.graph.entries_at(path) if _is_at(entry, path) and _is_cited(entry, ground)]
    spelt = any(re.search(rf"\b{method}\b", it.text, re.IGNORECASE) for it in ground.cited)
    if cited and (not spelt or handler):
        return Finding("refuted", f"the route is `{cited[0].label}`, at {cited[0].path}:{cited[0].line}")
    return None


def _is_at(entry: Entry, path: str) -> bool:
    """A route that ends in a wildcard fits every path, and so says nothing of this one."""
    return "*" not in entry.label and entry.label.rstrip("/").count("/") >= path.rstrip("/").count("/")


def _is_cited(entry: Entry, ground: Ground) -> bool:
    handler = ground.index.graph.symbols([entry.handler]).get(entry.handler)
    return ground.cites(entry.path, entry.line) or bool(handler and ground.cites(handler.path, handler.line))

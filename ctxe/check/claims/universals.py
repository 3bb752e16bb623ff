""" "Only", "never" and "always", against the whole graph. Tests count only when the sentence speaks of them."""

import re
from collections.abc import Iterator

from ctxe.check import wording
from ctxe.check.claims.ground import Ground, last_word, place
from ctxe.check.claims.shape import ADVERBS, NAME, NAMES, Finding, Shape, has_a_condition, is_negated
from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.attributes import PRODUCTION
from ctxe.languages.parts import parse
from ctxe.query.occurrences import PROSE, unexplained
from ctxe.query.skipped import names_in_skipped
from ctxe.query.spans import Span
from ctxe.query.uses import CALLS, SURE, best_first, relatives, uses_of
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.guards import guards

_USES = r"(?:calls?|invokes?|uses?|references?|reads?|instantiates?|constructs?|throws?|raises?)"
_USED = r"(?:called|invoked|used|referenced|read|instantiated|constructed|thrown|raised)"
_USER = r"(?:callers?|users?|uses?|call sites?|references?|readers?)"
_ONLY = r"(?:only|solely|exclusively)(?: ever)?"
_BY = r"(?:by|from|in|inside|within)"
_IT = rf"(?P<it>{NAME})"
_WHO = r"(?P<who>[^;:,.()]+(?:, [^;:,.()]+,? (?:and|or) [^;:,.()]+)?)"
_THE_ONLY_USER = rf"the (?:only|sole) (?:{_USER} (?:of|to)|\w+(?: \w+)? (?:that|which|to) {_USES})"

_ONLY_USERS = (
    rf"{_IT} (?:is|are|gets) (?:{_ONLY} {_USED}(?: directly| once,?)?|{_USED} {_ONLY}) {_BY} {_WHO}",
    rf"{_IT} (?:is|are|gets) {_USED} {_BY} (?P<who>{NAMES}) (?:only|alone|and nowhere else|and nothing else)\b",
    rf"\bonly (?P<who>{NAMES}) (?:ever )?{_USES} {_IT}",
    rf"(?P<who>{NAMES}) (?:is|are) {_THE_ONLY_USER} {_IT}",
    rf"\b{_THE_ONLY_USER} {_IT} (?:is|are) (?:in )?{_WHO}",
    rf"{_IT}'s (?:only|sole) {_USER} (?:is|are) (?:in )?{_WHO}",
    rf"{_IT} has (?:a single|(?:only|exactly|just) one|one) {_USER}(?:[,:] (?P<who>{NAME}))?",
    rf"\b(?:nothing|no one|no code|no function) (?:but|except|other than|besides) (?P<who>{NAMES}) {_USES} {_IT}",
    rf"\b(?:nothing else|no other \w+(?: \w+)?) {_USES} {_IT}(?P<who>)",
    rf"{_IT} is (?:not|never) {_USED} (?:anywhere else|elsewhere|(?:from )?outside(?: of)? (?P<who>{NAMES}))",
)
_NO_USERS = (
    rf"{_IT} (?:is|are) (?:never|nowhere) {_USED}(?: anywhere)?",
    rf"{_IT} (?:(?:is not|isn't) {_USED} anywhere|is unused|is dead code|has no {_USER})",
    rf"\b(?:nothing|no code|nobody) (?:ever )?{_USES} {_IT}",
)
_ONLY_HEIRS = (
    rf"(?P<who>{NAMES}) (?:is|are) the (?:only|sole) (?:implementations?|implementers?|subclass(?:es)?) of {_IT}",
    rf"\bthe (?:only|sole) (?:implementations?|implementers?|subclass(?:es)?) of {_IT} (?:is|are) (?P<who>{NAMES})",
    rf"\bonly (?P<who>{NAMES}) (?:implements?|extends?) {_IT}",
    rf"{_IT} is (?:{_ONLY} (?:implemented|extended)|(?:implemented|extended) {_ONLY}) by (?P<who>{NAMES})",
)
_DOES_NOT = r"(?:never(?: ever)?|does not|doesn't|do not|don't)"
_NEVER = (
    rf"^(?P<who>{NAME}) \w+s [\w' -]+? (?:rather than|instead of) (?:calling|using) (?P<it>{NAME})",
    rf"(?P<who>{NAME}) {ADVERBS}{_DOES_NOT} {ADVERBS}{_USES} (?P<it>{NAMES})",
    rf"(?P<it>{NAME}) (?:is never|is not|isn't) {_USED} {_BY} (?P<who>{NAME})",
)
_ALWAYS = (
    rf"(?P<who>{NAME}) (?:always|unconditionally) (?:calls|invokes) {_IT}",
    rf"(?P<who>{NAME}) (?:calls|invokes) {_IT} (?:unconditionally|every time)",
    rf"{_IT} is (?:always|unconditionally) (?:called|invoked) {_BY} (?P<who>{NAME})",
)
_BRANCH = re.compile(r"(?:if|else|elif|unless|case|when|match|switch|except|catch|rescue)\b")


def universals(shape: Shape, ground: Ground) -> Iterator[Finding]:
    if has_a_condition(re.sub(r"\belse\b|\bexcept(?= [\ue000-\ue0ff])", "", shape.text)):
        return
    kinds = (_only, _ONLY_USERS), (_unused, _NO_USERS), (_only_heirs, _ONLY_HEIRS), (_never, _NEVER), (_always, _ALWAYS)
    for settle, patterns in kinds:
        for match in shape.matches(*patterns):
            before, _ = shape.clause_of(match)
            is_a_subject = not re.search(r"\b(?:of|in|for|from|to|by|on|with) $", before)
            if is_a_subject and not is_negated(before) and (finding := settle(shape, match, ground)):
                yield Finding(finding.outcome, finding.reason, match.span())


def _only(shape: Shape, match: re.Match[str], ground: Ground) -> Finding | None:
    (name,), who = shape.names(match["it"]), match["who"] or ""
    if not (symbols := ground.meant(name)):
        return None
    others = shape.names(shape.text.replace(match["it"], ""))
    allowed = [body for other in others for body in ground.bodies(other)]
    # Users that are described, and not named, are the cited definitions and those that fit the description.
    is_named = bool(re.fullmatch(NAMES, who.strip())) and all(map(ground.bodies, shape.names(who)))
    described = set() if is_named else wording.stems(re.sub(NAME, " ", who))
    if not is_named:
        allowed += _cited_definitions(ground)

    def is_allowed(path: str, line: int) -> bool:
        if any(span.path == path and line in span.lines for span in allowed) or any(it in path for it in others):
            return True
        holders = " ".join(symbol.name for symbol in ground.around(path, line))
        return not is_named and (ground.cites(path, line) or bool(described & wording.stems(f"{path} {holders}")))

    sites = _uses(shape, match, ground, symbols)
    if strays := [site for site in sites if site.confidence in SURE and not is_allowed(site.path, site.line)]:
        # A plural description may cover more than the sentence cites.
        is_plural = not is_named and re.search(r"\w{3}s\b| and ", who)
        return None if is_plural else Finding("refuted", f"`{name}` is also used at {_described(ground, strays[0])}")
    if doubts := [at for at in _doubts(shape, ground, symbols, sites) if not is_allowed(*at)]:
        return Finding("open", f'"only" is not established: {doubts[0][0]}:{doubts[0][1]} may use `{name}` too')
    return Finding("proved", f"nothing else{_in_scope(ground)} uses `{name}`") if is_named and sites else None


def _cited_definitions(ground: Ground) -> list[Span]:
    return [Span.of(it) for it in ground.index.graph.in_files(*_cited_paths(ground)) if _is_cited(it, ground)]


def _unused(shape: Shape, match: re.Match[str], ground: Ground) -> Finding | None:
    (name,), (before, after) = shape.names(match["it"]), shape.clause_of(match)
    if re.search(r"\w", before) or not re.match(
        r"\W*$|,| (?:anywhere|at all|in (?:the|this) (?:repo|code|proj))", after
    ):
        return None  # it is said of some place or occasion
    if not (symbols := ground.meant(name)):
        return None
    sites = _uses(shape, match, ground, symbols)
    if sure := [site for site in sites if site.confidence in SURE]:
        return Finding("refuted", f"`{name}` is used at {_described(ground, sure[0])}")
    if doubts := _doubts(shape, ground, symbols, sites):
        return Finding("open", f"that is not established: {doubts[0][0]}:{doubts[0][1]} may use `{name}`")
    is_run_by_others = any(it.decorators or ground.index.graph.above([it.id]) for it in symbols)
    return None if is_run_by_others else Finding("proved", f"nothing{_in_scope(ground)} uses `{name}`")


def _uses(shape: Shape, match: re.Match[str], ground: Ground, symbols: list[Symbol]) -> list[Reference]:
    """The references that the sentence's verb speaks of."""
    index, verb = ground.index, match[0].lower()
    sites = [site for site in uses_of(index, [it.id for it in symbols]) if site.kind != "import"]
    sites = [site for site in sites if _counts(shape, ground, site.path) and site.source != site.target]
    if re.search(r"\b(?:call|invok|instantiat|construct|throw|rais)", verb):
        sites = [site for site in sites if site.kind in CALLS or symbols[0].kind in CALLABLE_KINDS]
    if re.search(r"\bread", verb):
        written = re.compile(rf"\b{re.escape(symbols[0].name)}\b[\"']?\s*(?::|[-+|]?=(?!=))")
        sites = [site for site in sites if not written.search(index.lines(site.path)[site.line - 1])]
    return best_first(index, sites)


def _doubts(shape: Shape, ground: Ground, symbols: list[Symbol], sites: list[Reference]) -> list[tuple[str, int]]:
    """The places that may be uses, though the graph does not bind them."""
    index, symbol = ground.index, symbols[0]
    bound = [site for site in uses_of(index, [it.id for it in symbols]) if site.confidence in SURE]
    written = unexplained(index, [symbol.name], bound, is_member="." in symbol.qualified)
    is_distinct = bool(re.search(r"[a-z][A-Z_]|[A-Z]_", symbol.name))
    kinds = ("unbound", "code", "template", "config") if is_distinct else ("unbound",)
    written = [it for it in written if it.kind not in PROSE]
    found = [(it.path, it.line) for it in written if it.kind in kinds or (is_distinct and it.after in ("'", '"'))]
    found = [*((site.path, site.line) for site in sites if site.confidence not in SURE), *found]
    skipped = [(it.path, it.line) for it in names_in_skipped(index, [symbol.name]).get(symbol.name, [])]
    return [*((path, line) for path, line in found if _counts(shape, ground, path)), *skipped]


def _only_heirs(shape: Shape, match: re.Match[str], ground: Ground) -> Finding | None:
    (name,), named = shape.names(match["it"]), {last_word(it) for it in shape.names(shape.text)}
    if not (bases := [symbol for symbol in ground.meant(name) if symbol.kind in TYPE_KINDS]):
        return None
    graph = ground.index.graph
    sure = {it.child for it in graph.below(symbol.id for symbol in bases) if it.confidence in SURE}
    heirs = [it for it in relatives(ground.index, {0: list(sure)}) if _counts(shape, ground, it.path)]
    if stray := next((it for it in heirs if it.name not in named and it.kind != "interface"), None):
        return Finding("refuted", f"`{stray.qualified}` derives from `{name}` too, at {place(stray)}")
    return None


def _never(shape: Shape, match: re.Match[str], ground: Ground) -> Finding | None:
    (who,), (before, after) = shape.names(match["who"]), shape.clause_of(match)
    if re.search(r"\w", before) or not re.match(r"\W*$|,| (?:at all|itself|directly|anywhere|and)\b", after):
        return None  # as in "never calls `save` twice"
    bodies = [body for body in ground.bodies(who) if body.whole_file or _overlaps_cited(body, ground)]
    if not bodies and len(ground.meanings(who)) == 1:
        bodies = [Span.of(symbol) for symbol in ground.meanings(who)]
    only_calls = re.search(r"\b(?:call|invok)", match[0], re.IGNORECASE)
    sites = [it for it in ground.references_in(bodies) if it.kind in CALLS or not only_calls]
    for name in shape.names(match["it"]):
        targets = {symbol.id for symbol in ground.meanings(name)}
        for site in sites:
            is_spelt = name in ground.index.lines(site.path)[site.line - 1] if site.name == last_word(name) else False
            if (site.target in targets and site.confidence in SURE) or (is_spelt and not targets):
                return Finding("refuted", f"`{who}` does use `{name}`, at {place(site)}")
    return None


def _always(shape: Shape, match: re.Match[str], ground: Ground) -> Finding | None:
    (who,), (name,) = shape.names(match["who"]), shape.names(match["it"])
    if not (callers := [symbol for symbol in ground.meant(who) if symbol.kind in CALLABLE_KINDS]):
        return None
    caller = callers[0]
    sites = [it for it in ground.references_in([Span.of(caller)]) if it.name == last_word(name) and it.kind in CALLS]
    parsed = parse(ground.index.files[caller.path].language, "\n".join(ground.index.lines(caller.path)))
    if len(sites) != 1 or callers[1:] or not parsed:
        return None  # several calls may cover every branch between them
    under = [guard for guard in guards(parsed, sites[0].line, sites[0].column, caller.line) if _BRANCH.match(guard)]
    if not under:
        return None  # an early exit may still come before it
    return Finding(
        "refuted", f"its one call of `{name}`, at {place(sites[0])}, is under `{under[-1].replace('`', '')}`"
    )


def _counts(shape: Shape, ground: Ground, path: str) -> bool:
    """Whether a use in this file speaks against the sentence."""
    with_tests = re.search(r"\b(?:including|even(?: in)?|nor|not even) (?:the )?tests?\b", shape.text)
    return bool(with_tests) or ground.index.files[path].attribute == PRODUCTION


def _cited_paths(ground: Ground) -> set[str]:
    return {excerpt.evidence.path for excerpt in ground.cited}


def _is_cited(symbol: Symbol, ground: Ground) -> bool:
    return symbol.kind in CALLABLE_KINDS and _overlaps_cited(Span.of(symbol), ground)


def _overlaps_cited(span: Span, ground: Ground) -> bool:
    return any(it.evidence.path == span.path and not set(it.lines).isdisjoint(span.lines) for it in ground.cited)


def _described(ground: Ground, site: Reference) -> str:
    holders = ground.around(site.path, site.line)
    return place(site) + (f", in `{holders[-1].qualified}`" if holders else "")


def _in_scope(ground: Ground) -> str:
    scope = ground.index.workspace.scope
    return f" in {scope}/" if scope else " outside tests"

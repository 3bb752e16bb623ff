"""Who calls, extends, implements or imports whom."""

import re
from collections.abc import Iterator

from ctxe.check.claims.ground import Ground, last_word, place
from ctxe.check.claims.shape import ADVERBS, NAME, NAMES, Finding, Shape, is_negated
from ctxe.check.terms import occurs
from ctxe.graph.rows import Symbol
from ctxe.graph.walks import walk
from ctxe.query.calls import links
from ctxe.query.places import IMPORT
from ctxe.query.spans import Span
from ctxe.query.uses import CALLS, SURE, relatives
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS

DEEPEST = 3  # people say that one function calls another when there is a helper or two between them
MOST_HELPERS = 200

_CALLS = r"(?:calls?|invokes?|delegates?(?: \w+)? to)(?: into| out to)?"
_CALLED = rf"(?:is|are|gets?) {ADVERBS}(?:called|invoked) {ADVERBS}(?:by|from)"
_EXTENDS = r"(?:extends|inherits(?: from)?|subclasses|derives from|is (?:derived from|a subclass of|a subtype of))"
# The subject of a later verb, as in "`a` checks the cart and then calls `b`".
_AND_THEN = r"[^;:.]*?(?:,| and| then| by| before| after)"
_OWNER = rf"(?:{NAME}'s )?"
_OTHER_SUBJECT = re.compile(r"\b(?:which|that|who|whose|where|so|when|if|caller|is|are)\b", re.IGNORECASE)
_SAYS_MORE = re.compile(r"\b(?:(?!directly)\w+ly|then|first|next|later|always|just|delegates?|is [\w ]+ that)\b")
_STRUCTURAL = frozenset({"go", "typescript", "tsx", "javascript", "python"})  # a type may fit without saying so


def relations(shape: Shape, ground: Ground) -> Iterator[Finding]:
    kinds = (
        (_call, rf"(?P<from>{NAMES})(?:,? (?:which|that))? {ADVERBS}{_CALLS} {_OWNER}(?P<to>{NAMES})"),
        (_call, rf"(?P<to>{NAMES})(?:,? (?:which|that))? {_CALLED} (?P<from>{NAMES})"),
        (
            _inheritance,
            rf"(?P<from>{NAMES})(?: is [\w ]+ that|,? which)? {ADVERBS}{_EXTENDS} (?:\w+'s )?(?P<to>{NAMES})",
        ),
        (_interface, rf"(?P<from>{NAMES})(?: is [\w ]+ that|,? which)? {ADVERBS}implements (?:\w+'s )?(?P<to>{NAMES})"),
        (_inheritance, rf"(?P<to>{NAME}) is {ADVERBS}(?:extended|subclassed|inherited) by (?P<from>{NAMES})"),
        (_inheritance, rf"(?P<to>{NAME}) is (?:the|a) (?:base|parent|super) ?class of (?P<from>{NAMES})"),
        (_interface, rf"(?P<to>{NAME}) is {ADVERBS}implemented by (?P<from>{NAMES})"),
        (_import, rf"(?P<from>{NAME}) {ADVERBS}imports (?P<to>{NAMES})"),
        (_import, rf"(?P<to>{NAME}) is {ADVERBS}imported (?:by|in|into) (?P<from>{NAMES})"),
    )
    for settle, pattern in kinds:
        for match in shape.matches(pattern):
            if _is_plain(shape, match):
                sources, targets = _ends(shape, match)
                found = [settle(ground, source, target) for source in sources for target in targets]
                yield from _as_one(found, match, is_a_choice=" or " in match[0])
    yield from _later_calls(shape, ground)


def _is_plain(shape: Shape, match: re.Match[str]) -> bool:
    """Its first name is the subject, and not the end of one, as in "the handler of `a` calls `b`"."""
    before, after = shape.clause_of(match)
    is_relative = bool(re.search(r" (?:which|that) ", match[0]))
    ends_a_phrase = re.search(r"\b(?:of|in|for|from|to|by|on|with|behind|inside|at|under|via|through|\w+ing) $", before)
    return not is_negated(before.rpartition(",")[2]) and (is_relative or not ends_a_phrase) and after[:2] != "'s"


def _ends(shape: Shape, match: re.Match[str]) -> tuple[list[str], list[str]]:
    """A list may run over the end of a clause: "if it is `x`, `a` calls `b`, and `c` returns"."""
    first, second = sorted(("from", "to"), key=match.start)
    before, after = shape.clause_of(match)
    names = {first: shape.names(match[first]), second: shape.names(match[second])}
    if before.strip().lower() not in ("", "both") or " and " not in match[first]:
        names[first] = names[first][-1:]
    if re.match(r" (?!in\b|on\b|with\b|to\b|as\b|after\b|before\b|when\b|if\b|for\b|and\b)\w", after):
        names[second] = names[second][:1]
    return names["from"], names["to"]


def _later_calls(shape: Shape, ground: Ground) -> Iterator[Finding]:
    """A call that is a later verb of its sentence's subject. Any name before it may be the caller."""
    verb = r"(?:calls|invokes|calling|invoking)"
    for match in shape.matches(rf"(?:^|(?<=, ))(?P<from>{NAME}) \w+s\b{_AND_THEN} {ADVERBS}{verb} (?P<to>{NAME})(?!')"):
        if not is_negated(match[0]) and not _OTHER_SUBJECT.search(match[0]):
            *callers, callee = shape.names(match[0])
            first = _call(ground, callers[0], callee)
            others = (ground.bodies(name) for name in callers[1:])
            if first and first.outcome == "refuted" and not any(_reaches(ground, it, callee) for it in others):
                yield first


def _as_one(found: list[Finding | None], match: re.Match[str], *, is_a_choice: bool) -> Iterator[Finding]:
    refuted = [finding for finding in found if finding and finding.outcome == "refuted"]
    if refuted and (not is_a_choice or len(refuted) == len(found)):
        yield refuted[0]
    elif all(found) and not refuted and not is_a_choice and not _SAYS_MORE.search(match[0]):
        pairs = len(re.findall(NAME, match["from"])) * len(re.findall(NAME, match["to"]))
        if pairs == len(found):
            yield Finding("proved", "; ".join(finding.reason for finding in found if finding), match.span())


def _call(ground: Ground, caller: str, callee: str) -> Finding | None:
    bodies = ground.bodies(caller)
    if not bodies or any(body.symbol and body.symbol.kind in ("variable", "constant") for body in bodies):
        return None
    targets = {symbol.id for symbol in ground.meanings(callee) or ground.meanings(last_word(callee))}
    for site in ground.references_in(bodies):
        is_the_callee = site.target in targets and site.confidence in SURE
        if site.kind in CALLS and is_the_callee and ground.cites(site.path, site.line):
            return Finding("proved", f"`{caller}` calls `{callee}` at {place(site)}")
    if not any(body.whole_file or (body.symbol and body.symbol.kind in CALLABLE_KINDS) for body in bodies):
        return None
    return None if _reaches(ground, bodies, callee) else _no_call(ground, bodies, caller, callee, bool(targets))


def _no_call(ground: Ground, bodies: list[Span], caller: str, callee: str, is_defined: bool) -> Finding | None:
    back = [
        it for it in ground.references_in(ground.bodies(callee)) if it.name == last_word(caller) and it.kind in CALLS
    ]
    if back:
        return Finding("refuted", f"it is `{callee}` that calls `{caller}`, at {place(back[0])}")
    if not is_defined and "." not in callee:
        return None  # a library's name, which the library itself may call
    body = next((it for it in bodies if any(ground.cites(it.path, line) for line in it.lines)), bodies[0])
    return Finding("refuted", f"`{caller}` does not call `{callee}`, at {body.path}:{body.start_line}-{body.end_line}")


def _reaches(ground: Ground, bodies: list[Span], name: str) -> bool:
    """Whether this code names it, under any alias, or calls something that does."""
    index, word = ground.index, last_word(name)
    targets = {symbol.id for body in ground.bodies(name) if (symbol := body.symbol)}
    sites = ground.references_in(bodies)
    if any(site.target in targets for site in sites):
        return True
    starts = [body.symbol.id for body in bodies if body.symbol]
    steps = walk(starts, lambda level: links(index, level, "callees"), lambda link: link.callee.id, DEEPEST)
    helpers = [step.edge.callee for step in steps if step.edge.site.confidence != "possible"]
    if any(helper.id in targets for helper in helpers):
        return True
    if targets:  # the name may stand for something else there, as `new` mostly does
        others = sum(
            site.name == word and site.confidence in (*SURE, "external")
            for site in sites
            if "." in name.replace("::", ".")
        )
        return sum(len(re.findall(rf"\b{word}\b", ground.text(body))) for body in bodies) > others
    spans = [*bodies, *(Span.of(it) for it in helpers[:MOST_HELPERS] if it.kind in CALLABLE_KINDS)]
    return any(occurs(word, ground.text(span)) for span in spans)


def _inheritance(ground: Ground, heir: str, base: str, *, may_be_unsaid: bool = False) -> Finding | None:
    heirs, bases = _types(ground, heir), _types(ground, base)
    if not heirs:
        return None
    above = relatives(ground.index, ground.index.graph.ancestors(symbol.id for symbol in heirs))
    if found := next((symbol for symbol in above if symbol in bases), None):
        return (
            Finding("proved", f"`{found.qualified}` at {place(found)} is a base of `{heir}`") if not heirs[1:] else None
        )
    sites = ground.references_in([Span.of(symbol) for symbol in (*heirs, *above)])
    if any(site.name == last_word(base) and site.kind in ("inherit", "decorator") for site in sites):
        return Finding("proved", f"`{heir}` names it as a base, at {place(heirs[0])}") if not heirs[1:] else None
    if any(symbol in heirs for symbol in relatives(ground.index, ground.index.graph.ancestors(it.id for it in bases))):
        return Finding("refuted", f"it is `{base}` that derives from `{heir}`, at {place(bases[0])}")
    # It may be embedded or mixed in, or be a base of a library's type. A trait may be implemented in any file.
    is_named = any(occurs(last_word(base), ground.text(Span.of(symbol))) for symbol in (*heirs, *above))
    if may_be_unsaid or not bases or (is_named and ground.index.files[heirs[0].path].language in ("go", "php", "ruby")):
        return None
    return Finding("refuted", f"`{base}` is not a base of `{heir}`, at {place(heirs[0])}")


def _interface(ground: Ground, heir: str, base: str) -> Finding | None:
    languages = {ground.index.files[symbol.path].language for symbol in _types(ground, heir)}
    return _inheritance(ground, heir, base, may_be_unsaid=not languages.isdisjoint({*_STRUCTURAL, "rust"}))


def _types(ground: Ground, name: str) -> list[Symbol]:
    return [symbol for symbol in ground.meanings(name) if symbol.kind in TYPE_KINDS]


def _import(ground: Ground, importer: str, imported: str) -> Finding | None:
    index = ground.index
    paths, targets = _files(ground, importer), _files(ground, imported)
    if len(paths) != 1:
        return None
    if found := next((it for it in index.graph.imports(paths) if it.target in targets), None):
        return Finding("proved", f"{found.path}:{found.line} imports {found.target}")
    word = re.sub(r"\.\w+$", "", imported.rpartition("/")[2]) if targets else last_word(imported)
    lines = enumerate(index.lines(paths[0]), 1)
    if naming := [(number, line) for number, line in lines if occurs(word, line)]:
        number = next((number for number, line in naming if IMPORT.match(line)), 0)
        return Finding("proved", f"{paths[0]}:{number} imports it") if number and not targets else None
    if back := next((it for it in index.graph.imports(targets) if it.target in paths), None):
        return Finding("refuted", f"it is {back.path}:{back.line} that imports {back.target}")
    return Finding("refuted", f"{paths[0]} does not import `{imported}`")


def _files(ground: Ground, name: str) -> list[str]:
    """A file by its path, or a module by its dotted name."""
    module = f"/{name.replace('.', '/')}"
    files = ground.index.files
    return ground.files(name) or [path for path in files if f"/{path}".rpartition(".")[0].endswith(module)]

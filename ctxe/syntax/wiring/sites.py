"""The places in a file that each rule applies to."""

import re
from collections.abc import Iterator

from ctxe.syntax import facts as f
from ctxe.syntax.definitions import CALLABLE_KINDS
from ctxe.syntax.reader import Reader
from ctxe.syntax.wiring.nodes import Call, Tree
from ctxe.syntax.wiring.rules import Rule, compiled, holds
from ctxe.syntax.wiring.selectors import Part, Site, symbol_around

_CALLED = (f.AS_CALL, f.AS_NEW)
_ANNOTATION_NAME = re.compile(r"[#\[@\s]*(?:\w+(?:\.|::|:|\\))*(\w+)")


def applies(tree: Tree, rule: Rule, call: Call) -> bool:
    if not compiled(rule.names).fullmatch(call.name.encode()):
        return False
    end = call.receiver.end_byte if call.receiver else 0
    receiver = tree.source[max(call.receiver.start_byte, end - 120) : end] if call.receiver else b""
    return holds(rule.receiver, receiver) and holds(rule.written, tree.raw(call.listing))


def sites(r: Reader, tree: Tree | None, rules: list[Rule]) -> Iterator[tuple[Rule, Site]]:
    """For one place, the rules that receive come before those that send."""
    by_place: dict[str, list[Rule]] = {}
    for rule in sorted(rules, key=lambda rule: rule.role == "send"):
        by_place.setdefault(rule.on, []).append(rule)
    for rule in by_place.get("text", ()):
        yield from ((rule, site) for site in _in_text(r, tree, rule))
    for rule in by_place.get("definition", ()):
        yield from ((rule, site) for site in _definitions(r, rule))
    for rule in by_place.get("export", ()):
        yield from ((rule, site) for site in _exports(r, rule))
    if tree is not None and "annotation" in by_place:
        yield from _annotations(r, tree, by_place["annotation"])
    if tree is not None and "call" in by_place:
        yield from _calls(r, tree, by_place["call"])


def _any_name(rules: list[Rule]) -> re.Pattern[bytes]:
    return compiled("|".join(dict.fromkeys(rule.names for rule in rules)))


def _calls(r: Reader, tree: Tree, rules: list[Rule]) -> Iterator[tuple[Rule, Site]]:
    called = [(each.byte, each.name) for each in r.references if each.kind in _CALLED]
    any_name = _any_name(rules)
    wanted = {
        name: [rule for rule in rules if compiled(rule.names).fullmatch(name.encode())]
        for name in {name for _, name in called}
        if any_name.fullmatch(name.encode())
    }
    for byte, name in sorted({each for each in called if each[1] in wanted}):
        if call := tree.call_named_at(byte):
            yield from ((rule, Site(byte, name, call)) for rule in wanted[name] if applies(tree, rule, call))


def _annotations(r: Reader, tree: Tree, rules: list[Rule]) -> Iterator[tuple[Rule, Site]]:
    any_name = _any_name(rules)
    by_symbol: dict[int, list[Call]] = {}
    for byte, text in dict(r.decorators).items():
        name = _ANNOTATION_NAME.match(text)
        if name and any_name.fullmatch(name[1].encode()):
            call, symbol = tree.annotation_at(byte), symbol_around(r, byte)
            if call is not None and symbol is not None:
                by_symbol.setdefault(symbol, []).append(call)
    for symbol, calls in by_symbol.items():
        for call in calls:
            name_of_symbol: dict[str, Part] = {"defined": r.symbols[symbol].definition.name}
            site = Site(call.byte, call.name, call, symbol, name_of_symbol, calls)
            yield from ((rule, site) for rule in rules if applies(tree, rule, call))


def header(r: Reader, symbol: int) -> str:
    """A symbol's signature, with that of the type that it belongs to."""
    it = r.symbols[symbol].definition
    above = r.symbols[it.parent].definition if it.parent >= 0 else None
    return f"{above.signature if above else it.owner} | {it.signature}"


def _definitions(r: Reader, rule: Rule) -> Iterator[Site]:
    for index, draft in enumerate(r.symbols):
        it = draft.definition
        is_wanted = rule.role == "declare" or it.kind in CALLABLE_KINDS
        if not (is_wanted and it.end_byte and compiled(rule.names).fullmatch(it.name.encode())):
            continue
        if holds(rule.written, header(r, index).encode()):
            yield Site(it.name_byte, it.name, symbol=index)


def _exports(r: Reader, rule: Rule) -> Iterator[Site]:
    """A route that is known by where its file is."""
    place = compiled(rule.files).search(r.path.encode(errors="replace"))
    groups = {name: text.decode() for name, text in place.groupdict().items() if text is not None} if place else {}
    steps = [step for step in groups.get("path", "").split("/") if step != "index" and not step.startswith(("(", "@"))]
    for name, values in r.tables.get(f.EXPORTS, {}).items():
        if compiled(rule.names).fullmatch(name.encode()):
            written = re.search(rb"\bexport\b[^;=(]*?\b(%s)\b" % name.encode(), r.source)
            parts: dict[str, Part] = {**groups, "path": "/".join(steps), "export": values[0]}
            yield Site(written.start(1) if written else 0, name, groups=parts)


def _in_text(r: Reader, tree: Tree | None, rule: Rule) -> Iterator[Site]:
    for found in compiled(rule.names).finditer(r.source):
        start, end = found.span("key")
        if not holds(rule.behind, r.source[max(0, found.start() - 24) : found.start()]):
            continue
        if start < 0 or (tree is not None and "comment" in tree.at(start, end).type):
            continue
        groups: dict[str, Part] = {"whole": found[0].decode("utf-8", "replace")}
        for name, text in found.groupdict().items():
            if text is not None:
                is_code = rule.by != "text" or rule.role == "carry"
                groups[name] = tree.at(*found.span(name)) if tree and is_code else text.decode("utf-8", "replace")
        yield Site(start, found["key"].decode("utf-8", "replace"), groups=groups)

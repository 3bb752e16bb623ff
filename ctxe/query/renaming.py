"""Every line that renaming a symbol must change."""

from collections import defaultdict
from dataclasses import dataclass

from ctxe.graph.rows import Reference, Symbol
from ctxe.graph.walks import reached
from ctxe.indexing.view import Index
from ctxe.languages.parts import parse
from ctxe.query.occurrences import PROSE, Occurrence, names_it, unexplained
from ctxe.query.uses import SURE, uses_of
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.prose import is_type_literal


@dataclass(frozen=True)
class Renaming:
    lines: list[Reference]  # definitions are among them, with the kind "definition"
    columns: dict[tuple[str, int], list[int]]  # by path and line: where the name starts, in characters from 1
    doubtful: list[Occurrence]  # the name is written there, and may mean something else
    prose: list[Occurrence]  # in comments and docs


def renaming(index: Index, symbol: Symbol) -> Renaming:
    family = _family(index, symbol)
    lines = [
        Reference(it.path, it.line, it.column, it.name, "definition", "exact", it.id, symbol.id, None, (), "")
        for it in family
    ]
    # A use under an alias, and a call that reaches a route's handler, do not spell the name.
    uses = uses_of(index, {it.id for it in family})
    lines += [use for use in uses if use.confidence in SURE and use.name == symbol.name]
    owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
    others = unexplained(index, [symbol.name], lines, is_member=bool(owner))
    spelt = {it: confidence for it in others if (confidence := _as_a_name(index, it, owner, lines))}
    for it, confidence in spelt.items():
        lines.append(Reference(it.path, it.line, it.column, it.name, "string", confidence, 0, symbol.id, None, (), ""))
    others = [it for it in others if it not in spelt]
    likely = names_it(index, others, owner)
    by_line: dict[tuple[str, int], Reference] = {}
    columns: dict[tuple[str, int], list[int]] = defaultdict(list)
    for site in lines:
        place = site.path, site.line
        by_line.setdefault(place, site)
        before = index.lines(site.path)[site.line - 1].encode()[: site.column].decode(errors="replace")
        columns[place] = sorted({*columns[place], len(before) + 1})
    return Renaming(
        list(by_line.values()),
        columns,
        sorted((it for it in others if it.kind not in PROSE), key=lambda it: it not in likely),
        [it for it in others if it.kind in PROSE],
    )


def _family(index: Index, symbol: Symbol) -> list[Symbol]:
    """What has to keep one name: overloads and declarations, a type's constructors, and all overrides, up and down."""
    graph = index.graph
    namesakes = graph.named(symbol.name)

    def beside(level: list[int]) -> set[int]:
        related = {end for it in (*graph.above(level), *graph.below(level)) for end in (it.child, it.parent)}
        return {it.primary for it in namesakes if it.id in related and it.kind not in TYPE_KINDS}

    ids = set(reached([symbol.primary], beside))
    constructors = [
        it for it in namesakes if it.parent == symbol.id and symbol.kind in TYPE_KINDS and it.kind == "method"
    ]
    return [it for it in namesakes if it.primary in ids] + constructors


def _as_a_name(index: Index, found: Occurrence, owner: str, lines: list[Reference]) -> str:
    """How sure it is that a string names the symbol: in Python's `__all__`, or as a member in a TypeScript type."""
    if found.kind != "string" or found.before not in ("'", '"') or found.after != found.before:
        return ""
    text, has_a_use = "\n".join(index.lines(found.path)), any(it.path == found.path for it in lines)
    around = index.graph.at(found.path, found.line)
    if around and around.name == "__all__" and has_a_use:
        return "high"
    parsed = parse(index.files[found.path].language, text) if owner and (has_a_use or owner in text) else None
    return "likely" if parsed and is_type_literal(parsed, found.line, found.column) else ""

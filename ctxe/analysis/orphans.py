"""Definitions that nothing refers to, each with every reason to doubt that it is dead."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.languages import family_of
from ctxe.query.skipped import names_in_skipped
from ctxe.query.uses import is_fully_bound
from ctxe.roots.workspace import is_under
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS

# Called by a runtime, under a name that it chooses.
_ENTRY = re.compile(r"[Mm]ain|init|constructor|__\w+__|_[a-z]\w+_|read(Object|Resolve)|write(Object|Replace)")
_REFLECTION = r"\b(getattr|globals|locals|vars|eval|MethodByName|getDeclaredMethods?|GetMethods?)\(|\bthis\["
_NAMES_A_SEARCH = 200


@dataclass(frozen=True)
class Orphan:
    symbol: Symbol
    doubts: list[str]  # with none, it is certainly dead


def orphans(index: Index, folder: str) -> list[Orphan]:
    """In the files that analysis covers; the least doubtful first. A use by a test counts as a use."""
    graph = index.graph
    symbols = {symbol.id: symbol for symbol in graph.all_symbols(CALLABLE_KINDS | TYPE_KINDS)}
    bases, heirs = defaultdict(list), set()
    for relation in graph.all_relations():
        bases[relation.child].append(relation.parent)
        heirs.add(relation.parent)
    unused = _unused(index, folder, symbols, bases)
    reflective = {match.path for match in index.grep(_REFLECTION)}
    modules = {each.path for each in graph.imports({symbol.path for symbol in unused})}
    extended = heirs | {
        source for source, found in graph.references_from({it.parent for it in unused}).items()
        if any(reference.kind == "inherit" for reference in found)
    }  # fmt: skip

    def doubts(symbol: Symbol) -> list[str]:
        holder = symbols.get(symbol.parent)
        language = index.files[symbol.path].language
        is_local = holder is not None and holder.kind in CALLABLE_KINDS
        checks = {
            "exported": symbol.visibility in ("public", "protected"),
            # In a script that imports nothing, what is not exported may still be a global.
            "visible outside its file": symbol.visibility == "internal"
            and not (family_of(language) == family_of("javascript") and symbol.path in modules),
            "a decorator or attribute may register it": bool(symbol.decorators),
            "it overrides or is overridden": bool(bases[symbol.id]) or symbol.id in heirs,
            "a base type, a subtype or an interface may call it": symbol.kind == "method"
            and (symbol.parent in extended or bool(symbol.owner)),
            "it may be passed on where it is defined": language != "python" and is_local,
            "its file looks names up at run time": symbol.path in reflective,
            "names in this language are not fully bound": not is_fully_bound(index, symbol.path),
            "code outside the scope may use it": bool(index.workspace.scope),
        }
        return [doubt for doubt, applies in checks.items() if applies]

    found = [Orphan(symbol, doubts(symbol)) for symbol in unused]
    _note_mentions(index, [orphan for orphan in found if not orphan.doubts])
    return sorted(found, key=lambda it: (len(it.doubts), it.symbol.path, it.symbol.line))


def _unused(index: Index, folder: str, symbols: dict[int, Symbol], bases: dict[int, list[int]]) -> list[Symbol]:
    edges = index.graph.edges("possible")
    used = set(edges.target[edges.source != edges.target].tolist())
    used |= {symbol.parent for symbol in symbols.values() if symbol.id in used and symbol.kind == "method"}
    return [
        symbol
        for symbol in symbols.values()
        if symbol.id == symbol.primary
        and symbol.id not in used
        and not (symbol.kind == "method" and used.intersection(bases[symbol.id]))  # called through its base
        and not _ENTRY.fullmatch(symbol.name)
        and is_under(symbol.path, folder)
        and index.attributes.activates(index.files[symbol.path].attribute, "analysis")
    ]


def _note_mentions(index: Index, certain: list[Orphan]) -> None:
    """A name in a template, a config file, a string or a skipped file can be a use that no graph sees."""
    for start in range(0, len(certain), _NAMES_A_SEARCH):
        batch = certain[start : start + _NAMES_A_SEARCH]
        lines = index.grep("|".join(re.escape(orphan.symbol.name) for orphan in batch))
        skipped = names_in_skipped(index, {orphan.symbol.name for orphan in batch})
        for orphan in batch:
            symbol = orphan.symbol
            orphan.doubts.extend(f"its name may be at {match}" for match in skipped.get(symbol.name, [])[:1])
            word = re.compile(rf"(?<!\w){re.escape(symbol.name)}(?!\w)")
            for line in lines:
                inside = line.path == symbol.path and symbol.start_line <= line.line <= symbol.end_line
                if not inside and symbol.name in line.text and word.search(line.text):
                    orphan.doubts.append(f"its name is at {line.path}:{line.line}")
                    break

"""Whether a use of a field or a variable reads it or writes it, by what stands around its name."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from ctxe.graph.rows import Reference, Symbol
from ctxe.indexing.view import Index
from ctxe.languages.parts import parse, syntax_of
from ctxe.syntax.definitions import VALUE_KINDS

Access = Literal["read", "write"]

_ITEM = r"(?:\[(?:[^\[\]]|\[[^\[\]]*\])*\])*"
_ASSIGNED = re.compile(rf"!*{_ITEM}\s*(?:(?:[-+*/%&|^.:]|<<|>>>?|\*\*|//|\?\?|\|\||&&|&\^)?=(?![=>~])|\+\+|--(?!\w))")
_ANNOTATED = re.compile(r": [\w.\[\], |\"']+ = ")
_CHAIN = r"[*$@\w.>\-\[\]\"']*"
_ONE_OF_SEVERAL = re.compile(rf"{_ITEM}(?:,\s*{_CHAIN})+[\])]?\s*:?=(?![=>])")
_TARGETS = re.compile(rf"\s*(?:if |[\[(])?(?:{_CHAIN},\s*)*{_CHAIN}")
_CHANGED_BY = re.compile(rf"(?:\+\+|(?<!\w)--|\bdel |\bdelete |\bunset\(|&mut |\b(?:out|ref) |[(,]\s*&){_CHAIN}$")
_OPENS_AN_ENTRY = re.compile(r"(?:^|[{,(])\s*$")


def accesses(index: Index, symbol: Symbol, sites: Iterable[Reference]) -> dict[Reference, Access]:
    """Empty unless symbol is a field, a variable or a constant. An import is neither.

    Setting an item, deleting, and handing over its address are writes. Calling one of its methods is a read.
    """
    trees = cache(lambda path: parse(index.files[path].language, "\n".join(index.lines(path))))
    found: dict[Reference, Access] = {}
    for site in sites if symbol.kind in VALUE_KINDS else ():
        if site.kind in ("import", "string"):
            continue
        writes = syntax_of(index.files[site.path].language).writes
        if writes and (parsed := trees(site.path)) and (node := parsed.at(site.line, site.column)):
            found[site] = "write" if writes(parsed, node) else "read"
        else:
            line = index.lines(site.path)[site.line - 1].encode()
            before, rest = (piece.decode(errors="replace") for piece in (line[: site.column], line[site.column :]))
            if site.path.endswith(".rs"):  # there a plain reference cannot write
                before = re.sub(r"&(?!mut )", "", before)
            after = re.sub(r"^[$@#]?\w+", "", rest)
            is_a_setter = site.name != symbol.name and site.name.lower() == f"set{symbol.name.lower()}"
            found[site] = "write" if is_a_setter or _is_written(before, after, symbol) else "read"
    return found


def _is_written(before: str, after: str, symbol: Symbol) -> bool:
    if _ASSIGNED.match(after) or (_CHANGED_BY.search(before) and not re.match(r"\.|->", after)):
        return True
    if _TARGETS.fullmatch(before) and (_ONE_OF_SEVERAL.match(after) or _ANNOTATED.match(after)):
        return True
    return symbol.kind == "field" and bool(_OPENS_AN_ENTRY.search(before) and re.match(r":(?!:)", after))

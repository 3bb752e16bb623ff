"""SQL's tables, columns, routines, types and indexes."""

import re
from collections.abc import Iterator

from ctxe.syntax.parsing import Syntax
from ctxe.syntax.schemas import Schema, Span

_NAME = rb"""(?:if\s+not\s+exists\s+)?(?:[`"\[]?\w+[`"\]]?\.){0,2}[`"\[]?(?P<name>\w+)"""
_CREATE = rb"(?i)\bcreate\s+(?:(?:or|replace|alter|unique|temp|temporary|materialized|virtual|unlogged)\s+){0,4}"
_COLUMN = re.compile(
    rb"""(?i)[(,]\s*+[`"\[]?(?!(?:constraint|primary|foreign|unique|check|key|index|like|exclude)\b)(?P<name>[a-z_]\w*+)"""
)


def _columns(code: bytes, found: list[Span]) -> Iterator[Span]:
    for _, end, kind, table in found:
        if kind != "struct" or not code[table.end() : end].lstrip(b'`"] \t\n').startswith(b"("):
            continue
        depth = 0
        for mark in re.compile(rb"[(),]").finditer(code, table.end(), end):
            depth += {b"(": 1, b")": -1}.get(mark[0], 0)
            if depth == 0:
                break
            if depth == 1 and mark[0] != b")" and (column := _COLUMN.match(code, mark.start())):
                yield column.start("name"), column.end(), "field", column


_SCHEMA = Schema(
    rb"--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|'[^']*+'|\$(\w*+)\$(?s:.*?)(?:\$\1\$|\Z)",
    (
        ("struct", _CREATE + rb"(?:table|view)\s+" + _NAME),
        ("function", _CREATE + rb"(?:function|procedure|trigger)\s+" + _NAME),
        ("type", _CREATE + rb"(?:type|domain)\s+" + _NAME),
        ("variable", _CREATE + rb"(?:index|sequence)\s+(?:concurrently\s+)?(?!on\b)" + _NAME),
    ),
    marks=rb"(?im);|^\s*go\s*$|\bbegin\b|\bcase\b|\bend\b(?!\s+(?:if|loop|while))",
    more=_columns,
)
SQL = Syntax(definitions=_SCHEMA.definitions)

"""Terraform's resources, modules and variables."""

import re
from collections.abc import Iterator

from ctxe.syntax.parsing import Syntax
from ctxe.syntax.schemas import SLASHES, Schema, Span

_LOCALS = re.compile(rb"(?ms)^locals\s*\{.*?^\}")
_LOCAL = re.compile(rb"(?m)^(?: {1,2}|\t)(?P<name>[\w-]+)(?=\s*=)")


def _locals(code: bytes, found: list[Span]) -> Iterator[Span]:
    for block in _LOCALS.finditer(code):
        yield from ((*each.span("name"), "variable", each) for each in _LOCAL.finditer(code, *block.span()))


_SCHEMA = Schema(
    rb'(?m)(?<![^\s])(?:#[^\n]*+|%s)|<<-?(\w+)\n(?s:.*?)(?:^\s*\1$|\Z)|(?<==)[ \t]*+"(?:[^"\\\n]|\\.)*+"' % SLASHES,
    (
        ("struct", rb'(?m)^(?:resource|data)\s+"(?P<owner>[\w-]+)"\s+"(?P<name>[\w-]+)"'),
        ("module", rb'(?m)^module\s+"(?P<name>[\w-]+)"'),
        ("variable", rb'(?m)^(?:variable|output)\s+"(?P<name>[\w-]+)"'),
    ),
    more=_locals,
)
TERRAFORM = Syntax(definitions=_SCHEMA.definitions)

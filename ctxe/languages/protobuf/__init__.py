"""Protobuf's messages, enums and services."""

from ctxe.syntax.parsing import Syntax
from ctxe.syntax.schemas import SLASHES, Schema

_SCHEMA = Schema(
    SLASHES + rb'|"[^"\n]*+"',
    (
        ("struct", rb"\bmessage\s+(?P<name>\w+)(?=\s*\{)"),
        ("enum", rb"\benum\s+(?P<name>\w+)(?=\s*\{)"),
        ("interface", rb"\bservice\s+(?P<name>\w+)(?=\s*\{)"),
        ("method", rb"\brpc\s+(?P<name>\w+)(?=\s*\()"),
        ("field", rb"(?<![\w.])(?:map<[^>\n]*+>|[\w.]++)[ \t]+(?P<name>\w+)(?=\s*=\s*\d+\s*[;\[])"),
        ("constant", rb"(?m)(?:^|(?<=[{;]))[ \t]*+(?P<name>[A-Z]\w*+)(?=\s*=\s*-?\d+\s*[;\[])"),
    ),
)
PROTOBUF = Syntax(definitions=_SCHEMA.definitions)

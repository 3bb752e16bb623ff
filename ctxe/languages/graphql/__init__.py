"""GraphQL's types and operations."""

from ctxe.syntax.parsing import Syntax
from ctxe.syntax.schemas import Schema

_SCHEMA = Schema(
    rb'"""(?s:.*?)(?:"""|\Z)|"[^"\n]*+"|#[^\n]*+|\((?:[^()]|\([^()]*+\))*+\)',
    (
        ("struct", rb"(?m)^(?:extend\s+)?(?:type|input)\s+(?P<name>\w+)"),
        ("interface", rb"(?m)^interface\s+(?P<name>\w+)"),
        ("enum", rb"(?m)^enum\s+(?P<name>\w+)"),
        ("type", rb"(?m)^(?:union|scalar)\s+(?P<name>\w+)"),
        ("function", rb"(?m)^(?:query|mutation|subscription|fragment)\s+(?P<name>\w+)"),
        ("field", rb"(?<![\w$@])(?P<name>\w++)(?=\s*+:)"),
    ),
)
GRAPHQL = Syntax(definitions=_SCHEMA.definitions)

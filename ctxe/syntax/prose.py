"""Telling comments and strings from code."""

from ctxe.syntax.parsing import Parsed

_STRINGS = ("string", "string_literal", "string_content", "string_fragment", "heredoc_body", "jsx_text", "symbol")
_LOCALS = ("identifier", "simple_identifier", "variable_name", "name")
_UNREAD = ("token_tree", "ERROR", "token_repetition", "keyword_argument", "preproc_arg")


def is_plain_name(parsed: Parsed, line: int, column: int) -> bool:
    """Whether a bare name is here, in code that the grammar read: not in a macro's tokens, nor a keyword's label."""
    node = parsed.at(line, column)
    return node is not None and node.type in _LOCALS and node.parent is not None and node.parent.type not in _UNREAD


def is_type_literal(parsed: Parsed, line: int, column: int) -> bool:
    """Whether a string here is a type, as in TypeScript's `Pick<Options, "name">`."""
    node = parsed.at(line, column)
    return bool(node and node.parent and node.parent.parent and node.parent.parent.type == "literal_type")


def prose_at(parsed: Parsed, line: int, column: int) -> str:
    """What is at line and byte column: "comment", "string", or nothing for code."""
    node = parsed.at(line, column)
    for each in (node, node and node.parent):
        if each and each.is_named and each.type.endswith("comment"):
            return "comment"
        if each and each.is_named and each.type.endswith(_STRINGS):
            return "string"
    return ""

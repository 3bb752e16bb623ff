"""What complexity is counted from: a file's decisions and tokens, and its comments."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ctxe.syntax.parsing import Parsed, grammar

if TYPE_CHECKING:
    from tree_sitter import Node, Query

_BRANCHES = """if_statement elif_clause else_if_clause elseif_statement if_expression conditional_expression
    ternary_expression for_statement for_in_statement foreach_statement enhanced_for_statement for_range_loop
    for_expression while_statement while_expression do_statement repeat_statement catch_clause except_clause
    for_in_clause if_clause boolean_operator expression_case type_case communication_case switch_case"""
_CASES = ("switch_label", "switch_section", "case_statement", "match_arm", "switch_expression_arm")
_OPERATORS = ("&&", "||", "??", "and", "or")


@cache
def _query(name: str, own: str | None) -> "Query":
    from tree_sitter import Query

    language = grammar(name)
    kinds = f"{_BRANCHES} {own or ''}".split()
    patterns = [f"({kind})" for kind in kinds if language.id_for_node_kind(kind, True)]
    patterns += [f'"{sign}"' for sign in _OPERATORS if language.id_for_node_kind(sign, False)]
    return Query(language, f"[{' '.join(patterns)}] @decision")


def decision_lines(parsed: Parsed) -> list[int]:
    """The line of each place where control can go two ways."""
    from tree_sitter import QueryCursor

    nodes = (
        QueryCursor(_query(parsed.syntax.grammar, parsed.syntax.branches))
        .captures(parsed.tree.root_node)
        .get("decision", [])
    )
    return sorted(node.start_point[0] + 1 for node in nodes if _decides(parsed, node))


def _decides(parsed: Parsed, node: "Node") -> bool:
    kind = node.type
    if kind in _OPERATORS:
        return node.parent is not None and node.parent.type.startswith("binary")
    if kind in _CASES:
        return not parsed.text(node.children[0]).startswith("default") and parsed.text(node.children[0]) != "_"
    if kind == "else_clause":  # of a loop or a try
        return node.parent is not None and node.parent.type != "if_statement"
    if kind == "case_clause":
        return not parsed.text(node.children[1]).isidentifier()
    return True


def _leaves(parsed: Parsed, first: int, last: int) -> Iterator["Node"]:
    waiting = [parsed.tree.root_node]
    while waiting:
        node = waiting.pop()
        if node.end_point[0] + 1 >= first and node.start_point[0] < last:
            if node.child_count and "comment" not in node.type and node.type != "string":
                waiting += reversed(node.children)
            else:
                yield node


def tokens(parsed: Parsed, first: int, last: int) -> list[str]:
    """Of these lines, without comments."""
    return [parsed.text(node) for node in _leaves(parsed, first, last) if "comment" not in node.type]


def comment_on(parsed: Parsed, line: int) -> str:
    """The part of a line that is a comment."""
    comments = [node for node in _leaves(parsed, line, line) if "comment" in node.type]
    return " ".join(parsed.text(node).split("\n")[line - 1 - node.start_point[0]] for node in comments)

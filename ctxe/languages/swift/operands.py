"""An expression as its operands and the operators between them, from left to right.

The grammar groups them wrongly: it takes `a + b.c()` for `(a + b).c()`, and `a == b && c` for `a == (b && c)`.
"""

from typing import NamedTuple

from tree_sitter import Node

from ctxe.syntax.forms import child, parts

CHAINED = ("navigation_expression", "call_expression", "postfix_expression")
PREFIXED = ("prefix_expression", "try_expression", "await_expression", "directly_assignable_expression")
JOINED = tuple(
    "additive_expression multiplicative_expression comparison_expression equality_expression conjunction_expression "
    "disjunction_expression infix_expression nil_coalescing_expression ternary_expression as_expression "
    "check_expression range_expression bitwise_operation".split()
)


class Operand(NamedTuple):
    operator: Node | None  # the one before it
    base: Node
    suffixes: list[Node]  # its members, calls and subscripts


def is_implicit_member(node: Node) -> bool:
    """`.name`, whose type is the one that is expected."""
    return node.type == "prefix_expression" and child(node, ".") is not None


def operands(expression: Node) -> list[Operand]:
    found, waiting = [], [Operand(None, expression, [])]
    while waiting:
        operator, node, suffixes = waiting.pop()
        inner = parts(node)
        if node.type in CHAINED and inner:
            own = [each for each in inner[1:] if each.type.endswith("_suffix")]
            waiting.append(Operand(operator, inner[0], own + suffixes))
        elif node.type in PREFIXED and inner and not is_implicit_member(node):
            waiting.append(Operand(operator, inner[-1], suffixes))
        elif node.type in JOINED and len(pieces := _pieces(node)) % 2:
            listed = [Operand(pieces[at - 1] if at else operator, pieces[at], []) for at in range(0, len(pieces), 2)]
            waiting += [listed[-1]._replace(suffixes=suffixes), *reversed(listed[:-1])]
        else:
            found.append(Operand(operator, node, suffixes))
    return found


def _pieces(node: Node) -> list[Node]:
    """Operands and operators in turn. The `?` of an optional chain is neither."""
    children = [each for each in node.children if not each.is_extra]
    return children if len(children) in (3, 5) and node.type == "ternary_expression" else _without_marks(children)


def _without_marks(children: list[Node]) -> list[Node]:
    return [each for each in children if each.type != "?"]

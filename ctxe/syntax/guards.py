"""The branches, loops and handlers that a place in the code sits under."""

from typing import TYPE_CHECKING

from ctxe.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_CHARACTERS = 90
_IFS = frozenset({"if_statement", "if_expression", "if", "unless", "elsif", "elif_clause", "else_if_clause"})
_TERNARIES = frozenset({"conditional_expression", "ternary_expression", "conditional"})
_MODIFIERS = frozenset({"if_modifier", "unless_modifier", "while_modifier", "until_modifier"})
_ELSES = frozenset({"else_clause", "else", "elif_clause", "else_if_clause", "else_statement", "elseif_statement"})
_LOOPS = frozenset(
    {"for_statement", "for_in_statement", "for_expression", "enhanced_for_statement", "foreach_statement", "for"}
    | {"for_range_loop", "while_statement", "while_expression", "while", "until", "loop_expression", "do_statement"}
)
_TRIES = frozenset({"try_statement", "try_with_resources_statement", "begin"})
_HANDLERS = frozenset({"except_clause", "catch_clause", "catch_block", "finally_clause", "finally_block", "rescue"})
_CASES = frozenset(
    {"case_clause", "switch_case", "switch_default", "expression_case", "type_case", "communication_case", "when"}
    | {"default_case", "match_arm", "switch_section", "switch_rule", "switch_block_statement_group", "case_statement"}
    | {"switch_expression_arm", "when_entry", "switch_entry"}
)
_DEFERRED = {"defer_statement": "defer", "go_statement": "go"}
_CLOSURES = frozenset(
    {"lambda", "arrow_function", "function_expression", "func_literal", "closure_expression", "lambda_expression"}
)
_COMPREHENSIONS = frozenset(
    {"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
)
_BODIES = frozenset({"block", "statement_block", "compound_statement", "control_structure_body", "statements", "then"})


def guards(parsed: Parsed, line: int, column: int, within_line: int = 0) -> list[str]:
    """Outermost first, in the source's own words, for the name at line and byte column.

    Constructs that begin at or above within_line are left out: pass the line of the enclosing definition.
    """
    found: list[str] = []
    node = parsed.at(line, column)
    while node and (parent := node.parent):
        if parent.start_point[0] + 1 < within_line:
            break
        is_the_definition = parent.type in _CLOSURES and parent.start_point[0] + 1 == within_line
        if not is_the_definition:
            found += reversed(_guards(parsed.source, parent, node))
        node = parent
    return [" ".join(guard.split()) for guard in reversed(found)]


def _guards(source: bytes, node: "Node", child: "Node") -> list[str]:
    """What it takes for child to run, given that node does."""
    kind = node.type
    if kind in _IFS:
        return _branch(source, node, child)
    if kind in _TERNARIES or kind in _MODIFIERS or kind in ("binary_expression", "boolean_operator"):
        return _in_expression(source, node, child)
    if kind in _LOOPS or kind in _HANDLERS or kind in _CASES:
        start = _body_start(node)
        if child.start_byte >= start and child.type not in _ELSES:
            return [_clip(source[node.start_byte : start]).removesuffix("=>").removesuffix("->").rstrip(" :{\n\t")]
    if kind in _TRIES and child.type not in _HANDLERS:
        return ["try succeeded"] if child.type in _ELSES else ["try"]
    if kind in _COMPREHENSIONS and child == node.child_by_field_name("body"):
        return [_clip(source[child.end_byte : node.end_byte - 1])]
    if kind in _DEFERRED:
        return [_DEFERRED[kind]]
    return ["in a closure"] if kind in _CLOSURES else []


def _in_expression(source: bytes, node: "Node", child: "Node") -> list[str]:
    condition, left, operator = map(node.child_by_field_name, ("condition", "left", "operator"))
    if node.type in _TERNARIES:
        parts = [part for part in node.named_children if part.type != "comment"]
        test = condition or parts[1]  # with no field, it is in the middle
        return [] if child == test else [f"if {_test(source, test, negated=child == parts[-1])}"]
    if node.type in _MODIFIERS and condition and child != condition:
        return [f"{node.type.removesuffix('_modifier')} {_test(source, condition)}"]
    if left and operator and operator.type in ("&&", "and", "||", "or") and child == node.child_by_field_name("right"):
        return [f"if {_test(source, left, negated=operator.type in ('||', 'or'))}"]
    return []


def _branch(source: bytes, node: "Node", child: "Node") -> list[str]:
    test = node.child_by_field_name("condition") or node.named_child(0)
    if not test or child.start_byte < test.end_byte:
        return []
    earlier = [part for part in node.children if part.start_byte < child.start_byte and part.type in _ELSES]
    otherwise = bool(earlier) or child.type in _ELSES or child in node.children_by_field_name("alternative")
    failed = [condition for part in earlier if (condition := part.child_by_field_name("condition"))]
    own = _test(source, test, negated=otherwise != (node.type == "unless"))
    return [f"if {own}", *(f"if {_test(source, condition, negated=True)}" for condition in failed)]


def _body_start(node: "Node") -> int:
    body = node.child_by_field_name("body") or node.child_by_field_name("consequence")
    if body := body or next((child for child in node.children if child.type in _BODIES), None):
        return body.start_byte
    mark = next((child for child in node.children if child.type in (":", "=>", "->", "{", "switch_label")), None)
    return mark.end_byte if mark else node.end_byte


def _test(source: bytes, node: "Node", negated: bool = False) -> str:
    bracketed = node.type in ("parenthesized_expression", "condition_clause")
    text = _clip(source[node.start_byte + bracketed : node.end_byte - bracketed])
    return f"not ({text})" if negated else text


def _clip(data: bytes) -> str:
    text = " ".join(data[: 8 * _MAX_CHARACTERS].decode(errors="replace").split())
    return text if len(text) <= _MAX_CHARACTERS else f"{text[: _MAX_CHARACTERS - 1]}…"

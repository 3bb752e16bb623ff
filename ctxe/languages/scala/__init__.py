"""Scala, which shares Java's packages."""

import re

from tree_sitter import Node

from ctxe.syntax.definitions import Arguments, Parameter, Parameters
from ctxe.syntax.parsing import BLANKS, Parsed, Syntax

# An implicit conversion may add an overload of any name, so a call that never fitted is not taken for a broken one.
_MAY_BE_OVERLOADED = frozenset({"conversion"})
_MAKERS = ("class_definition", "object_definition")
_OTHER_MAKER = re.compile(r"\bdef (?:this|apply)\b")
# What the grammar cannot read: a union as the type of a value, and a trait that is mixed in after `new Base(…)`.
_UNREAD = re.compile(
    rb"(\bva[lr] \w++: (?:[^\n=|\[(]|\[[^\n=\]]*+\])++)(\|[^\n=]*+)"
    rb"|(\bnew [\w.]++(?:\[[^\n]*?\])?\((?:[^()]|\([^()]*+\))*+\))((?:\s++with [\w.]++(?:\[[^\n\]]*+\])?)++(?= \{))"
)
_LATE_PARAMETERS = re.compile(rb"(\b(?:class|trait) \w++)\[([^\n]*\]\n\s++)\(")  # it gives up the type's to keep these
_SOFT_KEYWORD = re.compile(rb"\bextension\b(?! *[(\[])")  # as a variable


def _mask(source: bytes) -> bytes:
    masked = _UNREAD.sub(lambda it: (it[1] or it[3]) + (it[2] or it[4]).translate(BLANKS), source)
    masked = _LATE_PARAMETERS.sub(lambda it: it[1] + b"(" + it[2].translate(BLANKS) + b" ", masked)
    return _SOFT_KEYWORD.sub(b"extensioN", masked)


def _declares(parsed: Parsed, name: Node) -> Parameters | None:
    """Of the first list of a method or a class. A companion has its class's, unless either has other makers."""
    definition = name.parent
    if definition is None or (definition.type in _MAKERS and _OTHER_MAKER.search(parsed.text(definition))):
        return None
    if definition.type == "object_definition" and definition.parent:
        beside = (each.child_by_field_name("name") for each in definition.parent.children if each.type == _MAKERS[0])
        return next((_declares(parsed, each) for each in beside if each and each.text == name.text), None)
    return _first_list(parsed, definition)


def _first_list(parsed: Parsed, definition: Node) -> Parameters | None:
    lists = [each for each in definition.children if each.type.endswith("parameters")]
    listing = next((each for each in lists if each.type != "type_parameters"), None)
    if listing is None or listing.has_error or any(each.type in ("implicit", "using") for each in listing.children):
        return None
    found, takes_several = [], False
    for each in listing.named_children:
        if label := each.child_by_field_name("name"):
            written = each.child_by_field_name("type")
            takes_several = written is not None and written.type == "repeated_parameter_type"
            is_required = not takes_several and each.child_by_field_name("default_value") is None
            found.append(Parameter(parsed.text(label), is_required))
    return Parameters(tuple(found), takes_several, wrappers=_MAY_BE_OVERLOADED)


def _passes(parsed: Parsed, name: Node) -> Arguments | None:
    callee = name
    while (above := callee.parent) is not None and _is_the_callee(above, callee):
        callee = above
    listing = callee.next_named_sibling
    if listing is None or listing.has_error or callee.parent is None:
        return None
    if listing.type != "arguments":
        return Arguments(1, (), False, "") if callee.parent.type == "call_expression" else None
    given = [each for each in listing.named_children if not each.is_extra]
    named = [parsed.text(each.children[0]) for each in given if each.type == "assignment_expression"]
    is_spread = any(parsed.text(each).endswith("*") for each in given)
    return Arguments(len(given) - len(named) - is_spread, tuple(named), is_spread, "")


def _is_the_callee(above: Node, node: Node) -> bool:
    if above.type in ("generic_function", "generic_type"):
        return node == above.children[0]
    return above.type in ("field_expression", "stable_type_identifier") and node == above.children[-1]


def _writes(parsed: Parsed, name: Node) -> bool:
    """It is assigned, as a named argument is too; or an item of it is; or an operator such as `+=` changes it."""
    node = name
    while (above := node.parent) is not None and (
        _is_the_callee(above, node) or (above.type == "call_expression" and node == above.children[0])
    ):
        node = above
    sign = parsed.text(node.next_sibling) if node.next_sibling else ""
    if above is None or above.type not in ("assignment_expression", "infix_expression"):
        return False
    return sign == "=" or is_compound_assignment(sign)


def is_compound_assignment(operator: str) -> bool:
    return operator.endswith("=") and not operator.startswith("=") and operator not in ("<=", ">=", "!=")


SCALA = Syntax("scala", __file__, mask=_mask, overloads=True, declares=_declares, passes=_passes, writes=_writes)

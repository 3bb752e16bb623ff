"""Shell scripts."""

import re
from typing import TYPE_CHECKING

from ctxe.syntax.parsing import Parsed, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

_CHARACTER_CLASS = re.compile(rb"\[[!^]?\[:[a-z]+:\]\]")
_SETTING = frozenset("= := += -= *= /= %= ++ --".split())


def writes(parsed: Parsed, name: "Node") -> bool:
    """Whether a variable is set or unset here. A word that names one is an argument of `read` or the like."""
    node = name.parent if name.parent is not None and name.parent.type == "subscript" else name
    around = node.parent
    if around is None or around.type in ("command", "unset_command") or around.child_by_field_name("variable") == node:
        return True
    if around.type == "variable_assignment":
        return around.child_by_field_name("name") == node
    beside = (node.next_sibling, node.prev_sibling if around.type == "unary_expression" else None)
    return any(each is not None and each.type in _SETTING for each in beside) or name.type == "word"


def _readable(source: bytes) -> bytes:
    """The grammar loses its way in `${text%%[![:space:]]*}`."""
    return _CHARACTER_CLASS.sub(lambda found: b"_" * len(found[0]), source)


SHELL = Syntax("bash", __file__, mask=_readable, writes=writes)

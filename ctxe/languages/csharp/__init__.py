"""C#."""

from tree_sitter import Node

from ctxe.syntax.arity import as_listed, without_receiver
from ctxe.syntax.definitions import Definition, Parameters
from ctxe.syntax.headers import Header, stated_visibility
from ctxe.syntax.parsing import Parsed, Syntax


def _visibility(it: Header) -> str:
    return stated_visibility(it, "private" if it.member else "internal")


def _takes(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters:
    takes = as_listed(parsed, definition, function, listing)
    return without_receiver(takes) if parsed.text(listing)[1:].lstrip().startswith("this ") else takes


_BRANCHES = "switch_section switch_expression_arm"
CSHARP = Syntax("csharp", __file__, visibility=_visibility, overloads=True, takes=_takes, branches=_BRANCHES)

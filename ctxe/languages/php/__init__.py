"""PHP."""

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax.arity import as_listed
from ctxe.syntax.definitions import Definition, Parameters
from ctxe.syntax.parsing import Parsed, Syntax


def _takes(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters:
    takes, text = as_listed(parsed, definition, function, listing), parsed.text(function)
    return replace(takes, more_positional=True) if "func_get_arg" in text or "arguments" in text else takes


PHP = Syntax("php", __file__, takes=_takes, branches="case_statement match_conditional_expression")

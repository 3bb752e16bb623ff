"""Python."""

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax.arity import as_listed, without_receiver
from ctxe.syntax.definitions import Definition, Parameters
from ctxe.syntax.headers import visibility_by_underscore
from ctxe.syntax.parsing import Parsed, Syntax

# Any other decorator may change the signature.
_HARMLESS_DECORATORS = frozenset({"staticmethod", "classmethod", "abstractmethod", "override", "final", "cache"})


def _docstring(source: bytes, node: Node) -> str:
    body = node.child_by_field_name("body")
    first = body.named_child(0) if body and body.named_child_count else None
    if first is None or first.type != "string" or first.child_count < 3:
        return ""
    return source[first.children[0].end_byte : first.children[-1].start_byte].decode("utf-8", "replace")


def _takes(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters:
    beside = function.parent.children if function.parent and function.parent.type == "decorated_definition" else []
    decorators = frozenset(parsed.text(each)[1:].rpartition(".")[2] for each in beside if each.type == "decorator")
    takes = replace(as_listed(parsed, definition, function, listing), wrappers=decorators - _HARMLESS_DECORATORS)
    has_receiver = definition.kind == "method" and "staticmethod" not in decorators
    return without_receiver(takes, "classmethod" not in decorators) if has_receiver else takes


PYTHON = Syntax(
    "python",
    __file__,
    visibility=visibility_by_underscore,
    docstring=_docstring,
    takes=_takes,
    branches="assert_statement case_clause else_clause",
    scoping="function",
)

"""Swift."""

from tree_sitter import Node

from ctxe.languages.swift.masking import mask
from ctxe.syntax.definitions import Arguments, Parameter, Parameters
from ctxe.syntax.headers import stated_visibility
from ctxe.syntax.parsing import Parsed, Syntax

_FUNCTIONS = ("function_declaration", "protocol_function_declaration", "init_declaration")
# A library may have an overload of any name, so a call that never fitted is not taken for a broken one.
_MAY_BE_OVERLOADED = frozenset({"library"})


def _declares(parsed: Parsed, name: Node) -> Parameters | None:
    function = name.parent
    if function is None or function.type not in _FUNCTIONS or not parsed.text(name).isidentifier():
        return None
    found, takes_several = [], False
    for each in function.children:
        if each.type == "ERROR":
            return None
        if each.type == "parameter":
            label, is_variadic = parsed.text(each.named_children[0]), each.children[-1].type == "..."
            has_default = each.next_sibling is not None and each.next_sibling.type == "="
            shown = parsed.text(each.named_children[1]) if label == "_" else label.strip("`")
            found.append(Parameter(shown, not (has_default or is_variadic), label == "_", label != "_"))
            takes_several |= is_variadic
    return Parameters(tuple(found), takes_several, wrappers=_MAY_BE_OVERLOADED)


def _passes(parsed: Parsed, name: Node) -> Arguments | None:
    callee = name
    while callee.next_named_sibling is None and callee.parent is not None and callee.parent.type != "statements":
        callee = callee.parent
    suffix = callee.next_named_sibling
    if suffix is None or suffix.type not in ("call_suffix", "constructor_suffix") or suffix.has_error:
        return None
    listing = [each for each in suffix.named_children if each.type == "value_arguments"]
    given = [each for it in listing for each in it.named_children if each.type == "value_argument"]
    labels = [parsed.text(label).strip("`") for each in given if (label := each.child_by_field_name("name"))]
    has_closure = any(each.type == "lambda_literal" for each in suffix.named_children)
    after = suffix.parent.next_named_sibling if suffix.parent else None
    has_closure |= after is not None and after.type == "call_suffix" and after.children[0].type == "lambda_literal"
    return Arguments(len(given) - len(labels), tuple(labels), has_closure, "")


def _writes(parsed: Parsed, name: Node) -> bool:
    """It is assigned, or an item of it is; or it is passed `inout`; or it labels an initialiser's argument."""
    node = name
    while (above := node.parent) is not None and _is_the_same_place(parsed, above, node):
        node = above
    is_passed = parsed.source[node.start_byte] == ord("&") and not _has_a_member(node)
    return is_passed or (above is not None and above.type in ("directly_assignable_expression", "value_argument_label"))


def _is_the_same_place(parsed: Parsed, above: Node, node: Node) -> bool:
    is_item = above.type == "call_expression" and parsed.text(above.children[-1]).startswith("[")
    return is_item or above.type == "prefix_expression" or "navigation_suffix" in (above.type, node.type)


def _has_a_member(node: Node) -> bool:
    return node.next_named_sibling is not None and node.next_named_sibling.type == "navigation_suffix"


SWIFT = Syntax(
    "swift",
    __file__,
    visibility=lambda it: stated_visibility(it, "internal"),
    mask=mask,
    overloads=True,
    declares=_declares,
    passes=_passes,
    writes=_writes,
)

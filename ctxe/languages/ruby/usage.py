"""What a Ruby method takes, what a call passes, and which uses write. Each starts from the node of a name."""

from typing import TYPE_CHECKING

from ctxe.syntax.definitions import Arguments, Parameter, Parameters
from ctxe.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

SPREADS = ("splat_argument", "hash_splat_argument", "forward_argument")
# The methods of a model whose keywords set its attributes.
SETTERS = frozenset(
    "new build create create! update update! update_columns update_all assign_attributes find_or_create_by "
    "find_or_create_by! find_or_initialize_by create_with".split()
)


def declares(parsed: Parsed, name: "Node") -> Parameters | None:
    method = name.parent
    if method is None or method.type not in ("method", "singleton_method"):
        return None
    listing = method.child_by_field_name("parameters")
    if listing is not None and listing.has_error:
        return None
    listed, kinds = [], set()
    for each in listing.named_children if listing else ():
        kinds.add(each.type)
        written, is_named = parsed.text(each.child_by_field_name("name") or each), each.type == "keyword_parameter"
        if is_named or each.type in ("identifier", "optional_parameter", "destructured_parameter"):
            listed.append(Parameter(written, not each.child_by_field_name("value"), not is_named, is_named))
    more_named = bool(kinds & {"hash_splat_parameter", "forward_parameter"})
    return Parameters(
        tuple(sorted(listed, key=lambda each: not each.required)),  # the required are filled first, wherever they stand
        more_positional=bool(kinds & {"splat_parameter", "forward_parameter"}),
        more_named=more_named,
        named_as_one=not more_named and "keyword_parameter" not in kinds,
    )


def passes(parsed: Parsed, name: "Node") -> Arguments | None:
    call = _call_of(parsed, name)
    if call is None or call.has_error or _is_assigned(call):
        return None
    listing = call.child_by_field_name("arguments")
    given = [it for it in listing.named_children if not it.is_extra and it.type != "block_argument"] if listing else []
    keys = [key for each in given if (key := each.child_by_field_name("key"))]
    is_open = any(each.type in SPREADS for each in given)
    positional = sum(each.type not in (*SPREADS, "pair") for each in given)
    return Arguments(positional, tuple(parsed.text(key).strip(":\"'") for key in keys), is_open, "")


def _call_of(parsed: Parsed, name: "Node") -> "Node | None":
    """The name itself, if it stands alone. A constant is called through its `new`."""
    if name.parent and name.parent.type == "scope_resolution" and name == name.parent.child_by_field_name("name"):
        name = name.parent
    call = name.parent
    method = call.child_by_field_name("method") if call else None
    if method is not None and (method == name or (name.type != "identifier" and parsed.text(method) == "new")):
        return call
    return name if name.type == "identifier" and call and call.type != "alias" else None


def _is_assigned(node: "Node") -> bool:
    around = node.parent
    if around is not None and around.type in ("assignment", "operator_assignment"):
        return around.child_by_field_name("left") == node
    return around is not None and around.type in ("left_assignment_list", "rest_assignment", "exception_variable")


def writes(parsed: Parsed, name: "Node") -> bool:
    node, around = name, name.parent
    if around is not None and around.type == "pair" and around.child_by_field_name("key") == name:
        call = around.parent and around.parent.parent
        method = call.child_by_field_name("method") if call else None
        return method is not None and parsed.text(method) in SETTERS
    if around is not None and name in (around.child_by_field_name("method"), around.child_by_field_name("name")):
        node = around
    while node.parent is not None and node.parent.child_by_field_name("object") == node:  # `name[key] = value`
        node = node.parent
    return _is_assigned(node)

"""What a function takes, what a call passes, and whether they fit."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe.syntax.definitions import Arguments, Definition, Parameter, Parameters
from ctxe.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_PARAMETER_LISTS = frozenset(
    {"parameters", "formal_parameters", "parameter_list", "method_parameters", "function_value_parameters"}
)
_ARGUMENT_LISTS = frozenset({"arguments", "argument_list", "value_arguments"})
_NOT_PARAMETERS = frozenset({"self_parameter", "receiver_parameter", "block_parameter", "block_argument"})
_VARIADIC = frozenset(
    {"list_splat_pattern", "rest_pattern", "variadic_parameter_declaration", "spread_parameter", "splat_parameter"}
    | {"variadic_parameter", "...", "params", "vararg"}
)
_SPREADS = frozenset(
    {"list_splat", "dictionary_splat", "spread_element", "variadic_argument", "splat_argument", "variadic_unpacking"}
    | {"hash_splat_argument", "parameter_pack_expansion", "spread_expression"}
)
# What may stand between a called name and its call: `a.b`, `a::b<T>`, `await a`.
_CALLEES = frozenset(
    {"attribute", "member_expression", "selector_expression", "field_expression", "scoped_identifier", "generic_name"}
    | {"member_access_expression", "generic_function", "generic_type", "qualified_name", "qualified_identifier"}
    | {"scoped_type_identifier", "non_null_expression", "member_binding_expression", "conditional_access_expression"}
    | {"navigation_expression", "navigation_suffix", "template_function"}
)


def parameters(parsed: Parsed, definition: Definition) -> Parameters | None:
    """None when the definition does not settle what a call must pass."""
    node = parsed.tree.root_node.descendant_for_byte_range(definition.name_byte, definition.name_byte + 1)
    if parsed.syntax.declares:
        return parsed.syntax.declares(parsed, node) if node else None
    while node and not _parameter_list(node) and node.end_byte < definition.end_byte:
        node = node.parent
    listing = _parameter_list(node) if node else None
    if not parsed.syntax.takes or not node or not listing or listing.has_error:
        return None
    return parsed.syntax.takes(parsed, definition, node, listing)


def without_receiver(takes: Parameters, may_be_passed: bool = True) -> Parameters:
    """Where the first parameter stands for what a method is called on."""
    is_listed = takes.listed and takes.listed[0].by_position
    return replace(takes, listed=takes.listed[1:], receiver=may_be_passed) if is_listed else takes


def as_listed(parsed: Parsed, definition: Definition, function: "Node", listing: "Node") -> Parameters:
    """What a function takes, in the grammars that list parameters in the usual way."""
    found: list[Parameter] = []
    more_positional = more_named = named_only = False
    for child in listing.children:
        kinds = {child.type, *(part.type for part in child.children)}
        if child.type == "params":  # the type and the name that follow it lie loose in the list
            return Parameters(tuple(found), more_positional=True)
        if kinds & _VARIADIC:
            more_positional = named_only = True
        elif not child.is_named or child.is_extra or _is_no_parameter(parsed, child):
            continue
        elif "dictionary_splat_pattern" in kinds:
            more_named = True
        elif child.type == "keyword_separator":
            named_only = True
        elif child.type == "positional_separator":
            found = [replace(before, by_name=False) for before in found]
        else:
            required = "=" not in kinds and child.type != "optional_parameter"
            unnamed = child.child_by_field_name("pattern") or child.child_by_field_name("declarator")
            unnamed = unnamed or next(iter(child.named_children), child)
            for name in child.children_by_field_name("name") or [unnamed]:
                found.append(Parameter(parsed.text(name).lstrip("$*& "), required, by_position=not named_only))
    return Parameters(tuple(found), more_positional, more_named)


def _is_no_parameter(parsed: Parsed, parameter: "Node") -> bool:
    if parameter.type in _NOT_PARAMETERS or parsed.text(parameter) == "void":
        return True
    pattern = parameter.child_by_field_name("pattern")
    return pattern is not None and pattern.type == "this"


def arguments(parsed: Parsed, line: int, column: int) -> Arguments | None:
    """What is passed to the name at line and byte column. None when it is not plainly called."""
    name = parsed.at(line, column)
    return (parsed.syntax.passes or _as_passed)(parsed, name) if name else None


def _as_passed(parsed: Parsed, name: "Node") -> Arguments | None:
    if not (call := _around_callee(name)):
        return None
    suffix = next((child for child in call.children if child.type == "call_suffix"), call)
    listing = next((child for child in suffix.children if child.type in _ARGUMENT_LISTS), None)
    if not listing or listing.has_error or listing.start_byte < name.end_byte:
        return None
    given = [child for child in listing.named_children if not child.is_extra]
    labels = [_label(parsed, child) for child in given if not _is_spread(child)]
    has_block = any(child.type == "annotated_lambda" for child in suffix.children)  # for the last parameter, whichever
    has_results = parsed.syntax.spreads_results and [each.type for each in listing.named_children] == [
        "call_expression"
    ]
    qualifier = parsed.source[call.start_byte : name.start_byte].decode(errors="replace").rstrip(".:?-> \n\t")
    open_ended = len(labels) < len(given) or has_block or has_results
    return Arguments(labels.count(""), tuple(filter(None, labels)), open_ended, qualifier)


def _around_callee(node: "Node") -> "Node | None":
    while node.parent and node.parent.type in _CALLEES:
        node = node.parent
    return node.parent


def _is_spread(argument: "Node") -> bool:
    wrapped = argument.children if argument.type in ("argument", "value_argument") else []
    return any(part.type in _SPREADS for part in (argument, *wrapped))


def _label(parsed: Parsed, argument: "Node") -> str:
    if argument.type in ("keyword_argument", "argument") and (label := argument.child_by_field_name("name")):
        return parsed.text(label)
    is_named = argument.type == "value_argument" and any(part.type == "=" for part in argument.children)
    return parsed.text(argument.children[0]) if is_named else ""


def misfit(takes: Parameters, passes: Arguments, passes_receiver: bool = False) -> str | None:
    """Why the call cannot work, or None."""
    if takes.named_as_one:
        passes = replace(passes, positional=passes.positional + bool(passes.named), named=())
    count = passes.positional - (takes.receiver and passes_receiver and passes.positional > 0)
    slots = [parameter for parameter in takes.listed if parameter.by_position]
    if count > len(slots) and not takes.more_positional:
        return f"passes {_counted(count)}, but it now takes {len(slots)}"
    known = {parameter.name for parameter in takes.listed if parameter.by_name}
    if not takes.more_named and (unknown := [name for name in passes.named if name not in known]):
        return f"passes `{unknown[0]}`, which it no longer takes"
    if twice := [slot.name for slot in slots[:count] if slot.by_name and slot.name in passes.named]:
        return f"passes `{twice[0]}` both by position and by name"
    if (missing := _missing(takes, slots[:count], passes.named)) and not passes.open_ended:
        return f"passes {_counted(count + len(passes.named))}, and lacks {missing}"
    return None


def _missing(takes: Parameters, filled: list[Parameter], named: tuple[str, ...]) -> str:
    by_position = [each for each in takes.listed if each.by_position]
    rest = by_position[len(filled) :] + [each for each in takes.listed if not each.by_position]
    return ", ".join(f"`{each.name}`" for each in rest if each.required and each.name not in named)


def _counted(count: int) -> str:
    return "1 argument" if count == 1 else f"{count} arguments"


def _parameter_list(node: "Node") -> "Node | None":
    """Of a function, or of the function that a declaration assigns."""
    if listed := [child for child in node.children if child.type == "function_value_parameters"]:
        return listed[0]
    for _ in range(3):
        if (listing := node.child_by_field_name("parameters")) and listing.type in _PARAMETER_LISTS:
            return listing
        inner = node.child_by_field_name("value") or node.child_by_field_name("right")
        if not inner or node.child_by_field_name("type"):
            return None
        node = inner
    return None

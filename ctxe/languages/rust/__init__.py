"""Rust."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax.arity import as_listed, without_receiver
from ctxe.syntax.definitions import Definition, Parameters
from ctxe.syntax.headers import Header
from ctxe.syntax.parsing import Parsed, Syntax, blank

_ITEM_MACRO = re.compile(
    rb"^[ \t]*+([\w:]{5,}+!)(?=\s*+\{(?:\s++|//[^\n]*+|#!?\[(?:[^\[\]]|\[[^\[\]]*+\]){0,2000}+\])*+"
    rb"(?:(?:pub|fn|impl|struct|enum|mod|use|trait|type|const|static|unsafe|async|macro_rules)\b|cfg_\w++!))",
    re.MULTILINE,
)
_CALL_MACRO = re.compile(
    rb"\b(?:(?:debug_)?assert\w{0,20}|e?print(?:ln)?|write(?:ln)?|format|panic|unreachable|dbg|ready|bail|ensure"
    rb"|anyhow|(?:try_)?join)(!)\(|\b(vec!)\["
)


def _open_macros(source: bytes) -> bytes:
    """A macro around items becomes an `extern` block, and one that takes expressions becomes a call."""
    masked = bytearray(source)
    for match in _ITEM_MACRO.finditer(source):
        masked[match.start(1) : match.end(1)] = b"extern".ljust(len(match[1]))
    for match in _CALL_MACRO.finditer(source):
        blank(masked, *match.span(match.lastindex or 0))
    return bytes(masked)


def _visibility(it: Header) -> str:
    if it.before.startswith("pub("):
        return "internal"
    return "public" if it.before.startswith("pub") or it.parent_kind in ("trait", "enum") else "private"


def _takes(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters | None:
    takes, kinds = as_listed(parsed, definition, function, listing), {each.type for each in listing.children}
    if "attribute_item" in kinds:  # #[cfg] may remove a parameter
        return None
    is_listed = bool(takes.listed) and takes.listed[0].name == "self"
    return without_receiver(takes) if is_listed else replace(takes, receiver="self_parameter" in kinds)


RUST = Syntax(
    "rust",
    __file__,
    mask=_open_macros,
    visibility=_visibility,
    owners_have_modules=True,
    takes=_takes,
    branches="match_arm",
)

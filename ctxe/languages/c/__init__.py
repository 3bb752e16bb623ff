"""C and C++."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax.arity import as_listed
from ctxe.syntax.definitions import Definition, Parameters
from ctxe.syntax.parsing import Parsed, Syntax, blank

_MACRO = rb"_*+[A-Z][A-Z0-9]*+_[A-Z0-9_]++"
_ARGUMENTS = rb"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_NOISE = (
    # A macro on a line of its own, after a finished statement: BEGIN_NAMESPACE.
    re.compile(
        rb"(?:[;{}>:/]|\n)[ \t]*+\n((?:[ \t]*+%s(?:%s)?[ \t]*+\n)++)(?![ \t]*+[{})|&,+?:=])" % (_MACRO, _ARGUMENTS)
    ),
    # Macros ahead of a declaration that has a type of its own: LIB_API int f().
    re.compile(
        rb"\n[ \t]*+(?:(?:static|inline|extern|friend|explicit|constexpr|virtual|template <[^\n]{0,200}>) )*+"
        rb"((?:%s[ \t]+){1,4})(?=[A-Za-z_][\w:]*+(?:<[^\n;]{0,200}>)?[ \t*&]++[A-Za-z_~])" % _MACRO
    ),
    re.compile(rb"(?:class|struct) +(%s(?:%s)?) +(?=[A-Za-z_]\w*+\s*+(?:final\b|[:{]))" % (_MACRO, _ARGUMENTS)),
    re.compile(
        rb"(__(?:init|exit|initdata|initconst|user|iomem|rcu|percpu|force|must_check|always_inline|maybe_unused"
        rb"|always_unused|read_mostly|ro_after_init|weak|cold|sched|packed|net_init|net_exit))\b"
    ),
)
_CONDITIONAL = re.compile(rb"^[ \t]*+#[ \t]*+(if|el|endif)(?:[^\n\\/]++|\\\n?|/\*(?s:.){0,500}?\*/|/)*+", re.MULTILINE)
_ASIDES = re.compile(rb"/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*|^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)


def _stands_alone(branch: bytes) -> bool:
    code = _ASIDES.sub(b"", branch).rstrip()
    return code.count(b"{") == code.count(b"}") and code[-1:] in (b"", b";", b"}", b",")


def _without_preprocessor(source: bytes) -> bytes:
    """Drop #if lines and attribute-like macros. Where branches are halves of one construct, keep only the first."""
    masked = bytearray(source)
    branches: list[tuple[int, bool]] = []  # for each open #if: where its branch began, and whether that is dropped
    for match in _CONDITIONAL.finditer(source):
        start, end = match.span()
        blank(masked, start, end)
        if match[1] == b"if":
            branches.append((end, False))
        elif branches:
            began, dropped = branches.pop()
            if dropped:
                blank(masked, began, start)
            if match[1] == b"el":
                branches.append((end, dropped or not _stands_alone(bytes(masked[began:start]))))
    for noise in _NOISE:
        for start, end in [match.span(1) for match in noise.finditer(masked)]:
            if not start or not (masked[start - 1 : start].isalnum() or masked[start - 1] == ord("_")):
                blank(masked, start, end)
    return bytes(masked)


def _takes(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters | None:
    """C++ may give a function its defaults in a header, and in C an empty list allows anything."""
    has_all_defaults = not definition.owner and (definition.kind == "method" or definition.visibility == "private")
    settles = listing.named_child_count > 0 if parsed.language == "c" else has_all_defaults
    return as_listed(parsed, definition, function, listing) if settles else None


C = Syntax("c", __file__, mask=_without_preprocessor, takes=_takes, branches="case_statement")
CPP = replace(C, grammar="cpp", symbols=("cpp.scm", "symbols.scm"), overloads=True)

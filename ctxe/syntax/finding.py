"""The definitions in a file, found by its language's symbols.scm.

A pattern captures the whole definition under the name of its kind (`@function`), and its name as `@name`. It may add
`@owner` (the type that a method is written outside of), `@body` (where the signature ends) and `@end` (a later
sibling that belongs to it). `@container` lends its `@owner` to what it holds without being a definition, `@local`
hides the variables inside it, and `@comment` and `@attribute` join the definition below them. When two patterns
capture one name, the earlier pattern wins. A pattern with `@wrapped`, the arguments of a call of `@wrapper`, counts
only if the language accepts it.
"""

import re
from typing import TYPE_CHECKING

from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Definition
from ctxe.syntax.headers import Header, clean_doc, signature_of
from ctxe.syntax.parsing import Captures, Parsed, run_query

if TYPE_CHECKING:
    from tree_sitter import Node

_ROLES = TYPE_KINDS | CALLABLE_KINDS | VALUE_KINDS | {"module", "container", "local", "comment", "attribute"}

_MAX_NAME = 200
# Nodes that belong to the one definition they hold.
_WRAPPERS = frozenset(
    {"decorated_definition", "export_statement", "ambient_declaration", "template_declaration", "expression_statement"}
)
_LISTS = frozenset(
    {"lexical_declaration", "variable_declaration", "type_declaration", "const_declaration", "var_declaration"}
)
_ATTRIBUTES = ("decorator", "attribute_item")  # these stand beside their definition, and not inside it
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_OWNER_NOISE = re.compile(r"'\w+|\b(?:mut|dyn|const)\b|[&*()\s]|\.prototype$|^(?:module\.)?exports\b\.?|^this$")

_Match = tuple[int, int, int, int, str, Captures]  # start, -end, pattern, order, role, captures
_Leading = dict[int, tuple["Node", bool]]  # by last line: a comment (True) or attribute that starts its own line


def definitions(parsed: Parsed) -> list[Definition]:
    """In source order, parents first. Local variables are not definitions; nested functions are."""
    matches, leading = _matches(parsed)
    found: list[Definition] = []
    named: set[int] = set()
    variables: set[tuple[int, str, str]] = set()
    around = [(len(parsed.source) + 1, -1, "", False)]  # end byte, definition, lent owner, whether variables are local
    for start, negative_end, _, _, kind, captures in matches:
        while around[-1][0] <= start:
            around.pop()
        _, parent, owner, local = around[-1]
        if local and kind in VALUE_KINDS:
            continue
        if "owner" in captures:
            owner = _dotted(parsed.text(captures["owner"][0]), _OWNER_NOISE)
            owner = owner.rpartition(".")[2] if parsed.syntax.owners_have_modules else owner
        if kind in ("container", "local"):
            around.append((-negative_end, parent, owner, kind == "local"))
            continue
        name_node = _declared(captures["name"][0]) if "name" in captures else captures[kind][0]
        written, name = _split(parsed.text(name_node) if "name" in captures else "default")
        if not name or len(name) > _MAX_NAME or name_node.start_byte in named:
            continue
        owner = written or owner
        if kind == "variable":
            if (parent, owner, name) in variables:
                continue
            variables.add((parent, owner, name))
        named.add(name_node.start_byte)
        while parent >= 0 and _is_sibling(found[parent], start, -negative_end, kind):
            parent = found[parent].parent
        above = found[parent] if parent >= 0 else None
        found.append(_definition(parsed, kind, name, name_node, owner, parent, above, captures, leading))
        around.append((-negative_end, len(found) - 1, "", kind in CALLABLE_KINDS))
    return found


def _is_sibling(before: Definition, start: int, end: int, kind: str) -> bool:
    """`int a, b;` and `a = b = value` declare two names side by side, though one's node holds the other's."""
    chained = before.kind in VALUE_KINDS or (before.kind == "method" and bool(before.owner))
    same_sort = (kind in VALUE_KINDS) == (before.kind in VALUE_KINDS)
    return before.end_byte == end and (before.name_byte >= start or (chained and same_sort))


def _matches(parsed: Parsed) -> tuple[list[_Match], _Leading]:
    matches: list[_Match] = []
    leading: _Leading = {}
    for pattern, captures in run_query(parsed, *parsed.syntax.symbols):
        if "wrapped" in captures and not parsed.syntax.accepts(parsed.source, captures):
            continue
        role = next(name for name in captures if name in _ROLES)
        node = captures[role][0]
        start = node.start_byte
        if role not in ("comment", "attribute"):
            matches.append((start, -captures.get("end", [node])[0].end_byte, pattern, len(matches), role, captures))
        elif (column := node.start_point[1]) < 200 and not parsed.source[start - column : start].strip():
            leading.setdefault(_last_line(node), (node, role == "comment"))
    matches.sort()
    return matches, leading


def _definition(
    parsed: Parsed,
    kind: str,
    name: str,
    name_node: "Node",
    owner: str,
    parent: int,
    above: Definition | None,
    captures: Captures,
    leading: _Leading,
) -> Definition:
    node = captures[kind][0]
    outer, last = _whole(node), captures.get("end", [node])[0]
    first, comments = _lead_in(parsed, outer, leading)
    parent_kind = above.kind if above else ""
    member = bool(owner) or parent_kind in TYPE_KINDS
    if kind == "function" and (member or (above and parsed.syntax.modules_are_types)):
        kind = "method"
    elif kind == "variable":
        kind = "field" if member else "constant" if name.isupper() else kind
    body = captures["body"][0] if "body" in captures else node.child_by_field_name("body")
    signature = signature_of(
        parsed.source, outer.start_byte, name_node.start_byte, body and body.start_byte, last.end_byte
    )
    header = Header(name, signature.partition(f" {name}" if f" {name}" in signature else name)[0], member, parent_kind)
    row, column = name_node.start_point
    return Definition(
        name,
        ".".join(filter(None, (above.qualified if above else "", owner, name))),
        kind,
        parent,
        row + 1,
        first.start_point[0] + 1,
        max(_last_line(outer), _last_line(last)),
        signature,
        clean_doc(parsed.syntax.docstring(parsed.source, node) or comments),
        "private" if parent_kind in ("function", "method") else parsed.syntax.visibility(header),
        column,
        name_node.start_byte,
        first.start_byte,
        last.end_byte,
        owner,
    )


def _whole(node: "Node") -> "Node":
    """With the nodes around it that hold nothing else."""
    while (wrapper := node.parent) and (
        wrapper.type in _WRAPPERS or (wrapper.type in _LISTS and wrapper.named_child_count == 1)
    ):
        node = wrapper
    return node


def _lead_in(parsed: Parsed, first: "Node", leading: _Leading) -> tuple["Node", str]:
    """The first of the attributes and comments that lead to a definition, and the comments' text."""
    while (before := first.prev_sibling) and before.type in _ATTRIBUTES and before.end_point[0] == first.start_point[0]:
        first = before
    comments: list[str] = []
    while first.start_point[0] in leading:
        lead, is_comment = leading[first.start_point[0]]
        if parsed.source.startswith((b"#!", b"//!"), lead.start_byte) or (not is_comment and _has_its_own(lead)):
            break
        first = lead
        comments += [parsed.text(lead)] if is_comment else []
    return first, "\n".join(reversed(comments))


def _has_its_own(attribute: "Node") -> bool:
    """Whether what it applies to is on its line, as in `@Get() list() {}`."""
    following: Node | None = attribute
    while following is not None and following.type in _ATTRIBUTES:
        following = following.next_named_sibling
    return following is not None and not following.is_extra and following.start_point[0] == attribute.end_point[0]


def _last_line(node: "Node") -> int:
    row, column = node.end_point
    return row + 1 if column or row == node.start_point[0] else row


def _declared(node: "Node") -> "Node":
    """The name inside a C declarator such as `*(*name)(int)`."""
    while node.type.endswith("_declarator") and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    return node


def _dotted(written: str, noise: re.Pattern[str]) -> str:
    written = written[:_MAX_NAME]
    while (plain := _GENERICS.sub("", written)) != written:
        written = plain
    return noise.sub("", written).replace("::", ".").replace(":", ".").replace("\\", ".").strip(".")


def _split(written: str) -> tuple[str, str]:
    """The owner and the last name of `Type<T>::name`, `table.name` or `"name"`."""
    if written.isidentifier():
        return "", written
    if written[:1] != "`" and (operator := re.search(r"\boperator\b[^(]*(?:\(\))?", written)):
        return _dotted(written[: operator.start()], _OWNER_NOISE), " ".join(operator[0].split())
    if written[:1] in "\"'`[" or not re.search(r"\w", written):
        return "", " ".join(written.strip("\"'`").split())
    owner, _, name = _dotted(written, _OWNER_NOISE).rpartition(".")
    return owner.removesuffix(".prototype"), name or written

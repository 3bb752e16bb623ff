"""Python's annotations, which are ordinary expressions or strings."""

import re

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import NAMED, Handler, Reader

_TRANSPARENT = frozenset({"ClassVar", "Final", "Annotated", "Required", "NotRequired", "InitVar", "Mapped"})
_TOKEN = re.compile(rb"[A-Za-z_]\w*|[.\[\],|]")
_GENERIC = re.compile(r"(?:t\.|typing\.)?(?:Union|Optional|Callable|Type|List|Dict|Tuple|type|list|dict|tuple)\[")


def is_alias(r: Reader, left: Node | None, annotation: Node | None, right: Node) -> bool:
    if annotation is not None:
        return r.text(annotation).endswith("TypeAlias")
    return right.type == "subscript" and bool(_GENERIC.match(r.text(right)))


def _apply(base: Expr, name: str, arguments: list[Expr]) -> Expr:
    if not arguments:
        return base
    if name in ("Optional", "Union"):
        return f.union(arguments)
    if name in _TRANSPARENT:
        return arguments[0]
    if name in ("type", "Type"):
        return f.Class(arguments[0])
    if name == "Callable":
        return f.Function(arguments[-1])
    return forms.given(base, arguments)


def _named(r: Reader, node: Node) -> Expr:
    since = len(r.references)
    value = r.visit(node)
    r.mark(value, f.AS_TYPE, since)
    return r.scope.this if f.name_of(value) == "Self" else f.Type(value)


def _generic(r: Reader, node: Node) -> Expr:
    head, *rest = parts(node)
    base, name = r.type(head), r.text(head).rpartition(".")[2]
    nodes = parts(rest[0]) if rest and rest[0].type == "type_parameter" else rest
    if name == "Literal":
        for each in nodes:
            if r.source[each.start_byte] not in b"\"'":
                r.visit(each)
        return f.builtin("string")
    if name in ("tuple", "Tuple") and len(nodes) == 2 and r.text(nodes[1]) == "...":
        return f.builtin("list", r.type(nodes[0]))
    if name == "Annotated":
        for each in nodes[1:]:
            r.visit(each.named_child(0) if each.type == "type" else each)
        nodes = nodes[:1]
    return _apply(base, name, [r.type(each) for each in nodes])


def _member(r: Reader, node: Node) -> Expr:
    nodes = parts(node)
    return f.Type(r.member(f.named_by(r.type(nodes[0])), nodes[-1], f.AS_TYPE))


def _quoted(r: Reader, node: Node) -> Expr:
    """A forward reference, read with a stack of the brackets that are open."""
    if node.child_count != 3:
        return NOTHING
    stack: list[tuple[Expr, str, list[list[Expr]]]] = [(NOTHING, "", [[]])]
    name, dotted = "", False
    for token in _TOKEN.finditer(r.source, node.children[1].start_byte, node.children[1].end_byte):
        text, arguments = token[0].decode(), stack[-1][2]
        if text == "[":
            stack.append((arguments[-1].pop() if arguments[-1] else NOTHING, name, [[]]))
        elif text == "]" and len(stack) > 1:
            base, head, arguments = stack.pop()
            stack[-1][2][-1].append(_apply(base, head, [f.union(each) for each in arguments]))
        elif text == ",":
            arguments.append([])
        elif text.isidentifier() and text != "None" and stack[-1][1] != "Literal":
            name, bound = text, r.look_up(text)
            if dotted and arguments[-1] and isinstance(arguments[-1][-1], f.Type):
                value: Expr = f.Member(text, f.named_by(arguments[-1].pop()))
            else:
                value = bound.value if bound and bound.how == NAMED else f.Local(text, r.scope)
            r.refer_at(value, f.AS_TYPE, token.start(), text)
            arguments[-1].append(r.scope.this if text == "Self" else f.Type(value))
        dotted = text == "."
    return f.union(stack[0][2][0])


HANDLERS: dict[str, Handler] = {
    "identifier attribute": _named,
    "member_type": _member,
    "type parenthesized_expression": forms.last_type,
    "generic_type subscript": _generic,
    "union_type binary_operator": forms.any_type,
    "list tuple": forms.collection("tuple"),
    "string": _quoted,
    "call": lambda r, node: f.Type(r.visit(node)),
}

"""Scala's patterns."""

from tree_sitter import Node

from ctxe.languages.scala import library, names
from ctxe.languages.scala.names import TERM, name_in
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, Reader

_MAX_DEPTH = 30
# The standard extractors whose parts are all items of what is matched.
_OF_ITEMS = frozenset("Some Success Right List Seq Vector Array IndexedSeq".split())


def match(r: Reader, node: Node | None, subject: Expr, depth: int = 0) -> Expr:
    """Declare a pattern's variables, and return what it says that the value is."""
    if node is None or depth > _MAX_DEPTH:
        return subject
    kind, inner = node.type, parts(node)
    if kind == "identifier" and _is_a_variable(r.text(node)):
        names.declare_local(r, node, subject, INFERRED)
    elif kind == "typed_pattern":
        return match(r, inner[0], r.type(inner[-1]), depth + 1)
    elif kind == "capture_pattern":
        names.declare_local(r, inner[0], match(r, inner[-1], subject, depth + 1), INFERRED)
    elif kind in ("case_class_pattern", "infix_pattern", "tuple_pattern"):
        made, listed = _taken_apart(r, node, subject)
        for each, value in listed:
            match(r, each, value, depth + 1)
        return made
    elif kind in ("alternative_pattern", "repeat_pattern"):
        return f.union([match(r, each, subject, depth + 1) for each in inner])
    elif kind != "wildcard":
        r.visit(node)
    return subject


def _is_a_variable(name: str) -> bool:
    return name[:1].islower() or name[:1] == "_"


def _taken_apart(r: Reader, node: Node, subject: Expr) -> tuple[Expr, list[tuple[Node, Expr]]]:
    """What the value turns out to be, and each inner pattern with what it matches."""
    inner = parts(node)
    if node.type == "tuple_pattern":
        return subject, [(each, f.Item(at, subject) if inner[1:] else subject) for at, each in enumerate(inner)]
    written = inner.pop(1 if node.type == "infix_pattern" and inner[1:] else 0)
    steps = parts(written) or [written]
    name, item = name_in(r, steps[-1]), f.Member(library.EACH, subject)
    if name in ("::", "+:", "#::", ":+"):
        return subject, list(zip(inner, (subject, item) if name == ":+" else (item, subject), strict=False))
    extractor = names.path(r, steps)
    if name in _OF_ITEMS:
        return subject, [(each, subject if "*" in r.text(each)[-1:] else item) for each in inner]
    if name == "Left":
        return subject, [(each, f.Member(library.LEFT, subject)) for each in inner]
    for method in ("unapply", "unapplySeq"):
        r.refer(
            f.Call(1, f.Member(method + TERM, extractor), NOTHING, (subject,)), steps[-1], f.AS_IMPLIED, name.lower()
        )
    values = [f.Member(library.part(at, len(inner)), extractor) for at in range(len(inner))]
    return f.FirstKnown((f.Member(library.MATCHED, extractor), subject)), list(zip(inner, values, strict=True))

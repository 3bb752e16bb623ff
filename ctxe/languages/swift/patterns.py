"""Swift's patterns, and the statements that have them. The grammar gives a pattern as a flat run of nodes."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ctxe.languages.swift import library, types
from ctxe.languages.swift.types import name_in
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import child, parts
from ctxe.syntax.reader import Handler, Reader

_MAX_DEPTH = 20
_NO_PART = ("case", "?", "value_binding_pattern", "comment", "multiline_comment")


def read(r: Reader, nodes: Sequence[Node], subject: Expr, binds: bool, depth: int = 0) -> None:
    """Match a value. With `binds`, as after `let`, a bare name declares a variable."""
    binds = binds or any(each.type == "value_binding_pattern" for each in nodes)
    nodes = [each for each in nodes if each.type not in _NO_PART]
    kinds = [each.type for each in nodes]
    if not nodes or depth > _MAX_DEPTH:
        return
    if "as" in kinds:
        read(r, nodes[: kinds.index("as")], r.type(nodes[-1]), binds, depth + 1)
    elif kinds == ["pattern"]:
        read(r, nodes[0].children, subject, binds, depth + 1)
    elif kinds == ["simple_identifier"] and binds:
        r.bind(name_in(r, nodes[0]), subject)
    elif "(" in kinds or "." in kinds:
        inner = [each for each in nodes if each.type == "pattern"]
        for each, value in zip(inner, _parts_of(r, nodes, subject, len(inner)), strict=True):
            read(r, each.children, value, binds, depth + 1)
    else:
        r.expect(nodes[-1], subject)


def _parts_of(r: Reader, nodes: Sequence[Node], subject: Expr, count: int) -> list[Expr]:
    """Of a tuple, or of an enumeration's case."""
    if nodes[0].type == "(":
        return [subject] if count == 1 else [f.Member(str(at), subject) for at in range(count)]
    name = next((each for each in nodes if each.type == "simple_identifier"), None)
    if r.text(name) == "some":
        return [subject] * count
    holder = r.type(nodes[0]) if types.is_type(nodes[0]) else subject
    case = r.member(f.Member(library.STATICS, holder), name, name=name_in(r, name))
    return [f.parameter_of(case, at) for at in range(count)]


def _clauses(node: Node) -> Iterator[list[Node]]:
    """The conditions of a statement, which commas part."""
    clause, depth = list[Node](), 0
    for each in node.children[1:]:
        if each.type in ("{", "else"):
            break
        depth += (each.type == "(") - (each.type == ")")
        if each.type == "," and not depth:
            yield clause
            clause = []
        elif not each.is_extra:
            clause.append(each)
    yield clause


def _conditions(r: Reader, node: Node) -> None:
    for clause in _clauses(node):
        kinds = [each.type for each in clause]
        if not kinds or kinds[0] not in ("case", "value_binding_pattern"):
            r.visit_all(each for each in clause if each.is_named)
            continue
        end = kinds.index("=") if "=" in kinds else len(clause)
        written = r.type(clause[end - 1]) if kinds[end - 1] == "type_annotation" else NOTHING
        pattern = [each for each in clause[:end] if each.type != "type_annotation"]
        source = [each for each in clause[end:] if each.is_named] or pattern[-1:]  # `if let name` reads `name`
        if r.text(pattern[-1]) != "self":
            read(r, pattern, f.known(written, r.expect(source[-1], written)), binds=False)


def _if(r: Reader, node: Node) -> Expr:
    """Also a `while`."""
    expected, outer = r.expected.pop(node.id, NOTHING), r.enter()
    _conditions(r, node)
    values = []
    for each in parts(node):
        if each.type == "else":
            r.scope = outer
        elif each.type == "statements" or (each.type == "if_statement" and r.scope is outer):
            values.append(r.expect(each, expected))
    return f.FirstKnown(tuple(values))


def _guard(r: Reader, node: Node) -> None:
    """What it declares is in sight after it, and not inside."""
    r.visit(child(node, "statements"))
    _conditions(r, node)


def _for(r: Reader, node: Node) -> None:
    r.enter()
    item = f.Member(library.EACH, r.field(node, "collection"))
    pattern = node.child_by_field_name("item")
    binds = not r.text(pattern).startswith("case ")
    read(r, pattern.children if pattern else (), f.known(r.type(child(node, "type_annotation")), item), binds)
    r.visit_all(each for each in parts(node) if each.type in ("where_clause", "statements"))


def _switch(r: Reader, node: Node) -> Expr:
    expected, subject, values = r.expected.pop(node.id, NOTHING), r.field(node, "expr"), []
    for entry in (each for each in parts(node) if each.type == "switch_entry"):
        outer = r.enter()
        for each in parts(entry):
            if each.type == "switch_pattern":
                read(r, each.children, subject, binds=False)
            elif each.type == "statements":
                values.append(r.expect(each, expected))
            else:
                r.visit(each)
        r.scope = outer
    return f.FirstKnown(tuple(values[:4]))


def _catch(r: Reader, node: Node) -> None:
    r.enter()
    if pattern := node.child_by_field_name("error"):
        read(r, pattern.children, NOTHING, binds=False)
    else:
        r.bind("error", f.builtin("Error"))
    r.visit_all(each for each in parts(node) if each != pattern)


HANDLERS: dict[str, Handler] = {
    "if_statement while_statement": _if,
    "guard_statement": _guard,
    "for_statement": _for,
    "switch_statement": _switch,
    "catch_block": _catch,
}

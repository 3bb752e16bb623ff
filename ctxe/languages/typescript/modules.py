"""Imports and exports, ECMAScript's and CommonJS's."""

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import NAMED, Handler, Reader


def is_exports(r: Reader, node: Node | None) -> bool:
    return (
        node is not None
        and node.end_byte - node.start_byte in (7, 14)
        and r.text(node) in ("exports", "module.exports")
    )


def _module(r: Reader, source: Node, operation: int = f.IMPORT) -> Expr:
    written = r.text(source)[1:-1]
    r.imported((f.IMPORT, written), source, written)
    return (operation, written)


def _loaded(r: Reader, node: Node | None) -> Node | None:
    """The string in `require("...")` or `import("...")`."""
    if (
        node is None
        or not r.source.startswith((b"require(", b"import("), node.start_byte)
        or node.type != "call_expression"
    ):
        return None
    if r.text(node.child_by_field_name("function")) not in ("require", "import"):
        return None
    return next((each for each in parts(node.child_by_field_name("arguments"))[:1] if each.type == "string"), None)


def required(r: Reader, call: Node) -> Expr | None:
    source = _loaded(r, call)
    return source and _module(r, source, f.REQUIRE if r.source[call.start_byte] == ord("r") else f.IMPORT)


def is_required(r: Reader, node: Node | None) -> bool:
    if node is not None and node.type in ("member_expression", "await_expression"):
        node = node.named_child(0)
    return _loaded(r, node) is not None


def _specifiers(r: Reader, clause: Node, module: Expr | None) -> list[tuple[str, Expr]]:
    found = []
    for each in parts(clause):
        if name := each.child_by_field_name("name"):
            value = r.member(module, name, f.AS_IMPORT) if module else r.use(name, f.AS_IMPORT)
            found.append((r.text(each.child_by_field_name("alias") or name).strip("\"'"), value))
    return found


def _import(r: Reader, node: Node) -> Expr:
    clause = forms.child(node, "import_require_clause")
    source = (clause or node).child_by_field_name("source")
    if source is None:
        return NOTHING
    module = _module(r, source, f.REQUIRE if clause else f.IMPORT)
    if clause:
        r.bind(r.text(clause.named_child(0)), module, NAMED)
    for each in parts(forms.child(node, "import_clause")):
        if each.type == "identifier":
            r.bind(r.text(each), r.refer((f.MEMBER, "default", module), each, f.AS_IMPORT), NAMED)
        elif each.type == "namespace_import":
            r.bind(r.text(forms.child(each, "identifier")), module, NAMED)
        else:
            for name, value in _specifiers(r, each, module):
                r.bind(name, value, NAMED)
    return NOTHING


def _declared(r: Reader, declaration: Node) -> list[str]:
    names, waiting = [], [declaration]
    while waiting:
        node = waiting.pop()
        if node.type.endswith(("identifier", "identifier_pattern")):
            names.append(r.text(node))
        elif (
            inner := node.child_by_field_name("name")
            or node.child_by_field_name("left")
            or node.child_by_field_name("value")
        ):
            waiting.append(inner)
        elif node.type.endswith(("_declaration", "_pattern")):
            waiting += parts(node)
    return names


def _export(r: Reader, node: Node) -> Expr:
    source, declaration = node.child_by_field_name("source"), node.child_by_field_name("declaration")
    module = _module(r, source) if source else None
    table = f.EXPORTS if r.scope.table == f.FILE else r.scope.table
    exported: list[tuple[str, Expr]] = []
    for each in node.children_by_field_name("decorator"):
        r.visit(each)
    if declaration:
        r.visit(declaration)
        default = forms.child(node, "default")
        if table == f.EXPORTS:
            exported = [
                ("default" if default else name, (f.LOCAL, name, r.scope)) for name in _declared(r, declaration)
            ]
    elif clause := forms.child(node, "export_clause"):
        exported = _specifiers(r, clause, module)
    elif module and (alias := forms.child(node, "namespace_export")):
        exported = [(r.text(alias.children[-1]), module)]
    elif module and table is not None:
        r.wildcards.setdefault(table, []).append(module)
    elif nodes := parts(node):
        r.state["exported"] = nodes[-1].id
        exported = [("default" if forms.child(node, "default") else f.ASSIGNED, r.visit(nodes[-1]))]
    for name, value in exported:
        if table is not None and not (
            value[0] == f.LOCAL and any(each[:2] == value[:2] for each in r.tables.get(table, {}).get(name, ()))
        ):
            r.put(table, name, value)
    return NOTHING


HANDLERS: dict[str, Handler] = {"import_statement": _import, "export_statement": _export}

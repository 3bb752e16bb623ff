"""Imports and exports, ECMAScript's and CommonJS's."""

from dataclasses import dataclass

from tree_sitter import Node

from ctxe.languages.typescript import stores
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import NAMED, Handler, Reader


@dataclass
class Exported:
    id: int = 0  # of the node whose value was last exported


def is_exports(r: Reader, node: Node | None) -> bool:
    return (
        node is not None
        and node.end_byte - node.start_byte in (7, 14)
        and r.text(node) in ("exports", "module.exports")
    )


def _module(r: Reader, source: Node, is_required: bool = False) -> Expr:
    written = r.text(source)[1:-1]
    r.imported(f.Import(written), source, written)
    return f.Require(written) if is_required else f.Import(written)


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
    return _module(r, source, r.source[call.start_byte] == ord("r")) if source else None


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


def _import(r: Reader, node: Node) -> None:
    clause = forms.child(node, "import_require_clause")
    source = (clause or node).child_by_field_name("source")
    if source is None:
        return
    module = _module(r, source, clause is not None)
    if clause:
        r.bind(r.text(clause.named_child(0)), module, NAMED)
    for each in parts(forms.child(node, "import_clause")):
        if each.type == "identifier":
            r.bind(r.text(each), r.refer(f.Member("default", module), each, f.AS_IMPORT), NAMED)
            stores.note_import(r, f.name_of(module), r.text(each), "default")
        elif each.type == "namespace_import":
            r.bind(r.text(forms.child(each, "identifier")), module, NAMED)
        else:
            for name, value in _specifiers(r, each, module):
                r.bind(name, value, NAMED)
                stores.note_import(r, f.name_of(module), name, f.name_of(value))


def _declared(r: Reader, declaration: Node) -> list[str]:
    names, waiting = [], [declaration]
    while waiting:
        part = (node := waiting.pop()).child_by_field_name
        if node.type.endswith(("identifier", "identifier_pattern")):
            names.append(r.text(node))
        elif inner := part("name") or part("left") or part("value"):
            waiting.append(inner)
        elif node.type.endswith(("_declaration", "_pattern")):
            waiting += parts(node)
    return names


def _export(r: Reader, node: Node) -> None:
    source, declaration = node.child_by_field_name("source"), node.child_by_field_name("declaration")
    module = _module(r, source) if source else None
    table = f.EXPORTS if r.scope.table == f.FILE else r.scope.table
    exported: list[tuple[str, Expr]] = []
    r.visit_all(node.children_by_field_name("decorator"))
    if declaration:
        r.visit(declaration)
        default = forms.child(node, "default")
        if table == f.EXPORTS:
            exported = [("default" if default else name, f.Local(name, r.scope)) for name in _declared(r, declaration)]
    elif clause := forms.child(node, "export_clause"):
        exported = _specifiers(r, clause, module)
    elif module and (alias := forms.child(node, "namespace_export")):
        exported = [(r.text(alias.children[-1]), module)]
    elif module and table is not None:
        r.take_all(module, table)
    elif nodes := parts(node):
        r.state(Exported).id = nodes[-1].id
        exported = [("default" if forms.child(node, "default") else f.ASSIGNED, r.visit(nodes[-1]))]
    if table is not None:
        for name, value in exported:
            _put_once(r, table, name, value)


def _put_once(r: Reader, table: int, name: str, value: Expr) -> None:
    """Each overload of a function is exported by the same name."""
    earlier = [each.name for each in r.tables.get(table, {}).get(name, ()) if isinstance(each, f.Local)]
    if not (isinstance(value, f.Local) and value.name in earlier):
        r.put(table, name, value)


HANDLERS: dict[str, Handler] = {"import_statement": _import, "export_statement": _export}

"""The members that Lombok generates. Each leads to the field that it is made from."""

import re

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

_ANNOTATION = re.compile(r"@(?:[\w.]+\.)?(\w+)(?:\s*\(([^()]*)\))?")
_PREFIXES = {"get": ("Getter", "Data", "Value"), "set": ("Setter", "Data"), "with": ("With",)}
_LOGGERS = ("Slf4j", "Log", "Log4j2", "CommonsLog")


def _annotations(r: Reader, node: Node) -> dict[str, str]:
    return dict(_ANNOTATION.findall(r.text(forms.child(node, "modifiers"))))


def add_lombok_members(r: Reader, node: Node, index: int) -> None:
    on_class, table = _annotations(r, node), r.tables.setdefault(index, {})
    generated: dict[str, Expr] = {}
    built: dict[str, Expr] = {}
    for declaration, field in _fields(r, node):
        name = r.symbols[field].definition.name
        annotations = _annotations(r, declaration)
        if not forms.child(forms.child(declaration, "modifiers"), "static"):
            annotations = on_class | annotations
            built[name + "()"] = f.Symbol(field)
        is_flag = r.text(declaration.child_by_field_name("type")) == "boolean"
        for label in _accessors(name, annotations, is_flag):
            generated[label + "()"] = f.Symbol(field)
    if "Builder" in on_class or "SuperBuilder" in on_class:
        built["build()"] = f.Function(f.Type(f.Symbol(index)), fewest=0, most=0)
        builder = f.Value(f.Function(f.object_of(list(built.items())), fewest=0, most=0))
        generated |= {"builder()": builder, "toBuilder()": builder}
    if any(each in on_class for each in _LOGGERS):
        generated["log"] = f.Value(f.builtin("Logger"))
    for label, value in generated.items():
        table.setdefault(label, [value])  # a member that is written out is not generated


def _fields(r: Reader, node: Node) -> list[tuple[Node, int]]:
    body = node.child_by_field_name("body")
    found = []
    for declaration in parts(forms.child(body, "enum_body_declarations") or body):
        for each in declaration.children_by_field_name("declarator"):
            if (field := r.symbol(each.child_by_field_name("name"))) is not None:
                found.append((declaration, field))
    return found


def _accessors(name: str, annotations: dict[str, str], is_flag: bool) -> list[str]:
    is_fluent = re.search(r"fluent\s*=\s*true", annotations.get("Accessors", ""))
    stem = name[2:] if is_flag and re.match(r"is[A-Z]", name) else name[:1].upper() + name[1:]
    labels = []
    for prefix, makers in _PREFIXES.items():
        if not any(each in annotations for each in makers) or "NONE" in annotations.get(makers[0], ""):
            continue
        if is_fluent and prefix != "with":
            labels.append(name)
        else:
            labels.append(("is" if is_flag and prefix == "get" else prefix) + stem)
    return labels

"""A file of Vue, Svelte or Astro is a component: a symbol named after the file, which its tags refer to."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from ctxe.languages.typescript.markup import component_tags
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.definitions import Definition
from ctxe.syntax.facts import Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Draft, Reader

LANGUAGES = ("vue", "svelte", "astro")


@dataclass
class Component:
    this: Expr = f.NOTHING  # in the functions of Vue's options


def _pascal_case(text: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.findall(r"[^\W_]+", text))


def read_component(r: Reader, root: Node) -> None:
    *folders, file = r.path.split("/")
    stem = file.rpartition(".")[0]
    name = _pascal_case(folders[-1] if stem == "index" and folders else stem) or "Component"
    lines = r.source.rstrip(b"\n").count(b"\n") + 1
    definition = Definition(name, name, "component", -1, 1, 1, lines, f"<{name}>", "", "public", end_byte=len(r.source))
    component = f.Symbol(len(r.symbols))
    r.symbols.append(Draft(definition, f.FILE))
    members = _options(r, root) if r.language == "vue" else {}
    if members:
        r.state(Component).this = component
    r.visit_all(root.named_children)
    for member, index in members.items():
        r.put(component.position, member, f.Symbol(index))
        r.tables[f.FILE].setdefault(member, [f.Symbol(index)])  # the template names it without `this`
    r.tables.setdefault(f.EXPORTS, {})["default"] = [component]
    referred = {reference.byte for reference in r.references}  # a tag inside an expression is JSX
    for byte, tag in component_tags(r.source, r.language):
        if byte not in referred:
            r.refer_at(f.Local(_pascal_case(tag), r.scope), f.AS_CALL, byte, tag)


def _options(r: Reader, root: Node) -> dict[str, int]:
    """The symbols in `methods` and `computed` of `export default { … }`."""
    found = {}
    for statement in root.named_children:
        options = statement.child_by_field_name("value") if statement.type == "export_statement" else None
        if options is not None and options.type == "call_expression":
            options = forms.child(options.child_by_field_name("arguments"), "object")
        for group in parts(options):
            key = r.text(group.child_by_field_name("key"))
            for entry in parts(group.child_by_field_name("value")) if key in ("methods", "computed") else ():
                index = r.symbol(entry.child_by_field_name("name") or entry.child_by_field_name("key"))
                if index is not None:
                    found[r.name_of(index)] = index
                    r.symbols[index].flags |= f.GETTER if key == "computed" else 0
    return found

"""PHP's classes and functions. A method goes by its name with "()" after it, as a property may have the same name."""

import re
from typing import NamedTuple

from tree_sitter import Node

from ctxe.languages.php import names
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import TYPED, Handler, Reader

_VARIABLE = re.compile(r"\$\w+")
_METHOD_NAME = re.compile(r"(\w+)\(")


class Doc(NamedTuple):
    """What a doc comment says of types."""

    variables: dict[str, Expr]  # by "$name"; "" for a @var that names none
    result: Expr
    generics: tuple[Expr, ...]
    bases: list[Expr]
    members: dict[str, tuple[Expr, int]]  # those that __get and __call supply, each with the byte of its name


def read_doc(r: Reader, comment: Node | None) -> Doc:
    while comment is not None and comment.type == "comment" and not r.source.startswith(b"/**", comment.start_byte):
        comment = comment.prev_named_sibling
    variables: dict[str, Expr] = {}
    members: dict[str, tuple[Expr, int]] = {}
    result, generics, bases = NOTHING, [], []
    for tag, text, byte in names.doc_tags(r, comment):
        if tag.startswith("template") and text.split():
            name, _, bound = text.strip().partition(" of ")
            limit, _ = names.doc_type(r, bound, byte + len(name) + len(" of "))
            generics.append(f.TypeVariable(name.split()[0], limit, NOTHING))
            r.scope.names[name.split()[0]] = Bound(generics[-1], TYPED)
        elif tag in ("var", "param") or tag.startswith("property"):
            value, rest = names.doc_type(r, text, byte)
            variable = _VARIABLE.match(rest.lstrip("&."))
            if not tag.startswith("property"):
                variables[variable[0] if variable else ""] = value
            elif variable:
                members[variable[0][1:]] = (value, byte + text.index(variable[0]) + 1)
        elif tag == "method":
            written = text.removeprefix("static ")
            if method := _METHOD_NAME.search(written):
                value, _ = names.doc_type(r, written[: method.start()], byte + len(text) - len(written))
                members[method[1] + "()"] = (f.Function(value), byte + text.index(method[0]))
        elif tag in ("return", "throws", "extends", "implements", "mixin"):
            value, _ = names.doc_type(r, text, byte)
            if tag == "return":
                result = value
            elif tag != "throws":
                bases.append(value)
    return Doc(variables, result, tuple(generics), bases, members)


def _attributes(r: Reader, node: Node) -> None:
    for group in parts(node.child_by_field_name("attributes")):
        for attribute in parts(group):
            since = len(r.references)
            value = names.named(r, parts(attribute)[0], names.CLASS, f.AS_DECORATOR)
            forms.decorator(r, attribute, value, since)
            r.field(attribute, "parameters")


def inherit(r: Reader, index: int | None, listed: Node | None) -> None:
    for each in parts(listed):
        if each.type in ("name", "qualified_name"):
            base = f.Type(names.named(r, each, names.CLASS, f.AS_BASE))
            if index is not None:
                r.symbols[index].bases += (base,)


def class_body(r: Reader, node: Node, index: int | None) -> None:
    _attributes(r, node)
    outer = r.enter(this=forms.instance_of(index))
    doc, body = read_doc(r, node.prev_named_sibling), parts(node.child_by_field_name("body"))
    for each in body:  # a trait's members come before the parent's
        if each.type == "use_declaration":
            inherit(r, index, each)
    inherit(r, index, forms.child(node, "base_clause"))
    inherit(r, index, forms.child(node, "class_interface_clause"))
    forms.members(r, index, doc.generics, [each for each in body if each.type != "use_declaration"])
    r.scope = outer
    if index is not None:
        draft = r.symbols[index]
        documented = {
            base.of: base for base in doc.bases if isinstance(base, f.Type)
        }  # these have their type arguments
        draft.bases = tuple(documented.get(f.named_by(base), base) for base in draft.bases)
        for label, (value, byte) in doc.members.items():
            if label not in r.tables.get(index, ()):
                kind = "method" if label.endswith("()") else "field"
                member = r.add_symbol_at(label.removesuffix("()"), kind, byte, index)
                r.symbols[member].value = value
                r.put(index, label, f.Symbol(member))


def _class(r: Reader, node: Node) -> None:
    index = names.declare(r, node.child_by_field_name("name"))
    class_body(r, node, index)
    forms.enumeration(r, index, one=("from()", "tryFrom()"), every=("cases()",))


def _parameter(r: Reader, node: Node, doc: Doc) -> Parameter:
    _attributes(r, node)
    name = node.child_by_field_name("name")
    written = forms.inner_type(r, node)
    documented = doc.variables.get(r.text(name), NOTHING)
    value = f.known(documented, written)
    if node.type == "property_promotion_parameter" and name is not None and r.scope.container is not NOTHING:
        r.add_field(names.last_name(name), node, r.holder, value)
    prefix = "*" if node.type == "variadic_parameter" else ""
    return Parameter(name, None, node.child_by_field_name("default_value"), prefix, value=value)


def _function(r: Reader, node: Node) -> Expr:
    _attributes(r, node)
    name, index = node.child_by_field_name("name"), None
    if node.type == "function_definition":
        index = names.declare(r, name, names.FUNCTION)
    elif (index := r.define(name, method_label(r.text(name)))) is not None and forms.child(node, "static_modifier"):
        r.symbols[index].flags |= f.STATIC
    r.enter()
    doc = read_doc(r, node.prev_named_sibling if name else None)
    parameters = [_parameter(r, each, doc) for each in parts(node.child_by_field_name("parameters"))]
    result, body = node.child_by_field_name("return_type"), node.child_by_field_name("body")
    return forms.function(
        r, node, index, parameters, result, body, generics=lambda r, node: doc.generics, returns=doc.result
    )


def method_label(name: str) -> str:
    return f.CONSTRUCTOR if name == "__construct" else name + "()"


def _property(r: Reader, node: Node) -> None:
    _attributes(r, node)
    written = forms.inner_type(r, node)
    documented = next(iter(read_doc(r, node.prev_named_sibling).variables.values()), NOTHING)
    for each in parts(node):
        if each.type == "property_element" and (name := each.child_by_field_name("name")):
            r.field(each, "default_value")
            r.declare(names.last_name(name), f.known(documented, written))
        elif each.type == "property_hook_list":
            forms.block(r, each)


def _constant(r: Reader, node: Node) -> None:
    name, *rest = parts(node)
    value = f.union(r.visit_all(rest))
    if r.scope.table is None:
        names.declare(r, name, names.CONSTANT)
    else:
        r.declare(name, value)


def _case(r: Reader, node: Node) -> Expr:
    r.declare(node.child_by_field_name("name"), f.Type(r.scope.container), TYPED)
    return r.field(node, "value")


HANDLERS: dict[str, Handler] = {
    "class_declaration interface_declaration trait_declaration enum_declaration": _class,
    "function_definition method_declaration anonymous_function arrow_function": _function,
    "property_declaration": _property,
    "const_element": _constant,
    "enum_case": _case,
}

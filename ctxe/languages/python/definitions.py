"""Python's functions, classes, fields and imports."""

import re

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import NAMED, TYPED, Handler, Reader, Scope

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_PREFIXES = {"list_splat_pattern": "*", "dictionary_splat_pattern": "**"}
_ENUMERATION = re.compile(r"(?:Enum|Flag|Choices)\b")
_TYPE_VARIABLE = re.compile(r"(?:Generic|Protocol)\[(.*)\]", re.DOTALL)


def widen(r: Reader, index: int, value: Expr, how: int) -> None:
    """Another assignment to a variable or field."""
    draft = r.symbols[index]
    if draft.flags & f.ANNOTATED or draft.definition.kind not in ("variable", "constant", "field"):
        return
    if how == TYPED:
        draft.value, draft.flags = value, draft.flags | f.ANNOTATED
    else:
        draft.value = f.union([*(draft.value[2:8] if draft.value[0] == f.UNION else [draft.value]), value])


def assign_attribute(r: Reader, node: Node, value: Expr, how: int) -> None:
    target, name = r.field(node, "object"), node.child_by_field_name("attribute")
    r.member(target, name)
    if name is not None and target is r.scope.this and target is not NOTHING:
        r.state[id(target)].append((name, node.parent or node, value, how, r.references[-1]))


def _declare(r: Reader, name: Node | None) -> int | None:
    index = r.declare(name)
    if index is not None and r.scope.table not in (None, f.FILE):
        r.scope.names[r.text(name)] = ((f.SYMBOL, index), NAMED)
    return index


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    listed = node.child_by_field_name("type_parameters")
    if listed is None:
        return ()
    declared = [
        parts(each[0]) if each[0].type == "constrained_type" else each for each in map(parts, parts(listed)) if each
    ]
    return forms.type_variables(r, [(each[0], each[1:], None) for each in declared])


def _class(r: Reader, node: Node, decorators: tuple[str, ...] = ()) -> Expr:
    index = _declare(r, node.child_by_field_name("name"))
    outer = r.enter()
    generics = _generics(r, node)
    bases = node.child_by_field_name("superclasses")
    forms.inherit(r, index, parts(bases))
    if not generics and (listed := _TYPE_VARIABLE.search(r.text(bases))):
        generics = tuple((f.TYPE_VARIABLE, each.strip(), NOTHING, NOTHING) for each in listed[1].split(","))
    if index is not None:
        draft = r.symbols[index]
        draft.generics = generics
        draft.bases = tuple(
            base for base, each in zip(draft.bases, parts(bases), strict=True) if each.type != "keyword_argument"
        )
    this = forms.instance_of(index, generics)
    assigned = r.state[id(this)] = []
    r.enter(index, this)
    r.field(node, "body")
    r.scope = outer
    if index is not None:
        table = r.tables.setdefault(index, {})
        for name, statement, value, how, reference in assigned:
            text = r.text(name)
            if text not in table:
                table[text] = [(f.SYMBOL, r.add_symbol(text, "field", name, statement, index))]
                r.symbols[-1].flags |= f.IMPLIED
                # This defines the field, and is a use of a base's field of the same name if there is one.
                reference[:2] = (f.MEMBER, text, (f.SUPER, None, this)), f.AS_KEY
            if table[text][0][0] == f.SYMBOL:
                widen(r, table[text][0][1], value, how)
        if _ENUMERATION.search(r.text(bases)):
            for member in (each[0][1] for name, each in table.items() if each[0][0] == f.SYMBOL and name[0] != "_"):
                if r.symbols[member].definition.kind == "field" and not r.symbols[member].flags & f.IMPLIED:
                    r.symbols[member].value = this[2]
        if "__init__" in table:
            table[f.CONSTRUCTOR] = table["__init__"]
        elif any("dataclass" in each or each.startswith("attr") for each in decorators):
            table[f.CONSTRUCTOR] = [f.builtin("generated")]
    return NOTHING


def _parameter(node: Node) -> Parameter:
    kind = node.type
    if kind == "identifier":
        return Parameter(node)
    if kind == "keyword_separator":
        return Parameter(None, prefix="*")
    name = node.child_by_field_name("name") or (node.named_child(0) if kind == "typed_parameter" else node)
    prefix = _PREFIXES.get(name.type, "") if name else ""
    name = name.named_child(0) if name and prefix and name.named_child_count else name
    return Parameter(name, node.child_by_field_name("type"), node.child_by_field_name("value"), prefix)


def _function(r: Reader, node: Node, decorators: tuple[str, ...] = ()) -> Expr:
    name = node.child_by_field_name("name")
    outer = r.scope
    in_class = outer.table not in (None, f.FILE)
    parameters = [
        _parameter(each)
        for each in parts(node.child_by_field_name("parameters"))
        if each.type != "positional_separator"
    ]
    for position, each in enumerate(parameters):
        if each.default:  # read outside the function's own scope
            r.visit(each.default)
            parameters[position] = each._replace(default=None, optional=True)
    index, text = _declare(r, name), r.text(name)
    last_names = [each.rpartition(".")[2] for each in decorators]
    flags = f.STATIC if "staticmethod" in last_names else 0
    if "fixture" in last_names or (text.startswith("test") and "test" in r.path):
        flags |= f.PROVIDER if "fixture" in last_names else 0
        parameters = [each._replace(value=(f.FIXTURE, r.text(each.pattern), outer.container)) for each in parameters]
    if in_class:
        if parameters and not flags & f.STATIC and not parameters[0].prefix:
            on_class = "classmethod" in last_names or "classproperty" in last_names or text in _IMPLICIT_CLASS_METHODS
            flags |= f.STATIC if on_class else 0
            parameters[0] = parameters[0]._replace(
                value=(f.CLASS, None, outer.this) if on_class else outer.this, receiver=True
            )
        # A method does not see the names in its class's body.
        r.scope = Scope(outer.parent, None, outer.container, outer.this)
    result, is_async = node.child_by_field_name("return_type"), r.source.startswith(b"async", node.start_byte)
    body = node.child_by_field_name("body")
    value = forms.function(r, node, index, parameters, result, body, generics=_generics, is_async=is_async)
    r.scope = outer
    if index is not None:
        draft = r.symbols[index]
        if text == "__init__":  # a keyword that is none of these may name a field
            draft.value = (value[0], (*value[1], *(r.text(each.pattern) for each in parameters)), *value[2:])
        if any(each.endswith("contextmanager") for each in last_names):
            entering = (f.FUNCTION, (0, -1, 0), (f.ITEM, f.EACH, value[2]))
            draft.value = (*value[:2], (f.OBJECT, ("__enter__",), entering), *value[3:])
        if any(each.lower().endswith("property") or each in ("setter", "deleter", "reify") for each in last_names):
            flags |= f.GETTER
        draft.flags |= flags | (f.STUB if "overload" in last_names else 0)
    return NOTHING


def _lambda(r: Reader, node: Node) -> Expr:
    parameters = [_parameter(each) for each in parts(node.child_by_field_name("parameters"))]
    return forms.function(r, node, None, parameters, None, node.child_by_field_name("body"))


def _decorated(r: Reader, node: Node) -> Expr:
    names = []
    for each in node.named_children:
        if each.type == "decorator":
            since = len(r.references)
            forms.decorator(r, each, forms.last(r, each), since)
            names.append(r.decorators[-1][1].partition("(")[0])
        elif each.type == "class_definition":
            _class(r, each, tuple(names))
        elif each.type == "function_definition":
            _function(r, each, tuple(names))
    return NOTHING


def _alias(r: Reader, node: Node) -> Expr:
    name = node.child_by_field_name("left")
    while name is not None and name.named_child_count:
        name = name.named_child(0)
    if (index := r.declare(name, r.type(node.child_by_field_name("right")))) is not None:
        r.symbols[index].flags |= f.ALIAS
    return NOTHING


def _import(r: Reader, node: Node) -> Expr:
    origin = node.child_by_field_name("module_name")
    module = "".join(r.text(origin).split())
    if forms.child(node, "wildcard_import"):
        r.take_all((f.IMPORT, module))
        r.imported((f.IMPORT, module), node, module)
    for each in node.children_by_field_name("name"):
        name, alias = each.child_by_field_name("name") or each, each.child_by_field_name("alias")
        text = r.text(name)
        value: Expr = r.member((f.IMPORT, module), name, f.AS_IMPORT) if origin else (f.IMPORT, text)
        r.imported(value, each, module or text)
        if alias is None and "." in text:
            text = text.partition(".")[0]
            value = (f.IMPORT, text)
        r.bind(r.text(alias) or text, value, NAMED)
        if r.scope.table not in (None, f.FILE):
            r.scope.names[r.text(alias) or text] = (value, NAMED)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "class_definition": _class,
    "function_definition": _function,
    "decorated_definition": _decorated,
    "lambda": _lambda,
    "type_alias_statement": _alias,
    "import_statement import_from_statement": _import,
}

"""Python's functions, classes, fields and imports."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import Parameter, parts
from ctxe.syntax.reader import NAMED, TYPED, Assignment, Handler, Reader

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_PREFIXES = {"list_splat_pattern": "*", "dictionary_splat_pattern": "**"}
_FLAGS = {"staticmethod": f.STATIC, "fixture": f.PROVIDER, "overload": f.STUB}  # by decorator
_FLAGS |= dict.fromkeys(("setter", "deleter", "reify"), f.GETTER)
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
        draft.value = f.union(
            [*(draft.value.alternatives[:6] if isinstance(draft.value, f.Union) else [draft.value]), value]
        )


def assign_attribute(r: Reader, node: Node, value: Expr, how: int) -> None:
    target, name = r.field(node, "object"), node.child_by_field_name("attribute")
    r.member(target, name)
    if name is not None:
        r.note_assignment(target, Assignment(name, node.parent or node, value, how, r.references[-1]))


def _declare(r: Reader, name: Node | None) -> int | None:
    index = r.declare(name)
    if index is not None and r.scope.table not in (None, f.FILE):
        r.scope.names[r.text(name)] = Bound(f.Symbol(index), NAMED)
    return index


def _generics(r: Reader, node: Node) -> tuple[Expr, ...]:
    listed = node.child_by_field_name("type_parameters")
    if listed is None:
        return ()
    declared = [
        parts(each[0]) if each[0].type == "constrained_type" else each for each in map(parts, parts(listed)) if each
    ]
    return forms.type_variables(r, [(each[0], each[1:], None) for each in declared])


def _class(r: Reader, node: Node, decorators: tuple[str, ...] = ()) -> None:
    index = _declare(r, node.child_by_field_name("name"))
    outer = r.enter()
    generics = _generics(r, node)
    bases = node.child_by_field_name("superclasses")
    forms.inherit(r, index, parts(bases))
    if not generics and (listed := _TYPE_VARIABLE.search(r.text(bases))):
        generics = tuple(f.TypeVariable(each.strip(), NOTHING, NOTHING) for each in listed[1].split(","))
    if index is not None:
        draft = r.symbols[index]
        draft.generics = generics
        draft.bases = tuple(
            base for base, each in zip(draft.bases, parts(bases), strict=True) if each.type != "keyword_argument"
        )
    this = forms.instance_of(index, generics)
    r.enter(index, this)
    r.field(node, "body")
    r.scope = outer
    if index is not None:
        table = r.tables.setdefault(index, {})
        _assigned_fields(r, index, this)
        if _ENUMERATION.search(r.text(bases)):
            _cases(r, table, f.Type(f.Symbol(index), generics))
        if "__init__" in table:
            table[f.CONSTRUCTOR] = table["__init__"]
        elif any("dataclass" in each or each.startswith("attr") for each in decorators):
            table[f.CONSTRUCTOR] = [f.builtin("generated")]


def _assigned_fields(r: Reader, index: int, this: Expr) -> None:
    for it in r.assigned.pop(id(this), ()):
        if (text := r.text(it.name)) not in r.tables[index]:
            r.symbols[r.add_field(it.name, it.statement, index, NOTHING)].flags |= f.IMPLIED
            # This defines the field, and is a use of a base's field of the same name if there is one.
            it.reference.value, it.reference.kind = f.Member(text, f.Super(this)), f.AS_KEY
        if isinstance(field := r.tables[index][text][0], f.Symbol):
            widen(r, field.position, it.value, it.how)


def _cases(r: Reader, table: dict[str, list[Expr]], enumeration: Expr) -> None:
    for name, (member, *_) in table.items():
        draft = r.symbols[member.position] if isinstance(member, f.Symbol) and name[0] != "_" else None
        if draft and draft.definition.kind == "field" and not draft.flags & f.IMPLIED:
            draft.value = enumeration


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


def _parameters(r: Reader, node: Node) -> list[Parameter]:
    """Their defaults are read here, outside the function's own scope."""
    listed = [
        _parameter(it) for it in parts(node.child_by_field_name("parameters")) if it.type != "positional_separator"
    ]
    r.visit_all(each.default for each in listed if each.default)
    return [each._replace(default=None, optional=True) if each.default else each for each in listed]


def _flags(decorators: list[str]) -> int:
    flags = 0
    for each in decorators:
        flags |= f.GETTER if each.lower().endswith("property") else _FLAGS.get(each, 0)
    return flags


def _function(r: Reader, node: Node, decorators: tuple[str, ...] = ()) -> None:
    name, outer, parameters = node.child_by_field_name("name"), r.scope, _parameters(r, node)
    index, text, last_names = _declare(r, name), r.text(name), [each.rpartition(".")[2] for each in decorators]
    flags = _flags(last_names)
    if flags & f.PROVIDER or (text.startswith("test") and "test" in r.path):
        parameters = [each._replace(value=f.Fixture(r.text(each.pattern), outer.container)) for each in parameters]
    if outer.table not in (None, f.FILE):
        if parameters and not flags & f.STATIC and not parameters[0].prefix:
            on_class = "classmethod" in last_names or "classproperty" in last_names or text in _IMPLICIT_CLASS_METHODS
            flags |= f.STATIC if on_class else 0
            parameters[0] = parameters[0]._replace(value=f.Class(outer.this) if on_class else outer.this, receiver=True)
        r.scope = f.Scope(outer.parent, None, outer.container, outer.this)  # it does not see its class's names
    result, is_async = node.child_by_field_name("return_type"), r.source.startswith(b"async", node.start_byte)
    body = node.child_by_field_name("body")
    value = forms.function(r, node, index, parameters, result, body, generics=_generics, is_async=is_async)
    r.scope = outer
    if any(each.endswith("contextmanager") for each in last_names):
        value = replace(value, result=f.object_of([("__enter__", f.Function(f.Item(f.EACH, value.result)))]))
    elif text == "__init__":  # a keyword that is none of these may name a field
        value = replace(value, names=tuple(r.text(each.pattern) for each in parameters))
    if index is not None:
        r.symbols[index].value = value
        r.symbols[index].flags |= flags


def _lambda(r: Reader, node: Node) -> Expr:
    parameters = [_parameter(each) for each in parts(node.child_by_field_name("parameters"))]
    return forms.function(r, node, None, parameters, None, node.child_by_field_name("body"))


def _decorated(r: Reader, node: Node) -> None:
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


def _alias(r: Reader, node: Node) -> None:
    name = node.child_by_field_name("left")
    while name is not None and name.named_child_count:
        name = name.named_child(0)
    if (index := r.declare(name, r.type(node.child_by_field_name("right")))) is not None:
        r.symbols[index].flags |= f.ALIAS


def _import(r: Reader, node: Node) -> None:
    origin = node.child_by_field_name("module_name")
    module = "".join(r.text(origin).split())
    if forms.child(node, "wildcard_import"):
        r.take_all(f.Import(module))
        r.imported(f.Import(module), node, module)
    for each in node.children_by_field_name("name"):
        name, alias = each.child_by_field_name("name") or each, each.child_by_field_name("alias")
        text = r.text(name)
        value: Expr = r.member(f.Import(module), name, f.AS_IMPORT) if origin else f.Import(text)
        r.imported(value, each, module or text)
        if alias is None and "." in text:
            text = text.partition(".")[0]
            value = f.Import(text)
        r.bind(r.text(alias) or text, value, NAMED)
        if r.scope.table not in (None, f.FILE):
            r.scope.names[r.text(alias) or text] = Bound(value, NAMED)


HANDLERS: dict[str, Handler] = {
    "class_definition": _class,
    "function_definition": _function,
    "decorated_definition": _decorated,
    "lambda": _lambda,
    "type_alias_statement": _alias,
    "import_statement import_from_statement": _import,
}

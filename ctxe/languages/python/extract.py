"""Python's expressions and statements."""

import re

from tree_sitter import Node

from ctxe.languages.python import definitions, types
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, NAMED, TYPED, Dialect, Reader

_STRING = f.builtin("string")
_DOTTED = re.compile(rb"""["']([A-Za-z_]\w*(?:\.\w+)*[.:]([A-Za-z_]\w*))["']""")
_BY_NAME = frozenset({"getattr", "setattr", "hasattr", "delattr", "object"})  # `object` as in patch.object
_SAME_ITEMS = frozenset({"list", "sorted", "reversed", "set", "frozenset", "tuple", "iter"})
_SPECIAL = _BY_NAME | _SAME_ITEMS | {"super", "cast", "type", "next", "enumerate", "zip", "copy", "deepcopy", "TypeVar"}
_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class _OuterNames(set[tuple[f.Scope, str]]):
    """Those declared global or nonlocal."""


def _string(r: Reader, node: Node) -> Expr:
    if node.child_count > 3 or r.source[node.start_byte] not in b"\"'":
        for each in node.named_children:
            if each.type == "interpolation":
                r.visit(each)
    elif match := _DOTTED.fullmatch(r.source, node.start_byte, node.end_byte):
        r.refer_at(f.Dotted(match[1].decode()), f.AS_STRING, match.start(2), match[2].decode())
    return _STRING


def _attribute(r: Reader, node: Node) -> Expr:
    target = r.visit(node.child_by_field_name("object"))
    value = r.member(target, node.child_by_field_name("attribute"))
    return f.Class(target) if f.name_of(value) == "__class__" else value


def _call(r: Reader, node: Node) -> Expr:
    since = len(r.references)
    callee = r.visit(node.child_by_field_name("function"))
    reference = r.references[-1] if len(r.references) > since and r.references[-1].value is callee else None
    given = node.child_by_field_name("arguments")
    nodes = [] if given is None else given.named_children if given.type == "argument_list" else [given]
    name = reference.name if reference else ""
    positional, values, keywords = _arguments(r, name, callee, nodes)
    spread = any(each.type in ("list_splat", "dictionary_splat") for each in positional)
    if reference:
        reference.kind, reference.count, reference.keywords = (
            f.AS_CALL,
            -1 if spread else len(values),
            ",".join(keywords),
        )
    if name in _SPECIAL and (special := _special_call(r, name, callee, positional, values, keywords)):
        return special
    return f.called(callee, -1 if spread else len(values) + len(keywords))


def _arguments(r: Reader, name: str, callee: Expr, nodes: list[Node]) -> tuple[list[Node], list[Expr], dict[str, Expr]]:
    """The positional ones with their values, and the keywords with theirs."""
    positional: list[Node] = []
    values: list[Expr] = []
    keywords: dict[str, Expr] = {}
    for each in nodes:
        if (kind := each.type) == "keyword_argument":
            key, value = each.child_by_field_name("name"), each.child_by_field_name("value")
            if name[:1].isupper() or name[1:2].isupper():  # perhaps a dataclass, whose keywords are its fields
                r.member(callee, key, f.AS_KEY)
            keywords[r.text(key)] = r.type(value) if name == "TypeVar" else r.visit(value)
        elif kind != "comment":
            positional.append(each)
            values.append(r.type(each) if name == "cast" and not values else r.visit(each))
    return positional, values, keywords


def _special_call(
    r: Reader, name: str, callee: Expr, nodes: list[Node], values: list[Expr], keywords: dict[str, Expr]
) -> Expr | None:
    """Built-in functions whose result follows from their arguments."""
    plain = isinstance(callee, f.Local)
    if name == "super":
        return f.Super(r.scope.this)
    if not values:
        return None
    if name in _BY_NAME:
        return _by_name(r, name, values[0], nodes[1]) if len(nodes) > 1 else None
    if name == "TypeVar":
        return f.TypeVariable(r.text(nodes[0]).strip("\"'"), keywords.get("bound", NOTHING), NOTHING)
    if name in ("cast", "copy", "deepcopy"):
        module = callee.of.name if isinstance(callee, f.Member) and isinstance(callee.of, f.Local) else ""
        return values[0] if plain or module in ("copy", "typing", "t") else None
    if not plain:
        return None
    items = [f.Item(f.EACH, value) for value in values]
    if name == "type":
        return f.Class(values[0]) if len(values) == 1 else NOTHING
    if name in ("enumerate", "zip"):
        return f.builtin("list", f.builtin("tuple", *(items if name == "zip" else (NOTHING, items[0]))))
    return items[0] if name == "next" else f.builtin("list", items[0])


def _by_name(r: Reader, function: str, target: Expr, name: Node) -> Expr | None:
    """`getattr(target, "name")` and its like."""
    if (
        name.type != "string"
        or name.child_count != 3
        or target is _STRING
        or not r.text(name.children[1]).isidentifier()
    ):
        return None
    value = r.member(target, name.children[1], f.AS_STRING)
    return f.Value(value) if function == "getattr" else None


def _assignment(r: Reader, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    annotation = node.child_by_field_name("type")
    if r.scope.table is not None and right is not None:
        if types.is_alias(r, left, annotation, right):
            r.type(annotation)
            r.pattern(left, r.type(right), TYPED)
            return NOTHING
        if r.text(left) == "__all__":
            for each in right.named_children:
                if each.type == "string" and each.child_count == 3:
                    r.use(each.children[1], f.AS_STRING)
    value = r.visit(right)
    if annotation is None:
        r.pattern(left, value)
    else:
        written = r.type(annotation)
        r.pattern(left, value if written is NOTHING or r.text(annotation).endswith("Final") else written, TYPED)
    return value


def _pattern(r: Reader, node: Node, value: Expr, how: int) -> None:
    kind = node.type
    if kind == "identifier":
        _assign(r, node, value, how)
    elif kind == "attribute":
        definitions.assign_attribute(r, node, value, how)
    elif kind in _SEQUENCES:
        for position, each in enumerate(parts(node)):
            r.pattern(each, NOTHING if value is NOTHING else f.Item(position, value))
    elif kind in ("as_pattern_target", "parenthesized_expression", "list_splat_pattern"):
        for each in parts(node):
            r.pattern(each, NOTHING if kind == "list_splat_pattern" else value)
    else:
        r.visit(node)


def _assign(r: Reader, node: Node, value: Expr, how: int) -> None:
    name, scope = r.text(node), r.scope
    if scope.table is None:
        if (scope, name) in r.state(_OuterNames):
            r.use(node)
        elif how == TYPED or (before := scope.names.get(name)) is None or before.how != TYPED:
            scope.names[name] = Bound(value, how)
        return
    earlier = r.tables.get(scope.table, {}).get(name, [])
    if r.symbol(node) is None and earlier and isinstance(earlier[0], f.Symbol):
        definitions.widen(r, earlier[0].position, value, how)
        r.refer(earlier[0], node, f.AS_VALUE)
    elif (index := r.declare(node, value, how)) is not None and scope.table != f.FILE:
        scope.names[name] = Bound(f.Symbol(index), NAMED)


def _outer_names(r: Reader, node: Node) -> None:
    for each in parts(node):
        r.state(_OuterNames).add((r.scope, r.text(each)))
        r.use(each)


def _narrowed(r: Reader, test: Node | None) -> dict[str, Bound]:
    """What `isinstance(name, Type)`, alone or before `and`, says about local variables."""
    while test is not None and test.type == "boolean_operator" and forms.child(test, "and"):
        test = test.child_by_field_name("left")
    if test is None or test.type != "call" or not r.source.startswith(b"isinstance(", test.start_byte):
        return {}
    arguments = parts(test.child_by_field_name("arguments"))
    if len(arguments) != 2 or arguments[0].type != "identifier" or r.scope.table is not None:
        return {}
    classes = [r.read_again(each) for each in (parts(arguments[1]) if arguments[1].type == "tuple" else arguments[1:])]
    if r.variable(name := r.text(arguments[0])) is None:
        return {}
    return {name: Bound(f.union([f.Type(each) for each in classes]), INFERRED)}


def _assuming(r: Reader, test: Node | None, node: Node | None) -> Expr:
    narrowed, names = _narrowed(r, test), r.scope.names
    before = {name: names.get(name) for name in narrowed}
    names.update(narrowed)
    value = r.visit(node)
    for name, binding in before.items():
        if binding is None:
            del names[name]
        elif names[name] is narrowed[name] or binding.how == TYPED:
            names[name] = binding
        else:
            names[name] = Bound(f.union([binding.value, names[name].value]), INFERRED)
    return value


def _branches(r: Reader, node: Node) -> None:
    """Each branch starts from the variables as they were. Afterwards they may hold what any branch gave them."""
    names = r.scope.names
    before = names.copy()
    given: dict[str, list[Expr]] = {}
    clauses = [node, *node.children_by_field_name("alternative")]
    for clause in clauses:
        test = clause.child_by_field_name("condition")
        r.visit(test)
        before.update(names)
        body = clause.child_by_field_name("consequence") or clause.child_by_field_name("body")
        _assuming(r, test, body)
        final = body.named_child(body.named_child_count - 1) if body and body.named_child_count else None
        leaves = final is not None and final.type in ("return_statement", "raise_statement", "continue_statement")
        for name, binding in names.items():
            if before.get(name) is not binding and binding.how == INFERRED and not leaves:
                given.setdefault(name, []).append(binding.value)
        names.update(before)
        if leaves and test is not None and test.type == "not_operator":
            names.update(_narrowed(r, test.child_by_field_name("argument")))
    for name, values in given.items():
        always = len(values) == len(clauses) and clauses[-1].type == "else_clause"
        names[name] = Bound(
            f.union([before[name].value, *values] if name in before and not always else values), INFERRED
        )


def _assert(r: Reader, node: Node) -> None:
    nodes = parts(node)
    r.visit_all(nodes)
    r.scope.names.update(_narrowed(r, nodes[0] if nodes else None))


def _boolean(r: Reader, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    value = r.visit(left)
    return _assuming(r, left, right) if forms.child(node, "and") else f.union([value, r.visit(right)])


def _conditional(r: Reader, node: Node) -> Expr:
    nodes = parts(node)
    if len(nodes) != 3:
        return forms.last(r, node)
    r.visit(nodes[1])
    return f.union([_assuming(r, nodes[1], nodes[0]), r.visit(nodes[2])])


def _for(r: Reader, node: Node) -> None:
    values = r.visit_all(node.children_by_field_name("right"))
    r.pattern(node.child_by_field_name("left"), f.Item(f.EACH, values[0]) if values else NOTHING)
    r.field(node, "body")
    r.field(node, "alternative")


def _comprehension(r: Reader, node: Node) -> Expr:
    r.enter()
    nodes = parts(node)
    for each in nodes[1:]:
        r.visit(each)
        if each.type == "if_clause":
            r.scope.names.update(_narrowed(r, each.named_child(0)))
    value = r.field(node, "body")
    return f.builtin("map", NOTHING, value) if node.type == "dictionary_comprehension" else f.builtin("list", value)


def _as(r: Reader, node: Node) -> None:
    nodes = parts(node)
    value, parent = r.visit(nodes[0]), node.parent
    if parent is not None and parent.type.startswith("except"):
        value = f.union([f.Type(each) for each in (value.arguments if isinstance(value, f.Builtin) else [value])])
    else:
        value = f.Await(f.union([f.called(f.Member(each, value)) for each in ("__enter__", "__aenter__")]))
    r.pattern(nodes[-1], value)


def _walrus(r: Reader, node: Node) -> Expr:
    value = r.field(node, "value")
    r.pattern(node.child_by_field_name("name"), value)
    return value


def _case_name(r: Reader, node: Node) -> Expr:
    """A dotted name outside an import is in a `case` pattern, where a lone name captures."""
    first, *rest = node.named_children
    if not rest and (node.parent is None or node.parent.type != "class_pattern"):
        r.bind(r.text(first), NOTHING)
        return NOTHING
    value = r.use(first)
    for each in rest:
        value = r.member(value, each)
    return value


def _pair(r: Reader, node: Node) -> Expr:
    r.field(node, "key")
    return r.field(node, "value")


DIALECT = Dialect(
    expressions={
        "identifier": forms.name,
        "attribute": _attribute,
        "call": _call,
        "string": _string,
        "concatenated_string": forms.text_with_parts,
        "integer float true false": forms.scalar("number"),
        "comment none future_import_statement": forms.skip,
        "subscript": forms.subscript("value", "subscript"),
        "list set": forms.sequence,
        "tuple expression_list": forms.fixed_sequence,
        "dictionary": lambda r, node: f.builtin("map", NOTHING, *forms.sequence(r, node).arguments),
        "pair": _pair,
        "keyword_argument": forms.field("value"),
        "keyword_pattern": lambda r, node: f.union(r.visit_all(parts(node)[1:])),
        "parenthesized_expression": forms.last,
        "await": forms.awaited,
        "boolean_operator": _boolean,
        "conditional_expression": _conditional,
        "list_comprehension set_comprehension dictionary_comprehension generator_expression": _comprehension,
        "assignment": _assignment,
        "named_expression": _walrus,
        "as_pattern": _as,
        "dotted_name": _case_name,
        "if_statement": _branches,
        "assert_statement": _assert,
        "for_statement for_in_clause": _for,
        "return_statement": forms.returned,
        "yield": forms.yielded,
        "global_statement nonlocal_statement": _outer_names,
        "type": lambda r, node: r.type(node),
        **definitions.HANDLERS,
    },
    types=types.HANDLERS,
    pattern=_pattern,
    hoists=True,
)

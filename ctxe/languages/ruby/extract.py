"""Ruby's expressions and statements."""

import re

from tree_sitter import Node

from ctxe.languages.ruby import calls, context, definitions, labels, library, macros
from ctxe.languages.ruby.context import CONSTANTS, where
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound, Expr, Scope
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, Dialect, Reader

_ALWAYS_RUN = ("program", "body_statement", "block_body")
_MAX_ITEMS = 8


def _program(r: Reader, node: Node) -> None:
    this = NOTHING
    if is_template := r.path.endswith(
        (".erb", ".jbuilder")
    ):  # a template has the instance variables of its controller or its mailer
        folder = r.path.rpartition("views/")[2].rpartition("/")[0]
        owner = folder if folder.endswith("mailer") else f"{folder}_controller"
        this = f.builtin(labels.VIEW, context.class_like(r, owner))
    r.scope = Scope(None, None, NOTHING, this)
    if is_template:
        for name in _given_to_partial(r):
            r.bind(name, NOTHING)
    r.visit_all(node.named_children)


def _given_to_partial(r: Reader) -> list[str]:
    """`_story.html.erb` has a `story`, and whatever its `locals:` comment lists."""
    name, listed = r.path.rpartition("/")[2].partition(".")[0], re.search(rb"<%#\s*locals:(.*)", r.source)
    names = re.findall(r"(\w+):", listed[1].decode(errors="replace")) if listed else []
    return [name[1:], *names] if name.startswith("_") else names


def _statements(r: Reader, node: Node) -> Expr:
    last, rescued = NOTHING, []
    for each in parts(node):
        value = r.visit(each)
        if each.type == "rescue":
            rescued.append(value)
        elif each.type != "ensure":
            last = value
    r.visit_all(each for each in node.named_children if each.type == "heredoc_body")
    return f.union([last, *rescued])


def _branches(r: Reader, node: Node) -> Expr:
    """Its value is that of any branch."""
    tested = (node.child_by_field_name("condition"), node.child_by_field_name("value"))
    r.visit_all(tested)
    return f.union([r.visit(each) for each in node.named_children if each not in tested])


def _clause(r: Reader, node: Node) -> Expr:
    r.visit_all(each for each in parts(node) if each.type != "then")
    return r.field(node, "body")


def _in_clause(r: Reader, node: Node) -> Expr:
    r.field(node, "value")
    _match(r, node.child_by_field_name("pattern"))
    r.field(node, "guard")
    return r.field(node, "body")


def _match(r: Reader, pattern: Node | None) -> None:
    waiting = [pattern] if pattern else []
    while waiting:
        each = waiting.pop()
        if each.type == "identifier" or (each.type == "keyword_pattern" and each.named_child_count == 1):
            r.bind(r.text(each).strip(":"), NOTHING)
        elif each.type.endswith(("_pattern", "splat_parameter")) and "reference" not in each.type:
            waiting += parts(each)
        else:
            r.visit(each)


def _rescue(r: Reader, node: Node) -> Expr:
    caught = [context.instance_of(r.visit(each)) for each in parts(node.child_by_field_name("exceptions"))]
    for name in parts(node.child_by_field_name("variable")):
        _assign(r, name, f.union(caught), replaces=True)
    return r.field(node, "body")


def _for(r: Reader, node: Node) -> None:
    items = f.Member(library.ITEM, r.field(node, "value"))
    _assign(r, node.child_by_field_name("pattern"), items, replaces=True)
    r.field(node, "body")


def _assign(r: Reader, left: Node | None, value: Expr, replaces: bool) -> None:
    """A variable that a branch or a block assigns may have either value afterwards."""
    if left is None:
        return
    if left.type == "identifier":
        name = r.text(left)
        scope = r.find(name) or r.scope
        before = scope.names.get(name)
        if before is not None and not (replaces and scope is r.scope):
            value = f.union([value, before.value])
        scope.names[name] = Bound(value, INFERRED)
    elif left.type in ("instance_variable", "class_variable"):
        definitions.variable(r, left, value)
    elif left.type in CONSTANTS:
        definitions.declare_constant(r, left, value)
    elif left.type == "call" and (name_node := left.child_by_field_name("method")):
        r.refer(f.Member(r.text(name_node) + "=", r.field(left, "receiver")), name_node, f.AS_CALL)
    elif left.type in ("left_assignment_list", "destructured_left_assignment", "rest_assignment"):
        for position, each in enumerate(parts(left)):
            _assign(r, each, f.Item(position, value) if f.is_builtin(value, "tuple") else NOTHING, replaces)
    else:
        r.visit(left)


def _assignment(r: Reader, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    index, holder = r.symbol(left), where(r).holder
    if left and right and index is not None and r.kind_of(index) == "class":
        _made_class(r, left, right)
        return NOTHING
    if holder and r.text(left) == "self.table_name" and (table := context.word(r, right)):
        r.put(holder.index, labels.TABLE, f.Literal(labels.singular(table)))
    value = r.visit(right)
    _assign(r, left, value, replaces=node.parent is not None and node.parent.type in _ALWAYS_RUN)
    return value


def _made_class(r: Reader, name: Node, maker: Node) -> None:
    """`Point = Struct.new(:x, :y) do … end`, or `Full = Class.new(Error)`."""
    call, is_plain = context.call_of(r, maker), r.text(maker.child_by_field_name("receiver")) == "Class"

    def read() -> None:
        if (holder := where(r).holder) and not is_plain:
            definitions.add_base(r, holder.index, f.builtin("Struct"), maker)
            macros.struct_fields(r, call, holder)
        calls.read_block(r, call.block)

    definitions.class_body(r, name, next(iter(call.arguments), None) if is_plain else None, read)


def _class(r: Reader, node: Node) -> None:
    parent = next(iter(parts(node.child_by_field_name("superclass"))), None)

    def read() -> None:
        if (holder := where(r).holder) and parent and r.text(parent).startswith(("Struct.new", "Data.define")):
            macros.struct_fields(r, context.call_of(r, parent), holder)
        r.field(node, "body")

    if name := node.child_by_field_name("name"):
        definitions.class_body(r, name, parent, read)


def _update(r: Reader, node: Node) -> Expr:
    """`name ||= value`, and the like."""
    left, value = node.child_by_field_name("left"), r.field(node, "right")
    if r.text(node.child_by_field_name("operator")) not in ("||=", "&&="):
        value = NOTHING
    if left is not None and left.type == "call":
        held = r.visit(left)
        getter, name = r.references[-1].value, left.child_by_field_name("method")
        if isinstance(getter, f.Member) and name is not None:
            r.refer(f.Member(getter.name + "=", getter.of), name, f.AS_KEY)
        return f.union([held, value])
    _assign(r, left, value, replaces=False)
    return value


def _binary(r: Reader, node: Node) -> Expr:
    left, right = r.field(node, "left"), r.field(node, "right")
    operator = r.text(node.child_by_field_name("operator"))
    if operator in ("||", "or"):
        return f.union([left, right])
    return right if operator in ("&&", "and") else f.Member(operator, left) if left is not NOTHING else NOTHING


def _element(r: Reader, node: Node) -> Expr:
    return f.Member(f.INDEXED, forms.first(r, node))


def _array(r: Reader, node: Node) -> Expr:
    return f.builtin("list", f.union(r.visit_all(node.named_children)[:_MAX_ITEMS]))


def _hash(r: Reader, node: Node) -> Expr:
    r.visit_all(node.named_children)
    return f.builtin("map")


def _pair(r: Reader, node: Node) -> None:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if value is None and key is not None:  # `name:` alone
        calls.bare(r, key)
    r.visit_all((key, value))


def _lambda(r: Reader, node: Node) -> Expr:
    r.enter()
    returned = len(r.frame.returned)
    definitions.parameters(r, node.child_by_field_name("parameters"))
    calls.read_block(r, node.child_by_field_name("body"))
    del r.frame.returned[returned:]
    return f.builtin("function")


def _return(r: Reader, node: Node) -> None:
    values = r.visit_all(parts(forms.child(node, "argument_list")))
    r.frame.returned += values if len(values) == 1 else []


def _yield(r: Reader, node: Node) -> None:
    r.frame.yielded += r.visit_all(parts(forms.child(node, "argument_list")))[:1]


DIALECT = Dialect(
    expressions={
        "program": _program,
        "class module": _class,
        "body_statement block_body then else begin parenthesized_statements in": _statements,
        "if unless elsif conditional if_modifier unless_modifier rescue_modifier case case_match": _branches,
        "when": _clause,
        "in_clause match_pattern test_pattern": _in_clause,
        "rescue": _rescue,
        "for": _for,
        "assignment": _assignment,
        "operator_assignment": _update,
        "right_assignment_list": forms.fixed_sequence,
        "identifier": calls.bare,
        "call": calls.read_call,
        "super": calls.implicit_super,
        "self": forms.this,
        "constant scope_resolution": context.constant,
        "binary": _binary,
        "element_reference": _element,
        "array string_array symbol_array": _array,
        "hash": _hash,
        "pair": _pair,
        "lambda": _lambda,
        "return": _return,
        "yield": _yield,
        "string chained_string heredoc_beginning": forms.text_with_parts,
        "simple_symbol": forms.scalar("symbol"),
        "integer": forms.scalar("int"),
        "float": forms.scalar("float"),
        "undef": forms.skip,
        **definitions.HANDLERS,
    }
)

"""Ruby's classes, modules, methods, constants and instance variables."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.ruby import context, labels
from ctxe.languages.ruby.context import Holder, State, Where, moved, where
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr, Scope
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Frame, Handler, Reader

_MAX_VALUES = 6  # of one method or variable
_PREFIXES = {"splat_parameter": "*", "hash_splat_parameter": "**", "forward_parameter": "*"}


def _full_name(r: Reader, name: Node) -> str:
    written, nesting = r.text(name).replace("::", "."), where(r).nesting
    if written.startswith(".") or not nesting:
        return written.lstrip(".")
    first, _, rest = written.partition(".")
    for around in nesting if rest else ():  # `class Shop::Cart` inside `module Shop`
        if around.rpartition(".")[2] == first:
            return f"{around}.{rest}"
    return f"{nesting[0]}.{written}"


def declare_constant(r: Reader, name: Node, value: Expr = NOTHING) -> int | None:
    if (scope := name.child_by_field_name("scope")) is not None and scope.type in context.CONSTANTS:
        context.constant(r, scope, nesting=where(r).nesting)
    if (index := r.symbol(name)) is not None:
        r.symbols[index].keys, r.symbols[index].value = (f"ruby {_full_name(r, name)}",), value
        _point_at(r, index, name.child_by_field_name("name") or name)
    return index


def _point_at(r: Reader, index: int, name: Node) -> None:
    """At the name itself, and not at the colon or the namespace before it."""
    draft = r.symbols[index]
    draft.definition = replace(draft.definition, column=name.start_point[1] + (name.type == "simple_symbol"))


def add_base(r: Reader, index: int, base: Expr, written: Node) -> None:
    """The last that is added is searched first."""
    draft = r.symbols[index]
    draft.bases = (base, *draft.bases)
    if written.type in context.CONSTANTS:
        draft.keys += (f"ruby heir {r.text(written).rpartition(':')[2]}",)


def class_body(r: Reader, name: Node, parent: Node | None, read: Callable[[], object]) -> None:
    index, full, nesting = declare_constant(r, name), _full_name(r, name), where(r).nesting
    if index is None:
        with moved(r, Where(None, nesting, is_loose=True)):
            read()
        return
    holder = Holder(index)
    with moved(r, Where(holder, (full, *nesting))):
        r.scope = Scope(None, None, NOTHING, holder.itself)
        if parent is not None:  # `class User < User` inside a module means another
            outside = tuple(each for each in nesting if f"{each}.{r.text(parent)}" != full)
            add_base(r, index, context.base(r, parent, outside), parent)
        read()
    _add_implied(r, holder)
    _add_variables(r, holder)
    for each in holder.for_views:
        for method in _symbols(r, index, each):
            r.symbols[method].keys += (f"ruby helper {each}",)
    if r.symbols[index].bases or r.tables.get(index):
        r.symbols[index].keys += (f"ruby part {full}",)


def _singleton_class(r: Reader, node: Node) -> None:
    """`class << self`."""
    here, is_own = where(r), r.text(node.child_by_field_name("value")) == "self"
    r.field(node, "value")
    with moved(r, here._replace(side=here.lends) if is_own else here._replace(holder=None, is_loose=True)):
        r.field(node, "body")


def _symbols(r: Reader, table: int, label: str) -> list[int]:
    return [each.position for each in r.tables.get(table, {}).get(label, ()) if isinstance(each, f.Symbol)]


def _add_implied(r: Reader, holder: Holder) -> None:
    """The fields that a macro makes, unless the class has a method in their place."""
    for node, name, spellings, value in holder.implied:
        if not _symbols(r, holder.index, spellings[0]):
            index = r.add_symbol(name, "field", node, node, holder.index)
            r.symbols[index].value = value
            _point_at(r, index, node)
            for label in spellings:
                if not _symbols(r, holder.index, label):
                    r.put(holder.index, label, f.Symbol(index))


def _add_variables(r: Reader, holder: Holder) -> None:
    """An instance variable is its attribute, or else a field that its first assignment defines."""
    for label, reference in holder.read:
        if _symbols(r, holder.index, label):
            reference.byte, reference.name = reference.byte + 1, reference.name[1:]
    for label, assignments in holder.assigned.items():
        value = f.union([value for _, value, _ in assignments if value is not NOTHING][:_MAX_VALUES])
        if attributes := _symbols(r, holder.index, label):
            r.symbols[attributes[0]].value = value
            continue
        node, _, reference = assignments[0]
        index = r.add_symbol(r.text(node), "field", node, node.parent or node, holder.index)
        r.symbols[index].value, reference.kind = value, -1
        r.put(holder.index, label, f.Symbol(index))


def variable(r: Reader, node: Node, assigned: Expr | None = None) -> Expr:
    """`@name` or `@@name`, with the value that it is given, if it is."""
    name, holder, this = r.text(node), where(r).holder, r.scope.this
    if holder is None:
        loose = r.state(State).loose
        if assigned is not None:
            loose[name] = assigned
        if name not in loose and this is not NOTHING:
            return context.or_like(r, r.member(this, node), name)
        return context.or_like(r, loose.get(name, NOTHING), name)
    is_shared = name.startswith("@@")
    value = r.member(holder.instance if is_shared else this, node)
    side = "" if is_shared or this is not holder.itself else where(r).side or labels.ON_CLASS
    holder.read.append((side + name, r.references[-1]))
    if assigned is not None:
        # A value that is made from the variable itself says nothing new, and could not be worked out.
        given = r.text(node.parent and node.parent.child_by_field_name("right"))
        if re.search(rf"{re.escape(name)}\b|\A@\w+\Z", given):
            assigned = NOTHING
        holder.assigned.setdefault(side + name, []).append((node, assigned, r.references[-1]))
    return context.or_like(r, value, name)


def define(r: Reader, name: Node, spellings: Sequence[str], value: Expr = NOTHING) -> int | None:
    """Make the symbol with this name a member of the class being read."""
    index, here = r.symbol(name), where(r)
    if index is None:
        return None
    draft = r.symbols[index]
    draft.value = value
    _point_at(r, index, name)
    if here.is_loose or (here.method and here.holder is None):
        draft.flags |= f.HIDDEN
        return index
    table = r.tables.setdefault(here.holder.index if here.holder else f.FILE, {})
    for label in spellings:
        before = table.get(label, [])
        if draft.definition.kind != "field":  # a method replaces the accessor that a macro made
            before = [it for it in before if not (isinstance(it, f.Symbol) and r.kind_of(it.position) == "field")]
        table[label] = [*before, f.Symbol(index)]
    return index


def parameters(r: Reader, listing: Node | None, given: Sequence[Expr] = ()) -> str:
    """Declare them, the first with these values, and say how they are listed."""
    listed = []
    for position, each in enumerate(parts(listing)):
        name, default = each.child_by_field_name("name") or each, each.child_by_field_name("value")
        value = given[position] if position < len(given) else r.visit(default)
        for inner in parts(each) if each.type == "destructured_parameter" else [name]:
            r.bind(r.text(inner), value if inner is name else NOTHING)
        if each.type != "block_parameter":
            written = r.text(name) if name.type == "identifier" else "" if each.type in _PREFIXES else "_"
            listed.append(_PREFIXES.get(each.type, "") + written + ("=" if default else ""))
    return "(" + ",".join(listed)


def _side_of(r: Reader, node: Node) -> str | None:
    """None for a method that is put on some other object."""
    on, here = node.child_by_field_name("object"), where(r)
    if on is None:
        return here.side
    r.visit(on)
    own_names = ("self", here.nesting[0].rpartition(".")[2]) if here.holder else ()
    return here.lends if r.text(on) in own_names else None


def _method(r: Reader, node: Node) -> None:
    name, here, side = node.child_by_field_name("name"), where(r), _side_of(r, node)
    holder, text = here.holder if side is not None else None, r.text(name)
    this = (holder.itself if side else holder.instance) if holder else r.scope.this if here.is_loose else NOTHING
    outer, r.frame = r.frame, Frame()
    with moved(r, here._replace(holder=holder, method=text, side=side or "")):
        r.scope = Scope(r.scope if here.is_loose else None, None, NOTHING, this)
        listed = parameters(r, node.child_by_field_name("parameters"))
        last = r.field(node, "body")
    frame, r.frame = r.frame, outer
    spellings = [] if side is None else [side + text, *([f.CONSTRUCTOR] if side + text == "initialize" else [])]
    result = f.union([last, *frame.returned[:_MAX_VALUES]])
    if name is None or (index := define(r, name, spellings, result)) is None:
        return
    draft = r.symbols[index]
    draft.parameters = listed
    draft.flags |= f.STATIC if side else f.HIDDEN if side is None else 0
    if holder and frame.yielded and not here.is_loose:
        r.put(holder.index, f"{side}{labels.YIELDS}{text}", f.Value(f.union(frame.yielded[:_MAX_VALUES])))


def _alias(r: Reader, node: Node) -> None:
    name, old, here = node.child_by_field_name("name"), node.child_by_field_name("alias"), where(r)
    if name and old and here.holder:
        this = here.holder.itself if here.side else here.holder.instance
        value = r.member(this, old) if old.type == "identifier" else context.name_method(r, old, this, f.AS_VALUE)
        define(r, name, [here.side + r.text(name)], value)


HANDLERS: dict[str, Handler] = {
    "singleton_class": _singleton_class,
    "method singleton_method": _method,
    "alias": _alias,
    "instance_variable class_variable": variable,
}

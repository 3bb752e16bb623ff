"""Elixir's modules, functions, fields, attributes and types, and the directives that bring names into sight."""

from collections.abc import Callable

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.elixir import context, labels
from ctxe.languages.elixir.context import FUNCTION, MODULE, QUOTE, atom, full_name, options_in, setting, settle
from ctxe.languages.elixir.usage import DEFINERS, arguments_of, operator
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

Form = Callable[[Reader, Node, list[Node]], Expr | None]  # it is given a call and its arguments

_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "many_to_many", "embeds_one", "embeds_many")
_DOCUMENTS = frozenset({"doc", "moduledoc", "typedoc", "impl", "deprecated", "tag", "moduletag", "describetag"})


def body_of(r: Reader, node: Node, arguments: list[Node]) -> Expr:
    """A `do` block, or the value of the keyword."""
    options = options_in(r, arguments)
    values = {name: r.visit(value) for name, value in options.items() if name != "for"}
    return f.known(r.visit(forms.child(node, "do_block")), values.get("do", NOTHING))


def put(r: Reader, label: str, value: Expr) -> None:
    quote = setting(r, QUOTE)
    r.put(r.holder, f"{quote} {label}" if quote else label, value)


def note_open(r: Reader) -> None:
    r.tables.setdefault(r.holder, {})[labels.OPEN] = [f.Literal("")]


def _add_alias(r: Reader, name: str, full: str) -> None:
    settle(r, labels.ALIAS + name, full)
    if setting(r, QUOTE):
        put(r, labels.ALIAS + name, f.Literal(full))


def _module_body(r: Reader, node: Node, arguments: list[Node], index: int | None, full: str) -> None:
    outer = r.enter(index)
    for name, text in ((MODULE, full), (QUOTE, ""), (FUNCTION, "")):
        settle(r, name, text)
    context.widen(r)
    block = forms.child(node, "do_block")
    r.visit_all(parts(block) or [options_in(r, arguments).get("do")])
    if index is not None:
        r.put(index, labels.SCOPE, f.Value(context.sight(r)))
        table = r.tables[index]
        if "perform/1" in table and "new" not in table and b"Worker" in r.source[node.start_byte : node.end_byte]:
            r.put(index, labels.JOB, table["perform/1"][0])
    r.scope = outer


def _module(r: Reader, node: Node, arguments: list[Node]) -> None:
    name, around = arguments[0], setting(r, MODULE)
    written = r.text(name)
    if name.type != "alias":
        full = full_name(r, name)
    elif around and not written.startswith("Elixir."):
        first = written.partition(".")[0]
        full = f"{around}.{written}"
        settle(r, labels.ALIAS + first, f"{around}.{first}")
    else:
        full = full_name(r, name).removeprefix("Elixir.")
    last = parts(name)[-1] if name.type == "dot" else name
    if (index := r.symbol(last)) is not None:
        draft = r.symbols[index]
        draft.keys = (f"elixir {full}",) if full and not setting(r, FUNCTION) + setting(r, QUOTE) else ()
        draft.definition = replace(draft.definition, column=last.end_point[1] - len(draft.definition.name.encode()))
    _module_body(r, node, arguments, index, full)


def _implementation(r: Reader, node: Node, arguments: list[Node]) -> None:
    protocol, index = context.module(r, arguments[0], f.AS_BASE), r.symbol(arguments[0])
    served = options_in(r, arguments).get("for")
    r.visit(served)
    if index is not None:
        r.symbols[index].bases = (protocol,)
    full = f"{full_name(r, arguments[0])}.{full_name(r, served) or setting(r, MODULE)}"
    _module_body(r, node, arguments, index, full)


def _head(node: Node) -> tuple[Node, list[Node], list[Node]]:
    """A function's name, its parameters and its guards."""
    guards = []
    while operator(node) == "when":
        node, guard = parts(node)[0], parts(node)[-1]
        guards.append(guard)
    if node.type == "binary_operator":
        return node, parts(node), guards
    return node.child_by_field_name("target") or node, arguments_of(node), guards


def _function(r: Reader, node: Node, arguments: list[Node]) -> None:
    name, parameters, guards = _head(arguments[0])
    text, index, definer = r.text(name), r.symbol(name), r.text(node.child_by_field_name("target"))
    outer = r.enter()
    if not setting(r, QUOTE):
        settle(r, FUNCTION, text)
    if name.type == "call":  # `def unquote(name)(…)`
        r.visit(name)
        note_open(r)
    for each in parameters:
        r.pattern(each, NOTHING)
    r.visit_all(guards)
    if definer == "defdelegate":
        result = _delegated(r, name, options_in(r, arguments), len(parameters))
    else:
        result = body_of(r, node, arguments[1:])
    r.scope = outer
    if index is None or (setting(r, FUNCTION) and not setting(r, QUOTE)):
        return
    optional = [operator(each) == "\\\\" for each in parameters]
    draft = r.symbols[index]
    draft.value = f.Value(result) if result is not NOTHING else NOTHING
    draft.flags |= f.HIDDEN if definer.endswith("p") else 0
    names = [r.text(parts(it)[0] if has else it) for it, has in zip(parameters, optional, strict=True)]
    draft.parameters = "(" + ",".join(
        (it if it.isidentifier() else "_") + "=" * has for it, has in zip(names, optional, strict=True)
    )
    for count in range(len(parameters) - sum(optional), len(parameters) + 1):
        put(r, f"{text}/{count}", f.Symbol(index))
    put(r, text, f.Union((f.Symbol(index),)))  # in a union, so that the arities stay different symbols


def _delegated(r: Reader, name: Node, options: dict[str, Node], count: int) -> Expr:
    to = context.target(r, options.get("to"))
    if "as" in options:
        return context.name_function(r, options["as"], to, count, f.AS_CALL)
    return r.refer(f.Member(f"{r.text(name)}/{count}", to), name, f.AS_CALL)


def _field(r: Reader, name: Node, value: Expr) -> None:
    if (index := r.symbol(name)) is not None:
        draft = r.symbols[index]
        draft.value = value
        draft.definition = replace(draft.definition, column=name.start_point[1] + (name.type == "atom"))
        r.put(r.holder, labels.FIELD + draft.definition.name, f.Symbol(index))


def _struct(r: Reader, node: Node, arguments: list[Node]) -> None:
    for each in parts(arguments[0]) if arguments[0].type == "list" else arguments:
        for entry in parts(each) if each.type == "keywords" else [each]:
            name, *default = parts(entry) if entry.type == "pair" else [entry]
            _field(r, name, f.union(r.visit_all(default or [entry])))


def schema_field(r: Reader, name: str, arguments: list[Node], values: list[Expr]) -> None:
    """`field :name` or `has_many :posts, Post`, which has been read as a call."""
    if arguments and (name == "field" or name in _ASSOCIATIONS):
        held = context.struct_of(values[1]) if len(values) > 1 and name != "field" else NOTHING
        _field(r, arguments[0], f.builtin("list", held) if name.endswith("many") else held)


def _named_by_directive(r: Reader, node: Node) -> list[tuple[str, Expr]]:
    """The modules of `Shop.Cart` or `Shop.{Cart, Till}`, each with its full name."""
    inner = parts(node)
    if node.type == "dot" and inner and inner[-1].type == "tuple":
        named = [(each, f"{full_name(r, inner[0])}.{r.text(each)}") for each in parts(inner[-1])]
    else:
        named = [(node, full_name(r, node))]
    found = [(full, context.module(r, each, f.AS_IMPORT, full)) for each, full in named if full and full[0] != "."]
    for full, value in found:
        r.imported(value, node, full)
    if not found:
        r.visit(node)
    return found


def _alias(r: Reader, node: Node, arguments: list[Node]) -> None:
    """And `require`, which makes one only with `as:`."""
    renamed = options_in(r, arguments[1:]).get("as")
    for full, _ in _named_by_directive(r, arguments[0]):
        if renamed or r.text(node.child_by_field_name("target")) == "alias":
            _add_alias(r, r.text(renamed) or full.rpartition(".")[2], full)


def _import(r: Reader, node: Node, arguments: list[Node]) -> None:
    options = options_in(r, arguments[1:])
    for _, module in _named_by_directive(r, arguments[0]):
        chosen = ""
        for how in ("only", "except"):
            pairs = [parts(it) for each in parts(options.get(how)) if each.type == "keywords" for it in parts(each)]
            counts = [(each[0], int(r.text(each[-1]))) for each in pairs if r.text(each[-1]).isdecimal()]
            named = [f.name_of(context.name_function(r, key, module, count, f.AS_IMPORT)) for key, count in counts]
            chosen = " ".join([how, *named]) if named else chosen
        context.widen(r, f.builtin(labels.IMPORT, module, f.Literal(chosen)))


def _use(r: Reader, node: Node, arguments: list[Node]) -> None:
    """`use ShopWeb, :controller` takes the quote of `ShopWeb.controller/0` too."""
    r.visit_all(arguments[1:])
    for _, module in _named_by_directive(r, arguments[0]):
        which = [atom(r, each) for each in arguments[1:2] if each.type == "atom"]
        for each in arguments[1:2] if which else ():
            context.name_function(r, each, module, 0, f.AS_KEY)
        context.widen(r, f.builtin(labels.USE, module, f.Literal(" ".join([labels.USING, *which]))))


def quote(r: Reader, node: Node, arguments: list[Node]) -> None:
    """Its calls are bound by what is in sight here. Its aliases, imports and functions are kept for `use`."""
    outer = r.enter()
    settle(r, QUOTE, setting(r, QUOTE) or setting(r, FUNCTION) or labels.USING)
    own = context.in_force(r)
    options = options_in(r, arguments)
    r.visit_all(value for name, value in options.items() if name != "do")
    body = options.get("do")
    r.visit_all(parts(forms.child(node, "do_block")) or (parts(body) if body and body.type == "block" else [body]))
    if added := context.in_force(r)[len(own) :]:
        put(r, labels.SCOPE, f.builtin(labels.SIGHT, NOTHING, *added))
    r.scope = outer


def _unquote(r: Reader, node: Node, arguments: list[Node]) -> None:
    """`unquote(helpers())` takes in another function's quote."""
    inner, quote = arguments[0], setting(r, QUOTE)
    called = inner.child_by_field_name("target")
    if quote and called is not None and called.type == "identifier" and node.parent and node.parent.type == "do_block":
        context.widen(r, f.builtin(labels.USE, r.scope.container, f.Literal(r.text(called))))
    outer = r.enter()
    settle(r, QUOTE, "")
    r.visit(inner)
    r.scope = outer


def attribute(r: Reader, node: Node) -> Expr:
    """`@name value`, or `@name`."""
    operand = parts(node)[-1]
    name, given = operand.child_by_field_name("target") or operand, arguments_of(operand)
    text, label = r.text(name), "@" + r.text(name)
    if not given:
        return r.refer(f.Member(label, r.scope.container), node, f.AS_KEY, label) if text.isidentifier() else NOTHING
    if text in _TYPE_FORMS:
        _typespec(r, text, given[0])
    elif text == "behaviour" and r.holder >= 0 and not setting(r, QUOTE):
        r.symbols[r.holder].bases += (context.module(r, given[0], f.AS_BASE),)
    elif (value := f.union(r.visit_all(given))) and text not in _DOCUMENTS and r.holder >= 0 and not setting(r, QUOTE):
        _set_attribute(r, node, label, value)
    return NOTHING


def _set_attribute(r: Reader, node: Node, label: str, value: Expr) -> None:
    if label in r.tables.get(r.holder, ()):
        r.refer(f.Member(label, r.scope.container), node, f.AS_KEY, label)
    elif r.source.count(label.encode()) > 1:  # the others are for the compiler, or for a library
        index = r.add_symbol(label, "constant", node, node, r.holder)
        r.symbols[index].value, r.symbols[index].flags = value, f.HIDDEN
        r.put(r.holder, label, f.Symbol(index))


_TYPE_FORMS = {"type": labels.TYPE, "typep": labels.TYPE, "opaque": labels.TYPE, "spec": ""}
_TYPE_FORMS |= dict.fromkeys(("callback", "macrocallback"), labels.CALLBACK)


def _typespec(r: Reader, form: str, node: Node) -> None:
    whole, rest = node, []
    while operator(node) in ("when", "::") and node.type == "binary_operator":
        node, right = parts(node)[0], parts(node)[-1]
        rest.append(right)
    name, parameters, _ = _head(node)
    for each in (*parameters, *rest):
        r.type(each)
    prefix, count = _TYPE_FORMS[form], len(parameters)
    if prefix and name.type == "identifier" and r.holder >= 0 and not setting(r, QUOTE):
        kind = "type" if prefix == labels.TYPE else "function"
        index = r.add_symbol(r.text(name), kind, name, whole, r.holder)
        r.symbols[index].flags = f.STUB
        r.put(r.holder, f"{prefix}{r.text(name)}/{count}", f.Symbol(index))
        if prefix == labels.CALLBACK:  # it is one symbol with a function of its name, which mostly passes the call on
            r.put(r.holder, f"{r.text(name)}/{count}", f.Symbol(index))


FORMS: dict[str, Form] = {
    "defmodule": _module,
    "defprotocol": _module,
    "defimpl": _implementation,
    "defstruct": _struct,
    "defexception": _struct,
    "alias": _alias,
    "require": _alias,
    "import": _import,
    "use": _use,
    "unquote": _unquote,
    **dict.fromkeys(DEFINERS, _function),
}

"""Ruby's calls and their blocks. A method's value is its result, so that a call is only a Member."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ctxe.languages.ruby import context, definitions, labels, library, macros
from ctxe.languages.ruby.context import CONSTANTS, Call, Holder, State, Where, moved, name_method, where, word
from ctxe.languages.ruby.usage import SETTERS, SPREADS
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, NAMED, Reader, Reference

_SCHEMA = re.compile(r"(?:^|/)db/(?:[a-z_]+_)?schema\.rb$")
_SENDERS = frozenset({"send", "public_send", "__send__", "try", "try!"})
_NAMERS = frozenset({"method", "respond_to?", "stubs", "expects", "stub"})
_QUERIES = frozenset({"where", "find_by", "find_by!", "exists?", "order", "not"})
_EVALUATORS = frozenset({"class_eval", "module_eval", "class_exec", "instance_eval", "instance_exec"})
_FACTORIES = frozenset({"create", "build", "build_stubbed", "create_list", "build_list", "Fabricate"})
_LETS = frozenset({"let", "let!", "let_it_be", "subject", "subject!"})


def bare(r: Reader, name: Node) -> Expr:
    """A name with no receiver and no arguments."""
    text = r.text(name)
    if (value := r.variable(text)) is not None:
        return context.or_like(r, value, text)
    if (holder := where(r).holder) and text == "module_function":
        macros.expand(r, Call(name, text, [], {}, None), holder)
    return context.or_like(r, _refer(r, name, None, 0), text)


def _refer(r: Reader, name: Node, target: Expr | None, count: int, keywords: str = "") -> Expr:
    """With no target, it is called on `self`."""
    text, this = r.text(name), r.scope.this
    value: Expr = f.Member(text, this if target is None else target)
    if name.type == "super":
        value = f.Member(where(r).method, f.Super(this))
    elif text == "new":
        created = this if target is None else target
        r.references.append(Reference(f.Member(f.CONSTRUCTOR, created), f.AS_NEW, name.start_byte, text, count))
        return f.Lookup(text, created)
    elif target is None and (local := r.look_up(text + "()")):
        if local.how != NAMED:
            return local.value
        value = local.value
    elif target is None and this is NOTHING:
        value = f.Name(text + "()", NOTHING)
    r.references.append(Reference(value, f.AS_CALL, name.start_byte, text, count, keywords))
    return value


def implicit_super(r: Reader, node: Node) -> Expr:
    return _refer(r, node, None, -1)


def read_call(r: Reader, node: Node) -> Expr:
    call, receiver = context.call_of(r, node), node.child_by_field_name("receiver")
    holder, this = where(r).holder, None
    if call.name in macros.MIXERS and _mixes_in(r, call, receiver):
        return NOTHING
    target = r.visit(receiver) if receiver else None
    if receiver is None and holder and r.scope.this is holder.itself and not where(r).method:
        this = macros.expand(r, call, holder)
    elif holder and where(r).method == "included" and r.text(receiver) in ("base", "klass"):
        return _lent_by_hook(r, call, holder)
    value = _callee(r, call, target)
    given = _arguments(r, call, target or r.scope.this, value, this)
    value = _special(r, call, target, given) or value
    if call.block is not None:
        result = _block(r, call, target, value, given, this)
        if call.name in library.MAPPERS:
            return f.builtin("list", result)
    return value if call.arguments or call.options else context.or_like(r, value, call.name)


def _lent_by_hook(r: Reader, call: Call, holder: Holder) -> Expr:
    """`base.scope …` or `base.class_eval do … end` in `self.included` is what `included do … end` holds."""
    with moved(r, where(r)._replace(method="", side="", lends=labels.LENT)):
        r.enter(this=holder.itself)
        this = holder.itself if call.name in _EVALUATORS else macros.expand(r, call, holder)
        _arguments(r, call, NOTHING, NOTHING, this)
        r.enter(this=this)
        return read_block(r, call.block)


def _callee(r: Reader, call: Call, target: Expr | None) -> Expr:
    name, receiver = call.node.child_by_field_name("method"), call.node.child_by_field_name("receiver")
    count = -1 if any(each.type in SPREADS for each in call.arguments) else len(call.arguments)
    keywords = ",".join(each for each in call.options if each.isidentifier())
    if name is None:
        return f.Member("call", target or NOTHING)
    if call.name != "new" or target is None or receiver is None or receiver.type not in CONSTANTS:
        return _refer(r, name, target, count, keywords)
    # `Name.new` refers to the class and to its `initialize`.
    named = r.references[-1]
    named.value = f.Call(count, f.Member(f.CONSTRUCTOR, target), NOTHING)
    named.kind, named.count, named.keywords = f.AS_NEW, count, keywords
    return r.member(target, name, f.AS_KEY)  # the class may have a `new` of its own


def _mixes_in(r: Reader, call: Call, receiver: Node | None) -> bool:
    """Whether it was a mixin, which has now been read."""
    here = where(r)
    if not call.arguments or any(each.type not in (*CONSTANTS, "self") for each in call.arguments):
        return False
    is_hook = here.method in ("included", "prepended") and receiver is not None
    if here.holder and (is_hook or (receiver is None and not here.method)):
        macros.mix_in(r, call, here.holder)
        return True
    if here.holder is None and call.name == "include" and r.text(receiver) in ("", "config"):
        for each in call.arguments:
            r.put(f.FILE, labels.SHARED if receiver else labels.MIXINS, f.Value(context.instance_of(r.visit(each))))
        return True
    return False


def _arguments(r: Reader, call: Call, target: Expr, result: Expr, this: Expr | None) -> list[Expr]:
    """The values of those that go by position. `this` is what `self` is in a macro's lambdas."""
    values = []
    for each in parts(call.node.child_by_field_name("arguments")):
        inner = parts(each)
        if each.type == "block_argument" and inner and inner[0].type == "simple_symbol":
            name_method(r, inner[0], _handed(call, target, result), f.AS_CALL)
            continue
        if each.type == "pair" and inner[0].type == "hash_key_symbol" and call.name in (*SETTERS, *_QUERIES):
            model = result if call.name == "new" else f.Member(library.RECORD, target)
            r.member(model, inner[0], f.AS_KEY, library.FIELD + r.text(inner[0]))
            r.references[-1].name = r.text(inner[0])
        outer = r.enter(this=this) if this is not None and _holds_code(r, each) else r.scope
        value, r.scope = r.visit(each), outer
        values += [value] if each in call.arguments else []
    return values


def _holds_code(r: Reader, argument: Node) -> bool:
    value = argument.child_by_field_name("value") or argument
    return r.source.startswith((b"->", b"(->", b"lambda", b"proc", b"Proc.new"), value.start_byte)


def _special(r: Reader, call: Call, target: Expr | None, given: Sequence[Expr]) -> Expr | None:
    """The calls whose first argument names something. Some have a value that follows from it."""
    first = next(iter(call.arguments), None)
    if first is None:
        return None
    if target is None and call.name in ("expect", "allow", "expect_any_instance_of", "allow_any_instance_of"):
        r.state(State).mocked = context.instance_of(given[0]) if call.name.endswith("_of") else given[0]
    if target is None and call.name in ("require", "require_relative", "load", "autoload"):
        _require(r, call)
    if call.name == "create_table" and _SCHEMA.search(r.path):
        macros.columns(r, call)
    return _by_symbol(r, call, first, target) if first.type == "simple_symbol" else None


def _require(r: Reader, call: Call) -> None:
    if written := word(r, call.arguments[-1]):
        file = f.Require(written) if call.name == "require_relative" else f.Import(written)
        r.imported(file, call.node, written)
        r.put(f.FILE, labels.REQUIRED, f.Value(file))


def _by_symbol(r: Reader, call: Call, first: Node, target: Expr | None) -> Expr | None:
    if call.name in _SENDERS:
        return name_method(r, first, target or r.scope.this, f.AS_CALL)
    if call.name in _NAMERS:
        name_method(r, first, target or r.scope.this, f.AS_KEY)
    elif call.name in ("receive", "have_received"):
        name_method(r, first, r.state(State).mocked, f.AS_KEY)
    elif call.name in _FACTORIES and r.text(call.node.child_by_field_name("receiver")) in ("", "FactoryBot"):
        made = context.or_like(r, NOTHING, word(r, first))
        return f.builtin("list", made) if call.name.endswith("_list") else made
    elif target is None and (one := labels.singular(call.name)) != call.name and "test" in r.path:
        return context.or_like(r, f.Member(call.name, r.scope.this), one)  # a fixture: `users(:ann)`
    return None


def _handed(call: Call, target: Expr, result: Expr) -> Expr:
    """The first thing that a call hands to its block."""
    if call.name in library.VISITORS:
        return f.Member(library.ITEM, target)
    if call.name in ("tap", "then"):
        return target
    if call.name in SETTERS:
        return result
    return NOTHING if target is NOTHING else f.Member(labels.YIELDS + call.name, target)


def _inside_block(r: Reader, call: Call, target: Expr | None, this: Expr | None) -> tuple[Where, Expr | None]:
    """Where its definitions go, and what `self` is if it changes. `this` is what a macro has said of that."""
    here = where(r)
    if r.text(call.node.child_by_field_name("receiver")) in ("Class", "Module", "Struct", "Data"):
        return here._replace(holder=None, is_loose=True), NOTHING
    if target is not None and call.name in _EVALUATORS and target is not r.scope.this:
        this = target if call.name.startswith("instance") else context.instance_of(target)
        return here._replace(holder=None, is_loose=True), this
    if here.holder is None:
        is_helper = call.name == "describe" and "spec/helpers/" in r.path
        return here._replace(is_loose=True), f.builtin(labels.VIEW) if is_helper else this
    if this is None or call.name not in ("included", "prepended", "class_methods", "with_options"):
        return here, this
    lends = here.lends if call.name == "with_options" else labels.LENT
    side = labels.LENT if call.name == "class_methods" else here.side
    return here._replace(lends=lends, side=side), here.holder.itself


def _block(r: Reader, call: Call, target: Expr | None, result: Expr, given: Sequence[Expr], this: Expr | None) -> Expr:
    handed = [_handed(call, target or r.scope.this, result)]
    if call.name in ("render", "render_inline") and given:  # a component hands itself to its block
        handed = [given[0]]
    here, this = _inside_block(r, call, target, this)
    with moved(r, here):
        r.enter(this=this)
        if call.name == "describe" and call.arguments and call.arguments[0].type in CONSTANTS:
            r.scope.names["described_class()"] = Bound(given[0], INFERRED)
            r.scope.names["subject()"] = Bound(context.instance_of(given[0]), INFERRED)
        value = read_block(r, call.block, [NOTHING, *handed] if call.name in library.FOLDERS else handed)
    if target is None and call.name in _LETS:
        for name in [word(r, each) for each in call.symbols] + ["subject"] * call.name.startswith("subject"):
            r.scope.names[name + "()"] = Bound(value, INFERRED)
    return value


def read_block(r: Reader, block: Node | None, handed: Sequence[Expr] = ()) -> Expr:
    """In a scope that has been opened for it."""
    if block is None:
        return NOTHING
    listing, body = block.child_by_field_name("parameters"), block.child_by_field_name("body")
    definitions.parameters(r, listing, handed)
    if listing is None and handed:
        is_spec = where(r).holder is None and "spec" in r.path
        for unnamed in ("_1",) if is_spec else ("_1", "it"):
            r.bind(unnamed, handed[0])
    for each in parts(body) if where(r).is_loose else ():  # a test may use a helper above its definition
        name = each.child_by_field_name("name")
        if each.type == "method" and (index := r.symbol(name)) is not None:
            r.scope.names[r.text(name) + "()"] = Bound(f.Symbol(index), NAMED)
        elif each.type == "call" and (call := context.call_of(r, each)).name in _LETS and call.symbols:
            r.scope.names[word(r, call.symbols[0]) + "()"] = Bound(NOTHING, INFERRED)
    return r.visit(body)

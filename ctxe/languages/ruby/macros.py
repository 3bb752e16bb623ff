"""The calls in a class's body that define its members, or name them with symbols: Ruby's own, and those of Rails.

Each takes the call and the class. It may say what `self` is in the call's block and lambdas.
"""

import re
from collections.abc import Callable

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.ruby import context, labels, library
from ctxe.languages.ruby.context import Call, Holder, class_like, name_method, symbols_in, where, word
from ctxe.languages.ruby.definitions import add_base, define
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

Macro = Callable[[Reader, Call, Holder], Expr | None]

MIXERS = ("include", "prepend", "extend")
_CALLBACK = re.compile(r"(?:(?:skip|prepend|append)_)?(?:before|after|around)_\w+|validate|setup|teardown")
_NAMES_METHODS = re.compile(
    r"validates\w*|private|protected|public|memoize|attributes|layout|encrypts|normalizes|serialize|helper_method"
)
_DEFINE_NOTHING = library.KERNEL | {"private", "protected", "public", "private_constant", "memoize"}
_CALLED_OPTIONS = ("if", "unless", "with", "to")
_ACTION_OPTIONS = ("only", "except", "scope", "through")


def _this(r: Reader, holder: Holder) -> Expr:
    """What a method that is defined here is called on."""
    return holder.itself if where(r).side else holder.instance


def _attribute(r: Reader, call: Call, holder: Holder) -> None:
    side = where(r).side
    for each in call.symbols:
        name = word(r, each)
        reader = [] if call.name == "attr_writer" else [side + name]
        writer = [] if call.name == "attr_reader" else [f"{side}{name}="]
        define(r, each, [*reader, *writer, f"{side}@{name}"])


def mix_in(r: Reader, call: Call, holder: Holder) -> None:
    here = where(r)
    for each in reversed(call.arguments):
        module = context.base(r, each, here.nesting)
        if call.name == "extend" or here.side:
            is_lent = here.lends == labels.LENT or here.method in ("included", "prepended")
            r.put(holder.index, labels.LENDS if is_lent else labels.EXTENDS, f.Value(module))
        else:
            add_base(r, holder.index, module, each)


def _module_function(r: Reader, call: Call, holder: Holder) -> None:
    r.put(holder.index, labels.EXTENDS, f.Value(holder.instance))
    for each in call.symbols:
        name_method(r, each, holder.instance, f.AS_KEY)


def _private_class_method(r: Reader, call: Call, holder: Holder) -> None:
    for each in call.symbols:
        name_method(r, each, holder.itself, f.AS_KEY)


def _define_method(r: Reader, call: Call, holder: Holder) -> Expr:
    names, this = call.symbols, _this(r, holder)
    if not names or names[0] != call.arguments[0]:
        _opens(r, call, holder)
        return this
    old = name_method(r, names[1], this, f.AS_VALUE) if len(names) > 1 else NOTHING
    define(r, names[0], [where(r).side + word(r, names[0])], old)
    return this


def _delegate(r: Reader, call: Call, holder: Holder) -> None:
    to, prefix = call.options.get("to"), call.options.get("prefix")
    target = f.Member(word(r, to), _this(r, holder)) if word(r, to) else r.read_again(to)
    before = f"{word(r, prefix) or word(r, to)}_" if prefix and r.text(prefix) != "false" else ""
    for each in call.symbols:
        value = name_method(r, each, context.or_like(r, target, word(r, to)), f.AS_CALL)
        define(r, each, [where(r).side + before + word(r, each)], value)


def _forward(r: Reader, call: Call, holder: Holder) -> None:
    """`def_delegators :@items, :size, :first`, and `def_delegator :@items, :size, :count`."""
    target, names = f.Member(word(r, next(iter(call.arguments), None)), _this(r, holder)), call.arguments[1:]
    pairs = [(names[0], names[-1])] if names and call.name.endswith("r") else [(each, each) for each in names]
    for old, new in pairs:
        _imply(r, holder, new, [where(r).side + "{}"], name_method(r, old, target, f.AS_CALL))


def struct_fields(r: Reader, call: Call, holder: Holder) -> None:
    for each in call.symbols:
        _imply(r, holder, each, ["{}", "{}="])


def _imply(r: Reader, holder: Holder, node: Node, patterns: list[str], value: Expr = NOTHING) -> None:
    if name := word(r, node):
        holder.implied.append((node, name, [each.format(name) for each in patterns], value))


def _accessors(r: Reader, call: Call, holder: Holder) -> None:
    is_shared = call.name.startswith(("class_", "cattr", "mattr", "thread_", "config_"))
    sides = (where(r).lends, "") if is_shared else ("",)
    for each in call.symbols[call.name == "store_accessor" :]:
        if call.name != "attribute" or each == call.arguments[0] or "Current" in r.name_of(holder.index):
            _imply(r, holder, each, [side + spelling for side in sides for spelling in ("{}", "{}=", "{}?")])


def _enum(r: Reader, call: Call, holder: Holder) -> None:
    """`enum :state, [:open]` and `enum state: {open: 0}` give `open?`, `open!` and a scope."""
    if {"prefix", "suffix", "_prefix", "_suffix"} & call.options.keys():
        return
    given = parts(call.node.child_by_field_name("arguments"))
    listed = call.arguments[1:2] or ([] if call.arguments else list(call.options.values())[:1])
    while listed and listed[0].type == "call" and (receiver := listed[0].child_by_field_name("receiver")):
        listed = [receiver]  # `%i[open closed].index_by(&:itself)`
    for each in parts(listed[0]) if listed else given[1:]:
        case = parts(each)[0] if each.type == "pair" else each
        spellings = ["{}?", "{}!", where(r).lends + "{}", where(r).lends + "not_{}"]
        _imply(r, holder, case, spellings, f.Lookup("all", holder.itself))


def _association(r: Reader, call: Call, holder: Holder) -> Expr | None:
    if not call.symbols:
        return None
    name, is_many = word(r, call.symbols[0]), call.name.endswith("many")
    source = word(r, call.options.get("source")) or name
    written = call.options.get("class_name") or call.options.get("source_type")
    model = class_like(r, r.text(written).strip("\"'") if written else labels.singular(source) if is_many else source)
    if "polymorphic" in call.options:
        model = NOTHING
    one = labels.singular(name)
    others = [f"{one}_ids", f"{one}_ids="] if is_many else [f"build_{name}", f"create_{name}", f"create_{name}!"]
    # The methods in its block are read as the class's own, so the relation is told where to find them.
    added = [
        r.text(each.child_by_field_name("name"))
        for each in parts(call.block and call.block.child_by_field_name("body"))
    ]
    relation = f.builtin(labels.RELATION, model, *([holder.instance, f.Literal(" ".join(added))] if added else []))
    define(r, call.symbols[0], [name, f"{name}=", *others], relation if is_many else model)
    if written is not None and written.type == "string" and (last := word(r, written).rpartition(":")[2]):
        named = model.of if isinstance(model, f.Member) else NOTHING
        r.refer_at(named, f.AS_STRING, written.end_byte - len(last) - 1, last)
    return relation


def _scope(r: Reader, call: Call, holder: Holder) -> Expr:
    for each in call.symbols[:1] if call.name == "scope" else ():
        define(r, each, [where(r).lends + word(r, each)], f.Lookup("all", holder.itself))
    return holder.itself


def _helper_method(r: Reader, call: Call, holder: Holder) -> None:
    holder.for_views += [word(r, each) for each in call.symbols]


def _opens(r: Reader, call: Call, holder: Holder) -> None:
    r.put(holder.index, labels.OPEN, f.builtin("string"))


_MACROS: dict[str, Macro] = {
    name: macro
    for names, macro in {
        "attr_reader attr_writer attr_accessor": _attribute,
        "module_function": _module_function,
        "private_class_method public_class_method": _private_class_method,
        "define_method alias_method": _define_method,
        "delegate": _delegate,
        "def_delegator def_delegators def_instance_delegator def_instance_delegators": _forward,
        "attribute store_accessor class_attribute config_accessor cattr_accessor cattr_reader mattr_accessor "
        "mattr_reader thread_mattr_accessor has_one_attached has_many_attached has_rich_text": _accessors,
        "enum": _enum,
        "belongs_to has_one has_many has_and_belongs_to_many": _association,
        "scope default_scope": _scope,
        "helper_method": _helper_method,
    }.items()
    for name in names.split()
}


def expand(r: Reader, call: Call, holder: Holder) -> Expr:
    """What `self` is in its block and its lambdas. Nearly every macro runs them later, on an instance."""
    if (is_callback := bool(_CALLBACK.fullmatch(call.name))) or _NAMES_METHODS.fullmatch(call.name):
        for each in call.symbols:
            name_method(r, each, _this(r, holder), f.AS_CALL if is_callback else f.AS_KEY)
    for option, value in call.options.items():
        is_called = option in _CALLED_OPTIONS and (option != "to" or call.name == "delegate")
        for each in symbols_in(value) if is_called or option in _ACTION_OPTIONS else ():
            is_sure = is_called and (option != "with" or call.name == "rescue_from")
            name_method(r, each, _this(r, holder), f.AS_CALL if is_sure else f.AS_KEY)
    if (
        call.name not in _MACROS
        and call.name not in _DEFINE_NOTHING
        and labels.OPEN not in r.tables.get(holder.index, ())
    ):
        _opens(r, call, holder)
    return (_MACROS[call.name](r, call, holder) if call.name in _MACROS else None) or holder.instance


def columns(r: Reader, call: Call) -> None:
    """A `create_table` in db/schema.rb, whose columns are the fields of a model."""
    model = labels.singular(word(r, next(iter(call.arguments), None)))
    for line in parts(call.block and call.block.child_by_field_name("body")) if model else ():
        column = context.call_of(r, line)
        name = word(r, next(iter(column.arguments), None))
        if name.isidentifier() and column.name not in ("index", "check_constraint"):
            index = r.add_symbol(name, "field", column.arguments[0], line, f.FILE)
            draft = r.symbols[index]
            title = f"{model.title().replace('_', '')}.{name}"
            draft.definition = replace(draft.definition, qualified=title, column=draft.definition.column + 1)
            draft.value, draft.keys = f.builtin(column.name), (labels.column_key(model, name),)

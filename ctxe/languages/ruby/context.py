"""Where in a Ruby file the reader is, and the expressions that depend on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from ctxe.languages.ruby import labels
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader, Reference

CONSTANTS = ("constant", "scope_resolution")
SYMBOLS = ("simple_symbol", "bare_symbol")


@dataclass
class Holder:
    """A class or a module, while its body is read."""

    index: int
    assigned: dict[str, list[tuple[Node, Expr, Reference]]] = field(default_factory=dict)  # by a variable's label
    read: list[tuple[str, Reference]] = field(default_factory=list)
    implied: list[tuple[Node, str, list[str], Expr]] = field(default_factory=list)  # fields, with all of their labels
    for_views: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.itself: Expr = f.TypeVariable(f.SELF, f.Symbol(self.index), NOTHING)
        self.instance: Expr = f.TypeVariable(f.SELF, instance_of(f.Symbol(self.index)), NOTHING)


class Where(NamedTuple):
    holder: Holder | None = None
    nesting: tuple[str, ...] = ()  # the full names of the classes and modules around, innermost first
    side: str = ""  # what goes before the label of a method that is defined here
    lends: str = labels.ON_CLASS  # and before that of a class method
    method: str = ""  # the name of the one being read
    is_loose: bool = False  # in a block whose methods belong to no class of the workspace


@dataclass
class State:
    where: Where = field(default_factory=Where)
    loose: dict[str, Expr] = field(default_factory=dict)  # the instance variables that are outside any class
    mocked: Expr = NOTHING  # what the last `expect` or `allow` was given


def where(r: Reader) -> Where:
    return r.state(State).where


@contextmanager
def moved(r: Reader, to: Where) -> Iterator[None]:
    state, scope = r.state(State), r.scope
    before, state.where = state.where, to
    yield
    state.where, r.scope = before, scope


class Call(NamedTuple):
    node: Node
    name: str
    arguments: list[Node]  # by position
    options: dict[str, Node]
    block: Node | None

    @property
    def symbols(self) -> list[Node]:
        return [each for argument in self.arguments for each in symbols_in(argument)]


def call_of(r: Reader, node: Node) -> Call:
    given = parts(node.child_by_field_name("arguments"))
    options = options_in(r, given)
    arguments = [each for each in given if each.type not in ("pair", "block_argument")]
    return Call(node, r.text(node.child_by_field_name("method")), arguments, options, node.child_by_field_name("block"))


def options_in(r: Reader, nodes: list[Node]) -> dict[str, Node]:
    return {word(r, parts(each)[0]): parts(each)[-1] for each in nodes if each.type == "pair"}


def symbols_in(node: Node | None) -> list[Node]:
    items = [] if node is None else parts(node) if node.type in ("array", "symbol_array") else [node]
    return [each for each in items if each.type in SYMBOLS]


def word(r: Reader, node: Node | None) -> str:
    """The text of a symbol or a plain string. Empty for anything else."""
    if node is None or node.type not in (*SYMBOLS, "hash_key_symbol", "string") or node.named_child_count > 1:
        return ""
    return "" if "#{" in (text := r.text(node)) else text.strip(":\"'")


def name_method(r: Reader, symbol: Node, target: Expr, kind: int) -> Expr:
    """A symbol such as `:save` that names a method of the target."""
    name = word(r, symbol)
    byte = symbol.start_byte + r.text(symbol).find(name)
    return r.refer_at(f.Member(name, target), kind, byte, name) if name else NOTHING


def instance_of(value: Expr) -> Expr:
    return NOTHING if value is NOTHING else f.Member(labels.INSTANCE, value)


def class_like(r: Reader, name: str) -> Expr:
    """An instance of the class that Rails would find for this name."""
    nesting = () if name.startswith("::") else where(r).nesting
    return instance_of(f.Dotted(" ".join((labels.CLASS, labels.folded(name), *nesting)))) if name else NOTHING


def or_like(r: Reader, value: Expr, name: str) -> Expr:
    """Where the value is not known, a `user` or a `@current_user` is taken for a User."""
    like = f.Dotted(" ".join((labels.LIKE, name.strip("@_!"), *where(r).nesting[:1])))
    return like if value is NOTHING else f.FirstKnown((value, like))


def constant(r: Reader, node: Node, kind: int = f.AS_VALUE, nesting: tuple[str, ...] | None = None) -> Expr:
    """With `nesting`, no ancestors are searched, as they may be what is being worked out."""
    name, scope = node.child_by_field_name("name") or node, node.child_by_field_name("scope")
    if scope is not None:
        is_path = scope.type in CONSTANTS and scope.end_byte - scope.start_byte < 200
        return r.member(constant(r, scope, f.AS_VALUE, nesting) if is_path else r.visit(scope), name, kind)
    around = where(r).nesting if nesting is None else nesting
    if node.type == "scope_resolution":
        around = ()
    mark = [labels.AND_ANCESTORS + around[0]] if around and nesting is None else []
    return r.refer(f.Name(" ".join((r.text(name), *around, *mark)), NOTHING), name, kind)


def base(r: Reader, node: Node, nesting: tuple[str, ...]) -> Expr:
    return instance_of(constant(r, node, f.AS_BASE, nesting) if node.type in CONSTANTS else r.visit(node))

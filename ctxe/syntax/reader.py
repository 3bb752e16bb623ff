"""One pass over a syntax tree that keeps track of scopes. What each node means comes from a dialect."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar, cast

import msgspec
from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.definitions import Definition
from ctxe.syntax.facts import NOTHING, Bound, End, Expr, Scope
from ctxe.syntax.parsing import Parsed, grammar

T = TypeVar("T")
# It gives its node's value, if that has one. A scope that it opens ends with its node.
Handler = Callable[["Reader", Node], Expr | None]

_MAX_DEPTH = 90  # deeper nodes are read later, from an empty stack
# How a local name is bound.
INFERRED, TYPED, NAMED = range(3)  # to a value; to a written type; to a symbol or import, so that a use is a reference


@dataclass(frozen=True, eq=False)
class Dialect:
    expressions: Mapping[str, Handler]  # by node types, separated by spaces; other nodes only have their children read
    types: Mapping[str, Handler] = field(default_factory=dict)  # what differs where a type is expected
    pattern: Callable[["Reader", Node, Expr, int], None] | None = None  # declares the names in a pattern
    otherwise: Handler | None = None  # for the other nodes, where reading their children one by one is not enough
    hoists: bool = False  # a variable hides an outer name even above its declaration
    contextual: frozenset[str] = frozenset()  # nodes that take their type from where they stand


BY_QUERY = Dialect({})


@dataclass(slots=True)
class Draft:
    """A symbol while its file is being read."""

    definition: Definition
    container: int
    flags: int = 0
    value: Expr = NOTHING
    owner: Expr = NOTHING
    bases: tuple[Expr, ...] = ()
    generics: tuple[Expr, ...] = ()
    parameters: str = ""
    text: Expr = NOTHING
    keys: tuple[str, ...] = ()


class Reference(msgspec.Struct):
    value: Expr
    kind: int  # or -1, once it has turned out to be a definition
    byte: int
    name: str
    count: int = -1  # of arguments
    keywords: str = ""


class Assignment(msgspec.Struct, frozen=True):
    """`this.name = value`, which declares a field if nothing else does."""

    name: Node
    statement: Node
    value: Expr
    how: int
    reference: Reference


@dataclass(slots=True)
class Frame:
    """The function being read."""

    expected: Expr = NOTHING
    returned: list[Expr] = field(default_factory=list)
    yielded: list[Expr] = field(default_factory=list)


@cache
def _by_kind(dialect: Dialect, grammar_name: str) -> tuple[dict[int, Handler], dict[int, Handler]]:
    language = grammar(grammar_name)
    kinds = [(kind, language.node_kind_for_id(kind)) for kind in range(language.node_kind_count)]

    def numbered(handlers: Mapping[str, Handler]) -> dict[int, Handler]:
        named = {name: handler for names, handler in handlers.items() for name in names.split()}
        return {kind: named[name] for kind, name in kinds if name in named and language.node_kind_is_named(kind)}

    rest = {kind: dialect.otherwise for kind, _ in kinds} if dialect.otherwise else {}
    return rest | numbered(dialect.expressions), numbered(dialect.types)


class Reader:
    def __init__(
        self, path: str, source: bytes, parsed: Parsed | None, definitions: list[Definition], dialect: Dialect
    ) -> None:
        self.path = path
        self.language = parsed.language if parsed else ""
        self.source = source
        self.dialect = dialect
        self.package = ""
        self.symbols = [Draft(definition, definition.parent) for definition in definitions]
        self.tables: dict[int, dict[str, list[Expr]]] = {f.FILE: {}}
        self.wildcards: dict[int, list[Expr]] = {}
        self.references: list[Reference] = []
        self.imports: list[f.Imported[Expr]] = []
        self.decorators: list[tuple[int, str]] = []
        self.ends: list[End[Expr]] = []
        self.implementations: list[f.Implementation[Expr]] = []
        self.assigned: dict[int, list[Assignment]] = {}  # by the id of what `this` is
        self.expected: dict[int, Expr] = {}  # by node id
        self.scope = Scope(None, f.FILE, NOTHING, NOTHING)
        self.frame = Frame()
        self.namespace = ""  # the full name of the one being read
        self.at = {definition.name_byte: index for index, definition in enumerate(definitions)}
        self._handlers, self._types = _by_kind(dialect, parsed.syntax.grammar) if parsed else ({}, {})
        self._ascii = source.decode() if source.isascii() else None
        self._depth = 0
        self._states: dict[type, object] = {}
        self._postponed: list[tuple[Node, Scope]] = []

    def read(self, root: Node) -> None:
        self.visit(root)
        while self._postponed:
            node, self.scope = self._postponed.pop()
            self.visit(node)

    def state(self, kind: type[T]) -> T:
        """What a dialect keeps while it reads this file."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast(T, self._states[kind])

    @property
    def holder(self) -> int:
        """The table of the nearest symbol that has one, or else the file's."""
        return self.scope.container.position if isinstance(self.scope.container, f.Symbol) else f.FILE

    def kind_of(self, index: int) -> str:
        return self.symbols[index].definition.kind

    def name_of(self, index: int) -> str:
        return self.symbols[index].definition.name

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        if self._ascii is not None:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return NOTHING
        if self._depth > _MAX_DEPTH:
            self._postponed.append((node, self.scope))
            return NOTHING
        self._depth += 1
        if handler := self._handlers.get(node.kind_id):
            outer = self.scope
            value = handler(self, node) or NOTHING
            self.scope = outer
        else:
            value = NOTHING
            for child in node.named_children:
                self.visit(child)
        self._depth -= 1
        return value

    def visit_all(self, nodes: Iterable[Node | None]) -> list[Expr]:
        return list(map(self.visit, nodes))

    def field(self, node: Node, name: str) -> Expr:
        return self.visit(node.child_by_field_name(name))

    def type(self, node: Node | None) -> Expr:
        if node is None or self._depth > _MAX_DEPTH or not (handler := self._types.get(node.kind_id)):
            return self.visit(node)
        self._depth += 1
        value = handler(self, node) or NOTHING
        self._depth -= 1
        return value

    def expect(self, node: Node | None, expected: Expr) -> Expr:
        """Read an expression that stands where a value of this type is wanted."""
        if node is not None and expected is not NOTHING and node.type in self.dialect.contextual:
            self.expected[node.id] = expected
        return self.visit(node)

    def enter(self, table: int | None = None, this: Expr | None = None) -> Scope:
        """Open a scope, and return the one to go back to."""
        outer = self.scope
        container = outer.container if table is None else f.Symbol(table)
        self.scope = Scope(outer, table, container, outer.this if this is None else this)
        return outer

    def find(self, name: str) -> Scope | None:
        scope: Scope | None = self.scope
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    def look_up(self, name: str) -> Bound | None:
        scope = self.find(name)
        return scope.names[name] if scope else None

    def variable(self, name: str) -> Expr | None:
        """The value of the local variable of this name."""
        bound = self.look_up(name)
        return bound.value if bound and bound.how != NAMED else None

    def use(self, node: Node, kind: int = f.AS_VALUE) -> Expr:
        """The value of a plain name, noting a reference unless it is a local variable."""
        name = self.text(node)
        if scope := self.find(name):
            value = (bound := scope.names[name]).value
            if bound.how != NAMED:
                return value
        else:
            value = f.Local(name, self.scope)
        self.references.append(Reference(value, kind, node.start_byte, name))
        return value

    def member(self, target: Expr, node: Node | None, kind: int = f.AS_VALUE, name: str = "") -> Expr:
        if node is None:
            return NOTHING
        value = f.Member(name or self.text(node), target)
        self.references.append(Reference(value, kind, node.start_byte, value.name))
        return value

    def refer(self, value: Expr, node: Node, kind: int, name: str = "") -> Expr:
        return self.refer_at(value, kind, node.start_byte, name or self.text(node))

    def refer_at(self, value: Expr, kind: int, byte: int, name: str) -> Expr:
        self.references.append(Reference(value, kind, byte, name))
        return value

    def mark(self, value: Expr, kind: int, since: int) -> Reference | None:
        """Say how the reference that gave this value is used. `since` counts the references from before it was read."""
        while type(value) is f.Type or type(value) is f.Value:
            value = value.of
        for index in range(len(self.references) - 1, since - 1, -1):
            if (reference := self.references[index]).value is value:
                reference.kind = kind
                return reference
        return None

    def read_as(self, node: Node | None, kind: int) -> Expr:
        """Read a type, and say how its name is used."""
        since, value = len(self.references), self.type(node)
        self.mark(value, kind, since)
        return value

    def read_again(self, node: Node | None) -> Expr:
        """The value of what has been read before, and so has its references already."""
        since, value = len(self.references), self.visit(node)
        del self.references[since:]
        return value

    def note_assignment(self, target: Expr, assignment: Assignment) -> None:
        if target is self.scope.this and isinstance(target, f.TypeVariable):
            self.assigned.setdefault(id(target), []).append(assignment)

    def symbol(self, name: Node | None) -> int | None:
        return None if name is None else self.at.get(name.start_byte)

    def bind(self, name: str, value: Expr, how: int = INFERRED) -> None:
        scope = self.scope
        if scope.table is not None:
            self.put(scope.table, name, value if how == NAMED else f.Value(value))
            return
        before = scope.names.get(name)
        if how == NAMED and before and before.how == NAMED and type(before.value) is type(value) is f.Symbol:
            value = f.Union((before.value, value))  # a type and a value of one name
        scope.names[name] = Bound(value, how)

    def put(self, table: int, name: str, value: Expr) -> None:
        self.tables.setdefault(table, {}).setdefault(name, []).append(value)

    def define(self, name: Node | None, label: str) -> int | None:
        """If the name in this node is a symbol's, bind a label to it."""
        if (index := self.symbol(name)) is not None:
            self.bind(label, f.Symbol(index), NAMED)
        return index

    def declare(self, node: Node | None, value: Expr = NOTHING, how: int = INFERRED) -> int | None:
        """Bind the name in this node, and return its symbol if it is one."""
        if node is None:
            return None
        index = self.at.get(node.start_byte)
        if index is None:
            self.bind(self.text(node), value, how)
            return None
        draft = self.symbols[index]
        draft.value = value
        draft.flags |= (f.ANNOTATED if how == TYPED else 0) | (f.HIDDEN if self.scope.table is None else 0)
        self.bind(draft.definition.name, f.Symbol(index), NAMED)
        return index

    def pattern(self, node: Node | None, value: Expr, how: int = INFERRED) -> None:
        if node is None or self._depth > _MAX_DEPTH:
            return
        self._depth += 1
        (self.dialect.pattern or Reader.declare)(self, node, value, how)
        self._depth -= 1

    def add_symbol(self, name: str, kind: str, node: Node, whole: Node, parent: int) -> int:
        """A symbol that is not a definition of its own, such as a field that a constructor assigns."""
        row, column = node.start_point
        above = self.symbols[parent].definition.qualified + "." if parent >= 0 else ""
        signature = self.source[whole.start_byte : min(whole.end_byte, whole.start_byte + 200)].partition(b"\n")[0]
        visibility = "private" if name.startswith(("_", "#")) or signature.startswith(b"private") else "public"
        lines = (row + 1, row + 1, max(row, whole.end_point[0]) + 1)
        text = signature.decode("utf-8", "replace").strip()
        self.symbols.append(
            Draft(Definition(name, above + name, kind, parent, *lines, text, "", visibility, column), parent)
        )
        return len(self.symbols) - 1

    def add_field(self, name: Node, whole: Node, holder: int, value: Expr) -> int:
        index = self.add_symbol(self.text(name), "field", name, whole, holder)
        self.symbols[index].value = value
        self.put(holder, self.text(name), f.Symbol(index))
        return index

    def add_symbol_at(self, name: str, kind: str, byte: int, parent: int) -> int:
        """A member that has no node, since a comment declares it."""
        start, line = self.source.rfind(b"\n", 0, byte) + 1, self.source.count(b"\n", 0, byte) + 1
        text = self.source[start : start + 200].partition(b"\n")[0].decode("utf-8", "replace").strip("/* \t")
        qualified = f"{self.symbols[parent].definition.qualified}.{name}"
        definition = Definition(name, qualified, kind, parent, line, line, line, text, "", "public", byte - start)
        self.symbols.append(Draft(definition, parent))
        return len(self.symbols) - 1

    def imported(self, value: Expr, node: Node, module: str) -> None:
        self.imports.append(f.Imported(value, node.start_point[0] + 1, module))

    def take_all(self, module: Expr, table: int | None = None) -> None:
        """A wildcard import."""
        self.wildcards.setdefault(self.holder if table is None else table, []).append(module)

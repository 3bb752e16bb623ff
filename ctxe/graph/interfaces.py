"""The four parts of binding that call one another: a file, the project, the resolver and a language's rules.

The modules that do the work import these, and so need not import each other.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any, Protocol, TypeVar

from ctxe.graph import values as v
from ctxe.graph.values import Substitutions, Value, Values
from ctxe.store.rows import File
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.facts import Declared, Manifest, Outline

T = TypeVar("T")


class Unit:
    """One file's outline."""

    def __init__(self, file: File, outline: Outline, rules: "Rules") -> None:
        self.id = file.id
        self.path = file.path
        self.folder = file.path.rpartition("/")[0]
        self.rules = rules
        self.outline = outline
        self.symbols = outline.symbols
        self.expressions = outline.expressions

    @cached_property
    def positions(self) -> dict[int, int]:
        return {symbol.id: position for position, symbol in enumerate(self.symbols)}

    def symbol_id(self, position: int) -> int:
        return self.id << f.LOCAL_ID_BITS | self.symbols[position].id


Sym = tuple[Unit, int]  # a file, and a position among its symbols
# What a name stands for: a symbol with the substitutions that its value needs, or no symbol and just values.
Hit = tuple[Sym | None, Any]
Token = tuple[int, str]  # (file id, name) for a name in a file, and (0, key) for a key or a path


class Project(Protocol):
    """The workspace's files. project.py implements it."""

    files: Mapping[int, File]
    consulted: set[Token]

    def unit(self, file_id: int) -> Unit: ...
    def has(self, path: str) -> bool: ...
    def at(self, path: str) -> Unit: ...
    def manifest(self, path: str) -> Manifest: ...
    def has_folder(self, path: str) -> bool: ...
    def named(self, name: str) -> list[str]: ...
    def ids(self, key: str) -> list[int]: ...
    def keyed(self, key: str) -> list[Sym]: ...
    def symbol(self, symbol_id: int) -> Sym: ...
    def remember(self, key: Hashable, work: Callable[[], T]) -> T: ...
    def remember_apart(self, key: Hashable, work: Callable[[], T]) -> tuple[T, set[Token]]: ...


class Resolver(Protocol):
    """Works out what expressions name and hold. resolver.py implements it."""

    project: Project
    shares_work: bool  # false in one that is doing the work which others share

    def apart(self) -> "Resolver": ...
    def declared(self, sym: Sym) -> Declared: ...
    def about(self, subject: object, key: Any, meanwhile: T, work: Callable[[], T]) -> T: ...
    def once(self, key: Any, meanwhile: T, work: Callable[[], T]) -> T: ...
    def evaluate(self, unit: Unit, number: int) -> Values: ...
    def denote(self, unit: Unit, number: int, as_type: bool = False) -> list[Hit]: ...
    def chosen(self, unit: Unit, number: int) -> int: ...
    def prefer(self, hits: list[Hit], as_type: bool) -> list[Hit]: ...
    def values_of(self, hits: list[Hit]) -> Values: ...
    def value_of(self, sym: Sym, substitutions: Substitutions = ()) -> Values: ...
    def arguments_for(self, sym: Sym, arguments: tuple[Values, ...]) -> dict[str, Values]: ...
    def instance(self, sym: Sym, arguments: tuple[Values, ...] = ()) -> Values: ...
    def in_table(self, unit: Unit, table: int, name: str) -> list[Hit]: ...
    def attached(self, sym: Sym, name: str) -> list[Hit]: ...
    def external_member(self, unit: Unit, value: Value, name: str) -> list[Hit]: ...


class Rules(ABC):
    """The questions that the resolver asks of a language, with the commonest answers."""

    complete = True  # scopes, imports and types are all followed
    implicit_receiver = False  # a bare name may be a member of the enclosing type
    overloads = False  # methods of one name differ by their parameters
    attaches = False  # methods may be written outside their type
    derefs = False  # traits and Deref lend members
    has_extensions = False
    declares_apart = False  # a function is declared in one place and defined in another, and includes are not certain
    nests_by_name = False  # a class is a namespace that other files add to, and what is found through it is sure
    accessors = False  # a field may be reached through a getter's name, or a getter through a field's
    imports_symbols = False  # an import names a symbol, and its file is known only through that
    plain_items = False  # `first()` of a collection is an item, not an option
    first_base_wins = False  # all of one base's ancestors come before the next base
    shared_table: int | None = None  # the table that a wildcard import of a file takes in, where modules are files
    file_router = ""  # the variable that holds the routes of a file which is mounted as a whole
    call_member = f.CALLED
    index_member = f.INDEXED
    iterate_member = "[Symbol.iterator]"
    builtins: frozenset[str] = frozenset()
    universal: frozenset[str] = frozenset()  # members that every object has

    def __init__(self, family: str) -> None:
        self.family = family

    @abstractmethod
    def load(self, r: Resolver, unit: Unit, operation: int, written: str) -> list[Hit]:
        """What an IMPORT, REQUIRE or DOTTED expression names."""

    def in_module(self, r: Resolver, module: Any, name: str) -> list[Hit]:
        return r.in_table(module, f.FILE, name)

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        """A name that no enclosing symbol declares."""
        return r.in_table(unit, f.FILE, name) or [(None, v.outside(name))]

    def in_namespace(self, r: Resolver, namespace: Sym, name: str) -> list[Hit]:
        """A name that another file adds to a namespace."""
        return []

    def is_outside(self, name: str) -> bool:
        """Whether a name that the workspace does not declare is known to come from elsewhere."""
        return name in self.builtins

    def is_shared(self, name: str) -> bool:
        """Whether a wildcard import takes this name."""
        return True

    def shares_values(self, values: Values) -> bool:
        """Whether a wildcard import passes on what is not a symbol."""
        return True

    def holds_members(self, unit: Unit, position: int) -> bool:
        """Whether this variable or function has had members put on it."""
        return False

    def parts(self, r: Resolver, sym: Sym) -> list[Sym]:
        """The declarations that make up a type, this one first."""
        return [sym]

    def with_attached(self, r: Resolver, sym: Sym, name: str, own: list[Hit]) -> list[Hit]:
        """A type's members of one name, given those in its body, where others may be written outside it."""
        if own and self.complete:
            return own
        return r.attached(sym, name) or own

    def refine_member(self, r: Resolver, unit: Unit, receivers: Values, name: str, hits: list[Hit]) -> list[Hit]:
        """What a member is in a language with extensions, given what the receivers' own types declare."""
        return hits if any(hit[0] for hit in hits) else self.extensions(r, unit, receivers, name) or hits

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        return []

    def signature_of(self, r: Resolver, instance: Value) -> Values:
        """The function that an instance stands for, when its type is a function type with a name."""
        return v.substitute(
            r.evaluate(instance[1][0], r.declared(instance[1]).value), (r.arguments_for(*instance[1:]),)
        )

    def provided(self, r: Resolver, unit: Unit, name: str, scope: int) -> Values:
        """What a test framework passes for a parameter."""
        return ()

    def name_key(self, name: str, member: bool, as_type: bool = False) -> str:
        """The key of the symbols that a name could mean, when there is nothing but the name to go by."""
        return f"?{self.family}{'.' if member else '#' if as_type else ':'}{name}"

    def attached_key(self, path: str, owner: str, name: str) -> str:
        """The key of a member that is written outside its type. path is that of either one's file."""
        return f"{self.family}:{owner}.{name}"

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        """What other files may find a symbol by. `owner` is its type as written, when it stands outside it."""
        keys = [self.attached_key(path, owner.rpartition(".")[2], symbol.name)] if owner and self.attaches else []
        inside = symbol.container >= 0 and outline.symbols[symbol.container].kind in (*TYPE_KINDS, "variable")
        if (owner or inside) and symbol.kind != "impl" and not symbol.flags & f.HIDDEN:
            keys.append(self.name_key(symbol.name, member=True))
        return keys

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return []

    def manifest(self, path: str, text: str) -> Manifest | None:
        """What a file of code says about where modules are, as a bundler's configuration does."""
        return None

    def module(self, where: Any) -> list[Hit]:
        return [(None, ((v.MODULE, where, self),))]

"""What binding works with, and its parts that call one another: the project, the resolver and a language's rules.

The modules that do the work import these, and so need not import each other.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Protocol, TypeAlias, TypeVar

import msgspec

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


class Sym(msgspec.Struct, frozen=True, gc=False):
    unit: Unit
    position: int  # among its symbols


class _Value(msgspec.Struct, frozen=True, eq=False):
    """What an expression may be at run time, as far as the source tells."""


class Defined(_Value, frozen=True):
    sym: Sym  # a type or a namespace itself


class Instance(_Value, frozen=True):
    sym: Sym  # of its type
    arguments: tuple["Values", ...] = ()


class Function(_Value, frozen=True):
    unit: Unit
    shape: f.Function[int]
    substitutions: "Substitutions" = ()


class Object(_Value, frozen=True):
    unit: Unit
    shape: f.Object[int]
    substitutions: "Substitutions" = ()


class Module(_Value, frozen=True):
    where: Unit | str  # a file, or a package's name or folder
    rules: "Rules"


class External(_Value, frozen=True):
    name: str  # dotted, from outside the workspace
    arguments: tuple["Values", ...] | None = None  # None if it is not known to be an instance


class Variable(_Value, frozen=True):
    """A type variable; or, with no name, what `later` makes of the variable `root` once that is given."""

    name: str
    bound: "Values" = ()
    root: str = ""
    later: Callable[["Values"], "Values"] | None = None


class Super(_Value, frozen=True):
    of: "Value"  # an instance, whose own type is to be skipped


class Method(_Value, frozen=True):
    name: str
    of: External  # the built-in container that it is called on


Value: TypeAlias = Defined | Instance | Function | Object | Module | External | Variable | Super | Method
Values: TypeAlias = tuple[Value, ...]  # none at all means that nothing is known
Substitutions: TypeAlias = tuple[dict[str, Values], ...]  # for type variables, applied in order


class Hit(msgspec.Struct, frozen=True, eq=False):
    """What a name stands for: a symbol with the substitutions that its value needs, or no symbol and just values."""

    sym: Sym | None
    substitutions: Substitutions = ()
    values: Values = ()  # beside a symbol, what it is to this use
    is_doubtful: bool = False  # the symbol is only likely
    origin: str = ""  # the name of a library's method whose result these values are


Token = tuple[int, str]  # (file id, name) for a name in a file, and (0, key) for a key or a path


class Project(Protocol):
    """The workspace's files. project.py implements it."""

    files: Mapping[int, File]
    consulted: set[Token]

    def unit(self, file_id: int) -> Unit: ...
    def has(self, path: str) -> bool: ...
    def at(self, path: str) -> Unit: ...
    def paths(self, key: str) -> list[str]: ...
    def manifest(self, path: str) -> Manifest: ...
    def has_folder(self, path: str) -> bool: ...
    def named(self, name: str) -> list[str]: ...
    def ids(self, key: str) -> list[int]: ...
    def keyed(self, key: str) -> list[Sym]: ...
    def symbol(self, symbol_id: int) -> Sym: ...
    def remember(self, key: Hashable, work: Callable[[], T]) -> T: ...
    def remember_apart(self, key: Hashable, work: Callable[[], T]) -> T: ...


class Resolver(Protocol):
    """Works out what expressions name and hold. resolver.py implements it."""

    project: Project
    shares_work: bool  # false in one that is doing the work which others share

    def apart(self) -> "Resolver": ...
    def declared(self, sym: Sym) -> Declared: ...
    def kind(self, sym: Sym) -> str: ...
    def primary(self, sym: Sym) -> int: ...
    def about(self, subject: object, key: Hashable, meanwhile: T, work: Callable[[], T]) -> T: ...
    def once(self, key: Hashable, meanwhile: T, work: Callable[[], T]) -> T: ...
    def evaluate(self, unit: Unit, number: int) -> Values: ...
    def denote(self, unit: Unit, number: int, as_type: bool = False) -> list[Hit]: ...
    def owners(self, sym: Sym) -> Values: ...
    def chosen(self, unit: Unit, number: int) -> int: ...
    def prefer(self, hits: list[Hit], as_type: bool) -> list[Hit]: ...
    def values_of(self, hits: list[Hit]) -> Values: ...
    def value_of(self, sym: Sym, substitutions: Substitutions = ()) -> Values: ...
    def arguments_for(self, sym: Sym, arguments: tuple[Values, ...]) -> dict[str, Values]: ...
    def instance(self, sym: Sym, arguments: tuple[Values, ...] = ()) -> Values: ...
    def in_table(self, unit: Unit, table: int, name: str) -> list[Hit]: ...
    def attached(self, sym: Sym, name: str) -> list[Hit]: ...
    def external_member(self, unit: Unit, value: External, name: str) -> list[Hit]: ...


class Rules(ABC):
    """The questions that the resolver asks of a language, with the commonest answers."""

    complete = True  # scopes, imports and types are all followed
    implicit_receiver = False  # a bare name may be a member of the enclosing type
    overloads = False  # methods of one name differ by their parameters
    attaches = False  # methods may be written outside their type
    derefs = False  # traits and Deref lend members
    has_extensions = False
    declares_apart = False  # a function is declared in one place and defined in another, and includes are not certain
    accessors = False  # a field may be reached through a getter's name, or a getter through a field's
    imports_symbols = False  # an import names a symbol, and its file is known only through that
    plain_items = False  # `first()` of a collection is an item, not an option
    has_open_values = False  # a variable or a function may have members put on it
    calls_through_class = False  # `Base.method(self)` passes the receiver, and a constructor's keyword may name a field
    calls_by_naming = False  # a call needs no parentheses
    converts_by_call = False  # `Type(value)` is a conversion
    fits_by_methods = False  # a type implements an interface by having its methods, and never says so
    embeds = False  # the methods of a base that is no interface are hidden, not overridden
    spreads_arrays = False  # an array fits a variable list of parameters as it is
    iterates_keys = False  # a loop over a map goes over its keys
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
    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        """What an import names."""

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        return r.in_table(module, self.shared_table or f.FILE, name) if isinstance(module, Unit) else []

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        """A name that no enclosing symbol declares."""
        return r.in_table(unit, f.FILE, name) or self.outside(name)

    def in_layers(self, r: Resolver, unit: Unit, name: str, layers: f.Object[int], as_type: bool) -> list[Hit]:
        """A name in a language that lists what is in sight of it."""
        return []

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
        return self.has_open_values and position in unit.outline.tables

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
        return hits if any(hit.sym for hit in hits) else self.extensions(r, unit, receivers, name) or hits

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        return []

    def signature_of(self, r: Resolver, instance: Instance) -> Values | None:
        """The function that an instance stands for, if the language knows better than its type's own value."""
        return None

    def implied(self, r: Resolver, sym: Sym) -> Iterable[tuple[Sym, list[tuple[Sym, Sym]]]]:
        """The types that implement this one without saying so, each with pairs of its members and this one's."""
        return ()

    def overrides(self, r: Resolver, unit: Unit) -> Iterable[tuple[Sym, Sym]]:
        """This file's members with those that they override, where the bodies of their types do not tell."""
        return ()

    def answering(self, r: Resolver, unit: Unit, named: f.Member[int]) -> list[Sym]:
        """The only methods that can answer this use of an abstract one, where what its receiver holds is known."""
        return []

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

    def module(self, where: Unit | str) -> list[Hit]:
        return [Hit(None, (), (Module(where, self),))]

    def outside(self, name: str) -> list[Hit]:
        return [Hit(None, (), (External(name[-80:]),))]

    def file(self, r: Resolver, unit: Unit, written: str, find: Callable[[Project, str, str], str | None]) -> list[Hit]:
        """The file that `find` says an import in this folder means, or else something from outside."""
        path = r.project.remember((self.family, unit.folder, written), lambda: find(r.project, unit.folder, written))
        return self.module(r.project.at(path)) if path else self.outside(written)

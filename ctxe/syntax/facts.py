"""What one file says, in a form that is the same for every language and needs no other file.

While a file is read, an expression's operands are expressions: it is an `Expr`. Once it is `Packed` they are positions
in the file's list of expressions, where 0 is NOTHING. Local variables are gone by then: each use of one has been
replaced by the expression that gives its value. A type is an expression too, whose value is an instance of the type.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Final, Generic, TypeAlias, TypeGuard, TypeVar, get_args, overload

import msgspec

ANY_ITEM, EACH, EACH_KEY, EACH_VALUE = -1, -2, -3, -4
RECEIVER = -5  # the Item of a function type that is `this` inside the function
LAST = -1  # the position of an Argument that goes to the last parameter
SELF = "this"  # the type variable that stands for the receiver
# Members that have no name in the source.
CONSTRUCTOR, CALLED, INDEXED, ASSIGNED, IMPLEMENTATION = "<new>", "()", "[]", "=", "<impl>"
LIBRARY = "<library>"  # that a Dart file is a part of
# Tables that belong to no symbol.
FILE, EXPORTS = -1, -2

# The kinds of reference, in the order of graph.rows.REFERENCE_KINDS.
AS_CALL, AS_NEW, AS_TYPE, AS_BASE, AS_DECORATOR, AS_VALUE, AS_IMPORT, AS_STRING, AS_RESOURCE = range(9)
AS_IMPLIED: Final = 97  # a call of a member that is not written, such as `apply`: nothing, unless it binds
AS_DECLARATION: Final = 98  # a prototype in C or C++: an import of its definition, and nothing if there is none
AS_KEY: Final = 99  # a key or keyword that may name a field: a value if it binds, and nothing if not

# A symbol's flags.
STATIC: Final = 1
GETTER: Final = 2  # reading it calls it
STUB: Final = 4  # a signature without a body
HIDDEN: Final = 8  # no other file can name it
ALIAS: Final = 16  # a type that is another type
EXTENSION: Final = 32  # written outside its owner, and called as if it were a member
PROVIDER: Final = 64  # a pytest fixture
FOR_TRAIT: Final = 128  # a member of a Rust `impl Trait for Type`
ANNOTATED: Final = 256  # its type is written, so assignments do not change it
GENERATOR: Final = 512
IMPLIED: Final = 1024  # a field known only from an assignment, which a base may turn out to declare

LOCAL_ID_BITS = 24
REFERENCE_COLUMNS = 6  # site, line, column, enclosing symbol's local id, argument count or -1, keywords

E = TypeVar("E", covariant=True)  # an operand
T = TypeVar("T")


# Expressions keep the collector's support. Without it, freeing a long chain of them would overflow the stack.
class _Fact(msgspec.Struct, frozen=True, array_like=True): ...


class Unknown(_Fact, frozen=True, tag=0): ...


class Symbol(_Fact, frozen=True, tag=1):
    position: int  # among the file's symbols


class Name(_Fact, Generic[E], frozen=True, tag=2):
    name: str
    scope: E  # the Symbol that it is written in; or an Object of the layers of names around it, innermost first


class Member(_Fact, Generic[E], frozen=True, tag=3):
    name: str
    of: E


class Import(_Fact, frozen=True, tag=4):
    module: str  # as written


class Require(_Fact, frozen=True, tag=5):
    module: str  # named in the language's second way, such as `require` beside `import`


class Dotted(_Fact, frozen=True, tag=6):
    module: str  # a string that may be the full name of something


class Key(_Fact, frozen=True, tag=7):
    key: str  # with its channel, as in "translation errors.full"


class Union(_Fact, Generic[E], frozen=True, tag=8):
    alternatives: tuple[E, ...]


class First(_Fact, Generic[E], frozen=True, tag=9):
    alternatives: tuple[E, ...]  # what a name may mean, of which the first that is a symbol counts


class FirstKnown(_Fact, Generic[E], frozen=True, tag=10):
    alternatives: tuple[E, ...]  # of which the first with a value counts


class Value(_Fact, Generic[E], frozen=True, tag=11):
    of: E  # whose value is kept, but not what it names


class Call(_Fact, Generic[E], frozen=True, tag=12):
    count: int  # of arguments, or -1
    callee: E
    generics: E
    arguments: tuple[E, ...] = ()  # the first few


class Argument(_Fact, Generic[E], frozen=True, tag=13):
    """What a call wants at one position."""

    position: int
    count: int
    callee: E
    generics: E
    wanted: E  # of the call's result
    earlier: tuple[E, ...] = ()


class Type(_Fact, Generic[E], frozen=True, tag=14):
    of: E  # what names it
    arguments: tuple[E, ...] = ()
    is_path: bool = False  # it stands before `::`, where it is the type itself and no instance


class Builtin(_Fact, Generic[E], frozen=True, tag=15):
    name: str  # list, map, tuple, future, option or a scalar's name
    arguments: tuple[E, ...] = ()


class TypeVariable(_Fact, Generic[E], frozen=True, tag=16):
    name: str
    bound: E
    default: E


class Function(_Fact, Generic[E], frozen=True, tag=17):
    result: E
    parameters: tuple[E, ...] = ()  # their types
    variables: tuple[E, ...] = ()
    fewest: int = 0  # arguments
    most: int = -1
    names: tuple[str, ...] = ()  # of a constructor's parameters, or the labels that a call must write


class Object(_Fact, Generic[E], frozen=True, tag=18):
    names: tuple[str, ...]
    values: tuple[E, ...]  # one for each name
    spreads: tuple[E, ...] = ()  # the objects whose members it has too


class Item(_Fact, Generic[E], frozen=True, tag=19):
    which: int  # a position, ANY_ITEM, or how it is iterated
    of: E


class Await(_Fact, Generic[E], frozen=True, tag=20):
    of: E  # a future or an option


class Super(_Fact, Generic[E], frozen=True, tag=21):
    of: E  # an instance


class Class(_Fact, Generic[E], frozen=True, tag=22):
    of: E  # an instance


class Fixture(_Fact, Generic[E], frozen=True, tag=23):
    name: str  # of what a test framework passes
    scope: E


class Literal(_Fact, frozen=True, tag=24):
    text: str  # of a string that can tell the alternatives of a union apart


class Narrow(_Fact, Generic[E], frozen=True, tag=25):
    """The alternatives of a union whose member equals one of these texts, or none of them."""

    member: str
    texts: tuple[str, ...]
    equal: bool
    of: E


class Lookup(_Fact, Generic[E], frozen=True, tag=26):
    name: str  # of a member whose type this is. It may have to wait for a type argument.
    of: E


class Refined(_Fact, Generic[E], frozen=True, tag=27):
    of: E
    tested: E  # a type that it was tested for


class Text(_Fact, Generic[E], frozen=True, tag=28):
    pieces: tuple[str, ...]  # the literal parts of a string
    between: tuple[E, ...] = ()


class Local(_Fact, frozen=True):
    """Only while reading: the variable may be declared further down."""

    name: str
    scope: "Scope"


Loaded: TypeAlias = Import | Require | Dotted
_Naming: TypeAlias = Symbol | Name[E] | Member[E] | Loaded | Key | Union[E] | First[E]
_Typing: TypeAlias = Type[E] | Builtin[E] | TypeVariable[E] | Function[E] | Object[E] | Literal | Lookup[E] | Text[E]
_Flowing: TypeAlias = FirstKnown[E] | Value[E] | Call[E] | Argument[E] | Item[E] | Await[E] | Super[E] | Class[E]
Expression: TypeAlias = Unknown | _Naming[E] | _Typing[E] | _Flowing[E] | Fixture[E] | Narrow[E] | Refined[E]
Packed: TypeAlias = Expression[int]
Expr: TypeAlias = Expression["Expr"] | Local

NOTHING: Final[Expr] = Unknown()


class Bound(_Fact, frozen=True):
    value: Expr
    how: int  # one of reader.py's INFERRED, TYPED and NAMED


@dataclass(slots=True, eq=False)
class Scope:
    parent: "Scope | None"
    table: int | None  # where its declarations go, when they can be named from outside
    container: Expr  # the nearest symbol with a table
    this: Expr
    names: dict[str, Bound] = field(default_factory=dict)


class Declared(_Fact, frozen=True, gc=False):
    """A symbol as the resolver sees it. Holds no position, so moving code changes nothing here."""

    name: str
    kind: str  # a definition's kind, or "impl" for the fact that a type implements a trait
    id: int  # within the file; a hash of the qualified name, so that it survives edits around it
    container: int  # the enclosing symbol's position, or FILE
    primary: int  # the position of the symbol that references bind to: overloads and accessors share one
    flags: int = 0
    value: int = 0
    owner: int = 0  # the type that it is a member of, when written outside it
    bases: tuple[int, ...] = ()
    generics: tuple[int, ...] = ()
    keys: tuple[str, ...] = ()  # what other files find it by, when no import leads here
    text: int = 0  # of a constant: a Text, or an Object of them


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What a file such as go.mod or tsconfig.json says about where modules are."""

    name: str = ""  # of its package
    root: str = ""  # the package's first file, or the folder that its imports start from
    extends: list[str] = []  # the manifests that it builds on
    paths: dict[str, list[str]] = {}  # for a pattern of imports, where they may lead
    exports: dict[str, list[str]] = {}  # the same, for the package's users
    imports: dict[str, list[str]] = {}  # the same, for the package's private names


class Outline(_Fact, frozen=True, gc=False):
    """All that binding another file can need."""

    package: str = ""
    symbols: list[Declared] = []
    expressions: list[Packed] = []
    tables: dict[int, dict[str, int]] = {}  # the names in FILE, in EXPORTS, and in each symbol that has members
    wildcards: dict[int, list[int]] = {}  # for a table, the modules whose names it takes in
    manifest: Manifest | None = None
    keys: list[str] = []  # what the file as a whole is found by


class End(_Fact, Generic[E], frozen=True):
    """One end of a wire, or a joint between routers."""

    # send, receive, run (a job that is named outright) or contract; alias (a variable that stands for a key);
    # or, of routers: prefix, mount, remount (in place of the router's own prefix) and offer (a mount of last resort).
    role: str
    channel: str
    byte: int
    key: E
    router: E  # or the emitter of an event
    by: str = "text"  # or the key is an object, or has a type
    method: str = ""
    handlers: tuple[E, ...] = ()  # what the handler may be, likeliest first; or the routers that are mounted
    members: dict[str, str] = {}
    alias: str = ""
    detail: str = ""
    name: str = ""  # as written at its place


class PlacedEnd(_Fact, frozen=True, gc=False):
    line: int
    column: int
    source: int  # the local id of the symbol around it
    end: End[int]


class Site(_Fact, frozen=True, gc=False):
    """What several references may share."""

    expression: int
    kind: int
    name: str


class Imported(_Fact, Generic[E], frozen=True):
    value: E
    line: int
    module: str  # as written


class Implementation(_Fact, Generic[E], frozen=True):
    function: E  # in an object
    member: E  # of a type, which it stands for


class Body(_Fact, frozen=True, gc=False):
    """What only binding this file needs."""

    expressions: list[Packed] = []  # numbered on from the outline's
    sites: list[Site] = []
    references: bytes = b""  # int32 rows of REFERENCE_COLUMNS
    keywords: list[str] = []  # comma-separated; the first is empty
    imports: list[Imported[int]] = []
    ends: list[PlacedEnd] = []
    implementations: list[Implementation[int]] = []


class Listed(_Fact, frozen=True, gc=False):
    """A symbol as people see it."""

    id: int
    parent: int  # a local id, or 0
    primary: int
    name: str
    qualified: str
    kind: str
    line: int
    column: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    visibility: str
    parameters: str  # "(a,b=,*rest,key=,**more" without the receiver; empty when not known
    decorators: str  # one a line
    owner: str


class Facts(_Fact, frozen=True, gc=False):
    outline: Outline
    body: Body
    listed: list[Listed]
    owners: list[str] = []  # for each symbol, its owner as written


def union(alternatives: Iterable[Expr]) -> Expr:
    some = [each for each in alternatives if each is not NOTHING]
    return NOTHING if not some else some[0] if len(some) == 1 else Union(tuple(some[:64]))


def builtin(name: str, *arguments: Expr) -> Builtin[Expr]:
    return Builtin(name, arguments)


def is_builtin(value: Expr, name: str) -> TypeGuard[Builtin[Expr]]:
    return isinstance(value, Builtin) and value.name == name


def named_by(value: Expr) -> Expr:
    """What names a type."""
    return value.of if isinstance(value, Type) else NOTHING


def known(value: Expr, otherwise: Expr) -> Expr:
    return otherwise if value is NOTHING else value


def called(callee: Expr, count: int = -1) -> Expr:
    return NOTHING if callee is NOTHING else Call(count, callee, NOTHING)


def parameter_of(callee: Expr, position: int) -> Expr:
    return Argument(position, -1, callee, NOTHING, NOTHING)


def object_of(members: Sequence[tuple[str, Expr]], spreads: Iterable[Expr] = ()) -> Expr:
    return Object(tuple(name for name, _ in members), tuple(value for _, value in members), tuple(spreads))


def name_of(expression: Expr | Packed) -> str:
    """Empty if it has none."""
    if isinstance(expression, Local | Member | Name | TypeVariable | Builtin):
        return expression.name
    return expression.module if isinstance(expression, Loaded) else ""


@overload
def numbered(fact: End[T], number: Callable[[T], int]) -> End[int]: ...
@overload
def numbered(fact: Expression[T], number: Callable[[T], int]) -> Packed: ...
def numbered(fact: _Fact, number: Callable[[T], int]) -> _Fact:
    """With a number in place of each operand."""
    if not (operands := _operands(type(fact))):
        return fact
    fields = list(msgspec.structs.astuple(fact))
    for at, is_one in operands:
        fields[at] = number(fields[at]) if is_one else tuple(map(number, fields[at]))
    return type(fact)(*fields)


@cache
def _operands(kind: type) -> list[tuple[int, bool]]:
    """The fields that hold one operand, or several."""
    return [(at, it == E) for at, it in enumerate(kind.__annotations__.values()) if E in (it, *get_args(it))]

"""What one file says, in a form that is the same for every language and needs no other file.

An expression is a tuple `(operation, label, *operands)`. While a file is read the operands are expressions; once it is
packed they are positions in the file's expression list. Local variables are gone by then: each use of one has been
replaced by the expression that gives its value. A type is an expression too, whose value is an instance of the type.
"""

from typing import Any, Final

import msgspec

Expr = tuple[Any, ...]

# Operation            label, then operands
UNKNOWN: Final = 0
SYMBOL: Final = 1  # its position among the file's symbols
NAME: Final = 2  # name; the SYMBOL whose scope it is written in
MEMBER: Final = 3  # name; object
IMPORT: Final = 4  # the module as written
REQUIRE: Final = 5  # the same, but its value is what the module assigned to `module.exports`
UNION: Final = 6  # -; alternatives
VALUE: Final = 7  # -; an expression whose value is kept, but not what it names
CALL: Final = 8  # argument count or -1; callee, type arguments, arguments
TYPE: Final = 9  # -; what names the type, type arguments
BUILTIN: Final = 10  # list, map, tuple, future, option or a scalar's name; type arguments
TYPE_VARIABLE: Final = 11  # name; bound, default
FUNCTION: Final = 12  # (fewest arguments, most or -1, parameters, *names); result, parameter types, type variables
OBJECT: Final = 13  # member names; one value for each, then the objects spread into it
ITEM: Final = 14  # a position, ANY_ITEM, or how it is iterated; collection
AWAIT: Final = 15  # -; a future or an option
ARGUMENT: Final = 16  # (position, argument count); callee, type arguments, wanted result, earlier arguments
SUPER: Final = 17  # -; instance
CLASS: Final = 18  # -; instance
FIXTURE: Final = 19  # the name of a pytest fixture; the SYMBOL in whose scope it is asked for
DOTTED: Final = 20  # a string that may be the full name of something
LITERAL: Final = 21  # a string's text, where it can tell the alternatives of a union apart
NARROW: Final = 22  # (member, texts, whether it equals one of them); a union
LOOKUP: Final = 24  # name; type. The type of a member, which may have to wait for a type argument.
FIRST: Final = 25  # -; what a name may mean, of which the first that is a symbol counts
FIRST_KNOWN: Final = 26  # -; alternatives, of which the first with a value counts
REFINED: Final = 27  # -; a value, a type that it was tested for
TEXT: Final = 28  # the literal pieces of a string; what stands between each two
KEY: Final = 29  # a channel and a key in it, such as "translation errors.full"
LOCAL: Final = 23  # name; the scope. Only while reading: the variable may be declared further down.

NOTHING: Final[Expr] = (UNKNOWN, None)
ANY_ITEM, EACH, EACH_KEY, EACH_VALUE = -1, -2, -3, -4
RECEIVER = -5  # the ITEM of a function type that is `this` inside the function
LAST = -1  # the position of an ARGUMENT that goes to the last parameter
PATH = "::"  # the label of a TYPE that stands before `::`, where it is the type itself and no instance
SELF = "this"  # the type variable that stands for the receiver
# Members that have no name in the source.
CONSTRUCTOR, CALLED, INDEXED, ASSIGNED, IMPLEMENTATION = "<new>", "()", "[]", "=", "<impl>"
LIBRARY = "<library>"  # that a Dart file is a part of
MAIN_CLASS = "<class>"  # of a file
# Tables that belong to no symbol.
FILE, EXPORTS = -1, -2

WIRE_KINDS = ("request", "rpc", "event", "job")  # these come from joining ends, and not from one file's names
REFERENCE_KINDS = ("call", "new", "type", "inherit", "decorator", "value", "import", "string", "key", *WIRE_KINDS)
AS_CALL, AS_NEW, AS_TYPE, AS_BASE, AS_DECORATOR, AS_VALUE, AS_IMPORT, AS_STRING, AS_RESOURCE = range(9)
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


class Declared(msgspec.Struct, array_like=True, gc=False):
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
    text: int = 0  # of a constant: a TEXT, or an OBJECT of them


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What a file such as go.mod or tsconfig.json says about where modules are."""

    name: str = ""  # of its package
    root: str = ""  # the package's first file, or the folder that its imports start from
    extends: list[str] = []  # the manifests that it builds on
    paths: dict[str, list[str]] = {}  # for a pattern of imports, where they may lead
    exports: dict[str, list[str]] = {}  # the same, for the package's users
    imports: dict[str, list[str]] = {}  # the same, for the package's private names


class Outline(msgspec.Struct, array_like=True, gc=False):
    """All that binding another file can need."""

    package: str = ""
    symbols: list[Declared] = []
    expressions: list[Expr] = []
    tables: dict[int, dict[str, int]] = {}  # the names in FILE, in EXPORTS, and in each symbol that has members
    wildcards: dict[int, list[int]] = {}  # for a table, the modules whose names it takes in
    manifest: Manifest | None = None
    keys: list[str] = []  # what the file as a whole is found by


class End(msgspec.Struct, array_like=True, gc=False):
    """One end of a wire, or a joint between routers. Its expressions become numbers when the file is packed."""

    # send, receive, run (a job that is named outright) or contract; alias (a variable that stands for a key);
    # or, of routers: prefix, mount, remount (in place of the router's own prefix) and offer (a mount of last resort).
    role: str
    channel: str
    place: Any  # a byte; once packed, the line, the column and the local id of the symbol around it
    key: Any = NOTHING
    by: str = "text"  # or the key is an object, or has a type
    method: str = ""
    handlers: list[Any] = []  # what the handler may be, likeliest first; or the routers that are mounted
    router: Any = NOTHING  # or the emitter of an event
    members: dict[str, str] = {}
    alias: str = ""
    detail: str = ""
    name: str = ""  # as written at its place


class Body(msgspec.Struct, array_like=True, gc=False):
    """What only binding this file needs."""

    expressions: list[Expr] = []  # numbered on from the outline's
    sites: list[tuple[int, int, str]] = []  # expression, kind and name, once for all the references that share them
    references: bytes = b""  # int32 rows of REFERENCE_COLUMNS
    keywords: list[str] = []  # comma-separated; the first is empty
    imports: list[tuple[int, int, str]] = []  # expression, line, module as written
    ends: list[End] = []
    implementations: list[tuple[int, int]] = []  # a function in an object, and the member of a type that it stands for


class Listed(msgspec.Struct, array_like=True, gc=False):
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


class Facts(msgspec.Struct, gc=False):
    outline: Outline
    body: Body
    listed: list[Listed]
    owners: list[str] = []  # for each symbol, its owner as written


def union(alternatives: list[Expr]) -> Expr:
    known = [each for each in alternatives if each is not NOTHING]
    return NOTHING if not known else known[0] if len(known) == 1 else (UNION, None, *known[:64])


def builtin(name: str, *arguments: Expr) -> Expr:
    return (BUILTIN, name, *arguments)


def called(callee: Expr) -> Expr:
    return NOTHING if callee is NOTHING else (CALL, -1, callee, NOTHING)

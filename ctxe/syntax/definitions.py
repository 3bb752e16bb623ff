"""What a definition is, in any language."""

import msgspec

TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
NAMESPACE_KINDS = TYPE_KINDS | {"module"}
CALLABLE_KINDS = frozenset({"function", "method", "macro"})
VALUE_KINDS = frozenset({"variable", "constant", "field"})


class Definition(msgspec.Struct, frozen=True, gc=False):
    name: str
    qualified: str  # joined by "."; a method written outside its type includes the type
    kind: str  # one of TYPE_KINDS, CALLABLE_KINDS or VALUE_KINDS, or "module"
    parent: int  # the index of the definition that encloses this one, or -1
    line: int  # of the name
    start_line: int  # decorators and doc comment included
    end_line: int
    signature: str
    doc: str
    visibility: str  # public, protected, internal or private
    column: int = 0  # of the name, in bytes from 0
    name_byte: int = 0
    start_byte: int = 0
    end_byte: int = 0
    owner: str = ""  # the type named by a receiver, an impl block or a qualified name


class Parameter(msgspec.Struct, frozen=True):
    name: str
    required: bool
    by_position: bool = True
    by_name: bool = True


class Parameters(msgspec.Struct, frozen=True):
    listed: tuple[Parameter, ...]  # without the receiver
    more_positional: bool = False
    more_named: bool = False
    receiver: bool = False  # a call may pass it as a first argument: `Base.method(self)`
    wrappers: frozenset[str] = frozenset()  # decorators that may supply or swallow arguments
    named_as_one: bool = False  # it has no keywords, and gets those of a call as one more argument


class Arguments(msgspec.Struct, frozen=True):
    positional: int
    named: tuple[str, ...]
    open_ended: bool  # something is spread, so the true count is unknown
    qualifier: str  # what the name is called on: `a.b` in `a.b.name()`

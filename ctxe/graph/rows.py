"""What the graph answers with."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import msgspec

from ctxe.store.graph_writes import SHIFT

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A reference's standing, as stored. The first four have a target.
CONFIDENCES = ("exact", "high", "likely", "possible")
STANDINGS = (*CONFIDENCES, "external", "unknown", "missing", "undeclared")
EXACT, HIGH, LIKELY, POSSIBLE, EXTERNAL, UNKNOWN, MISSING, UNDECLARED = range(8)
THROUGH_SUPER = "super"  # the origin of a reference that names a base's member outright, so that no override can answer
_ONLY = "only "

WIRE_KINDS = ("request", "rpc", "event", "job")  # these come from joining ends, and not from one file's names
REFERENCE_KINDS = ("call", "new", "type", "inherit", "decorator", "value", "import", "string", "key", *WIRE_KINDS)

RELATIONS = ("extends", "implements", "overrides")
EXTENDS, IMPLEMENTS, OVERRIDES = range(3)


def answered_by(overrides: Iterable[int]) -> str:
    """The origin of a reference that no other override can answer. It leaves out the files, whose ids may change."""
    return _ONLY + "".join(f"{each} " for each in sorted({each % (1 << SHIFT) for each in overrides}))


def may_answer(origin: str, override: int) -> bool:
    """Whether a reference to a base's member, with this origin, may reach an override."""
    if origin.startswith(_ONLY):
        return f" {override % (1 << SHIFT)} " in origin
    return origin != THROUGH_SUPER


class Parameter(msgspec.Struct, frozen=True, gc=False):
    name: str  # "_" for a pattern, and empty for the bare `*` before Python's keyword-only parameters
    optional: bool
    rest: str  # "*" if it takes the remaining arguments, "**" the remaining keywords, else empty


class Symbol(msgspec.Struct, frozen=True, gc=False):
    id: int  # stays the same while the file is indexed and the qualified name is unchanged
    path: str
    parent: int  # the enclosing symbol's id, or 0
    primary: int  # the id that references bind to: its own, or that of the overload or accessor that stands for it
    name: str
    qualified: str
    kind: str
    line: int  # of the name
    column: int  # in bytes, from 0
    start_line: int
    end_line: int
    signature: str
    doc: str  # the first 400 characters
    visibility: str
    parameters: tuple[Parameter, ...] | None  # without the receiver; None when not known
    decorators: tuple[str, ...]  # as written, without the @
    owner: str  # the type that a Go, Rust, C++, Lua or prototype method is written outside of


class Reference(msgspec.Struct, frozen=True, gc=False):
    path: str
    line: int
    column: int  # of the name, in bytes from 0
    name: str  # as written here
    kind: str  # call, new, type, inherit, decorator, value, import, string, key; or of a wire: request, rpc, event, job
    # With a target: exact, high, likely or possible. Without: external (known to be from outside the workspace),
    # unknown (a member of a receiver of unknown type), missing (the workspace's module or type has no such member)
    # or undeclared (a bare name that nothing in sight declares: a global of the platform, or a mistake).
    confidence: str
    source: int  # the id of the innermost symbol around it, or 0
    target: int  # or 0
    arguments: int | None  # positional ones of a call; None if not a call, or if some are spread
    keywords: tuple[str, ...]
    origin: str  # the dotted name of what is external, such as "os.path.join"; THROUGH_SUPER; or a wire's label
    via_base: bool = False  # its target is a member that the symbol asked about overrides


class Relation(msgspec.Struct, frozen=True, gc=False):
    child: int
    parent: int
    kind: str  # extends, implements or overrides
    confidence: str


class Entry(msgspec.Struct, frozen=True, gc=False):
    """A way in: code that runs when a request, a remote call, an event or a job arrives."""

    kind: str  # route, rpc, event or job
    label: str  # "GET /users/{id}", or the name of the call, the event or the job
    path: str  # where it is registered
    line: int
    handler: int


class Import(msgspec.Struct, frozen=True, gc=False):
    path: str
    line: int
    module: str  # as written
    target: str | None  # the imported file; None when it is not in the workspace


class Edges(msgspec.Struct, frozen=True):
    """Every bound reference, counted by source, target, kind and confidence. The arrays run side by side."""

    source_file: "NDArray[Any]"  # file ids
    target_file: "NDArray[Any]"
    source: "NDArray[Any]"  # symbol ids; 0 for code outside any symbol
    target: "NDArray[Any]"
    kind: "NDArray[Any]"  # positions in REFERENCE_KINDS
    confidence: "NDArray[Any]"  # positions in CONFIDENCES
    count: "NDArray[Any]"

"""What linking starts from, and what it gives."""

from typing import NamedTuple

import msgspec

from ctxe.store.rows import File

HOLE = "\x01"  # in a key, a part that is not known. A key that is an object or a type starts with one.


class BoundEnd(msgspec.Struct, frozen=True, array_like=True, gc=False):
    role: str  # as in syntax.facts.End
    channel: str
    line: int
    column: int
    source: int
    key: str = ""
    method: str = ""  # those that it stands for, with spaces between; empty for any
    handler: int = 0
    router: str = ""
    child: str = ""  # the router that is mounted
    alias: str = ""
    detail: str = ""
    name: str = ""

    def but(self, **changes: str | int) -> "BoundEnd":
        return msgspec.structs.replace(self, **changes)


class Placed(NamedTuple):
    file: File
    end: BoundEnd


class Wire(NamedTuple):
    sender: Placed
    handler: int
    standing: int
    label: str  # what joins them: "GET /users/{id}", or an event's name

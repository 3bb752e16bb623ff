"""What a tool is made of.

A tool's module defines `Request`, `Reply` and `run(request, call) -> Reply`. The docstring of its Request is the
description that agents read, and each field's Meta(description=...) documents that argument everywhere.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from threading import Event
from types import ModuleType
from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta

from ctxe.config import Settings
from ctxe.query.fitting import Cut, tail
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import InvalidParams


class BaseRequest(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    workspace: Annotated[
        str, Meta(description="Absolute path of the repository, or of a folder inside it to use as a hard scope.")
    ]


class BaseReply(msgspec.Struct, kw_only=True):
    # Both are filled in after run() returns, and shown after text().
    scope: str | None = None
    notices: list[str] = []

    omitted: dict[str, int] = {}  # how many items were dropped from the end of each list, to fit the reply

    trimmable: ClassVar[tuple[str, ...]] = ()  # the list fields that can be cut short, least important first

    def text(self) -> str:
        """The reply as compact plain text, complete without the JSON form."""
        raise NotImplementedError

    def cuts(self) -> list[Cut]:
        """The ways to make the reply smaller, in the order to try them. Each must leave it saying what is missing."""
        return [
            tail(getattr(self, name), keep, partial(self.count_omitted, name))
            for keep in (3, 1)
            for name in self.trimmable
        ]

    def count_omitted(self, name: str, count: int) -> None:
        self.omitted[name] = self.omitted.get(name, 0) + count

    def refresh(self) -> None:
        """After a cut, update the fields that are derived from others."""


@dataclass(frozen=True)
class Call:
    """What a front end hands a tool beside its request."""

    workspace: Workspace
    settings: Settings
    max_bytes: int | None = None  # the reply budget; None on the command line and in Python
    progress: Callable[[str], None] = lambda message: None
    abandoned: Event = field(default_factory=Event)  # set when the caller has stopped waiting
    text_only: bool = False  # the reader is a model that gets only text(), and pays for it again on every later turn


@dataclass(frozen=True)
class Tool:
    """One row of the tool table. The module is imported only when the tool is used."""

    name: str
    command: str
    module: str
    summary: str  # one line, for `ctxe --help` and the docs
    positional: tuple[str, ...] = ()  # the request fields that the command takes as arguments
    size_argument: str | None = None  # a request field that, when given, replaces the reply budget
    flags: tuple[tuple[str, str], ...] = ()  # (field, flag) where the flag is not the field's own name
    read_only: bool = True
    short_flags: tuple[tuple[str, str], ...] = ()  # (field, flag). With no field, it asks for what is always so.

    def load(self) -> ModuleType:
        return import_module(self.module)


def check_text(name: str, value: str, max_bytes: int) -> None:
    """Refuse a blank or over-long text argument. Call it from a request's __post_init__."""
    if not value.strip():
        raise InvalidParams(f"`{name}` is blank. Say what you are looking for.", argument=name)
    if (size := len(value.encode(errors="replace"))) > max_bytes:
        raise InvalidParams(
            f"`{name}` is {size:,} UTF-8 bytes long, and the limit is {max_bytes:,}. Shorten it.", argument=name
        )

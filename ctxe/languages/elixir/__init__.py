"""Elixir."""

from ctxe.languages.elixir.usage import declares, passes, writes
from ctxe.syntax.definitions import Definition
from ctxe.syntax.parsing import Syntax


def _is_global(path: str, definition: Definition) -> bool:
    """An implementation of a protocol goes by the protocol's name."""
    return definition.signature.startswith(("defmodule", "defprotocol"))


ELIXIR = Syntax("elixir", __file__, declares=declares, passes=passes, writes=writes, is_global=_is_global)

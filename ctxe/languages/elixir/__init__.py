"""Elixir."""

from ctxe.syntax.parsing import Syntax

ELIXIR = Syntax("elixir", __file__)

"""Lua's modules, and its tables, which hold functions."""

from ctxe.graph.by_name import ByName
from ctxe.graph.interfaces import (
    Unit,
)


class Lua(ByName):
    separator, extension = ".", ".lua"

    def holds_members(self, unit: Unit, position: int) -> bool:
        return unit.symbols[position].kind in ("variable", "constant")


RULES = Lua

"""Lua."""

from ctxe.syntax.parsing import Syntax

LUA = Syntax("lua", __file__, branches="")

"""Scala."""

from ctxe.syntax.parsing import Syntax

SCALA = Syntax("scala", __file__)

"""Shell scripts."""

from ctxe.syntax.parsing import Syntax

SHELL = Syntax("bash", __file__)

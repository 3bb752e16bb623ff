"""Shell functions, whose `library::` is part of their name."""

from ctxe.graph.by_name import ByName


class Shell(ByName):
    implicit_receiver = False


RULES = Shell

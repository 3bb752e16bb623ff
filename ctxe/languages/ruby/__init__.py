"""Ruby."""

from ctxe.syntax.parsing import Syntax

_BRANCHES = """if elsif unless while until for when rescue conditional if_modifier unless_modifier while_modifier
    until_modifier rescue_modifier"""
RUBY = Syntax("ruby", __file__, modules_are_types=True, branches=_BRANCHES)

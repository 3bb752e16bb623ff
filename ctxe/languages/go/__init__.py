"""Go."""

from ctxe.syntax.arity import as_listed
from ctxe.syntax.headers import Header
from ctxe.syntax.parsing import Syntax


def _visibility(it: Header) -> str:
    return "public" if it.name[0].isupper() else "private"


GO = Syntax("go", __file__, visibility=_visibility, takes=as_listed, spreads_results=True, branches="", scoping="block")

"""Java, and what Kotlin and C# share with it."""

from functools import partial

from ctxe.syntax.arity import as_listed
from ctxe.syntax.headers import stated_visibility
from ctxe.syntax.parsing import Syntax

_visibility = partial(stated_visibility, otherwise="internal")
JAVA = Syntax("java", __file__, visibility=_visibility, overloads=True, takes=as_listed, branches="switch_label")

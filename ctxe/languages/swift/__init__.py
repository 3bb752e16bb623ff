"""Swift."""

from ctxe.syntax.headers import stated_visibility
from ctxe.syntax.parsing import Syntax

SWIFT = Syntax("swift", __file__, visibility=lambda it: stated_visibility(it, "internal"))

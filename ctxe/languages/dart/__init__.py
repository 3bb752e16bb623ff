"""Dart."""

from ctxe.syntax.headers import visibility_by_underscore
from ctxe.syntax.parsing import Syntax


def _mask(source: bytes) -> bytes:
    return source.replace(b"\nlibrary;", b"\n        ")  # the grammar wants a name


DART = Syntax("dart", __file__, mask=_mask, visibility=visibility_by_underscore, branches="")

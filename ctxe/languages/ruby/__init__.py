"""Ruby, and the Ruby inside ERB templates."""

import re

from msgspec.structs import replace

from ctxe.languages.ruby.labels import PATCHES, is_named_after
from ctxe.languages.ruby.library import CONSTANTS
from ctxe.languages.ruby.usage import declares, passes, writes
from ctxe.syntax.definitions import Definition
from ctxe.syntax.parsing import BLANKS, Syntax

_BRANCHES = """if elsif unless while until for when rescue conditional if_modifier unless_modifier while_modifier
    until_modifier rescue_modifier"""
_BARE_BLOCK = re.compile(rb",\s*+&(?=[ \t\r]*\n)|(?<= )&(?=\s*?\n\s*+end\b)")
_TAG = re.compile(rb"<%(?![%#])[=-]{0,2}((?:[^%<]|%(?!>)|<(?!%))*+)%>")


def _readable(source: bytes) -> bytes:
    """The grammar takes the line after a block that is passed on with a bare `&` for that block."""
    return _BARE_BLOCK.sub(lambda found: found[0].translate(BLANKS), source)


def _only_code(source: bytes) -> bytes:
    masked = bytearray(source.translate(BLANKS))
    for tag in _TAG.finditer(source):
        code = tag[1].removesuffix(b"-")
        if b"\n" in code or not code.lstrip().startswith(b"#"):
            masked[tag.start(1) : tag.start(1) + len(code) + 1] = code + b";"
    return bytes(masked)


def _is_global(path: str, definition: Definition) -> bool:
    """Any file may reopen a class, but its home is the one that is named after it."""
    is_home = is_named_after(path, definition.name) and not PATCHES.search(path)
    return is_home and definition.kind in ("class", "module") and definition.name not in CONSTANTS


RUBY = Syntax(
    "ruby",
    __file__,
    mask=_readable,
    modules_are_types=True,
    branches=_BRANCHES,
    declares=declares,
    passes=passes,
    writes=writes,
    is_global=_is_global,
)
ERB = replace(RUBY, mask=_only_code)

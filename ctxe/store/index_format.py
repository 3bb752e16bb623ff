"""Which format of index this install writes."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import xxhash

from ctxe.roots.workspace import data_home

_WRITERS = ("graph", "indexing", "languages", "store", "syntax")
_STRING = rb"QQQ(?:[^Q\\]++|\\.|Q(?!QQ))*+QQQ|Q(?:[^Q\\]++|\\.)*+Q"  # Q is either quote


@cache
def index_format(package: Path = Path(__file__).parent.parent) -> str:
    """A digest of the code that writes an index, so that an install from any commit never misreads another's.

    Leaving the comments out is too slow for every start, so the digest is kept: beside the package's bytecode, or
    in the state folder if the install cannot be written to.
    """
    sources = list(_sources(package))
    texts = xxhash.xxh3_64_hexdigest(b"\0".join(text for _, text in sources))
    kept = (package / "__pycache__" if os.access(package, os.W_OK) else data_home()) / "index-format"
    with suppress(OSError):
        if found := re.fullmatch(f"{texts} ([0-9a-f]{{16}})", kept.read_text("latin-1")):
            return found[1]
    code = (code_of(text) if name.endswith(".py") else text for name, text in sources)
    digest = xxhash.xxh3_64_hexdigest(b"\0".join(code))
    with suppress(OSError):  # then it is worked out at each start
        if kept.is_relative_to(package):
            kept.parent.mkdir(exist_ok=True)
        kept.write_text(f"{texts} {digest}", "latin-1")
    return digest


def _sources(package: Path) -> Iterator[tuple[str, bytes]]:
    for layer in _WRITERS:
        for folder, below, names in os.walk(package / layer):
            below[:] = sorted(name for name in below if name != "__pycache__")
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    yield name, file.readall()


def code_of(source: bytes) -> bytes:
    """Python without its comments, docstrings and empty lines. The standard tokenizer would take a second."""
    strings = b"|".join(_STRING.replace(b"Q", quote) for quote in (b'"', b"'"))
    pieces, before = [], b":"  # the code since the last string
    for string, code in re.findall(rb"(?s)(%s)|([^\"'#]++)|#[^\n]*+" % strings, b"\n" + source):
        before += code
        if string and not (
            string.startswith(b'"""') and before.rstrip(b" ").endswith(b"\n") and before.rstrip().endswith(b":")
        ):
            pieces += [*_lines(before), string]
            before = b""
    return b"\n".join([*pieces, *_lines(before)])


def _lines(code: bytes) -> Iterator[bytes]:
    return filter(None, map(bytes.rstrip, code.splitlines()))

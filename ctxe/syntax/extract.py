"""A file's facts."""

import re
from collections.abc import Sequence

from ctxe.syntax import facts as f
from ctxe.syntax import resources
from ctxe.syntax.calls import read_calls
from ctxe.syntax.definitions import Definition
from ctxe.syntax.facts import Facts
from ctxe.syntax.packing import pack
from ctxe.syntax.parsing import Parsed
from ctxe.syntax.reader import BY_QUERY, Dialect, Draft, Reader
from ctxe.syntax.wiring.ends import key_name, read_wiring
from ctxe.syntax.wiring.handlers import Habits
from ctxe.syntax.wiring.rules import Framework

_MAX_CONFIGURATION = 100_000  # characters; a larger file is data
_MAX_KEY = 200
_FULL_NAME = re.compile(rb"""(?:^|[\s"'=\[,])([A-Za-z_]\w*+(?:\.\w++)*[.:]([A-Za-z_]\w*+))(?=$|[\s"',\]])""")


def extract(
    path: str, parsed: Parsed, found: list[Definition], dialect: Dialect, wired: Sequence[Framework], habits: Habits
) -> Facts:
    reader = Reader(path, parsed.source, parsed, found, dialect)
    if dialect is BY_QUERY:
        read_calls(reader, parsed)
    else:
        reader.read(parsed.tree.root_node)
    read_wiring(reader, parsed.tree.root_node, wired, habits)
    if resources.channel_of(path):
        _add_resources(reader, parsed.source.decode("utf-8", "replace"))
    return pack(reader, overloads=parsed.syntax.overloads)


def extract_plain(
    path: str, text: str, found: list[Definition], wired: Sequence[Framework], names_code: bool
) -> Facts | None:
    """The facts of a file with no grammar: a schema, a template, or a file of keys. None if it has none."""
    reader = Reader(path, text.encode("utf-8", "replace"), None, found, BY_QUERY)
    read_wiring(reader, None, wired, Habits())
    _add_resources(reader, text)
    if names_code and len(text) < _MAX_CONFIGURATION:
        _add_full_names(reader)
    return pack(reader, overloads=False) if reader.symbols or reader.references or reader.ends else None


def _add_resources(r: Reader, text: str) -> None:
    """Each key is a symbol. Of translations, only the default language's are: the rest repeat them."""
    channel = resources.channel_of(r.path)
    if channel is None or (channel == "translation" and resources.is_another_language(r.path)):
        return
    found = resources.entries(r.path, text)
    holders = {entry.key.rpartition(".")[0] for entry in found} if channel == "translation" else set()
    line, position = 1, 0
    for key, start in found:
        line, position = line + text.count("\n", position, start), start
        if key in holders or len(key) > _MAX_KEY:
            continue
        before, rest = text[text.rfind("\n", 0, start) + 1 : start], text[start : start + _MAX_KEY].partition("\n")[0]
        signature = (before[-1:] + rest).strip() if channel == "translation" else key  # a setting may be a secret
        definition = Definition(key, key, "key", -1, line, line, line, signature, "", "public", len(before.encode()))
        names = tuple(key_name(channel, each) for each in resources.spellings(r.path, key))
        r.symbols.append(Draft(definition, f.FILE, f.HIDDEN, keys=names))


def _add_full_names(r: Reader) -> None:
    """The strings in a configuration file that may name code, such as `package.module:main`."""
    start = 0
    for line in r.source.split(b"\n"):
        if len(line) < 500 and not line.lstrip().startswith((b"#", b";")):
            for match in _FULL_NAME.finditer(line):
                r.refer_at(f.Dotted(match[1].decode()), f.AS_STRING, start + match.start(2), match[2].decode())
        start += len(line) + 1

"""What a parse worker hands over for one file."""

import msgspec
import numpy as np

from ctxe.graph.bundlers import DECLARES_ALIASES, read_aliases
from ctxe.graph.keys import KEY_ROW, key_hash
from ctxe.graph.manifests import read_manifest
from ctxe.graph.rules import rules_for
from ctxe.syntax.definitions import Definition
from ctxe.syntax.extract import extract, extract_plain
from ctxe.syntax.facts import NOTHING, Body, Facts, Listed, Outline
from ctxe.syntax.parsing import Parsed


class Payload(msgspec.Struct, array_like=True, gc=False):
    outline: bytes
    body: bytes
    keys: bytes  # KEY_ROW
    listed: list[Listed]


def pack(path: str, language: str, text: str, parsed: Parsed | None, definitions: list[Definition]) -> bytes | None:
    if parsed is not None:
        facts = extract(path, parsed, definitions)
        _add_keys(path, language, facts)
        if (aliases := read_aliases(path, text)) is not None:
            facts.outline.settings = {"paths": aliases}
            facts.outline.keys.append(DECLARES_ALIASES)
    elif (settings := read_manifest(path, text)) is not None:
        named = [f"{path.rpartition('/')[2]} {settings['name']}"] if settings.get("name") else []
        facts = Facts(Outline(expressions=[NOTHING], settings=settings, keys=named), Body(), [])
    elif plain := extract_plain(path, language, text, definitions):
        facts = plain
    else:
        return None
    outline, encode = facts.outline, msgspec.msgpack.encode
    keys = [(key_hash(key), 0) for key in outline.keys]
    keys += [(key_hash(key), symbol.id) for symbol in outline.symbols for key in symbol.keys]
    return encode(Payload(encode(outline), encode(facts.body), np.array(keys, KEY_ROW).tobytes(), facts.listed))


def _add_keys(path: str, language: str, facts: Facts) -> None:
    rules, outline = rules_for(language), facts.outline
    outline.keys = rules.file_keys(path, outline)
    for position, symbol in enumerate(outline.symbols):
        if symbol.primary == position:
            symbol.keys += tuple(rules.keys(path, outline, symbol, facts.owners[position]))

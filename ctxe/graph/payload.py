"""What a parse worker hands over for one file."""

import msgspec
import numpy as np
from msgspec.structs import replace

from ctxe.graph.interfaces import Rules
from ctxe.graph.keys import KEY_ROW, key_hash
from ctxe.syntax.facts import Body, Facts, Listed, Manifest, Outline, Unknown


class Payload(msgspec.Struct, frozen=True, array_like=True, gc=False):
    outline: bytes
    body: bytes
    keys: bytes  # KEY_ROW
    listed: list[Listed]


def pack(path: str, text: str, facts: Facts, rules: Rules | None) -> bytes:
    """The rules add the keys by which other files find this one and its symbols."""
    outline, encode = facts.outline, msgspec.msgpack.encode
    if rules is not None:
        outline = replace(outline, manifest=rules.manifest(path, text))
        outline.keys.extend(rules.file_keys(path, outline))
        for position, symbol in enumerate(outline.symbols):
            if symbol.primary == position and (more := rules.keys(path, outline, symbol, facts.owners[position])):
                outline.symbols[position] = replace(symbol, keys=(*symbol.keys, *more))
    keys = [(key_hash(key), 0) for key in outline.keys]
    keys += [(key_hash(key), symbol.id) for symbol in outline.symbols for key in symbol.keys]
    return encode(Payload(encode(outline), encode(facts.body), np.array(keys, KEY_ROW).tobytes(), facts.listed))


def pack_manifest(name: str, manifest: Manifest) -> bytes:
    outline = Outline(
        expressions=[Unknown()], manifest=manifest, keys=[f"{name} {manifest.name}"] if manifest.name else []
    )
    return pack(name, "", Facts(outline, Body(), []), None)

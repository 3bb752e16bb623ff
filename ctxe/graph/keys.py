"""How the keys by which other files find a symbol are stored."""

import numpy as np
import xxhash

KEY_ROW = np.dtype([("hash", "<i8"), ("id", "<i8")])


def key_hash(key: str) -> int:
    return xxhash.xxh3_64_intdigest(key.encode()) >> 1

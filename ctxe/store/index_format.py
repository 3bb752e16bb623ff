"""Which format of index this install writes."""

import os
from functools import cache
from pathlib import Path

import xxhash


@cache
def index_format() -> str:
    """A digest of the code that writes an index, so that an install from any commit never misreads another's."""
    digest, package = xxhash.xxh3_64(), Path(__file__).parent.parent
    for layer in ("graph", "indexing", "languages", "store", "syntax"):
        for folder, below, names in os.walk(package / layer):
            below[:] = sorted(name for name in below if name != "__pycache__")
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    digest.update(file.readall())
    return digest.hexdigest()

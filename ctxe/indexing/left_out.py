"""The files whose text the index lacks for its own reasons, not the user's. query/skipped.py searches them."""

from collections.abc import Mapping
from dataclasses import dataclass

from ctxe.indexing.scan import Listing
from ctxe.indexing.stamps import printable
from ctxe.store.rows import File

_OWN_REASONS = ("too_large", "minified", "secret", "unreadable")


@dataclass(frozen=True, order=True)
class LeftOut:
    path: str
    on_disk: bytes  # the same path, as the file system spells it
    reason: str  # why it is skipped, or "long_line" for a file that is indexed without its long lines


def left_out(listing: Listing, files: Mapping[str, File]) -> list[LeftOut]:
    shortened = {path for path, file in files.items() if file.has_long_lines}
    found = []
    for folder, entries in listing.items():
        reasons = {name: reason for name, reason in entries.skipped.items() if reason in _OWN_REASONS}
        if shortened:
            reasons |= {name: "long_line" for name in entries.files if printable(folder + name) in shortened}
        found += [LeftOut(printable(folder + name).rstrip("/"), folder + name, why) for name, why in reasons.items()]
    return sorted(found)

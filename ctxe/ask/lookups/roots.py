"""Looking into another root of the same Ask. Its chunks have IDs of its own, so they come in as outside evidence."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ctxe.ask.lookups import Found, Later
from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.records.evidence import Collector
from ctxe.roots.workspace import locate
from ctxe.system.errors import InvalidParams


def root_named(name: str, roots: Sequence[str]) -> str:
    for root in roots:
        if name.strip("/ ") in (root.strip("/"), Path(root).name):
            return root
    known = ", ".join(Path(root).name for root in roots) or "none"
    raise InvalidParams(f"There is no root {name}. Leave `root` out for this repository. The others: {known}.")


def in_root(root: str, found: Collector, look: Callable[[Index, Collector], Found | Later]) -> Found:
    """Call it with no index open."""
    workspace, there = locate(root), Collector(round_number=found.round, keys=found.keys)
    there.question = found.question
    with open_index(workspace, load_settings(workspace.root), graph=True) as index:
        there.read_from(index)
        outcome = look(index, there)
    words, passages = outcome() if callable(outcome) else outcome
    ids = {}
    for chunk_id, item in there.evidence.items():
        if not item.origin:
            item = replace(item, origin={"root": root}, file=str(workspace.root / item.path))
        elif "revision" in item.origin:
            item = replace(item, origin=item.origin | {"root": root})
        ids[chunk_id] = found.adopt(item)
    return words, [replace(passage, chunk_id=ids[passage.chunk_id]) for passage in passages]

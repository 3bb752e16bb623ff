"""Keeping the graph current: the calls that the indexer makes.

Storing a file only notes that it is pending. Binding comes later, when a query needs the graph, and covers the pending
files and those whose binding consulted something that changed. The heavy modules are imported only then.
"""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ctxe.store import graph_writes as store
from ctxe.store.connection import Connection
from ctxe.store.graph_writes import Bindings, create_tables, last_pending_id, pending, store_bindings
from ctxe.store.rows import File

if TYPE_CHECKING:
    from ctxe.graph.interfaces import Rules
    from ctxe.graph.project import StoredProject

__all__ = ["Bindings", "create_tables", "last_pending_id", "pending", "rebind", "store_bindings", "store_files"]

_BATCH = 512  # files whose bodies are read at once
_FEW_FILES = 4  # up to here, outlines are read one by one as they are needed


@contextmanager
def no_collection() -> Iterator[None]:
    """Millions of tuples are made and kept, which the collector would scan again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def store_files(db: Connection, changed: Sequence[tuple[File, bytes | None]], removed: Sequence[File]) -> None:
    import msgspec

    from ctxe.graph.payload import Payload

    decode = msgspec.msgpack.Decoder(Payload).decode
    payloads = [(file, decode(packed)) for file, packed in changed if packed is not None]
    store.replace_files(
        db,
        [file.id for file in (*(file for file, _ in changed), *removed)],
        [(file.id, file.path, each.outline, each.body, each.keys) for file, each in payloads],
        [(file.id, *msgspec.structs.astuple(symbol)) for file, each in payloads for symbol in each.listed],
    )


def rebind(db: Connection, files: Mapping[str, File], rules_for: "Callable[[str], Rules]") -> Bindings:
    """Bind what is out of date. Only reads; `files` is every indexed file, whatever the scope."""
    from ctxe.graph.project import StoredProject

    keys = store.blobs(db, "keys")
    present = {file.id: file for file in files.values() if file.id in keys}
    due, gone = _due(db, present, keys)
    outlines = store.blobs(db, "outline") if len(due) > _FEW_FILES else {}

    def outline(file_id: int) -> bytes:
        return outlines.get(file_id) or store.blobs(db, "outline", [file_id])[file_id]

    project = StoredProject(present, keys, outline, rules_for)
    bindings = Bindings(store.version(db), [*due, *gone])
    with no_collection():
        for start in range(0, len(due), _BATCH):
            bindings.add(bind_files(project, store.blobs(db, "body", due[start : start + _BATCH])))
        link_wires(present, store.ends(db), bindings)
    return bindings


def link_wires(present: Mapping[int, File], before: Mapping[int, bytes], bindings: Bindings) -> None:
    """Join the ends of all files again, if those of any have changed."""
    import msgspec

    from ctxe.graph.wiring.link import link
    from ctxe.graph.wiring.rows import BoundEnd

    renewed = set(bindings.files)
    after = {file_id: ends for file_id, ends in before.items() if file_id not in renewed} | dict(bindings.ends)
    if after != before:
        decode = msgspec.msgpack.Decoder(tuple[str, list[BoundEnd]]).decode
        bindings.wires, bindings.entries = link(present, {file_id: decode(ends)[1] for file_id, ends in after.items()})


def _due(db: Connection, present: Mapping[int, File], keys: Mapping[int, bytes]) -> tuple[list[int], list[int]]:
    """The files to bind, in the order of their paths, and those that are no more."""
    from ctxe.graph import changes
    from ctxe.graph.interfaces import Token
    from ctxe.graph.project import decode_outline
    from ctxe.syntax.facts import Outline

    waiting = store.pending_files(db)
    due = {file_id for file_id, _, _ in waiting if file_id in present}
    if len(due) < len(present):
        current = store.blobs(db, "outline", due)
        changed: set[Token] = set()
        reshaped = set()
        for file_id, _, before in waiting:
            if before != (after := current.get(file_id)):
                outlines = (decode_outline(each) if each else Outline() for each in (before, after))
                changed |= changes.changed_in(file_id, *outlines)
                reshaped.add(file_id)
        moved = {path for file_id, path, before in waiting if not before or file_id not in present}
        changed |= changes.changed_paths(moved, (file.path for file in present.values()))
        if changed:
            due |= changes.reached(store.consulted(db), changed, reshaped, keys)
            due &= present.keys()
    gone = [file_id for file_id, _, _ in waiting if file_id not in present]
    return sorted(due, key=lambda file_id: present[file_id].path), gone


def bind_files(project: "StoredProject", bodies: Mapping[int, bytes]) -> Bindings:
    import msgspec

    from ctxe.graph import barrels, owners
    from ctxe.graph.binding import Words, bind_declarations, bind_imports, bind_references, files_used
    from ctxe.graph.relations import bind_relations
    from ctxe.graph.resolver import FileResolver
    from ctxe.graph.rows import LIKELY
    from ctxe.graph.wiring.ends import bind_ends
    from ctxe.syntax.facts import Body

    decode = msgspec.msgpack.Decoder(Body).decode
    bindings, words, rows = Bindings(), Words(), []
    with no_collection():
        for file_id in sorted(bodies, key=lambda file_id: project.files[file_id].path):
            project.begin()
            unit, body, resolver = project.unit(file_id), decode(bodies[file_id]), FileResolver(project)
            unit.expressions = unit.outline.expressions + body.expressions
            references = bind_references(resolver, unit, body, words)
            rows.append(references.tobytes())
            bindings.primaries += bind_declarations(unit, references)
            imports = bind_imports(resolver, unit, body, references)
            bindings.imports += imports
            used = {*files_used(references, LIKELY), *(row[3] for row in imports)} - {0, file_id}
            bindings.links += [(file_id, each) for each in sorted(used)]
            bindings.relations += bind_relations(resolver, unit, body)
            if ends := bind_ends(resolver, unit, body):  # linking also depends on the file's class
                bindings.ends.append((file_id, msgspec.msgpack.encode((project.files[file_id].attribute, ends))))
            barrels.watch(resolver, unit)
            owners.watch(resolver, unit)
            bindings.consulted.append((file_id, project.tokens(without=file_id)))
            unit.expressions = unit.outline.expressions
            del resolver
            gc.collect(0)  # only what this file made, which may hold cycles
    bindings.references.append(store.References(b"".join(rows), list(words)))
    return bindings

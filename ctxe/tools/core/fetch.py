"""Reading chunks by ID. It is a command and an MCP resource, not an MCP tool."""

from typing import Annotated

import msgspec
from msgspec import Meta

from ctxe.indexing.current import open_index
from ctxe.tools.base import BaseReply, BaseRequest, Call


class Request(BaseRequest, frozen=True, kw_only=True):
    """Read chunks by the IDs that a search or an Ask returned."""

    ids: Annotated[list[int], Meta(min_length=1, description="Chunk IDs of this workspace.")]


class Body(msgspec.Struct, omit_defaults=True):
    chunk_id: int
    path: str
    start_line: int
    end_line: int
    symbol: str
    content: str
    stale: bool  # the code has changed or gone, and this is the text that a record kept
    origin: dict[str, str] | None = None  # a revision, a package, a root or an attachment

    def heading(self) -> str:
        heading = f"[{self.chunk_id}] {self.path}:{self.start_line}-{self.end_line} {self.symbol}".rstrip()
        heading += "".join(f" ({kind} {name})" for kind, name in (self.origin or {}).items())
        if self.stale:
            heading += " (stale: this code has changed since, and a record kept the old text)"
        return heading


class Reply(BaseReply, kw_only=True):
    chunks: list[Body]
    missing: list[int]

    def text(self) -> str:
        blocks = [f"{it.heading()}\n{it.content}" for it in self.chunks]
        if self.missing:
            blocks.append(
                f"Missing: {', '.join(map(str, self.missing))}. The code has changed, or the ID is not from this "
                "workspace. Search again for today's chunk."
            )
        return "\n\n".join(blocks)


def run(request: Request, call: Call) -> Reply:
    ids = list(dict.fromkeys(request.ids))
    with open_index(call.workspace, call.settings) as index:
        found = {
            it.id: Body(it.id, it.path, it.start_line, it.end_line, it.symbol, it.content, stale=False)
            for it in index.chunks(ids).values()
        }
        if gone := set(ids) - found.keys():
            from ctxe.records.staleness import check_outside
            from ctxe.records.store import kept_chunks

            for chunk_id, old in kept_chunks(call.workspace, gone).items():
                if old.origin:
                    now = check_outside(old, call.workspace, call.settings)
                    place = (now.path, now.start_line, now.end_line)
                    found[chunk_id] = Body(chunk_id, *place, old.symbol, old.content, now.stale, old.origin)
                    continue
                # Staleness is judged by content: the same code may be there still, under a newer ID.
                twins = [it for it in index.chunks_of(old.path) if it.content == old.content]
                same = min(twins, key=lambda it: abs(it.start_line - old.start_line), default=old)
                found[chunk_id] = Body(
                    chunk_id, old.path, same.start_line, same.end_line, old.symbol, old.content, stale=not twins
                )
    return Reply(chunks=[found[it] for it in ids if it in found], missing=[it for it in ids if it not in found])

"""ctxe from Python. Each method is a call of the same tool that MCP and the command line run."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, cast

from ctxe.config import load_settings
from ctxe.config.ask import Effort
from ctxe.roots import workspace as roots
from ctxe.tools.base import BaseReply, Tool
from ctxe.tools.core import FETCH
from ctxe.tools.invoke import invoke
from ctxe.tools.table import tool

if TYPE_CHECKING:
    from ctxe.indexing.update import Summary
    from ctxe.records.record import Kind, Record
    from ctxe.tools.core import ask_reply, fetch, semantic_search


class Workspace:
    """A repository, or a folder below an indexed one as a hard scope. Failures raise ctxe.CtxeError."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.path = Path(os.path.realpath(roots.local_path(path)))

    def __repr__(self) -> str:
        return f"ctxe.Workspace({str(self.path)!r})"

    def index(self, *, force: bool = False) -> "Summary":
        """Index this folder, or update the indexed root around it. Needed once: queries keep the index current."""
        from ctxe.indexing.update import update_index

        folder = roots.existing_folder(self.path)
        root = (roots.enclosing(folder) or roots.Workspace(folder)).unscoped()
        return update_index(root, load_settings(root.root), force=force)

    def search(
        self,
        queries: str | Sequence[str],
        *facets: str,
        path: str | None = None,
        limit: int = 12,
        offset: int = 0,
        body_limit: int | None = None,
        body: bool = True,
    ) -> "semantic_search.Reply":
        """Find the code for one behaviour, from one to four phrasings of it."""
        phrasings = [*([queries] if isinstance(queries, str) else queries), *facets]
        page = {"path": path, "limit": limit, "offset": offset, "body_limit": body_limit, "body": body}
        return cast("semantic_search.Reply", self.call("semantic_search", queries=phrasings, **page))

    def ask(
        self,
        query: str,
        *,
        facets: Sequence[str] = (),
        draft: str | None = None,
        attachments: Sequence[Mapping[str, str]] = (),
        base: str | None = None,
        also: Sequence[str | os.PathLike[str]] = (),
        effort: Effort | None = None,
        response_language: str | None = None,
        follow_up: int | None = None,
        second_reader: bool | None = None,
        refresh: bool = False,
        progress: Callable[[str], None] = lambda message: None,
    ) -> "ask_reply.Reply":
        """Answer a question. Check the reply's `status`: when the model fails, it is "failed" and `error` says why."""
        arguments = _question(query, facets, draft, base, also, effort, response_language, follow_up, refresh)
        arguments |= {"second_reader": second_reader, "attachments": attachments}
        return self._ask(arguments, progress, Event())

    async def ask_async(
        self,
        query: str,
        *,
        facets: Sequence[str] = (),
        draft: str | None = None,
        attachments: Sequence[Mapping[str, str]] = (),
        base: str | None = None,
        also: Sequence[str | os.PathLike[str]] = (),
        effort: Effort | None = None,
        response_language: str | None = None,
        follow_up: int | None = None,
        second_reader: bool | None = None,
        refresh: bool = False,
        progress: Callable[[str], None] = lambda message: None,
    ) -> "ask_reply.Reply":
        """`ask`, awaitable. Cancelling ends only the wait: the Ask goes on, and asking again collects it."""
        import asyncio

        arguments = _question(query, facets, draft, base, also, effort, response_language, follow_up, refresh)
        arguments |= {"second_reader": second_reader, "attachments": attachments}
        abandoned = Event()
        try:
            return await asyncio.to_thread(self._ask, arguments, progress, abandoned)
        finally:
            abandoned.set()

    def fetch(self, ids: int | Sequence[int], *more: int) -> "fetch.Reply":
        """Read chunks by the IDs that a search or an Ask returned."""
        return cast("fetch.Reply", self._invoke(FETCH, {"ids": [*([ids] if isinstance(ids, int) else ids), *more]}))

    def records(self, *, kind: "Kind | None" = None, limit: int | None = None) -> "list[Record]":
        """The saved records, newest first. One that cannot be read gives a warning."""
        import warnings
        from itertools import islice

        from ctxe.records.store import Records

        unreadable: list[str] = []
        found = Records(roots.locate(self.path, must_exist=False)).scan(unreadable)
        records = list(islice((record for record in found if kind in (None, record.kind)), limit))
        for message in unreadable:
            warnings.warn(message, stacklevel=2)
        return records

    def record(self, record_id: int, *, wait: bool = False) -> "ask_reply.Reply":
        """One record as `ask` returns it, with its evidence checked against today's files."""
        from ctxe.ask.lifecycle import follow
        from ctxe.records.store import Records
        from ctxe.tools.core.ask_reply import reply_for

        found = roots.locate(self.path, must_exist=False)
        record = follow(found, record_id) if wait else Records(found).read(record_id)
        return reply_for(record, found, load_settings(found.root))

    def call(self, name: str, /, **arguments: Any) -> BaseReply:
        """Any tool, by its MCP name."""
        return self._invoke(tool(name), arguments)

    def _invoke(self, row: Tool, arguments: dict[str, Any], **options: Any) -> BaseReply:
        return invoke(row, {**arguments, "workspace": str(self.path)}, **options)

    def _ask(self, arguments: dict[str, Any], progress: Callable[[str], None], abandoned: Event) -> "ask_reply.Reply":
        reply = self._invoke(tool("ask_context"), arguments, progress=progress, abandoned=abandoned)
        return cast("ask_reply.Reply", reply)


def _question(*values: Any) -> dict[str, Any]:
    names = ("query", "facets", "draft", "base", "also", "effort", "response_language", "follow_up", "refresh")
    arguments = dict(zip(names, values, strict=True))
    return arguments | {"also": [os.path.realpath(roots.local_path(path)) for path in arguments["also"]]}

"""ask_context: start an Ask or join the one that exists, and wait for it."""

from typing import Annotated

from msgspec import Meta, Struct

from ctxe.ask.lifecycle import Question, begin, check, follow, resume
from ctxe.config.ask import Effort
from ctxe.records.attachments import MOST_ATTACHMENTS, Given, accepted
from ctxe.roots.workspace import NOTES_FOLDER, Workspace, local_path, locate
from ctxe.system.errors import InvalidParams
from ctxe.tools.base import BaseRequest, Call, check_text
from ctxe.tools.core.ask_reply import Reply, progress_line, reply_for

__all__ = ["Reply", "Request", "run", "start"]

MAX_QUERY_BYTES = 64_000
MAX_FACET_BYTES = 500
MAX_DRAFT_BYTES = 32_000
MAX_LANGUAGE_BYTES = 256
LONGEST_ECHO = 2000  # the caller has its own copy of a pasted report
RELATED_OVER_MCP = 2  # beside a model's answer, more would only cost the caller tokens


class Attachment(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    text: str


class Request(BaseRequest, frozen=True, kw_only=True):
    """Explain how code works across files: the order of steps, their conditions, who calls what, and why. Returns a
    short answer whose citations, such as [412], were checked against the code. To find where something is, use
    semantic_search instead. An Ask takes up to a few minutes and outlives the call: after a timeout or status
    "running", repeat the call unchanged to collect it at no further cost.
    """

    query: Annotated[str, Meta(description="One complete question, with every exact name you know. Or a bug report.")]
    facets: Annotated[
        list[str],
        Meta(
            max_length=6,
            description="Give 3-6: for each part of the question, a few words that its code is probably named with, "
            'such as "validate coupon expiry date". They double what is found.',
        ),
    ] = []
    draft: Annotated[
        str | None,
        Meta(
            description="Your own answer, to be checked against the files and saved. No model is called. End each "
            "claim with [path:30-58] or [412], and an absence with [absent: REGEX]."
        ),
    ] = None
    attachments: Annotated[
        list[Attachment],
        Meta(
            max_length=MOST_ATTACHMENTS,
            description="Logs, test output or a server's config, up to 10 MB in all. A draft cites one as [name:12].",
        ),
    ] = []
    base: Annotated[str | None, Meta(description="Ask about the change since the merge base with this revision.")] = (
        None
    )
    also: Annotated[list[str], Meta(max_length=4, description="Absolute paths of other indexed repositories.")] = []
    effort: Annotated[
        Effort | None, Meta(description="min, medium or high: up to 3, 6 or 48 rounds. By default, ask.effort (min).")
    ] = None
    response_language: Annotated[str | None, Meta(description="The language of the answer.")] = None
    second_reader: Annotated[
        bool | None,
        Meta(description="Have the model read each sentence again beside its lines. A draft needs true for that."),
    ] = None
    follow_up: Annotated[int | None, Meta(description="Start from this record's answer and evidence.")] = None
    refresh: Annotated[bool, Meta(description="Ask again, even if this question has a record.")] = False
    record_id: Annotated[
        int | None, Meta(description="Collect or resume this record, even if files have changed since.")
    ] = None

    def __post_init__(self) -> None:
        check_text("query", self.query, MAX_QUERY_BYTES)
        for number, facet in enumerate(self.facets):
            check_text(f"facets[{number}]", facet, MAX_FACET_BYTES)
        if self.draft:  # some clients send an empty string for every argument that they leave out
            if not self.draft.strip() or self.record_id is not None:
                raise InvalidParams("`draft` takes your whole answer, and no `record_id`.", argument="draft")
            check_text("draft", self.draft, MAX_DRAFT_BYTES)
        if self.base:
            check_text("base", self.base, 512)
        if self.response_language:
            check_text("response_language", self.response_language, MAX_LANGUAGE_BYTES)


def start(request: Request, call: Call) -> tuple[int, list[str]]:
    """The record to wait for, and what to say about it."""
    if request.record_id is not None:
        resume(call.workspace, request.record_id, call.settings)
        return request.record_id, []
    effort = request.effort or call.settings.ask.effort
    language, also = request.response_language or None, _other_roots(request.also, call.workspace)
    facets, base = tuple(request.facets), request.base or None
    attached = accepted([Given(it.name, it.text) for it in request.attachments])
    question = Question(
        request.query, effort, language, request.follow_up, facets, base, also, request.second_reader, attached
    )
    if request.draft:
        return check(question, request.draft, call.workspace, call.settings, refresh=request.refresh), []
    notices: list[str] = []
    if not request.refresh and (call.workspace.root / NOTES_FOLDER).is_dir():
        from ctxe.ask.notes.serving import answer_from_a_note

        served, notices = answer_from_a_note(question, call.workspace, call.settings)
        if served:
            return served, []
    record_id, reused = begin(question, call.workspace, call.settings, refresh=request.refresh)
    return record_id, notices + [f"This was asked before, as record {record_id}. `refresh` asks again."] * reused


def _other_roots(given: list[str], workspace: Workspace) -> tuple[str, ...]:
    if relative := [path for path in given if not local_path(path).is_absolute()]:
        raise InvalidParams(f"`also` has {relative[0]!r}, which is not an absolute path. Give the full path.")
    folders = list(dict.fromkeys(locate(path).folder for path in given))
    if len({workspace.root.name, *(folder.name for folder in folders)}) <= len(folders):
        raise InvalidParams("The workspace and each root in `also` need different folder names. Leave one out.")
    return tuple(map(str, folders))


def run(request: Request, call: Call) -> Reply:
    record_id, notices = start(request, call)
    over_mcp = call.max_bytes is not None
    record = follow(
        call.workspace,
        record_id,
        lambda record: call.progress(progress_line(record)),
        patience_s=call.settings.reply.wait_s if over_mcp else None,
        abandoned=call.abandoned,
    )
    reply = reply_for(record, call.workspace, call.settings, to_its_writer=bool(request.draft))
    reply.notices += notices
    if over_mcp and len(reply.query) > LONGEST_ECHO:
        reply.shorten_the_query()
    if over_mcp and record.mode == "model" and record.status == "completed":
        reply.leave_out("related", len(reply.evidence.related) - RELATED_OVER_MCP)
    if over_mcp and record.status != "completed":
        reply.next_step = (
            f"Call ask_context again with the same query and record_id {record_id} to "
            f"{'collect' if reply.under_way else 'resume'} it. {reply.next_step}"
        )
    return reply

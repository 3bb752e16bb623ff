"""ctxe ask"""

import sys
from pathlib import Path

import click

from ctxe.cli.common import find_workspace, json_option, workspace_option
from ctxe.config import load_settings
from ctxe.roots.workspace import existing_folder
from ctxe.system.errors import InvalidParams


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option(
    "--facet", "facets", multiple=True, help="A few of the code's words for one part of the question. Repeat it."
)
@click.option(
    "--draft", metavar="FILE", help="Check and save your own answer. Exits with 1 if it is not valid. - is stdin."
)
@click.option(
    "--attach", multiple=True, metavar="FILE", help="A log, test output or a config, to draw on. Repeat it. - is stdin."
)
@click.option(
    "--second-reader/--no-second-reader",
    default=None,
    help="Have the model read each sentence again beside its lines. A draft gets this only if you ask.",
)
@click.option("--base", metavar="REVISION", help="Ask about the change since the merge base with this revision.")
@click.option("--also", multiple=True, metavar="PATH", help="Another indexed repository to draw on. Repeat it.")
@click.option("--effort", metavar="min|medium|high", help="Up to 3, 6 or 48 rounds. By default, ask.effort (min).")
@click.option("--language", help="The language of the answer.")
@click.option("--follow-up", type=int, metavar="RECORD", help="Start from this record's answer and evidence.")
@click.option("--refresh", is_flag=True, help="Ask again, even if this question has a record.")
@click.option("--index", is_flag=True, help="Build the index first, if there is none.")
@workspace_option
@json_option
def ask(
    question: tuple[str, ...],
    facets: tuple[str, ...],
    draft: str | None,
    attach: tuple[str, ...],
    second_reader: bool | None,
    base: str | None,
    also: tuple[str, ...],
    effort: str | None,
    language: str | None,
    follow_up: int | None,
    refresh: bool,
    index: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Answer a question about the code, with checked citations.

    With no model set up, it gives a reading guide instead. A QUESTION of - is read from stdin. Ctrl-C leaves the Ask
    running: `ctxe records` reads it later.
    """
    from ctxe.cli.answers import finish, wait_for
    from ctxe.tools.base import Call
    from ctxe.tools.core import ask_context
    from ctxe.tools.invoke import read_request

    piped = question == ("-",)
    if "-" in attach and (piped or draft == "-"):
        raise InvalidParams("Only one of the question, the draft and an attachment can come from stdin. Use a file.")
    query = _read_question(ask_context.MAX_QUERY_BYTES * 10) if piped else " ".join(question)
    arguments: dict[str, object] = {
        "query": query.strip(),
        "effort": effort,
        "response_language": language,
        "follow_up": follow_up,
        "second_reader": second_reader,
    }
    arguments |= {"base": base, "also": [str(existing_folder(path)) for path in also]}
    arguments["attachments"] = _read_attachments(attach)
    if draft is not None:
        arguments["draft"] = _read_draft(draft, stdin_is_taken=piped)
    request = read_request(
        ask_context.Request, {"workspace": "", "refresh": refresh, "facets": list(facets), **arguments}
    )
    assert isinstance(request, ask_context.Request)
    if index:
        from ctxe.cli.index import index_if_new

        index_if_new(workspace)
    found = find_workspace(workspace)
    settings = load_settings(found.root)
    record_id, notices = ask_context.start(request, Call(found, settings))
    finish(wait_for(found, record_id), found, settings, as_json, notices)


def _read_question(most_bytes: int) -> str:
    from ctxe.indexing.text import decode

    if (text := decode(sys.stdin.buffer.read(most_bytes))) is None:
        raise InvalidParams("The question on stdin is not text. Save it as UTF-8, and pipe that.")
    return text


def _read_attachments(paths: tuple[str, ...]) -> list[dict[str, str]]:
    """Each is named by its file, or by its path as given where two files have one name."""
    from ctxe.indexing.text import decode
    from ctxe.records.attachments import MOST_BYTES, not_text, too_large

    names = {path: "stdin" if path == "-" else Path(path).name for path in paths}
    attachments, room = [], 2 * MOST_BYTES + 2 * len(names)  # UTF-16 takes twice the bytes, and a mark
    for path, name in names.items():
        try:
            with click.open_file(path if path == "-" else Path(path).expanduser(), "rb") as file:
                data = file.read(room + 1)
        except OSError as error:
            raise InvalidParams(f"The attachment {path!r} cannot be read: {error.strerror}. Check the path.") from None
        if (room := room - len(data)) < 0:
            raise too_large(f"over {2 * MOST_BYTES:,}")
        if (text := decode(data)) is None:
            raise not_text(path)
        attachments.append({"name": name if list(names.values()).count(name) == 1 else path, "text": text})
    return attachments


def _read_draft(name: str, *, stdin_is_taken: bool) -> str:
    from ctxe.indexing.text import decode

    if name == "-" and stdin_is_taken:
        raise InvalidParams("The question and the draft cannot both come from stdin. Put one in a file.")
    try:
        text = decode(sys.stdin.buffer.read() if name == "-" else Path(name).expanduser().read_bytes())
    except OSError as error:
        raise InvalidParams(f"The draft {name!r} cannot be read: {error.strerror}. Give a file's path.") from None
    if not text or not text.strip():
        raise InvalidParams(f"The draft {name!r} holds no text. Write the answer into it.")
    return text

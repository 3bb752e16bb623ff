"""ctxe overview"""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ctxe.cli.common import emit, find_workspace, json_option, note, workspace_option
from ctxe.config import Settings, load_settings
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError, InvalidParams

if TYPE_CHECKING:
    from ctxe.overview.questions import Topic
    from ctxe.overview.summary import Overview


@click.command()
@click.option(
    "--write", is_flag=True, help="Ask the model about each main part and flow, and save the answers as notes."
)
@click.option("--yes", "-y", is_flag=True, help="With --write, go ahead at the estimated cost without asking.")
@click.option("--limit", type=click.IntRange(1), default=15, show_default=True, help="How many items of each kind.")
@click.option("--index", "may_index", is_flag=True, help="Build the index first, if there is none.")
@workspace_option
@json_option
def overview(write: bool, yes: bool, limit: int, may_index: bool, workspace: str | None, as_json: bool) -> int:
    """Say what a newcomer needs: the programs, main parts, routes, jobs, stores, settings and tests.

    It uses no model. After --write is interrupted, the same command goes on where it stopped.
    """
    from ctxe.cli.index import index_if_new
    from ctxe.indexing.current import open_index
    from ctxe.overview.questions import topics_of
    from ctxe.overview.summary import overview_of

    if may_index:
        index_if_new(workspace)
    found = find_workspace(workspace)
    settings = load_settings(found.root)
    if write and not settings.model.name:
        raise CtxeError("NO_MODEL", "--write needs a model, and none is set up. Run `ctxe login`.")
    with open_index(found, settings, graph=True) as index:
        summary = overview_of(index)
        topics = topics_of(index, summary) if write else []
    if write:
        return _write(topics, summary, found, settings, yes=yes, as_json=as_json)
    data = {key: list(map(asdict, items)) for key, items in summary.sections.items()}
    text = "\n\n".join([f"# {found.folder.name}", *summary.blocks(limit), *found.notices])
    emit({**data, "uses": summary.uses, "notices": found.notices}, text, as_json)
    return 0


def _write(
    topics: "list[Topic]", summary: "Overview", workspace: Workspace, settings: Settings, *, yes: bool, as_json: bool
) -> int:
    from ctxe.ask.notes import wiki
    from ctxe.notes.folder import CONTENTS

    if not topics:
        raise InvalidParams(f"No code is indexed in {workspace.folder}, so there is nothing to ask. See `ctxe status`.")
    if wanted := wiki.unwritten(topics, workspace):
        _agree(wanted, workspace, settings, yes=yes)
    written, refused = list[str](), list[str]()
    for number, topic in enumerate(wanted, 1):
        note(f"{number} of {len(wanted)}: {topic.question}")
        try:
            written.append(_as_a_note(topic, workspace, settings))
        except CtxeError as error:
            if error.code not in ("NOT_A_NOTE", "UNVERIFIED_ANSWER", "NO_ANSWER"):  # any other would come again
                raise
            refused.append(f"{topic.question} {error.message}")
    wiki.link_up(topics, summary, workspace)
    kept = len(topics) - len(wanted)
    lines = [f"Notes written: {len(written)}. Already there: {kept}. {CONTENTS} lists them.", *refused]
    emit({"written": written, "kept": kept, "refused": refused}, "\n".join(lines), as_json)
    return 1 if refused else 0


def _agree(topics: "list[Topic]", workspace: Workspace, settings: Settings, *, yes: bool) -> None:
    from ctxe.ask.notes.wiki import estimate

    likely = estimate(len(topics), workspace, settings)
    price = "at a price that ctxe does not know" if likely.cost_usd is None else f"or ${likely.cost_usd:.2f}"
    note("\n".join(f"- {topic.question}" for topic in topics))
    note(f"Asking {settings.model.name} these is estimated at {likely.tokens.total:,} tokens, {price}.")
    if not yes and not sys.stdin.isatty():
        raise InvalidParams("Nothing was asked. Add --yes to go ahead at that cost.")
    if not yes:
        click.confirm("Go ahead?", abort=True, err=True)


def _as_a_note(topic: "Topic", workspace: Workspace, settings: Settings) -> str:
    """The same question finds its record, so one that was paid for is not asked again."""
    from ctxe.ask.lifecycle import Question, begin
    from ctxe.ask.notes.adding import add
    from ctxe.cli.answers import wait_for

    question = Question(topic.question, settings.ask.effort, facets=topic.facets)
    record = wait_for(workspace, begin(question, workspace, settings)[0])
    if record.error:
        raise CtxeError(record.error.code, record.error.message)
    added, left_out = add(record, workspace, settings, in_part=True)
    note(
        f"Wrote {added.path}" + (f", without {left_out} of its sentences, which failed the check." if left_out else ".")
    )
    return added.path

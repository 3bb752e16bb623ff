"""From the end of the rounds to a checked answer: draft, verify, repair once, deliver."""

from collections.abc import Sequence
from dataclasses import replace

from ctxe.ask import second_reader
from ctxe.ask.actions import act
from ctxe.ask.briefing import MOST_DIFFS
from ctxe.ask.conversation.model_calls import ModelCalls
from ctxe.ask.conversation.prompt import Prompt, Prompter
from ctxe.ask.conversation.replies import read_reply
from ctxe.ask.conversation.templates import render
from ctxe.ask.parts import settled, uncovered
from ctxe.ask.repair import patched, repair_prompt
from ctxe.check.checked import Checked
from ctxe.check.sentences import whole_sentences
from ctxe.check.sources import Shown
from ctxe.check.verify import verify
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.models.failures import ModelError
from ctxe.query.questions import asks_for_every_place
from ctxe.records.absences import in_the_workspace
from ctxe.records.record import WORKING_TREE, Record
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import one_line


async def demand_answer(model: ModelCalls) -> None:
    """Make the model answer from what it has. The second try takes its tools away, for servers that ignore "none"."""
    record = model.record
    for insist in (False, True):

        def write(prompter: Prompter, insist: bool = insist) -> Prompt:
            prompt = prompter.investigate(render("closing", insist=insist, query=one_line(record.query, 300)))
            return replace(prompt, tools=()) if insist else prompt

        reply = await model.call("writing the answer", write)
        turn = read_reply(reply.text, reply.calls)
        if turn.answer and not turn.actions:
            record.draft, record.cut_off = turn.answer, reply.cut_off
            return
    hint = "Raise model.max_output_tokens" if reply.cut_off else "Try a more capable model"
    raise CtxeError("NO_ANSWER", f"{record.model} was asked twice for its answer, and gave none. {hint}.")


async def deliver(model: ModelCalls, workspace: Workspace, settings: Settings, keys: Sequence[str]) -> None:
    record = model.record
    checked, cut_off = _check(record.draft, record.cut_off, record, workspace, settings), record.cut_off
    if reads_again := second_reader.is_wanted(record, settings.ask):
        await second_reader.read(checked, model, settings.ask)
    if (faults := _faults(checked, cut_off, record)) and (
        repair := await _repair(checked, model, workspace, settings, keys)
    ):
        draft, is_cut_off = repair
        second, record.repaired = _check(draft, is_cut_off, record, workspace, settings), True
        if reads_again:
            await second_reader.read(second, model, settings.ask, earlier=checked)
        if second.grounded and (not checked.grounded or _faults(second, is_cut_off, record) <= faults):
            checked, cut_off = second, is_cut_off
    if not checked.grounded:
        record.rejected = checked.rejected
        record.draft = ""  # resuming asks for a new one
        raise CtxeError(
            "UNVERIFIED_ANSWER",
            f"No sentence of {record.model}'s answer was borne out by code that it cited, even after a repair, so the "
            "answer is withheld. Read the evidence, or use a more capable model.",
        )
    if missing := uncovered(record.parts, checked):
        checked.notices.append(f"The answer says nothing of: {'; '.join(part.part for part in missing)}.")
    record.parts = settled(record.parts, checked)
    checked.write_to(record)
    record.notices += [*_completeness(record), *_beyond_the_index(record)]
    if model.prompter().question != record.query:
        record.notices.append("The question was too long for the model, which saw its start and its end.")
    if cut_off:
        record.notices.append("The answer was cut off at the model's output limit, so its end is missing.")


def _completeness(record: Record) -> list[str]:
    """What a list of "all the places" rests on. ctxe says this itself, since a model tends to claim too much."""
    if not asks_for_every_place(record.query):
        return []
    actions = (action for past in record.rounds for action in past.actions if not action.failed)
    walks = [it for it in actions if it.name == "trace" and it.arguments.get("relation") == "uses"]
    if not walks:
        return ["The places were found by searching, not by walking references, so there may be more."]
    shown = {item.chunk_id for item in record.evidence if item.shown}
    unread = {passage.chunk_id for action in walks for passage in action.passages} - shown
    no_room = [f"{len(unread)} of the definitions with those lines did not reach the model."] if unread else []
    return [*dict.fromkeys(action.result for action in walks), *no_room]


def _beyond_the_index(record: Record) -> list[str]:
    notices = []
    diffs = [item for item in record.evidence if item.origin_label.endswith(WORKING_TREE)]
    unread = list(dict.fromkeys(it.path for it in diffs if len(it.shown_lines()) <= it.end_line - it.start_line))
    if unread:
        names = ", ".join(unread[:10]) + (f" and {len(unread) - 10} more" if unread[10:] else "")
        notices.append(f"The model did not read all of the diff of {names}.")
    if len({item.path for item in diffs}) == MOST_DIFFS:
        notices.append(f"Only the diffs of the first {MOST_DIFFS} changed files were offered to it.")
    if in_the_workspace(record) and any(item.origin for item in record.evidence):
        notices.append("What the answer calls absent was searched for only in this workspace's files as they are now.")
    return notices


def _check(draft: str, cut_off: bool, record: Record, workspace: Workspace, settings: Settings) -> Checked:
    with open_index(workspace, settings, graph=True) as index:
        return verify(whole_sentences(draft) if cut_off else draft, Shown(record, index))


def _faults(checked: Checked, cut_off: bool, record: Record) -> int:
    return checked.faults + cut_off + len(uncovered(record.parts, checked))


async def _repair(
    checked: Checked, model: ModelCalls, workspace: Workspace, settings: Settings, keys: Sequence[str]
) -> tuple[str, bool] | None:
    """The repaired answer, and whether it was cut off. None if a call fails and the first answer can stand."""
    record = model.record
    may_look = record.effort != "min" and not record.limit
    try:
        reply = await model.call("repairing the answer", lambda it: repair_prompt(it, checked, (), may_look=may_look))
        if may_look and (asked := read_reply(reply.text, reply.calls).actions):
            await act(model, reply, asked, workspace, settings, keys)
            found = record.rounds[-1].actions
            reply = await model.call(
                "repairing the answer", lambda it: repair_prompt(it, checked, found, may_look=False)
            )
    except ModelError as error:
        if not checked.grounded:
            raise
        record.notices.append(f"The answer is as first written, since the call to repair it failed: {error.message}")
        return None
    turn = read_reply(reply.text, reply.calls)
    return patched(checked, "" if turn.actions else turn.answer), reply.cut_off

"""The investigation: scout, plan, choose, rounds of actions, answer, check.

It picks up wherever its record stands, so starting and resuming are the same thing.
"""

import asyncio
from collections.abc import Sequence

from ctxe.ask import inquiries, planning, second_reader
from ctxe.ask.actions import act
from ctxe.ask.answering import deliver, demand_answer
from ctxe.ask.conversation.model_calls import ModelCalls, daily_cap
from ctxe.ask.conversation.prompt import Prompter
from ctxe.ask.conversation.replies import read_reply
from ctxe.ask.draft import check_draft
from ctxe.ask.efforts import rounds_of
from ctxe.ask.parts import has_many_parts, settled
from ctxe.ask.scout import Scouted, scout
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.models import gate
from ctxe.models.chat import ChatModel
from ctxe.models.credentials import load_key
from ctxe.records.attachments import hide_key, opened
from ctxe.records.citations import cited_ids
from ctxe.records.record import Record
from ctxe.records.saving import Saver
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError

BARREN_ROUNDS = 2  # in a row, before a model that is going in circles is made to answer


async def run_ask(record: Record, workspace: Workspace, settings: Settings) -> None:
    """Take the record to completed, failed or cancelled. The caller holds its lock."""
    with Saver(record, Records(workspace)) as saver:
        record.model = settings.model.name
        key = await asyncio.to_thread(load_key, settings.model)
        keys = [key] if key else []
        record.query = gate.outgoing(record.query, keys)  # the caller does not open the keyring
        hide_key(record, workspace, keys)
        scouted = None
        if not (record.choice or record.opening or record.inquiries or record.action_rounds or record.draft):
            saver.save("scouting")
            scouted = scout(record, workspace, settings, keys)
        if cap := daily_cap(settings.ask):
            raise CtxeError("DAILY_CAP", f"Today's model calls have reached {cap}. Raise it, or wait until tomorrow.")
        saver.save(f"scout found {len(record.scouted)} chunks; calling {record.model}")
        model = ModelCalls(saver, ChatModel(settings.model, key))
        if record.mode == "checked":
            checked = check_draft(record, workspace, settings, opened(record, workspace))
            await second_reader.read(checked, model, settings.ask)
            record.parts = settled(record.parts, checked)
            checked.write_to(record)
            return
        if scouted:
            await _prepare(model, scouted, workspace, settings, keys)
        if record.inquiries:
            await _side_by_side(model, workspace, settings, keys)
        await _investigate(model, workspace, settings, keys)
        saver.save("checking the answer")
        await deliver(model, workspace, settings, keys)


async def _prepare(
    model: ModelCalls, scouted: Scouted, workspace: Workspace, settings: Settings, keys: Sequence[str]
) -> None:
    """Settle the first code that the model will see."""
    record = model.record
    if planning.needs_plan(record, scouted) and not _limit(model, settings):
        await planning.plan(model, keys)
        scouted = scout(record, workspace, settings, keys)
    if not has_many_parts(record):
        if planning.needs_choice(record, scouted) and not _limit(model, settings):
            await planning.choose(model, scouted, workspace, settings, keys)
        return
    groups = inquiries.groups_of(record, scouted.leads)
    apart = [inquiries.inquiry_into(parts, record, len(groups)) for parts in groups] if groups[1:] else []
    for each in apart or [record]:
        found = scout(each, workspace, settings, keys) if apart else scouted
        with open_index(workspace, settings, graph=True) as index:
            planning.lay_out(each, found, model.of(each).prompter(), index, keys)
    record.inquiries = apart


async def _side_by_side(model: ModelCalls, workspace: Workspace, settings: Settings, keys: Sequence[str]) -> None:
    """A failure in one inquiry lets the others finish, so that resuming pays only for that one."""
    work = (_investigate(model.of(inquiry), workspace, settings, keys) for inquiry in model.record.inquiries)
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if outcome:
            raise outcome
    inquiries.gather(model.record)


async def _investigate(model: ModelCalls, workspace: Workspace, settings: Settings, keys: Sequence[str]) -> None:
    record = model.record
    while not record.draft:
        record.limit = _limit(model, settings)
        if record.limit or _covered(record):
            await demand_answer(model)
        else:
            await _round(model, workspace, settings, keys)


async def _round(model: ModelCalls, workspace: Workspace, settings: Settings, keys: Sequence[str]) -> None:
    record = model.record
    reply = await model.call("reading the evidence", Prompter.investigate)
    turn = read_reply(reply.text, reply.calls)
    only_planned = all(action.name == "plan" for action in turn.actions)
    if turn.answer and (not turn.actions or (only_planned and cited_ids(turn.answer))):
        record.draft, record.cut_off = turn.answer, reply.cut_off
        return
    await act(model, reply, turn.actions, workspace, settings, keys)


def _limit(model: ModelCalls, settings: Settings) -> str | None:
    """An inquiry has its share of the rounds. What is spent counts against the whole Ask."""
    record, saver, whole = model.record, model.saver, model.saver.record
    limits, prefix = settings.ask.limits(record.effort), f"ask.{record.effort}"
    reached = {
        "rounds": len(record.rounds) >= rounds_of(record),
        f"{prefix}.max_tokens": whole.tokens.total >= limits.max_tokens,
        f"{prefix}.max_cost_usd": (whole.cost_usd or 0) >= limits.max_cost_usd,
        f"{prefix}.max_seconds": saver.elapsed() >= limits.max_seconds,
        "no progress": _going_in_circles(record),
    }
    return next((name for name, is_reached in reached.items() if is_reached), None) or daily_cap(settings.ask)


def _covered(record: Record) -> bool:
    """The model closed its last open part, and asked for nothing more."""
    closed = bool(record.goals) and all(goal.state != "open" for goal in record.goals)
    return closed and all(action.name == "plan" for action in record.rounds[-1].actions)


def _going_in_circles(record: Record) -> bool:
    tried: list[tuple[str, object]] = []
    barren = 0
    for past in record.action_rounds:
        asked = [(action.name, action.arguments) for action in past.actions if not action.failed]
        barren = 0 if any(action[0] != "plan" and action not in tried for action in asked) else barren + 1
        tried += asked
    return barren >= BARREN_ROUNDS

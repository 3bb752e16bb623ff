"""Names before bodies: the model says what to look for, then chooses what to read from a menu.

Reading is what costs, so these two short calls come first. Each is a round, and is skipped when it has nothing to add.
A question of many parts has no call to choose: it gets each part's likeliest code with the menu, and one more round.
Where the model's reply is of no use, the scout's own order stands.
"""

from collections.abc import Sequence

from ctxe.ask.actions import perform
from ctxe.ask.companions import COMPANION_BYTES, companions
from ctxe.ask.conversation.model_calls import ModelCalls
from ctxe.ask.conversation.prompt import Prompter
from ctxe.ask.conversation.replies import read_choice, read_facets, unwrapped
from ctxe.ask.efforts import UNCHOSEN_BYTES
from ctxe.ask.menu import MOST_ENTRIES, Menu
from ctxe.ask.parts import read_parts
from ctxe.ask.scout import Scouted
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.query.packing import size, within
from ctxe.query.questions import asks_for_every_place, asks_many_things
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Record
from ctxe.roots.workspace import Workspace

MOST_CHOSEN = 24
BYTES_OF_A_PART, COMPANION_SHARE = 1400, 0.1
CHOSEN_BY_DEFAULT = 10
CODE_SHARE = 0.85  # of a prompt's evidence; the rest is bars and the marks of gaps
ENOUGH_CHANCE = 0.98  # when the leads that fit hold this much of the belief, there is nothing to choose


def needs_plan(record: Record, scouted: Scouted) -> bool:
    if record.rounds or record.facets or record.parts:
        return False
    return asks_many_things(record.query) or not (scouted.names_its_code or scouted.chunks_in_scope <= MOST_ENTRIES)


def needs_choice(record: Record, scouted: Scouted) -> bool:
    if asks_for_every_place(record.query):
        return bool(scouted.leads)  # the choice also names the operation whose uses are walked
    fitting = within(scouted.leads, lambda lead: size(lead.chunk.content), UNCHOSEN_BYTES * CODE_SHARE)
    return bool(scouted.leads) and sum(lead.chance for lead in fitting) < ENOUGH_CHANCE


async def plan(model: ModelCalls, keys: Sequence[str]) -> None:
    reply = await model.call("planning the search", Prompter.plan)
    record, text = model.record, gate.words(unwrapped(reply.text), keys)
    record.parts = read_parts(text)
    facets = [facet for part in record.parts for facet in part.facets] or read_facets(reply.text, reply.calls)
    record.facets = [gate.words(facet, keys) for facet in dict.fromkeys(facets)]
    model.add_round(reply, [Action("facets", {"facets": record.facets}, failed=not record.facets)], step="plan")


def lay_out(record: Record, scouted: Scouted, prompter: Prompter, index: Index, keys: Sequence[str]) -> None:
    """Open a question of many parts with a little code for each, and the menu of the rest."""
    found, menu = Collector(record.evidence, len(record.rounds), keys), Menu(index, scouted.leads, scouted.worth)
    found.read_from(index)
    budget = min(BYTES_OF_A_PART * len(record.parts), prompter.budget_beside([]) // 2)
    chosen, passages = menu.likeliest(index, found, budget)
    record.opening = passages + companions(index, found, passages, int(budget * COMPANION_SHARE))
    record.menu = gate.words(menu.text(prompter.menu_budget(), without=chosen), keys)
    record.evidence = list(found.evidence.values())


async def choose(
    model: ModelCalls, scouted: Scouted, workspace: Workspace, settings: Settings, keys: Sequence[str]
) -> None:
    record = model.record
    with open_index(workspace, settings, graph=True) as index:
        menu = Menu(index, scouted.leads, scouted.worth)
    reply = await model.call(
        "choosing what to read", lambda prompter: prompter.choose(lambda budget: gate.words(menu.text(budget), keys))
    )
    numbers, asked = read_choice(reply.text, reply.calls)
    chosen = [number for number in numbers if number in menu.entries][:MOST_CHOSEN]
    chosen = chosen or list(menu.entries)[:CHOSEN_BY_DEFAULT]
    found = Collector(record.evidence, len(record.rounds) + 1, keys)
    others = await perform(asked, found, record, workspace, settings)
    record.evidence = list(found.evidence.values())
    budget = model.prompter().budget_beside(others)
    with open_index(workspace, settings, graph=True) as index:
        found.read_from(index)
        passages = menu.read(index, found, chosen, int(budget * CODE_SHARE))
        passages += companions(index, found, passages, COMPANION_BYTES)
    record.evidence = list(found.evidence.values())
    read = Action("read", {"targets": [str(number) for number in chosen]}, passages=tuple(passages))
    model.add_round(reply, [read, *others], step="choose")

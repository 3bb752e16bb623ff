"""The part of an Ask that needs no model: ranking the definitions, and keeping the likeliest as evidence."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import replace

from ctxe.ask import briefing
from ctxe.ask.attachments import Clues, clues_in
from ctxe.ask.efforts import ALLOWANCES
from ctxe.ask.libraries import Libraries
from ctxe.ask.tour import listings, of_named_folders, tour
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.notes.related import cited_for
from ctxe.origins.branch import branch_from
from ctxe.query.definitions import CHANGED, Lead, Ranking
from ctxe.query.files import folder_entries
from ctxe.query.packing import first_lines, size, within
from ctxe.query.questions import asks_for_an_overview
from ctxe.records.attachments import opened
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Record
from ctxe.roots.git import revision
from ctxe.roots.workspace import Workspace
from ctxe.store.rows import Chunk
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import one_line

LAYOUT_BYTES = 300
CENTRAL_LEADS, CENTRAL_SHARE = 12, 0.45  # at most so many, in so much of the budget
CENTRAL_CHANCE, LEAST_CHANCE = 0.03, 0.0005  # as shares of the best lead's
CITED_BEFORE, JUST_CHANGED = 0.3, 5.0  # the belief that such code starts with, beside the question's own 1
SIZE_COST = 0.85  # two small helpers beat one long one that is a little likelier


@dataclass(frozen=True)
class Scouted:
    leads: list[Lead]  # likeliest first
    worth: dict[str, float]  # of each term that was searched for
    names_its_code: bool
    weak: bool
    chunks_in_scope: int


def scout(record: Record, workspace: Workspace, settings: Settings, keys: Sequence[str]) -> Scouted:
    """Replace the record's evidence with the best leads for its question and facets."""
    found, briefed = Collector(keys=keys), list[Action]()
    found.attached = opened(record, workspace)
    with open_index(workspace, settings, graph=True) as index:
        found.read_from(index)
        next_id = index.catalog.edition.next_id
        branch = branch_from(index, record.base) if record.base else None
        clues = clues_in(record, index, found.attached, keys)
        ranking, leads = _rank(record, index, found, briefing.changed_chunks(index, branch) if branch else [], clues)
        index.notify("" if record.mode == "model" else ranking.notice)  # a model adds facets of its own
        scouted_ids = list(found.evidence)
        if is_a_tour := asks_for_an_overview(record.query) and not (branch or record.follow_up):
            found.evidence.clear()
            leads, overview = tour(index, found)
            scouted_ids, briefed = [lead.chunk.id for lead in leads], [overview]
        briefed += listings(index, record.query)
        briefed += clues.briefing(found, for_a_model=record.mode == "model")
        if branch:
            briefed += briefing.of_branch(index, branch, found, record.base or "")
        libraries = Libraries(index, record.query, leads)
        briefed += libraries.briefing(found)
        record.packages = libraries.examples()
        crossings = briefing.crossings(index, leads) if record.also else None
        record.commit, record.layout, fingerprint = _head(index), _layout(index), index.fingerprint
    if crossings:
        briefed += [briefing.of_root(root, record, crossings, found) for root in record.also]
    briefed = [replace(action, result=gate.words(action.result, keys)) for action in briefed]
    record.briefing = found.settle(briefed, workspace, next_id)
    record.evidence, record.scouted, record.fingerprint = list(found.evidence.values()), scouted_ids, fingerprint
    names_its_code = ranking.names_its_code or bool(branch or clues.beliefs or is_a_tour)
    is_weak = ranking.weak and not (branch or any(action.passages for action in briefed))
    return Scouted(leads, ranking.worth, names_its_code, is_weak, int(ranking.visible.sum()))


def _rank(
    record: Record, index: Index, found: Collector, changed: list[Chunk], clues: Clues
) -> tuple[Ranking, list[Lead]]:
    """Rank the workspace's own code, and add the best of it to the evidence."""
    earlier = record.follow_up
    cited_before = list(index.chunks(earlier.chunk_ids).values()) if earlier else []
    # A follow-up's "it" is in the earlier question, and in the code that answered that.
    question = f"{record.query} {earlier.query[:300]}" if earlier else record.query
    known = cited_for(index, question, record.facets) | of_named_folders(index, record.query)
    known |= {chunk: CITED_BEFORE / len(cited_before) for chunk in cited_before}
    known |= {chunk: JUST_CHANGED / len(changed) for chunk in changed}
    ranking = Ranking(index, question, record.facets, known=known | clues.beliefs)
    reasons = dict.fromkeys(changed, CHANGED) | clues.reasons
    leads = [dataclasses.replace(lead, reason=reasons.get(lead.chunk, lead.reason)) for lead in ranking.leads()]
    if changed and not record.facets:
        leads = _changed_first(leads, changed)
    central, related = evidence_order(leads, ALLOWANCES[record.effort].leads_bytes)
    # In turn, so that neither crowds the other out of the first prompt.
    for before, lead in zip_longest(cited_before if record.mode == "model" else [], central):
        if earlier and before:
            found.whole(before, f"cited by record {earlier.record_id}", direct=True)
        if lead:
            found.whole(lead.chunk, lead.reason, direct=True)
    for lead in related:
        found.whole(lead.chunk, lead.reason)
    return ranking, leads


def _changed_first(leads: list[Lead], changed: list[Chunk]) -> list[Lead]:
    """A question such as "review this" has no words of its own to go by."""
    weighed = [(it, max(it.chance, leads[0].chance / 2) if it.chunk in changed else it.chance / 4) for it in leads]
    total = sum(weight for _, weight in weighed)
    return [dataclasses.replace(it, chance=weight / total) for it, weight in sorted(weighed, key=lambda it: -it[1])]


def evidence_order(leads: list[Lead], budget: int) -> tuple[list[Lead], list[Lead]]:
    """The central leads, which are those asked for and the likeliest, and then those that give most for their bytes."""
    if not leads:
        return [], []

    def cost(lead: Lead) -> int:
        return size(lead.chunk.content)

    best = leads[0].chance
    likely = [lead for lead in leads[:CENTRAL_LEADS] if lead.chance >= CENTRAL_CHANCE * best]
    asked_for = [lead for lead in leads if lead.is_asked_for]
    central = list(dict.fromkeys([*asked_for, *(within(likely, cost, budget * CENTRAL_SHARE) or likely[:1])]))
    rest = [lead for lead in leads if lead not in central and lead.chance >= LEAST_CHANCE * best]
    rest.sort(key=lambda lead: -lead.chance / (cost(lead) + 100) ** SIZE_COST)
    return central, within(rest, cost, budget - sum(map(cost, central)), skip=True)


def _layout(index: Index) -> str:
    scope = index.workspace.scope
    entries = (one_line(f"{scope}/{name}/ {count}".lstrip("/")) for name, count in folder_entries(index, scope)[0])
    return ", ".join(first_lines(entries, LAYOUT_BYTES))


def _head(index: Index) -> str | None:
    try:
        return revision(index.workspace.root, "HEAD")
    except CtxeError:
        return None  # no git, or no commit yet

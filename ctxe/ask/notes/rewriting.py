"""Having the model rewrite the sentences of a note whose code has changed. The rest is not touched."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ctxe.ask.conversation.model_calls import daily_cap
from ctxe.ask.conversation.replies import unwrapped
from ctxe.ask.conversation.templates import render
from ctxe.ask.notes.standing import Standing, standing_of
from ctxe.ask.repair import as_keyword, is_dropped, replacements
from ctxe.ask.second_reader import LONGEST_SENTENCE
from ctxe.check.claims.ground import Ground
from ctxe.check.sentences import with_words
from ctxe.check.terms import terms
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.models.chat import ChatModel, Message
from ctxe.models.completions import BYTES_PER_TOKEN
from ctxe.models.credentials import load_key
from ctxe.models.usage import Entry, note_usage
from ctxe.notes.format import Note
from ctxe.notes.pins import Pins
from ctxe.notes.statements import Statement, as_draft, with_sentence
from ctxe.query.packing import first_lines, size
from ctxe.query.spans import Span
from ctxe.records.citations import inert
from ctxe.records.evidence import ShownText
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import as_data, one_line

AROUND, UNTRACED = 4, 25  # lines on each side of what has changed, and of where it was if that is all that is known
LONGEST_DEFINITION = 80  # lines
MOST_BYTES = 60_000  # of the prompt


@dataclass(frozen=True)
class Rewrite:
    before: str
    after: str  # empty for a sentence that was dropped


def rewritten(standing: Standing, workspace: Workspace, settings: Settings) -> tuple[Note, list[Rewrite]]:
    """A sentence that the model cannot settle, or whose new words fail the check, stays stale."""
    replies = replacements(unwrapped(_ask(standing, workspace, settings)))
    answers = {at: words for at, words in replies.items() if words and as_keyword(words) != "unknown"}
    while answers := _settled(standing, answers):
        with open_index(workspace, settings) as index:
            note, places = _with_answers(standing, answers, Pins(index))
        checked = standing_of(note, workspace, settings)
        new = {at: [it for it in checked.statements if it.start in places[at]] for at in sorted(answers)}
        failed = {at for at in answers if any(map(checked.fails, new[at])) or not checked.checked.grounded}
        if not failed:
            rewrites = (Rewrite(standing.stale[at - 1].words, " ".join(it.words for it in new[at])) for at in new)
            return note, [it for it in rewrites if it.after != it.before]
        answers = {at: words for at, words in answers.items() if at not in failed}
    return standing.note, []


def _settled(standing: Standing, answers: Mapping[int, str]) -> dict[int, str]:
    """One sentence's links also stand for its neighbours, which must all be answered before they are pinned again."""
    stale = dict(enumerate(standing.stale, 1))
    held = {number for at, it in stale.items() if at not in answers for number in standing.changed_links(it)}
    return {at: answers[at] for at, it in stale.items() if at in answers and held.isdisjoint(it.own)}


def _with_answers(standing: Standing, answers: Mapping[int, str], pins: Pins) -> tuple[Note, dict[int, range]]:
    """With where each answer stands in the new text."""
    note, places = standing.note, dict[int, range]()
    for at in sorted(answers, reverse=True):  # from the end, so that the earlier offsets hold
        statement, length = standing.stale[at - 1], len(note.text)
        note, words = _with_answer(note, statement, answers[at], standing, pins)
        grown = len(note.text) - length
        places = {later: range(place.start + grown, place.stop + grown) for later, place in places.items()}
        places[at] = range(statement.start, statement.start + len(words))
    return note, places


def _with_answer(note: Note, statement: Statement, answer: str, standing: Standing, pins: Pins) -> tuple[Note, str]:
    if as_keyword(answer) == "keep":
        changed = [number for number in standing.changed_links(statement) if number in statement.own]
        traced = [number for number in changed if standing.today[number].span]
        return note.with_links(standing.pinned_today(traced, pins)), statement.text
    if is_dropped(answer):
        return with_sentence(note, statement, ""), ""
    text, links = note.numbered(inert(gate.words(answer).split("\n")[0]))
    pinned = {number: replace(link, pin=pins.pin(link.span)) for number, link in links.items()}
    words = with_words(statement.text, text)
    return with_sentence(note.with_links(pinned), statement, words), words


def _ask(standing: Standing, workspace: Workspace, settings: Settings) -> str:
    """One call, which counts against the day's limits as an Ask's does."""
    if cap := daily_cap(settings.ask):
        raise CtxeError("DAILY_CAP", f"Today's model calls have reached {cap}. Raise it, or wait until tomorrow.")
    model = ChatModel(settings.model, load_key(settings.model))
    with open_index(workspace, settings, graph=True) as index:
        code = _code(index, standing)
    prompt = _prompt(standing, code, min(MOST_BYTES, (model.window - model.output_tokens) * BYTES_PER_TOKEN))
    reply = asyncio.run(model.complete([Message("user", prompt)], (), may_call=False))
    note_usage(Entry(model.name, reply.input_tokens, reply.output_tokens, reply.cost_usd))
    return reply.text.rpartition("\n")[0] if reply.cut_off else reply.text


def _prompt(standing: Standing, code: Sequence[str], room: int) -> str:
    note, today = standing.note, standing.with_links_followed
    changed = (number for statement in standing.stale for number in standing.changed_links(statement))
    changes = dict.fromkeys((note.links[number].span.path, standing.today[number].diff) for number in changed)
    sentences = (" ".join(gate.pasted(as_draft(today, it.text)).split()) for it in standing.stale)
    values = {
        "title": one_line(gate.pasted(note.title)),
        "sentences": [one_line(sentence, LONGEST_SENTENCE) for sentence in sentences],
        "changes": [{"place": one_line(path), "diff": as_data(diff)} for path, diff in changes if diff],
    }
    room -= size(render("refresh", code="", **values))
    return render("refresh", code="\n".join(first_lines(code, room)), **values)


def _code(index: Index, standing: Standing) -> list[str]:
    """What the sentences cite today, and the definitions of the names that they and the new lines have."""
    spans, stale = [], standing.stale
    for statement in stale:
        for number in statement.cover:
            now = standing.today[number].span
            span, more = (now, AROUND) if now else (standing.note.links[number].span, UNTRACED)
            spans.append(Span(span.path, span.start_line - more, span.end_line + more))
    added = [line for now in standing.today.values() for line in now.diff.split("\n") if line.startswith("+")]
    names = [term.text.removesuffix("()") for it in stale for term in terms(it.words) if term.kind == "code"]
    ground = Ground(index, [])
    for name in dict.fromkeys([*names, *re.findall(r"(\w{5,})\(", "\n".join(added))]):
        if len(found := ground.meanings(name)) == 1 and len(Span.of(found[0]).lines) <= LONGEST_DEFINITION:
            spans.append(Span.of(found[0]))
    wanted: dict[str, set[int]] = defaultdict(set)
    for span in (span for span in spans if span.path in index.files):
        wanted[span.path].update(span.lines)
    return _listed(index, wanted)


def _listed(index: Index, wanted: Mapping[str, set[int]]) -> list[str]:
    listed, text = [], ShownText(index)
    for path, numbers in wanted.items():
        lines = enumerate(text.lines(path, 1, index.files[path].lines), 1)
        listed += [one_line(path), *(f"|{at} {one_line(line)}" for at, line in lines if at in numbers and line.strip())]
    return listed

"""Carrying out one round's actions. A mistake in one goes back to the model, and the others still run."""

import asyncio
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace

from ctxe.ask.conversation.model_calls import ModelCalls
from ctxe.ask.conversation.templates import SYNONYMS, TOOLS
from ctxe.ask.efforts import MAX_ACTIONS
from ctxe.ask.lookups import Found, Later, history, reading, roots, tracing
from ctxe.check.wording import stems
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.models.completions import Completion
from ctxe.query.targets import MISSES, chunk_id_in
from ctxe.records.attachments import opened
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Goal, GoalState, Record
from ctxe.roots.workspace import Workspace
from ctxe.system import hints
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.system.terminal import one_line

MOST_GOALS = 24
LONGEST_ARGUMENT = 2000
ACTION_FOR_TOOL = {"search_code": "search", "outline": "grep", "find_files": "search, or read its folder"}


async def act(
    model: ModelCalls,
    reply: Completion,
    asked: Sequence[Action],
    workspace: Workspace,
    settings: Settings,
    keys: Sequence[str],
) -> None:
    """Carry out what a reply asks for, and add that to the record as a round."""
    record = model.record
    found = Collector(record.evidence, len(record.rounds) + 1, keys)
    actions = await perform(asked, found, record, workspace, settings)
    record.evidence = list(found.evidence.values())
    model.add_round(reply, actions, updated_goals(record.goals, asked))


async def perform(
    asked: Sequence[Action], found: Collector, record: Record, workspace: Workspace, settings: Settings
) -> list[Action]:
    plans = [action for action in asked if action.name == "plan"]
    others = [action for action in asked if action.name != "plan"]
    found.attached, found.question = opened(record, workspace), record.query
    done = await asyncio.to_thread(_look_up, others[:MAX_ACTIONS], found, record.also, workspace, settings)
    if len(others) > MAX_ACTIONS:
        done.append(replace(others[MAX_ACTIONS], result=f"Only the first {MAX_ACTIONS} actions were run.", failed=True))
    return [*done, *plans[:1]]


def updated_goals(goals: Sequence[Goal], asked: Sequence[Action]) -> tuple[Goal, ...]:
    """The parts of the question, the one last touched at the end. One is known by its ID, or by most of its words."""
    known = list(goals)
    for action in asked:
        parts = action.arguments.get("parts") if action.name == "plan" else None
        for entry in parts if isinstance(parts, list) else ():
            given = entry if isinstance(entry, dict) else {"part": entry}
            if part := one_line(str(given.get("part") or given.get("id") or "").strip(), 160):
                before = next((goal for goal in known if _is_the_same_part(goal, part)), Goal(part))
                state: Any = given.get("state") if given.get("state") in get_args(GoalState) else before.state
                finding = one_line(str(given.get("finding") or before.finding), 600)
                known = [*(goal for goal in known if goal is not before), replace(before, state=state, finding=finding)]
    return tuple(known)[-MOST_GOALS:]


def _is_the_same_part(goal: Goal, written: str) -> bool:
    if number := re.match(r"P[0-9]+\b", written):
        return goal.id == number[0] or goal.part.startswith(f"{number[0]} ") or goal.part == written
    old, new = stems(goal.part), stems(written)
    return goal.part.casefold() == written.casefold() or len(old & new) > max(1, len(old | new) / 2)


def _look_up(
    asked: Sequence[Action], found: Collector, also: Sequence[str], workspace: Workspace, settings: Settings
) -> list[Action]:
    """The index answers from one state of the files. git and the other roots are read after its lock is released."""
    hints.reader_calls_them.set(ACTION_FOR_TOOL)  # for this thread alone
    with open_index(workspace, settings, graph=True) as index:
        found.read_from(index)
        next_id = index.catalog.edition.next_id
        begun = [_attempt(action, partial(_begin, action, index, found, also), found) for action in asked]
    done = [_attempt(action, rest, found)[0] if rest else action for action, rest in begun]
    return found.settle(done, workspace, next_id)


def _attempt(action: Action, work: Callable[[], Found | Later], found: Collector) -> tuple[Action, Later | None]:
    """The action with its outcome, or else what is left to do."""
    if action.failed:
        return action, None
    try:
        outcome = work()
    except CtxeError as error:
        if error.code not in MISSES:
            raise
        return replace(action, result=one_line(error.message), failed=True), None
    if callable(outcome):
        return action, outcome
    return replace(action, result=gate.words(outcome[0], found.keys), passages=tuple(outcome[1])), None


def _begin(action: Action, index: Index, found: Collector, also: Sequence[str]) -> Found | Later:
    name, given = SYNONYMS.get(action.name, action.name), dict(action.arguments)
    if name not in _LOOKUPS:
        raise InvalidParams(f"There is no such action. Use one of: {', '.join(TOOLS)}.")
    root = given.pop("root", None)
    look = partial(_LOOKUPS[name], **_arguments(name, given))
    if not root or root == index.workspace.root.name:
        return look(index, found)
    if any(chunk_id_in(target) for target in look.keywords.get("targets", ())):
        return _read_ids_and_names(index, found, look.keywords["targets"], str(root), also)
    if chunk_id_in(look.keywords.get("symbol", "")):
        raise InvalidParams("With `root`, give the symbol's name, not an ID.")
    return partial(roots.in_root, roots.root_named(str(root), also), found, look)


def _read_ids_and_names(
    index: Index, found: Collector, targets: list[str], root: str, also: Sequence[str]
) -> Found | Later:
    """An ID is always this workspace's, even that of code from another root. The names are read in that root."""
    ids = [target for target in targets if chunk_id_in(target)]
    names = [target for target in targets if target not in ids]
    words, passages = reading.read(index, found, ids)
    if not names:
        return words, passages
    other_root = roots.root_named(root, also)

    def read_the_names() -> Found:
        said, code = roots.in_root(other_root, found, partial(reading.read, targets=names))
        return f"{words}\n{said}".strip(), passages + code

    return read_the_names


def _arguments(name: str, given: dict[str, Any]) -> dict[str, Any]:
    """The arguments that the action takes, as text. A lone one under another name is understood."""
    schema = TOOLS[name]["parameters"]
    if name == "history" and len(given) == 1 and given.keys().isdisjoint(schema["properties"]):
        given = {"target": next(iter(given.values()))}
    if len(given) == 1 and len(schema["required"]) == 1 and (name == "read" or "path" not in given):
        given = {schema["required"][0]: next(iter(given.values()))}
    arguments: dict[str, Any] = {}
    for key, shape in schema["properties"].items():
        values = given[key] if isinstance(given.get(key), list) else [given.get(key)]
        # A value of another shape is kept as its JSON, so that the reply can say what was wrong with it.
        written = (value if isinstance(value, str) else json.dumps(value) for value in values if value is not None)
        texts = [text[:LONGEST_ARGUMENT] for text in written if text.strip()]
        if texts:
            arguments[key] = texts if shape["type"] == "array" else texts[0]
        elif key in schema["required"]:
            raise InvalidParams(f"{name} needs `{key}`.")
        if texts and texts[0] not in shape.get("enum", texts):
            raise InvalidParams(f"`{key}` is one of: {', '.join(shape['enum'])}.")
    return arguments


_LOOKUPS: dict[str, Callable[..., Found | Later]] = {
    "search": reading.search,
    "grep": reading.grep,
    "read": reading.read,
    "trace": tracing.trace,
    "history": history.history,
}

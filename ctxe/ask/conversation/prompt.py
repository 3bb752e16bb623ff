"""The prompt, as a function of the record and the model's window.

It only grows at its end, so provider caches hit. When it outgrows the window, the oldest rounds become notes,
several at a time; the instructions, the first code and the question always stay. The plan and the choice are
prompts of their own, and are not sent again.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ctxe.ask.conversation.code_blocks import CodeBlocks, describe, place
from ctxe.ask.conversation.templates import SYNONYMS, TOOLS, render
from ctxe.ask.efforts import ALLOWANCES, MAX_ACTIONS, UNCHOSEN_BYTES, rounds_of, words_of
from ctxe.ask.parts import has_many_parts
from ctxe.models.chat import Message
from ctxe.models.completions import BYTES_PER_TOKEN
from ctxe.query.packing import first_lines, shares, size
from ctxe.query.questions import asks_for_every_place
from ctxe.records.record import Action, Evidence, Passage, Record, Round
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import one_line

SMALL_WINDOW = 6000  # tokens; below it, the short instructions leave room for code
SMALLEST_ROOM = 1500  # bytes
FRAMING = 550  # bytes of wording and role markers around the evidence
QUESTION_SHARE = 0.35  # of a window, at most. A longer report loses its middle.
OPEN_MENU_BYTES = 4000
PLANNED_QUESTION_BYTES = 5000  # and for the plan and the choice, this much of it is enough
GIST_BYTES = 900  # and this much of its attachments
SEARCHES_SHARE = 0.25  # of the first code, at most, for the searches that came with the choice
BRIEFING_SHARE = 0.6  # likewise, for a diff, other roots and packages
FIRST_SHARE, ROUND_SHARE, NOTES_SHARE = 0.42, 0.32, 0.16  # the rest is for the model's own turn
REFILL = 0.75  # condensing stops at this share of the window, so that the next rounds extend a cached prefix


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    tools: tuple[dict[str, Any], ...]
    shown: dict[int, set[int]]  # the lines of each chunk that it holds
    may_call: bool = True
    is_planning: bool = False  # it needs little thought


class Prompter:
    def __init__(self, record: Record, window: int, output_tokens: int, *, tool_calling: bool) -> None:
        self.record = record
        self.allowance = ALLOWANCES[record.effort]
        self.brief = window < SMALL_WINDOW
        native = tool_calling and not self.brief
        needed = {"history": bool(record.commit), "plan": self.allowance.rounds > 3}
        offered = [tool for name, tool in TOOLS.items() if needed.get(name, True)]
        if record.packages:
            offered = [_with_packages(tool, record.packages) if tool["name"] == "read" else tool for tool in offered]
        if record.also:
            offered = [_with_root(tool, record.also) for tool in offered]
        self.tools = tuple({"type": "function", "function": tool} for tool in offered) if native else ()
        self.rounds_before = len(record.rounds) - len(record.action_rounds)  # the plan and the choice
        self.system = render(
            "system",
            brief=self.brief,
            native=native,
            tools=offered,
            rounds=rounds_of(record) - self.rounds_before,
            thorough=record.effort == "high",
            many_parts=has_many_parts(record),
            keeps_notes=needed["plan"],
            actions=MAX_ACTIONS,
            words=words_of(record),
        )
        tokens = min(window - output_tokens, self.allowance.prompt_tokens)
        self.capacity = tokens * BYTES_PER_TOKEN - size(json.dumps(self.tools))
        self.question = _without_middle(record.query, int(self.capacity * QUESTION_SHARE))
        self.room = self.capacity - size(self.system) - size(self._opening("", "", "")) - FRAMING
        if self.room < SMALLEST_ROOM:
            raise CtxeError(
                "CONTEXT_OVERFLOW",
                f"The question leaves no room for code in a window of {window:,} tokens. "
                "Shorten it, or use a model with a larger window.",
            )

    def plan(self) -> Prompt:
        return self._single("plan", layout=self.record.layout)

    def choose(self, menu_within: Callable[[int], str]) -> Prompt:
        menu = menu_within(min(self.allowance.menu_bytes, self.room))
        return self._single(
            "choose",
            menu=menu,
            thrifty=self.record.effort == "min",
            every_place=asks_for_every_place(self.record.query),
        )

    def menu_budget(self) -> int:
        """For the menu that stays in the conversation."""
        return min(OPEN_MENU_BYTES // self.record.siblings + 1000, self._first_budget() // 3)

    def _single(self, template: str, **values: object) -> Prompt:
        gists = (f"\n|{it.name}: {one_line(line)}" for it in self.record.attachments for line in it.gist.split("\n"))
        question = _without_middle(self.question, PLANNED_QUESTION_BYTES) + "".join(first_lines(gists, GIST_BYTES))
        text = render(template, query=question, earlier_query=self._earlier_query(), **values)
        return Prompt((Message("user", text),), (), {}, may_call=False, is_planning=True)

    def budget_beside(self, searches: Sequence[Action]) -> int:
        """The bytes of the first code that these searches leave for the chosen definitions."""
        return self._first_budget() - min(_demand(searches, self.record), int(self._first_budget() * SEARCHES_SHARE))

    def investigate(self, closing: str = "") -> Prompt:
        """The conversation so far. With a closing, the model may no longer act."""
        record, capacity = self.record, self.capacity - size(closing)
        messages, code = self._conversation()
        if _size(messages) > capacity:
            while record.condensed < len(record.action_rounds):
                record.condensed += 1
                messages, code = self._conversation()
                newest_only = record.condensed == len(record.action_rounds) - 1
                if _size(messages) <= (capacity if newest_only else capacity * REFILL):
                    break
        if closing:
            messages[-1] = Message("user", f"{messages[-1].content}\n\n{closing}")
        return Prompt(tuple(messages), self.tools, code.shown, may_call=not closing)

    def repair(self, passages: Sequence[Passage], faults: str, *, may_look: bool) -> Prompt:
        """The draft, its faults and the code in question: far less than the whole conversation."""
        known = self.record.by_id()
        draft = _clipped(self.record.draft, int(self.room * 0.35))
        faults = _clipped(faults, int(self.room * 0.3))
        code = CodeBlocks(known)
        budget = min(self.allowance.round_bytes, self.room - size(draft) - size(faults))
        opening = self._opening(code.write(passages, budget), layout="", earlier_answer="")
        turns = [("system", self.system), ("user", opening), ("assistant", draft), ("user", faults)]
        return Prompt(tuple(Message(*turn) for turn in turns), self.tools if may_look else (), code.shown, may_look)

    def _conversation(self) -> tuple[list[Message], CodeBlocks]:
        record, code = self.record, CodeBlocks(self.record.by_id())
        layout = "" if self.brief else record.layout
        first = [self._first_code(code), _outcomes(record.briefing, code, self._briefing_budget())]
        opening = self._opening("\n".join(filter(None, first)), layout, self._earlier_answer())
        messages = [Message("system", self.system), Message("user", opening)]
        if record.condensed:
            messages += [Message("assistant", _asked(record.action_rounds[record.condensed - 1].actions[:1], 300))]
            messages += [Message("user", self._notes())]
        for past in record.action_rounds[record.condensed :]:
            turn = Message("assistant", _asked(past.actions, self.room // 10), past.reasoning)
            messages += [turn, self._results(past, code)]
        return messages, code

    def _first_code(self, code: CodeBlocks) -> str:
        """What the model chose. Where there was no choice to make, the scout's leads."""
        record, budget = self.record, self._first_budget()
        if record.opening:
            menu = _clipped(record.menu, self.menu_budget())
            return f"{code.write(record.opening, budget - size(menu))}\n{render('menu', menu=menu)}"
        if not record.choice:
            return code.write([whole(code.evidence[lead]) for lead in record.scouted], min(budget, UNCHOSEN_BYTES))
        read, *searches = record.choice.actions
        chosen = code.write(read.passages, self.budget_beside(searches))
        found = _outcomes(searches, code, min(budget - size(chosen), int(budget * SEARCHES_SHARE)))
        return f"{chosen}\n{found}".strip()

    def _first_budget(self) -> int:
        return self._opening_budget() - self._briefing_budget()

    def _briefing_budget(self) -> int:
        return min(_demand(self.record.briefing, self.record), int(self._opening_budget() * BRIEFING_SHARE))

    def _opening_budget(self) -> int:
        return min(self.allowance.first_bytes, int(self.room * FIRST_SHARE) - size(self._earlier_answer()))

    def _earlier_query(self) -> str:
        return one_line(self.record.follow_up.query, 300) if self.record.follow_up else ""

    def _earlier_answer(self) -> str:
        earlier = self.record.follow_up
        return _clipped(earlier.answer, min(3000, self.room // 8)) if earlier else ""

    def _opening(self, evidence: str, layout: str, earlier_answer: str) -> str:
        record = self.record
        return render(
            "opening",
            layout=layout,
            earlier_query=self._earlier_query(),
            earlier_answer=earlier_answer,
            evidence=evidence,
            query=self.question,
            parts=record.parts
            if (record.parts[1:] or any(it.needs_run for it in record.parts)) and not self.brief
            else [],
            shares_the_question=record.siblings > 1,
            example=self.brief and _first_id(evidence),  # small models forget what came first
            language=record.response_language,
        )

    def _results(self, past: Round, code: CodeBlocks) -> Message:
        results = _outcomes(past.actions, code, min(self.allowance.round_bytes, int(self.room * ROUND_SHARE)))
        is_noted = any(goal.state != "open" or not goal.id for goal in past.goals)  # else the list of parts says it all
        still_open = [goal.part for goal in past.goals if goal.state == "open" and is_noted]
        number, rounds = past.number - self.rounds_before, rounds_of(self.record) - self.rounds_before
        text = render("round", results=results, number=number, rounds=rounds, open=first_lines(still_open, 300))
        return Message("user", text)

    def _notes(self) -> str:
        record, known, budget = self.record, self.record.by_id(), int(self.room * NOTES_SHARE)
        rounds = record.action_rounds[: record.condensed]
        goals = reversed(rounds[-1].goals)
        findings = first_lines((f"- {goal.part} ({goal.state}): {goal.finding}" for goal in goals), int(budget * 0.7))
        budget -= size("\n".join(findings))
        actions = [action for past in reversed(rounds) for action in past.actions if action.name != "plan"]
        read = dict.fromkeys(passage.chunk_id for action in actions for passage in action.passages if passage.spans)
        seen = first_lines((f"[{at}] {place(known[at])}" for at in read if known[at].shown), int(budget * 0.6))
        done = first_lines((describe(action, 100) for action in actions), budget - size("\n".join(seen)))
        return render(
            "notes",
            number=record.condensed,
            findings="\n".join(findings[::-1]),
            seen="\n".join(seen),
            done="\n".join(done),
        )


def _with_packages(read: dict[str, Any], examples: Sequence[str]) -> dict[str, Any]:
    return read | {
        "description": f"{read['description']} Or what it calls in a library: {one_line(', '.join(examples))}"
    }


def _with_root(tool: dict[str, Any], roots: Sequence[str]) -> dict[str, Any]:
    root = {
        "type": "string",
        "description": f"To look in another repository: {', '.join(Path(it).name for it in roots)}",
    }
    parameters = tool["parameters"] | {"properties": tool["parameters"]["properties"] | {"root": root}}
    return tool if tool["name"] == "plan" else tool | {"parameters": parameters}


def _demand(actions: Sequence[Action], record: Record) -> int:
    code = CodeBlocks(record.by_id())
    return sum(size(action.result) + 100 + code.demand(action.passages) for action in actions)


def _outcomes(actions: Sequence[Action], code: CodeBlocks, budget: int) -> str:
    """What came of each action. They share the budget."""
    actions = [action for action in actions if action.result or action.passages]
    titles = [f"# {describe(action, 100)}" for action in actions]
    demands = [size(action.result) + code.demand(action.passages, requested=_is_read(action)) for action in actions]
    left, blocks = max(0, budget - size("\n".join(titles))), []
    # A read was asked for by name, so it has a share for each thing that it names.
    weights = [
        max(1, len({it.chunk_id for it in action.passages if it.spans})) if _is_read(action) else 1
        for action in actions
    ]
    pieces = shares(
        [-(-demand // weight) for demand, weight in zip(demands, weights, strict=True) for _ in range(weight)], left
    )
    for title, action, weight in zip(titles, actions, weights, strict=True):
        share, pieces = sum(pieces[:weight]), pieces[weight:]
        said = _clipped(action.result, share)
        blocks += [title, said, code.write(action.passages, share - size(said), requested=_is_read(action))]
    return "\n".join(block for block in blocks if block)


def _first_id(evidence: str) -> str:
    found = re.search(r"^\[([0-9]+)\]", evidence, re.MULTILINE)
    return found[1] if found else ""


def _without_middle(text: str, budget: int) -> str:
    """A report begins with what is wrong and ends with the error, so its middle is missed least."""
    if size(text) <= budget:
        return text
    data, half = text.encode(), max(budget // 2 - 30, 100)
    return f"{data[:half].decode(errors='ignore')}\n(its middle is left out)\n{data[-half:].decode(errors='ignore')}"


def _is_read(action: Action) -> bool:
    return SYNONYMS.get(action.name, action.name) == "read"


def whole(item: Evidence) -> Passage:
    return Passage(item.chunk_id, ((item.start_line, item.end_line),))


def _asked(actions: Sequence[Action], budget: int) -> str:
    """The model's turn, as text. Unlike a tool call, every provider takes it back, on resuming with another too."""
    calls = (json.dumps({"name": action.name, "arguments": action.arguments}, ensure_ascii=False) for action in actions)
    return f'{{"actions": [{", ".join(first_lines(calls, budget))}]}}'


def _clipped(text: str, budget: int) -> str:
    if size(text) <= budget:
        return text
    return text.encode()[: max(0, budget - 4)].decode(errors="ignore") + "…"


def _size(messages: Sequence[Message]) -> int:
    return sum(size(message.content) + 15 for message in messages)

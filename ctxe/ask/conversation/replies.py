"""Reading a model's reply: actions, an answer, or neither. It accepts what small models write, and never raises."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ctxe.ask.conversation.templates import TOOLS
from ctxe.records.citations import cited_ids
from ctxe.records.record import Action

UNREADABLE = "unreadable"
MOST_OBJECTS = 64  # places where JSON is looked for, which bounds the work on a reply full of brackets

MOST_FACETS, LONGEST_FACET_WORDS = 6, 14

_LIST_MARK = re.compile(r"^\s*(?:[-*•]|[0-9]{1,2}[.)])\s+", re.MULTILINE)
_STRING = re.compile(r'"([^"]*)"\s*(:?)')
_SEARCH_LINE = re.compile(r"^\W*(grep|uses):[ \t]*(\S.*)$", re.MULTILINE | re.IGNORECASE)
_TAG = r"(?:think|thinking|reasoning)"
# Only at the start: an answer about this very code may mention the tags.
_THOUGHT = re.compile(rf"\A\s*<({_TAG})>.*?(?:</\1>|\Z)|\A[^`]*?</{_TAG}>", re.DOTALL | re.IGNORECASE)
_WRAPPED = re.compile(r"\A(`{3,})(?:markdown|md|text|json)?[ \t]*\n(.*)\n\1\Z", re.DOTALL)
# Small models copy the evidence back. Its headers would pass for citations.
_ECHO = re.compile(r"^\[[0-9]+\] \S+:[0-9]+-[0-9]+.*(?:\n[0-9]*\|.*)+\n?(?:\[[^\n]*\Z)?", re.MULTILINE)
_ATTEMPT = re.compile(r'\A(?:```\w*\s*)?(?:\[\s*)?\{|<tool_call>|\{\s*"(?:actions|tool_calls)"\s*:')


@dataclass(frozen=True)
class Turn:
    actions: tuple[Action, ...] = ()
    answer: str = ""


def read_reply(text: str, calls: Sequence[tuple[str, str]] = ()) -> Turn:
    text = unwrapped(text)
    if calls:
        return Turn(tuple(_action(name, arguments) for name, arguments in calls), text)
    actions: list[Action] = []
    prose = text
    for start, end, value in _json_values(text):
        if isinstance(value, dict) and isinstance(value.get("answer"), str) and (start, end) == (0, len(text)):
            return Turn(tuple(_actions_in(value)), _clean(value["answer"]).strip())
        if found := list(_actions_in(value)):
            actions += found
            prose = prose.replace(text[start:end], "")
    # An answer may quote JSON that looks like an action. Its citations give it away.
    if cited_ids(prose) and not (actions and text.rstrip("`\n ").endswith(("]}", "</tool_call>"))):
        return Turn(answer=text) if not text.startswith("{") else _unreadable()
    if actions:
        return Turn(tuple(actions))
    return _unreadable() if _ATTEMPT.search(text) or not text else Turn(answer=text)


def read_facets(text: str, calls: Sequence[tuple[str, str]] = ()) -> list[str]:
    """The searches of a plan: lines, a JSON list, or search actions. Prose gives none."""
    text = unwrapped(text)
    written: list[Any] = [
        action.arguments.get("query") for action in read_reply(text, calls).actions if not action.failed
    ]
    if not written:
        is_json = text.startswith(("[", "{"))
        written = [value for value, colon in _STRING.findall(text) if not colon] if is_json else text.splitlines()
    facets = [_LIST_MARK.sub("", line).strip(' `"') for line in written if isinstance(line, str)]
    usable = [facet for facet in facets if 0 < len(facet.split()) <= LONGEST_FACET_WORDS and not facet.endswith(":")]
    return [facet[:200] for facet in dict.fromkeys(usable)][:MOST_FACETS]


def read_choice(text: str, calls: Sequence[tuple[str, str]] = ()) -> tuple[list[int], list[Action]]:
    """The numbers that were chosen from a menu, and the searches that were asked for beside them."""
    text = unwrapped(text)
    asked = [action for action in read_reply(text, calls).actions if not action.failed]
    if asked:
        text = " ".join(str(action.arguments) for action in asked if action.name == "read")
    searches = [action for action in asked if action.name not in ("read", "plan")]
    for verb, written in _SEARCH_LINE.findall(text):
        if verb.lower() == "grep":
            searches.append(Action("grep", {"pattern": written.strip("` ")}))
        else:
            searches.append(Action("trace", {"relation": "uses", "symbol": written.strip("` ")}))
    numbers = re.findall(r"(?<![\w.])[0-9]{1,18}\b", _LIST_MARK.sub("", _SEARCH_LINE.sub("", text)))
    return list(dict.fromkeys(map(int, numbers))), searches


def _unreadable() -> Turn:
    problem = (
        "Your reply was empty, a copy of the code, or not valid JSON. Send well-formed actions, or the answer in prose."
    )
    return Turn((Action(UNREADABLE, {}, problem, failed=True),))


def unwrapped(text: str) -> str:
    text = _ECHO.sub("", _THOUGHT.sub("", _clean(text)).strip()).strip()
    wrapped = _WRAPPED.match(text)
    # A reply that begins with one code block and ends with another is not wrapped.
    return wrapped[2].strip() if wrapped and not re.match(r"[^`]*\n```\s*\n", wrapped[2]) else text


def _json_values(text: str) -> Iterator[tuple[int, int, Any]]:
    decoder, done = json.JSONDecoder(strict=False), 0
    for match in list(re.finditer(r'\{\s*"|\[\s*\{', text))[:MOST_OBJECTS]:
        if match.start() >= done:
            try:
                value, done = decoder.raw_decode(text, match.start())
            except (ValueError, RecursionError):
                continue
            yield match.start(), done, value


def _actions_in(value: Any, depth: int = 0) -> Iterator[Action]:
    if depth > 4:
        return
    if isinstance(value, list):
        for item in value:
            yield from _actions_in(item, depth + 1)
    elif isinstance(value, dict):
        for key in ("actions", "tool_calls", "function"):
            if isinstance(value.get(key), list | dict):
                yield from _actions_in(value[key], depth + 1)
                return
        naming = next((key for key in ("name", "action", "tool") if isinstance(value.get(key), str)), None)
        holding = next((key for key in ("arguments", "parameters", "args", "input") if key in value), None)
        if naming and (holding or value[naming] in TOOLS):
            beside = {key: item for key, item in value.items() if key != naming}
            yield _action(value[naming], value[holding] if holding else beside)


def _action(name: str, arguments: Any) -> Action:
    name = _clean(name)[:40]
    try:
        given = json.loads(arguments or "{}", strict=False) if isinstance(arguments, str) else arguments
        # The round trip leaves only what a record can hold.
        given = json.loads(
            _clean(json.dumps(given, ensure_ascii=False, allow_nan=False)), parse_int=str, parse_float=str
        )
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict) or _depth(given) > 4:
        return Action(name, {}, "The arguments are not a valid JSON object.", failed=True)
    return Action(name, given)


def _depth(value: Any, limit: int = 6) -> int:
    if not limit or not isinstance(value, dict | list):
        return 0
    return 1 + max(
        (_depth(item, limit - 1) for item in (value.values() if isinstance(value, dict) else value)), default=0
    )


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode()

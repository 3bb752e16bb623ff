"""The reading guide: how an Ask ends when there is no model."""

import re

from msgspec.structs import replace

from ctxe.ask.conversation.code_blocks import describe, place
from ctxe.ask.lookups import places
from ctxe.ask.scout import Scouted
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.bridges import line_scores
from ctxe.query.packing import shares, size
from ctxe.query.questions import asks_for_every_place
from ctxe.query.spans import runs
from ctxe.query.windows import window
from ctxe.records.citations import cited_ids
from ctxe.records.record import Action, Evidence, Record
from ctxe.terminal import one_line
from ctxe.workspace import Workspace

ENTRIES, ENTRIES_WITH_CODE, WEAK_ENTRIES = 10, 5, 3
CODE_BYTES = 4500
LISTED_PLACES, BRIEFED_PLACES, BRIEFED_BYTES = 15, 6, 1200
HEADING = (
    "**Reading guide, not an answer.** No model is set up, so nothing has read this code. "
    "Write the answer from it, citing [path:30-58], and send that as `draft` to have it checked. "
    "Or run `ctxe login` to get answers."
)


def write_guide(record: Record, scouted: Scouted, workspace: Workspace, settings: Settings) -> None:
    """The definitions to read, likeliest first, with the code of the first few."""
    definitions: dict[tuple[str, str | int], list[Evidence]] = {}
    for item in (item for item in record.ranked()[0] if not item.origin):
        definitions.setdefault((item.path, item.symbol or item.chunk_id), []).append(item)
    entries = list(definitions.values())[: WEAK_ENTRIES if scouted.weak else ENTRIES]
    blocks = [HEADING, *_caution(record, scouted)]
    demands = [sum(size(item.content) for item in parts) for parts in entries[:ENTRIES_WITH_CODE]]
    budgets = [] if scouted.weak else shares(demands, CODE_BYTES)
    for at, parts in enumerate(entries):
        blocks.append(_entry(at + 1, parts))
        if at < len(budgets):
            blocks.append(_code_block(parts, scouted.worth, budgets[at]))
    if asks_for_every_place(record.query):
        named = [lead.chunk.symbol for lead in scouted.leads if lead.is_asked_for and scouted.names_its_code]
        with open_index(workspace, settings, graph=True) as index:
            blocks.append(_places(index, named[0] if named else ""))
    blocks += [block for action in record.briefing for block in _briefed(action, record, scouted)]
    record.answer = "\n\n".join(blocks)
    record.cited = cited_ids(record.answer)
    record.evidence = [replace(item, direct=item.direct or item.chunk_id in record.cited) for item in record.evidence]


def _briefed(action: Action, record: Record, scouted: Scouted) -> list[str]:
    """A part of the briefing: what it says, its places, and the code of the first if that is from outside."""
    known = record.by_id()
    items = [known[passage.chunk_id] for passage in action.passages[:BRIEFED_PLACES]]
    lines = [f"- {_plain(line.removeprefix('|'))}" for line in action.result.split("\n") if line]
    for item in items:
        name = (
            _code(item.content.split("\n")[1][:100])
            if item.kind == "commit" and "\n" in item.content
            else _code(place(item))
        )
        lines.append(f"- {name} [{item.chunk_id}]")
    if len(action.passages) > len(items):
        lines.append(f"- and {len(action.passages) - len(items)} more, in the related evidence")
    code = [
        _code_block([item], scouted.worth, BRIEFED_BYTES) for item in items[:1] if item.origin and item.kind != "commit"
    ]
    return [f"**{_plain(describe(action, 100))}**", "\n".join(lines), *code] if lines else []


def _caution(record: Record, scouted: Scouted) -> list[str]:
    if not record.evidence:
        return ["Nothing in the index matches the question. Try the code's own words, or a wider workspace."]
    advice = "Ask again with `facets`: a few words that the code probably uses, for each part of the question."
    if scouted.weak:
        return [
            f"**The match is weak:** little of the question is in this code, so these may be beside the point. {advice}"
        ]
    if not record.facets and not scouted.names_its_code and len(scouted.leads) > 10 * ENTRIES:
        return [f"The question names no code, so this may miss some of it. {advice}"]
    return []


def _entry(number: int, parts: list[Evidence]) -> str:
    in_order = sorted(parts, key=lambda item: item.start_line)
    first = in_order[0]
    name = f"{_code(first.symbol)} in " if first.symbol else ""
    where = _code(f"{first.path}:{first.start_line}-{in_order[-1].end_line}")
    why = _plain(parts[0].reason)
    return f"{number}. {name}{where} {''.join(f'[{item.chunk_id}]' for item in in_order)}: {why}"


def _code_block(parts: list[Evidence], worth: dict[str, float], budget: int) -> str:
    numbered = (pair for item in parts for pair in enumerate(item.content.split("\n"), item.start_line))
    lines = {number: one_line(text.expandtabs(4).rstrip(), 160) for number, text in sorted(numbered)}
    name = parts[0].symbol.rpartition(".")[2]
    signature_line = next((number for number, text in lines.items() if name in text), min(lines))
    kept = window(
        lines, dict(zip(lines, line_scores(list(lines.values()), worth), strict=True)), signature_line, budget
    )
    indent = min((len(lines[at]) - len(lines[at].lstrip()) for at in kept if lines[at]), default=0)
    pieces = ["\n".join(f"{at} {lines[at][indent:]}" for at in range(first, last + 1)) for first, last in runs(kept)]
    code = "\n...\n".join(pieces) + ("" if max(lines) in kept else "\n...")
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{parts[0].language}\n{code}\n{fence}"


def _places(index: Index, operation: str) -> str:
    if not operation:
        return (
            "This is not a list of all the places. To get one, ask again with the name of the function, field or "
            "setting that they have in common."
        )
    found = places.find(index, operation)
    listed = [f"- {_code(f'{it.span.path}:{it.span.start_line}')} {it.how}" for it in found.shipping[:LISTED_PLACES]]
    return "\n".join([one_line(found.completeness(LISTED_PLACES)), *listed])


def _plain(text: str) -> str:
    """The repository's words must not pass for a citation."""
    return re.sub(r"\[(?=[ #0-9])", "(", one_line(text))


def _code(text: str) -> str:
    return "`" + one_line(text, 200).replace("`", "'") + "`"

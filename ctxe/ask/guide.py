"""The reading guide: how an Ask ends when there is no model.

Its reader is as a rule an agent that pays for it again on every later turn. So it is the needed code itself, each path
said once, and then the names of what else there is.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ctxe.ask.attachments import WRITERS
from ctxe.ask.briefing import CHANGES
from ctxe.ask.companions import COMPANION_BYTES, companions
from ctxe.ask.conversation.code_blocks import describe, place
from ctxe.ask.lookups import places
from ctxe.ask.lookups.attached import repeats_in
from ctxe.ask.menu import Entry, Menu
from ctxe.ask.scout import Scouted
from ctxe.ask.tour import OVERVIEW
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.query.bridges import line_scores
from ctxe.query.definitions import CHANGED, HANDLES_A_URL, IN_A_TRACE, NAMED, SHOWS_A_TEXT, WRITES
from ctxe.query.packing import compact, first_lines, is_slight, shares, size
from ctxe.query.questions import asks_for_every_place
from ctxe.query.windows import window
from ctxe.records.citations import cited_ids
from ctxe.records.evidence import Collector
from ctxe.records.record import ATTACHMENT, Action, Evidence, Passage, Record
from ctxe.roots.workspace import Workspace
from ctxe.system.terminal import one_line

# With facets, the guide fills a reply of the default size. Without, too much of it would be beside the point.
CODE_BYTES, CODE_BYTES_UNAIMED = 12_800, 5000
MENU_BYTES = 1500
MENU_ENTRIES, WEAK_ENTRIES = 30, 3
LISTED_PLACES, BRIEFED_PLACES, BRIEFED_BYTES = 15, 6, 1200
DIFF_BYTES, SMALLEST_DIFF = 6000, 250
LONGEST_LINE = 200
HEADING = (
    "**Reading guide, not an answer:** no model is set up (`ctxe login`). Answer from this code, which has no closing "
    "braces. Cite it as [path:30-58], and send that as `draft` to have it checked."
)
_TELLING_REASONS = (IN_A_TRACE, NAMED, HANDLES_A_URL, SHOWS_A_TEXT, CHANGED, WRITES)


def write_guide(record: Record, scouted: Scouted, workspace: Workspace, settings: Settings) -> None:
    attached, statements, beyond = _from_the_briefing(record, scouted)
    found = Collector(record.evidence)
    with open_index(workspace, settings, graph=True) as index:
        found.read_from(index)
        if asks_for_every_place(record.query):
            named = [lead.chunk.symbol for lead in scouted.leads if lead.is_asked_for and scouted.names_its_code]
            beyond.insert(0, _places(index, named[0] if named else ""))
        budget = CODE_BYTES if record.facets else CODE_BYTES_UNAIMED
        budget = 0 if scouted.weak else max(budget - sum(map(size, [*beyond, *attached])), budget // 2)
        menu = Menu(index, scouted.leads, scouted.worth)
        chosen, passages = menu.likeliest(index, found, budget)
        passages += statements
        passages += companions(index, found, passages, COMPANION_BYTES)
        reasons = {lead.chunk.id: lead.reason for lead in scouted.leads if lead.reason.startswith(_TELLING_REASONS)}
        files = _files(index, passages, found.evidence, reasons)
    rest = [entry for key, entry in menu.entries.items() if key not in chosen]
    others = _menu(rest[: WEAK_ENTRIES if scouted.weak else MENU_ENTRIES], found.evidence, with_ids=not passages)
    leads_with_more = record.base or any(action.name == OVERVIEW for action in record.briefing)
    body = [*beyond, *files, others] if leads_with_more else [*files, others, *beyond]
    record.answer = gate.words("\n\n".join(filter(None, [HEADING, *_caution(record, scouted), *attached, *body])))
    record.cited = cited_ids(record.answer)
    central = {item.chunk_id for item in record.evidence if item.direct} | set(record.cited)
    record.evidence = [replace(item, direct=item.chunk_id in central) for item in found.evidence.values()]


def _from_the_briefing(record: Record, scouted: Scouted) -> tuple[list[str], list[Passage], list[str]]:
    """The attachments, the statements that wrote their lines, and the rest."""
    attached, statements, rest = list[str](), list[Passage](), list[str]()
    for action in record.briefing:
        if action.name == ATTACHMENT:
            attached.append(_attachment(action, record))
        elif action.name == WRITERS:
            statements += action.passages
        else:
            rest += _briefed(action, record, scouted)
    return attached, statements, rest


def _files(
    index: Index, passages: Sequence[Passage], known: Mapping[int, Evidence], reasons: Mapping[int, str]
) -> list[str]:
    """A heading and a block of code for each file, the likeliest first."""
    lines: dict[str, dict[int, str]] = defaultdict(dict)
    items: dict[str, list[Evidence]] = defaultdict(list)
    for passage in (passage for passage in passages if passage.spans):
        item = known[passage.chunk_id]
        source = dict(enumerate(item.content.split("\n"), item.start_line))
        lines[item.path] |= {at: source[at] for first, last in passage.spans for at in range(first, last + 1)}
        items[item.path].append(item)
    blocks = []
    for path, own in items.items():
        ids = "".join(dict.fromkeys(f"[{item.chunk_id}]" for item in own))
        why = "; ".join(dict.fromkeys(f"{it.symbol}: {reasons[it.chunk_id]}" for it in own if it.chunk_id in reasons))
        first, last = min(lines[path]), max(lines[path])
        lines[path] |= {at: "" for at, text in enumerate(index.lines(path)[first:last], first + 1) if not text.strip()}
        ends_early = any(it.start_line <= last < it.end_line for it in own if it.kind != "code")
        blocks.append(
            f"{_code(path)} {ids} {_plain(why)}".rstrip() + f"\n{_fenced(lines[path], own[0].language, ends_early)}"
        )
    return blocks


def _fenced(lines: Mapping[int, str], language: str, ends_early: bool, longest: int = LONGEST_LINE) -> str:
    """Numbered lines, less those that are blank or only close a block. Three dots stand for code that is left out."""
    written, texts = list[str](), compact(lines)
    for number in sorted(lines):
        if written and number - 1 not in lines and written[-1] != "...":
            written.append("...")
        if not is_slight(texts[number]):
            written.append(f"{number} {one_line(texts[number], longest)}")
    code = "\n".join([*written, *(["..."] if ends_early else [])])
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def _menu(entries: Sequence[Entry], known: Mapping[int, Evidence], *, with_ids: bool) -> str:
    by_path: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        name = entry.chunk.symbol if entry.span.symbol else f"{entry.span.start_line}-{entry.span.end_line}"
        cited = f" [{entry.chunk.id}]" if with_ids and entry.chunk.id in known else ""
        by_path[entry.span.path].append(_plain(name) + cited)
    listed = first_lines((f"- {_plain(path)}: {', '.join(names)}" for path, names in by_path.items()), MENU_BYTES)
    return "\n".join(["Not shown, and to be read as path:Name:", *listed]) if listed else ""


def _briefed(action: Action, record: Record, scouted: Scouted) -> list[str]:
    """A part of the briefing: what it says, its places, and the code of the first if that is from outside."""
    known = record.by_id()
    if action.name == CHANGES and action.passages:
        return _diffs(action, known, scouted.worth)
    if action.name == OVERVIEW:
        return [re.sub(r"(?m)^\|", "", action.result)]
    items = [known[passage.chunk_id] for passage in action.passages[:BRIEFED_PLACES]]
    lines = [f"- {_plain(line.removeprefix('|'))}" for line in action.result.split("\n") if line]
    for item in items:
        is_a_commit = item.kind == "commit" and "\n" in item.content
        name = _code(item.content.split("\n")[1][:100] if is_a_commit else place(item))
        lines.append(f"- {name} [{item.chunk_id}]")
    if len(action.passages) > len(items):
        lines.append(f"- and {len(action.passages) - len(items)} more, in the related evidence")
    code = [_window(it, scouted.worth, BRIEFED_BYTES) for it in items[:1] if it.origin and it.kind != "commit"]
    return [f"**{_plain(describe(action, 100))}**", "\n".join(lines), *code] if lines else []


def _diffs(action: Action, known: Mapping[int, Evidence], worth: Mapping[str, float]) -> list[str]:
    """Every file's first hunks. They share the room, and the files that get too little of it are only named."""
    firsts = [item for passage in action.passages if (item := known[passage.chunk_id]).start_line == 1]
    shown = firsts[: DIFF_BYTES // SMALLEST_DIFF]
    budgets = shares([size(item.content) for item in shown], DIFF_BYTES)
    blocks = [
        f"{_code(it.path)} [{it.chunk_id}] {_plain(it.symbol)}\n{_window(it, worth, room)}"
        for it, room in zip(shown, budgets, strict=True)
    ]
    summaries = (f"- {_plain(line.removeprefix('|'))}" for line in action.result.split("\n"))
    return [f"**{_plain(describe(action, 100))}**", "\n".join(summaries), *blocks]


def _attachment(action: Action, record: Record) -> str:
    known, name = record.by_id(), action.arguments["name"]
    lines: dict[int, str] = {}
    for passage in action.passages:
        item = known[passage.chunk_id]
        source, counts = dict(enumerate(item.content.split("\n"), item.start_line)), repeats_in(item.symbol)
        for at in (at for first, last in passage.spans for at in range(first, last + 1)):
            lines[at] = f"×{counts[at]} {source[at]}" if at in counts else source[at]
    ids = "".join(f"[{passage.chunk_id}]" for passage in action.passages)
    return f"Attached {_code(name)} {ids} {action.result}\n{_fenced(lines, 'text', False, longest=2 * LONGEST_LINE)}"


def _window(item: Evidence, worth: Mapping[str, float], budget: int) -> str:
    lines = dict(enumerate(item.content.split("\n"), item.start_line))
    name = item.symbol.rpartition(".")[2]
    signature_line = next((number for number, text in lines.items() if name in text), item.start_line)
    scores = dict(zip(lines, line_scores(list(lines.values()), worth), strict=True))
    scores |= {at: 1 + score for at, score in scores.items() if item.kind == "diff" and lines[at][:1] in ("+", "-")}
    kept = window(lines, scores, signature_line, budget)
    return _fenced({number: lines[number] for number in kept}, item.language, item.end_line not in kept)


def _caution(record: Record, scouted: Scouted) -> list[str]:
    if not record.evidence:
        return ["Nothing in the index matches the question. Try the code's own words, or a wider workspace."]
    advice = "Ask again with `facets`: a few words that the code probably uses, for each part of the question."
    if scouted.weak:
        return [
            f"**The match is weak:** little of the question is in this code, so these may be beside the point. {advice}"
        ]
    if not record.facets and not scouted.names_its_code and len(scouted.leads) > 100:
        return [f"The question names no code, so this may miss some of it. {advice}"]
    return []


def _places(index: Index, operation: str) -> str:
    if not operation:
        return "This is not a list of all the places. For that, find the references of a name that they have in common."
    found = places.find(index, operation)
    listed = [f"- {_code(f'{it.span.path}:{it.span.start_line}')} {it.how}" for it in found.shipping[:LISTED_PLACES]]
    return "\n".join([one_line(found.completeness(LISTED_PLACES)), *listed])


def _plain(text: str) -> str:
    """The repository's words must not pass for a citation."""
    return re.sub(r"\[(?=[ #0-9])", "(", one_line(text))


def _code(text: str) -> str:
    return "`" + one_line(text, 200).replace("`", "'") + "`"

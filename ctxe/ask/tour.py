"""A question about the whole repository has no words to search for, so its Ask starts from the overview."""

from ctxe.indexing.view import Index
from ctxe.overview.items import Item
from ctxe.overview.summary import LIMITS, TITLES, overview_of
from ctxe.query.definitions import Lead
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Passage
from ctxe.store.rows import Chunk
from ctxe.system.terminal import one_line

OVERVIEW = "overview"
LISTED = {"parts": 12, "stores": 10, "services": 10, "jobs": 8, "routes": 8}
LISTED_OF_OTHERS = 4
READ_WHOLE = ("about", "programs")


def tour(index: Index, found: Collector) -> tuple[list[Lead], Action]:
    """The code that starts the programs, and the overview with each item's line to cite."""
    overview, lines, passages, first = overview_of(index), list[str](), list[Passage](), list[Chunk]()
    for key, items in overview.sections.items():
        shown = items[: LISTED.get(key, LISTED_OF_OTHERS)]
        lines += [f"|{TITLES[key]}" + (f" ({len(shown)} of {len(items)})" if items != shown else "") + ":"] * bool(
            items
        )
        for item in shown:
            chunks = index.chunks_of(item.path, item.line, item.line)[:1]
            first += [chunk for chunk in chunks if key in READ_WHOLE and not chunk.path.endswith((".json", ".toml"))]
            passages += [
                found.lines(chunk, [item.line], f"{TITLES[key]}: {item.name}", direct=True) for chunk in chunks
            ]
            lines.append(_line(item, overview.uses.get(item.name, []), "".join(f" [{it.id}]" for it in chunks)))
    leads = [Lead(chunk, 1 / len(first), "where it starts", is_asked_for=True) for chunk in dict.fromkeys(first)]
    return leads, Action(OVERVIEW, {}, "\n".join([*lines, LIMITS]), tuple(passages))


def _line(item: Item, uses: list[str], citation: str) -> str:
    said = one_line(str(item) + (f", uses {', '.join(uses)}" if uses else ""))
    return f"|- {said.replace('[', '(').replace(']', ')')}{citation}"

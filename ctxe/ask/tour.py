"""A question about the whole repository, or about a folder, has no words to search for. The graph gives its start."""

import re
from collections import Counter

from ctxe.indexing.view import Index
from ctxe.overview.items import Item, is_product
from ctxe.overview.summary import LIMITS, TITLES, overview_of
from ctxe.query.definitions import Lead
from ctxe.query.files import folder_listing
from ctxe.query.questions import is_report
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Passage
from ctxe.store.rows import Chunk
from ctxe.system.terminal import one_line

OVERVIEW = "overview"
LISTED = {"parts": 12, "stores": 10, "services": 10, "jobs": 8, "routes": 8}
LISTED_OF_OTHERS = 4
MOST_FOLDERS, MOST_FILES, MOST_DEFINITIONS = 4, 2000, 30
FOLDER_BELIEF = 6.0  # beside the question's own 1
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


def listings(index: Index, question: str) -> list[Action]:
    """What is in each folder that the question names."""
    return [Action("read", {"targets": [f"{it}/"]}, folder_listing(index, it)) for it in _folders(index, question)]


def _folders(index: Index, question: str) -> list[str]:
    written = re.findall(r"(?<![\w./:-])((?:[\w.@-]+/)+)(?![\w*{<])", "" if is_report(question) else question)
    folders = dict.fromkeys(folder.rstrip("/") for folder in written)
    return [folder for folder in folders if folder not in index.files and index.files_under(folder)][:MOST_FOLDERS]


def of_named_folders(index: Index, question: str) -> dict[Chunk, float]:
    """The most used definitions of each file in the folders that the question names, each with its belief."""
    paths = [path for it in _folders(index, question) for path in index.files_under(it) if is_product(index, path)]
    if not paths:
        return {}
    uses, taken, chosen = index.graph.incoming(paths), Counter[str](), []
    symbols = (it for it in index.graph.in_files(*paths[:MOST_FILES]) if not it.parent and it.kind != "key")
    for symbol in sorted(symbols, key=lambda it: (-uses.get((it.path, it.qualified), 0), it.line - it.end_line)):
        taken[symbol.path] += 1
        chosen += [(taken[symbol.path], symbol)]
    chosen.sort(key=lambda it: it[0])  # each file's first, before any file's second
    chunks = [chunk for _, it in chosen[:MOST_DEFINITIONS] for chunk in index.chunks_of(it.path, it.line, it.line)]
    return dict.fromkeys(chunks, FOLDER_BELIEF / max(len(chunks), 1))


def _line(item: Item, uses: list[str], citation: str) -> str:
    said = one_line(str(item) + (f", uses {', '.join(uses)}" if uses else ""))
    return f"|- {said.replace('[', '(').replace(']', ')')}{citation}"

"""The overview: its sections, and their text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxe.analysis.overview import Module, homes, modules
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.overview import programs, services, ways_in, working
from ctxe.overview.about import about
from ctxe.overview.items import Item, is_product
from ctxe.query.diagrams import mermaid_text
from ctxe.store.rows import File
from ctxe.syntax import resources
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.system.terminal import one_line

MOST_PARTS, SMALLEST_PART = 12, 0.01  # as a share of the product's lines
LARGEST_PACKAGE = 20_000  # lines
TITLES = {
    "about": "What it says it is",
    "programs": "Programs",
    "deployment": "How they are started",
    "parts": "Main parts",
    "routes": "Routes",
    "jobs": "Jobs",
    "events": "Events",
    "stores": "Stores",
    "services": "Outside services",
    "settings": "Settings",
    "tests": "Running the tests",
}
_MANIFEST = re.compile(
    r"/(?:package\.json|Cargo\.toml|go\.mod|pyproject\.toml|pom\.xml|build\.gradle(?:\.kts)?|.+\.csproj)$"
)
LIMITS = "It comes from the index, by common frameworks and libraries, so what is wired in another way is missing."


@dataclass(frozen=True)
class Overview:
    sections: dict[str, list[Item]]  # by the keys of TITLES
    uses: dict[str, list[str]]  # for each main part, the others that it leans on most

    def diagram(self) -> str:
        names = {part: f"p{at}" for at, part in enumerate(self.uses)}
        boxes = (f'  {name}["{mermaid_text(part)}"]' for part, name in names.items())
        arrows = (f"  {names[part]} --> {names[other]}" for part, others in self.uses.items() for other in others)
        return "\n".join(["```mermaid", "flowchart LR", *boxes, *arrows, "```"])

    def blocks(self, most: int) -> Iterator[str]:
        """As Markdown, with so many items of each section."""
        for key, items in self.sections.items():
            if items:
                more = [f"- and {len(items) - most} more"] if items[most:] else []
                yield "\n".join([f"## {TITLES[key]}", *(f"- {one_line(str(item))}" for item in items[:most]), *more])
            if key == "parts" and any(self.uses.values()):
                yield self.diagram()
        empty = [TITLES[key].lower() for key in ("programs", "routes", "jobs", "stores") if not self.sections[key]]
        yield (f"None found: {', '.join(empty)}. " if empty else "") + LIMITS


def overview_of(index: Index) -> Overview:
    code = _code(index)
    least = SMALLEST_PART * sum(file.lines for file in code.values())
    packages = _packages(index, code)
    parts = [part for part in modules(index, code, packages) if part.lines >= least][:MOST_PARTS]
    stores, outside = services.stores_and_services(index)
    sections = {
        "about": about(index),
        "programs": programs.programs(index),
        "deployment": programs.deployment(index),
        "parts": _described(index, parts, homes(code, packages)),
        "routes": ways_in.routes(index),
        "jobs": ways_in.jobs(index),
        "events": ways_in.events(index),
        "stores": stores,
        "services": outside,
        "settings": working.settings(index),
        "tests": working.tests(index),
    }
    names = {part.path for part in parts}
    return Overview(sections, {part.path: [other for other in part.uses if other in names] for part in parts})


def _code(index: Index) -> dict[str, File]:
    code = {path: file for path, file in index.files.items() if file.language in GRAMMARS}
    own = {path for path in code if is_product(index, path) and resources.channel_of(path) != "translation"}
    own -= {path for path in own if re.search(r"(?:^|/)(?:public|static|assets)/|\.d\.ts$", path)}
    return {path: file for path, file in code.items() if path in own} or code


def _packages(index: Index, code: dict[str, File]) -> set[str]:
    """A folder with a manifest of its own is one part, unless it is large, or most of the code."""
    folders = {path.rpartition("/")[0] + "/" for path in index.files if _MANIFEST.search(path)}
    most = min(LARGEST_PACKAGE, sum(file.lines for file in code.values()) // 2)
    return {it for it in folders if sum(file.lines for path, file in code.items() if path.startswith(it)) <= most}


def _described(index: Index, parts: list[Module], home: dict[str, str]) -> list[Item]:
    """Each at the definition in it that most files use."""
    uses, found = index.graph.incoming(), []
    for part in parts:
        paths = {path for path, folder in home.items() if (folder or "./") == part.path}
        busiest = sorted(
            (key for key in uses if key[0] in paths and "." not in key[1]), key=lambda key: (-uses[key], key)
        )[:30]
        symbols = {(it.path, it.qualified): it for it in index.graph.in_files(*{path for path, _ in busiest})}
        central = [
            symbols[key] for key in busiest if key in symbols and symbols[key].kind in TYPE_KINDS | CALLABLE_KINDS
        ][:3]
        detail = f"{part.lines:,} lines" + (
            f", around {', '.join(dict.fromkeys(f'`{it.qualified}`' for it in central))}" if central else ""
        )
        place = (central[0].path, central[0].line) if central else (min(paths), 1)
        found.append(Item(part.path, detail, *place))
    return found

"""The questions whose answers make a wiki: one for each main part, and one for each main flow."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxe.indexing.view import Index
from ctxe.overview.summary import Overview
from ctxe.overview.ways_in import route_groups

PARTS, PROGRAMS, ROUTES = 6, 2, 5


@dataclass(frozen=True)
class Topic:
    section: str  # of the wiki's contents
    question: str
    facets: tuple[str, ...]


def topics_of(index: Index, overview: Overview) -> list[Topic]:
    """Their words hold no count or line, so the same questions come up again after an edit."""
    found = [*_flows(index, overview), *_parts(overview)]
    return list({topic.question: topic for topic in found}.values())


def _parts(overview: Overview) -> Iterator[Topic]:
    for part in overview.sections["parts"][:PARTS]:
        where = "at the top of the repository" if part.name == "./" else f"in {part.name}"
        central = part.detail.split("`")[1::2]
        question = f"What does the code {where} do, and what are its main pieces?"
        yield Topic("Parts", question, (*(f"{name} {part.name}" for name in central), part.name))


def _flows(index: Index, overview: Overview) -> Iterator[Topic]:
    sections = overview.sections
    facets: tuple[str, ...]
    # A file that is started by its name alone is a framework's.
    for program in [it for it in sections["programs"] if it.detail.startswith("`")][:PROGRAMS]:
        facets = (f"{program.path} {program.detail}", f"{program.name} start run serve")
        yield Topic("Flows", f"What happens when {program.name} starts?", facets)
    groups = route_groups(index)
    if groups:
        facets = ("authenticate request middleware", "login session token", "permission check access")
        yield Topic("Flows", "How is a request authenticated and authorised?", facets)
    for name, entries in list(groups.items())[:ROUTES]:
        writes = [it for it in entries if it.label.startswith("POST") or "create" in it.label.lower()]
        entry = min(writes or entries, key=lambda it: (len(it.label), it.label))
        handlers = [symbol.qualified for symbol in index.graph.symbols([entry.handler]).values()]
        question = (
            f"How is `{entry.label.removeprefix('ANY ')}` handled, from the request to what is stored or returned?"
        )
        yield Topic("Flows", question, (*handlers, f"{name} validate save"))
    if jobs := sections["jobs"]:
        names = tuple(dict.fromkeys(job.name for job in jobs))
        yield Topic("Flows", "What runs in the background, and what starts it?", (*names[:5], "schedule enqueue task"))
    if stores := sections["stores"]:
        facets = (*(f"{store.name} open connect" for store in stores[:3]), "database migrate schema")
        yield Topic("Flows", "Where is the data stored, and how is the store set up?", facets)
    if settings := sections["settings"]:
        yield Topic(
            "Flows", "How are the settings loaded?", (*(it.path for it in settings[:2]), "load config environment")
        )

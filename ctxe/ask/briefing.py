"""What the scout brings from beyond the index: the change from a base, and other roots.

Each part has the form of an action's outcome, and stands in the first prompt after the workspace's own code.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxe.analysis import impact
from ctxe.analysis.breakage import leftovers, problems, touched_symbols
from ctxe.analysis.omissions.missing import missing
from ctxe.ask.lookups import Found, history, roots
from ctxe.graph.rows import Reference, Symbol
from ctxe.graph.wiring.routes import best_for
from ctxe.indexing.view import Index
from ctxe.origins.branch import Branch, patch_of, summary_of
from ctxe.origins.history import History
from ctxe.query.definitions import Lead, Ranking
from ctxe.query.packing import first_lines, size, within
from ctxe.query.spans import Origin, Span
from ctxe.query.windows import with_conditions
from ctxe.records.evidence import Collector
from ctxe.records.record import SERVES, WORKING_TREE, Action, Passage, Record
from ctxe.records.staleness import file_digest
from ctxe.store.rows import Chunk
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.system.terminal import one_line

CHANGES = "changes"  # the part that holds the diffs
SUMMARY_BYTES, MOST_DIFFS, MOST_CALLERS, NAMED_TESTS, COMMITS = 2500, 150, 25, 8, 8
ROOT_BYTES, ROOT_NAMES = 6000, 12
SEARCHED_LEADS, MOST_ROUTES = 16, 4


@dataclass(frozen=True)
class Crossings:
    """Where the likeliest code here may meet another root."""

    requests: list[str]  # the URLs that it calls and no route here serves
    routes: list[str]  # the labels of the routes that it serves


def changed_chunks(index: Index, branch: Branch) -> list[Chunk]:
    """What the ranking starts from."""
    symbols = touched_symbols(index, branch.changes)[:MOST_DIFFS]
    return [chunk for it in symbols for chunk in index.chunks_of(it.path, it.line, it.line)]


def of_branch(index: Index, branch: Branch, found: Collector, base: str) -> list[Action]:
    origin = Origin("revision", f"{branch.base[:10]}{WORKING_TREE}")
    summaries = [one_line(f"|{change.path}: {summary_of(change)}") for change in branch.changes]
    words = first_lines(summaries, SUMMARY_BYTES)
    if len(words) < len(summaries):
        words.append(f"and {len(summaries) - len(words)} more files")
    if branch.unread:
        words.append(f"{branch.unread} more changed files are not indexed, or git lacks their old text.")
    diffs = []
    for change in branch.changes[:MOST_DIFFS]:
        patch, digest = patch_of(change), file_digest(index.workspace.root / change.path)
        diffs.append(history.diff_pieces(found, change.path, origin, patch.status, patch.hunks, digest))
    # Each file's first piece comes before any file's second.
    pieces = [*(own[0] for own in diffs), *(piece for own in diffs for piece in own[1:])]
    log = History(index).since(branch.base, COMMITS)
    messages = [history.commit_message(commit, found) for commit in log.commits]
    return [
        Action("findings of ctxe check", {}, _findings(index, branch)),
        Action(CHANGES, {"since": base}, "\n".join(words) or "Nothing has changed.", tuple(pieces)),
        Action("commits", {"since": base}, "\n".join(log.notices), tuple(messages)),
        _action("users of what changed", *_users(index, branch, found)),
    ]


def _findings(index: Index, branch: Branch) -> str:
    found = problems(index, branch.by_path)
    forgotten = missing(index, branch.by_path, frozenset(it.path for it in branch.by_path), {it.path for it in found})
    lines = [f"|problem: {it}" for it in found[:MOST_CALLERS]]
    lines += [f"|and {len(found) - MOST_CALLERS} more problems"] if found[MOST_CALLERS:] else []
    lines += [f"|probably forgotten: {it.path}:{it.line} {it.why}" for it in forgotten]
    return "\n".join(map(one_line, lines))


def _users(index: Index, branch: Branch, found: Collector) -> Found:
    gone = [site for change in branch.by_path for it in change.removed for site, _ in leftovers(index, change, it)]
    reach = impact.reach(index, touched_symbols(index, branch.changes), 1, gone)
    sites = [dependent.site for dependent in reach.dependents]
    words = [f"{len(sites)} definitions that did not change use it. The graph does not see every use: grep for more."]
    if reach.tests:
        words.append(one_line(f"Its tests: {', '.join(reach.tests[:NAMED_TESTS])}", 800))
    return "\n".join(words), _calling_lines(index, found, sites[:MOST_CALLERS], "uses what changed")


def _calling_lines(index: Index, found: Collector, sites: Sequence[Reference], reason: str) -> list[Passage]:
    passages = []
    for site in sites:
        for chunk in index.chunks_of(site.path, site.line, site.line):
            source = dict(enumerate(chunk.content.split("\n"), chunk.start_line))
            passages.append(found.lines(chunk, with_conditions(source, [site.line]), reason))
    return passages


def crossings(index: Index, leads: Sequence[Lead]) -> Crossings:
    spans = [Span(it.chunk.path, it.chunk.start_line, it.chunk.end_line) for it in leads[:SEARCHED_LEADS]]
    unmatched, entries = index.graph.unmatched_requests(), [it for it in index.graph.entries() if it.kind == "route"]
    handlers = index.graph.symbols(entry.handler for entry in entries)
    requests = [it for span in spans for it in unmatched if span.overlaps(Span(it.path, it.line, it.line))]
    routes = [
        it.label
        for span in spans
        for it in entries
        if it.handler in handlers and span.overlaps(Span.of(handlers[it.handler]))
    ]
    return Crossings([it.origin for it in requests][:MOST_ROUTES], routes[:MOST_ROUTES])


def of_root(root: str, record: Record, meets: Crossings, found: Collector) -> Action:
    """Call it with no index open. The far ends of the routes come first, then what the question finds there."""

    def look(index: Index, there: Collector) -> Found:
        ends = _handlers(index, meets.requests)
        for site in index.graph.unmatched_requests() if meets.routes else ():
            if best_for(site.origin, meets.routes):
                ends |= dict.fromkeys(index.chunks_of(site.path, site.line, site.line), f"calls {site.origin}")
        leads = Ranking(index, record.query, record.facets, known=dict.fromkeys(ends, 0.3)).leads(2 * ROOT_NAMES)
        reasons = {it.chunk: it.reason for it in leads} | ends
        chunks = list(dict.fromkeys([*ends, *reasons]))
        shown = within(chunks, lambda chunk: size(chunk.content), ROOT_BYTES) or chunks[:1]
        passages = [there.whole(it, reasons[it], direct=True, note=ends.get(it, "")) for it in shown]
        passages += [there.named(it, reasons[it]) for it in chunks[len(shown) :][:ROOT_NAMES]]
        return "" if chunks else "Nothing there matches.", passages

    return _action(f"the other repository, root {Path(root).name}", *roots.in_root(root, found, look))


def _handlers(index: Index, urls: Sequence[str]) -> dict[Chunk, str]:
    """The code that seems to serve these URLs, with its routes as it declares them: a URL may match only in part."""
    entries = [entry for url in urls for entry in index.graph.entries_at(url)]
    handlers = index.graph.symbols(entry.handler for entry in entries)
    labels: dict[Chunk, set[str]] = {}
    for entry in entries:
        if handler := handlers.get(entry.handler):
            for chunk in _own_chunks(index, handler):
                labels.setdefault(chunk, set()).add(entry.label)
    return {chunk: SERVES + ", ".join(sorted(routes)) for chunk, routes in labels.items()}


def _own_chunks(index: Index, handler: Symbol) -> list[Chunk]:
    """Of a class that serves a route, only its opening: the question decides among its methods."""
    last_line = handler.line if handler.kind in TYPE_KINDS else handler.end_line
    return index.chunks_of(handler.path, handler.line, last_line)


def _action(title: str, words: str, passages: Sequence[Passage]) -> Action:
    return Action(title, {}, words, tuple(passages))

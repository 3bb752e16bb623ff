"""Checking an answer that the caller wrote."""

import re
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from ctxe.ask.lookups import attached, history
from ctxe.check.checked import Checked
from ctxe.check.references import ChunkId, Elsewhere, Place, read_references
from ctxe.check.sources import WIDEST_RANGE, Indexed, Outside
from ctxe.check.terms import occurs
from ctxe.check.verify import UNCITED, UNSHOWN, verify
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.origins.history import History
from ctxe.origins.outside import read_outside
from ctxe.query.logs.printout import Printout, sought_in
from ctxe.query.targets import MISSES
from ctxe.records.citations import cited_ids
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Passage, Record, Unsupported
from ctxe.records.staleness import check_outside
from ctxe.records.store import kept_chunks
from ctxe.roots.git import revision
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import one_line

ADVISED_TERMS = 3
CITED_WIDTH = 3000  # characters of an attachment's line. Of a longer one, what stands around the draft's words is kept.
MOST_OUTSIDE = 40  # commits, old versions and packages in one draft


def check_draft(
    record: Record, workspace: Workspace, settings: Settings, attachments: Mapping[str, Printout]
) -> Checked:
    """Check record.draft against the files as they are. What it cites becomes the record's evidence."""
    found, record.evidence = Collector(), []
    found.attached = attachments
    outside = _read_outside(record.draft, found, workspace, settings)
    with open_index(workspace, settings, graph=True) as index:
        checked = verify(record.draft, Indexed(record, index, found, outside))
        record.fingerprint = index.fingerprint
        for sentence, fault in zip((it for it in checked.sentences if it.has_failed), checked.unsupported, strict=True):
            sentence.advice = _advice(fault, record, index, attachments) if sentence.verdict == "unverified" else ""
    with suppress(CtxeError):  # no git, or no commit yet
        record.commit = revision(workspace.root, "HEAD")
    return checked


def _read_outside(draft: str, found: Collector, workspace: Workspace, settings: Settings) -> Outside:
    """Collect what the draft cites beyond the working tree: by name, or by the ID that an earlier Ask gave it."""
    references = read_references(draft, lambda path, spelling: path in found.attached)[1].values()
    places = dict.fromkeys(it for it in references if isinstance(it, Place) and it.path in found.attached)
    targets = list(dict.fromkeys(it.target for it in references if isinstance(it, Elsewhere)))
    chunk_ids = {it.chunk_id for it in references if isinstance(it, ChunkId)}
    if not targets and not chunk_ids and not places:
        return {}
    with open_index(workspace, settings) as index:
        next_id, unknown = index.catalog.edition.next_id, chunk_ids - index.chunks(chunk_ids).keys()
        actions = [_read(index, found, target) for target in targets[:MOST_OUTSIDE]]
    actions += [_read_attached(found, place, sought_in(draft)) for place in places]
    actions = found.settle(actions, workspace, next_id)
    for chunk_id, item in kept_chunks(workspace, unknown).items():
        if item.origin and not check_outside(item, workspace, settings).stale:
            found.evidence[chunk_id] = replace(item, shown=())
    too_many = dict.fromkeys(targets, f"a draft may cite at most {MOST_OUTSIDE} such places")
    return too_many | {it.name: it.result or [passage.chunk_id for passage in it.passages] for it in actions}


def _read(index: Index, found: Collector, target: str) -> Action:
    passages: list[Passage] = []
    try:
        if target.startswith("commit "):
            passages = history.commits(History(index).of_revision(target.removeprefix("commit "), ""), found)[1]
        elif code := read_outside(index, target):
            passages = history.outside_code(code, found, "cited by the draft")[1]
    except CtxeError as error:
        if error.code not in MISSES:
            raise
        return Action(target, {}, one_line(error.message).rstrip("."))
    return Action(target, {}, "" if passages else "there is no such code", tuple(passages))


def _read_attached(found: Collector, place: Place, sought: list[str]) -> Action:
    text = found.attached[place.path]
    if any(not 1 <= first <= last <= len(text.lines) for first, last in place.ranges):
        return Action(str(place), {}, f"that attachment has lines 1-{len(text.lines)}")
    if any(last - first >= WIDEST_RANGE for first, last in place.ranges):
        return Action(str(place), {}, f"a range of over {WIDEST_RANGE} lines is too wide to check")
    ranges = (range(first, last + 1) for first, last in place.ranges)
    pieces = (piece for lines in ranges for piece in attached.pieces(found, text, lines, sought, CITED_WIDTH))
    return Action(str(place), {}, passages=tuple(pieces))


def _advice(fault: Unsupported, record: Record, index: Index, attachments: Mapping[str, Printout]) -> str:
    """How to mend a sentence."""
    if fault.problem == UNCITED and not fault.terms:
        return "End it with the lines that show it, as [path:30-58], or with [open] if you could not find out."
    if fault.problem == UNCITED or fault.problem.startswith(UNSHOWN):
        cited = {item.path for item in record.evidence if item.chunk_id in cited_ids(fault.sentence)}
        texts = [text for name, text in attachments.items() if name in cited]
        terms = fault.terms[:ADVISED_TERMS]
        places = [_where_attached(term, texts) or _where(term, cited, record, index) for term in terms]
        return f"{' '.join(places)} Cite the lines that show it, spell it as they do, or mark an example with [new]."
    if "that attachment" in fault.problem:
        return "Cite lines that it has, counting from 1."
    if "is rejected" in fault.problem or fault.problem.startswith("it cited"):
        return "Cite lines of an indexed file in the workspace, as [path:30-58], with the path from the root."
    if "not established" in fault.problem:
        return "Read that place, and name it in the sentence or say less."
    return (
        "Correct the claim, or cite a search that finds nothing, as [absent: PATTERN] or [absent: PATTERN in FOLDER]."
    )


def _where_attached(term: str, texts: list[Printout]) -> str:
    hits = (f"{it.name}:{at}" for it in texts for at in it.grep(term, literal=True) if occurs(term, it.line(at)))
    return f"`{term}` is at {hit}." if not term.isdigit() and (hit := next(hits, "")) else ""


def _where(term: str, cited: set[str], record: Record, index: Index) -> str:
    """The first line that has term: in the sentence's own files, in the draft's, or anywhere."""
    if any(f"/{path}".endswith(f"/{term}") for path in index.files):
        return f"`{term}` is a file: cite it with line numbers."
    longest = max(re.findall(r"\w+", term), key=len)
    drafted = {item.path for item in record.evidence}
    hits = [hit for hit in index.grep(longest, literal=True) if occurs(term, hit.text)]
    if term[0].isdigit():  # the same number elsewhere is a coincidence
        hits = [hit for hit in hits if hit.path in cited]
    if not hits:
        return f"`{term}` was not found."
    hits.sort(key=lambda hit: (hit.path not in cited, hit.path not in drafted))
    return f"`{term}` is at {' and '.join(f'{hit.path}:{hit.line}' for hit in hits[:2])}."

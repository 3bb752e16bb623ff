"""From a record's answer to a note."""

from collections.abc import Iterable, Mapping, Sequence

from ctxe.check.sentences import sentences
from ctxe.notes.format import FIRST_NUMBER, Link, Note
from ctxe.notes.pins import Pins
from ctxe.query.spans import Span
from ctxe.records.citations import citations, inert
from ctxe.records.record import ATTACHMENT, FAILED, Evidence, Passage, Record
from ctxe.records.staleness import Today
from ctxe.system.errors import CtxeError

LONGEST_TITLE = 300
GAP, WIDEST = 6, 300  # lines. Cited lines that lie this close make one link, up to this length.


def refuse(record: Record, why: str) -> CtxeError:
    return CtxeError("NOT_A_NOTE", f"Record {record.record_id} cannot be a note: {why}", record_id=record.record_id)


def title_of(record: Record, given: str | None) -> str:
    """A title has to make sense alone, since a later question is compared with it."""
    title = " ".join((given or record.query).split())
    if not given and record.follow_up:
        raise refuse(record, "its question follows up another. Give one that stands alone, with --title.")
    if not 0 < len(title) <= LONGEST_TITLE:
        raise refuse(record, f"a title has up to {LONGEST_TITLE} characters. Give a short question, with --title.")
    return title


def check_that_it_may_be_shared(record: Record) -> None:
    if record.status != "completed" or record.kind != "ask" or record.mode == "evidence_only":
        raise refuse(record, "it holds no answer. Ask with a model, or send your own as `ctxe ask --draft`.")
    origins = [item.origin or {} for item in record.evidence if item.chunk_id in record.cited]
    if any(ATTACHMENT in it for it in origins) or any(record.has_attached(it.path) for it in record.absences):
        raise refuse(record, "it cites an attachment, and a note gets committed. Ask again without it.")
    if any("root" in origin for origin in origins):
        raise refuse(record, "it cites another repository, and a note gets committed. Ask again without --also.")
    if any(".." in origin.get("revision", "") for origin in origins):
        raise refuse(record, "it cites a branch's diff, which no clone will have. Ask again without --base.")


def note_from(record: Record, today: Mapping[int, Today], pins: Pins, path: str, title: str) -> Note:
    """The sentences that failed the check are left out. None of the cited lines may be stale."""
    claims, known = {claim.sentence: claim for claim in record.claims}, record.by_id()
    failed = {claim.sentence for claim in record.claims if claim.verdict in FAILED}
    text, links = "", dict[int, Link]()
    for sentence in sentences(_without(record.answer, failed)):
        claim, done = claims.get(sentence.text.strip()), 0
        for start, end, ids in _groups(sentence.text):
            text, done = text + inert(sentence.text[done:start]), end
            items = [known[chunk_id] for chunk_id in ids]
            own = (it for it in items if not it.origin)
            cited = [
                span for it in own for span in _spans(record, it, claim.lines if claim else (), today[it.chunk_id])
            ]
            for span in _joined(cited):
                links[number := FIRST_NUMBER + len(links)] = Link(span, pins.pin(span))
                text += f"[{number}]"
            text += "".join(dict.fromkeys(_elsewhere(item) for item in items if item.origin))
        text += inert(sentence.text[done:])
    return Note(path, title, f"# {inert(title)}\n\n{text.strip()}\n", links)


def _without(answer: str, failed: Iterable[str]) -> str:
    """An answer marks such a sentence in bold, right after it or inside its table's row."""
    for sentence in failed:
        start = answer.find(sentence.rstrip("| "))
        end = answer.find(")**", answer.find("**(unverified: ", start))
        if 0 <= start < end:
            rest = answer[end + 3 :].removeprefix(" |")
            is_alone = answer[:start].rstrip(" ").endswith("\n") and rest.startswith("\n")
            answer = answer[:start].rstrip(" ") + (rest[1:] if is_alone else rest)
    return answer


def _groups(text: str) -> list[tuple[int, int, list[int]]]:
    """Each run of citations: where it is, and its IDs."""
    groups: list[tuple[int, int, list[int]]] = []
    for citation in citations(text):
        start, _, ids = groups.pop() if groups and groups[-1][1] == citation.start else (citation.start, 0, [])
        groups.append((start, citation.end, [*ids, *citation.ids]))
    return groups


def _spans(record: Record, item: Evidence, lines: Sequence[Passage], now: Today) -> Iterable[Span]:
    own = [span for passage in lines if passage.chunk_id == item.chunk_id for span in passage.spans]
    for first, last in own or record.cited_spans(item):
        shift = now.shifts[first, last] if now.shifts else now.start_line - item.start_line
        yield Span(now.path, first + shift, last + shift)


def _joined(spans: list[Span]) -> list[Span]:
    paths, joined = list(dict.fromkeys(span.path for span in spans)), list[Span]()
    for span in sorted(spans, key=lambda span: (paths.index(span.path), span.start_line)):
        last = joined[-1] if joined and joined[-1].path == span.path else None
        if last and span.start_line <= last.end_line + GAP and span.end_line - last.start_line < WIDEST:
            joined[-1] = Span(span.path, last.start_line, max(last.end_line, span.end_line))
        else:
            joined.append(span)
    return joined


def _elsewhere(item: Evidence) -> str:
    """A commit, an old version or a package has no file to link to, so it is cited as a draft would."""
    revision, lines = (item.origin or {}).get("revision"), f"{item.start_line}-{item.end_line}"
    if not revision:
        return f"[package:{item.path}:{lines}]"
    return f"[commit {revision}]" if item.kind in ("commit", "diff") else f"[{item.path}@{revision}:{lines}]"

"""The actions search, grep and read."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ctxe.ask.companions import COMPANION_BYTES, companions
from ctxe.ask.lookups import Found, attached
from ctxe.ask.lookups.history import outside_code
from ctxe.ask.menu import offered_span
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.origins.outside import read_library, read_outside
from ctxe.query.definitions import Ranking, is_in_a_test_module
from ctxe.query.files import folder_listing
from ctxe.query.grep import by_file_class, grep_skipped
from ctxe.query.grep import grep as matching_lines
from ctxe.query.packing import pack_span, size, within
from ctxe.query.ranking import skipped_words
from ctxe.query.skipped import described
from ctxe.query.spans import Span
from ctxe.query.symbols import symbols_of_chunks
from ctxe.query.targets import MISSES, chunk_id_in, spans_of
from ctxe.query.windows import with_conditions
from ctxe.records.evidence import Collector
from ctxe.records.record import Passage
from ctxe.store.rows import Chunk, Match
from ctxe.system.errors import CtxeError, InvalidParams
from ctxe.system.terminal import one_line

SEARCH_HITS, SEARCH_BODIES = 8, 2
GREP_CHUNKS, GREP_LINES = 20, 4
GREP_OTHERS = 3  # chunks of tests, docs and the like, when shipping code matches too
GREP_BODY_BYTES = 2500  # so few matches that reading them is the certain next step
MOST_TARGETS, NAMESAKE_BODIES, MOST_NAMED = 24, 3, 60
WHOLE_BYTES = 5000  # a larger class or file is outlined, and only its likeliest parts are shown
LIKELY_PARTS = 4


def search(index: Index, found: Collector, query: str, path: str = "") -> Found:
    if text := found.attached.get(path):
        return attached.search(index, found, text, query)
    ranking = Ranking(index, "", [query[:500]], path=index.checked_path(path))
    chunks = [lead.chunk for lead in ranking.leads(SEARCH_HITS)]
    reason = f"found by searching for {query[:80]!r}"
    passages = [found.whole(chunk, reason) for chunk in chunks[:SEARCH_BODIES]]
    passages += [found.named(chunk, reason) for chunk in chunks[SEARCH_BODIES:]]
    return "" if chunks else f"Nothing matches. {skipped_words(index, query[:500])}".rstrip(), passages


def grep(
    index: Index,
    found: Collector,
    pattern: str,
    path: str = "",
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> Found:
    """A grep of everything also gives a few lines of each attachment."""
    if named := [found.attached[name] for name in ([path] if path else include) if name in found.attached]:
        return _joined([attached.grep(index, found, text, pattern) for text in named])
    texts = [] if path or include else found.attached.values()
    beside = (attached.grep(index, found, text, pattern, attached.GLIMPSE_BYTES) for text in texts)
    return _joined([_grep_the_index(index, found, pattern, path, include, exclude), *beside])


def _joined(outcomes: Sequence[Found]) -> Found:
    return " ".join(words for words, _ in outcomes if words), [it for _, passages in outcomes for it in passages]


def _grep_the_index(
    index: Index, found: Collector, pattern: str, path: str, include: Sequence[str], exclude: Sequence[str]
) -> Found:
    path, words = index.checked_path(path, or_skipped=True), []

    def matching(*, literal: bool) -> list[Match]:
        return matching_lines(
            index, pattern, path=path, include=include, exclude=exclude, literal=literal, ignore_case=pattern.islower()
        )

    try:
        matches = matching(literal=False)
    except InvalidParams:
        matches = matching(literal=True)
        words.append("That is not an RE2 regex, so it was read as plain text.")
    if skipped := grep_skipped(
        index, pattern, path=path, include=include, exclude=exclude, literal=bool(words), ignore_case=pattern.islower()
    ):
        words.append(one_line(f"It matches outside the index, which cannot be read: {described(skipped)}.", 800))
    if not matches:
        searched = "the files that pass" if include or exclude else f"{len(index.files_under(path)):,} indexed files"
        return " ".join([*words, f"No line matches in {searched}."]), []
    lines: dict[int, list[int]] = defaultdict(list)
    for match in matches:
        lines[match.chunk_id].append(match.line)
    shipping = {match.chunk_id for match in matches if index.files[match.path].attribute == PRODUCTION}
    chunks = index.chunks(
        list(lines)[: min(GREP_CHUNKS, len(shipping) + GREP_OTHERS if shipping else GREP_CHUNKS)]
    ).values()
    reason = f"matches {pattern[:80]!r}"
    if len(lines) == len(chunks) and sum(len(chunk.content) for chunk in chunks) <= GREP_BODY_BYTES:
        return " ".join(words), [found.whole(it, reason, note=_kind_of_code(index, it)) for it in chunks]
    listed = {chunk.id: lines[chunk.id][:GREP_LINES] for chunk in chunks}
    if rest := [match for match in matches if match.line not in listed.get(match.chunk_id, ())]:
        words.append(_not_listed(index, rest, len(matches)))
    around = {
        chunk: _with_context(chunk, listed[chunk.id], is_one_of_few=len(matches) <= GREP_CHUNKS) for chunk in chunks
    }
    return " ".join(words), [found.lines(it, around[it], reason, note=_kind_of_code(index, it)) for it in chunks]


def _with_context(chunk: Chunk, lines: list[int], *, is_one_of_few: bool) -> set[int]:
    """The blocks that these lines are in, and with few matches also the line on each side."""
    source = dict(enumerate(chunk.content.split("\n"), chunk.start_line))
    beside = {
        line + step for line in lines for step in (-1, 1) if is_one_of_few and source.get(line + step, "").strip()
    }
    return with_conditions(source, lines) | beside


def _kind_of_code(index: Index, chunk: Chunk) -> str:
    """So that a test's value does not pass for the one that ships."""
    attribute = "test" if is_in_a_test_module(chunk) else index.files[chunk.path].attribute
    return "" if attribute == PRODUCTION else attribute


def _not_listed(index: Index, rest: list[Match], total: int) -> str:
    classes = ", ".join(f"{count:,} in {name} files" for name, count in by_file_class(index, rest).items())
    # Shipping code comes first in rest, so these are its files when there are any.
    first_class = index.files[rest[0].path].attribute
    busiest = Counter(match.path for match in rest if index.files[match.path].attribute == first_class).most_common(4)
    where = ", ".join(f"{one_line(path)} {count}" for path, count in busiest)
    return f"{total - len(rest)} of {total:,} matching lines. Not listed: {classes}; see {where}"


def read(index: Index, found: Collector, targets: list[str]) -> Found:
    """Every target gets its code, or a line that says why not."""
    words, passages = [], []
    for written in targets[:MOST_TARGETS]:
        try:
            said, code = _read_one(index, found, written.strip().strip("`"))
        except CtxeError as error:
            if error.code not in MISSES:
                raise
            said, code = one_line(error.message), []
        words.append(said)
        passages += code
    if unread := targets[MOST_TARGETS:]:
        words.append(one_line(f"A read takes {MOST_TARGETS} targets, so these were not read: {', '.join(unread)}"))
    return "\n".join(filter(None, words)), passages + companions(index, found, passages, COMPANION_BYTES)


def _read_one(index: Index, found: Collector, target: str) -> Found:
    if outside := attached.read(index, found, target) or _outside(index, found, target):
        return outside
    if listing := _folder(index, target):
        return listing, []
    try:
        spans = _definitions(index, target)
    except CtxeError as miss:
        return outside_code(read_library(index, target, miss), found, "read by the model")
    outcomes = [_read_span(index, found, span) for span in spans[:NAMESAKE_BODIES]]
    words, passages = [said for said, _ in outcomes], [passage for _, code in outcomes for passage in code]
    if (chunk_id := chunk_id_in(target)) and not spans[0].symbol:
        passages += _other_parts(index, found, chunk_id)
    if others := spans[NAMESAKE_BODIES:]:
        places = ", ".join(f"{span.path}:{span.start_line}" for span in others[:8])
        words.append(one_line(f"{len(others)} more are named {target}, and were not read: {places}", 800))
    return "\n".join(filter(None, words)), passages


def _definitions(index: Index, target: str) -> list[Span]:
    """An ID stands for its whole definition, as it does in the menu."""
    spans = spans_of(index, target)
    chunks = list(index.chunks([chunk_id_in(target) or 0]).values())
    return [offered_span(*pair) for pair in zip(chunks, symbols_of_chunks(index, chunks), strict=True)] or spans


def _outside(index: Index, found: Collector, target: str) -> Found | None:
    """An old version, a package's code, or the ID of evidence that is not in the index."""
    if (item := found.evidence.get(chunk_id_in(target) or 0)) and item.origin:
        return "", [Passage(item.chunk_id, ((item.start_line, item.end_line),))]
    code = read_outside(index, target)
    return outside_code(code, found, "read by the model") if code else None


def _read_span(index: Index, found: Collector, span: Span) -> Found:
    packed, place = pack_span(index, span, WHOLE_BYTES), one_line(f"{span.path}:{span.start_line}-{span.end_line}")
    passages: list[Passage] = [
        found.lines(chunk, span.lines, "read by the model", direct=True) for chunk in packed.shown
    ]
    likely = _likely_parts(index, found, packed.named)
    named = [chunk for chunk in packed.named if chunk not in likely]
    passages += [found.whole(chunk, "read by the model", direct=True) for chunk in likely]
    passages += [found.named(chunk, f"part of {place}") for chunk in named[:MOST_NAMED]]
    if not passages:
        return f"{place} is blank.", []
    if len(named) > MOST_NAMED:
        return f"{place} is long. Its parts are named up to line {named[MOST_NAMED].start_line}.", passages
    return f"{place} is long, so {'some of ' if likely else ''}its parts are only named." if named else "", passages


def _likely_parts(index: Index, found: Collector, parts: Sequence[Chunk]) -> list[Chunk]:
    """Those that best match the question, and that the model has not seen. Names alone would cost it a round."""
    if not parts:
        return []
    seen = {key for key, item in found.evidence.items() if item.shown}
    ranked = (lead.chunk for lead in Ranking(index, found.question, path=parts[0].path).leads())
    unseen = [chunk for chunk in ranked if chunk in parts and chunk.id not in seen]
    return within(unseen[:LIKELY_PARTS], lambda chunk: size(chunk.content), WHOLE_BYTES, skip=True)


def _other_parts(index: Index, found: Collector, chunk_id: int) -> list[Passage]:
    """The names of the rest of a chunk's definition, and of its members."""
    chunk = index.chunks([chunk_id])[chunk_id]
    beside = index.chunks_of(chunk.path) if chunk.symbol else []
    parts = [other for other in beside if other != chunk and f"{other.symbol}.".startswith(f"{chunk.symbol}.")]
    return [found.named(part, f"part of {chunk.symbol}") for part in parts[:MOST_NAMED]]


def _folder(index: Index, target: str) -> str:
    """The listing of the folder that target names. Empty if it names none, or also names a definition."""
    if ":" in target or ("/" not in target and target != "." and index.chunks_named(target)):
        return ""
    folder = index.workspace.relative(target)
    return "" if folder in index.files or not index.files_under(folder) else folder_listing(index, folder)

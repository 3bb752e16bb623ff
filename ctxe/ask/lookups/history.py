"""The action history, and reading what is not in the index. Both give evidence with an origin."""

from ctxe.ask.lookups import Found, Later
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.origins.history import History, Log, subject_of
from ctxe.origins.outside import Outside
from ctxe.origins.patches import Commit
from ctxe.query.spans import Origin, Span
from ctxe.records.evidence import Collector
from ctxe.records.record import Passage
from ctxe.records.staleness import digest
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import one_line

COMMITS, FILES = 8, 30  # of a log, and of one commit
SHOWN_FILES = 3  # of each commit among several; the rest are named
MESSAGE_LINES = 12
PIECE_LINES, MOST_PIECES = 60, 8


def history(
    index: Index, found: Collector, target: str = "", revision: str = "", text: str = "", path: str = ""
) -> Later:
    """The index settles what is meant. git is run later, when the index is closed."""
    past, folder = History(index), index.workspace.relative(path)
    if revision:
        folder = folder or index.workspace.relative(target.partition(":")[0] if "/" in target else "")
        return lambda: commits(past.of_revision(revision, folder), found)
    if text:
        return lambda: commits(past.of_text(text.replace("\0", ""), folder, COMMITS), found)
    if not (target or path):
        raise InvalidParams("history needs `target`, `revision` or `text`.")
    subject = subject_of(index, (target or path).strip())
    return lambda: commits(subject.log(past, COMMITS), found)


def commits(log: Log, found: Collector) -> Found:
    """Every message comes before any diff, so that a short budget still says what happened."""
    messages = [commit_message(commit, found) for commit in log.commits]
    first: list[Passage] = []
    later: list[Passage] = []
    notices = list(log.notices)
    for commit in log.commits:
        origin = Origin("revision", commit.id[:10])
        for at, patch in enumerate(commit.patches[:FILES]):
            pieces = diff_pieces(found, patch.path, origin, patch.status, patch.hunks)
            is_shown = at < SHOWN_FILES or len(log.commits) == 1
            first += pieces[:1] if is_shown else []
            later += pieces[1:] if is_shown else [Passage(piece.chunk_id) for piece in pieces[:1]]
        if len(commit.patches) > FILES:
            notices.append(f"{origin.name} changes {len(commit.patches) - FILES} more files: give `path` to see them.")
    words = "\n".join(map(one_line, notices))
    return words or ("" if messages else "No commit changed that."), [*messages, *first, *later]


def commit_message(commit: Commit, found: Collector) -> Passage:
    lines = [f"{commit.id[:10]} {commit.date}", *[line for line in commit.message.split("\n") if line][:MESSAGE_LINES]]
    span = Span("commit", 1, len(lines), origin=Origin("revision", commit.id[:10]))
    return found.outside(span, lines, kind="commit", reason="a commit's message")


def diff_pieces(
    found: Collector, path: str, origin: Origin, status: str, hunks: list[str], file_digest: str = ""
) -> list[Passage]:
    """A diff's lines are numbered as its own, and not as the file's."""
    lines = "\n".join(hunks).split("\n") if hunks else [status]
    passages = []
    for start in range(0, min(len(lines), PIECE_LINES * MOST_PIECES), PIECE_LINES):
        piece = lines[start : start + PIECE_LINES]
        is_cut = start + PIECE_LINES == PIECE_LINES * MOST_PIECES < len(lines)
        name = f"diff, {status}" + (f"; {len(lines) - start - len(piece)} more lines are not kept" if is_cut else "")
        span = Span(path, start + 1, start + len(piece), origin=origin)
        passages.append(found.outside(span, piece, kind="diff", symbol=name, language="diff", digest=file_digest))
    return passages


def outside_code(code: Outside, found: Collector, reason: str) -> Found:
    """In pieces, so that a citation names little. The rest of a long class or file is named by its definitions."""
    span, lines, passages = code.span, code.lines[: PIECE_LINES * 2], []
    if not code.span.whole_file and not (code.definition and code.definition.kind == "class"):
        lines = code.lines[: PIECE_LINES * MOST_PIECES]
    whole = code.version.text.split("\n")
    for start in range(0, len(lines), PIECE_LINES):
        piece = lines[start : start + PIECE_LINES]
        first = span.start_line + start
        passages.append(
            found.outside(
                Span(span.path, first, first + len(piece) - 1, origin=span.origin),
                gate.file_lines(whole, span.path, first - 1, first - 1 + len(piece)),
                kind=code.definition.kind if code.definition else "code",
                symbol=code.definition.qualified if code.definition else "",
                language=code.version.language,
                file=code.file,
                digest=digest("\n".join(piece)),
                reason=reason,
            )
        )
    end = span.start_line + len(lines)
    if end > span.end_line:
        return "", passages
    rest = [
        f"{it.qualified} {it.start_line}-{it.end_line}" for it in code.version.listed if end <= it.line <= span.end_line
    ]
    return one_line(f"{span.path} goes on to line {span.end_line}, with: {', '.join(rest)}", 1500), passages

"""Running the searches that an answer says find nothing."""

import re

from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.indexing.view import Index
from ctxe.query.grep import portable
from ctxe.query.logs.printout import Printout
from ctxe.query.skipped import SkippedMatch, search_skipped
from ctxe.records.record import Absence, Record
from ctxe.roots.workspace import Workspace
from ctxe.store.rows import Match
from ctxe.system.errors import CtxeError, InvalidParams


def matches(index: Index, absence: Absence, attached: Printout | None = None) -> list[Match | SkippedMatch]:
    """A search must not come back empty only because of how it was written, so it is read generously.

    Case is ignored, a space stands for any separator, `a, b` and grep's `a\\|b` mean either, and the pattern counts
    as plain text too. The files that the index skipped for their size or secrecy are searched as well.
    """
    expression = re.sub(r"""\\\||["']?(?:, | or | OR )["']?""", "|", portable(absence.pattern))
    expression = re.sub(r"(?<=\w) (?=\w)", r"[\\W_]*", expression)

    def search(pattern: str, *, literal: bool) -> list[Match | SkippedMatch]:
        if attached:
            numbers = attached.grep(pattern, literal=literal, ignore_case=True)
            return [Match(attached.name, number, attached.line(number), 0) for number in numbers]
        indexed = index.grep(pattern, path=absence.path, literal=literal, ignore_case=True)
        return [*(indexed or search_skipped(index, pattern, path=absence.path, literal=literal, ignore_case=True))]

    if found := search(absence.pattern, literal=True):
        return found
    try:
        return search(expression, literal=False)
    except InvalidParams:
        if re.fullmatch(r"[\w.]+\(", absence.pattern):
            return []  # `retry(` was meant as plain text
        raise


def place_of(match: Match | SkippedMatch) -> str:
    return str(match) if isinstance(match, SkippedMatch) else f"{match.path}:{match.line}"


def in_the_workspace(record: Record) -> list[Absence]:
    """Its searches, less those of an attachment, which never changes."""
    return [absence for absence in record.absences if not record.has_attached(absence.path)]


def outdated(record: Record, workspace: Workspace, settings: Settings) -> list[str]:
    """What to say of each of a record's searches that can no longer be said to find nothing."""
    try:
        with open_index(Workspace(workspace.root, record.scope), settings) as index:
            found = [(absence, matches(index, absence)) for absence in in_the_workspace(record)]
    except (CtxeError, OSError) as error:  # a record stays readable when its index is not
        return [f"The searches that this answer cites could not be run again: {error}"]
    return [
        f"The answer says that `{absence.pattern}` is absent, but it is now at {place_of(hits[0])}."
        for absence, hits in found
        if hits
    ]

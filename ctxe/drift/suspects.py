"""A mention that today's files do not bear out, and what history would have to show of it."""

from collections.abc import Callable
from dataclasses import dataclass

from ctxe.analysis.changes import Version
from ctxe.drift.mentions import Mention


@dataclass(frozen=True)
class Trace:
    """How to know a file that bore the mention out."""

    word: str  # it had this
    had: Callable[[Version], bool]
    path: str = ""  # the one file to look in, where that is known
    owner: str = ""  # of a member, whose own name may be in any file


@dataclass(frozen=True)
class Suspect:
    mention: Mention
    problem: str
    is_certain: bool = False  # it is drift even if history shows nothing
    trace: Trace | None = None
    paths: tuple[str, ...] = ()  # those that it may mean. One that starts with a slash may be any path's end.
    now: str = ""  # what it has probably become, where today's files tell

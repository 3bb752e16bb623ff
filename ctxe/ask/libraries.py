"""What the scout brings of the libraries that the likeliest code calls. Most questions need none, and pay for none."""

import re
from collections.abc import Sequence

from ctxe.ask.lookups import history
from ctxe.indexing.view import Index
from ctxe.origins.installed import package_of
from ctxe.origins.locked import locked
from ctxe.origins.outside import PACKAGE, external_calls, read_outside
from ctxe.query.definitions import Lead
from ctxe.query.spans import Span
from ctxe.query.targets import MISSES
from ctxe.records.evidence import Collector
from ctxe.records.record import Action, Passage
from ctxe.syntax.definitions import CALLABLE_KINDS
from ctxe.system.errors import CtxeError
from ctxe.system.terminal import one_line

SEARCHED_LEADS, DEFINITIONS, NAMED, EXAMPLES = 16, 2, 15, 2
WRAPPER_LINES, WRAPPER_CHANCE = 4, 0.25  # code so short and so likely leaves the answer to what it calls
_ABOUT_A_LIBRARY = re.compile(r"\b(?:library|libraries|dependency|package|crate|under the hood|internally)\b", re.I)
_CODE_NAME = re.compile(r"`(?:[\w.:]*[.:])?(\w+)(?:\(\))?`|\w\.(\w+)|(\w+)\(|\b(\w+_\w+|\w*[a-z][A-Z]\w*)")


class Libraries:
    def __init__(self, index: Index, question: str, leads: Sequence[Lead]) -> None:
        self.index, self.question, self.leads = index, question, leads[:SEARCHED_LEADS]
        self.words = set(re.findall(r"\w+", question.lower()))
        self.callers: dict[str, Lead] = {}  # by the name that is called, the likeliest first
        for lead in self.leads:
            for name in external_calls(index, Span(lead.chunk.path, lead.chunk.start_line, lead.chunk.end_line)):
                self.callers.setdefault(name, lead)
        self.installed = [name for name, lead in self.callers.items() if package_of(index, name, lead.chunk.path)]

    def examples(self) -> list[str]:
        """Targets to show in the description of read. With none, packages are not offered."""
        return [PACKAGE + name for name in self._by_relevance(self.installed)[:EXAMPLES]]

    def briefing(self, found: Collector) -> list[Action]:
        wanted = self._by_relevance(self._asked_about())
        installed = [name for name in wanted if name in self.installed] or self._behind_a_wrapper()
        said, passages = self._missing([name for name in wanted if name not in self.installed]), list[Passage]()
        for name in installed[:DEFINITIONS]:
            try:
                if code := read_outside(self.index, PACKAGE + name, self.callers[name].chunk.path):
                    passages += history.outside_code(code, found, f"called as {name}")[1][: 2 if wanted else 1]
            except CtxeError as error:
                if error.code not in MISSES:
                    raise
                said += [one_line(error.message)] if wanted else []
        if wanted and installed:
            names = ", ".join(PACKAGE + name for name in installed[:NAMED])
            said.append(one_line(f"Read these, or what they call, by such names: {names}", 900))
        return [Action("libraries", {}, "\n".join(said), tuple(passages))] if said or passages else []

    def _asked_about(self) -> list[str]:
        """All calls if the question speaks of a library. Else those whose package or whose own name it has."""
        if _ABOUT_A_LIBRARY.search(self.question):
            return list(self.callers)
        spelt = {name for groups in _CODE_NAME.findall(self.question) for name in groups if name}

        def is_named(name: str) -> bool:
            last = name.rpartition(".")[2]
            is_its_own_name = last in spelt and not self.index.graph.named(last)
            return is_its_own_name or _module(name).rpartition("/")[2].lower() in self.words

        return list(filter(is_named, self.callers))

    def _behind_a_wrapper(self) -> list[str]:
        def is_a_wrapper(lead: Lead) -> bool:
            is_short = lead.chunk.end_line - lead.chunk.start_line < WRAPPER_LINES
            return is_short and lead.chunk.kind in CALLABLE_KINDS and lead.chance >= WRAPPER_CHANCE

        return self._by_relevance([name for name in reversed(self.installed) if is_a_wrapper(self.callers[name])])[:1]

    def _missing(self, names: list[str]) -> list[str]:
        """What no lock file names is the language's own as a rule."""
        by_module = {_module(name): name for name in reversed(names[:NAMED])}
        locks = (locked(self.index, name, self.callers[name].chunk.path) for name in reversed(by_module.values()))
        missing = list(dict.fromkeys(filter(None, locks)))[:DEFINITIONS]
        return [one_line(f"{lock} is not installed, so its code cannot be read.") for lock in missing]

    def _by_relevance(self, names: list[str]) -> list[str]:
        return sorted(names, key=lambda name: -len(self.words.intersection(re.findall(r"\w+", name.lower()))))


def _module(name: str) -> str:
    """requests of requests.Session.send, and github.com/pkg/errors of github.com/pkg/errors.Wrap."""
    folders, slash, rest = name.rpartition("/")
    return folders + slash + rest.partition(".")[0]

"""Checking an answer with no model, sentence by sentence.

A sentence's names, numbers and quotations must be in the code that it cites. Then the index settles what it can.
"""

import re
from dataclasses import dataclass, replace

from ctxe.check import numbers, wording
from ctxe.check.absences import Absences, NoSearch, is_sought
from ctxe.check.checked import Checked, CheckedSentence, as_code, listed
from ctxe.check.claims.ground import Ground
from ctxe.check.claims.routes import is_a_route
from ctxe.check.claims.settle import settle
from ctxe.check.mending import Mender
from ctxe.check.references import MARKS, ChunkId, Elsewhere, Mark, Place, Search, read_references, spelling
from ctxe.check.sentences import Sentence, is_block, prose, sentences, with_citations
from ctxe.check.sources import Excerpt, Refused, Shown
from ctxe.check.terms import Term, is_commit, is_name, may_be_worked_out, terms
from ctxe.records.citations import cited_ids, rewrite
from ctxe.records.record import Absence, Verdict

UNCITED = "it cites no code"
UNSHOWN = "the cited code does not show"
MOST_MENDED = 6  # terms of one sentence
_LINE_BEFORE = re.compile(r"\b(?:[Ll]ines? |L)(?:[0-9]+(?:[-–]| to | and ))?$")


@dataclass(frozen=True)
class Statement:
    """One sentence, ready to be checked."""

    words: str
    terms: list[Term]
    denied: list[Term]  # those that it says are not there
    cited: list[Excerpt]

    @property
    def code(self) -> str:
        return "\n".join(excerpt.text for excerpt in self.cited)


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict | None
    basis: str = ""
    terms: tuple[str, ...] = ()
    added: tuple[Excerpt, ...] = ()  # the citations that mend it


def verify(draft: str, sources: Shown) -> Checked:
    return _Check(draft, sources).run()


class _Check:
    def __init__(self, draft: str, sources: Shown) -> None:
        self.sources, self.query, self.checked = sources, sources.record.query, Checked()
        self.text, self.references = read_references(draft, sources.is_file)
        self.marks = {number: it.word for number, it in self.references.items() if isinstance(it, Mark)}
        self.absences = Absences(sources)
        self.excerpts: dict[int, list[Excerpt]] = {}  # these three are by the reference's number
        self.refusals: dict[int, str] = {}
        self.spellings = {number: f"*({MARKS[word]})*" for number, word in self.marks.items() if word in MARKS}
        for number, reference in self.references.items():
            if isinstance(reference, ChunkId | Place | Elsewhere):
                self._resolve(number, reference)
        self.everything = "\n".join(excerpt.text for excerpt in sources.seen())
        self.starts = {number for number, word in self.marks.items() if word not in MARKS}  # of the question's parts
        self.sentences = sentences(self.text, ignoring=self.starts)
        own = ([excerpt for number in it.own for excerpt in self.excerpts.get(number, ())] for it in self.sentences)
        self.mender = Mender(sources, list(zip((prose(it.text) for it in self.sentences), own, strict=True)))
        self.item_numbers = set(re.findall(r"^[ *#]*([0-9]+)[.)] ", self.text, re.MULTILINE))
        self.passed: set[str] = set()  # the terms of the sentences so far
        self.proposed: set[str] = set()

    def _resolve(self, number: int, reference: ChunkId | Place | Elsewhere) -> None:
        try:
            self.excerpts[number] = self.sources.excerpts(reference)
            self.spellings[number] = _spelt(self.excerpts[number])
        except Refused as refusal:
            self.refusals[number] = str(refusal)
            if isinstance(reference, ChunkId) and reference.chunk_id not in self.checked.rejected:
                self.checked.rejected.append(reference.chunk_id)

    def run(self) -> Checked:
        checked = self.checked
        parts: list[str] = []
        for sentence in self.sentences:
            parts = [self.marks[number] for number in cited_ids(sentence.text) if number in self.starts] or parts
            checked.sentences.append(replace(self._checked(sentence), parts=parts))
        checked.citable = {excerpt.evidence.chunk_id for excerpt in self.sources.seen()}
        if not re.search(r"[^\W\d]", checked.answer):
            checked.grounded = False
        return checked

    def _checked(self, sentence: Sentence) -> CheckedSentence:
        places = [it for number in sentence.own if isinstance(it := self.references.get(number), Place)]
        statement = self._statement(sentence, places)
        self.checked.names_code |= bool(statement.terms)
        outcome = self._outcome(sentence, statement)
        text = rewrite(sentence.text, lambda number: self.spellings.get(number, ""))
        text = text.replace("]*(", "] *(")
        if sentence.text.startswith("["):  # the mark of a part leaves no space behind
            text = text.lstrip(" ")
        text = with_citations(text, _spelt([it for it in outcome.added if f"[{it.evidence.chunk_id}]" not in text]))
        return CheckedSentence(
            rewrite(
                sentence.text, lambda number: spelling(self.references[number]) if number in self.references else ""
            ),
            re.sub(r"(\[[0-9]+\])(?: ?\1)+", r"\1", text),
            [*statement.cited, *outcome.added],
            outcome.verdict,
            outcome.basis,
            list(outcome.terms),
            [excerpt.place for excerpt in outcome.added],
            needs_run=self._is_marked(sentence.own, "run"),
        )

    def _outcome(self, sentence: Sentence, statement: Statement) -> Outcome:
        own = {number: self.references[number] for number in sentence.own if number in self.references}
        for number, reference in own.items():
            if isinstance(reference, Place | Elsewhere) and number in self.refusals:
                problem = f"{as_code(str(reference))} is rejected: {self.refusals[number]}"
                return Outcome("unverified", problem, (str(reference),))
        if self._is_marked(sentence.own, "open") or wording.is_disclaimer(statement.words):
            return self._open_point(statement, sentence)
        if searches := {number: reference for number, reference in own.items() if isinstance(reference, Search)}:
            return self._absence(statement, searches)
        if self._is_marked(sentence.cover if is_block(sentence.text) else sentence.own, "new", "run"):
            self.proposed.update(term.text for term in self._missing(statement, statement.code))
            self.checked.grounded |= bool(statement.cited)
            return Outcome(None)
        if own.keys() - self.marks.keys() and not statement.cited:
            missing = self._missing(statement, "")
            return (
                _unshown(missing) if missing else Outcome("unverified", f"it cited code that {self.sources.unknown_id}")
            )
        return self._about_code(sentence, statement) if sentence.is_claim or own else self._label(statement)

    def _label(self, statement: Statement) -> Outcome:
        """A heading or a lead-in needs no citation, but may not invent a name or say what the index refutes."""
        missing = [term for term in self._missing(statement, self.everything) if term.kind == "code"]
        missing = [term for term in missing if term.text not in self.passed and not self._exists(term)]
        if missing:
            return _unshown(missing) if statement.cited else Outcome("unverified", UNCITED, _texts(missing))
        verdict, basis = settle(statement.words, Ground(self.sources.index, statement.cited))
        return Outcome(verdict, basis) if verdict == "refuted" else Outcome(None)

    def _about_code(self, sentence: Sentence, statement: Statement) -> Outcome:
        has_cover = any(map(self._stands, sentence.cover))
        added = [] if has_cover else self.mender.for_uncited(statement.words, statement.terms)
        statement = replace(statement, cited=[*statement.cited, *added])
        for term in self._missing(statement, statement.code)[:MOST_MENDED]:
            if statement.cited and not term.is_in(statement.code):
                added += (nearby := self.mender.for_term(term, statement.terms, statement.cited))
                statement = replace(statement, cited=[*statement.cited, *nearby])
        ground = Ground(self.sources.index, statement.cited)
        verdict, basis = settle(statement.words, ground)
        if verdict in ("refuted", "unverified"):
            self.checked.grounded |= bool(statement.cited)  # it is about real code, and its mark says what is true
            return Outcome(verdict, basis, added=tuple(added))
        missing = self._missing(statement, statement.code)
        if not sentence.own:  # it goes on from what was cited before
            missing = [term for term in missing if term.text not in self.passed]
        if not (has_cover or added):
            return Outcome("unverified", UNCITED, _texts(missing))
        if missing := [term for term in missing if not is_a_route(ground, term.text)]:
            return _unshown(missing) if statement.cited else Outcome("unverified", UNCITED, _texts(missing))
        self.checked.grounded |= bool(sentence.own or added)
        self.passed.update(_texts(statement.terms))
        return Outcome(verdict, basis, added=tuple(added))

    def _missing(self, statement: Statement, code: str) -> list[Term]:
        """The terms that code does not show, and that have no other excuse."""
        words = f"{self.sources.index.workspace.root.name}\n{self.everything}"  # a sentence may name the product
        missing = [term for term in statement.terms if not term.is_in(words if term.kind == "word" else code)]
        missing = [term for term in missing if term.text not in self.proposed and not self._is_quoted(term, statement)]
        inputs = [term.text for term in statement.terms if term not in missing]
        for term in list(missing):
            is_excused = (
                wording.is_an_example(statement.words, term)
                or wording.counts_things(statement.words, term, code)
                or numbers.follows(term.text, term.start, statement.words, inputs, code)
                or (term in statement.denied and self._is_rightly_denied(term, statement))
            )
            if is_excused:
                missing.remove(term)
                inputs.append(term.text)
        return missing

    def _stands(self, number: int) -> bool:
        """Whether a reference can carry the sentences beside it."""
        is_a_search = isinstance(self.references.get(number), Search)
        return number in self.excerpts or is_a_search or self._is_marked([number], "new", "run")

    def _is_marked(self, numbers: list[int], *words: str) -> bool:
        return any(self.marks.get(number) in words for number in numbers)

    def _statement(self, sentence: Sentence, places: list[Place]) -> Statement:
        words = prose(sentence.text)
        cited = [excerpt for number in sentence.cover for excerpt in self.excerpts.get(number, ())]
        named = [term for term in terms(words) if not _is_part_of_a_citation(term, words, places, cited)]
        named = [it for it in named if not (it.text in self.item_numbers and wording.numbers_an_item(words, it))]
        history = "\n".join(item.origin_label for item in self.sources.record.evidence)
        named = [term for term in named if not is_commit(term.text, history)]  # a commit touches many chunks
        if self._is_marked(sentence.cover if is_block(sentence.text) else sentence.own, "calc"):
            named = [term for term in named if not may_be_worked_out(term)]
        denied = wording.denied(words, terms(words, with_values=True))
        denied = [term for term in denied if not _is_part_of_a_citation(term, words, places, cited)]
        return Statement(words, named, denied, cited)

    def _open_point(self, statement: Statement, sentence: Sentence) -> Outcome:
        """It claims nothing, but may name only what was asked about, searched for, or exists."""
        if wording.is_disclaimer(statement.words):  # it says so itself
            self.spellings |= {number: "" for number in sentence.own if self.marks.get(number) == "open"}
        searched = [str(action.arguments) for past in self.sources.record.rounds for action in past.actions]
        mentioned = "\n".join([self.query, self.everything, *searched])
        names = [term for term in statement.terms if is_name(term)]
        invented = [term for term in names if not term.is_in(mentioned) and not self._exists(term)]
        return _unshown(invented) if invented else Outcome(None)

    def _absence(self, statement: Statement, searches: dict[int, Search]) -> Outcome:
        for number, search in searches.items():
            try:
                found = self.absences.establish(search, statement.words, statement.denied, statement.cited)
            except Refused as refusal:
                # "Not found" is still an answer, marked, from a model that looked or had nothing to look at.
                if isinstance(refusal, NoSearch) and (self.sources.record.rounds or not self.everything):
                    self.checked.grounded = True
                return Outcome("unverified", str(refusal), _texts(statement.denied))
            self.checked.absences += [absence for absence in found if absence not in self.checked.absences]
            self.spellings[number] = " ".join(f"*({_described(absence)})*" for absence in found)
        patterns, missing = " ".join(search.pattern for search in searches.values()), []
        for term in self._missing(statement, self.everything):
            is_absent = term in statement.denied or (
                is_sought(term, patterns) and not wording.is_said_to_be_used(statement.words, term)
            )
            # Any other term is its subject, as in "`total` never logs", and has only to exist.
            if not (is_absent or self._exists(term)):
                missing.append(term)
        self.checked.grounded |= not missing
        if missing:
            return _unshown(missing)
        verdict, basis = settle(statement.words, Ground(self.sources.index, statement.cited))
        if verdict == "matched" and statement.denied and wording.only_denies(statement.words):
            return Outcome("proved", "the search finds nothing")
        return Outcome(verdict, basis)

    def _is_rightly_denied(self, term: Term, statement: Statement) -> bool:
        """A negation further back may be about something else, and does not excuse an invented name."""
        is_plain = wording.is_plainly_denied(statement.words, term)
        return (is_plain or self._exists(term)) and self._is_absent(term, statement)

    def _is_absent(self, term: Term, statement: Statement) -> bool:
        """From the cited code, or from all code if the sentence says so. Its writer need not cite the search."""
        try:
            found = self.absences.establish(Search(""), statement.words, [term], statement.cited)
        except Refused:
            return False
        self.checked.absences += [absence for absence in found if absence not in self.checked.absences]
        return True

    def _is_quoted(self, term: Term, statement: Statement) -> bool:
        """A term of the question may be repeated. It may not be passed off as something that the code uses."""
        if not term.is_in(self.query):
            return False
        if term in statement.denied:
            return self._is_absent(term, statement)
        if wording.is_said_to_be_used(statement.words, term):
            return False
        if term.is_in(self.everything):
            return True
        if is_name(term) and len(statement.terms) == 1 and not wording.refers_to_the_question(statement.words):
            return False
        if term.kind != "number" and term.text not in self.checked.only_asked:
            self.checked.only_asked.append(term.text)
        return True

    def _exists(self, term: Term) -> bool:
        """Whether the index has a name that the cited code need not show."""
        if term.kind != "code":
            return False
        index = self.sources.index
        if any(f"/{path}".endswith(f"/{term.text}") for path in index.files):
            return True
        hits = index.grep(max(re.findall(r"\w+", term.text), key=len), literal=True)
        return any(term.is_in(f"{hit.path} {hit.text}") for hit in hits[:2000])


def _unshown(missing: list[Term]) -> Outcome:
    return Outcome("unverified", f"{UNSHOWN} {listed(list(_texts(missing)))}", _texts(missing))


def _is_part_of_a_citation(term: Term, words: str, places: list[Place], cited: list[Excerpt]) -> bool:
    """The path or the line of a place in the prose, which is checked as a citation."""
    if term.kind == "number" and term.text.isdigit():
        line = int(term.text)
        if any(line in ends for place in places for ends in place.ranges):
            return bool(re.search(r"(?:[:(,–L-]|[Ll]ines? | to )$", words[: term.start]))
        return bool(_LINE_BEFORE.search(words[: term.start])) and any(line in excerpt.lines for excerpt in cited)
    return any(re.fullmatch(rf"{re.escape(place.path)}(?:[:#(].*)?", term.text) for place in places)


def _texts(found: list[Term]) -> tuple[str, ...]:
    return tuple(term.text for term in found)


def _spelt(excerpts: list[Excerpt]) -> str:
    return "".join(f"[{chunk_id}]" for chunk_id in dict.fromkeys(excerpt.evidence.chunk_id for excerpt in excerpts))


def _described(absence: Absence) -> str:
    where = f" in {as_code(absence.path, 200)}" if absence.path else ""
    return f"no match for {as_code(absence.pattern, 200)}{where}"

"""Asking the model to put right what failed the check. It replaces the failed sentences, and the rest stands."""

import re
from collections.abc import Sequence

from ctxe.ask.conversation.code_blocks import place
from ctxe.ask.conversation.prompt import Prompt, Prompter, whole
from ctxe.ask.conversation.templates import render
from ctxe.ask.parts import uncovered
from ctxe.check.checked import Checked, CheckedSentence
from ctxe.check.sentences import with_words
from ctxe.check.terms import occurs
from ctxe.check.verify import UNCITED, UNSHOWN
from ctxe.records.citations import cited_ids
from ctxe.records.record import Action, Passage, Record
from ctxe.system.terminal import one_line

LISTED_FAULTS = 12
_PATCH = re.compile(r"^\W{0,3}S(?P<number>[0-9]{1,3})\W{0,2}:[*_]* ?", re.MULTILINE)


def is_a_rewrite(checked: Checked, record: Record) -> bool:
    """Whether there is too little to keep."""
    return record.cut_off or not checked.grounded


def repair_prompt(prompter: Prompter, checked: Checked, looked_up: Sequence[Action], *, may_look: bool) -> Prompt:
    """It shows the code in question whole, so a true claim about code that was only named can be kept."""
    record, known = prompter.record, prompter.record.by_id()
    unread = [chunk_id for chunk_id in checked.rejected if chunk_id in known]
    seen, rewrite = [item.chunk_id for item in record.evidence if item.shown], is_a_rewrite(checked, record)
    faults, concerned = _faults(record, checked)
    in_question = [*unread, *concerned]
    if parts := uncovered(record.parts, checked):
        in_question += [chunk_id for chunk_id in seen if chunk_id not in checked.cited]
    if rewrite or not in_question:
        in_question += checked.cited or seen
    text = render(
        "repair",
        rewrite=rewrite,
        cut_off=record.cut_off,
        uncited="" if checked.grounded or checked.cited else f"{_listed(seen[:6])}[absent: PATTERN]",
        unread=_listed(unread[:LISTED_FAULTS]),
        unknown=_listed([chunk_id for chunk_id in checked.rejected if chunk_id not in known][:LISTED_FAULTS]),
        faults=faults,
        parts=parts,
        may_look=may_look,
        looked_up=[one_line(action.result, 300) for action in looked_up if action.result],
    )
    return prompter.repair(_code_to_show(record, looked_up, in_question), text, may_look=may_look)


def _code_to_show(record: Record, looked_up: Sequence[Action], in_question: list[int]) -> list[Passage]:
    known = record.by_id()
    found = [passage for action in looked_up for passage in action.passages]
    return [*found, *(whole(known[at]) for at in dict.fromkeys(in_question) if at in known)]


def patched(checked: Checked, reply: str) -> str:
    """The answer with the reply's sentences in place of the failed ones. A reply in no such form is a new answer."""
    if not (new := replacements(reply)):
        return reply
    numbers = {id(sentence): number for number, sentence in enumerate(_failed(checked), 1)}
    kept = []
    for sentence in checked.sentences:
        if words := new.get(numbers.get(id(sentence), 0)):
            marks = "".join(re.findall(r"\[P[0-9]+\] ?", sentence.written))
            kept.append(with_words(sentence.written, "" if is_dropped(words) else marks + words))
        else:
            kept.append(sentence.written)
    added = [text for number, text in sorted(new.items()) if number > len(numbers) and not is_dropped(text)]
    return "\n\n".join(["".join(kept).rstrip(), *added])


def replacements(reply: str) -> dict[int, str]:
    """What a reply gives for each sentence, by its number."""
    _, *pieces = _PATCH.split(reply)
    return {int(number): text.strip() for number, text in zip(pieces[::2], pieces[1::2], strict=True)}


def as_keyword(words: str) -> str:
    """A reply of one word, without the marks that models put around it."""
    return words.strip("().*").lower()


def is_dropped(words: str) -> bool:
    return as_keyword(words) == "drop"


def _failed(checked: Checked) -> list[CheckedSentence]:
    rejected = set(checked.rejected)
    return [it for it in checked.sentences if it.has_failed or rejected & set(cited_ids(it.written))][:LISTED_FAULTS]


def _faults(record: Record, checked: Checked) -> tuple[list[tuple[str, str]], list[int]]:
    """Each failed sentence with its problem, and the chunks that it cites or should cite."""
    faults, concerned = [], []
    for sentence in _failed(checked):
        holders = {term: _holders(term, record, sentence, checked) for term in sentence.terms[:LISTED_FAULTS]}
        concerned += [excerpt.evidence.chunk_id for excerpt in sentence.cited]
        concerned += [chunk_id for found in holders.values() for chunk_id in found]
        faults.append((one_line(sentence.written.strip(), 600), _problem(sentence, holders)))
    return faults, concerned


def _where(holders: list[int], sentence: CheckedSentence) -> str:
    if not holders:
        return "it is in no code you saw"
    if holders[0] in cited_ids(sentence.written):
        return f"it is in lines of [{holders[0]}] that you had not seen"
    return f"it is in {_listed(holders)}"


def _problem(sentence: CheckedSentence, holders: dict[str, list[int]]) -> str:
    if not sentence.has_failed:
        return "one of its citations was rejected"
    if not holders or not sentence.basis.startswith((UNSHOWN, UNCITED)):
        return one_line(sentence.basis, 300)
    missing = (f"`{one_line(term, 80)}` ({_where(ids, sentence)})" for term, ids in holders.items())
    return "it cites nothing that shows " + ", ".join(missing)


def _holders(term: str, record: Record, sentence: CheckedSentence, checked: Checked) -> list[int]:
    found = [item for item in record.evidence if occurs(term, f"{place(item)}\n{item.content}")]
    was_read = {it.evidence.chunk_id for it in sentence.cited if len(it.lines) == it.evidence.content.count("\n") + 1}
    found = [item for item in found if item.chunk_id not in was_read]
    preferred = [*cited_ids(sentence.written), *checked.rejected, *checked.cited]
    rank = {chunk_id: at for at, chunk_id in enumerate(dict.fromkeys(preferred))}
    found.sort(key=lambda item: (rank.get(item.chunk_id, len(rank)), not item.shown))
    return [item.chunk_id for item in found[:2]]


def _listed(chunk_ids: list[int]) -> str:
    return "".join(f"[{chunk_id}]" for chunk_id in chunk_ids)

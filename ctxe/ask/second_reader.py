"""A fresh model call that reads each sentence that the index left unsettled, beside the lines that it cites.

It gets no question and none of the writer's reasoning, so that it cannot share the writer's mistake. Its verdict counts
only if the line that it quotes is really among those lines.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from ctxe.ask.conversation.code_blocks import CodeBlocks
from ctxe.ask.conversation.model_calls import ModelCalls, daily_cap
from ctxe.ask.conversation.prompt import Prompt, Prompter
from ctxe.ask.conversation.replies import unwrapped
from ctxe.ask.conversation.templates import render
from ctxe.check.checked import Checked, CheckedSentence, as_code
from ctxe.check.sentences import prose
from ctxe.config.ask import AskSettings
from ctxe.models.chat import Message
from ctxe.models.failures import ModelError
from ctxe.query.packing import size
from ctxe.query.spans import runs
from ctxe.records.record import Passage, Record
from ctxe.system.terminal import one_line

LONGEST_SENTENCE = 1500
SHORTEST_QUOTE = 4  # letters and digits
_VERDICT = re.compile(
    r"^\W*(?:sentence )?(?P<number>[0-9]{1,4})\W+"
    r"(?P<verdict>supported|contradicted|not shown)\b[*_]*[:,.–—-]*(?P<quote>.*)",
    re.IGNORECASE | re.MULTILINE,
)


def is_wanted(record: Record, settings: AskSettings) -> bool:
    """It is sent most of the evidence again, which is more than effort min should cost."""
    asked = settings.second_reader if record.second_reader is None else record.second_reader
    return record.effort != "min" if asked is None else asked


async def read(checked: Checked, model: ModelCalls, settings: AskSettings, earlier: Checked | None = None) -> None:
    """Give the unsettled sentences their verdicts. Those that it has read in an earlier answer keep theirs."""
    known = {it.text.strip(): it for it in earlier.sentences if it.was_read} if earlier else {}
    for sentence in _unsettled(checked):
        if before := known.get(sentence.text.strip()):
            sentence.verdict, sentence.basis, sentence.was_read = before.verdict, before.basis, True
    waiting = _unsettled(checked)
    while waiting:
        if cap := daily_cap(settings):
            checked.notices.append(f"The second reader did not read {len(waiting)} sentences, as {cap} was reached.")
            break
        batch = _Batch(waiting)
        try:
            reply = await model.call("reading the answer again", batch.prompt)
        except ModelError as error:
            checked.notices.append(
                f"The second reader's call failed, so {len(waiting)} sentences are only matched: {error.message}"
            )
            break
        if unusable := _apply(unwrapped(reply.text), batch.sentences):
            checked.notices.append(
                f"The second reader gave no usable verdict on {unusable} sentences, which are only matched."
            )
        del waiting[: len(batch.sentences)]
    if unshown := sum(it.was_read and it.verdict == "matched" for it in checked.sentences):
        checked.notices.append(
            f"The second reader could not tell from the cited lines whether {unshown} sentences hold."
        )


def _unsettled(checked: Checked) -> list[CheckedSentence]:
    return [it for it in checked.sentences if it.verdict == "matched" and it.cited and not it.was_read]


class _Batch:
    """The sentences of one call: all that are waiting, unless the window is too small."""

    def __init__(self, waiting: Sequence[CheckedSentence]) -> None:
        self.sentences = list(waiting)

    def prompt(self, prompter: Prompter) -> Prompt:
        room = prompter.capacity - size(render("reader", sentences=""))
        while size(text := "\n".join(_blocks(self.sentences, prompter.record, room))) > room and self.sentences[1:]:
            del self.sentences[len(self.sentences) * 3 // 4 :]
        return Prompt((Message("user", render("reader", sentences=text)),), (), {}, may_call=False)


def _blocks(sentences: Sequence[CheckedSentence], record: Record, room: int) -> list[str]:
    """Each sentence, after those pieces of its code that no earlier sentence cites."""
    lines: dict[int, set[int]] = defaultdict(set)
    for excerpt in (excerpt for sentence in sentences for excerpt in sentence.cited):
        lines[excerpt.evidence.chunk_id].update(excerpt.lines)
    code, blocks = CodeBlocks(record.by_id()), list[str]()
    for number, sentence in enumerate(sentences, 1):
        ids = list(dict.fromkeys(excerpt.evidence.chunk_id for excerpt in sentence.cited))
        citations, words = "".join(f"[{at}]" for at in ids), one_line(prose(sentence.text), LONGEST_SENTENCE)
        said = f"Sentence {number}, citing {citations}: {words}"
        passages = [Passage(at, runs(lines.pop(at))) for at in ids if at in lines]
        blocks += filter(None, [code.write(passages, room - size(said) - 1), said])
    return blocks


def _apply(reply: str, sentences: Sequence[CheckedSentence]) -> int:
    """Take the verdicts that quote a real line. Returns how many sentences got none."""
    verdicts = {int(match["number"]): match for match in reversed(list(_VERDICT.finditer(reply)))}
    for number, sentence in enumerate(sentences, 1):
        if not (match := verdicts.get(number)):
            continue
        verdict, line = match["verdict"].lower(), _quoted_line(match["quote"], sentence)
        if verdict == "not shown":
            sentence.was_read, sentence.basis = True, "the second reader could not tell from its lines"
        elif line and verdict == "supported":
            sentence.was_read, sentence.verdict, sentence.basis = True, "supported", line
        elif line:
            sentence.was_read, sentence.verdict, sentence.basis = (
                True,
                "contradicted",
                f"a second reader points to {line}",
            )
    return sum(not sentence.was_read for sentence in sentences)


def _quoted_line(quote: str, sentence: CheckedSentence) -> str:
    """The cited line on which the quotation begins, with its place. Empty if it is not in the cited lines."""
    quote = re.sub(r"^[0-9]*\|", "", quote.strip().strip("`")).strip()
    for written in (quote, quote.strip('"“”.'), *re.findall(r"`([^`]+)`", quote)):
        pieces = [_squeezed(piece) for piece in re.split(r"\.\.\.|…", written)]
        if len(re.findall(r"\w", written)) < SHORTEST_QUOTE:
            continue
        for excerpt in sentence.cited:
            texts = excerpt.code.split("\n")
            squeezed = "".join(map(_squeezed, texts))
            if all(piece in squeezed for piece in pieces):
                before = squeezed.index(next(filter(None, pieces)))
                for number, text in zip(excerpt.lines, texts, strict=True):
                    if (before := before - len(_squeezed(text))) < 0:
                        return f"{as_code(text.strip())} at {excerpt.evidence.path}:{number}"
    return ""


def _squeezed(text: str) -> str:
    return re.sub(r"\s+", "", text)

"""One Ask's use of its model: fitting prompts to it, and accounting for every call."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ctxe.ask.conversation.prompt import Prompt, Prompter
from ctxe.config.ask import SMALLEST_WINDOW, AskSettings
from ctxe.models.chat import ChatModel
from ctxe.models.completions import BYTES_PER_TOKEN, Completion
from ctxe.models.failures import TOOLS_REFUSED, ContextOverflow, ModelError
from ctxe.models.usage import Entry, note_usage, totals
from ctxe.query.spans import runs
from ctxe.records.record import Action, Goal, Record, Round, Step, Tokens
from ctxe.records.saving import Saver


class ModelCalls:
    def __init__(self, saver: Saver, model: ChatModel, record: Record | None = None) -> None:
        self.saver, self.record, self.model = saver, record or saver.record, model

    def of(self, inquiry: Record) -> "ModelCalls":
        """The same model, for one of the Ask's inquiries."""
        return ModelCalls(self.saver, self.model, inquiry)

    def prompter(self) -> Prompter:
        return Prompter(self.record, self.model.window, self.model.output_tokens, tool_calling=self.model.tool_calling)

    def add_round(
        self, reply: Completion, actions: Sequence[Action], goals: Sequence[Goal] = (), step: Step = "act"
    ) -> None:
        rounds, spent = self.record.rounds, (_tokens_of(reply), reply.cost_usd, self.saver.elapsed())
        reasoning = reply.reasoning if step == "act" else ""  # the plan and the choice are not sent again
        rounds.append(Round(len(rounds) + 1, tuple(actions), tuple(goals), *spent, step, reasoning))

    async def call(self, activity: str, write: Callable[[Prompter], Prompt]) -> Completion:
        """One reply. A prompt that is refused for its size or its tools is rewritten, and sent again."""
        model = self.model
        self.saver.save(activity)
        while True:
            prompt = write(self.prompter())
            try:
                reply = await model.complete(
                    prompt.messages,
                    prompt.tools,
                    may_call=prompt.may_call,
                    is_planning=prompt.is_planning,
                    on_retry=self.saver.save,
                )
            except ContextOverflow as overflow:
                if model.window <= SMALLEST_WINDOW:
                    raise
                sent = sum(len(message.content.encode()) for message in prompt.messages) // BYTES_PER_TOKEN
                named = overflow.window if overflow.window and overflow.window < model.window else None
                model.window = max(SMALLEST_WINDOW, named or min(model.window, sent + model.output_tokens) * 2 // 3)
            except ModelError as error:
                if error.code != TOOLS_REFUSED:
                    raise
                model.tool_calling = False
            else:
                self._account(prompt, reply)
                return reply

    def _account(self, prompt: Prompt, reply: Completion) -> None:
        record = self.record
        record.evidence = [
            replace(item, shown=runs([*item.shown_lines(), *lines]))
            if (lines := prompt.shown.get(item.chunk_id))
            else item
            for item in record.evidence
        ]
        whole = self.saver.record
        whole.tokens += _tokens_of(reply)
        if reply.cost_usd is not None:
            whole.cost_usd = round((whole.cost_usd or 0) + reply.cost_usd, 6)
        note_usage(Entry(self.model.name, reply.input_tokens, reply.output_tokens, reply.cost_usd))


def _tokens_of(reply: Completion) -> Tokens:
    return Tokens(reply.input_tokens, reply.output_tokens, reply.cached_tokens)


def daily_cap(settings: AskSettings) -> str | None:
    """The setting whose cap today's calls have reached, if any."""
    today = totals(1) if settings.daily_tokens or settings.daily_cost_usd else []
    if settings.daily_tokens and sum(row.input_tokens + row.output_tokens for row in today) >= settings.daily_tokens:
        return "ask.daily_tokens"
    if settings.daily_cost_usd and sum(row.cost_usd or 0 for row in today) >= settings.daily_cost_usd:
        return "ask.daily_cost_usd"
    return None

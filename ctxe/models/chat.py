"""The chat model, through litellm. tenacity alone retries."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import tenacity

from ctxe.config.ask import ModelSettings
from ctxe.models import catalogue, gate, variables
from ctxe.models.completions import BYTES_PER_TOKEN, Completion, read_completion, received_bodies
from ctxe.models.credentials import overriding_key, saved_settings
from ctxe.models.failures import (
    EFFORT_REFUSED,
    NOT_FOUND,
    OUTPUT_REFUSED,
    REASONING_NEEDED,
    STREAM_REFUSED,
    TIMEOUT,
    ContextOverflow,
    ModelError,
    classify,
    refused_option,
    timed_out,
)
from ctxe.models.providers import NO_KEY, check_route, default_key, load_litellm, provider_of, routes
from ctxe.models.streams import whole_reply

UNKNOWN_PROMPT = 13_653  # tokens, for a model whose window is not known; a smaller one's first overflow corrects it
USUAL_OUTPUT = 8000  # a reasoning model's thinking counts too
MODEST_OUTPUT = 2048  # for a model that refuses to be allowed the usual
MOST_BYTES_PER_TOKEN = 5  # more than a prompt of code has
LONGEST_WAIT_S = 120.0  # a longer Retry-After fails the record, which can be resumed
BACKOFF = tenacity.wait_exponential(max=30) + tenacity.wait_random(0, 1)


@dataclass(frozen=True)
class Message:
    role: str
    content: str
    reasoning: str = ""  # what the model thought before it, if it wants that back


class ChatModel:
    """Making one imports litellm, which takes seconds."""

    def __init__(self, settings: ModelSettings, key: str | None, at_login: Mapping[str, str] | None = None) -> None:
        """at_login stands in for the provider's settings that a login saved."""
        assert settings.name
        self.settings, self._litellm = settings, load_litellm()
        self._route, *self._other_routes = routes(settings.name, settings.api_base)
        self._family = provider_of(self.name).family
        if at_login is None and not (overriding_key() and os.environ.get("CTXE_MODEL")):  # those two replace a login
            at_login = saved_settings(settings)
        self._variables = variables.as_at_login(self.name, at_login, key_is_stored=key not in (None, overriding_key()))
        self._endpoint = settings.api_base or self._endpoint_from_login()
        self._key = key or default_key(self.name, self._endpoint)
        self._needs_reasoning = self._family == "deepseek"  # others are found out by their refusal

        self.taken_for, known = self._facts()
        wanted = settings.max_output_tokens or USUAL_OUTPUT
        self._most_output: int = min(wanted, known.get("max_output_tokens") or wanted)
        window = settings.context_tokens or known.get("max_input_tokens")
        guess = UNKNOWN_PROMPT + self._most_output
        if self._family == "ollama" and not settings.context_tokens and (window or 0) > guess:
            window = None  # Ollama allocates all that it is asked for
        self.window: int = window or guess
        self._guessed_window = None if window else guess
        self.tool_calling = self._tries_tools(known) if settings.tool_calling is None else settings.tool_calling
        self._priced = bool(known.get("input_cost_per_token"))
        self._marks_cache = "claude" in self.name and bool(known.get("supports_prompt_caching"))
        self._streams = True  # until the server refuses
        # For a Claude that does not think by itself, any effort would turn thinking on.
        self._takes_low_effort = bool(
            known.get("supports_adaptive_thinking" if "claude" in self.name else "supports_reasoning")
        ) and known.get("default_reasoning_effort") not in ("none", "minimal")

    @property
    def name(self) -> str:
        return self._route.name

    @property
    def window_is_a_guess(self) -> bool:
        return self.window == self._guessed_window

    @property
    def output_tokens(self) -> int:
        """A real window is shared with the prompt. A guess at one has room for both."""
        if self.window_is_a_guess:
            return self._most_output
        return min(self._most_output, self.window // (2 if self.settings.max_output_tokens else 6))

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[dict[str, Any]] = (),
        *,
        may_call: bool = True,
        is_planning: bool = False,
        on_retry: Callable[[str], None] = lambda message: None,
    ) -> Completion:
        def announce(state: tenacity.RetryCallState) -> None:
            on_retry(f"{_error(state).message} Retrying in {state.upcoming_sleep:.0f} s.")

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, ModelError) and error.transient),
            wait=lambda state: max(BACKOFF(state), _error(state).retry_after_s),
            stop=tenacity.stop_after_attempt(self.settings.retries + 1) | _Hopeless(),
            before_sleep=announce,
            reraise=True,
        )
        keys = [self._key or ""]
        messages = [
            replace(it, content=gate.outgoing(it.content, keys), reasoning=gate.outgoing(it.reasoning, keys))
            for it in messages
        ]
        first: ModelError | None = None
        with variables.in_force(self.name, self._variables), variables.only_for(self.name, self._endpoint):
            check_route(self._route, self._key)
            while True:
                try:
                    return await retrying(
                        self._attempt, self._request(messages, tools, may_call) | self._effort(is_planning)
                    )
                except ModelError as error:
                    first = first or error
                    if not self._learn_from(error):
                        raise (first if first.code == error.code else error) from None

    def _learn_from(self, error: ModelError) -> bool:
        """Whether the request will now be different, in the way that the server asked for."""
        if error.code == NOT_FOUND and self._other_routes:
            self._route = self._other_routes.pop(0)
        elif error.code == REASONING_NEEDED and not self._needs_reasoning:
            self._needs_reasoning = True
        elif error.code == OUTPUT_REFUSED and not self.settings.max_output_tokens and self._most_output > MODEST_OUTPUT:
            self._most_output = MODEST_OUTPUT
        elif error.code == STREAM_REFUSED and self._streams:
            self._streams = False
        elif error.code == EFFORT_REFUSED and self._takes_low_effort:
            self._takes_low_effort = False
        else:
            return False
        return True

    def _request(self, messages: Sequence[Message], tools: Sequence[dict[str, Any]], may_call: bool) -> dict[str, Any]:
        sent: list[dict[str, Any]] = [{"role": message.role, "content": message.content} for message in messages]
        if self._marks_cache:  # other providers find the common prefix by themselves
            for message in (*sent[1:2], sent[-1]):
                message["cache_control"] = {"type": "ephemeral"}
        if self._needs_reasoning and tools:
            self._add_reasoning(sent, messages, len(str(tools)))
        request: dict[str, Any] = {"model": self.name, "messages": sent, "max_tokens": self.output_tokens}
        if tools:
            request["tools"] = list(tools)
        # With Claude, a change of tool_choice voids the cached conversation, and Bedrock has no "none".
        if tools and not may_call and "claude" not in self.name and self._family != "bedrock":
            request["tool_choice"] = "none"
        if self._streams:
            request |= {"stream": True, "stream_options": {"include_usage": True}}
        if self._family == "ollama":
            request["num_ctx"] = self.window  # or it cuts the prompt without a word
        return request | {"api_base": self._route.api_base, "api_key": self._key}

    def _effort(self, is_planning: bool) -> dict[str, Any]:
        """An effort that the user set is sent even to a model that litellm does not know to take one."""
        settings = self.settings
        chosen = settings.planning_reasoning_effort if is_planning else None
        if is_planning and not chosen and settings.reasoning_effort in ("medium", "high"):
            chosen = "low"
        if chosen := chosen or settings.reasoning_effort:
            is_openai = provider_of(self.name).name == "openai" or provider_of(self.name).is_openai_compatible
            return {"reasoning_effort": chosen} | ({"allowed_openai_params": ["reasoning_effort"]} if is_openai else {})
        return {"reasoning_effort": "low"} if is_planning and self._takes_low_effort else {}

    def _add_reasoning(self, sent: list[dict[str, Any]], messages: Sequence[Message], tools_size: int) -> None:
        """Each of the model's turns must have some. A space stands for what was not kept, or has no room."""
        used = tools_size + sum(len(message.content.encode()) for message in messages)
        room = (self.window - self.output_tokens) * BYTES_PER_TOKEN - used
        for entry, message in reversed(list(zip(sent, messages, strict=True))):
            if message.role == "assistant":
                room -= len(message.reasoning.encode())
                entry["reasoning_content"] = message.reasoning if message.reasoning and room >= 0 else " "

    async def _attempt(self, request: dict[str, Any]) -> Completion:
        try:
            with received_bodies() as bodies:
                response = await self._receive(request)
        except TimeoutError:
            raise timed_out(self.name) from None
        except ModelError:
            raise
        except Exception as error:  # noqa: BLE001  litellm lets each provider's own errors through
            key = None if self._key == NO_KEY else self._key or ""
            cause = getattr(error, "original_exception", None) or error  # of a failure within a stream
            problem = classify(cause, self.name, key, sent_tools="tools" in request)
            raise (refused_option(cause, problem, request) or problem) from None
        reply = read_completion(response, bodies, request, priced=self._priced, with_reasoning=self._needs_reasoning)
        if window := _cut_to(reply, request):
            cut = f"The server of {self.name} cut the prompt to {window:,} tokens."
            raise ContextOverflow(f"{cut} Give it a larger window, or set model.context_tokens.", window)
        return reply

    async def _receive(self, request: dict[str, Any]) -> Any:
        """The client's timeout starts again with every byte, keep-alives too. This one does so only with text."""
        patience_s, clock = self.settings.timeout_s, asyncio.get_running_loop().time
        async with asyncio.timeout(patience_s) as deadline:
            response = await self._litellm.acompletion(
                **request, timeout=patience_s, max_retries=0, num_retries=0, drop_params=True
            )
            return await whole_reply(response, request, lambda: deadline.reschedule(clock() + patience_s))

    def _facts(self) -> tuple[str, dict[str, Any]]:
        """The known model that a new one is taken to be like, if any, and what litellm says of it."""
        known, api_base = catalogue.facts_of(self.name), self.settings.api_base
        endpoints = [api_base] if api_base else variables.endpoints(self._variables).values()
        if known or not all(map(provider_of(self.name).runs, endpoints)):
            return "", known
        return catalogue.likeness_of(self.name)

    def _tries_tools(self, known: Mapping[str, Any]) -> bool:
        """A server that refuses them costs one request, and the Ask goes on without."""
        if self.taken_for or known.get("supports_function_calling") is None:
            return catalogue.sends_tools(self.name)
        return bool(known["supports_function_calling"])

    def _endpoint_from_login(self) -> str | None:
        """One that today's environment does not name, so that a key in it was not meant to go there."""
        today = variables.settings_in_environment(self.name)
        return next((url for key, url in variables.endpoints(self._variables).items() if key not in today), None)


def _cut_to(reply: Completion, request: dict[str, Any]) -> int:
    """The window that a server cut the prompt to without a word, as Ollama does, or 0. Its count gives it away."""
    sent = sum(len(message["content"].encode()) for message in request["messages"])
    if sent < reply.input_tokens * MOST_BYTES_PER_TOKEN:
        return 0
    return next((window for window in (2048, 4096, 8192) if window - 8 <= reply.input_tokens <= window), 0)


class _Hopeless(tenacity.stop.stop_base):
    """A second timeout, or a provider that asks for a long wait, is better met by resuming later."""

    def __call__(self, retry_state: tenacity.RetryCallState) -> bool:
        error = _error(retry_state)
        return error.retry_after_s > LONGEST_WAIT_S or (error.code == TIMEOUT and retry_state.attempt_number > 1)


def _error(state: tenacity.RetryCallState) -> ModelError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, ModelError)
    return error

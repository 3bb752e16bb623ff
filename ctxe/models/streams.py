"""Receiving a reply as a stream, so that a long answer is not taken for a silent server."""

import json
from collections.abc import AsyncIterable, Callable
from typing import Any

from ctxe.models.failures import STREAM_REFUSED, ModelError, declined
from ctxe.models.providers import load_litellm

_PAYLOADS = ("content", "reasoning_content", "tool_calls")


async def whole_reply(stream: Any, request: dict[str, Any], on_progress: Callable[[], None]) -> Any:
    """What the same call would give unstreamed."""
    if hasattr(stream, "choices"):  # it was not streamed
        return stream
    if not hasattr(stream, "fetch_stream"):
        raise _no_stream(request["model"])
    model, upstream = request["model"], await stream.fetch_stream()
    try:
        if (body := await _plain_body(stream, upstream)) is not None:
            return _priced(_from_plain_body(body, stream, request), stream)
        refusal = _note_refusals(stream)
        async for chunk in stream:
            # A server's keep-alives are no progress.
            if any(getattr(choice.delta, name, None) for choice in chunk.choices for name in _PAYLOADS):
                on_progress()
    finally:
        await stream.aclose()
    if words := "".join([*refusal, *_refusals_at_the_end(upstream)]):
        raise declined(model, words)
    # litellm makes up an ending for a stream that just stops, and half an answer would pass for a whole one.
    if not (stream.received_finish_reason or stream.intermittent_finish_reason):
        raise _broken(model)
    reply = load_litellm().stream_chunk_builder(stream.chunks, messages=request["messages"])
    reported = (chunk.usage for chunk in reversed(stream.chunks) if getattr(chunk, "usage", None))
    if bill := next((usage for usage in reported if getattr(usage, "is_byok", False)), None):
        reply.usage = bill  # the joined usage lacks OpenRouter's details
    return _priced(reply, stream)


def _note_refusals(stream: Any) -> list[str]:
    """The list fills as the stream is read. litellm drops a chunk that holds only a refusal."""
    pieces, convert = list[str](), stream.chunk_creator

    def noting(chunk: Any) -> Any:
        deltas = (getattr(choice, "delta", None) for choice in getattr(chunk, "choices", None) or ())
        pieces.extend(getattr(delta, "refusal", None) or "" for delta in deltas)
        return convert(chunk=chunk)

    stream.chunk_creator = noting
    return pieces


def _refusals_at_the_end(upstream: Any) -> list[str]:
    """From OpenAI's Responses API, litellm passes a refusal on as if it were the answer."""
    ending = getattr(getattr(upstream, "streaming_response", None), "completed_response", None)
    items = ending.model_dump()["response"].get("output") or () if ending else ()
    return [part.get("refusal") or "" for item in items for part in item.get("content") or ()]


def _priced(reply: Any, stream: Any) -> Any:
    reply._hidden_params["response_cost"] = stream.logging_obj.response_cost_calculator(result=reply)
    return reply


async def _plain_body(stream: Any, upstream: Any) -> str | None:
    """From a server that ignores `stream`. It has been paid for, so it is read, and not asked for again."""
    lines = getattr(upstream, "streaming_response", None)
    response = getattr(upstream, "response", None) or getattr(lines, "response", None)
    passed_on = stream._hidden_params.get("additional_headers") or {}
    kind = passed_on.get("llm_provider-content-type") or getattr(response, "headers", {}).get("content-type")
    if not str(kind).startswith("application/json"):
        return None
    if response is not None:
        return bytes(await response.aread()).decode(errors="replace")
    if isinstance(lines, AsyncIterable):
        return "\n".join([str(line) async for line in lines])
    return None


def _from_plain_body(body: str, stream: Any, request: dict[str, Any]) -> Any:
    import httpx
    from litellm.utils import ProviderConfigManager

    litellm, model = load_litellm(), request["model"]
    if body.startswith(("data:", "event:")):  # under the wrong content type, and litellm can no longer read it
        raise _no_stream(model)
    try:
        reply = json.loads(body)
    except ValueError:
        raise _broken(model) from None
    if "choices" in reply:
        if refusal := "".join((choice.get("message") or {}).get("refusal") or "" for choice in reply["choices"] or ()):
            raise declined(model, refusal)
        return litellm.ModelResponse(**reply)
    if stream.custom_llm_provider not in ("anthropic", "ollama_chat"):
        raise _no_stream(model)
    protocol: Any = ProviderConfigManager.get_provider_chat_config(
        stream.model, litellm.LlmProviders(stream.custom_llm_provider)
    )
    received = httpx.Response(200, text=body)
    return protocol.transform_response(
        stream.model, received, litellm.ModelResponse(), stream.logging_obj, {}, request["messages"], {}, {}, None
    )


def _no_stream(model: str) -> ModelError:
    return ModelError(STREAM_REFUSED, f"{model} sent no stream that can be read. Check the endpoint.")


def _broken(model: str) -> ModelError:
    message = f"{model} sent no usable reply, or broke it off. Check the endpoint, or try again later."
    return ModelError("MODEL_UNAVAILABLE", message, transient=True)

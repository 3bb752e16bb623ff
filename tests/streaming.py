"""A whole reply as each protocol streams it: in small pieces, with the usage last."""

import json


def halves(text):
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece] if text else []


def as_events(events, named=False):
    return [(f"event: {it['type']}\n" if named else "") + f"data: {json.dumps(it)}\n\n" for it in events]


def chat(reply, with_usage=True):
    (choice,) = reply["choices"]
    message, head = (
        choice["message"],
        {"id": "x", "object": "chat.completion.chunk", "created": 1, "model": reply["model"]},
    )
    deltas = [{"role": "assistant", "content": ""}]
    for name in ("reasoning", "reasoning_content", "content", "refusal"):
        deltas += [{name: piece} for piece in halves(message.get(name))]
    for at, call in enumerate(message.get("tool_calls") or ()):
        opened = call | {"index": at, "function": {"name": call["function"]["name"], "arguments": ""}}
        pieces = [{"index": at, "function": {"arguments": it}} for it in halves(call["function"]["arguments"])]
        deltas += [{"tool_calls": [piece]} for piece in (opened, *pieces)]
    chunks = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    chunks.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]})
    chunks += [head | {"choices": [], "usage": reply["usage"]}] if with_usage else []
    return [*as_events(chunks), "data: [DONE]\n\n"]


def anthropic(reply):
    usage = reply["usage"]
    start = reply | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": start}, {"type": "ping"}]
    for at, block in enumerate(reply["content"]):
        kind = block["type"]
        if kind == "tool_use":
            opened = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": it} for it in halves(json.dumps(block["input"]))]
        else:
            opened, deltas = (
                {"type": kind, kind: ""},
                [{"type": f"{kind}_delta", kind: it} for it in halves(block[kind])],
            )
        deltas += [{"type": "signature_delta", "signature": block["signature"]}] if kind == "thinking" else []
        events.append({"type": "content_block_start", "index": at, "content_block": opened})
        events += [{"type": "content_block_delta", "index": at, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": at})
    ending = {"delta": {"stop_reason": reply["stop_reason"]}, "usage": {"output_tokens": usage["output_tokens"]}}
    return as_events([*events, {"type": "message_delta", **ending}, {"type": "message_stop"}], named=True)


def responses(reply):
    events = [{"type": "response.created", "response": reply | {"status": "in_progress", "output": [], "usage": None}}]
    for at, item in enumerate(reply["output"]):
        place = {"item_id": item["id"], "output_index": at}
        emptied = {key: type(item[key])() for key in ("content", "arguments") if key in item}
        events.append({"type": "response.output_item.added", "output_index": at, "item": item | emptied})
        for piece in halves(item.get("arguments")):
            events.append({"type": "response.function_call_arguments.delta", **place, "delta": piece})
        for part in item.get("content", ()):
            pieces = halves(part.get("text") or part["refusal"])
            events += [
                {"type": f"response.{part['type']}.delta", **place, "content_index": 0, "delta": it} for it in pieces
            ]
        events.append({"type": "response.output_item.done", "output_index": at, "item": item})
    return as_events([*events, {"type": f"response.{reply['status']}", "response": reply}], named=True)


def gemini(reply):
    candidate = next(iter(reply.get("candidates", ())), {})
    parts = candidate.get("content", {}).get("parts", [{}])
    if len(pieces := halves(parts[0].get("text"))) < 2:
        return as_events([reply])
    first = {"candidates": [{"content": {"role": "model", "parts": [{"text": pieces[0]}]}, "index": 0}]}
    last = candidate | {"content": {"role": "model", "parts": [parts[0] | {"text": pieces[1]}]}}
    return as_events([first, reply | {"candidates": [last]}])


def ollama(reply):
    message, blank = reply["message"], {"role": "assistant", "content": ""}
    messages = [blank | {name: piece} for name in ("thinking", "content") for piece in halves(message[name])]
    messages += [blank | {"tool_calls": message["tool_calls"]}] if "tool_calls" in message else []
    lines = [*({"model": reply["model"], "message": it, "done": False} for it in messages), reply | {"message": blank}]
    return [json.dumps(line) + "\n" for line in lines]


def streamed(path, body, reply):
    """The content type and the pieces of a successful reply, as this request asked for it."""
    path = path.partition("?")[0]
    if ":streamGenerateContent" in path:
        return "text/event-stream", gemini(reply)
    if not body.get("stream"):
        return "application/json", [json.dumps(reply)]
    if path.endswith("/api/chat"):
        return "application/x-ndjson", ollama(reply)
    if path.endswith("/chat/completions"):
        with_usage = path.startswith("/api/") or body.get("stream_options", {}).get("include_usage")
        return "text/event-stream", chat(reply, with_usage)
    return "text/event-stream", (responses if path.endswith("/responses") else anthropic)(reply)

"""Strict stand-ins for six providers. Each refuses what the real one is documented to. PYTEST_DONT_REWRITE

One local server answers for every host, so litellm runs with its real addresses, and nothing leaves the machine.
"""

import asyncio
import json
import os
import re
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import httpx2
import pytest
import tenacity
from streaming import streamed

from ctxe.ask.conversation.templates import TOOLS
from ctxe.config import load_settings
from ctxe.models.chat import ChatModel, Message
from ctxe.models.credentials import load_key

KEY = "key-of-the-service-0123456789"
THINKING_TOKENS = 3000  # each model thinks this long first, and says nothing if it may not


def greet(*, with_tools=False):
    """One call to the model that is set up, as an Ask makes it."""
    settings = load_settings().model
    tools = [{"type": "function", "function": tool} for tool in TOOLS.values()] if with_tools else []
    return asyncio.run(ChatModel(settings, load_key(settings)).complete([Message("user", "Hello.")], tools)).text


def send_everything_to(port, monkeypatch):
    """Point litellm's HTTP transports at a local port. No other connection can be made."""

    def redirected(send):
        def send_here(transport, request):
            request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=port)
            return send(transport, request)

        return send_here

    def local_only(host, *arguments, resolve=socket.getaddrinfo, **options):
        assert host in ("127.0.0.1", b"127.0.0.1")
        return resolve(host, *arguments, **options)

    def this_machine_only(self, address, connect=socket.socket.connect):
        assert self.family != socket.AF_INET or address[0] == "127.0.0.1"
        return connect(self, address)

    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("CHATGPT_", "GITHUB_COPILOT_", "ANTHROPIC_", "AWS_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(socket, "getaddrinfo", local_only)
    monkeypatch.setattr(socket.socket, "connect", this_machine_only)
    for library in (httpx, httpx2):
        plain, asynchronous = library.HTTPTransport, library.AsyncHTTPTransport
        monkeypatch.setattr(plain, "handle_request", redirected(plain.handle_request))
        monkeypatch.setattr(asynchronous, "handle_async_request", redirected(asynchronous.handle_async_request))


@dataclass
class Request:
    host: str
    path: str
    headers: dict
    body: dict


@dataclass
class Turn:
    """What the model does. In text, [@Symbol] cites that symbol."""

    text: str = ""
    calls: list = field(default_factory=list)  # of names and arguments
    declines: bool = False
    thought: str = ""
    cut_off: bool = False

    def ending(self, declined, cut_off, called, answered):
        """Why it stopped, in a provider's words."""
        if self.declines or self.cut_off:
            return declined if self.declines else cut_off
        return called if self.calls else answered


class Refused(Exception):
    def __init__(self, status, message, **more):
        self.status, self.message, self.more = status, message, more


def require(condition, message, status=400, **more):
    if not condition:
        raise Refused(status, message, **more)


def only(fields, given, place):
    unknown = set(given) - set(fields.split())
    require(not unknown, f"{place}: unknown field {sorted(unknown)}")


class Service:
    host = model = variable = ""

    def __init__(self):
        self.thoughts = []

    def think(self, turn, allowed):
        self.thoughts.append(f"Thought {len(self.thoughts)}: look further.")
        if allowed <= THINKING_TOKENS:
            return Turn(thought=self.thoughts[-1], cut_off=True)
        return Turn(turn.text, turn.calls, turn.declines, self.thoughts[-1])

    def error(self, refused):
        return {"error": {"message": refused.message, "type": "invalid_request_error", **refused.more}}


class Anthropic(Service):
    host, model, variable = "api.anthropic.com", "anthropic/claude-sonnet-latest", "ANTHROPIC_API_KEY"

    def check(self, request):
        body = request.body
        require(request.path == "/v1/messages", "Not found", 404)
        require(request.headers.get("x-api-key") == KEY, "invalid x-api-key", 401)
        require("anthropic-version" in request.headers, "anthropic-version: header is required")
        require(re.fullmatch(r"claude-\w+-[5-9](-\d)?", body["model"]), f"model: {body['model']}", 404)
        only("model messages system max_tokens tools tool_choice thinking output_config stream", body, "body")
        require(0 < body["max_tokens"] <= 128_000, "max_tokens: out of range")
        require(json.dumps(body).count('"cache_control"') <= 4, "at most 4 blocks with cache_control")
        require(body.get("tools") or "tool_choice" not in body, "tool_choice needs tools")
        require(body.get("tool_choice", {}).get("type") in (None, "auto", "none"), "forced tool use with thinking")
        require(body["messages"][-1]["role"] == "user", "This model does not support assistant message prefill")
        for tool in body.get("tools", ()):
            require(tool["input_schema"]["type"] == "object", "input_schema.type: should be 'object'")
        for message in body["messages"]:
            only("role content", message, "messages")
            require(message["role"] in ("user", "assistant"), "unexpected role")
            kinds = [block["type"] for block in message["content"]]
            require("tool_use" not in kinds or kinds[0] == "thinking", "tool_use without its thinking block")
            for block in message["content"]:
                require(block["type"] != "text" or block["text"].strip(), "text content blocks must be non-empty")
                # A signature is bound to all that came before it, and ctxe rewrites that.
                require(block["type"] != "thinking", "Invalid `signature` in `thinking` block")
        return body["max_tokens"]

    def reply(self, request, turn):
        blocks = [{"type": "thinking", "thinking": turn.thought, "signature": "c2lnbmVk"}]
        blocks.append({"type": "text", "text": turn.text or "Let me look."})
        blocks += [{"type": "tool_use", "id": f"toolu_{name}", "name": name, "input": it} for name, it in turn.calls]
        stop = turn.ending("refusal", "max_tokens", "tool_use", "end_turn")
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": request.body["model"]}
        return head | {"content": blocks, "stop_reason": stop, "usage": {"input_tokens": 100, "output_tokens": 20}}

    def error(self, refused):
        kind = {401: "authentication_error", 404: "not_found_error", 529: "overloaded_error"}
        error = {"type": kind.get(refused.status, "invalid_request_error"), "message": refused.message}
        return {"type": "error", "error": error}


class ChatCompletions(Service):
    """What the OpenAI-compatible ones share."""

    message_fields = "role content name tool_calls tool_call_id"

    def check_messages(self, request, paths):
        require(request.path in paths, "Not Found", 404)
        require(request.headers.get("authorization") == f"Bearer {KEY}", "Incorrect API key provided", 401)
        require(request.body.get("tools") or "tool_choice" not in request.body, "tool_choice needs tools")
        for message in request.body.get("messages", ()):
            only(self.message_fields, message, "messages")

    def completion(self, request, turn, thought_field=None, **usage):
        message = {"role": "assistant", "content": turn.text or None}
        if thought_field:
            message[thought_field] = turn.thought
        if turn.calls:
            message["tool_calls"] = [
                {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(it)}}
                for name, it in turn.calls
            ]
        stop = turn.ending("content_filter", "length", "tool_calls", "stop")
        return {
            "id": "x",
            "object": "chat.completion",
            "model": request.body["model"],
            "choices": [{"index": 0, "finish_reason": stop, "message": message}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120, **usage},
        }


class OpenAI(ChatCompletions):
    host, model, variable = "api.openai.com", "openai/gpt-sol-latest", "OPENAI_API_KEY"

    def check(self, request):
        body = request.body
        self.check_messages(request, ("/v1/chat/completions", "/v1/responses"))
        require(re.fullmatch(r"gpt-[6-9][\d.]*-\w+", body["model"]), "no such model", 404, code="model_not_found")
        require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        require("temperature" not in body, "Unsupported parameter: 'temperature'")
        if request.path == "/v1/responses":
            require(body["max_output_tokens"] >= 16, "Invalid 'max_output_tokens': expected a value >= 16")
            for item in body["input"]:
                require(item.get("type", "message") == "message", "an item without its required 'reasoning' item")
                kinds = {part["type"] for part in item["content"]} if isinstance(item["content"], list) else set()
                require(kinds <= {"output_text" if item["role"] == "assistant" else "input_text"}, "Invalid value")
            return body["max_output_tokens"]
        require("tools" not in body, "Function tools with reasoning_effort are not supported. Use /v1/responses.")
        limit = "Could not finish the message because max_tokens or model output limit was reached."
        require(body["max_completion_tokens"] > THINKING_TOKENS, limit)
        return body["max_completion_tokens"]

    def reply(self, request, turn):
        if request.path != "/v1/responses":
            reply = self.completion(request, Turn(turn.text))
            reply["choices"][0]["message"]["refusal"] = "I can't help with that." if turn.declines else None
            return reply
        said = {"type": "output_text", "text": turn.text or "Let me look.", "annotations": []}
        said = {"type": "refusal", "refusal": "I can't help with that."} if turn.declines else said
        output = [{"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2lnbmVk"}]
        output.append({"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [said]})
        for name, arguments in turn.calls:
            call = {"type": "function_call", "id": f"fc_{name}", "call_id": f"call_{name}", "status": "completed"}
            output.append(call | {"name": name, "arguments": json.dumps(arguments)})
        head = {"id": "resp_1", "object": "response", "created_at": 1, "model": request.body["model"]}
        usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
        return head | {"status": "completed", "output": output, "usage": usage}


class DeepSeek(ChatCompletions):
    host, model, variable = "api.deepseek.com", "deepseek/deepseek-flash", "DEEPSEEK_API_KEY"
    message_fields = f"{ChatCompletions.message_fields} reasoning_content"

    def check(self, request):
        body = request.body
        self.check_messages(request, [f"{root}/chat/completions" for root in ("", "/v1", "/beta")])
        require(body["model"] in ("deepseek-flash", "deepseek-v4-pro"), "Model Not Exist")
        for message in body["messages"]:
            passed_back = message["role"] != "assistant" or "tools" not in body or message.get("reasoning_content")
            require(passed_back, "The `reasoning_content` in the thinking mode must be passed back to the API.")
        return body["max_tokens"]

    def reply(self, request, turn):
        return self.completion(request, turn, "reasoning_content")


class OpenRouter(ChatCompletions):
    host, model, variable = "openrouter.ai", "openrouter/~anthropic/claude-sonnet-latest", "OPENROUTER_API_KEY"
    message_fields = f"{ChatCompletions.message_fields} reasoning reasoning_details"

    def __init__(self):
        super().__init__()
        self.bill = {"cost": 0.01, "is_byok": False}

    def check(self, request):
        self.check_messages(request, ["/api/v1/chat/completions"])
        model = request.body["model"]
        require(re.fullmatch(r"~?[\w-]+/[\w.:-]+", model), f"{model} is not a valid model ID")
        for message in request.body["messages"]:
            require("tool_calls" not in message or "reasoning_details" in message, "Provider returned error")
        return request.body["max_tokens"]

    def reply(self, request, turn):
        flagged = {"reasons": ["violence"], "flagged_input": "...", "provider_name": "Anthropic"}
        require(not turn.declines, "This model requires moderation. Your input was flagged.", 403, metadata=flagged)
        return self.completion(request, turn, "reasoning", **self.bill)

    def error(self, refused):
        return {"error": {"code": refused.status, "message": refused.message, **refused.more}}


class Gemini(Service):
    host, model, variable = "generativelanguage.googleapis.com", "gemini/gemini-flash-latest", "GEMINI_API_KEY"

    def check(self, request):
        body = request.body
        require(
            re.fullmatch(
                r"/v1(beta|alpha)/models/gemini-flash-latest:(generate|streamGenerate)Content(\?alt=sse)?", request.path
            ),
            "no",
            404,
        )
        require(request.headers.get("x-goog-api-key") == KEY, "API key not valid. Please pass a valid API key.")
        only("contents system_instruction systemInstruction tools toolConfig generationConfig", body, "body")
        require(body.get("tools") or "toolConfig" not in body, "Function calling config is set without declarations.")
        for content in body["contents"]:
            require(content["role"] in ("user", "model") and content["parts"], "Please use a valid role: user, model.")
            for part in content["parts"]:
                is_call = "functionCall" in part or "function_call" in part
                require(not is_call or "thoughtSignature" in part, "Function call is missing a thought_signature")
                require(is_call or part.get("text"), "parts.data: required oneof field 'data' must be set")
        for tool in body.get("tools", ()):
            for declared in tool.get("function_declarations") or tool["functionDeclarations"]:
                self.check_schema(declared["parameters"])
        return {key.replace("_", "").lower(): it for key, it in body["generationConfig"].items()}["maxoutputtokens"]

    def check_schema(self, schema):
        only("type format description nullable enum items properties required anyOf propertyOrdering", schema, "schema")
        kind = schema.get("type", "").lower()
        require(kind or "anyOf" in schema, "schema didn't specify the schema type field")
        require("enum" not in schema or kind == "string", "enum: only allowed for STRING type")
        require(kind != "array" or "items" in schema, "items: missing field")
        require(kind != "object" or schema.get("properties"), "properties: should be non-empty for OBJECT type")
        require(set(schema.get("required", ())) <= set(schema.get("properties", ())), "property is not defined")
        for inner in [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")]:
            if inner is not None:
                self.check_schema(inner)

    def reply(self, request, turn):
        usage = {"promptTokenCount": 100, "candidatesTokenCount": 5, "thoughtsTokenCount": 15, "totalTokenCount": 120}
        if turn.declines:
            return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
        parts = [{"functionCall": {"name": name, "args": it}} for name, it in turn.calls] or [{"text": turn.text}]
        parts[0]["thoughtSignature"] = "c2lnbmVk"
        content = {"role": "model"} if turn.cut_off else {"role": "model", "parts": parts}
        candidate = {"content": content, "finishReason": "MAX_TOKENS" if turn.cut_off else "STOP", "index": 0}
        return {"candidates": [candidate], "usageMetadata": usage}

    def error(self, refused):
        status = {404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}.get(refused.status, "INVALID_ARGUMENT")
        return {"error": {"code": refused.status, "message": refused.message, "status": status, **refused.more}}


class Ollama(Service):
    host, model = "localhost:11434", "ollama_chat/qwen3"

    def check(self, request):
        body = request.body
        require(request.path == "/api/chat", "404 page not found", 404)
        require(body["model"] == "qwen3", f"model '{body['model']}' not found", 404)
        require(all(isinstance(it["content"], str) for it in body["messages"]), "cannot unmarshal array into content")
        # The real one drops the prompt's start, and says nothing.
        needed = len(json.dumps([body["messages"], body.get("tools")])) // 4 + body["options"]["num_predict"]
        require(needed <= body["options"].get("num_ctx", 4096), "the prompt would be cut")
        return body["options"]["num_predict"]

    def reply(self, request, turn):
        message = {"role": "assistant", "content": turn.text, "thinking": turn.thought}
        if turn.calls:
            message["tool_calls"] = [{"function": {"name": name, "arguments": it}} for name, it in turn.calls]
        end = {"done": True, "done_reason": "length" if turn.cut_off else "stop"}
        return {"model": "qwen3", "message": message, "prompt_eval_count": 100, "eval_count": 20} | end

    def error(self, refused):
        return {"error": refused.message}


SERVICES = (Anthropic, OpenAI, Gemini, DeepSeek, OpenRouter, Ollama)


class Internet(ThreadingHTTPServer):
    """Each request that its host accepts takes the script's next step, a Turn or a Refused. The last one repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.hosts = {service.host: service() for service in SERVICES}
        self.script, self.requests, self.faults = [Turn("OK")], [], []
        self.streams = True  # or else it ignores a request for that, as some gateways do

    def says(self, *script):
        self.script = list(script)

    def answer(self, request):
        if request.path == "/api/show":  # litellm asks Ollama about a model that it does not know
            return 200, {"template": "{{ .Tools }}", "model_info": {"qwen3.context_length": 40_960}}
        self.requests.append(request)
        if not (service := self.hosts.get(request.host)):
            return 401, {"error": {"message": "Unauthorized"}}
        try:
            allowed = service.check(request)
        except Refused as refused:
            self.faults.append(refused.message)
            return refused.status, service.error(refused)
        try:
            if isinstance(step := self.script.pop(0) if self.script[1:] else self.script[0], Refused):
                raise step
            reply = json.dumps(service.reply(request, service.think(step, allowed)))
        except Refused as refused:
            return refused.status, service.error(refused)
        ids = {name: at for at, name in re.findall(r"\[(\d+)\] \S+:\d+-\d+ ([\w.]+)", json.dumps(request.body))}
        return 200, json.loads(re.sub(r"\[@([\w.]+)\]", lambda cited: f"[{ids[cited[1]]}]", reply))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(sent) if sent.startswith(b"{") else {"form": sent.decode()}
        status, reply = self.server.answer(Request(headers["host"], self.path, headers, body))
        kind, pieces = "application/json", [json.dumps(reply)]
        if status == 200 and self.server.streams:
            kind, pieces = streamed(self.path, body, reply)
        self.send_response(status)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write("".join(pieces).encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@pytest.fixture
def internet(monkeypatch):
    server = Internet()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    send_everything_to(server.server_port, monkeypatch)
    monkeypatch.setattr("ctxe.models.chat.BACKOFF", tenacity.wait_none())
    yield server
    server.shutdown()
    server.server_close()

"""The list of tools, kept small: a client may put all of it in every prompt."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import mcp_types as types

from ctxe.server import brief
from ctxe.tools import schemas
from ctxe.tools.base import Tool
from ctxe.tools.table import AGENT_TOOLS

MAX_BYTES = 40_000


@dataclass(frozen=True)
class Offer:
    """What one server gives its client."""

    tools: Sequence[Tool]
    brief: Collection[str]  # the tools that are described in few words
    text_only: bool  # no structuredContent: some clients show a model that in place of the text, and some show both
    resources: bool
    instructions: str | None


def describe(offer: Offer) -> list[types.Tool]:
    """A list that would be too long gives up the detail of its output schemas, which a model needs least."""
    described = [_describe(tool, offer) for tool in offer.tools]
    if not offer.text_only and size(described) > MAX_BYTES:
        for tool in described:
            tool.output_schema = {"type": "object"}
    return described


def size(described: Sequence[types.Tool]) -> int:
    return len(json.dumps([tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in described]))


def _whole_input_schema(tool: Tool) -> schemas.Schema:
    inputs = schemas.input_schema(tool)
    for argument in inputs["properties"].values():
        if argument.get("default") is False or argument.get("default") in ("", []):
            del argument["default"]
    if tool.name not in ("semantic_search", "ask_context"):  # those two are always listed, and explain it in full
        inputs["properties"]["workspace"]["description"] = "Absolute path of the repository."
    return inputs


def _describe(tool: Tool, offer: Offer) -> types.Tool:
    is_brief = tool.name in offer.brief
    described = types.Tool(
        name=tool.name,
        description=brief.BRIEFS[tool.name].description if is_brief else schemas.description(tool),
        input_schema=brief.input_schema(tool) if is_brief else _whole_input_schema(tool),
        output_schema=None if offer.text_only else schemas.output_schema(tool),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=tool.name == "ask_context"
        ),
    )
    if tool.name not in AGENT_TOOLS:
        described.meta = {"anthropic/alwaysLoad": False}  # Claude Code then loads it on demand
    return described

"""The installed tools in few words. A client sends all of this with every request of every conversation.

An argument that is not named here works all the same: the docs and the tool's own set (`--tools navigate`) list it.
When to use ctxe at all is said in tools/when_to_ask.md, and not again here.
"""

from dataclasses import dataclass

from ctxe.tools import schemas
from ctxe.tools.base import Tool

_TYPE_KEYS = ("type", "items", "properties", "required", "enum", "anyOf")


@dataclass(frozen=True)
class Brief:
    description: str
    arguments: dict[str, str]  # all have `workspace`; the text is empty where the name says it all


BRIEFS = {
    "semantic_search": Brief(
        "Find the code for a behaviour that you cannot name.",
        {"queries": "1-4 phrasings of it", "path": "", "offset": ""},
    ),
    "ask_context": Brief(
        "Answer a question about the code. Returns a checked answer, or else the numbered code: then send your answer "
        "as `draft`, with the same query, to have it checked.",
        {
            "workspace": "The repository's absolute path, in every ctxe tool",
            "query": "The whole question",
            "facets": '3-6 searches, one for each part, in the code\'s likely words: "validate coupon expiry"',
            "draft": "Each claim cites [path:30-58], or [absent: REGEX]",
            "attachments": "Logs or traces",
        },
    ),
    "search_text": Brief("Grep. Each match names its function.", {"pattern": "Regex", "path": "", "ignore_case": ""}),
    "read_code": Brief(
        "Read numbered code.", {"targets": "Up to 12: Class.member, path:Name, path:30-58, path or path@COMMIT"}
    ),
    "find_references": Brief(
        "List the uses of a symbol, without its namesakes.",
        {"symbol": "Name, Class.member or path:Name", "path": "", "offset": ""},
    ),
    "trace_path": Brief(
        "Show the call chains from one symbol to another, with their conditions.", {"source": "", "target": ""}
    ),
    "check_changes": Brief("Find what the uncommitted edits broke, and the tests to run.", {}),
}


def input_schema(tool: Tool) -> schemas.Schema:
    """The types come from the tool's request, so they cannot drift from it."""
    whole = schemas.input_schema(tool)
    texts = {"workspace": "", **BRIEFS[tool.name].arguments}
    properties = {
        name: _type_of(argument) | ({"description": texts[name]} if texts[name] else {})
        for name, argument in whole["properties"].items()
        if name in texts
    }
    return {"type": "object", "properties": properties, "required": whole["required"]}


def _type_of(schema: schemas.Schema) -> schemas.Schema:
    if {"type": "string"} in schema.get("anyOf", ()):  # a number may be sent as text
        return {"type": "string"}
    kept = {key: schema[key] for key in _TYPE_KEYS if key in schema}
    if "items" in kept:
        kept["items"] = _type_of(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _type_of(inner) for name, inner in kept["properties"].items()}
    return kept

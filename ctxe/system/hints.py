"""Naming a tool in a hint as its reader knows it.

A person has commands, and Ask's model has its actions. An agent has the served tools, and commands for the rest.
"""

from collections.abc import Mapping
from contextvars import ContextVar

reader_calls_them: ContextVar[Mapping[str, str]] = ContextVar("reader_calls_them")  # by tool name


def hint(tool_name: str) -> str:
    return reader_calls_them.get({}).get(tool_name, tool_name)

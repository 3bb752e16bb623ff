"""The `navigate` tool set."""

from dataclasses import replace

from ctxe.tools.base import Tool

_GREP_FLAGS = (
    ("ignore_case", "-i"),
    ("literal", "-F"),
    ("files_only", "-l"),
    ("context", "-C"),
    *(("", flag) for flag in ("-n", "-r", "-E")),
)


def _row(name: str, command: str, summary: str, *positional: str, size_argument: str | None = None) -> Tool:
    flags = (("include_tests", "--tests/--no-tests"),)
    return Tool(name, command, f"{__name__}.{name}", summary, positional, size_argument, flags)


TOOLS = (
    _row("search_code", "symbols", "Find functions and types by behaviour or by name.", "query"),
    replace(
        _row("search_text", "grep", "Search the text of every file, and say what each match is.", "pattern"),
        short_flags=_GREP_FLAGS,
    ),
    _row(
        "read_code",
        "read",
        "Read symbols, ranges, files or chunks, with what they use.",
        "targets",
        size_argument="full",
    ),
    _row("find_references", "refs", "List every use of a symbol.", "symbol"),
    _row("call_graph", "callgraph", "Show a function's callers and callees as a tree.", "symbol"),
    _row("trace_path", "trace", "Show the shortest call chains from one symbol to another.", "source", "target"),
    _row("change_impact", "impact", "Show what a change reaches, and which tests to run.", "symbols"),
    _row("check_changes", "check", "Find what the uncommitted edits broke.", "files"),
    _row("git_history", "history", "Show the commits that changed some code or text, or a branch's diff.", "target"),
    _row("outline", "outline", "Show a file's definitions, or map a folder.", "path", size_argument="max_tokens"),
    _row("find_files", "files", "Find files by a fuzzy name or a glob.", "query"),
)

"""Targets of make and just, and scripts of npm and Composer, that no file defines."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, partial

from ctxe.analysis.changes import Version
from ctxe.drift.mentions import Mention
from ctxe.drift.pages import gives_instructions
from ctxe.drift.suspects import Suspect, Trace
from ctxe.indexing.view import Index

_FILES = {
    "make": re.compile(r"(?i)(?:^|/)(?:(?:gnu)?makefile(?:\.\w+)?|[^/]+\.mk)$"),
    "just": re.compile(r"(?i)(?:^|/)\.?justfile$|\.just$"),
    "composer": re.compile(r"(?:^|/)composer\.json$"),
    "npm": re.compile(r"(?:^|/)package\.json$"),
}
_MAKES_MAKEFILES = re.compile(r"(?:^|/)(?:CMakeLists\.txt|configure(?:\.ac)?|Makefile\.(?:am|in|PL))$")
_RULE = re.compile(r"(?m)^@?([^\s#:=][^\n#:=]*?)(?: +[\w*+]+=[^:\n]*)? *::?(?!=)")
_SCRIPTS = re.compile(r'"scripts"\s*:\s*\{((?:[^"{}]|"(?:[^"\\]|\\.)*")*)')


def defined_in(version: Version) -> set[str]:
    if version.path.endswith(".json"):
        return {name for scripts in _SCRIPTS.findall(version.text) for name in re.findall(r'"([^"]+)"\s*:', scripts)}
    return {name for names in _RULE.findall(version.text) for name in names.split()} - {".PHONY"}


def files_of(index: Index, tool: str) -> list[Version]:
    return [Version(path, index.source(path)) for path in index.files if _FILES[tool].search(path)]


def missing_targets(index: Index, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    files = cache(partial(files_of, index))
    for mention in (it for it in mentions if it.kind == "target"):
        program, name = mention.detail.split()[0], mention.text
        tool = program if program in _FILES else "npm"
        known = {target for file in files(tool) for target in defined_in(file)}
        if name in known or (tool == "make" and _may_be_made(index, name, known)):
            continue
        # With no `run`, the word may be one of the tool's own commands, or a package's program.
        is_a_target = tool != "npm" or program == "npm" or ":" in name
        is_ours = bool(files(tool)) or gives_instructions(mention.line.path)
        is_open_ended = any(re.search(r"(?m)^-?include .*\$|^(?:import|mod) ", file.text) for file in files(tool))
        is_prose = mention.line.block in ("", "text") and not re.fullmatch(
            r"\W*\S+ \S+(?: \S+)?", mention.line.text.strip()
        )
        trace = Trace(name, partial(_defines, tool, name))
        problem = f"`{mention.detail} {name}` has no such {'script' if 'json' in _FILES[tool].pattern else 'target'}"
        now = "".join(get_close_matches(name, sorted(known), 1, cutoff=0.75))
        yield Suspect(mention, problem, is_a_target and is_ours and not (is_open_ended or is_prose), trace, now=now)


def _may_be_made(index: Index, name: str, known: set[str]) -> bool:
    """By a rule with a pattern or a variable, or in a Makefile that is itself made."""
    patterns = (
        re.sub(r"%|\\\$\\[({].*?\\[)}]", ".*", re.escape(target)) for target in known if re.search("[%$]", target)
    )
    return any(re.fullmatch(pattern, name) for pattern in patterns) or any(map(_MAKES_MAKEFILES.search, index.files))


def _defines(tool: str, name: str, version: Version) -> bool:
    return bool(_FILES[tool].search(version.path)) and name in defined_in(version)

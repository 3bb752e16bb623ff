"""What the graph keeps of a file, made by the engines from the parts of the file's language."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import msgspec

from ctxe.graph.payload import pack, pack_manifest
from ctxe.graph.update import no_collection
from ctxe.languages import TABLE, family_of
from ctxe.languages.parts import part, rules_for
from ctxe.syntax.definitions import Definition
from ctxe.syntax.extract import extract, extract_plain
from ctxe.syntax.facts import Manifest
from ctxe.syntax.parsing import Parsed
from ctxe.syntax.reader import BY_QUERY
from ctxe.syntax.wiring.handlers import Habits
from ctxe.syntax.wiring.rules import Framework

_MANIFESTS = {glob: name for name, row in TABLE.items() for glob in row.manifests.split()}
_PROJECT_MARKS = ("pyproject.toml", "setup.cfg")  # only that they exist counts
_CONFIGURATION = ("toml", "ini", "yaml")


def file_payload(path: str, language: str, text: str, parsed: Parsed | None, found: list[Definition]) -> bytes | None:
    """None if the graph keeps nothing. Needs no other file and no database."""
    name, wired = path.rpartition("/")[2], _frameworks_of(language, parsed is not None)
    with no_collection():
        if parsed is not None:
            dialect, habits = (
                part(language, "extract", "DIALECT", BY_QUERY),
                part(language, "wiring", "HABITS", Habits()),
            )
            return pack(path, text, extract(path, parsed, found, dialect, wired, habits), rules_for(language))
        if (manifest := _manifest(name, text)) is not None:
            return pack_manifest(name, manifest)
        facts = extract_plain(path, text, found, wired, names_code=language in _CONFIGURATION)
        if facts is None:
            return pack_manifest(name, Manifest()) if name in _PROJECT_MARKS else None
        return pack(path, text, facts, None)


def _manifest(name: str, text: str) -> Manifest | None:
    """None for any other file. A broken manifest says nothing, and imports are then found without it."""
    for glob, language in _MANIFESTS.items():
        if fnmatchcase(name, glob):
            try:
                return part(language, "manifest", "read", lambda name, text: Manifest())(name, text)
            except (ValueError, RecursionError):
                return Manifest()
    return None


@cache
def frameworks() -> list[Framework]:
    """Those in each language's folder, and those beside them, which several languages share."""
    found = sorted(Path(__file__).parent.glob("**/frameworks/*.toml"), key=lambda each: each.name)
    return [msgspec.convert(tomllib.loads(each.read_text("utf-8")), Framework) for each in found]


@cache
def _frameworks_of(language: str, is_parsed: bool) -> list[Framework]:
    wanted = {family_of(language), "code"} if is_parsed else {family_of(language)}
    return [each for each in frameworks() if wanted.intersection(each.languages)]

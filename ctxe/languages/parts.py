"""What a language's folder holds. Each part is imported when it is first wanted, and only the first is required.

| Module | Has | Which says |
| --- | --- | --- |
| `__init__.py` | a `Syntax`, named as the language is, in capitals | how it is parsed, and what its definitions are |
| `extract.py` | `DIALECT` | what its nodes mean. Without one, `references.scm` finds its references. |
| `binding.py` | `RULES` | how its names are looked up |
| `manifest.py` | `read` | what a manifest such as go.mod says |
| `wiring.py` | `HABITS` | what the rules in `frameworks/` cannot |
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeVar

from ctxe.languages import GRAMMARS, TABLE, family_of
from ctxe.syntax import parsing
from ctxe.syntax.definitions import Definition
from ctxe.syntax.parsing import Parsed, Syntax

if TYPE_CHECKING:
    from ctxe.graph.interfaces import Rules

T = TypeVar("T")


def part(language: str, module: str, name: str, default: T) -> T:
    return getattr(import_module(found), name) if (found := _module(language, module)) else default


@cache
def _module(language: str, module: str) -> str | None:
    folder = TABLE[language].folder if language in TABLE else ""
    name = f"ctxe.languages.{folder}.{module}".rstrip(".")
    return name if folder and find_spec(name) else None


@cache
def syntax_of(language: str) -> Syntax:
    return part(language, "", language.upper(), Syntax())


@cache
def rules_for(language: str) -> "Rules":
    from ctxe.graph.by_name import ByName

    if language not in GRAMMARS:  # the dotted names in configuration files are Python's
        return rules_for("python")
    if (folder := TABLE[language].folder) != language:  # one for all the languages of a folder
        return rules_for(folder)
    return part(language, "binding", "RULES", ByName)(family_of(language))


def parse(language: str, text: str) -> Parsed | None:
    """None when the language has no grammar, or the text is so unlike it that the parser had to be stopped."""
    return parsing.parse(language, syntax_of(language), text) if language in GRAMMARS else None


def schema_definitions(language: str, text: str) -> list[Definition]:
    """Those of a language with no grammar."""
    return syntax_of(language).definitions(text)


def is_counted(language: str) -> bool:
    """Whether the complexity of its functions is known."""
    return syntax_of(language).branches is not None

"""The subagent that answers a question on the client's own cheap model, in each client's format."""

import json
import re
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from ctxe.clients.edits import Edits
from ctxe.indexing.text import decode

NAME = "ctxe-ask"
DESCRIPTION = "Runs ask_context for you, and returns only the checked answer. Give the question and repository path."


@dataclass(frozen=True)
class Subagent:
    """What a client's definition file needs beside the description and the instructions."""

    model: str | None  # None where the client has no name for a cheap model
    fields: dict[str, Any] = field(default_factory=dict)


def add_subagent(edits: Edits, subagent: Subagent, path: Path) -> bool:
    """Write the definition, keeping a model that the user chose in it. Returns whether it names a model."""
    is_toml = path.suffix == ".toml"
    separator = " = " if is_toml else ": "
    fields = {"description": DESCRIPTION, **subagent.fields}
    # A JSON string or list is valid in both YAML and TOML.
    lines = [f"{key}{separator}{json.dumps(value)}" for key, value in fields.items()]
    chosen = re.search(r"^model *[:=].*(?:\n +- .*)*", decode(edits.read(path) or b"") or "", re.MULTILINE)
    if chosen:
        lines.append(chosen[0])
    elif subagent.model:
        lines.append(f"model{separator}{json.dumps(subagent.model)}")
    header = "\n".join(lines)
    instructions = files(__package__).joinpath("subagent.md").read_text(encoding="utf-8")
    if is_toml:
        text = f"{header}\ndeveloper_instructions = '''\n{instructions}'''\n"
    else:
        text = f"---\n{header}\n---\n\n{instructions}"
    edits.write(path, text.encode())
    return bool(chosen or subagent.model)

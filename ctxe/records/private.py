"""Evidence that a read of today's files would hide, though it was not hidden when it was saved."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ctxe.indexing.scan import IgnoreRules
from ctxe.indexing.stamps import read_regular
from ctxe.indexing.text import decode
from ctxe.models import gate
from ctxe.records.record import Evidence
from ctxe.roots.workspace import enclosing

MAX_BYTES = 5_000_000


def without_private_text(evidence: Sequence[Evidence], root: Path) -> list[Evidence]:
    rules, hidden_in = cache(IgnoreRules), cache(_hidden_in)

    def screened(item: Evidence) -> Evidence:
        origin = item.origin or {}
        if item.kind == "commit" or origin.keys() - {"revision", "root"}:
            return item
        other = enclosing(Path(origin["root"])) if "root" in origin else None
        top = other.root if other else Path(origin.get("root", root))
        if rules(top).ignores(item.path):
            return replace(item, content=gate.withheld(item.content), signature="", symbol="")
        hidden, sign = hidden_in(top, item.path), int(item.kind == "diff")
        lines = (line[:sign] + hidden.masked(line[sign:]) for line in item.content.split("\n"))
        return replace(item, content="\n".join(lines))

    return [screened(item) for item in evidence]


@dataclass(frozen=True)
class _Hidden:
    """What is masked in today's file. A piece of it that was saved alone may lack the lines that show why."""

    lines: dict[str, str]  # each as it is masked
    names: tuple[str, ...]  # the starts of lines that only secrets follow

    def masked(self, line: str) -> str:
        if line in self.lines:
            return self.lines[line]
        # The value that a secret replaced is one too.
        name = next((name for name in self.names if line.startswith(name)), "")
        return name + gate.MASK if name and gate.MASK not in line else line


def _hidden_in(root: Path, path: str) -> _Hidden:
    data = read_regular(os.fsencode(root / path), MAX_BYTES)
    text = (decode(data) if isinstance(data, bytes) else None) or ""
    pairs = list(zip(text.split("\n"), gate.file_text(text, path).split("\n"), strict=True))
    shown = {line for line, masked in pairs if line == masked}
    lines = {line: masked for line, masked in pairs if line not in shown}
    names = {masked.removesuffix(gate.MASK) for masked in lines.values() if masked.endswith(f": {gate.MASK}")}
    return _Hidden(lines, tuple(sorted(names - {f"{line.partition(': ')[0]}: " for line in shown})))

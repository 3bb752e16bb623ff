"""The ledger of model calls: one file a day, over all workspaces. Deleting a record does not refund it."""

import os
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import msgspec

from ctxe.roots.workspace import data_home
from ctxe.system.disk import private_folder
from ctxe.system.locks import lock


class Entry(msgspec.Struct, frozen=True):
    model: str
    input_tokens: int
    output_tokens: int
    cost_usd: float | None


@dataclass(frozen=True)
class Total:
    day: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None  # None when the model has no known price


def note_usage(entry: Entry) -> None:
    folder = private_folder(data_home() / "usage")
    with (
        lock(folder / "usage.lock"),
        open(folder / f"{date.today()}.jsonl", "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file,
    ):
        # The line break comes first, so that an entry torn by a crash cannot spoil the next one.
        file.write(b"\n" + msgspec.json.encode(entry))


def totals(days: int) -> list[Total]:
    """By day and model, newest first. Days are local."""
    oldest = str(date.today() - timedelta(days - 1))
    files = sorted((data_home() / "usage").glob("*.jsonl"), reverse=True)
    return [total for file in files if file.stem >= oldest for total in _totals_of(file)]


def _totals_of(file: Path) -> list[Total]:
    by_model = defaultdict(list)
    for line in file.read_bytes().splitlines():
        try:
            entry = msgspec.json.decode(line, type=Entry)
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue  # the blank first line, or a torn one
        by_model[entry.model].append(entry)
    found = []
    for model, entries in sorted(by_model.items()):
        costs = [entry.cost_usd for entry in entries if entry.cost_usd is not None]
        sent, received = sum(entry.input_tokens for entry in entries), sum(entry.output_tokens for entry in entries)
        found.append(Total(file.stem, model, len(entries), sent, received, round(sum(costs), 6) if costs else None))
    return found

"""The rankings of a release of ctxe's own code, which change when a signal or a weight does.

After a change that the benchmarks bear out, rewrite them with UPDATE_RANKINGS=1.
"""

import io
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

from ctxe.query import matching
from ctxe.query.definitions import Ranking
from ctxe.query.ranking import search
from ctxe.search import signals

GOLDEN = Path(__file__).with_name("golden_rankings.txt")
RELEASE, FOLDERS = "6f8c15f", ("ctxe/ask", "ctxe/indexing", "ctxe/store", "ctxe/models", "docs/ask.md")
SEARCHES = (
    "ignore rules for a folder",
    "retry a failed model request",
    "write a record atomically",
    "Collector",
    "hide keys and tokens in text",
    "parse files in worker processes",
    "is corrupt and was left alone",
    "where the daily cap is enforced",
)
QUESTIONS = (
    ("What happens to an answer whose sources were edited afterwards?", ()),
    ("How does `deliver` decide whether to repair an answer?", ()),
    ("Why does an Ask survive its client?", ("spawn detached worker", "record lock handover")),
    ("How is a changed file noticed?", ("scan listing stamp changed", "update index files")),
    ("It hangs\nI ran two commands.\nThe index stayed locked.\nThen:\nDamagedIndex: bad block", ()),
)


@pytest.fixture
def index(repo):
    clone = GOLDEN.parent.parent
    if subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=clone, capture_output=True).returncode:
        pytest.skip(f"this clone lacks commit {RELEASE}")
    archive = subprocess.check_output(["git", "archive", RELEASE, *FOLDERS], cwd=clone)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        files = {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}
    with repo(files).open(graph=True) as opened:
        yield opened


def rankings(index):
    found = {query: [hit.chunk for hit in search(index, [query]).hits[:5]] for query in SEARCHES}
    for question, facets in QUESTIONS:
        found[question.partition("\n")[0]] = [lead.chunk for lead in Ranking(index, question, facets).leads(5)]
    return [
        "\n  ".join([query, *(f"{it.path} {it.symbol}".strip() for it in chunks)]) for query, chunks in found.items()
    ]


def test_the_rankings_are_as_recorded_and_equal_weights_would_change_them(index, monkeypatch):
    today = rankings(index)
    if os.environ.get("UPDATE_RANKINGS"):
        GOLDEN.write_text("\n\n".join(today) + "\n")
    assert today == GOLDEN.read_text().strip().split("\n\n")
    for weights in (signals.WEIGHTS, *(sort for step in matching.weights().values() for sort in step.values())):
        for name in weights:
            monkeypatch.setitem(weights, name, 1.0)
    assert sum(old != new for old, new in zip(today, rankings(index), strict=True)) >= len(today) - 3

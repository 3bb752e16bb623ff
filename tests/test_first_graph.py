"""A large new index answers searches before its graph is bound."""

import sys

import pytest
from scripted import until

from ctxe.config import load_settings
from ctxe.hooks import catch_up
from ctxe.indexing import binders, first_graph, update, workers
from ctxe.indexing.jobs import GRAPH
from ctxe.query.ranking import WITHOUT_THE_GRAPH
from ctxe.system.errors import CtxeError
from ctxe.system.locks import lock

SHOP = {
    "prices.py": "def total(cart):\n    return sum(cart)\n\n\ndef tax(total):\n    return total / 5\n",
    "cart.py": "from prices import tax, total\n\n\ndef check_out(cart):\n    return tax(total(cart))\n",
    "mail.py": "from cart import check_out\nfrom late import greet\n\n\ndef send():\n    greet(check_out([]))\n",
    "web.py": "from flask import Flask\n\napp = Flask(__name__)\n\n\n@app.get('/cart')\ndef show():\n    return 1\n",
    "till.hpp": "class Till {\n  int open();\n};\n",
    "till.cpp": '#include "till.hpp"\nint Till::open() { return 1; }\n',
}


@pytest.fixture
def following(repo, monkeypatch):
    """An index whose graph is owed, with no job under way: as when the job has been killed."""
    shop = repo(SHOP, index=False)
    with monkeypatch.context() as patch:
        patch.setattr(update, "FOLLOWS_FROM_BYTES", 0)
        with update.updated(shop.workspace, load_settings(shop.root)) as summary:
            assert summary.graph_follows
    monkeypatch.setattr(binders, "BATCH_FILES", 2)
    return shop


def whole_graph(shop):
    with shop.open(graph=True) as index:
        graph = index.graph
        names = {0: ""} | {it.id: f"{it.path} {it.qualified}" for it in graph.all_symbols()}
        return (
            sorted((names[it.id], names[it.primary]) for it in graph.all_symbols()),
            sorted(
                (it.path, it.line, it.name, it.confidence, names[it.target]) for it in graph.references_in(index.files)
            ),
            [(it.label, names[it.handler]) for it in graph.entries()],
            graph.imports(),
        )


def ranking(shop):
    reply = shop.call("semantic_search", queries=["total of a cart"], explain=True)
    return [(it["path"], it["symbol"], it["score_parts"]) for it in reply["results"]], reply.get("notices")


def test_a_search_does_not_wait_and_says_what_it_lacks(following, repo):
    with lock(GRAPH.lock(following.workspace)):
        early, notices = ranking(following)
    assert notices == [WITHOUT_THE_GRAPH] and not any("used_by_matches" in parts for *_, parts in early)
    assert "cart.py" in following.text("find_references", symbol="total")
    assert ranking(following) == ranking(bound := repo(SHOP)) != (early, None)
    assert whole_graph(following) == whole_graph(bound)


def test_a_search_starts_the_job_again(following):
    until(lambda: not ranking(following)[1])
    with lock(GRAPH.lock(following.workspace)):
        assert not (following.workspace.state / "graph.facts").exists()


def test_a_hook_that_gave_up_has_the_graph_finished(following):
    catch_up.main(str(following.root))
    with lock(GRAPH.lock(following.workspace)):
        assert not ranking(following)[1]


def test_index_waits_for_the_graph_unless_told_not_to(following):
    with lock(GRAPH.lock(following.workspace)):
        assert "The graph is following" in following.cli("index").stderr
    assert not following.index().graph_follows
    assert not ranking(following)[1]


@pytest.mark.parametrize("rebuild", [False, True])
def test_edits_during_the_binding_are_searchable_at_once_and_bound_after_it(following, repo, monkeypatch, rebuild):
    edits = {
        "prices.py": "def total(cart):\n    return len(cart)\n",
        "late.py": "def greet(zebra): ...\n",
        "till.hpp": "class Till {\n  int open() { return 2; }\n};\n",
    }
    expected = whole_graph(repo({path: text for path, text in (SHOP | edits).items() if path != "web.py"}))
    monkeypatch.setattr(update, "FOLLOWS_FROM_BYTES", 0)

    def edit(stage, done, total):
        if done and (following.root / "web.py").exists():
            following.delete("web.py")
            for path, text in edits.items():
                following.write(path, text)
            if rebuild:
                following.index(force=True, wait=False)
            assert "late.py" in following.text("semantic_search", queries=["zebra"])

    first_graph.finish(following.workspace, edit)
    assert whole_graph(following) == expected


def test_a_binder_that_dies_is_reported_and_loses_nothing(following, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(CtxeError, match="binding names died"):
        patch.setattr(workers, "python_command", lambda module: [sys.executable, "-S", "-c", ""])
        following.call("find_references", symbol="total")
    assert "cart.py" in following.text("find_references", symbol="total")

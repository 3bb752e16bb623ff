"""Work that is not done twice, and what a server does while the index catches up."""

import os
import time

import psutil
import pytest
from scripted import until
from test_index import CART, chunks, found, ids
from wire import Server

from ctxe.indexing import analyse, parse_cache, update
from ctxe.store import index_file
from ctxe.store.index_file import IndexFile
from ctxe.system.errors import CtxeError
from ctxe.system.locks import lock


@pytest.fixture
def parsed(monkeypatch):
    """The paths that have been parsed."""
    paths, read = [], analyse._read
    monkeypatch.setattr(analyse, "_read", lambda path, *rest: paths.append(path) or read(path, *rest))
    return paths


def entries():
    return [path for path in parse_cache.cache_folder().rglob("*") if path.is_file()]


def test_two_versions_keep_their_own_index_and_agree_on_ids(repo, monkeypatch):
    shop = repo({"cart.py": CART})
    before, first = ids(shop), IndexFile(shop.workspace.state).path
    with monkeypatch.context() as other_version:
        other_version.setattr(index_file, "index_format", lambda: "0ther")
        assert "notices" not in shop.call("semantic_search", queries=["refund"])
        assert ids(shop) == before
        shop.write("tax.py", "def levy(): ...\n")
        theirs = ids(shop)["levy"]
    shop.write("tax.py", "def duty(): ...\n")
    assert not shop.index().rebuilt
    assert ids(shop)["duty"] > theirs
    assert len(list(first.parent.glob("*.duckdb"))) == 2


def test_the_index_of_a_version_that_is_no_longer_used_is_dropped(repo):
    shop = repo({"cart.py": CART})
    state = shop.workspace.state
    for name, days in {"a": 1, "b": 2, "c": 3}.items():
        (state / f"index-{name}.duckdb").write_bytes(b"x")
        os.utime(state / f"index-{name}.duckdb", (time.time() - days * 86400,) * 2)
    shop.index()
    assert [path.name for path in IndexFile(state).other_formats()] == ["index-a.duckdb", "index-b.duckdb"]
    os.utime(state / "index-b.duckdb", (1e9, 1e9))
    shop.index()
    assert [path.name for path in IndexFile(state).other_formats()] == ["index-a.duckdb"]


def test_touching_every_file_parses_none(repo, parsed, monkeypatch):
    monkeypatch.setenv("CTXE_INDEX_PARSE_CACHE_BYTES", "0")
    monkeypatch.setattr(update, "REBUILD_FILES", 1)
    shop = repo({f"m{n}.py": f"x = {n}\n" for n in range(5)})
    parsed.clear()
    for path in shop.root.iterdir():
        os.utime(path, (1e9, 1e9))
    summary = shop.index()
    assert (summary.changed, summary.rebuilt, parsed, entries()) == (0, False, [], [])


def test_the_same_text_is_parsed_once_for_all_workspaces_unless_forced(repo, parsed):
    shop = repo({"cart.py": CART})
    expected = chunks(shop)
    shop.write("cart.py", "def other(): ...\n")
    assert found(shop, "other")
    shop.write("cart.py", CART)
    assert found(shop, "refund") and chunks(repo({"cart.py": CART})) == expected
    assert len(parsed) == 2
    shop.index(force=True)
    assert len(parsed) == 3


def test_a_torn_entry_is_parsed_again(repo):
    expected = chunks(repo({"cart.py": CART}))
    (entry,) = entries()
    entry.write_bytes(entry.read_bytes().replace(b"refund", b"rEfund"))
    assert chunks(repo({"cart.py": CART})) == expected


def test_the_cache_keeps_to_its_limit_and_drops_what_was_used_longest_ago(tmp_path):
    cache = parse_cache.ParseCache(os.fsencode(tmp_path), 250 * parse_cache.FOLDERS)
    for age, key in enumerate(["00a", "00b"]):
        cache.put(key, b"x" * 100)
        os.utime(tmp_path / "00" / key[2:], (age, age))
    assert cache.get("00a")
    cache.put("00c", b"x" * 100)
    cache.put("00d", b"x" * 300)
    assert sorted(os.listdir(tmp_path / "00")) == ["a", "c"]


def test_the_cache_keeps_to_its_limit_without_a_look_for_each_write(tmp_path, monkeypatch):
    cache, looks, trim = (
        parse_cache.ParseCache(os.fsencode(tmp_path), 8000 * parse_cache.FOLDERS),
        [],
        parse_cache._trim,
    )
    monkeypatch.setattr(parse_cache, "_trim", lambda *arguments: looks.append(trim(*arguments)))
    for number in range(200):
        cache.put(f"00{number}", b"x" * 92)
    assert len(os.listdir(tmp_path / "00")) == 80
    assert len(looks) == 40


def test_a_state_that_cannot_be_written_answers_until_a_file_really_changes(repo, monkeypatch):
    def refuse(self):
        raise OSError(30, "Read-only file system")

    shop = repo({"cart.py": CART}, git=True, index=False)
    shop.write("tax.py", "def levy(): ...\n")
    shop.index()
    monkeypatch.setattr(IndexFile, "writing", refuse)
    shop.git("add", "-A")
    os.utime(shop.root / "cart.py")
    assert found(shop, "levy")
    shop.delete("tax.py")
    with pytest.raises(CtxeError, match="Read-only"):
        found(shop, "levy")


def test_a_server_parses_in_a_child_and_outlives_it(repo, monkeypatch):
    monkeypatch.setenv("CTXE_DAEMON", "off")
    shop = repo({"cart.py": CART})
    with Server() as server:
        for name in ("levy", "duty"):
            shop.write("tax.py", f"def {name}(): ...\n")
            hits = server.call("semantic_search", workspace=str(shop.root), queries=[name])["results"]
            assert [hit["symbol"] for hit in hits] == [name]
            (child,) = psutil.Process(server.process.pid).children()
            child.kill()
            until(lambda child=child: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_a_slow_catch_up_sends_progress(repo):
    shop = repo({"cart.py": CART})
    shop.write("tax.py", "def levy(): ...\n")
    call = {"name": "semantic_search", "arguments": {"workspace": str(shop.root), "queries": ["levy"]}}
    with Server() as server:
        with lock(IndexFile(shop.workspace.state).update_lock):
            number = server.start("tools/call", call | {"_meta": {"progressToken": "p"}})
            heard = next(server.messages())
        assert heard["method"] == "notifications/progress" and "Updating the index" in heard["params"]["message"]
        assert server.reply(number)["structuredContent"]["results"]


def test_a_cancelled_script_is_ended(repo):
    shop = repo({"cart.py": CART})
    with Server("--tools", "code") as server:
        number = server.start_call("execute_code", workspace=str(shop.root), code="for (;;) {}", timeout=60_000)
        (engine,) = until(psutil.Process(server.process.pid).children)
        server.send(method="notifications/cancelled", params={"requestId": number})
        engine.wait(30)

import os
import random
import shutil
import stat
import sys

import pytest

from ctxe.indexing import pool, update, workers
from ctxe.store.index_file import IndexFile
from ctxe.system.errors import CtxeError

CART = '''
    def total(items):
        """Add up the prices."""
        return sum(item.price for item in items)


    def refund(order):
        return order.payment.reverse()
    '''


def chunks(repo):
    with repo.open() as index:
        return [chunk for path in sorted(index.files) for chunk in index.chunks_of(path)]


def ids(repo):
    return {chunk.symbol: chunk.id for chunk in chunks(repo)}


def found(repo, query):
    return [(it["path"], it["symbol"]) for it in repo.call("semantic_search", queries=[query])["results"]]


def test_a_query_sees_an_edit_a_new_file_a_rename_and_a_deletion(repo):
    shop = repo({"cart.py": CART})
    shop.write("new/deep/tax.py", "def levy_vat(): ...\n")
    assert found(shop, "levy_vat") == [("new/deep/tax.py", "levy_vat")]
    (shop.root / "new").rename(shop.root / "old")
    assert found(shop, "levy_vat") == [("old/deep/tax.py", "levy_vat")]
    shop.write("old/deep/tax.py", "def duty(): ...\n")
    assert found(shop, "levy_vat") == []
    shutil.rmtree(shop.root / "old")
    assert found(shop, "duty") == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no change time")
def test_an_edit_that_keeps_size_and_mtime_is_seen(repo):
    shop = repo({"a.py": "def apple(): ...\n"})
    for before, after in [("apple", "mango"), ("mango", "lemon")] * 3:
        shop.write("a.py", f"def {before}(): ...\n")
        os.utime(shop.root / "a.py", (1e9, 1e9))
        assert found(shop, before)
        shop.write("a.py", f"def {after}(): ...\n")
        os.utime(shop.root / "a.py", (1e9, 1e9))
        assert found(shop, after) == [("a.py", after)]


def test_a_branch_switch_is_seen(repo):
    shop = repo({"cart.py": CART}, git=True)
    shop.git("checkout", "-qb", "other")
    shop.write("cart.py", "def wishlist(): ...\n")
    shop.commit()
    assert found(shop, "wishlist")
    shop.git("checkout", "-q", "main")
    assert not found(shop, "wishlist")
    assert found(shop, "refund") == [("cart.py", "refund")]


def test_an_unchanged_chunk_keeps_its_id_when_it_moves_and_through_force(repo):
    shop = repo({"cart.py": CART})
    before = ids(shop)
    text = (shop.root / "cart.py").read_text()
    shop.write("cart.py", "import os\n\n\n" + text.replace("reverse", "undo"))
    after = ids(shop)
    assert after["total"] == before["total"]
    assert after["refund"] > max(before.values())
    shop.index(force=True)
    assert ids(shop) == after


@pytest.mark.parametrize("damage", ["delete", "truncate", "garbage", "middle", "empty"])
def test_a_lost_index_is_rebuilt_with_a_notice_and_no_id_is_reused(repo, damage):
    shop = repo({"cart.py": CART})
    before, path = ids(shop), IndexFile(shop.workspace.state).path
    data = path.read_bytes()
    path.unlink()
    if damage != "delete":
        broken = {"truncate": data[:20000], "garbage": b"x" * 50000, "empty": b""}
        path.write_bytes(broken.get(damage, data[:12288] + b"\xa5" * (len(data) - 12288)))
    reply = shop.call("semantic_search", queries=["refund"])
    assert reply["results"][0]["symbol"] == "refund"
    assert "rebuilt" in reply["notices"][0]
    assert min(ids(shop).values()) > max(before.values())
    assert [file.name for file in path.parent.glob("*duckdb*")] == [path.name]


def test_damage_to_any_one_block_is_repaired(repo):
    shop = repo({f"m{n}.py": "\n".join(f"def job_{n}_{k}(): return {k}" for k in range(150)) for n in range(12)})
    path = IndexFile(shop.workspace.state).path
    healthy, expected = path.read_bytes(), found(shop, "job_3_77")
    for offset in range(12288 + 100, len(healthy), 65536):
        path.write_bytes(healthy[:offset] + b"\xa5" * 64 + healthy[offset + 64 :])
        assert found(shop, "job_3_77") == expected


def test_only_changed_files_are_read_again(repo):
    shop = repo({"cart.py": CART, "tax.py": "RATE = 20\n", "gone.py": "x = 1\n"})
    shop.write("tax.py", "RATE = 21\n")
    os.utime(shop.root / "cart.py")
    shop.delete("gone.py")
    summary = shop.index()
    assert (summary.changed, summary.removed, summary.rebuilt) == (1, 1, False)


def test_queries_write_nothing_into_the_workspace_and_state_is_private(repo):
    shop = repo({"cart.py": CART})
    shop.write("cart.py", "def other(): ...\n")
    assert shop.cli("search", "other").returncode == 0
    assert [path.name for path in shop.root.iterdir()] == ["cart.py"]
    assert sys.platform == "win32" or stat.S_IMODE(shop.workspace.state.stat().st_mode) == 0o700


@pytest.mark.parametrize("seed", range(3))
def test_any_series_of_changes_gives_the_same_index_as_a_fresh_one(repo, seed):
    rng, words = random.Random(seed), ["parse", "token", "route", "cache", "retry", "queue", "limit"]
    paths = [f"{folder}{name}" for folder in ("", "a/", "a/b/", "tests/") for name in ("x.py", "y.js", "z.md")]

    def source():
        pairs = [rng.sample(words, 2) for _ in range(rng.randint(0, 5))]
        return "".join(f"def {a}_{b}():\n    return {b}\n\n# {a}\n" for a, b in pairs)

    shop, meanings = repo({path: source() for path in paths[::2]}), {}
    for _ in range(25):
        path, other = rng.sample(paths, 2)
        match rng.choice(["write", "write", "append", "delete", "rename", "ignore", "binary", "prune"]):
            case "write":
                shop.write(path, source())
            case "append" if (shop.root / path).exists():
                shop.write(path, source().encode() + (shop.root / path).read_bytes())
            case "delete":
                (shop.root / path).unlink(missing_ok=True)
            case "rename" if (shop.root / path).exists():
                os.renames(shop.root / path, shop.root / other)
            case "ignore":
                shop.write(rng.choice(["", "a/"]) + ".gitignore", rng.choice(["", "b/\n", "*.js\n", "*\n!*/\n!*.py\n"]))
            case "binary":
                shop.write(path, b"\0\1\2")
            case "prune":
                shutil.rmtree(shop.root / "a/b", ignore_errors=True)
        for chunk in chunks(shop) if rng.random() < 0.7 else ():
            assert meanings.setdefault(chunk.id, (chunk.path, chunk.content)) == (chunk.path, chunk.content)
    shop.index()
    fresh = repo({}, index=False)
    shutil.copytree(shop.root, fresh.root, dirs_exist_ok=True)
    fresh.index()

    def view(it):
        ranked = [it.call("semantic_search", queries=[word], explain=True)["results"] for word in words]
        scores = [(hit["path"], hit["start_line"], hit["score"]) for results in ranked for hit in results]
        return [(c.path, c.start_line, c.end_line, c.symbol, c.content) for c in chunks(it)], scores

    assert view(shop) == view(fresh)


def test_compaction_keeps_everything_and_shrinks_the_file(repo, monkeypatch):
    shop = repo({"cart.py": CART})
    for number in range(6):
        shop.write("big.py", "".join(f"def f{number}_{n}(): return 'w{number}x{n}'\n" for n in range(1500)))
        shop.index()
    shop.write("big.py", "from cart import refund\n\ndef small():\n    refund(1)\n")
    monkeypatch.setattr(update, "COMPACT_SLACK_BYTES", 10**12)
    before, path = ids(shop), IndexFile(shop.workspace.state).path
    size = path.stat().st_size
    monkeypatch.setattr(update, "COMPACT_SLACK_BYTES", 0)
    monkeypatch.setattr(update, "COMPACT_GROWTH", 0)
    shop.index()
    assert path.stat().st_size < size
    assert ids(shop) == before
    assert found(shop, "refund")[0] == ("cart.py", "refund")


def test_workers_give_the_same_index_as_one_process(repo, monkeypatch):
    files = {f"pkg/m{number}.py": f"def job_{number}():\n    return {number}\n" for number in range(60)}
    alone = chunks(repo(files))
    monkeypatch.setattr(pool, "IN_PROCESS_BYTES", 0)
    assert chunks(repo(files)) == alone


def test_a_file_that_kills_its_worker_is_indexed_as_text(repo, monkeypatch):
    crashing = (
        "import os; from ctxe.indexing import analyse, pool; parse = analyse.parse; "
        "analyse.parse = lambda language, text: os._exit(9) if 'fatal' in text and language != 'text' "
        "else parse(language, text); pool._serve()"
    )
    monkeypatch.setattr(pool, "IN_PROCESS_BYTES", 0)
    monkeypatch.setattr(workers, "python_command", lambda module: [sys.executable, "-c", crashing])
    shop = repo({"a.py": "def fatal(): ...\n", "cart.py": CART})
    assert found(shop, "fatal") == [("a.py", "")]
    assert found(shop, "refund") == [("cart.py", "refund")]


def test_a_file_that_vanishes_during_the_walk_is_passed_over(repo):
    shop = repo({"a.py": "x = 1\n", "b.py": "y = 2\n", "cart.py": CART}, index=False)
    shop.index(progress=lambda stage, done, total: done == 1 and shop.delete("b.py"))
    assert {chunk.path for chunk in chunks(shop)} == {"a.py", "cart.py"}


def test_too_many_files_is_a_refusal_that_names_the_setting(repo, monkeypatch):
    monkeypatch.setenv("CTXE_INDEX_MAX_FILES", "2")
    with pytest.raises(CtxeError, match=r"more than 2 files.*index\.max_files"):
        repo({"a.py": "", "b.py": "", "c.py": ""})


def test_a_home_folder_needs_a_flag(repo, isolated):
    shop = repo({}, index=False)
    for root in (isolated, isolated.anchor):
        refused = shop.cli("index", root)
        assert (refused.returncode, "--allow-home" in refused.stderr) == (2, True)
    (isolated / "notes.txt").write_text("hello\n")
    assert "1 files" in shop.cli("index", isolated, "--allow-home").stdout  # not ctxe's own state, which is in there

"""Any worktree of an indexed repository answers for itself."""

import json
import shutil

import pytest
from test_index import CART, chunks, found, ids
from wire import Server

from ctxe.hooks.session import indexed_root
from ctxe.indexing import analyse
from ctxe.roots.workspace import locate
from ctxe.store.index_file import IndexFile
from ctxe.system.errors import CtxeError

FILES = {"cart.py": CART, "app/pay.py": "from cart import refund\n\ndef undo(order):\n    refund(order)\n"}


def worktree(shop, place):
    shop.git("worktree", "add", "-q", "--detach", place)
    return type(shop)((shop.root / place).resolve())


@pytest.mark.parametrize("place", [".worktrees/feature", "../elsewhere"])
def test_a_worktree_answers_for_its_own_files_with_no_set_up(repo, place):
    shop = repo(FILES | {".gitignore": ".worktrees/\n"}, git=True)
    shop.write("draft.py", "def uncommitted(): ...\n")
    assert found(shop, "uncommitted")
    tree = worktree(shop, place)
    tree.write("cart.py", "def wishlist(): ...\n")
    assert indexed_root(str(tree.root / "app")) == str(tree.root)
    edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "cart.py"}}
    assert "refund" in tree.cli("hook", input=json.dumps(edit), env={"CTXE_HOOK_DEADLINE_S": "60"}).stdout
    with Server() as server:
        reply = server.call("semantic_search", workspace=str(tree.root), queries=["wishlist"])
    assert [hit["symbol"] for hit in reply["results"]] == ["wishlist"] and "notices" not in reply
    assert not found(tree, "uncommitted") and not found(shop, "wishlist")
    assert "refund" in tree.cli("check").stdout
    assert locate(tree.root / "app").scope == "app"


def test_a_new_worktree_parses_nothing_and_shares_the_vectors(repo, monkeypatch):
    monkeypatch.setenv("CTXE_INDEX_PARSE_CACHE_BYTES", "0")
    shop = repo(FILES, git=True)
    (shop.workspace.state / "vectors/space").mkdir(parents=True)
    (shop.workspace.state / "vectors/space/a.npy").write_bytes(b"rows")
    tree, parsed = worktree(shop, "../tree"), []
    monkeypatch.setattr(analyse, "_read", lambda path, *rest: parsed.append(path))
    assert tree.call("find_references", symbol="refund") == shop.call("find_references", symbol="refund")
    assert parsed == []
    assert (tree.workspace.state / "vectors/space/a.npy").read_bytes() == b"rows"


def test_consent_goes_from_a_worktree_to_the_main_one_and_covers_only_the_indexed_folder(repo):
    shop = repo(FILES, git=True, index=False)
    tree = worktree(shop, "../tree")
    type(shop)(tree.root / "app").index()
    assert found(type(shop)(shop.root / "app"), "undo") == [("pay.py", "undo")]
    with pytest.raises(CtxeError, match="not indexed"):
        found(shop, "refund")


def test_a_folder_that_only_claims_to_be_a_worktree_is_not_indexed(repo):
    shop = repo(FILES, git=True)
    tree = worktree(shop, "../tree")
    shutil.copytree(tree.root, copy := tree.root.with_name("copy"))
    with pytest.raises(CtxeError, match="not indexed"):
        locate(copy)


def test_a_removed_worktree_keeps_its_records_and_never_gives_an_id_again(repo):
    shop = repo(FILES, git=True)
    tree = worktree(shop, "../tree")
    tree.write("extra.py", "def extra(): ...\n")
    assert tree.cli("ask", "How is an order refunded?").returncode == 0
    before = ids(tree)
    (tree.workspace.state / "vectors").mkdir()
    shop.git("worktree", "remove", "--force", str(tree.root))
    assert found(shop, "refund")
    assert not [*tree.workspace.state.glob("*.duckdb*"), *tree.workspace.state.glob("vectors")]
    assert "def refund(order)" in shop.cli("records", "get", 1, "--workspace", tree.root).stdout
    worktree(shop, "../tree")
    assert min(chunk.id for chunk in chunks(tree)) > max(before.values())
    assert found(tree, "refund") == found(shop, "refund")


def test_a_locked_worktree_on_an_unplugged_disk_keeps_its_index(repo):
    shop = repo(FILES, git=True)
    tree = worktree(shop, "../tree")
    assert found(tree, "refund")
    shop.git("worktree", "lock", str(tree.root))
    tree.root.rename(tree.root.with_name("unplugged"))
    assert found(shop, "refund") and IndexFile(tree.workspace.state).path.exists()


def test_forgetting_a_repository_leaves_none_of_its_text(repo, isolated):
    shop = repo(FILES, git=True)
    tree = worktree(shop, "../tree")
    assert found(tree, "refund")
    assert json.loads(shop.cli("workspaces", "forget", shop.root, "--json").stdout)["worktrees"] == [str(tree.root)]
    assert not [path for path in isolated.rglob("*") if path.is_file() and b"refund" in path.read_bytes()]
    with pytest.raises(CtxeError, match="not indexed"):
        locate(tree.root)


def test_a_worktree_that_was_indexed_by_name_is_not_forgotten_with_another(repo):
    shop = repo(FILES, git=True)
    tree = worktree(shop, "../tree")
    tree.index()
    assert shop.cli("workspaces", "forget", shop.root, "--yes").returncode == 0
    assert tree.workspace.registered and not shop.workspace.registered

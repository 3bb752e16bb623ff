import os
import subprocess
import sys

import pytest
from scripted import QUESTION, SHOP
from wire import CTXE

from ctxe.cli.main import cli


def test_status_before_and_after_indexing(repo, ctxe):
    shop = repo({"src/a.py": "def f(): ...\n", "b.md": "# Title\n", "logo.png": b"\0"}, git=True, index=False)
    status, data, _ = ctxe(shop.root / "src", "status", "--json")
    assert (status, data["ready"], data["command"]) == (0, False, f"ctxe index {shop.root}")
    assert ctxe(shop.root / "src", "index")[1].startswith(f"Indexed {shop.root}: 2 files, 2 chunks")
    data = ctxe(shop.root / "src", "status", "--json")[1]
    assert (data["ready"], data["indexed_files"], data["total_chunks"], data["skipped"]) == (True, 2, 2, {"binary": 1})
    assert (data["languages"], data["model"]) == ({"markdown": 1, "python": 1}, None)
    assert data["capabilities"] == {"search": "lexical", "ask": "evidence_only", "graph": True}
    assert ctxe(shop.root, "status", "src", "--json")[1]["indexed_files"] == 1


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("a.py", "src/a.py is indexed: python, production"),
        (".env", "src/.env is not indexed: it holds keys"),
        ("../out/b.py", "out/b.py is not indexed, because out is not: an ignore rule matches it, in "),
        ("nothing.py", "does not exist"),
    ],
)
def test_status_says_why(repo, ctxe, file, said):
    shop = repo({"src/a.py": "x = 1\n", "src/.env": "A=1\n", "out/b.py": "", ".gitignore": "out/\n"})
    assert said in ctxe(shop.root / "src", "status", "--why", file)[1]


def test_fetch_serves_live_chunks_cited_ones_that_are_gone_and_names_the_rest(repo, ctxe):
    shop = repo(SHOP)
    cited = shop.call("ask_context", query=QUESTION)["evidence"]["direct"][0]
    (live,) = ctxe(shop.root, "fetch", cited["chunk_id"], "--json")[1]["chunks"]
    assert (live["start_line"], live["stale"]) == (cited["start_line"], False)
    text = (shop.root / cited["path"]).read_text()
    shop.delete(cited["path"])
    data = ctxe(shop.root, "fetch", cited["chunk_id"], 10**30, "--json")[1]
    assert data == {"chunks": [{**live, "stale": True}], "missing": [10**30]}
    shop.write(cited["path"], ("\n" + text).encode())
    (moved,) = ctxe(shop.root, "fetch", cited["chunk_id"], "--json")[1]["chunks"]
    assert (moved["start_line"], moved["stale"]) == (live["start_line"] + 1, False)
    status, out, err = ctxe(shop.root, "fetch", 99999)
    assert (status, out) == (1, "") and "Missing: 99999" in err


def test_fetch_keeps_to_its_scope(repo, ctxe):
    shop = repo({"a/x.py": "x = 1\n", "b/y.py": "y = 1\n"})
    data = ctxe(shop.root, "fetch", 1, 2, "--workspace", "b", "--json")[1]
    assert ([chunk["path"] for chunk in data["chunks"]], data["missing"]) == (["b/y.py"], [1])


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["search", "a", "--limit", 0], 2, "INVALID_PARAMS"),
        (["search", "a", "--limit", "many"], 2, "INVALID_PARAMS"),
        (["search"], 2, "INVALID_PARAMS"),
        (["fetch", "x"], 2, "INVALID_PARAMS"),
        (["search", "a", "--workspace", "missing"], 1, "WORKSPACE_NOT_FOUND"),
        (["search", "a", "--workspace", "a.py"], 1, "WORKSPACE_NOT_FOUND"),
        (["search", "a", "--workspace", ".."], 1, "NOT_INDEXED"),
        (["index", "missing"], 1, "WORKSPACE_NOT_FOUND"),
    ],
)
def test_failures_have_a_status_a_code_and_a_message(repo, ctxe, arguments, status, code):
    found, data, err = ctxe(repo({"a.py": ""}).root, *arguments, "--json")
    assert (found, data["error"]["code"]) == (status, code)
    assert data["error"]["message"] in err


def test_terminal_escapes_in_source_are_shown_as_text(repo, ctxe):
    shop = repo({"a.py": "def needle():\n    return '\x1b]0;owned\x07 \x9b'\n"})
    assert r"'\x1b]0;owned\x07 \x9b'" in ctxe(shop.root, "search", "needle")[1]
    assert "\x1b]0;owned" in ctxe(shop.root, "search", "needle", "--json")[1]["results"][0]["content"]


@pytest.mark.parametrize("command", cli.list_commands(None))
def test_every_command_is_listed_and_has_help(ctxe, tmp_path, command):
    assert f"\n  {command} " in ctxe(tmp_path, "--help")[1]
    assert ctxe(tmp_path, command, "--help")[1].startswith(f"Usage: ctxe {command}")


def test_a_search_imports_nothing_heavy(repo, monkeypatch):
    monkeypatch.setenv("CTXE_DAEMON", "off")
    imported = repo(SHOP).cli("search", "cart", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    packages = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert {"numpy", "duckdb"} <= packages
    assert not packages & {"mcp", "litellm", "pydantic", "rich", "keyring", "onnxruntime", "huggingface_hub"}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_indexing_shows_progress_on_a_terminal_only(repo):
    shop = repo(SHOP, index=False)
    assert shop.cli("index").stderr == ""
    reader, terminal = os.openpty()
    env = os.environ | {"TERM": "xterm"}
    subprocess.run(
        [*CTXE, "index", shop.root, "--force"], stderr=terminal, stdout=subprocess.DEVNULL, env=env, check=True
    )
    assert "━" in os.read(reader, 65536).decode(errors="replace")

"""Search by meaning, with a tiny static model that is made here."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scripted import until
from tokenizers import Tokenizer, models, pre_tokenizers

from ctxe.config import load_settings
from ctxe.indexing.jobs import VECTORS
from ctxe.indexing.vectors import coverage
from ctxe.models import embeddings
from ctxe.system.errors import CtxeError
from ctxe.system.locks import try_lock

FILES = {"a.py": "def feline(): ...\n", "b.py": "def canine(): ...\n", "c.py": "def other(): ...\n"}
MEANINGS = [("feline", "kitten"), ("canine", "puppy"), ("other",)]


def make_model(folder, meanings):
    """Words of one group share a vector."""
    words = [word for group in meanings for word in group]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(["?", *words])}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    axes = np.eye(len(meanings) + 1, dtype=np.float32)
    rows = [axes[-1] / 100, *(axes[at] for at, group in enumerate(meanings) for _ in group)]
    save_file({"embeddings": np.array(rows)}, folder / "model.safetensors")
    return str(folder)


@pytest.fixture
def pets(repo, tmp_path, monkeypatch):
    made = repo(FILES)
    monkeypatch.setenv("CTXE_EMBEDDINGS", make_model(tmp_path / "model", MEANINGS))
    return made


def best(repo, query):
    reply = repo.call("semantic_search", queries=[query])
    return reply["ranking"], reply["match"], [result["symbol"] for result in reply["results"][:1]]


def filled(repo):
    with repo.open() as index:
        found = coverage(index)
    return found.embedded == found.wanted and try_lock(VECTORS.lock(repo.workspace)) and found.embedded


def test_code_is_found_by_meaning_once_the_vectors_are_complete(pets, monkeypatch):
    assert pets.cli("index", "--wait").returncode == 0
    assert best(pets, "kitten") == ("hybrid", "good", ["feline"])
    status = json.loads(pets.cli("status", "--json").stdout)
    assert (status["vectors"]["embedded"], status["vectors"]["wanted"], status["capabilities"]["search"]) == (
        3,
        3,
        "hybrid",
    )
    monkeypatch.setenv("CTXE_EMBEDDINGS", "off")
    assert best(pets, "kitten") == ("lexical", "none", [])


def test_a_job_fills_vectors_behind_the_index_and_only_for_new_code(pets):
    assert pets.cli("index").returncode == 0
    assert until(lambda: filled(pets)) == 3
    (segment,) = pets.workspace.state.glob("vectors/*/*.npy")
    pets.write("d.py", "def puppy(): ...\n")
    assert pets.cli("index", "--force").returncode == 0
    assert until(lambda: filled(pets)) == 4
    assert [len(np.load(path)) for path in segment.parent.glob("*.npy") if path != segment] == [1]


def test_a_new_model_never_meets_the_old_vectors(pets, tmp_path, monkeypatch):
    pets.cli("index", "--wait")
    monkeypatch.setenv("CTXE_EMBEDDINGS", make_model(tmp_path / "new", [("canine", "kitten"), ("feline",)]))
    assert best(pets, "kitten")[0] == "lexical"
    until(lambda: filled(pets))
    assert best(pets, "kitten") == ("hybrid", "good", ["canine"])


def test_a_damaged_vector_file_is_filled_again(pets):
    pets.cli("index", "--wait")
    next(pets.workspace.state.glob("vectors/*/*.npy")).write_bytes(b"broken")
    pets.cli("index", "--wait")
    assert best(pets, "puppy") == ("hybrid", "good", ["canine"])


def test_the_default_model_is_made_from_the_token_table_of_a_sentence_model(repo, tmp_path, monkeypatch):
    hub = tmp_path / "hub" / f"models--{embeddings.DEFAULT_SOURCE.replace('/', '--')}"
    (hub / "snapshots").mkdir(parents=True)
    (hub / "refs").mkdir()
    (hub / "refs/main").write_text(commit := "c" * 40)
    meanings = [[f"reserved{number}" for number in range(1995)], *MEANINGS]
    weights = Path(make_model(hub / "snapshots" / commit, meanings), "model.safetensors")
    save_file({"embeddings.word_embeddings.weight": load_file(weights)["embeddings"]}, weights)
    monkeypatch.setenv("HF_HUB_CACHE", str(hub.parent))
    monkeypatch.delenv("CTXE_EMBEDDINGS")
    done = (pets := repo(FILES)).cli("index", "--wait")
    assert (done.returncode, done.stderr) == (0, "")
    assert best(pets, "kitten") == ("hybrid", "good", ["feline"])


def test_without_onnxruntime_only_a_model_that_needs_it_is_refused(pets, tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings, "find_spec", lambda name: None)
    (tmp_path / "model/model.onnx").write_bytes(b"")
    with pytest.raises(CtxeError, match="its `onnx` extra"):
        pets.call("vector_search", query="kitten")
    assert best(pets, "feline") == ("lexical", "good", ["feline"])
    (tmp_path / "model/config.json").write_text('{"model_type": "model2vec"}')
    assert embeddings.find_embedder(load_settings().embeddings).weights == "model.safetensors"


def test_with_no_network_search_works_and_says_it_is_lexical(repo, monkeypatch):
    pets = repo(FILES)
    monkeypatch.delenv("CTXE_EMBEDDINGS")
    done = pets.cli("index")
    assert done.returncode == 0 and "Downloading the embedding model" in done.stderr and "by words only" in done.stderr
    assert best(pets, "feline") == ("lexical", "good", ["feline"])
    assert pets.cli("index", "--wait").returncode == 1


def test_a_provider_embeds_once_the_user_opts_in(repo, monkeypatch):
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            sent.append((self.headers["Authorization"], texts))
            vectors = [[float(any(word in text for word in group)) for group in MEANINGS] for text in texts]
            data = [{"object": "embedding", "index": at, "embedding": vector} for at, vector in enumerate(vectors)]
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(
                json.dumps({"data": data, "model": "m", "usage": {"prompt_tokens": 1, "total_tokens": 1}}).encode()
            )

    pets, server = repo(FILES), HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("CTXE_EMBEDDINGS", "litellm:openai/m")
    monkeypatch.setenv("CTXE_EMBEDDINGS_API_BASE", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("CTXE_API_KEY", "the-chat-providers-key")
    assert pets.cli("index", "--wait").returncode == 0
    assert best(pets, "puppy") == ("hybrid", "good", ["canine"])
    assert [(key, len(texts)) for key, texts in sent] == [("Bearer none", 3), ("Bearer none", 1)]
    server.shutdown()
    server.server_close()
    assert best(pets, "feline") == ("lexical", "good", ["feline"])


def test_vector_search_filters_and_packing_by_meaning(pets):
    pets.write("web/d.js", "class Feline {}\n")
    os.utime(pets.root / "web/d.js", (1e9, 1e9))
    assert pets.cli("index", "--wait").returncode == 0

    def paths(**filters):
        return sorted(it["path"] for it in pets.call("vector_search", query="kitten", **filters)["results"])

    assert paths() == ["a.py", "web/d.js"]
    assert (
        paths(language="javascript") == paths(symbol_types=["class"]) == paths(path_patterns=["web/"]) == ["web/d.js"]
    )
    assert paths(modified_within_days=7) == paths(path_patterns=["!web/"]) == ["a.py"]
    packed = pets.text("optimize_context", query="puppy", strategy="vector")
    assert "def canine" in packed and "feline" not in packed

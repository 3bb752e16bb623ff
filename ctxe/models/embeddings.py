"""Embedding models: ONNX or static vectors on this machine, or a provider that the user chose."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from ctxe.config.settings import EmbeddingSettings
from ctxe.roots.workspace import data_home
from ctxe.system.disk import private_folder, write_atomically
from ctxe.system.errors import CtxeError

DEFAULT_MODEL = "static-MiniLM"
DEFAULT_SOURCE = "sentence-transformers/all-MiniLM-L6-v2"  # token_table.py makes it from this
REMOTE_PREFIX = "litellm:"
MAX_TOKENS = 96  # a chunk's name, doc and first statements; the cost grows faster than the length
_STATIC = "model.safetensors"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx", _STATIC)
_POOLING = "1_Pooling/config.json"
_BATCH = 16

Vectors = NDArray[np.float32]
Encoder = Callable[[Sequence[str]], Vectors]


class EmbeddingError(CtxeError):
    def __init__(self, message: str) -> None:
        super().__init__("NO_VECTORS", message)


@dataclass(frozen=True)
class Embedder:
    name: str
    space: str  # a digest of all that shapes its vectors, so that two models' are never mixed
    folder: Path | None = None
    weights: str = ""
    api_base: str | None = None

    def embed(self, texts: Sequence[str], *, threads: int = 1) -> Vectors:
        """Vectors of length 1."""
        vectors = _encoder(self, threads)(texts).astype(np.float32)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)  # type: ignore[no-any-return]


def model_name(settings: EmbeddingSettings) -> str | None:
    if settings.model.lower() in ("off", "0", "false", "none", "no"):
        return None
    return DEFAULT_MODEL if settings.model.lower() in ("default", "on", "1", "true", "yes") else settings.model


def find_embedder(settings: EmbeddingSettings) -> Embedder | None:
    """The chosen model if it is ready for use. This never goes to the network."""
    if not (name := model_name(settings)):
        return None
    if name.startswith(REMOTE_PREFIX):
        return Embedder(name, _digest(name, settings.api_base), api_base=settings.api_base)
    if _is_folder(name):
        folder = Path(name).expanduser()
    elif (pointer := _pointer(name)).is_file():
        folder = Path(os.fsdecode(pointer.read_bytes()))
    else:
        return None
    weights = next((file for file in _weights_for(folder) if (folder / file).is_file()), None)
    if weights and weights != _STATIC and not find_spec("onnxruntime"):
        raise EmbeddingError(
            f"{name} is an ONNX model, and onnxruntime is not installed. Install ctxe with its `onnx` extra "
            "(`uv tool install '.[onnx]'`), or unset embeddings.model and CTXE_EMBEDDINGS and run `ctxe index`."
        )
    if weights and (folder / "tokenizer.json").is_file():
        status = (folder / weights).stat()
        version = status.st_mtime_ns if _is_folder(name) else folder.name  # the hub names a folder by its commit
        return Embedder(name, _digest(name, weights, status.st_size, version, MAX_TOKENS), folder, weights)
    if _is_folder(name):
        raise EmbeddingError(f"{folder} has no tokenizer.json with ONNX or static weights. Correct embeddings.model.")
    return None


def _weights_for(folder: Path) -> Sequence[str]:
    """The files that may hold a model's weights, best first. A static model's ONNX copy is not needed."""
    is_static = (config := folder / "config.json").is_file() and b'"model2vec"' in config.read_bytes()
    return [_STATIC] if is_static else _WEIGHTS


def download(settings: EmbeddingSettings, announce: Callable[[str], None]) -> Embedder:
    """Get the chosen model from the Hugging Face hub, or from its cache on this machine."""
    name = model_name(settings) or ""
    source = DEFAULT_SOURCE if name == DEFAULT_MODEL else name
    wanted: Sequence[str] = [_STATIC] if name == DEFAULT_MODEL else _WEIGHTS
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    from ctxe.models.token_table import make_static

    def get(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(source, file))
        except EntryNotFoundError:
            return None

    try:
        cached = [try_to_load_from_cache(source, file) for file in ("tokenizer.json", *wanted)]
        if isinstance(cached[0], str) and any(isinstance(path, str) for path in cached[1:]):
            folder = Path(cached[0]).parent
        else:
            announce(f"Downloading the embedding model {source} from huggingface.co. CTXE_EMBEDDINGS=off skips this.")
            folder = Path(hf_hub_download(source, "tokenizer.json")).parent
            if name != DEFAULT_MODEL:
                get("config.json")
                get(_POOLING)
                wanted = _weights_for(folder)
            if not any(map(get, wanted)):
                raise FileNotFoundError("it has no ONNX or static weights")
        if name == DEFAULT_MODEL:
            folder = make_static(folder, _pointer(name).with_name(f"{name}-{folder.name}"))
    except Exception as error:  # the hub's client passes on the errors of several libraries
        raise EmbeddingError(
            f"Could not get {source} ({str(error).splitlines()[0][:120]}). Run `ctxe index` again when you are online, "
            "or set embeddings.model to a folder."
        ) from error
    private_folder(_pointer(name).parent)
    write_atomically(_pointer(name), os.fsencode(folder))
    embedder = find_embedder(settings)
    assert embedder
    return embedder


def _is_folder(name: str) -> bool:
    return os.path.isabs(name) or name.startswith(("~", "."))


def _pointer(name: str) -> Path:
    """A file that names the model's folder, so that a query need not import the hub's client."""
    return data_home() / "models" / _digest(name)


def _digest(*facts: object) -> str:
    return xxhash.xxh3_64_hexdigest(repr(facts).encode())


@cache
def _encoder(embedder: Embedder, threads: int) -> Encoder:
    if not embedder.folder:
        return lambda texts: _remote(embedder, texts)
    try:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(embedder.folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        if embedder.weights.endswith(".onnx"):
            return _onnx(embedder.folder, embedder.weights, tokenizer, threads)
        return _static(embedder.folder / embedder.weights, tokenizer)
    except Exception as error:  # these libraries raise plain exceptions
        raise EmbeddingError(f"Cannot load the model in {embedder.folder}: {error}. Choose another.") from error


def _onnx(folder: Path, weights: str, tokenizer: Any, threads: int) -> Encoder:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(folder / weights), options, providers=["CPUExecutionProvider"])
    wanted = [given.name for given in session.get_inputs()]
    pooling = json.loads((folder / _POOLING).read_bytes()) if (folder / _POOLING).is_file() else {}

    def run(batch: list[list[int]]) -> Vectors:
        ids, mask = np.zeros((2, len(batch), max(map(len, batch))), np.int64)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states: Vectors = session.run(None, {name: inputs[name] for name in wanted})[0]
        if states.ndim == 2:
            return states
        return states[:, 0] if pooling.get("pooling_mode_cls_token") else np.einsum("btd,bt->bd", states, mask)

    def encode(texts: Sequence[str]) -> Vectors:
        tokens = [tokenizer.encode(text).ids for text in texts]
        order = np.argsort([len(ids) for ids in tokens], kind="stable")  # like lengths together need less padding
        found = [run([tokens[at] for at in order[start : start + _BATCH]]) for start in range(0, len(order), _BATCH)]
        return np.concatenate(found)[np.argsort(order)]

    return encode


def _static(weights: Path, tokenizer: Any) -> Encoder:
    """A table with a vector for each token, as model2vec saves it."""
    from safetensors.numpy import load_file

    tensors = load_file(weights)
    table = tensors.get("embeddings", tensors.get("embedding.weight"))
    if table is None:
        raise ValueError("its weights are for torch, and it has no ONNX copy")
    rows = tensors.get("mapping", np.arange(len(table)))
    scales = tensors.get("weights", np.ones(len(rows))).astype(np.float32)

    def encode(text: str) -> Vectors:
        ids = tokenizer.encode(text, add_special_tokens=False).ids
        summed: Vectors = scales[ids] @ table[rows[ids]].astype(np.float32)
        return summed

    return lambda texts: np.array([encode(text) for text in texts])


def _remote(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    from ctxe.models import gate
    from ctxe.models.failures import missing_package
    from ctxe.models.providers import check_route, default_key, load_litellm, routes
    from ctxe.models.variables import only_for

    name = embedder.name.removeprefix(REMOTE_PREFIX)
    route, key = routes(name, embedder.api_base, embedding=True)[0], None
    try:
        key = _own_key(name, embedder.api_base) or default_key(route.name, route.api_base, embedding=True)
        check_route(route, key)
        with only_for(route.name, route.api_base):
            reply = load_litellm().embedding(
                model=route.name,
                input=[gate.pasted(text) for text in texts],
                api_base=route.api_base,
                api_key=key,
                timeout=15 if len(texts) == 1 else 120,
                max_retries=0 if len(texts) == 1 else 4,
            )
        rows = sorted(reply.data, key=lambda row: row["index"])
        return np.array([row["embedding"] for row in rows], np.float32).reshape(len(texts), -1)
    except Exception as error:  # litellm has a class for each provider's every failure
        if package := missing_package(error):
            raise EmbeddingError(f"{name} needs {package}") from error
        problem = gate.words(str(error), [key or ""])[:200]
        raise EmbeddingError(f"{name} gave no embeddings ({problem}). Check embeddings.model and its key.") from error


def _own_key(name: str, api_base: str | None) -> str | None:
    """The embeddings' own key, or that of a login to the same endpoint."""
    from ctxe.config.ask import ModelSettings
    from ctxe.models.credentials import KEY_VARIABLE, load_key, saved_settings
    from ctxe.models.variables import endpoints, settings_in_environment

    if key := os.environ.get("CTXE_EMBEDDINGS_API_KEY"):
        return key
    if os.environ.get(KEY_VARIABLE):  # that one is the chat provider's, and must go to no other
        return None
    model = ModelSettings(name=name, api_base=api_base)
    saved = None if api_base else saved_settings(model)
    if saved is not None and endpoints(saved) != endpoints(settings_in_environment(name)):
        return None
    return load_key(model)

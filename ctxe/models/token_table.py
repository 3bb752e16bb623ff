"""The default embedding model: a static one, made on this machine from the first layer of a sentence model."""

from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from ctxe.system.disk import private_folder, write_atomically

_FIRST_WORD = (
    1996  # in BERT's vocabulary. Reserved tokens and single characters come before it, and words by frequency.
)
_COMMON = 1e-3  # a word that is this share of all text counts half


def make_static(source: Path, target: Path) -> Path:
    """Write the source's token vectors as a static model. As in model2vec, a rarer token weighs more."""
    with safe_open(source / "model.safetensors", "numpy") as tensors:
        table = tensors.get_tensor("embeddings.word_embeddings.weight")
    table = table - table[_FIRST_WORD:].mean(axis=0)  # what all words share says nothing
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    shares = 1 / (np.maximum(np.arange(len(table)) - _FIRST_WORD, 0) + 2)  # by Zipf's law
    shares /= shares[_FIRST_WORD:].sum()
    weighted = table * (_COMMON / (_COMMON + shares))[:, None]
    private_folder(target)
    write_atomically(target / "tokenizer.json", (source / "tokenizer.json").read_bytes())
    write_atomically(target / "model.safetensors", save({"embeddings": weighted.astype(np.float16)}))
    return target

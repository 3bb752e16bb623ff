"""Which files are left out of the index, and why."""

import os
import re

from ctxe.indexing.long_lines import is_minified

REASONS = {
    "ignored": "an ignore rule matches it",
    "binary": "it is not text",
    "secret": "it holds keys or passwords",
    "too_large": "it is larger than index.max_file_bytes",
    "minified": "it is minified or data on very long lines",
    "symlink": "it is a link: a target inside the workspace is indexed under its own path, one outside is never read",
    "special": "it is a pipe, socket or device",
    "unreadable": "the system refuses to read it",
    "environment": "it is a virtual environment, a build cache or ctxe's own state",
    "worktree": "it is a linked git worktree: queries made in it have an index of their own",
    "excluded": "its file class does not activate `index`",
}

_BINARY_SUFFIXES = frozenset(
    b".png .jpg .jpeg .gif .ico .webp .bmp .tiff .pdf .zip .gz .tgz .bz2 .xz .zst .7z .tar .jar .whl .so .dll .dylib "
    b".exe .o .a .class .pyc .mo .woff .woff2 .ttf .otf .eot .mp3 .mp4 .mov .wav .sqlite3 .duckdb .npy .onnx".split()
)
_SECRET_NAME = re.compile(
    rb"\.env([._-](?!example$|sample$|template$|dist$).+)?|.+\.env|\.envrc|\.netrc|_netrc|\.pgpass|\.npmrc|\.pypirc"
    rb"|\.git-credentials|\.htpasswd|credentials|id_(rsa|dsa|ecdsa|ed25519)(_sk)?"
    rb"|.+\.(key|p12|pfx|jks|keystore|ppk|kdbx|tfstate)",
    re.IGNORECASE | re.DOTALL,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(?:\s|\\n)+[A-Za-z0-9+/:, -]{20}")


def skipped_by_name(name: bytes) -> str:
    if os.path.splitext(name)[1].lower() in _BINARY_SUFFIXES:
        return "binary"
    return "secret" if _SECRET_NAME.fullmatch(name) else ""


def skipped_by_content(text: str, lines: list[str], *, is_code: bool) -> str:
    # Source code with a key in a string is still worth searching; what goes to a model is masked.
    if not is_code and holds_a_private_key(text):
        return "secret"
    return "minified" if is_minified(lines) else ""


def holds_a_private_key(text: str) -> bool:
    return "PRIVATE KEY" in text and bool(_PRIVATE_KEY.search(text))

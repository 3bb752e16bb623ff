"""An index is kept while only the words about the code change, and built again when the code does."""

import ast
import os
from pathlib import Path

import pytest

import ctxe
from ctxe.store.index_format import code_of, index_format

CODE = '''"""A module."""

MARK = "# no comment"
WORDS = frozenset(
    """one two""".split()
)


def read(text):  # why
    """What it does."""
    return text
'''


def format_of(package, code=CODE, query="(name) @call\n"):
    (package / "languages").mkdir(exist_ok=True)
    (package / "languages/extract.py").write_text(code, "utf-8")
    (package / "languages/symbols.scm").write_text(query, "utf-8")
    return index_format.__wrapped__(package)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("# why", "# it's why", True),
        ("A module.", 'A "module".\n\nMore.\n', True),
        ('    """What it does."""\n', "", True),
        ("def read", "# A new line.\ndef read", True),
        ("return text", "return text + 1", False),
        ("    return text", "return text", False),
        ("# no comment", "# no remark", False),
        ("one two", "one three", False),
    ],
)
def test_the_format_follows_the_code_and_not_its_comments(tmp_path, old, new, is_same):
    assert (format_of(tmp_path) == format_of(tmp_path, CODE.replace(old, new))) == is_same


def test_the_format_follows_a_query(tmp_path):
    assert format_of(tmp_path) != format_of(tmp_path, query="(name) @new\n")


def test_the_digest_is_kept_and_a_torn_one_is_worked_out_again(tmp_path):
    digest, kept = format_of(tmp_path), tmp_path / "__pycache__/index-format"
    os.utime(kept, (1, 1))
    assert format_of(tmp_path) == digest and kept.stat().st_mtime == 1
    kept.write_bytes(kept.read_bytes()[:-3])
    assert format_of(tmp_path) == digest


def test_no_string_of_the_package_is_taken_for_a_comment_or_a_docstring():
    for file in Path(ctxe.__file__).parent.rglob("*.py"):
        source = file.read_bytes()
        nodes, code = list(ast.walk(ast.parse(source))), code_of(source)
        docs = {id(it.value) for it in nodes if isinstance(it, ast.Expr)}
        lines = source.split(b"\n")
        for it in nodes:
            if isinstance(it, ast.Name) or (isinstance(it, ast.Constant) and id(it) not in docs):
                first_line = lines[it.lineno - 1][
                    it.col_offset : it.end_col_offset if it.lineno == it.end_lineno else None
                ]
                assert first_line.lstrip(b"rbf").partition(b"  # ")[0] in code, f"{file}:{it.lineno}"

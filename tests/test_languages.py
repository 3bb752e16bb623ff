"""Each row of the table has the folder that it needs, and a search loads none of them."""

import subprocess
import sys
from pathlib import Path

import pytest
from graph_fixtures import Workbench

from ctxe.languages import BY_NAME, FULLY, TABLE
from ctxe.languages.parts import part, syntax_of


@pytest.mark.parametrize("language", [name for name, row in TABLE.items() if row.folder])
def test_a_row_says_what_its_folder_has(language):
    row, syntax = TABLE[language], syntax_of(language)
    assert bool(syntax.grammar) == bool(row.bound)
    assert bool(part(language, "extract", "DIALECT", None)) == (row.bound == FULLY)
    assert (Path(syntax.home).parent / "references.scm").exists() == (row.bound == BY_NAME)
    assert not row.manifests or part(language, "manifest", "read", None)


def test_a_search_imports_no_language_and_no_facts():
    script = "import sys, ctxe.tools.core.semantic_search; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    folders = tuple(f"ctxe.languages.{row.folder}" for row in TABLE.values() if row.folder)
    assert "ctxe.languages" in loaded
    assert [name for name in loaded if name in folders or name == "ctxe.syntax.facts"] == []


@pytest.mark.parametrize("text", ["", "{", "[1]", '{"exports": 1, "extends": {}, "references": [2], "imports": []}'])
def test_a_broken_manifest_leaves_the_imports_that_need_none(text):
    files = dict.fromkeys(("lib/package.json", "tsconfig.json", "deno.json", "Cargo.toml", "go.mod"), text)
    files |= {"a.ts": "import './b';\nimport './lib';\nimport 'far';\n", "b.ts": "export const b = 1;\n"}
    assert [each.target for each in Workbench(files).graph.imports()] == ["b.ts", None, None]

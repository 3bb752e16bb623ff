"""The benchmark suite: corpora, query sets and an independent MCP client, kept outside this repository.

CTXE_BENCHMARKS names its folder.
"""

import os
import sys
from pathlib import Path

SUITE = Path(os.environ.get("CTXE_BENCHMARKS", "")).absolute()
if not (SUITE / "corpora.json").is_file():
    sys.exit("Set CTXE_BENCHMARKS to the benchmark suite's folder: the one with corpora.json and score.py.")
sys.path.append(str(SUITE))

from mcp_client import Client, ToolError  # noqa: E402
from prepare import checkout, corpus, mirror  # noqa: E402

__all__ = ["SUITE", "Client", "ToolError", "checkout", "corpus", "mirror"]

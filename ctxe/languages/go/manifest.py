"""go.mod."""

import re

from ctxe.syntax.facts import Manifest


def read(name: str, text: str) -> Manifest:
    module = re.search(r'^module\s+"?([^\s"]+)', text, re.MULTILINE)
    return Manifest(module[1] if module else "")

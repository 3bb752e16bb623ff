"""pubspec.yaml."""

import re

from ctxe.syntax.facts import Manifest


def read(name: str, text: str) -> Manifest:
    package = re.search(r"""^name:\s*["']?(\w+)""", text, re.MULTILINE)
    return Manifest(package[1] if package else "")

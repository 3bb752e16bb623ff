"""Cargo.toml."""

import tomllib

from ctxe.languages.settings import setting
from ctxe.syntax.facts import Manifest


def read(name: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    crate = setting(data, str, "lib", "name") or setting(data, str, "package", "name")
    return Manifest(crate.replace("-", "_"), setting(data, str, "lib", "path"))

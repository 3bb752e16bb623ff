"""Reading settings from files and the environment."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from ctxe.config.section import Section
from ctxe.config.settings import WORKSPACE_KEYS, Settings
from ctxe.roots.workspace import config_home
from ctxe.system.errors import CtxeError

WORKSPACE_FILE = ".ctxe.toml"
MAX_FILE_BYTES = 1_000_000
SHORT_VARIABLES = {"model.name": "CTXE_MODEL", "model.api_base": "CTXE_API_BASE", "embeddings.model": "CTXE_EMBEDDINGS"}


@dataclass(frozen=True)
class Layer:
    origin: str  # a file's path or a variable's name
    values: dict[str, Any]


def user_config_path() -> Path:
    return config_home() / "config.toml"


def load_settings(root: Path | None = None) -> Settings:
    merged: dict[str, Any] = {}
    for layer in layers(root):
        merged = _merge(merged, layer.values)
    return msgspec.convert(merged, Settings, strict=False) if merged else Settings()


def layers(root: Path | None = None) -> list[Layer]:
    """Each source of settings, checked, weakest first."""
    found = [read_layer(user_config_path())]
    if root:
        found.append(_workspace_layer(root / WORKSPACE_FILE))
    for key in scalar_keys():
        if value := os.environ.get(name := variable_name(key)):
            found.append(checked(Layer(name, nested(key, value)), strict=False))
    return [layer for layer in found if layer.values]


def variable_name(key: str) -> str:
    return SHORT_VARIABLES.get(key) or f"CTXE_{key.replace('.', '_').upper()}"


def nested(key: str, value: Any) -> dict[str, Any]:
    """{"a": {"b": value}} for the key "a.b"."""
    head, _, rest = key.partition(".")
    return {head: nested(rest, value) if rest else value}


@cache
def scalar_keys() -> tuple[str, ...]:
    """The dotted name of every setting that holds one value."""

    def below(section: Section, prefix: str) -> Iterator[str]:
        for name in section.__struct_fields__:
            if isinstance(value := getattr(section, name), Section):
                yield from below(value, f"{prefix}{name}.")
            elif not isinstance(value, dict):
                yield prefix + name

    return tuple(below(Settings(), ""))


def read_layer(path: Path) -> Layer:
    if not os.path.isfile(path):
        return Layer(str(path), {})
    import tomllib

    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise _error(str(path), f"it is larger than {MAX_FILE_BYTES:,} bytes. Shorten it.")
        values = tomllib.loads(config_text(data))
    except OSError as error:
        raise _error(str(path), f"it cannot be read ({error.strerror}). Fix its permissions.") from error
    except UnicodeDecodeError as error:
        raise _error(str(path), f"byte {error.start} is not UTF-8. Save the file as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _error(str(path), f"it is not valid TOML: {error}. Correct that line.") from error
    return checked(Layer(str(path), values))


def config_text(data: bytes) -> str:
    """A config file's text, however the editor saved it."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return re.sub(r"\r\n?", "\n", data.decode("utf-16" if wide else "utf-8-sig"))


def checked(layer: Layer, *, strict: bool = True) -> Layer:
    try:
        msgspec.convert(layer.values, Settings, strict=strict)
    except msgspec.ValidationError as error:
        from ctxe.config.mistakes import explain

        raise _error(layer.origin, explain(error, layer.values, Settings, noun="key")) from error
    return layer


def _workspace_layer(path: Path) -> Layer:
    if os.path.islink(path) and not Path(os.path.realpath(path)).is_relative_to(path.parent):
        raise _error(str(path), "it is a link that leaves the workspace, and is never read. Replace it with a file.")
    layer = read_layer(path)
    if refused := [key for key in layer.values if key not in WORKSPACE_KEYS]:
        raise _error(
            layer.origin,
            f"a repository may not set [{refused[0]}], only {', '.join(WORKSPACE_KEYS)}. "
            f"Remove it, or move it to {user_config_path()}.",
        )
    return layer


def _merge(weak: dict[str, Any], strong: dict[str, Any]) -> dict[str, Any]:
    return weak | {
        key: _merge(weak[key], value) if isinstance(value, dict) and isinstance(weak.get(key), dict) else value
        for key, value in strong.items()
    }


def _error(origin: str, problem: str) -> CtxeError:
    return CtxeError("INVALID_CONFIG", f"{origin}: {problem}", source=origin)

"""Changes to other programs' files: planned in memory, then written atomically."""

import codecs
import copy
import os
import stat
import tomllib
from collections.abc import Callable, MutableMapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Literal

from ctxe.config import jsonc
from ctxe.config.sources import config_text
from ctxe.system.disk import write_atomically
from ctxe.system.errors import CtxeError

Table = dict[str, Any]
Outcome = Literal["created", "updated", "removed", "unchanged"]


class Edits:
    """Pending contents by path. Nothing is written before apply(), so a file that cannot be parsed stops it all."""

    def __init__(self, project: Path | None = None) -> None:
        self._project = project
        self._before: dict[Path, bytes | None] = {}
        self._after: dict[Path, bytes | None] = {}

    def read(self, path: Path) -> bytes | None:
        if path not in self._after:
            if self._project and not path.resolve().is_relative_to(self._project):
                raise refusal(path, "it is reached through a link that leaves the project", "Remove the link")
            self._before[path] = self._after[path] = _bytes(path)
        return self._after[path]

    def mentions(self, path: Path, word: str) -> bool:
        """Whether a file holds an ASCII word, in any encoding. It need not parse."""
        return word.encode() in (self.read(path) or b"").replace(b"\0", b"")

    def write(self, path: Path, data: bytes | None) -> None:
        """Plan path's new content; None removes the file."""
        if self.read(path) not in (None, data) and path.exists() and not os.access(path, os.W_OK):
            raise refusal(path, "it is read-only", "Make it writable")
        self._after[path] = data

    def change(self, path: Path, change: Callable[[Table], None]) -> None:
        """Edit a JSON or TOML file through its plain value. Comments, order, encoding and line ends stay."""
        data = self.read(path) or b""
        current = parse(path, data)
        wanted = copy.deepcopy(current)
        change(wanted)
        if wanted == current:
            return
        mark, encoding = _mark_and_encoding(data)
        text = (_rewrite_toml if path.suffix == ".toml" else jsonc.rewrite)(data[len(mark) :].decode(encoding), wanted)
        if parse(path, mark + text.encode(encoding)) != wanted:
            raise refusal(path, "its layout cannot be edited safely", "Make the change by hand")
        emptied = text.strip() in ("", "{}") and not path.is_symlink()
        self.write(path, None if emptied else mark + text.encode(encoding))

    def change_text(self, path: Path, change: Callable[[str], str]) -> None:
        """Edit a text file. Its encoding stays, and bytes that are not UTF-8 pass through as they are."""
        data = self.read(path) or b""
        mark, encoding = _mark_and_encoding(data)
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        try:
            text = change(data[len(mark) :].decode(encoding, errors))
        except UnicodeDecodeError as error:
            raise refusal(path, f"it is not valid {encoding}", "Save it again") from error
        emptied = not text and not path.is_symlink()
        self.write(path, None if emptied else mark + text.encode(encoding, errors))

    def outcomes(self) -> dict[Path, Outcome]:
        return {
            path: "unchanged" if after == before else "removed" if after is None else "updated" if before else "created"
            for path, after in self._after.items()
            if (before := self._before[path]) is not None or after is not None
        }

    def apply(self) -> None:
        changed = {path: data for path, data in self._after.items() if data != self._before[path]}
        if raced := [path for path in changed if _bytes(path) != self._before[path]]:
            raise refusal(raced[0], "another program is changing it", "Close that program")
        for path, data in changed.items():
            if data is None:
                path.unlink()
                continue
            target = path.resolve()  # a link into someone's dotfiles stays a link
            target.parent.mkdir(parents=True, exist_ok=True)
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
            write_atomically(target, data, mode or (0o666 if self._project else 0o600))
            if mode:
                target.chmod(mode)


def parse(path: Path, data: bytes) -> Table:
    kind, loads = ("TOML", tomllib.loads) if path.suffix == ".toml" else ("JSON", jsonc.loads)
    try:
        value = loads(config_text(data))
    except (ValueError, RecursionError) as error:
        raise refusal(path, f"it is not valid {kind} ({error})", "Correct it") from error
    if not isinstance(value, dict):
        raise refusal(path, "it does not hold an object", "Correct it")
    return value


def section(path: Path, table: Table, key: str, empty: Any) -> Any:
    """table[key], which is created as empty if absent, and must be of that type."""
    if table.get(key) is None:
        table[key] = empty
    if not isinstance(table[key], type(empty)):
        raise refusal(path, f"`{key}` is not {'a list' if isinstance(empty, list) else 'an object'}", "Correct it")
    return table[key]


def refusal(path: Path, problem: str, fix: str) -> CtxeError:
    return CtxeError("INVALID_CONFIG", f"{path} was left untouched: {problem}. {fix}, then try again.", path=str(path))


def _mark_and_encoding(data: bytes) -> tuple[bytes, str]:
    marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    return next(((mark, encoding) for mark, encoding in marks.items() if data.startswith(mark)), (b"", "utf-8"))


def _bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise refusal(path, f"it cannot be read ({error.strerror})", "Fix that") from error


def _rewrite_toml(text: str, wanted: Table) -> str:
    import tomlkit
    from tomlkit.items import InlineTable

    def merge(table: MutableMapping[str, Any], current: Table, wanted: Table) -> None:
        for key in current.keys() - wanted.keys():
            del table[key]
        for key, value in wanted.items():
            if isinstance(value, dict) and isinstance(current.get(key), dict):
                merge(table[key], current[key], value)
            elif isinstance(value, dict) and isinstance(table, InlineTable):
                table[key] = tomlkit.inline_table()
                merge(table[key], {}, value)
            elif current.get(key) != value:
                table[key] = value

    plain = text.replace("\r\n", "\n")
    current = tomllib.loads(plain)
    # A new table goes at the end, where it cannot come between a comment and what that comment is about.
    edited = f"{plain}\n" * bool(plain) + tomlkit.dumps(_additions(current, wanted))
    if not _holds(edited, wanted):
        merge(document := tomlkit.parse(plain), current, wanted)
        edited = _with_lost_comments(plain, tomlkit.dumps(document)).rstrip("\n") + "\n"
        edited = edited if plain.startswith("\n") else edited.lstrip("\n")  # the gap below a first key that has gone
    return edited.replace("\n", "\r\n") if "\r\n" in text else edited


def _additions(current: Table, wanted: Table) -> Table:
    return {
        key: _additions(current[key], value)
        if isinstance(value, dict) and isinstance(current.get(key), dict)
        else value
        for key, value in wanted.items()
        if current.get(key) != value
    }


def _holds(text: str, wanted: Table) -> bool:
    try:
        return tomllib.loads(text) == wanted
    except tomllib.TOMLDecodeError:
        return False


def _with_lost_comments(before: str, after: str) -> str:
    """tomlkit files a comment under the table above it, and drops it with that table. Put each back in its place."""
    old, new = before.split("\n"), after.split("\n")
    lines = []
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lines += new[new_start:new_end]
        if action != "equal":
            lines += [line for line in old[start:end] if line.lstrip().startswith("#") and line not in new]
    return "\n".join(lines)

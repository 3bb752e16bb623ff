"""Reading and writing .ctxe/notes/. A write never replaces what someone has changed, and never follows a link."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ctxe.indexing.stamps import read_regular
from ctxe.indexing.terms import unaccented
from ctxe.indexing.text import decode
from ctxe.notes.format import UNREADABLE, Note, parse
from ctxe.query.packing import size, within
from ctxe.roots.workspace import NOTES_FOLDER, Workspace
from ctxe.system.disk import write_atomically
from ctxe.system.errors import CtxeError

CONTENTS = f"{NOTES_FOLDER}/README.md"  # the page that a code host shows for the folder. It is no note.
MOST_BYTES = 64_000
NAME_BYTES = 70


@dataclass(frozen=True)
class Unreadable:
    path: str
    why: str


def read_notes(workspace: Workspace) -> tuple[list[Note], list[Unreadable]]:
    """In the order of their paths. In a scope, only the notes that cite nothing outside it exist."""
    notes, unreadable, root = [], [], workspace.root
    for file in sorted((root / NOTES_FOLDER).rglob("*.md")) if _is_inside(root, NOTES_FOLDER) else ():
        if (path := file.relative_to(root).as_posix()) == CONTENTS:
            continue
        try:
            notes.append(read_note(root, path))
        except CtxeError as error:
            unreadable.append(Unreadable(path, error.message))
    if not workspace.scope:
        return notes, unreadable
    return [it for it in notes if it.links and all(workspace.contains(at.span.path) for at in it.links.values())], []


def asks(note: Note, question: str) -> bool:
    """Whether its title is this question, whatever the case and the punctuation."""
    return _words(note.title) == _words(question)


def path_for(root: Path, title: str) -> str:
    """A free path that is named after the title."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", unaccented(title).lower()))
    name = "-".join(within(words, lambda word: size(word) + 1, NAME_BYTES)) or "".join(words)[: NAME_BYTES // 4]
    name, number = name if name not in ("", "readme") else "note", 1
    while os.path.lexists(root / (path := f"{NOTES_FOLDER}/{name}{f'-{number}' if number > 1 else ''}.md")):
        number += 1
    return path


def save(root: Path, path: str, text: str, data: bytes) -> None:
    """data is the file as it was read, and is empty for a new one."""
    file = root / path
    if not _is_inside(root, path):
        raise CtxeError("STORAGE", f"{path} lies behind a symbolic link, so it is not written. Make it a real folder.")
    file.parent.mkdir(parents=True, exist_ok=True)
    if (file.read_bytes() if file.exists() else b"") != data:
        raise CtxeError("BUSY", f"{path} was edited meanwhile, and is left as it is. Run the command again.")
    mode = file.stat().st_mode & 0o777 if data else 0o666
    write_atomically(file, (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode(), mode)


def read_text(root: Path, path: str) -> tuple[str, bytes]:
    if not _is_inside(root, path):
        raise CtxeError(UNREADABLE, "It is a symbolic link. Put the file itself there.")
    data = read_regular(os.fsencode(root / path), MOST_BYTES)
    if isinstance(data, str):
        raise CtxeError(UNREADABLE, f"It cannot be read, or is over {MOST_BYTES:,} bytes. Fix that, or split it.")
    if (text := decode(data)) is None:
        raise CtxeError(UNREADABLE, "It is not text. Save it as UTF-8.")
    return text, data


def read_note(root: Path, path: str) -> Note:
    return parse(path, *read_text(root, path))


def _is_inside(root: Path, path: str) -> bool:
    return (root / path).resolve() == root.resolve() / path


def _words(text: str) -> list[str]:
    return re.findall(r"\w[\w+#]*|[=!<>]=", text.casefold())

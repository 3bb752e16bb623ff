"""Paths from the root of the workspace."""

import posixpath
from collections.abc import Iterator


def folders_above(path: str) -> Iterator[str]:
    """Nearest first, ending with the root, which is ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(folder: str, relative: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def shared_folders(one: str, other: str) -> int:
    """How many folders hold both paths."""
    return len(set(folders_above(one)) & set(folders_above(other)))


def enclosing(package: str) -> list[str]:
    """`a.b` is inside `a.b`, `a` and the unnamed root."""
    names = package.split(".") if package else []
    return [".".join(names[:count]) for count in range(len(names), -1, -1)]

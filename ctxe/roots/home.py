"""Where state lives, for the hook and the daemon's client, which cannot afford to import ctxe.roots.workspace.

A test holds the two to the same answers.
"""

import os
import sys


def data_home() -> str:
    if home := os.environ.get("CTXE_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA", ""), "ctxe")
    default = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.join(os.environ.get("XDG_DATA_HOME", "").strip() or os.path.expanduser(default), "ctxe")


def is_read_only(folder: str | os.PathLike[str]) -> bool:
    """Whether this process may not write in folder, or may not create it. Agents' shells are often sandboxed so."""
    if not os.path.isdir(folder) and (parent := os.path.dirname(folder)) != os.fspath(folder):
        return is_read_only(parent)
    if not os.access(folder, os.W_OK):
        return True
    if sys.platform == "linux":  # access() does not know what Landlock forbids
        try:
            os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600))
        except PermissionError:
            return True
        except OSError:  # the file system has no nameless files, or is full, which the write itself will report
            return False
    return False


def temporary_homes() -> list[str]:
    """Where a stand-in for data_home() may lie, best first. tempfile would fall back on the current folder."""
    import zlib

    user = "" if sys.platform == "win32" else f"{os.getuid()}-"
    name = f"ctxe-{user}{zlib.crc32(os.fsencode(data_home())):08x}"
    folders = [os.environ.get("TMPDIR", ""), os.environ.get("TEMP", ""), "/tmp"]
    return [os.path.join(os.path.realpath(folder), name) for folder in folders if os.path.isabs(folder)]


def temporary_home(root: str) -> str | None:
    """The stand-in for a read-only data_home(): outside root, and for this user's eyes only. None if there is none."""
    for home in temporary_homes():
        if home.startswith(os.path.join(root, "")):
            continue
        try:
            os.mkdir(home, 0o700)
        except OSError:
            if not os.path.lexists(home):
                continue
        if is_private(home) and not is_read_only(home):
            return home
    return None


def is_private(folder: str) -> bool:
    """Anyone can take a name in /tmp first, with a folder of their own or a link."""
    if os.path.islink(folder) or not os.path.isdir(folder):
        return False
    found = os.lstat(folder)
    return sys.platform == "win32" or (found.st_uid == os.getuid() and not found.st_mode & 0o077)

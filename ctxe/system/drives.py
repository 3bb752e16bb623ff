"""Windows paths as clients spell them. Every hook call comes through here, so it imports only sys."""

import sys


def native(path: str) -> str:
    """On Windows, Cursor's /c:/src and Git Bash's /c/src are both c:/src."""
    if sys.platform != "win32":
        return path
    first, _, rest = path[1:].replace("\\", "/").partition("/")
    drive = first.removesuffix(":")
    is_drive = path.startswith(("/", "\\")) and len(drive) == 1 and drive.isascii() and drive.isalpha()
    return f"{drive}:/{rest}" if is_drive else path

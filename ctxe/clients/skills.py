"""The agent skills that ship with ctxe."""

import io
import zipfile
from pathlib import Path

from ctxe.system.errors import CtxeError

NAMES = ("ctxe", "ctxe-explore")


def skill_files() -> dict[str, bytes]:
    """Each file's content by its path, such as ctxe/SKILL.md."""
    package = Path(__file__).parents[1]
    # A wheel holds them inside the package, a checkout beside it.
    for folder in (package / "skills", package.parent / "skills"):
        if all((folder / name / "SKILL.md").is_file() for name in NAMES):
            paths = sorted(path for name in NAMES for path in (folder / name).rglob("*") if path.is_file())
            return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    raise CtxeError("BROKEN_INSTALL", f"The agent skills are missing from {package}. Install ctxe again.")


def skill_archives() -> dict[str, bytes]:
    """Each skill as a zip file, for a client that takes skills only as uploads."""
    archives = {}
    for name in NAMES:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for path, data in skill_files().items():
                if path.startswith(f"{name}/"):
                    archive.writestr(zipfile.ZipInfo(path), data)
        archives[f"{name}.zip"] = buffer.getvalue()
    return archives

"""Which indexed root a path belongs to, and where that root's state lives."""

import os
import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import xxhash

from ctxe.roots.home import is_read_only, temporary_home
from ctxe.roots.worktrees import answering_root, git_folder_of_linked, top_of
from ctxe.system.disk import private_folder, write_atomically
from ctxe.system.drives import native
from ctxe.system.errors import CtxeError, InvalidParams

# Its presence records that the user had this root indexed, so a lost index is rebuilt without asking.
MARKER = "root"
NOTES_FOLDER = ".ctxe/notes"  # from the root
ALLOWED_BY = "allowed-by"  # of a worktree that was indexed unasked: the root that the user had indexed
LINKED = "worktree"  # of a root in a linked worktree: git's folder for that worktree, and its top folder
# Chunks and records in a stand-in count from here, so that none shares its ID with one in the real state.
FIRST_ID_ASIDE = 900_000_001


def data_home() -> Path:
    if home := os.environ.get("CTXE_HOME"):
        return Path(home).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("ctxe", appauthor=False)


def config_home() -> Path:
    if os.environ.get("CTXE_HOME"):
        return data_home()
    import platformdirs

    return platformdirs.user_config_path("ctxe", appauthor=False)


@dataclass(frozen=True)
class Workspace:
    """An indexed root, seen through a hard scope."""

    root: Path  # absolute, with links resolved
    scope: str = ""  # a folder below the root, with forward slashes; empty for the whole root
    # What the caller should hear about beside its reply, such as a rebuilt index.
    notices: list[str] = field(default_factory=list, compare=False, repr=False)
    stand_in: Path | None = None  # the temporary folder that takes the place of a read-only data_home()

    @property
    def state(self) -> Path:
        """The folder that holds this root's index, vectors and records."""
        name = re.sub(r"[^A-Za-z0-9_.-]", "_", self.root.name)[:40]
        digest = xxhash.xxh3_64_hexdigest(os.fsencode(os.path.normcase(self.root)))
        return (self.stand_in or data_home()) / "workspaces" / f"{name}-{digest}"

    def writable(self) -> "Workspace":
        """Itself, unless its state is read-only and a temporary folder can stand in."""
        if self.stand_in or not is_read_only(self.state) or not (home := temporary_home(str(self.root))):
            return self
        return replace(self, stand_in=Path(home))

    @property
    def folder(self) -> Path:
        """The folder that the caller named: the root, or the scope below it."""
        return self.root / self.scope

    @property
    def registered(self) -> bool:
        return (self.state / MARKER).is_file()

    def register(self) -> None:
        """Call it under the index's update lock."""
        state, top = private_folder(self.state), top_of(str(self.root))
        if top and not (state / LINKED).exists() and (git_folder := git_folder_of_linked(top)):
            write_atomically(state / LINKED, os.fsencode(f"{git_folder}\0{top}"), locked=True)
        if not self.registered:
            found = answering_root(str(self.root), _is_indexed)
            if found and found[0] == str(self.root):
                write_atomically(state / ALLOWED_BY, os.fsencode(Workspace(Path(found[1])).allowed_by), locked=True)
            write_atomically(state / MARKER, os.fsencode(self.root), locked=True)

    @property
    def allowed_by(self) -> Path:
        """The root that the user had indexed: this one, or another worktree of its repository."""
        note = self.state / ALLOWED_BY
        return Path(os.fsdecode(note.read_bytes())) if note.is_file() else self.root

    def unscoped(self) -> "Workspace":
        return replace(self, scope="")

    def contains(self, path: str) -> bool:
        """Whether a root-relative path is in scope."""
        return is_under(path, self.scope)

    def relative(self, given: str | None) -> str:
        """A path argument as a root-relative path in scope. None or an empty one is the scope itself.

        Replies give paths from the root, so that reading wins; a path from the scope is understood too.
        """
        if not given:
            return self.scope
        path = local_path(given, self.root)
        if path.is_absolute():
            readings = [os.path.normpath(path), os.path.realpath(path)]
        else:
            readings = [os.path.normpath(base / path) for base in (self.root, self.folder)]
        inside = [Path(reading) for reading in readings if Path(reading).is_relative_to(self.folder)]
        names_a_neighbour = readings[0] != str(self.root) and os.path.lexists(readings[0])
        if not inside or (names_a_neighbour and not os.path.lexists(inside[0])):
            raise InvalidParams(
                f"The path {given!r} leaves the workspace {self.folder}. Give a file or folder inside it.", path=given
            )
        return "/".join(inside[0].relative_to(self.root).parts)


def is_under(path: str, folder: str) -> bool:
    """Whether a root-relative path is folder itself or lies below it. The empty folder is the root."""
    return not folder or path == folder or path.startswith(f"{folder}/")


def local_path(given: str | os.PathLike[str], base: str | Path = "") -> Path:
    """A path as clients write it: plain, with ~, as a file:// URI, or with Windows separators."""
    text = os.fspath(given)
    if "\0" in text:
        raise InvalidParams("A path cannot contain a NUL character. Give the path as the file system spells it.")
    if text.startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        uri = urlsplit(text)
        text = url2pathname(uri.path if uri.netloc in ("", "localhost") else f"//{uri.netloc}{uri.path}")
    if sys.platform != "win32":
        if drive := re.match(r"/?([A-Za-z]):[\\/]", text):
            mounted = f"/mnt/{drive[1].lower()}"  # where WSL puts a Windows drive
            if not os.path.isdir(mounted):
                raise InvalidParams(
                    f"{given} is a Windows path, but ctxe runs on {sys.platform}. Give the path as this system sees it."
                )
            text = f"{mounted}/{text[drive.end() :]}"
        if not os.path.lexists(os.path.join(base, text)):
            text = text.replace("\\", "/")
    return Path(os.path.expanduser(native(text)))


def existing_folder(given: str | os.PathLike[str]) -> Path:
    folder = Path(os.path.realpath(local_path(given)))
    if not os.path.isdir(folder):
        problem = "is a file, not a folder" if os.path.exists(folder) else "does not exist"
        raise CtxeError(
            "WORKSPACE_NOT_FOUND",
            f"The workspace {os.fspath(given)} {problem}. Give the path of the repository's folder.",
            workspace=os.fspath(given),
        )
    return folder


def enclosing(folder: Path) -> Workspace | None:
    """The nearest indexed root at or above folder, scoped to folder. A worktree counts if its repository is indexed."""
    if not (found := answering_root(str(folder), _is_indexed)):
        return None
    return Workspace(Path(found[0]), "/".join(folder.relative_to(found[0]).parts))


def _is_indexed(root: str) -> bool:
    return Workspace(Path(root)).registered


def locate(given: str | os.PathLike[str], *, must_exist: bool = True) -> Workspace:
    """The workspace that a caller's path names. Records pass must_exist=False: they outlive the folder."""
    if not must_exist and (gone := enclosing(Path(os.path.realpath(local_path(given))))):
        return gone
    folder = existing_folder(given)
    if workspace := enclosing(folder):
        return workspace
    command = f"ctxe index {quoted(str(project_root(folder)))}"
    raise CtxeError(
        "NOT_INDEXED", f"{folder} is not indexed. Run `{command}` first.", workspace=str(folder), command=command
    )


def project_root(folder: Path) -> Path:
    """The git root at or above folder, or else folder."""
    return Path(top_of(str(folder)) or folder)


def known_workspaces() -> list[Workspace]:
    markers = sorted((data_home() / "workspaces").glob(f"*/{MARKER}"))
    return [Workspace(Path(os.fsdecode(marker.read_bytes()))) for marker in markers]


def quoted(argument: str) -> str:
    """An argument as the user's shell needs it, for the commands that messages suggest."""
    if sys.platform == "win32":
        return argument if re.fullmatch(r"[\w.:/\\~-]+", argument) else f'"{argument}"'
    import shlex

    return shlex.quote(argument)

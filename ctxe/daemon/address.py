"""Where a daemon is: its socket, and the note beside it that says which process it is and how it is confined."""

import os
import sys
import zlib

from ctxe import __version__
from ctxe.roots.home import data_home

SUPERVISOR = "ctxe.daemon.supervisor"
PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_CONFINING = ("Uid:", "Gid:", "Groups:", "CapEff:", "NoNewPrivs:", "Seccomp")


def why_unused() -> str:
    """Why this process uses no daemon, or ""."""
    if os.environ.get("CTXE_DAEMON", "").lower() in ("off", "0", "false", "no"):
        return "CTXE_DAEMON is off"
    if sys.platform != "linux":
        return "it runs on Linux only"
    if sys.getfilesystemencoding() != "utf-8":
        return "the locale is not UTF-8"
    return ""


def confinement() -> str:
    """What decides which files a process sees, and how fast it runs. A daemon serves only callers with its own."""
    with open("/proc/self/status", "rb") as status:
        rights = [line for line in os.fsdecode(status.read()).split("\n") if line.startswith(_CONFINING)]
    spaces = [os.readlink(f"/proc/self/ns/{kind}") for kind in ("mnt", "net", "pid", "user")]
    return repr((rights, spaces, os.stat("/").st_ino, os.nice(0)))


class Address:
    def __init__(self, base: str) -> None:
        self.base = base
        self.folder = os.path.dirname(base)
        self.socket = f"{base}.socket"
        self.note = f"{base}.lock"  # locked for as long as the daemon lives
        self.log = f"{base}.log"

    def read_note(self) -> tuple[str, int]:
        """The daemon's confinement and process ID. Either is empty until it has been written."""
        with open(self.note, "rb") as note:
            confined, _, number = os.fsdecode(note.read()).partition("\n")
        return confined, int(number) if number.isdigit() else 0

    def running_pid(self) -> int:
        """The daemon's process ID, or 0. The number in the note may since have gone to another process."""
        try:
            pid = self.read_note()[1]
            with open(f"/proc/{pid}/cmdline", "rb") as file:
                arguments = os.fsdecode(file.read()).split("\0")
        except (FileNotFoundError, ProcessLookupError):
            return 0
        return pid if SUPERVISOR in arguments and self.base in arguments else 0


def daemon_folder() -> str:
    return os.path.join(os.path.realpath(data_home()), "daemon")


def python_path() -> str:
    """PYTHONPATH, as a process in another folder needs it."""
    given = os.environ.get("PYTHONPATH")
    return os.pathsep.join(map(os.path.abspath, given.split(os.pathsep))) if given else ""


def own_address() -> Address:
    """That of the daemon for this CTXE_HOME and this install of ctxe."""
    install = os.fsencode(f"{sys.prefix}\0{sys.version}\0{PACKAGE}\0{python_path()}")
    return Address(os.path.join(daemon_folder(), f"{__version__}-{zlib.crc32(install):08x}"))

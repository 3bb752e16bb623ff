"""Starting, finding and stopping daemons."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from ctxe.daemon import sockets
from ctxe.daemon.address import SUPERVISOR, Address, confinement, daemon_folder, own_address, python_path, why_unused
from ctxe.system.errors import CtxeError
from ctxe.system.locks import try_lock
from ctxe.system.processes import spawn_detached

# All that the daemon inherits from whoever happens to start it: what Python needs to find the same code.
_INHERITED = "HOME LD_LIBRARY_PATH PYTHONHOME PYTHONUSERBASE PYTHONPYCACHEPREFIX PYTHONDONTWRITEBYTECODE".split()
# glibc would hand a search's arrays back to the system, and the next search would fault them in again.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": "32000000", "MALLOC_MMAP_THRESHOLD_": "16000000"}
_OTHER_STARTER_S = 0.2
_EXIT_S = 5.0


def start(address: Address) -> None:
    """Have a daemon listening, if there is an index for it to serve. The socket works before the process has loaded."""
    home = Path(address.folder).parent
    if not (home / "workspaces").is_dir():
        return
    Path(address.folder).mkdir(mode=0o700, exist_ok=True)
    if not os.access(address.folder, os.W_OK):
        return
    try:
        held = try_lock(Path(address.note))
    except CtxeError:  # the disk has no locks, which the query itself reports
        return
    if not held:
        time.sleep(_OTHER_STARTER_S)
        return
    with held:
        held.truncate(0)
        os.write(held.fileno(), os.fsencode(f"{confinement()}\n"))
        Path(address.socket).unlink(missing_ok=True)
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _KEEP_MEMORY
        env |= {"CTXE_HOME": str(home), "PYTHONPATH": python_path(), "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
        with sockets.listen(address.socket) as listener:
            arguments, kept = (address.base, str(listener.fileno())), [listener.fileno(), held.fileno()]
            try:
                pid = spawn_detached(SUPERVISOR, *arguments, pass_fds=kept, env=env, log=Path(address.log))
            except ChildProcessError:
                Path(address.socket).unlink(missing_ok=True)  # if it did start, nobody knows its ID, so it must exit
                raise
        os.write(held.fileno(), b"%d" % pid)


def running() -> list[Address]:
    """The daemons of this CTXE_HOME, one for each install of ctxe that has been used lately."""
    known = [Address(str(note.with_suffix(""))) for note in sorted(Path(daemon_folder()).glob("*.lock"))]
    return [address for address in known if _is_held(address)]


def _is_held(address: Address) -> bool:
    if not os.path.exists(address.note):
        return False
    if free := try_lock(Path(address.note), shared=True):
        free.close()
    return not free


def kill(address: Address) -> bool:
    """End a daemon and its workers, and say whether it has gone. All that they write survives a crash."""
    if pid := address.running_pid():
        with suppress(ProcessLookupError, PermissionError):  # it has just exited, or a sandbox forbids the signal
            os.killpg(pid, signal.SIGKILL)
    deadline = time.monotonic() + _EXIT_S
    while _is_held(address):  # its lock is freed only when its last thread has ended
        if pid and address.read_note()[1] != pid:  # another caller has already started the next one
            return True
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def summary() -> str:
    """Where this install's daemon stands, in a sentence or two."""
    address, unused = own_address(), why_unused()
    if not any(other.base == address.base for other in running()):
        return f"Not running, because {unused}." if unused else "Not running. The next query starts it."
    if not unused and address.read_note()[0] != confinement():
        unused = "it was started under another sandbox, user or priority"
    pid = address.running_pid()
    state = f"Running, as process {pid}." if pid else "Running."
    return f"{state} Queries from here do not use it, because {unused}." if unused else state

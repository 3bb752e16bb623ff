"""Finding programs, and starting ctxe's own background processes."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

START_TIMEOUT_S = 15  # for the go-between, which takes a few milliseconds unless something has stopped it


class _Serving:
    """Whether this process serves one call after another, and so must outlive any of them."""

    environment: Mapping[str, str] | None = None  # its own, for the children that it keeps between calls

    def begin(self) -> None:
        self.environment = dict(os.environ)


serving = _Serving()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def python_command(module: str, *arguments: str) -> list[str]:
    # -P keeps the current folder, which may be an untrusted repository, off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


def find_program(name: str, folders: Sequence[str] = ()) -> str | None:
    """name in folders, or else on PATH, but never by way of the current folder, which may be an untrusted repository.

    Windows looks there first, and so does shutil.which on Windows.
    """
    file = f"{name}.exe" if sys.platform == "win32" else name
    paths = (os.path.join(folder, file) for folder in folders or os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def give_way() -> None:
    """Run this detached process at the lowest priority."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), 0x40)  # this process, idle
    else:
        os.nice(19)
        # Linux shares the CPU out between sessions first, and niceness counts only within one.
        with suppress(OSError):  # other systems have no such file
            if os.getsid(0) == os.getpid():
                Path("/proc/self/autogroup").write_text("19")


def spawn_detached(
    module: str,
    *arguments: str,
    pass_fds: Sequence[int] = (),
    env: Mapping[str, str] | None = None,
    log: Path | None = None,
) -> int:
    """Run a module so that it outlives the caller, and return its process ID.

    It has a process group of its own and none of the caller's stdio, and is not the caller's descendant.
    """
    apart: dict[str, Any]
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW}
    else:
        apart = {"start_new_session": True, "pass_fds": pass_fds}
    go_between = [sys.executable, "-P", "-S", str(Path(__file__).with_name("detach.py"))]
    with ExitStack() as stack:
        errors = log and stack.enter_context(open(log, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)))
        try:
            started = subprocess.run(
                [*go_between, *python_command(module, *arguments)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors or subprocess.DEVNULL,
                env=env,
                timeout=START_TIMEOUT_S,
                **apart,
            )
        except subprocess.TimeoutExpired:
            raise ChildProcessError(f"{sys.executable} took over {START_TIMEOUT_S} s to start {module}") from None
    if started.returncode:
        raise ChildProcessError(f"{sys.executable} could not start {module} (exit status {started.returncode})")
    return int(started.stdout)


if sys.platform == "win32":

    def has_exited(pid: int) -> bool:
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError:  # there is no such process
            return True
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0
        finally:
            _winapi.CloseHandle(handle)

"""What differs on Windows and macOS. docs/install.md says how these are also run on a Windows Python."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from ctxe.cli.daemon import daemon
from ctxe.clients.hook_entries import windows_word
from ctxe.daemon import address, client, messages
from ctxe.hooks.entry import advise
from ctxe.hooks.payloads import read_event
from ctxe.roots.workspace import locate
from ctxe.system import drives
from ctxe.system.processes import spawn_detached

windows = pytest.mark.skipif(sys.platform != "win32", reason="it needs Windows")
FOLDERS = ["plain", "Ada King", "O'Brien & Søn (x86)", "a;b,c@d#e", "R$D `x`"]


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_the_daemon_stays_out_of_the_way_elsewhere_and_says_so(repo, monkeypatch, platform):
    made = repo({"a.py": "def refund(): ...\n"})
    monkeypatch.delenv("CTXE_DAEMON")
    monkeypatch.setattr(address, "sys", SimpleNamespace(**vars(sys) | {"platform": platform}))
    assert client.hand_over(messages.TOOL, ("outline", {"workspace": str(made.root)})) is None
    assert CliRunner().invoke(daemon, ["status"]).output == "Not running, because it runs on Linux only.\n"
    assert CliRunner().invoke(daemon, ["stop"]).output == "No daemon is running.\n"
    assert not os.path.exists(address.daemon_folder())


def test_a_drive_is_understood_as_clients_spell_it(monkeypatch):
    monkeypatch.setattr(drives, "sys", SimpleNamespace(platform="win32"))
    assert {drives.native(path) for path in ("/c:/a b/x.py", "\\c:\\a b\\x.py", "/c/a b/x.py")} == {"c:/a b/x.py"}
    for path in ("C:\\a", "//server/share", "\\\\s\\share", "/src/a.py", "ac/b", "/", ""):
        assert drives.native(path) == path
    monkeypatch.setattr(drives, "sys", SimpleNamespace(platform="linux"))
    assert drives.native("/c/a") == "/c/a"


@windows
def test_cursors_paths_reach_the_workspace_and_the_hook(repo):
    made = repo({"a.py": "def refund(): ...\n"})
    cursors = f"/{made.root.drive.lower()}{made.root.as_posix()[2:]}"
    for spelling in (cursors, f"file://{cursors}", f"file://{cursors.replace(':', '%3A')}"):
        assert locate(spelling).root == made.root
    made.write("a.py", "def refund(: ...\n")
    payload = {"hook_event_name": "afterFileEdit", "workspace_roots": [cursors]}
    for path in ("a.py", f"{cursors}/a.py"):
        assert "a.py:1" in advise(read_event(payload | {"file_path": path}))


@pytest.mark.skipif(sys.platform == "win32", reason="the program is a shell script")
@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_a_windows_hook_command_runs_in_each_shell(tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    commands = []
    for folder in FOLDERS:
        (tmp_path / folder).mkdir()
        program = tmp_path / folder / "ctxe.exe"
        program.write_text('#!/bin/sh\necho "ran $*"\n')
        program.chmod(0o755)
        commands.append(windows_word(str(program).replace("/", "\\")) + " hook")
    assert subprocess.check_output([shell, "-c", "\n".join(commands)], text=True) == "ran hook\n" * len(FOLDERS)


def test_a_process_that_cannot_start_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setattr("ctxe.system.processes.python_command", lambda module: [str(tmp_path / "gone")])
    with pytest.raises(ChildProcessError, match=r"could not start ctxe\.ask\.worker"):
        spawn_detached("ctxe.ask.worker")


@windows
def test_a_worker_has_a_console_with_no_window_and_leaves_a_job_that_allows_it(tmp_path):
    import psutil
    import win32api
    import win32job
    from scripted import until

    (tmp_path / "probe.py").write_text(
        "import ctypes, json, sys, time\n"
        "kernel = ctypes.windll.kernel32\n"
        "print(json.dumps([bool(kernel.GetConsoleCP()), kernel.GetConsoleWindow()]), file=sys.stderr, flush=True)\n"
        "time.sleep(120)\n"
    )
    log, job = tmp_path / "log", win32job.CreateJobObject(None, "")
    limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
    limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
    win32job.AssignProcessToJobObject(job, win32api.GetCurrentProcess())
    pid = spawn_detached("probe", env={**os.environ, "PYTHONPATH": str(tmp_path)}, log=log)
    try:
        assert json.loads(until(log.read_text)) == [True, 0]
        assert not win32job.IsProcessInJob(win32api.OpenProcess(0x400, False, pid), job)
    finally:
        psutil.Process(pid).kill()

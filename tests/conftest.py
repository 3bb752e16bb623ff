import json
import os
import subprocess
import textwrap
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from wire import CTXE

from ctxe.cli.main import main
from ctxe.config import load_settings
from ctxe.daemon import control
from ctxe.daemon.address import Address
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.roots.workspace import Workspace
from ctxe.tools.invoke import as_json, as_text, invoke
from ctxe.tools.table import tool

# Commands, hooks and servers go through the daemon, as they do for users. CTXE_DAEMON=off pytest runs them without.
DAEMON = os.environ.get("CTXE_DAEMON", "on")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def shared_folder(tmp_path_factory):
    """One for all the processes of a run."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """A home of its own, no keyring, no keys, and no network."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("CTXE_", "XDG_", "GIT_", "HF_", "VIRTUAL_ENV")) or name.endswith(
            ("_API_KEY", "_API_BASE", "_BASE_URL")
        ):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "CTXE_HOME": str(home / "ctxe"),
        "CTXE_EMBEDDINGS": "off",
        "CTXE_DAEMON": DAEMON,
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "HF_HUB_OFFLINE": "1",
        "KF_RULE_CACHE_DIR": str(shared_folder(tmp_path_factory) / "secret-rules"),  # they take seconds to compile
        "GIT_CONFIG_NOSYSTEM": "1",
        "NO_PROXY": "127.0.0.1,localhost",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    yield home
    for standby in home.glob("ctxe/daemon/*.ask"):
        standby.unlink()
    for note in home.glob("ctxe/daemon/*.lock"):
        assert control.kill(Address(str(note.with_suffix(""))))


@dataclass
class Repo:
    root: Path

    @property
    def workspace(self):
        return Workspace(self.root)

    def write(self, path, text):
        """Text that starts with a newline is dedented, so a fixture can be written in place."""
        if isinstance(text, str):
            text = (textwrap.dedent(text[1:]) if text.startswith("\n") else text).encode()
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text)

    def delete(self, path):
        (self.root / path).unlink()

    def git(self, *args):
        identity = ["-c", "user.name=ctxe tests", "-c", "user.email=tests@example.invalid"]
        command = ["git", "-c", "init.defaultBranch=main", *identity, *args]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def index(self, **options):
        return update_index(self.workspace, load_settings(self.root), **options)

    def open(self, scope="", graph=False):
        return open_index(Workspace(self.root, scope), load_settings(self.root), graph=graph)

    def reply(self, name, /, bounded=False, **arguments):
        return invoke(tool(name), {"workspace": str(self.root), **arguments}, bounded=bounded)

    def call(self, name, /, **arguments):
        return as_json(self.reply(name, **arguments))

    def text(self, name, /, **arguments):
        return as_text(self.reply(name, **arguments))

    def cli(self, *args, input=None, env=None):
        return subprocess.run(
            [*CTXE, *map(str, args)],
            cwd=self.root,
            env={**os.environ, **(env or {})},
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )


@pytest.fixture
def repo(tmp_path):
    numbers = count(1)

    def make(files, git=False, index=True):
        made = Repo(tmp_path.resolve() / f"repo{next(numbers)}")
        made.root.mkdir()
        for path, text in files.items():
            made.write(path, text)
        if git:
            made.git("init", "-q")
            made.commit("Start")
        if index:
            made.index()
        return made

    return make


@pytest.fixture
def ctxe(capsys, monkeypatch):
    """Runs a command in this process. Returns its status, its output and its errors."""

    def run(folder, *arguments):
        monkeypatch.chdir(folder)
        status = main([*map(str, arguments)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments else out, err

    return run

"""Run the real clients with ctxe as installed: run.py [CLIENT ...]

The latest releases come from npm. Nothing of theirs is run before this has moved into namespaces of its own, where the
only network is loopback and no process outlives it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from agents import AGENTS, Agent
from scenes import play
from user import ROOT, User

PACKAGES = ROOT / ".venv/clients"
INSIDE = "--inside"
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


def outside(agents: list[Agent]) -> int:
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"])
    programs = {name: shutil.which(name, path=path) for name in ("npm", "node", "git", "ip", "unshare")}
    if missing := [name for name, found in programs.items() if not found]:
        sys.exit(f"This needs Linux, and {', '.join(missing)} on PATH.")
    latest = [f"{agent.package}@latest" for agent in agents]
    subprocess.run(["npm", "install", "--prefix", PACKAGES, "--ignore-scripts", "--no-audit", *latest], check=True)
    folder = tempfile.mkdtemp(prefix="clients-")
    env = {"HOME": folder, "PATH": os.pathsep.join(os.path.dirname(found) for found in programs.values())}
    done = subprocess.run([*UNSHARE, sys.executable, __file__, INSIDE, *(agent.name for agent in agents)], env=env)
    if done.returncode:
        print(f"The homes and the requests are in {folder}.", file=sys.stderr)
    else:
        shutil.rmtree(folder)
    return done.returncode


def inside(agents: list[Agent]) -> int:
    if os.getpid() != 1 or Path("/proc/net/route").read_text().splitlines()[1:]:
        sys.exit(f"The clients run only in namespaces of their own. Leave out {INSIDE}.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    packages = [agent.package for agent in agents]
    subprocess.run(["npm", "rebuild", "--prefix", PACKAGES, "--silent", *packages], check=True)
    programs = [Path(sys.executable).parent, PACKAGES / "node_modules/.bin", *map(Path, os.get_exec_path())]
    failed = False
    for agent in agents:
        user = User(agent, Path.home() / agent.name, programs)
        print(agent.name, user.run(agent.program, "--version").strip().splitlines()[-1], flush=True)
        for scene, finding, is_well in play(user):
            print(f"  {'ok  ' if is_well else 'FAIL'} {scene}: {finding}", flush=True)
            failed |= not is_well
    return failed


if __name__ == "__main__":
    names = set(sys.argv[1:]) - {INSIDE}
    if unknown := names - {agent.name for agent in AGENTS}:
        sys.exit(f"Unknown client {min(unknown)!r}. Use any of: {', '.join(agent.name for agent in AGENTS)}.")
    chosen = [agent for agent in AGENTS if agent.name in names or not names]
    sys.exit((inside if INSIDE in sys.argv else outside)(chosen))

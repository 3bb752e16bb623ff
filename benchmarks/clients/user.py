"""One user of one client: a private home, an indexed repository, and no variable of ours."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from agents import Agent
from provider import Call, Json, Provider

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_S = 240


class User:
    def __init__(self, agent: Agent, folder: Path, programs: list[Path]) -> None:
        self.agent, self.folder, self.home, self.repository = agent, folder, folder / "home", folder / "shop"
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.pathsep.join([*map(str, programs), os.defpath]),
            "LANG": "C.UTF-8",
            "npm_config_offline": "true",  # or OpenCode spends a minute trying to install its plugins' types
        }
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(ROOT / "cassettes/shop", self.repository)
        (folder / "tmp").mkdir()
        for path, text in (agent.files | {".config/ctxe/config.toml": 'embeddings.model = "off"\n'}).items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_text(text)
        self.run("git", "init", "-q")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-qm", "Start")
        self.run("ctxe", "index")

    def run(self, *command: str | Path, variables: dict[str, str] | None = None) -> str:
        env = self.env | (variables or {})
        # Through a file: a pipe would stay open for as long as anything that the command started.
        with open(self.folder / "output", "w+", errors="replace") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            done = subprocess.run(command, cwd=self.repository, env=env, timeout=PATIENCE_S, **streams)
            output.seek(0)
            said = output.read()
        if done.returncode:
            raise RuntimeError(f"{command[:2]} ended with {done.returncode}: {said[-2000:]}")
        return said

    def converse(self, label: str, script: list[Call], *options: str) -> list[Json]:
        """The requests that the client made. They are kept beside the home, to be read after a failure."""
        with Provider(script) as provider:
            command = [self.agent.program, *self.agent.arguments(provider.url), *options]
            said = self.run(*command, variables=self.agent.variables(provider.url))
        (self.folder.parent / f"{self.agent.name}-{label}.json").write_text(json.dumps(provider.turns, indent=1))
        if not provider.turns:
            raise RuntimeError(f"{self.agent.program} made no request: {said[-2000:]}")
        return provider.turns

"""The core path with real processes, for a Windows Python: `python benchmarks/windows.py`, or the same under wine.

The tests need POSIX, so this stands in for them. It needs ctxe[code], pytest and psutil, and runs on any system.

Under wine 8, use Python 3.11, since 3.12 crashes. Set WINEDLLOVERRIDES=ucrtbase=n to use Microsoft's C runtime. Wheels
written in Rust need a bcryptprimitives.dll, which wine 8 lacks: one whose ProcessPrng calls SystemFunction036 in
advapi32 is enough.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from scripted import ANSWER, HANG, KEY, QUESTION, SHOP, Provider, calls, until
from wire import CTXE, Server

LOOK = calls(("grep", {"pattern": "card limit"}))


class Shop:
    """A small workspace in a folder whose name has a space and an accent, saved with Windows line ends."""

    def __init__(self, folder: Path) -> None:
        self.root, self.provider = folder / "my café", Provider()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("CTXE_")}
        self.env |= {"CTXE_HOME": str(folder / "state"), "CTXE_EMBEDDINGS": "off"}
        self.env |= {"CTXE_MODEL": "openai/gpt-4o", "CTXE_API_BASE": self.provider.url, "CTXE_API_KEY": KEY}
        for path, text in SHOP.items():
            self.write(path, text)
        for number in range(300):  # enough to start the pool of parsers
            self.write(f"filler/m{number}.py", f"def job_{number}():\n    return {number}\n")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8", newline="\r\n")

    def printed(self, *arguments: object) -> str:
        done = subprocess.run([*CTXE, *map(str, arguments)], env=self.env, cwd=self.root, capture_output=True)
        assert done.returncode == 0, f"ctxe {arguments} failed: {done.stderr.decode(errors='replace')}"
        return done.stdout.decode()

    def run(self, *arguments: object) -> dict:
        return json.loads(self.printed(*arguments, "--json"))

    def newest_record(self) -> dict:
        return self.run("records", "list", "--limit", 1)["records"][0]

    def start_hanging_ask(self, server: Server, query: str) -> None:
        """Returns when the Ask has done one round, and waits for the model's second reply."""
        self.provider.release.clear()
        self.provider.says(LOOK, HANG, ANSWER)
        asked = len(self.provider.requests)
        server.start_call("ask_context", workspace=str(self.root), query=query)
        self.provider.wait_for_request(asked + 2)


def index(shop: Shop) -> None:
    shop.run("index")
    assert shop.run("status")["indexed_files"] == len(SHOP) + 300
    shop.run("index", "--force")


def search_and_edit(shop: Shop) -> None:
    assert shop.run("search", "apply_discount")["results"][0]["symbol"] == "Cart.apply_discount"
    shop.write("new/größe.py", 'def greet():\n    return "你好"\n\n\ndef caller():\n    greet()\n')
    assert "new/größe.py" in (text := shop.printed("search", "greet")) and "你好" in text, text
    assert [use["line"] for use in shop.run("refs", "greet")["references"]] == [6]


def mcp(shop: Shop) -> None:
    spellings = [str(shop.root), shop.root.as_uri(), "/" + shop.root.as_posix().lstrip("/")]
    with Server("--tools", "all", env=shop.env) as server:
        for number, workspace in enumerate(spellings):
            shop.write("edited.py", f"def fresh_{'x' * number}name():\n    pass\n")
            reply = server.call("semantic_search", workspace=workspace, queries=[f"fresh_{'x' * number}name"])
            assert reply["results"][0]["symbol"] == f"fresh_{'x' * number}name", reply
        shop.run("index", "--force")  # the file is swapped under a running server
        assert server.call("semantic_search", workspace=str(shop.root), queries=["cart"])["results"]


def ask(shop: Shop) -> None:
    shop.provider.says(LOOK, ANSWER)
    reply = shop.run("ask", QUESTION)
    assert reply["status"] == "completed" and reply["diagnostics"]["evidence_validity"]["valid"], reply
    shop.printed("records", "export", reply["record_id"], "--format", "html", "--output", page := shop.root / "a.html")
    assert "apply_discount" in page.read_text(encoding="utf-8")


def ask_outlives_its_client(shop: Shop) -> None:
    with Server(env=shop.env) as server:
        shop.start_hanging_ask(server, f"{QUESTION} Once more.")
        parent = psutil.Process(server.process.pid)
        for process in (*parent.children(recursive=True), parent):
            process.kill()
    shop.provider.release.set()
    until(lambda: shop.newest_record()["status"] != "running")
    assert shop.newest_record()["status"] == "completed"


def kill_and_resume(shop: Shop) -> None:
    with Server(env=shop.env) as server:
        shop.start_hanging_ask(server, f"{QUESTION} And again.")
        server.process.kill()
    for process in psutil.process_iter(["cmdline"]):
        if {"ctxe.ask.worker", str(shop.root)} <= set(process.info["cmdline"] or ()):
            process.kill()
    until(lambda: shop.newest_record()["status"] != "running")
    assert shop.newest_record()["status"] != "completed"
    asked = len(shop.provider.requests)
    assert shop.run("records", "resume", shop.newest_record()["record_id"])["status"] == "completed"
    assert len(shop.provider.requests) == asked + 1, "the first round was paid for twice"


def daemon(shop: Shop) -> None:
    print(shop.printed("daemon", "status").strip())
    shop.printed("daemon", "stop")


def script(shop: Shop) -> None:
    """This one fails under wine 8, where V8 cannot start, even without ctxe."""
    with Server("--tools", "all", env=shop.env) as server:
        reply = server.call("execute_code", workspace=str(shop.root), code="return 6 * 7")
    assert reply["result"] == 42, reply


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shop = Shop(Path(folder).resolve())
        for step in (index, search_and_edit, mcp, ask, ask_outlives_its_client, kill_and_resume, daemon, script):
            step(shop)
            print(f"{step.__name__}: ok", flush=True)
        shop.provider.close()


if __name__ == "__main__":
    main()

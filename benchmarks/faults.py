"""Fault trials with real processes: faults.py [TRIAL ...] [--short] [--size N] [--daemon off] [--seed N].

It needs a POSIX system, and Linux for the daemon.
Each trial makes a workspace and a state folder of its own, prints its figures, and fails on the first broken promise.
Provider, keyring and record faults need no long run, so they are ordinary tests.
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

import psutil

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from scripted import ANSWER, KEY, QUESTION, SHOP, Provider, calls, until
from wire import CTXE, Server

Json = dict[str, Any]


class Bench:
    """A workspace of a small shop and many filler modules."""

    def __init__(self, folder: Path, args: argparse.Namespace, modules: int = 300) -> None:
        self.root, self.home, self.args = folder / "work", folder / "state", args
        self.rng = random.Random(args.seed)
        clean = {name: value for name, value in os.environ.items() if not name.startswith("CTXE_")}
        self.env = clean | {"CTXE_HOME": str(self.home), "CTXE_EMBEDDINGS": "off", "CTXE_DAEMON": args.daemon}
        self.meanings: dict[int, tuple[str, str]] = {}
        self.home.mkdir()
        for path, text in SHOP.items():
            self.write(path, text)
        for number in range(modules // 10 if args.short else modules):
            jobs = (f"def job_{number}_{n}(item):\n    return job_{number}_{n // 2}(item) + {n}\n\n" for n in range(40))
            self.write(f"filler/m{number}.py", "".join(jobs))

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def edit(self, path: str) -> str:
        name = "mark" + "".join(self.rng.choices("bcdfghjklmnpqrtvwxz", k=10))
        self.write(path, f"def {name}():\n    return 1\n\n\ndef caller():\n    {name}()\n")
        return name

    def with_model(self, provider: Provider) -> None:
        self.env |= {"CTXE_MODEL": "openai/gpt-4o", "CTXE_API_BASE": provider.url, "CTXE_API_KEY": KEY}

    def attempt(self, *arguments: object) -> "subprocess.CompletedProcess[str]":
        command = [*CTXE, *map(str, arguments), "--json"]
        return subprocess.run(command, env=self.env, cwd=self.root, capture_output=True, text=True, timeout=300)

    def run(self, *arguments: object) -> Json:
        done = self.attempt(*arguments)
        assert done.returncode == 0, f"ctxe {arguments} failed: {done.stderr}"
        return dict(json.loads(done.stdout))

    def shows(self, reply: Json, name: str) -> None:
        """The reply must have the edit, come from an index that was never lost, and reuse no ID."""
        assert "error" not in reply and "notices" not in reply, reply
        assert [hit["symbol"] for hit in reply["results"][:1]] == [name], f"stale reply for {name}: {reply}"
        for hit in reply["results"]:
            meaning = hit["path"], hit["content"]
            assert self.meanings.setdefault(hit["chunk_id"], meaning) == meaning, f"ID {hit['chunk_id']} was reused"

    def processes(self, module: str = "") -> list[psutil.Process]:
        """This script's descendants, and the detached ones: all that have this trial's state folder."""
        found = []
        for process in psutil.process_iter(["cmdline"]):
            if any(part.startswith(module or "ctxe") for part in process.info["cmdline"] or ()):
                with suppress(psutil.Error):
                    found += [process] * (process.environ().get("CTXE_HOME") == str(self.home))
        return found

    def size(self, short: int, full: int) -> int:
        return self.args.size or (short if self.args.short else full)

    def signal_daemon(self, number: signal.Signals) -> bool:
        """Signal the daemon, one of its workers, or all of them. False if there was none to signal."""
        if not (found := self.processes("ctxe.daemon.supervisor")):
            return False
        try:
            if self.rng.random() < 1 / 3:
                os.killpg(found[0].pid, number)
            else:
                self.rng.choice([found[0], self.rng.choice(found[0].children() or found)]).send_signal(number)
        except (ProcessLookupError, psutil.NoSuchProcess):
            return False
        return True

    def is_rid_of_ask_workers(self) -> bool:
        for standby in self.home.glob("daemon/*.ask"):
            standby.unlink(missing_ok=True)
        return not self.processes("ctxe.ask.worker")

    def check_tidy(self) -> None:
        until(self.is_rid_of_ask_workers)
        self.run("daemon", "stop")
        until(lambda: not self.processes())
        left = [path for path in self.home.rglob("*") if "draft" in path.name or path.suffix == ".tmp"]
        assert not left, f"left behind: {left}"


def crowd(bench: Bench) -> str:
    """Eight servers and the CLI query their own edits while the index is rebuilt again and again."""
    servers, seconds = 2 if bench.args.short else 8, bench.size(4, 300)
    bench.run("index")
    waits, builds, stop = list[float](), list[float](), threading.Event()

    def again(step: Callable[[], object], times: list[float]) -> None:
        try:
            while True:
                started = time.monotonic()
                step()
                times.append(time.monotonic() - started)
                if stop.wait(bench.rng.random() * (10 if times is builds else 0.5)):
                    return
        finally:
            stop.set()

    def through_mcp(number: int) -> None:
        def step() -> None:
            name = bench.edit(f"edits/by{number}.py")
            bench.shows(server.call("semantic_search", workspace=str(bench.root), queries=[name]), name)
            uses = server.call("find_references", workspace=str(bench.root), symbol=name)
            assert [use["line"] for use in uses.get("references", ())] == [6], uses

        with Server("--tools", "navigate", env=bench.env) as server:
            again(step, waits)

    def through_cli() -> None:
        name = bench.edit("edits/cli.py")
        bench.shows(bench.run("search", name), name)

    with ThreadPoolExecutor(servers + 2) as pool:
        jobs = [pool.submit(through_mcp, number) for number in range(servers)]
        jobs += [
            pool.submit(again, through_cli, waits),
            pool.submit(again, lambda: bench.run("index", "--force"), builds),
        ]
        stop.wait(seconds)
        stop.set()
        for job in jobs:
            job.result()
    assert max(builds + waits) < 120, "a writer was starved"
    return (
        f"{len(waits)} edits, each seen at once (median {median(waits):.1f} s, longest {max(waits):.1f} s); "
        f"{len(builds)} forced rebuilds (longest {max(builds):.1f} s)"
    )


def kills(bench: Bench) -> str:
    """kill -9 of an indexer, a server, an Ask's worker or the daemon, at a random moment of its work."""
    provider, landed, records = Provider(), Counter[str](), 0
    look = calls(("grep", {"pattern": "card limit"}))
    provider.says(lambda request: time.sleep(0.1) or (ANSWER if len(request["messages"]) > 3 else look))
    bench.with_model(provider)
    building = bench.run("index")["elapsed_s"] + 0.5
    turns = ["indexer", "server", "worker"]
    if not bench.args.short:
        turns += ["indexer", "server"]
    if bench.args.daemon == "on":
        turns += ["daemon"] * (1 if bench.args.short else 5)
    while landed.total() < bench.size(len(turns), 1000):
        name, victim = bench.edit("edits/one.py"), turns[landed.total() % len(turns)]
        if victim == "indexer":
            force = ["--force"] * (bench.rng.random() < 0.5)
            process = psutil.Popen([*CTXE, "index", bench.root, *force], env=bench.env, stdout=subprocess.DEVNULL)
            time.sleep(bench.rng.uniform(0.2, building if force else 0.9))
            process.kill()
            landed[victim] += process.wait() == -signal.SIGKILL
        elif victim == "server":
            with Server(env=bench.env) as server:
                server.call("semantic_search", workspace=str(bench.root), queries=[name])
                name = bench.edit("edits/one.py")
                server.start_call("semantic_search", workspace=str(bench.root), queries=[name])
                time.sleep(bench.rng.uniform(0, 0.15))  # about as long as the update takes
                os.killpg(server.process.pid, signal.SIGKILL)
            landed[victim] += 1
        elif victim == "daemon":
            bench.shows(bench.run("search", name), name)
            landed[victim] += search_through_fault(bench, name := bench.edit("edits/one.py"), signal.SIGKILL)
        else:
            asked, records = len(provider.requests), records + 1
            command = [*CTXE, "ask", QUESTION, "--refresh", "--workspace", str(bench.root)]
            with subprocess.Popen(command, env=bench.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
                workers = until(lambda: bench.processes("ctxe.ask.worker"))
                if bench.rng.random() < 0.5:  # start-up is most of its life, so aim half the kills at the rounds
                    provider.wait_for_request(asked + 1)
                time.sleep(bench.rng.uniform(0, 0.5))
                with suppress(psutil.NoSuchProcess):
                    workers[0].kill()
                    landed[victim] += 1
            if bench.run("records", "list", "--limit", 1)["records"][0]["status"] != "completed":
                assert bench.run("records", "resume", records)["status"] == "completed"
            until(bench.is_rid_of_ask_workers)
        bench.shows(bench.run("search", name), name)
    listed = bench.run("records", "list", "--limit", 1000)["records"]
    assert [(it["record_id"], it["status"]) for it in listed] == [(n, "completed") for n in range(records, 0, -1)]
    provider.close()
    return f"{dict(landed)}; all {records} records completed; {len(bench.meanings)} IDs checked"


def search_through_fault(bench: Bench, name: str, number: signal.Signals) -> bool:
    """Signal the daemon at a random moment of a search for name, which must succeed all the same."""
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(bench.run, "search", name)
        time.sleep(bench.rng.uniform(0, 0.25))  # about as long as the update takes
        was_signalled = bench.signal_daemon(number)
        bench.shows(reply.result(), name)
    return was_signalled


def stops(bench: Bench) -> str:
    """SIGSTOP of the daemon or a worker, at a random moment of an update. Nothing ever continues it."""
    bench.run("index")
    stopped, longest = 0, 0.0
    while stopped < bench.size(2, 50):
        bench.shows(bench.run("search", name := bench.edit("edits/one.py")), name)
        started = time.monotonic()
        stopped += search_through_fault(bench, bench.edit("edits/one.py"), signal.SIGSTOP)
        longest = max(longest, time.monotonic() - started)
    assert longest < 60, "a caller waited for a stopped process"
    return f"{stopped} stops; every search showed its edit, the slowest after {longest:.1f} s"


def edits(bench: Bench) -> str:
    """Changes of every kind, each followed at once by a query through a server."""
    count, kinds = bench.size(24, 10_000), Counter[str]()

    def git(*arguments: str) -> None:
        identity = ("-c", "user.name=ctxe", "-c", "user.email=ctxe@example.invalid")
        subprocess.run(["git", *identity, *arguments], cwd=bench.root, check=True, capture_output=True)

    git("init", "-qb", "first")
    branches = {}
    for branch in ("one", "two"):
        git("checkout", "-qb", branch)
        branches[branch] = bench.edit("switched.py")
        git("add", "-A")
        git("commit", "-qm", branch)
    path, branch, queue = "edits/d/e/file.py", "two", Path("/proc/sys/fs/inotify/max_queued_events")
    name = bench.edit(path)
    bench.run("index")
    with Server(env=bench.env) as server:

        def expect(symbol: str, place: str) -> None:
            reply = server.call("semantic_search", workspace=str(bench.root), queries=[symbol])
            bench.shows(reply, symbol)
            assert {hit["path"] for hit in reply["results"] if hit["symbol"] == symbol} == {place}, reply

        for step in range(count):
            turns = ["in place", "new folder", "in place", "renamed folder", "replaced", "renamed file", "branch"]
            kind = "overflow" if step % 100 == 10 and queue.exists() else bench.rng.choice(turns)
            kinds[kind] += 1
            file = bench.root / path
            if kind == "branch":
                git("checkout", "-q", branch := "one" if branch == "two" else "two")
                expect(branches[branch], "switched.py")
                continue
            if kind == "new folder":
                shutil.rmtree(file.parent.parent)
                name = bench.edit(path := f"edits/d{step}/e/file.py")
            elif kind == "renamed folder":
                file.parent.parent.rename(bench.root / f"edits/d{step}")
                path = f"edits/d{step}/e/{file.name}"
            elif kind == "renamed file":
                path = file.rename(file.with_name(f"f{step}.py")).relative_to(bench.root).as_posix()
            elif kind == "replaced":
                name = bench.edit("draft.py")
                (bench.root / "draft.py").replace(file)
            else:
                for _ in range(int(queue.read_text()) if kind == "overflow" else 0):
                    os.utime(bench.root / "filler/m0.py")
                name = bench.edit(path)
            expect(name, path)
            if bench.rng.random() < 0.5:  # a folder is trusted only after a query has found it unchanged
                time.sleep(0.025)
                expect(name, path)
                expect(name, path)
    return f"{count} changes, each seen at once: {dict(kinds)}"


def unwatched(bench: Bench) -> str:
    """The same, on a system that is out of watches. It lowers the limit of a private namespace."""
    Path("/proc/sys/user/max_inotify_watches").write_text("12")
    return edits(bench)


def asks(bench: Bench) -> str:
    """Many different Asks at once, through one server that also answers searches."""
    count, cap = (3, 2) if bench.args.short else (20, 4)
    provider, at_work = Provider(), Counter[str]()
    provider.says(lambda request: time.sleep(1) or ANSWER)
    bench.with_model(provider)
    bench.env["CTXE_ASK_WORKERS"] = str(cap)
    bench.run("index")
    with Server(env=bench.env) as server:
        workspace, replies, waits = str(bench.root), dict[int, Json](), list[float]()
        wanted = {
            server.start_call("ask_context", workspace=workspace, query=f"{QUESTION} ({n})") for n in range(count)
        }
        while not wanted <= replies.keys():
            started, search = (
                time.monotonic(),
                server.start_call("semantic_search", workspace=workspace, queries=["cart"]),
            )
            for message in server.messages():
                replies[message["id"]] = message["result"]["structuredContent"]
                if message["id"] == search:
                    break
            assert replies[search]["results"]
            waits.append(time.monotonic() - started)
            saved = [json.loads(path.read_bytes()) for path in bench.home.glob("workspaces/*/records/*.json")]
            at_work |= Counter(record["status"] for record in saved)
            time.sleep(0.2)
    provider.close()
    finished = {replies[number]["record_id"] for number in wanted if replies[number]["status"] == "completed"}
    assert len(finished) == count and 0 < at_work["running"] <= cap and at_work["queued"], (finished, at_work)
    return (
        f"{count} records completed; at most {at_work['running']} running and {at_work['queued']} queued; "
        f"{len(waits)} searches meanwhile (median {1000 * median(waits):.0f} ms, longest {max(waits):.1f} s)"
    )


def disk(bench: Bench) -> str:
    """A state folder on a small disk of its own, first full and then read-only. It runs in a private namespace."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", bench.home], check=True)
    bench.env["TMPDIR"] = str(bench.home.parent)  # for the read-only state's stand-in
    bench.run("index")
    answer, refusals = bench.run("ask", QUESTION)["answer"], 0

    def refused_clearly() -> None:
        nonlocal refusals
        name = bench.edit("edits/one.py")
        for command in (("search", name), ("index", "--force"), ("ask", f"Where is {name}?")):
            done = bench.attempt(*command)
            assert "Traceback" not in done.stderr, done.stderr
            if done.returncode:
                assert json.loads(done.stdout)["error"]["code"] == "STORAGE" and "CTXE_HOME" in done.stderr, done.stderr
                refusals += 1
        assert bench.run("records", "get", 1)["answer"] == answer

    def recovers() -> None:
        name = bench.edit("edits/one.py")
        bench.shows(bench.run("search", name), name)

    for spare in (0,) if bench.args.short else (0, 4096, 20_000, 100_000, 300_000, 1_000_000):
        (ballast := bench.home / "ballast").write_bytes(bytes(psutil.disk_usage(str(bench.home)).free - spare))
        refused_clearly()
        ballast.unlink()
        recovers()
    subprocess.run(["git", "init", "-q"], cwd=bench.root, check=True)
    recovers()
    bench.run("daemon", "stop")  # a disk with a file open for writing cannot be made read-only
    until(lambda: subprocess.run(["mount", "-o", "remount,ro", bench.home], capture_output=True).returncode == 0)
    subprocess.run(["git", "add", "-A"], cwd=bench.root, check=True)
    assert bench.run("search", "cart")["results"], "a current index must answer from a read-only folder"
    recovers()
    when_full = refusals
    refused_clearly()
    assert when_full >= 3 and refusals == when_full + 1, "on a read-only disk, only `index` is refused"
    subprocess.run(["mount", "-o", "remount,rw", bench.home], check=True)
    recovers()
    return f"{refusals} clear refusals; the index and the record intact after each"


def limits(bench: Bench) -> str:
    """Files at and past every limit, indexed with 3 GB of address space a process."""
    import resource

    odd = {
        "huge.py": "x = 1\n" * 2_000_000,
        "largest.py": "".join(f"def f{n}(a):\n    return f{n // 2}(a)\n" for n in range(100_000)),
        "one_line.js": "var a=1;" * 400_000,
        "deep.py": "x = " + "[\n" * 100_000 + "]\n" * 100_000,
        "deep.ts": "function f() {\n" * 20_000 + "}\n" * 20_000,
        "chain.py": "x = (a\n" + ".b()\n" * 50_000 + ")\n",
        "broken.cpp": "template <class T> ( [ { <\n" * 50_000,
        "same.txt": "the same line\n" * 250_000,
        "/".join("d" * 200) + "/far.py": "def far_below(): ...\n",
    }
    for path, text in odd.items():
        bench.write(path, text)
    started = time.monotonic()
    subprocess.run(
        [*CTXE, "index", bench.root],
        env=bench.env,
        check=True,
        timeout=240,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30)),
    )
    seconds, skipped = time.monotonic() - started, bench.run("status")["skipped"]
    assert skipped == {"too_large": 1, "minified": 1}, skipped
    bench.shows(bench.run("search", "far_below"), "far_below")
    return f"{len(odd)} extreme files in {seconds:.0f} s; skipped and reported: {skipped}"


TRIALS = {trial.__name__: trial for trial in (crowd, kills, stops, edits, unwatched, asks, disk, limits)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=", ".join(TRIALS))
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--size", type=int, default=0, help="how many kills, stops or edits, or seconds of crowd")
    parser.add_argument("--daemon", choices=["on", "off"], default="on" if sys.platform == "linux" else "off")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    args = parser.parse_args()
    for name in args.trials or TRIALS:
        with tempfile.TemporaryDirectory() as scratch:
            if name == "stops" and args.daemon == "off":
                print("stops was not run: it needs the daemon")
                continue
            if name in ("disk", "unwatched") and not args.inside:
                again = [sys.executable, __file__, name, "--inside", scratch, "--size", str(args.size)]
                again += ["--daemon", args.daemon, "--seed", str(args.seed), *(["--short"] if args.short else [])]
                subprocess.run(["unshare", "--mount", "--map-root-user", *again], check=True)
                continue
            bench = Bench(Path(args.inside or scratch).resolve(), args)
            try:
                figures = TRIALS[name](bench)
                bench.check_tidy()
            finally:
                bench.attempt("daemon", "stop")
            print(f"{name} holds: {figures}", flush=True)


if __name__ == "__main__":
    main()

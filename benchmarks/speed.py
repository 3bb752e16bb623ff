"""Speed and memory, side by side with codegraph and ripgrep.

speed.py peers --codegraph PATH   ratios on a copy of django-repo, interleaved
speed.py scale FOLDER             growing shares of a large tree, each indexed with its graph
speed.py reuse                    a new worktree, touched files and a branch switch, against a cold index
speed.py review                   `ctxe drift`, and `ctxe check` of a ten-file change, against a cold index
speed.py release --before PATH    a hook, an Ask's start and a crowd of clients, against an earlier install
speed.py churn                    the index's size after 1,000 edits, against a fresh one
"""

import argparse
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from threading import Event, Lock, Thread

import psutil
from suite import Client, corpus

sys.path.append(str(Path(__file__).parent.parent / "tests"))

DJANGO_QUERIES = (
    "csrf token check",
    "QuerySet",
    "migration autodetector renamed fields",
    "password hashing",
    "get_object_or_404",
    "template inheritance blocks",
    "session expiry",
    "url resolver reverse lookup",
)
SCALE_QUERIES = ("page fault handling", "kmalloc", "tcp congestion window", "inode writeback", "spin_lock_irqsave")
QUIET = {
    "CODEGRAPH_TELEMETRY": "0",
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",  # so that its server ends with this script
    "CODEGRAPH_MCP_TOOLS": "search,explore",
}
Env = dict[str, str]
_markers = (f"zebra{a}{b}{c}" for a, b, c in itertools.product("bcdfghjklmnpqrtvwxz", repeat=3))


def run(command: Sequence[object], env: Env | None = None, cwd: Path | None = None) -> str:
    done = subprocess.run([*map(str, command)], env=env, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode > (command[0] == "rg"):
        raise SystemExit(f"{command} failed: {done.stderr.decode()[-2000:]}")
    return done.stdout.decode(errors="replace")


def timed(work: Callable[..., object], *arguments: object, shows: str = "", **options: object) -> float:
    started = time.perf_counter()
    result = work(*arguments, **options)
    seconds = time.perf_counter() - started
    if shows not in str(result):
        raise SystemExit(f"The search did not show the edit {shows}: {str(result)[:300]}")
    return seconds


@contextmanager
def memory_watched(env: Env, peaks: list[float]) -> Iterator[Env]:
    """Add to peaks the most MB that all processes with the given environment held at once, detached ones included."""
    mark, over, ours = os.urandom(8).hex(), Event(), dict[int, psutil.Process]()

    def watch() -> None:
        peak, looks = 0, Counter[int]()
        while not over.wait(0.05):
            resident = 0
            for pid in psutil.pids():
                looks[pid] += 1  # at the first look, a new process may still have its parent's environment
                with suppress(psutil.Error):
                    if looks[pid] <= 2 and (process := psutil.Process(pid)).environ().get("SPEED_TRIAL") == mark:
                        ours[pid] = process
                    resident += found.memory_info().rss if (found := ours.get(pid)) else 0
            peak = max(peak, resident)
        peaks.append(peak / 1e6)

    (watcher := Thread(target=watch)).start()
    try:
        yield env | {"SPEED_TRIAL": mark}
    finally:
        over.set()
        watcher.join()


def edit(file: Path) -> str:
    """Add a function with a new name, and return the name."""
    name, text = next(_markers), file.read_bytes()
    added = f"\n\ndef {name}():\n    return 1\n" if file.suffix == ".py" else f"\nint {name}(void) {{ return 1; }}\n"
    file.write_bytes(text + added.encode())
    return name


def ctxe_env(home: Path, vectors: bool = False) -> Env:
    return os.environ | {"CTXE_HOME": str(home), "CTXE_EMBEDDINGS": "default" if vectors else "off"}


def ripgrep(query: str, root: Path) -> str:
    return run(["rg", "--ignore-case", "--count", "--fixed-strings", query, root])


def search(client: Client, root: Path, query: str) -> object:
    return client.call("semantic_search", workspace=str(root), queries=[query])["results"]


def peers(args: argparse.Namespace, scratch: Path) -> None:
    root, their_root = (shutil.copytree(corpus("django-repo"), scratch / name) for name in ("ours", "theirs"))
    home, theirs = scratch / "home", os.environ | QUIET
    ours = ctxe_env(home, args.vectors)
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(1 if args.vectors else args.runs):  # the vector job of one run would slow the next
        shutil.rmtree(their_root / ".codegraph", ignore_errors=True)
        with memory_watched(theirs, times["Peak memory, MB"]["codegraph"]) as env:
            seconds = timed(run, [args.codegraph, "init", "--yes", their_root], env)
            for row, query in (("search", "query"), ("refs", "callers")):
                first = timed(run, [args.codegraph, query, "get_object_or_404"], env, their_root, shows=".py")
                times[f"From nothing to the first {row}, s"]["codegraph"].append(seconds + first)
        # ctxe's graph follows its index, so each first query has a cold start of its own, and no untimed pause.
        for row in ("search", "refs"):
            run([args.ctxe, "daemon", "stop"], ours)
            shutil.rmtree(home, ignore_errors=True)
            with memory_watched(ours, times["Peak memory, MB"]["ctxe"]) as env:
                seconds = timed(run, [args.ctxe, "index", root], env)
                seconds += timed(run, [args.ctxe, row, "get_object_or_404"], env, root, shows="django/shortcuts.py")
                times[f"From nothing to the first {row}, s"]["ctxe"].append(seconds)
                run([args.ctxe, "refs", "get_object_or_404"], env, root)  # the graph's job must not slow what follows
    if args.vectors:
        for cached in Path(args.vector_cache).glob("workspaces/django-repo-*/vectors") if args.vector_cache else ():
            shutil.copytree(cached, next(home.glob("workspaces/*")) / "vectors", dirs_exist_ok=True)
        print(f"The rest of the vectors took {timed(run, [args.ctxe, 'index', root, '--wait'], ours):.0f} s")

    def our_cli(query: str) -> str:
        return run([args.ctxe, "search", query, "--workspace", root], ours)

    def their_cli(query: str) -> str:
        return run([args.codegraph, "query", query, "--json"], theirs, their_root)

    def synced(then: Callable[[str], object], query: str) -> object:
        run([args.codegraph, "sync"], theirs, their_root)
        return then(query)

    def measure(row: str, name: str, *work: object, shows: str = "") -> None:
        times[row][name].append(1000 * timed(*work, shows=shows))  # type: ignore[arg-type]

    server = [args.codegraph, "serve", "--mcp", "--no-watch", "--path", str(their_root)]
    with Client([args.ctxe, "mcp"], ours) as our_server, Client(server, theirs) as their_server:

        def their_search(query: str) -> object:
            reply = their_server.request("tools/call", {"name": "codegraph_search", "arguments": {"query": query}})
            return [line for line in reply["content"][0]["text"].splitlines() if "function" in line or "class" in line]

        def their_explore(query: str) -> object:
            """Its default tool, which like semantic_search returns source. codegraph_search returns only names."""
            reply = their_server.request("tools/call", {"name": "codegraph_explore", "arguments": {"query": query}})
            return reply.get("isError") or reply["content"][0]["text"]

        search(our_server, root, "warm up"), their_search("warm up")
        time.sleep(5)  # codegraph's server catches up in the background after it starts
        for query in DJANGO_QUERIES * 4:
            measure("Warm MCP search, ms", "ctxe", search, our_server, root, query)
            measure("Warm MCP search, ms", "codegraph", their_explore, query, shows="django/")
            measure("Warm MCP search, ms", "ripgrep", ripgrep, query, root)
            measure("The same, against its name lookup, ms", "ctxe", search, our_server, root, query)
            measure("The same, against its name lookup, ms", "codegraph", their_search, query)
        for query in DJANGO_QUERIES * 2:
            measure("CLI search, ms", "ctxe", our_cli, query)
            measure("CLI search, ms", "codegraph", their_cli, query)
        for file in sorted(root.glob("django/db/models/*.py"))[: args.edits]:
            twin = their_root / file.relative_to(root)
            measure("Edit to MCP search, ms", "ctxe", search, our_server, root, name := edit(file), shows=name)
            measure("Edit to MCP search, ms", "codegraph", synced, their_search, name := edit(twin), shows=name)
            measure("Edit to CLI search, ms", "ctxe", our_cli, name := edit(file), shows=name)
            measure("Edit to CLI search, ms", "codegraph", synced, their_cli, name := edit(twin), shows=name)
    print("| Median | ctxe | codegraph | ratio | ripgrep | ratio |\n| --- | --- | --- | --- | --- | --- |")
    for row, by_tool in times.items():
        own = median(by_tool["ctxe"])
        cells = [
            f"{median(by_tool[name]):.1f} | {own / median(by_tool[name]):.2f}" if by_tool[name] else "|"
            for name in ("codegraph", "ripgrep")
        ]
        print(f"| {row} | {own:.1f} | {' | '.join(cells)} |")


def shares(source: Path, target: Path, steps: Sequence[float]) -> Iterator[None]:
    """Grow target through a seeded sample of source's files, pausing at each share of them."""
    files = sorted(path for path in source.rglob("*") if path.is_file() and not path.is_symlink())
    random.Random(0).shuffle(files)
    for before, share in itertools.pairwise([0, *steps]):
        for file in files[int(before * len(files)) : int(share * len(files))]:
            (copy := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        yield


def scale(args: argparse.Namespace, scratch: Path) -> None:
    root, env, peaks = scratch / "tree", ctxe_env(scratch / "home"), list[float]()
    columns = "Index, s | For a million lines | Memory, MB | Warm search, ms | ripgrep, ms | Edit to search, ms"
    print(f"| Lines | Files | {columns} |\n" + "| --- " * 8 + "|")
    for _ in shares(Path(args.folder), root, args.shares):
        run([args.ctxe, "daemon", "stop"], env)
        shutil.rmtree(scratch / "home", ignore_errors=True)
        with memory_watched(env, peaks) as watched:
            seconds = timed(run, [args.ctxe, "index", root, "--wait"], watched)
        status = json.loads(run([args.ctxe, "status", root, "--json"], env))
        with Client([args.ctxe, "mcp"], env) as client:
            search(client, root, "warm up")
            pairs = [(timed(search, client, root, it), timed(ripgrep, it, root)) for it in SCALE_QUERIES * 3]
            edited = sorted(root.rglob("*.c"))[:500:100]
            edits = [timed(search, client, root, name := edit(file), shows=name) for file in edited]
        waits = " | ".join(f"{1000 * median(column):.0f}" for column in (*zip(*pairs, strict=True), edits))
        cold = f"{seconds:.1f} | {seconds / status['lines'] * 1e6:.1f} | {peaks[-1]:.0f}"
        print(f"| {status['lines']:,} | {status['indexed_files']:,} | {cold} | {waits} |", flush=True)


def churn(args: argparse.Namespace, scratch: Path) -> None:
    root, env, rng = (
        shutil.copytree(corpus("django-repo"), scratch / "tree"),
        ctxe_env(scratch / "home"),
        random.Random(0),
    )
    files, peak = sorted(root.glob("django/**/*.py")), 0
    run([args.ctxe, "index", root, "--wait"], env)
    index = next((scratch / "home").glob("workspaces/*/index-*.duckdb"))
    with Client([args.ctxe, "mcp", "--tools", "navigate"], env) as client:
        for number in range(1000):
            timed(search, client, root, name := edit(rng.choice(files)), shows=name)
            if number % 10 == 9:  # so that the graph is rewritten too
                client.call("find_references", workspace=str(root), symbol=name)
            peak = max(peak, size := index.stat().st_size)
    run([args.ctxe, "index", root, "--force", "--wait"], env)
    fresh = index.stat().st_size
    print(f"fresh {fresh / 1e6:.0f} MB; after 1,000 edits {size / fresh:.2f} x; at its largest {peak / fresh:.2f} x")


def git(root: Path, *arguments: object) -> None:
    run(["git", "-c", "user.name=ctxe", "-c", "user.email=ctxe@example.invalid", *arguments], cwd=root)


def committed_django(folder: Path) -> Path:
    root = shutil.copytree(corpus("django-repo"), folder)
    for step in (("init", "-qb", "main"), ("add", "-A"), ("commit", "-qm", "Start")):
        git(root, *step)
    return root


def reuse(args: argparse.Namespace, scratch: Path) -> None:
    root, env = committed_django(scratch / "tree"), ctxe_env(scratch / "home")
    cold = timed(run, [args.ctxe, "index", root, "--wait"], env)
    print(f"| First graph query | Seconds | Against a cold index ({cold:.1f} s) |\n| --- | --- | --- |")

    def query(row: str, where: Path) -> None:
        command = [args.ctxe, "refs", "get_object_or_404", "--workspace", where]
        seconds = timed(run, command, env, shows="django/shortcuts.py")
        print(f"| {row} | {seconds:.2f} | {seconds / cold:.2f} |", flush=True)

    query("After indexing", root)
    git(root, "worktree", "add", "-q", "--detach", scratch / "worktree")
    query("In a new worktree", scratch / "worktree")
    for file in root.rglob("*"):
        if ".git" not in file.parts:
            os.utime(file)
    query("After touching every file", root)
    git(root, "checkout", "-qb", "other")
    for file in sorted(root.glob("django/contrib/**/*.py"))[:200]:
        edit(file)
    git(root, "commit", "-qam", "Change")
    query("On a branch that changes 200 files", root)
    git(root, "checkout", "-q", "main")
    query("Back on the first branch", root)


def review(args: argparse.Namespace, scratch: Path) -> None:
    root, env = committed_django(scratch / "tree"), ctxe_env(scratch / "home")
    cold = timed(run, [args.ctxe, "index", root, "--wait"], env)
    print(f"| Command | First, s | Then, s | Against a cold index ({cold:.1f} s) |\n| --- | --- | --- | --- |")

    def measure(command: str) -> None:
        def attempt() -> None:  # a finding is no failure
            assert subprocess.run([args.ctxe, command], env=env, cwd=root, capture_output=True).stdout

        first, *later = (timed(attempt) for _ in range(4))
        print(f"| {command} | {first:.2f} | {median(later):.2f} | {first / cold:.2f}, {median(later) / cold:.2f} |")

    measure("drift")
    for file in sorted(root.glob("django/db/models/*.py"))[2:12]:
        edit(file)
    run([args.ctxe, "refs", "get_object_or_404"], env, root)
    measure("check")


def release(args: argparse.Namespace, scratch: Path) -> None:
    installs, figures = {"before": args.before, "now": args.ctxe}, defaultdict[str, dict[str, float]](dict)
    roots = {name: shutil.copytree(corpus("django-repo"), scratch / name) for name in installs}
    envs = {name: ctxe_env(scratch / f"home-{name}") for name in installs}
    for name, program in installs.items():
        figures["Cold index, s"][name] = timed(run, [program, "index", roots[name], "--wait"], envs[name])
    hooks = defaultdict[str, list[float]](list)
    for turn, name in itertools.product(range(15), installs):
        hooks[name].append(timed(search_hook, installs[name], roots[name], envs[name], turn, shows="shortcuts.py"))
    for name, program in installs.items():
        figures["A hook that needs the index, ms"][name] = 1000 * median(hooks[name])
        first, *later = ask_starts(program, roots[name], envs[name])
        figures["The first Ask, to its first model request, ms"][name] = 1000 * first
        figures["Later Asks, likewise, ms"][name] = 1000 * median(later)
        waits, megabytes = crowd(program, roots[name], envs[name], args.clients)
        figures[f"{args.clients} clients: median wait, ms"][name] = 1000 * median(waits)
        figures[f"{args.clients} clients: longest wait, ms"][name] = 1000 * max(waits)
        figures[f"{args.clients} clients: memory for each, MB"][name] = megabytes / args.clients
    print("| Measure | Before | Now | Ratio |\n| --- | --- | --- | --- |")
    for row, by in figures.items():
        print(f"| {row} | {by['before']:.1f} | {by['now']:.1f} | {by['now'] / by['before']:.2f} |")


def search_hook(program: str, root: Path, env: Env, session: int) -> str:
    """The hook after a grep that did not show the definition."""
    call = {"tool_name": "Grep", "tool_input": {"pattern": "get_object_or_404"}, "tool_response": "no such line"}
    payload = {"hook_event_name": "PostToolUse", "session_id": str(session), "cwd": str(root), **call}
    return subprocess.run([program, "hook"], env=env, input=json.dumps(payload), capture_output=True, text=True).stdout


def ask_starts(program: str, root: Path, env: Env) -> list[float]:
    """For four Asks in turn over MCP, the seconds from the call to the first request that a scripted model gets."""
    from scripted import KEY, Provider

    provider, arrivals, starts = Provider(), list[float](), []
    provider.says(lambda request: arrivals.append(time.perf_counter()) or "This is not known. [open]")
    model = {"CTXE_MODEL": "openai/gpt-4o", "CTXE_API_BASE": provider.url, "CTXE_API_KEY": KEY}
    with Client([program, "mcp"], env | model) as client:
        search(client, root, "warm up")
        for topic in DJANGO_QUERIES[:4]:
            arrivals.clear()
            called = time.perf_counter()
            client.call("ask_context", workspace=str(root), query=f"How does {topic} work?")
            starts.append(arrivals[0] - called)
            time.sleep(0.5)
    provider.close()
    for standby in Path(env["CTXE_HOME"]).glob("daemon/*.ask"):
        standby.unlink()  # so that it exits, and is not counted among the crowd
    return starts


def crowd(program: str, root: Path, env: Env, clients: int, seconds: float = 25) -> tuple[list[float], float]:
    """Each client searches about every two seconds, and one time in five for its own edit, made just before.

    Gives the waits, and the resident MB of all of ctxe's processes at the end, the daemon's included.
    """
    files, naming = sorted(root.glob("django/contrib/**/views.py")) + sorted(root.glob("django/utils/*.py")), Lock()

    def work(number: int, client: Client) -> list[float]:
        rng, waits, until = random.Random(number), [], time.monotonic() + seconds
        while time.monotonic() < until:
            time.sleep(rng.uniform(0, 4))
            with naming:
                name = edit(files[number % len(files)]) if rng.random() < 0.2 else ""
            waits.append(timed(search, client, root, name or rng.choice(DJANGO_QUERIES), shows=name))
        return waits

    with ExitStack() as stack, ThreadPoolExecutor(clients) as pool:
        servers = [stack.enter_context(it) for it in pool.map(lambda _: Client([program, "mcp"], env), range(clients))]
        for server in servers:
            search(server, root, "warm up")
        waits = [wait for each in pool.map(work, range(clients), servers) for wait in each]
        resident = 0
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("CTXE_HOME") == env["CTXE_HOME"]:
                    resident += process.memory_info().rss
    return waits, resident / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    trials = {trial.__name__: trial for trial in (peers, scale, reuse, review, release, churn)}
    parser.add_argument("trial", choices=trials)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--ctxe", default="ctxe")
    parser.add_argument("--before", help="the ctxe command of an earlier install")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--runs", type=int, default=3, help="how many cold indexes peers times")
    parser.add_argument("--edits", type=int, default=5, help="how many edits peers times")
    parser.add_argument("--codegraph", default="codegraph")
    parser.add_argument("--vectors", action="store_true", help="query with complete vectors")
    parser.add_argument("--vector-cache", help="a CTXE_HOME that has django-repo's vectors, to save filling them")
    parser.add_argument("--shares", type=float, nargs="+", default=(0.1, 0.3, 1), help="of the files, for scale")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            trials[args.trial](args, Path(scratch).resolve())
        finally:
            for daemons in Path(scratch).glob("home*/daemon"):
                run([args.ctxe, "daemon", "stop"], ctxe_env(daemons.parent))


if __name__ == "__main__":
    main()

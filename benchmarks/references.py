"""Check find_references against a compiler: precision and recall over a seeded sample of each language's symbols.

    python benchmarks/references.py --tools DIR [--seed N] [--misses] [LANGUAGE | CORPUS | LANGUAGE=FOLDER ...]

DIR holds the oracles. Their answers are kept there, so only the first run is slow.

    npm install --prefix DIR typescript@5 @types/node@20 pyright intelephense
    python -m venv DIR/venv && DIR/venv/bin/pip install jedi pytest werkzeug jinja2 click itsdangerous blinker
    micromamba create -y -p DIR/go -c conda-forge go-nocgo
    for each in dotnet-sdk kotlin dart-sdk elixir; do micromamba create -y -p DIR/$each -c conda-forge $each; done
    echo 3.12.1 > DIR/dart-sdk/version    # its server needs this file, which the package lacks
    apt-get install golang-github-gin-gonic-gin-dev golang-github-spf13-cobra-dev golang-github-stretchr-testify-dev
    apt-get install default-jdk-headless clangd rust-web-analyzer rust-web-src
    apt-get install swiftlang swiftlang-dev    # on Debian 13
    micromamba create -y -p DIR/scala3 -c conda-forge --no-deps scala3=3.4.2

TypeScript, Python and Go use the suite's corpora. The copies of trpc and zod get a tsconfig.json that maps the
package's own name. The other figures in docs/graph.md are for these folders:

    java     google/gson at 9835b6f, gson/src/main (javac 17)
    csharp   serilog/serilog at 60935b4, src/Serilog (.NET 10)
    rust     BurntSushi/ripgrep at 3fce3b5, the library crates, without dependencies (rust-analyzer 1.85)
    kotlin   ajalt/clikt at fa2e48c, clikt/src/commonMain (kotlinc 2.3)
    php      the suite's monolog
    dart     dart-lang/core at 25926e8: args, characters, convert, crypto, fixnum, logging, path (Dart 3.12)
    elixir   absinthe-graphql/absinthe at d4c66fa, lib and priv, with nimble_parsec's lib and README (Elixir 1.19)
    swift    scinfu/SwiftSoup at ead5613, Sources, in a folder named SwiftSoup (Swift 6.0.3)
    scala    scala/scala3 at 3.4.2, scaladoc/src (Scala 3.4.2)
    cpp      google/leveldb at 78a352f, without tests (clangd 14)

references_labelled.py has Ruby and shell.

The sample is drawn from the symbols that the oracle finds at the top of a file, or as members of a type there.
A reference is a symbol and a line. The oracles know only the member that a name statically means, and no strings, so
references through a base type or a wire are left out, and those in strings count only where the oracle has them too.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from references_oracles import compilers, servers
from suite import corpus

from ctxe.config import load_settings
from ctxe.graph.rows import WIRE_KINDS
from ctxe.indexing.update import update_index
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import CtxeError
from ctxe.tools.invoke import as_json, invoke
from ctxe.tools.table import tool

ORACLES = Path(__file__).parent / "references_oracles"
CORPORA = {"typescript": ["trpc", "zod"], "python": ["flask-repo", "pytest-repo"], "go": ["cobra", "gin"]}
# These corpora are the src/ of a package and import it by name, which neither side can follow without a manifest.
OWN_NAMES = {"trpc": "@trpc/server", "zod": "zod"}


def prepared(name: str, scratch: Path) -> Path:
    root = Path(shutil.copytree(name if Path(name).is_dir() else corpus(name), scratch / Path(name).name))
    if own := OWN_NAMES.get(name):
        paths = {own: ["./index.ts"], f"{own}/*": ["./*"]}
        (root / "tsconfig.json").write_text(json.dumps({"compilerOptions": {"paths": paths}}))
    return root


def oracle(language: str, root: Path, tools: Path) -> dict:
    kept = tools / "answers" / f"{root.name}.json"
    kept.parent.mkdir(exist_ok=True)
    if not kept.exists() and language in ("java", "csharp", "kotlin", "elixir", "swift", "scala", *servers.ENDINGS):
        kept.write_text((servers if language in servers.ENDINGS else compilers).answer(language, root, tools))
    if not kept.exists():
        if (root / "go.mod").exists():
            command = [tools / "go/bin/go", "run", ORACLES / "gotypes.go", "--", root]
        elif (root / "tsconfig.json").exists():
            command = ["node", ORACLES / "typescript.js", root]
        else:
            server = tools / "node_modules/.bin/pyright-langserver"
            command = [tools / "venv/bin/python", ORACLES / "python.py", root, server]
        settings = {"NODE_PATH": str(tools / "node_modules"), "GO111MODULE": "off", "GOPATH": "/usr/share/gocode"}
        answer = subprocess.run(command, env={**os.environ, **settings}, stdout=subprocess.PIPE, check=True).stdout
        kept.write_bytes(answer)
    return json.loads(kept.read_text())


def ask(root: Path, written: str) -> tuple[str, list[dict]]:
    found, offset = [], 0
    while offset is not None:
        arguments = {"workspace": str(root), "symbol": written, "limit": 500, "offset": offset}
        reply = as_json(invoke(tool("find_references"), arguments))
        found += reply["references"]
        offset = reply["next_offset"]
    return reply["definition"]["symbol"].rpartition(".")[2], found


def references(root: Path, symbol: dict) -> list[dict]:
    """A type and a value of one name are one symbol to TypeScript, so each declaration is asked about."""
    found = []
    for path, line in symbol["declared"][: 1 if symbol["kind"] in ("field", "method") else None]:
        for written in (f"{path}:{line}", f"{path}:{symbol['name']}"):  # the line may define several names
            try:
                name, listed = ask(root, written)
            except CtxeError:  # a symbol that ctxe does not know has no references, and all of them are missed
                continue
            if name == symbol["name"]:
                found += listed
                break
    return [each for each in found if not each.get("via_base") and each["kind"] not in (*WIRE_KINDS, "key")]


def score(root: Path, files: set[str], symbol: dict, misses: bool) -> Counter:
    declared = {tuple(place) for place in symbol["declared"]}
    truth = {tuple(place) for place in symbol["uses"]} - declared
    sure, likely = set(), set()
    for each in references(root, symbol):
        place = (each["path"], each["line"])
        if each["path"] in files and place not in declared and (each["kind"] != "string" or place in truth):
            if each["confidence"] in ("exact", "high"):
                sure.add(place)
            elif each["confidence"] == "likely":
                likely.add(place)
    unjudged = (sure - truth) & {tuple(place) for place in symbol.get("unresolved", ())}
    for label, places in (("wrong", sure - truth - unjudged), ("missed", truth - sure)) if misses else ():
        for path, line in sorted(places)[:2]:
            text = (root / path).read_text("utf-8").split("\n")[line - 1].strip()[:110]
            print(f"  {label} x{len(places)} {symbol['name']} {min(declared)} at {path}:{line}  {text}")
    counts = Counter(symbols=1, truth=len(truth), sure=len(sure), judged=len(sure - unjudged))
    return counts + Counter(right=len(sure & truth), wide=len((sure | likely) & truth))


def row(label: str, total: Counter) -> str:
    shares = [(total["right"], total["sure"]), (total["right"], total["truth"]), (total["wide"], total["truth"])]
    shares.append((total["right"], total["judged"]))
    cells = [f"{part / whole:.1%}" if whole else "-" for part, whole in shares]
    return f"| {label} | {total['symbols']} | {total['truth']} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", default=list(CORPORA), help="languages, or other corpora of the suite")
    parser.add_argument("--tools", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", type=int, default=400)
    parser.add_argument("--kinds", action="store_true", help="a row for each kind of symbol too")
    parser.add_argument("--misses", action="store_true", help="show wrong and missed references")
    options = parser.parse_args()
    print("| Sample | Symbols | References | Precision | Recall | With `likely` | Precision where judged |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CTXE_HOME=f"{scratch}/home", CTXE_EMBEDDINGS="off")
        for group in options.groups:
            population = []
            language, _, folder = group.partition("=")
            for name in [folder] if folder else CORPORA.get(group, [group]):
                root = prepared(name, Path(scratch).resolve())
                truth = oracle(language, root, options.tools.resolve())
                update_index(Workspace(root), load_settings(root))
                files = set(truth["files"])
                population += [(root, files, symbol) for symbol in truth["symbols"]]
            totals: dict[str, Counter] = {}
            for root, files, symbol in random.Random(options.seed).sample(
                population, min(options.sample, len(population))
            ):
                totals.setdefault(symbol["kind"], Counter()).update(score(root, files, symbol, options.misses))
            label = f"{language}: {Path(folder).name}" if folder else group
            print(row(label, sum(totals.values(), Counter())), flush=True)
            for kind in sorted(totals) if options.kinds else ():
                print(row(f"{label}: {kind}", totals[kind]))


if __name__ == "__main__":
    main()

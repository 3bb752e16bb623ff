"""The graph is kept current file by file, and ends up as a fresh one would."""

import random
import re

import pytest
from graph_fixtures import CASES, WIRING_CASES, Workbench, snapshot, without_claims

from ctxe.graph import update
from ctxe.languages.parts import rules_for
from ctxe.store import graph_writes

ALL_CASES = CASES | WIRING_CASES
LANGUAGES = sorted({case.partition(":")[0] for case in ALL_CASES})


def edit(chance, texts, originals):
    """One change to the files, as the indexer would store it. Many leave code that does not parse."""
    path = chance.choice(sorted(texts))
    lines = texts[path].split("\n")
    kind = chance.choice(["delete", "move", "restore", "restore", "drop", "repeat", "rename", "rename", "swap"])
    if kind == "delete" and len(texts) > 2:
        return {path: None}
    if kind == "move":
        folder = chance.choice(sorted(originals)).rpartition("/")[0]
        moved = f"{folder}/{path.rpartition('/')[2]}".lstrip("/")
        return {path: None, moved: texts[path]}
    if kind == "restore":
        lost = [each for each in sorted(originals) if texts.get(each) != originals[each]] or [min(originals)]
        return {(path := chance.choice(lost)): originals[path]}
    if kind in ("drop", "repeat"):
        at = chance.randrange(len(lines))
        lines[at : at + 1] = [] if kind == "drop" else [lines[at]] * 2
        return {path: "\n".join(lines)}
    words = re.findall(r"[A-Za-z]{3,}", texts[path]) or ["word"]
    other = "Renamed" if kind == "rename" else chance.choice(words)
    return {path: re.sub(rf"\b{chance.choice(words)}\b", other, texts[path], count=chance.randint(0, 1))}


def exercise(language, seed, rounds):
    chance = random.Random(seed)
    cases = [files for case, files in ALL_CASES.items() if case.startswith(f"{language}:")]
    # The first case stays at the root, where its manifest is. The rest are namesakes for it to be confused by.
    originals = {
        f"{f'part{number}/' if number else ''}{path}": text
        for number, files in enumerate(cases)
        for path, text in without_claims(files).items()
    }
    bench = Workbench(originals)
    for _ in range(rounds):
        for _ in range(chance.randint(1, 3)):
            bench.store(edit(chance, bench.texts, originals))
        bench.bind()
        assert bench.snapshot() == Workbench(dict(sorted(bench.texts.items(), reverse=True))).snapshot()


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_series_of_edits_leaves_the_graph_as_a_fresh_one(language):
    exercise(language, seed=7, rounds=10)


@pytest.fixture
def bench():
    return Workbench(
        {
            "cart.py": "class Cart:\n    def total(self):\n        print(1)\n    def clear(self): ...\n",
            "adds.py": "from cart import Cart\nCart().total()\n",
            "clears.py": "from cart import Cart\nCart().clear()\n",
            "guesses.py": "def run(thing):\n    thing.refund()\n",
            "waits.py": "from later import step\nstep()\n",
        }
    )


@pytest.mark.parametrize(
    ("old", "new", "rebound"),
    [
        ("print(1)", "print(2)\n        len([])", set()),
        ("class Cart", "def first(): ...\n\nclass Cart", set()),
        ("def total", "def sum", {"adds.py"}),
        ("    def clear", "    def refund(self): ...\n    def clear", {"guesses.py"}),
    ],
)
def test_an_edit_rebinds_only_the_files_that_looked_at_what_changed(bench, old, new, rebound):
    bench.store({"cart.py": bench.texts["cart.py"].replace(old, new)})
    assert bench.bind() == {"cart.py", *rebound}
    assert bench.snapshot() == Workbench(bench.texts).snapshot()


def test_a_new_file_repairs_the_imports_that_failed(bench):
    bench.store({"later.py": "def step(): ...\n"})
    assert bench.bind() == {"later.py", "waits.py"}
    assert {each.confidence for each in bench.graph.references_in("waits.py")} == {"exact"}


def test_bindings_that_an_edit_has_overtaken_are_not_stored(bench):
    bench.store({"adds.py": "from cart import Cart\nCart().clear()\n"})
    overtaken = update.rebind(bench.db, bench.files, rules_for)
    bench.store({"cart.py": "class Cart: ...\n"})
    update.store_bindings(bench.db, overtaken)
    assert update.pending(bench.db)
    bench.bind()
    assert not update.pending(bench.db)
    assert bench.snapshot() == Workbench(bench.texts).snapshot()


def test_a_query_sees_an_edit_on_disk(repo):
    made = repo({"a.py": "def old(): ...\n", "b.py": "from a import new\nnew()\n"})
    made.write("a.py", "def new(): ...\n")
    with made.open(graph=True) as index:
        [symbol] = index.graph.named("new")
        assert [each.kind for each in index.graph.references_to([symbol.id])[symbol.id]] == ["import", "call"]


def test_a_new_file_does_not_inherit_the_uses_of_one_that_has_gone(repo):
    made = repo({"main.py": "from billing import charge\ncharge()\n"})
    made.write("billing.py", "def charge(): ...\n")
    assert made.call("find_references", symbol="charge")["references"]
    made.delete("billing.py")
    made.call("semantic_search", queries=["charge"])
    made.write("payments.py", "def charge(): ...\n")
    with made.open(graph=True) as index:
        assert {each.confidence for each in index.graph.references_in("main.py")} == {"external"}


def test_files_that_come_and_go_between_searches_leave_the_graph_as_a_fresh_one(repo):
    """Through the real indexer, which chooses the ids. A search updates the index, but leaves binding for later."""
    chance, modules = random.Random(3), ["billing", "payments", "refunds"]
    texts = {f"uses_{each}.py": f"from {each} import charge\ncharge()\n" for each in modules}
    made = repo(texts)
    for _ in range(12):
        for _ in range(2):
            path = chance.choice(modules) + ".py"
            if texts.pop(path, None):
                made.delete(path)
            else:
                texts[path] = "def charge(): ...\n"
                made.write(path, texts[path])
            with made.open():
                pass
        with made.open(graph=True) as index:
            assert snapshot(index.graph, index.files) == Workbench(texts).snapshot()


def barrel(size, language="ts"):
    if language == "py":
        files = {f"kit/m{n}.py": f"def make{n}(): ..." for n in range(size)}
        files |= {f"use{n}.py": f"from kit import make{n}\nmake{n}()" for n in range(size)}
        return files | {"kit/__init__.py": "".join(f"from .m{n} import *\n" for n in range(size))}
    files = {f"kit/m{n}/code.ts": f"export function make{n}() {{}}" for n in range(size)}
    files |= {f"kit/m{n}/index.ts": "export * from './code';" for n in range(size)}
    files |= {f"use{n}.ts": f"import {{ make{n} }} from './kit';\nmake{n}();" for n in range(size)}
    return files | {"kit/index.ts": "".join(f"export * from './m{n}';\n" for n in range(size))}


@pytest.mark.parametrize("language", ["ts", "py"])
def test_the_work_on_a_barrel_grows_in_step_with_its_size(language):
    def looks(size):
        bench = Workbench(barrel(size, language))
        assert {each.confidence for each in bench.graph.references_in(bench.files)} == {"exact"}
        return sum(map(len, graph_writes.consulted(bench.db).values()))

    assert looks(80) < 4.4 * looks(20)


@pytest.mark.parametrize(
    ("edits", "rebound"),
    [
        ({"kit/m3/code.ts": "export function make3() {}\nexport const make9 = 1;"}, {"use9.ts"}),
        ({"kit/m3/code.ts": "export function other() {}"}, {"use3.ts"}),
        ({"kit/m3/index.ts": "export * from '../m9/code';"}, None),
        ({"kit/m3/code.ts": "module.exports = { make9() {} };"}, None),
        ({"kit/m3/index.ts": None}, None),
        ({"kit/m3.ts": "export function make9() {}"}, None),
    ],
)
def test_an_edit_behind_a_barrel_reaches_those_who_use_it(edits, rebound):
    bench = Workbench(barrel(14))
    bench.store(edits)
    bound = bench.bind()
    assert bench.snapshot() == Workbench(bench.texts).snapshot()
    assert rebound is None or bound == {*edits, *rebound}

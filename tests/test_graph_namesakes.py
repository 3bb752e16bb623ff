"""Many types of one name cost no more than many types, and no limit of the binder hides a use."""

import random

import pytest
from graph_fixtures import Workbench
from namesakes import SHAPES, files_of
from test_graph_updates import edit

from ctxe.graph import owners
from ctxe.graph.project import StoredProject
from ctxe.languages.c import binding as c
from ctxe.languages.go import binding as go

SHARING = ["rust", "rust modules", "cpp", "csharp", "dart", "swift", "lua"]


@pytest.mark.parametrize("language", SHAPES)
def test_the_work_of_binding_grows_with_the_packages(language, monkeypatch):
    loaded, unit = [], StoredProject.unit
    monkeypatch.setattr(StoredProject, "unit", lambda project, file: loaded.append(file) or unit(project, file))

    def work(packages):
        loaded.clear()
        bench = Workbench(files_of(language, packages))
        steps = [each for each in bench.graph.references_named("step", "Step") if each.kind == "call"]
        targets = bench.graph.symbols({each.target for each in steps})
        assert len(steps) == packages
        for each in steps:
            assert targets[each.target].path.rpartition("/")[0] == each.path.rpartition("/")[0]
        return len(loaded)

    assert work(60) < 4.5 * work(15)


@pytest.mark.parametrize("language", ["go", "c", *SHARING])
def test_shared_work_gives_the_same_graph_and_stays_current(language, monkeypatch):
    originals, chance = files_of(language, 3), random.Random(7)
    limits = [(owners, "FEW"), (go, "_COMMON"), (c, "_FEW_NAMESAKES")]

    def sharing(patch):
        for module, name in limits:
            patch.setattr(module, name, 0)

    with monkeypatch.context() as patch:
        sharing(patch)
        bench = Workbench(originals)
    for _ in range(8):
        with monkeypatch.context() as patch:
            sharing(patch)
            bench.store(edit(chance, bench.texts, originals))
            bench.bind()
        assert bench.snapshot() == Workbench(bench.texts).snapshot()


def test_a_member_follows_its_type_when_only_an_import_elsewhere_changes(monkeypatch):
    monkeypatch.setattr(owners, "FEW", 0)
    bench = Workbench(
        {
            "src/lib.rs": "mod a; mod b; mod door; mod steps; mod user;\n",
            "src/a.rs": "pub struct Scanner;\n",
            "src/b.rs": "pub struct Scanner;\n",
            "src/door.rs": "pub use crate::a::Scanner;\n",
            "src/steps.rs": "use crate::door::Scanner;\nimpl Scanner { pub fn step(&self) {} }\n",
            "src/user.rs": "fn run(s: crate::b::Scanner) { s.step(); }\n",
        }
    )
    bench.store({"src/door.rs": "pub use crate::b::Scanner;\n"})
    bench.bind()
    assert [each.confidence for each in bench.graph.references_named("step")] == ["high"]


def test_a_go_interface_lists_its_implementers_however_many(repo):
    types = "".join(f"type T{n} struct{{}}\nfunc (T{n}) Scan() {{}}\n" for n in range(2100))
    made = repo(
        {
            "go.mod": "module m\n",
            "a.go": "package m\ntype Detector interface { Scan() }\n",
            "b.go": f"package m\n{types}",
        }
    )
    assert made.call("inspect_symbol", symbols=["Detector"])["symbols"]["a.go:Detector"]["totals"]["subtypes"] == 2100


def test_a_python_protocol_lists_its_implementers_however_many():
    classes = "".join(f"class T{n}:\n    def scan(self): ...\n" for n in range(2100))
    graph = Workbench({"api.py": SHAPES["python"][0]["api.py"], "all.py": classes}).graph
    assert len(graph.below([graph.named("Detector")[0].id])) == 2100


def test_a_c_function_is_bound_among_hundreds_of_namesakes():
    calls = [each for each in Workbench(files_of("c", 210)).graph.references_named("step") if each.kind == "call"]
    assert [each.confidence for each in calls] == ["high"] * 210


def test_a_member_of_a_very_wide_union_is_not_said_to_be_unused(repo):
    classes = "".join(f"class N{n} {{ visit() {{}} }}\n" for n in range(80))
    union = " | ".join(f"N{n}" for n in range(80))
    made = repo({"a.ts": f"{classes}function walk(node: {union}) {{ node.visit(); }}\n"})
    for name in ("N0", "N79"):
        assert "a.ts:81" in made.text("find_references", symbol=f"{name}.visit").replace("a.ts\n  81", "a.ts:81")


def test_a_withdrawn_export_is_followed_through_any_number_of_barrels(repo):
    files = {f"p{n}/index.ts": f"export * from '../p{n + 1}';\n" for n in range(6)}
    files |= {"p6/index.ts": "export { pay } from './pay';\n", "p6/pay.ts": "export function pay() {}\n"}
    made = repo(files | {"use.ts": "import { pay } from './p0';\n"}, git=True)
    made.write("p6/index.ts", "export {};\n")
    assert [each["path"] for each in made.call("check_changes")["problems"]] == ["use.ts"]

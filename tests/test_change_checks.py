"""check_changes and change_impact."""

import pytest

from ctxe.analysis.runners import commands_for
from ctxe.system.errors import CtxeError, InvalidParams

STORE = (
    "class Store:\n    def __init__(self, url):\n        pass\n\n    def find(self, key, strict):\n        return key\n"
)
HELPER = "\n\ndef connect():\n    return Store('u')\n"
FILES = {
    "store.py": STORE + HELPER,
    "views.py": """
        from store import Store, connect


        class Mirror(Store):
            pass


        class Cached(Store):
            def find(self, key, strict):
                return Store.find(self, key, strict)


        def show(store: Store):
            return store.find(1, True)


        def page():
            return show(connect()), "text".find("t")
        """,
    "tests/test_views.py": "from views import show\n\n\ndef test_show():\n    show(None)\n",
    "settings.json": '{"a": 1}\n',
}


@pytest.fixture
def project(repo):
    return repo(FILES, git=True)


def problems(project, **arguments):
    found = project.call("check_changes", **arguments)["problems"]
    return [(each["kind"], each["path"], each["line"]) for each in found if each["certain"]]


def test_a_harmless_edit_names_callers_heirs_and_tests(project):
    assert project.call("check_changes")["totals"]["files"] == 0
    project.write("store.py", STORE.replace("strict)", "strict, cache=None)") + HELPER)
    reply = project.call("check_changes")
    assert reply["problems"] == []
    assert [caller["line"] for caller in reply["untouched_callers"]] == [10, 14]
    assert [place["symbol"] for place in reply["subclasses"] + reply["overrides"]] == ["Mirror", "Cached.find"]
    assert reply["test_commands"] == ["pytest tests/test_views.py"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("key, strict", "key", [("arguments", "views.py", 10), ("arguments", "views.py", 14)]),
        ("self, url", "self, url, port", [("arguments", "store.py", 10)]),
        ("def find", "def lookup", [("removed", "views.py", 10), ("removed", "views.py", 14)]),
        ("def connect", "def dial", [("removed", "views.py", 1), ("removed", "views.py", 18)]),
        ("def connect():", "def connect(:", [("syntax", "store.py", 9)]),
        ("        return key", "      x = 1\n        return key", [("syntax", "store.py", 7)]),
    ],
)
def test_a_breaking_edit_is_found(project, old, new, expected):
    project.write("store.py", FILES["store.py"].replace(old, new))
    assert problems(project) == expected
    assert problems(project, files=["tests"]) == []


def test_a_decorated_function_is_checked_unless_its_decorator_supplies_arguments(repo):
    text = "@lazy\ndef plain(a{}):\n    pass\n@inject\ndef wired(db, a{}):\n    pass\nplain(1)\nwired(1)\n"
    project = repo({"m.py": text.format("", "")}, git=True)
    project.write("m.py", text.format(", b", ", b=0"))
    assert problems(project) == [("arguments", "m.py", 7)]


def test_a_deleted_file_leaves_its_users_broken(project):
    project.delete("store.py")
    assert ("removed", "views.py", 18) in problems(project, files=["store.py"])


def test_a_definition_that_moves_with_its_users_is_no_problem(project):
    project.write("store.py", STORE + "\n\nfrom net import connect\n")
    project.write("net.py", "def connect():\n    return 1\n")
    assert project.call("check_changes")["problems"] == []


def test_only_new_syntax_errors_count(project):
    project.write("old.ts", "let a = (;\n")
    project.write("tsconfig.json", "{}\n")
    project.commit()
    project.write("tsconfig.json", "{} // comments are allowed here\n")
    project.write("old.ts", "\n\nlet a = (;\nlet b = 1;\n")
    project.write("settings.json", '{\n"a": 1,\n}\n')
    assert problems(project) in ([("syntax", "settings.json", 2)], [("syntax", "settings.json", 3)])


def test_base_is_a_revision_and_never_an_option(project):
    project.write("store.py", FILES["store.py"].replace("def connect", "def dial"))
    project.commit()
    assert problems(project) == [] and problems(project, base="HEAD~1")
    for base in ("--output=stolen", "no-such-branch"):
        with pytest.raises(InvalidParams, match="not a commit"):
            project.call("check_changes", base=base)
    project.write("--output=x.py", "def (\n")
    assert problems(project, files=["--output=x.py"]) == [("syntax", "--output=x.py", 1)]
    with pytest.raises(InvalidParams, match="neither exists"):
        project.call("check_changes", files=["stor"])


def test_a_root_below_the_git_root_and_a_repository_with_no_commit(repo):
    outer = repo({f"app/{path}": text for path, text in FILES.items()}, git=True, index=False)
    inner = type(outer)(outer.root / "app")
    inner.index()
    inner.write("store.py", STORE)
    assert ("removed", "views.py", 18) in problems(inner)
    fresh = repo({"a.py": "def (\n"})
    fresh.git("init", "-q")
    assert problems(fresh) == [("syntax", "a.py", 1)]


def test_outside_git_the_rest_works(repo):
    plain = repo(FILES | {"bad.py": "def (\n"})
    assert problems(plain) == [("syntax", "bad.py", 1)]
    assert "not a git repository" in plain.text("check_changes")
    assert "no git history" in plain.text("change_impact", symbols=["show"])
    with pytest.raises(CtxeError, match="not in a git repository"):
        plain.call("change_impact", diff=True)


def test_impact_orders_dependents_by_distance(project):
    for version in (2, 3):
        project.write("store.py", f"{FILES['store.py']}# {version}\n")
        project.write("settings.json", f'{{"a": {version}}}\n')
        project.commit()
    reply = project.call("change_impact", symbols=["Store.find"])
    distances = [(each["symbol"], each["distance"]) for each in reply["dependents"]]
    assert distances == [("Cached.find", 1), ("show", 1), ("page", 2)]
    assert (reply["tests"], reply["risk"]) == (["tests/test_views.py"], "medium")
    assert reply["changed_together"] == [{"path": "settings.json", "together": 3, "commits": 3}]
    assert project.call("change_impact", symbols=["Store.find"], depth=1)["tests"] == []


def test_impact_of_a_diff_and_of_what_the_graph_cannot_see(project):
    assert project.call("change_impact", symbols=["page"])["risk"] == "unknown"
    assert project.call("change_impact", files=["settings.json"])["risk"] == "unknown"
    project.write("store.py", STORE)
    reply = project.call("change_impact", diff=True)
    assert (reply["changed"], reply["dependents"][0]["symbol"]) == (["connect (removed)"], "page")
    with pytest.raises(InvalidParams, match="Nothing is being changed"):
        project.call("change_impact")


@pytest.mark.parametrize(
    ("files", "test", "command"),
    [
        ({"package.json": '{"devDependencies": {"jest": "1"}}'}, "a.test.js", "npx jest a.test.js"),
        ({"ui/package.json": '{"scripts": {"test": "vitest"}}'}, "ui/a.spec.ts", "(cd ui && npx vitest run a.spec.ts)"),
        ({".mocharc.json": "{}"}, "test/a.js", "npx mocha test/a.js"),
        ({"conftest.py": ""}, "tests/test a.py", "pytest 'tests/test a.py'"),
        ({"test_a.py": "class A(TestCase): pass"}, "test_a.py", "python -m unittest test_a.py"),
        ({"manage.py": ""}, "blog/tests.py", "python manage.py test blog.tests"),
        ({"tests/runtests.py": "import django"}, "tests/urls/tests.py", "python tests/runtests.py urls.tests"),
        ({"go.mod": ""}, "binding/a_test.go", "go test ./binding"),
        ({"Cargo.toml": ""}, "tests/io.rs", "cargo test --test io"),
        ({"pom.xml": ""}, "src/test/java/ATest.java", "mvn test -Dtest=ATest"),
        ({"settings.gradle": "", "app/build.gradle": ""}, "app/src/test/ATest.kt", "gradle :app:test --tests ATest"),
    ],
)
def test_each_runner_gets_its_command(repo, files, test, command):
    assert commands_for(repo(files, index=False).root, [test]) == [command]


@pytest.mark.parametrize(
    ("files", "signature", "name"),
    [
        (
            {
                "lib.ts": "export function total(a: number) {}\n",
                "use.ts": 'import * as lib from "./lib";\nlib.total(1);\n',
            },
            ("a: number", "a: number, b: number"),
            "total",
        ),
        (
            {
                "lib.js": "function total(a) {}\nmodule.exports = { total };\n",
                "use.js": 'const lib = require("./lib");\nlib.total(1);\n',
            },
            ("(a)", "()"),
            "total",
        ),
        (
            {
                "lib.go": "package p\ntype C struct{}\nfunc (c *C) Total(a int) {}\n",
                "use.go": "package p\nfunc f(c *C) { c.Total(1) }\n",
                "go.mod": "module p\n",
            },
            ("a int", "a, b int"),
            "Total",
        ),
        (
            {
                "Lib.java": "class Lib { void total(int a) {} }\n",
                "Use.java": "class Use {\nvoid f(Lib l) { l.total(1); } }\n",
            },
            ("int a", ""),
            "total",
        ),
        (
            {
                "src/sums.rs": "pub fn total(a: u8) {}\n",
                "src/lib.rs": "mod sums;\nfn f() { sums::total(1); }\n",
                "Cargo.toml": '[package]\nname = "p"\n',
            },
            ("a: u8", ""),
            "total",
        ),
        (
            {
                "Lib.cs": "class Lib { public void Total(int a) {} }\n",
                "Use.cs": "class Use {\nvoid F(Lib l) { l.Total(1); } }\n",
            },
            ("int a", "int a, int b"),
            "Total",
        ),
    ],
    ids=["typescript", "javascript", "go", "java", "rust", "csharp"],
)
def test_each_bound_language_is_checked(repo, files, signature, name):
    library, user = list(files)[:2]
    project = repo(files, git=True)
    project.write(library, files[library].replace(*signature))
    assert problems(project) == [("arguments", user, 2)]
    project.write(library, files[library].replace(name, "Other"))
    assert problems(project) == [("removed", user, 2)]

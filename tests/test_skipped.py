"""A reply that says "none" also covers the text that the index left out for its size or secrecy."""

import pytest

from ctxe.analysis.orphans import orphans
from ctxe.indexing.secret_keys import key_names
from ctxe.query import skipped
from ctxe.query.places import places_of
from ctxe.query.skipped import names_in_skipped, search_skipped
from ctxe.system.errors import CtxeError

BASE64 = "QUJD+/9z" * 15_000
SCHEMA = "INSERT INTO orders VALUES (1, 'paid');\n" * 115_000 + "CREATE TABLE refunds (id int);\n"
ENV = "# Local\nREFUND_WINDOW=14\nexport POLL_EVERY='moonlightriver'\n"
APP = "def load():\n    return 1\n"
PARAGRAPH = "An order is paid when [the bank](https://bank.example/a) says so, and `Order.pay()` is told. " * 20


def places(made, pattern, **options):
    with made.open() as index:
        return [(each.path, each.line, each.reason) for each in search_skipped(index, pattern, **options)]


def test_a_source_file_is_indexed_without_its_huge_line(repo):
    made = repo({"pay.js": f'const LOGO = "{BASE64}";\nfunction refundOrder() {{\n  return LOGO;\n}}\n'})
    assert made.call("find_references", symbol="LOGO")["references"][0]["within"] == "refundOrder"
    with made.open() as index:
        assert index.lines("pay.js")[0].startswith('const LOGO = "… 120,000 characters left out')
    assert places(made, r"9zQUJD") == [("pay.js", 1, "long_line")]
    assert places(made, "refundOrder") == []


def test_a_huge_line_of_code_is_left_out_whole_and_still_searched(repo):
    made = repo({"pay.py": f"def a(): ...\nTABLE = [{'(1, 2), ' * 20_000}refund()]\ndef b(): ...\n"})
    with made.open(graph=True) as index:
        assert [symbol.name for symbol in index.graph.in_files("pay.py")] == ["a", "b"]
    assert places(made, "refund") == [("pay.py", 2, "long_line")]


@pytest.mark.parametrize("paragraph", [PARAGRAPH, "订单在银行确认之后才算付清，退款也是如此。" * 90])
@pytest.mark.parametrize("name", ["guide.md", "guide.txt"])
def test_soft_wrapped_prose_is_indexed_whole(repo, name, paragraph):
    with repo({name: f"{paragraph}\n" * 4}).open() as index:
        assert index.lines(name) == [paragraph] * 4


def test_a_long_list_of_exports_is_no_minified_code(repo):
    line = f"export {{ {', '.join(f'getTheOrderByItsNumber{n}' for n in range(400))} }} from './api';"
    with repo({"index.ts": line}).open() as index:
        assert index.lines("index.ts") == [line]


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [
        ("pay.js", f'const LOGO = "{BASE64}";\nfunction refundOrder() {{}}\n', "pay.js:2"),
        ("schema.sql", SCHEMA, "schema.sql:115001 (too large to index)"),
        ("app.js", "a=1;" * 9000 + "refund()", "app.js:1 (minified)"),
        (".env", ENV, ".env:2 (a key of a secret file"),
    ],
    ids=["huge line", "large", "minified", "secret"],
)
def test_an_absence_covers_what_was_skipped(repo, path, text, place):
    made = repo({"app.py": APP, path: text})
    reply = made.call("ask_context", query="Is there a refund?", draft="There is no refund [absent: refund].")
    assert place in str(reply)
    assert place not in str(made.call("ask_context", query="Coupons?", draft="There is no coupon [absent: coupon]."))


@pytest.mark.parametrize("pattern", ["POLL_EVERY=30", r"POLL_EVERY\s*=\s*30", "POLL_.*=30", "EVERY=.moon", "x|^POLL"])
def test_a_pattern_about_a_secret_key_matches_whatever_it_says_of_the_value(repo, pattern):
    assert places(repo({"app.py": APP, ".env": ENV}), pattern) == [(".env", 3, "secret")]


def test_a_step_of_a_dotted_name_is_no_secret_key(repo):
    made = repo({"app.py": APP, ".env": "path=/srv\n"})
    assert places(made, r"os\.path\.join") == places(made, "os.path.join(", literal=True) == []
    assert places(made, r"settings\.path") == places(made, "path.srv") == [(".env", 1, "secret")]


@pytest.mark.parametrize("pattern", ["moonlight", "=14", "='m", "Local"])
def test_no_search_finds_a_secret_value(repo, pattern):
    assert places(repo({"app.py": APP, ".env": ENV}), pattern) == []


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        (".env", 'A="one\nhidden=1\n"\nB=x\\\nhidden=2\nEMPTY_ONE=\naGlkZGVu=\n', {"A": 1, "B": 4, "EMPTY_ONE": 6}),
        (".env", "K=-----BEGIN PRIVATE KEY-----\nhidden: 1\nAB=\n-----END PRIVATE KEY-----\nL=1\n", {"K": 1, "L": 5}),
        ("a.yaml", "tls:\n  key: |\n    hidden: 1\n\n    hidden=2\n  port: 1\n", {"tls": 1, "key": 2, "port": 6}),
        ("a.tfstate", '{"a": "\\"hidden\\": 1",\n "b": ["hidden"]}', {"a": 1, "b": 2}),
        ("credentials", "[default]\naws_access_key_id = hidden\n", {"aws_access_key_id": 2}),
        ("master.key", "HIDDEN=\n", {}),
        (".pgpass", "hidden: 5432:db:me:pw\n", {}),
    ],
)
def test_no_part_of_a_value_passes_for_a_key(name, text, keys):
    assert key_names(name, text) == keys


def test_what_is_ignored_binary_or_out_of_scope_is_not_searched(repo, monkeypatch):
    monkeypatch.setenv("CTXE_INDEX_MAX_FILE_BYTES", "100")
    large = "refund\n" * 100
    made = repo({".gitignore": "a.sql\n", "a.sql": large, "b.dat": b"\0\1refund" * 99, "x/c.sql": large, "y/d.py": APP})
    assert places(made, "refund") == [("x/c.sql", 1, "too_large")]
    assert places(made, "refund", path="y") == places(made, r"refund\srefund") == []
    with made.open("y") as index:
        assert search_skipped(index, "refund") == []


def test_a_file_that_cannot_be_searched_is_never_said_to_lack_anything(repo, monkeypatch):
    monkeypatch.setattr(skipped, "MAX_SEARCHED_BYTES", 1000)
    assert places(repo({"app.js": "a=1;" * 9000}), "refund") == [("app.js", 1, "unsearched")]


def test_one_name_in_a_file_does_not_hide_another(repo):
    with repo({"app.js": "a=1;" * 9000 + "pay(refund(repay))"}).open() as index:
        assert names_in_skipped(index, ["pay", "refund", "fund"]).keys() == {"pay", "refund"}


CALLEE = "function refund() {}\nfunction settle() {\n  refund();\n}\nfunction start() {}\n"
SKIPPED = {
    "huge line": ("use.js", f"function a() {{}}\nconst T = [{'[1, 2], ' * 15_000}NAME()];\nfunction b() {{}}\n", 2),
    "large": ("schema.sql", "SELECT 1;\n" * 500 + "SELECT NAME();\n", 501),
    "minified": ("use.js", "a=1;" * 9000 + "NAME()", 1),
    "secret": (".env", "A=1\nNAME=hidden\n", 2),
}


@pytest.fixture(params=SKIPPED)
def hiding(request, repo, monkeypatch):
    """A repository in which a skipped file has the only use of a name, and that place."""
    path, text, line = SKIPPED[request.param]
    if request.param == "large":
        monkeypatch.setenv("CTXE_INDEX_MAX_FILE_BYTES", "5000")
    return lambda name, files: (repo(files | {path: text.replace("NAME", name)}, git=True), f"{path}:{line}")


def test_every_reply_about_uses_names_the_skipped_file(hiding):
    made, place = hiding("_refund", {"pay.py": "def _refund(): ...\ndef start(): ...\n"})
    for tool, arguments in [
        ("find_references", {"symbol": "_refund"}),
        ("find_references", {"symbol": "_refund", "rename": True}),
        ("call_graph", {"symbol": "_refund"}),
        ("trace_path", {"source": "start", "target": "_refund"}),
        ("change_impact", {"symbols": ["_refund"]}),
        ("inspect_symbol", {"symbols": ["_refund"]}),
        ("search_text", {"pattern": "_refund"}),
    ]:
        text = made.text(tool, **arguments)
        assert place in text, tool
        assert "hidden" not in text
    assert made.call("change_impact", symbols=["_refund"])["risk"] == "unknown"
    with made.open(graph=True) as index:
        assert place in next(each for each in orphans(index, "") if each.symbol.name == "_refund").doubts[0]
        assert place in places_of(index, "_refund", []).completeness(1)
    made.write("pay.py", "def start(): ...\n")
    assert [f"{each['path']}:{each['line']}" for each in made.call("check_changes")["at_risk"]] == [place]


def test_a_search_that_finds_nothing_names_the_skipped_file(hiding):
    made, place = hiding("refund", {"app.py": APP})
    for tool, arguments in [
        ("semantic_search", {"queries": ["the refund"]}),
        ("search_code", {"query": "refund"}),
        ("list_symbols", {"query": "refund"}),
        ("search_text", {"pattern": "refund", "include": [place.partition(":")[0]]}),
        ("search_text", {"pattern": "refund", "path": place.partition(":")[0]}),
    ]:
        assert place in made.text(tool, **arguments), tool
    with pytest.raises(CtxeError, match=place):
        made.call("find_references", symbol="refund")
    assert place.partition(":")[0] in made.text("find_files", query=place.partition(":")[0])


def test_a_chain_that_may_pass_through_a_skipped_file_is_not_denied(repo):
    made = repo({"pay.js": CALLEE, "use.js": "a=1;" * 9000 + "settle()"})
    assert "`settle` at use.js:1" in made.text("trace_path", source="start", target="refund")


def test_a_caller_beside_a_huge_line_is_bound_and_checked(repo):
    use = f'import {{ pay }} from "./pay.js";\nconst LOGO = "{BASE64}";\nfunction refundOrder() {{\n  pay();\n}}\n'
    made = repo({"pay.js": "export function pay() {}\nexport const A = 1;\n", "use.js": use}, git=True)
    assert "refundOrder  use.js:4" in made.text("call_graph", symbol="pay")
    made.write("pay.js", "export const A = 1;\n")
    assert {each["line"] for each in made.call("check_changes")["problems"]} == {1, 4}


def test_an_edit_beside_or_on_a_huge_line_is_checked_as_it_is_on_disk(repo):
    text = '{\n"a": 1,\n"table": [' + "1, " * 40_000 + '2],\n"b": 2\n}\n'
    made = repo({"data.json": text}, git=True)
    made.write("data.json", text.replace('"b": 2', '"b": 3'))
    assert "1 file changed. No problem found." in made.text("check_changes")
    made.write("data.json", text.replace("2],", "2,"))
    assert made.call("check_changes")["problems"][0]["kind"] == "syntax"


def test_every_removed_name_is_looked_for_however_many_there_are(repo):
    made = repo({"a.py": "".join(f"def job_{n}(): ...\n" for n in range(90)), "jobs.yaml": "run: job_89\n"}, git=True)
    made.write("a.py", "\n")
    assert [each["path"] for each in made.call("check_changes")["at_risk"]] == ["jobs.yaml"]


def test_a_task_that_is_started_by_its_dotted_name_has_a_caller(repo):
    tasks = "__all__ = ['refund']\n\n\ndef refund():\n    pay()\n\n\ndef pay(): ...\n"
    made = repo(
        {"shop/__init__.py": "", "shop/tasks.py": tasks, "api.py": "def cancel(q):\n    q.put('shop.tasks.refund')\n"}
    )
    assert [(it["symbol"], it["in_string"]) for it in made.call("call_graph", symbol="refund")["callers"]] == [
        ("cancel", True)
    ]
    text = made.text("trace_path", source="cancel", target="pay")
    assert "→ refund  at api.py:2  [exact, named in a string]" in text

"""A reply claims no more than the index has established."""

import pytest

BILL = "class Bill:\n    def total(self):\n        return 1\n\n\ndef send_bill():\n    Bill().total()\n"


def test_no_other_use_is_claimed_when_the_name_is_written_nowhere_else(repo):
    made = repo({"bill.py": BILL, "other.py": "def add(total):\n    return total + 1\n"})
    reply = made.call("find_references", symbol="Bill.total")
    assert (reply["unseen"], reply["unexplained"]) == ("No other use of `total` is left unbound.", {})


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.py", "query = 'order by total desc'\n", "string"),
        ("a.py", "# the total is late\n", "comment"),
        ("a.py", "import django\ndjango.user.total()\n", "library"),
        ("page.html", "<p>The total</p>\n", "template"),
        ("jobs.yaml", "run: total\n", "config"),
        ("report.hs", "main = total\n", "text"),
        ("a.js", "use({ total: 1 });\n", "code"),
        ("a.js", "(bill) => bill.total;\n", "unbound"),
        ("docs/guide.md", "Call total.\n", "docs"),
    ],
)
def test_any_other_occurrence_is_counted_by_its_kind(repo, path, text, kind):
    reply = repo({"bill.py": BILL, path: text}).call("find_references", symbol="Bill.total")
    assert reply["unexplained"] == {kind: 1}
    assert "No other use" not in reply["unseen"]


@pytest.mark.parametrize(
    ("symbol", "path", "text"),
    [
        ("Bill.total", "page.html", "{{ bill.total }}\n"),
        ("Bill.total", "a.py", "from bill import Bill\nrun(Bill, 'total')\n"),
        ("send_bill", "jobs.json", '{"every_day": "send_bill"}\n'),
    ],
)
def test_a_name_in_a_string_or_a_template_is_listed_as_possible(repo, symbol, path, text):
    references = repo({"bill.py": BILL, path: text}).call("find_references", symbol=symbol)["references"]
    assert [(each["kind"], each["confidence"]) for each in references if each["path"] == path] == [
        ("string", "possible")
    ]


def test_a_change_is_not_low_risk_while_a_template_names_it(repo):
    made = repo({"bill.py": "def _send_bill():\n    pass\n"})
    assert made.call("change_impact", symbols=["_send_bill"])["risk"] == "low"
    made.write("page.html", "{{ _send_bill() }}\n")
    reply = made.call("change_impact", symbols=["_send_bill"])
    assert reply["risk"] == "unknown"
    assert "1 in templates (page.html:1)" in reply["unseen"][-1]


def checked(repo, files, old, new):
    """The reply to an edit of the first file."""
    made, (path, text) = repo(files, git=True), next(iter(files.items()))
    assert old in text
    made.write(path, text.replace(old, new))
    reply = made.call("check_changes")
    places = [f"{each['path']}:{each['line']}" for each in reply["problems"]]
    return places, [f"{each['path']}:{each['line']}" for each in reply["at_risk"]], made.text("check_changes")


C = {"pay.c": "int pay(int cents) { return 1; }\n", "use.c": "int run(void) {\n  return pay(1);\n}\n"}
KOTLIN = {"pay.kt": "fun pay(cents: Int) {}\n", "use.kt": "fun run() {\n  pay(1)\n}\n"}
RUBY = {"pay.rb": "def pay(cents)\nend\n", "use.rb": "def run\n  pay(1)\nend\n"}
TYPESCRIPT = {"pay.ts": "export function pay(cents: number) {}\n", "use.ts": "import { pay } from './pay';\npay(1);\n"}


@pytest.mark.parametrize(
    ("files", "old", "new", "broken", "at_risk"),
    [
        (C, "int cents", "int cents, int fee", ["use.c:2"], []),
        (C, "int cents", "char *cents", [], ["use.c:2"]),
        (KOTLIN, "Int", "Int, fee: Int", ["use.kt:2"], []),
        (KOTLIN, "Int", "String", [], ["use.kt:2"]),
        (RUBY, "cents", "cents, fee", ["use.rb:2"], []),
        (TYPESCRIPT, "function", "async function", [], ["use.ts:2"]),
    ],
)
def test_a_changed_signature_gives_no_all_clear_and_names_the_callers(repo, files, old, new, broken, at_risk):
    problems, unchecked, text = checked(repo, files, old, new)
    assert (problems, unchecked) == (broken, at_risk)
    assert "No problem" not in text


def test_a_new_optional_parameter_is_checked_in_full(repo):
    assert "No problem found." in checked(repo, KOTLIN, "Int", "Int, fee: Int = 0")[2]


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"kit/index.ts": "export { pay, owe } from './pay';\n"}, "pay, ", ""),
        ({"kit/index.ts": "export * from './pay';\nexport const one = 1;\n"}, "export * from './pay';\n", ""),
        ({"kit/pay.ts": "export function pay() {}\nexport function owe() {}\n"}, "export function pay", "function pay"),
    ],
)
def test_a_withdrawn_export_breaks_its_importers(repo, files, old, new):
    rest = {
        "kit/index.ts": "export * from './pay';\n",
        "kit/pay.ts": "export function pay() {}\nexport function owe() {}\n",
        "use.ts": "import { pay } from './kit';\n",
    }
    assert checked(repo, files | {path: rest[path] for path in rest if path not in files}, old, new)[0] == ["use.ts:1"]


def test_a_withdrawn_python_re_export_is_a_problem_and_an_impact(repo):
    files = {"kit/__init__.py": "from .pay import pay\n", "kit/pay.py": "def pay(): ...\ndef owe(): ...\n"}
    made = repo(files | {"kit/__init__.py": "from .pay import owe\n", "use.py": "import kit\nkit.owe()\n"}, git=True)
    made.write("kit/__init__.py", "\n")
    assert [(each["path"], each["line"]) for each in made.call("check_changes")["problems"]] == [("use.py", 2)]
    assert [each["path"] for each in made.call("change_impact", diff=True)["dependents"]] == ["use.py"]


def test_a_removed_name_that_a_template_uses_is_at_risk(repo):
    files = {"bill.py": "def send_bill(): ...\nA = 1\n", "page.html": "{{ send_bill() }}\n"}
    assert checked(repo, files, "def send_bill(): ...\n", "")[1] == ["page.html:1"]


def test_a_moved_route_strands_its_requests(repo):
    files = {"api.py": '@app.get("/bills")\ndef bills(): ...\n', "use.js": "fetch('/bills');\n"}
    assert checked(repo, files, "/bills", "/invoices")[0] == ["use.js:1"]


def test_a_file_with_no_grammar_gets_no_all_clear(repo):
    assert "Could not check main.hs." in checked(repo, {"main.hs": "main = 1\n"}, "1", "(")[2].partition("\n")[0]


def test_a_removed_plain_name_that_a_file_with_no_grammar_calls_is_at_risk(repo):
    files = {"bill.py": "def send(): ...\nA = 1\n", "fast.pyx": "send()\n"}
    assert checked(repo, files, "def send(): ...\n", "")[1] == ["fast.pyx:1"]


def test_callers_that_are_left_out_are_counted(repo):
    made = repo(
        {"bill.py": BILL, "tests/test_bill.py": "from bill import send_bill\ndef test_it():\n    send_bill()\n"}
    )
    totals = made.call("inspect_symbol", symbols=["send_bill"])["symbols"]["bill.py:send_bill"]["totals"]
    assert (totals["callers"], totals["callers_in_tests"]) == (0, 1)
    assert "1 call in tests" in made.text("call_graph", symbol="send_bill", include_tests=False)


def test_a_handler_with_no_known_sender_is_not_left_looking_dead(repo):
    made = repo({"api.py": '@app.get("/bills")\ndef bills(): ...\n'})
    assert "It handles route GET /bills" in made.text("call_graph", symbol="bills")

"""`ctxe check` as a review: implementers that no longer fit, and what the change forgot."""

import pytest


def reviewed(repo, files, edits, **arguments):
    made = repo(files, git=True)
    for path, (old, new) in edits.items():
        assert old in files[path]
        made.write(path, files[path].replace(old, new))
    return made, made.call("check_changes", **arguments)


def places(reply, field):
    return [(it["path"], it["line"]) for it in reply[field]]


CONTRACTS = {
    "go": (
        "package shop\n\ntype Store interface {\n\tGet(key string) string\n}\n\nfunc Open() Store { return &Disk{} }\n",
        "package shop\n\ntype Disk struct{}\n\nfunc (d *Disk) Get(key string) string { return key }\n",
        ("string\n}", "string\n\tDrop(key string) error\n}"),
    ),
    "java": (
        "interface Store {\n  String get(String key);\n}\n",
        "// On disk.\n\nclass Disk implements Store {\n  public String get(String key) { return key; }\n}\n"
        "abstract class Half implements Store {}\n",
        ("key);\n", "key);\n  void drop(String key);\n  default void clear() { }\n"),
    ),
    "py": (
        "import abc\nclass Store(abc.ABC):\n    @abc.abstractmethod\n    def get(self, key): ...\n",
        "from Store import Store\n\nclass Disk(Store):\n    def get(self, key):\n        return key\n",
        ("...\n", "...\n    @abc.abstractmethod\n    def drop(self, key): ...\n    def clear(self): ...\n"),
    ),
    "ts": (
        "export interface Store {\n  get(key: string): string;\n}\n",
        'import { Store } from "./Store";\n\nclass Disk implements Store {\n  get(key: string) { return key; }\n}\n',
        ("string;\n", "string;\n  drop(key: string): void;\n  clear?(): void;\n"),
    ),
    "cs": (
        "interface Store {\n  string Get(string key);\n}\n",
        "// On disk.\n\nclass Disk : Store {\n  public string Get(string key) { return key; }\n}\n",
        ("key);\n", "key);\n  void Drop(string key);\n  int Size() => 0;\n"),
    ),
    "kt": (
        "interface Store {\n  fun get(key: String): String\n}\n",
        "// On disk.\n\nclass Disk : Store {\n  override fun get(key: String) = key\n}\n",
        ("): String\n", "): String\n  fun drop(key: String)\n  fun size() = 0\n"),
    ),
}


@pytest.mark.parametrize("suffix", CONTRACTS)
def test_an_implementer_that_lacks_a_new_abstract_member_is_a_problem(repo, suffix):
    contract, implementer, edit = CONTRACTS[suffix]
    files = {f"Store.{suffix}": contract, f"Disk.{suffix}": implementer, "go.mod": "module shop\n"}
    _, reply = reviewed(repo, files, {f"Store.{suffix}": edit})
    (problem,) = reply["problems"]
    assert (problem["path"], problem["line"], problem["certain"]) == (f"Disk.{suffix}", 3, True)
    assert "lacks `drop`" in problem["message"].lower()


@pytest.mark.parametrize(
    ("suffix", "edit"), [("go", ("key string", "key string, n int")), ("java", ("key", "key, int n"))]
)
def test_an_implementer_of_a_changed_member_is_a_problem_and_the_command_exits_with_1(repo, suffix, edit):
    contract, implementer, _ = CONTRACTS[suffix]
    files = {f"Store.{suffix}": contract, f"Disk.{suffix}": implementer, "go.mod": "module shop\n"}
    made, reply = reviewed(repo, files, {f"Store.{suffix}": edit})
    assert [it["path"] for it in reply["problems"]] == [f"Disk.{suffix}"] and made.cli("check").returncode == 1
    made.write(f"Disk.{suffix}", implementer.replace(*edit, 1))
    assert made.cli("check").returncode == 0


OPTIONS = {
    "options.py": "class Options:\n    idle_timeout: int = 15\n    max_uploads: int = 4\n    banner_text: str = ''\n",
    "docs/options.md": "# Options\n\n- `--idle-timeout`\n- `--max-uploads`\n- `--banner-text`\n",
    "compose.yml": "environment:\n  APP_IDLE_TIMEOUT: 1\n  APP_MAX_UPLOADS: 2\n  APP_BANNER_TEXT: hi\n",
    "form.ts": "const fields = ['idleTimeout', 'maxUploads', 'bannerText', 'loginDelay'];\n",
    "idle.py": "def wait(options):\n    return options.idle_timeout\n",
    "CHANGELOG.md": "Added idle_timeout, max_uploads and banner_text.\n",
}


def test_a_file_with_the_siblings_in_any_spelling_is_missing_with_a_line_to_copy(repo):
    made, reply = reviewed(repo, OPTIONS, {"options.py": ("''\n", "''\n    login_delay: int = 0\n")})
    assert sorted(places(reply, "missing")) == [("compose.yml", 4), ("docs/options.md", 5)]
    assert "3 of 3 siblings of the new `login_delay`" in reply["missing"][0]["why"]
    done = made.cli("check")
    assert done.returncode == 0 and "Probably forgotten" in done.stdout and "No problem found" not in done.stdout


def test_an_edit_that_adds_no_name_is_met_with_silence(repo):
    assert reviewed(repo, OPTIONS, {"options.py": ("15", "20")})[1]["missing"] == []


def test_prose_that_names_what_was_renamed_is_missing(repo):
    files = {"db.py": "def open_session():\n    pass\n", "AGENTS.md": "# Rules\n\nUse `open_session`.\n"}
    assert places(reviewed(repo, files, {"db.py": ("open_", "begin_")})[1], "missing") == [("AGENTS.md", 3)]


def test_the_home_of_a_name_that_the_change_uses_and_nothing_defines_is_missing(repo):
    files = {"rates.py": "def tax_rate():\n    return 1\n", "till.py": "import rates\n\nrates.tax_rate()\n"}
    _, reply = reviewed(repo, files, {"till.py": ("rate()\n", "rate()\nrates.tip_rate()\n")})
    assert places(reply, "missing") == [("rates.py", 1)] and "`tip_rate`" in reply["missing"][0]["why"]


def test_a_file_that_has_nearly_always_changed_with_these_is_missing(repo):
    made = repo({"a.py": "", "b.txt": "", "c.txt": ""}, git=True)
    for number in range(20):
        for path in ("a.py", "b.txt", "c.txt")[: 3 if number % 4 == 0 else 2]:
            made.write(path, f"{number}\n")
        made.commit()
    made.write("a.py", "99\n")
    (missing,) = made.call("check_changes")["missing"]
    assert missing["path"] == "b.txt" and "21 of the last 21 commits" in missing["why"]


def test_a_branch_is_compared_with_where_it_left_its_base(repo):
    made = repo({"a.py": "def kept():\n    pass\n", "b.py": "from a import kept\n"}, git=True)
    made.git("checkout", "-qb", "work")
    made.write("c.py", "x = 1\n")
    made.commit()
    made.git("checkout", "-q", "main")
    made.write("a.py", "def kept():\n    pass\n\n\ndef later():\n    pass\n")
    made.commit()
    made.git("checkout", "-q", "work")
    assert made.call("check_changes", base="main")["files"] == ["c.py"]


WITHDRAWN = {
    "locales/en.json": '{\n "cart": {\n  "empty": "Nothing here",\n  "full": "No room"\n }\n}\n',
    "view.ts": 'import { t } from "i18next";\nt("cart.empty");\nt("cart.full");\n',
    "listen.js": 'import { bus } from "./bus";\nfunction ship() {}\nbus.on("order-paid", ship);\n',
    "bus.js": 'import { EventEmitter } from "events";\nexport const bus = new EventEmitter();\n',
    "pay.js": 'import { bus } from "./bus";\nbus.emit("order-paid");\n',
    "settings.py": "INSTALLED_APPS = []\nCART_LIMIT = 5\n",
    "cart.py": "from django.conf import settings\nprint(settings.CART_LIMIT)\n",
}


@pytest.mark.parametrize(
    ("path", "line", "user"),
    [
        ("locales/en.json", '  "empty": "Nothing here",\n', "view.ts"),
        ("listen.js", 'bus.on("order-paid", ship);\n', "pay.js"),
        ("settings.py", "CART_LIMIT = 5\n", "cart.py"),
    ],
)
def test_the_users_of_a_removed_key_event_or_setting_are_problems(repo, path, line, user):
    assert places(reviewed(repo, WITHDRAWN, {path: (line, "")})[1], "problems") == [(user, 2)]


def test_an_ask_about_a_change_starts_from_the_findings_and_every_files_hunks(repo):
    files = OPTIONS | {"review.py": "def review_this_change():\n    pass\n"}
    edits = {"options.py": ("''\n", "''\n    login_delay: int = 0\n"), "idle.py": ("timeout\n", "timeout + 7\n")}
    made, _ = reviewed(repo, files, edits)
    reply = made.call("ask_context", query="Review this change", base="HEAD")
    findings, diffs = reply["answer"].split("**changes HEAD**")
    assert "probably forgotten: compose.yml:4" in findings
    assert "+    login_delay: int = 0" in diffs and "+    return options.idle_timeout + 7" in diffs
    assert {place["path"] for place in reply["evidence"]["direct"][:2]} == edits.keys()


def test_a_go_type_that_embeds_or_has_the_new_method_hides_none_that_lacks_it(repo):
    def store(name, *methods):
        return f"package shop\n\ntype {name} struct{{}}\n" + "".join(f"func (s {name}) {it}() {{}}\n" for it in methods)

    files = {
        "go.mod": "module shop\n",
        "store.go": "package shop\n\ntype Store interface {\n\tGet()\n\tPut()\n\tList()\n}\n",
        "logged.go": "package shop\n\ntype Logged struct {\n\tStore\n}\n",
        "disk.go": store("Disk", "Get", "Put", "List"),
        "cloud.go": store("Cloud", "Get", "Put", "List", "Drop"),
    }
    _, reply = reviewed(repo, files, {"store.go": ("\tList()\n", "\tList()\n\tDrop()\n")})
    assert [it["path"] for it in reply["problems"]] == ["disk.go"]


def test_a_renamed_option_is_missed_wherever_only_text_has_it(repo):
    files = {
        "queue.py": 'LIMIT = config.get("max_tries")\n',
        "queue.conf": "max_tries 3\n",
        "USE.md": "Set max_tries.\n",
    }
    _, reply = reviewed(repo, files, {"queue.py": ("max_tries", "max_attempts")})
    assert "queue.conf" in [it["path"] for it in reply["missing"]]


def test_a_mixin_need_not_have_a_new_abstract_member(repo):
    contract, _, edit = CONTRACTS["py"]
    mixin = "from Store import Store\n\nclass Quiet(Store):\n    def log(self): ...\n"
    disk = "from Quiet import Quiet\n\nclass Disk(Quiet):\n    def get(self, key): ...\n"
    _, reply = reviewed(repo, {"Store.py": contract, "Quiet.py": mixin, "Disk.py": disk}, {"Store.py": edit})
    assert places(reply, "problems") == [("Disk.py", 3)]

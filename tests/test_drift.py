"""`ctxe drift` on ordinary prose."""

import pytest

BEFORE = {
    "Makefile": "lint:\n\truff check\n\nseed-db:\n\tpython scripts/seed.py\n",
    "package.json": '{"scripts": {"build:web": "vite build"}}\n',
    "scripts/seed.py": "print('seeding the database with a few rows')\n",
    "docs/setup.md": "# Setup\n\n## First run\n",
    "sums.py": "total = 0\n",
    "app.py": """
        import os

        import requests

        cache_dir = os.environ.get("SHOP_CACHE_DIR")
        PAGE_SIZE = 25
        MAX_TAGS = 10
        parser.add_argument("--dry-run")


        def open_session():
            return requests.post_form()


        class Cart:
            def total(self): ...


        @app.get("/api/invoices")
        def listing(): ...
    """,
}
AFTER = {
    "Makefile": "lint:\n\truff check\n\nseed-data:\n\tpython tools/seed.py\n",
    "package.json": '{"scripts": {"build:site": "vite build"}}\n',
    "tools/seed.py": BEFORE["scripts/seed.py"],
    "docs/setup.md": "# Setup\n\n## Starting\n",
    "app.py": BEFORE["app.py"]
    .replace("SHOP_CACHE_DIR", "SHOP_CACHE_HOME")
    .replace("25", "50")
    .replace("dry-run", "dry-mode")
    .replace("open_session", "begin_session")
    .replace("requests.post_form()", "None")
    .replace("def total", "def grand_total")
    .replace("invoices", "bills"),
}
# Each line, and the likely new name.
DRIFTS = {
    "Call `open_session()` first.": "begin_session",
    "`Cart.total` adds up.": "grand_total",
    "Set SHOP_CACHE_DIR to move it.": "SHOP_CACHE_HOME",
    "Pass `--dry-run` to try it.": "--dry-mode",
    "Run `make seed-db`.": "seed-data",
    "Run `npm run build:web`.": "build:site",
    "`scripts/seed.py` fills it.": "tools/seed.py",
    "See [the script](scripts/seed.py).": "tools/seed.py",
    "See [how](docs/setup.md#first-run).": "",
    "`GET /api/invoices` lists them.": "bills",
    "`PAGE_SIZE` defaults to 25.": "",
    "| Name | Default |\n| --- | --- |\n| `PAGE_SIZE` | `25` |": "",
}
KEEPS = """
    `MAX_TAGS` defaults to 10. `make lint` checks [it](docs/setup.md#setup).

    It used to be `requests.post_form`. Name yours `my_plugin`, as in `plugins/my_plugin.py`.

    `open_session` was renamed.

    ~~`open_session`~~

    Pass `--force` to git, and make sure that it works.

    `open_session` <!-- no-drift -->

    ## Breaking changes

    `open_session`
"""


def change(shop):
    shop.delete("scripts/seed.py")
    for path, text in AFTER.items():
        shop.write(path, text)


@pytest.fixture
def shop(repo):
    pages = {"README.md": "\n\n".join(DRIFTS) + "\n", "docs/fine.md": KEEPS.replace("docs/", "")}
    return repo(BEFORE | pages | {"CHANGELOG.md": "Added `open_session`.\n"}, git=True)


def findings(ctxe, shop, *arguments):
    status, data, _ = ctxe(shop.root, "drift", "--json", *arguments)
    assert status == bool(data["findings"])
    return data["findings"]


def test_each_kind_is_found_with_its_commit_and_its_new_name(shop, ctxe):
    assert not findings(ctxe, shop)
    change(shop)
    uncommitted = findings(ctxe, shop)
    assert [it["now"] for it in uncommitted][:3] == ["begin_session", "grand_total", "SHOP_CACHE_HOME"]
    assert all(it["commit"].startswith("not committed") for it in uncommitted)
    assert shop.call("check_changes")["drift"] == uncommitted and "no longer hold (12)" in shop.text("check_changes")

    shop.commit("Rename things")
    for number in range(5):
        shop.write("app.py", AFTER["app.py"] + f"\n        LATER = {number}\n")
        shop.commit()
    found = findings(ctxe, shop)
    assert {it["path"] for it in found} == {"README.md"} and [it["now"] for it in found] == list(DRIFTS.values())
    assert [it["line"] for it in found] == [*range(1, 22, 2), 25]
    assert all(it["commit"].endswith(" Rename things") for it in found)
    assert not findings(ctxe, shop, "docs")


def test_base_leaves_out_old_debts(shop, ctxe, monkeypatch):
    change(shop)
    shop.commit()
    shop.git("checkout", "-qb", "work")
    assert not findings(ctxe, shop, "--base", "main")
    shop.write("app.py", AFTER["app.py"].replace("MAX_TAGS = 10", "MAX_TAGS = 12"))
    shop.write("docs/a,b.md", "See [100%](gone.md).\n")
    shop.commit()
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    lines = ctxe(shop.root, "drift", "--base", "main")[1].splitlines()
    assert lines[0] == "::error file=docs/a%2Cb.md,line=1,title=ctxe drift::there is no `gone.md`, which it links to."
    assert lines[1].startswith("::error file=docs/fine.md,line=1,") and lines[2].startswith("2 findings")


def test_with_no_history_it_says_what_it_did_not_check(repo, ctxe):
    page = "Run `make lint-all`, `scripts/gone.py` and `open_session`. Create `scripts/mine.py`.\n\n`build/out.js`\n"
    shop = repo(BEFORE | AFTER | {"AGENTS.md": page.replace(". Create", ".\n\nCreate"), ".gitignore": "build/\n"})
    data = ctxe(shop.root, "drift", "--json")[1]
    assert [it["kind"] for it in data["findings"]] == ["target", "path"] and "not checked" in data["notices"][0]
    assert ctxe(shop.root, "drift", "nowhere.md")[0] == ctxe(shop.root, "drift", "app.py")[0] == 2


def test_history_shows_nothing_of_a_file_that_is_ignored(shop, ctxe):
    shop.write(".ctxeignore", "app.py\n")
    shop.write("app.py", AFTER["app.py"])
    shop.commit()
    assert not findings(ctxe, shop)


def test_a_variable_that_is_almost_ours_is_found_and_another_program_s_is_not(repo, ctxe):
    code = "".join(f'os.getenv("SHOP_{name}")\n' for name in ("OCR_ARGS", "HOST", "PORT", "TITLE"))
    shop = repo({"a.py": code, "README.md": "Set `SHOP_OCR_ARG`, `SHOP_PLUGIN_KEY` and `HTTP_PROXY`.\n"}, git=True)
    assert [it["now"] for it in findings(ctxe, shop)] == ["SHOP_OCR_ARGS"]


def test_a_member_is_lost_unless_its_type_inherits_it(repo, ctxe):
    base, other = "class Base:\n    def empty(self): ...\n", "class Order:\n    def total(self): ...\n"
    cart = "from base import Base\n\nclass Cart(Base):\n    def count(self): ...\n"
    before = f"{cart}    def total(self): ...\n    def empty(self): ...\n"
    readme = "Call `Cart.total`.\n\nCall `Cart.empty` or `Cart.count`.\n"
    shop = repo({"base.py": base, "order.py": other, "cart.py": before, "README.md": readme}, git=True)
    shop.write("cart.py", cart)
    shop.commit()
    assert [it["problem"] for it in findings(ctxe, shop)] == ["`Cart` has no `total`"]


def test_a_template_in_a_block_and_a_pattern_of_a_path_are_examples(repo, ctxe):
    page = '.. code-block:: html+django\n\n    <link href="style.css">\n\nSee ``docs/A.B.txt`` and ``docs/gone.txt``.\n'
    shop = repo({"docs/guide.txt": page, "docs/index.txt": "Hello\n"}, git=True)
    assert [it["problem"] for it in findings(ctxe, shop)] == ["there is no `docs/gone.txt`"]


def test_a_component_can_be_a_heading_and_a_section_can_say_that_it_is_withdrawn(repo, ctxe):
    page = "[Docker](#docker)\n\n## Docker\n\nMount `/path/to/config`.\n\n## `SHOP_DIR`\n\n"
    code = 'os.getenv("SHOP_DIR")\napp.get("/api/config", show)\n'
    shop = repo({"a.py": code, "docs/setup.mdx": page}, git=True)
    shop.write("a.py", "")
    shop.commit()
    assert [it["problem"] for it in findings(ctxe, shop)] == ["`SHOP_DIR` is not in the code"]
    page = page.replace("## Docker", "<SectionTitle>Docker</SectionTitle>")
    shop.write("docs/setup.mdx", f"{page}This option is deprecated.\n")
    assert not findings(ctxe, shop)


def test_a_link_is_found_once_and_what_is_a_library_s_is_not(repo, ctxe):
    view = "class View: UIViewController {\n    override func viewWillAppear() {}\n}\n"
    files = {"View.swift": view, "App.docc/Art/logo.png": "", "App.docc/App.md": "![Logo](logo.png)\n"}
    shop = repo(files | {"AGENTS.md": "Use `viewWillAppear`. See [demo/a.swift](demo/a.swift).\n"}, git=True)
    shop.write("View.swift", "")
    shop.commit()
    assert [it["kind"] for it in findings(ctxe, shop)] == ["link"]


def test_nothing_to_check_is_no_all_clear(repo, ctxe):
    assert ctxe(repo({"a.py": "x = 1\n"}, git=True).root, "drift")[1].startswith("There is no page of docs")

"""Which files are indexed, and how they are read."""

import json
import os
import random
import subprocess
import sys

import pytest

from ctxe.indexing.attributes import Attributes
from ctxe.indexing.status import skipped_paths, why
from ctxe.indexing.text import decode
from ctxe.tools.invoke import as_json, invoke
from ctxe.tools.table import tool

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX file system")


def indexed(repo):
    with repo.open() as index:
        return {path for path in index.files if not path.endswith(("ignore", ".gitmodules"))}


def skipped(repo):
    with repo.open() as index:
        return dict(skipped_paths(index))


def top(repo, query):
    return repo.call("semantic_search", queries=[query])["results"][0]


@pytest.mark.parametrize("git", [True, False])
def test_nested_ignore_files_and_negation(repo, git):
    rules = {".gitignore": "*.log\nbuild/\n/top.py\n", "src/.gitignore": "\ufeff!keep.log\r\nlocal.py\r\n"}
    names = ["a.py", "top.py", "a.log", "build/x.py", "src/top.py", "src/keep.log", "src/local.py", "src/b.log"]
    assert indexed(repo(rules | dict.fromkeys(names, "x\n"), git=git)) == {"a.py", "src/top.py", "src/keep.log"}


@pytest.mark.parametrize("seed", range(4))
def test_the_rules_agree_with_git(repo, seed):
    rng = random.Random(seed)
    paths = [f"{a}{b}{c}" for a in ("", "a/", "b/") for b in ("", "a/", "c d/") for c in ("x.py", "y.js", "#z")]
    shop = repo(dict.fromkeys(paths, "x\n"), index=False)
    shop.git("init", "-q")
    shop.index()
    patterns = r"a a/ /a a/* a/** **/a a/**/x.py * */ ** *.py /* a/*/ a/**/ [xy].* ?.js \#z b/a c\ d b/*/x.py".split()
    for _ in range(12):
        for folder in ("", "a/"):
            chosen = [rng.choice(["", "", "!"]) + pattern for pattern in rng.sample(patterns, rng.randint(0, 4))]
            shop.write(f"{folder}.gitignore", "".join(f"{line}\n" for line in chosen).encode())
        listed = set(shop.git("ls-files", "-z", "--others", "--exclude-standard").split("\0"))
        assert indexed(shop) == listed & set(paths), [path.read_text() for path in shop.root.rglob(".gitignore")]


def test_info_exclude_global_excludes_and_tracked_files(repo, isolated):
    shop = repo({"a.py": "x\n", "out/kept.py": "x\n"}, git=True)
    for name in ("mine.py", "global.py", "named.py", "out/junk.py"):
        shop.write(name, "x\n")
    assert len(indexed(shop)) == 6
    shop.write(".git/info/exclude", "mine.py\nout/\n")
    assert indexed(shop) == {"a.py", "out/kept.py", "global.py", "named.py"}
    (isolated / ".config/git").mkdir(parents=True)
    (isolated / ".config/git/ignore").write_text("global.py\n")
    assert indexed(shop) == {"a.py", "out/kept.py", "named.py"}
    (isolated / "excludes").write_text("named.py\n")
    shop.git("config", "--global", "core.excludesFile", "~/excludes")
    assert indexed(shop) == {"a.py", "out/kept.py", "global.py"}
    shop.git("add", "-f", "out/junk.py")
    assert "out/junk.py" in indexed(shop)


def test_ctxeignore_beats_git_both_ways(repo):
    names = ["a.py", "private/b.py", "gen/c.py", "node_modules/d.js"]
    shop = repo({".gitignore": "gen/\n"} | dict.fromkeys(names, "x\n"), git=True)
    assert indexed(shop) == {"a.py", "private/b.py"}
    shop.write(".ctxeignore", "private/\n!gen/\n!node_modules/\n")
    assert indexed(shop) == {"a.py", "gen/c.py", "node_modules/d.js"}
    with shop.open() as index:
        assert why(index, "private/b.py")[1].endswith(f"in {shop.root / '.ctxeignore'}.")


def test_submodules_and_nested_repositories_follow_their_own_rules(repo):
    library = repo({"lib.txt": "x\n", ".gitignore": "*.tmp\n"}, git=True, index=False)
    shop = repo({"a.py": "x\n", ".gitignore": "*.txt\n"}, git=True)
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "sub")
    shop.git("clone", "-q", str(library.root), "nested")
    shop.write("sub/scratch.tmp", "x\n")
    assert indexed(shop) == {"a.py", "sub/lib.txt", "nested/lib.txt"}


def test_worktrees_and_sparse_and_shallow_clones(repo):
    shop = repo({"a/x.py": "x\n", "b/y.py": "y\n"}, git=True)
    shop.write(".git/info/exclude", "mine.py\n")
    shop.git("worktree", "add", "-q", "trees/one")
    assert skipped(shop) == {"trees/one": "worktree"}
    tree = type(shop)(shop.root / "trees/one")
    tree.write("mine.py", "x\n")
    tree.index()
    assert indexed(tree) == {"a/x.py", "b/y.py"}
    clone = repo({}, index=False)
    clone.git("clone", "-q", "--depth=1", "--sparse", shop.root.as_uri(), ".")
    clone.git("sparse-checkout", "set", "a")
    clone.index()
    assert indexed(clone) == {"a/x.py"}


def test_a_root_inside_a_repository_obeys_it_unless_it_is_ignored_itself(repo):
    names = ["pkg/a.py", "pkg/a.log", "out/b.py", "out/b.log"]
    shop = repo({".gitignore": "*.log\nout/\n"} | dict.fromkeys(names, "x\n"), git=True, index=False)
    for folder, expected in [("pkg", {"a.py"}), ("out", {"b.py", "b.log"})]:
        inner = type(shop)(shop.root / folder)
        inner.index()
        assert indexed(inner) == expected


def test_without_the_git_program_the_rules_still_hold(repo):
    shop = repo({".gitignore": "b.py\n", "a.py": "x\n", "b.py": "x\n"}, git=True, index=False)
    assert json.loads(shop.cli("index", "--json", env={"PATH": ""}).stdout)["indexed_files"] == 2


@posix
def test_links_pipes_secrets_and_binaries_are_skipped_with_their_reasons(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CTXE_INDEX_MAX_FILE_BYTES", "50000")
    key = "-----BEGIN PRIVATE KEY-----\n" + "QUJD" * 16 + "\n"
    files = {"a.py": "x\n", ".env.example": "A=\n", ".env": "A=1\n", ".env.local": "A=1\n", "tls.pem": key}
    files |= {"id_rsa": key, "blob.dat": b"\0\1", "big.py": "x = 1\n" * 9000, "app.js": "a=1;" * 9000}
    shop = repo(files | {"env/pyvenv.cfg": "", "env/lib.py": "x\n"})
    (tmp_path / "outside.py").write_text("def stolen(): ...\n")
    (shop.root / "out.py").symlink_to(tmp_path / "outside.py")
    (shop.root / "loop").symlink_to(shop.root)
    os.mkfifo(shop.root / "pipe.py")
    assert indexed(shop) == {"a.py", ".env.example"}
    assert skipped(shop) == {
        **dict.fromkeys([".env", ".env.local", "tls.pem", "id_rsa"], "secret"),
        "blob.dat": "binary",
        "big.py": "too_large",
        "app.js": "minified",
        "env": "environment",
        "out.py": "symlink",
        "loop": "symlink",
        "pipe.py": "special",
    }
    shop.delete("a.py")
    (shop.root / "a.py").symlink_to(tmp_path / "outside.py")
    assert skipped(shop)["a.py"] == "symlink"


@posix
def test_unreadable_files_are_reported_and_read_once_they_can_be(repo):
    shop = repo({"a.py": "x\n", "locked.py": "y\n", "shut/b.py": "z\n"}, index=False)
    # Root reads anything, unless it gives that power up.
    mortal = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    for name in ("locked.py", "shut"):
        (shop.root / name).chmod(0)
    command = [*mortal, sys.executable, "-m", "ctxe"]
    subprocess.run([*command, "index", shop.root], check=True)
    status = json.loads(subprocess.check_output([*command, "status", shop.root, "--json"]))
    assert (status["indexed_files"], status["skipped"]) == (1, {"unreadable": 2})
    for name in ("locked.py", "shut"):
        (shop.root / name).chmod(0o700)
    assert indexed(shop) == {"a.py", "locked.py", "shut/b.py"}


@posix
@pytest.mark.parametrize(
    "name", ["with space.py", 'it\'s "x".py', "line\nbreak.py", "注文/合計.py", "cafe\u0301.py", "-x.py", "a\\b.py"]
)
def test_odd_file_names(repo, name):
    shop = repo({name: "def needle(): ...\n"}, git=True)
    assert shop.call("semantic_search", queries=["needle"], path=name)["results"][0]["path"] == name


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(repo):
    shop = repo({os.fsdecode(b"d\xff/caf\xe9.py"): "def needle(): ...\n"}, git=True)
    assert top(shop, "needle")["path"] == "d%FF/caf%E9.py"
    assert "d%FF/caf%E9.py" in shop.cli("search", "needle").stdout


@posix
def test_every_spelling_of_a_workspace_and_a_path(repo, tmp_path):
    shop = repo({"my src/cafe\u0301.py": "def needle(): ...\n", "b.py": "needle = 1\n"})
    (link := tmp_path / "link").symlink_to(shop.root)
    inside = shop.root / "my src/cafe\u0301.py"
    for workspace in (f"{shop.root}/", str(link), shop.root.as_uri(), f"{shop.root}/my src/.."):
        for path in ("my src\\cafe\u0301.py", "./my src/", str(inside), inside.as_uri(), "my src/caf\u00e9.py"):
            reply = invoke(tool("semantic_search"), {"workspace": workspace, "queries": ["needle"], "path": path})
            assert [it["path"] for it in as_json(reply)["results"]] == ["my src/cafe\u0301.py"]


@pytest.mark.parametrize(
    ("encoding", "comment", "query"),
    [
        ("utf-8-sig", "Größe prüfen", "größe"),
        ("utf-16", "Größe prüfen", "größe"),
        ("utf-16-be", "Größe prüfen", "größe"),
        ("latin-1", "Größe prüfen, déjà payé", "größe"),
        ("shift_jis", "注文の合計を計算する", "合計を計算"),
        ("gbk", "计算订单的总价格", "订单总价"),
        ("utf-8", "计算订单的总价格", "如何计算总价格"),
        ("cp1251", "Проверяет подпись заказа", "проверять подписи"),
        ("utf-8", "Проверяет подпись заказа", "подписью заказов"),
    ],
)
def test_encodings_and_scripts(repo, encoding, comment, query):
    text = f"import os\r\n\r\n# {comment}\r\ndef check():\r\n    pass\r\n"
    hit = top(repo({"a.py": text.encode(encoding), "b.py": "def other(): ...\n"}), query)
    assert (hit["symbol"], hit["start_line"], hit["content"]) == ("check", 3, f"# {comment}\ndef check():\n    pass")


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1252", "è già"),
        ("cp1252", "“prix” – 5 €"),
        ("cp932", "注文の合計"),
        ("big5", "計算訂單的總價格"),
        ("cp866", "Проверяет подпись заказа"),
        ("cp949", "주문의 합계를 계산하고 할인이 있으면 그 금액을 뺀 다음에 세금을 더해서 돌려준다"),
        ("koi8_r", "Проверяет подпись заказа и возвращает ошибку, если она не совпадает с ожидаемой"),
    ],
)
@pytest.mark.parametrize("code_lines", [1, 400])
def test_a_legacy_encoding_is_read_in_short_and_long_files(encoding, comment, code_lines):
    text = f"# {comment}\n" + "total = price * count\n" * code_lines
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("padding", ["", "// far below the start\n" * 500])
def test_a_nul_in_a_string_does_not_make_a_file_binary(repo, padding):
    code = "export function joinKey(a: string, b: string) {\n  return a + '\0' + b;\n}\n"
    hit = top(repo({"keys.ts": f"{padding}\n{code}".encode()}), "joinKey")
    assert hit["symbol"] == "joinKey" and "'␀' + b" in hit["content"]


@pytest.mark.parametrize(
    "data", [b"name\n" + bytes(500), b"a/long/enough/path.py\0" * 9, b"\x89HEAD\n\0" + b"\xfe\xedpayload" * 50]
)
def test_nuls_still_mark_a_binary_file(data):
    assert decode(data) is None


def test_only_newlines_count_lines(repo):
    hit = top(repo({"a.py": "a = '\u2028 \x85 \x0b'\n\x0c\n# \u2029\n\ndef needle(): ...\n"}), "needle")
    assert hit["start_line"] == 5


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_gives_its_cells_and_not_their_outputs(repo, indent):
    cells = [
        {"cell_type": "markdown", "source": ["Fit the model"]},
        {"cell_type": "code", "outputs": [{"text": ["zebra"]}], "source": ["def train(rows):\n", "    return rows"]},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    shop = repo({"fit.ipynb": text})
    hit = top(shop, "train")
    assert (hit["symbol"], hit["content"]) == ("train", "def train(rows):\n    return rows")
    assert not indent or "def train" in text.split("\n")[hit["start_line"] - 1]
    assert shop.call("semantic_search", queries=["zebra"])["results"] == []


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        ("Cart.vue", "<template><p/></template>\n<script>\nfunction needle() {}\n</script>\n", "needle"),
        ("Cart.svelte", '<script lang="ts">\nfunction needle(a: number) {}\n</script>\n<p/>\n', "needle"),
        ("bin/deploy", "#!/usr/bin/env bash\nneedle() {\n  echo\n}\n", "needle"),
        ("schema.sql", "CREATE TABLE needle (id int);\n", "needle"),
        ("page.html.j2", "{% block needle %}{% endblock %}\n", ""),
    ],
)
def test_components_scripts_and_templates(repo, path, text, symbol):
    assert top(repo({path: text}), "needle")["symbol"] == symbol


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("échéance", "echeance"),
        ("echeance", "échéance"),
        ("dateÉchéance", "echeance"),
        ("Straße", "strasse"),
        ("ёлка", "елка"),
    ],
)
def test_words_match_with_or_without_their_accents(repo, written, typed):
    assert top(repo({"a.py": "total = 1\n", "b.py": f"# {written}\nsent = 2\n"}), typed)["path"] == "b.py"


def test_deep_nesting_is_indexed(repo):
    shop = repo({"a.py": "def needle():\n    return " + "(\n" * 20000 + ")\n" * 20000, "b.js": "x = " + "[\n" * 20000})
    assert top(shop, "needle")["path"] == "a.py"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/cart.py", "production"),
        ("pkg/test/client.py", "production"),
        ("src/main/java/com/example/App.java", "production"),
        ("src/main/java/shop/vendor/Vendors.java", "production"),
        ("app/src/main/kotlin/lab/samples/Blood.kt", "production"),
        ("web/src/pages/vendor/list.tsx", "production"),
        ("src/test/java/shop/vendor/Util.java", "test"),
        ("samples/shop/src/main/java/shop/vendor/Vendors.java", "example"),
        ("third_party/kit/src/main/java/kit/Kit.java", "vendored"),
        ("shop/vendor/models.py", "production"),
        ("shop/vendor/six.py", "vendored"),
        ("src/vendor/chart.js", "vendored"),
        ("doc/man.go", "production"),
        ("pkg/tests/helpers.py", "test"),
        ("test/app.js", "test"),
        ("cart_test.go", "test"),
        ("src/cart.spec.ts", "test"),
        ("src/test/java/Util.java", "test"),
        ("benches/sort.rs", "benchmark"),
        ("examples/app.py", "example"),
        ("web/vendor/tests/a.js", "vendored"),
        ("api/cart.pb.go", "generated"),
        ("dist/index.js", "generated"),
        ("dist/esm/types/index.d.ts", "generated"),
        ("dist/systemd/tallyd.service", "production"),
        ("dist/install.sh", "production"),
        ("docs/conf.py", "docs"),
        ("src/README.md", "docs"),
    ],
)
def test_file_classes(path, expected):
    assert Attributes({}).classify(path) == expected


def test_a_package_that_is_named_vendor_ships():
    assert Attributes({}).classify("internal/vendor/pay.go", "package vendor\n") == "production"
    assert Attributes({}).classify("internal/vendor/yaml.go", "package yaml\n") == "vendored"


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("// <auto-generated>\nclass A {}", "generated"),
        ("#!/bin/sh\n# Automatically generated by configure\n", "generated"),
        ("/* Copyright us.\n *\n * Autogenerated file\n */", "generated"),
        ("package a;\n/** Autogenerated by Thrift\n * DO NOT EDIT */", "generated"),
        ("/** Auto-generated keys are read back. */", "production"),
        ("/* The numbers of parcels are\n * auto-generated by the database. */", "production"),
        ("class Parcel {\n  // Auto-generated by the database.\n  long id;", "production"),
        ("class Parcel {\n  @GeneratedValue\n  long id;", "production"),
        ("autogenerated = False\n", "production"),
    ],
)
def test_only_what_a_file_says_of_itself_makes_it_generated(head, expected):
    assert Attributes({}).classify("a.java", head) == expected


def test_a_file_that_says_it_is_generated():
    assert Attributes({}).classify("a.go", "// Code generated by stringer. DO NOT EDIT.\n") == "generated"
    assert Attributes({}).classify("a.py", '"""Tools for generated code."""\n') == "production"


def test_a_workspace_extends_redefines_and_declares_classes(repo):
    names = ["legacy/a.py", "vendor/ours/b.py", "examples/c.py", "demo_apps/d.py", "scripts/e.py", "dumps/f.py"]
    shop = repo(dict.fromkeys(names, "def needle(): ...\n"))
    shop.write(
        ".ctxe.toml",
        """
        [attributes]
        test.patterns = ["legacy/"]
        production.patterns = ["vendor/ours/"]
        example = { patterns = ["demo_apps/"], redefine = true }
        tooling = { patterns = ["scripts/"], activates = ["index"] }
        dumps = { patterns = ["dumps/"], activates = [] }
        """,
    )
    with shop.open() as index:
        classes = [index.files[name].attribute for name in names[:-1]]
    assert classes == ["test", "production", "production", "example", "tooling"]
    assert skipped(shop) == {"dumps/f.py": "excluded"}
    assert {it["path"] for it in shop.call("semantic_search", queries=["needle"])["results"]} == set(names[:4])

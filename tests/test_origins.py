"""Evidence that is not in the index: commits, a branch's diff, installed packages and other roots."""

import json
import re

import pytest
from scripted import SHOP, calls, run_here, text_of

from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]

SITE = ".venv/lib/python3.11/site-packages"
CLIENT = "import fetchlib\n\n\ndef load(url):\n    return fetchlib.Session().send(url)\n"
SESSION = "class Session:\n    def send(self, url):\n        raise TimedOut('gave up')\n"
INSTALLED = {
    ".gitignore": ".venv/\nvendor/\n",
    "client.py": CLIENT,
    ".venv/pyvenv.cfg": "",
    f"{SITE}/fetchlib/__init__.py": "from .sessions import Session\n\ndef send():\n    pass\n",
    f"{SITE}/fetchlib/sessions.py": SESSION,
    f"{SITE}/fetch_lib-2.1.dist-info/RECORD": "fetchlib/sessions.py,,\n",
}


def citing(header, sentence):
    """An answer that cites the evidence whose header matches."""
    return lambda request: f"{sentence} {re.findall(rf'^(.[0-9]+.) {header}', text_of(request), re.MULTILINE)[0]}."


def fetched(made, reply):
    (cited,) = reply["evidence"]["direct"]
    return json.loads(made.cli("fetch", "--json", cited["chunk_id"]).stdout)["chunks"][0]


def status(made, record):
    reply = made.call("ask_context", query="x", record_id=record.record_id)
    return reply["diagnostics"]["evidence_validity"]["status"]


@pytest.fixture
def changed(repo):
    shop = repo(SHOP, git=True)
    shop.git("checkout", "-qb", "feature")
    shop.write("shop/discounts.py", SHOP["shop/discounts.py"].replace("expires < today", "expires <= today"))
    shop.commit("Expire codes at midnight\n\nFinance asked for it.")
    return shop


def test_a_commit_is_cited_fetched_and_exported_and_its_id_is_never_given_again(changed, provider, tmp_path):
    commit = changed.git("rev-parse", "--short=10", "HEAD").strip()
    answer = citing(r"shop/discounts.py:\S+ diff, changed", f"Since `{commit[:7]}` it is `expires <= today`")
    provider.says(calls(("history", {"target": "validate_code"})), answer)
    reply, record = run_here(changed)
    assert "Finance asked for it." in text_of(provider.requests[1]) and record.format == 2
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid"
    changed.write("shop/discounts.py", "def other():\n    pass\n")
    body = fetched(changed, reply)
    assert (body["origin"], body["stale"]) == ({"revision": commit}, False) and "+    if discount" in body["content"]
    assert changed.call("semantic_search", queries=["other"])["results"][0]["chunk_id"] > body["chunk_id"]
    changed.cli("records", "export", record.record_id, "--output", tmp_path / "out.md")
    assert f"revision {commit}" in (tmp_path / "out.md").read_text()


def test_the_model_can_search_history_and_read_an_old_version(changed, provider):
    old = ("read", {"targets": ["shop/discounts.py@main:validate_code"]})
    answer = citing(r"(?:shop/)?discounts.py:8-16 validate_code \(rev", "It was `expires < today`")
    provider.says(calls(("history", {"text": "<= today"}), old, ("history", {"revision": "nope"})), answer)
    reply, _ = run_here(changed)
    assert "Expire codes at midnight" in text_of(provider.requests[1]) and "not a commit" in text_of(
        provider.requests[1]
    )
    assert reply["diagnostics"]["evidence_validity"]["status"] == "valid"


def test_an_ask_about_a_branch_starts_from_its_diff_and_callers_and_goes_stale_with_it(changed, provider):
    provider.says(citing(r"shop/discounts.py:\S+ diff", "It now has `expires <= today`"))
    _, record = run_here(changed, "What does this branch change, and what could it break?", base="main")
    sent = text_of(provider.requests[-1])
    assert "shop/discounts.py: changed validate_code" in sent and "-    if discount.expires < today" in sent
    assert "self.discount = validate_code" in sent and "Finance asked" in sent
    assert status(changed, record) == "valid"
    changed.write("shop/discounts.py", SHOP["shop/discounts.py"])
    assert status(changed, record) == "stale"


def test_the_reply_says_which_parts_of_a_large_diff_were_not_read(changed, provider):
    for n in range(30):
        changed.write(f"new{n}.py", "".join(f"value_{line} = 'some text that takes room {n}'\n" for line in range(50)))
    provider.says("read: none", citing(r"new0.py:\S+ diff", "It adds `value_1`"))
    reply, _ = run_here(changed, "What does this branch change?", base="main")
    assert re.search(r"did not read all of the diff of .*new2\d", " ".join(reply["notices"]))


def test_a_guide_to_a_branch_and_an_unknown_base(changed):
    answer = changed.call("ask_context", query="What does this branch change?", base="main")["answer"]
    assert (
        re.search(r"`shop/discounts.py` \S+ validate_code: changed", answer)
        and "+    if discount.expires <= today" in answer
    )
    with pytest.raises(CtxeError, match="not a commit"):
        changed.call("ask_context", query="What changed?", base="nowhere")


def test_an_ask_follows_a_call_into_the_installed_package_and_goes_stale_with_it(repo, provider):
    made, question = repo(INSTALLED), "What does the library do when load cannot send?"
    provider.says(citing(r"sessions.py:2-3 Session.send \(package fetch_lib 2.1", "It raises `TimedOut`"))
    reply, record = run_here(made, question)
    assert fetched(made, reply)["origin"] == {"package": "fetch_lib 2.1"} and status(made, record) == "valid"
    assert reply["evidence"]["direct"][0]["path"] == fetched(made, reply)["path"] == f"{SITE}/fetchlib/sessions.py"
    assert made.call("semantic_search", queries=["TimedOut"])["results"] == []
    made.write(f"{SITE}/fetchlib/sessions.py", SESSION.replace("gave up", "retrying"))
    assert status(made, record) == "stale"


def test_the_guide_and_read_code_follow_it_too(repo):
    made = repo(INSTALLED)
    assert "raise TimedOut" in made.call("ask_context", query="What does fetchlib do when load cannot send?")["answer"]
    assert "package:fetchlib.Session.send" in made.call("read_code", targets=["load"])["results"][0]["in_packages"]
    assert "1 class Session" in made.text("read_code", targets=["package:fetchlib/sessions.py:1-2"])


def test_each_ecosystem_gives_the_version_that_is_installed(repo, isolated, monkeypatch):
    for name in ("GOPATH", "GOMODCACHE", "CARGO_HOME"):
        monkeypatch.delenv(name, raising=False)
    composer = {"packages": [{"name": "acme/log", "version": "3.0", "autoload": {"psr-4": {"Acme\\Log\\": "src/"}}}]}
    made = repo(
        {
            ".gitignore": "vendor/\n",
            "web/package.json": "{}",
            "web/node_modules/@acme/http/package.json": '{"version": "1.2.0"}',
            "web/node_modules/@acme/http/index.d.ts": "export function get(): void;\n",
            "web/node_modules/@acme/http/lib/get.js": "export function get() { return 'node'; }\n",
            "go.mod": "module x\n\nrequire (\n\texample.com/Acme/log v1.4.0\n)\n",
            "Cargo.lock": '[[package]]\nname = "acme-log"\nversion = "0.3.1"\n',
            "vendor/composer/installed.json": json.dumps(composer),
            "vendor/acme/log/src/Writer.php": "<?php\nclass Writer {\n  function put() { return 'php'; }\n}\n",
        }
    )
    for path, text in {
        "go/pkg/mod/example.com/!acme/log@v1.4.0/sub/put.go": 'package sub\n\nfunc Put() string { return "go" }\n',
        "go/pkg/mod/example.com/!acme/log@v1.5.0/sub/put.go": "package sub\n\nfunc Put() {}\n",
        ".cargo/registry/src/index/acme-log-0.3.1/src/lib.rs": 'pub fn put() -> &str { "rust" }\n',
    }.items():
        (isolated / path).parent.mkdir(parents=True)
        (isolated / path).write_text(text)
    names = ["@acme/http.default.get", "example.com/Acme/log/sub.Put", "acme_log::put", "Acme\\Log\\Writer::put"]
    results = made.call("read_code", targets=[f"package:{name}" for name in names])["results"]
    assert [(it["origin"]["package"], re.findall(r"['\"](\w+)", it["content"])) for it in results] == [
        ("@acme/http 1.2.0", ["node"]),
        ("example.com/Acme/log v1.4.0", ["go"]),
        ("acme-log 0.3.1", ["rust"]),
        ("acme/log 3.0", ["php"]),
    ]


def test_a_repository_cannot_point_at_other_folders(repo, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/package.json").write_text('{"version": "1"}')
    (tmp_path / "private/key.js").write_text("function key() {}\n")
    (tmp_path / "private/key.go").write_text("package p\nfunc key() {}\n")
    (tmp_path / "private/key.py").write_text("def key(): pass\n")
    replaced = f"module x\nrequire example.com/a v1.0.0\nreplace example.com/a => {tmp_path}/private\n"
    made = repo(INSTALLED | {"go.mod": replaced, "node_modules/.keep": ""})
    (made.root / "node_modules/linked").symlink_to(tmp_path / "private")
    (made.root / SITE / "linked").symlink_to(tmp_path / "private")
    (made.root / SITE / "fetchlib/key.py").symlink_to(tmp_path / "private/key.py")
    for name in ("linked.key", "example.com/a.key", "../../private.key", "fetchlib.key", "fetchlib/key.py"):
        with pytest.raises(CtxeError, match=r"No installed package|no definition"):
            made.call("read_code", targets=[f"package:{name}"])


def test_a_scope_and_the_setting_each_keep_packages_out(repo, monkeypatch):
    made, target = repo(INSTALLED | {"app/a.py": CLIENT}), ["package:fetchlib.Session"]
    with pytest.raises(CtxeError, match="outside this scope"):
        made.call("read_code", targets=target, workspace=str(made.root / "app"))
    monkeypatch.setenv("CTXE_INDEX_DEPENDENCIES", "false")
    with pytest.raises(CtxeError, match=r"index\.dependencies is false"):
        made.call("read_code", targets=target)
    assert "TimedOut" not in made.call("ask_context", query="What does the library do in load?")["answer"]


SERVER = """
    from flask import Flask

    app = Flask(__name__)


    @app.post("/api/baskets/<key>")
    def store(key):
        if is_taken(key):
            return "", 409


    def is_taken(key):
        return key in SEEN
    """
WEB = {"cart.js": "export async function saveCart(id) {\n  await fetch(`/api/baskets/${id}`, {method: 'POST'});\n}\n"}


def test_a_route_is_joined_to_another_root_whose_evidence_goes_stale_with_it(repo, provider):
    web, server = repo(WEB), repo({"app.py": SERVER})
    grep = ("grep", {"pattern": "SEEN", "root": server.root.name})
    provider.says(calls(grep), citing(r"app.py:\S+ store \(root", "`POST /api/baskets/` sends it when `is_taken`"))
    reply, record = run_here(web, "Why does saveCart fail?", also=[str(server.root)])
    assert "serves POST /api/baskets/" in text_of(provider.requests[0]) and "in SEEN" in text_of(provider.requests[1])
    assert fetched(web, reply)["origin"] == {"root": str(server.root)} and status(web, record) == "valid"
    server.write("app.py", SERVER.replace("409", "400"))
    assert status(web, record) == "stale"


def test_a_handler_in_another_root_is_labelled_with_its_own_routes_and_not_the_callers_urls(repo, provider):
    source = 'from flask import Flask\napp = Flask(__name__)\n@app.post("/baskets")\n@app.put("/baskets")\n'
    server = repo({"app.py": f"{source}def store():\n    return '', 409\n"})
    requests = "".join(f"  fetch('/api/v1/baskets', {{method: '{method}'}});\n" for method in ("POST", "PUT"))
    web = repo({"cart.js": f"export function saveCart() {{\n{requests}}}\n"})
    provider.says(citing(r"app.py:\S+ store \(root", "`store` sends 409"))
    run_here(web, "Why does saveCart fail?", also=[str(server.root)])
    assert "(serves POST /baskets, PUT /baskets)" in text_of(provider.requests[0])


def test_one_read_takes_both_ids_and_names_in_another_root(repo, provider):
    web = repo(WEB)
    server = repo({"app.py": SERVER, "misc.py": "def tidy():\n    return 'swept'\n"})
    own = web.call("semantic_search", queries=["saveCart"])["results"][0]["chunk_id"]
    read = ("read", {"targets": [str(own), "tidy"], "root": server.root.name})
    provider.says(calls(read), citing(r"app.py:\S+ store \(root", "`store` sends 409"))
    _, record = run_here(web, "Why does saveCart fail?", also=[str(server.root)])
    (action,) = record.rounds[-1].actions
    assert {record.by_id()[passage.chunk_id].symbol for passage in action.passages} == {"saveCart", "tidy"}


def test_a_server_finds_its_callers_in_the_other_root_and_an_unindexed_one_is_refused(repo):
    web, server = repo(WEB), repo({"app.py": SERVER})
    printed = server.cli("ask", "Who is hurt when store refuses?", "--also", web.root).stdout
    assert f"saveCart (root {web.root.name})" in printed
    with pytest.raises(CtxeError, match="is not indexed"):
        server.call("ask_context", query="x", also=[str(repo(WEB, index=False).root)])

"""A library that is installed is offered and followed. One that is not is said to be so, with its locked version."""

import json

import pytest
from scripted import calls, refusal, run_here, text_of

from ctxe.system.errors import CtxeError

pytest_plugins = ["scripted"]

SITE = ".venv/lib/python3.11/site-packages"
STEPS = "".join(f"    total += {step}\n" for step in range(8))
APP = {
    "pyproject.toml": "",
    "uv.lock": '[[package]]\nname = "python-fetchlib"\nversion = "2.1.0"\n',
    "app.py": "from fetchlib import send_twice\n\ndef load_prices(url):\n    return send_twice(url)\n\n"
    f"def send_twine(url):\n    pass\n\ndef sum_invoice(total):\n{STEPS}    send_twice(total)\n",
}
INSTALLED = APP | {
    ".gitignore": ".venv/\n",
    ".venv/pyvenv.cfg": "",
    f"{SITE}/fetchlib/__init__.py": "def send_twice(url):\n    raise GaveUp(url)\n",
}
MISSING = "python-fetchlib 2.1.0, which uv.lock names, is not installed"


def first_request(made, provider, question):
    provider.says(refusal(401, "no"))
    run_here(made, question)
    return provider.requests[-1]


@pytest.mark.parametrize(
    "target", ["package:fetchlib.send_twice", "send_twice", "fetchlib.other", f"{SITE}/fetchlib/a.py"]
)
def test_however_it_is_named_a_missing_library_gets_its_version_and_no_lookalikes(repo, provider, target):
    provider.says(calls(("read", {"targets": [target]})), refusal(401, "no"))
    run_here(made := repo(APP), "What does sum_invoice add?")
    said = provider.requests[1]["messages"][-1]["content"]
    assert MISSING in said and "send_twine" not in said
    with pytest.raises(CtxeError, match=MISSING):
        made.call("read_code", targets=[target])


def test_a_misspelt_name_still_gets_its_neighbours(repo):
    with pytest.raises(CtxeError, match=r"nearest names: .*send_twine"):
        repo(APP).call("read_code", targets=["send_twin"])


def test_each_kind_of_lock_file_is_read(repo):
    composer = {"packages": [{"name": "acme/log", "version": "3.0", "autoload": {"psr-4": {"Acme\\Log\\": "src/"}}}]}
    made = repo(
        {
            "requirements.txt": "PyYAML[c]==6.0.1\r\n",
            "Pipfile.lock": json.dumps({"default": {"flask": {"hashes": [], "version": "==3.1.0"}}}),
            "web/package.json": "{}",
            "web/package-lock.json": json.dumps({"packages": {"node_modules/@acme/http": {"version": "1.2.0"}}}),
            "pnpm-lock.yaml": "packages:\n  'zod-extra@9.0.0':\n  zod@3.24.1:\n",
            "yarn.lock": 'ky@^1.0.0:\n  version "1.7.4"\n',
            "go.mod": "module x\n\nrequire (\n\texample.com/acme/log v1.4.0\n)\n",
            "Cargo.lock": '[[package]]\nname = "acme-core"\nversion = "0.3.1"\n',
            "composer.lock": json.dumps(composer),
        }
    )
    expected = {
        "yaml.load": "PyYAML 6.0.1",
        "flask.Flask": "flask 3.1.0",
        "@acme/http.get": "@acme/http 1.2.0, which web/package-lock.json",
        "zod.object": "zod 3.24.1",
        "ky.get": "ky 1.7.4",
        "example.com/acme/log/sub.Info": "example.com/acme/log v1.4.0",
        "acme_core::run": "acme-core 0.3.1",
        "Acme\\Log\\Logger": "acme/log 3.0",
        "os.getcwd": "No installed package",
    }
    for name, start in expected.items():
        with pytest.raises(CtxeError, match=f"^{start}"):
            made.call("read_code", targets=[f"package:{name}"])


def test_packages_are_offered_only_where_they_are_and_cost_no_code_unasked(repo, provider):
    request = first_request(repo(INSTALLED), provider, "What does sum_invoice add?")
    assert "package:fetchlib.send_twice" in json.dumps(request["tools"]) and "GaveUp" not in text_of(request)
    assert "package:" not in json.dumps(first_request(repo(APP), provider, "What does sum_invoice add?"))


@pytest.mark.parametrize("question", ["How can load_prices fail?", "What does send_twice do to sum_invoice?"])
def test_a_call_is_followed_from_a_thin_wrapper_or_when_the_question_names_it(repo, provider, question):
    assert "raise GaveUp" in text_of(first_request(repo(INSTALLED), provider, question))


def test_a_question_about_a_missing_library_is_told_so_at_once(repo):
    assert MISSING in repo(APP).call("ask_context", query="What does fetchlib do in load_prices?")["answer"]

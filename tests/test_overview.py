"""`ctxe overview`, an Ask about the whole repository, and the wiki."""

import re

import pytest
from scripted import provider, refusal, text_of  # noqa: F401

from ctxe.query.questions import asks_for_an_overview

APP = {
    "README.md": "# Parcels\n\n[![CI](x.svg)](y)\n\nParcels is a tracker for the\nthings that you send. More.\n",
    "pyproject.toml": '[project.scripts]\nparcels = "web.cli:main"\n',
    "Makefile": "test:\n\tpytest\n",
    "compose.yml": "services:\n  web:\n    build: .\n  cache:\n    image: redis:7\n",
    "web/cli.py": "from web.api import app\n\n\ndef main():\n    app.run()\n",
    "web/api.py": """
        import os

        from fastapi import FastAPI

        from store.db import save_parcel

        app = FastAPI()
        PORT = os.getenv("PARCELS_PORT")


        @app.post("/api/parcels")
        def create_parcel(body):
            return save_parcel(body)
    """,
    "store/db.py": """
        import psycopg
        import stripe
        from celery import shared_task


        def save_parcel(body):
            return psycopg.connect().execute(body)


        @shared_task
        def purge_old(): ...
    """,
    "scripts/release.py": 'import sqlite3\n\nif __name__ == "__main__":\n    print("release")\n',
    "tests/test_db.py": "import pymongo\n",
}


def test_each_item_has_its_place_and_tooling_is_left_out(repo, ctxe):
    app = repo(APP)
    data = ctxe(app.root, "overview", "--json")[1]
    places = {key: [f"{it['name']} {it['path']}:{it['line']}" for it in data[key]] for key in data if key != "uses"}
    assert places == {
        "about": ["Parcels is a tracker for the things that you send. README.md:5"],
        "programs": ["parcels pyproject.toml:2", "api.py web/api.py:7"],
        "deployment": ["web compose.yml:3", "cache compose.yml:5"],
        "parts": ["web/ web/cli.py:4", "store/ store/db.py:6"],
        "routes": ["/api/parcels web/api.py:11"],
        "jobs": ["purge_old store/db.py:11"],
        "events": [],
        "stores": ["PostgreSQL store/db.py:1", "Redis compose.yml:5"],
        "services": ["Stripe store/db.py:2"],
        "settings": ["api.py web/api.py:8"],
        "tests": ["`make test` Makefile:1"],
        "notices": [],
    }
    assert 'p0["web/"]\n  p1["store/"]\n  p0 --> p1' in ctxe(app.root, "overview")[1]
    assert "web/" not in ctxe(app.root, "overview", "-w", app.root / "store")[1]

    guide = app.text("ask_context", query="Give me an overview")
    assert re.search(r"PostgreSQL: `psycopg` \(store/db.py:1\) \[\d+\]", guide) and "release" not in guide


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("overview", True),
        ("Can you give me a high-level overview of this codebase?", True),
        ("What does this project do, and how is it run?", True),
        ("How is the repo organised?", True),
        ("Give me an overview of the login flow", False),
        ("What is the structure of the project's cache key?", False),
        ("Where is the overview page rendered?", False),
        ("What does the app do when a token expires?", False),
    ],
)
def test_which_questions_are_about_the_whole(question, expected):
    assert asks_for_an_overview(question) == expected


def test_a_wiki_is_priced_first_and_resumes(repo, ctxe, provider):  # noqa: F811
    app = repo({"store/db.py": APP["store/db.py"]})
    status, _, error = ctxe(app.root, "overview", "--write")
    assert status == 2 and re.search(r"estimated at [\d,]+ tokens, or \$0\.\d\d", error) and not provider.requests

    def answer(request):
        cited = "".join(re.findall(r"(?m)^\[\d+\](?= store/)", text_of(request))[:1])
        return f"- It is in `store` {cited}.\n- It calls `invented_name` {cited}.\n- It returns very little {cited}."

    provider.says(lambda request: refusal(401, "No.") if "What does the code" in text_of(request) else answer(request))
    assert ctxe(app.root, "overview", "--write", "--yes")[0] == 1
    first = {file: file.read_text() for file in app.root.glob(".ctxe/notes/*")}
    assert len(first) == 2 and not any("invented" in text or "\n\n- It returns" in text for text in first.values())

    provider.says(answer)
    provider.requests.clear()
    status, data, _ = ctxe(app.root, "overview", "--write", "--yes", "--json")
    assert (status, len(data["written"]), data["kept"]) == (0, 1, 2)
    assert all("What does the code" in text_of(request) for request in provider.requests)
    contents = (app.root / ".ctxe/notes/README.md").read_text()
    assert all(f"({file.name})" in contents and "See also: [" in file.read_text() for file in first)
    assert ctxe(app.root, "drift")[1].startswith("No drift found in 0 pages and 3 notes")


def test_a_question_about_a_folder_starts_from_its_definitions(repo):
    others = {f"other/store{number}.py": "def store_code_pieces(): ...\n" for number in range(40)}
    reply = repo(APP | others).call("ask_context", query="What does the code in store/ do?")
    assert reply["evidence"]["direct"][0]["path"] == "store/db.py" and "Folder store: " in reply["answer"]


@pytest.mark.parametrize(
    ("readme", "about"),
    [
        ("Hub [![Chat on our server now](a.svg)](b)\n===\n\nHub is a Git platform.\n", ["Hub is a Git platform."]),
        ("# Hub\n\nA small Heroku. Try it.\n\n## Sponsors\n\nBecome a sponsor of ours today.\n", ["A small Heroku."]),
        ("# Hub\n\nPlease see the website for more.\n\n## Use\n\nAdd it to the list of your dependencies.\n", []),
    ],
)
def test_a_badge_or_an_appeal_is_not_what_it_is(repo, ctxe, readme, about):
    data = ctxe(repo({"README.md": readme, "a.py": "x = 1\n"}).root, "overview", "--json")[1]
    assert [it["name"] for it in data["about"]] == about


def test_a_crowd_of_plugins_is_one_part_and_a_main_in_a_string_is_no_program(repo, ctxe):
    files = {f"plugins/p{number}/run.js": "export const a = 1\n" for number in range(120)}
    files["core/snippets.js"] = 'export const main = "public static int main(string[] argv) {}"\n' * 5
    files["core/assets/vendors/ace/Main.java"] = "class Main {\n  public static void main(String[] a) {}\n}\n"
    data = ctxe(repo(files).root, "overview", "--json")[1]
    assert [it["name"] for it in data["parts"]] == ["plugins/", "core/"] and not data["programs"]


def test_an_image_s_command_follows_its_entry_point(repo, ctxe):
    app = repo({"Dockerfile": 'FROM alpine\nENTRYPOINT ["/bin/mail", "-v"]\nCMD ["run"]\n', "a.py": "x = 1\n"})
    assert "Dockerfile: `/bin/mail -v run`" in ctxe(app.root, "overview")[1]

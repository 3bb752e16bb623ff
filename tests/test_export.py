"""Exported records: the page in a real browser, the Markdown, and the JSON."""

import json
import shutil
import sys

import pytest
from click.testing import CliRunner

from ctxe.cli.export import export
from ctxe.config import Settings
from ctxe.indexing.current import open_index
from ctxe.records.record import Action, Evidence, Passage, Record, Round, Tokens
from ctxe.records.staleness import digest
from ctxe.records.store import Records
from ctxe.reports.permalinks import link_template

ATTACK = "</script><img src=http://127.0.0.1:9/x onerror=alert(1)>"
FILES = {
    "cart.py": "from tax import tax\n\n\ndef checkout(cart):\n" + "    cart.step()\n" * 80 + "    return tax(cart)\n",
    "tax.py": f'def tax(cart):\n    """{ATTACK} ```"""\n    return cart.total * 0.2\n',
    "old.py": "def legacy():\n    return 1\n",
}


@pytest.fixture
def shop(repo):
    shop = repo(FILES, git=True)
    shop.git("remote", "add", "origin", "https://me:secret@github.com/acme/shop.git")
    with open_index(shop.workspace, Settings()) as index:
        chunks = [*index.chunks_named("checkout"), *index.chunks_named("tax"), *index.chunks_named("legacy")]
    evidence = [
        Evidence(
            chunk_id=chunk.id,
            **{name: getattr(chunk, name) for name in ("path", "start_line", "end_line", "symbol", "content")},
            language="python",
            digest=digest(chunk.content),
        )
        for chunk in chunks
    ]
    *_, first, shop.tax, shop.legacy = cited = [item.chunk_id for item in evidence]
    answer = f"`checkout` [{first}] adds **tax** [{shop.tax}], as `rates[{first}]` did [{shop.legacy}].\n\n{ATTACK}"
    answer += "\n\n![x](http://127.0.0.1:9/i.png) [go](javascript:alert(1))\n\n| a |\n|--:|\n| b |"
    Records(shop.workspace).add(
        Record(
            query=f"How is tax added? {ATTACK}",
            status="completed",
            model="a/model",
            answer=answer,
            cited=cited,
            evidence=evidence,
            commit=head(shop),
            rounds=[
                Round(1, (Action("read", {"target": ATTACK}, passages=(Passage(shop.tax),)),), tokens=Tokens(900, 40))
            ],
        )
    )
    shop.write("old.py", "def legacy():\n    return 2\n")
    return shop


def head(shop):
    from ctxe.roots.git import revision

    return revision(shop.root, "HEAD")


def exported(shop, *args):
    result = CliRunner().invoke(export, ["1", "--workspace", str(shop.root), *args], catch_exceptions=False)
    return result.stdout


def test_markdown_links_to_the_commit_and_marks_what_is_stale(shop):
    text = exported(shop, "--format", "markdown")
    assert f"[[{shop.tax}]](https://github.com/acme/shop/blob/{head(shop)}/tax.py#L1-L3)" in text
    assert "secret" not in text and str(shop.root) not in text
    assert text.count("Stale:") == 1
    assert "````python\ndef tax" in text
    assert "\\</script>\\<img" in text and "\\![x]" in text


def test_uncommitted_evidence_gets_no_link(shop):
    shop.write("tax.py", "\n\n" + FILES["tax.py"])
    shop.commit("Move tax")
    record = Records(shop.workspace).read(1)
    record.commit = head(shop)
    Records(shop.workspace).save(record)
    text = exported(shop)
    assert "/cart.py#L" in text and "/tax.py#L" not in text


@pytest.mark.parametrize(
    ("remote", "start"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/blob/"),
        ("ssh://git@gitlab.example.org:2222/a/b/c.git", "https://gitlab.example.org/a/b/c/-/blob/"),
        ("https://bitbucket.org/a/b/", "https://bitbucket.org/a/b/src/"),
        ("/srv/github/b.git", None),
        ("https://example.org/a/b", None),
    ],
)
def test_each_host_has_its_own_links(remote, start):
    template = link_template(remote)
    assert (template and template.partition("{")[0]) == start


def test_a_record_exports_after_its_folder_has_gone(shop, tmp_path):
    shop.root.rename(tmp_path / "elsewhere")
    exported(shop, "--output", str(tmp_path / "out.html"))
    assert "this file has been deleted" in (tmp_path / "out.html").read_text()
    assert json.loads(exported(shop, "--format", "json"))["evidence"][-1]["content"].endswith("return 1")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a POSIX command")
def test_open_hands_the_page_to_the_browser(shop):
    done = shop.cli("records", "open", "1", env={"BROWSER": "echo opened %s"})
    assert done.returncode == 0 and "opened file://" in done.stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium is on PATH")
def test_the_page_in_a_browser(shop, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    exported(shop, "--output", str(path := tmp_path / "record.html"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.goto(path.as_uri())

        for holder in ("h1", "#answer", f"#e{shop.tax}", "#rounds"):
            expect(page.locator(holder)).to_contain_text(ATTACK)
        assert page.locator("img").count() == 0
        assert page.locator("#answer a").count() == 3
        assert page.locator(".card.stale").get_attribute("id") == f"e{shop.legacy}"
        assert page.locator("svg .arrow title").all_text_contents() == ["checkout calls tax"]

        citation, card = page.locator(f'#answer a[href="#e{shop.tax}"]'), page.locator(f"#e{shop.tax}")
        expect(card).not_to_be_in_viewport()
        citation.focus()
        page.keyboard.press("Enter")
        expect(card).to_be_in_viewport()
        expect(citation).to_be_in_viewport()
        expect(card.locator("summary")).to_be_focused()
        page.keyboard.press("Escape")
        expect(citation).to_be_focused()

        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        expect(page.locator("body")).not_to_have_css("background-color", light)
        page.get_by_role("button", name="Switch theme").click()
        expect(page.locator("body")).to_have_css("background-color", light)

        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        citation.click()
        expect(card).to_be_in_viewport()
        assert (requests, complaints) == ([path.as_uri()], [])

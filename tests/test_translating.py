"""A question in Chinese or Japanese reaches English code through the workspace's translations."""

import json

import pytest

CODE = {
    "src/coupons.py": "def delete_coupon(code):\n    coupons.remove(code)\n",
    "src/invoices.py": "def delete_invoice(number):\n    invoices.remove(number)\n",
    "src/mail.py": "def send_coupon(code):\n    outbox.append(code)\n",
}
ENGLISH = ["Delete", "Coupon", "Invoice", "New coupon", "Delete this invoice?"]
CHINESE = ["删除", "优惠券", "发票", "新建优惠券", "删除此发票？"]
JAPANESE = ["削除", "クーポン", "請求書", "新しいクーポン", "この請求書を削除しますか"]
# For each format: a file's path, what stands around its entries, and an entry.
FORMATS = {
    "json": ("locales/{}.json", '{{"shop": {{\n{1}"z": 0}}}}', '"k{}": "{}",\n'),
    "yaml": ("config/locales/{}.yml", "{0}:\n{1}", "  k{}: {}\n"),
    "php": ("lang/{}/shop.php", "<?php\nreturn [\n{1}];", "'k{}' => '{}',\n"),
    "xml": ("res/values-{}/strings.xml", "<resources>\n{1}</resources>", '<string name="k{}">{}</string>\n'),
    "properties": ("messages_{}.properties", "{1}", "k{}={}\n"),
    "po": ("locale/{}/app.po", "{1}", 'msgid "{2}"\nmsgstr "{1}"\n\n'),
}


def translations(kind, locale, texts):
    path, whole, entry = FORMATS[kind]
    written = [json.dumps(each)[1:-1] for each in texts] if kind == "properties" else texts
    entries = "".join(entry.format(at, each, ENGLISH[at]) for at, each in enumerate(written))
    return {path.format(locale): whole.format(locale, entries)}


def first_code(reply):
    return next(it["path"] for it in reply["results"] if it["path"].startswith("src/"))


@pytest.mark.parametrize("kind", FORMATS)
def test_each_kind_of_translation_file_is_a_bridge(repo, kind):
    originals = {} if kind == "po" else translations(kind, "en", ENGLISH)
    shop = repo(CODE | originals | translations(kind, "zh-CN", CHINESE))
    reply = shop.call("semantic_search", queries=["优惠券是在哪里被删除的"])
    assert first_code(reply) == "src/coupons.py"
    assert '"coupon delete"' in reply["notices"][0]


def test_an_ask_without_a_model_reads_japanese(repo):
    shop = repo(CODE | translations("json", "en", ENGLISH) | translations("json", "ja", JAPANESE))
    reply = shop.call("ask_context", query="請求書はどこで削除されますか")
    assert reply["answer"].index("delete_invoice") < (reply["answer"] + "delete_coupon").index("delete_coupon")
    assert any('"invoice delete"' in each for each in reply["notices"])


def test_with_no_bridge_the_reply_asks_for_english(repo):
    shop, question = repo(CODE), "优惠券是在哪里被删除的"
    assert "facets in English" in shop.text("semantic_search", queries=[question])
    assert "facets in English" in shop.text("ask_context", query=question)
    helped = shop.call("semantic_search", queries=[question, "delete a coupon"])
    assert first_code(helped) == "src/coupons.py"
    assert not helped.get("notices")


def test_code_with_comments_in_the_questions_language_needs_no_bridge(repo):
    commented = {"src/old.py": "def purge():\n    # 删除优惠券\n    pass\n"}
    shop = repo(CODE | commented | translations("json", "en", ENGLISH) | translations("json", "zh", CHINESE))
    assert first_code(shop.call("semantic_search", queries=["删除优惠券"])) == "src/old.py"

import json

import pytest

from ctxe.system.errors import InvalidParams
from ctxe.tools.invoke import as_json, as_text

SHOP = {
    "src/discounts.py": '''
        class Discount:
            """A coupon code that lowers an order's price."""

            def validate(self, order):
                """Reject a coupon that has expired."""
                if self.expires < order.date:
                    raise ValueError("this coupon is no longer valid")


        def apply_discount(order, discount):
            discount.validate(order)
            order.total -= discount.amount
        ''',
    "src/checkout.py": '''
        from discounts import apply_discount


        def checkout(order):
            """Apply each discount, then charge the order total."""
            for discount in order.discounts:
                apply_discount(order, discount)
            charge(order.total)
        ''',
    "src/mail.py": "def send_newsletter(smtp, subscribers):\n    smtp.deliver(subscribers)\n",
    "src/settings.py": "def load_cfg(env):\n    return env\n\n\ndef sku_of(row):\n    return row[0]\n",
    "src/user.py": "class User:\n    def validate(self):\n        return self.valid and self.longer\n",
    "tests/test_discounts.py": "def test_apply_discount():\n    apply_discount(order, discount)\n",
    "vendor/discounts.py": "def apply_discount(order, discount):\n    order.total -= discount.amount\n",
}


@pytest.fixture
def shop(repo):
    return repo(SHOP)


def search(shop, *queries, **options):
    return shop.call("semantic_search", queries=list(queries), **options)


def places(reply):
    return [f"{result['path']}:{result['symbol']}" for result in reply["results"]]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("apply_discount", "src/discounts.py:apply_discount"),
        ("applyDiscount", "src/discounts.py:apply_discount"),
        ("User.validate", "src/user.py:User.validate"),
        ("Discount.validate", "src/discounts.py:Discount.validate"),
        ("rejecting expired coupons", "src/discounts.py:Discount.validate"),
        ("ValueError: this coupon is no longer valid", "src/discounts.py:Discount.validate"),
        ("tests for applying a discount", "tests/test_discounts.py:test_apply_discount"),
        ("configuration", "src/settings.py:load_cfg"),
    ],
)
def test_the_best_result(shop, query, best):
    assert places(search(shop, query))[0] == best


def test_the_glossary_helps_unless_enhancement_is_off(shop):
    shop.write(".ctxe.toml", '[glossary]\nSKU = "stock keeping unit"\n')
    assert "src/settings.py:sku_of" in places(search(shop, "stock keeping unit"))
    assert "src/settings.py:sku_of" not in places(search(shop, "stock keeping unit", enhance_query=False))
    assert places(search(shop, "configuration", enhance_query=False)) == []


def test_path_weights_boost_and_demote(shop):
    shop.write(".ctxe.toml", '[search.path_weights]\n"vendor/" = 5\n')
    assert places(search(shop, "apply_discount"))[0] == "vendor/discounts.py:apply_discount"


def test_a_chunk_that_matches_most_facets_wins(shop):
    reply = search(shop, "apply a discount", "charge the total", "checkout an order")
    assert places(search(shop, "apply a discount"))[0] != places(reply)[0] == "src/checkout.py:checkout"
    assert reply["results"][0]["facets"] == [0, 1, 2]
    for number, facet in enumerate(reply["facets"]):
        assert facet["matched"] == sum(number in result["facets"] for result in reply["results"]) > 0


def test_an_off_topic_facet_is_marked_and_leaves_the_top_alone(shop):
    facets = ["reject an expired coupon", "validate the discount"]
    reply = search(shop, *facets, "send the newsletter")
    assert [facet["disjoint"] for facet in reply["facets"]] == [False, False, True]
    assert places(reply)[:3] == places(search(shop, *facets))[:3]


@pytest.mark.parametrize("queries", [["discount order"], ["discount", "order total"]])
def test_pages_join_into_the_whole_ranking(shop, queries):
    whole, paged, offset = search(shop, *queries, limit=50, body=False), [], 0
    while offset is not None:
        page = search(shop, *queries, limit=2, offset=offset, body=False)
        paged, offset = paged + page["results"], page["next_offset"]
    assert paged == whole["results"] and len(paged) == whole["total"] > 4
    assert [result["rank"] for result in paged] == list(range(1, len(paged) + 1))


def test_body_limit(shop):
    results = search(shop, "discount", body_limit=2)["results"]
    assert [result["content_status"] for result in results[:3]] == ["included", "included", "omitted_limit"]
    lines = (shop.root / results[0]["path"]).read_text().split("\n")
    assert results[0]["content"] == "\n".join(lines[results[0]["start_line"] - 1 : results[0]["end_line"]])
    assert {result["content"] for result in search(shop, "discount", body=False)["results"]} == {None}


def test_a_reply_fits_its_budget_by_bodies_first_and_then_by_results(repo, monkeypatch):
    shop = repo({f"m{n}.py": "def needle():\n" + "    pad = 'xxxxxxxxxxxxxxxxxxxxxxxxx'\n" * 50 for n in range(50)})
    for budget, all_listed in [(16000, True), (2000, False)]:
        monkeypatch.setenv("CTXE_REPLY_MAX_BYTES", str(budget))
        reply = shop.reply("semantic_search", bounded=True, queries=["needle"], limit=50)
        data = as_json(reply)
        assert max(len(json.dumps(data)), len(as_text(reply))) <= budget
        assert data["results"][7]["content_status"] == "omitted_budget"
        assert data["next_offset"] == (None if all_listed else len(data["results"]))


def test_path_and_a_workspace_below_the_root_are_scopes(shop):
    assert {it["path"] for it in search(shop, "discount", path="tests")["results"]} == {"tests/test_discounts.py"}
    reply = search(shop, "discount", workspace=str(shop.root / "vendor"))
    assert (places(reply), reply["scope"]) == (["vendor/discounts.py:apply_discount"], "vendor")
    assert places(search(shop, "discount", workspace=str(shop.root / "vendor"), path="discounts.py")) == places(reply)
    with pytest.raises(InvalidParams, match="leaves the workspace"):
        search(shop, "discount", workspace=str(shop.root / "vendor"), path="src")


def test_explain_lists_parts_that_add_up(shop):
    for result in search(shop, "apply a discount", explain=True)["results"]:
        assert sum(result["score_parts"].values()) == pytest.approx(result["score"], abs=0.002)
        assert len(result["score_parts"]) > 1


def test_a_query_with_nothing_behind_it_says_so(shop):
    assert search(shop, "kubernetes autoscaler")["match"] == "none"
    weak = search(shop, "kubernetes pod autoscaler replica order")
    assert weak["match"] == "weak" and len(weak["results"]) <= 3
    assert search(shop, "reject an expired coupon")["match"] == "good"


def test_a_list_sent_as_json_text_is_accepted(shop):
    assert shop.call("semantic_search", queries='["coupon", "order"]', limit="3") == search(
        shop, "coupon", "order", limit=3
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"queries": []}, "`queries` must be a list with a length from 1 to 4, not a list of 0"),
        ({"queries": list("abcde")}, "not a list of 5"),
        ({"queries": ["a", " \n"]}, "`queries[1]` is blank"),
        ({"queries": ["é" * 1025]}, "2,050 UTF-8 bytes long, and the limit is 2,048"),
        ({"queries": ["\ud800"]}, "not valid Unicode"),
        ({"queries": [3]}, "`queries[0]` must be text"),
        ({"queries": None}, "argument `queries` is required"),
        ({"limit": 51}, "`limit` must be a whole number from 1 to 50, not 51"),
        ({"offset": -1}, "`offset` must be a whole number of at least 0"),
        ({"limit": 3, "body_limit": 4}, "`body_limit` (4) is above `limit` (3)"),
        ({"path": "../other"}, "leaves the workspace"),
        ({"path": "/etc"}, "leaves the workspace"),
        ({"path": "nowhere"}, "No indexed file is at or below 'nowhere'"),
        ({"path": "a\0b"}, "NUL"),
        ({"workspace": "src"}, "not an absolute path"),
        ({"limt": 3}, "Did you mean `limit`?"),
    ],
)
def test_bad_arguments_name_their_cause(shop, arguments, message):
    with pytest.raises(InvalidParams) as caught:
        shop.call("semantic_search", **{"queries": ["order"], **arguments})
    assert message in caught.value.message


@pytest.mark.parametrize("query", ["?!", "'; DROP TABLE chunks; --", "a\0b c d", "the of", "é" * 1024, '"" "x'])
def test_odd_queries_are_answered(shop, query):
    assert search(shop, query)["facets"][0]["query"] == query


def test_an_empty_workspace_has_no_results(repo):
    assert search(repo({}), "anything")["match"] == "none"


def test_of_two_namesakes_the_one_in_use_comes_first(repo):
    twins = dict.fromkeys(["a.py", "b.py"], "class Request: ...\n")
    users = {f"use{n}.py": "from b import Request as R\n\nR()\n" for n in range(3)}
    assert places(search(repo(twins | users), "Request"))[:2] == ["b.py:Request", "a.py:Request"]

"""The tools that find and read code."""

import json

import pytest

from ctxe.system.errors import CtxeError, InvalidParams

SHOP = {
    "shop/__init__.py": "",
    "shop/store.py": '''
        class Store:
            def find(self, key):
                """Look a product up by its key."""
                return self.rows.get(key)


        class CachedStore(Store):
            def find(self, key):
                return super().find(key)


        class Outlet(Store):
            pass


        class Atlas:
            def find(self, place):
                return place
        ''',
    "shop/cart.py": '''
        from shop.store import Store

        TAX_RATE = 0.2


        def price(store: Store, key):
            """Work out what one product costs with tax."""
            # price comes from the store
            return store.find(key) * (1 + TAX_RATE)


        def checkout(store: Store, keys):
            for key in keys:
                try:
                    if key:
                        price(store, key)
                except KeyError:
                    print("no price")


        def main():
            checkout(Store(), ["a"])
        ''',
    "tests/test_cart.py": """
        from shop.cart import price
        from shop.store import Store


        def test_price():
            assert price(Store(), "a")
            assert getattr(Store(), "find")
        """,
    "docs/guide.md": "# Guide\n\nCall price first.\n\n## Tax\n\nIt is added.\n",
}


@pytest.fixture
def shop(repo):
    return repo(SHOP)


def uses(reply):
    return [(use["path"], use["line"], use["kind"]) for use in reply["references"]]


def test_references_are_not_mixed_up_with_namesakes(shop):
    assert uses(shop.call("find_references", symbol="Store.find")) == [
        ("shop/cart.py", 9, "call"),
        ("shop/store.py", 9, "call"),
        ("tests/test_cart.py", 7, "string"),
    ]
    assert shop.call("find_references", symbol="Atlas.find")["total"] == 0
    through = shop.call("find_references", symbol="CachedStore.find", include_tests=False)["references"]
    assert [(use["within"], use["via_base"]) for use in through] == [("price", True)]


def test_references_are_filtered_and_paged_with_complete_totals(shop):
    assert uses(shop.call("find_references", symbol="Store", kind="new", path="shop")) == [("shop/cart.py", 22, "new")]
    first = shop.call("find_references", symbol="Store", limit=2)
    rest = shop.call("find_references", symbol="Store", offset=first["next_offset"])
    assert uses(first) + uses(rest) == uses(shop.call("find_references", symbol="Store"))
    assert (first["total"], rest["next_offset"]) == (len(uses(first) + uses(rest)), None)


@pytest.mark.parametrize(
    "written",
    ["Store::find", "Store#find", "Store.find()", "store.py:Store.find", "shop/store.py:2", "shop/store.py:4",
     "shop.store.Store.find", "Outlet.find"],
)  # fmt: skip
def test_a_symbol_can_be_written_many_ways(shop, written):
    assert shop.call("find_references", symbol=written)["definition"]["symbol"] == "Store.find"


def test_an_ambiguous_symbol_lists_candidates_and_an_unknown_one_the_nearest(shop):
    with pytest.raises(CtxeError, match="names 3 symbols") as ambiguous:
        shop.call("call_graph", symbol="find")
    assert "shop/store.py:Atlas.find" in ambiguous.value.details["candidates"]
    with pytest.raises(CtxeError, match="nearest names: checkout"):
        shop.call("find_references", symbol="chekout")


def test_each_candidate_of_an_overloaded_name_can_be_asked_for(repo):
    project = repo({"Sum.java": "class Sum {\n  void add(int a) {}\n  void add(int a, int b) {}\n}\n"})
    with pytest.raises(CtxeError) as ambiguous:
        project.call("find_references", symbol="Sum.add")
    candidates = ambiguous.value.details["candidates"]
    assert [project.call("find_references", symbol=each)["definition"]["line"] for each in candidates] == [2, 3]


def test_a_scope_hides_the_rest(shop):
    reply = shop.call("find_references", symbol="price", workspace=str(shop.root / "shop"))
    assert uses(reply) == [("shop/cart.py", 16, "call")]
    with pytest.raises(CtxeError):
        shop.call("read_code", targets=["tests/test_cart.py"], workspace=str(shop.root / "shop"))


def test_the_call_graph_is_a_tree_in_each_direction(shop):
    reply = shop.call("call_graph", symbol="price", include_tests=False)
    assert [(node["symbol"], node["depth"]) for node in reply["callers"]] == [("checkout", 1), ("main", 2)]
    direct = {node["symbol"]: node.get("via_base", False) for node in reply["callees"] if node["depth"] == 1}
    assert direct == {"Store.find": False, "CachedStore.find": True}
    assert shop.text("call_graph", symbol="main", format="mermaid").startswith('flowchart LR\n  n0["main<br/>')
    assert "n0 -> n1" in shop.text("call_graph", symbol="main", format="dot")


def test_recursion_ends(repo):
    project = repo({"a.py": "def even(n):\n    return odd(n)\n\n\ndef odd(n):\n    return even(n)\n"})
    nodes = project.call("call_graph", symbol="even", direction="callees", depth=4)["callees"]
    assert [(node["symbol"], node.get("repeated", False)) for node in nodes] == [("odd", False), ("even", True)]
    assert len(project.call("trace_path", source="even", target="even")["paths"][0]) == 2


def test_a_trace_gives_each_call_site_and_what_it_sits_under(shop):
    (path,) = shop.call("trace_path", source="main", target="CachedStore.find")["paths"]
    assert [(hop["callee"]["symbol"], hop["line"], hop["under"]) for hop in path] == [
        ("checkout", 22, []),
        ("price", 16, ["for key in keys", "try", "if key"]),
        ("CachedStore.find", 9, []),
    ]
    assert "the other way" in shop.text("trace_path", source="price", target="main")
    assert shop.call("trace_path", source="main", target="price", max_depth=1)["paths"] == []


def test_a_trace_guesses_once_at_most_and_says_so(repo):
    twins = "".join(f"class {name}:\n    def emit_all(self):\n        {name}_work()\n" for name in ("A", "B"))
    project = repo(
        {"m.py": f"{twins}def A_work(): pass\ndef B_work(): pass\ndef start(thing):\n    thing.emit_all()\n"}
    )
    text = project.text("trace_path", source="start", target="B_work")
    assert "no chain of bound calls" in text and "B.emit_all  at m.py:10  [possible]" in text


def test_grep_says_what_each_match_is(shop):
    roles = [
        (match["path"], match["line"], match["role"]) for match in shop.call("search_text", pattern="price")["matches"]
    ]
    assert roles[:4] == [
        ("shop/cart.py", 6, "definition"),
        ("shop/cart.py", 8, "comment"),
        ("shop/cart.py", 16, "reference"),
        ("shop/cart.py", 18, "string"),
    ]
    assert ("docs/guide.md", 3, "text") in roles
    narrow = shop.call("search_text", pattern="price", path="tests", limit=1)
    assert (narrow["total"], len(narrow["matches"]), narrow["defined_at"][0]["line"]) == (3, 1, 6)
    assert shop.call("search_text", pattern="(1 + tax", literal=True, ignore_case=True)["total"] == 1
    assert shop.call("search_text", pattern=r"\u0054AX_RATE =")["total"] == 1


@pytest.mark.parametrize("pattern", ["(", "a(?=b)", r"(a)\1", "", "a\nb"])
def test_a_bad_pattern_is_a_clear_error(shop, pattern):
    with pytest.raises(InvalidParams, match="pattern"):
        shop.call("search_text", pattern=pattern)


def test_reading_a_symbol_shows_what_it_uses_and_who_uses_it(shop):
    text = shop.text("read_code", targets=["price", "Store.find", "nothing_at_all"])
    assert "9     return store.find(key)" in text
    assert "Store.find  shop/store.py:2  def find(self, key) — Look a product up" in text
    assert "tests: tests/test_cart.py" in text and "Overridden by: CachedStore.find" in text
    assert "Not read: nothing_at_all" in text


def test_ranges_files_and_chunks_are_read_within_their_limits(shop):
    shop.write("long.py", "".join(f"def step{number}():\n    return {number}\n" for number in range(1100)))
    chunk_id = shop.call("search_code", query="checkout")["results"][0]["chunk_id"]
    chunk, ranged, outlined = shop.call("read_code", targets=[chunk_id, "long.py:3-99", "long.py"], max_lines=9)[
        "results"
    ]
    assert chunk["content"].startswith("def checkout")
    assert (ranged["start_line"], ranged["end_line"], ranged["last_line"]) == (3, 11, 99)
    assert "content" not in outlined and "def step0() :1-2" in outlined["outline"]
    assert shop.call("read_code", targets=["long.py"], full=True)["results"][0]["end_line"] == 2000
    for target in ("long.py:9-3", "long.py:5000-5001", "../secret.py", "shop/", "999999"):
        with pytest.raises(CtxeError):
            shop.call("read_code", targets=[target])


def test_symbols_are_found_by_behaviour_and_by_kind(shop):
    options = dict.fromkeys(("with_context", "group_results", "include_ranking_factors"), True)
    reply = shop.call("search_code", query="what does a product cost with tax", **options)
    best = reply["results"][0]
    assert (best["symbol"], best["doc"]) == ("price", "Work out what one product costs with tax.")
    assert "TAX_RATE" in best["context"] and 1 in reply["grouped_results"]["function"]
    *parts, final = best["ranking_factors"].values()
    assert sum(parts) == pytest.approx(final, abs=0.01)
    assert {found["kind"] for found in shop.call("search_code", query="store", kind="class")["results"]} == {"class"}
    assert shop.call("search_code", query="TAX_RATE")["results"][0]["symbol"] == "TAX_RATE"


def test_an_outline_lists_a_file_and_maps_a_folder(shop):
    assert "  class Store :1-4\n    def find(self, key) :2-4" in shop.text("outline", path="shop/store.py")
    assert "Tax :5-7" in shop.text("outline", path="docs/guide.md")
    for number in range(30):
        shop.write(
            f"shop/page{number}.py", f"from shop.cart import price\n\n\ndef render_{number}():\n    price(1, 2)\n"
        )
    shop.write("shop/mail.py", "def send_receipt_email():\n    pass\n")
    text = shop.text("outline", max_tokens=200)
    assert "def price" in text and "send_receipt" not in text and "test_price" not in text and len(text) < 800
    assert shop.text("outline", max_tokens=200, focus="email a receipt").startswith("shop/mail.py")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cart", ["shop/cart.py", "tests/test_cart.py"]),
        ("test cart", ["tests/test_cart.py"]),
        ("stroe.py", ["shop/store.py"]),
        ("*.{md,txt}", ["docs/guide.md"]),
        ("shop/[cs]*.py", ["shop/cart.py", "shop/store.py"]),
        ("zzzzzz", []),
    ],
)
def test_files_are_found_by_name_or_glob(shop, query, expected):
    assert [file["path"] for file in shop.call("find_files", query=query)["files"]] == expected


def test_every_reply_fits_a_small_budget(repo, monkeypatch):
    callers = "".join(f"def caller_{number}():\n    return core({number})\n" for number in range(300))
    project = repo({"m.py": f"def core(x):\n    pass\n{callers}"}, git=True)
    project.write("m.py", f"def core():\n    pass\n{callers}")
    monkeypatch.setenv("CTXE_REPLY_MAX_BYTES", "2000")
    for name, arguments in {
        "find_references": {"symbol": "core"},
        "call_graph": {"symbol": "core", "format": "mermaid"},
        "search_text": {"pattern": "core"},
        "search_code": {"query": "caller", "limit": 30, "group_results": True},
        "read_code": {"targets": ["m.py", "m.py:1-200", "core"]},
        "change_impact": {"diff": True},
        "check_changes": {},
        "outline": {},
    }.items():
        assert len(json.dumps(project.call(name, bounded=True, **arguments), ensure_ascii=False).encode()) <= 2000, name
        assert len(project.text(name, bounded=True, **arguments).encode()) <= 2000, name


def test_the_commands_take_the_same_arguments(shop):
    done = shop.cli("refs", "price", "--kind", "call", "--no-tests", "--json")
    assert uses(json.loads(done.stdout)) == [("shop/cart.py", 16, "call")]
    assert shop.cli("callgraph", "price", "--depth", "5").returncode == 2


def test_search_text_takes_globs_and_says_what_its_limit_left_out(repo):
    made = repo({"src/a.py": "retry()\n", "src/b.ts": "retry()\n", "tests/test_a.py": "retry()\nretry()\n"})
    assert made.call("search_text", pattern="retry", limit=1)["past_the_limit"] == {"test": 2, "production": 1}
    kept = made.call("search_text", pattern="retry", include=["*.py"], exclude=["tests/"])
    assert ([match["path"] for match in kept["matches"]], kept["total"]) == (["src/a.py"], 1)
    with pytest.raises(CtxeError, match="No indexed file passes"):
        made.call("search_text", pattern="retry", include=["*.go"])


def test_hints_name_commands_on_the_command_line_and_tools_elsewhere(repo):
    made = repo({"a.py": "def read_code():\n    pass\n"})
    assert made.text("find_references", symbol="read_code").endswith("Next: search_text finds other mentions.")
    printed = made.cli("refs", "read_code").stdout
    assert "to read_code (a.py:1)" in printed and "Next: `ctxe grep` finds other mentions." in printed
    assert "`ctxe symbols` or `ctxe outline`" in made.cli("read", "zzzz").stderr


def test_a_capped_ranking_does_not_present_its_cap_as_the_total(repo):
    made = repo({"a.py": "".join(f"def needle_{n}():\n    pass\n" for n in range(600))})
    assert "of over 500 " in made.text("semantic_search", queries=["needle"])
    assert "of over 500 candidates" in made.text("search_code", query="needle")
    assert "over" not in made.text("semantic_search", queries=["599"])


def test_a_rename_lists_every_line_to_change_and_sets_the_doubtful_apart(repo):
    made = repo(
        {
            "base.py": "class Base:\n    def pay(self): ...\n\n\ndef pay_all(): ...\n",
            "card.py": "from base import Base\n\n\nclass Card(Base):\n    def pay(self): ...\n",
            "cash.py": "from base import Base\n\n\nclass Cash(Base):\n    def pay(self): ...\n\n\nCash().pay()\n",
            "other.py": "class Fine:\n    def pay(self): ...\n\n\nFine().pay()\nsend(x, 'pay')  # pay\n",
            "api.py": "from base import pay_all\nfrom base import pay_all as run\n\n__all__ = ['pay_all']\nrun()\n",
            "README.md": "Call pay.\n",
        }
    )

    def lines(reply):
        return sorted(f"{use['path']}:{use['line']}" for use in reply["references"])

    method = made.call("find_references", symbol="Card.pay", rename=True)
    assert lines(method) == ["base.py:2", "card.py:5", "cash.py:5", "cash.py:8"]
    assert method["references"][-1]["columns"] == [8]
    assert (method["doubtful"], method["in_docs"]) == (["other.py:6 string"], ["other.py:6", "README.md:1"])
    assert lines(made.call("find_references", symbol="pay_all", rename=True)) == [
        "api.py:1",
        "api.py:2",
        "api.py:4",
        "base.py:5",
    ]


def test_a_rename_of_a_method_says_that_a_library_may_need_its_name(repo):
    source = "import threading\n\n\nclass Job(threading.Thread):\n    def run(self): ...\n\n\ndef plan(): ...\n"
    made = repo({"job.py": source})
    assert "a library needs this name" in made.call("find_references", symbol="Job.run", rename=True)["unseen"]
    assert "library" not in made.call("find_references", symbol="plan", rename=True)["unseen"]


def test_a_rename_of_a_member_includes_its_name_in_types_but_not_in_values(repo):
    made = repo({"a.ts": "interface Till { pay(): void }\ntype P = Pick<Till, 'pay'>;\nlog('pay');\n"})
    reply = made.call("find_references", symbol="Till.pay", rename=True)
    assert ([use["line"] for use in reply["references"]], reply["doubtful"]) == ([1, 2], ["a.ts:3 string"])


def test_a_full_reply_gives_up_hints_before_code_and_says_what_it_cut(repo):
    helpers = "".join(f"def helper_{n}({'argument_' * 9}):\n    pass\n\n\n" for n in range(8))
    calls = "".join(f"    helper_{n % 8}('{'x' * 60}')\n" for n in range(60))
    jobs = "".join(f"def job_{n}():\n{calls}\n\n" for n in range(6))
    made = repo({"helpers.py": helpers, "jobs.py": f"from helpers import *\n\n\n{jobs}"})
    results = made.call("read_code", targets=[f"job_{n}" for n in range(6)], bounded=True)["results"]
    assert not any(it.get("defined_elsewhere") for it in results) and all(it["more_defined"] for it in results)
    assert [it["rest"] for it in results] == [f"jobs.py:{it['end_line'] + 1}-{it['last_line']}" for it in results]
    assert "rest" not in made.call("read_code", targets=["job_0"])["results"][0]

import pytest

from ctxe.system.errors import CtxeError

TOTAL = """def total_price(items, rate):
    result = 0
    for item in items:
        if item.price > 0 and not item.free:
            result = result + item.price * item.count * rate
    return round(result, 2)
"""
SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": f"from shop import cart\n\n\n# @ctxe:labels[money, core] @lci:category[billing]\n{TOTAL}",
    "shop/cart.py": """from shop.prices import total_price

HINT = "@ctxe:labels[in_a_string]"


class Base:
    def pay(self):
        return 0


class Cart(Base):
    def pay(self):
        return total_price([], 1)

    def _clear_all(self):
        print("cleared")
""",
    "shop/names.py": "".join(f"def load_item_{n}():\n    pass\n" for n in range(6)),
    "tests/test_cart.py": "from shop.prices import total_price\n\n\ndef test_total():\n    total_price([], 1)\n",
}
EFFECTS = {
    "a.py": """import os
count = 0
seen = []
def pure_add(a, b): return a + b
def pure_twice(a): return pure_add(a, a) + len("x")
def pure_builds(a):
    out = {}
    out["a"] = a
    return out
def impure_prints(a): print(a)
def impure_through(a): return impure_prints(a)
def impure_global():
    global count
    count += 1
def impure_argument(a): a.x = 1
def impure_shared(a): seen[0] = a
def unknown_callback(f): return f()
def unknown_method(a): a.append(1)
def unknown_reads(): return count
def unknown_environment(): return os.environ["A"]
def unknown_extends(a, b): a += b
def unknown_alias(a):
    b = a
    b[0] = 1
def unknown_consumes(a):
    for x in a: return x
def unknown_stub(): ...
def unknown_shadow(len): return len(1)
""",
    "b.ts": """let n = 0;
export const pure_arrow = (a: number) => { const b = a * 2; return Math.max(a, b); };
function impure_count() { n++; }
function impure_scoped() { { let n = 1; } n = 2; }
function impure_log() { console.log(1); }
function impure_clock() { return Date.now(); }
function unknown_default(a = n) { return a; }
function unknown_using() { using held = take(); return held; }
function unknown_caught() { try { } catch (e) { e.x = 1; } }
function unknown_delete(a) { delete a.x; }
""",
    "c.go": """package c
import "fmt"
var n int
func pure_go(a int) int { b := a + 1; return b }
func pure_named() (b int) { b = 1; return }
func impure_go() { n = 1 }
func impure_print() { fmt.Println(1) }
func impure_pointer(p *int) { *p = 1 }
func unknown_channel(c chan int) int { return <-c }
""",
    "d.rs": "fn unknown_rust(a: i32) -> i32 { a }\n",
}


def test_purity_is_claimed_only_when_everything_is_understood(repo):
    results = repo(EFFECTS).call("side_effects", limit=100)["results"]
    assert len(results) == 33
    assert [each for each in results if not each["symbol"].startswith(each["purity"])] == []


def test_symbols_are_filtered_and_inspected(repo):
    shop = repo(SHOP)

    def listed(**filters):
        return [each["symbol"] for each in shop.call("list_symbols", **filters)["results"]]

    assert listed(implements="Base") == ["Cart"]
    assert listed(parent_class="Cart", visibility=["public"]) == ["Cart.pay"]
    assert listed(query="total", path_patterns=["**/*.py", "!tests/**"]) == ["total_price"]
    details = shop.call("inspect_symbol", symbols=["total_price"])["symbols"]["shop/prices.py:total_price"]
    assert details["metrics"]["complexity"] == 4
    assert details["totals"]["callers"] == 1


def test_the_briefing_covers_shipping_code_and_says_what_is_unknown(repo):
    shop = repo(SHOP)
    reply = shop.call("code_insight")
    assert reply["excluded_from_analysis"] == {"test": "1 (tests/)"}
    assert reply["sections"]["import_cycles"]["total"] == 1
    assert reply["sections"]["git_hotspots"].startswith("unknown")
    assert "total_price" in shop.cli("insight").stdout
    with pytest.raises(CtxeError, match="production"):
        shop.call("code_insight", attributes=["nope"])


def test_relationships_are_filtered_before_they_are_capped(repo):
    shop = repo(SHOP)
    reply = shop.call("analyze_relationships", target="total_price", max_nodes=1)
    assert [node["symbol"] for node in reply["graph"]] == ["shop/cart.py:Cart.pay"]
    assert reply["cap_metadata"]["cap_reached"]
    assert reply["filter_diagnostics"]["exclusion_buckets"]["tests"] == 2
    assert reply["circular_dependencies"] == ["shop/prices.py -> shop/cart.py -> shop/prices.py"]
    for form in ("mermaid", "ascii", "dot"):
        assert "Cart.pay" in shop.text("analyze_relationships", target="total_price", visualization_format=form)
    related = shop.call("get_related_context", target="total_price")["related_files"]
    assert [(each["path"], each["relationship_type"]) for each in related] == [("shop/cart.py", "called_by")]


def test_context_is_packed_within_its_budget(repo):
    shop = repo(SHOP)
    for strategy in ("hybrid", "text", "dependency", "recency", "adaptive"):
        reply = shop.call("optimize_context", query="total price of items", strategy=strategy, max_tokens=120)
        assert "def total_price" in reply["optimized_context"]
        assert reply["token_count"] <= 120
    with pytest.raises(CtxeError, match=r"(?i)embedding|vector"):
        shop.call("vector_search", query="total price")


def test_a_change_is_reviewed_for_copies_names_and_metrics(repo):
    shop = repo(SHOP, git=True)
    shop.write("shop/copy.py", TOTAL.replace("total_price", "sumPrices").replace("result", "amount"))
    reply = shop.call("git_analysis")
    assert reply["duplicates"][0]["finding"] == "91% like total_price (shop/prices.py:5)"
    assert "snake_case" in reply["naming"][0]["finding"]
    assert reply["metrics"][0]["finding"].startswith("complexity new -> 4")
    assert shop.call("code_insight", mode="git")["sections"]["git_hotspots"][0]["commits"] == 1


def test_annotations_come_from_comments_alone(repo):
    shop = repo(SHOP)
    reply = shop.call("semantic_annotations", category="billing")
    assert [each["symbol"] for each in reply["results"]] == ["total_price"]
    assert reply["labels"] == {"core": 1, "money": 1}


def test_a_loaded_context_flags_what_changed(repo):
    shop = repo(SHOP)
    shop.call("context", operation="save", name="pay", refs=["Cart.pay", "total_price", "shop/names.py"], note="Half")
    shop.write("shop/prices.py", SHOP["shop/prices.py"].replace("> 0", "> 1"))
    shop.write("shop/cart.py", "import os\n" + SHOP["shop/cart.py"])
    shop.delete("shop/names.py")
    reply = shop.call("context", operation="load", name="pay")
    assert [item["state"] for item in reply["items"]] == ["moved", "changed", "deleted"]
    assert reply["contexts"][0]["note"] == "Half"


def test_terms_and_index_figures(repo):
    shop = repo(SHOP)
    assert shop.call("search_knowledge", query="idempotant")["results"][0]["term"] == "idempotent"
    assert shop.call("search_knowledge", query="idempotant", fuzzy_matching=False)["total"] == 0
    assert shop.call("index_stats", deep=True)["diagnostics"]["symbols"]["class"] == 2


def test_a_pattern_comes_with_its_evidence(repo):
    heirs = "".join(f"class {name}(Job):\n    def step(self): pass\n" for name in "AB")
    jobs = repo({"jobs.py": f"class Job:\n    def run(self): self.step()\n    def step(self): pass\n{heirs}"})
    [pattern] = jobs.call("analyze_relationships", target="Job", mode="deep")["patterns"]
    assert (pattern["name"], pattern["evidence"]) == ("Template Method", "jobs.py:2 calls step, which 2 types override")

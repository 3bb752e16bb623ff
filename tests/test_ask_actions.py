"""What the model gets back for read, grep, trace and search."""

import pytest
from scripted import SHOP, calls, run_here

pytest_plugins = ["scripted"]

ADMIN = """
    RETRY_LIMIT = 3


    class Account:
        quota = 10

        def remove(self, user):
            if user.is_admin:
                self.erase_everything()
    """
LONG = "def total(value):\n" + "".join(f"    value += {line}  # line {line} of the sum\n" for line in range(2, 41))
PADDING = {f"pad{n}.py": f"def pad{n}(user):\n    '{'x' * 300}'\n    return user.is_admin\n" for n in range(9)}


@pytest.fixture
def results(repo, provider):
    """The text of each round's results, for these files and these rounds of actions."""

    def run(files, *rounds):
        provider.says(*(calls(*actions) for actions in rounds), "Nothing [absent].")
        run_here(repo(files), "zebra?")
        return [request["messages"][-1]["content"] for request in provider.requests[1 : len(rounds) + 1]]

    return run


def read(*targets):
    return "read", {"targets": list(targets)}


def test_a_read_repeats_the_lines_that_a_grep_showed(results):
    grepped, shown = results(
        {"admin.py": ADMIN} | PADDING, [("grep", {"pattern": "is_admin"})], [read("Account.remove")]
    )
    assert all("| if user.is_admin:\n|  self.erase_everything()" in text for text in (grepped, shown))


def test_only_a_long_run_that_was_shown_becomes_a_marker(results):
    _, again = results({"sum.py": LONG}, [read("sum.py:5-30", "sum.py:35-36")], [read("total")])
    assert "(lines 5-30 are shown above)" in again and "line 6 " not in again
    assert all(f"line {number} " in again for number in (4, 31, 35, 36, 40))


def test_fields_and_constants_can_be_read_and_a_misspelling_gets_near_matches(results):
    (shown,) = results({"admin.py": ADMIN}, [read("RETRY_LIMIT", "Account.quota", "Account.remvoe", "zzzz")])
    assert "RETRY_LIMIT = 3" in shown and "quota = 10" in shown
    assert "The nearest names: Account.remove" in shown and "Look for it with search or grep." in shown


def test_every_target_gets_its_code_or_a_reason(results):
    files = {f"m{n}.py": LONG.replace("total", f"total{n}") for n in range(26)}
    (shown,) = results(files, [read("m0.py:90-99", {"path": "m1.py"}, *(f"total{n}" for n in range(26)))])
    assert "m0.py has lines 1-40" in shown and '{"path": "m1.py"}' in shown
    assert "these were not read: total22, total23, total24, total25" in shown
    assert "No room for" in shown
    assert all(f"m{n}.py:1-40 total{n}" in shown for n in range(22))


def test_the_members_of_a_long_class_are_named_once(results):
    methods = "".join(f"    def step{n}(self):\n        return '{'x' * 300}'\n\n" for n in range(30))
    first, second = results({"big.py": f"class Big:\n{methods}"}, [read("Big")], [read("big.py", "Big.step3")])
    assert "Big.step29" in first and "Big.step29" not in second and "def step3(self)" in second


def test_grep_lists_shipping_code_first_counts_the_rest_and_takes_globs(results):
    tests = {f"a_tests/test_{name}": text for name, text in PADDING.items()}
    tests |= {f"docs/{n}.md": f"is_admin {'y' * 300}\n" for n in range(15)}
    grep = {"pattern": "is_admin"}
    everything, filtered = results(
        {"zone/admin.py": ADMIN} | tests,
        [("grep", grep)],
        [("grep", grep | {"include": ["*.{py,js}"], "exclude": "a_tests/"})],
    )
    assert everything.index("] zone/admin.py") < everything.index("] a_tests/")
    assert "4 of 25 matching lines. Not listed: 15 in docs files, 6 in test files" in everything
    assert "erase_everything" in filtered and "a_tests/test" not in filtered and "docs/" not in filtered


def test_trace_names_the_tests_and_shows_the_calling_lines_of_the_rest(results):
    test = "from shop.discounts import validate_code\n\ndef test_code():\n    assert validate_code('SECRET', 1, 2)\n"
    (shown,) = results(
        SHOP | {"tests/test_it.py": test}, [("trace", {"relation": "callers", "symbol": "validate_code"})]
    )
    assert "In tests: tests/test_it.py:test_code" in shown and "SECRET" not in shown
    assert "validate_code(code, self.subtotal(), today)" in shown and "def apply_discount" not in shown


def test_search_ranks_definitions_and_not_files(results):
    files = {"mail.py": "".join(f"def {verb}_invoice(invoice):\n    pass\n\n\n" for verb in ("send", "sign", "void"))}
    files |= {f"note{n}.py": f"def note{n}():\n    return 'invoice'\n" for n in range(12)}
    (shown,) = results(files, [("search", {"query": "invoice"})])
    assert max(shown.index(f"{verb}_invoice") for verb in ("send", "sign", "void")) < shown.index("note")


def test_a_grep_hit_has_its_blocks_and_says_when_it_is_a_test(results):
    test = "class Fake:\n    def setup(self):\n        self.is_admin = 99\n"
    (shown,) = results({"admin.py": ADMIN, "tests/test_a.py": test} | PADDING, [("grep", {"pattern": "is_admin"})])
    assert "Fake.setup (test)\n|def setup(self):\n| self.is_admin = 99" in shown and "Account.remove\n" in shown


def test_any_id_of_a_function_gives_all_of_it_and_the_constants_that_it_uses(repo, provider):
    body = "".join(f"    value += {line} * RATE  # line {line} of the sum\n" for line in range(2, 120))
    made = repo({"sum.py": f"from rates import RATE\ndef total(value):\n{body}", "rates.py": "RATE = 0.25\n"})
    with made.open() as index:
        *_, before, last = index.chunks_of("sum.py")
    provider.says(calls(read(str(last.id))), "Nothing [absent].")
    run_here(made, "zebra?")
    shown = provider.requests[1]["messages"][-1]["content"]
    assert before.symbol == "total" and shown.count("of the sum") == 118 and "RATE = 0.25" in shown


def test_the_id_of_a_long_interface_gives_all_its_members(repo, provider):
    members = "".join(f"\t// Step{n} does the step of that number.\n\tStep{n}(ctx Context) error\n" for n in range(45))
    made = repo({"driver.go": f"package store\n\ntype Driver interface {{\n{members}}}\n"})
    with made.open() as index:
        header = next(chunk for chunk in index.chunks_of("driver.go") if chunk.symbol == "Driver")
    provider.says(calls(read(str(header.id))), "Nothing [absent].")
    run_here(made, "zebra?")
    assert provider.requests[1]["messages"][-1]["content"].count("(ctx Context) error") == 45


def test_a_long_file_comes_with_the_parts_that_match_the_question(repo, provider):
    steps = "".join(f"def step{n}():\n    return '{'x' * 300}'\n\n\n" for n in range(30))
    made = repo({"big.py": f"{steps}def erase_uploads():\n    return 'from the disk'\n", **PADDING})
    provider.says(calls(read("big.py")), "Nothing [absent].")
    run_here(made, "Does `pad1` erase uploads?", facets=["is_admin"])
    prompt = "".join(message["content"] or "" for message in provider.requests[1]["messages"])
    assert prompt.count("from the disk") == 1 and "step29" in prompt and "def step29" not in prompt

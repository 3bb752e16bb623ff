"""The claims that the index settles, and the citations that it mends, with no model."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxe.check.folding import fold
from ctxe.check.sentences import sentences
from ctxe.check.sources import Indexed
from ctxe.check.units import Quantity
from ctxe.check.verify import verify
from ctxe.records.evidence import Collector
from ctxe.records.record import Record

FILES = {
    "limits.go": """
        package limits

        import "time"

        const pause = 20 * time.Minute
        const maxUpload = 4 << 20

        func Wait() {
            time.Sleep(pause)
        }
        """,
    "Options.cs": """
        public enum Mode {
            Include,
            Exclude,
        }
        public class Options {
            public Mode Filter { get; set; } = Mode.Include;
            public TimeSpan Grace { get; set; } = TimeSpan.FromHours(2);
            public bool Archive { get; set; } = true;
            public int PageSize = 25;
            public int BatchSize = 200;
        }
        """,
    "mail.py": """
        import hashlib
        import os

        MAX_RETRIES = 3
        TOKEN_TTL_S = 15 * 60
        PORT = int(os.getenv("MAIL_PORT", "2525"))


        def post(letter, copies=2, width=72, signed=False, font="serif"):
            for _ in range(MAX_RETRIES + 1):
                stamp(letter)
            if letter.is_urgent:
                ring(letter)
            return hashlib.sha256(letter).digest()


        def stamp(letter):
            weigh(letter)


        def weigh(letter):
            return len(letter)


        def ring(letter):
            return letter


        def shred(letter):
            return None


        class Parcel:
            def label(self):
                return self.seal()

            def seal(self):
                return 1


        class Crate(Parcel):
            pass


        class Tube(Parcel):
            pass
        """,
    "depot.py": """
        from flask import Flask

        from mail import weigh

        app = Flask(__name__)


        @app.post("/parcels")
        def accept(thing):
            return weigh(thing), thing.seal()


        @app.get("/prices")
        def prices():
            return []
        """,
    "tests/test_mail.py": "from mail import ring\n\n\ndef test_ring():\n    ring(1)\n",
    "shapes.ts": "interface Flat {}\nclass Shape {}\nclass Ring extends Shape implements Flat {}\n",
}

# A verdict, a sentence, and a part of the reason.
CASES = """
proved | `pause` is 20 minutes [limits.go:5]. | limits.go:5
proved | `pause` is 1200 seconds [limits.go:5].
refuted | `pause` is 20 seconds [limits.go:5]. | `20 * time.Minute`
refuted | It rests for 20 hours (`pause`) [limits.go:5].
unverified | It rests for 20 seconds [limits.go:5]. | 20 seconds
matched | `Wait` rests for 20 minutes [limits.go:8-10].
unverified | `Wait` rests for 25 minutes [limits.go:8-10].
matched | An upload may take 4 MiB [limits.go:6].
unverified | An upload may take 4 KiB [limits.go:6].
proved | `TOKEN_TTL_S` is 15 minutes [mail.py:5].
refuted | `TOKEN_TTL_S` is 15 seconds [mail.py:5].
proved | `Grace` defaults to two hours [Options.cs:7].
refuted | The `Grace` option has a default of 2 days [Options.cs:7].
proved | `copies` defaults to 2, and `width` defaults to 72 [mail.py:9].
refuted | `post` has `copies` default to 72 and `width` default to 2 [mail.py:9]. | is `2`
refuted | The default `width` is 2 [mail.py:9].
refuted | `signed` is `True` by default [mail.py:9].
refuted | `Archive` is off by default [Options.cs:8].
refuted | `font` defaults to "sans" [mail.py:9].
proved | `MAIL_PORT` defaults to 2525 [mail.py:6].
refuted | `PORT` defaults to 25 [mail.py:6].
refuted | `Filter` defaults to Exclude [Options.cs:6].
refuted | The page size is 200 [Options.cs:9-10]. | Options.cs:9
matched | The page size is 25 [Options.cs:9-10].
matched | The page sizes are 200 at most and 25 for `PageSize` [Options.cs:9-10].
matched | When `copies` is 72, much paper goes [mail.py:9].
matched | A letter is stamped 4 times [mail.py:4-11].
unverified | A letter is stamped 9 times [mail.py:4-11].
matched | With 2 copies of 72 columns, that makes 144 in all [mail.py:9].
matched | It takes any number of copies, e.g. 17 [mail.py:9].
refuted | The letter is hashed with SHA-512 [mail.py:14]. | `sha256`
matched | The letter is hashed with SHA-256 [mail.py:14].
proved | `post` calls `stamp` and `ring` [mail.py:9-14]. | mail.py:11
proved | The `stamp` function is invoked by `post()` [mail.py:9-14].
matched | `post` calls `ring` if the letter is light [mail.py:9-14].
matched | `post` only calls `stamp` [mail.py:9-14].
matched | `post` calls `ring` and then `stamp` [mail.py:9-14].
matched | `post` calls `weigh` [mail.py:9-22].
refuted | `stamp` calls `post` [mail.py:9-18]. | mail.py:11
refuted | `post` is called from `stamp` [mail.py:9-18].
refuted | `post` calls `stamp` and `shred` [mail.py:9-30]. | does not call `shred`
refuted | `stamp` looks at the letter and then calls `ring` [mail.py:17-26].
matched | `stamp` should call `ring` [mail.py:17-26].
matched | The caller of `stamp` calls `ring` [mail.py:9-26].
matched | `post` calls `stamp`, and `shred` returns nothing [mail.py:9-30].
proved | `Crate` inherits from `Parcel` [mail.py:41].
refuted | `Parcel` is a subclass of `Crate` [mail.py:33-42].
refuted | `Tube` extends `Crate` [mail.py:41-46].
proved | `Ring` implements `Flat` [shapes.ts:3].
refuted | `Shape` extends `Ring` [shapes.ts:2-3].
proved | `depot.py` imports `mail` [depot.py:3].
refuted | `mail.py` imports `depot.py` [mail.py:1-2] [depot.py:3].
proved | `ring` is called only by `post` [mail.py:9-14].
refuted | `weigh` is only called from `stamp` [mail.py:17-18]. | depot.py:10, in `accept`
refuted | Only `stamp` calls `weigh` [mail.py:17-18].
refuted | The only caller of `weigh` is `stamp` [mail.py:17-18].
refuted | `stamp` is the only function that uses `weigh` [mail.py:17-18].
refuted | Nothing else calls `weigh` [mail.py:17-18].
matched | `weigh` is called only by `stamp` and `accept` if at all [mail.py:17-18] [depot.py:9-10].
unverified | `seal` is called only by `label` [mail.py:34-38]. | not established: depot.py:10
refuted | `Crate` is the only subclass of `Parcel` [mail.py:41]. | `Tube`
proved | `shred` is never called [mail.py:29].
refuted | `weigh` is never called [mail.py:21].
refuted | `post` never calls `ring` [mail.py:9-14]. | mail.py:13
refuted | `post` does not use `stamp` [mail.py:9-14].
matched | `post` never calls `ring` twice [mail.py:9-14].
matched | For a slow letter, `post` never calls `ring` [mail.py:9-14].
matched | `stamp` never calls `ring` [mail.py:17-18].
refuted | `post` always calls `ring` [mail.py:9-14]. | `if letter.is_urgent`
matched | `stamp` always calls `weigh` [mail.py:17-18].
proved | `POST /parcels` is handled by `accept` [depot.py:8-10].
refuted | `GET /parcels` is handled by `accept` [depot.py:8-10]. | `POST /parcels`
refuted | `prices` handles `POST /parcels` [depot.py:8-15]. | `accept`
unverified | `post` calls `frank` [mail.py:9-14]. | `frank`
"""


@pytest.fixture
def check(repo):
    with repo(FILES).open(graph=True) as index:
        yield lambda draft: verify(draft, Indexed(Record(query="How?", draft=draft), index, Collector(), {}))


def test_each_kind_of_claim_gets_its_verdict_and_the_place_that_decides_it(check):
    wrong = []
    for case in CASES.strip().split("\n"):
        verdict, draft, *reason = case.split(" | ")
        (sentence,) = check(draft).sentences
        if sentence.verdict != verdict or not all(part in sentence.basis for part in reason):
            wrong.append(f"{case} -> {sentence.verdict}: {sentence.basis}")
    assert not wrong, "\n".join(wrong)


def test_what_claims_nothing_of_the_code_is_not_held_against_an_answer(check):
    cited = "`post` stamps a letter [mail.py:9-14]."
    for words in (
        "I can't run anything, so these are predictions.",
        "These results are predicted from code, not run.",
        "I changed no files.",
        "`post` then prints `<Letter urgent=yes>` [mail.py:9-14][calc].",
    ):
        assert not any(it.has_failed for it in check(f"{cited}\n\n{words}").sentences), words
    assert check("`post` then gives `franked_letter` [mail.py:9-14][calc].").sentences[0].has_failed


def test_a_product_is_held_to_the_code_as_a_whole(repo):
    shop = repo({"limits.py": "LONGEST_NOTE = 8 * 1024\n"})
    drafts = [f"A note holds up to {count} * 1024 bytes [limits.py:1]." for count in (8, 16)]
    replies = [shop.call("ask_context", query="How long?", draft=draft) for draft in drafts]
    assert [it["diagnostics"]["evidence_validity"]["status"] for it in replies] == ["valid", "partial"]


def test_a_quoted_message_of_two_sentences_is_not_cut_in_two():
    first, second = 'It warns "Not found. Using broadcast." [3].', ' A 5" disk is full. It is 3" wide.'
    assert [it.text for it in sentences(first + second)] == [first, ' A 5" disk is full.', ' It is 3" wide.']


def test_a_sentence_may_name_the_product_whose_folder_it_is(repo):
    shop = repo(FILES, index=False)
    shop.root = shop.root.rename(shop.root.with_name("PostOffice-2.1"))
    shop.index()
    drafts = [f"{name} stamps each letter [mail.py:9-18]." for name in ("PostOffice", "ParcelOffice")]
    replies = [shop.call("ask_context", query="How?", draft=draft) for draft in drafts]
    assert [it["diagnostics"]["evidence_validity"]["status"] for it in replies] == ["valid", "partial"]


def test_only_is_not_established_while_a_skipped_file_has_the_name(repo):
    shop = repo(FILES | {"big.py": "ring(1)\n" + "# filler\n" * 600_000})
    reply = shop.call("ask_context", query="Who?", draft="`ring` is called only by `post` [mail.py:9-14].")
    assert "not established: big.py:1" in reply["diagnostics"]["evidence_validity"]["unsupported"][0]["problem"]


def test_a_near_miss_is_mended_and_said(check):
    for draft, added in [
        ("It ends by calling `ring` [mail.py:10-11].", "mail.py:13"),
        ("`Wait` sleeps for 20 minutes [limits.go:9].", "limits.go:5"),
        ("From `stamp`, the length is taken [mail.py:21-22].", "mail.py:17"),
        ("`post` stamps it [mail.py:9-14].\n\nAn urgent letter makes `post` ring.", "mail.py:9-14"),
        ("Urgent letters make it ring.\n\nIf it is urgent, the bell rings [mail.py:12-13].", "mail.py:12-13"),
        ("`post` stamps it [mail.py:10-11].\n\nThe port comes from `MAIL_PORT`.", "mail.py:6"),
        ("`shred` gives back nothing at all.", "mail.py:29-30"),
    ]:
        checked, record = check(draft), Record(query="")
        checked.write_to(record)
        assert not checked.faults and added in record.notices[0], draft


def test_what_no_nearby_code_shows_still_fails(check):
    for draft in (
        "## `stamp` calls `post`\n\nIt stamps it [mail.py:9-14].",
        "It ends by calling `prices` [mail.py:17-18].",
        "`post` stamps it [mail.py:9-14].\n\nEvery failure is retried later, and the owner is told.",
        "`post` stamps it [mail.py:9-14].\n\n`frank_letter` does the rest.",
    ):
        assert check(draft).unsupported, draft


def test_constants_are_folded_in_each_languages_spelling():
    half_an_hour = (
        "30 * time.Minute; Duration::from_secs(30 * 60); TimeSpan.FromMinutes(30); timedelta(minutes=29, seconds=60); "
        "Duration.ofMinutes(30L); 30.minutes; time.Duration(1800) * time.Second; Duration(minutes: 30); 30m; "
        "30, TimeUnit.MINUTES; time.Hour / 2"
    )
    assert {fold(code) for code in half_an_hour.split("; ")} == {Quantity(1800, "time")}
    assert {fold(code) for code in ("1 << 10", "2**10", "0x400", "1_024", "(3 + 1) * 256u64")} == {Quantity(1024)}
    assert [fold(code) for code in ("n * 2", "1 / 0", "9 ** 9 ** 9 ** 9", "f(3)", "")] == [None] * 5


WORDS = "`post` `ring` `Crate` `mail.py` `../x.py` `/a` `*` 3 `True` calls only never is by the extends imports".split()
WORDS += "defaults to ( ) , and GET /parcels handles always [mail.py:9-14] [depot.py:8] . | 1e99 minutes".split()


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join))
def test_any_sentence_gets_a_verdict_with_a_reason_if_it_fails(check, draft):
    assert all(sentence.basis for sentence in check(draft).sentences if sentence.has_failed)

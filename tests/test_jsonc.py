"""Editing JSON with comments."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe.config import jsonc

keys = st.sampled_from(["a", "b", "//", "é"])
values = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(["x", "/* no */", '",']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(keys, values, max_size=3)


def commented(value, indent, comment):
    return "".join(f"{line}{comment}\n" for line in json.dumps(value, indent=indent).split("\n"))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(objects, objects, st.sampled_from([None, 2, "\t"]), st.sampled_from(["", " // note", " /* , */", "\r"]))
def test_any_value_can_be_rewritten_as_any_other(before, after, indent, comment):
    text = jsonc.rewrite(commented(before, indent, comment), after)
    assert jsonc.loads(text) == after
    if not comment.strip():
        assert json.loads(text) == after


@pytest.mark.parametrize(
    "text",
    [
        '{\n    // mine\n    "servers": {\n        "a": {"url": "http://x"} // keep\n    },\n    "n": 1.50\n}\n',
        '{\r\n\t"servers": {\r\n\t\t"a": 1, /* why */\r\n\t},\r\n}',
        '{"servers":{"a":1}}',
        '{\n  "servers": {}\n}\n',
    ],
)
def test_adding_and_removing_an_entry_gives_back_the_same_bytes(text):
    before = jsonc.loads(text)
    added = jsonc.rewrite(text, before | {"servers": before["servers"] | {"ctxe": {"args": ["mcp"]}}})
    assert jsonc.loads(added)["servers"]["ctxe"] == {"args": ["mcp"]}
    assert jsonc.rewrite(added, before) == text


@pytest.mark.parametrize("text", ["{", '{"a" 1}', '{"a": 1 "b": 2}', "{} x", '{"a": 01}', "{/* open", "{a: 1}", "[,]"])
def test_broken_text_is_an_error(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.loads(text)

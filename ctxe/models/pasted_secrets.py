"""Settings in text that is no file. Any word under `password:` is a secret there, unless it is prose or code."""

import re
from collections.abc import Iterator

from ctxe.models.named_secrets import Place, named_secrets

_NAME_BEFORE = re.compile(r"""(?P<name>[\w.-]+)["']?\]? *(?P<joint>[:=!>]+) *(?P<quote>["'`]?)$""")
_CALL = re.compile(r"(?:await |new )?[A-Za-z_$][\w$.:>-]*[(\[](?:$|.*[)\]])|(?:self|this)(?:\.|->)|(?:await|new)$")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*[,.?]?")
_SENTENCE = re.compile(r"\S+(?: \S+){2,}[.?!\]]")


def pasted_settings(text: str) -> Iterator[tuple[Place, str]]:
    """Each value's place, and the setting as it is written, from its name on."""
    for start, end in named_secrets(text, "pasted.yaml"):
        line = text[max(text.rfind("\n", 0, start) + 1, start - 200) : start]
        if not (before := _NAME_BEFORE.search(line)):
            yield (start, end), text[start - len(line) : end]
            continue
        value, lead = text[start:end], line[: before.start()]
        if before["quote"] == "`" or (not before["quote"] and _CALL.match(value)):
            continue
        if not before["quote"]:
            is_sentence = bool(_SENTENCE.fullmatch(value))
            value = value.partition(" ")[0] if is_sentence else value
            # As in "It checks the token: expired ones are refused."
            is_clause = before["joint"] == ":" and (is_sentence or re.search(r"\w $", lead))
            if is_clause and all(map(_PLAIN_WORD.fullmatch, (before["name"], value))) and len(value) < 13:
                continue
        yield (start, start + len(value)), before[0] + value

"""The frameworks: each file in a folder frameworks/ under languages/ is a list of rules.

To add one, write such a file, and a case in tests/languages/NAME/wiring.txt. A rule's role says what it finds:

    send, receive           the two ends, which are joined if their channel and key agree
    run                     a job that is started by naming it
    contract                a remote call's declaration
    alias                   a variable that stands for a key
    prefix, mount, remount  a router's own prefix; a router put under another; the same in place of its own prefix
    group, scope            a call that returns a router with a prefix; one whose arguments or block hold routes
    carry                   a parameter that is a router
    read, declare           a use of a key, and a definition that is one
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

import msgspec

Role = Literal["receive", "send", "run", "contract", "alias", "read", "declare"]
RouterRole = Literal["mount", "remount", "group", "scope", "prefix", "carry"]


class Rule(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, eq=False):
    """Where to look, and which parts of what is found are the key, the handler and so on.

    A part is given as selectors, of which the first that finds something counts. selectors.py lists them.
    """

    role: Role | RouterRole
    channel: str = "http"
    on: Literal["call", "annotation", "definition", "export", "text"] = "call"
    # Conditions, each a regular expression.
    names: str = ""  # the whole name that is called, defined or exported; with on = "text", what to search for
    receiver: str = ""  # part of what the name is called on
    written: str = ""  # part of the call's arguments, or of the definition's signature
    behind: str = ""  # with on = "text": the end of what stands before the match
    mentions: str = ""  # part of the file
    files: str = ""  # part of the file's path
    statement: bool = False  # the call's result is not used, or else its handler is written in place
    # Parts.
    key: tuple[str, ...] = ("0",)
    before: str = ""  # text to put around the key
    after: str = ""
    by: Literal["text", "object", "type"] = "text"
    method: tuple[str, ...] = ()
    handler: tuple[str, ...] = ()  # of a mount, the router that is mounted
    alias: tuple[str, ...] = ()  # the name by which code asks for a route's URL
    router: Literal["receiver", "context", "scope", "class", "definition"] = "receiver"
    members: dict[str, str] = {}  # if the handler is a class: for "METHOD /more/path", the member that serves it
    spelling: Literal["", "controller", "module"] = ""  # how a string names a handler or a router
    absolute: str = ""  # a route's path that starts like this takes no prefix
    scope: str = ""  # of a key: the pattern for a prefix that the file gives to its keys


class Framework(msgspec.Struct, forbid_unknown_fields=True):
    languages: list[str]  # families, or languages without a grammar; "code" is every one with a grammar
    rule: list[Rule]
    mentions: str = ""
    unless: str = ""  # part of a file that it is not for
    files: str = ""


@cache
def compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())


@cache
def _words(pattern: str) -> list[bytes] | None:
    """The alternatives of a pattern that is only words and dots. Looking for each is faster than one search."""
    return pattern.encode().split(b"|") if pattern != "." and re.fullmatch(r"[\w|/@:#.\"' -]+", pattern) else None


def holds(pattern: str, text: bytes) -> bool:
    """An empty pattern is no condition."""
    if not pattern:
        return True
    if words := _words(pattern):
        return any(word in text for word in words)
    return compiled(pattern).search(text) is not None


def rules_for_file(frameworks: Sequence[Framework], path: str, source: bytes) -> Iterator[Rule]:
    place = path.encode(errors="replace")
    known: dict[str, bool] = {}

    def fits(it: Framework | Rule) -> bool:
        if it.files and not holds(it.files, place):
            return False
        if it.mentions not in known:
            known[it.mentions] = holds(it.mentions, source)
        return known[it.mentions]

    for framework in frameworks:
        if fits(framework) and not (framework.unless and holds(framework.unless, source)):
            yield from filter(fits, framework.rule)

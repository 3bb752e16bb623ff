"""The `ctxe hook` command. It prints advice or nothing, and exits with 0 whatever happens."""

import _thread
import gc
import json
import os
import sys
import time

from ctxe.hooks import waiting
from ctxe.hooks.events import EDIT, READ, SEARCH, START, Event
from ctxe.hooks.payloads import read_event, response
from ctxe.hooks.session import Session, indexed_root

DEADLINE_S = 5.0
CRAWL = 3  # searches and reads since the last edit
MAX_PAYLOAD_BYTES = 32_000_000
_KEYWORDS = {"def", "class", "function", "func", "fn", "type", "struct", "interface", "enum", "const", "async"}

USAGE = """Usage: ctxe hook

  Read an agent's hook payload from stdin, and print advice for that agent, if there is any.
  `ctxe install --hooks` sets it up. CTXE_HOOK_DEBUG=1 shows why it said nothing."""


def main(argv: list[str]) -> int:
    if {"-h", "--help"} & set(argv) or (sys.stdin and sys.stdin.isatty()):
        print(USAGE)
        return 0
    gc.disable()  # the process is short, and imports make many objects and little garbage
    finished = _thread.allocate_lock()  # threading is slow to import
    try:
        _thread.start_new_thread(_expire, (float(os.environ.get("CTXE_HOOK_DEADLINE_S") or DEADLINE_S), finished))
        payload = json.loads(sys.stdin.buffer.read(MAX_PAYLOAD_BYTES))
        advice = advise(event) if (event := read_event(payload)) else ""
        if finished.acquire() and advice:
            print(json.dumps(response(payload, advice)), flush=True)
    except Exception as error:  # noqa: BLE001 (a hook fails open)
        finished.acquire(blocking=False)
        _debug(repr(error))
    gc.freeze()  # spares the collection at exit
    return 0


def advise(event: Event) -> str:
    root = next(filter(None, map(indexed_root, event.paths or (event.folder,))), None)
    if not root:
        _debug(f"{event.folder} is not indexed")
        return ""
    session = Session(event.session, root)
    if event.kind in (START, EDIT):
        session.reset()
    if event.kind == START:
        session.forget_old_sessions()
        with open(os.path.join(os.path.dirname(__file__), "rules.txt"), encoding="utf-8") as rules:
            return rules.read().strip().format(root=root)
    names = searched_names(event.pattern)
    if event.kind != EDIT:
        entry = repr((event.kind, event.paths, names, event.first_line, event.last_line))
        before = session.add(entry)
        if entry in before or (event.kind == READ and len(before) < CRAWL) or (event.kind == SEARCH and not names):
            return ""

    from ctxe.daemon import client, messages

    waiting.root = root
    said = client.hand_over(messages.HOOK, (root, names, vars(event)))
    waiting.root = ""
    if said is not None:
        return str(said)
    from ctxe.hooks import advice

    return advice.about(root, names, event)


def searched_names(pattern: str) -> list[str]:
    """The identifiers that a pattern looks for; none when it looks for other text."""
    names = []
    for branch in pattern.replace("\\|", "|").split("|")[:4]:
        for noise in ("\\b", "\\s+", "\\s*", "\\s", "\\(", "\\<", "\\>", "(", ")", "^"):
            branch = branch.replace(noise, " ")
        words = [word for word in branch.replace("\\.", ".").split() if word not in _KEYWORDS]
        name = words[0].strip(".") if len(words) == 1 else ""
        if len(name) >= 3 and all(part.isidentifier() for part in name.split(".")):
            names.append(name)
    return names


def _expire(seconds: float, finished: _thread.LockType) -> None:
    time.sleep(seconds)
    if finished.acquire(blocking=False):
        _debug(f"gave up after {seconds:g} s")
        try:
            waiting.leave_to_background()
        finally:
            os._exit(0)  # the index is transactional, and the system frees its locks


def _debug(message: str) -> None:
    if os.environ.get("CTXE_HOOK_DEBUG"):
        print(f"ctxe hook: {message}", file=sys.stderr, flush=True)
